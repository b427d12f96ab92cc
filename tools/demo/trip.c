/* trip.c: prints a trip that shows off a mesh, as the arguments that `qinggong path` takes. */
#include "picker.h"

#include <stdio.h>

static int fail(const char *message) {
    (void)fprintf(stderr, "qinggong-trip: %s\n", message);
    return 1;
}

static void print_point(vector p, const char *after) {
    printf("%.2f %.2f %.2f%s", p.x, p.y, p.z, after);
}

static int print_trip(const char *path, const level *scene) {
    qg_mesh *mesh;
    qg_error err;
    trip picked;
    qg_status status = qg_mesh_load_file(path, NULL, &mesh, &err);
    if (status == QG_OK) status = pick_trip(mesh, scene, &picked, &err);
    qg_mesh_destroy(mesh);
    if (status != QG_OK) return fail(err.message);
    if (picked.score == 0) return fail("the mesh has no floor to start from");
    if (picked.links == 0)
        (void)fputs("No trip from the largest island needs a special move, so this is a walk.\n",
                    stderr);
    print_point(vector_of(picked.start), " ");
    print_point(vector_of(picked.goal), " --box ");
    print_point(picked.frame.low, " ");
    print_point(picked.frame.high, " ");
    printf("--azimuth %g --shortest\n", DEMO_AZIMUTH);
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3 || argv[1][0] == '-') {
        (void)fputs("Usage: qinggong-trip NAV [LEVEL.obj]\n"
                    "Prints the start and goal of a trip that needs special moves, and the view\n"
                    "for its picture. Given the level, it prefers a path that is not hidden.\n",
                    stderr);
        return 2;
    }
    level scene = {0};
    import_error error;
    const bool read = argc < 3 || level_read(argv[2], &scene, &error);
    const int code = read ? print_trip(argv[1], &scene) : fail(error.message);
    level_free(&scene);
    return code;
}
