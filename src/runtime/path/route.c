/* route.c: the search tried only a few points of each transition. With the corridor fixed, the cost
 * is a convex function of where the transitions are crossed, so each crossing in turn slides to its
 * best place between its neighbours, until none gains. A funnel from each side prices every place
 * exactly. */
#include "runtime/path/route.h"

#include "runtime/moves/traversal.h"

#define GOLDEN 0.3819660112501051
#define PRECISION 0.02  /* cells along a transition */
#define WORTHWHILE 0.01 /* cells that a sweep must gain, for another to follow */

enum { MOST_SWEEPS = 12 };

qg_stretch qg_route_stretch(const qg_route *route, uint32_t index) {
    qg_stretch stretch = {0, route->corridor.count - 1, route->start, route->end};
    if (index > 0) {
        const qg_pass *before = &route->passes.items[index - 1];
        stretch.first = before->last + 1;
        stretch.from = qg_transition_to(&before->transition, before->across);
    }
    if (index < route->passes.count) {
        const qg_pass *after = &route->passes.items[index];
        stretch.last = after->last;
        stretch.to = qg_transition_from(&after->transition, after->across);
    }
    return stretch;
}

static bool came_by_transition(const qg_label *labels, uint32_t i) {
    return labels[i].parent != QG_NONE && labels[i].landing != labels[labels[i].parent].landing;
}

bool qg_route_read(qg_route *route, const qg_search *search) {
    const qg_label *labels = search->labels.items;
    uint32_t polygons = 0, passes = 0;
    for (uint32_t i = search->ending.label; i != QG_NONE; i = labels[i].parent) {
        polygons++;
        passes += came_by_transition(labels, i);
    }
    route->corridor.count = route->passes.count = 0;
    if (!QG_RESERVE(search->memory, &route->corridor, polygons) ||
        !QG_RESERVE(search->memory, &route->passes, passes))
        return false;
    route->start = search->start.at;
    route->end = search->ending.at;
    route->corridor.count = polygons;
    route->passes.count = passes;
    for (uint32_t i = search->ending.label; i != QG_NONE; i = labels[i].parent) {
        route->corridor.items[--polygons] = labels[i].polygon;
        if (!came_by_transition(labels, i)) continue;
        const qg_landing landing = search->landings.items[labels[i].landing];
        route->passes.items[--passes] = (qg_pass){search->transitions.items[landing.transition],
                                                  landing.across, polygons - 1, QG_NONE};
    }
    return true;
}

/* A transition, and the walks to it from both sides. */
typedef struct slider {
    const qg_transition *transition;
    const qg_bend *bends;
    qg_funnel before, after;
    double rate_before, rate_after;
} slider;

static double cost_at(const slider *s, double across) {
    return s->rate_before *
               qg_funnel_cost(s->bends, s->before, 1, qg_transition_from(s->transition, across)) +
           qg_transition_cost(s->transition, across) +
           s->rate_after *
               qg_funnel_cost(s->bends, s->after, 1, qg_transition_to(s->transition, across));
}

typedef struct trial {
    double across, cost;
} trial;

/* Tries one place. The cost is convex, so the dearer of it and the best so far bounds the range. */
static void narrow(const slider *s, qg_range *range, trial *best, double across) {
    if (across == best->across || across < range->low || across > range->high) return;
    trial loser = {across, cost_at(s, across)};
    if (loser.cost < best->cost) {
        const trial winner = loser;
        loser = *best;
        *best = winner;
    }
    *(loser.across < best->across ? &range->low : &range->high) = loser.across;
}

/* Tries the straight aim and its two neighbours, which mostly settles it; then golden sections. */
static trial cheapest(const slider *s, trial best) {
    qg_range range = s->transition->range;
    const double step = PRECISION / qg_fmax(qg_transition_width(s->transition), PRECISION);
    const uint32_t before =
        qg_funnel_tangent(s->bends, s->before, qg_transition_from(s->transition, best.across));
    const uint32_t after =
        qg_funnel_tangent(s->bends, s->after, qg_transition_to(s->transition, best.across));
    narrow(s, &range, &best,
           qg_transition_aim(s->transition, qg_bend_point(&s->bends[before]),
                             qg_bend_point(&s->bends[after])));
    narrow(s, &range, &best, best.across - step);
    narrow(s, &range, &best, best.across + step);
    while (range.high - range.low > 3 * step) {
        const double far =
            best.across - range.low > range.high - best.across ? range.low : range.high;
        narrow(s, &range, &best, qg_mix(best.across, far, GOLDEN));
    }
    return best;
}

/* Moves one crossing to its best place, and returns the gain. */
static double slide(qg_route *route, uint32_t index, const qg_compiled_filter *rules,
                    qg_bend_list *bends) {
    const qg_map *map = rules->access.map;
    const uint32_t *corridor = route->corridor.items;
    const qg_stretch a = qg_route_stretch(route, index), b = qg_route_stretch(route, index + 1);
    qg_pass *pass = &route->passes.items[index];
    slider s = {.transition = &pass->transition,
                .bends = bends->items,
                .rate_before = qg_rate_of(rules, corridor[a.last]),
                .rate_after = qg_rate_of(rules, corridor[b.first])};
    bends->count = 0;
    s.before = qg_funnel_through(bends, map, corridor, a.first, a.last, a.from);
    s.after = qg_funnel_through(bends, map, corridor, b.last, b.first, b.to);
    const trial now = {pass->across, cost_at(&s, pass->across)}, best = cheapest(&s, now);
    pass->across = best.across;
    return now.cost - best.cost;
}

void qg_route_tighten(qg_route *route, const qg_compiled_filter *rules, qg_bend_list *bends) {
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        double gain = 0;
        for (uint32_t i = route->passes.count; i-- > 0;) gain += slide(route, i, rules, bends);
        if (gain < WORTHWHILE || route->passes.count == 1) return;
    }
}

bool qg_route_is_open(const qg_route *route, uint32_t first, const qg_access *access) {
    const uint32_t *corridor = route->corridor.items;
    for (uint32_t i = 0; i < route->passes.count; i++) {
        const qg_pass *pass = &route->passes.items[i];
        if (pass->last < first || pass->transition.link == 0) continue;
        const qg_link *link = qg_world_link(access->world, pass->transition.link);
        if (!link || qg_is_switched_off(&access->world->links_off, link->user_id) ||
            !qg_is_open(access, corridor[pass->last + 1]))
            return false;
    }
    for (uint32_t i = first + 1; i < route->corridor.count; i++)
        if (!qg_may_step(access, corridor[i - 1], corridor[i])) return false;
    return true;
}

bool qg_cross_pass(const qg_snapshot *world, const qg_pass *pass, const qg_abilities *can,
                   qg_crossing *crossing) {
    const qg_link *link = qg_world_link(world, pass->transition.link);
    if (!link) return false;
    qg_link_cross(link, pass->transition.move, pass->across, world->map->scale, can, crossing);
    crossing->link = pass->transition.link;
    return true;
}
