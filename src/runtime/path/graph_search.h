/* graph_search.h: the search of the tile graph (tile_graph.h), which chooses the polygons and links
 * of a long trip. It is A* over the tiles' exits, with three changes that make it fast:
 *
 *   - The open list holds groups of exits that lead into the same tile, and the best few of a group
 *     are expanded together (as in Block A*: Yap, Burch, Holte and Schaeffer 2011). Expanding an
 *     exit is one pass over a row of costs.
 *   - The heuristic is overweighted a little (weighted A*: Pohl 1970). Across a town or a forest
 *     many paths are almost equally good, and telling them apart would be most of the work.
 *   - Only the two ends are searched on the mesh itself. The start gets a row of its own, and every
 *     entrance of a tile that has a target becomes a root of the funnel search, which stays there.
 *
 * The path through the exits zigzags, so only its polygons are kept, and it is pulled tight. */
#ifndef QG_PATH_GRAPH_SEARCH_H
#define QG_PATH_GRAPH_SEARCH_H

#include "runtime/path/tile_graph.h"

/* An exit that has been expanded, or the start. */
typedef struct qg_graph_node {
    uint32_t visit, exit; /* `exit` is QG_NONE at the start */
    uint32_t parent;      /* the node whose row led to this exit, or QG_NONE at the start */
} qg_graph_node;

typedef QG_LIST(float) qg_cost_list;

typedef struct qg_graph_search {
    qg_tile_graph *graph;
    qg_search *search; /* has the start and the targets, and finds the last leg */
    const qg_goal_discs *discs;
    bool gave_up; /* it met a tile or a cost that is too large for the graph */

    /* These are indexed by a visit's `first_vertex` plus the number of an exit. The priority of an
     * open exit is its cost plus its heuristic, and that of any other is infinite. */
    qg_cost_list cost, heuristic, priority;
    qg_index_list parent;

    qg_cost_list queued;    /* by group: the priority of its entry in the open list, or infinity */
    qg_open_list open_list; /* a task's `node` is a visit, and its `kind` is one of its groups */
    QG_LIST(qg_graph_node) nodes;
    qg_key_list roots;          /* qg_key(root of the funnel search, node), in ascending order */
    QG_LIST(uint8_t) start_row; /* a copy of its bytes */
    qg_index_list chain;        /* scratch for reading the route */
    qg_route last_leg;
} qg_graph_search;

/* Starts a search. Its first three fields must be set, and the funnel search must have its targets.
 * This and the next function return the steps that they took. */
uint32_t qg_graph_search_start(qg_graph_search *state);

/* Expands one group of exits. */
uint32_t qg_graph_search_advance(qg_graph_search *state);

/* True if there is no more to do. There is a path if the funnel search has a `best_end`, and the
 * graph search has not given up. */
bool qg_graph_search_is_done(const qg_graph_search *state);

/* Fills `route` with that path. Returns false if memory runs out. */
bool qg_graph_search_read_route(qg_graph_search *state, qg_route *route);

#endif
