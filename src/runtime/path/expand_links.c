/* expand_links.c: a funnel cannot go on through a transition, so new funnels start from a few
 * points of the far side. The route is tightened afterwards (route.c), so these need only be near
 * enough to choose the right corridor. */
#include "runtime/path/search.h"

/* Cells between the points tried along a transition. Those of a border are closer, because the way
 * bends there, and so strays farther from the line to the goal. */
#define LINK_SPACING 20.0
#define BORDER_SPACING 8.0

/* Cells by which walking on must disappoint a dive, before it looks at the links that it passed. */
#define RELUCTANCE 20.0

enum { MOST_SPANS = 32 }; /* into which a transition's width is cut */

static double cost_to(const qg_search *search, uint32_t label, double rate, qg_point p) {
    return qg_funnel_cost(search->bends.items, search->labels.items[label].funnel, rate, p);
}

/* Queues a task whose path has paid `cost` to come within `slack` cells of a place. */
static void queue_at(qg_search *search, qg_task task, qg_place place, double slack, double cost) {
    if (search->guide.table)
        qg_queue_guided(search, task, qg_guide_at(&search->guide, place, slack, cost));
    else
        qg_queue_push(&search->queue, task);
}

void qg_queue_landing(qg_search *search, qg_label label, qg_point p, double cost) {
    if (!qg_make_room(search)) return;
    const double estimate = cost + qg_estimate_from(&search->estimate, p, NULL);
    const qg_task task = {estimate + qg_toll_of(search, label.polygon), search->labels.count,
                          QG_TASK_LAND};
    label.funnel = qg_funnel_open(&search->bends, p, cost, label.depth);
    label.estimate = (float)estimate;
    search->labels.items[search->labels.count++] = label;
    queue_at(search, task, (qg_place){p, label.polygon}, 0, cost);
}

/* ---- Transitions ---- */

/* A transition that one label is trying. */
typedef struct attempt {
    const qg_transition *transition;
    uint32_t label, to;
    double rate;
    uint32_t stored; /* the transition's index in the search, once a crossing has needed it */
} attempt;

static void cross_at(qg_search *search, attempt *a, double across) {
    const qg_point landing = qg_transition_to(a->transition, across);
    const double cost =
        cost_to(search, a->label, a->rate, qg_transition_from(a->transition, across)) +
        qg_transition_cost(a->transition, across);
    if (cost > search->rules.max_cost || !qg_landing_pays(search, a->to, landing, cost)) return;
    if (a->stored == QG_NONE) {
        if (!QG_APPEND(search->memory, &search->transitions, *a->transition)) return;
        a->stored = search->transitions.count - 1;
    }
    const qg_label label = {.polygon = a->to,
                            .parent = a->label,
                            .depth = search->labels.items[a->label].depth + 1,
                            .landing = search->landings.count};
    if (QG_APPEND(search->memory, &search->landings, (qg_landing){across, a->stored}))
        qg_queue_landing(search, label, landing, cost);
}

/* Crosses where the line to the goal does, and at even spaces in case the way turns aside later. */
void qg_cross_transition(qg_search *search, uint32_t label, double rate,
                         const qg_transition *transition, uint32_t to) {
    attempt a = {transition, label, to, rate, QG_NONE};
    const qg_range range = transition->range;
    const double middle = (range.low + range.high) / 2;
    const qg_bend *bends = search->bends.items;
    const uint32_t bend = qg_funnel_tangent(bends, search->labels.items[label].funnel,
                                            qg_transition_from(transition, middle));
    qg_point heading = transition->to[0];
    (void)qg_estimate_from(&search->estimate, qg_transition_to(transition, middle), &heading);
    const double aim = qg_transition_aim(transition, qg_bend_point(&bends[bend]), heading);
    cross_at(search, &a, aim);
    const double width = qg_transition_width(transition);
    const double spacing = transition->link != 0 ? LINK_SPACING : BORDER_SPACING;
    const int32_t spans =
        qg_min(qg_round_up(width * (range.high - range.low) / spacing), MOST_SPANS);
    for (int32_t i = 0; spans > 0 && i <= spans; i++) {
        const double across = qg_fmin(qg_mix(range.low, range.high, (double)i / spans), range.high);
        if (fabs(across - aim) * width > spacing / 4) cross_at(search, &a, across);
    }
}

void qg_take_arc(qg_search *search, uint32_t label, double rate, const qg_arc *arc) {
    qg_transition transitions[2];
    const uint32_t count = qg_transitions_of_arc(&search->rules, arc, transitions);
    for (qg_transition *transition = transitions; transition < transitions + count; transition++) {
        if (search->rules.filter.judge_link) {
            const qg_point middle = qg_transition_from(
                transition, (transition->range.low + transition->range.high) / 2);
            if (!qg_transition_judge(&search->rules, transition,
                                     cost_to(search, label, rate, middle)))
                continue;
        }
        qg_cross_transition(search, label, rate, transition, arc->to);
    }
}

