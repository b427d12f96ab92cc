/* viewpoint.c: we draw the level's depth, coarsely, from each of a few sides, and count the legs of
 * the path that each side shows. A link's leg counts for more than a walk: it is what the picture
 * is for. */
#include "viewpoint.h"

#include "framing.h"
#include "layer.h"

#define USUAL_AZIMUTH 30.0f
#define CLEARLY_MORE 1.15
#define WALK_WEIGHT 0.3

enum { SIDES = 8, TRIAL_SIZE = 256, SAMPLES_ON_A_LEG = 8 };

static bool is_seen(const layer *trial, vector point) {
    const vector spot = to_screen(&trial->eye, point);
    if (!(spot.x >= 0 && spot.y >= 0 && spot.x < trial->width && spot.y < trial->height))
        return false;
    return spot.z - 1 <= trial->depth[(size_t)spot.y * (size_t)trial->width + (size_t)spot.x];
}

/* The samples are taken at the body's knees, clear of the ground. */
static double share_seen(const layer *trial, const picture_subject *subject, size_t leg) {
    const vector knees = {0, subject->settings->height / 4, 0};
    const qg_vec3 *ends = &subject->path->points[leg];
    qg_crossing crossing = QG_CROSSING_INIT;
    const bool is_link = qg_path_crossing(subject->query, leg, &crossing);
    int seen = 0;
    for (int i = 0; i < SAMPLES_ON_A_LEG; i++) {
        const float along = ((float)i + 0.5f) / SAMPLES_ON_A_LEG;
        const vector feet = is_link ? vector_of(qg_crossing_position(&crossing, along))
                                    : between(vector_of(ends[0]), vector_of(ends[1]), along);
        seen += is_seen(trial, plus(feet, knees));
    }
    return (double)seen / SAMPLES_ON_A_LEG;
}

static double score_of(camera eye, const picture_subject *subject, const box *bounds) {
    if (!frame_camera(&eye, subject, bounds, &(box){{0, 0, 0}, {TRIAL_SIZE, TRIAL_SIZE, 0}}))
        return 0;
    layer trial = layer_create(&eye, TRIAL_SIZE, TRIAL_SIZE);
    visit_level(subject->scene, bounds, layer_add_triangle, &trial);
    double score = 0;
    for (size_t leg = 0; leg + 1 < subject->path->point_count; leg++)
        score += share_seen(&trial, subject, leg) *
                 (subject->path->moves[leg] == QG_MOVE_WALK ? WALK_WEIGHT : 1);
    layer_free(&trial);
    return score;
}

float choose_azimuth(const picture_subject *subject, const box *bounds, float elevation) {
    float best = USUAL_AZIMUTH;
    if (!subject->path) return best;
    double to_beat = CLEARLY_MORE * score_of(camera_facing(best, elevation), subject, bounds);
    for (int side = 1; side < SIDES; side++) {
        const float azimuth = USUAL_AZIMUTH + 360.0f * (float)side / SIDES;
        const double score = score_of(camera_facing(azimuth, elevation), subject, bounds);
        if (score <= to_beat) continue;
        to_beat = score;
        best = azimuth;
    }
    return best;
}
