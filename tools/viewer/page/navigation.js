// One mesh, open in the JavaScript package. Every question about it is answered by the library; this
// file asks, through the raw layer where it must, and gives the answers in three.js's terms.
import { call, callForNumber, Filter, load, memory, raw, vectorOf } from "qinggong";
import { Vector3 } from "three";

/**
 * @typedef {object} Polygon
 * @property {number} area
 * @property {number} flags
 * @property {number} island
 * @property {number} tileX
 * @property {number} tileZ
 * @property {number} userId
 * @property {number} openEdges a bit for each edge that has no neighbour
 * @property {Float32Array} corners x, y and z of each
 * @property {Float32Array} triangles x, y and z of three corners each
 *
 * @typedef {{ name: string, colour: number }} Move
 * @typedef {ReturnType<typeof readCrossing>} Crossing
 * @typedef {{ move: number, track: Vector3[], crossing?: Crossing }} Leg
 * @typedef {{ complete: boolean, length: number, legs: Leg[], end?: Vector3 }} Path
 * @typedef {ReturnType<Follower["step"]>} Pose
 * @typedef {import("qinggong").Point} Point
 * @typedef {{ start: Point, end: Point, start2: Point, end2: Point, move: string, id: number,
 *   cost: number, twoWay: boolean, speed: number, via: Point[] }} HandLink
 */

const { create, scoped } = memory;

/** @param {{ x: number, y: number, z: number }} point */
const vector = ({ x, y, z }) => new Vector3(x, y, z);

/**
 * Points in the library's memory. The view is good until the next call.
 * @param {number} address
 * @param {number} count
 */
const pointsAt = (address, count) => new Float32Array(memory.heap().buffer, address, 3 * count);

/** @param {Float32Array} numbers */
export const vectorsOf = (numbers) =>
  Array.from({ length: numbers.length / 3 }, (_, i) => new Vector3().fromArray(numbers, 3 * i));

/** @param {raw.qg_crossing} crossing */
function readCrossing({ link, move, shape, user_id, length, apex, speed, points, point_count }) {
  const track = points.slice(0, point_count).map(vector);
  return { id: link, move, shape, userId: user_id, length, apex: vector(apex), speed, track };
}

/**
 * The way back of a two-way link swaps its ends, and also its sides.
 * @param {HandLink} a
 * @param {HandLink} b
 */
const isReverse = (a, b) =>
  String([a.move, a.id, a.cost, a.speed, a.via.length, a.start, a.start2, a.end, a.end2]) ===
  String([b.move, b.id, b.cost, b.speed, b.via.length, b.end2, b.end, b.start2, b.start]);

export class Navigation {
  /** @param {Uint8Array} bytes a .qgnav */
  constructor(bytes) {
    this.bytes = bytes;
    this.world = load(bytes);
    this.settings = this.world.settings;
    this.moves = this.world.moveNames.map((name, move) => ({
      name,
      colour: raw.qg_feature_colour(raw.QG_FEATURE_LINK, move),
    }));
    this.hero = new Follower(this);
    this.guard = new Follower(this);
    /** @type {import("qinggong").FilterOptions} */
    this.options = {};
    this.filter = this.world.filter();
    /** The same filter, where the raw layer can read it. */
    this.rules = Filter.pointerTo(this.filter, memory.allocate);
    /** @type {Map<bigint, number>} */
    this.polygonIndices = new Map();
    /** @type {bigint[]} */
    this.teleports = [];
    /** @type {import("qinggong").Obstacle[]} */
    this.crates = [];
  }

  close() {
    this.hero.close();
    this.guard.close();
    memory.free(this.rules);
    this.world.close();
  }

  /** @param {import("qinggong").FilterOptions} options */
  setFilter(options) {
    this.options = options;
    this.filter = this.world.filter(options);
    Filter.pointerTo(this.filter, () => this.rules);
  }

  /**
   * The character's filter, with more moves forbidden.
   * @param {string[]} lacks
   * @param {number} bits more of qg_filter.options
   */
  filterWithout(lacks, bits = 0) {
    const { forbid = [], options = 0, ...rest } = this.options;
    return this.world.filter({ ...rest, forbid: [...forbid, ...lacks], options: options | bits });
  }