/* ---- Links ---- */

static bool is_automatic(const qg_arc *arc) {
    return !qg_is_hand_placed(arc->link_bounds.kind);
}

/* The least that an automatic arc costs beyond the cheapest walk of its length in plan view. */
static double surcharge_of(const qg_compiled_filter *rules, const qg_link_bounds *link_bounds) {
    const qg_surcharge own = rules->surcharges[link_bounds->kind];
    const qg_surcharge other = rules->surcharges[link_bounds->other];
    return qg_fmin(own.fixed + own.per_cell * link_bounds->length,
                   other.fixed + other.per_cell * link_bounds->length) +
           rules->least_rate * link_bounds->slant;
}

/* Queues an arc by its link bounds, unless there is a better way to wherever it lands. */
static void queue_arc(qg_search *search, qg_task task, double rate, const qg_arc *arc,
                      qg_point origin) {
    const qg_link_bounds *link_bounds = &arc->link_bounds;
    const double surcharge = surcharge_of(&search->rules, link_bounds), half = link_bounds->half;
    if (surcharge == HUGE_VAL) return;
    const qg_point from = {origin.x + link_bounds->from_x, 0, origin.z + link_bounds->from_z};
    const qg_point to = {origin.x + link_bounds->to_x, 0, origin.z + link_bounds->to_z};
    const double least_rate = search->rules.least_rate;
    const double landed = cost_to(search, task.label, rate, from) - rate * half +
                          least_rate * (link_bounds->length - link_bounds->slant) + surcharge;
    if (!qg_landing_pays(search, arc->to, to, landed - qg_rate_of(&search->rules, arc->to) * half))
        return;
    const double onward = qg_estimate_from(&search->estimate, to, NULL) - least_rate * half;
    const double least =
        qg_fmax(search->labels.items[task.label].estimate + surcharge, landed + onward);
    task.estimate = qg_fmax(task.estimate, least + qg_toll_of(search, arc->to));
    queue_at(search, task, (qg_place){to, arc->to}, half, landed);
}

void qg_queue_arcs(qg_search *search, qg_task task, double rate) {
    const qg_map *map = search->rules.access.map;
    const uint32_t id = search->labels.items[task.label].polygon;
    const qg_arc_span span = qg_baked_arcs(map, id);
    const qg_point origin = qg_tile_point(qg_instance_of(map, id)->tile, 0, 0);
    if (!QG_RESERVE(search->memory, &search->queue.heap, span.count)) return;
    for (uint32_t i = 0; i < span.count; i++) {
        task.kind = QG_TASK_ARC + i;
        if (is_automatic(&span.arcs[i])) queue_arc(search, task, rate, &span.arcs[i], origin);
    }
}

/* Puts all of a polygon's automatic arcs off, until a path could afford the cheapest. */
static void put_off_arcs(qg_search *search, qg_task task, qg_arc_span span) {
    double least = HUGE_VAL;
    for (const qg_arc *arc = span.arcs; arc < span.arcs + span.count; arc++) {
        const double surcharge =
            is_automatic(arc) ? surcharge_of(&search->rules, &arc->link_bounds) : HUGE_VAL;
        if (surcharge < least) least = qg_fmin(least, surcharge + qg_toll_of(search, arc->to));
    }
    if (least == HUGE_VAL || !qg_make_room(search)) return;
    task.estimate = qg_fmax(task.estimate, search->labels.items[task.label].estimate + least);
    qg_queue_push(&search->queue, task);
}

static void take_hand_placed(qg_search *search, uint32_t label, double rate, qg_arc_span span) {
    for (uint32_t i = 0; i < span.count; i++)
        if (!is_automatic(&span.arcs[i])) qg_take_arc(search, label, rate, &span.arcs[i]);
}

/* A hand-placed link cannot wait for its price, since the estimate may already count that. */
void qg_take_links(qg_search *search, qg_task task, double rate) {
    const qg_compiled_filter *rules = &search->rules;
    const uint32_t id = search->labels.items[task.label].polygon;
    const qg_arc_span baked = qg_baked_arcs(rules->access.map, id);
    if (rules->moves & ~QG_AUTOMATIC_MOVES) {
        take_hand_placed(search, task.label, rate, baked);
        take_hand_placed(search, task.label, rate, qg_added_arcs(rules->access.world, id));
    }
    if (baked.count == 0) return;
    task.kind = QG_TASK_LINKS;
    if (!search->queue.is_diving)
        put_off_arcs(search, task, baked);
    else if (qg_make_room(search))
        qg_queue_sink(&search->queue, task, search->queue.order + RELUCTANCE, search->memory);
}
