/* across.c: trips from one side of a level to the other, timed one by one. The rival is left out:
 * on a large level its node pool cuts most of them short. */
#include "bench.h"

#include "import/arrays.h"
#include "ours.h"

#include <math.h>

#define WIDE 0.75 /* of the level's longer side: how far apart a trip's ends are, at least */

enum { DRAWS_PER_TRIP = 200 };

typedef struct crossings {
    double *ms; /* an stb_ds array */
    double metres, complete;
} crossings;

static double longer_side(const qg_mesh_info *info) {
    return fmaxf(info->high.x - info->low.x, info->high.z - info->low.z);
}

static bool are_joined(const ours *us, qg_vec3 start, qg_vec3 goal, const qg_filter *filter) {
    bool joined;
    qg_error err;
    require_ok(qg_can_reach(us->query, start, goal, filter, &joined, &err), &err);
    return joined;
}

/* Each trip is run once, so that no cache has seen it. */
static crossings cross(const ours *us, const qg_filter *filter, double apart, size_t wanted) {
    crossings c = {0};
    uint64_t seed = 1;
    for (size_t draws = 0; draws < wanted * DRAWS_PER_TRIP && arrlenu(c.ms) < wanted; draws++) {
        const qg_vec3 start = our_random_point(us, &seed), goal = our_random_point(us, &seed);
        if (hypotf(goal.x - start.x, goal.z - start.z) < apart ||
            !are_joined(us, start, goal, filter))
            continue;
        qg_path path = QG_PATH_INIT;
        qg_error err;
        const double began = thread_ms();
        require_ok(qg_find_path(us->query, start, goal, filter, &path, &err), &err);
        arrput(c.ms, thread_ms() - began);
        c.metres += path.length;
        c.complete += path.status == QG_PATH_COMPLETE;
    }
    return c;
}

static void report_crossings(report *results, const char *title, crossings c) {
    const size_t count = arrlenu(c.ms);
    if (count == 0) return;
    report_open_table(results, title);
    report_put(results, "Median", quartiles_of(c.ms, count));
    report_put(results, "99th percentile", exactly(quantile(c.ms, count, 0.99)));
    report_put(results, "Complete, %", exactly(100 * c.complete / (double)count));
    report_put(results, "Mean length, m", exactly(c.metres / (double)count));
    report_put(results, "Trips", exactly((double)count));
    arrfree(c.ms);
}

void measure_across(const bench *b) {
    const contender holder = our_contender(bake_ours(b, true, 0, NULL));
    const ours *us = holder.self;
    qg_mesh_info info = QG_MESH_INFO_INIT;
    qg_error err;
    require_ok(qg_mesh_get_info(us->mesh, &info, &err), &err);
    const double apart = WIDE * longer_side(&info);
    const qg_filter walking = our_walking_filter();
    report_crossings(b->results, "One path across the level, with links, ms",
                     cross(us, NULL, apart, b->chosen->trips));
    report_crossings(b->results, "One path across the level, links forbidden, ms",
                     cross(us, &walking, apart, b->chosen->trips));
    holder.destroy(holder.self);
}
