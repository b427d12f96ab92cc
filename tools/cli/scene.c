/* scene.c reads the level as the command line describes it. Each file is converted to metres with Y
 * up and appended; then --leave-out and --flip are applied. A bake also warns if the result seems
 * to have the wrong up axis, unit or winding. */
#include "scene.h"

#include "import/arrays.h"
#include "import/gltf.h"
#include "import/names.h"
#include "import/number.h"
#include "import/parts.h"
#include "output.h"
#include "qinggong/hints.h"
#include "report.h"
#include "values.h"

#include <float.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SQUARES_DRAWN = 1024 }; /* along a heightmap's side */

static const char *read_up(char **values, void *target) {
    *(int *)target = same_name(values[0], "z") ? UP_Z : UP_Y;
    return same_name(values[0], "y") || same_name(values[0], "z") ? NULL : "y or z";
}

/* The scale is a double, so that 150 units at 0.01 round to exactly 1.5. */
static const char *read_scale(char **values, void *target) {
    double *scale = target;
    const char *end = scan_number(values[0], scale);
    if (has_decimal_comma(values[0])) return "a decimal point, not a comma";
    return end && *end == '\0' && *scale > 0 && *scale <= FLT_MAX ? NULL : "a number above 0";
}

static const char *read_spacing(char **values, void *target) {
    const char *needed = read_number(values, target);
    return needed || *(float *)target > 0 ? needed : "a number above 0";
}

static const char *read_range(char **values, void *target) {
    heightmap_layout *layout = target;
    layout->has_range = parse_float(values[0], &layout->range[0]) &&
                        parse_float(values[1], &layout->range[1]) &&
                        layout->range[0] < layout->range[1];
    return layout->has_range ? NULL : "two numbers, the lower first";
}

static const char *read_origin(char **values, void *target) {
    float **origins = target, *origin = arraddnptr(*origins, 2);
    const bool parsed = parse_float(values[0], &origin[0]) && parse_float(values[1], &origin[1]);
    return parsed ? NULL : "two numbers";
}

static const char *read_sides(char **values, void *target) {
    uint32_t *sides = target;
    for (size_t i = 0; i < 2; i++)
        if (!parse_unsigned(values[i], UINT32_MAX, &sides[i]) || sides[i] < 2)
            return "two whole numbers, of at least 2";
    return NULL;
}

static const char *read_byte_order(char **values, void *target) {
    *(byte_order *)target = same_name(values[0], "big") ? BYTES_BIG : BYTES_LITTLE;
    return same_name(values[0], "big") || same_name(values[0], "little") ? NULL : "little or big";
}

static const char *read_diagonal(char **values, void *target) {
    static const char *const names[] = {
        [QG_FOLD_MAIN] = "main", [QG_FOLD_OTHER] = "other", [QG_FOLD_ALTERNATING] = "alternating"};
    for (qg_fold fold = 0; fold < sizeof names / sizeof *names; fold++) {
        *(qg_fold *)target = fold;
        if (same_name(values[0], names[fold])) return NULL;
    }
    return "main, other or alternating";
}

