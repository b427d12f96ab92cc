/* simplify.c: Douglas-Peucker (1973), with a chord test that cannot buy an intersection.
 *
 * A chord may replace a run of sides if it stays within the maximum deviation of them, and takes in
 * nothing but margin. Each side has its room: how many cells straight out from it are margin. So
 * the second test is arithmetic, exact, and blind to other storeys:
 *
 *       u u u u u u u u          u u u u u u u u         u unsafe
 *       m m m m m m m m          m m u u u u m m         m margin
 *     o-----+ m m m +-----o    o---+ m u u m +---o
 *           +-------+              | m m m m |           both chords run from o to o;
 *                                  +---------+
 *       room 1: it stands          room 1: it splits     each would add the dip
 *
 * A chord may always cut floor off, which is why an outline can only retreat when there is no
 * margin. docs/safety.md has the whole argument. */
#include "baker/contour/trace.h"

#define SHARED_DEVIATION 1.5 /* cells; the most that a border between two regions strays */
#define VOXEL_NOISE 0.5      /* cells of the deviation that are only for smoothing out the voxels */
enum { LEAST_RING = 4 };     /* vertices; so that the top of a crate is not a triangle */

/* What is wrong with a chord, and at which corner it is worst. */
typedef struct flaw {
    double amount;
    uint32_t corner;
} flaw;

static void note(flaw *f, double amount, uint32_t corner) {
    if (amount > f->amount) *f = (flaw){amount, corner};
}

static int32_t distance2(const qg_side *a, const qg_side *b) {
    return (b->x - a->x) * (b->x - a->x) + (b->z - a->z) * (b->z - a->z);
}

/* The corner farthest from the chord, and its squared distance. */
static flaw farthest(const qg_side *sides, uint32_t from, uint32_t to) {
    const qg_side *a = &sides[from], *b = &sides[to];
    const int32_t length2 = distance2(a, b), dx = b->x - a->x, dz = b->z - a->z;
    const int64_t scale = length2 ? length2 : 1;
    int64_t most = 0;
    uint32_t corner = (from + to) / 2;
    for (uint32_t i = from + 1; i < to; i++) {
        const qg_side *p = &sides[i];
        if (p->outward == p[-1].outward) continue; /* a straight run is farthest at an end */
        const int64_t along = (p->x - a->x) * dx + (p->z - a->z) * dz, turn = qg_side_turn(a, b, p);
        const int64_t away = along <= 0         ? distance2(a, p) * scale
                             : along >= length2 ? distance2(b, p) * scale
                                                : turn * turn;
        if (away <= most) continue;
        most = away;
        corner = i;
    }
    return (flaw){(double)most / (double)scale, corner};
}

/* The corner from which the chord reaches farthest past the room. Sides that run along the chord's
 * major axis sweep, straight outward, all the ground that it adds, provided that the run never
 * passes the chord's ends on that axis; if it does, that is a flaw too. On a shared border, what
 * one region gives up must be within the room of the other. */
static flaw trespass(qg_trace *t, uint32_t from, uint32_t to, bool is_open) {
    const qg_side *sides = t->sides.items, *a = &sides[from], *b = &sides[to];
    const int32_t dx = b->x - a->x, dz = b->z - a->z;
    const bool along_x = qg_abs(dx) >= qg_abs(dz);
    const int32_t run = along_x ? dx : dz;
    flaw worst = {0, from};
    for (uint32_t i = from; i < to; i++) {
        const qg_side *s = &sides[i];
        const int32_t progress = along_x ? s->x - a->x : s->z - a->z;
        if (progress < qg_min(run, 0) || progress > qg_max(run, 0))
            note(&worst, QG_TILE_CELLS * QG_TILE_CELLS, i);
        const int32_t per_cell = dz * qg_step_x(s->outward) - dx * qg_step_z(s->outward);
        if ((qg_step_z(s->outward) != 0) != along_x) continue;
        for (uint32_t k = i; k <= i + 1; k++) {
            const int32_t turn = qg_side_turn(a, b, &sides[k]);
            const int32_t reach = per_cell > 0 ? -turn : turn;
            if (reach > worst.amount)
                note(&worst, reach - qg_room_beyond(t, i) * qg_abs(per_cell), k);
            if (!is_open && -reach > worst.amount)
                note(&worst, -reach - qg_room_beyond(t, qg_twin_side(t, i)) * qg_abs(per_cell), k);
        }
    }
    return worst;
}

