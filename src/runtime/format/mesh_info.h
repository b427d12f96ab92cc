/* mesh_info.h: adding up the figures of a qg_mesh_info, a tile at a time. */
#ifndef QG_FORMAT_MESH_INFO_H
#define QG_FORMAT_MESH_INFO_H

#include "runtime/mesh/map.h"

/* The figures of a mesh with nothing in it. */
qg_mesh_info qg_count_start(const qg_settings *settings);

/* Adds a tile instance's polygons and joined links. Islands, tiles and bytes are the caller's to
 * count. */
void qg_count_instance(const qg_map *map, const qg_tile_instance *instance, qg_mesh_info *info);
void qg_count_links(const qg_link *links, const uint8_t *joined, uint32_t count,
                    qg_mesh_info *info);
void qg_count_point(qg_vec3 p, qg_mesh_info *info); /* widens the box */

/* Copies the figures to the user's struct. */
qg_status qg_count_finish(qg_mesh_info full, qg_mesh_info *info, qg_error *err);

#endif
