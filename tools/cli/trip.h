/* One search for a path, timed, and how it is printed to standard output. */
#ifndef QINGGONG_CLI_TRIP_H
#define QINGGONG_CLI_TRIP_H

#include "import/trips.h"
#include "json.h"
#include "navigation.h"

/** It lasts until the next search on the same navigation. */
typedef struct trip_result {
    trip_ends ends;
    qg_path path;
    double microseconds;
} trip_result;

/** Reads a start and a goal from six words. False if one is not a number. */
bool parse_trip(char *const *words, trip_ends *ends);

/** Succeeds whether or not the goal can be reached. */
int trip_search(const navigation *nav, trip_ends ends, const qg_filter *filter, trip_result *trip);

/** The answer as a JSON object. */
json_t *trip_json(const navigation *nav, const trip_result *trip);

/** Prints a row for each leg, and a line that sums them up. */
void trip_print_table(const navigation *nav, const trip_result *trip);

/** Reads a clock that never goes back. */
double microseconds_now(void);

#endif
