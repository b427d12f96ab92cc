/* transform.c: a file's up axis is rotated onto Y, never mirrored, so faces keep their winding. The
 * arithmetic is in doubles and is rounded to a float once, so that 150 units of 0.01 m give exactly
 * 1.5. */
#include "transform.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

affine_transform transform_of_frame(file_frame given, file_frame own) {
    const int up = given.up ? given.up : own.up;
    const double unit = given.unit > 0 ? given.unit : own.unit;
    const double u = unit > 0 ? unit : 1, s = up < 0 ? -u : u;
    if (abs(up) == UP_X) return (affine_transform){{{0, -s, 0, 0}, {s, 0, 0, 0}, {0, 0, u, 0}}};
    if (abs(up) == UP_Z) return (affine_transform){{{u, 0, 0, 0}, {0, 0, s, 0}, {0, -s, 0, 0}}};
    return (affine_transform){{{u, 0, 0, 0}, {0, s, 0, 0}, {0, 0, s, 0}}};
}

affine_transform transform_compose(const affine_transform *outer, const affine_transform *inner) {
    affine_transform both = {0};
    for (size_t row = 0; row < 3; row++) {
        both.rows[row][3] = outer->rows[row][3];
        for (size_t column = 0; column < 4; column++)
            for (size_t k = 0; k < 3; k++)
                both.rows[row][column] += outer->rows[row][k] * inner->rows[k][column];
    }
    return both;
}

/* A transform mirrors if its determinant is negative. */
bool transform_is_mirror(const affine_transform *matrix) {
    const double *a = matrix->rows[0], *b = matrix->rows[1], *c = matrix->rows[2];
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
}

bool transform_point(const affine_transform *matrix, float point[3]) {
    const double x = point[0], y = point[1], z = point[2];
    for (size_t axis = 0; axis < 3; axis++) {
        const double *row = matrix->rows[axis];
        const double result = row[0] * x + row[1] * y + row[2] * z + row[3];
        if (!(fabs(result) <= FLT_MAX)) return false;
        point[axis] = (float)result;
    }
    return true;
}
