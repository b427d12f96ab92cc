/* flood.c: the steps of a flood fill (flood.h), and qg_reachable_polygons(), which floods without a
 * limit. */
#include "runtime/query/flood.h"

#include "base/error.h"
#include "runtime/query/query.h"

static bool touches(qg_circle circle, qg_point a, qg_point b) {
    if (circle.radius == HUGE_VAL) return true;
    const qg_point nearest = qg_lerp(a, b, qg_nearest_fraction(a, b, circle.centre));
    return qg_plan_distance2(nearest, circle.centre) <= circle.radius * circle.radius;
}

void qg_flood_portals(const qg_access *access, uint32_t id, qg_circle within,
                      qg_sparse_set *marks) {
    const qg_tile_instance *instance = qg_instance_of(access->map, id);
    const qg_portal_span portals = qg_instance_portals(instance, id);
    for (const qg_portal *p = portals.first; p < portals.end; p++)
        if (!qg_sparse_set_has(marks, p->to) && qg_may_step(access, id, p->to) &&
            touches(within, qg_tile_point(instance->tile, p->ax, p->az),
                    qg_tile_point(instance->tile, p->bx, p->bz)))
            qg_sparse_set_add(marks, p->to);
}

static bool leads_within(const qg_compiled_filter *filter, const qg_arc *arc, qg_circle within) {
    qg_transition transition;
    return qg_arc_is_open(filter, arc, &transition) &&
           touches(within, qg_transition_from(&transition, transition.range.low),
                   qg_transition_from(&transition, transition.range.high)) &&
           touches(within, qg_transition_to(&transition, transition.range.low),
                   qg_transition_to(&transition, transition.range.high));
}

void qg_flood_links(const qg_compiled_filter *filter, uint32_t id, qg_circle within,
                    qg_sparse_set *marks, qg_key_list *taken, qg_arena *arena) {
    if (filter->moves == 0) return;
    const qg_arc_span spans[2] = {qg_baked_arcs(filter->access.map, id),
                                  qg_added_arcs(filter->access.world, id)};
    for (const qg_arc_span *span = spans; span < spans + 2; span++)
        for (uint32_t i = 0; i < span->count; i++) {
            const qg_arc *arc = &span->arcs[i];
            if ((!taken && qg_sparse_set_has(marks, arc->to)) || !leads_within(filter, arc, within))
                continue;
            qg_sparse_set_add(marks, arc->to);
            if (taken) (void)QG_APPEND(arena, taken, qg_key(arc->to, id));
        }
}

/* ---- Everything that a polygon leads to ---- */

static const qg_circle anywhere = {.radius = HUGE_VAL};

/* Floods over portals, and backward over `links`, which are sorted by their landing polygons. */
static void flood_back(const qg_access *access, const qg_key_list *links, qg_sparse_set *marks) {
    for (uint32_t i = 0; i < marks->count; i++) {
        const uint32_t id = marks->items[i];
        qg_flood_portals(access, id, anywhere, marks);
        for (uint32_t k = qg_lower_bound(links->items, links->count, qg_key(id, 0));
             k < links->count && qg_key_rank(links->items[k]) == id; k++)
            qg_sparse_set_add(marks, qg_key_index(links->items[k]));
    }
}

bool qg_mark_reachable(qg_query *query, const qg_compiled_filter *filter, uint32_t start,
                       qg_journey journey) {
    qg_sparse_set *marks = &query->polygons;
    qg_key_list *links = journey == QG_THERE_AND_BACK ? &query->keys : NULL;
    query->keys.count = 0;
    /* Flood outward from the start. For a round trip, note every link on the way. */
    qg_sparse_set_restart(marks, start);
    for (uint32_t i = 0; i < marks->count; i++) {
        qg_flood_portals(&filter->access, marks->items[i], anywhere, marks);
        qg_flood_links(filter, marks->items[i], anywhere, marks, links, &query->memory);
    }
    if (!links) return true;
    /* A second flood runs backward over those links alone, and so marks only what can be both
     * reached and returned from. */
    if (query->memory.failed || !qg_sort(links->items, links->count, &query->memory)) return false;
    qg_sparse_set_restart(marks, start);
    flood_back(&filter->access, links, marks);
    return true;
}

qg_status qg_reachable_polygons(qg_query *query, qg_spot start, qg_journey journey,
                                const qg_filter *filter, qg_polygon_id *polygons, size_t capacity,
                                size_t *count, qg_error *err) {
    if (!count || (!polygons && capacity > 0))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "polygons or count is NULL");
    *count = 0;
    if (journey > QG_THERE_AND_BACK)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "journey is %u; need QG_THERE or QG_THERE_AND_BACK",
                       journey);
    qg_compiled_filter compiled;
    qg_status status = qg_check_call(query, start.position, "start", err);
    if (status == QG_OK) status = qg_compile_filter(&compiled, query->world, filter, err);
    if (status != QG_OK) return status;
    const uint32_t first = qg_place_of(&compiled.access, start).id;
    if (first == QG_NONE) return QG_OK;
    if (journey == QG_THERE_AND_BACK && !qg_is_open(&compiled.access, first)) return QG_OK;
    if (!qg_mark_reachable(query, &compiled, first, journey))
        return qg_query_out_of_memory(query, err);
    for (uint32_t i = 0; i < query->polygons.count; i++) {
        const uint32_t id = query->polygons.items[i];
        if (!qg_is_open(&compiled.access, id)) continue;
        if (*count < capacity) polygons[*count] = qg_polygon_handle(compiled.access.map, id);
        ++*count;
    }
    return QG_OK;
}
