// Draws a trip: a pin at each end, the path as a tube coloured by move, the walking-only path as
// a thin dark one, and the guard's as a thin maroon one. A path that falls short is grey, with red
// dashes over the gap that is left. Where the level hides them they show faintly through it.
import * as THREE from "three";
import { Batch, empty } from "./batches.js";

// style.css has these two as well.
const WALK_ONLY = 0x30343c;
export const GUARD = 0x5c1038;
const FALLS_SHORT = 0x9a9ea6;
const GOAL = 0xe62832;
const MOST_DASHES = 200;

/** @typedef {import("./navigation.js").Path} Path */

export class Route {
  /** @param {number[]} pins the colour of the pin at each end */
  constructor(pins = [0xffffff, GOAL]) {
    this.pins = pins;
    this.group = new THREE.Group();
    /** @type {Map<number, THREE.Material[]>} */
    this.materials = new Map();
    /** @type {{ ends: THREE.Vector3[], path?: Path, walk?: Path, guard?: Path, moves?: import("./navigation.js").Move[] }} */
    this.trip = { ends: [] };
    this.radius = 0;
  }

  /** @param {Route["trip"]} trip */
  show(trip) {
    this.trip = trip;
    this.radius = 0;
  }

  /**
   * Keeps the tube a few pixels wide, however far away it is.
   * @param {number} pixel in metres
   */
  fit(pixel) {
    const radius = Math.max(0.07, 2.6 * pixel);
    if (radius > this.radius * 0.8 && radius < this.radius * 1.25) return;
    this.radius = radius;
    empty(this.group);
    const { ends, path, walk, guard, moves } = this.trip;
    ends.forEach((end, i) => this.addPin(end, this.pins[i]));
    if (!path || !moves) return;
    if (!path.complete) {
      this.addLegs(path.legs, FALLS_SHORT, radius / 2);
      return this.addDashes(path.end ?? ends[0], ends[1]);
    }
    if (walk?.complete) this.addLegs(walk.legs, WALK_ONLY, radius / 2);
    if (guard) this.addLegs(guard.legs, GUARD, 0.7 * radius);
    for (const move of new Set(path.legs.map((leg) => leg.move))) {
      const legs = path.legs.filter((leg) => leg.move === move);
      this.addLegs(legs, moves[move].colour, radius);
    }
  }

  /**
   * @param {THREE.Vector3} from
   * @param {THREE.Vector3} to
   */
  addDashes(from, to) {
    const count = Math.min(MOST_DASHES, Math.ceil(from.distanceTo(to) / (7 * this.radius)));
    const dashes = Array.from({ length: count }, (_, i) => ({
      track: [i, i + 0.55].map((along) => from.clone().lerp(to, along / count)),
    }));
    this.addLegs(dashes, GOAL, this.radius);
  }

  /**
   * @param {THREE.Vector3} foot
   * @param {number} colour
   */
  addPin(foot, colour) {
    const batch = new Batch(foot);
    const [waist, top] = [9, 12].map((up) => foot.clone().setY(foot.y + up * this.radius));
    batch.addRod(0, [foot, waist], [0, 3 * this.radius], 10);
    batch.addRod(0, [waist, top], [3 * this.radius, 0], 10);
    this.add(batch, colour);
  }

  /**
   * @param {{ track: THREE.Vector3[] }[]} legs
   * @param {number} colour
   * @param {number} radius
   */
  addLegs(legs, colour, radius) {
    const batch = new Batch(this.trip.ends[0]);
    for (const { track } of legs) {
      const lifted = track.map((point) => point.clone().setY(point.y + radius + 0.08));
      batch.addTube(0, lifted, radius, 6);
    }
    this.add(batch, colour);
  }

  /**
   * @param {Batch} batch
   * @param {number} color
   */
  add(batch, color) {
    const half = new THREE.Color(color).multiplyScalar(0.55);
    const materials = this.materials.get(color) ?? [
      new THREE.MeshPhongMaterial({ color: half, emissive: half, specular: 0, flatShading: true }),
      new THREE.MeshBasicMaterial({
        color,
        transparent: true,
        opacity: 0.55,
        depthFunc: THREE.GreaterDepth,
        depthWrite: false,
      }),
    ];
    this.materials.set(color, materials);
    for (const material of materials) this.group.add(batch.build(THREE.Mesh, material));
  }
}
