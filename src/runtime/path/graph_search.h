/* graph_search.h: the search of the tile graph (tile_graph.h), which chooses the polygons and links
 * of a long trip. It is A* over the tiles' exits. The open list holds tiles, each under the best of
 * its exits, and expanding an exit is one pass over a row of costs. There are two attempts:
 *
 *     1. Weighted A* (Pohl 1970) looks for a path that is little dearer than the straight line.
 *        Across a forest many paths are almost equally good, and telling them apart would be most
 *        of the work.
 *     2. If there is no such path, an exact search finds the cheapest way through the exits. Its
 *        heuristic is consistent, every edge has a positive cost, and of two equal ways to an exit
 *        it keeps the one from the lower address. So its result is the same under any consistent
 *        heuristic, and it may use landmarks (landmarks.h) if the cache happens to hold them.
 *        They can also prove that the first attempt would fail, which is then left out.
 *
 * Only the two ends are searched on the mesh itself. The start gets a row of its own. An entrance
 * of a tile that has a target is an arrival, and the arrivals become roots of the funnel search,
 * which stays in that tile. They do so in the order of a lower bound that owes nothing to the
 * heuristic, until none is left that could improve on the best end.
 *
 * The path through the exits zigzags, so only its polygons are kept, and it is pulled tight. */
#ifndef QG_PATH_GRAPH_SEARCH_H
#define QG_PATH_GRAPH_SEARCH_H

#include "runtime/path/landmarks.h"

/* An exit that has been expanded, or the start. */
typedef struct qg_graph_node {
    uint32_t visit, exit; /* `exit` is QG_NONE at the start */
    uint32_t parent;      /* the node whose row led to this exit, or QG_NONE at the start */
    float cost;
} qg_graph_node;

typedef QG_LIST(float) qg_cost_list;

/* Landmarks bound the cost to each of this many sets of goals separately. */
enum { QG_GOAL_SETS = 4 };

typedef struct qg_graph_search {
    qg_tile_graph *graph;
    qg_search *search; /* has the start and the targets, and finds the last leg */
    const qg_goal_discs *discs;
    bool gave_up;    /* it met a tile or a cost that is too large for the graph */
    bool is_exact;   /* this is the second attempt */
    float tie_break; /* is added to the cost of every edge */

    const qg_landmark_table *landmarks; /* NULL if the present attempt has none */
    uint32_t goal_set_count;
    qg_potentials goal_potentials[QG_GOAL_SETS]; /* the least with which a path can end */

    /* These are indexed by a visit's `first_vertex` plus the number of an exit. The priority of an
     * open exit is its cost plus its heuristic, and that of any other is infinite. */
    qg_cost_list cost, heuristic, priority;
    qg_index_list parent;

    qg_key_list heap; /* the open list: qg_key(the bits of a priority, a visit) */
    QG_LIST(qg_graph_node) nodes;
    qg_search_task_list arrivals; /* those that are not roots yet, with the best last */
    qg_key_list targets;          /* qg_key(polygon id, goal) of each, in ascending order */
    qg_key_list roots;            /* qg_key(root of the funnel search, node), in ascending order */
    QG_LIST(uint8_t) start_row;   /* a copy of its bytes */
    qg_index_list chain;          /* scratch for reading the route */
    qg_route last_leg;
} qg_graph_search;

/* Starts a search. Its first three fields must be set, and the funnel search must have its targets.
 * This and the next function return the steps that they took. */
uint32_t qg_graph_search_start(qg_graph_search *state);

/* Expands one exit, or follows one arrival to the targets. */
uint32_t qg_graph_search_advance(qg_graph_search *state);

/* True if there is no more to do. There is a path if the funnel search has a `best_end`, and the
 * graph search has not given up. */
bool qg_graph_search_is_done(const qg_graph_search *state);

/* Fills `route` with that path. Returns false if memory runs out. */
bool qg_graph_search_read_route(qg_graph_search *state, qg_route *route);

#endif
