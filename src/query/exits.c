/* exits.c: the ways out of a polygon. Through a portal a label's funnel simply goes on. Through a
 * gate it cannot, so new funnels start from a few points of the far side; the route is tightened
 * afterwards (route.c), so these need only be near enough to choose the right corridor. */
#include "query/search.h"

/* Cells between the points tried along a gate. Those of a border are closer, because the way bends
 * there, and so strays farther from the line to the goal. */
#define LINK_SPACING 20.0
#define BORDER_SPACING 8.0

enum { MOST_SPANS = 32 }; /* into which a gate's width is cut */

static bool make_room(qg_search *search, uint32_t labels) {
    return QG_RESERVE(search->memory, &search->labels, labels) &&
           QG_RESERVE(search->memory, &search->heap, labels) &&
           QG_RESERVE(search->memory, &search->bends, 2 * (size_t)labels);
}

static void queue_label(qg_search *search, qg_label label, double estimate, uint32_t kind) {
    qg_heap_push(&search->heap, (qg_task){estimate, search->labels.count, kind});
    search->labels.items[search->labels.count++] = label;
}

static double toll_of(const qg_search *search, uint32_t id) {
    return qg_estimate_toll(&search->estimate, search->rules.access.map, id);
}

static double cost_to(const qg_search *search, uint32_t label, double rate, qg_point p) {
    return qg_funnel_cost(search->bends.items, search->labels.items[label].funnel, rate, p);
}

void qg_queue_landing(qg_search *search, qg_label label, qg_point p, double cost) {
    if (!make_room(search, 1)) return;
    label.funnel = qg_funnel_open(&search->bends, p, cost, 0);
    const double onward = qg_estimate_from(&search->estimate, p, NULL);
    queue_label(search, label, cost + onward + toll_of(search, label.polygon), QG_TASK_LAND);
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
    const qg_label label = {
        .polygon = a->to, .parent = a->label, .landing = search->landings.count};
    if (QG_APPEND(search->memory, &search->landings, (qg_landing){across, a->stored}))
        qg_queue_landing(search, label, landing, cost);
}

/* Crosses where the line to the goal does, and at even spaces in case the way turns aside later. */
static void cross_gate(qg_search *search, uint32_t label, double rate, const qg_gate *gate,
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
        cross_gate(search, label, rate, gate, arc->to);
    }
}

/* ---- Links ---- */

static bool is_automatic(const qg_arc *arc) {
    return arc->owner < QG_ADDED;
}

/* The least cost of a path by way of an arc, judged from the middles of its two ends; or HUGE_VAL
 * if there is a better way to wherever it lands. */
static double least_by_arc(qg_search *search, uint32_t label, double rate, const qg_arc *arc,
                           double surcharge) {
    const qg_scale scale = search->rules.access.map->scale;
    const double middle = ((double)arc->low + (double)arc->high) / 2;
    const qg_point from = qg_link_end(arc->link->from, scale, middle);
    const qg_point to = qg_link_end(arc->link->to, scale, middle);
    const double from_half = qg_plan_distance(from, qg_link_end(arc->link->from, scale, arc->low));
    const double to_half = qg_plan_distance(to, qg_link_end(arc->link->to, scale, arc->low));
    const double least_rate = search->estimate.rate;
    const double over = least_rate * qg_most(qg_plan_distance(from, to) - from_half - to_half, 0);
    const double landed = cost_to(search, label, rate, from) - rate * from_half + over + surcharge;
    if (!qg_landing_pays(search, arc->to, to,
                         landed - qg_rate_of(&search->rules, arc->to) * to_half))
        return HUGE_VAL;
    return landed + qg_estimate_from(&search->estimate, to, NULL) - least_rate * to_half;
}

void qg_queue_arcs(qg_search *search, qg_task task, double rate) {
    const qg_rules *rules = &search->rules;
    const qg_arc_span span =
        qg_baked_arcs(rules->access.map, search->labels.items[task.label].polygon);
    if (!QG_RESERVE(search->memory, &search->heap, span.count)) return;
    for (uint32_t i = 0; i < span.count; i++) {
        const qg_arc *arc = &span.arcs[i];
        const double surcharge = is_automatic(arc) ? qg_link_surcharge(rules, arc->link) : HUGE_VAL;
        if (surcharge == HUGE_VAL) continue;
        const double least = qg_most(task.estimate - rules->least_penalty + surcharge,
                                     least_by_arc(search, task.label, rate, arc, surcharge));
        if (least == HUGE_VAL) continue;
        qg_heap_push(&search->heap,
                     (qg_task){least + toll_of(search, arc->to), task.label, QG_TASK_ARC + i});
    }
}

