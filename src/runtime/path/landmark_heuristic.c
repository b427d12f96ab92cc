#include "runtime/path/landmark_heuristic.h"

#include "runtime/moves/default_costs.h"

#define SHORT_TRIP 50.0  /* metres in a straight line: the table would cost more than it saves */
#define SHORT_WALK 200.0 /* metres by the table: the same, with no links to try */
#define FAR_TRIP 500.0   /* metres */
#define GREED 0.03       /* the extra weight, in a dive, of what is left to pay */

/* The table's distances are too long by up to 2%, and a path may pass between two posts. So a bound
 * is a share of the distance, less a margin. A far trip has room for some error: see search.c. */
#define NEAR_SHARE 0.98
#define NEAR_MARGIN 12.0 /* cells */
#define FAR_SHARE 0.995
#define FAR_MARGIN 6.0

/* ---- Reading the table ---- */

typedef struct stop_span {
    const qg_stop *first, *last;
    qg_point origin;
} stop_span;

/* A polygon's stops. It has none if its tile is not the mesh's own, and may have a new id if its
 * tile has been loaded again. */
static inline stop_span stops_of(const qg_guide *guide, uint32_t id) {
    const qg_landmarks *table = guide->table;
    const qg_access *access = &guide->rules->access;
    const qg_tile_instance *instance = qg_instance_of(access->map, id);
    if (instance->born != 0) {
        const qg_tile_instance *own =
            qg_map_instance_at(&access->world->mesh->map, instance->tile->x, instance->tile->z);
        if (!own || own->tile != instance->tile)
            return (stop_span){table->stops, table->stops, {0, 0, 0}};
        id = own->first_id + (id - instance->first_id);
    }
    return (stop_span){table->stops + table->first_stop[id],
                       table->stops + table->first_stop[id + 1],
                       qg_tile_point(instance->tile, 0, 0)};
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
        most = qg_fmax(most, distance_from_post(guide, stop) -
                                 qg_plan_distance(point_of(&span, stop), place.at));
    return most;
}

static qg_outlook outlook_of(const qg_guide *guide, double paid, double rest) {
    const double least = guide->is_far ? FAR_SHARE * rest - FAR_MARGIN * guide->rate
                                       : NEAR_SHARE * rest - NEAR_MARGIN * guide->rate;
    return (qg_outlook){paid + least, paid + rest, GREED * rest};
}

qg_outlook qg_guide_at(const qg_guide *guide, qg_place place, double slack, double cost) {
    return outlook_of(guide, cost, guide->rate * (distance_from(guide, place) - slack));
}

static bool is_on(const qg_stop *stop, const qg_portal *portal) {
    return stop->role == portal->edge && (stop->x - portal->ax) * (stop->x - portal->bx) <= 0 &&
           (stop->z - portal->az) * (stop->z - portal->bz) <= 0;
}

void qg_guide_fetch(const qg_guide *guide, uint32_t id) {
    const stop_span span = stops_of(guide, id);
    for (const qg_stop *stop = span.first; stop < span.last; stop++) {
        QG_PREFETCH(&guide->table->to[stop->end / 2]);
        QG_PREFETCH(&guide->table->from[stop->end / 2]);
    }
}

/* A funnel already knows the cost to its portal's ends. */
static double cost_at(const qg_bend *bends, qg_funnel funnel, double rate, qg_point p) {
    const qg_bend *left = &bends[funnel.left], *right = &bends[funnel.right];
    if (left->x == p.x && left->z == p.z) return left->cost;
    if (right->x == p.x && right->z == p.z) return right->cost;
    return qg_funnel_cost(bends, funnel, rate, p);
}

