// The viewer: builds the scene from the page's contents, and joins the controls to it.
import { ownerOf } from "./batches.js";
import { readContents } from "./contents.js";
import { button, coordinates, counted, element, find, input } from "./dom.js";
import { Floor } from "./floor.js";
import { Level } from "./level.js";
import { Links } from "./links.js";
import { abilitySliders, cutSlider, showDetails, showLegend } from "./panel.js";
import { Runtime } from "./runtime.js";
import { Viewport } from "./viewport.js";
import { Teleports } from "./teleports.js";
import { Trip } from "./trip.js";

const OUTLIER_SHARE = 0.03; // the most that the first view leaves out at each extreme, as a share
const FINE_PIXEL = 0.6; // metres; when a pixel covers more, polygons' outlines are only noise

/**
 * A box that leaves out the few points that lie far from the rest.
 * @param {THREE.Vector3[]} points
 */
function withoutOutliers(points) {
  const box = new THREE.Box3();
  const skipped = Math.floor(OUTLIER_SHARE * points.length);
  for (let axis = 0; axis < 3; axis++) {
    const values = Float64Array.from(points, (point) => point.getComponent(axis)).sort();
    box.min.setComponent(axis, values[skipped]);
    box.max.setComponent(axis, values[values.length - 1 - skipped]);
  }
  return box.expandByScalar(box.min.distanceTo(box.max) / 2);
}

class Viewer {
  /**
   * @param {import("./contents.js").Contents} contents
   * @param {Runtime} runtime
   */
  constructor(contents, runtime) {
    this.runtime = runtime;
    const viewport = (this.viewport = new Viewport());
    this.level = new Level(contents.level, viewport.cut);
    this.floor = new Floor(runtime.polygons(), contents.areaColours, viewport.cut);
    this.links = new Links(runtime, contents.moves, viewport.cut);
    this.trip = new Trip(runtime, viewport, contents.moves);
    this.teleports = new Teleports(runtime, contents.title, () => this.linksChanged());
    this.abilities = abilitySliders(runtime.abilities, contents.abilities, () => this.replan());
    this.stale = true;
    viewport.scene.add(this.level.group, this.floor.group, this.links.group, this.links.selection);
    viewport.animations.unshift(() => this.catchUp());
    viewport.onClick([this.level.group, this.floor.group, this.links.group], (hits) =>
      this.click(hits),
    );
    runtime.setFilter(contents.filter);
    this.trip.ends = contents.trip;
    document.title = element("title").textContent = contents.title;
    this.setView(contents.view);
    this.wireControls();
    this.showCounts();
  }

  /** @param {import("./contents.js").Contents["view"]} view */
  setView({ azimuth, elevation, cut, hiddenMoves, box }) {
    const { viewport, links, floor } = this;
    links.moves.forEach((_, move) => links.show(move, !((hiddenMoves >>> move) & 1)));
    const corners = floor.corners();
    const all = new THREE.Box3().setFromPoints(corners);
    cutSlider(all.min.y - 1, Math.max(all.max.y, this.level.top) + 1, cut, (height) => {
      viewport.cut.constant = height;
      viewport.redraw();
    });
    viewport.lookFrom(Number.isNaN(azimuth) ? 30 : azimuth, elevation);
    const frame = box.length ? new THREE.Box3(box[0], box[1]) : withoutOutliers(corners);
    const shown = corners.filter((corner) => frame.containsPoint(corner));
    viewport.frame(shown.length ? shown : box);
  }

  wireControls() {
    const { viewport, trip, teleports } = this;
    element("colouring").onchange = input("tint").onchange = () => this.repaint();
    input("show-level").onchange = input("show-mesh").onchange = () => viewport.redraw();
    button("swap").onclick = () => this.setEnds([...trip.ends].reverse());
    button("clear").onclick = () => this.setEnds([]);
    button("frame").onclick = () => viewport.frame(trip.points());
    button("place").onclick = () => {
      teleports.setPlacing(!teleports.placing);
      this.prompt();
    };
    window.onkeydown = ({ key }) => {
      if (key !== "Escape") return;
      teleports.setPlacing(false);
      this.prompt();
    };
  }

