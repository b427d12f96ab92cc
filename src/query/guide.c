#include "query/guide.h"

#include "navmesh/prices.h"

#define SHORT_TRIP 50.0 /* metres in a straight line: the table would cost more than it saves */
#define FAR_TRIP 500.0  /* metres */
#define GREED 1.04      /* the weight, in a dive, of what is left to pay */

/* The table's distances are too long by up to 2%, and a path may pass between two posts. A far
 * trip's allowance (search.c) leaves room for some of that. */
#define NEAR_DISCOUNT 0.98
#define FAR_DISCOUNT 0.99
#define MARGIN 12.0 /* cells */

/* ---- Reading the table ---- */

/* The stops of one polygon. The table has none for a tile that is not the mesh's own. */
typedef struct stop_span {
    const qg_stop *first, *last;
    qg_point origin;
} stop_span;

static stop_span stops_of(const qg_guide *guide, uint32_t id) {
    const qg_landmarks *table = guide->table;
    const qg_site *site = qg_site_of(guide->rules->access.map, id);
    return (stop_span){table->stops + table->first_stop[id],
                       table->stops + table->first_stop[id + 1], qg_tile_point(site->tile, 0, 0)};
}

static qg_point point_of(const stop_span *span, const qg_stop *stop) {
    return (qg_point){span->origin.x + stop->x, 0, span->origin.z + stop->z};
}

/* By how much `a` is over `b`, or 0. That can need all 16 bits, so it is counted from QG_NEAR. */
static inline int16_t excess(int16_t a, int16_t b) {
    return (int16_t)((int16_t)(a > b ? a : b) - b + QG_NEAR);
}

/* Cells from a post to the goal, at least. */
static double distance_from_post(const qg_guide *guide, const qg_stop *stop) {
    const int16_t *to = guide->table->to[stop->end / 2].of;
    const int16_t *from = guide->table->from[stop->end / 2].of;
    int16_t most = QG_NEAR;
    QG_KEEP_LOOP
    for (int i = 0; i < QG_LANDMARKS; i++) {
        const int16_t by_to = excess(to[i], guide->most_to.of[i]);
        const int16_t by_from = excess(guide->least_from.of[i], from[i]);
        const int16_t best = (int16_t)(by_to > by_from ? by_to : by_from);
        most = (int16_t)(best > most ? best : most);
    }
    return (most - QG_NEAR) * guide->table->unit;
}

/* A place is no nearer to the goal than any post of its polygon, less the walk between them. */
static double distance_from(const qg_guide *guide, qg_place place) {
    const stop_span span = stops_of(guide, place.id);
    double most = 0;
    for (const qg_stop *stop = span.first; stop < span.last; stop++)
        most = qg_most(most, distance_from_post(guide, stop) -
                                 qg_plan_distance(point_of(&span, stop), place.at));
    return most;
}

static qg_outlook outlook_at(const qg_guide *guide, qg_point p, double cost, double distance) {
    const double rest = guide->rate * (distance - MARGIN);
    if (!guide->is_far) return (qg_outlook){cost + NEAR_DISCOUNT * rest, 0};
    return (qg_outlook){cost + FAR_DISCOUNT * rest,
                        cost + GREED * qg_most(rest, qg_estimate_from(guide->estimate, p, NULL))};
}

qg_outlook qg_guide_at(const qg_guide *guide, qg_place place, double slack, double cost) {
    return outlook_at(guide, place.at, cost, distance_from(guide, place) - slack);
}

static bool is_on(const qg_stop *stop, const qg_portal *portal) {
    return stop->role == portal->edge && (stop->x - portal->ax) * (stop->x - portal->bx) <= 0 &&
           (stop->z - portal->az) * (stop->z - portal->bz) <= 0;
}

qg_outlook qg_guide_through(const qg_guide *guide, uint32_t id, const qg_portal *portal,
                            const qg_bend *bends, qg_funnel funnel, double rate) {
    const stop_span span = stops_of(guide, id);
    qg_outlook best = {HUGE_VAL, HUGE_VAL};
    for (const qg_stop *stop = span.first; stop < span.last; stop++) {
        if (!is_on(stop, portal)) continue;
        const qg_point p = point_of(&span, stop);
        const qg_outlook by_stop = outlook_at(guide, p, qg_funnel_cost(bends, funnel, rate, p),
                                              distance_from_post(guide, stop));
        best.least = qg_least(best.least, by_stop.least);
        best.greedy = qg_least(best.greedy, by_stop.greedy);
    }
    return best.least < HUGE_VAL ? best : (qg_outlook){0, 0};
}

/* ---- Setting out ---- */

