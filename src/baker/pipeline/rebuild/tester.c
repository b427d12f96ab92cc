/* tester.c: the calls of qinggong/sweep.h. A tile's solid columns are made just as a rebuild makes
 * them for its link pass, from its kept spans and the world's obstacles, so a dirty set in which
 * nothing is dirty serves as their cache. A move is then swept by the link stage itself, in a
 * window that holds only the tiles along its way. */
#include "baker/link/merge.h"
#include "baker/pipeline/rebuild/dirty_set.h"
#include "base/error.h"
#include "qinggong/sweep.h"
#include "runtime/mesh/address.h"
#include "runtime/mesh/hand_link.h"
#include "runtime/moves/move_table.h"
#include "runtime/moves/traversal.h"
#include "runtime/query/query.h"
#include "runtime/query/snap.h"
#include "runtime/query/transition.h"

#define SAME_PLACE 0.25 /* cells */

enum { BLOCK = 64 * 1024, MAX_CACHED_TILES = 256, MAX_SIGHT_CELLS = 8192 };

struct qg_tester {
    qg_arena memory; /* holds this struct, and the record of the bake */
    const qg_mesh *mesh;
    qg_baker baker;
    qg_bake_record baked;
    qg_worker_pool pool;
    qg_arena scratch; /* for one call */

    /* The cache. Of a tile in the set, only the solid columns outlast the call that added it. */
    qg_arena arena;
    qg_rebuild_request request;
    qg_dirty_set set;
    QG_LIST(qg_clearance) unpacked; /* the tiles that lines of sight have entered */
    qg_hash_table unpacked_index;   /* by a tile's address */
    bool is_valid;
    uint32_t world_serial;
    uint64_t world_version;
};

qg_status qg_tester_create(const qg_mesh *mesh, qg_tester **out, qg_error *err) {
    if (out) *out = NULL;
    if (!mesh || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh or out is NULL");
    if (!(mesh->map.settings.flags & QG_KEEP_SPANS))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "the mesh keeps no spans: bake it with QG_KEEP_SPANS");
    qg_arena memory = qg_arena_make(&mesh->memory.allocator, 0);
    qg_tester *t = QG_NEW(&memory, qg_tester, 1);
    if (!t) return QG_OUT_OF_MEMORY(err);
    *t =
        (qg_tester){.memory = memory, .mesh = mesh, .baker = qg_baker_make(&mesh->map.settings, 0)};
    t->arena = t->scratch = qg_arena_make(&memory.allocator, BLOCK);
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 1;
    options.allocator = &t->memory.allocator;
    qg_status status = qg_worker_pool_start(&t->pool, &options, err);
    if (status == QG_OK)
        status = qg_get_bake_record(mesh->optional_sections, &t->baked, &t->memory, err);
    if (status == QG_OK)
        *out = t;
    else
        qg_tester_destroy(t);
    return status;
}

void qg_tester_destroy(qg_tester *tester) {
    if (!tester) return;
    qg_dirty_set_release(&tester->set);
    qg_worker_pool_release(&tester->pool);
    qg_arena_release(&tester->arena);
    qg_arena_release(&tester->scratch);
    qg_arena memory = tester->memory;
    qg_arena_release(&memory);
}

/* ---- The cache of solid columns ---- */

/* Readies the cache for a call on one snapshot. It is emptied if it is stale or full. */
static qg_status open_cache(qg_tester *t, const qg_snapshot *world, qg_error *err) {
    qg_arena_reset(&t->scratch);
    t->set.world = world;
    t->set.err = err;
    if (t->is_valid && t->world_serial == world->owner->serial &&
        t->world_version == world->swap_count && t->set.tiles.count <= MAX_CACHED_TILES)
        return QG_OK;
    qg_dirty_set_release(&t->set);
    qg_arena_reset(&t->arena);
    t->unpacked.items = NULL;
    t->unpacked.count = t->unpacked.capacity = 0;
    t->unpacked_index = (qg_hash_table){0};
    t->set = (qg_dirty_set){.baker = &t->baker,
                            .world = world,
                            .request = &t->request,
                            .pool = &t->pool,
                            .arena = &t->arena,
                            .scratch = &t->scratch,
                            .err = err};
    t->world_serial = world->owner->serial;
    t->world_version = world->swap_count;
    const qg_change no_change = QG_CHANGE_INIT;
    const qg_status status = qg_rebuild_request_read(
        &no_change, &t->baker, &t->baked, world->optional_sections, &t->request, &t->arena, err);
    t->is_valid = status == QG_OK;
    return status;
}

