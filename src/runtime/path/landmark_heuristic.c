/* landmark_heuristic.c: reads the landmark table for one search (landmark_heuristic.h). The table
 * has distances only at graph nodes on the edges of polygons, so the bound for any other point
 * comes from the nodes of its polygon. */
#include "runtime/path/landmark_heuristic.h"

#include "runtime/moves/default_costs.h"

#define SHORT_TRIP 50.0    /* metres in a straight line: the table would cost more than it saves */
#define SHORT_WALK 200.0   /* metres by the table: the same, with no links to try */
#define FAR_TRIP 500.0     /* metres */
#define GREEDY_WEIGHT 0.03 /* the extra weight of the remaining cost in the greedy pass */

/* The table's distances are too long by up to 2%, and a path may pass between two graph nodes. So a
 * bound is a fraction of the distance, less a margin. A far trip tolerates some error (search.c),
 * and uses tighter values. */
#define NEAR_FACTOR 0.98
#define NEAR_MARGIN 12.0 /* cells */
#define FAR_FACTOR 0.995
#define FAR_MARGIN 6.0

/* ---- Reading the table ---- */

typedef struct node_span {
    const qg_landmark_node_ref *first, *last;
    qg_point origin;
} node_span;

/* Returns a polygon's graph nodes. It has none if its tile is not the mesh's own. If its tile was
 * loaded again, its id is first translated to the mesh's. */
static inline node_span nodes_of(const qg_landmark_heuristic *landmarks, uint32_t id) {
    const qg_landmarks *table = landmarks->table;
    const qg_access *access = &landmarks->filter->access;
    const qg_tile_instance *instance = qg_instance_of(access->map, id);
    if (instance->created_revision != 0) {
        const qg_tile_instance *own =
            qg_map_instance_at(&access->world->mesh->map, instance->tile->x, instance->tile->z);
        if (!own || own->tile != instance->tile)
            return (node_span){table->node_refs, table->node_refs, {0, 0, 0}};
        id = own->first_id + (id - instance->first_id);
    }
    return (node_span){table->node_refs + table->first_node_ref[id],
                       table->node_refs + table->first_node_ref[id + 1],
                       qg_tile_point(instance->tile, 0, 0)};
}

static qg_point point_of(const node_span *span, const qg_landmark_node_ref *node) {
    return (qg_point){span->origin.x + node->x, 0, span->origin.z + node->z};
}

/* Returns max(a - b, 0) + QG_DISTANCE_ZERO. The offset lets a difference that needs all 16 bits
 * fit. */
static inline int16_t excess(int16_t a, int16_t b) {
    return (int16_t)((int16_t)(a > b ? a : b) - b + QG_DISTANCE_ZERO);
}

/* Returns a lower bound, in cells, on the distance from a graph node to the goal. */
static double distance_from_node(const qg_landmark_heuristic *landmarks,
                                 const qg_landmark_node_ref *node) {
    const int16_t *to = landmarks->table->to[node->end / 2].of;
    const int16_t *from = landmarks->table->from[node->end / 2].of;
    int16_t most = QG_DISTANCE_ZERO;
    QG_NO_UNROLL
    for (int i = 0; i < QG_LANDMARKS; i++) {
        const int16_t by_to = excess(to[i], landmarks->most_to.of[i]);
        const int16_t by_from = excess(landmarks->least_from.of[i], from[i]);
        const int16_t best = (int16_t)(by_to > by_from ? by_to : by_from);
        most = (int16_t)(best > most ? best : most);
    }
    return (most - QG_DISTANCE_ZERO) * landmarks->table->unit;
}

/* A place is no nearer to the goal than any graph node of its polygon, less the walk between them.
 */
static double distance_from(const qg_landmark_heuristic *landmarks, qg_place place) {
    const node_span span = nodes_of(landmarks, place.id);
    double most = 0;
    for (const qg_landmark_node_ref *node = span.first; node < span.last; node++)
        most = qg_fmax(most, distance_from_node(landmarks, node) -
                                 qg_plan_distance(point_of(&span, node), place.at));
    return most;
}

static qg_landmark_estimate estimate_of(const qg_landmark_heuristic *landmarks, double paid,
                                        double rest) {
    const double least = landmarks->is_far ? FAR_FACTOR * rest - FAR_MARGIN * landmarks->rate
                                           : NEAR_FACTOR * rest - NEAR_MARGIN * landmarks->rate;
    return (qg_landmark_estimate){paid + least, paid + rest, GREEDY_WEIGHT * rest};
}

