/* bake.c implements `qinggong bake`: it parses the flags, runs the bake driver and prints a
 * summary. A level can take long to read, so the settings, the outputs and the small files are
 * checked first. */
#include "bake_driver.h"
#include "commands.h"
#include "import/arrays.h"
#include "import/number.h"
#include "output.h"
#include "print.h"
#include "report.h"
#include "settings_file.h"
#include "summary.h"
#include "values.h"

#include <inttypes.h>
#include <qinggong/pipeline.h>
#include <string.h>

static const char *read_shard(char **values, void *target) {
    shard_choice *shard = target;
    const char *slash = strchr(values[0], '/');
    char *number = format_string("%.*s", (int)strcspn(values[0], "/"), values[0]);
    const bool is_valid = slash && parse_unsigned(slash + 1, QG_MAX_SHARDS, &shard->count) &&
                          parse_unsigned(number, shard->count, &shard->number) && shard->number > 0;
    free(number);
    return is_valid ? NULL : "I/N, with I from 1 to N, and N at most 65536";
}

#define AT(field) offsetof(bake_request, field)
static const flag run_flags[] = {
    {"-o", "NAV", read_path, AT(output),
     "the .qgnav to write; with several bodies, NAME.BODY.qgnav for each"},
    {"--json", "", read_switch, AT(json), "print each file's summary as one JSON object"},
    {"--threads", "N", read_threads, AT(threads), "(default 0: one for each core)"},
    {"--plain", "", read_switch, AT(plain), "use no vector instructions; the bytes are the same"},
    {"--validate", "", read_switch, AT(validate), "prove each stage's invariants; slow"},
    {0}};

static const flag plan_flags[] = {{"--each", "", read_switch, offsetof(bake_plan, each),
                                   "bake each LEVEL by itself, into the folder that -o names;\n"
                                   "a map that has not changed is left alone"},
                                  {"--update", "OLD", read_path, offsetof(bake_plan, update),
                                   "take from this .qgnav the tiles that no change has touched"},
                                  {"--shard", "I/N", read_shard, offsetof(bake_plan, shard),
                                   "bake only share I of N, from 1, for 'qinggong merge'"},
                                  {"--progress", "", read_switch, offsetof(bake_plan, progress),
                                   "report progress even if standard error is no terminal"},
                                  {0}};

static int check_output(const bake_request *request, const char *output) {
    const int status = request_check_output(request, output);
    /* In `bake -o *.obj`, the first level would be lost. */
    if (status == EXIT_DONE && level_format_of(output) != FORMAT_UNKNOWN)
        return fail_usage("-o %s names a level, but bake writes a .qgnav", output);
    return status;
}

static int check_plan(const bake_request *request, const bake_plan *plan) {
    if (!request->output)
        return fail_usage(plan->each ? "bake --each needs -o DIR, the folder to write to"
                                     : "bake needs -o NAV, the file to write");
    if (plan->each && plan->update)
        return fail_usage("--each takes no --update: it updates each map from its own last file");
    if (plan->each && plan->shard.count > 0)
        return fail_usage("--each takes no --shard: give each machine its own maps");
    return EXIT_DONE;
}

static void print_file(const baked_level *baked, const baked_file *file, const bake_plan *plan) {
    const qg_bake_report *cost = &baked->cost;
    print_escaped(stdout, "Baked %zu triangles into %s", baked->triangles, file->path);
    printf(" in %.1f ms (%s kernel, %" PRIu32 " thread%s)\n", cost->total_ms, cost->kernel,
           cost->threads, cost->threads == 1 ? "" : "s");
    if (plan->update) {
        print_escaped(stdout,
                      "  update     %" PRIu32 " tiles baked, and %" PRIu32 " reused from %s",
                      file->tiles_baked, file->tiles_reused, file->previous);
        puts(file->tiles_reused ? "" : " (other settings, or another version, change every tile)");
    }
    if (plan->shard.count == 0)
        summary_print(&file->info, &file->body->settings);
    else
        printf("  shard      %" PRIu32 " of %" PRIu32 ": %" PRIu32 " tiles, %" PRIu64 " bytes\n",
               plan->shard.number, plan->shard.count, file->tiles_baked + file->tiles_reused,
               file->info.file_bytes);
}

static int bake_one(const bake_request *request, const bake_plan *plan) {
    baked_level baked =
        baked_level_of(request, request->output, plan->update, arrlenu(request->bodies) > 1);
    const size_t count = arrlenu(baked.files);
    int status = EXIT_DONE;
    for (size_t i = 0; status == EXIT_DONE && i < count; i++)
        status = check_output(request, baked.files[i].path);
    if (status == EXIT_DONE) status = bake_level(request, plan, &baked);
    for (size_t i = 0; status == EXIT_DONE && i < count; i++) {
        if (request->json)
            print_json(stdout, baked_file_json(&baked, &baked.files[i], plan));
        else
            print_file(&baked, &baked.files[i], plan);
    }
    baked_level_free(&baked);
    return status;
}

int run_bake(char **words) {
    bake_request request = BAKE_REQUEST_INIT;
    bake_plan plan = {0};
    const flag_group groups[] = {{"The run", run_flags, &request},
                                 {"Large worlds and many maps", plan_flags, &plan},
                                 REQUEST_FLAG_GROUPS(&request),
                                 {0}};
    const command_line command = {
        .name = "bake",
        .usage = "qinggong bake LEVEL... -o NAV [FLAGS]\n"
                 "       qinggong bake LEVEL... --each -o DIR [FLAGS]\n\n"
                 "Bakes one or more level files (OBJ, glTF, FBX, Collada, PLY, STL or heightmaps)\n"
                 "into a navigation mesh, with the jumps, drops, leaps and climbs that the body\n"
                 "can make.",
        .example = "qinggong bake town.obj -o town.qgnav --radius 0.3 --surface water=area:3",
        .groups = groups};
    if (flags_help(&command, words)) return EXIT_DONE;
    size_t count = 0;
    int status = request_parse(&command, words, &request, &count);
    if (status == EXIT_DONE && count == 0)
        status = fail_usage("bake needs a level; see 'qinggong bake --help'");
    if (status == EXIT_DONE) request_add_levels(&request, words, count);
    if (status == EXIT_DONE) status = check_plan(&request, &plan);
    if (status == EXIT_DONE) status = (plan.each ? bake_each : bake_one)(&request, &plan);
    request_free(&request);
    return status;
}
