/* path.c: the calls that search. Each snaps the ends, runs the search (search.h), reads the route
 * that it found (route.h), and draws that as points and moves (draw.c). */
#include "base/error.h"
#include "query/query.h"

#define PATH_SIZE_V1 (offsetof(qg_path, steps) + sizeof(uint32_t))

static void forget_search(qg_query *query) {
    query->search.phase = QG_IDLE;
    query->search.steps = query->search.goals.count = query->given.count = 0;
    query->restarted = false;
    query->status = QG_PATH_FAILED;
}

static qg_status abandon_search(qg_query *query, qg_error *err) {
    forget_search(query);
    return qg_query_out_of_memory(query, err);
}

/* ---- Running a search ---- */

static void start_search(qg_query *query) {
    qg_search *search = &query->search;
    bool has_goal = false;
    for (uint32_t i = 0; i < search->goals.count; i++)
        has_goal |= search->goals.items[i].id != QG_NONE;
    query->revision = query->world->revision;
    query->status = has_goal && search->start.id != QG_NONE ? QG_PATH_SEARCHING : QG_PATH_FAILED;
    search->phase = QG_ENDED;
    if (query->status == QG_PATH_SEARCHING) qg_search_start(search, &query->realms);
}

/* A search that outlived a change to the world stands if its way is still open. One that fell short
 * gets one more try, and no more, or a world that never rests would never get its answer. */
static bool result_stands(const qg_query *query) {
    if (query->revision == query->world->revision) return true;
    if (query->search.falls_short && !query->restarted) return false;
    return qg_route_is_open(&query->route, 0, &query->search.rules.access);
}

static qg_status run_search(qg_query *query, uint32_t budget, qg_error *err) {
    qg_search *search = &query->search;
    while (query->status == QG_PATH_SEARCHING) {
        if (query->revision != query->world->revision)
            qg_rules_refresh(&search->rules, query->world);
        budget = qg_search_run(search, budget);
        if (query->memory.failed) return abandon_search(query, err);
        if (search->phase != QG_ENDED) break;
        if (!qg_route_read(&query->route, search)) return abandon_search(query, err);
        if (result_stands(query)) {
            if (!qg_draw_route(query)) return abandon_search(query, err);
            query->status = search->falls_short ? QG_PATH_PARTIAL : QG_PATH_COMPLETE;
        } else {
            query->restarted = true;
            start_search(query);
        }
    }
    return QG_OK;
}

static qg_status run_to_the_end(qg_query *query, qg_error *err) {
    qg_status status = QG_OK;
    while (status == QG_OK && query->status == QG_PATH_SEARCHING)
        status = run_search(query, UINT32_MAX, err);
    return status;
}

qg_status qg_plan(qg_query *query, qg_place start, qg_place goal, const qg_filter *filter,
                  qg_error *err) {
    forget_search(query);
    const qg_status status = qg_rules_read(&query->search.rules, query->world, filter, err);
    if (status != QG_OK) return status;
    query->search.start = start;
    if (!QG_APPEND(&query->memory, &query->search.goals, goal)) return abandon_search(query, err);
    start_search(query);
    return run_to_the_end(query, err);
}

static qg_place snap_end(const qg_access *access, qg_vec3 end) {
    return qg_snap(access, qg_point_from_metres(access->map->scale, end), QG_ALLOW_CLOSED);
}

/* Checks a caller's trip, and gives the search its rules, start and goals. */
static qg_status read_trip(qg_query *query, qg_vec3 start, const qg_vec3 *goals, size_t goal_count,
                           const qg_filter *filter, qg_error *err) {
    if (!query) return QG_FAIL(err, QG_ERR_ARGUMENT, "query is NULL");
    forget_search(query);
    qg_status status = qg_check_call(query, start, "start", err);
    if (status != QG_OK) return status;
    if (!goals || goal_count == 0) return QG_FAIL(err, QG_ERR_ARGUMENT, "there are no goals");
    qg_search *search = &query->search;
    status = qg_rules_read(&search->rules, query->world, filter, err);
    if (status != QG_OK) return status;
    if (!QG_RESERVE(&query->memory, &search->goals, goal_count) ||
        !QG_RESERVE(&query->memory, &query->given, goal_count + 1))
        return abandon_search(query, err);
    query->given.items[query->given.count++] = start;
    search->start = snap_end(&search->rules.access, start);
    for (size_t i = 0; i < goal_count; i++) {
        status = qg_check_point(goals[i], "goal", err);
        if (status != QG_OK) return status;
        query->given.items[query->given.count++] = goals[i];
        search->goals.items[search->goals.count++] = snap_end(&search->rules.access, goals[i]);
    }
    return QG_OK;
}

