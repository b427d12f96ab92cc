/* viewpoint.c chooses the side from which a path is seen best. The level is drawn into a small
 * depth buffer from each of eight sides, and each side is scored by how much of the path it shows.
 * A link counts for more than a walk, because the links are what the picture is meant to show. */
#include "viewpoint.h"

#include "framing.h"
#include "visibility.h"

#define DEFAULT_AZIMUTH 30.0f
#define REQUIRED_GAIN 1.15 /* another side must beat the default by this factor */
#define WALK_WEIGHT 0.3

enum { SIDES = 8, TRIAL_SIZE = 256 };

static double score_of(camera eye, const picture_subject *subject, const box *bounds) {
    if (!frame_camera(&eye, subject, bounds, &(box){{0, 0, 0}, {TRIAL_SIZE, TRIAL_SIZE, 0}}))
        return 0;
    visibility_test test = {.occluders = gbuffer_create(&eye, TRIAL_SIZE, TRIAL_SIZE),
                            .lift = subject->settings->height / 4,
                            .depth_bias = 1};
    visit_level(subject->scene, bounds, gbuffer_add_triangle, &test.occluders);
    double score = 0;
    for (size_t leg = 0; leg + 1 < subject->path->point_count; leg++)
        score += visible_share_of_leg(&test, subject->query, subject->path, leg) *
                 (subject->path->moves[leg] == QG_MOVE_WALK ? WALK_WEIGHT : 1);
    gbuffer_free(&test.occluders);
    return score;
}

float choose_azimuth(const picture_subject *subject, const box *bounds, float elevation) {
    float best = DEFAULT_AZIMUTH;
    if (!subject->path) return best;
    double to_beat = REQUIRED_GAIN * score_of(camera_facing(best, elevation), subject, bounds);
    for (int side = 1; side < SIDES; side++) {
        const float azimuth = DEFAULT_AZIMUTH + 360.0f * (float)side / SIDES;
        const double score = score_of(camera_facing(azimuth, elevation), subject, bounds);
        if (score <= to_beat) continue;
        to_beat = score;
        best = azimuth;
    }
    return best;
}
