/* landmarks.h: lower bounds on the costs in the tile graph (tile_graph.h) that know about walls
 * (ALT: Goldberg and Harrelson 2005). If the way from an exit to a landmark costs 900, and the way
 * from the goal costs 200, then the way from that exit to the goal costs at least 700. Ways from a
 * landmark give a bound likewise.
 *
 * Both kinds are stored as potentials. A potential is a number for each exit that rises along no
 * edge by more than the edge costs, so its rise from one exit to another is a lower bound on the
 * cost between them. The cost from a landmark is a potential, and so is a constant less the cost to
 * one. Nothing else is assumed of them. After a change to the world it is therefore enough to
 * restore that rule round the tiles that changed.
 *
 * A table belongs to one filter and one revision of a world, and needs every row of the graph. So
 * it is built only by qg_warm_filter(), or a little after each search that would have gained by it.
 * Only an exact search reads it, whose result is the same without it (graph_search.h). */
#ifndef QG_PATH_LANDMARKS_H
#define QG_PATH_LANDMARKS_H

#include "runtime/path/tile_graph.h"

enum { QG_LANDMARKS = 16, QG_POTENTIALS = 2 * QG_LANDMARKS };

/* GCC would unroll a loop over the potentials, and then fail to vectorize it. */
#if defined(__GNUC__) && __GNUC__ >= 8
#define QG_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define QG_KEEP_LOOP
#endif

/* The potentials of one exit: first those from the landmarks, and then those to them. None is
 * negative. They are signed because every vector unit can compare such numbers. */
typedef struct qg_potentials {
    int16_t of[QG_POTENTIALS];
} qg_potentials;

typedef struct qg_landmark_tile {
    uint64_t stamp; /* a hash of the key and the content of its qg_graph_tile */
    uint32_t first_id;
    uint32_t first_exit;   /* in `potentials` */
    uint32_t first_source; /* in `sources` */
    bool is_unsettled;     /* an edge across it may break the rule */
} qg_landmark_tile;

/* A group of exits that leads into some tile. */
typedef struct qg_exit_source {
    uint32_t tile, group;
} qg_exit_source;

typedef struct qg_landmark_table {
    qg_cached_table header;
    double unit; /* the cost for which a potential rises by 1 */
    uint32_t tile_count, page_count;
    qg_landmark_tile *tiles; /* with one more at the end */
    uint32_t *tile_at_page;  /* by the page of a tile's first id, or QG_NONE */
    qg_potentials *potentials;
    qg_exit_source *sources;

    /* The rest is for building it. */
    uint64_t *orders[2]; /* keys of the tiles' indices, along one diagonal and along the other */
    uint64_t turn;       /* how many tiles the sweeps have passed */
    uint32_t unsettled_count;
    uint32_t changed_count; /* the tiles that have changed since the landmarks were chosen */
} qg_landmark_table;

/* Returns the table's entry for a tile of its world. */
static inline const qg_landmark_tile *qg_landmark_tile_of(const qg_landmark_table *table,
                                                          uint32_t first_id) {
    return &table->tiles[table->tile_at_page[first_id >> QG_PAGE_BITS]];
}

/* Returns the table for the graph's filter and world, which lasts until the graph is reset, or NULL
 * if none is ready. The graph must have visited a tile. */
const qg_landmark_table *qg_find_landmarks(qg_tile_graph *graph);

typedef enum qg_landmark_work {
    QG_LANDMARKS_ADVANCED,
    QG_LANDMARKS_BUSY, /* another thread is at work on them */
    QG_LANDMARKS_IDLE /* they are ready, or not yet worth building, or would not fit in the cache */
} qg_landmark_work;

/* Does a small piece of the work on that table, and adds it to the graph's `filling_steps`.
 * `demand` is the steps of a search that has had to do without it, or UINT32_MAX to insist. Check
 * the graph's memory for failure. */
qg_landmark_work qg_advance_landmarks(qg_tile_graph *graph, uint32_t demand);

#endif
