/* route.c: reads a route out of a search, tightens it, and checks it against a changed world.
 *
 * The search tried only a few points of each transition. Once the polygons are fixed, the cost is a
 * convex function of where the transitions are crossed. So coordinate descent improves it: each
 * crossing in turn slides to its best point between its two neighbours, until a sweep over all of
 * them gains little. A funnel from each side prices every point exactly. */
#include "runtime/path/route.h"

#include <string.h>

#include "runtime/moves/traversal.h"

#define GOLDEN_SECTION 0.3819660112501051 /* (3 - sqrt(5)) / 2 */
#define PRECISION 0.02                    /* cells along a transition */
#define MIN_SWEEP_GAIN 0.01               /* cells that a sweep must gain, for another to follow */

enum { MAX_SWEEPS = 12 };

qg_route_span qg_route_stretch(const qg_route *route, uint32_t index) {
    qg_route_span stretch = {0, route->polygons.count - 1, route->start, route->end};
    if (index > 0) {
        const qg_route_crossing *before = &route->crossings.items[index - 1];
        stretch.first = before->last + 1;
        stretch.from = qg_transition_to(&before->transition, before->across);
    }
    if (index < route->crossings.count) {
        const qg_route_crossing *after = &route->crossings.items[index];
        stretch.last = after->last;
        stretch.to = qg_transition_from(&after->transition, after->across);
    }
    return stretch;
}

bool qg_route_read(qg_route *route, const qg_search *search) {
    const qg_search_node *nodes = search->nodes.items;
    /* Parents lead from the end to the start, so count first, and then fill the lists from the
     * back. */
    uint32_t polygons = nodes[search->best_end.node].depth + 1, crossings = 0;
    for (uint32_t i = search->best_end.node; nodes[i].landing != QG_NONE; i = nodes[i].parent)
        crossings += qg_came_by_transition(nodes, i);
    route->polygons.count = route->crossings.count = 0;
    if (!QG_RESERVE(search->memory, &route->polygons, polygons) ||
        !QG_RESERVE(search->memory, &route->crossings, crossings))
        return false;
    route->start = search->start.at;
    route->end = search->best_end.at;
    route->polygons.count = polygons;
    route->crossings.count = crossings;
    for (uint32_t i = search->best_end.node; i != QG_NONE; i = nodes[i].parent) {
        route->polygons.items[--polygons] = nodes[i].polygon;
        if (!qg_came_by_transition(nodes, i)) continue;
        const qg_search_landing landing = search->landings.items[nodes[i].landing];
        route->crossings.items[--crossings] = (qg_route_crossing){
            search->transitions.items[landing.transition], landing.across, polygons - 1, QG_NONE};
    }
    return true;
}

void qg_route_walk(qg_route *route, uint32_t to, qg_arena *memory) {
    const uint32_t count = route->polygons.count, crossings = route->crossings.count;
    const uint32_t first = crossings > 0 ? route->crossings.items[crossings - 1].last + 1 : 0;
    /* Polygons are convex, so stepping out of one and straight back in gains nothing. */
    if (count >= first + 2 && route->polygons.items[count - 2] == to)
        route->polygons.count--;
    else
        (void)QG_APPEND(memory, &route->polygons, to);
}

void qg_route_cross(qg_route *route, const qg_transition *transition, double across, uint32_t to,
                    qg_arena *memory) {
    const qg_route_crossing crossing = {*transition, across, route->polygons.count - 1, QG_NONE};
    if (QG_APPEND(memory, &route->polygons, to))
        (void)QG_APPEND(memory, &route->crossings, crossing);
}

void qg_route_join(qg_route *route, const qg_route *rest, qg_arena *memory) {
    for (uint32_t i = 1, next = 0; i < rest->polygons.count; i++) {
        if (next == rest->crossings.count || rest->crossings.items[next].last != i - 1) {
            qg_route_walk(route, rest->polygons.items[i], memory);
        } else {
            const qg_route_crossing *crossing = &rest->crossings.items[next++];
            qg_route_cross(route, &crossing->transition, crossing->across, rest->polygons.items[i],
                           memory);
        }
    }
    route->end = rest->end;
}