static double rate_against_usual(const qg_rules *rules) {
    const qg_filter *filter = &rules->filter;
    const uint32_t baked = rules->moves & rules->access.world->survey->moves;
    double rate = baked ? qg_least(rules->least_rate, 1) : rules->least_rate;
    for (uint32_t moves = baked; moves; moves &= moves - 1) {
        const qg_move move = qg_lowest_bit(moves);
        if (qg_usual_factor(move) > 0)
            rate = qg_least(rate, filter->move_factor[move] / qg_usual_factor(move));
        if (qg_usual_penalty(move) > 0)
            rate = qg_least(rate, filter->move_penalty[move] / qg_usual_penalty(move));
    }
    return rate;
}

void qg_guide_start(qg_guide *guide, const qg_rules *rules, const qg_estimate *estimate,
                    qg_point start) {
    const qg_snapshot *world = rules->access.world;
    qg_guide_drop(guide);
    if (!world->mesh->landmarks || !world->map->sites) return;
    if (qg_plan_distance(start, estimate->beacons[0].centre) * world->map->scale.cell < SHORT_TRIP)
        return;
    *guide = (qg_guide){.rules = rules, .estimate = estimate, .rate = rate_against_usual(rules)};
    if (guide->rate > 0) guide->table = world->mesh->landmarks;
    for (int i = 0; i < QG_LANDMARKS; i++) {
        guide->most_to.of[i] = INT16_MIN;
        guide->least_from.of[i] = INT16_MAX;
    }
}

/* A target's distances differ from those of a post of its polygon by at most the walk between. */
void qg_guide_add_target(qg_guide *guide, qg_place target, double radius) {
    const qg_landmarks *table = guide->table;
    const stop_span span = stops_of(guide, target.id);
    int32_t to[QG_LANDMARKS], from[QG_LANDMARKS];
    for (int i = 0; i < QG_LANDMARKS; i++) {
        to[i] = INT16_MAX;
        from[i] = INT16_MIN;
    }
    for (const qg_stop *stop = span.first; stop < span.last; stop++) {
        const double cells = qg_plan_distance(point_of(&span, stop), target.at) + radius;
        const int32_t walk = qg_round(qg_least(cells / table->unit, UINT16_MAX));
        for (int i = 0; i < QG_LANDMARKS; i++) {
            to[i] = qg_min(to[i], table->to[stop->end / 2].of[i] + walk);
            from[i] = qg_max(from[i], table->from[stop->end / 2].of[i] - walk);
        }
    }
    for (int i = 0; i < QG_LANDMARKS; i++) {
        guide->most_to.of[i] = (int16_t)qg_max(guide->most_to.of[i], to[i]);
        guide->least_from.of[i] = (int16_t)qg_min(guide->least_from.of[i], from[i]);
    }
}

/* Cells from `start` to the nearest mouth of a link that was placed by hand before the bake. */
static double nearest_hand_link(const qg_guide *guide, qg_point start) {
    const qg_map *map = guide->rules->access.map;
    double nearest = HUGE_VAL;
    for (uint32_t i = 0; i < map->hand_link_count; i++) {
        const qg_beacon way = qg_beacon_of_link(guide->estimate, guide->rules, &map->hand_links[i]);
        if (way.rest < HUGE_VAL)
            nearest = qg_least(nearest, qg_plan_distance(start, way.centre) - way.radius);
    }
    return nearest;
}

/* A path comes to its first unknown way in a straight line at best, or by a link placed by hand. */
static double least_by(const qg_guide *guide, qg_point start, double hand_link, qg_beacon way) {
    const double straight = qg_plan_distance(start, way.centre) - way.radius;
    return guide->estimate->rate * qg_most(qg_least(straight, hand_link), 0) + way.rest;
}

static double find_horizon(const qg_guide *guide, qg_point start) {
    const qg_snapshot *world = guide->rules->access.world;
    if (world->arcs.count == 0) return HUGE_VAL;
    const double hand_link = nearest_hand_link(guide, start);
    double horizon = HUGE_VAL;
    for (uint32_t i = 0; i < world->arcs.count; i++) {
        const qg_beacon way =
            qg_beacon_of_link(guide->estimate, guide->rules, world->arcs.items[i].link);
        horizon = qg_least(horizon, least_by(guide, start, hand_link, way));
    }
    return horizon;
}

/* A walk that is not far goes without, and so stays the exact shortest. */
void qg_guide_finish(qg_guide *guide, qg_place start) {
    const double cell = guide->rules->access.map->scale.cell;
    guide->distance = distance_from(guide, start);
    guide->horizon = find_horizon(guide, start.at);
    guide->is_far = NEAR_DISCOUNT * guide->distance * cell > FAR_TRIP;
    if (guide->horizon < guide->rate * guide->distance || (!guide->is_far && !guide->rules->moves))
        qg_guide_drop(guide);
}
