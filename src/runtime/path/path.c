/* path.c: the public calls that search for a path. Each checks its arguments, snaps the ends to the
 * mesh, runs the search, and turns the result into points (see pathfinder.h).
 *
 * Two things complicate this. A search may run in slices while the world changes, so its result is
 * checked against the newest snapshot. And part of the world may not be loaded, so the result says
 * whether loading more could change it. */
#include "base/error.h"
#include "runtime/path/pathfinder.h"
#include "runtime/query/separation.h"
#include "runtime/query/unloaded.h"

#include <string.h>

#define PATH_SIZE_V1 (offsetof(qg_path, reserved) + sizeof(uint32_t))

static void reset_search(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    finder->search.phase = QG_SEARCH_IDLE;
    finder->search.steps = finder->search.goals.count = finder->given.count = 0;
    finder->restarted = finder->has_substitute_goal = finder->meets_unloaded = false;
    finder->misses_goals = false;
    finder->status = QG_PATH_FAILED;
    qg_planner_reset(&finder->plan);
    finder->planner = NULL;
    qg_release_kept_snapshot(query);
}

static qg_status abandon_search(qg_query *query, qg_error *err) {
    reset_search(query);
    return qg_query_out_of_memory(query, err);
}

/* Compiles the search's filter, unless the last search had the same one in the same snapshot. */
static qg_status set_filter(qg_query *query, const qg_filter *filter, qg_error *err) {
    qg_pathfinder *finder = query->pathfinder;
    const qg_snapshot *world = query->world;
    const uint32_t size = finder->compiled.filter.struct_size;
    if (finder->compiled.revision == world->revision &&
        finder->compiled.world == world->owner->serial &&
        (filter ? size > 0 && filter->struct_size == size &&
                      memcmp(filter, &finder->compiled.filter, size) == 0
                : size == 0))
        return QG_OK;
    finder->compiled.revision = finder->compiled.filter.struct_size = 0;
    const qg_status status = qg_compile_filter(&finder->search.filter, world, filter, err);
    if (status != QG_OK) return status;
    finder->compiled.revision = world->revision;
    finder->compiled.world = world->owner->serial;
    if (filter) memcpy(&finder->compiled.filter, filter, filter->struct_size);
    return QG_OK;
}

/* ---- The ends ---- */

/* Returns one of the caller's points, in cells. Index 0 is the start, and the goals follow it. */
static qg_point given_point(const qg_query *query, uint32_t index) {
    return qg_point_from_metres(query->world->map->scale, query->pathfinder->given.items[index]);
}

/* Snaps a goal to the mesh. A goal in land that is not loaded has no place, even if loaded land is
 * near. */
static qg_place snap_goal(qg_query *query, qg_point goal) {
    qg_pathfinder *finder = query->pathfinder;
    const qg_place place = qg_snap(&finder->search.filter.access, goal, QG_ALLOW_CLOSED);
    if (!qg_is_in_unloaded_land(query->world, goal, place)) return place;
    finder->meets_unloaded = true;
    return QG_NOWHERE;
}

/* If `goal` is in land that is not loaded, and some reachable point is nearer to it than any was to
 * the earlier goals, makes that point the search's goal. */
static void try_substitute_goal(qg_query *query, qg_nearest_search *nearest, qg_point goal,
                                uint32_t index) {
    qg_pathfinder *finder = query->pathfinder;
    if (!qg_is_in_unloaded_land(query->world, goal, QG_NOWHERE) ||
        !qg_find_nearest(nearest, query->world->map, goal))
        return;
    finder->search.goals.items[0] = nearest->found;
    finder->has_substitute_goal = true;
    finder->substituted_goal = index;
}

static bool has_goal(const qg_search *search) {
    for (uint32_t i = 0; i < search->goals.count; i++)
        if (search->goals.items[i].id != QG_NONE) return true;
    return false;
}

/* Returns whether a character could arrive at a goal that was snapped to `*place`, which this may
 * change to a better one. */
