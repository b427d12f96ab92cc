// Draws a trip: a pin at each end, the path as a tube coloured by move, and the walking-only path
// as a thin dark one. Where the level hides them they show faintly through it.
import { Batch, empty } from "./batches.js";

const WALK_ONLY = 0x30343c; // style.css has it too
const PINS = [0xffffff, 0xe62832];

/** @typedef {import("./runtime.js").Path} Path */

export class Route {
  /** @param {import("./contents.js").Move[]} moves */
  constructor(moves) {
    this.moves = moves;
    this.group = new THREE.Group();
    /** @type {Map<number, THREE.Material[]>} */
    this.materials = new Map();
    /** @type {{ ends: THREE.Vector3[], path?: Path, walk?: Path }} */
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
    const { ends, path, walk } = this.trip;
    ends.forEach((end, i) => this.addPin(end, PINS[i]));
    if (walk) this.addLegs(walk.legs, WALK_ONLY, radius / 2);
    for (const move of new Set(path?.legs.map((leg) => leg.move))) {
      const legs = path?.legs.filter((leg) => leg.move === move) ?? [];
      this.addLegs(legs, this.moves[move].colour, radius);
    }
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
   * @param {Path["legs"]} legs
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
