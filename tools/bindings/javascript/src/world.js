// A world: one instance of a mesh, and the questions that can be asked of it.
import { Crowd } from "./crowd.js";
import * as memory from "./memory.js";
import { Handle, Owner, QinggongError, call, callForNumber, index, vectorOf } from "./native.js";
import * as raw from "./raw.js";
import * as values from "./values.js";
import { Filter } from "./values.js";

/** @typedef {import("./native.js").PointLike} PointLike */

/**
 * `points` holds x, y and z of each point. Leg i runs from point i to point i + 1, by moves[i].
 * Length and cost are in metres.
 * @typedef {{ status: "failed" | "partial" | "complete", complete: boolean, points: Float32Array,
 *   moves: string[], length: number, cost: number }} Path
 */

/**
 * If the move is possible, `move` names the one that makes it, along `track`.
 * @typedef {{ verdict: "possible" | "shut_door" | "no_track" | "out_of_reach" | "no_such_move" |
 *   "off_mesh", move: string | null, track: Float32Array | null }} MoveTest
 */

/** @type {Record<number, Path["status"]>} */
const STATUSES = {
  [raw.QG_PATH_FAILED]: "failed",
  [raw.QG_PATH_PARTIAL]: "partial",
  [raw.QG_PATH_COMPLETE]: "complete",
};
// A world's handles are in this order. The last two are made when they are first needed.
const [MESH, WORLD, QUERY, REBUILDER, TESTER] = [0, 1, 2, 3, 4];

/** bake() and load() make one. */
export class World extends Owner {
  #frame;

  /**
   * @param {Handle} mesh of which the world takes over one use
   * @param {import("./native.js").Frame} frame
   */
  constructor(mesh, frame) {
    const handles = [mesh];
    super("world", handles);
    this.#frame = frame;
    const world = new Handle(
      (out, error) => raw.qg_world_create(mesh.address, out, error),
      raw.qg_world_destroy,
      mesh,
    );
    handles.push(world);
    handles.push(
      new Handle(
        (out, error) => raw.qg_query_create(world.address, out, error),
        raw.qg_query_destroy,
        world,
      ),
    );
    const [settings, moveNames] = memory.scoped(() => {
      const struct = memory.create(raw.qg_settings);
      call((error) => raw.qg_mesh_get_settings(mesh.address, struct, error));
      return [values.settingsOf(struct), values.moveNamesOf(struct)];
    });
    /** Those of the bake. */
    this.settings = settings;
    /** By move number; "" for a number that is no move. */
    this.moveNames = Object.freeze(moveNames);
  }

  /** The C objects, for the raw layer. They last until the world is closed or collected. */
  get pointers() {
    const [mesh, world, query] = this.open();
    return { mesh: mesh.address, world: world.address, query: query.address };
  }