qg_landmark_estimate qg_landmark_estimate_at(const qg_landmark_heuristic *landmarks, qg_place place,
                                             double slack, double cost) {
    return estimate_of(landmarks, cost,
                       landmarks->rate * (distance_from(landmarks, place) - slack));
}

/* A node's position is rounded to whole cells, so the portal's ends are rounded alike. */
static bool is_between(int cells, int a, int b) {
    const int half = QG_SUBCELLS / 2;
    return (cells - (a + half) / QG_SUBCELLS) * (cells - (b + half) / QG_SUBCELLS) <= 0;
}

static bool is_on(const qg_landmark_node_ref *node, const qg_portal *portal) {
    return node->role == portal->edge && is_between(node->x, portal->ax, portal->bx) &&
           is_between(node->z, portal->az, portal->bz);
}

void qg_landmark_prefetch(const qg_landmark_heuristic *landmarks, uint32_t id) {
    const node_span span = nodes_of(landmarks, id);
    for (const qg_landmark_node_ref *node = span.first; node < span.last; node++) {
        QG_PREFETCH(&landmarks->table->to[node->end / 2]);
        QG_PREFETCH(&landmarks->table->from[node->end / 2]);
    }
}

/* A funnel already knows the cost to its portal's ends. */
static double cost_at(const qg_bend *bends, qg_funnel funnel, double rate, qg_point p) {
    const qg_bend *left = &bends[funnel.left], *right = &bends[funnel.right];
    if (left->x == p.x && left->z == p.z) return left->cost;
    if (right->x == p.x && right->z == p.z) return right->cost;
    return qg_funnel_cost(bends, funnel, rate, p);
}

qg_landmark_estimate qg_landmark_estimate_through(const qg_landmark_heuristic *landmarks,
                                                  uint32_t id, const qg_portal *portal,
                                                  const qg_bend *bends, qg_funnel funnel,
                                                  double rate) {
    const node_span span = nodes_of(landmarks, id);
    double least = HUGE_VAL, rest_then = 0;
    if (portal->to < landmarks->filter->access.world->mesh->map.id_limit)
        QG_PREFETCH(landmarks->table->node_refs + landmarks->table->first_node_ref[portal->to]);
    for (const qg_landmark_node_ref *node = span.first; node < span.last; node++) {
        if (!is_on(node, portal)) continue;
        const double rest = landmarks->rate * distance_from_node(landmarks, node);
        const double whole = cost_at(bends, funnel, rate, point_of(&span, node)) + rest;
        rest_then = whole < least ? rest : rest_then;
        least = qg_fmin(least, whole);
    }
    return estimate_of(landmarks, least < HUGE_VAL ? least - rest_then : 0, rest_then);
}

/* ---- Setting up ---- */

static double rate_against_default(const qg_compiled_filter *compiled) {
    const qg_filter *filter = &compiled->source;
    const uint32_t baked = compiled->moves & compiled->access.world->connectivity->moves;
    double rate = baked ? qg_fmin(compiled->min_rate, 1) : compiled->min_rate;
    for (uint32_t moves = baked; moves; moves &= moves - 1) {
        const qg_move move = qg_lowest_bit(moves);
        if (qg_default_factor(move) > 0)
            rate = qg_fmin(rate, filter->move_factor[move] / qg_default_factor(move));
        if (qg_default_penalty(move) > 0)
            rate = qg_fmin(rate, filter->move_penalty[move] / qg_default_penalty(move));
    }
    return rate;
}

void qg_landmark_heuristic_start(qg_landmark_heuristic *landmarks, const qg_compiled_filter *filter,
                                 const qg_heuristic *heuristic, qg_point start) {
    const qg_snapshot *world = filter->access.world;
    qg_landmark_heuristic_disable(landmarks);
    if (!world->mesh->landmarks) return;
    if (qg_plan_distance(start, heuristic->discs[0].centre) * world->map->scale.cell < SHORT_TRIP)
        return;
    *landmarks = (qg_landmark_heuristic){
        .filter = filter, .heuristic = heuristic, .rate = rate_against_default(filter)};
    if (landmarks->rate > 0) landmarks->table = world->mesh->landmarks;
    for (int i = 0; i < QG_LANDMARKS; i++) {
        landmarks->most_to.of[i] = INT16_MIN;
        landmarks->least_from.of[i] = INT16_MAX;
    }
}

/* A target's distances differ from those of a graph node of its polygon by at most the walk
 * between. */
