/* merge.c implements `qinggong merge`, which joins the shards of a distributed bake. The library
 * does the merging; this file opens the shards and streams the result to a temporary file, which is
 * renamed when it is complete. */
#include "commands.h"
#include "import/arrays.h"
#include "import/formats.h"
#include "output.h"
#include "print.h"
#include "progress.h"
#include "report.h"
#include "summary.h"
#include "values.h"

#include <qinggong/pipeline.h>
#include <sys/resource.h>

typedef struct merge_request {
    const char *output;
    bool json;
} merge_request;

enum { OTHER_OPEN_FILES = 64 }; /* room for the output, the standard streams and any inherited */

/* All the shards are open at once, and the usual limit is only 256 or 1,024 open files. */
static void allow_open_files(size_t count) {
    struct rlimit limit;
    const rlim_t wanted = (rlim_t)count + OTHER_OPEN_FILES;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return;
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    (void)setrlimit(RLIMIT_NOFILE, &limit);
}

static int open_shards(const char *output, char **paths, size_t count, qg_source *shards) {
    allow_open_files(count);
    for (size_t i = 0; i < count; i++) {
        qg_error error;
        shards[i] = (qg_source)QG_SOURCE_INIT;
        if (output_check_differs(output, paths[i]) != EXIT_DONE) return EXIT_BAD_USAGE;
        if (qg_source_open(paths[i], NULL, &shards[i], &error) != QG_OK)
            return fail("%s", error.message);
    }
    return EXIT_DONE;
}

static bool write_until_interrupted(void *output, const void *bytes, size_t size) {
    return !is_interrupted() && qg_output_write(output, bytes, size);
}

static int write_merged(const char *path, const qg_source *shards, size_t count) {
    qg_output *output;
    qg_error error;
    if (qg_output_open(path, NULL, &output, &error) != QG_OK) return fail("%s", error.message);
    if (qg_merge_shards(shards, count, write_until_interrupted, output, NULL, &error) == QG_OK)
        return qg_output_finish(output, &error) == QG_OK ? EXIT_DONE : fail("%s", error.message);
    (void)qg_output_check(output, &error); /* it has the better message, if a write failed */
    qg_output_discard(output);
    return is_interrupted() ? EXIT_FAILED : fail("%s", error.message);
}

static int summarize(const merge_request *request, size_t count) {
    qg_mesh_info info = QG_MESH_INFO_INIT;
    qg_settings settings = QG_SETTINGS_INIT;
    if (summary_read(request->output, &info, &settings) != EXIT_DONE) return EXIT_FAILED;
    if (request->json) {
        print_json(stdout, json_join(json_pack("{so}", "shards", json_count(count)),
                                     summary_json(&info, &settings)));
    } else {
        print_escaped(stdout, "Merged %zu shard%s into %s", count, count == 1 ? "" : "s",
                      request->output);
        printf("\n");
        summary_print(&info, &settings);
    }
    return EXIT_DONE;
}

static int merge(const merge_request *request, char **paths, size_t count) {
    qg_source *shards = zeroed_or_exit(count * sizeof *shards);
    int status = open_shards(request->output, paths, count, shards);
    if (status == EXIT_DONE) status = output_check_replaceable(request->output);
    interrupts_defer();
    if (status == EXIT_DONE) status = write_merged(request->output, shards, count);
    for (size_t i = 0; i < count; i++) qg_source_close(&shards[i]);
    free(shards);
    interrupts_resume();
    return status == EXIT_DONE ? summarize(request, count) : status;
}

int run_merge(char **words) {
    static const flag flags[] = {
        {"-o", "NAV", read_path, offsetof(merge_request, output), "the .qgnav to write"},
        {"--json", "", read_switch, offsetof(merge_request, json),
         "print the summary as one JSON object"},
        {0}};
    merge_request request = {0};
    const flag_group groups[] = {{"Flags", flags, &request}, {0}};
    const command_line command = {
        .name = "merge",
        .usage = "qinggong merge SHARD... -o NAV [--json]\n\n"
                 "Joins the files of 'qinggong bake --shard I/N', given in any order, into the\n"
                 "bytes that one bake gives. It refuses a shard that is missing, repeated or from\n"
                 "another bake.",
        .example = "qinggong merge part1.shard part2.shard part3.shard -o town.qgnav",
        .groups = groups};
    if (flags_help(&command, words)) return EXIT_DONE;
    size_t count = 0;
    if (flags_parse(&command, words, &count) != EXIT_DONE) return EXIT_BAD_USAGE;
    if (count == 0) return fail_usage("merge needs shards; see 'qinggong merge --help'");
    if (!request.output) return fail_usage("merge needs -o NAV, the file to write");
    if (level_format_of(request.output) != FORMAT_UNKNOWN)
        return fail_usage("-o %s names a level, but merge writes a .qgnav", request.output);
    return merge(&request, words, count);
}