  /** Another world on the same mesh, with none of this one's changes. */
  newInstance() {
    const mesh = this.open()[MESH];
    mesh.users++;
    return new World(mesh, this.#frame);
  }

  /**
   * The mesh as it was baked, as the bytes of a .qgnav.
   * @returns {Uint8Array}
   */
  save() {
    /** @type {Uint8Array[]} */
    const parts = [];
    call((error) => {
      const write = memory.temporaryCallback(raw.qg_writer, (_, address, size) => {
        parts.push(memory.heapBytes().slice(address >>> 0, (address >>> 0) + size));
        return true;
      });
      return raw.qg_mesh_save(this.pointers.mesh, write, null, error);
    });
    const bytes = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
    parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
    return bytes;
  }

  /** @param {values.FilterOptions} options */
  filter(options = {}) {
    return new Filter(options, this.moveNames);
  }

  /**
   * @param {PointLike} start
   * @param {PointLike} goal
   * @param {Filter} [filter]
   * @returns {Path}
   */
  findPath(start, goal, filter) {
    const query = this.open()[QUERY].address;
    return memory.scoped(() => {
      const path = memory.create(raw.qg_path);
      const from = this.#frame.toMesh(start).address;
      const to = this.#frame.toMesh(goal).address;
      const rules = Filter.pointerTo(filter);
      // The raw layer would copy both points again, and turn each struct into its address.
      call((error) =>
        memory.wasm.qg_find_path(query, from, to, rules, path.address, error.address),
      );
      const count = path.point_count;
      const moves = [];
      for (let leg = 0, at = path.moves; leg + 1 < count; leg++, at += 4)
        moves.push(this.moveNames[memory.heap().getUint32(at, true)]);
      const status = STATUSES[path.status];
      const points = this.#frame.pointsFromMesh(path.points, count);
      const complete = status === "complete";
      return { status, complete, points, moves, length: path.length, cost: path.cost };
    });
  }

  /**
   * The track of one leg of the last path, or null if that is a walk.
   * @param {number} leg
   */
  track(leg) {
    return values.trackOf(this.#frame, (crossing) =>
      raw.qg_path_crossing(this.pointers.query, index(leg, "leg"), crossing),
    );
  }

  /**
   * Tests whether one of `moves`, or else any move, goes straight from one point to another,
   * whether or not a link does. The mesh must be baked with `keepSpans`.
   * @param {PointLike} from
   * @param {PointLike} to
   * @param {{ moves?: string[], filter?: Filter }} options
   * @returns {MoveTest}
   */
  testMove(from, to, { moves, filter } = {}) {
    const handles = this.open();
    const { address: tester } = (handles[TESTER] ??= new Handle(
      (out, error) => raw.qg_tester_create(handles[MESH].address, out, error),
      raw.qg_tester_destroy,
      handles[MESH],
    ));
    return memory.scoped(() => {
      const [query, crossing] = [handles[QUERY].address, memory.create(raw.qg_crossing)];
      const [a, b] = [from, to].map((point) => this.#frame.toMesh(point));
      const bits = moves ? values.moveBits(this.moveNames, moves) : ~0;
      const number = callForNumber((out, error) =>
        raw.qg_test_move(tester, query, bits, a, b, Filter.pointerTo(filter), out, crossing, error),
      );
      const verdict = /** @type {MoveTest["verdict"]} */ (raw.qg_move_verdict_name(number));
      if (verdict !== "possible") return { verdict, move: null, track: null };
      const track = this.#frame.pointsFromMesh(+crossing.points[0], crossing.point_count);
      return { verdict, move: this.moveNames[crossing.move], track };
    });
  }

  /** @param {raw.qg_spot} spot */
  #positionOf(spot) {
    return spot.polygon ? this.#frame.fromMesh(spot.position) : null;
  }

  /**
   * @param {PointLike} point
   * @param {Filter} [filter]
   */
  nearestPoint(point, filter) {
    return memory.scoped(() => {
      const [spot, near] = [memory.create(raw.qg_spot), this.#frame.toMesh(point)];
      const rules = Filter.pointerTo(filter);
      call((error) => raw.qg_nearest_point(this.pointers.query, near, rules, spot, error));
      return this.#positionOf(spot);
    });
  }

  /**
   * Walks straight from `start` toward `target`.
   * @param {PointLike} start
   * @param {PointLike} target
   * @param {Filter} [filter]
   */
  raycast(start, target, filter) {
    return memory.scoped(() => {
      const [spot, hit] = [memory.create(raw.qg_spot), memory.create(raw.qg_ray_hit)];
      const [to, rules] = [this.#frame.toMesh(target), Filter.pointerTo(filter)];
      vectorOf(this.#frame.toMesh(start), spot.position);
      call((error) => raw.qg_raycast(this.pointers.query, spot, to, rules, hit, error));
      return { blocked: hit.blocked !== 0, end: this.#positionOf(hit.end), fraction: hit.fraction };
    });
  }

  /**
   * Opens or shuts the volumes and the links that carry an id.
   * @param {number} id
   * @param {boolean} on
   */
  switch(id, on) {
    for (const turn of [raw.qg_world_switch_polygons, raw.qg_world_switch_links])
      call((error) => turn(this.pointers.world, index(id, "id"), Boolean(on), error));
  }

  /**
   * Returns a handle for removeLink().
   * @param {values.Link} link
   */
  addLink(link) {
    return memory.scoped(() => {
      const struct = values.writeLink(memory.create(raw.qg_hand_link), link, this.moveNames);
      for (const end of [...struct.from, ...struct.to, ...struct.via])
        raw.qg_points_to_mesh(this.#frame.pointer(), end, 1, end);
      const [out, size] = [memory.temporary(8), raw.qg_hand_link.size];
      call((error) => raw.qg_world_add_link(this.pointers.world, struct, size, out, error));
      return memory.heap().getBigUint64(out, true);
    });
  }

  /** @param {bigint} handle */
  removeLink(handle) {
    if (typeof handle !== "bigint") throw new QinggongError("a link's handle comes from addLink()");
    call((error) => raw.qg_world_remove_link(this.pointers.world, handle, error));
  }

  /**
   * Adds, moves and removes obstacles, by id. Unless the mesh was baked with `keepSpans`, this also
   * needs the `level` that it was baked from.
   * @param {{ put?: values.Obstacle[], remove?: number[], level?: values.Level }} change
   */
  change({ put = [], remove = [], level }) {
    const handles = this.open();
    handles[REBUILDER] ??= new Handle(
      (out, error) => raw.qg_rebuilder_create(handles[MESH].address, null, out, error),
      raw.qg_rebuilder_destroy,
      handles[MESH],
    );
    call((error) => {
      const change = Object.assign(memory.create(raw.qg_change), {
        obstacles: values.arrayOf(raw.qg_obstacle, put, (struct, obstacle) =>
          raw.qg_obstacle_to_mesh(this.#frame.pointer(), values.writeObstacle(struct, obstacle), 0),
        ),
        obstacle_count: put.length,
        removed: memory.copyIn(Uint32Array.from(remove, (id) => index(id, "id"))),
        removed_count: remove.length,
        level: level ? +values.inputStruct(level, this.#frame, this.moveNames) : 0,
      });
      return raw.qg_rebuild(handles[REBUILDER].address, handles[WORLD].address, change, error);
    });
  }

  /** @param {import("./crowd.js").CrowdSettings} settings */
  crowd(settings = {}) {
    return new Crowd(this.open()[WORLD], this.#frame, this.moveNames, settings);
  }
}
