/* path.c: the calls that search. Each snaps the ends, runs the search (search.h), reads the route
 * that it found (route.h), and draws that as points and moves (path_points.c). */
#include "base/error.h"
#include "runtime/query/query.h"
#include "runtime/query/unloaded.h"

#define PATH_SIZE_V1 (offsetof(qg_path, reserved) + sizeof(uint32_t))

static void forget_search(qg_query *query) {
    query->search.phase = QG_IDLE;
    query->search.steps = query->search.goals.count = query->given.count = 0;
    query->restarted = query->aims_past_frontier = query->meets_unloaded = false;
    query->status = QG_PATH_FAILED;
    qg_release_searched(query);
}

static qg_status abandon_search(qg_query *query, qg_error *err) {
    forget_search(query);
    return qg_query_out_of_memory(query, err);
}

/* ---- The ends ---- */

static qg_point given_point(const qg_query *query, uint32_t index) {
    return qg_point_from_metres(query->world->map->scale, query->given.items[index]);
}

/* A goal in land that is not loaded is nowhere, even if it is near some that is. */
static qg_place snap_goal(qg_query *query, qg_point goal) {
    const qg_place place = qg_snap(&query->search.rules.access, goal, QG_ALLOW_CLOSED);
    if (!qg_is_past_frontier(query->world, goal, place)) return place;
    query->meets_unloaded = true;
    return QG_NOWHERE;
}

/* Heads for the point in reach that is nearest to any of the goals that are not loaded. */
static void aim_past_frontier(qg_query *query, qg_hunt *hunt, qg_point goal, uint32_t index) {
    if (!qg_is_past_frontier(query->world, goal, QG_NOWHERE) ||
        !qg_hunt_nearest(hunt, query->world->map, goal))
        return;
    query->search.goals.items[0] = hunt->found;
    query->aims_past_frontier = true;
    query->goal_aimed_at = index;
}

static bool has_goal(const qg_search *search) {
    for (uint32_t i = 0; i < search->goals.count; i++)
        if (search->goals.items[i].id != QG_NONE) return true;
    return false;
}

/* Gives the search its goals, from those that were given. It has its rules and start. */
static void snap_goals(qg_query *query) {
    qg_search *search = &query->search;
    search->goals.count = query->given.count - 1;
    for (uint32_t i = 0; i < search->goals.count; i++)
        search->goals.items[i] = snap_goal(query, given_point(query, i + 1));
    if (!query->meets_unloaded || search->start.id == QG_NONE || has_goal(search)) return;
    qg_reach reach = qg_reach_from(&search->rules, search->start.id, &query->sccs);
    qg_hunt hunt = qg_reach_hunt(&reach);
    for (uint32_t i = 0; i < search->goals.count; i++)
        aim_past_frontier(query, &hunt, given_point(query, i + 1), i);
}

static void snap_ends(qg_query *query) {
    qg_search *search = &query->search;
    query->aims_past_frontier = query->meets_unloaded = false;
    search->start = qg_snap(&search->rules.access, given_point(query, 0), QG_ALLOW_CLOSED);
    snap_goals(query);
    query->meets_unloaded |= search->start.id == QG_NONE &&
                             qg_is_past_frontier(query->world, given_point(query, 0), QG_NOWHERE);
}

/* Whether loading more could change the answer of a search that has just ended. */
static bool may_be_bettered(qg_query *query) {
    const qg_search *search = &query->search;
    if (search->rules.access.world->unloaded == 0) return false;
    if (query->status == QG_PATH_PARTIAL) {
        qg_reach reach = qg_reach_from(&search->rules, search->start.id, &query->sccs);
        return query->meets_unloaded || qg_reaches_frontier(&reach);
    }
    for (uint32_t i = 1; i < query->given.count; i++)
        if (qg_frontier_may_save(&search->rules, search->start.at, given_point(query, i),
                                 search->ending.cost))
            return true;
    return false;
}

/* ---- Running a search ---- */

static void start_search(qg_query *query) {
    qg_search *search = &query->search;
    query->revision = query->world->revision;
    query->status =
        has_goal(search) && search->start.id != QG_NONE ? QG_PATH_SEARCHING : QG_PATH_FAILED;
    search->phase = QG_ENDED;
    if (query->status == QG_PATH_SEARCHING) qg_search_start(search, &query->sccs);
}

/* A search that outlived a change to the world stands if its way is still open. One that fell short
 * gets one more try, and no more, or a world that never rests would never get its answer. */
static bool result_stands(const qg_query *query) {
    if (!query->searched) return true;
    if ((query->search.falls_short || query->aims_past_frontier) && !query->restarted) return false;
    qg_compiled_filter now = query->search.rules;
    qg_refresh_filter(&now, query->world);
    return qg_route_lasts(&query->route, 0, query->world->map, query->revision) &&
           qg_route_is_open(&query->route, 0, &now.access);
}

static void restart_search(qg_query *query) {
    query->restarted = true;
    qg_release_searched(query);
    qg_refresh_filter(&query->search.rules, query->world);
    snap_ends(query);
    start_search(query);
}

static bool finish_search(qg_query *query) {
    if (!qg_draw_route(query)) return false;
    const bool falls_short = query->search.falls_short || query->aims_past_frontier;
    query->status = falls_short ? QG_PATH_PARTIAL : QG_PATH_COMPLETE;
    query->meets_unloaded = may_be_bettered(query);
    qg_release_searched(query);
    return true;
}

