#include "runtime/query/query.h"

#include "base/error.h"

#include <string.h>

enum { BLOCK_SIZE = 16 * 1024 };

/* The first room is just enough; a world that has grown once will grow again. */
static uint32_t room_for(uint32_t needed, uint32_t room) {
    if (needed <= room) return room;
    return room == 0 ? needed : needed + needed / 4;
}

/* Makes the tables large enough for a snapshot, and keeps what a sliced search has in them. */
static bool fit_tables(qg_query *query, const qg_snapshot *world) {
    const uint32_t ids = room_for(world->map->id_limit, query->id_room);
    const uint32_t sccs = room_for(world->connectivity->sccs.count, query->scc_room);
    if (ids == query->id_room && sccs == query->scc_room) return true;
    qg_arena tables = qg_arena_make(&query->memory.allocator, 0);
    qg_visit *visits = QG_ZEROS(&tables, qg_visit, ids);
    const qg_sparse_set polygon_marks = qg_sparse_set_make(&tables, ids);
    const qg_sparse_set scc_marks = qg_sparse_set_make(&tables, sccs);
    if (tables.failed) {
        qg_arena_release(&tables);
        return false;
    }
    if (query->id_room > 0) memcpy(visits, query->search.visits, query->id_room * sizeof *visits);
    qg_arena_release(&query->tables);
    query->tables = tables;
    query->search.visits = visits;
    query->polygons = polygon_marks;
    query->sccs = scc_marks;
    query->id_room = ids;
    query->scc_room = sccs;
    return true;
}

/* Moves to a world's newest snapshot. A search that is under way keeps the one it began in. */
static qg_status move_to(qg_query *query, const qg_world *world, qg_error *err) {
    const qg_snapshot *newest = qg_world_pin(world);
    if (!fit_tables(query, newest)) {
        qg_snapshot_release(newest);
        return QG_OUT_OF_MEMORY(err);
    }
    if (query->status == QG_PATH_SEARCHING && !query->searched)
        query->searched = query->world;
    else
        qg_snapshot_release(query->world);
    query->world = newest;
    return QG_OK;
}

void qg_release_searched(qg_query *query) {
    if (query->searched) qg_snapshot_release(query->searched);
    query->searched = NULL;
}

qg_status qg_query_create(const qg_world *world, qg_query **out, qg_error *err) {
    if (out) *out = NULL;
    if (!world || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "world or out is NULL");
    qg_arena memory = qg_arena_make(&world->allocator, BLOCK_SIZE);
    qg_query *query = QG_ZEROS(&memory, qg_query, 1);
    if (!query) return QG_OUT_OF_MEMORY(err);
    query->memory = memory;
    query->search.memory = &query->memory;
    const qg_status status = move_to(query, world, err);
    if (status == QG_OK)
        *out = query;
    else
        qg_query_destroy(query);
    return status;
}

void qg_query_destroy(qg_query *query) {
    if (!query) return;
    qg_release_searched(query);
    qg_snapshot_release(query->world);
    qg_arena_release(&query->tables);
    qg_arena memory = query->memory;
    qg_arena_release(&memory);
}

qg_status qg_query_set_world(qg_query *query, const qg_world *world, qg_error *err) {
    if (!query || !world) return QG_FAIL(err, QG_ERR_ARGUMENT, "query or world is NULL");
    if (world->mesh != query->world->mesh)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "world is of another mesh than the query's");
    query->search.phase = QG_IDLE;
    query->status = QG_PATH_FAILED;
    qg_release_searched(query);
    return move_to(query, world, err);
}

qg_status qg_catch_up(qg_query *query, qg_error *err) {
    if (!query) return QG_FAIL(err, QG_ERR_ARGUMENT, "query is NULL");
    return qg_is_newest(query->world) ? QG_OK : move_to(query, query->world->owner, err);
}

qg_status qg_check_point(qg_vec3 point, const char *name, qg_error *err) {
    if (isfinite(point.x) && isfinite(point.y) && isfinite(point.z)) return QG_OK;
    return QG_FAIL(err, QG_ERR_ARGUMENT, "%s is (%g, %g, %g); need finite numbers", name,
                   (double)point.x, (double)point.y, (double)point.z);
}

qg_status qg_check_call(qg_query *query, qg_vec3 point, const char *name, qg_error *err) {
    const qg_status status = qg_catch_up(query, err);
    return status == QG_OK ? qg_check_point(point, name, err) : status;
}

qg_status qg_begin_call(qg_query *query, qg_vec3 point, const char *name, const qg_filter *filter,
                        qg_access *access, qg_error *err) {
    const qg_status status = qg_check_call(query, point, name, err);
    return status == QG_OK ? qg_access_read(access, query->world, filter, err) : status;
}

qg_status qg_check_radius(float radius, qg_error *err) {
    if (radius >= 0 && isfinite(radius)) return QG_OK;
    return QG_FAIL(err, QG_ERR_ARGUMENT, "radius is %g m; need finite and >= 0", (double)radius);
}

qg_status qg_query_out_of_memory(qg_query *query, qg_error *err) {
    query->memory.failed = false;
    return QG_OUT_OF_MEMORY(err);
}

bool qg_route_lasts(const qg_route *route, uint32_t first, const qg_map *map, uint64_t revision) {
    for (uint32_t i = first; i < route->corridor.count; i++)
        if (!qg_polygon_lasts(map, route->corridor.items[i], revision)) return false;
    return true;
}

bool qg_give_pass(const qg_world *world, const qg_pass *pass, const qg_abilities *can,
                  qg_crossing *crossing) {
    const qg_snapshot *now = qg_world_pin(world);
    qg_crossing full;
    const bool is_there = qg_cross_pass(now, pass, can, &full);
    qg_snapshot_release(now);
    return is_there && qg_crossing_give(crossing, &full);
}
