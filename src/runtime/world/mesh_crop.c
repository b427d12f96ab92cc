/* mesh_crop.c: saves the part of a mesh that is in a box. Each tile is copied with only the
 * polygons, links and doors that are kept. An edge whose neighbour is gone becomes an open edge,
 * beyond which nothing is known. The copies are written one at a time, as qg_mesh_save() writes the
 * tiles themselves. */
#include "base/error.h"
#include "runtime/format/archive.h"
#include "runtime/world/mesh.h"

typedef struct crop_box {
    qg_scale scale;
    qg_point low, high;
    double radius, height; /* of the body, in cells */
} crop_box;

static bool crop_meets(const crop_box *box, qg_fixed low, qg_fixed high) {
    const qg_point a = qg_point_from_fixed(box->scale, low),
                   b = qg_point_from_fixed(box->scale, high);
    return a.x <= box->high.x && a.y <= box->high.y && a.z <= box->high.z && b.x >= box->low.x &&
           b.y >= box->low.y && b.z >= box->low.z;
}

/* Returns whether all four corners of the box are outside one edge of a polygon, in plan view. */
static bool crop_is_outside_edge(const crop_box *box, qg_fixed from, qg_fixed to, qg_fixed inside) {
    const qg_point a = qg_point_from_fixed(box->scale, from),
                   b = qg_point_from_fixed(box->scale, to);
    const qg_point c = qg_point_from_fixed(box->scale, inside);
    const double normal_x = b.z - a.z, normal_z = a.x - b.x;
    const double inward = normal_x * (c.x - a.x) + normal_z * (c.z - a.z);
    const double x = normal_x * inward > 0 ? box->high.x : box->low.x;
    const double z = normal_z * inward > 0 ? box->high.z : box->low.z;
    return (normal_x * (x - a.x) + normal_z * (z - a.z)) * inward < 0;
}

static qg_fixed crop_corner(const qg_tile *tile, uint32_t corner) {
    const qg_fixed at = qg_fixed_corner(tile, corner);
    return (qg_fixed){at.x + tile->x * QG_TILE_SUBCELLS, at.y, at.z + tile->z * QG_TILE_SUBCELLS};
}

/* A convex polygon misses the box if an axis or one of its own edges separates the two. */
static bool crop_keeps_polygon(const crop_box *box, const qg_tile *tile, uint32_t polygon) {
    const uint32_t first = tile->first_corner[polygon], end = tile->first_corner[polygon + 1];
    qg_fixed low = {INT32_MAX, tile->low[polygon], INT32_MAX},
             high = {INT32_MIN, tile->high[polygon], INT32_MIN};
    for (uint32_t corner = first; corner < end; corner++) {
        const uint32_t next = qg_next_corner(tile, polygon, corner);
        const qg_fixed at = crop_corner(tile, corner);
        if (crop_is_outside_edge(box, at, crop_corner(tile, next),
                                 crop_corner(tile, qg_next_corner(tile, polygon, next))))
            return false;
        low = (qg_fixed){qg_min(low.x, at.x), low.y, qg_min(low.z, at.z)};
        high = (qg_fixed){qg_max(high.x, at.x), high.y, qg_max(high.z, at.z)};
    }
    /* A polygon that only touches a side of the box, as those of the next tile may, is outside. */
    return crop_meets(box, (qg_fixed){low.x + 1, low.y, low.z + 1},
                      (qg_fixed){high.x - 1, high.y, high.z - 1});
}

/* Copies the links that are kept, and returns how many there are. */
static uint32_t crop_links(const crop_box *box, const qg_link *links, uint32_t count,
                           qg_link *kept) {
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool is_inside = true;
        for (int side = 0; side < 2; side++)
            is_inside = is_inside && crop_meets(box, links[i].from[side], links[i].from[side]) &&
                        crop_meets(box, links[i].to[side], links[i].to[side]);
        if (is_inside) kept[kept_count++] = links[i];
    }
    return kept_count;
}

/* Returns the doors that a body in the box could touch, with all the contacts.
 * Check `arena` for failure. */
