/* bake.c: `qinggong bake`. Everything that can be refused quickly is, before the level is read:
 *     flags -> settings, output -> links, volumes -> level -> qg_bake() -> file -> summary */
#include "commands.h"
#include "import/arrays.h"
#include "import/links.h"
#include "import/number.h"
#include "import/volumes.h"
#include "output.h"
#include "report.h"
#include "scene.h"
#include "settings.h"
#include "summary.h"
#include "surfaces.h"
#include "values.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_THREADS = 256 };

/* What the command line asks for. */
typedef struct bake_request {
    const char *output, *links_file, *volumes_file;
    scene_options scene;
    qg_settings settings;
    surface_table surfaces;
    qg_vec3 *seeds; /* a growing array */
    uint32_t threads;
    bool no_links, plain, validate, json;
} bake_request;

/* What its files hold. */
typedef struct bake_sources {
    level scene;
    uint8_t *triangle_surfaces;
    link_list links;
    volume_list volumes;
} bake_sources;

static const char *read_threads(char **values, void *target) {
    return parse_unsigned(values[0], MOST_THREADS, target) ? NULL : "a whole number from 0 to 256";
}

static const char *read_seed(char **values, void *target) {
    qg_vec3 **seeds = target;
    qg_vec3 seed;
    if (!parse_point(values, &seed)) return "three numbers";
    arrput(*seeds, seed);
    return NULL;
}

#define AT(field) offsetof(bake_request, field)
static const flag run_flags[] = {
    {"-o", "NAV", read_path, AT(output), "the .qgnav to write"},
    {"--json", "", read_switch, AT(json), "print the summary as one JSON object"},
    {"--threads", "N", read_threads, AT(threads), "(default 0: one for each core)"},
    {"--plain", "", read_switch, AT(plain), "use no vector instructions; the bytes are the same"},
    {"--validate", "", read_switch, AT(validate), "prove each stage's invariants; slow"},
    {0}};

static const flag marking_flags[] = {
    {"--no-links", "", read_switch, AT(no_links), "make no automatic links: all four abilities 0"},
    {"--links", "FILE", read_path, AT(links_file),
     "links placed by hand, one on each line:\n"
     "teleport X Y Z X Y Z [both] [id N] [cost C]"},
    {"--volumes", "FILE", read_path, AT(volumes_file),
     "convex volumes that mark the floor, one on each line:\n"
     "bottom Y top Y outline X Z X Z X Z... [area N] [flags N] [id N]\n"
     "[not-walkable] [no-take-off] [no-landing] [no-links]"},
    {"--surface", "NAME=WHAT", read_surface, AT(surfaces),
     "mark a material, group or object; repeatable. WHAT is a list of\n"
     "area:N,flags:N,not-walkable,no-climb,no-take-off,no-landing"},
    {"--seed", "X Y Z", read_seed, AT(seeds),
     "keep only what can be reached from here; repeatable"},
    {0}};

static int check_output(const bake_request *request) {
    const char *output = request->output;
    if (!output) return fail_usage("bake needs -o NAV, the file to write");
    int status = scene_check_output(&request->scene, output);
    if (status == EXIT_DONE) status = output_check_differs(output, request->links_file);
    if (status == EXIT_DONE) status = output_check_differs(output, request->volumes_file);
    if (status != EXIT_DONE) return status;
    /* In `bake -o *.obj`, the first level would be lost. */
    if (has_extension(output, ".obj"))
        return fail_usage("-o %s names a level, but bake writes a .qgnav", output);
    return output_check_replaceable(output);
}

static int read_request(const command_line *command, char **words, bake_request *request) {
    size_t count = 0;
    if (flags_parse(command, words, &count) != EXIT_DONE) return EXIT_BAD_USAGE;
    if (count == 0) return fail_usage("bake needs a level; see 'qinggong bake --help'");
    for (size_t i = 0; i < count; i++) arrput(request->scene.files, words[i]);
    qg_settings *settings = &request->settings;
    if (request->no_links)
        settings->jump_height = settings->drop_height = settings->leap_distance =
            settings->climb_height = 0;
    const int status = settings_check(settings);
    return status == EXIT_DONE ? check_output(request) : status;
}

static int read_sources(const bake_request *request, bake_sources *sources) {
    import_error error;
    if (request->links_file && !link_list_read(request->links_file, &sources->links, &error))
        return fail("%s", error.message);
    if (request->volumes_file &&
        !volume_list_read(request->volumes_file, &sources->volumes, &error))
        return fail("%s", error.message);
    if (request->links_file && sources->links.count == 0)
        report("%s holds no links", request->links_file);
    if (request->volumes_file && sources->volumes.count == 0)
        report("%s holds no volumes", request->volumes_file);
    const int status = scene_load(&request->scene, &sources->scene);
    if (status != EXIT_DONE || request->surfaces.given == 0) return status;
    sources->triangle_surfaces = resize_or_exit(NULL, sources->scene.triangle_count);
    return surfaces_assign(&request->surfaces, &sources->scene, sources->triangle_surfaces);
}

