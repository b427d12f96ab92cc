/* curves.h: the heights of the curved tracks, which the sweep and the rough test share. */
#ifndef QG_LINK_CURVES_H
#define QG_LINK_CURVES_H

#include "baker/link/context.h"
#include "runtime/moves/traversal.h"

/* A parabola's height above the straight line at fraction `s`, for each height unit of bulge. */
static inline double qg_bulge_weight(double s) {
    return qg_fmax(4 * s * (1 - s), 1e-9);
}

/* A glide's track, as heights along the way. */
typedef struct qg_glide {
    double from, top, to;
    uint8_t hop; /* where the hop ends, as a link stores it; 0 if the way is too short for one */
} qg_glide;

static inline qg_glide qg_glide_of(const qg_link_context *context, double from, double rise,
                                   double to, double length) {
    /* The hop is a little shorter than the body is tall, and at most half of the way. */
    const double hop = 0.8 * context->height / length;
    return (qg_glide){from, from + rise, to,
                      (uint8_t)(hop > 0.5 ? 0 : qg_round_up(hop * QG_FRACTION))};
}

static inline double qg_glide_height(qg_glide g, double s) {
    const double hop = (double)g.hop / QG_FRACTION;
    return s < hop ? qg_mix(g.from, g.top, qg_hop_rise(s / hop))
                   : qg_mix(g.top, g.to, (s - hop) / (1 - hop));
}

#endif
