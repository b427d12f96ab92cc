/* search.c: the funnel search that search.h explains. It reads from the parts to the whole: adding
 * nodes, pruning them by dominance, the three ways out of a polygon (transitions, portals and
 * links), and at the end the main loop. */
#include "runtime/path/search.h"

#include <string.h>

#include "runtime/path/stamina.h"

/* Costs, in cells, that differ by less than these are taken as equal: the first when the search
 * decides whether to stop, and the second when it compares two nodes. */
#define COST_EPSILON 1e-9
#define DOMINANCE_EPSILON 1e-7

/* A way that starts from another landing is kept only if it saves a walk of this many cells.
 * Neighbouring samples of a transition cost nearly the same, and each would otherwise spread its
 * own nodes over the same polygons. */
#define MIN_LANDING_GAIN 0.5

/* The distance, in cells, between the points sampled along a transition. Those of a border are
 * closer, because the path bends there, and so strays farther from the line to the goal. */
#define LINK_SPACING 20.0
#define BORDER_SPACING 8.0
enum { MAX_INTERVALS = 32 }; /* A transition's width is cut into at most this many intervals. */

/* A bucket of link tasks is as wide as the cost of walking LINK_BUCKET cells at the filter's lowest
 * rate. That rate may be 0, so it counts as at least LEAST_BUCKET_RATE. */
#define LINK_BUCKET 4.0
#define LEAST_BUCKET_RATE 1e-3

enum { LINK_TASKS_PER_STEP = 8 }; /* at most, so that a step stays short */

/* ---- Adding nodes and tasks ---- */

/* Puts a node on its polygon's list, where later nodes will be compared with it. */
static inline void add_to_polygon(qg_search *search, uint32_t node) {
    qg_polygon_record *record = qg_record_of(search, search->nodes.items[node].polygon);
    search->nodes.items[node].next = record->node;
    record->node = node;
}

/* Makes the list of nodes longer. That of bends always has capacity for two for each node, so it
 * needs no check of its own. */
static bool grow_nodes(qg_search *search, size_t count) {
    const uint32_t capacity = search->nodes.capacity;
    if (QG_RESERVE(search->memory, &search->nodes, count) &&
        QG_RESERVE(search->memory, &search->bends,
                   2 * (size_t)search->nodes.capacity - search->bends.count))
        return true;
    search->nodes.capacity = capacity;
    return false;
}

static inline bool reserve_nodes(qg_search *search, size_t count) {
    return search->nodes.count + count <= search->nodes.capacity || grow_nodes(search, count);
}

/* Queues a task, unless it could not improve on the best end so far. */
static inline void push_task(qg_search *search, double estimate, uint32_t node, uint32_t kind) {
    if (estimate < search->worth_below && QG_RESERVE(search->memory, &search->open_list.heap, 1))
        qg_open_list_push(&search->open_list, (qg_search_task){estimate, node, kind});
}

/* Empties the queue of link tasks. Many searches have none, so this waits for the first. */
static bool start_link_queue(qg_search *search) {
    qg_bucket_queue *queue = &search->link_queue;
    const double rate = qg_fmax(search->filter.min_rate, LEAST_BUCKET_RATE);
    queue->tasks.count = 0;
    return QG_RESERVE(search->memory, &queue->tasks, QG_BUCKETS) &&
           qg_bucket_queue_reset(queue, 0, LINK_BUCKET * rate, search->memory);
}

/* Does as push_task(), for a task that is about links. */
static inline void push_link_task(qg_search *search, double estimate, uint32_t node,
                                  uint32_t kind) {
    if (estimate >= search->worth_below ||
        (search->link_tasks.count == 0 && !start_link_queue(search)) ||
        !QG_RESERVE(search->memory, &search->link_queue.tasks, 1) ||
        !QG_APPEND(search->memory, &search->link_tasks, (qg_search_task){estimate, node, kind}))
        return;
    qg_bucket_queue_push(&search->link_queue, estimate, search->link_tasks.count - 1);
    search->link_bound = qg_fmin(search->link_bound, estimate);
}

/* Returns a lower bound on what links add to the cost from polygon `id` to the targets' island. */
static inline double island_cost_from(const qg_search *search, uint32_t id) {
    return qg_heuristic_island_cost(&search->heuristic, search->filter.access.map, id);
}

/* True if the search may not go from polygon `from` to polygon `to`, as they are in two tiles. */
static inline bool leaves_tile(const qg_search *search, uint32_t from, uint32_t to) {
    const qg_map *map = search->filter.access.map;
    return search->stays_in_tile && qg_instance_of(map, from) != qg_instance_of(map, to);
}

/* Returns the cost of reaching `p`, a point of a node's polygon, by way of that node. */
static inline double cost_to(const qg_search *search, uint32_t node, double rate, qg_point p) {
    return qg_funnel_cost(search->bends.items, search->nodes.items[node].funnel, rate, p);
}

