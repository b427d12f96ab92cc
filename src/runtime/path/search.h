/* search.h: A* over polygons, in which every node carries its own funnel.
 *
 * A node, or label, is one way into a polygon. Its funnel gives the exact cost of that way to every
 * point of the polygon, so the search measures true distances, whatever the polygons' shapes and
 * wherever the seams lie. A polygon keeps several labels when each is the best way to some part of
 * it. At a transition (transition.h) the funnel starts afresh, from a few points along the
 * transition's width.
 *
 *     targets.c   where the search may end, and where it ends if it cannot get there
 *     dominance.c    which ways into a polygon are worth keeping
 *     expand_portals.c     the ways out of a polygon by its portals
 *     expand_links.c the ways out by links, and over borders
 *     landmark_heuristic.c     what landmarks add to the estimate, on a large map
 *     search.c    the loop                                                                       */
#ifndef QG_PATH_SEARCH_H
#define QG_PATH_SEARCH_H

#include "runtime/path/heuristic.h"
#include "runtime/path/landmark_heuristic.h"
#include "runtime/path/open_list.h"
#include "runtime/query/reach.h"
#include "runtime/query/transition.h"

typedef struct qg_label {
    qg_funnel funnel;
    uint32_t polygon;
    uint32_t parent;  /* the label that it came from, or QG_NONE */
    uint32_t depth;   /* how many came before it, and so its index in a corridor */
    uint32_t next;    /* another label of the same polygon, or QG_NONE */
    uint32_t landing; /* where its funnel starts: an index, or QG_NONE at the start */
    float estimate;   /* of a whole path this way, by the straight line and with no toll */
    uint32_t beaten;  /* 1 once another label has made it useless */
} qg_label;

/* One point at which a transition was crossed. */
typedef struct qg_landing {
    double across;
    uint32_t transition;
} qg_landing;

/* A polygon in which a goal can be reached. */
typedef struct qg_target {
    qg_place place; /* the polygon's point nearest the goal */
    uint32_t goal;  /* an index */
    uint32_t next;  /* another target in the same polygon, or QG_NONE */
} qg_target;

/* What one search knows of a polygon. It is blank unless `search` is that search's number, so
 * nothing is cleared between searches. */
typedef struct qg_visit {
    uint32_t search;
    uint32_t label, target; /* the heads of two lists */
} qg_visit;

/* The best place to stop that has been found so far. */
typedef struct qg_finish {
    uint32_t label; /* QG_NONE if there is none yet */
    uint32_t goal;
    qg_point at;
    double cost;
    double miss; /* cells from the goal, when settling for less */
} qg_finish;

typedef enum qg_phase {
    QG_IDLE,     /* there is no search */
    QG_SEEKING,  /* for a target */
    QG_SETTLING, /* for the nearest point, among all that was reached */
    QG_ENDED
} qg_phase;

/* What to do with a label when its turn comes. Links wait in the queue, first all together and then
 * each by itself, until a path so dear could be the best: most are never looked at closely. */
enum {
    QG_TASK_ENTER, /* it came in by a portal: find the ways out */
    QG_TASK_LAND,  /* it came in by a transition: the same, unless a better way has turned up since
                    */
    QG_TASK_LINKS, /* queue each of its polygon's automatic links */
    QG_TASK_ARC    /* plus an index among the polygon's arcs: cross that one */
};

typedef struct qg_search {
    qg_arena *memory; /* its `failed` says that the search ran out */
    qg_compiled_filter rules;
    qg_place start;
    QG_LIST(qg_place) goals;

    qg_phase phase;
    uint32_t number, steps;
    uint32_t settled; /* how many labels QG_SETTLING has looked at */
    bool is_sure;     /* that a target can be reached */
    bool falls_short; /* the ending is not at a goal */
    qg_finish ending;
    qg_estimate estimate;
    qg_guide guide;

    qg_visit *visits; /* by polygon id */
    QG_LIST(qg_target) targets;
    QG_LIST(qg_label) labels;
    QG_LIST(qg_transition) transitions;
    QG_LIST(qg_landing) landings;
    qg_bend_list bends;
    qg_queue queue;
} qg_search;

static inline qg_visit *qg_visit_of(qg_search *search, uint32_t id) {
    qg_visit *visit = &search->visits[id];
    if (visit->search != search->number) *visit = (qg_visit){search->number, QG_NONE, QG_NONE};
    return visit;
}

static inline void qg_list_in_polygon(qg_search *search, uint32_t label) {
    qg_visit *visit = qg_visit_of(search, search->labels.items[label].polygon);
    search->labels.items[label].next = visit->label;
    visit->label = label;
}

/* Room for one more label, with its task and its bends. */
static inline bool qg_make_room(qg_search *search) {
    return QG_RESERVE(search->memory, &search->labels, 1) &&
           QG_RESERVE(search->memory, &search->queue.heap, 1) &&
           QG_RESERVE(search->memory, &search->bends, 2);
}

static inline double qg_toll_of(const qg_search *search, uint32_t id) {
    return qg_estimate_toll(&search->estimate, search->rules.access.map, id);
}

/* search.c. Queues a task of a search that has a guide. The heap has room. */
void qg_queue_guided(qg_search *search, qg_task task, qg_outlook outlook);

/* Starts from the search's rules, start and goals, of which at least one is on the mesh.
 * `sccs` is scratch. */
void qg_search_start(qg_search *search, qg_sparse_set *sccs);

/* Takes at most `budget` steps, and returns how many are left. */
uint32_t qg_search_run(qg_search *search, uint32_t budget);

/* targets.c. Lists the targets and sets up the estimate. If the connectivity says that no goal can
 * be reached, the one target is the nearest point that can be. */
void qg_choose_targets(qg_search *search, qg_sparse_set *sccs);

/* Gives up on the targets. Until something nearer turns up, the path ends where it starts. */
void qg_start_settling(qg_search *search);

/* Each makes a label the ending, if it is better than the last: for the targets in its polygon, or
 * for coming near a goal. */
void qg_try_targets(qg_search *search, uint32_t label, double rate);
void qg_try_settling(qg_search *search, uint32_t label);

/* expand_portals.c. Queues the labels that follow from one, through its polygon's portals. */
void qg_take_portals(qg_search *search, qg_task task, double rate);

/* expand_links.c. Each queues what follows from one task. */
void qg_take_links(qg_search *search, qg_task task, double rate);
void qg_queue_arcs(qg_search *search, qg_task task, double rate);
void qg_take_arc(qg_search *search, uint32_t label, double rate, const qg_arc *arc);

/* Crosses a transition from a label's polygon into polygon `to`. */
void qg_cross_transition(qg_search *search, uint32_t label, double rate,
                         const qg_transition *transition, uint32_t to);

/* Queues a label whose funnel starts at `p`. */
void qg_queue_landing(qg_search *search, qg_label label, qg_point p, double cost);

/* dominance.c. Whether a label that enters by a portal is worth keeping; if so, it drops those that
 * it makes useless. The label is not in the search yet. */
bool qg_admit_entry(qg_search *search, const qg_label *label, double rate);

/* Whether landing at `p`, having paid `cost`, beats every known way into polygon `id`. */
bool qg_landing_pays(qg_search *search, uint32_t id, qg_point p, double cost);

#endif
