// Qinggong's own runtime, through ../bridge.c. Every question about the mesh is answered there.
import { embeddedBytes } from "./payload.js";

/**
 * @typedef {object} Polygon
 * @property {number} area
 * @property {number} island
 * @property {number} tileX
 * @property {number} tileZ
 * @property {number} userId
 * @property {number} openEdges a bit for each edge that has no neighbour
 * @property {Float64Array} corners x, y and z of each
 * @property {Float64Array} triangles x, y and z of three corners each
 *
 * @typedef {object} Crossing
 * @property {number} move
 * @property {number} shape
 * @property {number} userId
 * @property {number} length
 * @property {THREE.Vector3} apex
 * @property {THREE.Vector3[]} track
 *
 * @typedef {{ move: number, track: THREE.Vector3[] }} Leg
 * @typedef {{ complete: boolean, length: number, legs: Leg[] }} Path
 * @typedef {ReturnType<Runtime["step"]>} Pose
 */

export const WALK = 0;
export const CLIMB_UP = 4;
export const CLIMB_DOWN = 5;

const PATH_COMPLETE = 2;

/** The numbers of one answer, taken in order. */
class Answer {
  /** @param {Float64Array} numbers */
  constructor(numbers) {
    this.numbers = numbers;
    this.at = 0;
  }

  more() {
    return this.at < this.numbers.length;
  }

  next() {
    return this.numbers[this.at++];
  }

  /** @param {number} count */
  take(count) {
    this.at += count;
    return this.numbers.subarray(this.at - count, this.at);
  }

  point() {
    return new THREE.Vector3(this.next(), this.next(), this.next());
  }

  track() {
    return Array.from({ length: this.next() }, () => this.point());
  }

  /**
   * Items until the answer ends.
   * @template T
   * @param {() => T} read
   */
  each(read) {
    const items = [];
    while (this.more()) items.push(read());
    return items;
  }
}

export class Runtime {
  /**
   * @param {WebAssembly.Exports} exports
   * @param {Uint8Array} mesh a .qgnav
   */
  constructor(exports, mesh) {
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.bridge = /** @type {Record<string, (...values: number[]) => number>} */ (exports);
    this.bridge._initialize();
    const body = this.ask("open", this.give(mesh), mesh.length);
    this.radius = body.next();
    this.height = body.next();
    this.abilities = Array.from(body.take(4));
  }

  /** @param {Uint8Array} mesh */
  static async open(mesh) {
    // The C library links a few system calls, for files, that nothing here makes.
    const refuse = () => {
      throw new Error("the runtime made a system call");
    };
    const system = { wasi_snapshot_preview1: new Proxy({}, { get: () => refuse }) };
    const { instance } = await WebAssembly.instantiate(embeddedBytes("runtime"), system);
    return new Runtime(instance.exports, mesh);
  }

  /**
   * Copies bytes into the runtime's memory, for a call that frees them.
   * @param {Uint8Array} bytes
   */
  give(bytes) {
    const address = this.bridge.allocate(bytes.length) >>> 0;
    if (!address) throw new Error("out of memory");
    new Uint8Array(this.memory.buffer).set(bytes, address);
    return address;
  }

  /**
   * @param {string} name
   * @param {(number | THREE.Vector3)[]} values
   */
  ask(name, ...values) {
    const numbers = values.flatMap((value) =>
      typeof value === "number" ? value : value.toArray(),
    );
    const count = this.bridge[name](...numbers);
    const { buffer } = this.memory;
    if (count >= 0)
      return new Answer(new Float64Array(buffer, this.bridge.answer() >>> 0, count).slice());
    const text = new Uint8Array(buffer, this.bridge.message() >>> 0);
    throw new Error(new TextDecoder().decode(text.subarray(0, text.indexOf(0))));
  }

  /** @param {number[]} numbers as the page was given them */
  setFilter(numbers) {
    this.ask("set_filter", this.give(new Uint8Array(Float64Array.from(numbers).buffer)));
  }

  /** @param {number[]} abilities jump, drop, leap and climb */
  setAbilities(abilities) {
    this.ask("set_abilities", ...abilities);
  }

  /** @returns {Polygon[]} */
  polygons() {
    const answer = this.ask("floor");
    return answer.each(() => {
      const [area, island, tileX, tileZ, userId, openEdges, sides, facets] = answer.take(8);
      const corners = answer.take(3 * sides);
      const triangles = answer.take(9 * facets);
      return { area, island, tileX, tileZ, userId, openEdges, corners, triangles };
    });
  }

  /** Numbers the links afresh. */
  links() {
    const answer = this.ask("links");
    return answer.each(() => ({ move: answer.next(), from: answer.point() }));
  }

  /**
   * @param {number} link
   * @param {number} across 0 for its left side, 1 for its right
   * @returns {Crossing}
   */
  crossing(link, across) {
    const answer = this.ask("crossing", link, across);
    const [move, shape, userId, length] = answer.take(4);
    return { move, shape, userId, length, apex: answer.point(), track: answer.track() };
  }

  /** @param {THREE.Vector3} point */
  nearest(point) {
    const answer = this.ask("nearest", point);
    return answer.more() ? { point: answer.point(), polygon: answer.next() } : null;
  }

  /**
   * @param {THREE.Vector3} start
   * @param {THREE.Vector3} goal
   * @param {boolean} walkOnly
   * @returns {Path}
   */
  path(start, goal, walkOnly) {
    const answer = this.ask("path", start, goal, Number(walkOnly));
    return {
      complete: answer.next() === PATH_COMPLETE,
      length: answer.next(),
      legs: answer.each(() => ({ move: answer.next(), track: answer.track() })),
    };
  }

  /**
   * For each polygon: 0 if it cannot be reached, 1 if there is no way back from it, else 2.
   * @param {THREE.Vector3} start
   */
  reach(start) {
    return this.ask("reach", start).numbers;
  }

  /** @param {{ from: THREE.Vector3, to: THREE.Vector3, twoWay: boolean }[]} teleports */
  setTeleports(teleports) {
    this.ask("clear_teleports");
    for (const { from, to, twoWay } of teleports)
      this.ask("add_teleport", from, to, Number(twoWay));
  }

  /**
   * @param {THREE.Vector3} start
   * @param {THREE.Vector3} goal
   */
  send(start, goal) {
    this.ask("send", start, goal);
  }

  /**
   * @param {number} speed
   * @param {number} seconds
   */
  step(speed, seconds) {
    const answer = this.ask("step", speed, seconds);
    const [moving, move, progress] = answer.take(3);
    return { moving: moving > 0, move, progress, feet: answer.point(), velocity: answer.point() };
  }
}
