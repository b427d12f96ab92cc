/* back_face_samples.h: are an enclosure's ceiling and walls seen from behind? Probes go out from an
 * even sample of its cells, and each votes for the share of the enclosure that it stands for. */
#ifndef QG_VOXEL_BACK_FACE_SAMPLES_H
#define QG_VOXEL_BACK_FACE_SAMPLES_H

#include "baker/voxel/enclosures.h"

/* What is beside a gap, in one byte: a bit for each direction that is a wall, and above those the
 * number of openings. */
enum { QG_WALL_BITS = 15, QG_OPENING = 16 };

/* A tile's roofed gaps, as enclosures.c finds them. */
typedef struct qg_cavities {
    const qg_tile_input *scene;
    const qg_floor *floor;
    const qg_gaps *gaps;
    qg_arena *arena;
    uint32_t
        *label; /* by slot: a parent, as in union_find.h, and in the end an enclosure; or QG_NONE */
    uint8_t *sides;               /* by gap */
    bool has_roof[QG_TILE_CELLS]; /* by row */
    qg_index_list areas;          /* by enclosure, in cells */
    qg_index_list edge;           /* in order, the roofed gaps that have a wall or an opening */
} qg_cavities;

/* Fills in the votes of enclosures that have been measured. False if memory runs out, or has. */
bool qg_take_votes(const qg_cavities *cavities, qg_enclosures *enclosures);

#endif
