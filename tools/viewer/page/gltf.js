// Reads a glTF or a GLB with three.js's loader, and keeps its triangles and their names.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { messageOf } from "./dom.js";

/** @typedef {import("./contents.js").LevelData} LevelData */

/**
 * @param {File} file
 * @param {File[]} others that came with it, among which its buffers are looked for
 */
async function loadScene(file, others) {
  /** @type {string[]} */
  const urls = [];
  const manager = new THREE.LoadingManager().setURLModifier((url) => {
    if (url.startsWith("data:")) return url;
    const name = decodeURIComponent(url).split(/[\\/]/).pop();
    const found = others.find((other) => other.name === name);
    if (!found) throw new Error(`it needs ${name}; drop the two together`);
    urls.push(URL.createObjectURL(found));
    return urls[urls.length - 1];
  });
  // A bake needs no pictures, so none is loaded, and none that is missing is an error.
  const loader = new GLTFLoader(manager).register((parser) => {
    parser.assignTexture = async () => null;
    return { name: "no textures" };
  });
  try {
    const { scene } = await loader.parseAsync(await file.arrayBuffer(), "");
    if (!scene) throw new Error("it has no scene");
    return scene;
  } catch (cause) {
    throw new Error(`${file.name}: ${messageOf(cause)}`, { cause });
  } finally {
    urls.forEach(URL.revokeObjectURL);
  }
}

/**
 * The names of a mesh's node and of those above it, outermost first, as the file has them.
 * @param {THREE.Object3D} mesh
 */
function nodeNames(mesh) {
  const names = [];
  for (let node = mesh; node.parent; node = node.parent)
    if (node.userData.name) names.unshift(String(node.userData.name));
  return names;
}

/**
 * Where a mesh stands: once, or once for each instance.
 * @param {THREE.Mesh} mesh
 */
function placesOf(mesh) {
  if (!(mesh instanceof THREE.InstancedMesh)) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, i) =>
    new THREE.Matrix4().fromArray(mesh.instanceMatrix.array, 16 * i).premultiply(mesh.matrixWorld),
  );
}

/**
 * @param {File} file
 * @param {File[]} others
 * @returns {Promise<LevelData[]>} a piece for each mesh
 */
export async function readGltf(file, others) {
  const scene = await loadScene(file, others);
  scene.updateMatrixWorld(true);
  /** @type {LevelData[]} */
  const pieces = [];
  const point = new THREE.Vector3();
  scene.traverse((mesh) => {
    const position = mesh instanceof THREE.Mesh && mesh.geometry.attributes.position;
    if (!position) return;
    const { index } = mesh.geometry;
    const count = Math.floor((index ?? position).count / 3);
    const names = nodeNames(mesh);
    const part = {
      count,
      twoSided: mesh.material.side === THREE.DoubleSide,
      object: names.pop() ?? "",
      group: names.join("/"),
      material: mesh.material.name,
    };
    for (const place of placesOf(mesh)) {
      const vertices = new Float32Array(3 * position.count);
      for (let i = 0; i < position.count; i++)
        mesh
          .getVertexPosition(i, point)
          .applyMatrix4(place)
          .toArray(vertices, 3 * i);
      const triangles = Uint32Array.from({ length: 3 * count }, (_, i) => index?.getX(i) ?? i);
      if (triangles.some((corner) => corner >= position.count) || !vertices.every(Number.isFinite))
        throw new Error(`${file.name}: "${part.object}" has a missing or an infinite vertex`);
      // A mirror turns every face over, so they are wound the other way to keep their fronts.
      if (place.determinant() < 0) triangles.reverse();
      pieces.push({ vertices, triangles, parts: [part] });
    }
  });
  if (!pieces.length) throw new Error(`${file.name}: it has no triangles`);
  return pieces;
}
