/* trip.c: prints the ends of a trip that shows off a mesh, as `qinggong path` takes them. */
#include "picker.h"

#include <stdio.h>

static int print_trip(trip t) {
    if (t.score == 0) {
        (void)fputs("qinggong-trip: the mesh has no floor to start from\n", stderr);
        return 1;
    }
    if (t.links == 0)
        (void)fputs("No trip from the largest island needs a special move, so this is a walk.\n",
                    stderr);
    return printf("%.2f %.2f %.2f %.2f %.2f %.2f\n", (double)t.start.x, (double)t.start.y,
                  (double)t.start.z, (double)t.goal.x, (double)t.goal.y, (double)t.goal.z) < 0;
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-') {
        (void)fputs("Usage: qinggong-trip NAV\n"
                    "Prints the start and goal of a trip that needs special moves.\n",
                    stderr);
        return 2;
    }
    qg_mesh *mesh;
    qg_error err;
    trip picked;
    qg_status status = qg_mesh_load_file(argv[1], NULL, &mesh, &err);
    if (status == QG_OK) status = pick_trip(mesh, &picked, &err);
    qg_mesh_destroy(mesh);
    if (status == QG_OK) return print_trip(picked);
    (void)fprintf(stderr, "qinggong-trip: %s\n", err.message);
    return 1;
}
