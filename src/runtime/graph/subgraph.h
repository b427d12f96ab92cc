/* subgraph.h: the neighbourhood of a map edit as a small graph, on which connectivity_update.c
 * finds islands and strong components without visiting the whole map. Each node is a piece: a
 * set of polygons of one tile that are connected by walking. The edges are the portals between
 * tiles, and the arcs. The tiles of the subgraph, its members, are of three kinds:
 *
 *     b b b b b b b      C   changed by the edit
 *     b i i i i i b      i   inner, as C is too: its pieces may move to other components
 *     b i C C C i b      b   boundary: its pieces must stay in their components, as must
 *     b i i i i i b          all pieces outside the subgraph
 *     b b b b b b b
 *
 * The boundary is wide enough that no portal or arc leads from an inner tile to a tile outside.
 * A subgraph that would cover more than half of the map covers all of it, and has no boundary. */
#ifndef QG_GRAPH_SUBGRAPH_H
#define QG_GRAPH_SUBGRAPH_H

#include "runtime/mesh/map_edit.h"

/* One member. Its pieces are consecutive nodes, starting at `first_node`. */
typedef struct qg_subgraph_tile {
    uint32_t address, first_node;
    const qg_tile_instance *instance, *before; /* after and before the edit; either may be NULL */
} qg_subgraph_tile;

/* A portal between two tiles, or an arc, of the map before the change. */
typedef struct qg_subgraph_old_edge {
    uint32_t from, to; /* nodes; QG_NONE for a piece that is gone */
    uint32_t from_island, to_island;
    bool leaves_changed_tile; /* if so, the edit may have removed it */
} qg_subgraph_old_edge;

typedef struct qg_subgraph {
    qg_map_edit *edit;
    qg_arena *scratch;
    /* The changed tiles come first, then the other inner ones, and then the boundary. */
    QG_LIST(qg_subgraph_tile) members;
    qg_hash_table member_at; /* from a tile's address to its index in `members` */
    uint32_t changed_members, inner_members;
    uint32_t node_count, inner_nodes;
    /* A cluster is a set of members that edges join, before the edit or after it. Changes that are
     * far apart are in different clusters. */
    uint32_t *cluster;   /* by member */
    uint32_t *member_of; /* by node */
    uint32_t *island;    /* by node, before the edit; QG_NONE if it is new or masked */
    qg_bounds *bounds;   /* by inner node; empty if it is masked */

    /* `edges` holds a qg_key(from, to) of nodes for each edge after the edit. `old_edges` holds
     * edges from before it that have an inner end. In both lists the portals come before the
     * arcs. */
    qg_key_list edges;
    QG_LIST(qg_subgraph_old_edge) old_edges;
    uint32_t portal_count, old_portal_count;
} qg_subgraph;

/* Builds the subgraph whose inner part extends `rings` tiles beyond the changed tiles. All of it
 * is allocated in the edit's scratch arena. Returns false if memory runs out. */
bool qg_subgraph_make(qg_subgraph *subgraph, qg_map_edit *edit, uint32_t rings);

#endif