/* Adds and queues a node with a new funnel, whose root `place` was reached at `cost`. */
static inline void push_landing(qg_search *search, uint32_t parent, uint32_t landing,
                                qg_place place, double cost) {
    if (!reserve_nodes(search, 1)) return;
    const double estimate = cost + qg_heuristic_from(&search->heuristic, place.at, NULL);
    const uint32_t depth = parent == QG_NONE ? 0 : search->nodes.items[parent].depth + 1;
    push_task(search, estimate + island_cost_from(search, place.id), search->nodes.count,
              QG_TASK_LAND);
    search->nodes.items[search->nodes.count++] =
        (qg_search_node){.funnel = qg_funnel_start(&search->bends, place.at, cost, depth),
                         .polygon = place.id,
                         .behind = QG_NONE,
                         .parent = parent,
                         .depth = depth,
                         .landing = landing,
                         .estimate = (float)estimate};
}

/* ---- Dominance: which ways into a polygon are worth keeping ----
 *
 * Suppose that nodes A and B enter a polygon by the same portal, and that A costs no more than B at
 * both ends of it. Then A costs no more at any point m between them, so B can never win:
 *
 *     A-------------o left      To get to m, B's path must cross A's path to one of the ends, say
 *      `--._     _.-m           at x. If B were the cheaper at x, it could follow A's path from
 *          _>x<'_   :           there and win at that end, which it does not. So A is no dearer
 *     B--''      `--o right     at x, and can follow B's path from there to m.
 *
 * Two comparisons therefore prune the search and keep it exact. The argument fails only if B starts
 * between A's two paths, as it can after a transition. Nodes with different landings are therefore
 * also compared at the point where B gains most. */

/* True if `a` costs no more than `b`, plus `slack`, at the point of their portal where `b` gains
 * most. That point is on the line from the apex of `a` through the apex of `b`: by the triangle
 * inequality, the difference between the distances to the two apexes is greatest there. */
static bool dominates_between(const qg_bend *bends, qg_funnel a, qg_funnel b, double rate,
                              double slack) {
    const qg_point from = qg_bend_point(&bends[a.apex]);
    const qg_point through = qg_bend_point(&bends[b.apex]);
    const qg_point left = qg_bend_point(&bends[b.left]);
    const qg_point right = qg_bend_point(&bends[b.right]);
    const double at_left = qg_signed_area2(from, through, left),
                 at_right = qg_signed_area2(from, through, right);
    /* If the line misses the portal, `b` gains most at an end, and the ends have been compared. */
    if (at_left <= 0 || at_right >= 0) return true;
    const qg_point p = qg_lerp(left, right, at_left / (at_left - at_right));
    return qg_funnel_cost(bends, a, rate, p) <= qg_funnel_cost(bends, b, rate, p) + slack;
}

/* True if `a` costs no more than `b`, plus `slack`, all along the portal by which both enter. */
static bool dominates(const qg_search *search, const qg_search_node *a, const qg_search_node *b,
                      double rate, double slack) {
    const qg_bend *bends = search->bends.items;
    return bends[a->funnel.left].cost <= bends[b->funnel.left].cost + slack &&
           bends[a->funnel.right].cost <= bends[b->funnel.right].cost + slack &&
           (a->landing == b->landing ||
            (dominates_between(bends, a->funnel, b->funnel, rate, slack) &&
             (!qg_tracks_stamina(search) || qg_is_as_rested(search, a, b, rate, slack))));
}

/* True if `node` leaves its parent's polygon through a portal by which a cheaper way came in.
 * Without this test, two fronts of the search that meet behind an obstacle would each run on, back
 * over the ground that the other has covered. */
static bool doubles_back(const qg_search *search, const qg_search_node *node, double rate) {
    const qg_bend *bends = search->bends.items;
    const qg_bend *left = &bends[node->funnel.left], *right = &bends[node->funnel.right];
    const qg_search_node *nodes = search->nodes.items;
    for (uint32_t i = qg_first_node_of(search, node->behind); i != QG_NONE; i = nodes[i].next) {
        if (nodes[i].behind != node->polygon) continue;
        const qg_bend *its_left = &bends[nodes[i].funnel.left];
        const qg_bend *its_right = &bends[nodes[i].funnel.right];
        /* The same portal, crossed the other way, has its ends swapped. The other node's highest
         * cost on it is at an end, and must not exceed this node's lowest. */
        if (its_left->corner == right->corner && its_right->corner == left->corner &&
            qg_fmax(its_left->cost, its_right->cost) <=
                qg_funnel_least_cost(bends, node->funnel, rate) &&
            (!qg_tracks_stamina(search) || qg_is_as_rested(search, &nodes[i], node, rate, 0)))
            return true;
    }
    return false;
}

/* Decides whether a new node, which enters by a portal and is not in the search yet, is worth
 * keeping. It also marks and unlinks the nodes of that polygon that the new one dominates. */
static bool survives_dominance(qg_search *search, const qg_search_node *node, double rate) {
    const qg_bend *bends = search->bends.items;
    uint32_t *slot = &qg_record_of(search, node->polygon)->node;
    /* The first way into a polygon is always kept. It cannot be doubling back, because no node has
     * come out of that polygon. */
    if (*slot == QG_NONE) return true;
    if (doubles_back(search, node, rate)) return false;
    while (*slot != QG_NONE) {
        qg_search_node *other = &search->nodes.items[*slot];
        /* Only nodes that enter by the same portal can be compared. A tie goes to the older one. */
        if (other->behind == node->behind &&
            bends[other->funnel.left].corner == bends[node->funnel.left].corner) {
            const double slack =
                other->landing == node->landing ? DOMINANCE_EPSILON : MIN_LANDING_GAIN;
            if (dominates(search, other, node, rate, slack * rate)) return false;
            other->dominated = dominates(search, node, other, rate, 0);
        }
        /* A dominated node leaves the list now. Its task is skipped when it comes up. */
        if (other->dominated)
            *slot = other->next;
        else
            slot = &other->next;
    }
    return true;
}

