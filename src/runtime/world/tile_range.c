#include "runtime/world/tile_range.h"

static int32_t tile_of(double cells) {
    return qg_round_down(
        qg_clamp(cells / QG_TILE_CELLS, -QG_FARTHEST_TILE - 1, QG_FARTHEST_TILE + 1));
}

qg_place_walk qg_place_walk_start(const qg_mesh *mesh, qg_zone zone) {
    const qg_bounds tiles = {tile_of(zone.low.x - zone.radius), tile_of(zone.low.z - zone.radius),
                             tile_of(zone.high.x + zone.radius),
                             tile_of(zone.high.z + zone.radius)};
    return (qg_place_walk){.mesh = mesh, .zone = zone, .tiles = tiles};
}

static double gap(double low, double high, int32_t tile) {
    return qg_fmax(qg_fmax(tile * (double)QG_TILE_CELLS - high, low - (tile + 1.0) * QG_TILE_CELLS),
                   0);
}

static double distance2_to_place(qg_point low, qg_point high, uint32_t address) {
    const double x = gap(low.x, high.x, qg_address_x(address));
    const double z = gap(low.z, high.z, qg_address_z(address));
    return x * x + z * z;
}

double qg_distance_to_place(qg_point p, uint32_t address) {
    return sqrt(distance2_to_place(p, p, address));
}

/* Moves to the next place of the mesh that is in the walk's tiles. A box with more of those than
 * the mesh has places goes through the places instead. */
static bool next_in_box(qg_place_walk *walk) {
    const qg_bounds tiles = walk->tiles;
    const uint64_t size = qg_bounds_size(tiles), count = qg_mesh_place_count(walk->mesh);
    while (size > count && walk->next < count) {
        walk->address = qg_mesh_address(walk->mesh, (uint32_t)walk->next++);
        const int32_t x = qg_address_x(walk->address), z = qg_address_z(walk->address);
        if (qg_bounds_meet(tiles, qg_bounds_around(x, z, 0))) return true;
    }
    while (size <= count && walk->next < size) {
        const int32_t i = (int32_t)walk->next++, width = tiles.high_x - tiles.low_x + 1;
        walk->address = qg_address_of(tiles.low_x + i % width, tiles.low_z + i / width);
        if (qg_mesh_place_at(walk->mesh, walk->address) != QG_NONE) return true;
    }
    return false;
}

bool qg_place_walk_next(qg_place_walk *walk) {
    const qg_zone *zone = &walk->zone;
    while (next_in_box(walk))
        if (distance2_to_place(zone->low, zone->high, walk->address) <= zone->radius * zone->radius)
            return true;
    return false;
}

bool qg_is_unloaded(const qg_snapshot *world, qg_zone zone) {
    if (world->unloaded == 0) return false;
    for (qg_place_walk walk = qg_place_walk_start(world->mesh, zone); qg_place_walk_next(&walk);)
        if (!qg_map_instance_by_address(world->map, walk.address)) return true;
    return false;
}

bool qg_end_is_unloaded(const qg_snapshot *world, const qg_fixed end[2]) {
    const qg_point a = qg_point_from_fixed(world->map->scale, end[0]);
    const qg_point b = qg_point_from_fixed(world->map->scale, end[1]);
    return qg_is_unloaded(world, (qg_zone){{qg_fmin(a.x, b.x), 0, qg_fmin(a.z, b.z)},
                                           {qg_fmax(a.x, b.x), 0, qg_fmax(a.z, b.z)},
                                           0});
}
