/* picker.h: picks a trip that shows off a mesh.
 *
 * We call the largest island the street. Trips are tried from open places on it and from roofs, far
 * apart, to high places off it. Each path is scored for the kinds of move that it uses, for leaps
 * from roof to roof, for how high and how far it goes, and for how much of it a picture would show.
 * Paths are the shortest, since at the usual costs a character keeps to the street. No choice is
 * random, so one mesh always gives one trip. */
#ifndef DEMO_PICKER_H
#define DEMO_PICKER_H

#include "import/level.h"
#include "picture/visibility.h"

/* Degrees. The picture must be told to look from here; its elevation is the default. */
#define DEMO_AZIMUTH 30.0

typedef struct trip {
    qg_vec3 start, goal;
    double score; /* 0 if the mesh has no floor */
    int links;    /* on its path, under the default filter; 0 if no trip needs one */
    box frame;    /* what its picture should show: the level, or the middle of a large one */
} trip;

/* `scene` is the level that the picture will show; it may be empty. */
qg_status pick_trip(const qg_mesh *mesh, const level *scene, trip *picked, qg_error *err);

/* Tests what the demo's picture of `bounds` would show. Both the mesh and the level, which may be
 * empty, hide what is behind them. Free the result's `occluders` with gbuffer_free(). */
visibility_test demo_visibility(const qg_world *world, const level *scene, const box *bounds);

#endif
