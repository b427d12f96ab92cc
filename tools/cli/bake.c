/* bake.c: `qinggong bake`. Everything that can be refused quickly is, before the level is read:
 *     flags -> settings, output -> links, volumes -> level -> qg_bake() -> file -> summary */
#include "commands.h"
#include "output.h"
#include "report.h"
#include "settings_file.h"
#include "summary.h"
#include "values.h"

#include <inttypes.h>

#define AT(field) offsetof(bake_request, field)
static const flag run_flags[] = {
    {"-o", "NAV", read_path, AT(output), "the .qgnav to write"},
    {"--json", "", read_switch, AT(json), "print the summary as one JSON object"},
    {"--threads", "N", read_threads, AT(threads), "(default 0: one for each core)"},
    {"--plain", "", read_switch, AT(plain), "use no vector instructions; the bytes are the same"},
    {"--validate", "", read_switch, AT(validate), "prove each stage's invariants; slow"},
    {0}};

static int check_output(const bake_request *request) {
    const char *output = request->output;
    if (!output) return fail_usage("bake needs -o NAV, the file to write");
    int status = scene_check_output(&request->scene, output);
    if (status == EXIT_DONE) status = output_check_differs(output, request->links_file);
    if (status == EXIT_DONE) status = output_check_differs(output, request->volumes_file);
    if (status == EXIT_DONE) status = output_check_differs(output, request->settings_file);
    if (status != EXIT_DONE) return status;
    /* In `bake -o *.obj`, the first level would be lost. */
    if (has_extension(output, ".obj"))
        return fail_usage("-o %s names a level, but bake writes a .qgnav", output);
    return output_check_replaceable(output);
}

static int read_request(const command_line *command, char **words, bake_request *request) {
    size_t count = 0;
    const int parsed = request_parse(command, words, request, &count);
    if (parsed != EXIT_DONE) return parsed;
    if (count == 0) return fail_usage("bake needs a level; see 'qinggong bake --help'");
    const int status = request_finish(request, words, count);
    return status == EXIT_DONE ? check_output(request) : status;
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
    const qg_input input = request_input(request, sources);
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
    int status = sources_read(request, &sources);
    if (status == EXIT_DONE) status = bake_sources_to_file(request, &sources);
    sources_free(&sources);
    return status;
}

int run_bake(char **words) {
    bake_request request = BAKE_REQUEST_INIT;
    const flag_group groups[] = {
        {"The run", run_flags, &request}, REQUEST_FLAG_GROUPS(&request), {0}};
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
    request_free(&request);
    return status;
}
