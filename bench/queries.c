/* queries.c: the time of a path, a nearest point and a raycast. Every backend gets the same jobs,
 * and they take turns. Detour's time is that of whichever of its meshes is fastest at those jobs.
 */
#include "workload.h"

#include "import/arrays.h"
#include "qinggong_backend.h"

#include <math.h>

#define LONGEST_RAY 20.0f /* metres */
#define OFF_MESH 0.5f     /* metres, along x and y, from the mesh to a point that is snapped */

typedef struct job {
    qg_spot start; /* with the polygon of the backend whose job it is */
    qg_vec3 goal;
} job;

typedef void job_runner(const backend *library, const job *j);

typedef struct query_times {
    figure qinggong, with_links, detour; /* microseconds for one job */
} query_times;

static void run_path(const backend *library, const job *j) {
    library->path(library->self, j->start.position, j->goal);
}

static void run_nearest(const backend *library, const job *j) {
    library->nearest(library->self,
                     (qg_vec3){j->goal.x + OFF_MESH, j->goal.y + OFF_MESH, j->goal.z});
}

static void run_ray(const backend *library, const job *j) {
    library->raycast(library->self, j->start, j->goal);
}

static void run_walk_test(const backend *library, const job *j) {
    library->raycast_no_height(library->self, j->start, j->goal);
}

/* A ray needs the polygon that it starts in. That is found here, outside the timing. */
static job *jobs_for(const backend *library, trip *trips) {
    job *jobs = NULL;
    for (size_t i = 0; library->self && i < arrlenu(trips); i++) {
        job j = {library->nearest(library->self, trips[i].start), trips[i].goal};
        j.start.position = trips[i].start;
        arrput(jobs, j);
    }
    return jobs;
}

/* An untimed pass comes first. Without it, a backend that follows one with the same code would
 * inherit warm caches and branch predictors, and gain about a tenth. */
static double microseconds_each(const backend *library, job *jobs, job_runner *run) {
    for (size_t i = 0; i < arrlenu(jobs); i++) run(library, &jobs[i]);
    const double start = thread_ms();
    for (size_t i = 0; i < arrlenu(jobs); i++) run(library, &jobs[i]);
    return (thread_ms() - start) * 1e3 / (double)arrlenu(jobs);
}

static query_times time_queries(bench *b, trip *trips, job_runner *run) {
    const backend *backends = shared_workload(b)->backends;
    job *jobs[BACKENDS];
    series times[BACKENDS] = {0};
    const series *detour_times = &times[FIRST_DETOUR];
    for (int i = 0; i < BACKENDS; i++) jobs[i] = jobs_for(&backends[i], trips);
    for (rounds r = start_rounds(b); next_round(&r);) {
        /* A Detour mesh that is far behind will not be compared with, so it is not repeated. */
        const series fastest = detour_times[series_fastest(detour_times, RECAST_CONFIGS)];
        for (int i = 0; i < BACKENDS; i++)
            if (jobs[i] && (i < FIRST_DETOUR || !series_is_far_behind(&times[i], &fastest)))
                series_add(&times[i], microseconds_each(&backends[i], jobs[i], run));
    }
    for (int i = 0; i < BACKENDS; i++) arrfree(jobs[i]);
    return (query_times){
        series_median(&times[QINGGONG]), series_median(&times[QINGGONG_WITH_LINKS]),
        series_median(&detour_times[series_fastest(detour_times, RECAST_CONFIGS)])};
}

static void report_times(report *results, const char *title, const char *headline,
                         query_times times) {
    report_open_table(results, title);
    report_put(results, "Qinggong", times.qinggong);
    report_put(results, "Detour", times.detour);
    report_put_ratio(results, "Speed-up", headline, times.detour.value / times.qinggong.value);
}

static void compare_paths(bench *b, trip *trips, const char *title, const char *headline,
                          const char *headline_with_links) {
    const query_times times = time_queries(b, trips, run_path);
    report_times(b->results, title, headline, times);
    report_put(b->results, "With links", times.with_links);
    report_put_ratio(b->results, "Speed-up with links", headline_with_links,
                     times.detour.value / times.with_links.value);
    if (trips) report_put(b->results, "Trips", exactly((double)arrlenu(trips)));
}

void measure_paths(bench *b) {
    const workload *work = shared_workload(b);
    qinggong_warm(work->backends[QINGGONG].self, NULL);
    qinggong_warm(work->backends[QINGGONG_WITH_LINKS].self, NULL);
    compare_paths(b, work->connected, "Path between connected points, µs",
                  "Walking path: speed against Detour",
                  "Path with links: speed against Detour's walk");
    compare_paths(b, work->unreachable, "Path to a goal that no walk reaches, µs",
                  "Unreachable goal: speed against Detour",
                  "Path with links, where no walk reaches: speed against Detour's partial walk");
}

static trip shortened(trip t, float longest) {
    const float part = fminf(1, longest / hypotf(t.goal.x - t.start.x, t.goal.z - t.start.z));
    t.goal.x = t.start.x + (t.goal.x - t.start.x) * part;
    t.goal.z = t.start.z + (t.goal.z - t.start.z) * part;
    return t;
}

void measure_points(bench *b) {
    const workload *work = shared_workload(b);
    trip *rays = NULL;
    for (size_t i = 0; i < arrlenu(work->connected); i++)
        arrput(rays, shortened(work->connected[i], LONGEST_RAY));
    report_times(b->results, "Nearest point, µs", "Nearest point: speed against Detour",
                 time_queries(b, work->connected, run_nearest));
    report_times(b->results, "Raycast, µs", "Raycast: speed against Detour",
                 time_queries(b, rays, run_ray));
    report_times(b->results, "Raycast with no height at its end, as Detour's has none, µs",
                 "Raycast with no height: speed against Detour",
                 time_queries(b, rays, run_walk_test));
    arrfree(rays);
}
