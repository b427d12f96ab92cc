// Turns the files that are dropped on the page into one level, and that into what a bake takes.
import { Frame, raw } from "qinggong";
import { readGltf } from "./gltf.js";

/** @typedef {import("./contents.js").LevelData} LevelData */
/** @typedef {{ zUp: boolean, scale: number, flip: boolean }} Axes */

/** @param {File} file */
export const isLevel = ({ name }) => /\.(obj|gltf|glb)$/i.test(name);

/**
 * @param {LevelData[]} pieces
 * @returns {LevelData}
 */
function joined(pieces) {
  const total = (/** @type {"vertices" | "triangles"} */ array) =>
    pieces.reduce((sum, piece) => sum + piece[array].length, 0);
  const vertices = new Float32Array(total("vertices"));
  const triangles = new Uint32Array(total("triangles"));
  let [numbers, corners] = [0, 0];
  for (const piece of pieces) {
    vertices.set(piece.vertices, numbers);
    for (const corner of piece.triangles) triangles[corners++] = corner + numbers / 3;
    numbers += piece.vertices.length;
  }
  return { vertices, triangles, parts: pieces.flatMap(({ parts }) => parts) };
}

/**
 * @param {File[]} files
 * @param {import("./jobs.js").Jobs} jobs
 */
export async function readLevel(files, jobs) {
  const pieces = [];
  for (const file of files.filter(isLevel)) {
    if (/\.obj$/i.test(file.name)) pieces.push([await jobs.run("read", { file })]);
    else pieces.push(await readGltf(file, files));
  }
  return joined(pieces.flat());
}

/**
 * The level in metres with Y up, as the command's --up, --scale and --flip make it.
 * @param {LevelData} level
 * @param {Axes} axes
 * @returns {LevelData}
 */
export function converted({ vertices, triangles, parts }, { zUp, scale, flip }) {
  const frame = new Frame({ unit: scale, flags: zUp ? raw.QG_FRAME_Z_UP : 0 });
  const flipped = () => triangles.map((_, i) => triangles[i + [0, 1, -1][i % 3]]);
  return { vertices: frame.pointsToMesh(vertices), triangles: flip ? flipped() : triangles, parts };
}

/**
 * @param {LevelData} level
 * @returns {import("qinggong").Level}
 */
export function bakeInput({ vertices, triangles, parts }) {
  if (!parts.some(({ twoSided }) => twoSided)) return { vertices, triangles };
  const triangleSurfaces = new Uint8Array(triangles.length / 3);
  let first = 0;
  for (const { count, twoSided } of parts)
    triangleSurfaces.fill(Number(twoSided), first, (first += count));
  const surfaces = [{}, { rules: raw.QG_RULE_TWO_SIDED }];
  return { vertices, triangles, surfaces, triangleSurfaces };
}
