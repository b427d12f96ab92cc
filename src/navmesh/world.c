#include "navmesh/world.h"

#include "base/error.h"
#include "navmesh/surface.h"

enum { POLYGON_INFO_SIZE_V1 = 232, CROSSING_SIZE_V1 = 304 };

qg_status qg_world_create(const qg_mesh *mesh, qg_world **out, qg_error *err) {
    if (out) *out = NULL;
    if (!mesh || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh or out is NULL");
    qg_arena memory = qg_arena_make(&mesh->memory.allocator, 0);
    qg_world *world = QG_NEW(&memory, qg_world, 1);
    if (!world) return QG_OUT_OF_MEMORY(err);
    *world = (qg_world){.memory = memory, .mesh = mesh, .map = &mesh->map, .survey = &mesh->survey};
    world->can = qg_abilities_of(&mesh->map.settings);
    *out = world;
    return QG_OK;
}

void qg_world_destroy(qg_world *world) {
    if (!world) return;
    qg_arena memory = world->memory;
    qg_arena_release(&memory);
}

uint32_t qg_world_polygon(const qg_world *world, qg_polygon_id handle) {
    if (handle == 0 || handle > world->map->id_limit) return QG_NONE;
    const uint32_t id = (uint32_t)(handle - 1);
    const qg_site *site = qg_site_of(world->map, id);
    const uint32_t index = id - site->first_id;
    return index < site->tile->polygon_count && qg_site_is_live(site, index) ? id : QG_NONE;
}

qg_polygon_id qg_next_polygon(const qg_world *world, qg_polygon_id previous) {
    while (previous < world->map->id_limit)
        if (qg_world_polygon(world, ++previous) != QG_NONE) return previous;
    return 0;
}

bool qg_polygon_get(const qg_world *world, qg_polygon_id polygon, qg_polygon_info *info) {
    const uint32_t id = qg_world_polygon(world, polygon);
    if (id == QG_NONE) return false;
    const qg_site *site = qg_site_of(world->map, id);
    const qg_tile *tile = site->tile;
    const uint32_t index = id - site->first_id;
    qg_point corners[QG_MAX_CORNERS];
    qg_polygon_info full = {.corner_count = qg_surface_corners(world->map, id, corners),
                            .triangle_count = qg_tile_triangle_count(tile, index),
                            .area = tile->paint[index].area,
                            .flags = tile->paint[index].flags,
                            .user_id = tile->paint[index].user_id,
                            .island = qg_island_of(world->map, id),
                            .tile_x = tile->x,
                            .tile_z = tile->z};
    for (uint32_t k = 0; k < full.corner_count; k++) {
        full.corners[k] = qg_point_to_metres(world->map->scale, corners[k]);
        full.open_edges |= 1U << k;
    }
    for (uint32_t i = site->first_portal[index]; i < site->first_portal[index + 1]; i++)
        full.open_edges &= ~(1U << site->portals[i].edge);
    return qg_write_struct(info, &full, sizeof full, POLYGON_INFO_SIZE_V1, "info", NULL) == QG_OK;
}

bool qg_polygon_triangle(const qg_world *world, qg_polygon_id polygon, uint32_t index,
                         qg_vec3 corners[3]) {
    const uint32_t id = qg_world_polygon(world, polygon);
    if (id == QG_NONE) return false;
    const qg_site *site = qg_site_of(world->map, id);
    if (index >= qg_tile_triangle_count(site->tile, id - site->first_id)) return false;
    const qg_point origin = qg_tile_point(site->tile, 0, 0);
    qg_fixed local[3];
    qg_tile_triangle(site->tile, id - site->first_id, index, local);
    for (int k = 0; k < 3; k++) {
        const qg_point p = qg_point_from_fixed(world->map->scale, local[k]);
        corners[k] =
            qg_point_to_metres(world->map->scale, (qg_point){origin.x + p.x, p.y, origin.z + p.z});
    }
    return true;
}

/* Baked links are kept on shelves: one for each site, then one for those placed by hand. A link's
 * handle is its shelf's number in the upper half, and its index plus one in the lower. An added
 * link's has QG_ADDED and its berth's generation in the upper half, and counts two to a berth. */
typedef struct shelf {
    const qg_link *links;
    const uint8_t *joined;
    uint32_t count;
} shelf;

static shelf shelf_of(const qg_map *map, uint64_t number) {
    if (number > map->site_count) return (shelf){0};
    if (number == map->site_count)
        return (shelf){map->hand_links, map->hand_link_joined, map->hand_link_count};
    const qg_site *site = &map->sites[number];
    return (shelf){site->tile->links, site->joined, site->tile->link_count};
}

qg_link_id qg_added_link_handle(const qg_world *world, uint32_t index) {
    return qg_key(QG_ADDED | world->berths.items[index / 2].generation, index + 1);
}

qg_link_id qg_world_link_handle(const qg_world *world, const qg_arc *arc) {
    if (arc->owner != QG_NONE && arc->owner >= QG_ADDED) {
        const uint32_t berth = arc->owner - QG_ADDED;
        const bool back = arc->link != world->berths.items[berth].links;
        return qg_added_link_handle(world, 2 * berth + back);
    }
    const uint64_t number = arc->owner == QG_NONE ? world->map->site_count : arc->owner;
    return number << 32 | (uint64_t)(arc->link - shelf_of(world->map, number).links + 1);
}

const qg_link *qg_world_link(const qg_world *world, qg_link_id handle) {
    const uint32_t index = qg_key_index(handle) - 1;
    if (qg_key_rank(handle) < QG_ADDED) {
        const shelf s = shelf_of(world->map, qg_key_rank(handle));
        return index < s.count && s.joined[index] ? &s.links[index] : NULL;
    }
    if (index / 2 >= world->berths.count || handle != qg_added_link_handle(world, index))
        return NULL;
    const qg_berth *berth = &world->berths.items[index / 2];
    return index % 2 < berth->count ? &berth->links[index % 2] : NULL;
}

qg_link_id qg_next_link(const qg_world *world, qg_link_id previous) {
    uint32_t index = (uint32_t)previous;
    for (uint64_t number = previous >> 32; number <= world->map->site_count; number++, index = 0) {
        const shelf s = shelf_of(world->map, number);
        for (; index < s.count; index++)
            if (s.joined[index]) return number << 32 | (index + 1);
    }
    for (; index / 2 < world->berths.count; index++)
        if (index % 2 < world->berths.items[index / 2].count)
            return qg_added_link_handle(world, index);
    return 0;
}

bool qg_crossing_give(qg_crossing *given, const qg_crossing *full) {
    return qg_write_struct(given, full, sizeof *full, CROSSING_SIZE_V1, "crossing", NULL) == QG_OK;
}

bool qg_link_get(const qg_world *world, qg_link_id link, float across, qg_crossing *crossing) {
    const qg_link *stored = qg_world_link(world, link);
    if (!stored || !(across >= 0 && across <= 1)) return false;
    qg_crossing full;
    qg_link_cross(stored, stored->kind, across, world->map->scale, &world->can, &full);
    full.link = link;
    return qg_crossing_give(crossing, &full);
}
