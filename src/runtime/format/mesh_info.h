/* mesh_info.h: adds up the statistics in a qg_mesh_info one tile at a time, so that the same
 * code serves a loaded mesh and a file that is read in blocks. */
#ifndef QG_FORMAT_MESH_INFO_H
#define QG_FORMAT_MESH_INFO_H

#include "runtime/mesh/map.h"

/* Returns the statistics of an empty mesh. */
qg_mesh_info qg_mesh_info_start(const qg_settings *settings);

/* Adds a tile instance's polygons and links. The caller counts islands, tiles and bytes. */
void qg_mesh_info_add_instance(const qg_map *map, const qg_tile_instance *instance,
                               qg_mesh_info *info);

/* Adds the links that have arcs, which are those whose entry in `joined` is 1. */
void qg_mesh_info_add_links(const qg_link *links, const uint8_t *joined, uint32_t count,
                            qg_mesh_info *info);

/* Grows the bounding box to include a point. */
void qg_mesh_info_add_point(qg_vec3 p, qg_mesh_info *info);

/* Copies the statistics to the user's struct, and fails as qg_write_struct() does. */
qg_status qg_mesh_info_finish(qg_mesh_info full, qg_mesh_info *info, qg_error *err);

#endif
