/* dependency_hash.c: has anything changed that a tile's links depend on? qg_link_sight() says what
 * that is. Polygons and islands are numbered as they come into sight, so that what happens out of
 * sight does not show in their ids. */
#include "baker/pipeline/rebuild/dirty_set.h"
#include "base/hash.h"
#include "base/sort.h"

static uint64_t add_pair(uint64_t hash, int32_t a, int32_t b) {
    return qg_hash_add(hash, qg_key((uint32_t)a, (uint32_t)b));
}

/* `view` is in cells from the origin of the polygon's tile. */
static bool is_in_view(const qg_tile *tile, uint32_t polygon, qg_bounds view) {
    qg_bounds box = QG_NO_BOUNDS;
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++)
        box = qg_bounds_join(box, qg_bounds_around(tile->corner_x[c], tile->corner_z[c], 0));
    return qg_bounds_meet(box, view);
}

/* Lists the ids of the polygons within `sight` of a tile, and gives each its place in the list. */
static void list_seen(const qg_map *map, const qg_tile *from, int32_t sight, qg_index_list *seen,
                      uint32_t *number, qg_arena *arena) {
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance)) {
        const int32_t x = (from->x - instance->tile->x) * QG_TILE_CELLS,
                      z = (from->z - instance->tile->z) * QG_TILE_CELLS;
        const qg_bounds view = {x - sight, z - sight, x + QG_TILE_CELLS + sight,
                                z + QG_TILE_CELLS + sight};
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            if (is_in_view(instance->tile, p, view) &&
                QG_APPEND(arena, seen, instance->first_id + p))
                number[instance->first_id + p] = seen->count - 1;
    }
}

static uint64_t add_shape(uint64_t hash, const qg_tile *tile, uint32_t p) {
    const qg_attributes attributes = tile->attributes[p];
    hash = add_pair(hash, tile->x, tile->z);
    hash = add_pair(hash, (int32_t)attributes.user_id, attributes.area << 8 | attributes.rules);
    for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
        const int32_t is_open = tile->across[c] == QG_OPEN_EDGE;
        hash = add_pair(hash, is_open << 16 | tile->corner_x[c] << 8 | tile->corner_z[c],
                        tile->corner_y[c]);
    }
    for (uint32_t i = tile->first_point[p]; i < tile->first_point[p + 1]; i++)
        hash = add_pair(hash, tile->points[i].x << 16 | tile->points[i].z, tile->points[i].y);
    for (uint32_t i = tile->first_triangle[p]; i < tile->first_triangle[p + 1]; i++) {
        const uint16_t *v = tile->triangles[i].v;
        hash = qg_hash_add(hash, qg_key(v[0], (uint32_t)v[1] << 16 | v[2]));
    }
    return hash;
}

static uint64_t add_portals(uint64_t hash, const qg_tile_instance *instance, uint32_t p,
                            const uint32_t *number) {
    for (uint32_t i = instance->first_portal[p]; i < instance->first_portal[p + 1]; i++)
        if (number[instance->portals[i].to] != QG_NONE)
            hash = qg_hash_add(hash,
                               qg_key(number[instance->portals[i].to], instance->portals[i].edge));
    return hash;
}

uint64_t qg_outlook_hash(const qg_map *map, const qg_tile *tile, const qg_bake_config *config,
                         qg_arena *arena) {
    uint32_t *number = QG_NONES(arena, map->id_limit);
    uint32_t *first_seen = QG_NONES(arena, map->island_count);
    int64_t *area2 = QG_ZEROS(arena, int64_t, map->island_count);
    if (arena->failed) return 0;
    qg_index_list seen = {0};
    list_seen(map, tile, qg_link_sight(config), &seen, number, arena);
    qg_map_island_areas(map, area2);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < seen.count; i++) {
        const qg_tile_instance *instance = qg_instance_of(map, seen.items[i]);
        const uint32_t p = seen.items[i] - instance->first_id,
                       island = qg_island_of(map, seen.items[i]);
        if (first_seen[island] == QG_NONE) first_seen[island] = i;
        hash =
            qg_hash_add(hash, qg_key(first_seen[island], qg_is_tiny_island(config, area2[island])));
        hash = add_portals(add_shape(hash, instance->tile, p), instance, p, number);
    }
    return hash;
}
