/* face_index.h: a bit-set index that finds which of a tile's faces may meet a box, 64 at a time.
 *
 * Each of the three axes is cut into bands. Each band has two sets, at one bit for each face:
 * those that have begun by that band, and those that have not ended before it. So six look-ups
 * and five ANDs leave the candidates, however many bands the faces or the box cover. That is the
 * difference from base/band_index.h, which has two axes and reads every band that is covered. */
#ifndef QG_VOXEL_FACE_INDEX_H
#define QG_VOXEL_FACE_INDEX_H

#include "baker/voxel/tile_input.h"

enum { QG_FACE_BANDS = 32 };

/* The bands of one axis. The outer ones also include all that lies beyond them. */
typedef struct qg_face_axis {
    int32_t origin, last;        /* the first coordinate, and how far from it the last is */
    uint32_t scale;              /* bands in 2^24 steps */
    uint64_t *begun, *not_ended; /* by band, and then word */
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

/* The sets whose intersection is the faces that reach into some bands of each axis. */
typedef struct qg_face_query {
    const uint64_t *sets[6];
} qg_face_query;

/* Returns the query for the bands from `low` to `high`, both included. */
static inline qg_face_query qg_query_face_bands(const qg_face_index *index, const uint32_t low[3],
                                                const uint32_t high[3]) {
    const size_t words = index->words;
    return (qg_face_query){{index->x.begun + high[0] * words, index->x.not_ended + low[0] * words,
                            index->y.begun + high[1] * words, index->y.not_ended + low[1] * words,
                            index->z.begun + high[2] * words, index->z.not_ended + low[2] * words}};
}

/* Returns a bit for each of the faces from 64 * `word` on that a query finds. */
static inline uint64_t qg_faces_found(const qg_face_query *query, size_t word) {
    const uint64_t *const *sets = query->sets;
    return sets[0][word] & sets[1][word] & sets[2][word] & sets[3][word] & sets[4][word] &
           sets[5][word];
}

/* Lists in order the faces whose boxes meet the box from `low` to `high`, and some that only come
 * near it. `faces` must have room for all the input's. Returns how many there are. */
uint32_t qg_faces_near(const qg_tile_input *input, qg_fixed low, qg_fixed high, uint32_t *faces);

#endif
