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
    /* A ratio's name in the summary, or NULL if the column is no ratio. The name says "speed
     * against" if more is better; every other ratio is of costs, where less is better. */
    const char *headline;
    figure *cells;      /* by level; it ends at the last level that has one */
    const char **texts; /* likewise, in a column that holds words in place of figures */
} report_column;

typedef struct report_table {
    const char *title;
    const char *section; /* the part of the benchmark that measured it */
    report_column *columns;
} report_table;

typedef struct report {
    const char **levels;
    report_table *tables;
    const char *section;
    size_t open_table;
} report;

/* Figures go to the last level started, in the last table opened. */
void report_start_level(report *results, const char *name);
void report_start_section(report *results, const char *name);
void report_open_table(report *results, const char *title);
void report_put(report *results, const char *column, figure cell);
void report_put_text(report *results, const char *column, const char *text);
void report_put_ratio(report *results, const char *column, const char *headline, double ratio);

/* These return NAN and NULL where the level has no entry. */
figure report_cell(const report_column *column, size_t level);
const char *report_text(const report_column *column, size_t level);

/* True if a level has an entry in any column of a table. If not, the table has no row for it. */
bool report_has_row(const report_table *table, size_t level);

/* The mean is over the levels that have a figure. It is NAN if one of those is not positive. */
double report_geometric_mean(const report_column *column);

/* Returns, in words, what targets.c aims at for a ratio, or "" if it has no target. */
const char *report_target(const char *headline);

void report_free(report *results);

/* `conditions` is a line that says how the figures were measured. */
void report_print_markdown(const report *results, const char *conditions, FILE *out);
void report_print_json(const report *results, const char *conditions, FILE *out);

#endif
