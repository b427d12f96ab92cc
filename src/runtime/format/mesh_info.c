/* mesh_info.c: adds up a mesh's statistics. Sealed and pruned polygons are counted separately,
 * and add nothing to the area or the bounding box. */
#include "runtime/format/mesh_info.h"

#include "base/error.h"
#include "runtime/format/format.h"

enum { INFO_SIZE_V1 = 368 };

qg_mesh_info qg_mesh_info_start(const qg_settings *settings) {
    return (qg_mesh_info){.format_version = QG_FORMAT_VERSION,
                          .low = {HUGE_VALF, HUGE_VALF, HUGE_VALF},
                          .high = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF},
                          .tile_size = QG_TILE_CELLS * qg_scale_of(settings).cell};
}

void qg_mesh_info_add_point(qg_vec3 p, qg_mesh_info *info) {
    info->low =
        (qg_vec3){fminf(info->low.x, p.x), fminf(info->low.y, p.y), fminf(info->low.z, p.z)};
    info->high =
        (qg_vec3){fmaxf(info->high.x, p.x), fmaxf(info->high.y, p.y), fmaxf(info->high.z, p.z)};
}

void qg_mesh_info_add_links(const qg_link *links, const uint8_t *joined, uint32_t count,
                            qg_mesh_info *info) {
    for (uint32_t i = 0; i < count; i++) {
        info->links += joined[i];
        info->links_by_kind[links[i].kind] += joined[i];
    }
}

void qg_mesh_info_add_instance(const qg_map *map, const qg_tile_instance *instance,
                               qg_mesh_info *info) {
    const qg_tile *tile = instance->tile;
    const double subcell = map->scale.cell * QG_SUBCELL;
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        const uint8_t mask = instance->mask[tile->piece[p]];
        info->sealed_polygons += mask == QG_SEALED;
        info->pruned_polygons += mask == QG_PRUNED;
        if (mask != QG_LIVE) continue;
        info->polygons++;
        info->area += qg_tile_area2(tile, p) * subcell * subcell / 2;
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
            /* The surface can rise or dip between the corners, so use its whole range of
             * heights. */
            qg_point at = qg_corner_point(map, tile, c);
            at.y = tile->low[p] * map->scale.height_unit;
            qg_mesh_info_add_point(qg_point_to_metres(map->scale, at), info);
            at.y = tile->high[p] * map->scale.height_unit;
            qg_mesh_info_add_point(qg_point_to_metres(map->scale, at), info);
        }
    }
    qg_mesh_info_add_links(tile->links, instance->joined, tile->link_count, info);
}

qg_status qg_mesh_info_finish(qg_mesh_info full, qg_mesh_info *info, qg_error *err) {
    /* An empty mesh reports a box of zeros. */
    if (full.low.x > full.high.x) full.low = full.high = (qg_vec3){0, 0, 0};
    return qg_write_struct(info, &full, sizeof full, INFO_SIZE_V1, "info", err);
}
