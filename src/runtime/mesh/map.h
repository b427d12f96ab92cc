/* map.h: the navigation graph. A map places tiles, which it does not own, side by side. Polygons
 * are its nodes, and its edges are portals (for walking) and arcs (for links). Everything that
 * depends on a tile's neighbours is kept in a tile instance, so one tile can be shared by many
 * maps and replaced in any of them. An island is a set of polygons that are connected by
 * walking.
 *
 * A polygon's id is its instance's first id plus its index in the tile. Ids are allocated in
 * pages of 16, so they are nearly dense, and a search can keep its state in a plain array.
 * Instances are found through two-level tables, by id or by position. An edited map (map_edit.h)
 * copies only the tables that change, and shares the rest with the map before it:
 *
 *     id -----> array of tables --------> [ 256 pages ] ------> tile instance ---> tile
 *     x, z ---> hash table of chunks ---> [ 16 x 16 tiles ] ------^ */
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
    QG_PAGE_TABLE_SIZE = 256
};

/* An edge, or on a seam a part of one, that can be walked across. It runs from a to b as its own
 * polygon's corners do, so going out through it, a is on the right. */
typedef struct qg_portal {
    uint32_t to : QG_ID_BITS; /* polygon id */
    uint32_t edge : 4;        /* which of its own polygon's edges */
    uint16_t ax, az, bx, bz;  /* subcells from the origin of its own polygon's tile */
} qg_portal;
_Static_assert(QG_MAX_CORNERS <= 16, "a portal's `edge` must have room for every edge");

enum { QG_ID_MASK = (1 << QG_ID_BITS) - 1 };

/* The part of a link's width that takes off in one polygon and lands in another. */
typedef struct qg_arc {
    const qg_link *link;
    uint32_t owner;  /* the first id of the instance that stores the link; QG_NONE if hand-placed */
    uint32_t to;     /* polygon id */
    float low, high; /* the part of the link's width, as fractions of it */
    qg_link_bounds link_bounds;
} qg_arc;

/* The mask of a piece (tile.h) says whether the bake kept it, or hid it as sealed in or as pruned.
 * Queries see only live polygons, and no arc leads to or from any other. */
enum { QG_LIVE, QG_SEALED, QG_PRUNED };

/* A polygon with at most this many height triangles is left out of the triangle index. */
enum { QG_FEW_TRIANGLES = 4 };

/* Returns the band that holds an x or z, given in fixed point from a tile's origin. */
static inline int32_t qg_band_at(int32_t fixed) {
    return qg_min(qg_max(fixed, 0) >> (QG_SUBCELL_BITS + QG_BAND_BITS), QG_BANDS - 1);
}

/* Totals over live polygons and their arcs. runtime/graph computes them. */
typedef struct qg_tile_totals {
    qg_bounds bounds;      /* cells */
    uint64_t areas;        /* a bit for each area type */
    uint64_t area2;        /* twice the area, in square subcells */
    uint32_t moves;        /* QG_MOVE_BIT of each move by which a link can be crossed */
    uint32_t found_moves;  /* the same, of the links that tiles own */
    uint32_t placed_moves; /* the same, of the links placed by hand */
    uint32_t polygon_count, arc_count;
} qg_tile_totals;

/* A tile as it is placed in one map, with its connections to its neighbours. */
typedef struct qg_tile_instance {
    const qg_tile *tile;
    uint32_t first_id;
    uint32_t *first_portal, *first_arc; /* by polygon index, with one more at the end */
    qg_portal *portals;
    qg_arc *arcs;
    uint32_t *island;             /* by piece: its island's number */
    uint8_t *mask;                /* by piece: QG_LIVE, QG_SEALED or QG_PRUNED */
    uint8_t *joined;              /* by link: 1 if it has an arc */
    qg_band_index triangle_bands; /* `sets` is NULL if the triangles are not indexed */
    qg_tile_totals totals;

    /* The rest is all zeros in a mesh's own tile instance. */
    uint64_t created_revision; /* the revision since which its polygons have had these ids */
    uint64_t first_link;       /* the serial number of its first link */
    struct {
        void *self, *portals, *arcs, *bands, *tile_reference;
    } blocks; /* the copy-on-write blocks to retire with it; NULL where the mesh owns the memory */
} qg_tile_instance;

