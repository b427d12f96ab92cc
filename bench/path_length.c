/* path_length.c: how much longer a walk is than the shortest on the same mesh, which is called its
 * excess here. One exact solver, which shares no code with either library, judges each on its own
 * polygons, in plan view. */
#include "workload.h"

#include "import/arrays.h"

#include <math.h>

/* On a trip of fewer metres than this, the rounding of floats would count as excess. */
#define SHORTEST_TRIP 2.0

/* The solver need not look at paths longer than this times one that is known already. */
#define SEARCH_BOUND 1.05

/* The solver is slow, so it gets only the first trips, and no large mesh. */
enum { MAX_TRIPS = 250, MAX_POLYGONS = 5000 };

typedef struct excess {
    double mean, worst; /* per cent */
    double trips;
} excess;

static double plan_length(path_result path) {
    double length = 0;
    for (size_t i = 1; i < path.point_count; i++)
        length += hypot((double)path.points[i].x - (double)path.points[i - 1].x,
                        (double)path.points[i].z - (double)path.points[i - 1].z);
    return length;
}

static excess excess_of(const backend *library, trip *trips) {
    excess found = {0, NAN, 0};
    if (!library->self) return (excess){NAN, NAN, NAN};
    exact_solver *solver = library->solver(library->self);
    for (size_t i = 0; i < arrlenu(trips) && i < MAX_TRIPS; i++) {
        const double length =
            plan_length(library->path(library->self, trips[i].start, trips[i].goal));
        if (length < SHORTEST_TRIP) continue;
        const exact_point start =
            library->locate(library->self, library->nearest(library->self, trips[i].start));
        const exact_point goal =
            library->locate(library->self, library->nearest(library->self, trips[i].goal));
        const double shortest = exact_cost(solver, start, goal, length * SEARCH_BOUND);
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

void measure_path_length(bench *b) {
    if (info_of(shared_qinggong_mesh(b, false)).polygons > MAX_POLYGONS) return;
    const workload *work = shared_workload(b);
    const excess qinggong = excess_of(&work->backends[QINGGONG], work->connected);
    /* Detour is judged on whichever of its meshes it does best on. */
    excess detour = {NAN, NAN, NAN};
    for (int i = FIRST_DETOUR; i < BACKENDS; i++) {
        const excess other = excess_of(&work->backends[i], work->connected);
        if (isnan(detour.mean) || other.mean < detour.mean) detour = other;
    }
    report_open_table(b->results, "Walks longer than the exact shortest on the same mesh, %");
    report_put(b->results, "Qinggong, mean", rounded(qinggong.mean));
    report_put(b->results, "Qinggong, worst", rounded(qinggong.worst));
    report_put(b->results, "Detour, mean", rounded(detour.mean));
    report_put(b->results, "Detour, worst", rounded(detour.worst));
    report_put(b->results, "Trips", exactly(qinggong.trips));
}
