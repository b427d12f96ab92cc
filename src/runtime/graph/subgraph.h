/* subgraph.h: the land around a change, as a graph whose nodes are its tiles' pieces.
 *
 *     r r r r r r r      T   touched by the change
 *     r i i i i i r      i   (and T) inner: their pieces may move to other islands and strong
 * components r i T T T i r      r   the rim: its pieces must stay on theirs, like all beyond it r i
 * i i i i r r r r r r r r      The rim is so wide that no portal or arc crosses it in one step.
 *
 * A patch that would take in much of the map takes in all of it, and has no rim. */
#ifndef QG_GRAPH_SUBGRAPH_H
#define QG_GRAPH_SUBGRAPH_H

#include "runtime/mesh/map_edit.h"

typedef struct qg_member {
    uint32_t address, first_node;
    const qg_tile_instance *instance, *before; /* either may be NULL */
} qg_member;

/* A portal between two tiles, or an arc, of the map before the change. */
typedef struct qg_old_edge {
    uint32_t from, to; /* nodes; QG_NONE for a piece that is gone */
    uint32_t from_island, to_island;
    bool is_touched; /* it left a touched tile instance, so it may be gone */
} qg_old_edge;

typedef struct qg_patch {
    qg_map_edit *draft;
    qg_arena *scratch;
    QG_LIST(qg_member) members; /* touched, then inner, then the rim; and so are the nodes */
    qg_hash_table member_at;    /* by address */
    uint32_t touched_members, inner_members;
    uint32_t node_count, inner_nodes;
    uint32_t *island;  /* by node, as it was; QG_NONE if it is new or masked */
    qg_bounds *bounds; /* by inner node; empty if it is masked */

    /* In both lists the portals come first. Old edges have an inner end. */
    qg_key_list edges;
    QG_LIST(qg_old_edge) old_edges;
    uint32_t portal_count, old_portal_count;
} qg_patch;

/* The patch whose inner part reaches `rings` tiles from what is touched. It is all in the draft's
 * scratch. False if memory runs out. */
bool qg_patch_make(qg_patch *patch, qg_map_edit *draft, uint32_t rings);

#endif
