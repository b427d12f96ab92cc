#include "query/query.h"

#include "base/error.h"

enum { BLOCK_SIZE = 16 * 1024 };

qg_status qg_query_create(const qg_world *world, qg_query **out, qg_error *err) {
    if (out) *out = NULL;
    if (!world || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "world or out is NULL");
    qg_arena memory = qg_arena_make(&world->memory.allocator, BLOCK_SIZE);
    qg_query *query = QG_ZEROS(&memory, qg_query, 1);
    if (!query) return QG_OUT_OF_MEMORY(err);
    query->world = world;
    query->search.memory = &query->memory;
    query->search.visits = QG_ZEROS(&memory, qg_visit, world->map->id_limit);
    query->polygons = qg_marks_make(&memory, world->map->id_limit);
    query->realms = qg_marks_make(&memory, world->survey->realms.count);
    query->memory = memory;
    if (memory.failed) {
        qg_query_destroy(query);
        return QG_OUT_OF_MEMORY(err);
    }
    *out = query;
    return QG_OK;
}

void qg_query_destroy(qg_query *query) {
    if (!query) return;
    qg_arena memory = query->memory;
    qg_arena_release(&memory);
}

qg_status qg_query_set_world(qg_query *query, const qg_world *world, qg_error *err) {
    if (!query || !world) return QG_FAIL(err, QG_ERR_ARGUMENT, "query or world is NULL");
    if (world->map != query->world->map)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "world is of another mesh than the query's");
    query->world = world;
    query->search.phase = QG_IDLE;
    query->status = QG_PATH_FAILED;
    return QG_OK;
}

qg_status qg_catch_up(qg_query *query, qg_error *err) {
    return query ? QG_OK : QG_FAIL(err, QG_ERR_ARGUMENT, "query is NULL");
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
