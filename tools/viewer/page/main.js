// The viewer: holds the level, the mesh and what the reader has done to them, and joins the page's
// parts. The level and the mesh can each be replaced at any time, by a dropped file or a bake.
import { init } from "qinggong";
import * as THREE from "three";
import { Baking } from "./baking.js";
import { empty } from "./batches.js";
import { Character } from "./character.js";
import { readContents } from "./contents.js";
import { Crowd } from "./crowd.js";
import { button, counted, element, find, input, messageOf } from "./dom.js";
import { Floor } from "./floor.js";
import { withoutStrays } from "./framing.js";
import { Jobs } from "./jobs.js";
import { Level } from "./level.js";
import { bakeInput } from "./level_files.js";
import { Links } from "./links.js";
import { Navigation, vectorsOf } from "./navigation.js";
import { Slider, buttonSet, say } from "./panel.js";
import { embedded } from "./payload.js";
import { Stages } from "./stages.js";
import { Teleports } from "./teleports.js";
import { Tools } from "./tools.js";
import { Trip } from "./trip.js";
import { Viewport } from "./viewport.js";

const FINE_PIXEL = 0.6; // metres; when a pixel covers more, polygons' outlines are only noise
const NO_CUT = 1e9; // metres

/**
 * What Undo takes back. A state is never changed; an edit makes a new one.
 * @typedef {{ ends: THREE.Vector3[], placed: import("./navigation.js").HandLink[],
 *   crates: import("qinggong").Obstacle[] }} State
 */

/** @type {State} */
const UNTOUCHED = { ends: [], placed: [], crates: [] };

export class Viewer {
  /**
   * @param {import("./contents.js").Contents} contents
   * @param {import("./jobs.js").WorkerCode} code
   */
  constructor(contents, code) {
    const viewport = (this.viewport = new Viewport());
    this.title = contents.title;
    this.view = contents.view;
    this.state = UNTOUCHED;
    /** @type {State[]} */
    this.history = [];
    /** @type {{ navigation: Navigation, floor: Floor, links: Links } | undefined} */
    this.mesh = undefined;
    this.levelData = contents.level;
    this.level = new Level(contents.level, viewport.cut);
    /** What must be done before the next frame. A slider that is dragged asks only once in each. */
    this.stale = { character: false, trip: false, view: false };
    this.character = new Character(
      () => this.characterChanged(),
      () => viewport.redraw(),
    );
    this.trip = new Trip(viewport, (crossing) => this.tools.select(crossing));
    this.teleports = new Teleports(() => this.stem());
    this.crowd = new Crowd(viewport, () => this.tools.forget());
    this.baking = new Baking(this, new Jobs(code));
    this.stages = new Stages(this, new Jobs(code));
    this.tools = new Tools(this, new Jobs(code));
    this.cut = new Slider("cut", "Height cut", "m", (height) => this.setCut(height), "off");
    this.showTab = buttonSet("tabs", (tab) => {
      for (const id of ["explore", "bake", "test"]) element(id).hidden = id !== tab;
    });
    viewport.scene.add(this.level.group);
    viewport.animations.push(
      () => this.catchUp(),
      (seconds) => this.trip.animate(seconds),
      (seconds) => this.crowd.animate(seconds),
    );
    this.wireControls();

    const { world } = this.openMesh(contents.title, contents.mesh);
    this.view = contents.view; // Opening a mesh forgets the box and the cut.
    this.character.startFrom(contents, world.moveNames);
    this.character.refresh();
    this.state = { ...UNTOUCHED, ends: contents.trip };
    this.prompt();
    this.baking.jobs.warmUp();
  }

  wireControls() {
    const { viewport, tools } = this;
    element("cut-row").append(this.cut.row);
    element("colouring").onchange = input("tint").onchange = () => this.repaint();
    input("show-level").onchange = input("show-mesh").onchange = () => viewport.redraw();
    button("swap").onclick = () => this.edit({ ends: [...this.state.ends].reverse() });
    button("clear").onclick = () => this.edit({ ends: [] });
    button("frame").onclick = () => viewport.frame(this.trip.points());
    button("undo").onclick = () => this.undo();
    button("home").onclick = () => this.resetView();
    viewport.onClick(
      () => [
        this.level.group,
        ...(this.mesh ? [this.mesh.floor.group, this.mesh.links.group] : []),
      ],
      (click) => tools.click(click),
    );
    window.onkeydown = ({ key, ctrlKey, metaKey, target }) => {
      if (key === "Escape") tools.choose("path");
      if (target instanceof HTMLInputElement && target.type !== "checkbox") return;
      if (key === "Home") this.resetView();
      if (key === "z" && (ctrlKey || metaKey)) this.undo();
    };
  }

