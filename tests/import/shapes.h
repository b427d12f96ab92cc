/* shapes.h: measures of a level's triangles. */
#ifndef QG_TEST_SHAPES_H
#define QG_TEST_SHAPES_H

#include "import/level.h"
#include "support/testing.h"

/* The area that they cover in plan view. None may face down. */
double upward_area(const level *scene);

/* The box around the vertices, to 0.1 mm. */
void expect_box(const level *scene, qg_vec3 low, qg_vec3 high);

#endif
