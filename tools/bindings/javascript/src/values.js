// The plain values that go into the library, and how each is written as a temporary C struct.
import { copyIn, create, heapBytes, scoped, temporary } from "./memory.js";
import { QinggongError, call, fill, index, triples, vectorOf } from "./native.js";
import * as raw from "./raw.js";

/** @typedef {import("./native.js").PointLike} PointLike */
/** @typedef {"jump" | "flight" | "drop" | "mantle" | "vault" | "climb" | "glide" | "wall_run"} MoveType */

/**
 * One row of a table of named moves. Lengths are metres.
 * @typedef {{ name: string, type: MoveType, rise?: number, reach?: number, fall?: number,
 *   ratio?: number, factor?: number, penalty?: number, speed?: number }} Move
 */

/**
 * The voxel, the body and its abilities, as in qg_settings. Lengths are metres in every frame.
 * @typedef {{ cellSize?: number, cellHeight?: number, radius?: number, ledgeRadius?: number,
 *   height?: number, step?: number, slope?: number, maxDeviation?: number, jumpHeight?: number,
 *   dropHeight?: number, leapDistance?: number, climbHeight?: number, minIslandArea?: number,
 *   keepSpans?: boolean, keepSealed?: boolean, twoSided?: boolean, moves?: Move[] }} Settings
 */

/**
 * What a triangle is made of, or what a volume makes of the floor. `rules` are raw.QG_RULE_* bits.
 * @typedef {{ area?: number, flags?: number, rules?: number }} Surface
 */

/**
 * An upright box if it has a `size` along the two level axes, or else a cylinder. `position` is the
 * middle of its bottom, and `turn` is in degrees, counter-clockwise seen from above.
 * @typedef {{ id: number, position: PointLike, height: number, size?: [number, number],
 *   radius?: number, turn?: number }} Obstacle
 */

/**
 * An upright convex prism that marks what is in it: a lake with an area type, a door with an id.
 * The outline lies along the two level axes.
 * @typedef {Surface & { outline: [number, number][], bottom: number, top: number, id?: number }} Volume
 */

/**
 * A link placed by hand, from a point to a point. With `start2` and `end2` it has a second side,
 * and so runs from a segment to a segment. Its move is "teleport" unless another is given.
 * Any other may have a `speed`, and `via` points, such as the foot and the top of a ladder.
 * @typedef {{ start: PointLike, end: PointLike, start2?: PointLike, end2?: PointLike,
 *   move?: string, id?: number, cost?: number, twoWay?: boolean, speed?: number,
 *   via?: PointLike[] }} Link
 */

/**
 * Triangles, and what marks them. `triangleSurfaces` has an index into `surfaces` for each.
 * @typedef {{ vertices: ArrayLike<number> | number[][], triangles: ArrayLike<number> | number[][],
 *   surfaces?: Surface[], triangleSurfaces?: Uint8Array, volumes?: Volume[], links?: Link[],
 *   obstacles?: Obstacle[] }} Level
 */

/**
 * `forbid`, `factors`, `penalties` and `drains` name moves. The numbers are those of qg_filter.
 * @typedef {{ forbid?: string[], shortest?: boolean, factors?: Record<string, number>,
 *   penalties?: Record<string, number>, areaCosts?: Record<number, number>, forbidAreas?: number[],
 *   jumpHeight?: number, dropHeight?: number, leapDistance?: number, climbHeight?: number,
 *   requiredFlags?: number, forbiddenFlags?: number, options?: number, maxCost?: number,
 *   goalRadius?: number, snapReach?: number, snapRise?: number, wallMargin?: number,
 *   dropMargin?: number, stamina?: number, staminaSpent?: number, staminaRecovery?: number,
 *   drains?: Record<string, number> }} FilterOptions
 */

const SETTING_FLAGS = {
  keepSpans: raw.QG_KEEP_SPANS,
  keepSealed: raw.QG_KEEP_SEALED,
  twoSided: raw.QG_TWO_SIDED,
};

/** The types of named move. Type number n is entry n - 1. */
export function moveTypes() {
  const names = [];
  for (let name; (name = raw.qg_move_type_name(names.length + 1));) names.push(name);
  return /** @type {MoveType[]} */ (names);
}

/** @param {raw.qg_settings} settings */
export const moveNamesOf = (settings) =>
  Array.from(
    { length: raw.QG_MOVE_COUNT },
    (_, move) => raw.qg_settings_move_name(settings, move) ?? "",
  );