/* True if landing at `p` at `cost` is not clearly cheaper than walking there by way of a node, so
 * that it cannot be clearly cheaper to any point onward either. A way that would have less than
 * `stamina` by then does not count. */
static inline bool beats_landing(const qg_search *search, uint32_t node, double rate, qg_point p,
                                 double cost, double stamina) {
    const double most = cost + MIN_LANDING_GAIN * rate;
    return cost_to(search, node, rate, p) <= most &&
           (!qg_tracks_stamina(search) ||
            qg_has_stamina_by(search, &search->nodes.items[node], most, stamina));
}

/* True if no known way into polygon `id` beats a landing there. */
static bool landing_improves(const qg_search *search, uint32_t id, qg_point p, double cost,
                             double stamina) {
    const double rate = qg_rate_of(&search->filter, id);
    for (uint32_t i = qg_first_node_of(search, id); i != QG_NONE; i = search->nodes.items[i].next)
        if (beats_landing(search, i, rate, p, cost, stamina)) return false;
    return true;
}

/* ---- Crossing a transition ----
 *
 * A funnel cannot continue through a transition, so new funnels start from a few sample points on
 * the far side. The crossing is moved to its best place afterwards (route.c), so the samples need
 * only be dense enough to choose the right polygons. */

/* A transition, with the node that crosses it and the polygon that it leads to. */
typedef struct crossing_source {
    const qg_transition *transition;
    uint32_t node, to;
    double rate;
    uint32_t stored; /* the transition's index in the search, once a crossing has needed it */
} crossing_source;

/* Crosses at one sample point, and queues the landing if it is worth keeping. */
static void cross_at(qg_search *search, crossing_source *source, double across) {
    const qg_point landing = qg_transition_to(source->transition, across);
    double cost =
        cost_to(search, source->node, source->rate, qg_transition_from(source->transition, across));
    const double stamina = qg_tracks_stamina(search)
                               ? qg_spend_stamina(search, &search->nodes.items[source->node],
                                                  source->transition, across, &cost)
                               : 0;
    cost += qg_transition_cost(source->transition, across);
    if (stamina < 0 || cost > search->filter.max_cost ||
        !landing_improves(search, source->to, landing, cost, stamina))
        return;
    /* A transition is large, so it is stored only when first needed, and its landings share it. */
    if (source->stored == QG_NONE) {
        if (!QG_APPEND(search->memory, &search->transitions, *source->transition)) return;
        source->stored = search->transitions.count - 1;
    }
    if (QG_APPEND(search->memory, &search->landings,
                  (qg_search_landing){across, source->stored, cost, stamina}))
        push_landing(search, source->node, search->landings.count - 1,
                     (qg_place){landing, source->to}, cost);
}

/* Crosses a transition from a node's polygon into polygon `to`, at several sample points. */
static void cross_transition(qg_search *search, uint32_t node, double rate,
                             const qg_transition *transition, uint32_t to) {
    crossing_source source = {transition, node, to, rate, QG_NONE};
    const qg_range range = transition->range;
    const double middle = (range.low + range.high) / 2;
    /* The first sample is where the straight line from the last bend to the goal crosses. That is
     * the best point if nothing else is in the way. */
    const qg_bend *bends = search->bends.items;
    const uint32_t bend = qg_funnel_tangent(bends, search->nodes.items[node].funnel,
                                            qg_transition_from(transition, middle));
    qg_point heading = qg_transition_to(transition, middle);
    (void)qg_heuristic_from(&search->heuristic, heading, &heading);
    const double aim =
        qg_transition_guess_crossing(transition, qg_bend_point(&bends[bend]), heading);
    cross_at(search, &source, aim);
    /* The others are evenly spaced, in case the path has to turn aside later. Those close to the
     * first are left out. */
    const double width = qg_transition_width(transition);
    const double spacing = transition->link != 0 ? LINK_SPACING : BORDER_SPACING;
    const double exact = width * (range.high - range.low) / spacing;
    /* A search within one tile is part of a long trip, which needs less precision. */
    const int32_t spans =
        qg_min(search->stays_in_tile ? qg_round(exact / 2) : qg_round_up(exact), MAX_INTERVALS);
    for (int32_t i = 0; spans > 0 && i <= spans; i++) {
        const double across = qg_fmin(qg_mix(range.low, range.high, (double)i / spans), range.high);
        if (fabs(across - aim) * width > spacing / 4) cross_at(search, &source, across);
    }
}

/* Crosses one arc, by each move that the filter and its `judge_link` callback allow. */
static void cross_arc(qg_search *search, uint32_t node, double rate, const qg_arc *arc) {
    qg_transition transitions[QG_MAX_TRANSITIONS];
    const uint32_t count = qg_transitions_of_arc(&search->filter, arc, transitions);
    for (qg_transition *transition = transitions; transition < transitions + count; transition++) {
        if (search->filter.source.judge_link) {
            const qg_point middle = qg_transition_from(
                transition, (transition->range.low + transition->range.high) / 2);
            if (!qg_transition_judge(&search->filter, transition,
                                     cost_to(search, node, rate, middle)))
                continue;
        }
        cross_transition(search, node, rate, transition, arc->to);
    }
}

