/* scene.c: brings level files into the library's frame. Z-up is turned, not mirrored, so faces
 * keep their winding: (x, y, z) becomes (x, z, -y). */
#include "scene.h"

#include "import/arrays.h"
#include "import/names.h"
#include "import/number.h"
#include "output.h"
#include "report.h"

#include <float.h>
#include <math.h>

static const char *read_up(char **values, void *target) {
    *(bool *)target = same_name(values[0], "z");
    return same_name(values[0], "y") || same_name(values[0], "z") ? NULL : "y or z";
}

/* A double, so that 150 units at 0.01 are the float that 1.5 is. */
static const char *read_scale(char **values, void *target) {
    double *scale = target;
    const char *end = scan_number(values[0], scale);
    return end && *end == '\0' && *scale > 0 && *scale <= FLT_MAX ? NULL : "a number above 0";
}

const flag scene_flags[] = {{"--up", "y|z", read_up, offsetof(scene_options, z_is_up),
                             "the level's up axis; z turns (x, y, z) into (x, z, -y) (default y)"},
                            {"--scale", "S", read_scale, offsetof(scene_options, scale),
                             "metres in one unit of the level: 0.01 for centimetres (default 1)"},
                            {0}};

const char *read_scene_file(char **values, void *target) {
    scene_options *options = target;
    arrput(options->files, values[0]);
    return NULL;
}

int scene_check_output(const scene_options *options, const char *output) {
    for (size_t i = 0; i < arrlenu(options->files); i++)
        if (output_check_differs(output, options->files[i]) != EXIT_DONE) return EXIT_BAD_USAGE;
    return EXIT_DONE;
}

static int transform(const scene_options *options, level *scene) {
    for (size_t i = 0; i < scene->vertex_count; i++) {
        float *v = &scene->vertices[3 * i];
        const double turned[3] = {v[0], options->z_is_up ? v[2] : v[1],
                                  options->z_is_up ? -v[1] : v[2]};
        for (size_t axis = 0; axis < 3; axis++) {
            const double scaled = turned[axis] * options->scale;
            if (fabs(scaled) > FLT_MAX)
                return fail("--scale %g makes the level too large", options->scale);
            v[axis] = (float)scaled;
        }
    }
    return EXIT_DONE;
}

int scene_load(const scene_options *options, level *scene) {
    import_error error;
    for (size_t i = 0; i < arrlenu(options->files); i++)
        if (!level_read(options->files[i], scene, &error)) return fail("%s", error.message);
    return transform(options, scene);
}

void scene_options_free(scene_options *options) {
    arrfree(options->files);
}
