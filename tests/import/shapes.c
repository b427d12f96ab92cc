#include "shapes.h"

#include <math.h>

double upward_area(const level *scene) {
    double sum = 0;
    for (size_t t = 0; t < scene->triangle_count; t++) {
        const float *p[3];
        for (size_t i = 0; i < 3; i++)
            p[i] = &scene->vertices[3 * (size_t)scene->triangles[3 * t + i]];
        const double twice = ((double)p[1][2] - p[0][2]) * ((double)p[2][0] - p[0][0]) -
                             ((double)p[1][0] - p[0][0]) * ((double)p[2][2] - p[0][2]);
        assert_true(twice >= 0);
        sum += twice / 2;
    }
    return sum;
}

void expect_box(const level *scene, qg_vec3 low, qg_vec3 high) {
    const float wanted[3][2] = {{low.x, high.x}, {low.y, high.y}, {low.z, high.z}};
    for (size_t axis = 0; axis < 3; axis++) {
        float least = INFINITY, most = -INFINITY;
        for (size_t i = 0; i < scene->vertex_count; i++) {
            least = fminf(least, scene->vertices[3 * i + axis]);
            most = fmaxf(most, scene->vertices[3 * i + axis]);
        }
        assert_near(least, wanted[axis][0], 1e-4);
        assert_near(most, wanted[axis][1], 1e-4);
    }
}
