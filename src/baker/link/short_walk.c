/* short_walk.c: tests whether there is a short walk between two points. Thinning asks this
 * thousands of times, of points a few polygons apart, and needs only a walk that exists, not the
 * best one. So this is a small best-first search over a fixed array, which crosses each portal
 * at its most promising point and gives up early. */
#include "baker/link/short_walk.h"

enum { MAX_NODES = 48 };

/* The point of a portal through which the way from `a` to `b` is shortest. */
static qg_point best_crossing(qg_point right, qg_point left, qg_point a, qg_point b) {
    const double before = fabs(qg_signed_area2(right, left, a)),
                 after = fabs(qg_signed_area2(right, left, b));
    const qg_point meets = before + after > 0 ? qg_lerp(a, b, before / (before + after)) : a;
    return qg_lerp(right, left, qg_nearest_fraction(right, left, meets));
}

typedef struct search {
    qg_walk_node nodes[MAX_NODES]; /* those before `done` have been expanded */
    uint32_t count, done;
    uint8_t areas[2]; /* those that it may enter */
} search;

/* The index of a polygon's node, or `count`. */
static uint32_t find_node(const search *s, uint32_t polygon) {
    uint32_t i = 0;
    while (i < s->count && s->nodes[i].polygon != polygon) i++;
    return i;
}

static qg_walk_node take_best(search *s) {
    uint32_t best = s->done;
    for (uint32_t i = s->done + 1; i < s->count; i++)
        if (s->nodes[i].estimate < s->nodes[best].estimate) best = i;
    const qg_walk_node node = s->nodes[best];
    s->nodes[best] = s->nodes[s->done];
    s->nodes[s->done++] = node;
    return node;
}

static void expand(const qg_link_context *context, search *s, qg_walk_node here, qg_point goal,
                   double limit) {
    const qg_tile_instance *instance = qg_instance_of(context->map, here.polygon);
    const qg_portal_span portals = qg_instance_portals(instance, here.polygon);
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        const uint32_t i = find_node(s, p->to);
        if (i < s->done || i == MAX_NODES) continue;
        const qg_point at =
            best_crossing(qg_tile_point(instance->tile, p->ax, p->az),
                          qg_tile_point(instance->tile, p->bx, p->bz), here.at, goal);
        const double walked = here.walked + qg_plan_distance(here.at, at),
                     estimate = walked + qg_plan_distance(at, goal);
        if (estimate > limit || (i < s->count && estimate >= s->nodes[i].estimate) ||
            !qg_point_is_in_range(context, at))
            continue;
        const uint8_t area = qg_area_of(context->map, p->to);
        if (area != s->areas[0] && area != s->areas[1]) continue;
        s->nodes[i] = (qg_walk_node){at, walked, estimate, p->to};
        s->count += i == s->count;
    }
}

double qg_short_walk(const qg_link_context *context, uint32_t from, qg_point a, uint32_t to,
                     qg_point b, double limit) {
    const double straight = qg_plan_distance(a, b);
    if (from == to || straight > limit) return straight;
    if (qg_island_of(context->map, from) != qg_island_of(context->map, to)) return HUGE_VAL;
    search s;
    s.areas[0] = qg_area_of(context->map, from);
    s.areas[1] = qg_area_of(context->map, to);
    s.nodes[0] = (qg_walk_node){a, 0, straight, from};
    for (s.count = 1, s.done = 0; s.done < s.count;) {
        const qg_walk_node here = take_best(&s);
        if (here.polygon == to) return here.estimate;
        expand(context, &s, here, b, limit);
    }
    return HUGE_VAL;
}