/* ---- Leaving a polygon by its portals ---- */

/* True if a node's funnel can go on through a portal: the search may take it, and the cost of
 * walking is the same beyond it. */
static inline bool can_walk_on(const qg_search *search, uint32_t from, uint32_t to, double rate) {
    return !leaves_tile(search, from, to) && qg_may_step(&search->filter.access, from, to) &&
           qg_rate_of(&search->filter, to) == rate;
}

/* Crosses each portal of a node's polygon at which the cost of walking changes. */
static void cross_borders(qg_search *search, uint32_t node, double rate) {
    const qg_compiled_filter *filter = &search->filter;
    const uint32_t id = search->nodes.items[node].polygon,
                   behind = search->nodes.items[node].behind;
    const qg_tile_instance *instance = qg_instance_of(filter->access.map, id);
    const qg_portal_span portals = qg_instance_portals(instance, id);
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        if (p->to == behind || qg_rate_of(filter, p->to) == rate ||
            leaves_tile(search, id, p->to) || !qg_may_step(&filter->access, id, p->to))
            continue;
        const qg_transition border = qg_transition_of_portal(instance->tile, p);
        cross_transition(search, node, rate, &border, p->to);
    }
}

/* Adds the child that a node has through one portal, unless it is over the cost limit or dominated.
 * There must be capacity for it. */
static inline void add_child(qg_search *search, uint32_t parent, const qg_portal *portal,
                             const qg_funnel_origin *origin, double rate) {
    const qg_search_node *from = &search->nodes.items[parent];
    qg_search_node *child = &search->nodes.items[search->nodes.count];
    qg_bend_list bends = search->bends;
    const uint32_t to = portal->to, depth = from->depth + 1;
    *child = (qg_search_node){
        .funnel = qg_funnel_advance(&bends, from->funnel, portal, origin, rate, depth),
        .polygon = to,
        .behind = from->polygon,
        .parent = parent,
        .depth = depth,
        .next = QG_NONE,
        .landing = from->landing};
    if (search->filter.max_cost < HUGE_VAL &&
        qg_funnel_least_cost(bends.items, child->funnel, rate) > search->filter.max_cost)
        return;
    qg_polygon_record *record = &search->records[to - search->first_id];
    if (record->search != search->number)
        *record = (qg_polygon_record){search->number, search->nodes.count, QG_NONE};
    else if (survives_dominance(search, child, rate))
        add_to_polygon(search, search->nodes.count);
    else
        return;
    search->nodes.count++;
    search->bends.count = bends.count;
}

static inline bool has_one_portal(const qg_map *map, uint32_t id) {
    const qg_portal_span portals = qg_portals_of(map, id);
    return portals.first + 1 == portals.end;
}

/* Says which neighbours of one polygon count as dead ends (runtime/graph/dead_ends.h). */
typedef struct dead_end_test {
    const uint8_t *levels; /* if NULL, only the dead ends of one polygon are recognized */
    uint8_t limit;         /* those neighbours have lower levels than this */
} dead_end_test;

/* Only links are looked for in a dead end, and no border between two costs is crossed there. So if
 * the cost of walking varies, a dead end counts only if it is one polygon, which has level 0. */
static inline dead_end_test dead_ends_beside(const qg_search *search, uint32_t id) {
    const uint8_t *levels = qg_levels_of(search);
    if (!levels) return (dead_end_test){0};
    return (dead_end_test){levels, search->filter.uniform_rate > 0 ? levels[id] : levels[id] > 0};
}

static inline bool is_dead_end(const qg_map *map, dead_end_test test, uint32_t neighbour) {
    return test.levels ? test.levels[neighbour] < test.limit : has_one_portal(map, neighbour);
}

/* Works out the estimate of a node that came in by a portal, and returns it. */
static inline double estimate_node(qg_search *search, uint32_t index, double rate) {
    qg_search_node *node = &search->nodes.items[index];
    const double estimate =
        qg_heuristic_through(&search->heuristic, search->bends.items, node->funnel, rate);
    node->estimate = (float)estimate;
    return estimate;
}

/* ---- Leaving a polygon by its links ----
 *
 * A polygon can have many automatic links, sampling one is slow, and few are of use. So they are
 * evaluated lazily, in four tasks, each queued with a tighter lower bound than the one before:
 *
 *     QG_TASK_RUN     stands for all the arcs of a run of polygons, at their least extra cost
 *     QG_TASK_LINKS   stands for all one polygon's arcs, likewise
 *     QG_TASK_ARC     stands for one arc, priced from its link bounds (link_bounds.h)
 *     QG_TASK_LAND    stands for one sample point of an arc, priced exactly
 *
 * The search usually ends before most of these tasks come up. The first three kinds are many, and
 * need be only roughly in order, so they wait in buckets (bucket_queue.h) and keep the heap small.
 */

/* True if a tile owns the arc's link. The owner of a hand-placed link is QG_ADDED_LINK_OWNER or
 * more if a world added it, and QG_NONE if it was baked. */
static bool is_automatic(const qg_arc *arc) {
    return arc->owner < QG_ADDED_LINK_OWNER;
}

/* Returns a lower bound on the cost of crossing an automatic arc. It is HUGE_VAL if the filter
 * allows neither of the arc's moves. */
