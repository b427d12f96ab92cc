// The WebAssembly instance, and what it takes to pass data to it: views of its memory, temporary
// storage, text and callbacks. The generated raw layer is written in terms of these.

/** @typedef {number | Struct | null} Pointer An address in the instance's memory. */
/**
 * @template {Struct} T
 * @typedef {{ new (address: number): T, size: number }} StructType
 */

const STACK_BYTES = 1 << 16;
const WASI = { BAD_DESCRIPTOR: 8, UNSUPPORTED: 52 };
const WASM_TYPES = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c };
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/**
 * The instance's exports, once there is one.
 * @type {any}
 */
export let wasm = new Proxy(
  {},
  {
    get() {
      throw new Error("qinggong is not loaded; call `await init()` first");
    },
  },
);

let bytes = new Uint8Array(0);
let view = new DataView(bytes.buffer);
let stackTop = 0;
let stackEnd = 0;
/** @type {(() => void)[]} */
const cleanUps = [];
/** @type {unknown[]} */
const thrownInCallbacks = [];
/** @type {number[]} */
const freeSlots = [];

/**
 * Imports for a program that was linked with wasi-libc, and is given no files.
 * @param {Record<string, Function>} calls the system calls that it may make; all others fail
 * @returns {{ wasi_snapshot_preview1: any }}
 */
export function systemCalls(calls) {
  // The C library looks for open folders until it is told of a bad descriptor.
  /** @type {Record<string, Function>} */
  const known = { fd_prestat_get: () => WASI.BAD_DESCRIPTOR, ...calls };
  const get = (/** @type {unknown} */ _, /** @type {string} */ name) =>
    known[name] ?? (() => WASI.UNSUPPORTED);
  return { wasi_snapshot_preview1: new Proxy(known, { get }) };
}

/** @param {ArrayBuffer | Uint8Array | WebAssembly.Module} code */
export async function instantiate(code) {
  /** @type {(clock: number, precision: bigint, out: number) => number} */
  const clock_time_get = (_clock, _precision, out) => {
    heap().setBigUint64(out >>> 0, BigInt(Math.round(performance.now() * 1e6)), true);
    return 0;
  };
  const module =
    code instanceof WebAssembly.Module
      ? code
      : await WebAssembly.compile(/** @type {ArrayBuffer} */ (code));
  wasm = (await WebAssembly.instantiate(module, systemCalls({ clock_time_get }))).exports;
  wasm._initialize();
  stackTop = allocate(STACK_BYTES);
  stackEnd = stackTop + STACK_BYTES;
}

/** The instance's memory. When that grows, older views become empty, so do not keep this one. */
export function heap() {
  if (bytes.length === 0) {
    bytes = new Uint8Array(wasm.memory.buffer);
    view = new DataView(bytes.buffer);
  }
  return view;
}

/** The same, as bytes. */
export function heapBytes() {
  heap();
  return bytes;
}

/** A view of a C struct. It stands for its address wherever a pointer is wanted. */
export class Struct {
  /** @param {number} address */
  constructor(address) {
    this.address = address >>> 0;
  }

  valueOf() {
    return this.address;
  }

  /** Fills in the defaults, if this kind of struct has any. */
  init() {}
}

/**
 * @template {Struct} T
 * @param {StructType<T>} Type
 * @param {number} address
 * @param {number} count
 */
export function structsAt(Type, address, count) {
  return Array.from({ length: count }, (_, i) => new Type(address + i * Type.size));
}

/**
 * Memory that lasts until free() is given its address.
 * @param {number} size
 */
export function allocate(size) {
  const address = size < 2 ** 32 ? wasm.malloc(size || 1) >>> 0 : 0;
  if (!address) throw new RangeError(`out of memory: could not get ${size} bytes`);
  return address;
}

/** @param {number} address */
export const free = (address) => void wasm.free(address);

/**
 * Runs `work`, and then frees all the temporary memory and callbacks that it made.
 * @template T
 * @param {() => T} work
 */
export function scoped(work) {
  const top = stackTop;
  const count = cleanUps.length;
  try {
    return work();
  } finally {
    stackTop = top;
    while (cleanUps.length > count) cleanUps.pop()?.();
  }
}

/**
 * Memory that lasts until the innermost scoped() ends. Small blocks come from a stack.
 * @param {number} size
 */
