#include "runtime/path/search.h"

#include <string.h>

#define TIE 1e-9        /* cells */
#define ALLOWANCE 1.013 /* how many times the least that a far trip may cost */

static double allowance_of(const qg_search *search) {
    return search->guide.is_far ? ALLOWANCE : 1;
}

void qg_queue_guided(qg_search *search, qg_task task, qg_outlook outlook) {
    task.estimate = qg_fmax(task.estimate, outlook.least);
    if (search->queue.is_diving)
        qg_queue_sink(&search->queue, task, qg_fmax(task.estimate, outlook.likely) + outlook.greed,
                      search->memory);
    else
        qg_queue_push(&search->queue, task);
}

static void expand(qg_search *search, qg_task task, double rate) {
    if (search->visits[search->labels.items[task.label].polygon].target != QG_NONE) {
        qg_try_targets(search, task.label, rate);
        if (search->ending.cost <= task.estimate + TIE) return;
    }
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

/* Forgets every label, and queues the first. */
static void set_out(qg_search *search) {
    search->labels.count = search->transitions.count = search->landings.count =
        search->bends.count = 0;
    search->queue.heap.count = search->queue.sunk.count = search->settled = 0;
    search->queue.is_diving = search->guide.is_far;
    search->ending = (qg_finish){.label = QG_NONE, .cost = HUGE_VAL, .miss = HUGE_VAL};
    search->phase = QG_SEEKING;
    const qg_label first = {.polygon = search->start.id, .parent = QG_NONE, .landing = QG_NONE};
    qg_queue_landing(search, first, search->start.at, 0);
}

void qg_search_start(qg_search *search, qg_sparse_set *sccs) {
    if (++search->number == 0) {
        memset(search->visits, 0, search->rules.access.map->id_limit * sizeof *search->visits);
        search->number = 1;
    }
    search->targets.count = 0;
    search->is_sure =
        qg_connectivity_is_exact(&search->rules) && search->rules.max_cost == HUGE_VAL;
    qg_choose_targets(search, sccs);
    set_out(search);
}

static void start_again_unguided(qg_search *search) {
    for (uint32_t i = 0; i < search->labels.count; i++)
        qg_visit_of(search, search->labels.items[i].polygon)->label = QG_NONE;
    qg_guide_drop(&search->guide);
    set_out(search);
}

/* With an ending in hand, the search is over once no task could do enough better. */
static void check_ending(qg_search *search) {
    qg_queue *queue = &search->queue;
    const double enough = search->ending.cost / allowance_of(search) - TIE;
    if (queue->is_diving) qg_queue_surface(queue, enough);
    if (queue->heap.count > 0 && qg_queue_least(queue) < enough) return;
    if (search->guide.table && search->guide.horizon < enough)
        start_again_unguided(search);
    else
        search->phase = QG_ENDED;
}

/* A dive that takes a label for each cell of the trip has met something that the landmarks know
 * nothing of. If that may bar the way, everything must be visited, and is best visited in order. */
static bool dive_is_lost(const qg_search *search) {
    return search->queue.is_diving && !search->is_sure &&
           search->labels.count > search->guide.distance;
}

/* Moves on to the next phase if this one has nothing left to do. */
static void check_phase(qg_search *search) {
    if (search->phase == QG_SETTLING) {
        if (search->settled == search->labels.count) search->phase = QG_ENDED;
    } else if (search->ending.label != QG_NONE) {
        check_ending(search);
    } else if (search->queue.heap.count == 0) {
        qg_start_settling(search);
    } else if (dive_is_lost(search)) {
        qg_queue_surface(&search->queue, HUGE_VAL);
    }
}

uint32_t qg_search_run(qg_search *search, uint32_t budget) {
    for (; budget > 0 && search->phase != QG_ENDED && !search->memory->failed; budget--) {
        if (search->phase == QG_SEEKING)
            do_task(search, qg_queue_pop(&search->queue));
        else
            qg_try_settling(search, search->settled++);
        search->steps++;
        check_phase(search);
    }
    return budget;
}
