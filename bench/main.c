/* main.c: the benchmark. It reads each level, runs the chosen sections on it, and prints the tables
 * at the end. docs/benchmarks.md gives the method. */
#include "field.h"

#include "import/arrays.h"
#include "import/level.h"
#include "import/names.h"
#include "machine.h"

#include <errno.h>
#include <string.h>

static void measure_queries(const bench *b) {
    field f = field_make(b);
    if (b->chosen->sections & SECTION_PATHS) measure_paths(b, &f);
    if (b->chosen->sections & SECTION_POINTS) measure_points(b, &f);
    if (b->chosen->sections & SECTION_EXCESS) measure_excess(b, &f);
    field_free(&f);
}

static bool measure_level(const char *path, const options *chosen, report *results) {
    level scene = {0};
    import_error error;
    if (!level_read(path, &scene, &error)) {
        (void)fprintf(stderr, "qinggong-bench: %s\n", error.message);
        return false;
    }
    (void)fprintf(stderr, "%s: %zu triangles\n", base_name(path), scene.triangle_count);
    bench b = {chosen, results, level_input(&scene), NULL};
    report_start_level(results, base_name(path));
    if (chosen->sections & (SECTION_BAKE | SECTION_LINKS | SECTION_THREADS)) measure_bakes(&b);
    if (chosen->sections & SECTION_SIZE) measure_sizes(&b);
    if (chosen->sections & (SECTION_PATHS | SECTION_POINTS | SECTION_EXCESS)) measure_queries(&b);
    if (chosen->sections & SECTION_ACROSS) measure_across(&b);
    if (chosen->sections & SECTION_CHASE) measure_chase(&b);
    if (chosen->sections & SECTION_REBUILD) measure_rebuilds(&b);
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
                   "Qinggong %s%s. %s. Times are medians of %zu interleaved runs, ± half the "
                   "distance between their quartiles.",
                   qg_version(), chosen->alone ? " alone" : " beside Recast and Detour", machine,
                   chosen->repeats);
    report_print_markdown(results, conditions, stdout);
    return !chosen->json || write_json(results, conditions, chosen->json);
}

int main(int argc, char **argv) {
    options chosen = options_parse(argc, argv);
    chosen.alone |= !rival_is_built_in();
    report results = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < arrlenu(chosen.levels); i++)
        ok = measure_level(chosen.levels[i], &chosen, &results);
    ok = ok && print_results(&results, &chosen);
    report_free(&results);
    arrfree(chosen.levels);
    return ok ? 0 : 1;
}
