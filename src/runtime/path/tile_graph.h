/* tile_graph.h: the tile graph, a coarse graph in which one edge crosses a whole tile. It is an
 * overlay, as in customizable route planning (Delling, Goldberg, Pajor and Werneck 2011).
 *
 * Its vertices are the exits of the tiles: points spaced along each seam portal, and along each
 * link that lands in another tile. An exit leads to an entrance, which is a point of the next tile.
 * The row of an entrance holds the cost of the cheapest way from there, within that tile, through
 * each of its exits, and the polygons of those ways.
 *
 *        +----o-----o-----o----+
 *        |         _.-'        o        o  an exit
 *        |    _.--'  +---+     |        *  an entrance, and some of the edges in its row
 *      --*--''-----. |   | .---o
 *        |   `--._  `+---+'    |
 *        +----o---`-o-----o----+
 *
 * A tile also has pieces, for deciding what can be reached without regard to cost: sets of
 * polygons within which the character can walk from any to any other. They are the pieces of
 * tile.h, as the filter and the switches divide them.
 *
 * All of this depends on the filter and on the world's switches, so nothing is computed in advance.
 * A search builds the tiles and the rows that it comes to, and leaves them in the mesh's cache
 * (runtime/graph/tile_cache.h). A tile is found there by its instance, so a rebuilt or streamed
 * tile affects only the instances that the edit wrote to. It is shared by all the filters and
 * switches that leave its own polygons, portals and arcs the same. */
#ifndef QG_PATH_TILE_GRAPH_H
#define QG_PATH_TILE_GRAPH_H

#include "runtime/path/route.h"

/* Rows are padded to a multiple of this many costs, so that loops over them vectorize whole. */
enum { QG_ROW_LANES = 4 };

/* How an exit is reached from within its own tile. */
typedef struct qg_tile_exit {
    uint32_t from, to;    /* polygon ids; `to` is in the next tile */
    float from_x, from_z; /* where it leaves, in cells from its own tile's origin */
    float price;          /* of the link; 0 on a seam */
    float across;         /* from 0 to 1 along the link's width */
    uint32_t arc : 24;    /* an index for qg_arc_at() */
    uint32_t move : 8;    /* QG_MOVE_WALK on a seam */
} qg_tile_exit;

/* The exits that lead into one tile. They are consecutive, and end where the next group starts. */
typedef struct qg_exit_group {
    uint32_t first_exit;
    uint32_t first_id; /* of the tile instance that they lead into */
} qg_exit_group;

/* One tile under one filter. All its arrays follow it in the same block. */
typedef struct qg_graph_tile {
    qg_cache_entry entry;
    qg_bounds link_tiles; /* the tiles whose doors can close its links */
    uint32_t user_id_count;
    uint32_t exit_count, row_length; /* the second is the first, padded */
    uint32_t group_count, piece_count;
    uint64_t *user_ids;    /* those whose switches could change the tile */
    qg_exit_group *groups; /* with one more at the end */
    uint64_t *row_keys;    /* by exit: the key of the row of its entrance */
    float *to_x, *to_z;    /* by exit: its entrance, in cells from this tile's origin */
    qg_tile_exit *exits;
    uint32_t *piece;      /* by polygon index */
    uint32_t *first_edge; /* by piece, with one more at the end */
    uint32_t *edges;      /* the polygons of other pieces that each piece leads to, as ids */
} qg_graph_tile;

/* A tile that the present search has pinned, with the search's state for it. */
typedef struct qg_tile_visit {
    const qg_tile_instance *instance;
    qg_graph_tile *tile;
    uint32_t first_id;
    uint32_t first_piece;    /* in the reach search's list, or QG_NONE */
    uint32_t first_vertex;   /* in the graph search's lists, or QG_NONE */
    uint32_t heap_slot;      /* its place in that search's open list, or QG_NONE */
    uint32_t fetched_groups; /* a bit for each group whose rows that search has asked for early */
    bool has_target;
    bool edges_reversed;   /* its pieces' edges are in the lists of the pieces that they enter */
    bool entrances_listed; /* so are all the edges that enter it */
} qg_tile_visit;

