/* Occlusion queries: would a picture show this point, or this leg of a path? They are answered from
 * a coarse depth buffer, so that many views or paths can be compared before one is drawn. */
#ifndef QINGGONG_PICTURE_VISIBILITY_H
#define QINGGONG_PICTURE_VISIBILITY_H

#include "rasterizer.h"

#include <qinggong/query.h>

typedef struct visibility_test {
    gbuffer occluders; /* the caller draws them, and frees the buffer */
    double lift; /* metres above the feet at which to test, so that the ground hides nothing */
    double depth_bias; /* samples by which a point may lie behind a surface and still be visible */
} visibility_test;

/** True if a character with its feet at this point can be seen. */
bool is_visible(const visibility_test *test, vector feet);

/** The visible share, from 0 to 1, of one leg of the path that `query` found last. */
double visible_share_of_leg(const visibility_test *test, qg_query *query, const qg_path *path,
                            size_t leg);

#endif
