/* traversal.c: clips a link's width against each ability in turn, and builds each shape of track
 * from the link's stored parameters, which are interpolated between its two sides. */
#include "runtime/moves/traversal.h"

#define ABILITY_TOLERANCE                                                                          \
    1e-6 /* cells; an ability that exactly equals the requirement is enough                        \
          */

/* Keeps the part of the width where a requirement is within `limit`, given its values at the two
 * sides. Each requirement is linear or convex across the width, so linear interpolation never
 * underestimates it. */
static qg_range clip_to_limit(qg_range range, const double required[2], double limit) {
    return qg_range_clip(range, required[0] - limit - ABILITY_TOLERANCE,
                         required[1] - limit - ABILITY_TOLERANCE);
}

qg_range qg_link_range(const qg_link *link, qg_move move, qg_scale scale,
                       const qg_abilities *abilities) {
    qg_range range = {0, 1};
    if (qg_is_hand_placed(move)) return range;
    /* Measure, at each side, the distance in plan view, the rise to the crossing height, the
     * fall from take-off to landing, and the height of the wall. */
    double plan[2], rise[2], fall[2], wall[2];
    for (int side = 0; side < 2; side++) {
        const qg_point from = qg_point_from_fixed(scale, link->from[side]);
        const qg_point to = qg_point_from_fixed(scale, link->to[side]);
        plan[side] = qg_plan_distance(from, to);
        rise[side] = link->cross[side] * scale.height_unit - from.y;
        fall[side] = from.y - to.y;
        wall[side] = fabs(fall[side]);
    }
    range = clip_to_limit(range, plan, move == QG_MOVE_LEAP ? abilities->leap : abilities->reach);
    if (qg_is_climb(move)) return clip_to_limit(range, wall, abilities->climb);
    /* Lifting the feet or landing by no more than a step takes no ability. */
    range = clip_to_limit(range, rise,
                          move == QG_MOVE_JUMP_UP ? abilities->jump
                                                  : qg_fmax(abilities->jump, abilities->step));
    return clip_to_limit(range, fall,
                         move == QG_MOVE_DROP ? abilities->drop
                                              : qg_fmax(abilities->drop, abilities->step));
}

qg_range qg_link_parabola_range(const qg_link *link, qg_scale scale,
                                const qg_abilities *abilities) {
    bool is_usable = link->proven & QG_LINK_PARABOLA;
    for (int side = 0; side < 2; side++) {
        const double up = (link->to[side].y - link->from[side].y) * scale.height_unit;
        const double bulge = link->bulge[side] * scale.height_unit;
        const double rise = qg_parabola_height(0, up, bulge, qg_parabola_peak(0, up, bulge));
        is_usable &= rise <= qg_fmax(abilities->jump, abilities->step) + ABILITY_TOLERANCE;
    }
    return is_usable ? (qg_range){0, 1} : (qg_range){1, 0};
}

typedef struct link_track {
    qg_point from, to, apex;
    uint32_t count;
    qg_point points[QG_MAX_TRACK_POINTS];
} link_track;

/* Returns the point at height `y` that lies at fraction `s` from `a` to `b` in plan view. */
static qg_point point_between(qg_point a, qg_point b, double s, double y) {
    return (qg_point){qg_mix(a.x, b.x, s), y, qg_mix(a.z, b.z, s)};
}

static void build_parabola(link_track *t, double bulge) {
    for (t->count = 0; t->count < QG_MAX_TRACK_POINTS; t->count++) {
        const double s = t->count / (QG_MAX_TRACK_POINTS - 1.0);
        t->points[t->count] =
            point_between(t->from, t->to, s, qg_parabola_height(t->from.y, t->to.y, bulge, s));
    }
    const double peak = qg_parabola_peak(t->from.y, t->to.y, bulge);
    t->apex =
        point_between(t->from, t->to, peak, qg_parabola_height(t->from.y, t->to.y, bulge, peak));
}

static void build_rise_cross_fall(link_track *t, double cross) {
    t->count = 4;
    t->points[0] = t->from;
    t->points[1] = point_between(t->from, t->to, 0, cross);
    t->points[2] = point_between(t->from, t->to, 1, cross);
    t->points[3] = t->to;
    t->apex = point_between(t->from, t->to, 0.5, cross);
}

static void build_climb(link_track *t, const qg_link *link, double across, double cross, bool up) {
    /* The knots are stored from the foot of the wall upward. Build the track that way, and
     * reverse it for a climb down. */
    const qg_point foot = up ? t->from : t->to, top = up ? t->to : t->from;
    qg_point upward_points[QG_KNOTS + 3] = {foot};
    for (int k = 0; k < QG_KNOTS; k++)
        upward_points[k + 1] = point_between(
            foot, top, qg_mix(link->knots[0][k], link->knots[1][k], across) / QG_FRACTION,
            qg_mix(foot.y, cross, k / (QG_KNOTS - 1.0)));
    upward_points[QG_KNOTS + 1] = point_between(foot, top, 1, cross);
    upward_points[QG_KNOTS + 2] = top;
    t->count = QG_KNOTS + 3;
    for (uint32_t i = 0; i < t->count; i++) t->points[i] = upward_points[up ? i : t->count - 1 - i];
    t->apex = upward_points[QG_KNOTS];
}