/* Sets `*columns` to those of one tile, or to NULL if it has no geometry. */
static qg_status find_columns(qg_tester *t, int32_t x, int32_t z,
                              const qg_solid_columns **columns) {
    qg_status status = QG_OK;
    if (!qg_dirty_set_find(&t->set, x, z)) {
        qg_dirty_tile_list added = qg_dirty_set_start_list(&t->set);
        status = qg_dirty_set_add(&t->set, qg_bounds_around(x, z, 0), &added);
        if (status == QG_OK) added.items[0]->wanted_cells = QG_ALL_CELLS;
        if (status == QG_OK) status = qg_dirty_set_run(&t->set, qg_find_solid_columns, added);
        t->is_valid = status == QG_OK;
    }
    const qg_dirty_tile *tile = status == QG_OK ? qg_dirty_set_find(&t->set, x, z) : NULL;
    *columns = tile && tile->has_solid_columns ? &tile->after.solid_columns : NULL;
    return status;
}

static qg_status begin_call(qg_tester *t, qg_query *query, qg_vec3 from, qg_vec3 to,
                            qg_error *err) {
    if (!t) return QG_FAIL(err, QG_ERR_ARGUMENT, "tester is NULL");
    qg_status status = qg_check_call(query, from, "from", err);
    if (status == QG_OK) status = qg_check_point(to, "to", err);
    if (status != QG_OK) return status;
    if (query->world->mesh != t->mesh)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "the query is not on the tester's mesh");
    return open_cache(t, query->world, err);
}

/* ---- Moves ---- */

/* Makes the window around the middle of a way, from the tiles that the body can touch on it. */
static qg_status open_window(qg_tester *t, qg_point from, qg_point to, qg_window *window) {
    const qg_bake_config *config = &t->baker.config;
    const int32_t reach = qg_link_reach(config), width = 2 * reach + 1;
    const qg_point middle = qg_lerp(from, to, 0.5);
    *window = (qg_window){.x = (qg_round_down(middle.x) >> QG_TILE_BITS) - reach,
                          .z = (qg_round_down(middle.z) >> QG_TILE_BITS) - reach,
                          .width = width};
    window->columns = QG_ZEROS(&t->scratch, const qg_solid_columns *, (size_t)(width * width));
    qg_tile **tiles = QG_NEW(&t->scratch, qg_tile *, (size_t)(width * width));
    /* A hold or a wall may be some way to the side of the track. */
    const double near = 0.75 * QG_TILE_CELLS + qg_least_reach(config);
    uint32_t count = 0;
    for (int32_t i = 0; i < width * width && !t->scratch.failed; i++) {
        const int32_t x = window->x + i % width, z = window->z + i / width;
        const qg_point centre = {(x + 0.5) * QG_TILE_CELLS, 0, (z + 0.5) * QG_TILE_CELLS};
        if (qg_plan_distance(centre, qg_lerp(from, to, qg_nearest_fraction(from, to, centre))) >
            near)
            continue;
        const qg_status status = find_columns(t, x, z, &window->columns[i]);
        if (status != QG_OK) return status;
        const qg_tile_instance *instance = qg_map_instance_at(t->set.world->map, x, z);
        if (!instance || instance->tile->polygon_count == 0) continue;
        /* The map takes tiles that are not const, so it is given shallow copies. */
        tiles[count] = QG_NEW(&t->scratch, qg_tile, 1);
        if (tiles[count]) *tiles[count++] = *instance->tile;
    }
    return !t->scratch.failed &&
                   qg_map_build(&window->map, &t->baker.settings, tiles, count, &t->scratch)
               ? QG_OK
               : QG_OUT_OF_MEMORY(t->set.err);
}