/* One query's view of the graph. */
typedef struct qg_tile_graph {
    qg_arena *memory;                 /* the query's; it is marked as failed if memory runs out */
    const qg_compiled_filter *filter; /* set it to the search's, after each reset */
    qg_tile_cache *cache;             /* NULL until the search first needs a tile */
    uint64_t filter_hash;
    qg_cached_table *landmarks; /* the table that it holds (landmarks.h), or NULL */
    uint32_t filling_steps;     /* counts the work that goes into the cache; the caller resets it */
    QG_LIST(qg_tile_visit) visits;
    qg_index_list visit_at_page; /* valid only where the visit agrees, as in a sparse set */

    qg_arena scratch;       /* for building one tile or one row */
    qg_search local;        /* finds the ways within one tile */
    qg_index_list stack;    /* scratch for reading one way */
    QG_LIST(uint8_t) marks; /* scratch, by exit */
} qg_tile_graph;

/* Unpins every tile. This must be called between searches, and before the query is freed. */
void qg_tile_graph_reset(qg_tile_graph *graph);

/* Sets `cache` and `filter_hash`, as the first visit does. Returns false if memory runs out. */
bool qg_begin_visits(qg_tile_graph *graph);

/* Returns the index of the visit to a tile instance, or QG_NONE if there has been none. */
static inline uint32_t qg_find_visit(const qg_tile_graph *graph, uint32_t first_id) {
    if (graph->visits.count == 0) return QG_NONE;
    const uint32_t i = graph->visit_at_page.items[first_id >> QG_PAGE_BITS];
    return i < graph->visits.count && graph->visits.items[i].first_id == first_id ? i : QG_NONE;
}

/* Returns the index of the visit to the tile of polygon `id`, which it first finds or builds if
 * need be. That may move the list of visits. Returns QG_NONE if memory runs out. */
uint32_t qg_visit_tile(qg_tile_graph *graph, uint32_t id);

/* Returns arc `index` of polygon `id`, or NULL after the last. The added arcs come last. */
const qg_arc *qg_arc_at(const qg_snapshot *world, uint32_t id, uint32_t index);

/* Returns the entrance to which an exit leads. */
static inline qg_place qg_entrance_of(const qg_tile_visit *visit, uint32_t exit) {
    const qg_point origin = qg_tile_point(visit->instance->tile, 0, 0);
    return (qg_place){{origin.x + visit->tile->to_x[exit], 0, origin.z + visit->tile->to_z[exit]},
                      visit->tile->exits[exit].to};
}

/* ---- Rows (tile_rows.c) ---- */

/* The costs are followed by the tree of ways and a bound for each polygon, which only tile_rows.c
 * reads. */
typedef struct qg_cost_row {
    qg_cached_row header;
    uint32_t way_back; /* the exit that leads straight back over the seam, or QG_NONE */
    uint16_t step_count, crossing_count;
    float costs[]; /* by exit; infinite where there is no way */
} qg_cost_row;

/* Computes the row of any place in a visited tile, and adds the steps that this takes to `*steps`.
 * The row lasts until the graph next builds anything. Returns NULL if memory runs out, or if the
 * tile has too many polygons or ways for a row to number. */
const qg_cost_row *qg_compute_row(qg_tile_graph *graph, uint32_t visit, qg_place from,
                                  uint32_t *steps);

/* Computes the row of the entrance to which an exit of visit `from` leads in visit `to`, and
 * caches it if there is room. Its result is like that of qg_compute_row(). */
const qg_cost_row *qg_add_row(qg_tile_graph *graph, uint32_t from, uint32_t exit, uint32_t to);

/* Does the same, but first looks in the cache. */
static inline const qg_cost_row *qg_row_beyond(qg_tile_graph *graph, uint32_t from, uint32_t exit,
                                               uint32_t to) {
    const qg_tile_visit *visits = graph->visits.items;
    const qg_cached_row *row =
        qg_cached_row_of(&visits[to].tile->entry, visits[from].tile->row_keys[exit]);
    return row ? (const qg_cost_row *)row : qg_add_row(graph, from, exit, to);
}

/* Computes the row beyond each exit of a tile, and counts the exits. Returns the bytes that the
 * tile and those rows take in the cache. Check the graph's memory for failure. */
size_t qg_warm_tile(qg_tile_graph *graph, const qg_tile_instance *instance, uint32_t *exit_count);

/* Returns a lower bound on the cost from where a row starts, within its tile, to the polygon that
 * has this index there. It is HUGE_VAL if there is no way. */
double qg_least_cost_into(const qg_cost_row *row, const qg_graph_tile *tile, uint32_t polygon);

/* Extends a route, which ends in the polygon where a row starts, along the row's way through one
 * exit and into the next tile. Check the graph's memory for failure. */
void qg_extend_route(qg_tile_graph *graph, uint32_t visit, const qg_cost_row *row, uint32_t exit,
                     qg_route *route);

#endif