static bool settle_goal(const qg_compiled_filter *filter, qg_point goal, qg_place *place) {
    const qg_access *access = &filter->access;
    /* A shut door keeps a body a radius away, as a wall does, and a goal beside it is reached from
     * there. */
    if (!access->all_open && qg_closure_of(access, place->id) == QG_NEAR_SHUT_DOOR &&
        qg_is_at(access, *place, goal, QG_ALLOW_CLOSED)) {
        const qg_place beside = qg_snap(access, goal, QG_SKIP_CLOSED);
        if (beside.id != QG_NONE && qg_is_at(access, beside, goal, QG_SKIP_CLOSED)) *place = beside;
        return true;
    }
    if (qg_is_at(access, *place, goal, QG_ALLOW_CLOSED)) return true;
    if (filter->goal_radius == 0) return false;
    /* A goal inside a statue can still be approached, so the radius is measured from the goal
     * itself. It is lowered to the floor only if a body on that floor would be level with it. */
    const double above = (goal.y - place->at.y) * access->map->scale.cell;
    if (above >= 0 && above <= (double)access->map->settings.height) goal.y = place->at.y;
    place->at = goal;
    return true;
}

/* Gives the search its goals, from the caller's. It must have its filter and start already. */
static void snap_goals(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    qg_search *search = &finder->search;
    search->goals.count = finder->given.count - 1;
    bool can_arrive = false;
    for (uint32_t i = 0; i < search->goals.count; i++) {
        qg_place *place = &search->goals.items[i];
        *place = snap_goal(query, given_point(query, i + 1));
        if (place->id == QG_NONE) continue;
        /* A goal at which no character can arrive counts only while there is no other kind. */
        if (settle_goal(&search->filter, given_point(query, i + 1), place)) {
            for (uint32_t k = 0; !can_arrive && k < i; k++) search->goals.items[k] = QG_NOWHERE;
            can_arrive = true;
        } else if (can_arrive) {
            *place = QG_NOWHERE;
        }
    }
    finder->misses_goals = !can_arrive;
    if (!finder->meets_unloaded || search->start.id == QG_NONE || has_goal(search)) return;
    /* No goal is on the mesh, but some are in land that is not loaded, so head toward those. */
    qg_reachability reach = qg_reachability_from(&search->filter, search->start.id, &query->sccs);
    qg_nearest_search nearest = qg_reachable_nearest_search(&reach);
    for (uint32_t i = 0; i < search->goals.count; i++)
        try_substitute_goal(query, &nearest, given_point(query, i + 1), i);
}

static void snap_ends(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    qg_search *search = &finder->search;
    finder->has_substitute_goal = finder->meets_unloaded = false;
    search->start = qg_snap(&search->filter.access, given_point(query, 0), QG_ALLOW_CLOSED);
    snap_goals(query);
    finder->meets_unloaded |=
        search->start.id == QG_NONE &&
        qg_is_in_unloaded_land(query->world, given_point(query, 0), QG_NOWHERE);
}

/* True if loading more land could change the result of a search that has just ended. */
static bool unloaded_land_may_matter(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    const qg_search *search = &finder->search;
    if (search->filter.access.world->unloaded_count == 0) return false;
    if (finder->status == QG_PATH_PARTIAL) {
        qg_reachability reach =
            qg_reachability_from(&search->filter, search->start.id, &query->sccs);
        return finder->meets_unloaded || qg_may_reach_unloaded_land(&reach);
    }
    for (uint32_t i = 1; i < finder->given.count; i++)
        if (qg_unloaded_land_may_be_cheaper(&search->filter, search->start.at,
                                            given_point(query, i), search->best_end.cost))
            return true;
    return false;
}

/* ---- Running a search ---- */

/* Starts the search if both ends are on the mesh. If memory runs out, the query's arena is marked
 * as failed. */
static void start_search(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    qg_search *search = &finder->search;
    finder->revision = query->world->revision;
    finder->status =
        has_goal(search) && search->start.id != QG_NONE ? QG_PATH_SEARCHING : QG_PATH_FAILED;
    search->phase = QG_SEARCH_DONE;
    query->keep_snapshot = finder->status == QG_PATH_SEARCHING;
    if (finder->status != QG_PATH_SEARCHING) return;
    if (qg_reserve_polygon_records(query))
        qg_planner_start(&finder->plan);
    else
        query->memory.failed = true;
}

/* True if the result can be returned, though the world may have changed during the search. A
 * complete path is valid if it is still passable. */
