/* timing.c: repeated times are summed up by their median and quartiles, which one disturbed run
 * does not move, as it would a mean. */
#include "timing.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

/* Runs of one variant seldom differ by this factor, even on a shared machine. */
#define FAR_BEHIND 1.3

static double read_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double now_ms(void) {
    return read_ms(CLOCK_MONOTONIC);
}

double thread_ms(void) {
    return read_ms(CLOCK_THREAD_CPUTIME_ID);
}

void series_add(series *runs, double sample) {
    if (runs->count < MAX_REPEATS) runs->samples[runs->count++] = sample;
}

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double quantile(double *values, size_t count, double fraction) {
    if (count == 0) return NAN;
    qsort(values, count, sizeof *values, ascending);
    /* The wanted rank may fall between two samples; interpolate between them. */
    const double place = fraction * (double)(count - 1);
    const size_t below = (size_t)place, above = below + 1 < count ? below + 1 : below;
    return values[below] + (values[above] - values[below]) * (place - (double)below);
}

figure quartiles_of(double *values, size_t count) {
    const double median = quantile(values, count, 0.5);
    if (count < 2 || !(median > 0)) return exactly(median);
    const double low = quantile(values, count, 0.25), high = quantile(values, count, 0.75);
    return (figure){median, (high - low) / 2 / median};
}

figure series_median(const series *runs) {
    series sorted = *runs;
    return quartiles_of(sorted.samples, sorted.count);
}

size_t series_fastest(const series *candidates, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        if (candidates[i].count == 0) continue;
        if (candidates[best].count == 0 ||
            series_median(&candidates[i]).value < series_median(&candidates[best]).value)
            best = i;
    }
    return best;
}

bool series_is_far_behind(const series *runs, const series *fastest) {
    return series_median(runs).value > FAR_BEHIND * series_median(fastest).value;
}

figure exactly(double value) {
    return (figure){value, NAN};
}
