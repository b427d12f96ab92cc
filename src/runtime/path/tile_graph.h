/* tile_graph.h: the tile graph, a coarse graph in which one edge crosses all the polygons of a
 * piece of a tile. It is an overlay, as in customizable route planning (Delling, Goldberg, Pajor
 * and Werneck 2011).
 *
 * A piece is a set of polygons of one tile within which the character can walk from any to any
 * other. So these are the pieces of tile.h, as the filter and the switches divide them. The
 * vertices of the graph are the exits of the pieces: points spaced along each portal that leads
 * into another piece, and along each link. An exit leads to an entrance, which is a point of the
 * next piece. The edges from one exit are called its row, as in a matrix of distances. The row
 * holds the cost of the cheapest walk from the entrance to each exit of that piece, and the
 * polygons of those walks.
 *
 *        +----o-----o-----o----+
 *        |         _.-'        o        o  an exit on a seam
 *        |    _.--'  +---+     |        x  an exit by a link, onto the roof or off it
 *      --*--''-----x |x  | .---o        *  an entrance, and some of the edges in its row
 *        |   `--._   +---+'    |
 *        +----o---`-o-----o----+
 *
 * All of this depends on the filter and on the world's switches, so nothing is computed in advance.
 * A search builds the tiles and the rows that it comes to, and leaves them in the mesh's cache
 * (runtime/graph/tile_cache.h). A tile is found there by its instance, so a rebuilt or streamed
 * tile affects only the instances that the edit wrote to. It is shared by all the filters and
 * switches that leave its own polygons, portals and arcs the same. */
#ifndef QG_PATH_TILE_GRAPH_H
#define QG_PATH_TILE_GRAPH_H

#include "runtime/path/route.h"

#include <string.h>

typedef struct qg_tile_exit {
    uint32_t from, to;       /* polygon ids */
    float to_x, to_z;        /* its entrance, in cells from its own tile's origin */
    float price;             /* of the link; 0 on a portal */
    float across;            /* from 0 to 1 along the link or the portal */
    uint16_t from_x, from_z; /* where it leaves, in subcells from that origin */
    uint32_t arc : 24;       /* an index for qg_arc_at() */
    uint32_t move : 8;       /* QG_MOVE_WALK on a portal */
} qg_tile_exit;

/* A tile lists all its exits on portals first and then all those by links, each in order of their
 * pieces. So a piece has two groups of consecutive exits. */
enum { QG_WALKS, QG_LINKS, QG_EXIT_GROUPS };

static inline int qg_group_of(const qg_tile_exit *exit) {
    return exit->move == QG_MOVE_WALK ? QG_WALKS : QG_LINKS;
}

typedef struct qg_graph_piece {
    uint32_t first_exit[QG_EXIT_GROUPS]; /* each group ends where the next piece's starts */
    float cost_unit; /* that of walking QG_LENGTH_UNIT at the lowest rate in the piece */
    bool is_even;    /* it has one rate, so the walks in its rows are exactly the cheapest */
} qg_graph_piece;

/* One tile under one filter. */
typedef struct qg_graph_tile {
    qg_cache_entry entry;
    qg_bounds link_tiles; /* the tiles whose doors can close its links */
    uint32_t user_id_count;
    uint64_t *user_ids; /* those whose switches could change the tile */
    uint32_t *piece;    /* by polygon index */
    /* By exit: a list of qg_exit_row, with one for each state in which the next tile has been. */
    qg_atomic_pointer *rows;
    qg_tile_exit *exits;
    int32_t x, z; /* its origin, in cells */
    uint32_t first_id, address, exit_count, piece_count;
    uint64_t stamp;          /* a hash of the entry's key and content */
    qg_graph_piece pieces[]; /* with one more at the end */
} qg_graph_tile;

/* A tile that the present search has come to, with the search's state for it. */
typedef struct qg_tile_visit {
    qg_graph_tile *tile;
    uint32_t first_id;
    uint32_t first_piece; /* in the reach search's list, or QG_NONE */
    uint32_t first_group; /* in the graph search's list, or QG_NONE */
    bool has_target;
    bool edges_reversed;   /* its exits are in the reach search's lists of the pieces they enter */
    bool entrances_listed; /* so are all the exits that enter it */
} qg_tile_visit;

/* One query's view of the graph. */
typedef struct qg_tile_graph {
    qg_arena *memory;                 /* the query's; it is marked as failed if memory runs out */
    const qg_compiled_filter *filter; /* set it to the search's, after each reset */
    qg_tile_cache *cache;             /* NULL until the search first needs a tile */
    qg_table_key table_key;           /* names the filter and the world */
    qg_cached_table *table; /* the landmarks (landmarks.h), if the cache has them; else NULL, and
                               each visit pins its own tile */
    uint64_t work;          /* counts the steps that go into filling the cache */
    QG_LIST(qg_tile_visit) visits;
    qg_index_list visit_at_page; /* valid only where the visit agrees, as in a sparse set */

    qg_arena scratch;       /* for building one tile or one row */
    qg_search local;        /* finds the walks within one piece */
    qg_index_list stack;    /* scratch for reading one walk */
    QG_LIST(uint8_t) marks; /* scratch, by exit */
} qg_tile_graph;

/* Lets go of every tile. This must be called between searches, and before the query is freed. */
void qg_tile_graph_reset(qg_tile_graph *graph);