#define AT(field) offsetof(scene_options, field)
const flag scene_flags[] = {
    {"--up", "y|z", read_up, AT(frame.up),
     "the level's up axis; z turns (x, y, z) into (x, z, -y)\n(default: what the file says, or y)"},
    {"--scale", "S", read_scale, AT(frame.unit),
     "metres in one unit of the level: 0.01 for centimetres\n(default: what the file says, or 1)"},
    {"--mirror", "", read_switch, AT(mirror),
     "the files are left-handed, as in Unity and Unreal: negate z, after --up"},
    {"--flip", "", read_switch, AT(flip), "wind every face the other way"},
    {"--one-sided", "", read_switch, AT(one_sided),
     "trust the winding even of a glTF material that is doubleSided"},
    {"--leave-out", "NAME", read_words, AT(leave_out),
     "drop a material, group, object or node; * is any text; repeatable"},
    {"--heightmap-range", "LOW HIGH", read_range, AT(heightmap),
     "the heights, in metres, of a heightmap's black and white"},
    {"--heightmap-spacing", "M", read_spacing, AT(heightmap.spacing),
     "between its samples (default 1)"},
    {"--heightmap-spacing-z", "M", read_spacing, AT(heightmap.spacing_z),
     "between its rows, if that differs"},
    {"--heightmap-flip-rows", "", read_switch, AT(heightmap.flips_rows),
     "its first row is at the greatest z, not the least"},
    {"--heightmap-diagonal", "WHICH", read_diagonal, AT(heightmap.fold),
     "that folds each square: main (the default) joins its least\nx and z to its greatest; or "
     "other; or alternating"},
    {"--heightmap-origin", "X Z", read_origin, AT(origins),
     "of its first sample (default 0 0); repeatable, for each heightmap"},
    {"--heightmap-size", "COLUMNS ROWS", read_sides, AT(heightmap.size),
     "of a raw heightmap that is not square"},
    {"--heightmap-bytes", "little|big", read_byte_order, AT(heightmap.order),
     "a raw heightmap's byte order (default little)"},
    {0}};

const char *read_scene_file(char **values, void *target) {
    scene_options *options = target;
    arrput(options->files, values[0]);
    return NULL;
}

int scene_check_output(const scene_options *options, const char *output) {
    if (access(output, F_OK) != 0) return EXIT_DONE;
    int status = EXIT_DONE;
    for (size_t i = 0; status == EXIT_DONE && i < arrlenu(options->files); i++) {
        const char *file = options->files[i];
        char **parts = level_format_of(file) == FORMAT_GLTF ? gltf_list_files(file) : NULL;
        status = output_check_differs(output, file);
        for (size_t k = 0; k < arrlenu(parts); k++) {
            if (status == EXIT_DONE) status = output_check_differs(output, parts[k]);
            free(parts[k]);
        }
        arrfree(parts);
    }
    return status;
}

void scene_report(const scene_options *options, const char *format, ...) {
    char name[512];
    (void)snprintf(name, sizeof name, "%.400s%s", options->files[0],
                   arrlenu(options->files) > 1 ? " and the other levels" : "");
    import_error error;
    va_list arguments;
    va_start(arguments, format);
    import_fail_with(&error, name, 0, format, arguments);
    va_end(arguments);
    report("%s", error.message);
}

/* The heightmaps take the last origins, so that the command line overrides a settings file. */
static heightmap_layout layout_of(const scene_options *options, size_t heightmaps_left) {
    heightmap_layout layout = options->heightmap;
    if (options->origins && heightmaps_left > 0)
        memcpy(layout.origin, &options->origins[arrlenu(options->origins) - 2 * heightmaps_left],
               sizeof layout.origin);
    return layout;
}

static int read_files(const scene_options *options, level *scene) {
    const size_t count = arrlenu(options->files);
    size_t heightmaps = 0;
    for (size_t i = 0; i < count; i++)
        heightmaps += is_heightmap(level_format_of(options->files[i]));
    if (heightmaps > 1 && arrlenu(options->origins) < 2 * heightmaps)
        return fail_usage("%zu heightmaps need a --heightmap-origin each", heightmaps);
    if (heightmaps > 0 && heightmaps == count &&
        (options->frame.up || options->frame.unit > 0 || options->flip || options->mirror))
        report("--up, --scale, --mirror and --flip do nothing to a heightmap; see "
               "--heightmap-spacing");
    for (size_t i = 0; i < count; i++) {
        const heightmap_layout layout = layout_of(options, heightmaps - scene->heightmap_count);
        import_error error;
        if (!level_load(options->files[i], options->frame, &layout, scene, &error))
            return fail("%s", error.message);
    }
    return EXIT_DONE;
}

