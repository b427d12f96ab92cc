#include "query/search.h"

#include <string.h>

#define TIE 1e-9 /* cells */

static void expand(qg_search *search, qg_task task, double rate) {
    qg_try_targets(search, task.label, rate);
    if (search->ending.cost <= task.estimate + TIE) return;
    qg_take_portals(search, task, rate);
    if (search->rules.moves != 0) qg_take_links(search, task, rate);
}

static void do_task(qg_search *search, qg_task task) {
    const qg_label *label = &search->labels.items[task.label];
    if (label->beaten) return;
    const double rate = qg_rate_of(&search->rules, label->polygon);
    if (task.kind == QG_TASK_ENTER) {
        expand(search, task, rate);
    } else if (task.kind == QG_TASK_LAND) {
        const qg_bend *root = &search->bends.items[label->funnel.apex];
        if (!qg_landing_pays(search, label->polygon, qg_bend_point(root), root->cost)) return;
        qg_list_in_polygon(search, task.label);
        expand(search, task, rate);
    } else if (task.kind == QG_TASK_LINKS) {
        qg_queue_arcs(search, task, rate);
    } else {
        const qg_arc_span span = qg_baked_arcs(search->rules.access.map, label->polygon);
        qg_take_arc(search, task.label, rate, &span.arcs[task.kind - QG_TASK_ARC]);
    }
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
    search->is_sure = qg_survey_is_exact(&search->rules) && search->rules.max_cost == HUGE_VAL;
    qg_choose_targets(search, realms);
    const qg_label first = {.polygon = search->start.id, .parent = QG_NONE, .landing = QG_NONE};
    qg_queue_landing(search, first, search->start.at, 0);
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
        qg_start_settling(search);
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
