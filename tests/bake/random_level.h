/* random_level.h: a small, awkward level and settings to bake it with, from a seed. */
#ifndef QG_TEST_RANDOM_LEVEL_H
#define QG_TEST_RANDOM_LEVEL_H

#include "support/scene.h"

enum { LEVEL_SURFACES = 4, LEVEL_VOLUMES = 3, VOLUME_CORNERS = 6, LEVEL_TRIANGLES = 8192 };

typedef struct random_level {
    qg_settings settings;
    qg_scene scene;
    uint8_t surface_of[LEVEL_TRIANGLES];
    uint32_t volume_count;
    qg_volume volumes[LEVEL_VOLUMES];
    float outlines[LEVEL_VOLUMES][2 * VOLUME_CORNERS];
    bool is_far; /* so far out that floats are coarser than the lattice */
} random_level;

/* The level points into itself, so do not move it. Free its scene at the end. */
void random_level_make(random_level *level, uint64_t seed);

/* Pushes the settings to the ends of their ranges, and may add a triangle as tall as the world. */
void random_level_use_extremes(random_level *level, qg_random *random);

qg_input random_level_input(const random_level *level);

/* Moves the level by whole cells. Unless it is far, every vertex snaps just as it did. */
void random_level_shift(random_level *level, int32_t x, int32_t z);

/* Keeps the geometry, but reorders the triangles, rotates their vertices and repeats some. */
void random_level_shuffle(random_level *level, qg_random *random);

#endif
