/* report_markdown.c: the results as Markdown that also lines up in a terminal. Every table is
 * first written into a grid of strings, so that each column's width is known. */
#include "report.h"

#include "import/arrays.h"

#include <math.h>
#include <string.h>

typedef struct cell_text {
    char text[96];
} cell_text;

typedef struct grid {
    cell_text *cells; /* row by row */
    size_t columns;
} grid;

static cell_text cell_text_of(const char *text) {
    cell_text w;
    (void)snprintf(w.text, sizeof w.text, "%s", text);
    return w;
}

/* Three significant digits, or every digit of a whole number. */
static cell_text number(figure cell, bool is_ratio) {
    if (isnan(cell.value)) return cell_text_of("");
    const double size = fabs(cell.value);
    int decimals = (size < 100) + (size < 10);
    if (!is_ratio && isnan(cell.spread) && size == floor(size)) decimals = 0;
    cell_text w;
    if (isnan(cell.spread))
        (void)snprintf(w.text, sizeof w.text, "%.*f%s", decimals, cell.value, is_ratio ? "×" : "");
    else
        (void)snprintf(w.text, sizeof w.text, "%.*f ±%.0f%%", decimals, cell.value,
                       cell.spread * 100);
    return w;
}

/* Counts characters, not bytes, by skipping the continuation bytes of UTF-8. */
static int width_of(const cell_text *w) {
    int width = 0;
    for (const char *c = w->text; *c; c++) width += ((unsigned char)*c & 0xc0) != 0x80;
    return width;
}

static int column_width(const grid *g, size_t column) {
    int width = 3;
    for (size_t i = column; i < arrlenu(g->cells); i += g->columns)
        if (width_of(&g->cells[i]) > width) width = width_of(&g->cells[i]);
    return width;
}

static void print_row(const grid *g, const cell_text *row, FILE *out) {
    for (size_t c = 0; c < g->columns; c++) {
        const int padding = column_width(g, c) - width_of(&row[c]);
        (void)fprintf(out, "| %*s%s%*s ", c ? padding : 0, "", row[c].text, c ? 0 : padding, "");
    }
    (void)fputs("|\n", out);
}

static void print_rule(const grid *g, FILE *out) {
    for (size_t c = 0; c < g->columns; c++) {
        (void)fputc('|', out);
        for (int i = 0; i <= column_width(g, c); i++) (void)fputc('-', out);
        (void)fputc(c ? ':' : '-', out);
    }
    (void)fputs("|\n", out);
}

/* Prints a grid that has more than its headings, and frees it. */
static void print_grid(grid *g, const char *title, FILE *out) {
    if (g->columns > 1 && arrlenu(g->cells) > g->columns) {
        (void)fprintf(out, "\n### %s\n\n", title);
        print_row(g, g->cells, out);
        print_rule(g, out);
        for (size_t i = g->columns; i < arrlenu(g->cells); i += g->columns)
            print_row(g, g->cells + i, out);
    }
    arrfree(g->cells);
}

static void print_table(const report *results, const report_table *table, FILE *out) {
    const size_t count = arrlenu(table->columns), levels = arrlenu(results->levels);
    grid g = {.columns = count + 1};
    arrput(g.cells, cell_text_of("Level"));
    for (size_t c = 0; c < count; c++) arrput(g.cells, cell_text_of(table->columns[c].title));
    /* The row after the last level is that of the means, which one level alone does not need. */
    for (size_t row = 0, shown = 0; row < levels + (shown > 1); row++) {
        if (row < levels && !report_has_row(table, row)) continue;
        shown++;
        arrput(g.cells, cell_text_of(row < levels ? results->levels[row] : "Geometric mean"));
        for (size_t c = 0; c < count; c++) {
            const report_column *column = &table->columns[c];
            const figure cell =
                row < levels ? report_cell(column, row) : exactly(report_geometric_mean(column));
            const char *text = report_text(column, row);
            arrput(g.cells, text ? cell_text_of(text) : number(cell, column->headline != NULL));
        }
    }
    print_grid(&g, table->title, out);
}

static void add_headline(grid *g, const report_column *column) {
    double lowest = NAN, highest = NAN;
    for (size_t i = 0; i < arrlenu(column->cells); i++) {
        lowest = fmin(lowest, column->cells[i].value);
        highest = fmax(highest, column->cells[i].value);
    }
    arrput(g->cells, cell_text_of(column->headline));
    arrput(g->cells, number(exactly(report_geometric_mean(column)), true));
    arrput(g->cells, number(exactly(lowest), true));
    arrput(g->cells, number(exactly(highest), true));
    arrput(g->cells, cell_text_of(report_target(column->headline)));
}

static void print_summary(const report *results, FILE *out) {
    const char *const headings[] = {"Ratio", "Geometric mean", "Lowest", "Highest", "Target"};
    grid g = {.columns = sizeof headings / sizeof *headings};
    for (size_t c = 0; c < g.columns; c++) arrput(g.cells, cell_text_of(headings[c]));
    for (size_t t = 0; t < arrlenu(results->tables); t++)
        for (size_t c = 0; c < arrlenu(results->tables[t].columns); c++)
            if (results->tables[t].columns[c].headline)
                add_headline(&g, &results->tables[t].columns[c]);
    print_grid(&g, "Summary", out);
}

void report_print_markdown(const report *results, const char *conditions, FILE *out) {
    (void)fprintf(out, "%s\n", conditions);
    print_summary(results, out);
    for (size_t t = 0; t < arrlenu(results->tables); t++)
        print_table(results, &results->tables[t], out);
}
