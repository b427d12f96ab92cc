/* map.h: tiles in their places. A map is a graph over tiles that it does not own: polygons are its
 * nodes, joined by portals (walking) and arcs (links). All that depends on a tile's neighbours is
 * in that tile's tile instance, so one tile can be shared by many maps and replaced in any of them.
 *
 * A polygon's id in a map is its tile instance's first id plus its index in the tile. Ids are
 * handed out in pages, so they are nearly dense (search state is a plain array). Tile instances are
 * found on page tables, by page or by place, so a changed map (map_edit.h) shares all but a few
 * page tables with the one before:
 *
 *     id -----> page tables ---> [ 256 pages ] ------> tile instance ---> tile
 *     x, z ---> quarters --> [ 16 x 16 places ] ---^                                            */
#ifndef QG_MESH_MAP_H
#define QG_MESH_MAP_H

#include "runtime/mesh/address.h"
#include "runtime/mesh/bounds.h"
#include "runtime/mesh/cow_block.h"
#include "runtime/mesh/link_bounds.h"

enum {
    QG_ID_BITS = 28,
    QG_PAGE_BITS = 4,
    QG_MAX_PAGES = (1 << (QG_ID_BITS - QG_PAGE_BITS)) - 2, /* links' handles use the last two */
    QG_QUARTER_BITS = 4,
    QG_PAGE_TABLE_SIZE = 1 << 2 * QG_QUARTER_BITS
};

/* An edge, or on a seam a part of one, that can be walked across. It runs from a to b as its own
 * polygon's corners do, so going out through it, a is on the right. */
typedef struct qg_portal {
    uint32_t to;            /* polygon id */
    uint8_t ax, az, bx, bz; /* cells from the origin of its own polygon's tile */
    uint8_t edge;           /* which of its own polygon's edges */
} qg_portal;

/* The part of a link's width that takes off in one polygon and lands in another. */
typedef struct qg_arc {
    const qg_link *link;
    uint32_t owner;  /* the first id of the tile instance that holds the link; QG_NONE if placed by
                        hand */
    uint32_t to;     /* polygon id */
    float low, high; /* of `across` */
    qg_link_bounds link_bounds;
} qg_arc;

enum { QG_LIVE, QG_SEALED, QG_PRUNED }; /* masks; a masked island has no arcs to or from it */

enum { QG_FEW_TRIANGLES = 4 };

/* The strip that holds an x or z in fixed point, from a tile's origin. */
static inline int32_t qg_band_at(int32_t fixed) {
    return qg_min(qg_max(fixed, 0) >> (QG_SUBCELL_BITS + QG_BAND_BITS), QG_BANDS - 1);
}

/* What a connectivity (connectivity.h) adds up, of unmasked polygons and their arcs. */
typedef struct qg_sums {
    qg_bounds bounds;     /* cells */
    uint64_t areas;       /* a bit for each area type */
    uint64_t area2;       /* twice the area, in square cells */
    uint32_t moves;       /* QG_MOVE_BIT of each move by which a link can be crossed */
    uint32_t found_moves; /* the same, of the links that tiles own */
} qg_sums;

typedef struct qg_tile_instance {
    const qg_tile *tile;
    uint32_t first_id;
    uint32_t *first_portal, *first_arc; /* by polygon index, with one more at the end */
    qg_portal *portals;
    qg_arc *arcs;
    uint32_t *island;             /* by piece: pieces that walking joins have one number */
    uint8_t *mask;                /* by piece */
    uint8_t *joined;              /* by link: 1 if it has an arc */
    qg_band_index triangle_bands; /* `sets` is NULL if the triangles are not indexed */
    qg_sums sums;

    /* The rest is all zeros in a mesh's own tile instance. */
    uint64_t born;       /* the revision since which its polygons have had these ids */
    uint64_t first_link; /* the serial number of its first link */
    struct {
        void *self, *portals, *arcs, *bands, *lease;
    } parts; /* what to retire with it; NULL for what is the mesh's */
} qg_tile_instance;

typedef struct qg_page_table {
    qg_tile_instance *instances[QG_PAGE_TABLE_SIZE];
    uint32_t count; /* that are not NULL */
} qg_page_table;

typedef struct qg_quarter {
    qg_page_table *page_table; /* NULL in an empty slot */
    uint32_t key;
} qg_quarter;

typedef struct qg_map {
    qg_settings settings;
    qg_scale scale;
    uint32_t instance_count;
    uint32_t id_limit; /* every polygon id is less than this */
    qg_page_table **page_tables;
    qg_quarter *quarters; /* a hash table */
    uint32_t quarter_count, quarter_mask;
    int32_t link_reach;       /* tiles: no link's ends are farther from its tile, or each other */
    uint32_t hand_link_count; /* one-way links placed by hand; they belong to no tile */
    const qg_link *hand_links;
    uint8_t *hand_link_joined; /* a part */

    /* Only in a map as it was built; a changed one has neither. */
    qg_tile_instance *instances;
    uint32_t island_count;
} qg_map;

/* Lays out `tiles`, which are in distinct places, joins their seams and numbers the islands.
 * Nothing is masked, and there are no arcs yet. False if memory runs out. */