static bool result_is_valid(const qg_query *query) {
    const qg_pathfinder *finder = query->pathfinder;
    if (!query->kept_snapshot) return true;
    /* The change may have opened a way, so a partial path gets one more try. It gets no more, or a
     * world that changes all the time would never get an answer. */
    if ((finder->search.is_partial || finder->has_substitute_goal) && !finder->restarted)
        return false;
    qg_compiled_filter now = finder->search.filter;
    qg_refresh_filter(&now, query->world);
    return qg_route_polygons_exist(&finder->route, 0, query->world->map, finder->revision) &&
           qg_route_is_open(&finder->route, 0, &now.access);
}

static void restart_search(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    finder->restarted = true;
    qg_release_kept_snapshot(query);
    qg_refresh_filter(&finder->search.filter, query->world);
    finder->compiled.revision = 0;
    snap_ends(query);
    start_search(query);
}

static bool finish_search(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    if (!qg_build_path_points(query)) return false;
    const bool is_partial = finder->search.is_partial || finder->misses_goals;
    finder->status = is_partial ? QG_PATH_PARTIAL : QG_PATH_COMPLETE;
    finder->meets_unloaded = unloaded_land_may_matter(query);
    qg_release_kept_snapshot(query);
    return true;
}

/* Runs at most `budget` steps, and builds the path if the search ends within them. */
static qg_status run_search(qg_query *query, uint32_t budget, qg_error *err) {
    qg_pathfinder *finder = query->pathfinder;
    qg_search *search = &finder->search;
    while (finder->status == QG_PATH_SEARCHING) {
        budget = qg_planner_run(&finder->plan, budget);
        if (query->memory.failed) return abandon_search(query, err);
        if (search->phase != QG_SEARCH_DONE) break;
        if (!qg_planner_read_route(&finder->plan, &finder->route))
            return abandon_search(query, err);
        if (!result_is_valid(query))
            restart_search(query);
        else if (!finish_search(query))
            return abandon_search(query, err);
    }
    return QG_OK;
}

static qg_status run_to_the_end(qg_query *query, qg_error *err) {
    qg_status status = QG_OK;
    while (status == QG_OK && query->pathfinder->status == QG_PATH_SEARCHING)
        status = run_search(query, UINT32_MAX, err);
    return status;
}

qg_status qg_plan(qg_query *query, qg_place start, qg_place goal, const qg_filter *filter,
                  qg_error *err) {
    qg_pathfinder *finder = query->pathfinder;
    reset_search(query);
    const qg_status status = set_filter(query, filter, err);
    if (status != QG_OK) return status;
    finder->search.start = start;
    if (qg_has_margins(&finder->search.filter)) finder->compiled.revision = 0;
    finder->search.filter.source.wall_margin = finder->search.filter.source.drop_margin = 0;
    if (!QG_APPEND(&query->memory, &finder->search.goals, goal)) return abandon_search(query, err);
    start_search(query);
    return run_to_the_end(query, err);
}

qg_status qg_search_outward(qg_query *query, qg_place start, double max_cost,
                            const qg_filter *filter, qg_error *err) {
    qg_search *search = &query->pathfinder->search;
    reset_search(query);
    const qg_status status = set_filter(query, filter, err);
    if (status != QG_OK) return status;
    if (!qg_reserve_polygon_records(query)) return abandon_search(query, err);
    search->filter.max_cost = max_cost;
    query->pathfinder->compiled.revision = 0;
    search->start = start;
    search->heuristic = (qg_heuristic){0};
    search->target_is_reachable = false;
    qg_search_clear(search);
    qg_search_restart(search);
    qg_search_add_root(search, start, 0);
    search->steps += qg_search_drain(search);
    search->phase = QG_SEARCH_IDLE;
    return query->memory.failed ? abandon_search(query, err) : QG_OK;
}

