/* reach_search.h: decides whether polygons can be reached under a filter and a world's switches,
 * which the precomputed connectivity knows nothing of. It ignores costs, and so can use the pieces
 * of the tile graph (tile_graph.h), of which a tile has only a few.
 *
 * One flood runs forward from the start, heading for the goal, and another runs backward from the
 * polygons in question. They take turns. If they meet, there is a way. If either runs out of
 * pieces there is none, so the work is set by the smaller side: a shut yard is found out in a few
 * steps, however large the world around it.
 *
 * After a "no", another question may be asked. The forward flood then goes on from where it was,
 * and all that the backward flood covered is known to be out of reach. */
#ifndef QG_PATH_REACH_SEARCH_H
#define QG_PATH_REACH_SEARCH_H

#include "runtime/path/tile_graph.h"

typedef struct qg_piece_state {
    uint32_t visit;
    uint32_t first_source; /* the head of its list in `sources`, or QG_NONE */
    uint32_t flood;        /* which flood has come to it, if any */
} qg_piece_state;

/* One of the pieces that lead to some piece. */
typedef struct qg_piece_source {
    uint32_t piece, next;
} qg_piece_source;

typedef struct qg_reach_search {
    qg_tile_graph *graph;
    qg_point heading;    /* the forward flood takes the tiles nearest to this first */
    uint32_t head_start; /* the steps that it may take before the backward flood's next */
    bool have_met;
    QG_LIST(qg_piece_state) pieces; /* by a visit's `first_piece` plus a piece's number */
    QG_LIST(qg_piece_source) sources;
    qg_open_list forward;   /* a task's `node` is a piece */
    qg_index_list backward; /* a queue, of which `backward_done` pieces have been expanded */
    uint32_t backward_done;
} qg_reach_search;

/* Starts the forward flood. For this and the rest, check the graph's memory for failure. */
void qg_reach_search_start(qg_reach_search *state, qg_tile_graph *graph, qg_place start,
                           qg_point heading);

/* Adds polygon `id` to the question, which is whether any of those added can be reached. */
void qg_reach_search_ask(qg_reach_search *state, uint32_t id);

/* True if the question has its answer, which is `have_met`. */
static inline bool qg_reach_search_has_answer(const qg_reach_search *state) {
    return state->have_met || state->forward.heap.count == 0 ||
           state->backward_done == state->backward.count;
}

/* Takes one turn toward the answer, and returns its steps. */
uint32_t qg_reach_search_advance(qg_reach_search *state);

/* After a "no", says whether the floods have shown that polygon `id` cannot be reached. */
bool qg_reach_search_rules_out(const qg_reach_search *state, uint32_t id);

/* Returns a rectangle of cells that holds all that can be reached, if the forward flood has ended,
 * and otherwise `known`. */
qg_bounds qg_reach_search_bounds(const qg_reach_search *state, qg_bounds known);

#endif