static int leave_out(const scene_options *options, level *scene) {
    const size_t count = arrlenu(options->leave_out);
    bool *matched = zeroed_or_exit(count * sizeof *matched);
    level_leave_out(scene, options->leave_out, count, matched);
    for (size_t i = 0; i < count; i++)
        if (!matched[i])
            scene_report(options, "--leave-out: no material, group, object or node is named '%s'",
                         options->leave_out[i]);
    free(matched);
    if (scene->triangle_count || scene->heightmap_count) return EXIT_DONE;
    scene_report(options, "--leave-out leaves nothing of the level");
    return EXIT_FAILED;
}

int scene_read(const scene_options *options, level *scene) {
    int status = read_files(options, scene);
    if (status == EXIT_DONE && options->leave_out) status = leave_out(options, scene);
    /* A mirror turns every face over, so faces are rewound to keep their fronts. */
    for (size_t i = 0; options->mirror && i < scene->vertex_count; i++)
        scene->vertices[3 * i + 2] = -scene->vertices[3 * i + 2];
    if (status == EXIT_DONE && options->flip != options->mirror) level_flip(scene, 0);
    for (size_t i = 0; options->one_sided && i < scene->part_count; i++)
        scene->parts[i].is_two_sided = false;
    return status;
}

int scene_read_to_draw(const scene_options *options, level *scene) {
    const int status = scene_read(options, scene);
    const char *fault =
        status == EXIT_DONE ? level_triangulate_heightmaps(scene, MAX_SQUARES_DRAWN) : NULL;
    if (fault) scene_report(options, "%s", fault);
    return fault ? EXIT_FAILED : status;
}

#define HINT_Z_UP                                                                                  \
    "the level looks Z-up, as it lies flat across z. If it is, give --up z; if not, --up y"
#define HINT_Y_UP "after --up z the ground stands on edge; the level may be Y-up (--up y)"
#define HINT_UNITS                                                                                 \
    "the level looks as if it is in centimetres, as it measures %.0f by %.0f by %.0f and the "     \
    "body is %g high. If it is, give --scale 0.01 (for inches, 0.0254); if not, --scale 1"
#define HINT_WINDING                                                                               \
    "the level looks inside out, as its floors face down. If it is, %s --flip; if its winding "    \
    "is mixed, give --two-sided"

/* A flag that the user gave silences its warning, unless the flag itself seems to be the
 * mistake. */
void scene_warn(const scene_options *options, const level *scene, const qg_settings *settings) {
    if (scene->heightmap_count) return; /* the triangles are only what stands on the ground */
    const qg_input input = level_input(scene);
    qg_hints hints = QG_HINTS_INIT;
    /* If this fails, so will the bake, and that reports why. */
    if (qg_input_hints(&input, settings, NULL, &hints, NULL) != QG_OK) return;
    if (hints.flags & QG_HINT_Z_UP && options->frame.up == 0) scene_report(options, HINT_Z_UP);
    if (hints.flags & QG_HINT_FACES_MINUS_Z && options->frame.up == UP_Z && !options->mirror)
        scene_report(options, HINT_Y_UP);
    if (hints.flags & QG_HINT_TOO_LARGE && options->frame.unit == 0)
        scene_report(options, HINT_UNITS, (double)hints.size.x, (double)hints.size.y,
                     (double)hints.size.z, (double)settings->height);
    bool is_two_sided = false; /* Then the winding may be anything. */
    for (size_t i = 0; i < scene->part_count; i++) is_two_sided |= scene->parts[i].is_two_sided;
    if (hints.flags & QG_HINT_INSIDE_OUT && !is_two_sided)
        scene_report(options, HINT_WINDING, options->flip ? "do not give" : "give");
}

void scene_options_free(scene_options *options) {
    arrfree(options->files);
    arrfree(options->leave_out);
    arrfree(options->origins);
}
