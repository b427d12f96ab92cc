// What every part of the package needs to call C: errors, ownership, checked numbers and frames.
import * as memory from "./memory.js";
import * as raw from "./raw.js";

/** @typedef {[number, number, number]} Point */
/** @typedef {ArrayLike<number> | { x: number, y: number, z: number }} PointLike */
/**
 * Whose coordinates the caller uses: an engine's, or the fields of a qg_frame.
 * @typedef {"mesh" | "blender" | "godot" | "unity" | "unreal" | { unit?: number, flags?: number }} FrameName
 */

/** A call failed. `status` is one of raw.QG_ERR_*, and `item` the entry at fault or -1. */
export class QinggongError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   * @param {number} item
   */
  constructor(message, status = raw.QG_ERR_ARGUMENT, item = -1) {
    super(message);
    this.name = "QinggongError";
    this.status = status;
    this.item = item;
  }
}

/**
 * Makes a call that takes a qg_error, in a scope of its own, and throws if it fails.
 * @param {(error: raw.qg_error) => number} work returns the status
 */
export function call(work) {
  memory.scoped(() => {
    const error = new raw.qg_error(memory.temporary(raw.qg_error.size));
    const status = work(error);
    memory.rethrowFromCallback();
    if (status !== raw.QG_OK) throw new QinggongError(error.message, status, error.item);
  });
}

/**
 * As call(), for a function that writes an address, a count or an id. Returns that.
 * @param {(out: number, error: raw.qg_error) => number} work
 */
export function callForNumber(work) {
  return memory.scoped(() => {
    const out = memory.temporary(4);
    call((error) => work(out, error));
    return memory.heap().getUint32(out, true);
  });
}

/** Owns one C object. It counts its users, among them the objects that were made from it. */
export class Handle {
  users = 1;

  /**
   * @param {(out: number, error: raw.qg_error) => number} create
   * @param {(address: number) => void} destroy
   * @param {Handle} [parent] which is then freed after it
   */
  constructor(create, destroy, parent) {
    this.address = callForNumber(create);
    this.destroy = destroy;
    this.parent = parent;
    if (parent) parent.users++;
  }

  release() {
    if (--this.users > 0) return;
    this.destroy(this.address);
    this.parent?.release();
  }
}

/** @param {Handle[]} handles */
const releaseAll = (handles) => handles.splice(0).forEach((handle) => handle.release());
const collected = new FinalizationRegistry(releaseAll);

/** An object that frees itself once it, and all that was made from it, is closed or collected. */
export class Owner {
  #noun;
  #handles;

  /**
   * @param {string} noun
   * @param {Handle[]} handles
   */
  constructor(noun, handles) {
    this.#noun = noun;
    this.#handles = handles;
    collected.register(this, handles);
  }

