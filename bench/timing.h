/* timing.h: the clocks, and the statistics of repeated measurements. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_REPEATS = 99 };

/* A measurement. A value of NAN was not measured, and a spread of NAN has none. */
typedef struct figure {
    double value;
    double spread; /* half the distance between the quartiles, as a fraction of the value */
} figure;

/* One measurement for each repeat. Start it as {0}. */
typedef struct series {
    size_t count;
    double samples[MAX_REPEATS];
} series;

/* Wall time, in milliseconds since some fixed moment. */
double now_ms(void);

/* This thread's processor time in milliseconds, which leaves out the turns of other programs. */
double thread_ms(void);

void series_add(series *runs, double sample);
figure series_median(const series *runs);

/* Returns the index of the series with the lowest median. Empty ones are passed over; if all are
 * empty, it returns 0. */
size_t series_fastest(const series *candidates, size_t count);

/* True if `runs` is so much slower than `fastest` that repeating it would not make it the winner.
 * False if either is empty. */
bool series_is_far_behind(const series *runs, const series *fastest);

/* A figure that has no spread, such as a count. */
figure exactly(double value);

/* Sorts `values`, and returns the one at `fraction` (0 to 1) of the way up; NAN if there are none.
 */
double quantile(double *values, size_t count, double fraction);

/* Sorts `values`, and returns their median with its spread. */
figure quartiles_of(double *values, size_t count);

#ifdef __cplusplus
}
#endif
#endif
