/* planner.h: chooses among the searches, and runs them one after another within a budget of steps.
 *
 *     1. What can be reached? The connectivity says, unless the filter or a switch takes ways away,
 *        and then reach_search.h decides. If no goal can be reached, the nearest point that can be
 *        becomes the target. So no later stage has to flood the map to learn that it has failed.
 *     2. The exact funnel search (search.h) gets a trip that is short or whose ends are close, and
 *        any trip on a small map or in rubble.
 *     3. Any other trip, once it has proved to be long, gets the search of the tile graph
 * (graph_search.h).
 *     4. If that search lacked landmarks (landmarks.h), it does a share of the work on them.
 *
 * The tile graph knows nothing of a `judge_link`, and of a stamina budget only which links are
 * beyond all of it. Either can only take more ways away or make them dearer. So its "no" in the
 * first stage is still final, and its path stands if neither objects to any of its links.
 * Otherwise the funnel search takes over, as it does when the goal is beyond the filter's
 * `max_cost`, the path crosses very dear ground, or a tile is too large for the graph. */
#ifndef QG_PATH_PLANNER_H
#define QG_PATH_PLANNER_H

#include "runtime/path/graph_search.h"
#include "runtime/path/reach_search.h"
#include "runtime/path/straighten.h"

typedef enum qg_planner_stage {
    QG_PLAN_REACH,
    QG_PLAN_FUNNELS,
    QG_PLAN_GRAPH,
    QG_PLAN_GRAPH_DONE
} qg_planner_stage;

typedef struct qg_planner {
    qg_search *search;   /* holds the trip, and the result */
    qg_sparse_set *sccs; /* scratch, which others may use between slices */
    qg_planner_stage stage;
    uint32_t unpaid_steps; /* taken in one piece, and yet to be counted against the budget */
    bool never_uses_graph; /* for tests and benchmarks that need the exact search to compare with */
    qg_goal_discs discs;
    qg_tile_graph graph;
    qg_reach_search floods;
    qg_graph_search graph_search;
    qg_route trial;    /* the graph's path, while it is put to a `judge_link` */
    qg_taut_walk taut; /* the last stretch of the graph's path, once that has been read */
} qg_planner;

/* Sets up a planner whose memory is zeroed, and frees what one holds. */
void qg_planner_init(qg_planner *planner, qg_search *search, qg_sparse_set *sccs);
void qg_planner_release(qg_planner *planner);

/* Lets go of the cached tiles that the last search was reading. */
void qg_planner_reset(qg_planner *planner);

/* Starts on the search's filter, start and goals. The start and at least one goal must be on the
 * mesh. If memory runs out, here or later, the search's arena is marked as failed. */
void qg_planner_start(qg_planner *planner);

/* Takes at most `budget` steps, and returns how many of them were not used. It has finished once
 * the search's phase is QG_SEARCH_DONE. */
uint32_t qg_planner_run(qg_planner *planner, uint32_t budget);

/* Runs the first stage of a search that has just started. Returns true if that settles whether the
 * path would be complete, and then `*reachable` says. */
bool qg_planner_decide_reach(qg_planner *planner, bool *reachable);

/* Fills `route` with the result. Returns false if memory runs out. */
bool qg_planner_read_route(qg_planner *planner, qg_route *route);

/* Computes every row that leads out of the tiles within a rectangle of tiles, under the search's
 * filter, and leaves them in the cache. If that is the whole map, it builds the landmarks too. */
void qg_planner_warm(qg_planner *planner, qg_bounds tiles);

#endif
