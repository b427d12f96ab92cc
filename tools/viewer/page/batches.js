// Geometry in square blocks of the world. Blocks out of sight are not drawn, a click tests only
// those under it, and each keeps its vertices near its own origin, so they stay sharp far away.
import * as THREE from "three";

const BLOCK = 64; // metres

/**
 * Sorts items into blocks by where they are, in plan view.
 * @param {number} count
 * @param {(item: number) => number} xOf
 * @param {(item: number) => number} zOf
 */
export function intoBlocks(count, xOf, zOf) {
  /** @type {Map<number, { origin: THREE.Vector3, items: number[] }>} */
  const blocks = new Map();
  for (let item = 0; item < count; item++) {
    const x = Math.floor(xOf(item) / BLOCK);
    const z = Math.floor(zOf(item) / BLOCK);
    const key = x * 2 ** 26 + z;
    const block = blocks.get(key);
    if (block) block.items.push(item);
    else {
      const origin = new THREE.Vector3(x + 0.5, 0, z + 0.5).multiplyScalar(BLOCK);
      blocks.set(key, { origin, items: [item] });
    }
  }
  return [...blocks.values()];
}

/** Vertices being gathered for one object. Each remembers the item that it belongs to. */
export class Batch {
  /** @param {THREE.Vector3} origin */
  constructor(origin) {
    this.origin = origin;
    /** @type {number[]} */
    this.positions = [];
    /** @type {number[]} */
    this.owners = [];
  }

  /**
   * @param {number} owner
   * @param {ArrayLike<number>} numbers x, y and z of some points
   * @param {number} index of the point to add
   */
  addFrom(owner, numbers, index) {
    const { x, y, z } = this.origin;
    const at = 3 * index;
    this.positions.push(numbers[at] - x, numbers[at + 1] - y, numbers[at + 2] - z);
    this.owners.push(owner);
  }

  /**
   * @param {number} owner
   * @param {THREE.Vector3[]} points
   */
  add(owner, ...points) {
    for (const point of points) this.addFrom(owner, point.toArray(), 0);
  }

  /**
   * Adds a cone or a cylinder between two points.
   * @param {number} owner
   * @param {THREE.Vector3[]} ends
   * @param {number[]} radii at each end
   * @param {number} sides
   */
  addRod(owner, [from, to], radii, sides) {
    const along = to.clone().sub(from).normalize();
    const upright = Math.abs(along.y) > 0.99;
    const u = new THREE.Vector3(upright ? 1 : 0, upright ? 0 : 1, 0).cross(along).normalize();
    const v = along.clone().cross(u);
    /** @param {number} side */
    const edge = (side) => {
      const angle = (2 * Math.PI * side) / sides;
      const out = u.clone().multiplyScalar(Math.cos(angle)).addScaledVector(v, Math.sin(angle));
      return [from, to].map((end, i) => end.clone().addScaledVector(out, radii[i]));
    };
    for (let side = 0; side < sides; side++) {
      const [[a, b], [c, d]] = [edge(side), edge(side + 1)];
      this.add(owner, a, c, d, a, d, b);
    }
  }

  /**
   * @param {number} owner
   * @param {THREE.Vector3[]} line
   * @param {number} radius
   * @param {number} sides
   */
  addTube(owner, line, radius, sides) {
    for (let i = 1; i < line.length; i++)
      this.addRod(owner, [line[i - 1], line[i]], [radius, radius], sides);
  }

  /**
   * @template {THREE.Mesh | THREE.LineSegments} T
   * @param {new (geometry: any, material: any) => T} Kind
   * @param {THREE.Material} material
   */
  build(Kind, material) {
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.Float32BufferAttribute(this.positions, 3));
    geometry.computeBoundingBox();
    const object = new Kind(geometry, material);
    object.position.copy(this.origin);
    object.userData.owners = Uint32Array.from(this.owners);
    return object;
  }
}

/**
 * The item that a ray met, in a mesh that a Batch built.
 * @param {THREE.Intersection} hit
 * @returns {number}
 */
export const ownerOf = (hit) => hit.object.userData.owners[hit.face?.a ?? 0];

/**
 * Gives each vertex of a mesh that a Batch built the colour of its item.
 * @param {THREE.Mesh | THREE.LineSegments} object
 * @param {ArrayLike<number>} colours by item, as 0xrrggbb
 */
export function colourByOwner({ geometry, userData }, colours) {
  /** @type {Uint32Array} */
  const owners = userData.owners;
  if (!geometry.attributes.color)
    geometry.setAttribute("color", new THREE.Uint8BufferAttribute(3 * owners.length, 3, true));
  const bytes = geometry.attributes.color.array;
  owners.forEach((item, i) => {
    bytes[3 * i] = colours[item] >> 16;
    bytes[3 * i + 1] = colours[item] >> 8;
    bytes[3 * i + 2] = colours[item];
  });
  geometry.attributes.color.needsUpdate = true;
}

/**
 * Removes a group's children, and frees what they hold on the graphics card.
 * @param {THREE.Object3D} group
 */
export function empty(group) {
  group.traverse((object) => {
    if (object instanceof THREE.Mesh || object instanceof THREE.Line) object.geometry.dispose();
  });
  group.clear();
}