bool qg_map_build(qg_map *map, const qg_settings *settings, qg_tile *const *tiles, uint32_t count,
                  qg_arena *arena);

/* Lists a tile instance's portals, to the neighbours that it has in `map`. False if memory runs
 * out. */
bool qg_map_join_instance(const qg_map *map, qg_tile_instance *instance, qg_arena *arena);

/* Makes heights quick to find on uneven ground. False if memory runs out. */
bool qg_map_index_triangles(qg_map *map, qg_arena *arena);

/* Gives every link its arcs, between unmasked polygons. False if memory runs out. */
bool qg_map_join_links(qg_map *map, qg_arena *arena, qg_arena *scratch);

/* Adds to `area2`, by island, twice its area in square cells. */
void qg_map_island_areas(const qg_map *map, int64_t *area2);

/* page_table.c. The tile instance of the tile at (x, z), in tiles, or NULL. */
qg_tile_instance *qg_map_instance_at(const qg_map *map, int32_t x, int32_t z);

/* The first tile instance from `page` on, or NULL. */
const qg_tile_instance *qg_instance_from_page(const qg_map *map, uint32_t page);

/* The tile instance after `previous`, the first if that is NULL, or NULL after the last. */
const qg_tile_instance *qg_next_instance(const qg_map *map, const qg_tile_instance *previous);

/* The first of `count` empty pages in a row, from `page` on. They may run past the last page table.
 */
uint32_t qg_map_find_pages(const qg_map *map, uint32_t page, uint32_t count);

/* These put a tile instance on the page tables, over any that has its place and pages, and take it
 * off them. False if memory or ids run out. */
bool qg_map_put(qg_map *map, qg_tile_instance *instance, qg_journal *journal);
bool qg_map_remove(qg_map *map, const qg_tile_instance *instance, qg_journal *journal);

/* Even a tile with no polygons has one, so that every tile instance is found among the pages. */
static inline uint32_t qg_pages_of(const qg_tile *tile) {
    return tile->polygon_count > 0 ? ((tile->polygon_count - 1) >> QG_PAGE_BITS) + 1 : 1;
}

static inline uint32_t qg_page_table_count(const qg_map *map) {
    return ((map->id_limit >> QG_PAGE_BITS) + QG_PAGE_TABLE_SIZE - 1) / QG_PAGE_TABLE_SIZE;
}

/* `id` is less than the limit. NULL if no tile instance has its page. */
static inline const qg_tile_instance *qg_instance_of(const qg_map *map, uint32_t id) {
    const uint32_t page = id >> QG_PAGE_BITS;
    return map->page_tables[page / QG_PAGE_TABLE_SIZE]->instances[page % QG_PAGE_TABLE_SIZE];
}

static inline qg_tile_instance *qg_map_instance_by_address(const qg_map *map, uint32_t address) {
    return qg_map_instance_at(map, qg_address_x(address), qg_address_z(address));
}

static inline uint32_t qg_instance_address(const qg_tile_instance *instance) {
    return qg_address_of(instance->tile->x, instance->tile->z);
}

static inline uint32_t qg_island_of(const qg_map *map, uint32_t id) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    return instance->island[instance->tile->piece[id - instance->first_id]];
}

static inline bool qg_instance_is_live(const qg_tile_instance *instance, uint32_t index) {
    return instance->mask[instance->tile->piece[index]] == QG_LIVE;
}

/* The portals that lead out of one polygon, from `first` up to `end`, in the order of its edges. */
typedef struct qg_portal_span {
    const qg_portal *first, *end;
} qg_portal_span;

/* `id` is the id in the map of one of the instance's polygons. */
static inline qg_portal_span qg_instance_portals(const qg_tile_instance *instance, uint32_t id) {
    const uint32_t *first = instance->first_portal + (id - instance->first_id);
    return (qg_portal_span){instance->portals + first[0], instance->portals + first[1]};
}

static inline qg_portal_span qg_portals_of(const qg_map *map, uint32_t id) {
    return qg_instance_portals(qg_instance_of(map, id), id);
}

static inline qg_bounds qg_polygon_bounds(const qg_tile *tile, uint32_t polygon) {
    qg_bounds bounds = QG_NO_BOUNDS;
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++)
        bounds = qg_bounds_join(bounds,
                                qg_bounds_around(tile->x * QG_TILE_CELLS + tile->corner_x[c],
                                                 tile->z * QG_TILE_CELLS + tile->corner_z[c], 0));
    return bounds;
}

/* The cell corner (x, z) of a tile as a point of the world, at height 0. */
static inline qg_point qg_tile_point(const qg_tile *tile, int x, int z) {
    return (qg_point){tile->x * QG_TILE_CELLS + x, 0, tile->z * QG_TILE_CELLS + z};
}

static inline qg_point qg_corner_point(const qg_map *map, const qg_tile *tile, uint32_t corner) {
    qg_point p = qg_tile_point(tile, tile->corner_x[corner], tile->corner_z[corner]);
    p.y = tile->corner_y[corner] * map->scale.height_unit;
    return p;
}

#endif
