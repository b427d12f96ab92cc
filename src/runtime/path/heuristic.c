/* heuristic.c: builds the goal discs of heuristic.h when a search starts, and evaluates the bound
 * that they give. */
#include "runtime/path/heuristic.h"

#include "runtime/moves/default_costs.h"
#include "runtime/query/transition.h"

void qg_heuristic_start(qg_heuristic *heuristic, const qg_compiled_filter *filter) {
    heuristic->rate = filter->min_rate;
    heuristic->cap = HUGE_VAL;
    heuristic->count = 0;
}

void qg_heuristic_add_goal(qg_heuristic *heuristic, qg_point goal, double radius) {
    if (heuristic->count < QG_MAX_GOAL_DISCS) {
        heuristic->discs[heuristic->count++] = (qg_goal_disc){goal, radius, 0};
        return;
    }
    /* There are too many goals for a disc each, so the disc that needs the least widening grows to
     * cover this one. */
    qg_goal_disc *nearest = heuristic->discs;
    double least = HUGE_VAL;
    for (qg_goal_disc *b = heuristic->discs; b < heuristic->discs + heuristic->count; b++) {
        const double outside = qg_plan_distance(b->centre, goal) + radius - b->radius;
        if (outside >= least) continue;
        least = outside;
        nearest = b;
    }
    if (least <= 0) return;
    const double apart = qg_plan_distance(nearest->centre, goal);
    nearest->centre = qg_lerp(nearest->centre, goal, least / 2 / apart);
    nearest->radius += least / 2;
}

double qg_heuristic_from(const qg_heuristic *heuristic, qg_point p, qg_point *heading) {
    double least = HUGE_VAL;
    for (const qg_goal_disc *b = heuristic->discs; b < heuristic->discs + heuristic->count; b++) {
        const double distance = qg_fmax(qg_plan_distance(p, b->centre) - b->radius, 0);
        if (b->rest + heuristic->rate * distance >= least) continue;
        least = b->rest + heuristic->rate * distance;
        if (heading) *heading = b->centre;
    }
    return qg_fmin(least, heuristic->cap);
}

/* True if `next` adds nothing, because the bound of an existing disc is nowhere higher. */
static bool is_covered(const qg_heuristic *heuristic, qg_goal_disc next) {
    for (const qg_goal_disc *b = heuristic->discs; b < heuristic->discs + heuristic->count; b++) {
        const double farthest = qg_plan_distance(b->centre, next.centre) + next.radius - b->radius;
        if (b->rest + heuristic->rate * qg_fmax(farthest, 0) <= next.rest) return true;
    }
    return false;
}

qg_goal_disc qg_disc_of_link(const qg_heuristic *heuristic, const qg_compiled_filter *filter,
                             const qg_link *link) {
    if (!(filter->moves & QG_MOVE_BIT(link->kind))) return (qg_goal_disc){.rest = HUGE_VAL};
    const qg_transition transition = qg_transition_of_link(filter, link, link->kind);
    const qg_point entrance = qg_transition_from(&transition, 0.5),
                   exit = qg_transition_to(&transition, 0.5);
    const double entrance_radius = qg_plan_distance(entrance, transition.from[0]);
    const double exit_radius = qg_plan_distance(exit, transition.to[0]);
    const double length =
        qg_fmax(qg_plan_distance(entrance, exit) - entrance_radius - exit_radius, 0);
    const double onward = qg_heuristic_from(heuristic, exit, NULL) - heuristic->rate * exit_radius;
    return (qg_goal_disc){entrance, entrance_radius,
                          transition.fixed + transition.factor * length + qg_fmax(onward, 0)};
}

/* Replaces `*best` by the disc of any of `links` that is not covered yet and has less left to
 * pay. */
static void try_links(const qg_heuristic *heuristic, const qg_compiled_filter *filter,
                      const qg_link *links, uint32_t count, qg_goal_disc *best) {
    for (uint32_t i = 0; i < count; i++) {
        const qg_goal_disc disc = qg_disc_of_link(heuristic, filter, &links[i]);
        if (disc.rest < best->rest && !is_covered(heuristic, disc)) *best = disc;
    }
}