  showCounts() {
    const [polygons, links] = [this.floor.polygons.length, this.links.links.length];
    element("counts").textContent = `${counted(polygons)} polygons, ${counted(links)} links`;
    showLegend(this.links, () => this.viewport.redraw());
  }

  /** Says what a click will do. */
  prompt() {
    const { placing, mouth } = this.teleports;
    const steps = placing
      ? ["Click where the teleport starts.", "Click where it leads."]
      : ["Click a start, or a link.", "Click a goal.", "Click a new start, or a link."];
    element("hint").textContent = steps[placing ? Number(mouth !== null) : this.trip.ends.length];
    for (const id of ["swap", "frame", "clear"]) button(id).disabled = !this.trip.ends.length;
  }

  repaint() {
    const reach = input("tint").checked ? this.trip.reach : null;
    this.floor.paint(find("colouring", HTMLSelectElement).value, reach);
    this.viewport.redraw();
  }

  /** The plan waits for the next frame, so a slider that is dragged asks only once in each. */
  replan() {
    this.stale = true;
    this.viewport.redraw();
  }

  /** @param {THREE.Vector3[]} ends */
  setEnds(ends) {
    this.trip.ends = ends;
    this.replan();
  }

  linksChanged() {
    this.links.refresh();
    this.showCounts();
    this.replan();
  }

  /** Before each frame. True if there is more to do. */
  catchUp() {
    const { viewport, links, floor } = this;
    if (this.stale) {
      this.stale = false;
      this.runtime.setAbilities(this.abilities());
      this.trip.plan();
      this.repaint();
      this.prompt();
    }
    this.level.group.visible = input("show-level").checked;
    floor.group.visible = input("show-mesh").checked;
    floor.lines.visible = viewport.pixel() < FINE_PIXEL;
    const building = links.keepNear(viewport.controls.target);
    element("links-shown").textContent =
      links.drawn < links.links.length ? `Showing the ${counted(links.drawn)} nearest.` : "";
    return building;
  }

  /**
   * An arrow in front is meant. A ribbon is see-through, so it is meant only where no floor is.
   * @param {THREE.Intersection[]} hits
   */
  click(hits) {
    const ground = hits.find(({ object }) => object.parent?.parent !== this.links.group);
    const before = ground ? hits.slice(0, hits.indexOf(ground)) : hits;
    const spot = ground && this.runtime.nearest(ground.point);
    const onFloor = spot && spot.point.distanceTo(ground.point) < 2 * this.runtime.radius + 0.3;
    const link =
      before.find((hit) => this.links.partOf(hit) === "arrow") ??
      (onFloor ? undefined : before.find((hit) => this.links.partOf(hit) === "ribbon"));
    const picking = this.teleports.placing || this.trip.ends.length === 1;
    const chosen = link && !(picking && spot) ? ownerOf(link) : null;
    this.links.select(chosen);
    this.viewport.redraw();
    if (chosen !== null) return showDetails(this.links.describe(chosen));
    const solid = hits.find(({ object }) => object.parent === this.level.group);
    const names = solid ? this.level.describe(solid) : [];
    if (!spot)
      return showDetails(ground ? [["No floor near", coordinates(ground.point)], ...names] : []);
    showDetails([
      ["Floor", coordinates(spot.point)],
      ...this.floor.describe(spot.polygon),
      ...names,
    ]);
    this.pick(spot.point);
  }

  /** @param {THREE.Vector3} point on the mesh */
  pick(point) {
    const { ends } = this.trip;
    if (this.teleports.placing) this.teleports.click(point);
    else this.setEnds(ends.length === 1 ? [ends[0], point] : [point]);
    this.prompt();
  }
}

/** @param {unknown} error */
function showError(error) {
  element("hint").textContent = error instanceof Error ? error.message : String(error);
}

window.addEventListener("error", ({ error }) => showError(error));
try {
  const contents = await readContents();
  // The console, and the tests, can reach it as `viewer`.
  Object.assign(window, { viewer: new Viewer(contents, await Runtime.open(contents.mesh)) });
} catch (error) {
  showError(error);
  throw error;
}
