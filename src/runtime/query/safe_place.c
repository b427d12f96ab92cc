/* safe_place.c: where a character logs in. With a spawn, it must be able to go there and come back,
 * or it could wake in a pit, or on a ledge that it was never meant to reach. That is the spawn's
 * strong component, unless the filter or the world makes the connectivity inexact; then two floods
 * decide. */
#include "base/error.h"
#include "runtime/query/flood.h"
#include "runtime/query/query.h"
#include "runtime/query/unloaded.h"

#define SAFE_PLACE_SIZE_V1 (offsetof(qg_safe_place, spot) + sizeof(qg_spot))

typedef struct haven {
    const qg_compiled_filter *rules;
    uint32_t spawn; /* a polygon, or QG_NONE */
    const qg_sparse_set
        *joined;         /* the polygons joined to the spawn, or NULL to ask the connectivity */
    qg_sparse_set *sccs; /* scratch */
} haven;

static bool is_safe(const void *context, uint32_t id) {
    const haven *h = context;
    const qg_access *access = &h->rules->access;
    if (!qg_is_open(access, id)) return false;
    if (h->spawn == QG_NONE) return true;
    if (h->joined) return qg_sparse_set_has(h->joined, id);
    if (h->rules->moves == 0)
        return qg_island_of(access->map, id) == qg_island_of(access->map, h->spawn);
    return qg_scc_of(access->world, id) == qg_scc_of(access->world, h->spawn);
}

/* Safe, or perhaps only cut off from the spawn by land that is not loaded. */
static bool may_be_safe(const void *context, uint32_t id) {
    const haven *h = context;
    if (is_safe(h, id)) return true;
    if (h->rules->access.world->unloaded == 0 || !qg_is_open(&h->rules->access, id)) return false;
    qg_reach reach = qg_reach_from(h->rules, id, h->sccs);
    return qg_reaches_frontier(&reach);
}

/* Whether loading more land could give a nearer place than `found`, the nearest that may be safe.
 */
static bool is_in_doubt(const haven *h, qg_point saved, qg_place found) {
    const qg_snapshot *world = h->rules->access.world;
    if (found.id == QG_NONE) return world->unloaded > 0;
    const double distance = qg_plan_distance(saved, found.at);
    return !is_safe(h, found.id) ||
           (distance > 1 && qg_is_unloaded(world, (qg_zone){saved, saved, distance}));
}

static qg_status find_haven(qg_query *query, const qg_vec3 *spawn, haven *h, qg_error *err) {
    const qg_access *access = &h->rules->access;
    const qg_status status = qg_check_point(*spawn, "spawn", err);
    if (status != QG_OK) return status;
    const qg_point p = qg_point_from_metres(access->map->scale, *spawn);
    const qg_place place = qg_snap(access, p, QG_SKIP_CLOSED);
    if (qg_is_past_frontier(access->world, p, place))
        return QG_FAIL(err, QG_ERR_UNLOADED, "spawn is in land that is not loaded");
    h->spawn = place.id;
    h->sccs = &query->sccs;
    if (h->spawn == QG_NONE)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "spawn (%g, %g, %g) is nowhere near open ground",
                       (double)spawn->x, (double)spawn->y, (double)spawn->z);
    if (qg_connectivity_is_exact(h->rules) && !(h->rules->moves & query->world->added_moves))
        return QG_OK;
    h->joined = &query->polygons;
    return qg_mark_reachable(query, h->rules, h->spawn, QG_THERE_AND_BACK)
               ? QG_OK
               : qg_query_out_of_memory(query, err);
}

qg_status qg_find_safe_place(qg_query *query, qg_vec3 saved, const qg_vec3 *spawn,
                             const qg_filter *filter, qg_safe_place *place, qg_error *err) {
    qg_compiled_filter rules;
    haven h = {&rules, QG_NONE, NULL, NULL};
    qg_status status = qg_check_call(query, saved, "saved", err);
    if (status == QG_OK) status = qg_compile_filter(&rules, query->world, filter, err);
    if (status == QG_OK && spawn) status = find_haven(query, spawn, &h, err);
    if (status != QG_OK) return status;
    const qg_map *map = rules.access.map;
    const qg_point p = qg_point_from_metres(map->scale, saved);
    qg_access underfoot = rules.access;
    underfoot.reach = 0;
    underfoot.rise = qg_fmax(rules.can.step, QG_HEIGHT_UNITS * map->scale.height_unit);
    qg_hunt hunt = {may_be_safe, &h,         query->world->connectivity->bounds,
                    true,        QG_NOWHERE, HUGE_VAL};
    hunt.found = qg_snap(&underfoot, p, QG_SKIP_CLOSED);
    if (qg_is_past_frontier(query->world, p, hunt.found))
        return QG_FAIL(err, QG_ERR_UNLOADED, "saved is in land that is not loaded");
    qg_safe_place full = {.on_mesh = hunt.found.id != QG_NONE};
    full.moved = !full.on_mesh || !is_safe(&h, hunt.found.id);
    if (full.moved && !qg_hunt_nearest(&hunt, map, p)) hunt.found = QG_NOWHERE;
    if (is_in_doubt(&h, p, hunt.found))
        return QG_FAIL(err, QG_ERR_UNLOADED,
                       "land that is not loaded may hold a nearer place, or join one to the spawn");
    full.spot = qg_spot_near(map, hunt.found, saved);
    return qg_write_struct(place, &full, sizeof full, SAFE_PLACE_SIZE_V1, "place", err);
}