/* Sets `cache`, `table_key` and `table`, as the first visit does. Returns false if memory runs
 * out. */
bool qg_begin_visits(qg_tile_graph *graph);

/* Finds or builds a tile, and returns it pinned. Returns NULL if memory runs out. */
qg_graph_tile *qg_pin_tile(qg_tile_graph *graph, const qg_tile_instance *instance);

/* Returns the index of the visit to a tile instance, or QG_NONE if there has been none. */
static inline uint32_t qg_find_visit(const qg_tile_graph *graph, uint32_t first_id) {
    if (graph->visits.count == 0) return QG_NONE;
    const uint32_t i = graph->visit_at_page.items[first_id >> QG_PAGE_BITS];
    return i < graph->visits.count && graph->visits.items[i].first_id == first_id ? i : QG_NONE;
}

/* These return the index of the visit to a tile, which they first find or build if need be. That
 * may move the list of visits. The first takes the tile's first id, and the second any of its ids.
 * They return QG_NONE if memory runs out. */
uint32_t qg_visit_instance(qg_tile_graph *graph, uint32_t first_id);

static inline uint32_t qg_visit_tile(qg_tile_graph *graph, uint32_t id) {
    return qg_visit_instance(graph, qg_instance_of(graph->filter->access.map, id)->first_id);
}

/* Returns arc `index` of polygon `id`, or NULL after the last. The added arcs come last. */
const qg_arc *qg_arc_at(const qg_snapshot *world, uint32_t id, uint32_t index);

/* These return the point at which an exit leaves, and the entrance to which it leads. */
static inline qg_point qg_exit_point(const qg_graph_tile *tile, const qg_tile_exit *exit) {
    return (qg_point){tile->x + exit->from_x * QG_SUBCELL, 0, tile->z + exit->from_z * QG_SUBCELL};
}

static inline qg_place qg_entrance_of(const qg_graph_tile *tile, const qg_tile_exit *exit) {
    return (qg_place){{tile->x + (double)exit->to_x, 0, tile->z + (double)exit->to_z}, exit->to};
}

/* ---- Rows (tile_rows.c) ---- */

/* The costs in a row are rounded up to a whole number of their piece's `cost_unit`, which is at
 * least 1. They are stored as 16-bit floats, which are exact up to 4,096 and go up to 2^32. Such a
 * number is the bits of a float, less the bits of 1.0f, with the lowest 12 bits dropped. */
#define QG_LENGTH_UNIT 0.5 /* cells */
enum { QG_NO_WAY = UINT16_MAX, QG_DROPPED_BITS = 12, QG_BITS_OF_ONE = 0x3f800000 };

static inline double qg_units_of(uint32_t stored) {
    const uint32_t bits = (stored << QG_DROPPED_BITS) + QG_BITS_OF_ONE;
    float units;
    memcpy(&units, &bits, sizeof units);
    return units;
}

/* The header's stamp is that of the tile which the row is in. The costs are followed by the
 * polygons of the walks, which only tile_rows.c reads. */
typedef struct qg_exit_row {
    qg_cached_row header;
    uint32_t first_id; /* of that tile */
    float price;       /* of the link that leads to the entrance */
    uint16_t piece;
    uint16_t way_back;   /* the exit that leads straight back over the portal, or QG_NO_WAY */
    uint16_t step_count; /* of the walks; QG_NO_WAY if they were not kept */
    uint16_t costs[];    /* by exit of one group and then of the other; QG_NO_WAY for no edge */
} qg_exit_row;

static inline uint32_t qg_exit_count(const qg_graph_piece *piece, int group) {
    return piece[1].first_exit[group] - piece[0].first_exit[group];
}

static inline const uint16_t *qg_row_costs(const qg_exit_row *row, const qg_graph_piece *piece,
                                           int group) {
    return row->costs + (group == QG_LINKS ? qg_exit_count(piece, QG_WALKS) : 0);
}

/* Returns the bytes of a row that is in `tile`. */
size_t qg_row_size(const qg_exit_row *row, const qg_graph_tile *tile);

/* Computes the row of any place in a tile, and adds the steps that this takes to the graph's
 * `work`. The row lasts until the graph next builds anything. Returns NULL if memory runs out, or
 * if the tile has too many polygons, exits or walks for 16 bits to number. */
const qg_exit_row *qg_compute_row(qg_tile_graph *graph, const qg_graph_tile *tile, qg_place from);

/* Returns the row of an exit, which leads into the tile `to`. If the row is not cached, it computes
 * it as qg_compute_row() does, and caches it if there is room. */
const qg_exit_row *qg_row_beyond(qg_tile_graph *graph, qg_graph_tile *from, uint32_t exit,
                                 const qg_graph_tile *to);

/* Computes the row of each exit of a tile. Returns the bytes that the tile then takes in the cache.
 * Check the graph's memory for failure. */
size_t qg_warm_tile(qg_tile_graph *graph, const qg_tile_instance *instance);

/* Extends a route, which ends in the polygon where a row starts, along the row's walk to one of the
 * exits of its tile and through that exit. The row must have kept its walks. Check the graph's
 * memory for failure. */
void qg_extend_route(qg_tile_graph *graph, const qg_graph_tile *tile, const qg_exit_row *row,
                     uint32_t exit, qg_route *route);

#endif
