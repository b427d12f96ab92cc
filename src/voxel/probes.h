/* probes.h: does a short ray along an axis meet the front of a face, or the back? Asked of the
 * triangles themselves, for many rays at once. */
#ifndef QG_PROBES_H
#define QG_PROBES_H

#include "base/arena.h"
#include "voxel/scenery.h"

enum { QG_UP = 4, QG_PROBE_CELLS = 3 }; /* a fifth direction; how far a level probe reaches */

enum { QG_PROBE_HITS = 6 };

/* The nearest few distances at which a probe met one side of a face, in order and without repeats.
 */
typedef struct qg_hits {
    int32_t count;
    double at[QG_PROBE_HITS];
} qg_hits;

typedef struct qg_probe {
    qg_fixed from; /* in the tile */
    int32_t direction;
    double length;       /* in fixed-point steps */
    qg_hits front, back; /* start them empty */
} qg_probe;

bool qg_probes_cast(const qg_scenery *scene, qg_probe *probes, uint32_t count, qg_arena *arena);

/* 1 if the first face met is seen from behind, -1 if from the front, 0 if there is none. A front
 * and a back in one place are passed over: they are two solids that touch, or one double-sided
 * sheet. */
int qg_probe_verdict(const qg_probe *probe);

#endif