static inline double price_of(const qg_search *search, const qg_link_bounds *bounds) {
    const qg_link_price own = search->filter.link_prices[bounds->kind];
    const qg_link_price other = search->filter.link_prices[bounds->other_move];
    return qg_fmin(own.fixed + own.per_cell * bounds->length,
                   other.fixed + other.per_cell * bounds->length);
}

/* A lower bound on a cost all across an arc. It is `middle` at the middle, and changes linearly, to
 * `middle + slope` at the high side and `middle - slope` at the low. */
typedef struct linear_bound {
    double middle, slope;
} linear_bound;

/* Bounds the distance from `from` to a segment, which is given as in qg_link_bounds. The distance
 * is a convex function along the segment, so it is nowhere below its tangent at the middle. */
static inline linear_bound bound_distance(qg_point from, qg_point middle, const int16_t half[2]) {
    const double dx = middle.x - from.x, dz = middle.z - from.z, distance = sqrt(dx * dx + dz * dz);
    return (linear_bound){distance, (dx * half[0] + dz * half[1]) /
                                        (QG_SUBCELLS * distance + QG_COLLINEAR_EPSILON)};
}

/* Bounds the cost at which a node can take off on an arc. The cost of a walk is convex too.
 * `origin` is that of the node's tile. */
static inline linear_bound bound_takeoff(const qg_search *search, uint32_t node, double rate,
                                         const qg_link_bounds *bounds, qg_point origin) {
    const qg_point middle = {origin.x + bounds->takeoff_x * QG_SUBCELL, 0,
                             origin.z + bounds->takeoff_z * QG_SUBCELL};
    const qg_bend *bends = search->bends.items;
    const qg_bend *bend =
        &bends[qg_funnel_tangent(bends, search->nodes.items[node].funnel, middle)];
    const linear_bound walk = bound_distance(qg_bend_point(bend), middle, bounds->from_half);
    return (linear_bound){bend->cost + rate * walk.middle, rate * walk.slope};
}

static inline double length_of_half(const int16_t half[2]) {
    return sqrt(half[0] * half[0] + half[1] * half[1]) * QG_SUBCELL;
}

/* Bounds the cost from where an arc lands to a goal. */
static inline linear_bound bound_onward(const qg_heuristic *heuristic, const qg_link_bounds *bounds,
                                        qg_point origin) {
    const qg_point middle = {origin.x + bounds->to_x, 0, origin.z + bounds->to_z};
    if (!heuristic->is_point)
        return (linear_bound){qg_heuristic_from(heuristic, middle, NULL) -
                                  heuristic->rate * length_of_half(bounds->to_half),
                              0};
    const linear_bound line = bound_distance(heuristic->discs[0].centre, middle, bounds->to_half);
    return (linear_bound){heuristic->rate * line.middle, heuristic->rate * line.slope};
}

/* True if one known way into the polygon where an arc lands beats every landing of the arc. That
 * way's cost is convex, so it is below the linear bound everywhere if it is at both sides. */
static bool is_arc_beaten(const qg_search *search, uint32_t node, double rate, const qg_arc *arc,
                          qg_point origin) {
    if (qg_first_node_of(search, arc->to) == QG_NONE) return false;
    const qg_link_bounds *bounds = &arc->link_bounds;
    const linear_bound takeoff = bound_takeoff(search, node, rate, bounds, origin);
    const double landed = takeoff.middle + price_of(search, bounds);
    const double x = origin.x + bounds->to_x, z = origin.z + bounds->to_z;
    const double dx = bounds->to_half[0] * QG_SUBCELL, dz = bounds->to_half[1] * QG_SUBCELL;
    const double rate_there = qg_rate_of(&search->filter, arc->to);
    const double stamina =
        qg_tracks_stamina(search)
            ? qg_most_stamina_after(search, &search->nodes.items[node], bounds,
                                    takeoff.middle + rate * length_of_half(bounds->from_half))
            : 0;
    for (uint32_t i = qg_first_node_of(search, arc->to); i != QG_NONE;
         i = search->nodes.items[i].next)
        if (beats_landing(search, i, rate_there, (qg_point){x + dx, 0, z + dz},
                          landed + takeoff.slope, stamina) &&
            beats_landing(search, i, rate_there, (qg_point){x - dx, 0, z - dz},
                          landed - takeoff.slope, stamina))
            return true;
    return false;
}

/* Does a QG_TASK_ARC task. */
static void try_arc(qg_search *search, uint32_t node, double rate, uint32_t index) {
    const qg_map *map = search->filter.access.map;
    const uint32_t id = search->nodes.items[node].polygon;
    const qg_arc *arc = &qg_baked_arcs(map, id).arcs[index];
    const qg_point origin = qg_tile_point(qg_instance_of(map, id)->tile, 0, 0);
    if (!is_arc_beaten(search, node, rate, arc, origin)) cross_arc(search, node, rate, arc);
}

/* This is a quicker and weaker form of is_arc_beaten(), which saves queuing most of the arcs that
 * lead back to ground that has been covered. No landing costs less than `landed`. Only the newest
 * way into the polygon is tried, and only by a straight line from each end of its portal. */
