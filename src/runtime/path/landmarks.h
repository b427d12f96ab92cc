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

/* Potentials run from 0 to the first of these. An edge counts as no more than the second, so that
 * no sum overflows. Both limits can only weaken a bound. */
enum { QG_HIGHEST_POTENTIAL = 30000, QG_LONGEST_EDGE = INT16_MAX - QG_HIGHEST_POTENTIAL };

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

/* An exit that leads into some tile, and the piece that it enters there. */
typedef struct qg_tile_entrance {
    uint32_t page; /* of the exit's own tile */
    uint16_t exit, piece;
} qg_tile_entrance;

/* What a table has for the tile whose first id is in one page. */
typedef struct qg_landmark_tile {
    /* A tile has potentials for each exit. Under a filter with links, it then has more for each of
     * its exits on portals, which hold for the paths that leave the next piece by a link. */
    qg_potentials *potentials;
    uint32_t first_entrance;   /* its entrances end where those of the next page start */
    uint32_t capacity : 30;    /* of `potentials` */
    uint32_t is_unsettled : 1; /* an edge across it may break the rule */
    uint32_t has_changed : 1;  /* since the landmarks were chosen */
} qg_landmark_tile;

typedef struct qg_landmark_table {
    qg_cached_table header;
    double unit;             /* the cost for which a potential rises by 1 */
    qg_landmark_tile *tiles; /* by page, with one more at the end */
    QG_LIST(qg_tile_entrance) entrances;

    /* The rest is for building it. */
    bool has_links;
    qg_key_list orders[2]; /* keys of the tiles' pages, along one diagonal and along the other */
    uint64_t turn;         /* how many tiles the sweeps have passed */
    uint32_t unsettled_count, changed_count;
} qg_landmark_table;

/* These return the tile whose first id is in a page, or NULL, and the potentials of its exits. */
static inline qg_graph_tile *qg_tile_in_table(const qg_landmark_table *table, uint32_t page) {
    return (qg_graph_tile *)table->header.entries[page];
}

static inline qg_potentials *qg_potentials_at(const qg_landmark_table *table, uint32_t page) {
    return table->tiles[page].potentials;
}

typedef enum qg_landmark_work {
    QG_LANDMARKS_ADVANCED,
    QG_LANDMARKS_LAID_OUT, /* the piece of work was the whole of laying out a table */
    QG_LANDMARKS_BUSY,     /* another thread is at work on them */
    QG_LANDMARKS_IDLE /* they are ready, or not yet worth building, or would not fit in the cache */
} qg_landmark_work;

/* Does a small piece of the work on the table for the graph's filter and world, and adds it to the
 * graph's `work`. `demand` is the work of a search that has had to do without it, or UINT32_MAX to
 * insist. Check the graph's memory for failure. */
qg_landmark_work qg_advance_landmarks(qg_tile_graph *graph, uint32_t demand);

#endif
