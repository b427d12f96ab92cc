/* search.h: the funnel search, which is A* (Hart, Nilsson and Raphael 1968) over polygons, with a
 * funnel in every node. Read funnel.h first. A portal is an edge across which one can walk into the
 * next polygon. A link is any other move, such as a jump, and an arc is the part of a link that
 * joins one pair of polygons (runtime/mesh/map.h).
 *
 * Plain A* over polygons must pick one point to stand for each polygon or portal, and measures the
 * zigzag between those points. It can therefore prefer the wrong way round an obstacle, and pulling
 * the path tight afterwards cannot undo that choice. This search pulls the path tight as it goes,
 * so it compares true costs, whatever the shapes of the polygons and wherever the tiles meet.
 *
 * A node is one way into a polygon: a sequence of portals from the start. Its funnel gives the
 * exact cost of that way to every point of the polygon, because the polygon is convex, so nothing
 * in it can block the last straight line. One step of the search does this:
 *
 *     1. Take the node with the lowest estimate from the open list (open_list.h).
 *     2. If its polygon has a target, price the target with the funnel, and remember the best.
 *     3. Advance the funnel through each other portal of the polygon, to make a child node.
 *     4. Drop the child if another node dominates it, and drop the nodes that it dominates. One
 *        node dominates another if it costs no more at every point of the portal that they share.
 *     5. Queue the child. Its estimate is the cost of the tight path through its portal and on to
 *        the goal, as if nothing more were in the way (heuristic.h).
 *
 * Most polygons leave no choice, and give just one child. That child is not estimated or queued,
 * but expanded at once. So a step covers a whole run of polygons, up to the next fork or target.
 * A branch that leads nowhere (runtime/graph/dead_ends.h) does not count as a choice.
 *
 * Estimates are lower bounds, so the search stops when none in the open list is below the cost of
 * the best end found.
 *
 * Unlike in plain A*, there is no closed list, and a polygon may keep several nodes. Below, the way
 * north of the block is the best to the top of the polygon, and the way south is the best to the
 * bottom. Which of them the path needs is not known yet, so both stay. Step 4 keeps such nodes few.
 *
 *               .------------------.  +---------+
 *              /     +-------+      '-> north   |
 *        start       | block |        |         |
 *              \     +-------+      .-> south   |
 *               '------------------'  +---------+
 *
 * A funnel holds only while walking costs the same per cell. At a transition
 * (runtime/query/transition.h), which is a link or a border between two costs, new funnels start
 * from a few sample points on the far side, called landings. So a walk at one cost is exactly the
 * shortest, and a path with transitions is nearly the cheapest. A long trip on a large map is
 * left to the tile graph (planner.h), which runs this search within single tiles.
 *
 * If the open list runs empty before a target is reached, the search falls back on the point
 * nearest to a goal among all the nodes that it made. search.c has the steps above, and targets.c
 * decides where a path may end. Lengths and costs are in cells, and a `rate` is the cost of walking
 * one cell. */
#ifndef QG_PATH_SEARCH_H
#define QG_PATH_SEARCH_H

#include "runtime/path/bucket_queue.h"
#include "runtime/path/heuristic.h"
#include "runtime/path/open_list.h"
#include "runtime/query/reachability.h"
#include "runtime/query/transition.h"

/* One way into a polygon. */
typedef struct qg_search_node {
    qg_funnel funnel; /* ends at the portal by which it enters; at a landing, it is only a root */
    uint32_t polygon;
    uint32_t behind;    /* the polygon on the other side of that portal; QG_NONE at a landing */
    uint32_t parent;    /* the node that it came from, or QG_NONE at the start */
    uint32_t depth;     /* how many ancestors it has, which is its index along the route */
    uint32_t next;      /* the next node of the same polygon, or QG_NONE */
    uint32_t landing;   /* the landing at its funnel's root, or QG_NONE if that is the start */
    float estimate;     /* of a whole path this way, without the island cost; set when queued */
    bool dominated;     /* a better node is known, so its tasks are skipped */
    bool has_dead_ends; /* it left out some dead ends, which its QG_TASK_LINKS task will enter */
} qg_search_node;

