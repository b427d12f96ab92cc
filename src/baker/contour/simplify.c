/* simplify.c: simplifies outlines by the Douglas-Peucker algorithm (1973), with one more test,
 * which rejects a chord that would enter an unsafe cell.
 *
 * A chord may replace a run of sides if it stays within the maximum deviation of them, and adds
 * only margin (floor.h) to the region. Each side has a slack: the number of fine cells straight out
 * from it that are margin. With that, the second test is exact integer arithmetic, and other
 * storeys cannot affect it.
 *
 *       u u u u u u u u          u u u u u u u u         u unsafe
 *       m m m m m m m m          m m u u u u m m         m margin
 *     o-----+ m m m +-----o    o---+ m u u m +---o
 *           +-------+              | m m m m |           Both chords run from o to o,
 *                                  +---------+           and would add the dip.
 *       slack 1: accepted        slack 1: split
 *
 * A chord may always cut floor off, so where there is no margin an outline can only retreat.
 * But it takes no more than a third of a narrow strip's width, so that the strip stays one.
 * docs/safety.md has the whole argument. */
#include "baker/contour/trace.h"

#include "baker/region/watershed.h"

#define SHARED_DEVIATION 1.5 /* cells; the most that a border between two regions strays */
#define VOXEL_NOISE 0.5      /* cells of the deviation that are only for smoothing out the voxels */
enum { MAX_DEPTH = 18 };     /* fine cells; the floor behind a side is measured no farther */
enum { MIN_RING_VERTICES = 4 }; /* vertices; so that the top of a crate is not a triangle */

enum { MAX_SLACK = 8 }; /* cells; more margin than this is only ever found along a narrow passage */
enum { MAX_SHARED_SLACK = 3 }; /* cells; a border between regions never strays farther */

/* True if stepping outward from a cell, and from the cells on both sides of it, reaches cells that
 * are neighbours again. They are not where a low beam parts them, or on different storeys. */
static bool steps_in_parallel(const qg_floor *floor, uint32_t cell, int outward) {
    const uint32_t ahead = qg_neighbour(floor, cell, outward);
    for (int side = (outward + 1) & 1; side < 4; side += 2) {
        const uint32_t other = qg_neighbour(floor, qg_neighbour(floor, cell, side), outward);
        if (qg_cell_class(floor, other) <= QG_MARGIN && other != qg_neighbour(floor, ahead, side))
            return false;
    }
    return true;
}

/* Returns true if the cell outward of `cell` is safe floor that `region` could include without
 * overlapping itself, and is within `max_rise` of the region's range of heights. */
static bool can_include(const qg_traced_contours *t, uint32_t cell, int outward, uint32_t region) {
    const qg_floor *floor = t->floor;
    const uint32_t to = qg_neighbour(floor, cell, outward);
    if (qg_cell_class(floor, to) > QG_MARGIN) return false;
    const qg_region *own = &t->regions->regions[region];
    return floor->ground[to] >= own->low - t->config->max_rise &&
           floor->ground[to] <= own->high + t->config->max_rise &&
           steps_in_parallel(floor, cell, outward) &&
           !qg_overlaps_label(floor, t->regions->label, to, region);
}

/* A fine cell, given by its cell and by its place in fine cells from the tile's origin. */
typedef struct fine_cell {
    uint32_t cell;
    qg_fixed at;
} fine_cell;

static fine_cell fine_cell_inside(const qg_contour_side *side) {
    return (fine_cell){side->cell, qg_fine_cell_at(side->x, side->z, qg_own_cell(side).quarter)};
}

static uint32_t bit_of(fine_cell f) {
    return qg_fine_bit(f.at.x, f.at.z);
}

/* Moves by `length` fine cells: to the next fine cell, or from a cell's side to the next cell's. */
static fine_cell step(const qg_floor *floor, fine_cell f, int direction, int32_t length) {
    const bool leaves_cell = bit_of(f) & qg_fine_side(direction);
    return (fine_cell){
        leaves_cell ? qg_neighbour(floor, f.cell, direction) : f.cell,
        {f.at.x + qg_step_x(direction) * length, 0, f.at.z + qg_step_z(direction) * length}};
}