  /** The title without its extension, from which saved files are named. */
  stem() {
    return this.title.replace(/\.[^.]*$/, "");
  }

  /**
   * Forgets all that belonged to the last level.
   * @param {string} title
   */
  startOver(title) {
    document.title = element("title").textContent = this.title = title;
    this.view = { ...this.view, box: [], cut: NaN };
    this.state = UNTOUCHED;
    this.history = [];
    this.teleports.baked = [];
    this.baking.losesMarks = false;
    this.setMesh(undefined);
  }

  /**
   * Shows a mesh that was baked elsewhere, and takes over its settings and its hand-placed links.
   * @param {string} title
   * @param {Uint8Array} bytes
   */
  openMesh(title, bytes) {
    const navigation = new Navigation(bytes); // A bad file must throw before anything is forgotten.
    this.startOver(title);
    this.teleports.baked = navigation.handLinks();
    this.baking.form.startFrom(navigation.settings);
    this.stale.view = true;
    this.setMesh(navigation);
    const polygons = this.mesh?.floor.polygons ?? [];
    this.baking.losesMarks = polygons.some(({ area, flags, userId }) => area || flags || userId);
    return navigation;
  }

  /**
   * @param {import("./contents.js").LevelData} data
   * @param {boolean} hasMoved whether the view must find it again
   */
  setLevel(data, hasMoved) {
    empty(this.level.group.removeFromParent());
    this.levelData = data;
    this.level = new Level(data, this.viewport.cut);
    this.viewport.scene.add(this.level.group);
    if (hasMoved) this.setMesh(undefined);
    this.stale.view ||= hasMoved;
    this.viewport.redraw();
  }

  /** @param {Uint8Array | Navigation | undefined} source */
  setMesh(source) {
    const { viewport, mesh: old } = this;
    const navigation = source instanceof Uint8Array ? new Navigation(source) : source;
    for (const group of old ? [old.floor.group, old.links.group, old.links.selection] : [])
      empty(group.removeFromParent());
    old?.navigation.close();
    this.mesh = navigation && {
      navigation,
      floor: new Floor(navigation.polygons(), viewport.cut),
      links: new Links(navigation, viewport.cut),
    };
    const { mesh } = this;
    if (mesh) viewport.scene.add(mesh.floor.group, mesh.links.group, mesh.links.selection);
    // The first mesh of a level tells where its body is, which the triangles alone do not.
    this.stale.view ||= !!mesh && !old;
    this.character.links = undefined;
    this.characterChanged();
    this.setState(this.state, true);
  }

  characterChanged() {
    this.stale.character = this.stale.trip = true;
    this.viewport.redraw();
  }

  /** @param {Partial<State>} changes */
  edit(changes) {
    this.history.push(this.state);
    this.setState({ ...this.state, ...changes });
  }

  undo() {
    const state = this.history.pop();
    if (state) this.setState(state);
  }

  /**
   * @param {State} state
   * @param {boolean} isNewMesh
   */
  setState(state, isNewMesh = false) {
    const { mesh, state: old } = this;
    this.state = state;
    const hasChanged = isNewMesh || state.placed !== old.placed || state.crates !== old.crates;
    const fault = mesh && hasChanged ? this.changeWorld(mesh, isNewMesh) : undefined;
    const counts = mesh && [mesh.floor.polygons.length, mesh.links.links.length].map(counted);
    say("counts", counts ? `${counts[0]} polygons, ${counts[1]} links` : "No mesh");
    this.teleports.show(state.placed);
    this.crowd.showCrates(mesh?.navigation.crates ?? []);
    this.stale.trip = true;
    this.tools.forget();
    this.prompt(fault);
  }