/* The lower level of both look-ups. It is indexed by page, or by position within a chunk. A
 * mesh's own last table of pages ends with its last page. */
typedef struct qg_page_table {
    uint32_t count; /* the entries that are not NULL */
    qg_tile_instance *instances[];
} qg_page_table;

/* A slot in the hash table of chunks. A chunk is a square of 16 by 16 tiles. */
typedef struct qg_chunk_slot {
    qg_page_table *page_table; /* NULL in an empty slot */
    uint32_t key;
} qg_chunk_slot;

typedef struct qg_map {
    qg_settings settings;
    qg_scale scale;
    uint32_t instance_count;
    uint32_t id_limit; /* every polygon id is less than this */
    qg_page_table **page_tables;
    qg_chunk_slot *chunks; /* a hash table, whose size is chunk_mask + 1 */
    uint32_t chunk_count, chunk_mask;
    int32_t link_reach;       /* tiles: no link's ends are farther from its tile, or each other */
    uint32_t hand_link_count; /* one-way links placed by hand; they belong to no tile */
    const qg_link *hand_links;
    uint8_t *hand_link_joined; /* a copy-on-write block; by hand-placed link, 1 if it has an arc */

    /* These are valid only in a map as it was built. Editing the map clears them. */
    qg_tile_instance *instances;
    uint32_t island_count;
} qg_map;

/* Builds a map of `tiles`, which must have distinct positions: it joins their seams and numbers
 * the islands. Nothing is masked, and there are no arcs yet. Returns false if memory runs out. */
bool qg_map_build(qg_map *map, const qg_settings *settings, qg_tile *const *tiles, uint32_t count,
                  qg_arena *arena);

/* These build a tile instance's portals, including those to its neighbours in `map`. The first
 * returns the size of the memory that the second needs, and the second returns the end of that. */
size_t qg_portal_bytes(const qg_map *map, const qg_tile_instance *instance);
void *qg_map_join_instance(const qg_map *map, qg_tile_instance *instance, void *memory);

/* Indexes the height triangles, which speeds up qg_surface_height() on uneven ground. Returns
 * false if memory runs out. */
bool qg_map_index_triangles(qg_map *map, qg_arena *arena);

/* Builds the arcs of every link, between live polygons. Returns false if memory runs out. */
bool qg_map_join_links(qg_map *map, qg_arena *arena, qg_arena *scratch);

/* Adds twice the area of each island, in square subcells, to its entry in `area2`. */
void qg_map_island_areas(const qg_map *map, int64_t *area2);

/* Returns the instance of the tile at (x, z), which are in tiles, or NULL if there is none. */
qg_tile_instance *qg_map_instance_at(const qg_map *map, int32_t x, int32_t z);

/* Returns the first instance whose ids start at or after `page`, or NULL. */
const qg_tile_instance *qg_instance_from_page(const qg_map *map, uint32_t page);

/* Iterates in order of id. Returns the instance after `previous`, the first one if `previous` is
 * NULL, or NULL after the last. */
const qg_tile_instance *qg_next_instance(const qg_map *map, const qg_tile_instance *previous);

/* Returns the first of `count` consecutive free pages at or after `page`. They may run past the
 * last page table. */
uint32_t qg_map_find_pages(const qg_map *map, uint32_t page, uint32_t count);

/* Gives an empty map, which is being built, tables for just this many pages. Returns false if
 * memory or ids run out. */
bool qg_map_reserve_pages(qg_map *map, size_t pages, qg_cow_transaction *transaction);

/* The first enters an instance in both look-ups, replacing any that has its position and pages,
 * and the second removes it. They return false if memory or ids run out. */
bool qg_map_put(qg_map *map, qg_tile_instance *instance, qg_cow_transaction *transaction);
bool qg_map_remove(qg_map *map, const qg_tile_instance *instance, qg_cow_transaction *transaction);

/* Returns how many pages of ids a tile needs. Even a tile with no polygons gets one, so that
 * iterating over the pages finds every instance. */
