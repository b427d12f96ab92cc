/* tile_compare.h: compares two tiles that have the same position, so that replacing one by the
 * other can keep whatever does not change. */
#ifndef QG_MESH_TILE_COMPARE_H
#define QG_MESH_TILE_COMPARE_H

#include "runtime/mesh/tile.h"

/* Returns whether two views have the same size and contents. */
bool qg_same_bytes(qg_bytes a, qg_bytes b);

/* Returns whether two tiles have the same polygons, attributes, heights, edge gaps and doors. */
bool qg_same_polygons(const qg_tile *a, const qg_tile *b);

/* Returns whether a tile's links are the `count` that are given. */
bool qg_has_links(const qg_tile *tile, const qg_link *links, uint32_t count);

/* Returns whether two tiles have the same polygons, links and optional sections. */
bool qg_same_tile(const qg_tile *a, const qg_tile *b);

#endif
