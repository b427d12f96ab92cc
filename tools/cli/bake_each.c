/* bake_each.c implements `qinggong bake MAP... --each -o DIR`. Each map is baked as an update of
 * its own previous output, so whether it has changed is decided by its geometry and settings, and
 * never by a file's date. */
#include "bake_driver.h"
#include "import/arrays.h"
#include "import/names.h"
#include "output.h"
#include "print.h"
#include "report.h"
#include "summary.h"

#include <inttypes.h>
#include <string.h>

typedef enum outcome { BAKED, UPDATED, UNCHANGED, FAILED, OUTCOMES } outcome;
static const char *const outcome_names[OUTCOMES] = {"baked", "updated", "unchanged", "failed"};

typedef struct map {
    char *level;
    char *output; /* before any body's name is put in */
} map;

typedef struct results_table {
    bool is_json;
    int name_width;
    size_t counts[OUTCOMES];
} results_table;

static char *output_for(const char *folder, const char *level_file) {
    const char *name = base_name(level_file), *dot = strrchr(name, '.');
    return format_string("%s%s%.*s.qgnav", folder, *base_name(folder) ? "/" : "",
                         (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
}

static int compare_outputs(const void *a, const void *b) {
    return strcmp(((const map *)a)->output, ((const map *)b)->output);
}

static int check_outputs_differ(const map *maps, size_t count) {
    map *sorted = memcpy(resize_or_exit(NULL, count * sizeof *maps), maps, count * sizeof *maps);
    qsort(sorted, count, sizeof *sorted, compare_outputs);
    int status = EXIT_DONE;
    for (size_t i = 1; status == EXIT_DONE && i < count; i++)
        if (compare_outputs(&sorted[i - 1], &sorted[i]) == 0)
            status = fail_usage("--each: %s and %s would both be written to %s",
                                sorted[i - 1].level, sorted[i].level, sorted[i].output);
    free(sorted);
    return status;
}

static outcome outcome_of(const baked_file *file, int status) {
    if (status != EXIT_DONE) return FAILED;
    if (file->is_unchanged) return UNCHANGED;
    return file->tiles_reused > 0 ? UPDATED : BAKED;
}

static void print_heading(results_table *results, const bake_request *request, const map *maps,
                          size_t count) {
    size_t widest_map = 0, widest_body = 0;
    for (size_t i = 0; i < count; i++)
        if (strlen(base_name(maps[i].output)) > widest_map)
            widest_map = strlen(base_name(maps[i].output));
    for (const body *b = request->bodies; b < request->bodies + arrlenu(request->bodies); b++)
        if (*b->name && strlen(b->name) >= widest_body) widest_body = strlen(b->name) + 1;
    results->name_width = (int)(widest_map + widest_body);
    printf("%-*s  %-9s %10s %8s %8s %9s %9s %11s %8s\n", results->name_width, "file", "result",
           "triangles", "tiles", "baked", "polygons", "links", "bytes", "seconds");
}

static void print_row(const results_table *results, const baked_level *baked,
                      const baked_file *file, outcome result) {
    print_escaped(stdout, "%-*s  ", results->name_width, base_name(file->path));
    if (result == FAILED) {
        printf("%s\n", outcome_names[result]);
        return;
    }
    printf("%-9s %10zu %8" PRIu64 " %8" PRIu32 " %9" PRIu64 " %9" PRIu64 " %11" PRIu64 " %8.2f\n",
           outcome_names[result], baked->triangles, file->info.tiles, file->tiles_baked,
           file->info.polygons, file->info.links, file->info.file_bytes,
           baked->cost.total_ms / 1000);
}

static void print_json_row(const map *entry, const baked_level *baked, const baked_file *file,
                           const bake_plan *plan, outcome result) {
    json_t *row =
        json_pack("{so ss}", "level", json_text(entry->level), "result", outcome_names[result]);
    print_json(stdout,
               json_join(row, result == FAILED ? json_pack("{so}", "file", json_text(file->path))
                                               : baked_file_json(baked, file, plan)));
}

static void bake_map(const bake_request *all, const bake_plan *plan, const map *entry,
                     results_table *results) {
    bake_request request = *all;
    request.scene.files = NULL;
    arrput(request.scene.files, entry->level);
    request.surfaces.optional = request.surfaces.given; /* a name need not be in every map */
    baked_level baked = baked_level_of(&request, entry->output, entry->output, true);
    int status = EXIT_DONE;
    for (size_t i = 0; status == EXIT_DONE && i < arrlenu(baked.files); i++)
        status = request_check_output(&request, baked.files[i].path);
    if (status == EXIT_DONE) status = bake_level(&request, plan, &baked);
    for (const baked_file *file = baked.files; file < baked.files + arrlenu(baked.files); file++) {
        const outcome result = outcome_of(file, status);
        results->counts[result]++;
        if (results->is_json)
            print_json_row(entry, &baked, file, plan, result);
        else
            print_row(results, &baked, file, result);
    }
    (void)fflush(stdout);
    baked_level_free(&baked);
    arrfree(request.scene.files);
}

static int bake_maps(const bake_request *request, const bake_plan *plan, const map *maps,
                     size_t count) {
    results_table results = {.is_json = request->json};
    if (!results.is_json) print_heading(&results, request, maps, count);
    for (size_t i = 0; i < count; i++) bake_map(request, plan, &maps[i], &results);
    for (int i = 0; !results.is_json && i < OUTCOMES; i++)
        printf("%zu %s%s", results.counts[i], outcome_names[i], i + 1 < OUTCOMES ? ", " : "\n");
    return results.counts[FAILED] > 0 ? EXIT_FAILED : EXIT_DONE;
}

int bake_each(const bake_request *request, const bake_plan *plan) {
    const size_t count = arrlenu(request->scene.files);
    map *maps = resize_or_exit(NULL, count * sizeof *maps);
    for (size_t i = 0; i < count; i++) {
        char *level_file = request->scene.files[i];
        maps[i] = (map){level_file, output_for(request->output, level_file)};
    }
    int status = check_outputs_differ(maps, count);
    if (status == EXIT_DONE) status = output_make_folder(request->output);
    if (status == EXIT_DONE) status = bake_maps(request, plan, maps, count);
    for (size_t i = 0; i < count; i++) free(maps[i].output);
    free(maps);
    return status;
}
