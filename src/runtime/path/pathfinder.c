/* pathfinder.c: creates and destroys a query object, and moves it between worlds. This is done here
 * because a query has two parts, and only this folder knows both: the scratch that all queries use
 * (runtime/query/query.h), and the state of the path search. */
#include "runtime/path/pathfinder.h"

#include "base/error.h"

enum { BLOCK_SIZE = 16 * 1024 };

bool qg_reserve_polygon_records(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    qg_search *search = &finder->search;
    const uint32_t capacity =
        qg_grown_capacity(query->world->map->id_limit, search->record_capacity);
    if (capacity == search->record_capacity) return true;
    /* The records have an arena to themselves, so that the old ones can be freed. */
    qg_arena memory = qg_arena_make(&query->memory.allocator, 0);
    qg_polygon_record *records = QG_ZEROS(&memory, qg_polygon_record, capacity);
    if (!records) return false;
    qg_arena_release(&finder->record_memory);
    finder->record_memory = memory;
    search->records = records;
    search->record_capacity = capacity;
    return true;
}

qg_status qg_query_create(const qg_world *world, qg_query **out, qg_error *err) {
    if (out) *out = NULL;
    if (!world || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "world or out is NULL");
    qg_arena memory = qg_arena_make(&world->allocator, BLOCK_SIZE);
    qg_query *query = QG_ZEROS(&memory, qg_query, 1);
    qg_pathfinder *finder = QG_ZEROS(&memory, qg_pathfinder, 1);
    if (!query || !finder) {
        qg_arena_release(&memory);
        return QG_OUT_OF_MEMORY(err);
    }
    query->memory = memory;
    query->pathfinder = finder;
    finder->search.memory = &query->memory;
    qg_planner_init(&finder->plan, &finder->search, &query->sccs);
    qg_status status = qg_query_pin_newest(query, world, err);
    if (status == QG_OK && !qg_reserve_polygon_records(query)) status = QG_OUT_OF_MEMORY(err);
    if (status == QG_OK)
        *out = query;
    else
        qg_query_destroy(query);
    return status;
}

void qg_query_destroy(qg_query *query) {
    if (!query) return;
    qg_planner_release(&query->pathfinder->plan);
    qg_arena_release(&query->pathfinder->record_memory);
    qg_query_release(query);
}

qg_status qg_query_set_world(qg_query *query, const qg_world *world, qg_error *err) {
    if (!query || !world) return QG_FAIL(err, QG_ERR_ARGUMENT, "query or world is NULL");
    if (world->mesh != query->world->mesh)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "world is of another mesh than the query's");
    /* A search or a path in the old world means nothing in the new one. */
    query->pathfinder->search.phase = QG_SEARCH_IDLE;
    query->pathfinder->status = QG_PATH_FAILED;
    qg_planner_reset(&query->pathfinder->plan);
    query->pathfinder->planner = NULL;
    qg_release_kept_snapshot(query);
    return qg_query_pin_newest(query, world, err);
}