/* True if node `i` is a landing, and so did not come through a portal and is not the start. */
static inline bool qg_came_by_transition(const qg_search_node *nodes, uint32_t i) {
    return nodes[i].behind == QG_NONE && nodes[i].parent != QG_NONE;
}

/* One sample point at which a transition was crossed. */
typedef struct qg_search_landing {
    double across;        /* from 0 to 1 along the transition's width */
    uint32_t transition;  /* an index into the search's transitions */
    double cost, stamina; /* on landing; read only with a stamina budget (stamina.h) */
} qg_search_landing;

/* A polygon in which a goal can be reached. */
typedef struct qg_search_target {
    qg_place place; /* the polygon's point nearest the goal */
    uint32_t goal;  /* an index into the search's goals */
    uint32_t next;  /* another target in the same polygon, or QG_NONE */
} qg_search_target;

/* What one search knows about a polygon. The record counts as empty unless `search` is the number
 * of the present search, so nothing has to be cleared between searches. */
typedef struct qg_polygon_record {
    uint32_t search;
    uint32_t node, target; /* the heads of its two linked lists, or QG_NONE */
} qg_polygon_record;

/* The best place to stop that has been found so far. */
typedef struct qg_path_end {
    uint32_t node; /* QG_NONE if there is none yet */
    uint32_t goal;
    qg_point at;
    double cost;
    double goal_distance; /* cells from the goal; set only by the fallback */
} qg_path_end;

typedef enum qg_search_phase {
    QG_SEARCH_IDLE,      /* there is no search */
    QG_SEARCH_EXPANDING, /* A* is looking for a target */
    QG_SEARCH_FALLBACK,  /* none was reached, and the nodes are scanned for the nearest point */
    QG_SEARCH_TOO_FAR,   /* every path costs more than `give_up_cost` */
    QG_SEARCH_DONE
} qg_search_phase;

enum { QG_LONGEST_RUN = 8 }; /* the most polygons that one step covers */

/* A task names a node and one of these things to do with it. The first two wait in the open list,
 * and the others, which are about automatic links, in a queue of their own. */
enum {
    QG_TASK_ENTER, /* expand a node that came in by a portal */
    QG_TASK_LAND,  /* expand a landing, unless a better way there has been found since */
    QG_TASK_LINKS, /* estimate its polygon's automatic arcs, and enter its dead ends */
    QG_TASK_RUN,   /* QG_TASK_RUN + i means: look for links at the node and at i of its ancestors */
    QG_TASK_ARC = QG_TASK_RUN + QG_LONGEST_RUN /* QG_TASK_ARC + i means: try its polygon's arc i */
};

typedef struct qg_search {
    /* The caller sets these. If memory runs out, the search stops with `memory->failed` set. */
    qg_arena *memory;
    qg_compiled_filter filter;
    qg_place start;
    QG_LIST(qg_place) goals;

    qg_search_phase phase;
    uint32_t number; /* counts the searches, to tell this one's polygon records from older ones */
    uint32_t steps;
    uint32_t fallback_count;  /* how many nodes the fallback has looked at */
    bool target_is_reachable; /* for certain, so the fallback will not be needed */
    bool is_partial;          /* the path does not end at a goal */
    qg_path_end best_end;
    qg_heuristic heuristic;
    double give_up_cost;  /* HUGE_VAL if the search is never to give up */
    double worth_below;   /* a task with no lower an estimate cannot improve on `best_end` */
    bool ignores_stamina; /* a first try, whose path stands if it needs no rest */
    bool stays_in_tile;   /* it only walks, and no node has a child in another tile */
    /* No point that a node can lead to within the cost limit is nearer to a goal than its estimate
     * implies, so the fallback need not wait for every node. */
    bool estimates_bound_fallback;

    qg_polygon_record *records; /* indexed by polygon id, less `first_id` */
    uint32_t record_capacity, first_id;
    QG_LIST(qg_search_target) targets;
    QG_LIST(qg_search_node) nodes;
    QG_LIST(qg_transition) transitions;
    QG_LIST(qg_search_landing) landings;
    qg_bend_list bends;
    qg_open_list open_list;
    qg_search_task_list link_tasks;
    qg_bucket_queue link_queue; /* of indices into `link_tasks` */
    double link_bound;          /* no task in that queue has a lower estimate */
} qg_search;

