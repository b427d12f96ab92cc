/* tile_compare.h: comparing two tiles of one place, so that a swap keeps what it does not change.
 */
#ifndef QG_MESH_TILE_COMPARE_H
#define QG_MESH_TILE_COMPARE_H

#include "runtime/mesh/tile.h"

bool qg_same_bytes(qg_bytes a, qg_bytes b);

bool qg_same_polygons(const qg_tile *a, const qg_tile *b);

/* The polygons, the links and the notes. */
bool qg_same_tile(const qg_tile *a, const qg_tile *b);

#endif