  /** @protected */
  open() {
    if (!this.#handles.length) throw new QinggongError(`the ${this.#noun} is closed`);
    return this.#handles;
  }

  /** The collector cannot see how much memory an object holds, so close those that are large. */
  close() {
    releaseAll(this.#handles);
  }
}
if ("dispose" in Symbol)
  Object.assign(Owner.prototype, {
    [/** @type {symbol} */ (Symbol.dispose)]: Owner.prototype.close,
  });

/**
 * WebAssembly would wrap a number that does not fit, and so name something else.
 * @param {number} value
 * @param {string} name
 * @param {number} limit
 */
export function index(value, name, limit = 2 ** 32) {
  if (Number.isInteger(value) && value >= 0 && value < limit) return value;
  throw new QinggongError(`${name} is ${value}; need a whole number from 0 to ${limit - 1}`);
}

/** @param {string} name */
const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/**
 * Sets a struct's numbers from fields whose names are in camel case. Undefined ones are left.
 * @template {memory.Struct} T
 * @param {T} struct
 * @param {object} fields
 */
export function fill(struct, fields) {
  const target = /** @type {any} */ (struct);
  for (const [key, value] of Object.entries(fields)) {
    const name = snakeCase(key);
    if (name === "struct_size" || !target.constructor.numbers.includes(name))
      throw new QinggongError(`there is no setting named "${key}"`);
    if (value === undefined) continue;
    if (typeof value !== typeof target[name])
      throw new QinggongError(`${key} must be a ${typeof target[name]}`);
    target[name] = value;
    if (target[name] !== value && !Object.is(target[name], Math.fround(value)))
      throw new QinggongError(`${key} is ${value}, which is out of range`);
  }
  return struct;
}

/**
 * Triples, flat or in rows, as a typed array. One that has the type already is not copied.
 * @template {Float32Array | Uint32Array} T
 * @param {{ new (numbers: ArrayLike<number>): T }} Type
 * @param {ArrayLike<number> | number[][]} data
 * @param {string} name
 * @returns {T}
 */
export function triples(Type, data, name) {
  const isRagged = Array.isArray(data) && data.some((row) => (row?.length ?? 3) !== 3);
  const numbers = /** @type {ArrayLike<number>} */ (Array.isArray(data) ? data.flat() : data);
  if (isRagged || typeof numbers !== "object" || numbers?.length % 3 !== 0)
    throw new QinggongError(`${name} must hold triples`);
  if (numbers instanceof Type) return numbers;
  const typed = new Type(numbers);
  if (typed instanceof Uint32Array && typed.some((value, i) => value !== numbers[i]))
    throw new QinggongError(`${name} holds a number that is no index`);
  return typed;
}

/**
 * Writes a point into a qg_vec3.
 * @param {PointLike} point
 * @param {raw.qg_vec3} vector by default, a temporary one
 */
export function vectorOf(point, vector = new raw.qg_vec3(memory.temporary(raw.qg_vec3.size))) {
  const given = /** @type {any} */ (point);
  const isList = given?.length === 3;
  const x = isList ? given[0] : given?.x;
  const y = isList ? given[1] : given?.y;
  const z = isList ? given[2] : given?.z;
  if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number")
    throw new QinggongError("a point is three numbers, as [x, y, z] or { x, y, z }");
  vector.x = x;
  vector.y = y;
  vector.z = z;
  return vector;
}

/** Converts points between the caller's coordinates and the mesh's. */
export class Frame {
  /** The qg_frame, or null for the mesh's own. */
  #bytes;

  /** @param {FrameName} name */
  constructor(name = "mesh") {
    this.#bytes = memory.scoped(() => {
      if (name === "mesh") return null;
      const frame = memory.create(raw.qg_frame);
      if (typeof name === "string") call((error) => raw.qg_frame_named(name, frame, error));
      else fill(frame, { unit: 1, ...name });
      call((error) => raw.qg_frame_check(frame, error));
      return memory.heapBytes().slice(frame.address, frame.address + raw.qg_frame.size);
    });
  }

  /** A temporary qg_frame, or NULL. */
  pointer() {
    return this.#bytes ? memory.copyIn(this.#bytes) : 0;
  }

  /**
   * A temporary qg_vec3 in the mesh's frame.
   * @param {PointLike} point
   */
  toMesh(point) {
    const vector = vectorOf(point);
    if (this.#bytes) raw.qg_points_to_mesh(this.pointer(), vector, 1, vector);
    return vector;
  }

  /**
   * @param {raw.qg_vec3} vector
   * @returns {Point}
   */
  fromMesh(vector) {
    const [x, y, z] = this.pointsFromMesh(vector.address, 1);
    return [x, y, z];
  }

  /**
   * Copies points out of the library's memory, in one piece.
   * @param {number} address
   * @param {number} count
   * @returns {Float32Array}
   */
  pointsFromMesh(address, count) {
    return memory.scoped(() => {
      const out = this.#bytes ? memory.temporary(count * raw.qg_vec3.size) : address;
      if (this.#bytes) raw.qg_points_from_mesh(this.pointer(), address, count, out);
      return new Float32Array(memory.heap().buffer, out, 3 * count).slice();
    });
  }

  /**
   * @param {Float32Array} points x, y and z of each
   * @returns {Float32Array}
   */
  pointsToMesh(points) {
    return memory.scoped(() => {
      const address = memory.copyIn(points);
      raw.qg_points_to_mesh(this.pointer(), address, Math.floor(points.length / 3), address);
      return new Float32Array(memory.heap().buffer, address, points.length).slice();
    });
  }
}
