/* report_markdown.c: the results as Markdown that also lines up in a terminal. Every table is
 * first written into a grid of words, so that each column's width is known. */
#include "report.h"

#include "import/arrays.h"

#include <math.h>
#include <string.h>

typedef struct word {
    char text[96];
} word;

typedef struct grid {
    word *words; /* row by row */
    size_t columns;
} grid;

static word word_of(const char *text) {
    word w;
    (void)snprintf(w.text, sizeof w.text, "%s", text);
    return w;
}

/* Three significant digits, or every digit of a whole number. */
static word number(figure cell, bool is_ratio) {
    if (isnan(cell.value)) return word_of("");
    const double size = fabs(cell.value);
    int decimals = (size < 100) + (size < 10);
    if (!is_ratio && isnan(cell.spread) && size == floor(size)) decimals = 0;
    word w;
    if (isnan(cell.spread))
        (void)snprintf(w.text, sizeof w.text, "%.*f%s", decimals, cell.value, is_ratio ? "×" : "");
    else
        (void)snprintf(w.text, sizeof w.text, "%.*f ±%.0f%%", decimals, cell.value,
                       cell.spread * 100);
    return w;
}

/* In characters: a UTF-8 byte that continues one takes no room. */
static int width_of(const word *w) {
    int width = 0;
    for (const char *c = w->text; *c; c++) width += ((unsigned char)*c & 0xc0) != 0x80;
    return width;
}

static int column_width(const grid *g, size_t column) {
    int width = 3;
    for (size_t i = column; i < arrlenu(g->words); i += g->columns)
        if (width_of(&g->words[i]) > width) width = width_of(&g->words[i]);
    return width;
}

static void print_row(const grid *g, const word *row, FILE *out) {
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
    if (g->columns > 1 && arrlenu(g->words) > g->columns) {
        (void)fprintf(out, "\n### %s\n\n", title);
        print_row(g, g->words, out);
        print_rule(g, out);
        for (size_t i = g->columns; i < arrlenu(g->words); i += g->columns)
            print_row(g, g->words + i, out);
    }
    arrfree(g->words);
}

static void print_table(const report *results, const report_table *table, FILE *out) {
    const size_t count = arrlenu(table->columns), levels = arrlenu(results->levels);
    grid g = {.columns = count + 1};
    arrput(g.words, word_of("Level"));
    for (size_t c = 0; c < count; c++) arrput(g.words, word_of(table->columns[c].title));
    for (size_t row = 0; row < levels + (levels > 1); row++) {
        arrput(g.words, word_of(row < levels ? results->levels[row] : "Geometric mean"));
        for (size_t c = 0; c < count; c++) {
            const report_column *column = &table->columns[c];
            const figure cell =
                row < levels ? report_cell(column, row) : exactly(report_geometric_mean(column));
            arrput(g.words, number(cell, column->headline != NULL));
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
    arrput(g->words, word_of(column->headline));
    arrput(g->words, number(exactly(report_geometric_mean(column)), true));
    arrput(g->words, number(exactly(lowest), true));
    arrput(g->words, number(exactly(highest), true));
    arrput(g->words, word_of(report_target(column->headline)));
}

static void print_summary(const report *results, FILE *out) {
    const char *const headings[] = {"Ratio", "Geometric mean", "Lowest", "Highest", "Target"};
    grid g = {.columns = sizeof headings / sizeof *headings};
    for (size_t c = 0; c < g.columns; c++) arrput(g.words, word_of(headings[c]));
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
