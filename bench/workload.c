/* workload.c: draws random trips, and keeps those that mean the same on every library's mesh. */
#include "workload.h"

#include "import/arrays.h"
#include "qinggong_backend.h"

#include <math.h>

/* A level may have few unreachable goals, or none, so the drawing has to give up at some point. */
enum { DRAWS_PER_TRIP = 30 };

/* A point is on a mesh if snapping moves it by no more than this many metres. */
#define HORIZONTAL_TOLERANCE 0.05f
#define VERTICAL_TOLERANCE 0.6f

/* Meshes differ along their edges and on small islands, where a snap would change the trip. */
static bool on_every_mesh(const workload *work, qg_vec3 point) {
    for (int i = FIRST_DETOUR; i < BACKENDS; i++) {
        const backend *detour = &work->backends[i];
        if (!detour->self) continue;
        const qg_spot nearest = detour->nearest(detour->self, point);
        const qg_vec3 p = nearest.position;
        if (!nearest.polygon || hypotf(p.x - point.x, p.z - point.z) > HORIZONTAL_TOLERANCE ||
            fabsf(p.y - point.y) > VERTICAL_TOLERANCE)
            return false;
    }
    return true;
}

static bool detour_agrees(const workload *work, trip t, qg_path_status status) {
    for (int i = FIRST_DETOUR; i < BACKENDS; i++) {
        const backend *detour = &work->backends[i];
        if (detour->self && detour->path(detour->self, t.start, t.goal).status != status)
            return false;
    }
    return true;
}

static void draw_trips(workload *work, size_t wanted) {
    const backend *qinggong = &work->backends[QINGGONG];
    uint64_t seed = 1;
    for (size_t draws = 0; draws < wanted * DRAWS_PER_TRIP; draws++) {
        if (arrlenu(work->connected) == wanted && arrlenu(work->unreachable) == wanted) return;
        const qg_vec3 start = qinggong_random_point(qinggong->self, &seed);
        const qg_vec3 goal = qinggong_random_point(qinggong->self, &seed);
        if (!on_every_mesh(work, start) || !on_every_mesh(work, goal)) continue;
        const qg_path_status status = qinggong->path(qinggong->self, start, goal).status;
        trip **list = status == QG_PATH_COMPLETE ? &work->connected : &work->unreachable;
        const trip t = {start, goal};
        if (arrlenu(*list) < wanted && detour_agrees(work, t, status)) arrput(*list, t);
    }
}

const workload *shared_workload(bench *b) {
    if (b->workload) return b->workload;
    workload *work = b->workload = resize_or_exit(NULL, sizeof *work);
    *work = (workload){0};
    work->backends[QINGGONG] = qinggong_backend(shared_qinggong_mesh(b, false));
    work->backends[QINGGONG_WITH_LINKS] = qinggong_backend(shared_qinggong_mesh(b, true));
    for (int config = 0; config < RECAST_CONFIGS; config++)
        work->backends[FIRST_DETOUR + config] = detour_backend(shared_detour_mesh(b, config));
    draw_trips(work, b->chosen->trips);
    return work;
}

void free_shared_workload(bench *b) {
    workload *work = b->workload;
    if (!work) return;
    for (backend *each = work->backends; each < work->backends + BACKENDS; each++)
        if (each->self) each->destroy(each->self);
    arrfree(work->connected);
    arrfree(work->unreachable);
    free(work);
}
