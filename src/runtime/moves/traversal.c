/* traversal.c: clips a link's width against each ability in turn, and builds each shape of track
 * from the link's stored parameters, which are interpolated between its two sides. */
#include "runtime/moves/traversal.h"

#include "runtime/moves/move_table.h"

#define ABILITY_TOLERANCE 1e-6 /* cells; an ability that equals the requirement is enough */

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
    double plan[2], rise[2], fall[2], wall[2], descent[2];
    for (int side = 0; side < 2; side++) {
        const qg_point from = qg_point_from_fixed(scale, link->from[side]);
        const qg_point to = qg_point_from_fixed(scale, link->to[side]);
        plan[side] = qg_plan_distance(from, to);
        rise[side] = link->cross[side] * scale.height_unit - from.y;
        fall[side] = from.y - to.y;
        descent[side] = rise[side] + fall[side];
        wall[side] =
            move == QG_MOVE_CLIMB_OVER ? qg_fmax(rise[side], descent[side]) : fabs(fall[side]);
    }
    range = clip_to_limit(range, plan, move == QG_MOVE_LEAP ? abilities->leap : abilities->reach);
    if (move == QG_MOVE_CLIMB_OVER && !(link->proven & QG_LINK_FAR_WALL))
        range = clip_to_limit(range, descent, abilities->drop);
    if (qg_is_climb(move)) return clip_to_limit(range, wall, abilities->climb);
    if (link->proven & QG_LINK_ARC_ONLY)
        range = qg_range_overlap(range, qg_link_parabola_range(link, scale, abilities));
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
    for (int side = 0; side < 2 && is_usable && !(link->proven & QG_LINK_NAMED); side++) {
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

/* Appends the points of one face of a wall, from `foot` up to the height `cross`. Its knots are
 * fractions of the way to `other`, the link's other end. */
static void add_face(link_track *t, qg_point foot, qg_point other, const uint8_t knots[2][QG_KNOTS],
                     int count, double across, double cross) {
    t->points[t->count++] = foot;
    for (int k = 0; k < count; k++)
        t->points[t->count++] =
            point_between(foot, other, qg_mix(knots[0][k], knots[1][k], across) / QG_FRACTION,
                          qg_mix(foot.y, cross, k / (count - 1.0)));
    t->apex = t->points[t->count - 1];
}

static void reverse_from(link_track *t, uint32_t first) {
    for (qg_point *a = t->points + first, *b = t->points + t->count - 1; a < b; a++, b--) {
        const qg_point swapped = *a;
        *a = *b;
        *b = swapped;
    }
}

/* Builds the track upward, and reverses it for a climb down. Over a wall, the far side is a
 * straight fall unless `climbs_far_wall` is set. */
static void build_climb(link_track *t, const qg_link *link, double across, double cross,
                        bool climbs_far_wall) {
    const bool over = link->proven & QG_LINK_OVER, up = over || t->to.y > t->from.y;
    const qg_point foot = up ? t->from : t->to, end = up ? t->to : t->from;
    add_face(t, foot, end, link->knots, over ? QG_OVER_KNOTS : QG_KNOTS, across, cross);
    const uint32_t top = t->count;
    if (climbs_far_wall) {
        add_face(t, end, foot, link->far_knots, QG_OVER_KNOTS, across, cross);
        reverse_from(t, top);
    } else {
        t->points[t->count++] = point_between(foot, end, 1, cross);
        t->points[t->count++] = end;
    }
    if (over) t->apex = qg_lerp(t->points[top - 1], t->points[top], 0.5);
    if (!up) reverse_from(t, 0);
}

/* The hop is the rising half of a parabola, and ends at fraction `hop` of the way. */
static void build_glide(link_track *t, double hop, double top) {
    for (int i = 0; i <= QG_HOP_PIECES; i++) {
        const double share = (double)i / QG_HOP_PIECES;
        t->points[t->count++] = t->apex =
            point_between(t->from, t->to, hop * share, qg_mix(t->from.y, top, qg_hop_rise(share)));
    }
    t->points[t->count++] = t->to;
}

static void build_hand_track(link_track *t, const qg_hand_track *track) {
    t->points[t->count++] = t->apex = t->from;
    for (uint32_t k = 0; k <= track->count; k++) {
        const qg_point p = k < track->count ? qg_via_point(track, k, t->from, t->to) : t->to;
        t->points[t->count++] = p;
        if (p.y > t->apex.y) t->apex = p;
    }
}

/* A character who can drop from the top of a wall, all across the link's width, lets go there. */
static bool climbs_far_wall(const qg_link *link, qg_scale scale, const qg_abilities *abilities) {
    const int32_t fall = qg_max(link->cross[0] - link->to[0].y, link->cross[1] - link->to[1].y);
    return link->proven & QG_LINK_FAR_WALL &&
           fall * scale.height_unit > abilities->drop + ABILITY_TOLERANCE;
}

/* Chooses the shape of the track, builds it between the ends that `t` holds, and returns it. */
static qg_track_shape build_track(link_track *t, const qg_link *link, qg_move move, double across,
                                  qg_scale scale, const qg_abilities *abilities) {
    const double cross = qg_mix(link->cross[0], link->cross[1], across) * scale.height_unit;
    const qg_range parabola = qg_link_parabola_range(link, scale, abilities);
    /* An automatic link that the user gave another kind keeps the track that was baked for it.
     * Only a link that was placed by hand has no such track. */
    if (!qg_link_was_found(link)) {
        build_hand_track(t, &link->hand);
        return QG_TRACK_LINE;
    }
    if (link->proven & QG_LINK_GLIDE) {
        build_glide(t, qg_mix(link->knots[0][0], link->knots[1][0], across) / QG_FRACTION, cross);
        return QG_TRACK_GLIDE;
    }
    if (qg_link_is_climbed(link, move)) {
        build_climb(t, link, across, cross, climbs_far_wall(link, scale, abilities));
        return QG_TRACK_CLIMB;
    }
    if (link->proven & QG_LINK_ARC_ONLY || (parabola.low <= across && across <= parabola.high)) {
        build_parabola(t, qg_mix(link->bulge[0], link->bulge[1], across) * scale.height_unit);
        return link->proven & QG_LINK_WALL_RUN ? QG_TRACK_WALL_RUN : QG_TRACK_PARABOLA;
    }
    build_rise_cross_fall(t, cross);
    return QG_TRACK_RISE_CROSS_FALL;
}

/* Fills in the position and the outward normal of the ledge at the link's higher end. */
static void find_ledge(const qg_link *link, const link_track *t, qg_scale scale, qg_crossing *out) {
    const bool upward = link->to[0].y + link->to[1].y > link->from[0].y + link->from[1].y;
    const qg_point high = upward ? t->to : t->from, low = upward ? t->from : t->to;
    const double y = high.y + (qg_link_was_found(link) ? link->ledge_rise * scale.height_unit : 0);
    out->ledge =
        qg_point_to_metres(scale, point_between(high, low, link->ledge / (double)QG_FRACTION, y));
    const double length = sqrt(link->normal_x * link->normal_x + link->normal_z * link->normal_z);
    if (length > 0)
        out->normal =
            (qg_vec3){(float)(link->normal_x / length), 0, (float)(link->normal_z / length)};
}

static double length_of(const link_track *t) {
    double length = 0;
    for (uint32_t i = 1; i < t->count; i++) length += qg_distance(t->points[i - 1], t->points[i]);
    return length;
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
    for (uint32_t i = 0; i < t.count; i++) out->points[i] = qg_point_to_metres(scale, t.points[i]);
    out->length = (float)(length_of(&t) * scale.cell);
    out->speed = qg_link_was_found(link) ? 0 : link->hand.speed;
    find_ledge(link, &t, scale, out);
}

void qg_describe_move(const qg_settings *settings, qg_crossing *crossing) {
    const qg_named_move *row = qg_named_move_of(settings, crossing->move);
    if (!row) return;
    crossing->type = row->type;
    if (crossing->speed == 0) crossing->speed = row->speed;
}

double qg_link_extra_length(const qg_link *link, qg_move move, qg_scale scale,
                            const qg_abilities *abilities) {
    const bool is_indirect = qg_link_was_found(link)
                                 ? link->proven & QG_LINK_OVER && qg_link_is_climbed(link, move)
                                 : link->hand.count > 0;
    if (!is_indirect) return 0;
    link_track t = {.from = qg_link_end(link->from, scale, 0.5),
                    .to = qg_link_end(link->to, scale, 0.5)};
    (void)build_track(&t, link, move, 0.5, scale, abilities);
    return length_of(&t) - qg_distance(t.from, t.to);
}

static const qg_scale unit_scale = {1, 1};

qg_vec3 qg_crossing_position(const qg_crossing *crossing, float fraction) {
    const uint32_t count = crossing->point_count;
    if (!(fraction > 0) || count < 2 || count > QG_MAX_TRACK_POINTS) return crossing->from;
    if (fraction >= 1) return crossing->to;
    if (crossing->shape == QG_TRACK_PARABOLA || crossing->shape == QG_TRACK_WALL_RUN) {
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
