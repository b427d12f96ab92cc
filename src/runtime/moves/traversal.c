#include "runtime/moves/traversal.h"

#define SLACK 1e-6 /* cells; an ability that exactly equals the need is enough */

/* Keeps the part of the width where the need is within `limit`. Each need is linear or convex
 * across the width, so it is never more than the blend of its values at the two sides. */
static qg_range within(qg_range range, const double need[2], double limit) {
    return qg_range_clip(range, need[0] - limit - SLACK, need[1] - limit - SLACK);
}

qg_range qg_link_range(const qg_link *link, qg_move move, qg_scale scale, const qg_abilities *can) {
    qg_range range = {0, 1};
    if (qg_is_hand_placed(move)) return range;
    double plan[2], rise[2], fall[2], wall[2];
    for (int side = 0; side < 2; side++) {
        const qg_point from = qg_point_from_fixed(scale, link->from[side]);
        const qg_point to = qg_point_from_fixed(scale, link->to[side]);
        plan[side] = qg_plan_distance(from, to);
        rise[side] = link->cross[side] * scale.height_unit - from.y;
        fall[side] = from.y - to.y;
        wall[side] = fabs(fall[side]);
    }
    range = within(range, plan, move == QG_MOVE_LEAP ? can->leap : can->reach);
    if (qg_is_climb(move)) return within(range, wall, can->climb);
    /* Lifting the feet or landing by no more than a step takes no ability. */
    range =
        within(range, rise, move == QG_MOVE_JUMP_UP ? can->jump : qg_fmax(can->jump, can->step));
    return within(range, fall, move == QG_MOVE_DROP ? can->drop : qg_fmax(can->drop, can->step));
}

qg_range qg_link_arc_range(const qg_link *link, qg_scale scale, const qg_abilities *can) {
    bool flies = link->proven & QG_LINK_ARC;
    for (int side = 0; side < 2; side++) {
        const double up = (link->to[side].y - link->from[side].y) * scale.height_unit;
        const double bulge = link->bulge[side] * scale.height_unit;
        const double rise = qg_arc_height(0, up, bulge, qg_arc_peak(0, up, bulge));
        flies &= rise <= qg_fmax(can->jump, can->step) + SLACK;
    }
    return flies ? (qg_range){0, 1} : (qg_range){1, 0};
}

typedef struct track {
    qg_point from, to, apex;
    uint32_t count;
    qg_point points[QG_MAX_TRACK_POINTS];
} track;

static qg_point above(qg_point a, qg_point b, double s, double y) {
    return (qg_point){qg_mix(a.x, b.x, s), y, qg_mix(a.z, b.z, s)};
}

static void lay_parabola(track *t, double bulge) {
    for (t->count = 0; t->count < QG_MAX_TRACK_POINTS; t->count++) {
        const double s = t->count / (QG_MAX_TRACK_POINTS - 1.0);
        t->points[t->count] = above(t->from, t->to, s, qg_arc_height(t->from.y, t->to.y, bulge, s));
    }
    const double peak = qg_arc_peak(t->from.y, t->to.y, bulge);
    t->apex = above(t->from, t->to, peak, qg_arc_height(t->from.y, t->to.y, bulge, peak));
}

static void lay_rise_cross_fall(track *t, double cross) {
    t->count = 4;
    t->points[0] = t->from;
    t->points[1] = above(t->from, t->to, 0, cross);
    t->points[2] = above(t->from, t->to, 1, cross);
    t->points[3] = t->to;
    t->apex = above(t->from, t->to, 0.5, cross);
}

static void lay_climb(track *t, const qg_link *link, double across, double cross, bool up) {
    const qg_point foot = up ? t->from : t->to, top = up ? t->to : t->from;
    qg_point way[QG_KNOTS + 3] = {foot};
    for (int k = 0; k < QG_KNOTS; k++)
        way[k + 1] =
            above(foot, top, qg_mix(link->knots[0][k], link->knots[1][k], across) / QG_FRACTION,
                  qg_mix(foot.y, cross, k / (QG_KNOTS - 1.0)));
    way[QG_KNOTS + 1] = above(foot, top, 1, cross);
    way[QG_KNOTS + 2] = top;
    t->count = QG_KNOTS + 3;
    for (uint32_t i = 0; i < t->count; i++) t->points[i] = way[up ? i : t->count - 1 - i];
    t->apex = way[QG_KNOTS];
}

