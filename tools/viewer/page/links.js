// The links: a translucent ribbon between each one's two sides, and an arrow along its middle.
// A large world has too many to draw, so only the blocks nearest the view's centre are built.
import * as THREE from "three";
import { Batch, empty, intoBlocks, ownerOf } from "./batches.js";
import { coordinates, metres } from "./dom.js";

const MAX_DRAWN = 3000;
const LIFT = 0.12; // metres; keeps an arrow's ends clear of the floor
const SHAFT = 0.045; // metres; an arrow's radius
const HEAD = 0.17;
const HEAD_LENGTH = 0.5;
const SHAPES = ["placed by hand", "parabola", "rise, cross and fall", "climb", "glide", "wall run"];

/** @typedef {import("./navigation.js").Crossing} Crossing */

/**
 * @param {Batch} batch
 * @param {number} owner
 * @param {THREE.Vector3[]} track
 */
function addArrow(batch, owner, track) {
  const tip = track[track.length - 1];
  const far = track.filter((point) => point.distanceTo(tip) >= HEAD_LENGTH);
  const before = far[far.length - 1] ?? track[0];
  const neck = before.clone().sub(tip).setLength(HEAD_LENGTH).add(tip);
  batch.addTube(owner, [...track.slice(0, track.indexOf(before) + 1), neck], SHAFT, 3);
  batch.addRod(owner, [neck, tip], [HEAD, 0], 6);
}

/**
 * @param {Batch} batch
 * @param {number} owner
 * @param {THREE.Vector3[]} left
 * @param {THREE.Vector3[]} right
 */
function addRibbon(batch, owner, left, right) {
  for (let i = 1; i < Math.min(left.length, right.length); i++)
    batch.add(owner, left[i - 1], right[i - 1], right[i], left[i - 1], right[i], left[i]);
}

export class Links {
  /**
   * @param {import("./navigation.js").Navigation} navigation
   * @param {THREE.Plane} cut
   */
  constructor(navigation, cut) {
    this.navigation = navigation;
    const moves = (this.moves = navigation.moves);
    const shared = { side: THREE.DoubleSide, clippingPlanes: [cut] };
    /** For each move: its materials, which the legend hides. */
    this.materials = moves.map(({ colour: color }) => ({
      arrow: new THREE.MeshBasicMaterial({ ...shared, color }),
      ribbon: new THREE.MeshBasicMaterial({
        ...shared,
        color,
        transparent: true,
        opacity: 0.1,
        depthWrite: false,
      }),
    }));
    this.marker = new THREE.MeshBasicMaterial({ ...shared, transparent: true, opacity: 0.7 });
    this.group = new THREE.Group();
    this.selection = new THREE.Group();
    this.group.position.y = this.selection.position.y = LIFT;
    /** @type {ReturnType<typeof navigation.links>} */
    this.links = [];
    /** @type {{ origin: THREE.Vector3, items: number[], built?: THREE.Group, middles?: Crossing[] }[]} */
    this.blocks = [];
    this.drawn = 0;
    this.refresh();
  }

  /** Reads the links again, after some were added or removed. */
  refresh() {
    const links = (this.links = this.navigation.links());
    empty(this.group);
    empty(this.selection);
    this.blocks = intoBlocks(
      links.length,
      (link) => links[link].from.x,
      (link) => links[link].from.z,
    );
  }

  /** How many links there are of each move. */
  counts() {
    const counts = this.moves.map(() => 0);
    for (const { move } of this.links) counts[move]++;
    return counts;
  }

  /**
   * @param {number} move
   * @param {boolean} shown
   */
  show(move, shown) {
    for (const material of Object.values(this.materials[move])) material.visible = shown;
  }

  /** @param {Links["blocks"][number]} block */
  build(block) {
    const { origin, items } = block;
    const group = (block.built = new THREE.Group());
    block.middles = [];
    for (const move of new Set(items.map((link) => this.links[link].move))) {
      const [arrows, ribbons] = [new Batch(origin), new Batch(origin)];
      for (const link of items.filter((link) => this.links[link].move === move)) {
        const [left, middle, right] = this.crossings(this.links[link].id);
        addArrow(arrows, link, middle.track);
        addRibbon(ribbons, link, left.track, right.track);
        block.middles.push(middle);
      }
      group.add(arrows.build(THREE.Mesh, this.materials[move].arrow));
      group.add(ribbons.build(THREE.Mesh, this.materials[move].ribbon));
    }
    this.group.add(group);
  }

  /**
   * A link's left side, middle and right side.
   * @param {bigint} id
   */
  crossings(id) {
    return [0, 0.5, 1].map((across) => this.navigation.crossing(id, across));
  }

  /**
   * Drops far blocks, and builds the nearest missing one. True if it did, as there may be more.
   * @param {THREE.Vector3} centre
   */
  keepNear(centre) {
    this.blocks.sort((a, b) => a.origin.distanceTo(centre) - b.origin.distanceTo(centre));
    let built = false;
    this.drawn = 0;
    for (const block of this.blocks) {
      const wanted = this.drawn < MAX_DRAWN;
      if (wanted) this.drawn += block.items.length;
      if (wanted && !block.built && !built) {
        this.build(block);
        built = true;
      } else if (!wanted && block.built) {
        empty(block.built);
        this.group.remove(block.built);
        block.built = block.middles = undefined;
      }
    }
    return built;
  }

  /** The tracks of the arrows that show. */
  arrows() {
    return this.blocks
      .flatMap(({ middles }) => middles ?? [])
      .filter(({ move }) => this.materials[move].arrow.visible);
  }

  /**
   * The middle track of the link whose ribbon a ray met, if that is what it met and it shows.
   * @param {THREE.Intersection} hit
   */
  ribbonAt(hit) {
    const { material } = /** @type {THREE.Mesh} */ (hit.object);
    const isRibbon = this.materials.some(({ ribbon }) => material === ribbon && ribbon.visible);
    return isRibbon ? this.navigation.crossing(this.links[ownerOf(hit)].id, 0.5) : undefined;
  }

  /** @param {Crossing} [crossing] */
  select(crossing) {
    empty(this.selection);
    if (!crossing) return;
    const [left, , right] = this.crossings(crossing.id).map(({ track }) => track);
    const batch = new Batch(left[0]);
    addRibbon(batch, 0, left, right);
    for (const side of [left, right]) batch.addTube(0, side, 2 * SHAFT, 4);
    this.marker.color.setHex(this.moves[crossing.move].colour);
    this.selection.add(batch.build(THREE.Mesh, this.marker));
  }

  /**
   * @param {Crossing} crossing
   * @returns {[string, string][]}
   */
  describe({ id, move, shape, userId, length, apex, track }) {
    const [left, , right] = this.crossings(id);
    const [from, to] = [track[0], track[track.length - 1]];
    return [
      ["Link", this.moves[move].name + (userId ? `, id ${userId}` : "")],
      ["Shape", SHAPES[shape]],
      [to.y < from.y ? "Down" : "Up", metres(Math.abs(to.y - from.y))],
      ["Across", metres(Math.hypot(to.x - from.x, to.z - from.z))],
      ["Apex", `${metres(apex.y - from.y)} above take-off`],
      ["Track", metres(length)],
      ["Width", metres(left.track[0].distanceTo(right.track[0]))],
      ["From", coordinates(from)],
      ["To", coordinates(to)],
    ];
  }
}
