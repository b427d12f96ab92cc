#include "runtime/query/flood.h"

static bool touches(qg_circle circle, qg_point a, qg_point b) {
    if (circle.radius == HUGE_VAL) return true;
    const qg_point nearest = qg_lerp(a, b, qg_nearest_fraction(a, b, circle.centre));
    return qg_plan_distance2(nearest, circle.centre) <= circle.radius * circle.radius;
}

void qg_flood_portals(const qg_access *access, uint32_t id, qg_circle within,
                      qg_sparse_set *marks) {
    const qg_tile_instance *instance = qg_instance_of(access->map, id);
    const uint32_t *first = instance->first_portal + (id - instance->first_id);
    for (const qg_portal *p = instance->portals + first[0]; p < instance->portals + first[1]; p++)
        if (!qg_sparse_set_has(marks, p->to) && qg_may_step(access, id, p->to) &&
            touches(within, qg_tile_point(instance->tile, p->ax, p->az),
                    qg_tile_point(instance->tile, p->bx, p->bz)))
            qg_sparse_set_add(marks, p->to);
}

static bool leads_within(const qg_compiled_filter *rules, const qg_arc *arc, qg_circle within) {
    qg_transition transition;
    return qg_arc_is_open(rules, arc, &transition) &&
           touches(within, qg_transition_from(&transition, transition.range.low),
                   qg_transition_from(&transition, transition.range.high)) &&
           touches(within, qg_transition_to(&transition, transition.range.low),
                   qg_transition_to(&transition, transition.range.high));
}

void qg_flood_links(const qg_compiled_filter *rules, uint32_t id, qg_circle within,
                    qg_sparse_set *marks, qg_key_list *taken, qg_arena *arena) {
    if (rules->moves == 0) return;
    const qg_arc_span spans[2] = {qg_baked_arcs(rules->access.map, id),
                                  qg_added_arcs(rules->access.world, id)};
    for (const qg_arc_span *span = spans; span < spans + 2; span++)
        for (uint32_t i = 0; i < span->count; i++) {
            const qg_arc *arc = &span->arcs[i];
            if ((!taken && qg_sparse_set_has(marks, arc->to)) || !leads_within(rules, arc, within))
                continue;
            qg_sparse_set_add(marks, arc->to);
            if (taken) (void)QG_APPEND(arena, taken, qg_key(arc->to, id));
        }
}
