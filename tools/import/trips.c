/* trips.c: a row of exactly six numbers becomes a trip. */
#include "trips.h"

#include "arrays.h"
#include "table.h"

static bool read_trip(table_row *row, void *user) {
    trip_list *list = user;
    float n[6] = {0};
    if (!row_take_floats(row, "a trip", n, 6)) return false;
    if (row->next < row->count) return row_fail_unexpected(row, "only x y z x y z on a line");
    const trip_ends trip = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
    arrput(list->trips, trip);
    arrput(list->names, format_string("%s", row_cell(row, COLUMN_NAME)));
    list->count++;
    return true;
}

bool trip_list_read(const char *path, trip_list *list, import_error *error) {
    return table_read(path, read_trip, list, error);
}

void trip_list_free(trip_list *list) {
    for (size_t i = 0; i < list->count; i++) free(list->names[i]);
    arrfree(list->names);
    arrfree(list->trips);
    list->count = 0;
}