static void take_hand_placed(qg_search *search, uint32_t label, double rate, qg_arc_span span) {
    for (uint32_t i = 0; i < span.count; i++)
        if (!is_automatic(&span.arcs[i])) qg_take_arc(search, label, rate, &span.arcs[i]);
}

/* A hand-placed link cannot wait for its penalty, since the estimate may already count that. */
void qg_take_links(qg_search *search, qg_task task, double rate) {
    const qg_rules *rules = &search->rules;
    const uint32_t id = search->labels.items[task.label].polygon;
    const qg_arc_span baked = qg_baked_arcs(rules->access.map, id);
    if (rules->moves & ~QG_AUTOMATIC_MOVES) {
        take_hand_placed(search, task.label, rate, baked);
        take_hand_placed(search, task.label, rate, qg_added_arcs(rules->access.world, id));
    }
    if (baked.count == 0 || !(rules->moves & QG_AUTOMATIC_MOVES) || !make_room(search, 1)) return;
    const double estimate = task.estimate - toll_of(search, id) + rules->least_penalty;
    qg_heap_push(&search->heap, (qg_task){estimate, task.label, QG_TASK_LINKS});
}

/* ---- Portals ---- */

/* A polygon with one portal, no target and no link leads nowhere. It matters only to a search that
 * may have to settle for the nearest point. */
static bool is_dead_end(qg_search *search, uint32_t id) {
    const qg_snapshot *world = search->rules.access.world;
    const qg_site *site = qg_site_of(world->map, id);
    const uint32_t *first = site->first_portal + (id - site->first_id);
    if (first[1] - first[0] > 1 || !search->is_sure || qg_visit_of(search, id)->target != QG_NONE)
        return false;
    return search->rules.moves == 0 ||
           qg_baked_arcs(world->map, id).count + qg_added_arcs(world, id).count == 0;
}

/* Queues a label that has come through a portal, if it is worth keeping. */
static void enter(qg_search *search, qg_label label, double rate, double toll) {
    const qg_bend *bends = search->bends.items;
    const double most = search->rules.max_cost;
    if (most < HUGE_VAL && qg_funnel_least_cost(bends, label.funnel, rate) > most) return;
    if (!qg_admit_entry(search, &label, rate)) return;
    const double estimate = qg_estimate_through(&search->estimate, bends, label.funnel, rate);
    queue_label(search, label, estimate + toll, QG_TASK_ENTER);
    qg_list_in_polygon(search, search->labels.count - 1);
}

void qg_take_portals(qg_search *search, qg_task task, double rate) {
    const qg_rules *rules = &search->rules;
    const qg_label from = search->labels.items[task.label];
    const uint32_t behind =
        task.kind == QG_TASK_ENTER ? search->labels.items[from.parent].polygon : QG_NONE;
    const qg_site *site = qg_site_of(rules->access.map, from.polygon);
    const uint32_t *first = site->first_portal + (from.polygon - site->first_id);
    const double toll = toll_of(search, from.polygon);
    qg_label next = {.parent = task.label, .landing = from.landing};
    for (const qg_portal *p = site->portals + first[0]; p < site->portals + first[1]; p++) {
        if (p->to == behind || is_dead_end(search, p->to) ||
            !qg_may_step(&rules->access, from.polygon, p->to))
            continue;
        const qg_point left = qg_tile_point(site->tile, p->bx, p->bz);
        const qg_point right = qg_tile_point(site->tile, p->ax, p->az);
        if (!rules->even_ground && qg_rate_of(rules, p->to) != rate) {
            const qg_gate border = {.from = {left, right}, .to = {left, right}, .range = {0, 1}};
            cross_gate(search, task.label, rate, &border, p->to);
        } else if (make_room(search, 1)) {
            next.polygon = p->to;
            next.funnel = qg_funnel_advance(&search->bends, from.funnel, rate, left, right, 0);
            enter(search, next, rate, toll);
        }
    }
}
