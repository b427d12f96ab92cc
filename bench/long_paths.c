/* long_paths.c: paths from one side of a level to the other, timed one by one to show the slowest
 * as well as the median. Detour is left out, since on a large level its node pool cuts most of them
 * short. */
#include "bench.h"

#include "import/arrays.h"
#include "qinggong_backend.h"

#include <math.h>

/* A trip's ends are at least this fraction of the level's longer side apart. */
#define MIN_SEPARATION 0.75

/* Few random pairs are that far apart and joined, so many are drawn for each that is wanted. */
enum { DRAWS_PER_TRIP = 200 };

typedef struct path_samples {
    double *microseconds;    /* an stb_ds array */
    double metres, complete; /* summed over the paths */
} path_samples;

static double longer_side(const qg_mesh_info *info) {
    return fmaxf(info->high.x - info->low.x, info->high.z - info->low.z);
}

static bool are_joined(const qinggong_state *state, qg_vec3 start, qg_vec3 goal,
                       const qg_filter *filter) {
    bool joined;
    qg_error err;
    require_ok(qg_can_reach(state->query, start, goal, filter, &joined, &err), &err);
    return joined;
}

/* The filter is warmed first. Each trip is run once, so that no processor cache has seen it. */
static path_samples time_paths(const qinggong_state *state, const qg_filter *filter, double apart,
                               size_t wanted) {
    path_samples samples = {0};
    uint64_t seed = 1;
    qg_error err;
    qinggong_warm(state, filter);
    for (size_t draws = 0;
         draws < wanted * DRAWS_PER_TRIP && arrlenu(samples.microseconds) < wanted; draws++) {
        const qg_vec3 start = qinggong_random_point(state, &seed),
                      goal = qinggong_random_point(state, &seed);
        if (hypotf(goal.x - start.x, goal.z - start.z) < apart ||
            !are_joined(state, start, goal, filter))
            continue;
        qg_path path = QG_PATH_INIT;
        const double began = thread_ms();
        require_ok(qg_find_path(state->query, start, goal, filter, &path, &err), &err);
        arrput(samples.microseconds, (thread_ms() - began) * 1e3);
        samples.metres += path.length;
        samples.complete += path.status == QG_PATH_COMPLETE;
    }
    return samples;
}

static void report_paths(report *results, const char *title, path_samples samples) {
    const size_t count = arrlenu(samples.microseconds);
    if (count == 0) return;
    report_open_table(results, title);
    report_put(results, "Median", quartiles_of(samples.microseconds, count));
    report_put(results, "99th percentile", exactly(quantile(samples.microseconds, count, 0.99)));
    report_put(results, "Complete, %", exactly(100 * samples.complete / (double)count));
    report_put(results, "Mean length, m", exactly(samples.metres / (double)count));
    report_put(results, "Trips", exactly((double)count));
    arrfree(samples.microseconds);
}

void measure_long_paths(bench *b) {
    const backend qinggong = qinggong_backend(shared_qinggong_mesh(b, true));
    const qinggong_state *state = qinggong.self;
    const qg_mesh_info info = info_of(state->mesh);
    const double apart = MIN_SEPARATION * longer_side(&info);
    const qg_filter walking = qinggong_walking_filter();
    report_paths(b->results, "One path across the level, with links, µs",
                 time_paths(state, NULL, apart, b->chosen->trips));
    report_paths(b->results, "One path across the level, links forbidden, µs",
                 time_paths(state, &walking, apart, b->chosen->trips));
    qinggong.destroy(qinggong.self);
}
