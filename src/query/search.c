#include "query/search.h"

#include <string.h>

#define SPACING 12.0 /* cells between the points tried along a gate */
#define TIE 1e-9     /* cells */

enum { MOST_SPANS = 32 }; /* into which a gate's width is cut */

/* What to do with a label when its turn comes. */
enum {
    ENTER,     /* it came in by a portal: find the ways out */
    LAND,      /* it came in by a gate: the same, unless a better way has turned up since */
    TAKE_LINKS /* try its automatic links, which wait until their penalty could be worth paying */
};

static bool make_room(qg_search *search, uint32_t labels) {
    return QG_RESERVE(search->memory, &search->labels, labels) &&
           QG_RESERVE(search->memory, &search->heap, labels) &&
           QG_RESERVE(search->memory, &search->bends, 2 * (size_t)labels);
}

static void queue_label(qg_search *search, qg_label label, double estimate, uint32_t kind) {
    qg_heap_push(&search->heap, (qg_task){estimate, search->labels.count, kind});
    search->labels.items[search->labels.count++] = label;
}

static void list_in_polygon(qg_search *search, uint32_t label) {
    qg_visit *visit = qg_visit_of(search, search->labels.items[label].polygon);
    search->labels.items[label].next = visit->label;
    visit->label = label;
}

/* A gate that one label is trying. */
typedef struct attempt {
    const qg_gate *gate;
    uint32_t label, to;
    double rate;
    uint32_t stored; /* the gate's index in the search, once a crossing has needed it */
} attempt;

static void cross_at(qg_search *search, attempt *a, double across) {
    const qg_point landing = qg_gate_to(a->gate, across);
    const double cost = qg_funnel_cost(search->bends.items, search->labels.items[a->label].funnel,
                                       a->rate, qg_gate_from(a->gate, across)) +
                        qg_gate_cost(a->gate, across);
    if (cost > search->rules.max_cost || !qg_landing_pays(search, a->to, landing, cost)) return;
    if (a->stored == QG_NONE) {
        if (!QG_APPEND(search->memory, &search->gates, *a->gate)) return;
        a->stored = search->gates.count - 1;
    }
    if (!make_room(search, 1) ||
        !QG_APPEND(search->memory, &search->landings, (qg_landing){across, a->stored}))
        return;
    const qg_label label = {.funnel = qg_funnel_open(&search->bends, landing, cost, 0),
                            .polygon = a->to,
                            .parent = a->label,
                            .landing = search->landings.count - 1};
    queue_label(search, label, cost + qg_estimate_from(&search->estimate, landing, NULL), LAND);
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
    const int32_t spans =
        qg_min(qg_round_up(width * (range.high - range.low) / SPACING), MOST_SPANS);
    for (int32_t i = 0; spans > 0 && i <= spans; i++) {
        const double across =
            qg_least(qg_mix(range.low, range.high, (double)i / spans), range.high);
        if (fabs(across - aim) * width > SPACING / 4) cross_at(search, &a, across);
    }
}

static void take_arcs(qg_search *search, uint32_t label, double rate, qg_arc_span span,
                      bool hand_placed) {
    for (uint32_t i = 0; i < span.count; i++) {
        const qg_arc *arc = &span.arcs[i];
        if ((arc->owner >= QG_ADDED) != hand_placed) continue;
        qg_gate gates[2];
        const uint32_t count = qg_gates_of_arc(&search->rules, arc, gates);
        for (qg_gate *gate = gates; gate < gates + count; gate++) {
            if (search->rules.filter.judge_link) {
                const qg_point middle =
                    qg_gate_from(gate, (gate->range.low + gate->range.high) / 2);
                const double so_far = qg_funnel_cost(
                    search->bends.items, search->labels.items[label].funnel, rate, middle);
                if (!qg_gate_judge(&search->rules, gate, so_far)) continue;
            }
            cross_gate(search, label, rate, gate, arc->to);
        }
    }
}

/* Carries a label's funnel through a portal to ground of the same cost. */
static void walk_through(qg_search *search, uint32_t from, double rate, qg_point left,
                         qg_point right, uint32_t to) {
    const qg_label *parent = &search->labels.items[from];
    const uint32_t bends_before = search->bends.count;
    const qg_label label = {
        .funnel = qg_funnel_advance(&search->bends, parent->funnel, rate, left, right, 0),
        .polygon = to,
        .parent = from,
        .landing = parent->landing};
    const qg_bend *bends = search->bends.items;
    const bool too_dear = search->rules.max_cost < HUGE_VAL &&
                          qg_funnel_least_cost(bends, label.funnel, rate) > search->rules.max_cost;
    if (too_dear || !qg_admit_entry(search, &label, rate)) {
        search->bends.count = bends_before;
        return;
    }
    queue_label(search, label, qg_estimate_through(&search->estimate, bends, label.funnel, rate),
                ENTER);
    list_in_polygon(search, search->labels.count - 1);
}

