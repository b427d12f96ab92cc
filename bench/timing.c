#include "timing.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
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
    const double place = fraction * (double)(count - 1);
    const size_t below = (size_t)place, above = below + 1 < count ? below + 1 : below;
    return values[below] + (values[above] - values[below]) * (place - (double)below);
}

figure series_median(const series *runs) {
    series sorted = *runs;
    const double median = quantile(sorted.samples, sorted.count, 0.5);
    if (sorted.count < 2 || !(median > 0)) return exactly(median);
    const double low = quantile(sorted.samples, sorted.count, 0.25);
    const double high = quantile(sorted.samples, sorted.count, 0.75);
    return (figure){median, (high - low) / 2 / median};
}

figure exactly(double value) {
    return (figure){value, NAN};
}
