/* query.c: keeps a query on the newest snapshot of its world, with scratch tables large enough for
 * it, and checks the arguments that many public calls share. */
#include "runtime/query/query.h"

#include "base/error.h"

/* Makes the two sets large enough for a snapshot. If memory runs out, it returns false and the old
 * ones remain. */
static bool reserve_tables(qg_query *query, const qg_snapshot *world) {
    const uint32_t ids = qg_grown_capacity(world->map->id_limit, query->id_capacity);
    const uint32_t sccs = qg_grown_capacity(world->connectivity->sccs.count, query->scc_capacity);
    if (ids == query->id_capacity && sccs == query->scc_capacity) return true;
    qg_arena tables = qg_arena_make(&query->memory.allocator, 0);
    const qg_sparse_set polygon_marks = qg_sparse_set_make(&tables, ids);
    const qg_sparse_set scc_marks = qg_sparse_set_make(&tables, sccs);
    if (tables.failed) {
        qg_arena_release(&tables);
        return false;
    }
    qg_arena_release(&query->tables);
    query->tables = tables;
    query->polygons = polygon_marks;
    query->sccs = scc_marks;
    query->id_capacity = ids;
    query->scc_capacity = sccs;
    return true;
}

qg_status qg_query_pin_newest(qg_query *query, const qg_world *world, qg_error *err) {
    return qg_query_pin(query, qg_world_pin(world), err);
}

qg_status qg_query_pin(qg_query *query, const qg_snapshot *newest, qg_error *err) {
    if (!reserve_tables(query, newest)) {
        qg_snapshot_release(newest);
        return QG_OUT_OF_MEMORY(err);
    }
    /* A search that is under way keeps the snapshot in which it began, but none in between. */
    if (query->keep_snapshot && !query->kept_snapshot)
        query->kept_snapshot = query->world;
    else
        qg_snapshot_release(query->world);
    query->world = newest;
    return qg_access_read(&query->default_access, newest, NULL, err);
}

void qg_release_kept_snapshot(qg_query *query) {
    if (query->kept_snapshot) qg_snapshot_release(query->kept_snapshot);
    query->kept_snapshot = NULL;
    query->keep_snapshot = false;
}

void qg_query_release(qg_query *query) {
    qg_release_kept_snapshot(query);
    qg_snapshot_release(query->world);
    qg_arena_release(&query->tables);
    /* The query lives in its own arena, so the arena is copied out before it is freed. */
    qg_arena memory = query->memory;
    qg_arena_release(&memory);
}

qg_status qg_query_refresh(qg_query *query, qg_error *err) {
    if (!query) return QG_FAIL(err, QG_ERR_ARGUMENT, "query is NULL");
    if (query->holds_snapshot || qg_is_newest(query->world)) return QG_OK;
    return qg_query_pin_newest(query, query->world->owner, err);
}

qg_status qg_check_point(qg_vec3 point, const char *name, qg_error *err) {
    if (qg_is_finite_point(point)) return QG_OK;
    return QG_FAIL(err, QG_ERR_ARGUMENT, "%s is (%g, %g, %g); need finite numbers", name,
                   (double)point.x, (double)point.y, (double)point.z);
}

qg_status qg_check_call(qg_query *query, qg_vec3 point, const char *name, qg_error *err) {
    const qg_status status = qg_query_refresh(query, err);
    return status == QG_OK ? qg_check_point(point, name, err) : status;
}

qg_status qg_check_radius(float radius, qg_error *err) {
    if (radius >= 0 && isfinite(radius)) return QG_OK;
    return QG_FAIL(err, QG_ERR_ARGUMENT, "radius is %g m; need finite and >= 0", (double)radius);
}

qg_status qg_query_out_of_memory(qg_query *query, qg_error *err) {
    query->memory.failed = false;
    return QG_OUT_OF_MEMORY(err);
}