/* Counts the fine cells straight out from a side that a chord may add. Beyond an open edge they
 * must be margin. Beyond a shared border they may also be the other region's floor. */
static int32_t measure_slack(const qg_traced_contours *t, const qg_contour_side *side) {
    const bool is_open = side->across == QG_OPEN_EDGE;
    const int32_t to_edge[4] = {QG_TILE_FINE - side->x, side->z, side->x, QG_TILE_FINE - side->z};
    const int32_t most =
        qg_min(QG_FINE * (is_open ? MAX_SLACK : MAX_SHARED_SLACK), to_edge[side->outward]);
    const uint32_t region = t->regions->label[side->cell];
    int32_t slack = 0;
    for (fine_cell f = fine_cell_inside(side); slack < most; slack += side->length) {
        const fine_cell next = step(t->floor, f, side->outward, side->length);
        const uint32_t swept = side->length == 1 ? bit_of(next) : QG_WHOLE_CELL;
        if (swept & ~qg_safe_mask(t->floor, next.cell) ||
            (is_open && swept & qg_kept_mask(t->floor, next.cell)) ||
            (next.cell != f.cell && !can_include(t, f.cell, side->outward, region)))
            break;
        f = next;
    }
    return slack;
}

/* Returns how many kept fine cells lie straight in from a side, up to MAX_DEPTH. */
static int32_t depth_behind(const qg_traced_contours *t, qg_contour_side *side) {
    if (side->depth > 0) return side->depth - 1;
    const int inward = side->outward ^ 2;
    /* What is kept beyond a seam is not all known here, so the count stops there. */
    const int32_t to_edge[4] = {QG_TILE_FINE - side->x, side->z, side->x, QG_TILE_FINE - side->z};
    int32_t depth = 0;
    for (fine_cell f = fine_cell_inside(side);
         depth < qg_min(MAX_DEPTH, to_edge[inward]) && qg_kept_mask(t->floor, f.cell) & bit_of(f);
         depth++)
        f = step(t->floor, f, inward, 1);
    side->depth = (uint8_t)(1 + depth);
    return depth;
}

/* Returns a side's slack. Few sides are ever asked for it, so it is measured on demand and
 * cached. */
static int32_t slack_beyond(qg_traced_contours *t, uint32_t side) {
    qg_contour_side *s = &t->sides.items[side];
    if (s->slack == 0) s->slack = (uint8_t)(1 + measure_slack(t, s));
    return s->slack - 1;
}

/* How badly a chord fails a test, and at which corner. An amount of 0 means that it passes. */
typedef struct violation {
    double amount;
    uint32_t corner;
} violation;

static void keep_worst(violation *f, double amount, uint32_t corner) {
    if (amount > f->amount) *f = (violation){amount, corner};
}

static int32_t distance2(const qg_contour_side *a, const qg_contour_side *b) {
    return (b->x - a->x) * (b->x - a->x) + (b->z - a->z) * (b->z - a->z);
}

/* Returns the corner farthest from the chord, and its squared distance. */
static violation farthest(const qg_contour_side *sides, uint32_t from, uint32_t to) {
    const qg_contour_side *a = &sides[from], *b = &sides[to];
    const int32_t length2 = distance2(a, b), dx = b->x - a->x, dz = b->z - a->z;
    const int64_t scale = length2 ? length2 : 1;
    int64_t most = 0;
    uint32_t corner = (from + to) / 2;
    for (uint32_t i = from + 1; i < to; i++) {
        const qg_contour_side *p = &sides[i];
        if (p->outward == p[-1].outward) continue; /* a straight run is farthest at an end */
        const int64_t along = (p->x - a->x) * dx + (p->z - a->z) * dz, turn = qg_side_turn(a, b, p);
        /* This is the squared distance to the segment, times `scale` to keep it a whole number. */
        const int64_t away = along <= 0         ? distance2(a, p) * scale
                             : along >= length2 ? distance2(b, p) * scale
                                                : turn * turn;
        if (away <= most) continue;
        most = away;
        corner = i;
    }
    return (violation){(double)most / (double)scale, corner};
}

