// A crowd on its way to a goal, and the crates that are dropped in front of it.
import * as THREE from "three";
import { empty } from "./batches.js";
import { button, element, make } from "./dom.js";
import { vectorsOf } from "./navigation.js";
import { Slider } from "./panel.js";

const MOST_AGENTS = 500;
const GOLDEN_ANGLE = 2.39996; // radians; points on a spiral with this turn are evenly spread
const SPACING = 1.5; // radii; the spiral's distance from its middle is this times the root of a count

/** An agent's colour tells what it is doing. @type {Record<string, number>} */
const COLOURS = { arrived: 0x2e9e52, waiting: 0xb070d8, blocked: 0xd42a2a, stuck: 0xd42a2a };
const UNDER_WAY = 0xf07818;

/** @typedef {import("./navigation.js").Navigation} Navigation */

export class Crowd {
  /**
   * @param {import("./viewport.js").Viewport} viewport
   * @param {() => void} dismissed
   */
  constructor(viewport, dismissed) {
    this.viewport = viewport;
    this.settings = { agents: 20, speed: 3, crate: 2 };
    /** @type {[keyof Crowd["settings"], string, string, number, number, number][]} */
    const fields = [
      ["agents", "Agents", "", 1, MOST_AGENTS, 1],
      ["speed", "Speed", "m/s", 0.5, 10, 0.5],
      ["crate", "Crate's side", "m", 0.5, 10, 0.5],
    ];
    for (const [key, label, unit, low, high, step] of fields) {
      const slider = new Slider(`crowd-${key}`, label, unit, (value) =>
        slider.show((this.settings[key] = THREE.MathUtils.clamp(value, low, high))),
      );
      slider.setRange(low, high, step).show(this.settings[key]);
      element("crowd-rows").append(slider.row);
    }
    this.status = Object.assign(make("p"), { id: "crowd-status", className: "line" });
    element("crowd-rows").append(this.status);
    const lit = (/** @type {number} */ color) =>
      new THREE.MeshLambertMaterial({ color, clippingPlanes: [viewport.cut] });
    const shape = new THREE.CylinderGeometry(0.7, 1, 1, 12).translate(0, 0.5, 0);
    this.bodies = new THREE.InstancedMesh(shape, lit(0xffffff), MOST_AGENTS);
    this.bodies.setColorAt(0, new THREE.Color());
    Object.assign(this.bodies, { frustumCulled: false, count: 0 });
    this.wood = lit(0xb98a52);
    this.crates = new THREE.Group();
    viewport.scene.add(this.bodies, this.crates);
    /** @type {import("qinggong").Crowd | undefined} */
    this.crowd = undefined;
    /** @type {THREE.Vector3 | undefined} */
    this.goal = undefined;
    this.size = new THREE.Vector3();
    button("dismiss").onclick = () => {
      this.dismiss();
      dismissed();
    };
    this.dismiss();
  }

  dismiss() {
    this.crowd?.close();
    this.crowd = this.goal = undefined;
    this.bodies.count = 0;
    this.status.textContent = "Choose Crowd above the view, and click twice.";
    this.viewport.redraw();
  }

  /**
   * Stands the agents on a spiral. A walk from its middle keeps each on the floor that was clicked.
   * @param {Navigation} navigation
   * @param {THREE.Vector3} middle
   */
  gather(navigation, middle) {
    const { world, filter, settings } = navigation;
    const places = Array.from({ length: this.settings.agents }, (_, i) => {
      const distance = SPACING * settings.radius * Math.sqrt(i);
      const offset = new THREE.Vector3().setFromCylindricalCoords(distance, i * GOLDEN_ANGLE, 0);
      return world.raycast(middle, offset.add(middle), filter).end ?? middle;
    });
    this.goal = undefined;
    this.fill(navigation, places);
  }

  /**
   * @param {Navigation} navigation
   * @param {import("qinggong").PointLike[]} places
   */
  fill({ world, filter, settings }, places) {
    // A mesh may be baked for a body of no width, but agents need some to avoid each other.
    const radius = Math.max(settings.radius, settings.cellSize / 2);
    this.crowd?.close();
    this.crowd = world.crowd();
    for (const place of places)
      this.crowd.add(place, { filter, radius, speed: this.settings.speed });
    this.size.set(radius, settings.height, radius);
    if (this.goal) this.send(this.goal);
    this.viewport.redraw();
  }

  /**
   * Carries the agents over to a new mesh or a new character, from where they stand.
   * @param {Navigation | undefined} navigation
   */
  carryOver(navigation) {
    if (!navigation) this.dismiss();
    else if (this.crowd) this.fill(navigation, vectorsOf(this.crowd.positions));
  }

  /** @param {THREE.Vector3} goal */
  send(goal) {
    this.goal = goal;
    this.crowd?.statuses.forEach((_, agent) => this.crowd?.setGoal(agent, goal));
    this.viewport.redraw();
  }

  /**
   * @param {THREE.Vector3} position
   * @param {number} number of the crate, from 0
   * @returns {import("qinggong").Obstacle}
   */
  crateAt(position, number) {
    const side = this.settings.crate;
    // The ids count down from the top, far from those of any obstacles that were baked in.
    return { id: 2 ** 32 - 1 - number, position, size: [side, side], height: side };
  }

  /** @param {import("qinggong").Obstacle[]} crates */
  showCrates(crates) {
    empty(this.crates);
    for (const { position, height } of crates) {
      const shape = new THREE.BoxGeometry(height, height, height).translate(0, height / 2, 0);
      const crate = new THREE.Mesh(shape, this.wood);
      crate.position.copy(/** @type {THREE.Vector3} */ (position));
      this.crates.add(crate);
    }
  }

  /** @param {number} seconds */
  animate(seconds) {
    const { crowd, bodies } = this;
    if (!crowd) return false;
    crowd.update(seconds);
    const { statuses, positions } = crowd;
    /** @type {Record<string, number>} */
    const counts = {};
    const [place, colour] = [new THREE.Matrix4().scale(this.size), new THREE.Color()];
    const feet = vectorsOf(positions);
    // Places are relative to the first agent, so that they stay exact far from the origin.
    bodies.position.copy(feet[0]);
    statuses.forEach((status, agent) => {
      counts[status] = (counts[status] ?? 0) + 1;
      bodies.setMatrixAt(agent, place.setPosition(feet[agent].sub(bodies.position)));
      bodies.setColorAt(agent, colour.setHex(COLOURS[status] ?? UNDER_WAY));
    });
    bodies.count = statuses.length;
    for (const data of [bodies.instanceMatrix, bodies.instanceColor])
      if (data) data.needsUpdate = true;
    this.status.textContent = Object.entries(counts)
      .map(([status, count]) => `${count} ${status.replace("_", " ")}`)
      .join(", ");
    return counts.arrived !== statuses.length;
  }
}
