/* placing.c: an up axis is turned to Y, never mirrored, so faces keep their winding. The sums are
 * doubles, rounded once, so 150 units of 0.01 m are the float that 1.5 is. */
#include "placing.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

placement placement_of_frame(file_frame given, file_frame own) {
    const int up = given.up ? given.up : own.up;
    const double unit = given.unit > 0 ? given.unit : own.unit;
    const double u = unit > 0 ? unit : 1, s = up < 0 ? -u : u;
    if (abs(up) == UP_X) return (placement){{{0, -s, 0, 0}, {s, 0, 0, 0}, {0, 0, u, 0}}};
    if (abs(up) == UP_Z) return (placement){{{u, 0, 0, 0}, {0, 0, s, 0}, {0, -s, 0, 0}}};
    return (placement){{{u, 0, 0, 0}, {0, s, 0, 0}, {0, 0, s, 0}}};
}

placement placement_within(const placement *outer, const placement *inner) {
    placement both = {0};
    for (size_t row = 0; row < 3; row++) {
        both.rows[row][3] = outer->rows[row][3];
        for (size_t column = 0; column < 4; column++)
            for (size_t k = 0; k < 3; k++)
                both.rows[row][column] += outer->rows[row][k] * inner->rows[k][column];
    }
    return both;
}

bool placement_mirrors(const placement *place) {
    const double *a = place->rows[0], *b = place->rows[1], *c = place->rows[2];
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
}

bool place_point(const placement *place, float point[3]) {
    const double x = point[0], y = point[1], z = point[2];
    for (size_t axis = 0; axis < 3; axis++) {
        const double *row = place->rows[axis];
        const double placed = row[0] * x + row[1] * y + row[2] * z + row[3];
        if (!(fabs(placed) <= FLT_MAX)) return false;
        point[axis] = (float)placed;
    }
    return true;
}
