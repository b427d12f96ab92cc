// The worker, which does all that takes long: reading an OBJ, baking, and asking a bake why.
// jobs.js is the page's side. The first message brings the WebAssembly, and each later one a job.
import { bake, call, init, memory, raw, vectorOf, withBakeArguments } from "qinggong";
import { readObj } from "./obj.js";
import { warmUp } from "./warm_up.js";

const PROGRESS_INTERVAL = 40; // milliseconds between reports

/**
 * @typedef {{ level: import("qinggong").Level, settings: import("qinggong").Settings }} Recipe
 * @typedef {import("qinggong").Point} Point
 * @typedef {typeof jobs} JobTable
 */

/** @type {Promise<ArrayBuffer> | undefined} */
let reader;
let hasHadJob = false;

/**
 * @param {Recipe} recipe
 * @returns {Parameters<typeof bake>}
 */
function bakeArguments({ level: { vertices, triangles, ...marks }, settings }) {
  let reported = -Infinity;
  const onProgress = (/** @type {number} */ fraction) => {
    if (performance.now() - reported < PROGRESS_INTERVAL) return;
    reported = performance.now();
    postMessage({ note: { fraction } });
  };
  return [vertices, triangles, { ...settings, ...marks, onProgress }];
}

const jobs = {
  /** @param {{ file: File }} job */
  async read({ file }) {
    const code = /** @type {ArrayBuffer} */ (await reader);
    return readObj(code, file.name, new Uint8Array(await file.arrayBuffer()));
  },

  /** @param {Recipe} recipe */
  bake(recipe) {
    const start = performance.now();
    const [vertices, triangles, options] = bakeArguments(recipe);
    const onHint = (/** @type {string} */ hint) => postMessage({ note: { hint } });
    const world = bake(vertices, triangles, { ...options, onHint });
    const bytes = world.save();
    world.close();
    return { bytes, milliseconds: performance.now() - start };
  },

  /**
   * Why there is no floor at one point, or no link between two.
   * @param {Recipe & { points: Point[] }} job
   */
  explain({ points, ...recipe }) {
    const [vertices, triangles, options = {}] = bakeArguments(recipe);
    return withBakeArguments(vertices, triangles, options, (input, settings, run) => {
      const [answer, [from, to]] = [
        memory.create(raw.qg_explanation),
        points.map((p) => vectorOf(p)),
      ];
      if (to) call((error) => raw.qg_explain_link(input, settings, run, from, to, answer, error));
      else call((error) => raw.qg_explain_floor(input, settings, run, from, answer, error));
      const { reason, message, triangle, at } = answer;
      return {
        reason: raw.qg_reason_name(reason) ?? "",
        message,
        triangle,
        at: [at.x, at.y, at.z],
      };
    });
  },

  /**
   * Some layers of a bake, in a box. A face becomes triangles and a polyline segments. A dot, which
   * marks an outline's vertex, becomes a short upright segment.
   * @param {Recipe & { layers: number, low: Point, high: Point }} job
   */
  draw({ layers, low, high, ...recipe }) {
    /** @type {{ points: number[], colours: number[] }[]} */
    const [faces, lines] = [0, 1].map(() => ({ points: [], colours: [] }));
    const paint = (/** @type {number} */ _, /** @type {number} */ address) => {
      const { filled, colour, point_count: count, points: first } = new raw.qg_primitive(address);
      const p = new Float32Array(memory.heap().buffer, first, 3 * count);
      const add = (/** @type {number} */ i, lift = 0) => {
        const { points, colours } = filled ? faces : lines;
        points.push(p[3 * i], p[3 * i + 1] + lift, p[3 * i + 2]);
        colours.push(colour);
      };
      if (count === 1) for (const lift of [0, 0.3]) add(0, lift);
      for (let i = filled ? 2 : 1; i < count; i++)
        for (const corner of filled ? [0, i - 1, i] : [i - 1, i]) add(corner);
      return true;
    };
    const [vertices, triangles, options = {}] = bakeArguments(recipe);
    withBakeArguments(vertices, triangles, options, (input, settings, run) => {
      const drawing = memory.create(raw.qg_drawing);
      Object.assign(drawing, { layers, paint: memory.temporaryCallback(raw.qg_painter, paint) });
      vectorOf(low, drawing.low);
      vectorOf(high, drawing.high);
      call((error) => raw.qg_draw_bake(input, settings, run, drawing, error));
    });
    return [faces, lines].map(({ points, colours }) => ({
      points: Float32Array.from(points),
      colours: Uint32Array.from(colours),
    }));
  },
};

onmessage = async ({ data }) => {
  if (data.library) {
    reader = init(data.library).then(() => data.reader);
    return;
  }
  if (data.warmUp) return reader?.then(() => warmUp(() => hasHadJob));
  hasHadJob = true;
  try {
    await reader;
    postMessage({ result: await jobs[/** @type {keyof JobTable} */ (data.name)](data.job) });
  } catch (error) {
    const { message, status } = /** @type {import("qinggong").QinggongError} */ (error);
    postMessage({ error: { message, status } });
  }
};