qg_status qg_begin_plan(qg_query *query, qg_place start, qg_point goal, const qg_filter *filter,
                        qg_error *err) {
    qg_pathfinder *finder = query->pathfinder;
    qg_search *search = &finder->search;
    reset_search(query);
    const qg_status status = set_filter(query, filter, err);
    if (status != QG_OK) return status;
    if (!QG_RESERVE(&query->memory, &search->goals, 1) ||
        !QG_RESERVE(&query->memory, &finder->given, 2))
        return abandon_search(query, err);
    finder->given.items[finder->given.count++] =
        qg_point_to_metres(query->world->map->scale, start.at);
    finder->given.items[finder->given.count++] = qg_point_to_metres(query->world->map->scale, goal);
    search->start = start;
    snap_goals(query);
    start_search(query);
    return query->memory.failed ? abandon_search(query, err) : QG_OK;
}

qg_status qg_continue_plan(qg_query *query, uint32_t budget, qg_error *err) {
    return budget == UINT32_MAX ? run_to_the_end(query, err) : run_search(query, budget, err);
}

/* Checks a caller's trip, and gives the search its filter, start and goals. */
static qg_status read_trip(qg_query *query, qg_vec3 start, const qg_vec3 *goals, size_t goal_count,
                           const qg_filter *filter, qg_error *err) {
    if (!query) return QG_FAIL(err, QG_ERR_ARGUMENT, "query is NULL");
    reset_search(query);
    qg_status status = qg_check_call(query, start, "start", err);
    if (status != QG_OK) return status;
    if (!goals || goal_count == 0) return QG_FAIL(err, QG_ERR_ARGUMENT, "there are no goals");
    qg_search *search = &query->pathfinder->search;
    status = set_filter(query, filter, err);
    if (status != QG_OK) return status;
    if (!QG_RESERVE(&query->memory, &search->goals, goal_count) ||
        !QG_RESERVE(&query->memory, &query->pathfinder->given, goal_count + 1))
        return abandon_search(query, err);
    query->pathfinder->given.items[query->pathfinder->given.count++] = start;
    for (size_t i = 0; i < goal_count; i++) {
        status = qg_check_point(goals[i], "goal", err);
        if (status != QG_OK) return status;
        query->pathfinder->given.items[query->pathfinder->given.count++] = goals[i];
    }
    snap_ends(query);
    return QG_OK;
}

/* Returns how many metres snapping moved the caller's point `index`, to `place`. */
static float distance_moved(const qg_query *query, uint32_t index, qg_place place) {
    if (index >= query->pathfinder->given.count) return 0;
    return (float)(qg_distance(given_point(query, index), place.at) *
                   query->world->map->scale.cell);
}

static qg_status write_path(const qg_query *query, qg_path *path, qg_error *err) {
    const qg_pathfinder *finder = query->pathfinder;
    qg_path full = {.status = finder->status, .steps = finder->search.steps};
    full.meets_unloaded = finder->meets_unloaded && finder->status != QG_PATH_SEARCHING;
    if (qg_has_path(query)) {
        full.point_count = finder->points.count;
        full.points = finder->points.items;
        full.moves = finder->moves.items;
        full.length = (float)finder->length;
        full.cost = (float)finder->cost;
        full.goal = qg_goal_of_path(query);
        full.start_moved = distance_moved(query, 0, finder->search.start);
        if (!finder->has_substitute_goal)
            full.goal_moved =
                distance_moved(query, 1 + full.goal, finder->search.goals.items[full.goal]);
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
    if (query->pathfinder->search.phase == QG_SEARCH_IDLE)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "no search has begun: call qg_search_begin() first");
    qg_status status = qg_query_refresh(query, err);
    if (status == QG_OK) status = run_search(query, budget, err);
    return status == QG_OK ? write_path(query, path, err) : status;
}

qg_status qg_find_path_to_any(qg_query *query, qg_vec3 start, const qg_vec3 *goals,
                              size_t goal_count, const qg_filter *filter, qg_path *path,
                              qg_error *err) {
    qg_status status = qg_search_begin(query, start, goals, goal_count, filter, err);
    if (status == QG_OK) status = run_to_the_end(query, err);
    if (status == QG_OK) return write_path(query, path, err);
    if (query) (void)write_path(query, path, NULL); /* so that no stale points are left in it */
    return status;
}

qg_status qg_find_path(qg_query *query, qg_vec3 start, qg_vec3 goal, const qg_filter *filter,
                       qg_path *path, qg_error *err) {
    return qg_find_path_to_any(query, start, &goal, 1, filter, path, err);
}

