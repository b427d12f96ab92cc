/* main.c: the benchmark. It reads each level, runs the chosen sections on it, and prints the tables
 * at the end. docs/benchmarks.md gives the method. */
#include "workload.h"

#include "import/arrays.h"
#include "import/level.h"
#include "import/names.h"
#include "machine.h"

#include <errno.h>
#include <string.h>

static bool measure_level(level_file file, const options *chosen, report *results) {
    const char *path = file.path;
    level scene = {0};
    import_error error;
    if (!level_read(path, &scene, &error)) {
        (void)fprintf(stderr, "qinggong-bench: %s\n", error.message);
        return false;
    }
    bench b = {.chosen = chosen, .results = results, .input = level_input(&scene)};
    report_start_level(results, base_name(path));
    /* The progress line shows where a run's time goes. */
    (void)fprintf(stderr, "%s: %zu triangles", base_name(path), scene.triangle_count);
    for (size_t i = 0; i < arrlenu(chosen->sections); i++) {
        const section *next = &chosen->sections[i];
        if (next->kind != file.kind) continue;
        const double start = now_ms();
        report_start_section(results, next->name);
        next->measure(&b);
        (void)fprintf(stderr, ", %s %.1f s", next->name, (now_ms() - start) / 1e3);
    }
    (void)fputc('\n', stderr);
    free_shared_workload(&b);
    free_shared_meshes(&b);
    level_free(&scene);
    return true;
}

static bool write_json(const report *results, const char *conditions, const char *path) {
    FILE *file = fopen(path, "w");
    if (file) {
        report_print_json(results, conditions, file);
        const bool written = !ferror(file);
        if (fclose(file) == 0 && written) return true;
    }
    (void)fprintf(stderr, "qinggong-bench: %s: %s\n", path, strerror(errno));
    return false;
}

static bool print_results(const report *results, const options *chosen) {
    char machine[256], conditions[512];
    describe_machine(machine, sizeof machine);
    (void)snprintf(conditions, sizeof conditions,
                   "Qinggong %s%s. %s. Up to %zu rounds of each timing; none starts after %zu s.",
                   qg_version(), chosen->alone ? " alone" : " beside Recast and Detour", machine,
                   chosen->repeats, chosen->seconds);
    report_print_markdown(results, conditions, stdout);
    return !chosen->json || write_json(results, conditions, chosen->json);
}

int main(int argc, char **argv) {
    options chosen = options_parse(argc, argv);
    chosen.alone |= !recast_is_built_in();
    report results = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < arrlenu(chosen.levels); i++)
        ok = measure_level(chosen.levels[i], &chosen, &results);
    ok = ok && print_results(&results, &chosen);
    report_free(&results);
    arrfree(chosen.levels);
    arrfree(chosen.sections);
    return ok ? 0 : 1;
}
