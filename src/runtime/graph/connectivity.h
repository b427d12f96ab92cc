/* connectivity.h: which parts of a map can reach which, and some totals over the whole map.
 *
 * An island is a set of polygons that are connected by walking. Links join islands, and each
 * link goes one way. A strongly connected component (an SCC, or strong component) is a largest
 * set of islands that can all reach each other, so the links between strong components form no
 * cycle:
 *
 *     [ street <-> roof <-> wall ] --drop--> [ pit ]          [ far island ]
 *
 * A filter or a switch can only remove routes, so a goal that is unreachable here is unreachable
 * for every query, unless a world has added links of its own. Like a map, the connectivity is
 * stored in copy-on-write blocks (cow_block.h), and shares most of them with its previous
 * revision. */
#ifndef QG_GRAPH_CONNECTIVITY_H
#define QG_GRAPH_CONNECTIVITY_H

#include "runtime/mesh/map_edit.h"

enum { QG_COMPONENTS_PER_PAGE = 128 };

/* What is stored for one island or one strong component. */
typedef struct qg_component_record {
    qg_bounds bounds; /* in cells; after an edit they may be wider than necessary */
    uint32_t scc;     /* of an island; in a free record, the next free number */
} qg_component_record;

/* The exits of a strong component, which are the others to which arcs lead from it. */
typedef struct qg_scc_exit_list {
    uint32_t
        *to; /* a block: their numbers in ascending order, and then the count of arcs to each */
    uint32_t count;
} qg_scc_exit_list;

/* The records of all islands, or of all strong components, indexed by their numbers. */
typedef struct qg_component_table {
    qg_component_record **pages;
    uint32_t count;      /* every number is less than this */
    uint32_t first_free; /* the head of the list of free numbers, or QG_NONE */
    uint32_t expected;   /* pages have room for no more than this many, until more come */
    uint32_t exit_page_count;
    qg_scc_exit_list **exit_pages; /* a page is NULL until one of its components has an exit */
} qg_component_table;

/* The sums over the tile instances whose first page is in one page table. `area_before` holds,
 * for each page, twice the unmasked area of the earlier pages in that table. */
typedef struct qg_page_table_sums {
    qg_tile_totals sums;
    uint64_t area_before[];
} qg_page_table_sums;

typedef struct qg_connectivity {
    qg_component_table islands, sccs;
    qg_bounds bounds;       /* cells, of the unmasked polygons */
    uint64_t areas;         /* a bit for each area type in use */
    uint64_t area2;         /* twice the unmasked area, in square subcells */
    uint32_t moves;         /* QG_MOVE_BIT of each move by which some link can be crossed */
    uint32_t found_moves;   /* the same, of the links that tiles own */
    uint32_t placed_moves;  /* the same, of the links placed by hand */
    uint32_t polygon_count; /* unmasked */
    uint32_t arc_count;     /* of the baked and rebuilt links */
    qg_page_table_sums **page_table_sums; /* by page table */
    uint64_t *area_before;                /* by page table: the part of `area2` in earlier ones */
} qg_connectivity;

/* A map is large enough for the tile graph if it has both this many polygons, and a width and a
 * depth that add up to this many cells. */
enum { QG_LARGE_MAP_POLYGONS = 2000, QG_LARGE_MAP_CELLS = 2000 };

static inline bool qg_is_large_map(const qg_connectivity *connectivity) {
    const qg_bounds b = connectivity->bounds;
    return connectivity->polygon_count >= QG_LARGE_MAP_POLYGONS &&
           (int64_t)b.high_x - b.low_x + b.high_z - b.low_z >= QG_LARGE_MAP_CELLS;
}

/* Returns the record for `number`, which must be less than the table's count. */
static inline const qg_component_record *qg_component_at(const qg_component_table *table,
                                                         uint32_t number) {
    return &table->pages[number / QG_COMPONENTS_PER_PAGE][number % QG_COMPONENTS_PER_PAGE];
}

static inline qg_scc_exit_list qg_exits_in(const qg_component_table *table, uint32_t number) {
    const uint32_t page = number / QG_COMPONENTS_PER_PAGE;
    return page < table->exit_page_count && table->exit_pages[page]
               ? table->exit_pages[page][number % QG_COMPONENTS_PER_PAGE]
               : (qg_scc_exit_list){0};
}

static inline qg_scc_exit_list qg_scc_exits(const qg_connectivity *connectivity, uint32_t scc) {
    return qg_exits_in(&connectivity->sccs, scc);
}

static inline uint32_t qg_scc_of_island(const qg_connectivity *connectivity, uint32_t island) {
    return qg_component_at(&connectivity->islands, island)->scc;
}

static inline qg_bounds qg_island_bounds(const qg_connectivity *connectivity, uint32_t island) {
    return qg_component_at(&connectivity->islands, island)->bounds;
}

static inline qg_bounds qg_scc_bounds(const qg_connectivity *connectivity, uint32_t scc) {
    return qg_component_at(&connectivity->sccs, scc)->bounds;
}

/* Lays the areas of all unmasked polygons end to end, and returns the polygon found at
 * `fraction` (at least 0 and less than 1) of the total. A uniform random fraction thus picks
 * polygons in proportion to their area. Returns QG_NONE if there is no area. */
uint32_t qg_polygon_by_area(const qg_connectivity *connectivity, const qg_map *map,
                            double fraction);

/* Does as qg_next_instance(), but only for the instances that have ground of any of `areas`. */
const qg_tile_instance *qg_next_instance_with_areas(const qg_connectivity *connectivity,
                                                    const qg_map *map,
                                                    const qg_tile_instance *previous,
                                                    uint64_t areas);

/* Computes the connectivity of a newly built map whose links are joined. The result lives in
 * `arena`. This function, and those below that return bool, return false if memory runs out. */
bool qg_connectivity_build(qg_connectivity *connectivity, qg_map *map, qg_arena *arena,
                           qg_arena *scratch);

/* Updates `connectivity`, which describes the map before `edit`, to describe the edited map. It
 * also stores an island number for each piece (a connected part of one tile) that needs a new
 * one. */
bool qg_connectivity_update(qg_connectivity *connectivity, qg_map_edit *edit);

/* Does the part of that update which finds islands and strong components
 * (connectivity_update.c). */
bool qg_update_components(qg_connectivity *connectivity, qg_map_edit *edit);

/* The rest is in component_table.c. Returns an unused number, whose record has empty bounds, or
 * QG_NONE if memory runs out. */
uint32_t qg_component_table_allocate(qg_component_table *table, qg_cow_transaction *transaction);

/* Puts a number on the free list. */
bool qg_component_table_free(qg_component_table *table, uint32_t number,
                             qg_cow_transaction *transaction);

/* Sets a record's bounds and strong component. No page is copied if they are unchanged. */
bool qg_component_table_set(qg_component_table *table, uint32_t number, qg_bounds bounds,
                            uint32_t scc, qg_cow_transaction *transaction);

/* Subtracts the arcs in `old_exits` from the strong components' exits, and adds those in
 * `new_exits`. Both lists are sorted, and hold one qg_key(from, to) of strong components per
 * arc. */
bool qg_component_table_update_exits(qg_component_table *sccs, const qg_key_list *old_exits,
                                     const qg_key_list *new_exits, qg_cow_transaction *transaction);

#endif
