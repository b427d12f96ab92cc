/* survey.h: the places on a mesh where a trip might start or end. */
#ifndef DEMO_SURVEY_H
#define DEMO_SURVEY_H

#include "qinggong/world.h"

/* The middle of a polygon. */
typedef struct spot {
    qg_vec3 at;
    uint32_t island;
    float area, island_area; /* square metres, in plan view */
    bool pitched;            /* it slopes, as a roof does */
} spot;

/* One spot for each polygon, in the world's order, as an stb_ds array. */
spot *survey(const qg_world *world);

/* At most `count` of the spots, far apart: the first, and then again and again the one farthest
 * from all those chosen. Frees `spots`, and returns a new stb_ds array. */
spot *spread_out(spot *spots, size_t count);

#endif
