/* local_components.h: a patch's nodes, sorted into islands or into strong components. Both are the
 * components of a graph, without the arcs or with them. The patch alone can tell the groups only if
 * the change has neither split nor merged any that reach its rim; otherwise it takes a wider one.
 */
#ifndef QG_GRAPH_LOCAL_COMPONENTS_H
#define QG_GRAPH_LOCAL_COMPONENTS_H

#include "base/graph.h"
#include "runtime/graph/connectivity.h"
#include "runtime/graph/subgraph.h"

typedef enum qg_tier { QG_ISLANDS, QG_SCCS } qg_tier;

typedef struct qg_grouping {
    const qg_patch *patch;
    const qg_connectivity *connectivity;
    qg_tier tier;
    uint32_t *was; /* by node: the number of its group before the change, or QG_NONE */

    /* A group that goes on beyond the inner part is one more node, its anchor. */
    qg_index_list anchored;  /* their numbers */
    qg_hash_table anchor_of; /* by number */
    qg_components sets;      /* of the nodes, and then the anchors */
    uint32_t *number;        /* by set: that of its anchor, or QG_NONE */
} qg_grouping;

/* The group, before the change, of an island or of QG_NONE. */
static inline uint32_t qg_group_number(const qg_grouping *g, uint32_t island) {
    if (g->tier == QG_ISLANDS || island == QG_NONE) return island;
    return qg_scc_of_island(g->connectivity, island);
}

/* Fills a grouping that has its patch, connectivity and tier. `gone` has a key of two strong
 * components for each old edge between them, sorted. False if the patch is too small, or memory
 * runs out. */
bool qg_find_groups(qg_grouping *g, const qg_key_list *gone);

#endif