static inline bool is_clearly_beaten(const qg_search *search, const qg_arc *arc, qg_point origin,
                                     double landed) {
    const uint32_t newest = qg_first_node_of(search, arc->to);
    if (newest == QG_NONE || qg_tracks_stamina(search)) return false;
    const qg_link_bounds *bounds = &arc->link_bounds;
    const qg_point middle = {origin.x + bounds->to_x, 0, origin.z + bounds->to_z};
    const qg_funnel funnel = search->nodes.items[newest].funnel;
    const qg_bend *bends = search->bends.items;
    const double rate = qg_rate_of(&search->filter, arc->to);
    const double to_middle = qg_fmin(qg_bend_cost_to(&bends[funnel.left], rate, middle),
                                     qg_bend_cost_to(&bends[funnel.right], rate, middle));
    return to_middle + rate * length_of_half(bounds->to_half) <= landed;
}

/* Queues a task for each arc of a node's polygon. */
static void estimate_arcs(qg_search *search, uint32_t index, double rate) {
    const qg_map *map = search->filter.access.map;
    qg_search_node *node = &search->nodes.items[index];
    const qg_arc_span span = qg_baked_arcs(map, node->polygon);
    const qg_point origin = qg_tile_point(qg_instance_of(map, node->polygon)->tile, 0, 0);
    for (uint32_t i = 0; i < span.count; i++) {
        const qg_arc *arc = &span.arcs[i];
        const qg_link_bounds *bounds = &arc->link_bounds;
        if (!is_automatic(arc)) continue;
        /* The path has three parts, whose sum is least at one side of the arc. */
        const linear_bound takeoff = bound_takeoff(search, index, rate, bounds, origin);
        const double landed = takeoff.middle + price_of(search, bounds);
        if (is_clearly_beaten(search, arc, origin, landed - fabs(takeoff.slope))) continue;
        const linear_bound onward = bound_onward(&search->heuristic, bounds, origin);
        push_link_task(search,
                       landed + onward.middle - fabs(takeoff.slope + onward.slope) +
                           island_cost_from(search, arc->to),
                       index, QG_TASK_ARC + i);
    }
}

/* Enters the dead ends that a node left out, unless they are known to have no arcs. */
static void enter_dead_ends(qg_search *search, uint32_t node, double rate,
                            const qg_link_cost_bound *bound) {
    const qg_map *map = search->filter.access.map;
    const uint32_t id = search->nodes.items[node].polygon,
                   behind = search->nodes.items[node].behind;
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_portal_span portals = qg_instance_portals(instance, id);
    const qg_funnel_origin origin = qg_funnel_origin_of(instance->tile);
    const dead_end_test dead_ends = dead_ends_beside(search, id);
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        if (p->to == behind || !is_dead_end(map, dead_ends, p->to)) continue;
        const bool goes_on = !has_one_portal(map, p->to);
        const double link_cost = qg_link_cost_at(bound, p->to);
        if (link_cost == HUGE_VAL || (!goes_on && qg_baked_arcs(map, p->to).count == 0) ||
            !can_walk_on(search, id, p->to, rate) || !reserve_nodes(search, 1))
            continue;
        const uint32_t child = search->nodes.count;
        add_child(search, node, p, &origin, rate);
        if (search->nodes.count == child) continue;
        search->nodes.items[child].has_dead_ends = goes_on;
        push_link_task(search, estimate_node(search, child, rate) + link_cost, child,
                       QG_TASK_LINKS);
    }
}

/* Does a QG_TASK_LINKS task. */
static void look_for_links(qg_search *search, uint32_t node, double rate,
                           const qg_link_cost_bound *bound) {
    estimate_arcs(search, node, rate);
    if (search->nodes.items[node].has_dead_ends) enter_dead_ends(search, node, rate, bound);
}

/* Does a QG_TASK_RUN task: goes back over the nodes of a run, and looks for the links of each, or
 * puts that off until the estimates have risen by enough to pay for one. */
static void defer_links_of_run(qg_search *search, qg_search_task task, double rate,
                               const qg_link_cost_bound *bound) {
    for (uint32_t i = task.node, kind = task.kind; kind >= QG_TASK_RUN;
         kind--, i = search->nodes.items[i].parent) {
        const qg_search_node *node = &search->nodes.items[i];
        if (node->dominated || (!node->has_dead_ends &&
                                qg_baked_arcs(search->filter.access.map, node->polygon).count == 0))
            continue;
        /* A node within a run was never queued, and so has no estimate yet. */
        if (node->estimate == 0 && node->behind != QG_NONE) (void)estimate_node(search, i, rate);
        const double least = node->estimate + qg_link_cost_at(bound, node->polygon);
        if (least <= task.estimate)
            look_for_links(search, i, rate, bound);
        else
            push_link_task(search, least, i, QG_TASK_LINKS);
    }
}

/* Queues a QG_TASK_RUN task for the run of `length` nodes after that of `task`, which ends at
 * `last`. */
static inline void defer_run(qg_search *search, qg_search_task task, uint32_t last,
                             uint32_t length) {
    const qg_search_node *nodes = search->nodes.items;
    const qg_link_cost_bound bound =
        qg_heuristic_link_cost(&search->heuristic, &search->filter, nodes[last].polygon);
    double least = qg_link_cost_at(&bound, nodes[last].polygon);
    for (uint32_t i = last; bound.round_trips && i != task.node;) {
        i = nodes[i].parent;
        least = qg_fmin(least, qg_link_cost_at(&bound, nodes[i].polygon));
    }
    push_link_task(search, qg_fmax(task.estimate, nodes[task.node].estimate + least), last,
                   QG_TASK_RUN + length);
}

