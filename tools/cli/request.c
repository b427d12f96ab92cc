/* request.c turns a bake's flags and files into the library's input, and turns the library's errors
 * back into the user's flags, files and lines. The small files are read before the level, so that
 * their errors come quickly. */
#include "request.h"

#include "import/arrays.h"
#include "import/number.h"
#include "output.h"
#include "report.h"
#include "values.h"

#include <string.h>

const char *read_threads(char **values, void *target) {
    return parse_unsigned(values[0], MAX_THREADS, target) ? NULL : "a whole number from 0 to 256";
}

static const char *read_seed(char **values, void *target) {
    qg_vec3 **seeds = target;
    qg_vec3 seed;
    if (!parse_point(values, &seed)) return "three numbers";
    arrput(*seeds, seed);
    return NULL;
}

#define AT(field) offsetof(bake_request, field)
const flag settings_file_flags[] = {
    {"--settings", "FILE", read_path, AT(settings_file),
     "any of the flags below, one on each line, as in 'radius = 0.3';\n"
     "each [heading] starts a body. The command line overrides the file"},
    {"--body", "NAME", read_words, AT(chosen_bodies),
     "only this one of the file's bodies; repeatable"},
    {0}};

const flag marking_flags[] = {
    {"--moves", "FILE", read_path, AT(moves_file),
     "named moves, in place of the four abilities. Each is a [name], its\n"
     "type = jump, flight, drop, mantle, vault, climb, glide or wall_run,\n"
     "and that type's figures: rise, reach, fall, ratio"},
    {"--no-links", "", read_switch, AT(no_links), "make no automatic links: all four abilities 0"},
    {"--links", "FILE", read_paths, AT(links_files),
     "links placed by hand, one on each line; repeatable:\n"
     "teleport X Y Z X Y Z [both] [id N] [cost C]\n"
     "user0 to user15, or a named move, may add [speed S] [via X Y Z...]"},
    {"--volumes", "FILE", read_path, AT(volumes_file),
     "convex volumes that mark the floor, one on each line:\n"
     "bottom Y top Y outline X Z X Z X Z... [area N] [flags N] [id N]\n"
     "[not-walkable] [no-take-off] [no-landing] [no-links]"},
    {"--surface", "NAME=WHAT", read_surface, AT(surfaces),
     "mark a material, group or object; repeatable. WHAT is a list of\n"
     "area:N,flags:N,not-walkable,no-climb,no-take-off,no-landing,\n"
     "two-sided"},
    {"--seed", "X Y Z", read_seed, AT(seeds),
     "keep only what can be reached from here; repeatable"},
    {0}};

void request_add_levels(bake_request *request, char **levels, size_t count) {
    for (size_t i = 0; i < count; i++) arrput(request->scene.files, levels[i]);
}

int request_check_output(const bake_request *request, const char *output) {
    int status = scene_check_output(&request->scene, output);
    for (size_t i = 0; status == EXIT_DONE && i < arrlenu(request->links_files); i++)
        status = output_check_differs(output, request->links_files[i]);
    for (size_t i = 0; status == EXIT_DONE && i < arrlenu(request->bodies); i++)
        status = output_check_differs(output, request->bodies[i].moves_file);
    if (status == EXIT_DONE) status = output_check_differs(output, request->volumes_file);
    if (status == EXIT_DONE) status = output_check_differs(output, request->settings_file);
    return status;
}

void request_free(bake_request *request) {
    scene_options_free(&request->scene);
    arrfree(request->links_files);
    arrfree(request->seeds);
    arrfree(request->bodies);
    arrfree(request->chosen_bodies);
    for (size_t i = 0; i < arrlenu(request->texts); i++) free(request->texts[i]);
    arrfree(request->texts);
}

void sources_free(bake_sources *sources) {
    level_free(&sources->scene);
    free(sources->surfaces.by_triangle);
    link_list_free(&sources->links);
    volume_list_free(&sources->volumes);
}

/* One file of links serves every body, so it can use a table's names only if they all share it. */
static const qg_settings *shared_moves(const bake_request *request) {
    const qg_settings *first = &request->settings;
    for (size_t i = 0; i < arrlenu(request->bodies); i++)
        for (size_t row = 0; row < QG_MAX_NAMED_MOVES; row++)
            if (strcmp(request->bodies[i].settings.moves[row].name, first->moves[row].name) != 0)
                return NULL;
    return first;
}

int sources_read(const bake_request *request, bake_sources *sources) {
    import_error error;
    sources->links.settings = shared_moves(request);
    for (size_t i = 0; i < arrlenu(request->links_files); i++) {
        const char *file = request->links_files[i];
        const size_t before = sources->links.count;
        if (!link_list_read(file, &sources->links, &error)) return fail("%s", error.message);
        if (sources->links.count == before) report("%s holds no links", file);
    }
    if (request->volumes_file &&
        !volume_list_read(request->volumes_file, &sources->volumes, &error))
        return fail("%s", error.message);
    if (request->volumes_file && sources->volumes.count == 0)
        report("%s holds no volumes", request->volumes_file);
    const int status = scene_read(&request->scene, &sources->scene);
    if (status != EXIT_DONE) return status;
    scene_warn(&request->scene, &sources->scene, &request->settings);
    return surfaces_assign(&request->surfaces, &request->scene, &sources->scene,
                           &sources->surfaces);
}

qg_input request_input(const bake_request *request, const bake_sources *sources) {
    qg_input input = level_input(&sources->scene);
    if (sources->surfaces.by_triangle) {
        input.triangle_surfaces = sources->surfaces.by_triangle;
        input.surfaces = sources->surfaces.surfaces;
        input.surface_count = sources->surfaces.count;
    }
    input.volumes = sources->volumes.volumes;
    input.volume_count = sources->volumes.count;
    input.links = sources->links.links;
    input.link_count = sources->links.count;
    input.seeds = request->seeds;
    input.seed_count = arrlenu(request->seeds);
    return input;
}

static bool is_about(const qg_error *error, const char *subject) {
    return strncmp(error->message, subject, strlen(subject)) == 0;
}

/* The library knows an item's index; the user knows its file and line. */
int fail_to_bake(const bake_request *request, const bake_sources *sources, const qg_error *error) {
    const size_t item = error->item < 0 ? SIZE_MAX : (size_t)error->item;
    if (error->status == QG_ERR_SETTING) return fail_by_flag(error->message);
    if (error->status == QG_ERR_LINK && item < sources->links.count)
        return fail("%s:%zu: %s", sources->links.files[item], sources->links.lines[item],
                    error->message);
    if ((is_about(error, "volume") || is_about(error, "a corner of volume")) &&
        item < sources->volumes.count)
        return fail("%s:%zu: %s", request->volumes_file, sources->volumes.lines[item],
                    error->message);
    if (is_about(error, "seed")) return fail("--seed: %s", error->message);
    scene_report(&request->scene, "%s", error->message);
    if (error->status == QG_ERR_NO_FLOOR)
        report("flags that may help: --up z, --scale S, --flip, --two-sided, --keep-sealed");
    return EXIT_FAILED;
}