qg_outlook qg_guide_through(const qg_guide *guide, uint32_t id, const qg_portal *portal,
                            const qg_bend *bends, qg_funnel funnel, double rate) {
    const stop_span span = stops_of(guide, id);
    double least = HUGE_VAL, rest_then = 0;
    if (portal->to < guide->rules->access.world->mesh->map.id_limit)
        QG_PREFETCH(guide->table->stops + guide->table->first_stop[portal->to]);
    for (const qg_stop *stop = span.first; stop < span.last; stop++) {
        if (!is_on(stop, portal)) continue;
        const double rest = guide->rate * distance_from_post(guide, stop);
        const double whole = cost_at(bends, funnel, rate, point_of(&span, stop)) + rest;
        rest_then = whole < least ? rest : rest_then;
        least = qg_fmin(least, whole);
    }
    return outlook_of(guide, least < HUGE_VAL ? least - rest_then : 0, rest_then);
}

/* ---- Setting out ---- */

static double rate_against_usual(const qg_compiled_filter *rules) {
    const qg_filter *filter = &rules->filter;
    const uint32_t baked = rules->moves & rules->access.world->connectivity->moves;
    double rate = baked ? qg_fmin(rules->least_rate, 1) : rules->least_rate;
    for (uint32_t moves = baked; moves; moves &= moves - 1) {
        const qg_move move = qg_lowest_bit(moves);
        if (qg_default_factor(move) > 0)
            rate = qg_fmin(rate, filter->move_factor[move] / qg_default_factor(move));
        if (qg_default_penalty(move) > 0)
            rate = qg_fmin(rate, filter->move_penalty[move] / qg_default_penalty(move));
    }
    return rate;
}

void qg_guide_start(qg_guide *guide, const qg_compiled_filter *rules, const qg_estimate *estimate,
                    qg_point start) {
    const qg_snapshot *world = rules->access.world;
    qg_guide_drop(guide);
    if (!world->mesh->landmarks) return;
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
        const int32_t walk = qg_round(qg_fmin(cells / table->unit, UINT16_MAX));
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
            nearest = qg_fmin(nearest, qg_plan_distance(start, way.centre) - way.radius);
    }
    return nearest;
}

/* A path comes to its first unknown way in a straight line at best, or by a link placed by hand. */
static double least_by(const qg_guide *guide, qg_point start, double hand_link, qg_beacon way) {
    const double straight = qg_plan_distance(start, way.centre) - way.radius;
    return guide->estimate->rate * qg_fmax(qg_fmin(straight, hand_link), 0) + way.rest;
}

/* A circle that holds a tile's ground, and one end of each of its links. */
static qg_beacon beacon_of_tile(const qg_estimate *estimate, uint32_t address) {
    const qg_point middle = {(qg_address_x(address) + 0.5) * QG_TILE_CELLS, 0,
                             (qg_address_z(address) + 0.5) * QG_TILE_CELLS};
    const double rest = qg_estimate_from(estimate, middle, NULL) - estimate->rate * QG_TILE_CELLS;
    return (qg_beacon){middle, QG_TILE_CELLS, qg_fmax(rest, 0)};
}

static double find_horizon(const qg_guide *guide, qg_point start) {
    const qg_snapshot *world = guide->rules->access.world;
    if (world->arcs.count + world->overrides.count == 0) return HUGE_VAL;
    const double hand_link = nearest_hand_link(guide, start);
    double horizon = HUGE_VAL;
    for (uint32_t i = 0; i < world->arcs.count; i++) {
        const qg_beacon way =
            qg_beacon_of_link(guide->estimate, guide->rules, world->arcs.items[i].link);
        horizon = qg_fmin(horizon, least_by(guide, start, hand_link, way));
    }
    for (uint32_t i = 0; i < world->overrides.count; i++) {
        const qg_beacon way = beacon_of_tile(guide->estimate, world->overrides.items[i].address);
        horizon = qg_fmin(horizon, least_by(guide, start, hand_link, way));
    }
    return horizon;
}

void qg_guide_finish(qg_guide *guide, qg_place start) {
    guide->distance = distance_from(guide, start);
    guide->horizon = find_horizon(guide, start.at);
    const double metres = guide->distance * guide->rules->access.map->scale.cell;
    guide->is_far = NEAR_SHARE * metres > FAR_TRIP;
    if (guide->horizon < guide->rate * guide->distance ||
        (guide->rules->moves == 0 && metres < SHORT_WALK))
        qg_guide_drop(guide);
}
