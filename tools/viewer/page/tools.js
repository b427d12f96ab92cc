// What a click in the view does, for each of the tools above it.
import * as THREE from "three";
import { ownerOf } from "./batches.js";
import { coordinates, messageOf } from "./dom.js";
import { Stopped } from "./jobs.js";
import { buttonSet, showDetails } from "./panel.js";
import { floorUnder, trackUnder } from "./picking.js";
import { Route } from "./route.js";

const SHORTEST = 0.25; // metres between the two ends of a teleport or of a question
const MARK = 0x7d3ce6;
const FAULT = 0xe62832;

/** For each tool, what its first click and its second do. @type {Record<string, string[]>} */
const PROMPTS = {
  path: [
    "Click a start, or a link.",
    "Click a goal.",
    "Click a link, or a new goal. Shift-click for a new start.",
  ],
  floor: ["Click where you expected floor."],
  link: ["Click where the move would start.", "Click where it would land."],
  crowd: ["Click where the crowd gathers.", "Click its goal. Shift-click to gather it anew."],
  crate: ["Click the floor to drop a crate."],
  teleport: ["Click where the teleport starts.", "Click where it leads."],
};

/** @typedef {import("./viewport.js").Click} Click */

export class Tools {
  /**
   * @param {import("./main.js").Viewer} viewer
   * @param {import("./jobs.js").Jobs} jobs
   */
  constructor(viewer, jobs) {
    this.viewer = viewer;
    this.jobs = jobs;
    this.tool = "path";
    /** The first of two clicks. @type {THREE.Vector3 | undefined} */
    this.first = undefined;
    this.marks = new Route([FAULT, MARK, MARK]);
    viewer.viewport.scene.add(this.marks.group);
    this.choose = buttonSet("tools", (tool) => {
      this.tool = tool;
      if (["crowd", "crate", "teleport"].includes(tool)) viewer.showTab("test");
      this.forget();
    });
  }

  /** Drops a half-made pair of clicks, and all that was shown about the last click. */
  forget() {
    this.jobs.stop();
    this.first = undefined;
    this.mark([]);
    this.select(undefined);
    this.viewer.prompt();
  }

  /**
   * @param {THREE.Vector3[]} clicked
   * @param {THREE.Vector3} [fault]
   */
  mark(clicked, fault) {
    this.marks.pins = [...clicked.map(() => MARK), FAULT];
    this.marks.show({ ends: fault ? [...clicked, fault] : clicked });
    this.viewer.viewport.redraw();
  }

  prompt() {
    const { state, crowd } = this.viewer;
    const steps = { path: state.ends.length, crowd: crowd.crowd ? 1 : 0 };
    return PROMPTS[this.tool][steps[/** @type {"path"} */ (this.tool)] ?? (this.first ? 1 : 0)];
  }

  /** @param {import("./navigation.js").Crossing | undefined} crossing */
  select(crossing) {
    const links = this.viewer.mesh?.links;
    links?.select(crossing);
    showDetails(crossing && links ? links.describe(crossing) : []);
    this.viewer.viewport.redraw();
  }

  /** @param {Click} click */
  click(click) {
    const { viewer } = this;
    const { mesh, level, viewport } = viewer;
    const ground = click.hits.find(
      ({ object }) => object.parent?.parent !== mesh?.links.group || !mesh,
    );
    const solid = click.hits.find(({ object }) => object.parent === level.group);
    this.select(undefined);
    if (this.tool === "floor" || this.tool === "link") return this.ask((solid ?? ground)?.point);
    if (!mesh) return viewer.prompt("There is no mesh. Bake one, or ask why there is no floor.");
    const spot = ground && floorUnder(mesh.navigation, ground, click.ray, viewport.cut.constant);
    // A goal is meant for the floor, though links may cover it.
    if (this.tool === "path" && !click.shift && !(spot && viewer.state.ends.length === 1)) {
      const reach = 2 * mesh.navigation.settings.radius + 0.3;
      const onFloor = !!spot && spot.point.distanceTo(ground.point) < reach;
      const link = this.linkUnder(click, ground?.distance ?? Infinity, onFloor);
      if (link) return this.select(link);
    }
    const names = solid ? level.describe(ownerOf(solid)) : [];
    if (!spot)
      return showDetails(ground ? [["No floor near", coordinates(ground.point)], ...names] : []);
    const floor = mesh.floor.describe(spot.polygon);
    this.useFloor(mesh.navigation, spot.point, click.shift);
    showDetails([["Floor", coordinates(spot.point)], ...floor, ...names]);
  }

