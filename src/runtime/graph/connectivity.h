/* connectivity.h: what queries need to know about a map as a whole, above all what connects.
 *
 * Walking joins polygons into islands. Links join islands, one way. A strong component is a set of
 * islands that can all reach each other, so the links between strong components form no cycle:
 *
 *     [ street <-> roof <-> wall ] --drop--> [ pit ]          [ far island ]
 *
 * A filter or a switch can only take ways away, so "no way" here is "no way" for every query. Like
 * a map, a connectivity is made of parts, and shares most of them with the one before it. */
#ifndef QG_GRAPH_CONNECTIVITY_H
#define QG_GRAPH_CONNECTIVITY_H

#include "runtime/mesh/map_edit.h"

enum { QG_GROUPS_IN_A_PAGE = 128 };

/* An island or a strong component. */
typedef struct qg_group {
    qg_bounds bounds;    /* cells; after a change they may be wider than they need be */
    uint32_t scc;        /* an island's. In a group that is not in use, the next such. */
    uint32_t exit_count; /* a strong component's */
    uint32_t
        *exits; /* a part: the strong components that it leads to, sorted; then how many arcs do */
} qg_group;

/* Groups, by number. */
typedef struct qg_component_table {
    qg_group **pages;
    uint32_t count;  /* every number is less */
    uint32_t vacant; /* a number that is not in use, or QG_NONE */
} qg_component_table;

/* The sums over the tile instances that start on one page table of pages. */
typedef struct qg_tally {
    qg_sums sums;
    uint64_t area_before[QG_PAGE_TABLE_SIZE]; /* by page: twice the unmasked area of earlier ones */
} qg_tally;

typedef struct qg_connectivity {
    qg_component_table islands, sccs;
    qg_bounds bounds;      /* cells, of the unmasked polygons */
    uint64_t areas;        /* a bit for each area type in use */
    uint64_t area2;        /* twice the unmasked area, in square cells */
    uint32_t moves;        /* QG_MOVE_BIT of each move by which some link can be crossed */
    uint32_t found_moves;  /* the same, of the links that tiles own */
    qg_tally **tallies;    /* by page table */
    uint64_t *area_before; /* by page table */
} qg_connectivity;

static inline const qg_group *qg_group_of(const qg_component_table *component_table,
                                          uint32_t number) {
    return &component_table->pages[number / QG_GROUPS_IN_A_PAGE][number % QG_GROUPS_IN_A_PAGE];
}

/* The strong components to which links lead out of one. */
typedef struct qg_exits {
    const uint32_t *to;
    uint32_t count;
} qg_exits;

static inline qg_exits qg_scc_exits(const qg_connectivity *connectivity, uint32_t scc) {
    const qg_group *group = qg_group_of(&connectivity->sccs, scc);
    return (qg_exits){group->exits, group->exit_count};
}

static inline uint32_t qg_scc_of_island(const qg_connectivity *connectivity, uint32_t island) {
    return qg_group_of(&connectivity->islands, island)->scc;
}

static inline qg_bounds qg_island_bounds(const qg_connectivity *connectivity, uint32_t island) {
    return qg_group_of(&connectivity->islands, island)->bounds;
}

static inline qg_bounds qg_scc_bounds(const qg_connectivity *connectivity, uint32_t scc) {
    return qg_group_of(&connectivity->sccs, scc)->bounds;
}

/* The polygon at `fraction` (0 up to 1) of all the unmasked area, or QG_NONE if there is none. */
uint32_t qg_polygon_by_area(const qg_connectivity *connectivity, const qg_map *map,
                            double fraction);

/* Surveys a map as it was built, once its links are joined. False, like all below, if memory runs
 * out. */
bool qg_connectivity_build(qg_connectivity *connectivity, qg_map *map, qg_arena *arena,
                           qg_arena *scratch);

/* Turns a connectivity of the map before a draft into one of the draft, and gives its pieces
 * islands. */
bool qg_connectivity_update(qg_connectivity *connectivity, qg_map_edit *draft);

/* connectivity_update.c. The half of that which finds the islands and strong components. */
bool qg_regroup(qg_connectivity *connectivity, qg_map_edit *draft);

/* component_table.c. A number that was not in use, or QG_NONE. */
uint32_t qg_component_table_take(qg_component_table *component_table, qg_journal *journal);
bool qg_component_table_vacate(qg_component_table *component_table, uint32_t number,
                               qg_journal *journal);

/* Sets a group's bounds and strong component. It copies nothing if they are so already. */
bool qg_component_table_set(qg_component_table *component_table, uint32_t number, qg_bounds bounds,
                            uint32_t scc, qg_journal *journal);

/* Counts the arcs between strong components that are gone, and those that have come. Each is a key
 * of its two strong components, and both lists are sorted. */
bool qg_component_table_count_exits(qg_component_table *sccs, const qg_key_list *gone,
                                    const qg_key_list *come, qg_journal *journal);

#endif
