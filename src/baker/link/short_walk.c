/* short_walk.c: is there a short walk between two points? Thinning asks this thousands of times of
 * points a few polygons apart, and only needs a walk that is really there, not the best. So this is
 * a small best-first search that crosses each portal where it looks most promising, and gives up
 * early. */
#include "baker/link/finder.h"

enum { MOST_VISITS = 48 };

/* The point of a portal through which the way from `a` to `b` is shortest. */
static qg_point best_crossing(qg_point right, qg_point left, qg_point a, qg_point b) {
    const double before = fabs(qg_turn(right, left, a)), after = fabs(qg_turn(right, left, b));
    const qg_point meets = before + after > 0 ? qg_lerp(a, b, before / (before + after)) : a;
    return qg_lerp(right, left, qg_nearest_fraction(right, left, meets));
}

typedef struct search {
    qg_visit visits[MOST_VISITS]; /* those before `done` have been expanded */
    uint32_t count, done;
} search;

/* The index of a polygon's visit, or `count`. */
static uint32_t find_visit(const search *s, uint32_t polygon) {
    uint32_t i = 0;
    while (i < s->count && s->visits[i].polygon != polygon) i++;
    return i;
}

static qg_visit take_best(search *s) {
    uint32_t best = s->done;
    for (uint32_t i = s->done + 1; i < s->count; i++)
        if (s->visits[i].estimate < s->visits[best].estimate) best = i;
    const qg_visit visit = s->visits[best];
    s->visits[best] = s->visits[s->done];
    s->visits[s->done++] = visit;
    return visit;
}

static void expand(const qg_finder *f, search *s, qg_visit here, qg_point goal, double limit) {
    const qg_tile_instance *instance = qg_instance_of(f->map, here.polygon);
    const uint32_t *first = instance->first_portal + (here.polygon - instance->first_id);
    for (const qg_portal *p = instance->portals + first[0]; p < instance->portals + first[1]; p++) {
        const uint32_t i = find_visit(s, p->to);
        if (i < s->done || i == MOST_VISITS) continue;
        const qg_point at =
            best_crossing(qg_tile_point(instance->tile, p->ax, p->az),
                          qg_tile_point(instance->tile, p->bx, p->bz), here.at, goal);
        const double walked = here.walked + qg_plan_distance(here.at, at),
                     estimate = walked + qg_plan_distance(at, goal);
        if (estimate > limit || (i < s->count && estimate >= s->visits[i].estimate) ||
            !qg_can_see(f, at))
            continue;
        s->visits[i] = (qg_visit){at, walked, estimate, p->to};
        s->count += i == s->count;
    }
}

double qg_short_walk(const qg_finder *f, uint32_t from, qg_point a, uint32_t to, qg_point b,
                     double limit) {
    const double straight = qg_plan_distance(a, b);
    if (from == to || straight > limit) return straight;
    if (qg_island_of(f->map, from) != qg_island_of(f->map, to)) return HUGE_VAL;
    search s;
    s.visits[0] = (qg_visit){a, 0, straight, from};
    for (s.count = 1, s.done = 0; s.done < s.count;) {
        const qg_visit here = take_best(&s);
        if (here.polygon == to) return here.estimate;
        expand(f, &s, here, b, limit);
    }
    return HUGE_VAL;
}