  /** Numbers the polygons afresh. */
  polygons() {
    const { world } = this.world.pointers;
    /** @type {Polygon[]} */
    const polygons = [];
    this.polygonIndices.clear();
    scoped(() => {
      const [info, triangle] = [create(raw.qg_polygon_info), memory.temporary(36)];
      const corners = info.corners[0].address;
      for (let id = 0n; (id = raw.qg_next_polygon(world, id));) {
        raw.qg_polygon_get_info(world, id, info);
        const triangles = new Float32Array(9 * info.triangle_count);
        for (let t = 0; raw.qg_polygon_triangle(world, id, t, triangle); t++)
          triangles.set(pointsAt(triangle, 3), 9 * t);
        this.polygonIndices.set(id, polygons.length);
        const { area, flags, island, tile_x: tileX, tile_z: tileZ } = info;
        const { user_id: userId, open_edges: openEdges } = info;
        const shape = { corners: pointsAt(corners, info.corner_count).slice(), triangles };
        polygons.push({ area, flags, island, tileX, tileZ, userId, openEdges, ...shape });
      }
    });
    return polygons;
  }

  links() {
    const { world } = this.world.pointers;
    return scoped(() => {
      const links = [];
      const middle = create(raw.qg_crossing);
      for (let id = 0n; (id = raw.qg_next_link(world, id));)
        if (raw.qg_link_crossing(world, id, 0.5, middle))
          links.push({ id, move: middle.move, shape: middle.shape, from: vector(middle.from) });
      return links;
    });
  }

  /**
   * @param {bigint} link
   * @param {number} across 0 for its left side, 1 for its right
   */
  crossing(link, across) {
    return scoped(() => {
      const crossing = create(raw.qg_crossing);
      raw.qg_link_crossing(this.world.pointers.world, link, across, crossing);
      return readCrossing(crossing);
    });
  }

  /** The links that were placed by hand, as a bake takes them. */
  handLinks() {
    /** @type {HandLink[]} */
    const found = [];
    for (const { id, move } of this.links().filter(({ shape }) => shape === raw.QG_TRACK_LINE)) {
      const sides = [0, 1].map((across) => this.crossing(id, across));
      const [start, start2] = sides.map(({ track }) => track[0].toArray());
      const [end, end2] = sides.map(({ track }) => track[track.length - 1].toArray());
      const cost = raw.qg_link_own_cost(this.world.pointers.world, id);
      const { userId, speed, track } = this.crossing(id, 0.5);
      const via = track.slice(1, -1).map((point) => point.toArray());
      // A link with no speed of its own reports that of its named move.
      const isUsual = speed === this.settings.moves[move - raw.QG_MOVE_USER]?.speed;
      const labels = {
        move: this.moves[move].name,
        id: userId,
        cost,
        speed: isUsual ? 0 : speed,
        via,
      };
      const link = { start, end, start2, end2, ...labels, twoWay: false };
      const forward = found.find((other) => !other.twoWay && isReverse(other, link));
      if (forward) forward.twoWay = true;
      else found.push(link);
    }
    return found;
  }

  /** @param {Vector3} point */
  nearest(point) {
    return scoped(() => {
      const [spot, { query }] = [create(raw.qg_spot), this.world.pointers];
      call((error) => raw.qg_nearest_point(query, vectorOf(point), this.rules, spot, error));
      const polygon = this.polygonIndices.get(spot.polygon);
      return polygon === undefined ? null : { point: vector(spot.position), polygon };
    });
  }

  /**
   * The length is what `qinggong path` prints. The legs come from a second search, which adds a
   * point wherever the ground bends, so that they can be drawn on it.
   * @param {Vector3} start
   * @param {Vector3} goal
   * @param {string[]} lacks moves to forbid, besides those that the character may not make
   * @returns {Path}
   */
  path(start, goal, lacks) {
    const { world } = this;
    const { complete, length } = world.findPath(start, goal, this.filterWithout(lacks));
    const drawn = world.findPath(start, goal, this.filterWithout(lacks, raw.QG_FOLLOW_GROUND));
    const points = vectorsOf(drawn.points);
    const legs = drawn.moves.map((name, leg) =>
      scoped(() => {
        const [move, struct] = [world.moveNames.indexOf(name), create(raw.qg_crossing)];
        if (!raw.qg_path_crossing(world.pointers.query, leg, struct))
          return { move, track: points.slice(leg, leg + 2) };
        const crossing = readCrossing(struct);
        return { move, track: crossing.track, crossing };
      }),
    );
    return { complete, length, legs, end: points.at(-1) };
  }

