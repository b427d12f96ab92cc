#include "runtime/mesh/map.h"

#include "base/union_find.h"

static bool place_tiles(qg_map *map, qg_tile *const *tiles, uint32_t count, qg_arena *arena) {
    qg_journal journal = {.scratch = arena, .home = arena};
    map->instances = QG_NEW(arena, qg_tile_instance, count);
    for (uint32_t s = 0; s < count && !arena->failed; s++) {
        map->instances[s] = (qg_tile_instance){.tile = tiles[s], .first_id = map->id_limit};
        map->instances[s].mask = QG_ZEROS(arena, uint8_t, tiles[s]->piece_count);
        if (!qg_map_put(map, &map->instances[s], &journal)) return false;
    }
    return !arena->failed;
}

/* Counts portals and, once `items` has room for them, stores them. */
typedef struct portal_sink {
    qg_portal *items;
    uint32_t count;
    bool is_live; /* the polygon in hand; none joins a masked one to one that is not */
} portal_sink;

static void put(portal_sink *sink, qg_portal portal) {
    if (sink->items) sink->items[sink->count] = portal;
    sink->count++;
}

/* Adds the overlaps of `edge`, which lies on a seam, with the edges of one polygon across it. */
static void meet_polygon(const qg_tile_instance *other, uint32_t polygon, qg_portal edge, int side,
                         uint32_t stretch, portal_sink *sink) {
    const qg_tile *tile = other->tile;
    const bool along_z = side == QG_EAST || side == QG_WEST;
    const uint8_t *axis = along_z ? tile->corner_z : tile->corner_x;
    const int32_t a = along_z ? edge.az : edge.ax, b = along_z ? edge.bz : edge.bx;
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++) {
        if (tile->across[c] != stretch || qg_instance_is_live(other, polygon) != sink->is_live)
            continue;
        const uint32_t next = qg_next_corner(tile, polygon, c);
        const int32_t low = qg_max(qg_min(a, b), qg_min(axis[c], axis[next]));
        const int32_t high = qg_min(qg_max(a, b), qg_max(axis[c], axis[next]));
        if (low >= high || qg_tile_side(tile, c, next) != (side + 2) % 4) continue;
        qg_portal portal = edge;
        portal.to = other->first_id + polygon;
        *(along_z ? &portal.az : &portal.ax) = (uint8_t)(a < b ? low : high);
        *(along_z ? &portal.bz : &portal.bx) = (uint8_t)(a < b ? high : low);
        put(sink, portal);
    }
}

static void cross_seam(const qg_map *map, const qg_tile *tile, qg_portal edge, int side,
                       uint32_t stretch, portal_sink *sink) {
    const qg_tile_instance *other =
        qg_map_instance_at(map, tile->x + qg_step_x(side), tile->z + qg_step_z(side));
    if (!other) return;
    /* Only the polygons in the neighbour's outermost band on the facing side can touch the seam. */
    const qg_band_index *index = &other->tile->polygon_bands;
    const uint64_t *band = qg_band_set(index, side == QG_NORTH || side == QG_SOUTH,
                                       side == QG_EAST || side == QG_SOUTH ? 0 : QG_BANDS - 1);
    for (uint32_t word = 0; word < index->words; word++)
        for (uint64_t bits = band[word]; bits; bits &= bits - 1)
            meet_polygon(other, word * 64 + qg_lowest_bit(bits), edge, side, stretch, sink);
}

static void list_portals(const qg_map *map, qg_tile_instance *instance, portal_sink *sink) {
    const qg_tile *tile = instance->tile;
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        instance->first_portal[p] = sink->count;
        sink->is_live = qg_instance_is_live(instance, p);
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
            const uint32_t next = qg_next_corner(tile, p, c), across = tile->across[c];
            const qg_portal edge = {
                instance->first_id + across, tile->corner_x[c],
                tile->corner_z[c],           tile->corner_x[next],
                tile->corner_z[next],        (uint8_t)(c - tile->first_corner[p])};
            if (qg_is_seam(across))
                cross_seam(map, tile, edge, qg_tile_side(tile, c, next), across, sink);
            else if (across != QG_OPEN_EDGE)
                put(sink, edge);
        }
    }
    instance->first_portal[tile->polygon_count] = sink->count;
}

bool qg_map_join_instance(const qg_map *map, qg_tile_instance *instance, qg_arena *arena) {
    instance->first_portal = QG_NEW(arena, uint32_t, instance->tile->polygon_count + 1);
    if (!instance->first_portal) return false;
    portal_sink sink = {0};
    list_portals(map, instance, &sink);
    sink = (portal_sink){.items = QG_NEW(arena, qg_portal, sink.count)};
    if (!sink.items) return false;
    list_portals(map, instance, &sink);
    instance->portals = sink.items;
    return true;
}

/* All tile instances' island numbers are one array, which starts as a set for each piece. */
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
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            for (uint32_t i = instance->first_portal[p]; i < instance->first_portal[p + 1]; i++)
                if (instance->portals[i].to < instance->first_id)
                    qg_union_find_merge(sets, instance->island[instance->tile->piece[p]],
                                        qg_island_of(map, instance->portals[i].to));
    }
    map->island_count = qg_union_find_number(sets, pieces);
    return true;
}

bool qg_map_build(qg_map *map, const qg_settings *settings, qg_tile *const *tiles, uint32_t count,
                  qg_arena *arena) {
    *map = (qg_map){.settings = *settings, .scale = qg_scale_of(settings)};
    if (!place_tiles(map, tiles, count, arena)) return false;
    for (uint32_t s = 0; s < map->instance_count; s++)
        if (!qg_map_join_instance(map, &map->instances[s], arena)) return false;
    return number_islands(map, arena);
}

void qg_map_island_areas(const qg_map *map, int64_t *area2) {
    for (uint32_t s = 0; s < map->instance_count; s++) {
        const qg_tile_instance *instance = &map->instances[s];
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            area2[instance->island[instance->tile->piece[p]]] += qg_tile_area2(instance->tile, p);
    }
}