/* Chooses the shape of the track, builds it between the ends that `t` holds, and returns it. */
static qg_track_shape build_track(link_track *t, const qg_link *link, qg_move move, double across,
                                  qg_scale scale, const qg_abilities *abilities) {
    const double cross = qg_mix(link->cross[0], link->cross[1], across) * scale.height_unit;
    const qg_range parabola = qg_link_parabola_range(link, scale, abilities);
    /* An automatic link that the user gave another kind keeps the track that was baked for it.
     * Only a link that was placed by hand is a straight line. */
    const bool relabelled = qg_is_hand_placed(move) && link->proven & QG_LINK_LABELLED;
    if (qg_is_hand_placed(move) && !relabelled) {
        t->count = 2;
        t->points[0] = t->from;
        t->points[1] = t->to;
        t->apex = t->to.y > t->from.y ? t->to : t->from;
        return QG_TRACK_LINE;
    }
    if (qg_is_climb(move) || (relabelled && link->proven & QG_LINK_WALL)) {
        build_climb(t, link, across, cross, t->to.y > t->from.y);
        return QG_TRACK_CLIMB;
    }
    if (parabola.low <= across && across <= parabola.high) {
        build_parabola(t, qg_mix(link->bulge[0], link->bulge[1], across) * scale.height_unit);
        return QG_TRACK_PARABOLA;
    }
    build_rise_cross_fall(t, cross);
    return QG_TRACK_RISE_CROSS_FALL;
}

/* Fills in the position and the outward normal of the ledge at the link's higher end. */
static void find_ledge(const qg_link *link, const link_track *t, qg_scale scale, qg_crossing *out) {
    const bool upward = link->to[0].y + link->to[1].y > link->from[0].y + link->from[1].y;
    const qg_point high = upward ? t->to : t->from, low = upward ? t->from : t->to;
    const double y = high.y + link->ledge_rise * scale.height_unit;
    out->ledge =
        qg_point_to_metres(scale, point_between(high, low, link->ledge / (double)QG_FRACTION, y));
    const double length = sqrt(link->normal_x * link->normal_x + link->normal_z * link->normal_z);
    if (length > 0)
        out->normal =
            (qg_vec3){(float)(link->normal_x / length), 0, (float)(link->normal_z / length)};
}

void qg_link_cross(const qg_link *link, qg_move move, double across, qg_scale scale,
                   const qg_abilities *abilities, qg_crossing *out) {
    link_track t = {.from = qg_link_end(link->from, scale, across),
                    .to = qg_link_end(link->to, scale, across)};
    *out = (qg_crossing){.struct_size = sizeof *out, .move = move, .user_id = link->user_id};
    out->shape = build_track(&t, link, move, across, scale, abilities);
    out->across = (float)across;
    out->from = qg_point_to_metres(scale, t.from);
    out->to = qg_point_to_metres(scale, t.to);
    out->apex = qg_point_to_metres(scale, t.apex);
    out->point_count = t.count;
    double length = 0;
    for (uint32_t i = 0; i < t.count; i++) {
        out->points[i] = qg_point_to_metres(scale, t.points[i]);
        if (i > 0) length += qg_distance(t.points[i - 1], t.points[i]);
    }
    out->length = (float)(length * scale.cell);
    find_ledge(link, &t, scale, out);
}

static const qg_scale unit_scale = {1, 1};

qg_vec3 qg_crossing_position(const qg_crossing *crossing, float fraction) {
    const uint32_t count = crossing->point_count;
    if (!(fraction > 0) || count < 2 || count > QG_MAX_TRACK_POINTS) return crossing->from;
    if (fraction >= 1) return crossing->to;
    if (crossing->shape == QG_TRACK_PARABOLA) {
        /* Evaluate the parabola exactly. Its bulge is recovered from the track's middle point. */
        const qg_point from = qg_track_point(crossing, 0), to = qg_track_point(crossing, count - 1);
        const double bulge = qg_track_point(crossing, count / 2).y - (from.y + to.y) / 2,
                     s = fraction;
        return qg_point_to_metres(
            unit_scale, point_between(from, to, s, qg_parabola_height(from.y, to.y, bulge, s)));
    }
    /* Every other track is a polyline, which is followed at constant speed. */
    double remaining = (double)fraction * (double)crossing->length;
    for (uint32_t i = 1; i < count; i++) {
        const qg_point a = qg_track_point(crossing, i - 1), b = qg_track_point(crossing, i);
        const double length = qg_distance(a, b);
        if (remaining < length)
            return qg_point_to_metres(unit_scale, qg_lerp(a, b, remaining / length));
        remaining -= length;
    }
    return crossing->to;
}
