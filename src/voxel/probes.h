/* probes.h: does a short ray along an axis meet the front of a face, or the back? Asked of the
 * triangles themselves, for many rays at once. */
#ifndef QG_PROBES_H
#define QG_PROBES_H

#include "base/arena.h"
#include "voxel/scenery.h"

enum { QG_UP = 4, QG_PROBE_CELLS = 3 }; /* a fifth direction; how far a level probe reaches */

typedef struct qg_probe {
    qg_fixed from; /* in the tile */
    int32_t direction;
    double length;      /* in fixed-point steps */
    double front, back; /* distances to the nearest of each; start them at HUGE_VAL */
} qg_probe;

bool qg_probes_cast(const qg_scenery *scene, qg_probe *probes, uint32_t count, qg_arena *arena);

/* 1 for a back face, -1 for a front face, 0 for neither, or for both in one place. */
int qg_probe_verdict(const qg_probe *probe);

#endif