/* Returns the cells that a sweep of a way reads, which include the walls to each side. */
static qg_bounds cells_along(const qg_tester *t, qg_point from, qg_point to) {
    const int32_t near = qg_round_up(qg_least_reach(&t->baker.config)) + 1;
    return qg_bounds_join(qg_bounds_around(qg_round_down(from.x), qg_round_down(from.z), near),
                          qg_bounds_around(qg_round_down(to.x), qg_round_down(to.z), near));
}

/* One question about a move, and its answer so far. */
typedef struct move_question {
    qg_compiled_filter filter;
    uint32_t moves; /* those that were asked about, are baked, and are not forbidden */
    qg_place from, to;
    qg_move_verdict verdict;
    qg_crossing crossing;
} move_question;

/* Judges one track of a link, travelled by `move`. */
static void try_link(move_question *q, const qg_link *link, double across, qg_move move) {
    const qg_access *access = &q->filter.access;
    const qg_abilities *abilities = &q->filter.abilities;
    if (!(q->moves & QG_MOVE_BIT(move)) || q->verdict == QG_VERDICT_POSSIBLE) return;
    const qg_range range =
        qg_range_overlap(qg_usable_range(&q->filter, link, move), (qg_range){across, across});
    if (range.low > range.high) return;
    if (qg_parts_clear_of_doors(access, link, move, abilities, range).count == 0) {
        q->verdict = QG_VERDICT_SHUT_DOOR;
        return;
    }
    q->verdict = QG_VERDICT_POSSIBLE;
    qg_link_cross(link, move, range.low, access->map->scale, abilities, &q->crossing);
    qg_describe_move(&access->map->settings, &q->crossing);
}

/* True if an end of a question is where a track ends, to within the track's own error. */
static bool is_at(qg_point end, qg_point on_track, const qg_map *map) {
    return qg_plan_distance(end, on_track) <= SAME_PLACE &&
           fabs(end.y - on_track.y) <= (double)map->settings.height / 2 / map->scale.cell;
}

/* Tries the baked links that leave a polygon. One sweep is stricter than a link, whose tracks lie
 * between its lanes, and a move that a path has given must never be refused. */
static void try_baked_links(move_question *q, uint32_t polygon) {
    const qg_map *map = q->filter.access.map;
    const qg_arc_span arcs = qg_baked_arcs(map, polygon);
    for (uint32_t i = 0; i < arcs.count; i++) {
        const qg_link *link = arcs.arcs[i].link;
        if (!qg_link_was_found(link)) continue;
        const qg_point from[2] = {qg_link_end(link->from, map->scale, 0),
                                  qg_link_end(link->from, map->scale, 1)},
                       to[2] = {qg_link_end(link->to, map->scale, 0),
                                qg_link_end(link->to, map->scale, 1)};
        /* The wider end says best where across the link the track is. */
        const double across = qg_plan_distance2(from[0], from[1]) > qg_plan_distance2(to[0], to[1])
                                  ? qg_nearest_fraction(from[0], from[1], q->from.at)
                                  : qg_nearest_fraction(to[0], to[1], q->to.at);
        if (!is_at(q->from.at, qg_lerp(from[0], from[1], across), map) ||
            !is_at(q->to.at, qg_lerp(to[0], to[1], across), map))
            continue;
        try_link(q, link, across, link->kind);
        try_link(q, link, across, qg_link_other_move(link));
    }
}

static void try_moves(move_question *q, const qg_link_context *context) {
    const qg_surface_point from = qg_find_surface_point(context, q->from.at, 1, QG_NONE),
                           to = qg_find_surface_point(context, q->to.at, 1, QG_NONE);
    if (from.polygon == QG_NONE || to.polygon == QG_NONE) {
        q->verdict = QG_VERDICT_OFF_MESH;
        return;
    }
    const double length = qg_plan_distance(q->from.at, q->to.at), up = q->to.at.y - q->from.at.y;
    qg_sweeper sweeper = {.context = context};
    for (uint32_t row = 0; row < context->move_count && q->verdict != QG_VERDICT_POSSIBLE; row++) {
        const qg_link_move *move = &context->moves[row];
        if (context->has_named_moves && !(q->moves & QG_MOVE_BIT(move->kind))) continue;
        if (!qg_moves_in_envelope(context, qg_move_set_of(row, false), length - QG_LIMIT_TOLERANCE,
                                  (qg_range){-up - QG_LIMIT_TOLERANCE, -up + QG_LIMIT_TOLERANCE}))
            continue;
        /* A jump's envelope is only a box round its reach, so it is also asked about empty air. */
        const qg_way air = qg_way_in_empty_air(length, up);
        if (move->type->carry && !move->type->fit(&move->limits, &air).tracks) continue;
        if (q->verdict > QG_VERDICT_NO_TRACK) q->verdict = QG_VERDICT_NO_TRACK;
        qg_link link;
        if (!qg_sweep_move(&sweeper, row, from, to, &link)) continue;
        try_link(q, &link, 0, link.kind);
        try_link(q, &link, 0, qg_link_other_move(&link));
    }
}

