/* queries.c: how long a query takes. A race gives every contender the same jobs, in turns, once for
 * each repeat. Detour's time is that of its fastest mesh in each race. */
#include "field.h"

#include "import/arrays.h"

#include <math.h>

#define LONGEST_RAY 20.0f /* metres */
#define OFF_MESH 0.5f     /* metres, along x and y, from the mesh to a point that is snapped */

typedef struct job {
    qg_spot start; /* with the polygon of the contender whose job it is */
    qg_vec3 goal;
} job;

typedef void job_runner(const contender *c, const job *j);

typedef struct standings {
    figure ours, with_links, rival; /* microseconds for one job */
} standings;

static void run_path(const contender *c, const job *j) {
    c->path(c->self, j->start.position, j->goal);
}

static void run_nearest(const contender *c, const job *j) {
    c->nearest(c->self, (qg_vec3){j->goal.x + OFF_MESH, j->goal.y + OFF_MESH, j->goal.z});
}

static void run_ray(const contender *c, const job *j) {
    c->raycast(c->self, j->start, j->goal);
}

static void run_walk_test(const contender *c, const job *j) {
    c->test_walk(c->self, j->start, j->goal);
}

static job *jobs_for(const contender *c, trip *trips) {
    job *jobs = NULL;
    for (size_t i = 0; c->self && i < arrlenu(trips); i++) {
        job j = {c->nearest(c->self, trips[i].start), trips[i].goal};
        j.start.position = trips[i].start;
        arrput(jobs, j);
    }
    return jobs;
}

/* An untimed pass comes first. Without it, a contender that follows one with the same code would
 * inherit warm caches and branch predictors, and gain about a tenth. */
static double microseconds_each(const contender *c, job *jobs, job_runner *run) {
    for (size_t i = 0; i < arrlenu(jobs); i++) run(c, &jobs[i]);
    const double start = thread_ms();
    for (size_t i = 0; i < arrlenu(jobs); i++) run(c, &jobs[i]);
    return (thread_ms() - start) * 1e3 / (double)arrlenu(jobs);
}

static standings race(const bench *b, const field *f, trip *trips, job_runner *run) {
    job *jobs[CONTENDERS];
    series times[CONTENDERS] = {0};
    for (int c = 0; c < CONTENDERS; c++) jobs[c] = jobs_for(&f->contenders[c], trips);
    for (size_t round = 0; round < b->chosen->repeats; round++)
        for (int c = 0; c < CONTENDERS; c++)
            if (jobs[c]) series_add(&times[c], microseconds_each(&f->contenders[c], jobs[c], run));
    for (int c = 0; c < CONTENDERS; c++) arrfree(jobs[c]);
    standings result = {series_median(&times[OURS]), series_median(&times[OURS_WITH_LINKS]),
                        exactly(NAN)};
    for (int c = FIRST_RIVAL; c < CONTENDERS; c++) {
        const figure time = series_median(&times[c]);
        if (isnan(result.rival.value) || time.value < result.rival.value) result.rival = time;
    }
    return result;
}

static void report_race(report *results, const char *title, const char *headline, standings s) {
    report_open_table(results, title);
    report_put(results, "Qinggong", s.ours);
    report_put(results, "Detour", s.rival);
    report_put_ratio(results, "Speed-up", headline, s.rival.value / s.ours.value);
}

static void report_path_race(const bench *b, const field *f, trip *trips, const char *title,
                             const char *headline, const char *headline_with_links) {
    const standings s = race(b, f, trips, run_path);
    report_race(b->results, title, headline, s);
    report_put(b->results, "With links", s.with_links);
    report_put_ratio(b->results, "Speed-up with links", headline_with_links,
                     s.rival.value / s.with_links.value);
    if (trips) report_put(b->results, "Trips", exactly((double)arrlenu(trips)));
}

void measure_paths(const bench *b, const field *f) {
    report_path_race(b, f, f->connected, "Path between connected points, µs",
                     "Walking path: speed against Detour",
                     "Path with links, the same trips: speed against Detour's walk");
    report_path_race(b, f, f->unreachable, "Path to a goal that no walk reaches, µs",
                     "Unreachable goal: speed against Detour",
                     "Path with links, those trips: speed against Detour's partial walk");
}

static trip shortened(trip t, float longest) {
    const float part = fminf(1, longest / hypotf(t.goal.x - t.start.x, t.goal.z - t.start.z));
    t.goal.x = t.start.x + (t.goal.x - t.start.x) * part;
    t.goal.z = t.start.z + (t.goal.z - t.start.z) * part;
    return t;
}

void measure_points(const bench *b, const field *f) {
    trip *rays = NULL;
    for (size_t i = 0; i < arrlenu(f->connected); i++)
        arrput(rays, shortened(f->connected[i], LONGEST_RAY));
    report_race(b->results, "Nearest point, µs", "Nearest point: speed against Detour",
                race(b, f, f->connected, run_nearest));
    report_race(b->results, "Raycast, µs", "Raycast: speed against Detour",
                race(b, f, rays, run_ray));
    report_race(b->results, "Raycast with no height at its end, as Detour's has none, µs",
                "Raycast with no height: speed against Detour", race(b, f, rays, run_walk_test));
    arrfree(rays);
}