static void take_portals(qg_search *search, qg_task task, double rate) {
    const qg_rules *rules = &search->rules;
    const qg_label label = search->labels.items[task.label];
    const uint32_t behind =
        task.kind == ENTER ? search->labels.items[label.parent].polygon : QG_NONE;
    const qg_site *site = qg_site_of(rules->access.map, label.polygon);
    const uint32_t *first = site->first_portal + (label.polygon - site->first_id);
    for (const qg_portal *p = site->portals + first[0]; p < site->portals + first[1]; p++) {
        if (p->to == behind || !qg_may_step(&rules->access, label.polygon, p->to)) continue;
        const qg_point left = qg_tile_point(site->tile, p->bx, p->bz);
        const qg_point right = qg_tile_point(site->tile, p->ax, p->az);
        if (!rules->even_ground && qg_rate_of(rules, p->to) != rate) {
            const qg_gate border = {.from = {left, right}, .to = {left, right}, .range = {0, 1}};
            cross_gate(search, task.label, rate, &border, p->to);
        } else if (make_room(search, 1)) {
            walk_through(search, task.label, rate, left, right, p->to);
        }
    }
}

static void expand(qg_search *search, qg_task task, double rate) {
    const qg_rules *rules = &search->rules;
    const uint32_t id = search->labels.items[task.label].polygon;
    qg_try_targets(search, task.label, rate);
    if (search->ending.cost <= task.estimate + TIE) return;
    take_portals(search, task, rate);
    if (rules->moves == 0) return;
    const qg_arc_span baked = qg_baked_arcs(rules->access.map, id);
    if (rules->moves & ~QG_AUTOMATIC_MOVES) {
        take_arcs(search, task.label, rate, baked, true);
        take_arcs(search, task.label, rate, qg_added_arcs(rules->access.world, id), true);
    }
    if (baked.count > 0 && rules->moves & QG_AUTOMATIC_MOVES && make_room(search, 1))
        qg_heap_push(&search->heap,
                     (qg_task){task.estimate + rules->least_penalty, task.label, TAKE_LINKS});
}

static void do_task(qg_search *search, qg_task task) {
    const qg_label *label = &search->labels.items[task.label];
    if (label->beaten) return;
    const double rate = qg_rate_of(&search->rules, label->polygon);
    if (task.kind == TAKE_LINKS) {
        take_arcs(search, task.label, rate, qg_baked_arcs(search->rules.access.map, label->polygon),
                  false);
        return;
    }
    if (task.kind == LAND) {
        const qg_bend *root = &search->bends.items[label->funnel.apex];
        if (!qg_landing_pays(search, label->polygon, qg_bend_point(root), root->cost)) return;
        list_in_polygon(search, task.label);
    }
    expand(search, task, rate);
}

void qg_search_start(qg_search *search, qg_marks *realms) {
    if (++search->number == 0) {
        memset(search->visits, 0, search->rules.access.map->id_limit * sizeof *search->visits);
        search->number = 1;
    }
    search->targets.count = search->labels.count = search->gates.count = 0;
    search->landings.count = search->bends.count = search->heap.count = search->settled = 0;
    search->ending = (qg_ending){.label = QG_NONE, .cost = HUGE_VAL, .miss = HUGE_VAL};
    search->phase = QG_SEEKING;
    qg_choose_targets(search, realms);
    if (!make_room(search, 1)) return;
    const qg_label first = {.funnel = qg_funnel_open(&search->bends, search->start.at, 0, 0),
                            .polygon = search->start.id,
                            .parent = QG_NONE,
                            .landing = QG_NONE};
    queue_label(search, first, qg_estimate_from(&search->estimate, search->start.at, NULL), LAND);
}

/* Moves on to the next phase if this one has nothing left to do. */
static void check_phase(qg_search *search) {
    const qg_heap *heap = &search->heap;
    if (search->phase == QG_SETTLING) {
        if (search->settled == search->labels.count) search->phase = QG_ENDED;
    } else if (search->ending.label != QG_NONE) {
        if (heap->count == 0 || search->ending.cost <= heap->items[0].estimate + TIE)
            search->phase = QG_ENDED;
    } else if (heap->count == 0) {
        search->phase = QG_SETTLING;
        search->falls_short = true;
    }
}

uint32_t qg_search_run(qg_search *search, uint32_t budget) {
    for (; budget > 0 && search->phase != QG_ENDED && !search->memory->failed; budget--) {
        if (search->phase == QG_SEEKING)
            do_task(search, qg_heap_pop(&search->heap));
        else
            qg_try_settling(search, search->settled++);
        search->steps++;
        check_phase(search);
    }
    return budget;
}
