/* excess.c: how much longer a walk is than the shortest on the same mesh. One exact solver, which
 * shares no code with either library, judges each on its own polygons, in plan view. */
#include "field.h"

#include "import/arrays.h"
#include "ours.h"

#include <math.h>

#define SHORTEST_TRIP 2.0 /* metres; on less, rounding would count as excess */
#define GENEROUS 1.05     /* times a known path's length: the solver need look no further */

enum { MOST_POLYGONS = 5000 };

typedef struct excess {
    double mean, worst; /* per cent */
    double trips;
} excess;

static double plan_length(route path) {
    double length = 0;
    for (size_t i = 1; i < path.point_count; i++)
        length += hypot((double)path.points[i].x - (double)path.points[i - 1].x,
                        (double)path.points[i].z - (double)path.points[i - 1].z);
    return length;
}

static excess excess_of(const contender *c, trip *trips) {
    excess found = {0, NAN, 0};
    if (!c->self) return (excess){NAN, NAN, NAN};
    exact_solver *solver = c->solver(c->self);
    for (size_t i = 0; i < arrlenu(trips); i++) {
        const double length = plan_length(c->path(c->self, trips[i].start, trips[i].goal));
        if (length < SHORTEST_TRIP) continue;
        const exact_point start = c->locate(c->self, c->nearest(c->self, trips[i].start));
        const exact_point goal = c->locate(c->self, c->nearest(c->self, trips[i].goal));
        const double shortest = exact_cost(solver, start, goal, length * GENEROUS);
        if (isinf(shortest)) {
            (void)fprintf(stderr, "trip %zu is left out: its path beats the exact solver's\n", i);
            continue;
        }
        const double over = 100 * (length / shortest - 1);
        found = (excess){found.mean + over, fmax(found.worst, over), found.trips + 1};
    }
    exact_destroy(solver);
    found.mean /= found.trips;
    return found;
}

/* Less than a hundredth of a per cent is the rounding of floats. Adding 0 turns -0 into 0. */
static figure rounded(double per_cent) {
    return exactly(round(per_cent * 100) / 100 + 0.0);
}

static bool is_too_large(const ours *us) {
    qg_mesh_info info = QG_MESH_INFO_INIT;
    qg_error err;
    require_ok(qg_mesh_get_info(us->mesh, &info, &err), &err);
    return info.polygons > MOST_POLYGONS;
}

void measure_excess(const bench *b, const field *f) {
    if (is_too_large(f->contenders[OURS].self)) {
        (void)fprintf(stderr, "excess is left out: the level is too large for the exact solver\n");
        return;
    }
    const excess us = excess_of(&f->contenders[OURS], f->connected);
    excess rival = {NAN, NAN, NAN};
    for (int c = FIRST_RIVAL; c < CONTENDERS; c++) {
        const excess other = excess_of(&f->contenders[c], f->connected);
        if (isnan(rival.mean) || other.mean < rival.mean) rival = other;
    }
    report_open_table(b->results, "Walks longer than the exact shortest on the same mesh, %");
    report_put(b->results, "Qinggong, mean", rounded(us.mean));
    report_put(b->results, "Qinggong, worst", rounded(us.worst));
    report_put(b->results, "Detour, mean", rounded(rival.mean));
    report_put(b->results, "Detour, worst", rounded(rival.worst));
    report_put(b->results, "Trips", exactly(us.trips));
}
