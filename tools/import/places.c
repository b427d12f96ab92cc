/* places.c: a row of three numbers becomes a place. Its name is in the column of that name or, in a
 * table with no header, before the numbers. */
#include "places.h"

#include "arrays.h"
#include "table.h"

static bool read_place(table_row *row, void *user) {
    named_place **places = user;
    const char *name = row_cell(row, COLUMN_NAME);
    if (!*name && row->count > 0 && row_count_numbers(row) == 0) name = row->fields[row->next++];
    float n[3] = {0};
    if (!row_take_floats(row, "a place", n, 3)) return false;
    if (row->next < row->count) return row_fail_unexpected(row, "only name, x, y and z in a row");
    const named_place place = {*name ? format_string("%s", name)
                                     : format_string("place %u", (unsigned)row->number),
                               {n[0], n[1], n[2]}};
    arrput(*places, place);
    return true;
}

bool places_read(const char *path, named_place **places, import_error *error) {
    return table_read(path, read_place, places, error);
}

void places_free(named_place *places) {
    for (size_t i = 0; i < arrlenu(places); i++) free(places[i].name);
    arrfree(places);
}
