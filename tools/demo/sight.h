/* sight.h: which places a picture shows, by a coarse depth buffer. */
#ifndef DEMO_SIGHT_H
#define DEMO_SIGHT_H

#include "picture/camera.h"
#include "picture/triangles.h"

/* Degrees. The picture must be told to look from here; its elevation is the default. */
#define SIGHT_AZIMUTH 30.0

typedef struct sight {
    camera eye;
    float *depths; /* of the nearest surface, in screen units */
} sight;

/* Both the mesh and the level, which may be empty, hide what is behind them within `bounds`. */
sight sight_make(const qg_world *world, const level *scene, const box *bounds);
void sight_free(sight *view);

/* True if a character with its feet here can be seen. */
bool sight_shows(const sight *view, qg_vec3 feet);

#endif