/* Moves an end onto the mesh, and then far enough into its polygon to survive rounding. */
static qg_place place_end(qg_access access, qg_vec3 given) {
    const qg_map *map = access.map;
    if (!access.reach_is_given) access.reach = qg_placing_reach(map);
    if (!access.rise_is_given) access.rise = (double)map->settings.height / 2 / map->scale.cell;
    access.reach_is_given = access.rise_is_given = true;
    qg_place place = qg_snap(&access, qg_point_from_metres(map->scale, given), QG_SKIP_CLOSED);
    if (place.id != QG_NONE)
        place.at = qg_point_from_fixed(map->scale, qg_round_inside(map, place.id, place.at));
    return place;
}

static qg_status answer(qg_tester *t, move_question *q) {
    if (q->from.id == QG_NONE || q->to.id == QG_NONE) return QG_OK;
    q->verdict = q->moves ? QG_VERDICT_OUT_OF_REACH : QG_VERDICT_NO_SUCH_MOVE;
    if (!q->moves || qg_plan_distance(q->from.at, q->to.at) > t->baker.config.abilities.reach + 1)
        return QG_OK;
    /* A take-off on the border of two polygons may have been placed in either. */
    const qg_map *map = q->filter.access.map;
    const qg_portal_span portals = qg_instance_portals(qg_instance_of(map, q->from.id), q->from.id);
    try_baked_links(q, q->from.id);
    for (const qg_portal *p = portals.first; p < portals.end; p++) try_baked_links(q, p->to);
    if (q->verdict == QG_VERDICT_POSSIBLE) return QG_OK;
    qg_window window;
    const qg_status status = open_window(t, q->from.at, q->to.at, &window);
    if (status != QG_OK) return status;
    const qg_link_context context = qg_link_context_make(
        &window, qg_clearance_make(&window, cells_along(t, q->from.at, q->to.at), &t->scratch),
        &t->baker.config, &t->scratch);
    if (!t->scratch.failed) try_moves(q, &context);
    return t->scratch.failed ? QG_OUT_OF_MEMORY(t->set.err) : QG_OK;
}

qg_status qg_test_move(qg_tester *tester, qg_query *query, uint32_t moves, qg_vec3 from, qg_vec3 to,
                       const qg_filter *filter, qg_move_verdict *verdict, qg_crossing *crossing,
                       qg_error *err) {
    if (!verdict) return QG_FAIL(err, QG_ERR_ARGUMENT, "verdict is NULL");
    move_question q = {.verdict = QG_VERDICT_OFF_MESH};
    *verdict = q.verdict;
    qg_status status = begin_call(tester, query, from, to, err);
    if (status == QG_OK) status = qg_compile_filter(&q.filter, query->world, filter, err);
    if (status != QG_OK) return status;
    q.moves = qg_with_climb_over(moves) & qg_baked_moves(&tester->baker.settings) &
              ~qg_with_climb_over(q.filter.source.forbidden_moves);
    q.from = place_end(q.filter.access, from);
    q.to = place_end(q.filter.access, to);
    status = answer(tester, &q);
    if (status != QG_OK) return status;
    if (q.verdict == QG_VERDICT_POSSIBLE && crossing && !qg_write_crossing(crossing, &q.crossing))
        return QG_FAIL(err, QG_ERR_VERSION,
                       "crossing: not initialized, or newer than this library");
    *verdict = q.verdict;
    return QG_OK;
}

/* ---- Line of sight ---- */