static qg_status run_search(qg_query *query, uint32_t budget, qg_error *err) {
    qg_search *search = &query->search;
    while (query->status == QG_PATH_SEARCHING) {
        budget = qg_search_run(search, budget);
        if (query->memory.failed) return abandon_search(query, err);
        if (search->phase != QG_ENDED) break;
        if (!qg_route_read(&query->route, search)) return abandon_search(query, err);
        if (!result_stands(query))
            restart_search(query);
        else if (!finish_search(query))
            return abandon_search(query, err);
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
    const qg_status status = qg_compile_filter(&query->search.rules, query->world, filter, err);
    if (status != QG_OK) return status;
    query->search.start = start;
    if (!QG_APPEND(&query->memory, &query->search.goals, goal)) return abandon_search(query, err);
    start_search(query);
    return run_to_the_end(query, err);
}

qg_status qg_plan_to_point(qg_query *query, qg_place start, qg_point goal, const qg_filter *filter,
                           qg_error *err) {
    qg_search *search = &query->search;
    forget_search(query);
    const qg_status status = qg_compile_filter(&search->rules, query->world, filter, err);
    if (status != QG_OK) return status;
    if (!QG_RESERVE(&query->memory, &search->goals, 1) ||
        !QG_RESERVE(&query->memory, &query->given, 2))
        return abandon_search(query, err);
    query->given.items[query->given.count++] =
        qg_point_to_metres(query->world->map->scale, start.at);
    query->given.items[query->given.count++] = qg_point_to_metres(query->world->map->scale, goal);
    search->start = start;
    snap_goals(query);
    start_search(query);
    return run_to_the_end(query, err);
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
    status = qg_compile_filter(&search->rules, query->world, filter, err);
    if (status != QG_OK) return status;
    if (!QG_RESERVE(&query->memory, &search->goals, goal_count) ||
        !QG_RESERVE(&query->memory, &query->given, goal_count + 1))
        return abandon_search(query, err);
    query->given.items[query->given.count++] = start;
    for (size_t i = 0; i < goal_count; i++) {
        status = qg_check_point(goals[i], "goal", err);
        if (status != QG_OK) return status;
        query->given.items[query->given.count++] = goals[i];
    }
    snap_ends(query);
    return QG_OK;
}

static qg_status give_path(const qg_query *query, qg_path *path, qg_error *err) {
    qg_path full = {.status = query->status, .steps = query->search.steps};
    full.meets_unloaded = query->meets_unloaded && query->status != QG_PATH_SEARCHING;
    if (qg_has_path(query)) {
        full.point_count = query->points.count;
        full.points = query->points.items;
        full.moves = query->moves.items;
        full.length = (float)query->length;
        full.cost = (float)query->cost;
        full.goal = qg_goal_of_path(query);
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

static qg_status decide_reach(qg_query *query, bool *reachable, qg_error *err) {
    qg_search *search = &query->search;
    if (search->start.id == QG_NONE || !has_goal(search) || query->aims_past_frontier) return QG_OK;
    if (search->rules.goal_radius == 0) {
        qg_reach reach = qg_reach_from(&search->rules, search->start.id, &query->sccs);
        *reachable = qg_may_reach(&reach, search->goals.items[0].id);
        query->meets_unloaded =
            !*reachable && query->world->unloaded > 0 && qg_reaches_frontier(&reach);
        const bool is_sure =
            qg_connectivity_is_exact(&search->rules) && search->rules.max_cost == HUGE_VAL;
        if (!*reachable || is_sure) return QG_OK;
    }
    start_search(query);
    const qg_status status = run_to_the_end(query, err);
    *reachable = query->status == QG_PATH_COMPLETE;
    return status;
}

qg_status qg_can_reach(qg_query *query, qg_vec3 start, qg_vec3 goal, const qg_filter *filter,
                       bool *reachable, qg_error *err) {
    if (!reachable) return QG_FAIL(err, QG_ERR_ARGUMENT, "reachable is NULL");
    *reachable = false;
    qg_status status = read_trip(query, start, &goal, 1, filter, err);
    if (status != QG_OK) return status;
    status = decide_reach(query, reachable, err);
    if (status == QG_OK && !*reachable && query->meets_unloaded)
        status = QG_FAIL(err, QG_ERR_UNLOADED, "there is no way through the land that is loaded");
    forget_search(query);
    return status;
}

/* ---- More about the last path ---- */

bool qg_path_crossing(const qg_query *query, size_t leg, qg_crossing *crossing) {
    for (uint32_t i = 0; query && qg_has_path(query) && i < query->route.passes.count; i++) {
        const qg_pass *pass = &query->route.passes.items[i];
        if (pass->leg == leg)
            return qg_give_pass(query->world->owner, pass, &query->search.rules.can, crossing);
    }
    return false;
}

size_t qg_path_polygons(const qg_query *query, qg_polygon_id *polygons, size_t capacity) {
    if (!query || !qg_has_path(query)) return 0;
    const qg_index_list *corridor = &query->route.corridor;
    const qg_map *map = query->world->map;
    for (size_t i = 0; polygons && i < capacity && i < corridor->count; i++) {
        const uint32_t id = corridor->items[i];
        polygons[i] = qg_polygon_lasts(map, id, query->revision) ? qg_handle_of(map, id) : 0;
    }
    return corridor->count;
}