static qg_track_shape lay_track(track *t, const qg_link *link, qg_move move, double across,
                                qg_scale scale, const qg_abilities *can) {
    const double cross = qg_mix(link->cross[0], link->cross[1], across) * scale.height_unit;
    const qg_range arc = qg_link_arc_range(link, scale, can);
    const bool relabelled = qg_is_hand_placed(move) && link->proven & QG_LINK_LABELLED;
    if (qg_is_hand_placed(move) && !relabelled) {
        t->count = 2;
        t->points[0] = t->from;
        t->points[1] = t->to;
        t->apex = t->to.y > t->from.y ? t->to : t->from;
        return QG_TRACK_LINE;
    }
    if (qg_is_climb(move) || (relabelled && link->proven & QG_LINK_WALL)) {
        lay_climb(t, link, across, cross, t->to.y > t->from.y);
        return QG_TRACK_CLIMB;
    }
    if (arc.low <= across && across <= arc.high) {
        lay_parabola(t, qg_mix(link->bulge[0], link->bulge[1], across) * scale.height_unit);
        return QG_TRACK_PARABOLA;
    }
    lay_rise_cross_fall(t, cross);
    return QG_TRACK_RISE_CROSS_FALL;
}

static void find_ledge(const qg_link *link, const track *t, qg_scale scale, qg_crossing *out) {
    const bool upward = link->to[0].y + link->to[1].y > link->from[0].y + link->from[1].y;
    const qg_point high = upward ? t->to : t->from, low = upward ? t->from : t->to;
    const double y = high.y + link->ledge_rise * scale.height_unit;
    out->ledge = qg_point_to_metres(scale, above(high, low, link->ledge / (double)QG_FRACTION, y));
    const double length = sqrt(link->normal_x * link->normal_x + link->normal_z * link->normal_z);
    if (length > 0)
        out->normal =
            (qg_vec3){(float)(link->normal_x / length), 0, (float)(link->normal_z / length)};
}

void qg_link_cross(const qg_link *link, qg_move move, double across, qg_scale scale,
                   const qg_abilities *can, qg_crossing *out) {
    track t = {.from = qg_link_end(link->from, scale, across),
               .to = qg_link_end(link->to, scale, across)};
    *out = (qg_crossing){.struct_size = sizeof *out, .move = move, .user_id = link->user_id};
    out->shape = lay_track(&t, link, move, across, scale, can);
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

static const qg_scale metres = {1, 1};

qg_vec3 qg_crossing_position(const qg_crossing *crossing, float fraction) {
    const uint32_t count = crossing->point_count;
    if (!(fraction > 0) || count < 2 || count > QG_MAX_TRACK_POINTS) return crossing->from;
    if (fraction >= 1) return crossing->to;
    if (crossing->shape == QG_TRACK_PARABOLA) {
        const qg_point from = qg_track_point(crossing, 0), to = qg_track_point(crossing, count - 1);
        const double bulge = qg_track_point(crossing, count / 2).y - (from.y + to.y) / 2,
                     s = fraction;
        return qg_point_to_metres(metres,
                                  above(from, to, s, qg_arc_height(from.y, to.y, bulge, s)));
    }
    double left = (double)fraction * (double)crossing->length;
    for (uint32_t i = 1; i < count; i++) {
        const qg_point a = qg_track_point(crossing, i - 1), b = qg_track_point(crossing, i);
        const double length = qg_distance(a, b);
        if (left < length) return qg_point_to_metres(metres, qg_lerp(a, b, left / length));
        left -= length;
    }
    return crossing->to;
}