static qg_input input_of(const bake_request *request, const bake_sources *sources) {
    qg_input input = QG_INPUT_INIT;
    input.vertices = sources->scene.vertices;
    input.vertex_count = sources->scene.vertex_count;
    input.triangles = sources->scene.triangles;
    input.triangle_count = sources->scene.triangle_count;
    if (sources->triangle_surfaces) {
        input.triangle_surfaces = sources->triangle_surfaces;
        input.surfaces = request->surfaces.surfaces;
        input.surface_count = request->surfaces.given + 1;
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
static int fail_to_bake(const bake_request *request, const bake_sources *sources,
                        const qg_error *error) {
    const size_t item = error->item < 0 ? SIZE_MAX : (size_t)error->item;
    if (error->status == QG_ERR_SETTING) return fail_by_flag(error->message);
    if (error->status == QG_ERR_LINK && item < sources->links.count)
        return fail("%s:%zu: %s", request->links_file, sources->links.lines[item], error->message);
    if (is_about(error, "volume") && item < sources->volumes.count)
        return fail("%s:%zu: %s", request->volumes_file, sources->volumes.lines[item],
                    error->message);
    if (is_about(error, "seed")) return fail("--seed: %s", error->message);
    report("%s%s: %s", request->scene.files[0],
           arrlenu(request->scene.files) > 1 ? " and the other levels" : "", error->message);
    if (error->status == QG_ERR_NO_FLOOR)
        report("flags that may help: --up z, --scale S, --two-sided, --keep-sealed");
    return EXIT_FAILED;
}

static void print_json(size_t triangles, const qg_bake_report *cost, const qg_mesh_info *info) {
    printf("{\"bake_ms\": %.3f, \"stages_ms\": {", cost->total_ms);
    for (qg_stage stage = 0; stage < QG_STAGE_COUNT; stage++)
        printf("%s\"%s\": %.3f", stage ? ", " : "", qg_stage_name(stage), cost->stage_ms[stage]);
    printf("}, \"kernel\": \"%s\", \"threads\": %" PRIu32 ", \"peak_bytes\": %" PRIu64
           ", \"triangles\": %zu, ",
           cost->kernel, cost->threads, cost->peak_bytes, triangles);
    summary_print_json(info);
    printf("}\n");
}

static int save_and_summarize(const bake_request *request, size_t triangles, const qg_mesh *mesh,
                              const qg_bake_report *cost) {
    qg_mesh_info info = QG_MESH_INFO_INIT;
    qg_error error;
    if (qg_mesh_get_info(mesh, &info, &error) != QG_OK ||
        qg_mesh_save_file(mesh, request->output, &error) != QG_OK)
        return fail("%s", error.message);
    if (request->json) {
        print_json(triangles, cost, &info);
    } else {
        printf("Baked %zu triangles into %s in %.1f ms (%s kernel, %" PRIu32 " thread%s)\n",
               triangles, request->output, cost->total_ms, cost->kernel, cost->threads,
               cost->threads == 1 ? "" : "s");
        summary_print(&info);
    }
    return EXIT_DONE;
}

static int bake_sources_to_file(const bake_request *request, const bake_sources *sources) {
    const qg_input input = input_of(request, sources);
    qg_bake_report cost = QG_BAKE_REPORT_INIT;
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = request->threads;
    options.report = &cost;
    if (request->plain) options.flags |= QG_BAKE_PLAIN;
    if (request->validate) options.flags |= QG_BAKE_VALIDATE;
    qg_mesh *mesh = NULL;
    qg_error error;
    if (qg_bake(&input, &request->settings, &options, &mesh, &error) != QG_OK)
        return fail_to_bake(request, sources, &error);
    const int status = save_and_summarize(request, input.triangle_count, mesh, &cost);
    qg_mesh_destroy(mesh);
    return status;
}

static int bake(const bake_request *request) {
    bake_sources sources = {0};
    int status = read_sources(request, &sources);
    if (status == EXIT_DONE) status = bake_sources_to_file(request, &sources);
    level_free(&sources.scene);
    free(sources.triangle_surfaces);
    link_list_free(&sources.links);
    volume_list_free(&sources.volumes);
    return status;
}

int run_bake(char **words) {
    bake_request request = {.scene = SCENE_OPTIONS_INIT, .settings = QG_SETTINGS_INIT};
    const flag_group groups[] = {
        {"The run", run_flags, &request},
        {"The level", scene_flags, &request.scene},
        {"Settings (M is metres; an ability of 0 turns that move off)", settings_flags,
         &request.settings},
        {"Links and areas (in metres with Y up, whatever --up and --scale say)", marking_flags,
         &request},
        {0}};
    const command_line command = {
        .name = "bake",
        .usage = "qinggong bake LEVEL... -o NAV [FLAGS]\n\n"
                 "Bakes one or more OBJ files into a navigation mesh, with the jumps, drops,\n"
                 "leaps and climbs that the body can make.",
        .example = "qinggong bake town.obj -o town.qgnav --radius 0.3 --surface water=area:3",
        .groups = groups};
    if (flags_help(&command, words)) return EXIT_DONE;
    int status = read_request(&command, words, &request);
    if (status == EXIT_DONE) status = bake(&request);
    scene_options_free(&request.scene);
    arrfree(request.seeds);
    return status;
}
