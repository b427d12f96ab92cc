/* heuristic.c: chooses the discs of heuristic.h when a search starts, and evaluates the bound that
 * they give. */
#include "runtime/path/heuristic.h"

#include "runtime/moves/default_costs.h"

static void add_goal(qg_heuristic *heuristic, qg_point goal, double radius) {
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

/* True if `next` adds nothing, because the bound of an existing disc is nowhere higher. */
static bool is_covered(const qg_heuristic *heuristic, qg_goal_disc next) {
    for (const qg_goal_disc *b = heuristic->discs; b < heuristic->discs + heuristic->count; b++) {
        const double farthest = qg_plan_distance(b->centre, next.centre) + next.radius - b->radius;
        if (b->rest + heuristic->rate * qg_fmax(farthest, 0) <= next.rest) return true;
    }
    return false;
}

void qg_heuristic_choose(qg_heuristic *heuristic, const qg_goal_discs *discs, double max_cost,
                         double max_rest) {
    heuristic->rate = discs->rate;
    heuristic->cap = discs->cap;
    heuristic->island_cost_scale = 0;
    heuristic->count = 0;
    /* A path over a shortcut that is not listed may reach a disc sooner than `from_start` says, so
     * discs can be left out only if every such path is too dear. */
    const bool may_leave_out = discs->cap > max_cost;
    if (may_leave_out) heuristic->cap = HUGE_VAL;
    for (uint32_t i = 0; i < discs->list.count; i++) {
        const qg_goal_disc disc = discs->list.items[i].entrance;
        if (may_leave_out && discs->list.items[i].from_start + disc.rest > max_cost) continue;
        if (i < discs->goal_count) {
            add_goal(heuristic, disc.centre, disc.radius);
        } else if (heuristic->count == QG_MAX_DISCS || disc.rest > max_rest) {
            heuristic->cap = disc.rest;
            break;
        } else if (!is_covered(heuristic, disc)) {
            heuristic->discs[heuristic->count++] = disc;
        }
    }
    heuristic->is_point = heuristic->count == 1 && heuristic->discs[0].radius == 0 &&
                          heuristic->discs[0].rest == 0 && heuristic->cap == HUGE_VAL;
}

/* Returns a lower bound on the ratio of a link's surcharge, over a walk at `rate`, to its surcharge
 * at the default prices. */
static double surcharge_against_default(const qg_compiled_filter *compiled, double rate) {
    const qg_filter *filter = &compiled->source;
    double ratio = rate;
    const qg_snapshot *world = compiled->access.world;
    for (uint32_t moves = compiled->moves & world->connectivity->found_moves; moves;
         moves &= moves - 1) {
        const qg_move move = qg_lowest_bit(moves);
        const float penalty = qg_default_penalty(&world->map->settings, move),
                    factor = qg_default_factor(&world->map->settings, move);
        if (penalty > 0) ratio = qg_fmin(ratio, filter->move_penalty[move] / penalty);
        if (factor > 1) ratio = qg_fmin(ratio, (filter->move_factor[move] - rate) / (factor - 1));
    }
    return ratio;
}

void qg_heuristic_set_island(qg_heuristic *heuristic, const qg_compiled_filter *filter,
                             uint32_t island) {
    const qg_snapshot *world = filter->access.world;
    /* The mesh's table is valid until a world adds a link or changes a tile. Without it, all that
     * is known is that changing islands takes at least one link. */
    const bool is_as_baked = world->map->instances && !(filter->moves & world->added_moves);
    heuristic->island = island;
    heuristic->island_costs = is_as_baked ? world->mesh->island_costs : NULL;
    heuristic->round_trips = world->mesh->round_trips;
    if (heuristic->island_costs)
        heuristic->island_cost_scale = surcharge_against_default(filter, heuristic->rate);
    else if (!filter->has_hand_links)
        heuristic->island_cost_scale = filter->min_penalty;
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
        least = qg_fmin(least, b->rest + qg_fmin(heuristic->rate, rate) * distance);
    }
    return paid + least;
}