/* Returns the record of polygon `id`, which it first empties if an earlier search wrote it. */
static inline qg_polygon_record *qg_record_of(qg_search *search, uint32_t id) {
    qg_polygon_record *record = &search->records[id - search->first_id];
    if (record->search != search->number)
        *record = (qg_polygon_record){search->number, QG_NONE, QG_NONE};
    return record;
}

/* Returns the first node of polygon `id`, or QG_NONE. It leaves the polygon's record as it is. */
static inline uint32_t qg_first_node_of(const qg_search *search, uint32_t id) {
    const qg_polygon_record *record = &search->records[id - search->first_id];
    return record->search == search->number ? record->node : QG_NONE;
}

/* Returns the mesh's table of dead ends, or NULL if it is streamed or a tile has changed since. */
static inline const uint8_t *qg_levels_of(const qg_search *search) {
    const qg_access *access = &search->filter.access;
    return access->map->instances ? access->world->mesh->dead_end_levels : NULL;
}

/* Returns the node that reaches `p` in polygon `id` most cheaply, or QG_NONE, and sets `*cost`. */
static inline uint32_t qg_cheapest_node(const qg_search *search, uint32_t id, qg_point p,
                                        double *cost) {
    const double rate = qg_rate_of(&search->filter, id);
    const qg_search_node *nodes = search->nodes.items;
    uint32_t best = QG_NONE;
    *cost = HUGE_VAL;
    for (uint32_t i = qg_first_node_of(search, id); i != QG_NONE; i = nodes[i].next) {
        const double by_node = qg_funnel_cost(search->bends.items, nodes[i].funnel, rate, p);
        if (by_node >= *cost) continue;
        *cost = by_node;
        best = i;
    }
    return best;
}

/* Empties every polygon record, and with them the targets. */
void qg_search_clear(qg_search *search);

/* Discards every node but keeps the targets. The search then needs a heuristic and a root. */
void qg_search_restart(qg_search *search);

/* Queues a node from which paths may start, having cost `cost` already. */
void qg_search_add_root(qg_search *search, qg_place place, double cost);

/* Expands nodes until none could improve on `best_end`, with no fallback, and returns how many
 * steps that took. More roots may be added afterwards. */
uint32_t qg_search_drain(qg_search *search);

/* Takes at most `budget` steps, and returns how many of them were not used. The result is in
 * `best_end` once the phase is QG_SEARCH_DONE. */
uint32_t qg_search_run(qg_search *search, uint32_t budget);

/* Says whether a path may be able to end in polygon `id`. */
typedef bool qg_target_test(const void *context, uint32_t id);

/* Lists the targets of every goal, among the polygons that `reach` allows. This and the rest are in
 * targets.c. */
void qg_list_targets(qg_search *search, qg_reachability *reach);

/* Removes the targets that fail a test. */
void qg_keep_targets(qg_search *search, qg_target_test *test, const void *context);

/* Makes the path a partial one, whose only target is the point nearest to any goal among the
 * polygons that `nearest` wants and that pass a test. There must be no other target. */
void qg_target_nearest_point(qg_search *search, qg_nearest_search nearest, qg_target_test *test,
                             const void *context);

/* Gives up on the targets and starts the fallback. Until a nearer point is found, the path ends
 * where it starts. */
void qg_start_fallback(qg_search *search);

/* Prices the targets in a node's polygon, and updates `best_end` if one is cheaper. */
void qg_try_targets(qg_search *search, uint32_t node, double rate);

/* Updates `best_end` if a node comes nearer to a goal, or as near at a lower cost. */
void qg_try_fallback(qg_search *search, uint32_t node);

#endif
