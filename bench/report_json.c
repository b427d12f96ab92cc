/* report_json.c: the results as JSON, one object for each table, column and level. */
#include "report.h"

#include "import/arrays.h"

#include <math.h>

static void print_string(const char *text, FILE *out) {
    (void)fputc('"', out);
    for (; *text; text++) {
        const unsigned char c = (unsigned char)*text;
        if (c < ' ' || c == '"' || c == '\\')
            (void)fprintf(out, "\\u%04x", c);
        else
            (void)fputc(c, out);
    }
    (void)fputc('"', out);
}

static void print_key(size_t index, int indent, const char *key, FILE *out) {
    (void)fprintf(out, "%s\n%*s", index ? "," : "", indent, "");
    print_string(key, out);
    (void)fputs(": ", out);
}

static void print_number(const char *before, double value, FILE *out) {
    if (isfinite(value))
        (void)fprintf(out, "%s%.9g", before, value);
    else
        (void)fprintf(out, "%snull", before);
}

static void print_column(const report *results, const report_table *table,
                         const report_column *column, FILE *out) {
    print_number("{\"geometric_mean\": ", report_geometric_mean(column), out);
    if (column->headline) {
        (void)fputs(", \"headline\": ", out);
        print_string(column->headline, out);
        (void)fputs(", \"target\": ", out);
        print_string(report_target(column->headline), out);
    }
    (void)fputs(", \"levels\": {", out);
    for (size_t i = 0, shown = 0; i < arrlenu(results->levels); i++) {
        if (!report_has_row(table, i)) continue;
        print_key(shown++, 6, results->levels[i], out);
        print_number("{\"value\": ", report_cell(column, i).value, out);
        print_number(", \"spread\": ", report_cell(column, i).spread, out);
        if (report_text(column, i)) {
            (void)fputs(", \"text\": ", out);
            print_string(report_text(column, i), out);
        }
        (void)fputc('}', out);
    }
    (void)fputs("}}", out);
}

void report_print_json(const report *results, const char *conditions, FILE *out) {
    (void)fputs("{\"conditions\": ", out);
    print_string(conditions, out);
    /* Each table's section is given, so that publish.py can replace one section alone. */
    (void)fputs(", \"sections\": {", out);
    for (size_t t = 0; t < arrlenu(results->tables); t++) {
        print_key(t, 2, results->tables[t].title, out);
        print_string(results->tables[t].section, out);
    }
    (void)fputs("}, \"tables\": {", out);
    for (size_t t = 0; t < arrlenu(results->tables); t++) {
        const report_table *table = &results->tables[t];
        print_key(t, 2, table->title, out);
        (void)fputc('{', out);
        for (size_t c = 0; c < arrlenu(table->columns); c++) {
            print_key(c, 4, table->columns[c].title, out);
            print_column(results, table, &table->columns[c], out);
        }
        (void)fputc('}', out);
    }
    (void)fputs("}}\n", out);
}