void qg_landmark_heuristic_add_target(qg_landmark_heuristic *landmarks, qg_place target,
                                      double radius) {
    const qg_landmarks *table = landmarks->table;
    const node_span span = nodes_of(landmarks, target.id);
    int32_t to[QG_LANDMARKS], from[QG_LANDMARKS];
    for (int i = 0; i < QG_LANDMARKS; i++) {
        to[i] = INT16_MAX;
        from[i] = INT16_MIN;
    }
    for (const qg_landmark_node_ref *node = span.first; node < span.last; node++) {
        const double cells = qg_plan_distance(point_of(&span, node), target.at) + radius;
        const int32_t walk = qg_round(qg_fmin(cells / table->unit, UINT16_MAX));
        for (int i = 0; i < QG_LANDMARKS; i++) {
            to[i] = qg_min(to[i], table->to[node->end / 2].of[i] + walk);
            from[i] = qg_max(from[i], table->from[node->end / 2].of[i] - walk);
        }
    }
    for (int i = 0; i < QG_LANDMARKS; i++) {
        landmarks->most_to.of[i] = (int16_t)qg_max(landmarks->most_to.of[i], to[i]);
        landmarks->least_from.of[i] = (int16_t)qg_min(landmarks->least_from.of[i], from[i]);
    }
}

/* Returns the cells from `start` to the nearest entrance of a link that was placed by hand before
 * the bake. */
static double nearest_hand_link(const qg_landmark_heuristic *landmarks, qg_point start) {
    const qg_map *map = landmarks->filter->access.map;
    double nearest = HUGE_VAL;
    for (uint32_t i = 0; i < map->hand_link_count; i++) {
        const qg_goal_disc way =
            qg_disc_of_link(landmarks->heuristic, landmarks->filter, &map->hand_links[i]);
        if (way.rest < HUGE_VAL)
            nearest = qg_fmin(nearest, qg_plan_distance(start, way.centre) - way.radius);
    }
    return nearest;
}

/* Returns a lower bound on a path that uses `way`, which the table does not know. At best the path
 * gets there in a straight line, or by a hand-placed link. */
static double least_by(const qg_landmark_heuristic *landmarks, qg_point start, double hand_link,
                       qg_goal_disc way) {
    const double straight = qg_plan_distance(start, way.centre) - way.radius;
    return landmarks->heuristic->rate * qg_fmax(qg_fmin(straight, hand_link), 0) + way.rest;
}

/* A circle that holds a tile's ground, and one end of each of its links. */
static qg_goal_disc beacon_of_tile(const qg_heuristic *heuristic, uint32_t address) {
    const qg_point middle = {(qg_address_x(address) + 0.5) * QG_TILE_CELLS, 0,
                             (qg_address_z(address) + 0.5) * QG_TILE_CELLS};
    const double rest =
        qg_heuristic_from(heuristic, middle, NULL) - heuristic->rate * QG_TILE_CELLS;
    return (qg_goal_disc){middle, QG_TILE_CELLS, qg_fmax(rest, 0)};
}

/* Returns a lower bound on the cost of any path that uses an added link or a replaced tile. */
static double find_validity_limit(const qg_landmark_heuristic *landmarks, qg_point start) {
    const qg_snapshot *world = landmarks->filter->access.world;
    if (world->arcs.count + world->overrides.count == 0) return HUGE_VAL;
    const double hand_link = nearest_hand_link(landmarks, start);
    double valid_below = HUGE_VAL;
    for (uint32_t i = 0; i < world->arcs.count; i++) {
        const qg_goal_disc way =
            qg_disc_of_link(landmarks->heuristic, landmarks->filter, world->arcs.items[i].link);
        valid_below = qg_fmin(valid_below, least_by(landmarks, start, hand_link, way));
    }
    for (uint32_t i = 0; i < world->overrides.count; i++) {
        const qg_goal_disc way =
            beacon_of_tile(landmarks->heuristic, world->overrides.items[i].address);
        valid_below = qg_fmin(valid_below, least_by(landmarks, start, hand_link, way));
    }
    return valid_below;
}

void qg_landmark_heuristic_finish(qg_landmark_heuristic *landmarks, qg_place start) {
    landmarks->distance = distance_from(landmarks, start);
    landmarks->valid_below = find_validity_limit(landmarks, start.at);
    const double metres = landmarks->distance * landmarks->filter->access.map->scale.cell;
    landmarks->is_far = NEAR_FACTOR * metres > FAR_TRIP;
    if (landmarks->valid_below < landmarks->rate * landmarks->distance ||
        (landmarks->filter->moves == 0 && metres < SHORT_WALK))
        qg_landmark_heuristic_disable(landmarks);
}
