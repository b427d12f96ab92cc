// The two ways to get a world: baking a level, and loading a .qgnav.
import { copyIn, create, scoped, temporaryCallback } from "./memory.js";
import { Frame, Handle, QinggongError, call } from "./native.js";
import * as raw from "./raw.js";
import { inputStruct, moveNamesOf, settingsStruct } from "./values.js";
import { World } from "./world.js";

/** @typedef {import("./native.js").FrameName} FrameName */
/** @typedef {import("./values.js").Level} Level */
/**
 * `onProgress` is given a fraction from 0 to 1, and stops the bake if it returns false. `onHint` is
 * told if the level seems to be in another frame than `frame`; by default that is console.warn().
 * @typedef {import("./values.js").Settings & Omit<Level, "vertices" | "triangles"> & {
 *   frame?: FrameName, onProgress?: (fraction: number) => unknown,
 *   onHint?: (message: string) => void }} BakeOptions
 */

/**
 * Gives `use` the three temporary structs that qg_bake(), qg_explain_floor() and the like take.
 * @template T
 * @param {Level["vertices"]} vertices
 * @param {Level["triangles"]} triangles
 * @param {BakeOptions} options
 * @param {(input: raw.qg_input, settings: raw.qg_settings, run: raw.qg_bake_options) => T} use
 */
export function withBakeArguments(vertices, triangles, options, use) {
  const { surfaces, triangleSurfaces, volumes, links, obstacles, ...others } = options;
  const { frame, onProgress, onHint, ...given } = others;
  const level = { vertices, triangles, surfaces, triangleSurfaces, volumes, links, obstacles };
  return scoped(() => {
    const settings = settingsStruct(given);
    const input = inputStruct(level, new Frame(frame), moveNamesOf(settings));
    const [hints, run] = [create(raw.qg_hints), create(raw.qg_bake_options)];
    if (onHint) call((error) => raw.qg_input_hints(input, settings, null, hints, error));
    if (hints.flags) onHint?.(hints.message);
    if (onProgress)
      run.watch = temporaryCallback(
        raw.qg_progress_watcher,
        (_, progress) => onProgress(new raw.qg_progress(progress).fraction) !== false,
      );
    return use(input, settings, run);
  });
}

/**
 * Bakes triangles, on the calling thread.
 * @param {Level["vertices"]} vertices x, y and z of each
 * @param {Level["triangles"]} triangles three indices each
 * @param {BakeOptions} options
 */
export function bake(vertices, triangles, options = {}) {
  const all = { onHint: console.warn, ...options };
  return withBakeArguments(vertices, triangles, all, (input, settings, run) => {
    const mesh = new Handle(
      (out, error) => raw.qg_bake(input, settings, run, out, error),
      raw.qg_mesh_destroy,
    );
    return new World(mesh, new Frame(options.frame));
  });
}

/**
 * Reads the bytes of a .qgnav.
 * @param {ArrayBuffer | ArrayBufferView} file
 * @param {{ frame?: FrameName }} options
 */
export function load(file, { frame } = {}) {
  const bytes = file instanceof ArrayBuffer ? new Uint8Array(file) : file;
  if (!ArrayBuffer.isView(bytes)) throw new QinggongError("load() takes the bytes of a .qgnav");
  const converter = new Frame(frame);
  const mesh = new Handle(
    (out, error) => raw.qg_mesh_load(copyIn(bytes), bytes.byteLength, null, out, error),
    raw.qg_mesh_destroy,
  );
  return new World(mesh, converter);
}
