#include "runtime/path/heuristic.h"

#include "runtime/moves/default_costs.h"
#include "runtime/query/transition.h"

void qg_estimate_start(qg_estimate *estimate, const qg_compiled_filter *rules) {
    estimate->rate = rules->least_rate;
    estimate->cap = HUGE_VAL;
    estimate->count = 0;
}

/* When there are too many goals, the circle that needs the least widening takes in the next. */
void qg_estimate_add_goal(qg_estimate *estimate, qg_point goal, double radius) {
    if (estimate->count < QG_GOAL_BEACONS) {
        estimate->beacons[estimate->count++] = (qg_beacon){goal, radius, 0};
        return;
    }
    qg_beacon *nearest = estimate->beacons;
    double least = HUGE_VAL;
    for (qg_beacon *b = estimate->beacons; b < estimate->beacons + estimate->count; b++) {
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

double qg_estimate_from(const qg_estimate *estimate, qg_point p, qg_point *heading) {
    double least = HUGE_VAL;
    for (const qg_beacon *b = estimate->beacons; b < estimate->beacons + estimate->count; b++) {
        const double distance = qg_fmax(qg_plan_distance(p, b->centre) - b->radius, 0);
        if (b->rest + estimate->rate * distance >= least) continue;
        least = b->rest + estimate->rate * distance;
        if (heading) *heading = b->centre;
    }
    return qg_fmin(least, estimate->cap);
}

/* True if an existing beacon's bound is nowhere above that of `next`. */
static bool is_covered(const qg_estimate *estimate, qg_beacon next) {
    for (const qg_beacon *b = estimate->beacons; b < estimate->beacons + estimate->count; b++) {
        const double farthest = qg_plan_distance(b->centre, next.centre) + next.radius - b->radius;
        if (b->rest + estimate->rate * qg_fmax(farthest, 0) <= next.rest) return true;
    }
    return false;
}

qg_beacon qg_beacon_of_link(const qg_estimate *estimate, const qg_compiled_filter *rules,
                            const qg_link *link) {
    if (!(rules->moves & QG_MOVE_BIT(link->kind))) return (qg_beacon){.rest = HUGE_VAL};
    const qg_transition transition = qg_transition_of_link(rules, link, link->kind);
    const qg_point mouth = qg_transition_from(&transition, 0.5),
                   exit = qg_transition_to(&transition, 0.5);
    const double mouth_radius = qg_plan_distance(mouth, transition.from[0]);
    const double exit_radius = qg_plan_distance(exit, transition.to[0]);
    const double length = qg_fmax(qg_plan_distance(mouth, exit) - mouth_radius - exit_radius, 0);
    const double onward = qg_estimate_from(estimate, exit, NULL) - estimate->rate * exit_radius;
    return (qg_beacon){mouth, mouth_radius,
                       transition.fixed + transition.factor * length + qg_fmax(onward, 0)};
}

/* Replaces `*best` by the beacon of any of `links` that is needed and has less left to pay. */
static void try_links(const qg_estimate *estimate, const qg_compiled_filter *rules,
                      const qg_link *links, uint32_t count, qg_beacon *best) {
    for (uint32_t i = 0; i < count; i++) {
        const qg_beacon beacon = qg_beacon_of_link(estimate, rules, &links[i]);
        if (beacon.rest < best->rest && !is_covered(estimate, beacon)) *best = beacon;
    }
}

/* Dijkstra's algorithm, backward from the goals, over hand-placed links and straight lines. */
static void add_shortcuts(qg_estimate *estimate, const qg_compiled_filter *rules) {
    const qg_snapshot *world = rules->access.world;
    while (rules->moves & ~QG_AUTOMATIC_MOVES) {
        qg_beacon best = {.rest = HUGE_VAL};
        try_links(estimate, rules, world->map->hand_links, world->map->hand_link_count, &best);
        for (uint32_t i = 0; i < world->link_slots.count; i++)
            try_links(estimate, rules, world->link_slots.items[i].links,
                      world->link_slots.items[i].count, &best);
        if (best.rest == HUGE_VAL) return;
        if (estimate->count == QG_BEACONS) {
            /* Wide links can lower each other's bounds, so then only 0 is sure. */
            estimate->cap = best.rest < estimate->beacons[QG_BEACONS - 1].rest ? 0 : best.rest;
            return;
        }
        estimate->beacons[estimate->count++] = best;
    }
}

/* The least that a surcharge can be under the filter, over what it is at the usual prices. */
static double surcharge_against_usual(const qg_compiled_filter *rules) {
    const qg_filter *filter = &rules->filter;
    double ratio = rules->least_rate;
    for (uint32_t moves = rules->moves & QG_AUTOMATIC_MOVES; moves; moves &= moves - 1) {
        const qg_move move = qg_lowest_bit(moves);
        ratio = qg_fmin(ratio, filter->move_penalty[move] / qg_default_penalty(move));
        if (qg_default_factor(move) > 1)
            ratio =
                qg_fmin(ratio, rules->surcharges[move].per_cell / (qg_default_factor(move) - 1));
    }
    return ratio;
}

/* The mesh's tolls hold until a world adds a link or changes a tile. */
static void set_toll(qg_estimate *estimate, const qg_compiled_filter *rules) {
    const qg_snapshot *world = rules->access.world;
    estimate->tolls = NULL;
    estimate->toll = 0;
    if (estimate->island == QG_NONE || rules->moves == 0) return;
    if (world->map->instances && !(rules->moves & world->added_moves)) {
        estimate->tolls = world->mesh->tolls;
        estimate->toll = surcharge_against_usual(rules);
    } else if (!(rules->moves & ~QG_AUTOMATIC_MOVES)) {
        estimate->toll = rules->least_penalty;
    }
}

void qg_estimate_finish(qg_estimate *estimate, const qg_compiled_filter *rules, uint32_t island) {
    estimate->island = island;
    set_toll(estimate, rules);
    add_shortcuts(estimate, rules);
}

double qg_estimate_by_beacons(const qg_estimate *estimate, const qg_bend *bends, qg_funnel funnel,
                              double rate) {
    /* What is paid up to the portal is certain. The rest may be on cheaper ground than this. */
    const double paid = qg_funnel_least_cost(bends, funnel, rate);
    double least = estimate->cap;
    for (const qg_beacon *b = estimate->beacons; b < estimate->beacons + estimate->count; b++) {
        const double cost = qg_funnel_cost_through(bends, funnel, rate, b->centre);
        const double distance = qg_fmax((cost - paid) / rate - b->radius, 0);
        least = qg_fmin(least, b->rest + estimate->rate * distance);
    }
    return paid + least;
}
