/* trip.c finds, times and prints the path for one trip (a start and a goal). Only qg_find_path() is
 * timed, which covers snapping, search and straightening, and no loading or printing. */
#include "trip.h"

#include "print.h"
#include "report.h"
#include "values.h"

#include <math.h>
#include <string.h>
#include <time.h>

#define LEAST_MOVE_SHOWN 0.005f /* metres; less would be printed as 0.00 */
enum { LEAST_NAME_WIDTH = 10 }; /* characters in the table's column of moves */

bool parse_trip(char *const *words, trip_ends *ends) {
    return parse_point(words, &ends->start) && parse_point(words + 3, &ends->goal);
}

double microseconds_now(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

int trip_search(const navigation *nav, trip_ends ends, const qg_filter *filter, trip_result *trip) {
    *trip = (trip_result){.ends = ends, .path = QG_PATH_INIT};
    qg_error error;
    const double began = microseconds_now();
    const qg_status status =
        qg_find_path(nav->query, ends.start, ends.goal, filter, &trip->path, &error);
    trip->microseconds = microseconds_now() - began;
    return status == QG_OK ? EXIT_DONE : fail("%s", error.message);
}

static const char *status_name(qg_path_status status) {
    if (status == QG_PATH_COMPLETE) return "complete";
    return status == QG_PATH_PARTIAL ? "partial" : "failed";
}

json_t *trip_json(const navigation *nav, const trip_result *trip) {
    const qg_path *path = &trip->path;
    json_t *moves = json_array(), *link_ids = json_array();
    for (size_t leg = 0; leg + 1 < path->point_count; leg++) {
        qg_crossing crossing = QG_CROSSING_INIT;
        const bool is_link = qg_path_crossing(nav->query, leg, &crossing);
        json_array_append_new(moves, json_string(qg_mesh_move_name(nav->mesh, path->moves[leg])));
        json_array_append_new(link_ids, json_count(is_link ? crossing.user_id : 0));
    }
    return json_pack("{ss so so so so so so so so}", "status", status_name(path->status), "length",
                     json_float(path->length), "cost", json_float(path->cost), "points",
                     json_points(path->points, path->point_count), "moves", moves, "link_ids",
                     link_ids, "start_moved", json_float(path->start_moved), "goal_moved",
                     json_float(path->goal_moved), "microseconds",
                     json_measure(trip->microseconds));
}

static double distance(qg_vec3 a, qg_vec3 b) {
    return hypot(hypot((double)a.x - b.x, (double)a.z - b.z), (double)a.y - b.y);
}

/* The widest coordinate of the path, in characters. */
static int column_width(const qg_path *path) {
    float largest = 0;
    for (size_t i = 0; i < path->point_count; i++) {
        const qg_vec3 p = path->points[i];
        largest = fmaxf(fmaxf(largest, fabsf(p.x)), fmaxf(fabsf(p.y), fabsf(p.z)));
    }
    return snprintf(NULL, 0, "-%.2f", (double)largest);
}

static void print_point_columns(qg_vec3 point, int width) {
    printf("   %*.2f %*.2f %*.2f", width, (double)point.x, width, (double)point.y, width,
           (double)point.z);
}

static void print_legs(const qg_mesh *mesh, const qg_path *path) {
    int name_width = LEAST_NAME_WIDTH;
    for (size_t leg = 0; leg + 1 < path->point_count; leg++) {
        const int length = (int)strlen(qg_mesh_move_name(mesh, path->moves[leg]));
        if (length > name_width) name_width = length;
    }
    const int width = column_width(path), point_width = 3 * width + 2;
    printf("leg  %-*s   %*s   %*s   %8s\n", name_width, "move", point_width, "from (x y z)",
           point_width, "to (x y z)", "length");
    for (size_t leg = 0; leg + 1 < path->point_count; leg++) {
        printf("%3zu  %-*s", leg + 1, name_width, qg_mesh_move_name(mesh, path->moves[leg]));
        print_point_columns(path->points[leg], width);
        print_point_columns(path->points[leg + 1], width);
        printf("   %8.2f\n", distance(path->points[leg], path->points[leg + 1]));
    }
}

void trip_print_table(const navigation *nav, const trip_result *trip) {
    const qg_path *path = &trip->path;
    if (path->point_count == 0) {
        printf("failed: the start or the goal is nowhere near the mesh\n");
        return;
    }
    print_legs(nav->mesh, path);
    printf("%s: %.2f m, cost %.2f, found in %.0f microseconds\n", status_name(path->status),
           (double)path->length, (double)path->cost, trip->microseconds);
    if (fmaxf(path->start_moved, path->goal_moved) >= LEAST_MOVE_SHOWN)
        printf("To put them on the mesh, the start was moved %.2f m and the goal %.2f m.\n",
               (double)path->start_moved, (double)path->goal_moved);
    if (path->status == QG_PATH_PARTIAL)
        printf("The goal cannot be reached; the path ends %.2f m from it.\n",
               distance(path->points[path->point_count - 1], trip->ends.goal));
}
