/* line_fit.c: implements line_fit.h by clipping the polygon of lines against a half-plane for each
 * end of a range (Sutherland and Hodgman 1974). */
#include "baker/polygon/line_fit.h"

#include <float.h>

void qg_line_fit_start(qg_line_fit *fit, double u, qg_range range, qg_range slopes) {
    fit->count = 4;
    fit->corners[0] = (qg_line){range.low - slopes.low * u, slopes.low};
    fit->corners[1] = (qg_line){range.high - slopes.low * u, slopes.low};
    fit->corners[2] = (qg_line){range.high - slopes.high * u, slopes.high};
    fit->corners[3] = (qg_line){range.low - slopes.high * u, slopes.high};
}

void qg_line_fit_start_level(qg_line_fit *fit, double u, double other_u, qg_range range) {
    const double slope = (range.high - range.low) / (other_u - u);
    fit->count = 4;
    fit->corners[0] = (qg_line){range.low, 0};
    fit->corners[1] = (qg_line){range.high + slope * u, -slope};
    fit->corners[2] = (qg_line){range.high, 0};
    fit->corners[3] = (qg_line){range.low - slope * u, slope};
}

/* Returns the range of the lines' values at `u`. */
static qg_range values_at(const qg_line_fit *fit, double u) {
    qg_range values = {HUGE_VAL, -HUGE_VAL};
    for (uint32_t k = 0; k < fit->count; k++) {
        const double v = qg_line_at(fit->corners[k], u);
        values = (qg_range){qg_fmin(values.low, v), qg_fmax(values.high, v)};
    }
    return values;
}

/* Keeps the lines that at `u` are above `limit` if `sign` is 1, or below it if `sign` is -1. */
static void clip(qg_line_fit *fit, double u, double limit, double sign) {
    const qg_line_fit was = *fit;
    qg_line a = was.corners[was.count - 1];
    double past_a = (qg_line_at(a, u) - limit) * sign;
    uint32_t count = 0;
    /* A convex polygon gains at most one corner. The last test only guards against rounding. */
    for (uint32_t k = 0; k < was.count && count + 2 <= QG_LINE_FIT_CORNERS; k++) {
        const qg_line b = was.corners[k];
        const double past_b = (qg_line_at(b, u) - limit) * sign;
        /* Both corners are written, and counted only if they belong, which needs no branch. */
        const double t = fabs(past_a) / (fabs(past_a) + fabs(past_b) + DBL_MIN);
        fit->corners[count] = (qg_line){qg_mix(a.start, b.start, t), qg_mix(a.slope, b.slope, t)};
        count += (past_a > 0) != (past_b > 0);
        fit->corners[count] = b;
        count += past_b > 0;
        a = b;
        past_a = past_b;
    }
    fit->count = count;
}

bool qg_line_fit_add(qg_line_fit *fit, double u, qg_range range) {
    const qg_range values = values_at(fit, u);
    if (values.high <= range.low || values.low >= range.high ||
        fit->count + 3 > QG_LINE_FIT_CORNERS)
        return false;
    if (values.low < range.low) clip(fit, u, range.low, 1);
    if (values.high > range.high) clip(fit, u, range.high, -1);
    return true;
}

double qg_line_fit_middle(const qg_line_fit *fit, double u) {
    const qg_range values = values_at(fit, u);
    return (values.low + values.high) / 2;
}
