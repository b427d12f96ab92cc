// The links: a translucent ribbon between each one's two sides, and an arrow along its middle.
// A large world has too many to draw, so only the blocks nearest the view's centre are built.
import { Batch, empty, intoBlocks } from "./batches.js";
import { coordinates, metres } from "./dom.js";

const MAX_DRAWN = 3000;
const LIFT = 0.12; // metres; keeps an arrow's ends clear of the floor
const SHAFT = 0.045; // metres; an arrow's radius
const HEAD = 0.17;
const HEAD_LENGTH = 0.5;
const SHAPES = ["placed by hand", "parabola", "rise, cross and fall", "climb"];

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
   * @param {import("./runtime.js").Runtime} runtime
   * @param {import("./contents.js").Move[]} moves
   * @param {THREE.Plane} cut
   */
  constructor(runtime, moves, cut) {
    this.runtime = runtime;
    this.moves = moves;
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
    /** @type {ReturnType<typeof runtime.links>} */
    this.links = [];
    /** @type {{ origin: THREE.Vector3, items: number[], built?: THREE.Group }[]} */
    this.blocks = [];
    this.drawn = 0;
    this.refresh();
  }

  /** Reads the links again, after some were added or removed. */
  refresh() {
    const links = (this.links = this.runtime.links());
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

  /**
   * @param {THREE.Vector3} origin
   * @param {number[]} items
   */
  build(origin, items) {
    const group = new THREE.Group();
    for (const move of new Set(items.map((link) => this.links[link].move))) {
      const [arrows, ribbons] = [new Batch(origin), new Batch(origin)];
      for (const link of items.filter((link) => this.links[link].move === move)) {
        const [left, middle, right] = this.tracks(link);
        addArrow(arrows, link, middle);
        addRibbon(ribbons, link, left, right);
      }
      group.add(arrows.build(THREE.Mesh, this.materials[move].arrow));
      group.add(ribbons.build(THREE.Mesh, this.materials[move].ribbon));
    }
    return group;
  }

  /** @param {number} link */
  tracks(link) {
    return [0, 0.5, 1].map((across) => this.runtime.crossing(link, across).track);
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
        this.group.add((block.built = this.build(block.origin, block.items)));
        built = true;
      } else if (!wanted && block.built) {
        empty(block.built);
        this.group.remove(block.built);
        block.built = undefined;
      }
    }
    return built;
  }

  /**
   * Whether a ray met a link that shows, and if so whether by its arrow or its ribbon.
   * @param {THREE.Intersection} hit
   */
  partOf({ object }) {
    const { material } = /** @type {THREE.Mesh} */ (object);
    for (const { arrow, ribbon } of this.materials) {
      if (material === arrow && arrow.visible) return "arrow";
      if (material === ribbon && ribbon.visible) return "ribbon";
    }
    return null;
  }

  /** @param {number | null} link */
  select(link) {
    empty(this.selection);
    if (link === null) return;
    const [left, , right] = this.tracks(link);
    const batch = new Batch(left[0]);
    addRibbon(batch, link, left, right);
    for (const side of [left, right]) batch.addTube(link, side, 2 * SHAFT, 4);
    this.marker.color.setHex(this.moves[this.links[link].move].colour);
    this.selection.add(batch.build(THREE.Mesh, this.marker));
  }

  /**
   * @param {number} link
   * @returns {[string, string][]}
   */
  describe(link) {
    const { move, shape, userId, length, apex, track } = this.runtime.crossing(link, 0.5);
    const [left, , right] = this.tracks(link);
    const [from, to] = [track[0], track[track.length - 1]];
    return [
      ["Link", this.moves[move].name + (userId ? `, id ${userId}` : "")],
      ["Shape", SHAPES[shape]],
      [to.y < from.y ? "Down" : "Up", metres(Math.abs(to.y - from.y))],
      ["Across", metres(Math.hypot(to.x - from.x, to.z - from.z))],
      ["Apex", `${metres(apex.y - from.y)} above take-off`],
      ["Track", metres(length)],
      ["Width", metres(left[0].distanceTo(right[0]))],
      ["From", coordinates(from)],
      ["To", coordinates(to)],
    ];
  }
}
