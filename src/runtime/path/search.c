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

/* ---- Adding nodes and tasks ---- */

/* Puts a node on its polygon's list, where later nodes will be compared with it. */
static inline void add_to_polygon(qg_search *search, uint32_t node) {
    qg_polygon_record *record = qg_record_of(search, search->nodes.items[node].polygon);
    search->nodes.items[node].next = record->node;
    record->node = node;
}

/* Reserves capacity for one more node, with its task and its two bends. */
static inline bool reserve_node(qg_search *search) {
    return QG_RESERVE(search->memory, &search->nodes, 1) &&
           QG_RESERVE(search->memory, &search->open_list.heap, 1) &&
           QG_RESERVE(search->memory, &search->bends, 2);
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
static double cost_to(const qg_search *search, uint32_t node, double rate, qg_point p) {
    return qg_funnel_cost(search->bends.items, search->nodes.items[node].funnel, rate, p);
}

/* Adds and queues a node with a new funnel, whose root `p` was reached at `cost`. */
static void push_landing(qg_search *search, qg_search_node node, qg_point p, double cost) {
    if (!reserve_node(search)) return;
    const double estimate = cost + qg_heuristic_from(&search->heuristic, p, NULL);
    const qg_search_task task = {estimate + island_cost_from(search, node.polygon),
                                 search->nodes.count, QG_TASK_LAND};
    node.funnel = qg_funnel_start(&search->bends, p, cost, node.depth);
    node.estimate = (float)estimate;
    search->nodes.items[search->nodes.count++] = node;
    qg_open_list_push(&search->open_list, task);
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

static bool same_point(const qg_bend *a, const qg_bend *b) {
    return a->x == b->x && a->z == b->z;
}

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
static bool doubles_back(qg_search *search, const qg_search_node *node, double rate) {
    const qg_bend *bends = search->bends.items;
    const qg_bend *left = &bends[node->funnel.left], *right = &bends[node->funnel.right];
    const qg_search_node *nodes = search->nodes.items;
    for (uint32_t i = qg_record_of(search, nodes[node->parent].polygon)->node; i != QG_NONE;
         i = nodes[i].next) {
        const qg_bend *its_left = &bends[nodes[i].funnel.left];
        const qg_bend *its_right = &bends[nodes[i].funnel.right];
        /* The same portal, crossed the other way, has its ends swapped. The other node's highest
         * cost on it is at an end, and must not exceed this node's lowest. */
        if (same_point(its_left, right) && same_point(its_right, left) &&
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
        if (same_point(&bends[other->funnel.left], &bends[node->funnel.left]) &&
            same_point(&bends[other->funnel.right], &bends[node->funnel.right])) {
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

/* True if landing at `p` at `cost` is clearly cheaper than walking there from every known way into
 * polygon `id`. If it is not, it cannot be clearly cheaper to any point onward either. A way
 * that would have less than `stamina` by then does not count. */
static bool landing_improves(qg_search *search, uint32_t id, qg_point p, double cost,
                             double stamina) {
    const qg_search_node *nodes = search->nodes.items;
    const double rate = qg_rate_of(&search->filter, id);
    for (uint32_t i = qg_record_of(search, id)->node; i != QG_NONE; i = nodes[i].next)
        if (qg_funnel_cost(search->bends.items, nodes[i].funnel, rate, p) <=
                cost + MIN_LANDING_GAIN * rate &&
            (!qg_tracks_stamina(search) ||
             qg_has_stamina_by(search, &nodes[i], cost + MIN_LANDING_GAIN * rate, stamina)))
            return false;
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
    const qg_search_node node = {.polygon = source->to,
                                 .parent = source->node,
                                 .depth = search->nodes.items[source->node].depth + 1,
                                 .landing = search->landings.count};
    if (QG_APPEND(search->memory, &search->landings,
                  (qg_search_landing){across, source->stored, cost, stamina}))
        push_landing(search, node, landing, cost);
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

/* True if polygon `id` has one portal, no target and no link, so that nothing is gained by entering
 * it from ground of the same cost. A search that may need the fallback must enter it all the same,
 * as it may hold the nearest point. */
static bool is_dead_end(qg_search *search, uint32_t id) {
    const qg_snapshot *world = search->filter.access.world;
    const qg_portal_span portals = qg_portals_of(world->map, id);
    if (portals.end - portals.first > 1 || !search->target_is_reachable ||
        qg_record_of(search, id)->target != QG_NONE)
        return false;
    return search->filter.moves == 0 ||
           qg_baked_arcs(world->map, id).count + qg_added_arcs(world, id).count == 0;
}

/* Adds and queues a child that has come through a portal, unless it is over the cost limit or
 * dominated. */
static void enter_portal(qg_search *search, qg_search_node node, double rate, double island_cost) {
    const qg_bend *bends = search->bends.items;
    const double max_cost = search->filter.max_cost;
    if (max_cost < HUGE_VAL && qg_funnel_least_cost(bends, node.funnel, rate) > max_cost) return;
    if (!survives_dominance(search, &node, rate)) return;
    const double estimate = qg_heuristic_through(&search->heuristic, bends, node.funnel, rate);
    const qg_search_task task = {estimate + island_cost, search->nodes.count, QG_TASK_ENTER};
    node.estimate = (float)estimate;
    qg_open_list_push(&search->open_list, task);
    search->nodes.items[search->nodes.count++] = node;
    add_to_polygon(search, task.node);
}

/* Makes a child of the task's node for each portal that leads onward. */
static void expand_portals(qg_search *search, qg_search_task task, double rate) {
    const qg_compiled_filter *filter = &search->filter;
    /* The node is copied, because adding children may move the list. */
    const qg_search_node from = search->nodes.items[task.node];
    /* A shortest path never goes straight back into the polygon that it has just walked out of. */
    const uint32_t behind =
        task.kind == QG_TASK_ENTER ? search->nodes.items[from.parent].polygon : QG_NONE;
    const qg_tile_instance *instance = qg_instance_of(filter->access.map, from.polygon);
    const qg_portal_span portals = qg_instance_portals(instance, from.polygon);
    const double island_cost = island_cost_from(search, from.polygon);
    qg_search_node next = {.parent = task.node,
                           .depth = from.depth + 1,
                           .landing = from.landing,
                           .estimate = from.estimate};
    const qg_portal *last = NULL;
    qg_funnel_chain last_chain = {0};
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        if (p->to == behind || leaves_tile(search, from.polygon, p->to) ||
            !qg_may_step(&filter->access, from.polygon, p->to))
            continue;
        if (qg_rate_of(filter, p->to) != rate) {
            /* The cost of walking changes here, so the funnel cannot go on. */
            const qg_transition border = qg_transition_of_portal(instance->tile, p);
            cross_transition(search, task.node, rate, &border, p->to);
        } else if (!is_dead_end(search, p->to) && reserve_node(search)) {
            const qg_point left = qg_tile_point(instance->tile, p->bx, p->bz);
            const qg_point right = qg_tile_point(instance->tile, p->ax, p->az);
            qg_bend_list *bends = &search->bends;
            /* Advance the funnel. Portals come in order round the polygon, so this one's right end
             * is often the last one's left end, and then the two children share that chain. */
            const qg_funnel_chain right_chain =
                last && last->bx == p->ax && last->bz == p->az
                    ? last_chain
                    : qg_funnel_extend(bends, from.funnel, false, rate, right, next.depth);
            last = p;
            last_chain = qg_funnel_extend(bends, from.funnel, true, rate, left, next.depth);
            next.polygon = p->to;
            next.funnel = qg_funnel_between(from.funnel, last_chain, right_chain);
            enter_portal(search, next, rate, island_cost);
        }
    }
}

/* ---- Leaving a polygon by its links ----
 *
 * A polygon can have many automatic links, sampling one is slow, and few are of use. So they are
 * evaluated lazily, in three tasks, each queued with a tighter lower bound than the one before:
 *
 *     QG_TASK_LINKS   stands for all the polygon's arcs, at the price of the cheapest
 *     QG_TASK_ARC     stands for one arc, priced from its link bounds (runtime/mesh/link_bounds.h)
 *     QG_TASK_LAND    stands for one sample point of that arc, priced exactly
 *
 * The search usually ends before most of these tasks reach the front of the open list. */

static bool is_automatic(const qg_arc *arc) {
    return arc->owner <
           QG_ADDED_LINK_OWNER; /* A baked hand-placed link has QG_NONE, which is more. */
}

/* Returns a lower bound on what an automatic arc costs beyond the cheapest walk of its length in
 * plan view. It is HUGE_VAL if the filter allows neither of the arc's moves. */
static double surcharge_of(const qg_search *search, const qg_link_bounds *link_bounds) {
    const qg_link_price own = search->filter.link_prices[link_bounds->kind];
    const qg_link_price other = search->filter.link_prices[link_bounds->other_move];
    return qg_fmin(own.fixed + own.per_cell * link_bounds->length,
                   other.fixed + other.per_cell * link_bounds->length) -
           search->heuristic.rate * (link_bounds->length - link_bounds->excess_length);
}

/* Queues the task of crossing one arc, priced from its link bounds, unless there is already a
 * better way to every point where it could land. */
static void push_arc(qg_search *search, qg_search_task task, double rate, const qg_arc *arc,
                     qg_point origin) {
    const qg_link_bounds *link_bounds = &arc->link_bounds;
    const double surcharge = surcharge_of(search, link_bounds), half = link_bounds->half_width;
    if (surcharge == HUGE_VAL) return;
    const qg_point from = {origin.x + link_bounds->from_x, 0, origin.z + link_bounds->from_z};
    const qg_point to = {origin.x + link_bounds->to_x, 0, origin.z + link_bounds->to_z};
    const double min_rate = search->heuristic.rate;
    /* Bound the cost on landing from below. `from` and `to` are the middles of the arc's ends, and
     * a crossing may be up to `half` cells to the side of them. */
    const double landed = cost_to(search, task.node, rate, from) - rate * half +
                          min_rate * (link_bounds->length - link_bounds->excess_length) + surcharge;
    const double stamina =
        qg_tracks_stamina(search)
            ? qg_most_stamina_after(search, &search->nodes.items[task.node], link_bounds,
                                    cost_to(search, task.node, rate, from) + rate * half)
            : 0;
    /* Only the middle of the landing segment is tested. A known way reaches any other point of it
     * by walking at most `half` cells more, so the arc is given that much advantage. */
    if (!landing_improves(search, arc->to, to, landed - qg_rate_of(&search->filter, arc->to) * half,
                          stamina))
        return;
    /* Two bounds hold for the whole path, and the higher is used: the node's own estimate plus the
     * surcharge, and the cost on landing plus the heuristic from there. */
    const double onward = qg_heuristic_from(&search->heuristic, to, NULL) - min_rate * half;
    const double least =
        qg_fmax(search->nodes.items[task.node].estimate + surcharge, landed + onward);
    task.estimate = qg_fmax(task.estimate, least + island_cost_from(search, arc->to));
    qg_open_list_push(&search->open_list, task);
}

/* Does a QG_TASK_LINKS task: queues each automatic arc of the polygon by itself. */
static void push_arcs(qg_search *search, qg_search_task task, double rate) {
    const qg_map *map = search->filter.access.map;
    const uint32_t id = search->nodes.items[task.node].polygon;
    const qg_arc_span span = qg_baked_arcs(map, id);
    const qg_point origin = qg_tile_point(qg_instance_of(map, id)->tile, 0, 0);
    if (!QG_RESERVE(search->memory, &search->open_list.heap, span.count)) return;
    for (uint32_t i = 0; i < span.count; i++) {
        task.kind = QG_TASK_ARC + i;
        if (is_automatic(&span.arcs[i]) && !leaves_tile(search, id, span.arcs[i].to))
            push_arc(search, task, rate, &span.arcs[i], origin);
    }
}

/* Queues one task for all of a polygon's automatic arcs. It comes up only when the estimates have
 * risen enough to pay for the cheapest of them. */
static void defer_arcs(qg_search *search, qg_search_task task, qg_arc_span span) {
    double least = HUGE_VAL;
    for (const qg_arc *arc = span.arcs; arc < span.arcs + span.count; arc++) {
        const double surcharge =
            is_automatic(arc) ? surcharge_of(search, &arc->link_bounds) : HUGE_VAL;
        if (surcharge < least)
            least = qg_fmin(least, surcharge + island_cost_from(search, arc->to));
    }
    if (least == HUGE_VAL || !reserve_node(search)) return;
    task.estimate = qg_fmax(task.estimate, search->nodes.items[task.node].estimate + least);
    qg_open_list_push(&search->open_list, task);
}

static void cross_hand_placed(qg_search *search, uint32_t node, double rate, qg_arc_span span) {
    for (uint32_t i = 0; i < span.count; i++)
        if (!is_automatic(&span.arcs[i]) &&
            !leaves_tile(search, search->nodes.items[node].polygon, span.arcs[i].to))
            cross_arc(search, node, rate, &span.arcs[i]);
}

/* Crosses or defers the links that start in the polygon of the task's node. */
static void expand_links(qg_search *search, qg_search_task task, double rate) {
    const qg_compiled_filter *filter = &search->filter;
    const uint32_t id = search->nodes.items[task.node].polygon;
    const qg_arc_span baked = qg_baked_arcs(filter->access.map, id);
    /* Hand-placed links are crossed at once. Deferring one would add its price to an estimate that
     * may already include it (heuristic.h), and the sum would not be a lower bound. */
    if (filter->has_hand_links) {
        cross_hand_placed(search, task.node, rate, baked);
        cross_hand_placed(search, task.node, rate, qg_added_arcs(filter->access.world, id));
    }
    if (baked.count == 0) return;
    task.kind = QG_TASK_LINKS;
    defer_arcs(search, task, baked);
}

/* ---- The main loop ---- */

/* Tries to end the path in the node's polygon, and then makes the node's children. */
static void expand(qg_search *search, qg_search_task task, double rate) {
    if (qg_record_of(search, search->nodes.items[task.node].polygon)->target != QG_NONE &&
        search->phase == QG_SEARCH_EXPANDING) {
        qg_try_targets(search, task.node, rate);
        /* No child can cost less than the task's estimate, so none could improve on this end. */
        if (search->best_end.cost <= task.estimate + COST_EPSILON) return;
    }
    expand_portals(search, task, rate);
    if (search->filter.moves != 0) expand_links(search, task, rate);
}

/* Does one task from the open list, which is one step of the search. */
static void do_task(qg_search *search, qg_search_task task) {
    const qg_search_node *node = &search->nodes.items[task.node];
    if (node->dominated) return;
    const double rate = qg_rate_of(&search->filter, node->polygon);
    if (task.kind == QG_TASK_ENTER) {
        expand(search, task, rate);
    } else if (task.kind == QG_TASK_LAND) {
        const qg_bend *root = &search->bends.items[node->funnel.apex];
        /* A landing joins its polygon's list only now, after a second test against the nodes that
         * have arrived while it waited. */
        const double stamina =
            qg_tracks_stamina(search) ? qg_stamina_at(search, node, root->cost) : 0;
        if (!landing_improves(search, node->polygon, qg_bend_point(root), root->cost, stamina))
            return;
        add_to_polygon(search, task.node);
        expand(search, task, rate);
    } else if (task.kind == QG_TASK_LINKS) {
        push_arcs(search, task, rate);
    } else {
        const qg_arc_span span = qg_baked_arcs(search->filter.access.map, node->polygon);
        cross_arc(search, task.node, rate, &span.arcs[task.kind - QG_TASK_ARC]);
    }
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
    search->give_up_cost = HUGE_VAL;
    search->stays_in_tile = search->estimates_bound_fallback = search->ignores_stamina = false;
}

void qg_search_add_root(qg_search *search, qg_place place, double cost) {
    const qg_search_node root = {.polygon = place.id, .parent = QG_NONE, .landing = QG_NONE};
    push_landing(search, root, place.at, cost);
}

static double lowest_estimate(const qg_search *search) {
    return search->open_list.heap.count > 0 ? qg_open_list_min(&search->open_list) : HUGE_VAL;
}

uint32_t qg_search_drain(qg_search *search) {
    uint32_t steps = 0;
    for (; lowest_estimate(search) < search->best_end.cost - COST_EPSILON; steps++)
        do_task(search, qg_open_list_pop(&search->open_list));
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
        qg_start_fallback(search);
    }
}

uint32_t qg_search_run(qg_search *search, uint32_t budget) {
    for (; budget > 0 && search->phase < QG_SEARCH_TOO_FAR && !search->memory->failed; budget--) {
        if (search->phase == QG_SEARCH_FALLBACK && search->fallback_count < search->nodes.count)
            qg_try_fallback(search, search->fallback_count++);
        else
            do_task(search, qg_open_list_pop(&search->open_list));
        search->steps++;
        check_phase(search);
    }
    return budget;
}
