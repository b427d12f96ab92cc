// The stages of a bake. Those before the polygons are not in a mesh, so the worker runs them again,
// for a square around the middle of the view.
import { raw } from "qinggong";
import * as THREE from "three";
import { Batch, colourByOwner, empty } from "./batches.js";
import { element, input, messageOf } from "./dom.js";
import { Stopped } from "./jobs.js";

const CELLS = 100; // from the middle of the square to its side
const LIFT = 0.03; // metres; keeps a stage clear of the level

/** @type {[string, number][]} */
const STAGES = [
  ["spans", raw.QG_DRAW_SPANS],
  ["floor", raw.QG_DRAW_FLOOR],
  ["distance", raw.QG_DRAW_DISTANCE],
  ["regions", raw.QG_DRAW_REGIONS],
  ["raw outlines", raw.QG_DRAW_REGIONS | raw.QG_DRAW_RAW_OUTLINES],
  ["outlines", raw.QG_DRAW_OUTLINES],
  ["polygons", 0],
  ["links", 0],
];

export class Stages {
  /**
   * @param {import("./main.js").Viewer} viewer
   * @param {import("./jobs.js").Jobs} jobs
   */
  constructor(viewer, jobs) {
    const { viewport } = (this.viewer = viewer);
    this.jobs = jobs;
    this.group = new THREE.Group();
    this.centre = new THREE.Vector3();
    const shared = { vertexColors: true, clippingPlanes: [viewport.cut] };
    const behindLines = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
    this.paint = new THREE.MeshLambertMaterial({ ...shared, ...behindLines, flatShading: true });
    this.ink = new THREE.LineBasicMaterial(shared);
    this.group.position.y = LIFT;
    viewport.scene.add(this.group);
    input("stage").oninput = () => this.refresh();
    viewport.controls.addEventListener("end", () => {
      const moved = this.centre.distanceTo(viewport.controls.target);
      if (!this.shows("polygons") && moved > this.reach() / 3) this.refresh();
    });
  }

  /**
   * Whether the chosen stage is this one, or a later one.
   * @param {string} stage
   */
  shows(stage) {
    return input("stage").valueAsNumber >= STAGES.findIndex(([name]) => name === stage);
  }

  reach() {
    return CELLS * this.viewer.baking.form.values.cellSize;
  }

  async refresh() {
    const { viewport, baking } = this.viewer;
    const [name, layers] = STAGES[input("stage").valueAsNumber];
    element("stage-name").textContent = input("stage").ariaValueText = layers ? `${name}…` : name;
    this.jobs.stop();
    viewport.redraw();
    if (!layers) return empty(this.group);
    const centre = (this.centre = viewport.controls.target.clone());
    const [low, high] = [-1, 1].map((side) =>
      centre
        .clone()
        .addScalar(side * this.reach())
        .setY(side * 1e30)
        .toArray(),
    );
    try {
      const drawn = await this.jobs.run("draw", { ...baking.recipe(), layers, low, high });
      empty(this.group);
      drawn.forEach(({ points, colours }, isLines) => {
        const batch = new Batch(centre);
        colours.forEach((_, i) => batch.addFrom(i, points, i));
        const object = isLines
          ? batch.build(THREE.LineSegments, this.ink)
          : batch.build(THREE.Mesh, this.paint);
        colourByOwner(object, colours);
        this.group.add(object);
      });
    } catch (error) {
      if (error instanceof Stopped) return;
      empty(this.group);
      this.viewer.prompt(messageOf(error));
    }
    element("stage-name").textContent = input("stage").ariaValueText = name;
    viewport.redraw();
  }
}
