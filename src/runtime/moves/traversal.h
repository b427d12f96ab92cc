/* traversal.h: which part of a link a character can cross, and the track that it follows. */
#ifndef QG_MOVES_TRAVERSAL_H
#define QG_MOVES_TRAVERSAL_H

#include "runtime/mesh/link.h"

/* The part of a link's width that a character can cross by `move`, which is the link's kind or its
 * other move. */
qg_range qg_link_range(const qg_link *link, qg_move move, qg_scale scale, const qg_abilities *can);

/* The part of a link's width on which the character can fly its parabola, which must rise a little
 * higher than rise, cross and fall. It is all or none, so that a link has one shape. */
qg_range qg_link_arc_range(const qg_link *link, qg_scale scale, const qg_abilities *can);

/* Fills all of `out` but its `link` handle with the track at `across`, travelled by `move`. */
void qg_link_cross(const qg_link *link, qg_move move, double across, qg_scale scale,
                   const qg_abilities *can, qg_crossing *out);

/* A point of a crossing's track, still in metres. */
static inline qg_point qg_track_point(const qg_crossing *crossing, uint32_t i) {
    const qg_vec3 p = crossing->points[i];
    return (qg_point){p.x, p.y, p.z};
}

/* The height of a parabola at fraction `s` of the way, and the fraction at which it is highest. */
static inline double qg_arc_height(double from, double to, double bulge, double s) {
    return qg_mix(from, to, s) + 4 * bulge * s * (1 - s);
}

static inline double qg_arc_peak(double from, double to, double bulge) {
    return bulge > 0 ? qg_clamp(0.5 + (to - from) / (8 * bulge), 0, 1) : (to > from ? 1.0 : 0.0);
}

#endif