/**
 * @param {readonly string[]} names
 * @param {string} name
 */
function moveNumber(names, name) {
  if (name && names.includes(name)) return names.indexOf(name);
  throw new QinggongError(`there is no move named "${name}"`);
}

/**
 * A set of moves, as the library takes it.
 * @param {readonly string[]} names
 * @param {string[]} moves
 */
export function moveBits(names, moves) {
  if (!Array.isArray(moves)) throw new QinggongError("moves are given as a list of names");
  return moves.reduce((bits, name) => bits | (1 << moveNumber(names, name)), 0);
}

/**
 * A temporary C array, with a struct for each item.
 * @template {import("./memory.js").Struct} T
 * @template Item
 * @param {import("./memory.js").StructType<T>} Type
 * @param {Item[]} items
 * @param {(struct: T, item: Item) => unknown} write
 */
export function arrayOf(Type, items, write) {
  const address = temporary(items.length * Type.size);
  items.forEach((item, i) => write(create(Type, address + i * Type.size), item));
  return items.length ? address : 0;
}

/** @param {Settings} settings */
export function settingsStruct({ moves = [], keepSpans, keepSealed, twoSided, ...numbers }) {
  const struct = fill(create(raw.qg_settings), numbers);
  if (keepSpans) struct.flags |= SETTING_FLAGS.keepSpans;
  if (keepSealed) struct.flags |= SETTING_FLAGS.keepSealed;
  if (twoSided) struct.flags |= SETTING_FLAGS.twoSided;
  struct.move_count = moves.length; // The library refuses more than fit.
  moves.slice(0, raw.QG_MAX_NAMED_MOVES).forEach(({ name, type, ...figures }, row) => {
    const number = moveTypes().indexOf(type) + 1;
    if (!number) throw new QinggongError(`move ${name}: there is no type named "${type}"`);
    fill(create(raw.qg_named_move, +struct.moves[row]), { ...figures, type: number }).name = name;
  });
  call((error) => raw.qg_settings_check(struct, error));
  return struct;
}

/**
 * A struct's numbers, by their names in camel case.
 * @param {any} struct
 * @param {string[]} leftOut
 * @returns {Record<string, number>}
 */
function numbersOf(struct, ...leftOut) {
  /** @type {string[]} */
  const names = struct.constructor.numbers;
  const camelCase = (/** @type {string} */ name) =>
    name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(
    names
      .filter((name) => !leftOut.includes(name) && !name.startsWith("reserved"))
      .map((name) => [camelCase(name), struct[name]]),
  );
}

/** @param {raw.qg_settings} struct */
export function settingsOf(struct) {
  const flags = Object.entries(SETTING_FLAGS).map(([name, bit]) => [name, !!(struct.flags & bit)]);
  const moves = struct.moves
    .slice(0, struct.move_count)
    .map((row) => ({ ...numbersOf(row), name: row.name, type: moveTypes()[row.type - 1] }));
  const numbers = numbersOf(struct, "struct_size", "flags", "move_count");
  return /** @type {Required<Settings>} */ ({ ...numbers, ...Object.fromEntries(flags), moves });
}

/** The settings of a bake that is given none. raw.QG_AUTO marks those that follow the others. */
export const defaultSettings = () => scoped(() => settingsOf(create(raw.qg_settings)));

/**
 * @param {raw.qg_obstacle} struct
 * @param {Obstacle} obstacle
 */
export function writeObstacle(struct, { position, size, ...numbers }) {
  const shape = size ? raw.QG_OBSTACLE_BOX : raw.QG_OBSTACLE_CYLINDER;
  vectorOf(position, struct.position);
  return fill(struct, { ...numbers, shape, sizeX: size?.[0], sizeZ: size?.[1] });
}

/**
 * @param {raw.qg_volume} struct
 * @param {Volume} volume
 */
function writeVolume(struct, { outline, bottom, top, id, ...surface }) {
  if (outline.some((corner) => corner.length !== 2))
    throw new QinggongError("a volume's outline must hold pairs");
  fill(struct, { bottom, top, userId: id, cornerCount: outline.length });
  fill(struct.surface, surface);
  struct.outline = copyIn(Float32Array.from(outline.flat()));
}

/**
 * @param {raw.qg_hand_link} struct
 * @param {Link} link
 * @param {readonly string[]} moveNames
 */