/* Hand-placed links are crossed at once. Deferring one would add its price to an estimate that may
 * already include it (heuristic.h), and the sum would not be a lower bound. */
static void cross_hand_placed(qg_search *search, uint32_t node, double rate) {
    const qg_snapshot *world = search->filter.access.world;
    const uint32_t id = search->nodes.items[node].polygon;
    const qg_arc_span spans[2] = {qg_baked_arcs(world->map, id), qg_added_arcs(world, id)};
    for (int k = 0; k < 2; k++)
        for (uint32_t i = 0; i < spans[k].count; i++)
            if (!is_automatic(&spans[k].arcs[i])) cross_arc(search, node, rate, &spans[k].arcs[i]);
}

/* ---- The main loop ---- */

static inline bool has_target(const qg_search *search, uint32_t node) {
    return search->records[search->nodes.items[node].polygon - search->first_id].target != QG_NONE;
}

/* Makes a node's children, one for each portal that leads onward, and does not queue them. Returns
 * the index of the first. `is_plain` says that every portal can be walked on through. */
static inline uint32_t add_children(qg_search *search, uint32_t node, double rate, bool is_plain) {
    const qg_compiled_filter *filter = &search->filter;
    const uint32_t id = search->nodes.items[node].polygon,
                   behind = search->nodes.items[node].behind;
    const uint32_t first_child = search->nodes.count;
    const qg_tile_instance *instance = qg_instance_of(filter->access.map, id);
    const qg_portal_span portals = qg_instance_portals(instance, id);
    const qg_funnel_origin origin = qg_funnel_origin_of(instance->tile);
    const uint32_t count = (uint32_t)(portals.end - portals.first);
    if (!reserve_nodes(search, count)) return first_child;
    /* Only the links of a dead end can be of use, so it waits for the run's task, unless it has a
     * record because a target or a landing is there. But if the search may need the fallback, any
     * polygon may hold the nearest point. */
    const bool skips_dead_ends = search->target_is_reachable && !filter->has_hand_links;
    const dead_end_test dead_ends = dead_ends_beside(search, id);
    /* Which portals lead onward cannot be predicted, so 64 at a time are sorted with no branch. A
     * shortest path never goes straight back into the polygon that it has just left. */
    bool has_dead_ends = false;
    for (uint32_t begin = 0; begin < count; begin += 64) {
        uint64_t onward = 0;
        for (uint32_t i = count - begin < 64 ? count : begin + 64; i-- > begin;) {
            const uint32_t to = portals.first[i].to;
            const bool waits = skips_dead_ends &&
                               (is_dead_end(filter->access.map, dead_ends, to) &
                                (search->records[to - search->first_id].search != search->number));
            has_dead_ends |= waits;
            onward = 2 * onward + (!waits & (to != behind));
        }
        for (; onward != 0; onward &= onward - 1) {
            const qg_portal *p = portals.first + begin + qg_lowest_bit(onward);
            if (is_plain || can_walk_on(search, id, p->to, rate))
                add_child(search, node, p, &origin, rate);
        }
    }
    search->nodes.items[node].has_dead_ends = has_dead_ends;
    return first_child;
}

/* Tries to end the path at the task's node. Then expands it, and the run of only children that
 * follows it. Queues the children of the last, and one task for the links of them all. */
static void expand(qg_search *search, qg_search_task task, double rate) {
    const qg_compiled_filter *filter = &search->filter;
    const bool is_plain = filter->access.all_open && filter->uniform_rate > 0 &&
                          !search->stays_in_tile && !filter->has_hand_links;
    if (has_target(search, task.node) && search->phase == QG_SEARCH_EXPANDING) {
        qg_try_targets(search, task.node, rate);
        search->worth_below = search->best_end.cost - COST_EPSILON;
        /* No child can cost less than the task's estimate, so none could improve on this end. */
        if (task.estimate >= search->worth_below) return;
    }
    uint32_t node = task.node, length = 0, first_child;
    for (;; node = first_child, length++) {
        if (!is_plain && filter->uniform_rate == 0) cross_borders(search, node, rate);
        if (!is_plain && filter->has_hand_links && !search->stays_in_tile)
            cross_hand_placed(search, node, rate);
        first_child = add_children(search, node, rate, is_plain);
        if (search->nodes.count != first_child + 1 || length + 1 == QG_LONGEST_RUN ||
            has_target(search, first_child))
            break;
    }
    const double island_cost = island_cost_from(search, search->nodes.items[node].polygon);
    for (uint32_t i = first_child; i < search->nodes.count; i++)
        push_task(search, estimate_node(search, i, rate) + island_cost, i, QG_TASK_ENTER);
    if (filter->moves != 0 && !search->stays_in_tile) defer_run(search, task, node, length);
}

/* Puts a landing on its polygon's list, if it passes a second test against the nodes that have
 * arrived while it waited. */
static bool admit_landing(qg_search *search, uint32_t index) {
    const qg_search_node *node = &search->nodes.items[index];
    const qg_bend *root = &search->bends.items[node->funnel.apex];
    const double stamina = qg_tracks_stamina(search) ? qg_stamina_at(search, node, root->cost) : 0;
    if (!landing_improves(search, node->polygon, qg_bend_point(root), root->cost, stamina))
        return false;
    add_to_polygon(search, index);
    return true;
}