/* Returns the corner from which a chord reaches farthest past the slack. The sides that run
 * along the chord's major axis, moved straight outward, sweep all the ground that it adds. So it
 * is enough to test both ends of each such side. */
static violation worst_overreach(qg_traced_contours *t, uint32_t from, uint32_t to, bool is_open) {
    const qg_contour_side *sides = t->sides.items, *a = &sides[from], *b = &sides[to];
    const int32_t dx = b->x - a->x, dz = b->z - a->z;
    const bool along_x = qg_abs(dx) >= qg_abs(dz);
    const int32_t run = along_x ? dx : dz;
    violation worst = {0, from};
    for (uint32_t i = from; i < to; i++) {
        const qg_contour_side *s = &sides[i];
        const int32_t progress = along_x ? s->x - a->x : s->z - a->z;
        /* That argument fails if the run passes the chord's ends on that axis, so this forces a
         * split. */
        if (progress < qg_min(run, 0) || progress > qg_max(run, 0))
            keep_worst(&worst, QG_TILE_FINE * QG_TILE_FINE, i);
        /* `turn` changes by this much for each fine cell outward, which lets us compare without
         * dividing. */
        const int32_t per_cell = dz * qg_step_x(s->outward) - dx * qg_step_z(s->outward);
        if ((qg_step_z(s->outward) != 0) != along_x) continue;
        for (uint32_t k = i; k <= i + 1; k++) {
            const int32_t turn = qg_side_turn(a, b, &sides[k]);
            const int32_t reach = per_cell > 0 ? -turn : turn;
            if (reach > worst.amount)
                keep_worst(&worst, reach - slack_beyond(t, i) * qg_abs(per_cell), k);
            /* On a shared border, what one region gives up must be within the slack of the
             * other. */
            if (!is_open && -reach > worst.amount)
                keep_worst(&worst, -reach - slack_beyond(t, qg_twin_side(t, i)) * qg_abs(per_cell),
                           k);
        }
    }
    return worst;
}

/* Returns the real corner of the level that a chord cuts by the most, and that squared distance.
 * Along a straight wall at any angle, every other run of sides is one cell long. So where two
 * longer runs meet, the corner is real and does not come from the grid. */
static violation worst_cut_corner(const qg_contour_side *sides, uint32_t from, uint32_t to) {
    violation worst = {0, from};
    for (uint32_t i = from + 2; i + 2 <= to; i++) {
        if (sides[i].outward == sides[i - 1].outward ||
            sides[i - 1].outward != sides[i - 2].outward ||
            sides[i].outward != sides[i + 1].outward)
            continue;
        const double turn = qg_side_turn(&sides[from], &sides[to], &sides[i]);
        keep_worst(&worst, turn * turn / distance2(&sides[from], &sides[to]), i);
    }
    return worst;
}

/* Returns the corner of a fine side at which a chord cuts farthest past a third of the floor's
 * depth there. It may always cut one fine cell deep, which it needs to smooth their staircase, or a
 * diagonal where there is no margin to take instead. */
static violation worst_narrowing(qg_traced_contours *t, uint32_t from, uint32_t to) {
    qg_contour_side *sides = t->sides.items;
    const double length = sqrt(distance2(&sides[from], &sides[to]));
    const double least = qg_fmin(t->config->radius, t->config->ledge_radius) < 1 ? 1.5 : 1;
    violation worst = {0, from};
    for (uint32_t i = from + 1; i < to; i++) {
        qg_contour_side *s = &sides[i];
        if (s->outward == s[-1].outward || (s->length > 1 && s[-1].length > 1)) continue;
        const double cut = -qg_side_turn(&sides[from], &sides[to], s) / length;
        if (cut <= least) continue;
        const int32_t depth = qg_min(depth_behind(t, s), depth_behind(t, s - 1));
        if (depth < MAX_DEPTH) keep_worst(&worst, cut - qg_fmax(depth / 3.0, least), i);
    }
    return worst;
}

