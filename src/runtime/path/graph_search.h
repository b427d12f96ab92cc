/* graph_search.h: the search of the tile graph (tile_graph.h), which chooses the polygons and links
 * of a long trip. It is A* over the exits, and expanding one is a pass over its row. There are two
 * attempts:
 *
 *     1. Weighted A* (Pohl 1970) looks for a path that is little dearer than the straight line.
 *        Across a forest many paths are almost equally good, and telling them apart would be most
 *        of the work.
 *     2. If it finds none, an exact search finds the cheapest way through the exits. It goes on
 *        until it has seen every way that is as cheap, and of two equal ways to an exit it keeps
 *        the one from the lower address. So its result is the same under any lower bound, and it
 *        may use landmarks (landmarks.h) if the cache happens to hold them. They can also prove
 *        that the first attempt would fail, which is then left out.
 *
 * Only the two ends are searched on the mesh itself. The start gets a row of its own, and the
 * funnel search finds the last leg from each promising entrance of a piece that has a target. The
 * path through the exits zigzags, so only its polygons are kept, and it is pulled tight.
 *
 * A game must play out alike whatever is cached, so the steps that the search takes from its budget
 * cannot count the work of the exact attempt. They measure how high its estimates have risen
 * instead. All paths that cost at most some amount lie within an ellipse round the start and the
 * goal, and each tile of that ellipse costs a step or two:
 *
 *            _.-------------._
 *          .'   .---------.   '.        A larger budget allows a higher cost, and so a wider
 *         (    ( start goal )    )       ellipse. The search ends with the one for its path's cost.
 *          '._  '---------'  _.'
 *             '-------------'
 *
 * Without landmarks, the work is spread over the steps about evenly. With them, there is little
 * to do until the last few. */
#ifndef QG_PATH_GRAPH_SEARCH_H
#define QG_PATH_GRAPH_SEARCH_H

#include "runtime/path/bucket_queue.h"
#include "runtime/path/landmarks.h"

/* The search's state for one exit, or for the start, which is vertex 0. */
typedef struct qg_graph_vertex {
    double cost;     /* of the best known way to where the exit leaves */
    float heuristic; /* a bound on the rest */
    uint32_t parent; /* the vertex whose row gave that cost, or QG_NONE */
    uint32_t visit;
    uint16_t exit;
    bool is_open; /* it has not been expanded at this cost */
    bool is_link;
} qg_graph_vertex;

/* Landmarks bound the cost to each of this many sets of goals separately. */
enum { QG_GOAL_SETS = 4 };

typedef enum qg_graph_phase {
    QG_GRAPH_WEIGHTED,
    QG_GRAPH_EXACT,
    QG_GRAPH_FOUND,
    QG_GRAPH_FAILED /* there is no path within the filter's `max_cost`, or a tile is too large */
} qg_graph_phase;

typedef struct qg_graph_search {
    qg_tile_graph *graph;
    qg_search *search; /* has the start and the targets, and finds the last leg */
    const qg_goal_discs *discs;

    qg_graph_phase phase;
    uint64_t steps_paid, steps_due; /* the second leaves out the exact attempt until that is over */
    uint64_t first_attempt_end;     /* the steps that are due if the first attempt fails */
    uint32_t work;                  /* the tasks that the exact attempt has done */

    double min_gain; /* that a new way must make, for an exit to be expanded again */
    const qg_landmark_table *landmarks; /* NULL if the present attempt has none */
    uint32_t goal_set_count;
    qg_potentials goal_potentials[QG_GOAL_SETS]; /* the least with which a path can end */

    QG_LIST(qg_graph_vertex) vertices;
    /* From a visit's `first_group` on: the first vertex of each group of exits, or QG_NONE. */
    qg_index_list groups;
    qg_bucket_queue queue;
    qg_arena vertex_memory, task_memory; /* those two lists can be large, so each has its own */
    qg_key_list targets; /* qg_key(its tile's first id plus its piece, a target), in order */
    QG_LIST(uint64_t) start_row; /* a copy of its bytes */

    double best_cost;
    uint32_t best_vertex;    /* from which the last leg of the best path starts, or QG_NONE */
    uint32_t last_leg_start; /* the vertex from which the funnel search last ran */
    qg_index_list chain;     /* scratch for reading the route */
    qg_route last_leg;
} qg_graph_search;

/* Starts a search. Its first three fields must be set, and the funnel search must have its
 * targets. */
void qg_graph_search_start(qg_graph_search *state);

/* Takes at most `budget` steps, and returns how many it took. */
uint32_t qg_graph_search_run(qg_graph_search *state, uint32_t budget);

/* True if the search has ended. If it has found a path, the funnel search's `best_end` is the end
 * of that. */
static inline bool qg_graph_search_is_done(const qg_graph_search *state) {
    return state->phase >= QG_GRAPH_FOUND && state->steps_paid == state->steps_due;
}

/* Fills `route` with that path. Returns false if memory runs out. */
bool qg_graph_search_read_route(qg_graph_search *state, qg_route *route);

#endif
