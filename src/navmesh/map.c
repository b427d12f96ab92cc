#include "navmesh/map.h"

#include "base/sets.h"

static bool place_tiles(qg_map *map, qg_tile *const *tiles, uint32_t count, qg_arena *arena) {
    qg_journal journal = {.scratch = arena, .home = arena};
    map->sites = QG_NEW(arena, qg_site, count);
    for (uint32_t s = 0; s < count && !arena->failed; s++) {
        map->sites[s] = (qg_site){.tile = tiles[s], .first_id = map->id_limit};
        map->sites[s].mask = QG_ZEROS(arena, uint8_t, tiles[s]->piece_count);
        if (!qg_map_put(map, &map->sites[s], &journal)) return false;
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
static void meet_polygon(const qg_site *other, uint32_t polygon, qg_portal edge, int side,
                         uint32_t stretch, portal_sink *sink) {
    const qg_tile *tile = other->tile;
    const bool along_z = side == QG_EAST || side == QG_WEST;
    const uint8_t *axis = along_z ? tile->corner_z : tile->corner_x;
    const int32_t a = along_z ? edge.az : edge.ax, b = along_z ? edge.bz : edge.bx;
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++) {
        if (tile->across[c] != stretch || qg_site_is_live(other, polygon) != sink->is_live)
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
    const qg_site *other =
        qg_map_site_at(map, tile->x + qg_step_x(side), tile->z + qg_step_z(side));
    if (!other) return;
    static const size_t facing_band[4] = {0, 2 * QG_BANDS - 1, QG_BANDS - 1, QG_BANDS};
    const uint64_t *band = other->tile->bands + facing_band[side] * other->tile->band_words;
    for (uint32_t word = 0; word < other->tile->band_words; word++)
        for (uint64_t bits = band[word]; bits; bits &= bits - 1)
            meet_polygon(other, word * 64 + qg_lowest_bit(bits), edge, side, stretch, sink);
}

static void list_portals(const qg_map *map, qg_site *site, portal_sink *sink) {
    const qg_tile *tile = site->tile;
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        site->first_portal[p] = sink->count;
        sink->is_live = qg_site_is_live(site, p);
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
            const uint32_t next = qg_next_corner(tile, p, c), across = tile->across[c];
            const qg_portal edge = {site->first_id + across, tile->corner_x[c],
                                    tile->corner_z[c],       tile->corner_x[next],
                                    tile->corner_z[next],    (uint8_t)(c - tile->first_corner[p])};
            if (qg_is_seam(across))
                cross_seam(map, tile, edge, qg_tile_side(tile, c, next), across, sink);
            else if (across != QG_OPEN_EDGE)
                put(sink, edge);
        }
    }
    site->first_portal[tile->polygon_count] = sink->count;
}

bool qg_map_join_site(const qg_map *map, qg_site *site, qg_arena *arena) {
    site->first_portal = QG_NEW(arena, uint32_t, site->tile->polygon_count + 1);
    if (!site->first_portal) return false;
    portal_sink sink = {0};
    list_portals(map, site, &sink);
    sink = (portal_sink){.items = QG_NEW(arena, qg_portal, sink.count)};
    if (!sink.items) return false;
    list_portals(map, site, &sink);
    site->portals = sink.items;
    return true;
}

/* All sites' island numbers are one array, which starts as a set for each piece. */
static bool number_islands(qg_map *map, qg_arena *arena) {
    uint32_t pieces = 0;
    for (uint32_t s = 0; s < map->site_count; s++) pieces += map->sites[s].tile->piece_count;
    uint32_t *sets = qg_sets_make(arena, pieces), *next = sets;
    if (!sets) return false;
    for (uint32_t s = 0; s < map->site_count; s++) {
        map->sites[s].island = next;
        next += map->sites[s].tile->piece_count;
    }
    for (uint32_t s = 0; s < map->site_count; s++) {
        const qg_site *site = &map->sites[s];
        for (uint32_t p = 0; p < site->tile->polygon_count; p++)
            for (uint32_t i = site->first_portal[p]; i < site->first_portal[p + 1]; i++)
                if (site->portals[i].to < site->first_id)
                    qg_sets_merge(sets, site->island[site->tile->piece[p]],
                                  qg_island_of(map, site->portals[i].to));
    }
    map->island_count = qg_sets_number(sets, pieces);
    return true;
}

bool qg_map_build(qg_map *map, const qg_settings *settings, qg_tile *const *tiles, uint32_t count,
                  qg_arena *arena) {
    *map = (qg_map){.settings = *settings, .scale = qg_scale_of(settings)};
    if (!place_tiles(map, tiles, count, arena)) return false;
    for (uint32_t s = 0; s < map->site_count; s++)
        if (!qg_map_join_site(map, &map->sites[s], arena)) return false;
    return number_islands(map, arena);
}

void qg_map_island_areas(const qg_map *map, int64_t *area2) {
    for (uint32_t s = 0; s < map->site_count; s++) {
        const qg_site *site = &map->sites[s];
        for (uint32_t p = 0; p < site->tile->polygon_count; p++)
            area2[site->island[site->tile->piece[p]]] += qg_tile_area2(site->tile, p);
    }
}
