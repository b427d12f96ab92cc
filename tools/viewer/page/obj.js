// Reads an OBJ file with the command's own reader, through ../obj_reader.c.
import { memory } from "qinggong";

/**
 * @param {ArrayBuffer} reader obj_reader.wasm
 * @param {string} name
 * @param {Uint8Array} file
 * @returns {Promise<import("./contents.js").LevelData>}
 */
export async function readObj(reader, name, file) {
  const words = (/** @type {number} */ address, /** @type {number} */ count) =>
    new Uint32Array(wasm.memory.buffer, address >>> 0, count);
  const textAt = (/** @type {number} */ address) => {
    const bytes = new Uint8Array(wasm.memory.buffer, address >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  };
  // The reader takes the file as its standard input. A read names buffers, and may fill only one.
  let unread = file;
  /** @type {(descriptor: number, buffers: number, count: number, out: number) => number} */
  const fd_read = (_, buffers, count, out) => {
    const pairs = words(buffers, 2 * count);
    const [address, size] = pairs.subarray(pairs[1] === 0 ? 2 : 0);
    const part = unread.subarray(0, size);
    new Uint8Array(wasm.memory.buffer).set(part, address);
    unread = unread.subarray(part.length);
    words(out, 1)[0] = part.length;
    return 0;
  };
  // The C library looks for a locale in the environment, which is empty.
  const environ_sizes_get = (/** @type {number} */ count, /** @type {number} */ size) =>
    (words(count, 1)[0] = words(size, 1)[0] = 0);
  const proc_exit = () => {
    throw new Error(`${name}: the level does not fit in memory`);
  };
  const imports = memory.systemCalls({ fd_read, environ_sizes_get, proc_exit });
  /** @type {any} */
  const wasm = (await WebAssembly.instantiate(reader, imports)).instance.exports;
  wasm._initialize();
  const failure = wasm.obj_read();
  if (failure) throw new Error(textAt(failure).replace("standard input", () => name));

  const [vertices, vertexCount, triangles, triangleCount, ...rest] = words(wasm.obj_arrays(), 8);
  const [parts, partCount, partSize, namesOffset] = rest;
  return {
    vertices: new Float32Array(words(vertices, 3 * vertexCount).slice().buffer),
    triangles: words(triangles, 3 * triangleCount).slice(),
    parts: Array.from({ length: partCount }, (_, i) => {
      const part = parts + i * partSize;
      const [material, group, object] = Array.from(words(part + namesOffset, 3), textAt);
      return { count: words(part, 2)[1], twoSided: false, material, group, object };
    }),
  };
}
