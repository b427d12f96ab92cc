// What `qinggong export` put in the page, read in the order in which ../page.c wrote it.
import * as THREE from "three";
import { Payload, embedded } from "./payload.js";

/**
 * @typedef {{ count: number, twoSided: boolean, object: string, group: string, material: string }} Part
 * @typedef {{ vertices: Float32Array, triangles: Uint32Array, parts: Part[] }} LevelData
 * @typedef {Awaited<ReturnType<typeof readContents>>} Contents
 */

/**
 * @param {Payload} data
 * @returns {LevelData}
 */
function readLevel(data) {
  const bits = new Int32Array(3 * data.count());
  for (let i = 0; i < bits.length; i++) bits[i] = (i < 3 ? 0 : bits[i - 3]) + data.signed();
  const triangles = new Uint32Array(3 * data.count());
  for (let i = 0; i < triangles.length; i++)
    triangles[i] = (i < 1 ? 0 : triangles[i - 1]) + data.signed();
  const parts = data.list(() => ({
    count: data.count(),
    twoSided: data.count() !== 0,
    object: data.text(),
    group: data.text(),
    material: data.text(),
  }));
  return { vertices: new Float32Array(bits.buffer), triangles, parts };
}

export async function readContents() {
  const data = new Payload(await embedded("payload"));
  const numbers = () => data.list(() => data.number());
  const points = () => data.list(() => new THREE.Vector3().fromArray(numbers()));
  const title = data.text();
  /** @type {Record<string, number[]>} */
  const filter = {};
  for (let field; (field = data.text());) filter[field] = numbers();
  const guardForbids = data.count();
  const [azimuth, elevation, cut, hiddenMoves] = numbers();
  const view = { azimuth, elevation, cut, hiddenMoves, box: points() };
  const trip = points();
  const level = readLevel(data);
  return { title, filter, guardForbids, view, trip, level, mesh: data.rest() };
}