  /**
   * The path's own moves come first, and show through the level. Then come the arrows. A ribbon is
   * see-through, so it is meant only where no floor is.
   * @param {Click} click
   * @param {number} depth
   * @param {boolean} onFloor
   */
  linkUnder(click, depth, onFloor) {
    const { mesh, trip, viewport } = this.viewer;
    const links = mesh?.links.group.visible ? mesh.links : undefined;
    const ribbons = onFloor ? [] : click.hits.filter(({ distance }) => distance < depth);
    return (
      trackUnder(viewport, click, trip.crossings(), Infinity) ??
      trackUnder(viewport, click, links?.arrows() ?? [], depth) ??
      ribbons.map((hit) => links?.ribbonAt(hit)).find(Boolean)
    );
  }

  /**
   * @param {import("./navigation.js").Navigation} navigation
   * @param {THREE.Vector3} point on the mesh
   * @param {boolean} isStart whether Shift was held
   */
  useFloor(navigation, point, isStart) {
    const { viewer, tool } = this;
    const { crowd, teleports } = viewer;
    const { ends, placed, crates } = viewer.state;
    if (tool === "path")
      viewer.edit({ ends: isStart || !ends.length ? [point, ...ends.slice(1)] : [ends[0], point] });
    if (tool === "crate") viewer.edit({ crates: [...crates, crowd.crateAt(point, crates.length)] });
    if (tool === "teleport") {
      const pair = this.pairWith(point);
      if (pair) viewer.edit({ placed: [...placed, teleports.between(pair)] });
    }
    if (tool === "crowd") {
      if (isStart || !crowd.crowd) crowd.gather(navigation, point);
      else crowd.send(point);
      this.mark(crowd.goal ? [crowd.goal] : []);
      viewer.prompt();
    }
  }

  /**
   * Marks the first of two clicks, and returns both at the second.
   * @param {THREE.Vector3} point
   */
  pairWith(point) {
    const { first } = this;
    if (first && first.distanceTo(point) < SHORTEST)
      return void this.viewer.prompt("That is where it starts. Click somewhere else.");
    this.first = first ? undefined : point;
    this.mark([point]);
    this.viewer.prompt();
    return first && [first, point];
  }

  /**
   * Has the worker bake the level again, and say why there is no floor or no link.
   * @param {THREE.Vector3 | undefined} point
   */
  async ask(point) {
    const { viewer } = this;
    const clicked = point && (this.tool === "link" ? this.pairWith(point) : [point]);
    if (!clicked) return;
    this.mark(clicked);
    showDetails([["Asking the bake…", ""]]);
    try {
      const points = clicked.map((each) => each.toArray());
      const answer = await this.jobs.run("explain", { ...viewer.baking.recipe(true), points });
      const at = new THREE.Vector3().fromArray(answer.at);
      this.mark(clicked, ["on_mesh", "connected"].includes(answer.reason) ? undefined : at);
      showDetails([
        ["Answer", answer.reason.replaceAll("_", " ")],
        ["Why", answer.message],
        ["At", coordinates(at)],
        ...(answer.triangle < 0 ? [] : viewer.level.describe(answer.triangle)),
      ]);
    } catch (error) {
      if (!(error instanceof Stopped)) showDetails([["No answer", messageOf(error)]]);
    }
  }
}