/* A transition, with funnels toward it from the start of the stretch before and from the end of the
 * stretch after. */
typedef struct crossing_problem {
    const qg_transition *transition;
    const qg_bend *bends;
    qg_funnel before, after;
    double rate_before, rate_after;
} crossing_problem;

/* Returns the cost of both stretches and the transition, if that is crossed at `across`. */
static double cost_at(const crossing_problem *problem, double across) {
    return problem->rate_before * qg_funnel_cost(problem->bends, problem->before, 1,
                                                 qg_transition_from(problem->transition, across)) +
           qg_transition_cost(problem->transition, across) +
           problem->rate_after * qg_funnel_cost(problem->bends, problem->after, 1,
                                                qg_transition_to(problem->transition, across));
}

typedef struct cost_sample {
    double across, cost;
} cost_sample;

/* Tries one point, and narrows the range. The cost is convex, so the minimum cannot lie beyond the
 * dearer of this point and the best so far. */
static void narrow(const crossing_problem *problem, qg_range *range, cost_sample *best,
                   double across) {
    if (across == best->across || across < range->low || across > range->high) return;
    cost_sample loser = {across, cost_at(problem, across)};
    if (loser.cost < best->cost) {
        const cost_sample winner = loser;
        loser = *best;
        *best = winner;
    }
    *(loser.across < best->across ? &range->low : &range->high) = loser.across;
}

/* Returns the cheapest point at which to cross, to within PRECISION. */
static cost_sample cheapest(const crossing_problem *problem, cost_sample best) {
    qg_range range = problem->transition->range;
    const double step = PRECISION / qg_fmax(qg_transition_width(problem->transition), PRECISION);
    /* The straight line between the two tangents usually crosses at the minimum. Trying it and a
     * point on each side then closes the range at once. */
    const uint32_t before = qg_funnel_tangent(problem->bends, problem->before,
                                              qg_transition_from(problem->transition, best.across));
    const uint32_t after = qg_funnel_tangent(problem->bends, problem->after,
                                             qg_transition_to(problem->transition, best.across));
    narrow(problem, &range, &best,
           qg_transition_guess_crossing(problem->transition, qg_bend_point(&problem->bends[before]),
                                        qg_bend_point(&problem->bends[after])));
    narrow(problem, &range, &best, best.across - step);
    narrow(problem, &range, &best, best.across + step);
    /* Otherwise a golden-section search finishes the job. */
    while (range.high - range.low > 3 * step) {
        const double far =
            best.across - range.low > range.high - best.across ? range.low : range.high;
        narrow(problem, &range, &best, qg_mix(best.across, far, GOLDEN_SECTION));
    }
    return best;
}

/* Moves one crossing to its best place, and returns the gain. */
static double slide(qg_route *route, uint32_t index, const qg_compiled_filter *filter,
                    qg_bend_list *bends) {
    const qg_map *map = filter->access.map;
    const uint32_t *polygons = route->polygons.items;
    const qg_route_span a = qg_route_stretch(route, index), b = qg_route_stretch(route, index + 1);
    qg_route_crossing *crossing = &route->crossings.items[index];
    crossing_problem problem = {.transition = &crossing->transition,
                                .bends = bends->items,
                                .rate_before = qg_rate_of(filter, polygons[a.last]),
                                .rate_after = qg_rate_of(filter, polygons[b.first])};
    bends->count = 0;
    problem.before = qg_funnel_through(bends, map, polygons, a.first, a.last, a.from);
    problem.after = qg_funnel_through(bends, map, polygons, b.last, b.first, b.to);
    const cost_sample now = {crossing->across, cost_at(&problem, crossing->across)},
                      best = cheapest(&problem, now);
    crossing->across = best.across;
    return now.cost - best.cost;
}

