/* visibility.c: a point is projected to the screen, and is visible if the depth buffer holds
 * nothing nearer there. A leg of a path is tested at a few evenly spaced points. */
#include "visibility.h"

enum { SAMPLES_PER_LEG = 8 };

bool is_visible(const visibility_test *test, vector feet) {
    const gbuffer *buffer = &test->occluders;
    const vector p = to_screen(&buffer->eye, plus(feet, (vector){0, test->lift, 0}));
    if (!(p.x >= 0 && p.y >= 0 && p.x < buffer->width && p.y < buffer->height)) return false;
    return p.z - test->depth_bias <= buffer->depth[gbuffer_index(buffer, (int)p.x, (int)p.y)];
}

double visible_share_of_leg(const visibility_test *test, qg_query *query, const qg_path *path,
                            size_t leg) {
    const qg_vec3 *ends = &path->points[leg];
    qg_crossing crossing = QG_CROSSING_INIT;
    const bool is_link = qg_path_crossing(query, leg, &crossing);
    int visible = 0;
    for (int i = 0; i < SAMPLES_PER_LEG; i++) {
        /* A link is sampled along its track, and a walk along the straight line between its ends.
         */
        const float along = ((float)i + 0.5f) / SAMPLES_PER_LEG;
        const vector feet = is_link ? vector_of(qg_crossing_position(&crossing, along))
                                    : lerp(vector_of(ends[0]), vector_of(ends[1]), along);
        visible += is_visible(test, feet);
    }
    return (double)visible / SAMPLES_PER_LEG;
}
