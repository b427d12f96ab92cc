/* map.c: builds a map in three steps. It gives each tile its polygon ids, builds the portals
 * within tiles and across their seams, and numbers the islands with union-find. */
#include "runtime/mesh/map.h"

#include "base/union_find.h"

static bool place_tiles(qg_map *map, qg_tile *const *tiles, uint32_t count, qg_arena *arena) {
    qg_cow_transaction transaction = {.scratch = arena, .mesh_arena = arena};
    map->instances = QG_NEW(arena, qg_tile_instance, count);
    size_t pieces = 0, pages = 0;
    for (uint32_t s = 0; s < count; s++) {
        pieces += tiles[s]->piece_count;
        pages += qg_pages_of(tiles[s]);
    }
    if (!qg_map_reserve_pages(map, pages, &transaction)) return false;
    uint8_t *masks = QG_ZEROS(arena, uint8_t, pieces);
    for (uint32_t s = 0; s < count && !arena->failed; s++) {
        map->instances[s] = (qg_tile_instance){.tile = tiles[s], .first_id = map->id_limit};
        map->instances[s].mask = masks;
        masks += tiles[s]->piece_count;
        if (!qg_map_put(map, &map->instances[s], &transaction)) return false;
    }
    return !arena->failed;
}

/* Collects portals. While `items` is NULL, it only counts them. */
typedef struct portal_collector {
    qg_portal *items;
    uint32_t count;
    bool is_live; /* whether the current polygon is; across a seam, live joins only live */
} portal_collector;

static void add_portal(portal_collector *collector, qg_portal portal) {
    if (collector->items) collector->items[collector->count] = portal;
    collector->count++;
}

/* Adds a portal for each overlap of `edge`, which lies on a seam, with an edge of one polygon in
 * the tile across it. */
static void add_overlap_portals(const qg_tile_instance *other, uint32_t polygon, qg_portal edge,
                                int side, uint32_t stretch, portal_collector *collector) {
    const qg_tile *tile = other->tile;
    const bool along_z = side == QG_EAST || side == QG_WEST;
    const uint16_t *axis = along_z ? tile->corner_z : tile->corner_x;
    const int32_t a = along_z ? edge.az : edge.ax, b = along_z ? edge.bz : edge.bx;
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++) {
        /* Only an edge on the same stretch of floor can join, which keeps stacked floors apart. */
        if (qg_across(tile, c) != stretch ||
            qg_instance_is_live(other, polygon) != collector->is_live)
            continue;
        const uint32_t next = qg_next_corner(tile, polygon, c);
        /* Intersect the two edges along the seam. They must share more than a point. */
        const int32_t low = qg_max(qg_min(a, b), qg_min(axis[c], axis[next]));
        const int32_t high = qg_min(qg_max(a, b), qg_max(axis[c], axis[next]));
        if (low >= high || qg_tile_side(tile, c, next) != (side + 2) % 4) continue;
        /* The portal is the overlap, and keeps the direction of `edge`. */
        qg_portal portal = edge;
        portal.to = (other->first_id + polygon) & QG_ID_MASK;
        *(along_z ? &portal.az : &portal.ax) = (uint16_t)(a < b ? low : high);
        *(along_z ? &portal.bz : &portal.bx) = (uint16_t)(a < b ? high : low);
        add_portal(collector, portal);
    }
}

static void add_seam_portals(const qg_map *map, const qg_tile *tile, qg_portal edge, int side,
                             uint32_t stretch, portal_collector *collector) {
    const qg_tile_instance *other =
        qg_map_instance_at(map, tile->x + qg_step_x(side), tile->z + qg_step_z(side));
    if (!other) return;
    /* Only the polygons in the neighbour's outermost band on the facing side can touch the seam,
     * and only those in the edge's own bands can overlap it. */
    const qg_band_index *index = &other->tile->polygon_bands;
    const bool along_x = side == QG_NORTH || side == QG_SOUTH;
    const int32_t outermost = side == QG_EAST || side == QG_SOUTH ? 0 : QG_BANDS - 1;
    const int32_t a = qg_band_at(along_x ? edge.ax : edge.az),
                  b = qg_band_at(along_x ? edge.bx : edge.bz);
    const qg_band_range along = {qg_min(a, b), qg_max(a, b)}, across = {outermost, outermost};
    for (uint32_t word = 0; word < index->words; word++)
        for (uint64_t bits = qg_band_index_in_box(index, word, along_x ? along : across,
                                                  along_x ? across : along);
             bits; bits &= bits - 1)
            add_overlap_portals(other, word * 64 + qg_lowest_bit(bits), edge, side, stretch,
                                collector);
}

