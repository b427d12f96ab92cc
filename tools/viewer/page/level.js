// The level, in grey. Faces seen from behind are darker, so a cut shows the inside of a solid.
import * as THREE from "three";
import { Batch, intoBlocks } from "./batches.js";

export class Level {
  /**
   * @param {import("./contents.js").LevelData} data
   * @param {THREE.Plane} cut
   */
  constructor({ vertices, triangles, parts }, cut) {
    this.parts = parts;
    this.group = new THREE.Group();
    this.bounds = new THREE.Box3();
    const material = new THREE.MeshPhongMaterial({
      color: 0xe2e0dc,
      specular: 0,
      flatShading: true,
      side: THREE.DoubleSide,
      clippingPlanes: [cut],
      polygonOffset: true,
      polygonOffsetFactor: 2,
      polygonOffsetUnits: 2,
    });
    material.onBeforeCompile = (shader) => {
      shader.fragmentShader = shader.fragmentShader.replace(
        /}\s*$/,
        "if (!gl_FrontFacing) gl_FragColor.rgb *= 0.62; }",
      );
    };
    /** @param {number} axis */
    const first = (axis) => (/** @type {number} */ t) => vertices[3 * triangles[3 * t] + axis];
    for (const { origin, items } of intoBlocks(triangles.length / 3, first(0), first(2))) {
      const batch = new Batch(origin);
      for (const t of items)
        for (let corner = 0; corner < 3; corner++)
          batch.addFrom(t, vertices, triangles[3 * t + corner]);
      const mesh = batch.build(THREE.Mesh, material);
      this.bounds.expandByObject(mesh);
      this.group.add(mesh);
    }
  }

  /**
   * The names of a triangle.
   * @param {number} triangle
   * @returns {[string, string][]}
   */
  describe(triangle) {
    let left = triangle;
    const part = this.parts.find(({ count }) => (left -= count) < 0);
    if (!part) return [];
    /** @type {[string, string][]} */
    const names = [
      ["Object", part.object],
      ["Group", part.group],
      ["Material", part.material],
    ];
    return names.filter(([, name]) => name);
  }
}