/* Sets `*reachable`, which starts as false, for the trip that read_trip() has prepared. */
static qg_status decide_reach(qg_query *query, bool *reachable, qg_error *err) {
    qg_pathfinder *finder = query->pathfinder;
    qg_search *search = &finder->search;
    if (search->start.id == QG_NONE || finder->misses_goals) return QG_OK;
    /* The connectivity usually answers without a search. Its "no" is always final. */
    if (search->filter.goal_radius == 0) {
        qg_reachability reach =
            qg_reachability_from(&search->filter, search->start.id, &query->sccs);
        *reachable = qg_may_reach(&reach, search->goals.items[0].id);
        finder->meets_unloaded =
            !*reachable && query->world->unloaded_count > 0 && qg_may_reach_unloaded_land(&reach);
        if (!*reachable || qg_reachability_is_certain(&search->filter)) return QG_OK;
    }
    start_search(query);
    /* After a "no", only the whole search can tell whether land that is not loaded matters. */
    if (!query->memory.failed && qg_planner_decide_reach(&finder->plan, reachable) &&
        (*reachable || query->world->unloaded_count == 0))
        return QG_OK;
    const qg_status status = run_to_the_end(query, err);
    *reachable = finder->status == QG_PATH_COMPLETE;
    return status;
}

qg_status qg_can_reach(qg_query *query, qg_vec3 start, qg_vec3 goal, const qg_filter *filter,
                       bool *reachable, qg_error *err) {
    if (!reachable) return QG_FAIL(err, QG_ERR_ARGUMENT, "reachable is NULL");
    *reachable = false;
    qg_status status = read_trip(query, start, &goal, 1, filter, err);
    if (status != QG_OK) return status;
    status = decide_reach(query, reachable, err);
    if (status == QG_OK && !*reachable && query->pathfinder->meets_unloaded)
        status = QG_FAIL(err, QG_ERR_UNLOADED, "there is no way through the land that is loaded");
    reset_search(query);
    return status;
}

qg_status qg_warm_filter(qg_query *query, const qg_filter *filter, qg_vec3 low, qg_vec3 high,
                         qg_error *err) {
    if (!query) return QG_FAIL(err, QG_ERR_ARGUMENT, "query is NULL");
    reset_search(query);
    qg_pathfinder *finder = query->pathfinder;
    qg_status status = qg_check_call(query, low, "low", err);
    if (status == QG_OK) status = qg_check_point(high, "high", err);
    if (status == QG_OK) status = set_filter(query, filter, err);
    if (status != QG_OK) return status;
    if (low.x > high.x || low.z > high.z)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "low is beyond high, in x or in z");
    const qg_point a = qg_point_from_metres(query->world->map->scale, low);
    const qg_point b = qg_point_from_metres(query->world->map->scale, high);
    qg_planner_warm(&finder->plan, qg_tiles_around((qg_rounded_box){a, b, 0}));
    return query->memory.failed ? abandon_search(query, err) : QG_OK;
}

/* ---- More about the last path ---- */

bool qg_path_crossing(const qg_query *query, size_t leg, qg_crossing *crossing) {
    for (uint32_t i = 0;
         query && qg_has_path(query) && i < query->pathfinder->route.crossings.count; i++) {
        const qg_route_crossing *planned = &query->pathfinder->route.crossings.items[i];
        if (planned->leg == leg)
            return qg_write_crossing_track(query->world->owner, planned,
                                           &query->pathfinder->search.filter.abilities, crossing);
    }
    return false;
}

size_t qg_path_polygons(const qg_query *query, qg_polygon_id *polygons, size_t capacity) {
    if (!query || !qg_has_path(query)) return 0;
    const qg_index_list *ids = &query->pathfinder->route.polygons;
    const qg_map *map = query->world->map;
    size_t count = 0;
    for (uint32_t i = 0; i < ids->count; i++) {
        const uint32_t id = ids->items[i];
        /* The two stretches that meet at a waypoint (margin.h) both list its polygon. */
        if (i > 0 && id == ids->items[i - 1]) continue;
        if (count++ >= capacity || !polygons) continue;
        polygons[count - 1] = qg_polygon_unchanged_since(map, id, query->pathfinder->revision)
                                  ? qg_polygon_handle(map, id)
                                  : 0;
    }
    return count;
}
