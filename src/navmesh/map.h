/* map.h: tiles in their places. A map is a graph over tiles that it does not own: polygons are its
 * nodes, joined by portals (walking) and arcs (links). All that depends on a tile's neighbours is
 * in that tile's site, so one tile can be shared by many maps and replaced in any of them.
 *
 * A polygon's id in a map is its site's first id plus its index in the tile. Ids are handed out in
 * pages, so they are nearly dense (search state is a plain array) and one look-up finds the site.
 */
#ifndef QG_MAP_H
#define QG_MAP_H

#include "navmesh/sketch.h"

enum { QG_PAGE_BITS = 4 };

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
    uint32_t owner;  /* the site whose tile holds the link; QG_NONE if it was placed by hand */
    uint32_t to;     /* polygon id */
    float low, high; /* of `across` */
    qg_sketch sketch;
} qg_arc;

enum { QG_LIVE, QG_SEALED, QG_PRUNED }; /* masks; a masked island has no arcs to or from it */

/* Which of 64 of a tile's triangles touch each strip. Only polygons with more than a few count. */
typedef struct qg_triangle_bands {
    uint64_t by_x[QG_BANDS], by_z[QG_BANDS];
} qg_triangle_bands;

enum { QG_FEW_TRIANGLES = 4 };

/* The strip that holds an x or z in fixed point, from a tile's origin. */
static inline int32_t qg_band_at(int32_t fixed) {
    return qg_min(qg_max(fixed, 0) >> (QG_SUBCELL_BITS + QG_BAND_BITS), QG_BANDS - 1);
}

typedef struct qg_site {
    const qg_tile *tile;
    uint32_t first_id;
    uint32_t *first_portal, *first_arc; /* by polygon index, with one more at the end */
    qg_portal *portals;
    qg_arc *arcs;
    uint32_t *island;                  /* by piece: pieces that walking joins have one number */
    uint8_t *mask;                     /* by piece */
    uint8_t *joined;                   /* by link: 1 if it has an arc */
    qg_triangle_bands *triangle_bands; /* NULL if the triangles are not indexed */
} qg_site;

typedef struct qg_map {
    qg_settings settings;
    qg_scale scale;
    uint32_t site_count;
    qg_site *sites;
    uint32_t id_limit; /* every polygon id is less than this */
    uint32_t *site_of_page;
    uint32_t slot_mask, *slots; /* a hash table from a tile's x and z to its site */
    uint32_t island_count;
    uint32_t hand_link_count; /* one-way links placed by hand; they belong to no tile */
    const qg_link *hand_links;
    uint8_t *hand_link_joined;
} qg_map;

/* Lays out `tiles`, which are in distinct places, joins their seams and numbers the islands.
 * Nothing is masked, and there are no arcs yet. False if memory runs out. */
bool qg_map_build(qg_map *map, const qg_settings *settings, qg_tile *const *tiles, uint32_t count,
                  qg_arena *arena);

/* Makes heights quick to find on uneven ground. False if memory runs out. */
bool qg_map_index_triangles(qg_map *map, qg_arena *arena);

/* Gives every link its arcs, between unmasked polygons. False if memory runs out. */
bool qg_map_join_links(qg_map *map, qg_arena *arena, qg_arena *scratch);

/* Adds to `area2`, by island, twice its area in square cells. */
void qg_map_island_areas(const qg_map *map, int64_t *area2);

/* The site of the tile at (x, z), in tiles, or NULL. */
const qg_site *qg_map_site_at(const qg_map *map, int32_t x, int32_t z);

/* The site after `previous`, the first if that is NULL, or NULL after the last. */
const qg_site *qg_next_site(const qg_map *map, const qg_site *previous);

static inline const qg_site *qg_site_of(const qg_map *map, uint32_t id) {
    return &map->sites[map->site_of_page[id >> QG_PAGE_BITS]];
}

static inline uint32_t qg_island_of(const qg_map *map, uint32_t id) {
    const qg_site *site = qg_site_of(map, id);
    return site->island[site->tile->piece[id - site->first_id]];
}

static inline bool qg_site_is_live(const qg_site *site, uint32_t index) {
    return site->mask[site->tile->piece[index]] == QG_LIVE;
}

/* The cell corner (x, z) of a tile as a point of the world, at height 0. */
static inline qg_point qg_tile_point(const qg_tile *tile, int x, int z) {
    return (qg_point){tile->x * QG_TILE_CELLS + x, 0, tile->z * QG_TILE_CELLS + z};
}

static inline qg_point qg_corner_point(const qg_map *map, const qg_tile *tile, uint32_t corner) {
    qg_point p = qg_tile_point(tile, tile->corner_x[corner], tile->corner_z[corner]);
    p.y = tile->corner_y[corner] * map->scale.tick;
    return p;
}

#endif