/* Along a straight wall at any angle, every other run of sides is one long. So where two longer
 * runs meet, the level itself has a corner, and voxels are no excuse for cutting it: this gives the
 * one that a chord cuts by the most, and that squared distance. */
static flaw sharpest(const qg_side *sides, uint32_t from, uint32_t to) {
    flaw worst = {0, from};
    for (uint32_t i = from + 2; i + 2 <= to; i++) {
        if (sides[i].outward == sides[i - 1].outward ||
            sides[i - 1].outward != sides[i - 2].outward ||
            sides[i].outward != sides[i + 1].outward)
            continue;
        const double turn = qg_side_turn(&sides[from], &sides[to], &sides[i]);
        note(&worst, turn * turn / distance2(&sides[from], &sides[to]), i);
    }
    return worst;
}

/* The corner at which a chord must be split, or QG_NONE if it may stand. */
static uint32_t judge(qg_trace *t, const qg_chain *chain, uint32_t from, uint32_t to) {
    if (to - from < 2) return QG_NONE;
    const qg_side *sides = t->sides.items;
    const bool is_open = chain->across == QG_OPEN_EDGE;
    const double limit =
        is_open ? t->config->deviation : qg_fmin(t->config->deviation, SHARED_DEVIATION);
    const flaw far = farthest(sides, from, to);
    if (far.amount == 0) return QG_NONE;
    if (far.amount > limit * limit || distance2(&sides[from], &sides[to]) == 0) return far.corner;
    const flaw cut = sharpest(sides, from, to);
    if (is_open && sqrt(cut.amount) + VOXEL_NOISE > limit && cut.amount > 0) return cut.corner;
    const flaw unsafe = trespass(t, from, to, is_open);
    return unsafe.amount > 0 ? unsafe.corner : QG_NONE;
}

/* Splits the chords between two kept corners, from the first on, until all may stand. */
static void refine(qg_trace *t, const qg_chain *chain, uint32_t from, uint32_t end) {
    while (from < end) {
        const uint32_t to = qg_next_kept(t->sides.items, from), corner = judge(t, chain, from, to);
        if (corner == QG_NONE)
            from = to;
        else
            t->sides.items[corner].kept = true;
    }
}

void qg_split_chord(qg_trace *t, const qg_chain *chain, uint32_t from, uint32_t to) {
    if (to - from < 2) return;
    t->sides.items[farthest(t->sides.items, from, to).corner].kept = true;
    refine(t, chain, from, to);
}

/* Splitting from the top down keeps corners that later splits made needless. */
static void prune(qg_trace *t, const qg_chain *chain, uint32_t least) {
    qg_side *sides = t->sides.items;
    uint32_t chords = 0;
    for (uint32_t i = chain->first; i < chain->last; i++) chords += sides[i].kept;
    for (uint32_t from = chain->first, middle = qg_next_kept(sides, from);
         middle < chain->last && chords > least;) {
        const uint32_t to = qg_next_kept(sides, middle);
        if (judge(t, chain, from, to) == QG_NONE) {
            sides[middle].kept = false;
            chords--;
        } else {
            from = middle;
        }
        middle = to;
    }
}

static void simplify(qg_trace *t, const qg_chain *chain) {
    qg_side *sides = t->sides.items;
    const bool is_ring = distance2(&sides[chain->first], &sides[chain->last]) == 0;
    if (is_ring) {
        const uint32_t opposite = farthest(sides, chain->first, chain->last).corner;
        sides[opposite].kept = true;
        qg_split_chord(t, chain, chain->first, opposite);
        qg_split_chord(t, chain, opposite, chain->last);
    }
    refine(t, chain, chain->first, chain->last);
    prune(t, chain, is_ring ? LEAST_RING : 1);
}

void qg_simplify_chains(qg_trace *t) {
    for (uint32_t c = 0; c < t->chains.count; c++) {
        const qg_chain *chain = &t->chains.items[c];
        t->sides.items[chain->first].kept = t->sides.items[chain->last].kept = true;
        if (!qg_is_seam(chain->across)) simplify(t, chain);
    }
}
