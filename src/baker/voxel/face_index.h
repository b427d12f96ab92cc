/* face_index.h: a bit-set index that finds which of a tile's faces may meet a box, 64 at a time.
 *
 * Each of the three axes is cut into bands, and each band has the set of faces that reach into it,
 * at one bit for each face. A probe is in one band of at least two axes, so the AND of two or three
 * sets leaves its candidates. base/band_index.h has the same idea for two axes and few items. */
#ifndef QG_VOXEL_FACE_INDEX_H
#define QG_VOXEL_FACE_INDEX_H

#include "baker/voxel/tile_input.h"

enum { QG_FACE_BANDS = 32 };

/* The bands of one axis. The outer ones also include all that lies beyond them. */
typedef struct qg_face_axis {
    int32_t origin, last; /* the first coordinate, and how far from it the last is */
    uint32_t scale;       /* bands in 2^24 steps */
    uint64_t *sets;       /* by band, and then word */
} qg_face_axis;

typedef struct qg_face_index {
    uint32_t words; /* in each set */
    qg_face_axis x, y, z;
} qg_face_index;

/* Makes an index of the input's faces, and gives it to the input. Returns false if memory runs
 * out. */
bool qg_index_faces(qg_tile_input *input, const qg_bake_config *config, qg_arena *arena);

static inline uint32_t qg_face_band(const qg_face_axis *axis, int32_t coordinate) {
    return (uint32_t)qg_min(qg_max(coordinate - axis->origin, 0), axis->last) * axis->scale >> 24;
}

/* Returns a bit for each band that has any of the coordinates from `low` to `high`. */
static inline uint32_t qg_face_bands(const qg_face_axis *axis, int32_t low, int32_t high) {
    return (2U << qg_face_band(axis, high)) - (1U << qg_face_band(axis, low));
}

/* Some bands of each axis, as a bit for each. There is at least one of each. */
typedef struct qg_band_box {
    uint32_t x, y, z;
} qg_band_box;

enum { QG_FACE_QUERY_SETS = 3 };

/* Returns the set of faces that reach into one of the box's bands on each axis. `room` must have
 * the words of QG_FACE_QUERY_SETS sets, and the result is in it. */
const uint64_t *qg_faces_in_bands(const qg_face_index *index, qg_band_box box, uint64_t *room);

/* Lists in order the faces whose boxes meet the box from `low` to `high`, and some that only come
 * near it. `faces` must have room for all the input's. Returns how many there are. */
uint32_t qg_faces_near(const qg_tile_input *input, qg_fixed low, qg_fixed high, uint64_t *room,
                       uint32_t *faces);

#endif