static qg_status give_path(const qg_query *query, qg_path *path, qg_error *err) {
    qg_path full = {.status = query->status, .steps = query->search.steps};
    if (qg_has_path(query)) {
        full.point_count = query->points.count;
        full.points = query->points.items;
        full.moves = query->moves.items;
        full.length = (float)query->length;
        full.cost = (float)query->cost;
        full.goal = query->search.ending.goal;
    }
    return qg_write_struct(path, &full, sizeof full, PATH_SIZE_V1, "path", err);
}

qg_status qg_search_begin(qg_query *query, qg_vec3 start, const qg_vec3 *goals, size_t goal_count,
                          const qg_filter *filter, qg_error *err) {
    const qg_status status = read_trip(query, start, goals, goal_count, filter, err);
    if (status != QG_OK) return status;
    start_search(query);
    return query->memory.failed ? abandon_search(query, err) : QG_OK;
}

qg_status qg_search_continue(qg_query *query, uint32_t budget, qg_path *path, qg_error *err) {
    if (!query) return QG_FAIL(err, QG_ERR_ARGUMENT, "query is NULL");
    if (query->search.phase == QG_IDLE)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "no search has begun: call qg_search_begin() first");
    qg_status status = qg_catch_up(query, err);
    if (status == QG_OK) status = run_search(query, budget, err);
    return status == QG_OK ? give_path(query, path, err) : status;
}

qg_status qg_find_path_to_any(qg_query *query, qg_vec3 start, const qg_vec3 *goals,
                              size_t goal_count, const qg_filter *filter, qg_path *path,
                              qg_error *err) {
    qg_status status = qg_search_begin(query, start, goals, goal_count, filter, err);
    if (status == QG_OK) status = run_to_the_end(query, err);
    if (status == QG_OK) return give_path(query, path, err);
    if (query) (void)give_path(query, path, NULL); /* so that no stale points are left in it */
    return status;
}

qg_status qg_find_path(qg_query *query, qg_vec3 start, qg_vec3 goal, const qg_filter *filter,
                       qg_path *path, qg_error *err) {
    return qg_find_path_to_any(query, start, &goal, 1, filter, path, err);
}

qg_status qg_can_reach(qg_query *query, qg_vec3 start, qg_vec3 goal, const qg_filter *filter,
                       bool *reachable, qg_error *err) {
    if (!reachable) return QG_FAIL(err, QG_ERR_ARGUMENT, "reachable is NULL");
    *reachable = false;
    qg_status status = read_trip(query, start, &goal, 1, filter, err);
    if (status != QG_OK) return status;
    qg_search *search = &query->search;
    if (search->start.id == QG_NONE || search->goals.items[0].id == QG_NONE) return QG_OK;
    if (search->rules.goal_radius == 0) {
        qg_reach reach = qg_reach_from(&search->rules, search->start.id, &query->realms);
        *reachable = qg_may_reach(&reach, search->goals.items[0].id);
        const bool is_sure =
            qg_survey_is_exact(&search->rules) && search->rules.max_cost == HUGE_VAL;
        if (!*reachable || is_sure) return QG_OK;
    }
    start_search(query);
    status = run_to_the_end(query, err);
    *reachable = query->status == QG_PATH_COMPLETE;
    forget_search(query);
    return status;
}

/* ---- More about the last path ---- */

bool qg_path_crossing(const qg_query *query, size_t leg, qg_crossing *crossing) {
    for (uint32_t i = 0; query && qg_has_path(query) && i < query->route.passes.count; i++) {
        const qg_pass *pass = &query->route.passes.items[i];
        qg_crossing full;
        if (pass->leg == leg && qg_cross_pass(query->world, pass, &query->search.rules.can, &full))
            return qg_crossing_give(crossing, &full);
    }
    return false;
}

size_t qg_path_polygons(const qg_query *query, qg_polygon_id *polygons, size_t capacity) {
    if (!query || !qg_has_path(query)) return 0;
    const qg_index_list *corridor = &query->route.corridor;
    for (size_t i = 0; polygons && i < capacity && i < corridor->count; i++)
        polygons[i] = qg_handle_of(query->world->map, corridor->items[i]);
    return corridor->count;
}