/* Sets `*out` to the clearance of one tile. */
static qg_status find_clearance(qg_tester *t, int32_t x, int32_t z, qg_clearance *out) {
    const uint32_t index = qg_hash_table_get(&t->unpacked_index, qg_address_of(x, z));
    if (index != QG_NONE) {
        *out = t->unpacked.items[index];
        return QG_OK;
    }
    const qg_solid_columns *columns;
    const qg_status status = find_columns(t, x, z, &columns);
    if (status != QG_OK) return status;
    const qg_window window = {.x = x, .z = z, .width = 1, .columns = &columns};
    *out = qg_clearance_make(&window, qg_cells_near_middle(&window, 0), &t->arena);
    t->is_valid = !t->arena.failed && QG_APPEND(&t->arena, &t->unpacked, *out) &&
                  qg_hash_table_set(&t->unpacked_index, qg_address_of(x, z), t->unpacked.count - 1,
                                    &t->arena);
    return t->is_valid ? QG_OK : QG_OUT_OF_MEMORY(t->set.err);
}

/* Returns the fraction of a line at which it leaves a cell along one axis. */
static double exit_fraction(double from, double to, int32_t cell) {
    return to == from ? HUGE_VAL : (cell + (to > from) - from) / (to - from);
}

/* Visits the cells under the line in order (Amanatides and Woo 1987), and in each compares the
 * heights that the line passes through with the cell's solid extents. */
static qg_status trace_line(qg_tester *t, qg_point from, qg_point to, bool *clear) {
    const double per_unit = 1 / t->baker.config.scale.height_unit;
    int32_t x = qg_round_down(from.x), z = qg_round_down(from.z);
    qg_clearance tile = {0};
    *clear = true;
    for (double entry = 0; entry < 1 && *clear;) {
        const double along_x = exit_fraction(from.x, to.x, x),
                     along_z = exit_fraction(from.z, to.z, z);
        const double leave = qg_fmin(qg_fmin(along_x, along_z), 1);
        const double a = qg_mix(from.y, to.y, entry) * per_unit,
                     b = qg_mix(from.y, to.y, leave) * per_unit;
        const qg_status status =
            qg_is_in_range(&tile, x, z)
                ? QG_OK
                : find_clearance(t, x >> QG_TILE_BITS, z >> QG_TILE_BITS, &tile);
        *clear = status == QG_OK &&
                 !qg_extents_overlap(qg_column_at(&tile, x, z).solid, qg_round(qg_fmin(a, b)),
                                     qg_round(qg_fmax(a, b))) &&
                 !t->arena.failed;
        if (status != QG_OK) return status;
        if (along_x < along_z)
            x += to.x > from.x ? 1 : -1;
        else
            z += to.z > from.z ? 1 : -1;
        entry = leave;
    }
    t->is_valid = !t->arena.failed;
    return t->is_valid ? QG_OK : QG_OUT_OF_MEMORY(t->set.err);
}

qg_status qg_line_of_sight(qg_tester *tester, qg_query *query, qg_vec3 from, qg_vec3 to,
                           const qg_filter *filter, bool *clear, qg_error *err) {
    if (!clear) return QG_FAIL(err, QG_ERR_ARGUMENT, "clear is NULL");
    *clear = false;
    qg_access access;
    qg_status status = begin_call(tester, query, from, to, err);
    if (status == QG_OK) status = qg_access_read(&access, query->world, filter, err);
    if (status != QG_OK) return status;
    const qg_scale scale = access.map->scale;
    const qg_point a = qg_point_from_metres(scale, from), b = qg_point_from_metres(scale, to);
    if (!qg_point_in_world(scale, a) || !qg_point_in_world(scale, b) ||
        qg_distance(a, b) > MAX_SIGHT_CELLS)
        return QG_FAIL(err, QG_ERR_ARGUMENT,
                       "from and to are outside the world, or more than %g m apart",
                       MAX_SIGHT_CELLS * scale.cell);
    return qg_line_is_clear_of_doors(&access, a, b) ? trace_line(tester, a, b, clear) : QG_OK;
}

const char *qg_move_verdict_name(qg_move_verdict verdict) {
    static const char *const names[] = {"possible",     "shut_door",    "no_track",
                                        "out_of_reach", "no_such_move", "off_mesh"};
    return verdict <= QG_VERDICT_OFF_MESH ? names[verdict] : NULL;
}
