/* report.h: the results, as tables with a row for each level. A table or a column exists once a
 * figure is put in it, so whatever was not measured is simply not there. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "timing.h"

#include <stdbool.h>
#include <stdio.h>

/* The arrays are stb_ds arrays. Titles and names are not copied. */
typedef struct report_column {
    const char *title;
    const char *headline; /* a ratio's name in the summary, or NULL if it is no ratio. It says
                             "speed against" if more is better. */
    figure *cells;        /* by level; it ends at the last level that has one */
} report_column;

typedef struct report_table {
    const char *title;
    report_column *columns;
} report_table;

typedef struct report {
    const char **levels;
    report_table *tables;
    size_t open_table;
} report;

/* Figures go to the last level started, in the last table opened. */
void report_start_level(report *results, const char *name);
void report_open_table(report *results, const char *title);
void report_put(report *results, const char *column, figure cell);
void report_put_ratio(report *results, const char *column, const char *headline, double ratio);

figure report_cell(const report_column *column, size_t level);

/* Over the levels that have a figure; NAN if one of those is not positive. */
double report_geometric_mean(const report_column *column);

/* targets.c. What the project aims at for a ratio, in words; "" if nothing. */
const char *report_target(const char *headline);

void report_free(report *results);

/* `conditions` is a line that says how the figures were measured. */
void report_print_markdown(const report *results, const char *conditions, FILE *out);
void report_print_json(const report *results, const char *conditions, FILE *out);

#endif
