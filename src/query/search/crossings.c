/* crossings.c: a funnel cannot go on through a gate, so new funnels start from a few points of the
 * far side. The route is tightened afterwards (route.c), so these need only be near enough to
 * choose the right corridor. */
#include "query/search/search.h"

/* Cells between the points tried along a gate. Those of a border are closer, because the way bends
 * there, and so strays farther from the line to the goal. */
#define LINK_SPACING 20.0
#define BORDER_SPACING 8.0

/* Cells by which walking on must disappoint a dive, before it looks at the links that it passed. */
#define RELUCTANCE 20.0

enum { MOST_SPANS = 32 }; /* into which a gate's width is cut */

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

/* ---- Gates ---- */

/* A gate that one label is trying. */
typedef struct attempt {
    const qg_gate *gate;
    uint32_t label, to;
    double rate;
    uint32_t stored; /* the gate's index in the search, once a crossing has needed it */
} attempt;

static void cross_at(qg_search *search, attempt *a, double across) {
    const qg_point landing = qg_gate_to(a->gate, across);
    const double cost = cost_to(search, a->label, a->rate, qg_gate_from(a->gate, across)) +
                        qg_gate_cost(a->gate, across);
    if (cost > search->rules.max_cost || !qg_landing_pays(search, a->to, landing, cost)) return;
    if (a->stored == QG_NONE) {
        if (!QG_APPEND(search->memory, &search->gates, *a->gate)) return;
        a->stored = search->gates.count - 1;
    }
    const qg_label label = {.polygon = a->to,
                            .parent = a->label,
                            .depth = search->labels.items[a->label].depth + 1,
                            .landing = search->landings.count};
    if (QG_APPEND(search->memory, &search->landings, (qg_landing){across, a->stored}))
        qg_queue_landing(search, label, landing, cost);
}

/* Crosses where the line to the goal does, and at even spaces in case the way turns aside later. */
void qg_cross_gate(qg_search *search, uint32_t label, double rate, const qg_gate *gate,
                   uint32_t to) {
    attempt a = {gate, label, to, rate, QG_NONE};
    const qg_range range = gate->range;
    const double middle = (range.low + range.high) / 2;
    const qg_bend *bends = search->bends.items;
    const uint32_t bend =
        qg_funnel_tangent(bends, search->labels.items[label].funnel, qg_gate_from(gate, middle));
    qg_point heading = gate->to[0];
    (void)qg_estimate_from(&search->estimate, qg_gate_to(gate, middle), &heading);
    const double aim = qg_gate_aim(gate, qg_bend_point(&bends[bend]), heading);
    cross_at(search, &a, aim);
    const double width = qg_gate_width(gate);
    const double spacing = gate->link != 0 ? LINK_SPACING : BORDER_SPACING;
    const int32_t spans =
        qg_min(qg_round_up(width * (range.high - range.low) / spacing), MOST_SPANS);
    for (int32_t i = 0; spans > 0 && i <= spans; i++) {
        const double across =
            qg_least(qg_mix(range.low, range.high, (double)i / spans), range.high);
        if (fabs(across - aim) * width > spacing / 4) cross_at(search, &a, across);
    }
}

void qg_take_arc(qg_search *search, uint32_t label, double rate, const qg_arc *arc) {
    qg_gate gates[2];
    const uint32_t count = qg_gates_of_arc(&search->rules, arc, gates);
    for (qg_gate *gate = gates; gate < gates + count; gate++) {
        if (search->rules.filter.judge_link) {
            const qg_point middle = qg_gate_from(gate, (gate->range.low + gate->range.high) / 2);
            if (!qg_gate_judge(&search->rules, gate, cost_to(search, label, rate, middle)))
                continue;
        }
        qg_cross_gate(search, label, rate, gate, arc->to);
    }
}

/* ---- Links ---- */

static bool is_automatic(const qg_arc *arc) {
    return !qg_is_hand_placed(arc->sketch.kind);
}

/* The least that an automatic arc costs beyond the cheapest walk of its length in plan view. */
static double surcharge_of(const qg_rules *rules, const qg_sketch *sketch) {
    const qg_surcharge own = rules->surcharges[sketch->kind];
    const qg_surcharge other = rules->surcharges[sketch->other];
    return qg_least(own.fixed + own.per_cell * sketch->length,
                    other.fixed + other.per_cell * sketch->length) +
           rules->least_rate * sketch->slant;
}

/* Queues an arc by its sketch, unless there is a better way to wherever it lands. */
static void queue_arc(qg_search *search, qg_task task, double rate, const qg_arc *arc,
                      qg_point origin) {
    const qg_sketch *sketch = &arc->sketch;
    const double surcharge = surcharge_of(&search->rules, sketch), half = sketch->half;
    if (surcharge == HUGE_VAL) return;
    const qg_point from = {origin.x + sketch->from_x, 0, origin.z + sketch->from_z};
    const qg_point to = {origin.x + sketch->to_x, 0, origin.z + sketch->to_z};
    const double least_rate = search->rules.least_rate;
    const double landed = cost_to(search, task.label, rate, from) - rate * half +
                          least_rate * (sketch->length - sketch->slant) + surcharge;
    if (!qg_landing_pays(search, arc->to, to, landed - qg_rate_of(&search->rules, arc->to) * half))
        return;
    const double onward = qg_estimate_from(&search->estimate, to, NULL) - least_rate * half;
    const double least =
        qg_most(search->labels.items[task.label].estimate + surcharge, landed + onward);
    task.estimate = qg_most(task.estimate, least + qg_toll_of(search, arc->to));
    queue_at(search, task, (qg_place){to, arc->to}, half, landed);
}

void qg_queue_arcs(qg_search *search, qg_task task, double rate) {
    const qg_map *map = search->rules.access.map;
    const uint32_t id = search->labels.items[task.label].polygon;
    const qg_arc_span span = qg_baked_arcs(map, id);
    const qg_point origin = qg_tile_point(qg_site_of(map, id)->tile, 0, 0);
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
            is_automatic(arc) ? surcharge_of(&search->rules, &arc->sketch) : HUGE_VAL;
        if (surcharge < least) least = qg_least(least, surcharge + qg_toll_of(search, arc->to));
    }
    if (least == HUGE_VAL || !qg_make_room(search)) return;
    task.estimate = qg_most(task.estimate, search->labels.items[task.label].estimate + least);
    qg_queue_push(&search->queue, task);
}

static void take_hand_placed(qg_search *search, uint32_t label, double rate, qg_arc_span span) {
    for (uint32_t i = 0; i < span.count; i++)
        if (!is_automatic(&span.arcs[i])) qg_take_arc(search, label, rate, &span.arcs[i]);
}

/* A hand-placed link cannot wait for its price, since the estimate may already count that. */
void qg_take_links(qg_search *search, qg_task task, double rate) {
    const qg_rules *rules = &search->rules;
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
