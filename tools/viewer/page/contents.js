// What `qinggong export` put in the page, read in the order in which ../page.c wrote it.
import { Payload } from "./payload.js";

/**
 * @typedef {{ name: string, colour: number }} Move
 * @typedef {{ count: number, object: string, group: string, material: string }} Part
 * @typedef {{ vertices: Float64Array, triangles: Uint32Array, parts: Part[] }} LevelData
 * @typedef {Awaited<ReturnType<typeof readContents>>} Contents
 */

/**
 * @param {Payload} data
 * @returns {LevelData}
 */
function readLevel(data) {
  const stepsPerMetre = data.number();
  const vertices = new Float64Array(3 * data.count());
  for (let i = 0; i < vertices.length; i++)
    vertices[i] = (i < 3 ? 0 : vertices[i - 3]) + data.signed() / stepsPerMetre;
  const triangles = new Uint32Array(3 * data.count());
  for (let i = 0; i < triangles.length; i++)
    triangles[i] = (i < 1 ? 0 : triangles[i - 1]) + data.signed();
  const parts = data.list(() => ({
    count: data.count(),
    object: data.text(),
    group: data.text(),
    material: data.text(),
  }));
  return { vertices, triangles, parts };
}

export async function readContents() {
  const data = await Payload.open("payload");
  const numbers = () => data.list(() => data.number());
  const points = () => data.list(() => new THREE.Vector3().fromArray(numbers()));
  const title = data.text();
  const moves = data.list(() => ({ name: data.text(), colour: data.count() }));
  const areaColours = data.list(() => data.count());
  const abilities = numbers();
  const filter = numbers();
  const [azimuth, elevation, cut, hiddenMoves] = numbers();
  const view = { azimuth, elevation, cut, hiddenMoves, box: points() };
  const trip = points();
  const level = readLevel(data);
  return { title, moves, areaColours, abilities, filter, view, trip, level, mesh: data.rest() };
}