static qg_doors crop_doors(const crop_box *box, const qg_doors *doors, qg_arena *arena) {
    const qg_point low = box->low, high = box->high;
    const crop_box touched = {
        .scale = box->scale,
        .low = {low.x - box->radius, low.y, low.z - box->radius},
        .high = {high.x + box->radius, high.y + box->height, high.z + box->radius}};
    qg_doors kept = {.contacts = doors->contacts};
    for (uint32_t i = 0; i < doors->shapes.count; i++) {
        const qg_door door = doors->shapes.items[i];
        if (crop_meets(&touched, door.low, door.high))
            (void)qg_doors_add(&kept, door, doors->corners.items + door.first_corner, arena);
    }
    return kept;
}

/* Returns a draft with no polygons or links, and room for all those of `tile`. */
static qg_tile_draft crop_empty_draft(const qg_tile_draft *tile, qg_arena *arena) {
    const uint32_t polygons = tile->polygon_count, corners = tile->first_corner[polygons];
    qg_tile_draft draft = {.x = tile->x, .z = tile->z};
    draft.first_corner = QG_ZEROS(arena, uint32_t, polygons + 1);
    draft.first_point = QG_ZEROS(arena, uint32_t, polygons + 1);
    draft.first_triangle = QG_ZEROS(arena, uint32_t, polygons + 1);
    draft.first_gap = QG_ZEROS(arena, uint32_t, polygons + 1);
    draft.gaps = QG_NEW(arena, qg_gap_run, tile->first_gap[polygons]);
    draft.attributes = QG_NEW(arena, qg_attributes, polygons);
    draft.corner_x = QG_NEW(arena, uint16_t, corners);
    draft.corner_z = QG_NEW(arena, uint16_t, corners);
    draft.corner_y = QG_NEW(arena, int32_t, corners);
    draft.across = QG_NEW(arena, uint32_t, corners);
    draft.points = QG_NEW(arena, qg_fixed, tile->first_point[polygons]);
    draft.triangles = QG_NEW(arena, qg_triangle, tile->first_triangle[polygons]);
    draft.links = QG_NEW(arena, qg_link, tile->link_count);
    return draft;
}

/* `new_index` gives each polygon's index in the draft, or QG_OPEN_EDGE if it is not kept. */
static void crop_add_polygon(qg_tile_draft *draft, const qg_tile_draft *tile, uint32_t polygon,
                             const uint32_t *new_index) {
    const uint32_t added = draft->polygon_count++;
    uint32_t corner = draft->first_corner[added], point = draft->first_point[added],
             triangle = draft->first_triangle[added], gap = draft->first_gap[added];
    draft->attributes[added] = tile->attributes[polygon];
    for (uint32_t i = tile->first_corner[polygon]; i < tile->first_corner[polygon + 1];
         i++, corner++) {
        draft->corner_x[corner] = tile->corner_x[i];
        draft->corner_y[corner] = tile->corner_y[i];
        draft->corner_z[corner] = tile->corner_z[i];
        draft->across[corner] =
            tile->across[i] < QG_SEAM ? new_index[tile->across[i]] : tile->across[i];
    }
    for (uint32_t i = tile->first_point[polygon]; i < tile->first_point[polygon + 1]; i++)
        draft->points[point++] = tile->points[i];
    for (uint32_t i = tile->first_triangle[polygon]; i < tile->first_triangle[polygon + 1]; i++)
        draft->triangles[triangle++] = tile->triangles[i];
    for (uint32_t i = tile->first_gap[polygon]; i < tile->first_gap[polygon + 1]; i++)
        draft->gaps[gap++] = tile->gaps[i];
    draft->first_gap[added + 1] = gap;
    draft->first_corner[added + 1] = corner;
    draft->first_point[added + 1] = point;
    draft->first_triangle[added + 1] = triangle;
}