  /**
   * Gives the world the state's crates and teleports. Returns what went wrong, if anything did.
   * @param {NonNullable<Viewer["mesh"]>} mesh
   * @param {boolean} isNewMesh
   */
  changeWorld(mesh, isNewMesh) {
    const { navigation } = mesh;
    const { crates, placed } = this.state;
    const faults = [];
    try {
      if (navigation.setCrates(crates, bakeInput(this.levelData))) {
        empty(mesh.floor.group.removeFromParent());
        mesh.floor = new Floor(navigation.polygons(), this.viewport.cut);
        this.viewport.scene.add(mesh.floor.group);
      }
    } catch (error) {
      this.state = { ...this.state, crates: navigation.crates };
      faults.push(`No crate: ${messageOf(error)}. Bake in the page first.`);
    }
    faults.push(...navigation.setTeleports(placed).map(messageOf));
    if (!isNewMesh || crates.length + placed.length > 0) mesh.links.refresh();
    this.character.refresh(mesh.links);
    return faults[0];
  }

  /**
   * Says what a click will do, or what went wrong.
   * @param {string} [fault]
   */
  prompt(fault) {
    say("hint", fault ?? this.tools.prompt(), !!fault);
    for (const id of ["swap", "frame", "clear"]) button(id).disabled = !this.state.ends.length;
    button("undo").disabled = !this.history.length;
  }

  repaint() {
    const reach = input("tint").checked ? this.trip.reach : null;
    this.mesh?.floor.paint(find("colouring", HTMLSelectElement).value, reach);
    this.viewport.redraw();
  }

  /** @param {number} height at the top of the slider's range, or with no number, nothing is cut */
  setCut(height) {
    const isOn = height < Number(this.cut.slider.max);
    this.cut.show(isOn ? height : NaN);
    this.viewport.cut.constant = isOn ? height : NO_CUT;
    this.viewport.redraw();
  }

  resetView() {
    const { viewport, level, mesh } = this;
    const { azimuth, elevation, cut, box } = this.view;
    const outlines = mesh?.floor.outlines() ?? [];
    const all = level.bounds.clone();
    for (const corner of outlines.flat()) all.expandByPoint(corner);
    if (all.isEmpty()) return;
    this.cut.setRange(all.min.y - 1, all.max.y + 1, 0.1);
    this.setCut(cut);
    viewport.lookFrom(Number.isNaN(azimuth) ? 30 : azimuth, elevation);
    const inBox = (/** @type {THREE.Vector3} */ corner) =>
      new THREE.Box3(box[0], box[1]).containsPoint(corner);
    const shown = box.length ? outlines.flat().filter(inBox) : withoutStrays(outlines);
    const whole = box.length ? box : vectorsOf(this.levelData.vertices);
    viewport.frame(shown.length ? shown : whole);
  }

  /** Before each frame. True if there is more to do. */
  catchUp() {
    const { viewport, mesh, stale, stages } = this;
    this.stale = { character: false, trip: false, view: false };
    if (stale.view) this.resetView();
    if (stale.character) {
      mesh?.navigation.setFilter(this.character.options);
      this.crowd.carryOver(mesh?.navigation);
    }
    if (stale.trip) {
      this.trip.plan(mesh?.navigation, this.state.ends, this.character.guardLacks);
      this.repaint();
    }
    this.tools.marks.fit(viewport.pixel());
    this.level.group.visible = input("show-level").checked;
    if (!mesh) return false;
    const { floor, links } = mesh;
    floor.group.visible = input("show-mesh").checked && stages.shows("polygons");
    floor.lines.visible = viewport.pixel() < FINE_PIXEL;
    links.group.visible = stages.shows("links");
    const building = links.keepNear(viewport.controls.target);
    const isPart = links.drawn < links.links.length;
    say("links-shown", isPart ? `Showing the ${counted(links.drawn)} nearest.` : "");
    return building;
  }
}

async function start() {
  const [script, code, reader] = await Promise.all(["worker", "library", "reader"].map(embedded));
  // The page and its workers share one compiled library, and so all that the browser optimizes.
  const library = await WebAssembly.compile(code);
  await init(library);
  // The console, and the tests, can reach it as `viewer`.
  Object.assign(window, { viewer: new Viewer(await readContents(), { script, library, reader }) });
}

// A page that was cut short has no end, and shell.html says so.
document.addEventListener("DOMContentLoaded", () => {
  if (!document.getElementById("end")) return;
  window.addEventListener("error", ({ message }) => say("hint", message, true));
  start().catch((error) => say("hint", messageOf(error), true));
});
