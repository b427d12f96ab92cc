// Qinggong: navigation meshes, with the jumps, drops, leaps and climbs across them.
//
//     await qinggong.init();
//     const world = qinggong.load(bytes);
//     console.log(world.findPath([0, 0, 0], [20, 4, 5]).moves);
//
// The whole C API is in `raw`, under its own names, and `memory` has what calling it takes.
import { instantiate } from "./memory.js";

export { bake, load, withBakeArguments } from "./bake.js";
export { Crowd } from "./crowd.js";
export * as memory from "./memory.js";
export { Frame, QinggongError, call, callForNumber, vectorOf } from "./native.js";
export * as raw from "./raw.js";
export { Filter, defaultSettings, moveTypes } from "./values.js";
export { World } from "./world.js";

/** @typedef {import("./crowd.js").AgentSettings} AgentSettings */
/** @typedef {import("./bake.js").BakeOptions} BakeOptions */
/** @typedef {import("./values.js").FilterOptions} FilterOptions */
/** @typedef {import("./values.js").Level} Level */
/** @typedef {import("./values.js").Link} Link */
/** @typedef {import("./values.js").Move} Move */
/** @typedef {import("./world.js").MoveTest} MoveTest */
/** @typedef {import("./values.js").Obstacle} Obstacle */
/** @typedef {import("./world.js").Path} Path */
/** @typedef {import("./native.js").Point} Point */
/** @typedef {import("./native.js").PointLike} PointLike */
/** @typedef {import("./values.js").Settings} Settings */
/** @typedef {import("./values.js").Volume} Volume */

/** @type {Promise<void> | undefined} */
let loading;

/** @param {URL | string} url */
async function read(url) {
  // Node cannot fetch a file. Asking for its module in this way keeps bundlers from looking for it.
  const files = /** @type {any} */ (globalThis).process?.getBuiltinModule?.("fs");
  if (files && !/^(https?|data|blob):/.test(String(url))) return files.readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

/**
 * Loads the library. Await it once in each thread, before anything else.
 * @param {URL | string | ArrayBuffer | Uint8Array | WebAssembly.Module} source qinggong.wasm, or
 *   where it is
 * @returns {Promise<void>}
 */
export function init(source = new URL("qinggong.wasm", import.meta.url)) {
  const start = async () =>
    instantiate(typeof source === "string" || source instanceof URL ? await read(source) : source);
  loading ??= start().catch((error) => {
    loading = undefined; // A later call may then try again.
    throw error;
  });
  return loading;
}