export function temporary(size) {
  const rounded = Math.ceil(size / 16) * 16;
  if (rounded < stackEnd - stackTop) return (stackTop += rounded) - rounded;
  const address = allocate(size);
  cleanUps.push(() => free(address));
  return address;
}

/**
 * A temporary struct, with its defaults or else zeroed.
 * @template {Struct} T
 * @param {StructType<T>} Type
 * @param {number} [address] where to make it instead
 */
export function create(Type, address = temporary(Type.size)) {
  heapBytes().fill(0, address, address + Type.size);
  const struct = new Type(address);
  struct.init();
  return struct;
}

/**
 * A temporary copy of a struct.
 * @param {Struct} struct
 * @param {number} size
 */
export function copyOf({ address }, size) {
  const copy = temporary(size);
  heapBytes().copyWithin(copy, address, address + size);
  return copy;
}

/**
 * A temporary copy of a typed array.
 * @param {ArrayBufferView} data
 */
export function copyIn({ buffer, byteOffset, byteLength }) {
  const address = temporary(byteLength);
  heapBytes().set(new Uint8Array(buffer, byteOffset, byteLength), address);
  return address;
}

/**
 * A temporary copy of a text, as UTF-8.
 * @param {string | null} text
 */
export const textOf = (text) => (text === null ? 0 : copyIn(encoder.encode(text + "\0")));

/**
 * @param {number} address
 * @param {number} capacity in bytes; the text ends at a NUL, or there
 */
export function readText(address, capacity) {
  const text = heapBytes().subarray(address, address + capacity);
  const end = text.indexOf(0);
  return decoder.decode(end < 0 ? text : text.subarray(0, end));
}

/** @param {number} address */
export const textAt = (address) => (address ? readText(address, Infinity) : null);

/**
 * Text that is too long fills the array, with no NUL, and the library then refuses it.
 * @param {number} address
 * @param {number} capacity
 * @param {string} text
 */
export function writeText(address, capacity, text) {
  heapBytes().fill(0, address, address + capacity);
  bytes.set(encoder.encode(text).subarray(0, capacity), address);
}

/** @typedef {{ parameters: string[], results: string[] }} Signature */

/**
 * A function table holds only WebAssembly's functions. This makes one of a JavaScript function, by
 * means of a module that imports it as "a"."b", and exports it as "c".
 * @param {Signature} signature
 * @param {Function} b
 */
function asWasmFunction({ parameters, results }, b) {
  const sized = (/** @type {number[]} */ items) => [items.length, ...items];
  const types = (/** @type {string[]} */ names) =>
    sized(names.map((name) => WASM_TYPES[/** @type {keyof WASM_TYPES} */ (name)]));
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const typeSection = [1, ...sized([1, 0x60, ...types(parameters), ...types(results)])];
  const importSection = [2, ...sized([1, 1, 0x61, 1, 0x62, 0, 0])];
  const exportSection = [7, ...sized([1, 1, 0x63, 0, 0])];
  const code = Uint8Array.of(...header, ...typeSection, ...importSection, ...exportSection);
  return new WebAssembly.Instance(new WebAssembly.Module(code), { a: { b } }).exports.c;
}

/**
 * Makes a C function pointer, which lasts until removeCallback(). An exception must not unwind
 * through C, which would leak: the callback returns 0, and rethrowFromCallback() throws it later.
 * @param {Signature} signature such as raw.qg_writer
 * @param {(...values: number[]) => number | boolean | void} callback
 * @returns {number}
 */
export function addCallback(signature, callback) {
  const table = wasm.__indirect_function_table;
  const slot = freeSlots.pop() ?? table.grow(1);
  const guarded = (/** @type {number[]} */ ...values) => {
    try {
      return callback(...values);
    } catch (error) {
      thrownInCallbacks.push(error);
      return 0;
    }
  };
  table.set(slot, asWasmFunction(signature, guarded));
  return slot;
}

/** @param {number} slot */
export function removeCallback(slot) {
  wasm.__indirect_function_table.set(slot, null);
  freeSlots.push(slot);
}

/**
 * As addCallback(), until the innermost scoped() ends.
 * @type {typeof addCallback}
 */
export function temporaryCallback(signature, callback) {
  const slot = addCallback(signature, callback);
  cleanUps.push(() => removeCallback(slot));
  return slot;
}

export function rethrowFromCallback() {
  if (thrownInCallbacks.length) throw thrownInCallbacks.splice(0)[0];
}
