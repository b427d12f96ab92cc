/* safe_place.c: qg_find_safe_place(), which checks a saved position when a character logs in, and
 * moves it if it is no longer safe.
 *
 * A place is safe if it is on open ground. If a spawn point is given, the character must also be
 * able to go there and come back, or it could appear in a pit, or on a ledge that it was never
 * meant to reach. That means the spawn's strongly connected component. Where the filter or the
 * world makes the connectivity inexact, two flood fills decide instead. */
#include "base/error.h"
#include "runtime/query/flood.h"
#include "runtime/query/query.h"
#include "runtime/query/separation.h"
#include "runtime/query/unloaded.h"

#define SAFE_PLACE_SIZE_V1 (offsetof(qg_safe_place, spot) + sizeof(qg_spot))

typedef struct safety_test {
    const qg_compiled_filter *filter;
    uint32_t spawn; /* a polygon, or QG_NONE */
    /* These are the polygons joined to the spawn, or NULL to ask the connectivity. */
    const qg_sparse_set *joined;
    qg_sparse_set *sccs; /* scratch */
} safety_test;

static bool is_safe(const void *context, uint32_t id) {
    const safety_test *test = context;
    const qg_access *access = &test->filter->access;
    if (!qg_is_open(access, id)) return false;
    if (test->spawn == QG_NONE) return true;
    if (test->joined) return qg_sparse_set_has(test->joined, id);
    if (test->filter->moves == 0)
        return qg_island_of(access->map, id) == qg_island_of(access->map, test->spawn);
    return qg_scc_of(access->world, id) == qg_scc_of(access->world, test->spawn);
}

/* True if a polygon is safe, or may be cut off from the spawn only by land that is not loaded. */
static bool may_be_safe(const void *context, uint32_t id) {
    const safety_test *test = context;
    if (is_safe(test, id)) return true;
    if (test->filter->access.world->unloaded_count == 0 || !qg_is_open(&test->filter->access, id))
        return false;
    qg_reachability reach = qg_reachability_from(test->filter, id, test->sccs);
    return qg_may_reach_unloaded_land(&reach);
}

/* True if loading more land could change the answer. `found` is the nearest place that may be
 * safe. */
static bool depends_on_unloaded_land(const safety_test *test, qg_point saved, qg_place found) {
    const qg_snapshot *world = test->filter->access.world;
    if (found.id == QG_NONE) return world->unloaded_count > 0;
    const double distance = qg_plan_distance(saved, found.at);
    return !is_safe(test, found.id) ||
           (distance > 1 && qg_is_unloaded(world, (qg_rounded_box){saved, saved, distance}));
}

/* Snaps the spawn point, and marks what is joined to it if the connectivity cannot tell. */
static qg_status set_spawn(qg_query *query, const qg_vec3 *spawn, safety_test *test,
                           qg_error *err) {
    const qg_access *access = &test->filter->access;
    const qg_status status = qg_check_point(*spawn, "spawn", err);
    if (status != QG_OK) return status;
    const qg_point p = qg_point_from_metres(access->map->scale, *spawn);
    const qg_place place = qg_snap(access, p, QG_SKIP_CLOSED);
    if (qg_is_in_unloaded_land(access->world, p, place))
        return QG_FAIL(err, QG_ERR_UNLOADED, "spawn is in land that is not loaded");
    test->spawn = place.id;
    test->sccs = &query->sccs;
    if (test->spawn == QG_NONE)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "spawn (%g, %g, %g) is nowhere near open ground",
                       (double)spawn->x, (double)spawn->y, (double)spawn->z);
    if (qg_connectivity_is_exact(test->filter) &&
        !(test->filter->moves & query->world->added_moves))
        return QG_OK;
    test->joined = &query->polygons;
    return qg_mark_reachable(query, test->filter, test->spawn, QG_THERE_AND_BACK)
               ? QG_OK
               : qg_query_out_of_memory(query, err);
}

qg_status qg_find_safe_place(qg_query *query, qg_vec3 saved, const qg_vec3 *spawn,
                             const qg_filter *filter, qg_safe_place *place, qg_error *err) {
    qg_compiled_filter compiled;
    safety_test test = {&compiled, QG_NONE, NULL, NULL};
    qg_status status = qg_check_call(query, saved, "saved", err);
    if (status == QG_OK) status = qg_compile_filter(&compiled, query->world, filter, err);
    if (status == QG_OK && spawn) status = set_spawn(query, spawn, &test, err);
    if (status != QG_OK) return status;
    const qg_map *map = compiled.access.map;
    const qg_point p = qg_point_from_metres(map->scale, saved);
    /* First look for ground directly at the saved position. */
    qg_access underfoot = compiled.access;
    underfoot.reach = 0;
    underfoot.rise = qg_fmax(compiled.abilities.step, QG_HEIGHT_UNITS * map->scale.height_unit);
    qg_nearest_search nearest = {.wanted = may_be_safe,
                                 .context = &test,
                                 .bounds = query->world->connectivity->bounds,
                                 .by_storey = true,
                                 .found = QG_NOWHERE,
                                 .score = HUGE_VAL};
    nearest.found = qg_snap(&underfoot, p, QG_SKIP_CLOSED);
    if (qg_is_in_unloaded_land(query->world, p, nearest.found))
        return QG_FAIL(err, QG_ERR_UNLOADED, "saved is in land that is not loaded");
    qg_safe_place full = {.on_mesh = nearest.found.id != QG_NONE};
    /* If there is none, or it is not safe, take the nearest place that may be. */
    full.moved = !full.on_mesh || !is_safe(&test, nearest.found.id);
    if (full.moved) {
        /* The floor that the position is over comes before a nearer one behind a wall. */
        nearest.found = qg_snap(&compiled.access, p, QG_SKIP_CLOSED);
        const bool is_own_floor =
            nearest.found.id != QG_NONE && is_safe(&test, nearest.found.id) &&
            qg_separation_of(&compiled.access, nearest.found, p, QG_SKIP_CLOSED) <= QG_AT_A_WALL;
        if (!is_own_floor && !qg_find_nearest(&nearest, map, p)) nearest.found = QG_NOWHERE;
    }
    if (depends_on_unloaded_land(&test, p, nearest.found))
        return QG_FAIL(err, QG_ERR_UNLOADED,
                       "land that is not loaded may hold a nearer place, or join one to the spawn");
    full.spot = qg_spot_near(map, nearest.found, saved);
    return qg_write_struct(place, &full, sizeof full, SAFE_PLACE_SIZE_V1, "place", err);
}