/* Returns the part of a tile that is kept, or NULL if memory runs out. */
static qg_tile *crop_tile(const crop_box *box, const qg_tile_instance *instance,
                          const qg_allocator *allocator) {
    const qg_tile *tile = instance->tile;
    qg_arena scratch = qg_arena_make(allocator, 0);
    const qg_tile_draft whole = qg_tile_unpack(tile, &scratch);
    qg_tile_draft draft = scratch.failed ? whole : crop_empty_draft(&whole, &scratch);
    draft.doors = crop_doors(box, tile->doors, &scratch);
    qg_tile *cropped = NULL;
    uint32_t *new_index = QG_NEW(&scratch, uint32_t, tile->polygon_count);
    if (!scratch.failed) {
        for (uint32_t i = 0, kept = 0; i < tile->polygon_count; i++)
            new_index[i] = qg_instance_is_live(instance, i) && crop_keeps_polygon(box, tile, i)
                               ? kept++
                               : QG_OPEN_EDGE;
        for (uint32_t i = 0; i < tile->polygon_count; i++)
            if (new_index[i] != QG_OPEN_EDGE) crop_add_polygon(&draft, &whole, i, new_index);
        draft.link_count = crop_links(box, tile->links, tile->link_count, draft.links);
        cropped = qg_tile_create(&draft, allocator);
    }
    qg_arena_release(&scratch);
    return cropped;
}

/* Returns the index's section of doors. A mesh from a file of version 1 has none. */
static qg_bytes crop_door_section(const qg_mesh *mesh, const crop_box *box, qg_arena *arena) {
    if (!mesh->knows_doors) return (qg_bytes){0};
    const qg_doors doors = crop_doors(box, &mesh->doors, arena);
    qg_byte_writer out = {.arena = arena};
    const uint32_t start = qg_open_section(&out, QG_DOOR_SECTION);
    qg_put_doors(&out, &doors);
    qg_close_section(&out, start);
    return qg_bytes_of(&out);
}

static qg_status write_cropped(const qg_mesh *mesh, const crop_box *box, qg_archive_writer *writer,
                               qg_error *err) {
    const qg_map *map = &mesh->map;
    qg_byte_writer bytes = {.arena = &writer->memory}, masks = bytes;
    for (uint32_t i = 0; i < map->instance_count; i++) {
        qg_tile *tile = crop_tile(box, &map->instances[i], &writer->memory.allocator);
        if (!tile) return QG_OUT_OF_MEMORY(err);
        qg_status status = QG_OK;
        if (tile->polygon_count > 0) {
            const qg_archive_entry entry = qg_encode_tile(tile, &bytes);
            for (uint32_t piece = 0; piece < entry.piece_count; piece++)
                qg_put_bytes(&masks, &(uint8_t){QG_LIVE}, 1);
            status = qg_archive_writer_add(writer, &entry, bytes.bytes.items, err);
        }
        qg_tile_destroy(tile);
        if (status != QG_OK) return status;
    }
    qg_link *hand_links = QG_NEW(&writer->memory, qg_link, map->hand_link_count);
    const qg_bytes door_section = crop_door_section(mesh, box, &writer->memory);
    if (writer->memory.failed) return QG_OUT_OF_MEMORY(err);
    qg_settings settings = map->settings;
    settings.flags &= ~(uint32_t)QG_KEEP_SPANS;
    const qg_index_data index = {
        .settings = &settings,
        .masks = qg_bytes_of(&masks),
        .optional_sections = door_section,
        .hand_links = hand_links,
        .hand_link_count = crop_links(box, map->hand_links, map->hand_link_count, hand_links)};
    return qg_archive_writer_finish(writer, &index, err);
}

qg_status qg_mesh_save_box(const qg_mesh *mesh, qg_vec3 low, qg_vec3 high, qg_writer *write,
                           void *user, qg_error *err) {
    if (!mesh || !write) return QG_FAIL(err, QG_ERR_ARGUMENT, "mesh or write is NULL");
    if (!(low.x <= high.x && low.y <= high.y && low.z <= high.z))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "low must not be above high on any axis");
    if (mesh->store)
        return QG_FAIL(err, QG_ERR_UNLOADED, "the mesh is open for streaming, and holds no tiles");
    const qg_scale scale = mesh->map.scale;
    const crop_box box = {scale, qg_point_from_metres(scale, low),
                          qg_point_from_metres(scale, high),
                          (double)mesh->map.settings.radius / scale.cell,
                          (double)mesh->map.settings.height / scale.cell};
    qg_archive_writer writer;
    qg_status status = qg_archive_writer_start(&writer, write, user, &mesh->memory.allocator, err);
    if (status == QG_OK) status = write_cropped(mesh, &box, &writer, err);
    qg_archive_writer_release(&writer);
    return status;
}