/* Adds a disc for each hand-placed link that can beat the straight line, cheapest first. This is
 * Dijkstra's algorithm, run backward from the goals over those links and the straight lines between
 * them. */
static void add_shortcuts(qg_heuristic *heuristic, const qg_compiled_filter *filter) {
    const qg_snapshot *world = filter->access.world;
    while (filter->moves & ~QG_AUTOMATIC_MOVES) {
        qg_goal_disc best = {.rest = HUGE_VAL};
        try_links(heuristic, filter, world->map->hand_links, world->map->hand_link_count, &best);
        for (uint32_t i = 0; i < world->link_slots.count; i++)
            try_links(heuristic, filter, world->link_slots.items[i].links,
                      world->link_slots.items[i].count, &best);
        if (best.rest == HUGE_VAL) return;
        if (heuristic->count == QG_MAX_DISCS) {
            /* No more discs fit, so the bound is capped at the cheapest link left out. Wide links
             * can lower each other's bounds and come out of order, and then only a cap of 0 is
             * safe. */
            heuristic->cap = best.rest < heuristic->discs[QG_MAX_DISCS - 1].rest ? 0 : best.rest;
            return;
        }
        heuristic->discs[heuristic->count++] = best;
    }
}

/* Returns a lower bound on the ratio of a link's surcharge under the filter to its surcharge at the
 * default prices. */
static double surcharge_against_default(const qg_compiled_filter *compiled) {
    const qg_filter *filter = &compiled->source;
    double ratio = compiled->min_rate;
    for (uint32_t moves = compiled->moves & QG_AUTOMATIC_MOVES; moves; moves &= moves - 1) {
        const qg_move move = qg_lowest_bit(moves);
        ratio = qg_fmin(ratio, filter->move_penalty[move] / qg_default_penalty(move));
        if (qg_default_factor(move) > 1)
            ratio =
                qg_fmin(ratio, compiled->surcharges[move].per_cell / (qg_default_factor(move) - 1));
    }
    return ratio;
}

/* Chooses the island costs. The mesh's table is valid until a world adds a link or changes a tile.
 * After that, all that is known is that changing islands takes at least one link. */
static void set_island_costs(qg_heuristic *heuristic, const qg_compiled_filter *filter) {
    const qg_snapshot *world = filter->access.world;
    heuristic->island_costs = NULL;
    heuristic->island_cost_scale = 0;
    if (heuristic->island == QG_NONE || filter->moves == 0) return;
    if (world->map->instances && !(filter->moves & world->added_moves)) {
        heuristic->island_costs = world->mesh->island_costs;
        heuristic->island_cost_scale = surcharge_against_default(filter);
    } else if (!(filter->moves & ~QG_AUTOMATIC_MOVES)) {
        heuristic->island_cost_scale = filter->min_penalty;
    }
}

void qg_heuristic_finish(qg_heuristic *heuristic, const qg_compiled_filter *filter,
                         uint32_t island) {
    heuristic->island = island;
    set_island_costs(heuristic, filter);
    add_shortcuts(heuristic, filter);
}

double qg_heuristic_through_discs(const qg_heuristic *heuristic, const qg_bend *bends,
                                  qg_funnel funnel, double rate) {
    /* The cost up to the portal is certain. The rest may be on cheaper ground than this polygon, so
     * it is turned back into a distance and priced at the lowest rate. */
    const double paid = qg_funnel_least_cost(bends, funnel, rate);
    double least = heuristic->cap;
    for (const qg_goal_disc *b = heuristic->discs; b < heuristic->discs + heuristic->count; b++) {
        const double cost = qg_funnel_cost_through(bends, funnel, rate, b->centre);
        const double distance = qg_fmax((cost - paid) / rate - b->radius, 0);
        least = qg_fmin(least, b->rest + heuristic->rate * distance);
    }
    return paid + least;
}
