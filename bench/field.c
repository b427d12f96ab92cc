#include "field.h"

#include "import/arrays.h"
#include "ours.h"

#include <math.h>

enum { DRAWS_PER_TRIP = 30 }; /* a level may have few unreachable goals, or none */
#define SAME_PLAN 0.05f       /* metres */
#define SAME_HEIGHT 0.6f

/* Meshes differ along their edges and on small islands, where a snap would change the trip. */
static bool on_every_mesh(const field *f, qg_vec3 point) {
    for (int i = FIRST_RIVAL; i < CONTENDERS; i++) {
        const contender *c = &f->contenders[i];
        if (!c->self) continue;
        const qg_spot nearest = c->nearest(c->self, point);
        const qg_vec3 p = nearest.position;
        if (!nearest.polygon || hypotf(p.x - point.x, p.z - point.z) > SAME_PLAN ||
            fabsf(p.y - point.y) > SAME_HEIGHT)
            return false;
    }
    return true;
}

static bool rivals_agree(const field *f, trip t, qg_path_status status) {
    for (int i = FIRST_RIVAL; i < CONTENDERS; i++) {
        const contender *c = &f->contenders[i];
        if (c->self && c->path(c->self, t.start, t.goal).status != status) return false;
    }
    return true;
}

static void draw_trips(field *f, size_t wanted) {
    const contender *us = &f->contenders[OURS];
    uint64_t seed = 1;
    for (size_t draws = 0; draws < wanted * DRAWS_PER_TRIP; draws++) {
        if (arrlenu(f->connected) == wanted && arrlenu(f->unreachable) == wanted) return;
        const qg_vec3 start = our_random_point(us->self, &seed),
                      goal = our_random_point(us->self, &seed);
        if (!on_every_mesh(f, start) || !on_every_mesh(f, goal)) continue;
        const qg_path_status status = us->path(us->self, start, goal).status;
        trip **sort = status == QG_PATH_COMPLETE ? &f->connected : &f->unreachable;
        const trip t = {start, goal};
        if (arrlenu(*sort) < wanted && rivals_agree(f, t, status)) arrput(*sort, t);
    }
}

field field_make(const bench *b) {
    field f = {0};
    f.contenders[OURS] = our_contender(bake_ours(b, false, 0, NULL));
    f.contenders[OURS_WITH_LINKS] = our_contender(bake_ours(b, true, 0, NULL));
    rival_report cost;
    for (int i = 0; i < RIVAL_LAYOUTS; i++)
        f.contenders[FIRST_RIVAL + i] = rival_contender(bake_rival(b, i, &cost));
    draw_trips(&f, b->chosen->trips);
    return f;
}

void field_free(field *f) {
    for (contender *c = f->contenders; c < f->contenders + CONTENDERS; c++)
        if (c->self) c->destroy(c->self);
    arrfree(f->connected);
    arrfree(f->unreachable);
}
