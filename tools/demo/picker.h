/* picker.h: picks a trip that shows off a mesh.
 *
 * The street is the largest island. Trips are tried from a few places on it, far apart, to high
 * places off it, and each path is scored: most for how many kinds of move it uses, then for how
 * high and how far it goes. No choice is random, so one mesh always gives one trip. */
#ifndef DEMO_PICKER_H
#define DEMO_PICKER_H

#include "qinggong/query.h"

typedef struct trip {
    qg_vec3 start, goal;
    double score; /* 0 if the mesh has no floor */
    int links;    /* on its path, under the default filter; 0 if no trip needs one */
} trip;

qg_status pick_trip(const qg_mesh *mesh, trip *picked, qg_error *err);

#endif
