/* A file of trips, one on each line: the start's x y z, then the goal's. */
#ifndef QINGGONG_IMPORT_TRIPS_H
#define QINGGONG_IMPORT_TRIPS_H

#include "import_error.h"

#include <qinggong/base.h>

typedef struct trip_ends {
    qg_vec3 start, goal;
} trip_ends;

/** Start it zeroed. */
typedef struct trip_list {
    trip_ends *trips;
    char **names; /* from the column of that name; "" where there is none */
    size_t count;
} trip_list;

/** Appends the file's trips to `list`. On failure it fills `error`; free the list either way. */
bool trip_list_read(const char *path, trip_list *list, import_error *error);

void trip_list_free(trip_list *list);

#endif
