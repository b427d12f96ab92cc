/* world_polygons.c: the public calls that list and describe polygons. Each pins one snapshot, so it
 * is safe while another thread edits the world. */
#include "runtime/world/world.h"

#include "base/error.h"
#include "runtime/mesh/surface.h"

enum { POLYGON_INFO_SIZE_V1 = 232 };

qg_polygon_id qg_next_polygon(const qg_world *world, qg_polygon_id previous) {
    const qg_snapshot *now = qg_world_pin(world);
    /* A handle's low bits are its id plus 1, which is the first id to try. */
    uint32_t id = (uint32_t)previous & QG_ID_MASK;
    while (id < now->map->id_limit && !qg_is_live_polygon(now->map, id)) id++;
    const qg_polygon_id next = id < now->map->id_limit ? qg_polygon_handle(now->map, id) : 0;
    qg_snapshot_release(now);
    return next;
}

static bool describe_polygon(const qg_map *map, uint32_t id, qg_polygon_info *info) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_tile *tile = instance->tile;
    const uint32_t index = id - instance->first_id;
    qg_point corners[QG_MAX_CORNERS];
    qg_polygon_info full = {.corner_count = qg_surface_corners(map, id, corners),
                            .triangle_count = qg_tile_triangle_count(tile, index),
                            .area = qg_tile_attributes(tile, index).area,
                            .flags = qg_tile_attributes(tile, index).flags,
                            .user_id = qg_tile_attributes(tile, index).user_id,
                            .island = qg_island_of(map, id),
                            .tile_x = tile->x,
                            .tile_z = tile->z};
    /* Mark every edge as open, and then clear those that have a portal. */
    for (uint32_t k = 0; k < full.corner_count; k++) {
        full.corners[k] = qg_point_to_metres(map->scale, corners[k]);
        full.open_edges |= 1U << k;
    }
    const qg_portal_span portals = qg_instance_portals(instance, id);
    for (const qg_portal *portal = portals.first; portal < portals.end; portal++)
        full.open_edges &= ~(1U << portal->edge);
    return qg_write_struct(info, &full, sizeof full, POLYGON_INFO_SIZE_V1, "info", NULL) == QG_OK;
}

bool qg_polygon_get_info(const qg_world *world, qg_polygon_id polygon, qg_polygon_info *info) {
    const qg_snapshot *now = qg_world_pin(world);
    const uint32_t id = qg_world_polygon(now, polygon);
    const bool is_written = id != QG_NONE && describe_polygon(now->map, id, info);
    qg_snapshot_release(now);
    return is_written;
}

static bool describe_triangle(const qg_map *map, uint32_t id, uint32_t index, qg_vec3 corners[3]) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    if (index >= qg_tile_triangle_count(instance->tile, id - instance->first_id)) return false;
    const qg_point origin = qg_tile_point(instance->tile, 0, 0);
    qg_fixed local[3];
    qg_tile_triangle(instance->tile, id - instance->first_id, index, local);
    for (int k = 0; k < 3; k++) {
        const qg_point p = qg_point_from_fixed(map->scale, local[k]);
        corners[k] =
            qg_point_to_metres(map->scale, (qg_point){origin.x + p.x, p.y, origin.z + p.z});
    }
    return true;
}

bool qg_polygon_triangle(const qg_world *world, qg_polygon_id polygon, uint32_t index,
                         qg_vec3 corners[3]) {
    const qg_snapshot *now = qg_world_pin(world);
    const uint32_t id = qg_world_polygon(now, polygon);
    const bool is_written = id != QG_NONE && describe_triangle(now->map, id, index, corners);
    qg_snapshot_release(now);
    return is_written;
}