export function writeLink(struct, link, moveNames) {
  const { start, end, start2 = start, end2 = end, move = "teleport", ...others } = link;
  const { id, twoWay, via = [], ...rest } = others;
  struct.via_count = via.length; // The library refuses more than fit.
  via.slice(0, raw.QG_MAX_VIA_POINTS).forEach((point, i) => vectorOf(point, struct.via[i]));
  [start, start2].forEach((point, side) => vectorOf(point, struct.from[side]));
  [end, end2].forEach((point, side) => vectorOf(point, struct.to[side]));
  const numbers = { move: moveNumber(moveNames, move), userId: id, twoWay: twoWay ? 1 : 0 };
  return fill(struct, { ...rest, ...numbers });
}

/**
 * @param {Level} level
 * @param {import("./native.js").Frame} frame
 * @param {readonly string[]} moveNames
 */
export function inputStruct(level, frame, moveNames) {
  const { surfaces = [], triangleSurfaces, volumes = [], links = [], obstacles = [] } = level;
  const vertices = triples(Float32Array, level.vertices, "vertices");
  const triangles = triples(Uint32Array, level.triangles, "triangles");
  const count = triangles.length / 3;
  if (triangleSurfaces && triangleSurfaces.byteLength !== count)
    throw new QinggongError("triangleSurfaces must hold one byte for each triangle");
  return Object.assign(create(raw.qg_input), {
    vertices: copyIn(vertices),
    vertex_count: vertices.length / 3,
    triangles: copyIn(triangles),
    triangle_count: count,
    triangle_surfaces: triangleSurfaces ? copyIn(triangleSurfaces) : 0,
    surfaces: arrayOf(raw.qg_surface, surfaces, fill),
    surface_count: surfaces.length,
    volumes: arrayOf(raw.qg_volume, volumes, writeVolume),
    volume_count: volumes.length,
    links: arrayOf(raw.qg_hand_link, links, (struct, link) => writeLink(struct, link, moveNames)),
    link_count: links.length,
    obstacles: arrayOf(raw.qg_obstacle, obstacles, writeObstacle),
    obstacle_count: obstacles.length,
    frame: frame.pointer(),
  });
}

/** What one character may do, and what it costs. World.filter() makes one. It needs no closing. */
export class Filter {
  #bytes;

  /**
   * @param {FilterOptions} options
   * @param {readonly string[]} names of the moves
   */
  constructor(options, names) {
    const { factors, penalties, drains, ...others } = options;
    const { forbid, shortest, areaCosts, forbidAreas, ...numbers } = others;
    const area = (/** @type {number} */ type) => index(type, "an area type", raw.QG_AREA_COUNT);
    this.#bytes = scoped(() => {
      const struct = fill(create(raw.qg_filter), numbers);
      if (shortest) raw.qg_filter_set_shortest(struct);
      struct.forbidden_moves |= moveBits(names, forbid ?? []);
      for (const [name, factor] of Object.entries(factors ?? {}))
        struct.move_factor[moveNumber(names, name)] = factor;
      for (const [name, penalty] of Object.entries(penalties ?? {}))
        struct.move_penalty[moveNumber(names, name)] = penalty;
      for (const [name, drain] of Object.entries(drains ?? {}))
        struct.move_drain[moveNumber(names, name)] = drain;
      for (const [type, cost] of Object.entries(areaCosts ?? {}))
        struct.area_cost[area(Number(type))] = cost;
      for (const type of forbidAreas ?? []) struct.forbidden_areas |= 1n << BigInt(area(type));
      return heapBytes().slice(struct.address, struct.address + raw.qg_filter.size);
    });
  }

  /**
   * Copies a filter into the library's memory, and returns the address of its qg_filter, or NULL.
   * @param {Filter | undefined} filter
   * @param {(size: number) => number} allocate
   */
  static pointerTo(filter, allocate = temporary) {
    if (!filter) return 0;
    if (!(filter instanceof Filter)) throw new QinggongError("a filter is made by World.filter()");
    const address = allocate(raw.qg_filter.size);
    heapBytes().set(filter.#bytes, address);
    return address;
  }
}

/**
 * The points of a link's track, or null if there is none.
 * @param {import("./native.js").Frame} frame
 * @param {(crossing: raw.qg_crossing) => boolean} find
 */
export function trackOf(frame, find) {
  return scoped(() => {
    const crossing = create(raw.qg_crossing);
    return find(crossing) ? frame.pointsFromMesh(+crossing.points[0], crossing.point_count) : null;
  });
}
