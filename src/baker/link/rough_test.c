/* rough_test.c: tests a long move at a few points of its way, to say if it is worth a sweep. */
#include "baker/link/rough_test.h"

#include "baker/link/curves.h"

/* Dilated solids are at least a body wide, so points this far apart miss few. */
static double rough_stride(const qg_link_context *context) {
    return 2 * context->config->radius + 1;
}

/* Returns the top of what blocks the feet at height `y` and `distance` along a line, or of what is
 * below them. Heights are in cells. */
static inline double top_along(const qg_link_context *context, qg_point from, qg_point direction,
                               double distance, double y) {
    return qg_extents_top(qg_blocked_near(context, qg_moved(from, direction, distance)),
                          qg_height_units(context, y)) *
           context->config->scale.height_unit;
}

/* The tracks that the rough test has not yet ruled out. */
typedef struct rough_tracks {
    qg_point from, to, direction;
    double length;
    qg_move_fit fit;
    qg_glide glide;
    qg_range level;
} rough_tracks;

/* Rules out the tracks that one point blocks, and returns whether any is left. */
static inline bool pass_point(const qg_link_context *context, rough_tracks *t, double distance) {
    const double s = distance / t->length;
    if (t->fit.tracks & QG_LINK_GLIDE) {
        const double y = qg_glide_height(t->glide, s);
        return top_along(context, t->from, t->direction, distance, y) <=
               y + context->config->abilities.step / 2;
    }
    if (t->fit.tracks & QG_LINK_PARABOLA) {
        const double line = qg_mix(t->from.y, t->to.y, s), weight = qg_bulge_weight(s),
                     y = line + t->fit.bulge.low * weight;
        const double top = top_along(context, t->from, t->direction, distance, y);
        if (top > y) t->fit.bulge.low = (top - line) / weight;
        if (t->fit.bulge.low > t->fit.bulge.high) t->fit.tracks &= ~(uint32_t)QG_LINK_PARABOLA;
    }
    if (t->fit.tracks & QG_FIT_LEVEL) {
        t->level.low = qg_fmax(t->level.low,
                               top_along(context, t->from, t->direction, distance, t->level.low));
        if (t->level.low > t->level.high) t->fit.tracks &= ~(uint32_t)QG_FIT_LEVEL;
    }
    return t->fit.tracks != 0;
}

/* Near the ends the feet may sink into a slope, so the test keeps this far from them. */
static double rough_margin(const qg_link_context *context) {
    return context->config->radius + 1.5;
}

/* Starts from the tracks that the move has in empty air, and tests them at one distance. */
static bool start_rough_test(const qg_link_context *context, const qg_link_move *move,
                             qg_point from, qg_point to, double distance, rough_tracks *t) {
    const double length = qg_plan_distance(from, to), up = to.y - from.y;
    const qg_way empty_air = qg_way_in_empty_air(length, up);
    const qg_move_fit fit = move->type->fit(&move->limits, &empty_air);
    if (!fit.tracks || length == 0) return false;
    *t = (rough_tracks){
        from, to,           {(to.x - from.x) / length, 0, (to.z - from.z) / length}, length,
        fit,  {0, 0, 0, 0}, {qg_fmax(from.y, to.y), from.y + move->envelope.up}};
    if (fit.tracks & QG_LINK_GLIDE) {
        t->glide = qg_glide_of(context, from.y, move->limits.rise, to.y, length);
        if (t->glide.hop == 0) return false;
    }
    return distance < rough_margin(context) || distance > length - rough_margin(context) ||
           pass_point(context, t, distance);
}

bool qg_may_be_clear(const qg_link_context *context, const qg_link_move *move, qg_point from,
                     qg_point to, double *stopped) {
    rough_tracks t;
    if (!start_rough_test(context, move, from, to, *stopped, &t)) return false;
    const double near = rough_margin(context), last = t.length - near;
    if (last > near && !pass_point(context, &t, last)) return false;
    /* If the arc has had to rise, it may now meet a ceiling that it passed under. */
    const double stride = rough_stride(context);
    double before = -1;
    for (int pass = 0; pass < 2 && before != t.fit.bulge.low; pass++) {
        before = t.fit.bulge.low;
        for (int i = 0; near + (i + pass * 0.5) * stride < last; i++) {
            const double distance = near + (i + pass * 0.5) * stride;
            if (pass_point(context, &t, distance)) continue;
            *stopped = distance;
            return false;
        }
    }
    return true;
}

/* ---- The view ---- */

void qg_view_init(qg_view *view, const qg_link_context *context, const qg_link_move *move) {
    view->context = context;
    view->stride = qg_fmax(rough_stride(context), move->envelope.farthest / QG_VIEW_STEPS);
    view->over = qg_height_units(context, qg_fmax(move->envelope.over, move->envelope.up));
    view->sink = move->limits.ratio > 1
                     ? (int32_t)(view->stride / move->limits.ratio * context->per_height_unit)
                     : 0;
    const qg_point origin = {0, 0, 0};
    for (int i = 0; i < QG_DIRECTIONS; i++) {
        const double turn = i * 4.0 / QG_DIRECTIONS, x = turn < 2 ? turn - 1 : 3 - turn;
        const qg_point along =
            qg_direction(origin, (qg_point){x, 0, (turn < 2 ? 1 : -1) * (1 - fabs(x))});
        view->rays[i].step = qg_march_step(qg_moved(origin, along, view->stride));
    }
}

bool qg_view_from(qg_view *view, qg_point from) {
    const qg_link_context *context = view->context;
    const int32_t y = qg_height_units(context, from.y);
    qg_extent room;
    if (!qg_standing_clearance(context, qg_blocked_near(context, from), y, &room)) return false;
    view->start = qg_march_point_of(&context->clearance, from);
    /* A glide starts to sink only after its hop, which is shorter than the body's height. */
    view->highest = y + view->over + view->sink * qg_round_up(context->height / view->stride);
    for (qg_view_ray *ray = view->rays; ray != view->rays + QG_DIRECTIONS; ray++) {
        ray->count = 1;
        ray->is_blocked = false;
        ray->feet[0] = (qg_extent){room.low, qg_max(room.low, room.high)};
    }
    return true;
}

/* Follows a ray as far as step `last`. Returns false if it is blocked before that. */
static bool follow_ray(const qg_view *view, qg_view_ray *ray, int32_t last) {
    const qg_link_context *context = view->context;
    while (ray->count <= last && !ray->is_blocked) {
        const qg_extent feet =
            qg_feet_after_step(context,
                               qg_blocked_on(&context->clearance,
                                             qg_march_advance(view->start, ray->step, ray->count)),
                               ray->feet[ray->count - 1], view->highest - view->sink * ray->count);
        ray->feet[ray->count] = feet;
        ray->is_blocked = feet.low > feet.high;
        ray->count += !ray->is_blocked;
    }
    return ray->count > last;
}

bool qg_is_in_view(qg_view *view, uint32_t ray, double distance, double y) {
    const int32_t step = qg_min((int32_t)(distance / view->stride), QG_VIEW_STEPS - 1),
                  feet = qg_height_units(view->context, y),
                  error = view->context->config->height / 2;
    for (uint32_t i = 0; i < 2; i++) {
        qg_view_ray *r = &view->rays[(ray + i) % QG_DIRECTIONS];
        /* The point may be just past the last step that has any floor above it. */
        if (follow_ray(view, r, step) && feet <= r->feet[step].high + error &&
            (feet >= r->feet[step].low - error ||
             (follow_ray(view, r, step + 1) && feet >= r->feet[step + 1].low - error)))
            return true;
    }
    return false;
}
