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
 * cannot explain it, and the probe scores QG_SURELY_INSIDE.
 *
 * A tree's crown is many sheets, some one-sided and some double-sided, and the one-sided ones give
 * any count. So a probe that scores 1 is also noted as under a leaf if it first meets a sloping
 * triangle that is listed with both windings, and there are open sheets along its line. */
#ifndef QG_VOXEL_PROBES_H
#define QG_VOXEL_PROBES_H

#include "baker/voxel/tile_input.h"
#include "base/arena.h"

enum { QG_UP = 4 }; /* a fifth direction */

/* This score is large enough to outweigh walls that are mostly seen from the front. */
enum { QG_SURELY_INSIDE = 3 };

typedef struct qg_probe {
    qg_fixed from; /* from the world's origin; it must lie on the tile's grid */
    int32_t direction;
    int32_t cells; /* how far a horizontal probe reaches; it must stay on the tile's grid */
} qg_probe;

/* The memory that probes use, one after another. */
typedef struct qg_prober {
    const qg_tile_input *input;
    qg_arena *arena;
    uint32_t *near; /* room for the index of each listed face */
    uint64_t *sets; /* room for a query of the face index */
    qg_face_list unlisted;
    qg_key_list hits;
    uint32_t *mesh_of;    /* by listed face: its connected mesh; NULL until it is needed */
    int32_t under_leaves; /* how many probes have been under a leaf; the caller may reset it */
} qg_prober;

/* Makes a prober. If memory runs out, now or later, `arena` is marked as failed. */
qg_prober qg_prober_make(const qg_tile_input *input, qg_arena *arena);

/* Casts a probe at a tile's faces, and returns its score: 1 or QG_SURELY_INSIDE for inside, -1 for
 * outside, and 0 if unknown. That does not depend on the faces' order, or on repeated faces. */
int32_t qg_probe_cast(qg_prober *prober, qg_probe probe);

/* Returns true if a horizontal probe enters a solid that pokes into the one in which it started:
 * before it leaves that solid again, it leaves another that it never entered. A solid is here a
 * connected mesh of the listed faces. The walls of a room that stands in a shell do not poke out.
 *
 *      +------------+            +-----------------+
 *      |  p    +----|--+         |  p    +--+      |       From p, both rays meet a front and then
 *      |       +----|--+         |       +--+      |       two backs. Only on the left is the last
 *      +------------+            +-----------------+       back of the same mesh as the front.  */
bool qg_probe_meets_intruder(qg_prober *prober, qg_probe probe);

#endif
