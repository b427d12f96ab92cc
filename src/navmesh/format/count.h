/* count.h: adding up the figures of a qg_mesh_info, a tile at a time. */
#ifndef QG_COUNT_H
#define QG_COUNT_H

#include "navmesh/map.h"

/* The figures of a mesh with nothing in it. */
qg_mesh_info qg_count_start(const qg_settings *settings);

/* Adds a site's polygons and joined links. Islands, tiles and bytes are the caller's to count. */
void qg_count_site(const qg_map *map, const qg_site *site, qg_mesh_info *info);
void qg_count_links(const qg_link *links, const uint8_t *joined, uint32_t count,
                    qg_mesh_info *info);
void qg_count_point(qg_vec3 p, qg_mesh_info *info); /* widens the box */

/* Copies the figures to the user's struct. */
qg_status qg_count_finish(qg_mesh_info full, qg_mesh_info *info, qg_error *err);

#endif
