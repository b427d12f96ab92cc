#include "query/flood.h"

static bool touches(qg_circle circle, qg_point a, qg_point b) {
    if (circle.radius == HUGE_VAL) return true;
    const qg_point nearest = qg_lerp(a, b, qg_nearest_fraction(a, b, circle.centre));
    return qg_plan_distance2(nearest, circle.centre) <= circle.radius * circle.radius;
}

void qg_flood_portals(const qg_access *access, uint32_t id, qg_circle within, qg_marks *marks) {
    const qg_site *site = qg_site_of(access->map, id);
    const uint32_t *first = site->first_portal + (id - site->first_id);
    for (const qg_portal *p = site->portals + first[0]; p < site->portals + first[1]; p++)
        if (!qg_is_marked(marks, p->to) && qg_may_step(access, id, p->to) &&
            touches(within, qg_tile_point(site->tile, p->ax, p->az),
                    qg_tile_point(site->tile, p->bx, p->bz)))
            qg_mark(marks, p->to);
}

static bool leads_within(const qg_rules *rules, const qg_arc *arc, qg_circle within) {
    qg_gate gate;
    return qg_arc_is_open(rules, arc, &gate) &&
           touches(within, qg_gate_from(&gate, gate.range.low),
                   qg_gate_from(&gate, gate.range.high)) &&
           touches(within, qg_gate_to(&gate, gate.range.low), qg_gate_to(&gate, gate.range.high));
}

void qg_flood_links(const qg_rules *rules, uint32_t id, qg_circle within, qg_marks *marks,
                    qg_key_list *taken, qg_arena *arena) {
    if (rules->moves == 0) return;
    const qg_arc_span spans[2] = {qg_baked_arcs(rules->access.map, id),
                                  qg_added_arcs(rules->access.world, id)};
    for (const qg_arc_span *span = spans; span < spans + 2; span++)
        for (uint32_t i = 0; i < span->count; i++) {
            const qg_arc *arc = &span->arcs[i];
            if ((!taken && qg_is_marked(marks, arc->to)) || !leads_within(rules, arc, within))
                continue;
            qg_mark(marks, arc->to);
            if (taken) (void)QG_APPEND(arena, taken, qg_key(arc->to, id));
        }
}
