/* tile_range.c: implements tile_range.h. It visits the tiles in the rounded box's bounding
 * rectangle, and skips those that are farther from the box than its radius. */
#include "runtime/world/tile_range.h"

/* Returns the tile coordinate of a position. Clamping makes an infinite one safe to convert. */
static int32_t tile_of(double cells) {
    return qg_round_down(
        qg_clamp(cells / QG_TILE_CELLS, -QG_FARTHEST_TILE - 1, QG_FARTHEST_TILE + 1));
}

qg_bounds qg_tiles_around(qg_rounded_box box) {
    return (qg_bounds){tile_of(box.low.x - box.radius), tile_of(box.low.z - box.radius),
                       tile_of(box.high.x + box.radius), tile_of(box.high.z + box.radius)};
}

qg_tile_range qg_tile_range_start(const qg_mesh *mesh, qg_rounded_box box) {
    return (qg_tile_range){.mesh = mesh, .box = box, .tiles = qg_tiles_around(box)};
}

/* Returns the distance along one axis between an interval and a tile, or 0 if they overlap. */
static double gap(double low, double high, int32_t tile) {
    return qg_fmax(qg_fmax(tile * (double)QG_TILE_CELLS - high, low - (tile + 1.0) * QG_TILE_CELLS),
                   0);
}

static double distance2_to_tile(qg_point low, qg_point high, uint32_t address) {
    const double x = gap(low.x, high.x, qg_address_x(address));
    const double z = gap(low.z, high.z, qg_address_z(address));
    return x * x + z * z;
}

double qg_plan_distance_to_tile(qg_point p, uint32_t address) {
    return sqrt(distance2_to_tile(p, p, address));
}

/* Advances to the next tile of the mesh that is in the bounding rectangle. */
static bool next_in_box(qg_tile_range *range) {
    const qg_bounds tiles = range->tiles;
    const uint64_t size = qg_bounds_size(tiles), count = qg_mesh_baked_tile_count(range->mesh);
    /* If the rectangle has more positions than the mesh has tiles, test each tile. */
    while (size > count && range->next < count) {
        range->address = qg_mesh_tile_address(range->mesh, (uint32_t)range->next++);
        const int32_t x = qg_address_x(range->address), z = qg_address_z(range->address);
        if (qg_bounds_meet(tiles, qg_bounds_around(x, z, 0))) return true;
    }
    /* Otherwise look up each position. */
    while (size <= count && range->next < size) {
        const int32_t i = (int32_t)range->next++, width = tiles.high_x - tiles.low_x + 1;
        range->address = qg_address_of(tiles.low_x + i % width, tiles.low_z + i / width);
        if (qg_mesh_tile_index(range->mesh, range->address) != QG_NONE) return true;
    }
    return false;
}

bool qg_tile_range_next(qg_tile_range *range) {
    const qg_rounded_box *box = &range->box;
    while (next_in_box(range))
        if (distance2_to_tile(box->low, box->high, range->address) <= box->radius * box->radius)
            return true;
    return false;
}

bool qg_is_unloaded(const qg_snapshot *world, qg_rounded_box box) {
    if (world->unloaded_count == 0) return false;
    for (qg_tile_range range = qg_tile_range_start(world->mesh, box); qg_tile_range_next(&range);)
        if (!qg_map_instance_by_address(world->map, range.address)) return true;
    return false;
}

bool qg_link_end_is_unloaded(const qg_snapshot *world, const qg_fixed end[2]) {
    const qg_point a = qg_point_from_fixed(world->map->scale, end[0]);
    const qg_point b = qg_point_from_fixed(world->map->scale, end[1]);
    return qg_is_unloaded(world, (qg_rounded_box){{qg_fmin(a.x, b.x), 0, qg_fmin(a.z, b.z)},
                                                  {qg_fmax(a.x, b.x), 0, qg_fmax(a.z, b.z)},
                                                  0});
}
