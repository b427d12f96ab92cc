// The navigation mesh: translucent polygons with dark borders, coloured by area type, island or
// tile, and tinted where a trip's start does not lead, or does not lead back from.
import * as THREE from "three";
import { raw } from "qinggong";
import { Batch, colourByOwner, intoBlocks } from "./batches.js";

const LIFT = 0.06; // metres; the mesh is drawn this far above the ground, which it lies on
const ON_EDGE = 0.02; // metres; floats lie 8 mm apart at 100 km
const STOREY = 5; // metres
const TINTS = [0xe0605a, 0xf2b04a]; // by Navigation.reach(); style.css has them too

/** @typedef {import("./navigation.js").Polygon} Polygon */

/**
 * A pale colour that differs from those of nearby numbers. It is a green, a blue or a violet, since
 * red and amber are the warnings' colours.
 * @param {number} number
 */
function colourOfNumber(number) {
  const turn = number * 0.618034;
  return new THREE.Color()
    .setHSL(0.27 + 0.48 * (turn - Math.floor(turn)), 0.7, number % 2 ? 0.5 : 0.7)
    .getHex();
}

/**
 * Higher floor is paler and lower floor deeper, which parts a roof from the street behind it.
 * @param {number} colour
 * @param {number} rise metres above most of the floor
 */
function shaded(colour, rise) {
  const share = rise / (STOREY + Math.abs(rise));
  return new THREE.Color(colour).offsetHSL(0, 0, 0.36 * share - 0.1).getHex();
}

/**
 * The edge of a polygon along which two points lie, in plan view, or -1.
 * @param {Float32Array} corners
 * @param {Float32Array[]} points
 */
function edgeUnder(corners, points) {
  for (let at = 0; at < corners.length; at += 3) {
    const next = (at + 3) % corners.length;
    const [x, z] = [corners[at], corners[at + 2]];
    const [dx, dz] = [corners[next] - x, corners[next + 2] - z];
    const length = Math.hypot(dx, dz);
    const isOn = (/** @type {Float32Array} */ p) =>
      Math.abs(dx * (p[2] - z) - dz * (p[0] - x)) <= ON_EDGE * length &&
      Math.abs(dx * (p[0] - x) + dz * (p[2] - z) - length ** 2 / 2) <=
        length * (length / 2 + ON_EDGE);
    if (points.every(isOn)) return at / 3;
  }
  return -1;
}

/**
 * A straight line between two corners would sink under a roof's ridge, so an edge is drawn from the
 * sides of the triangles that run along it.
 * @param {number} index
 * @param {Polygon} polygon
 * @param {{ faces: Batch, borders: Batch, joints: Batch }} batches
 */
function addPolygon(index, { corners, triangles, openEdges }, { faces, borders, joints }) {
  for (let i = 0; i < triangles.length / 3; i++) {
    faces.addFrom(index, triangles, i);
    const side = [i, i % 3 < 2 ? i + 1 : i - 2].map((k) => triangles.subarray(3 * k, 3 * k + 3));
    const edge = edgeUnder(corners, side);
    if (edge < 0) continue;
    for (const end of side) ((openEdges >> edge) & 1 ? borders : joints).addFrom(index, end, 0);
  }
}

export class Floor {
  /**
   * @param {Polygon[]} polygons
   * @param {THREE.Plane} cut
   */
  constructor(polygons, cut) {
    this.polygons = polygons;
    const heights = Float64Array.from(polygons, ({ corners }) => corners[1]).sort();
    const usualHeight = heights[heights.length >> 2];
    /** @type {Record<string, (polygon: Polygon) => number>} */
    this.colourings = {
      area: ({ area, corners }) =>
        shaded(raw.qg_feature_colour(raw.QG_FEATURE_POLYGON, area), corners[1] - usualHeight),
      island: ({ island }) => colourOfNumber(island),
      tile: ({ tileX, tileZ }) => colourOfNumber(tileX + 7 * tileZ),
    };
    this.group = new THREE.Group();
    this.group.position.y = LIFT;
    this.lines = new THREE.Group();
    this.group.add(this.lines);
    /** @type {THREE.Mesh[]} */
    this.meshes = [];
    this.build(cut);
  }

  /** @param {THREE.Plane} cut */
  build(cut) {
    const shared = { clippingPlanes: [cut], transparent: true, depthWrite: false };
    const paint = new THREE.MeshBasicMaterial({
      ...shared,
      vertexColors: true,
      opacity: 0.62,
      side: THREE.DoubleSide,
    });
    /** @param {number} opacity */
    const ink = (opacity) => new THREE.LineBasicMaterial({ ...shared, color: 0x1c3c58, opacity });
    const [strong, faint] = [ink(0.75), ink(0.16)];
    /** @param {number} axis */
    const first = (axis) => (/** @type {number} */ p) => this.polygons[p].corners[axis];
    for (const { origin, items } of intoBlocks(this.polygons.length, first(0), first(2))) {
      const [faces, borders, joints] = [0, 1, 2].map(() => new Batch(origin));
      for (const p of items) addPolygon(p, this.polygons[p], { faces, borders, joints });
      this.meshes.push(faces.build(THREE.Mesh, paint));
      this.lines.add(borders.build(THREE.LineSegments, strong));
      this.lines.add(joints.build(THREE.LineSegments, faint));
    }
    for (const mesh of this.meshes) this.group.add(mesh);
  }

  /** The corners of each polygon. */
  outlines() {
    return this.polygons.map(({ corners }) =>
      Array.from({ length: corners.length / 3 }, (_, i) =>
        new THREE.Vector3().fromArray(corners, 3 * i),
      ),
    );
  }

  /**
   * @param {string} colouring "area", "island" or "tile"
   * @param {Uint8Array | null} reach from Navigation.reach()
   */
  paint(colouring, reach) {
    const colourOf = this.colourings[colouring];
    const colours = this.polygons.map((polygon, p) => TINTS[reach?.[p] ?? 2] ?? colourOf(polygon));
    for (const mesh of this.meshes) colourByOwner(mesh, colours);
  }

  /**
   * @param {number} index
   * @returns {[string, string][]}
   */
  describe(index) {
    const { area, island, tileX, tileZ, userId } = this.polygons[index];
    return [
      ["Area type", userId ? `${area}, in volume ${userId}` : `${area}`],
      ["Island", `${island}`],
      ["Tile", `${tileX} ${tileZ}`],
    ];
  }
}