void qg_route_tighten(qg_route *route, const qg_compiled_filter *filter, qg_bend_list *bends) {
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        double gain = 0;
        for (uint32_t i = route->crossings.count; i-- > 0;) gain += slide(route, i, filter, bends);
        /* A single crossing has no neighbour that could have moved, so one sweep is enough. */
        if (gain < MIN_SWEEP_GAIN || route->crossings.count == 1) return;
    }
}

bool qg_route_is_open(const qg_route *route, uint32_t first, const qg_access *access) {
    const uint32_t *polygons = route->polygons.items;
    for (uint32_t i = 0; i < route->crossings.count; i++) {
        const qg_route_crossing *crossing = &route->crossings.items[i];
        if (crossing->last < first || crossing->transition.link == 0) continue;
        const qg_link *link = qg_world_link(access->world, crossing->transition.link);
        if (!link || qg_is_switched_off(&access->world->links_off, link->user_id) ||
            !qg_is_open(access, polygons[crossing->last + 1]) ||
            !qg_crossing_is_clear_of_doors(access, link, crossing->transition.move,
                                           crossing->across))
            return false;
    }
    for (uint32_t i = first + 1; i < route->polygons.count; i++)
        if (!qg_may_step(access, polygons[i - 1], polygons[i])) return false;
    return true;
}

/* Reserves capacity for a copy of `route`. Crossings are large and few, and there may be thousands
 * of followers, so their list starts no longer than it must be. */
static bool reserve_route(qg_route *own, const qg_route *route, qg_arena *arena) {
    const uint32_t polygons = route->polygons.count, crossings = route->crossings.count;
    if (polygons > own->polygons.count &&
        !QG_RESERVE(arena, &own->polygons, polygons - own->polygons.count))
        return false;
    if (crossings <= own->crossings.capacity) return true;
    const uint32_t capacity = crossings + own->crossings.capacity;
    qg_route_crossing *items = QG_NEW(arena, qg_route_crossing, capacity);
    if (!items) return false;
    own->crossings.items = items;
    own->crossings.capacity = capacity;
    return true;
}

bool qg_route_copy(qg_route *own, const qg_route *route, qg_arena *arena) {
    if (!reserve_route(own, route, arena)) return false;
    own->start = route->start;
    own->end = route->end;
    own->polygons.count = route->polygons.count;
    own->crossings.count = route->crossings.count;
    memcpy(own->polygons.items, route->polygons.items, route->polygons.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < route->crossings.count; i++)
        own->crossings.items[i] = route->crossings.items[i];
    return true;
}

bool qg_route_polygons_exist(const qg_route *route, uint32_t first, const qg_map *map,
                             uint64_t revision) {
    for (uint32_t i = first; i < route->polygons.count; i++)
        if (!qg_polygon_unchanged_since(map, route->polygons.items[i], revision)) return false;
    return true;
}

bool qg_route_crossing_track(const qg_snapshot *world, const qg_route_crossing *planned,
                             const qg_abilities *abilities, qg_crossing *crossing) {
    const qg_link *link = qg_world_link(world, planned->transition.link);
    if (!link) return false;
    qg_link_cross(link, planned->transition.move, planned->across, world->map->scale, abilities,
                  crossing);
    qg_describe_move(&world->map->settings, crossing);
    crossing->link = planned->transition.link;
    return true;
}

bool qg_write_crossing_track(const qg_world *world, const qg_route_crossing *planned,
                             const qg_abilities *abilities, qg_crossing *crossing) {
    const qg_snapshot *now = qg_world_pin(world);
    qg_crossing full;
    const bool is_there = qg_route_crossing_track(now, planned, abilities, &full);
    qg_snapshot_release(now);
    return is_there && qg_write_crossing(crossing, &full);
}
