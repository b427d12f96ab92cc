/* probes.h: does a ray along an axis start behind a face, or in front of one? Asked of the
 * triangles themselves, for many rays at once.
 *
 * The first face that a ray meets decides. A front and a back in one place are passed over: they
 * are two solids that touch, or one double-sided sheet. A ray that goes up and out of the level
 * also counts faces: if it leaves more solids than it enters, it began in one, whatever it met
 * first. If the same count holds downward too, that is sure, since a one-sided roof cannot explain
 * it. */
#ifndef QG_VOXEL_PROBES_H
#define QG_VOXEL_PROBES_H

#include "baker/voxel/tile_input.h"
#include "base/arena.h"

enum { QG_UP = 4, QG_PROBE_CELLS = 3 }; /* a fifth direction; how far a level probe reaches */

enum { QG_SURELY_BEHIND = 3 }; /* a verdict that outweighs walls that all say otherwise */

typedef struct qg_probe {
    qg_fixed from; /* in the tile */
    int32_t direction;
    int32_t verdict; /* the result: 1 for behind, -1 for in front, 0 if it met nothing that tells */
} qg_probe;

bool qg_probes_cast(const qg_tile_input *scene, qg_probe *probes, uint32_t count, qg_arena *arena);

#endif