/* Returns the corner at which a chord must be split, or QG_NONE if it is acceptable. */
static uint32_t split_corner(qg_traced_contours *t, const qg_contour_chain *chain, uint32_t from,
                             uint32_t to) {
    if (to - from < 2) return QG_NONE;
    const qg_contour_side *sides = t->sides.items;
    const bool is_open = chain->across == QG_OPEN_EDGE;
    const double limit = QG_FINE * (is_open ? t->config->deviation
                                            : qg_fmin(t->config->deviation, SHARED_DEVIATION));
    /* The tests go from the cheapest to the costliest: the deviation, real corners, narrow
     * strips, and safety. */
    const violation far = farthest(sides, from, to);
    if (far.amount == 0) return QG_NONE;
    if (far.amount > limit * limit || distance2(&sides[from], &sides[to]) == 0) return far.corner;
    const violation cut = worst_cut_corner(sides, from, to);
    if (is_open && sqrt(cut.amount) + QG_FINE * VOXEL_NOISE > limit && cut.amount > 0)
        return cut.corner;
    const violation narrowed =
        is_open && t->floor->fine ? worst_narrowing(t, from, to) : (violation){0};
    if (narrowed.amount > 0) return narrowed.corner;
    const violation unsafe = worst_overreach(t, from, to, is_open);
    return unsafe.amount > 0 ? unsafe.corner : QG_NONE;
}

/* Splits the chords between two kept corners, from the first on, until all are acceptable. */
static void refine(qg_traced_contours *t, const qg_contour_chain *chain, uint32_t from,
                   uint32_t end) {
    while (from < end) {
        const uint32_t to = qg_next_kept(t->sides.items, from),
                       corner = split_corner(t, chain, from, to);
        if (corner == QG_NONE)
            from = to;
        else
            t->sides.items[corner].kept = true;
    }
}

void qg_split_chord(qg_traced_contours *t, const qg_contour_chain *chain, uint32_t from,
                    uint32_t to) {
    if (to - from < 2) return;
    t->sides.items[farthest(t->sides.items, from, to).corner].kept = true;
    refine(t, chain, from, to);
}

/* Splitting from the top down keeps corners that later splits make needless. This drops each
 * corner whose two chords can be one, but leaves at least `least` chords. */
static void prune(qg_traced_contours *t, const qg_contour_chain *chain, uint32_t least) {
    qg_contour_side *sides = t->sides.items;
    uint32_t chords = 0;
    for (uint32_t i = chain->first; i < chain->last; i++) chords += sides[i].kept;
    for (uint32_t from = chain->first, middle = qg_next_kept(sides, from);
         middle < chain->last && chords > least;) {
        const uint32_t to = qg_next_kept(sides, middle);
        if (split_corner(t, chain, from, to) == QG_NONE) {
            sides[middle].kept = false;
            chords--;
        } else {
            from = middle;
        }
        middle = to;
    }
}

static void simplify(qg_traced_contours *t, const qg_contour_chain *chain) {
    qg_contour_side *sides = t->sides.items;
    const bool is_ring = distance2(&sides[chain->first], &sides[chain->last]) == 0;
    /* A closed chain has no chord to start from, so it is first cut into four. */
    if (is_ring) {
        const uint32_t opposite = farthest(sides, chain->first, chain->last).corner;
        sides[opposite].kept = true;
        qg_split_chord(t, chain, chain->first, opposite);
        qg_split_chord(t, chain, opposite, chain->last);
    }
    refine(t, chain, chain->first, chain->last);
    prune(t, chain, is_ring ? MIN_RING_VERTICES : 1);
}

void qg_simplify_chains(qg_traced_contours *t) {
    for (uint32_t c = 0; c < t->chains.count; c++) {
        const qg_contour_chain *chain = &t->chains.items[c];
        t->sides.items[chain->first].kept = t->sides.items[chain->last].kept = true;
        /* A seam is straight already. */
        if (!qg_is_seam(chain->across)) simplify(t, chain);
    }
}
