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
    const qg_link_context *context;
    qg_walk_node nodes[MAX_NODES];
    uint32_t count;
    uint64_t open; /* a bit for each node that has not been expanded */
    qg_point goal;
    uint32_t goal_polygon;
    double limit;
    uint8_t areas[2];     /* those that it may enter */
    bool may_leave_range; /* of the clearance, beyond which nothing may be read */
} search;

/* Returns the index of a polygon's node, or `count`. The context's table is never cleared, so an
 * entry counts only if its node agrees. */
static uint32_t find_node(const search *s, uint32_t polygon) {
    const uint32_t i = s->context->walk_nodes[polygon];
    return i < s->count && s->nodes[i].polygon == polygon ? i : s->count;
}

static void set_node(search *s, uint32_t i, qg_walk_node node) {
    s->nodes[i] = node;
    s->context->walk_nodes[node.polygon] = (uint8_t)i;
    s->open |= UINT64_C(1) << i;
    s->count += i == s->count;
}

static const qg_walk_node *take_best(search *s) {
    uint32_t best = qg_lowest_bit(s->open);
    for (uint64_t bits = s->open & (s->open - 1); bits; bits &= bits - 1) {
        const uint32_t i = qg_lowest_bit(bits);
        best = s->nodes[i].estimate < s->nodes[best].estimate ? i : best;
    }
    s->open &= ~(UINT64_C(1) << best);
    return &s->nodes[best];
}

/* Returns the length of the walk if this reaches the goal's polygon, and otherwise HUGE_VAL. */
static double expand(search *s, const qg_walk_node *here) {
    const qg_link_context *context = s->context;
    const qg_tile_instance *instance = qg_instance_of(context->map, here->polygon);
    const qg_portal_span portals = qg_instance_portals(instance, here->polygon);
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        const uint32_t i = find_node(s, p->to);
        if (i < s->count ? !(s->open >> i & 1) : i == MAX_NODES) continue;
        const qg_point at =
            best_crossing(qg_tile_point(instance->tile, p->ax, p->az),
                          qg_tile_point(instance->tile, p->bx, p->bz), here->at, s->goal);
        const double walked = here->walked + qg_plan_distance(here->at, at),
                     estimate = walked + qg_plan_distance(at, s->goal);
        if (estimate > s->limit || (i < s->count && estimate >= s->nodes[i].estimate) ||
            (s->may_leave_range && !qg_point_is_in_range(context, at)))
            continue;
        if (p->to == s->goal_polygon) return estimate;
        const uint8_t area = qg_facts_of(context, p->to)->area;
        if (area == s->areas[0] || area == s->areas[1])
            set_node(s, i, (qg_walk_node){at, walked, estimate, p->to});
    }
    return HUGE_VAL;
}

double qg_short_walk(const qg_link_context *context, uint32_t from, qg_point a, uint32_t to,
                     qg_point b, double limit) {
    const double straight = qg_plan_distance(a, b);
    if (from == to || straight > limit) return straight;
    const qg_polygon_facts *start = qg_facts_of(context, from), *end = qg_facts_of(context, to);
    if (start->island != end->island) return HUGE_VAL;
    const qg_point middle = qg_lerp(a, b, 0.5), diagonal = {1, 0, 1};
    /* Only the nodes that are used are set, since most searches use few. */
    search s;
    s.context = context;
    s.open = s.count = 0;
    s.goal = b;
    s.goal_polygon = to;
    s.limit = limit;
    s.areas[0] = start->area;
    s.areas[1] = end->area;
    s.may_leave_range = !qg_point_is_in_range(context, qg_moved(middle, diagonal, limit / 2)) ||
                        !qg_point_is_in_range(context, qg_moved(middle, diagonal, -limit / 2));
    set_node(&s, 0, (qg_walk_node){a, 0, straight, from});
    double length = HUGE_VAL;
    while (s.open && length == HUGE_VAL) length = expand(&s, take_best(&s));
    return length;
}
