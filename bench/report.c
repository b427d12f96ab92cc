/* report.c: collects figures into tables, which are found by title and made on first use. */
#include "report.h"

#include "import/arrays.h"

#include <math.h>
#include <string.h>

void report_start_level(report *results, const char *name) {
    arrput(results->levels, name);
}

void report_start_section(report *results, const char *name) {
    results->section = name;
}

void report_open_table(report *results, const char *title) {
    size_t i = 0;
    while (i < arrlenu(results->tables) && strcmp(results->tables[i].title, title) != 0) i++;
    if (i == arrlenu(results->tables))
        arrput(results->tables, ((report_table){title, results->section, NULL}));
    results->open_table = i;
}

static report_column *column_named(report_table *table, const char *title) {
    for (size_t i = 0; i < arrlenu(table->columns); i++)
        if (strcmp(table->columns[i].title, title) == 0) return &table->columns[i];
    arrput(table->columns, ((report_column){.title = title}));
    return &arrlast(table->columns);
}

static void put(report *results, const char *title, const char *headline, figure cell) {
    if (!isfinite(cell.value)) return;
    report_column *column = column_named(&results->tables[results->open_table], title);
    column->headline = headline;
    /* Earlier levels that had no figure in this column get blanks. */
    while (arrlenu(column->cells) + 1 < arrlenu(results->levels))
        arrput(column->cells, exactly(NAN));
    arrput(column->cells, cell);
}

void report_put(report *results, const char *column, figure cell) {
    put(results, column, NULL, cell);
}

void report_put_text(report *results, const char *column, const char *text) {
    report_column *found = column_named(&results->tables[results->open_table], column);
    while (arrlenu(found->texts) + 1 < arrlenu(results->levels)) arrput(found->texts, NULL);
    arrput(found->texts, text);
}

void report_put_ratio(report *results, const char *column, const char *headline, double ratio) {
    put(results, column, headline, exactly(ratio));
}

figure report_cell(const report_column *column, size_t level) {
    return level < arrlenu(column->cells) ? column->cells[level] : exactly(NAN);
}

const char *report_text(const report_column *column, size_t level) {
    return level < arrlenu(column->texts) ? column->texts[level] : NULL;
}

bool report_has_row(const report_table *table, size_t level) {
    for (size_t c = 0; c < arrlenu(table->columns); c++)
        if (!isnan(report_cell(&table->columns[c], level).value) ||
            report_text(&table->columns[c], level))
            return true;
    return false;
}

double report_geometric_mean(const report_column *column) {
    double logs = 0, count = 0;
    for (size_t i = 0; i < arrlenu(column->cells); i++) {
        const double value = column->cells[i].value;
        if (isnan(value)) continue;
        if (value <= 0) return NAN;
        logs += log(value);
        count++;
    }
    return exp(logs / count);
}

void report_free(report *results) {
    for (size_t t = 0; t < arrlenu(results->tables); t++) {
        report_table *table = &results->tables[t];
        for (size_t c = 0; c < arrlenu(table->columns); c++) {
            arrfree(table->columns[c].cells);
            arrfree(table->columns[c].texts);
        }
        arrfree(table->columns);
    }
    arrfree(results->tables);
    arrfree(results->levels);
}