/* Does one task from the queue of links. */
static void do_link_task(qg_search *search, qg_search_task task) {
    const qg_search_node *node = &search->nodes.items[task.node];
    const double rate = qg_rate_of(&search->filter, node->polygon);
    if (task.kind >= QG_TASK_ARC) {
        if (!node->dominated) try_arc(search, task.node, rate, task.kind - QG_TASK_ARC);
        return;
    }
    const qg_link_cost_bound bound =
        qg_heuristic_link_cost(&search->heuristic, &search->filter, node->polygon);
    if (task.kind >= QG_TASK_RUN)
        defer_links_of_run(search, task, rate, &bound);
    else if (!node->dominated)
        look_for_links(search, task.node, rate, &bound);
}

static inline double lowest_in_open_list(const qg_search *search) {
    return search->open_list.heap.count > 0 ? qg_open_list_min(&search->open_list) : HUGE_VAL;
}

/* Does a few link tasks, for as long as they come before the open list's. */
static void do_link_tasks(qg_search *search) {
    int done = 0;
    do {
        const qg_search_task task =
            search->link_tasks.items[qg_bucket_queue_pop(&search->link_queue)];
        if (task.estimate < search->worth_below) do_link_task(search, task);
        search->link_bound = qg_bucket_queue_bound(&search->link_queue);
    } while (++done < LINK_TASKS_PER_STEP &&
             search->link_bound < qg_fmin(lowest_in_open_list(search), search->worth_below));
}

/* Takes one step of the search, if it has any task left. */
static void take_step(qg_search *search) {
    if (search->link_bound < lowest_in_open_list(search)) {
        do_link_tasks(search);
    } else if (search->open_list.heap.count > 0) {
        const qg_search_task task = qg_open_list_pop(&search->open_list);
        const qg_search_node *node = &search->nodes.items[task.node];
        if (!node->dominated && (task.kind == QG_TASK_ENTER || admit_landing(search, task.node)))
            expand(search, task, qg_rate_of(&search->filter, node->polygon));
    }
}

static double lowest_estimate(const qg_search *search) {
    return qg_fmin(lowest_in_open_list(search), search->link_bound);
}

void qg_search_clear(qg_search *search) {
    /* A new number empties every polygon record at once. Only when it wraps must they be
     * cleared. */
    if (++search->number == 0) {
        memset(search->records, 0, search->record_capacity * sizeof *search->records);
        search->number = 1;
    }
    search->targets.count = search->nodes.count = 0;
}

void qg_search_restart(qg_search *search) {
    for (uint32_t i = 0; i < search->nodes.count; i++)
        qg_record_of(search, search->nodes.items[i].polygon)->node = QG_NONE;
    search->nodes.count = search->transitions.count = search->landings.count = 0;
    search->bends.count = search->open_list.heap.count = search->fallback_count = 0;
    search->best_end = (qg_path_end){.node = QG_NONE, .cost = HUGE_VAL, .goal_distance = HUGE_VAL};
    search->phase = QG_SEARCH_EXPANDING;
    search->give_up_cost = search->worth_below = HUGE_VAL;
    search->link_tasks.count = 0;
    search->link_bound = HUGE_VAL;
    search->stays_in_tile = search->estimates_bound_fallback = search->ignores_stamina = false;
}

void qg_search_add_root(qg_search *search, qg_place place, double cost) {
    push_landing(search, QG_NONE, QG_NONE, place, cost);
}

uint32_t qg_search_drain(qg_search *search) {
    uint32_t steps = 0;
    for (; lowest_estimate(search) < search->best_end.cost - COST_EPSILON; steps++)
        take_step(search);
    return steps;
}

/* Moves on to the next phase if this one has nothing left to do. */
static void check_phase(qg_search *search) {
    const double lowest = lowest_estimate(search), max_cost = search->filter.max_cost;
    if (search->phase == QG_SEARCH_FALLBACK) {
        /* A path that stops at the cost limit falls short by what its estimate exceeds that. */
        const double nearest = search->heuristic.rate * search->best_end.goal_distance;
        if (search->fallback_count == search->nodes.count &&
            (lowest == HUGE_VAL || lowest - max_cost > nearest))
            search->phase = QG_SEARCH_DONE;
    } else if (qg_fmin(lowest, search->best_end.cost) > search->give_up_cost) {
        search->phase = QG_SEARCH_TOO_FAR;
    } else if (search->best_end.node != QG_NONE) {
        if (lowest >= search->best_end.cost - COST_EPSILON) search->phase = QG_SEARCH_DONE;
    } else if (lowest == HUGE_VAL || (search->estimates_bound_fallback && lowest > max_cost + 1)) {
        /* No node is left, or none within the cost limit, which gets a cell to spare for rounding.
         */
        qg_start_fallback(search);
    }
}

uint32_t qg_search_run(qg_search *search, uint32_t budget) {
    for (; budget > 0 && search->phase < QG_SEARCH_TOO_FAR && !search->memory->failed; budget--) {
        if (search->phase == QG_SEARCH_FALLBACK && search->fallback_count < search->nodes.count)
            qg_try_fallback(search, search->fallback_count++);
        else
            take_step(search);
        search->steps++;
        check_phase(search);
    }
    return budget;
}