  /**
   * For each polygon: 0 if it cannot be reached, 1 if there is no way back from it, else 2.
   * @param {Vector3} start
   */
  reach(start) {
    const reach = new Uint8Array(this.polygonIndices.size);
    const { query } = this.world.pointers;
    scoped(() => {
      const [spot, ids] = [create(raw.qg_spot), memory.temporary(8 * reach.length)];
      vectorOf(start, spot.position);
      for (const way of [raw.QG_THERE, raw.QG_THERE_AND_BACK]) {
        const count = callForNumber((out, error) =>
          raw.qg_reachable_polygons(query, spot, way, this.rules, ids, reach.length, out, error),
        );
        for (const id of new BigUint64Array(memory.heap().buffer, ids, count))
          reach[this.polygonIndices.get(id) ?? -1]++;
      }
    });
    return reach;
  }

  /**
   * Replaces the links that were added. Returns the errors of any that have no floor.
   * @param {HandLink[]} links
   */
  setTeleports(links) {
    for (const handle of this.teleports.splice(0)) this.world.removeLink(handle);
    return links.flatMap((link) => {
      try {
        this.teleports.push(this.world.addLink(link));
        return [];
      } catch (error) {
        return [error];
      }
    });
  }

  /**
   * Rebuilds the tiles under the crates that have come or gone. True if there were any.
   * @param {import("qinggong").Obstacle[]} crates
   * @param {import("qinggong").Level} level
   */
  setCrates(crates, level) {
    const put = crates.filter((crate) => !this.crates.includes(crate));
    const remove = this.crates.filter((crate) => !crates.includes(crate)).map(({ id }) => id);
    if (put.length + remove.length === 0) return false;
    this.world.change({ put, remove, level: this.settings.keepSpans ? undefined : level });
    this.crates = crates;
    return true;
  }
}

/** The runtime's follower, which moves a figure along its path. Its Navigation owns it. */
export class Follower {
  /** @param {Navigation} navigation */
  constructor(navigation) {
    this.navigation = navigation;
    const { world } = navigation.world.pointers;
    this.pointer = callForNumber((out, error) => raw.qg_follower_create(world, null, out, error));
    /** Its filter, where the library can go on reading it. */
    this.rules = memory.allocate(raw.qg_filter.size);
  }

  close() {
    raw.qg_follower_destroy(this.pointer);
    memory.free(this.rules);
  }

  /**
   * Stands it at a start, and gives it a goal.
   * @param {Vector3} start
   * @param {Vector3} goal
   * @param {string[]} lacks moves that it may not make, besides those that the character may not
   */
  send(start, goal, lacks) {
    const { navigation, pointer, rules } = this;
    const { query } = navigation.world.pointers;
    Filter.pointerTo(navigation.filterWithout(lacks), () => rules);
    call((error) => raw.qg_follower_set_filter(pointer, rules, error));
    call((error) => raw.qg_follower_place(pointer, query, vectorOf(start), error));
    call((error) => raw.qg_follower_set_goal(pointer, vectorOf(goal), error));
  }

  /**
   * @param {number} speed
   * @param {number} seconds
   */
  step(speed, seconds) {
    const { world, settings, moves } = this.navigation;
    return scoped(() => {
      const [state, { query }] = [create(raw.qg_follow_state), world.pointers];
      call((error) => raw.qg_follower_update(this.pointer, query, speed, seconds, state, error));
      const { status, move, progress } = state;
      const type = settings.moves[move - raw.QG_MOVE_USER]?.type ?? moves[move].name;
      const moving = status === raw.QG_FOLLOW_WALKING || status === raw.QG_FOLLOW_ON_LINK;
      const [feet, velocity] = [vector(state.spot.position), vector(state.velocity)];
      return { moving, move, climbing: type.startsWith("climb"), progress, feet, velocity };
    });
  }
}
