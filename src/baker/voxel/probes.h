/* probes.h: rays that ask whether a point is inside a solid, for sealing (enclosures.h).
 *
 * A probe is a ray along an axis, cast at the level's own triangles, because spans do not record
 * which way a face looks. The first face that it meets decides: its back means inside, and its
 * front means outside. A front and a back in the same place are skipped, since they are two
 * solids that touch, or one double-sided surface.
 *
 * The first face can mislead where solids overlap. Below, p is inside A, but going up it first
 * meets the front of B. So an upward probe also counts all its hits, as for a winding number: if
 * it leaves more solids than it enters, it began inside one.
 *
 *      +-----------+
 *      |   +---+   |      From p upward: enters B, leaves B, leaves A.
 *      |   | B |   |      Two backs and one front, so p is inside.
 *      |   +---+   |
 *      | A   p     |
 *      +-----------+
 *
 * A one-sided roof gives that count too. But if the count downward also says inside, a roof
 * cannot explain it, and the probe scores QG_SURELY_INSIDE. */
#ifndef QG_VOXEL_PROBES_H
#define QG_VOXEL_PROBES_H

#include "baker/voxel/tile_input.h"
#include "base/arena.h"

/* QG_UP is a fifth direction. A probe at a wall reaches QG_PROBE_CELLS cells. */
enum { QG_UP = 4, QG_PROBE_CELLS = 3 };

/* This score is large enough to outweigh walls that are mostly seen from the front. */
enum { QG_SURELY_INSIDE = 3 };

typedef struct qg_probe {
    qg_fixed from; /* from the world's origin; it must lie in the tile */
    int32_t direction;
    int32_t cells; /* how far a horizontal probe reaches; it must stay on the tile's grid */
    int32_t score; /* the result: 1 or QG_SURELY_INSIDE for inside, -1 for outside, 0 if unknown */
} qg_probe;

/* Casts all the probes at a tile's faces, and sets the score of each. The result does not depend
 * on the faces' order, or on repeated faces. Returns false if memory runs out. */
bool qg_probes_cast(const qg_tile_input *input, qg_probe *probes, uint32_t count, qg_arena *arena);

#endif