static void list_portals(const qg_map *map, const qg_tile_instance *instance,
                         portal_collector *collector) {
    const qg_tile *tile = instance->tile;
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        if (collector->items) instance->first_portal[p] = collector->count;
        collector->is_live = qg_instance_is_live(instance, p);
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
            const uint32_t next = qg_next_corner(tile, p, c), across = qg_across(tile, c);
            const qg_portal edge = {(instance->first_id + across) & QG_ID_MASK,
                                    (c - tile->first_corner[p]) % QG_MAX_CORNERS,
                                    tile->corner_x[c],
                                    tile->corner_z[c],
                                    tile->corner_x[next],
                                    tile->corner_z[next]};
            if (qg_is_seam(across))
                add_seam_portals(map, tile, edge, qg_tile_side(tile, c, next), across, collector);
            else if (across != QG_OPEN_EDGE)
                add_portal(collector, edge);
        }
    }
}

size_t qg_portal_bytes(const qg_map *map, const qg_tile_instance *instance) {
    portal_collector counter = {0};
    list_portals(map, instance, &counter);
    return ((size_t)instance->tile->polygon_count + 1) * sizeof(uint32_t) +
           counter.count * sizeof(qg_portal);
}

void *qg_map_join_instance(const qg_map *map, qg_tile_instance *instance, void *memory) {
    const uint32_t count = instance->tile->polygon_count;
    instance->first_portal = memory;
    instance->portals = (qg_portal *)(instance->first_portal + count + 1);
    portal_collector collector = {.items = instance->portals};
    list_portals(map, instance, &collector);
    instance->first_portal[count] = collector.count;
    return instance->portals + collector.count;
}

/* Builds the portals of every instance, in one block. */
static bool join_instances(qg_map *map, qg_arena *arena) {
    size_t size = 0;
    for (uint32_t s = 0; s < map->instance_count; s++)
        size += qg_portal_bytes(map, &map->instances[s]);
    void *memory = qg_arena_alloc(arena, size, 1);
    for (uint32_t s = 0; memory && s < map->instance_count; s++)
        memory = qg_map_join_instance(map, &map->instances[s], memory);
    return memory != NULL;
}

/* Numbers the islands. The instances' `island` arrays are slices of one union-find array, which
 * starts with a set for each piece and ends holding each piece's island. */
static bool number_islands(qg_map *map, qg_arena *arena) {
    uint32_t pieces = 0;
    for (uint32_t s = 0; s < map->instance_count; s++)
        pieces += map->instances[s].tile->piece_count;
    uint32_t *sets = qg_union_find_make(arena, pieces), *next = sets;
    if (!sets) return false;
    for (uint32_t s = 0; s < map->instance_count; s++) {
        map->instances[s].island = next;
        next += map->instances[s].tile->piece_count;
    }
    for (uint32_t s = 0; s < map->instance_count; s++) {
        const qg_tile_instance *instance = &map->instances[s];
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++) {
            const qg_portal_span portals = qg_instance_portals(instance, instance->first_id + p);
            /* Each seam has portals both ways, so those into earlier tiles are enough. */
            for (const qg_portal *portal = portals.first; portal < portals.end; portal++)
                if (portal->to < instance->first_id)
                    qg_union_find_merge(sets, instance->island[instance->tile->piece[p]],
                                        qg_island_of(map, portal->to));
        }
    }
    map->island_count = qg_union_find_number(sets, pieces);
    return true;
}

bool qg_map_build(qg_map *map, const qg_settings *settings, qg_tile *const *tiles, uint32_t count,
                  qg_arena *arena) {
    *map = (qg_map){.settings = *settings, .scale = qg_scale_of(settings)};
    return place_tiles(map, tiles, count, arena) && join_instances(map, arena) &&
           number_islands(map, arena);
}

void qg_map_island_areas(const qg_map *map, int64_t *area2) {
    for (uint32_t s = 0; s < map->instance_count; s++) {
        const qg_tile_instance *instance = &map->instances[s];
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            area2[instance->island[instance->tile->piece[p]]] += qg_tile_area2(instance->tile, p);
    }
}
