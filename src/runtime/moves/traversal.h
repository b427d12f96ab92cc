/* traversal.h: which part of a link a character can cross, and the track that its feet follow. A
 * link (runtime/mesh/link.h) is baked for one set of abilities, but stores its geometry, so a
 * weaker character can still use the part of its width that is easy enough. A position across
 * the width is a fraction, `across`, from 0 at the left side to 1 at the right. */
#ifndef QG_MOVES_TRAVERSAL_H
#define QG_MOVES_TRAVERSAL_H

#include "runtime/mesh/link.h"

/* Returns the part of a link's width that a character can cross by `move`, which is the link's
 * kind or its other move. The range is empty if there is no such part. */
qg_range qg_link_range(const qg_link *link, qg_move move, qg_scale scale,
                       const qg_abilities *abilities);

/* Returns the part of a link's width on which the character can follow the parabola, which peaks
 * a little higher than the rise, cross and fall track. It is the whole width or none of it, so
 * that a link has one shape of track. */
qg_range qg_link_parabola_range(const qg_link *link, qg_scale scale, const qg_abilities *abilities);

/* Fills all of `out` but its `link` handle with the track at `across`, travelled by `move`. */
void qg_link_cross(const qg_link *link, qg_move move, double across, qg_scale scale,
                   const qg_abilities *abilities, qg_crossing *out);

/* Gives a crossing the type of its named move, if it has one, and that move's speed unless the link
 * has its own. */
void qg_describe_move(const qg_settings *settings, qg_crossing *crossing);

/* Returns whether crossing a link by `move` follows its climb. */
static inline bool qg_link_is_climbed(const qg_link *link, qg_move move) {
    return qg_is_climb(move) || (qg_is_hand_placed(move) && link->proven & QG_LINK_WALL);
}

/* Returns whether a climb's track ends with a fall from the top of a wall. Such a track has its two
 * ends, the knots of one face, and the point from which it falls. */
static inline bool qg_climb_lets_go(const qg_crossing *crossing) {
    return crossing->point_count == QG_OVER_KNOTS + 3;
}

/* Returns the cells that a link's cost counts beyond the line between its ends. That is 0, except
 * for a climb over a wall and a link with via points, which are charged for their whole track. */
double qg_link_extra_length(const qg_link *link, qg_move move, qg_scale scale,
                            const qg_abilities *abilities);

/* Returns how much of its height a glide's hop has gained, at a share of its length. */
static inline double qg_hop_rise(double share) {
    return share * (2 - share);
}

/* Returns point `i` of a crossing's track. Unlike most qg_points, it is in metres. */
static inline qg_point qg_track_point(const qg_crossing *crossing, uint32_t i) {
    const qg_vec3 p = crossing->points[i];
    return (qg_point){p.x, p.y, p.z};
}

/* Returns the height of a parabola at fraction `s` of the way. Its middle is `bulge` above the
 * straight line from height `from` to height `to`. */
static inline double qg_parabola_height(double from, double to, double bulge, double s) {
    return qg_mix(from, to, s) + 4 * bulge * s * (1 - s);
}

/* Returns the fraction of the way at which that parabola is highest. */
static inline double qg_parabola_peak(double from, double to, double bulge) {
    return bulge > 0 ? qg_clamp(0.5 + (to - from) / (8 * bulge), 0, 1) : (to > from ? 1.0 : 0.0);
}

#endif