static inline uint32_t qg_pages_of(const qg_tile *tile) {
    return tile->polygon_count > 0 ? ((tile->polygon_count - 1) >> QG_PAGE_BITS) + 1 : 1;
}

static inline uint32_t qg_page_table_count(const qg_map *map) {
    return ((map->id_limit >> QG_PAGE_BITS) + QG_PAGE_TABLE_SIZE - 1) / QG_PAGE_TABLE_SIZE;
}

/* Returns how many of the first `pages` pages are in one of the tables that cover them. */
static inline uint32_t qg_pages_in_table(uint32_t pages, uint32_t table) {
    return (uint32_t)qg_min((int32_t)(pages - table * QG_PAGE_TABLE_SIZE), QG_PAGE_TABLE_SIZE);
}

/* Returns the instance whose pages include `id`, or NULL. `id` must be below the map's
 * `id_limit`. */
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

/* Returns the number of the island that polygon `id` is on. */
static inline uint32_t qg_island_of(const qg_map *map, uint32_t id) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    return instance->island[instance->tile->piece[id - instance->first_id]];
}

/* Returns whether a polygon is unmasked. `index` is its index in the tile, not its id. */
static inline bool qg_instance_is_live(const qg_tile_instance *instance, uint32_t index) {
    return instance->mask[instance->tile->piece[index]] == QG_LIVE;
}

/* Returns whether `id`, which may be any number, is that of an unmasked polygon. */
static inline bool qg_is_live_polygon(const qg_map *map, uint32_t id) {
    const qg_tile_instance *instance = id < map->id_limit ? qg_instance_of(map, id) : NULL;
    return instance && id - instance->first_id < instance->tile->polygon_count &&
           qg_instance_is_live(instance, id - instance->first_id);
}

/* The portals that lead out of one polygon, from `first` up to `end`, in the order of its edges. */
typedef struct qg_portal_span {
    const qg_portal *first, *end;
} qg_portal_span;

/* Returns the portals of polygon `id`, which must belong to `instance`. */
static inline qg_portal_span qg_instance_portals(const qg_tile_instance *instance, uint32_t id) {
    const uint32_t *first = instance->first_portal + (id - instance->first_id);
    return (qg_portal_span){instance->portals + first[0], instance->portals + first[1]};
}

/* Does the same for a caller that has not looked up the instance. */
static inline qg_portal_span qg_portals_of(const qg_map *map, uint32_t id) {
    return qg_instance_portals(qg_instance_of(map, id), id);
}

/* Returns the bounding rectangle of a polygon's corners, rounded outward to whole cells from the
 * world's origin. */
static inline qg_bounds qg_polygon_bounds(const qg_tile *tile, uint32_t polygon) {
    qg_bounds b = QG_NO_BOUNDS;
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++)
        b = qg_bounds_join(b, qg_bounds_around(tile->corner_x[c], tile->corner_z[c], 0));
    const int32_t x = tile->x * QG_TILE_CELLS, z = tile->z * QG_TILE_CELLS, up = QG_SUBCELLS - 1;
    return (qg_bounds){x + b.low_x / QG_SUBCELLS, z + b.low_z / QG_SUBCELLS,
                       x + (b.high_x + up) / QG_SUBCELLS, z + (b.high_z + up) / QG_SUBCELLS};
}

/* Returns (x, z), in subcells from a tile's origin, as a point in the world at height 0. */
static inline qg_point qg_tile_point(const qg_tile *tile, int x, int z) {
    return (qg_point){tile->x * QG_TILE_CELLS + x * QG_SUBCELL, 0,
                      tile->z * QG_TILE_CELLS + z * QG_SUBCELL};
}

/* Returns a polygon corner as a point in the world, at its own height. */
static inline qg_point qg_corner_point(const qg_map *map, const qg_tile *tile, uint32_t corner) {
    qg_point p = qg_tile_point(tile, tile->corner_x[corner], tile->corner_z[corner]);
    p.y = qg_fixed_corner(tile, corner).y * map->scale.height_unit;
    return p;
}

#endif
