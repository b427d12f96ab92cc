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

#include "baker/region/overlap.h"

#define SHARED_DEVIATION 1.5 /* cells; the most that a border between two regions strays */
#define VOXEL_NOISE 0.5      /* cells of the deviation that are only for smoothing out the voxels */
enum { MAX_DEPTH = 18 };     /* fine cells; the floor behind a side is measured no farther */
enum { MIN_RING_VERTICES = 4 }; /* so that the top of a crate is not a triangle */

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
    qg_overlap_search search = qg_overlap_search_make(floor, t->config, t->regions->label);
    return floor->ground[to] >= own->low - t->config->max_rise &&
           floor->ground[to] <= own->high + t->config->max_rise &&
           steps_in_parallel(floor, cell, outward) && !qg_overlaps_label(&search, to, region, own);
}

/* Does the same for one of the region's own cells. Many chords ask, so the answers are cached: the
 * low four bits say which directions are known, and the high four have the answers. */
static bool can_include_beside(const qg_traced_contours *t, uint32_t cell, int outward) {
    uint8_t *cache = &t->includable[cell];
    if (!(*cache >> outward & 1))
        *cache |= (uint8_t)((can_include(t, cell, outward, t->regions->label[cell]) ? 0x11 : 1)
                            << outward);
    return *cache >> outward & 0x10;
}

/* Returns the fine cells of a cell that a chord may add. Beyond an open edge they must be margin.
 * Beyond a shared border they may also be the other region's floor. */
static uint32_t addable_mask(const qg_traced_contours *t, uint32_t cell, bool is_open) {
    return qg_safe_mask(t->floor, cell) & ~(is_open ? qg_kept_mask(t->floor, cell) : 0);
}

/* Counts the fine cells that a chord may add, straight out from the part of a side that has the
 * fine cells `swept` of `own` inside it. It stops once it has found `enough`. */
static int32_t measure_slack(const qg_traced_contours *t, const qg_contour_side *side, uint32_t own,
                             uint32_t swept, int32_t enough) {
    const bool is_open = side->across == QG_OPEN_EDGE;
    const int outward = side->outward;
    int32_t slack = 0;
    for (uint32_t cell = own; slack < enough; slack++) {
        if (!(swept & qg_fine_side(outward))) {
            swept = qg_move_mask(swept, outward, 1);
        } else if (cell == own ? can_include_beside(t, cell, outward)
                               : can_include(t, cell, outward, t->regions->label[own])) {
            cell = qg_neighbour(t->floor, cell, outward);
            if (addable_mask(t, cell, is_open) == QG_WHOLE_CELL) {
                slack += QG_FINE - 1;
                continue;
            }
            swept = qg_move_mask(swept, outward, 1 - QG_FINE);
        } else {
            break;
        }
        if (swept & ~addable_mask(t, cell, is_open)) break;
    }
    return slack;
}

/* Returns how many fine cells there are from a corner to the tile's side in a direction. */
static int32_t room_toward(const qg_contour_side *corner, int direction) {
    const int32_t at = direction & 1 ? corner->z : corner->x;
    return direction == QG_EAST || direction == QG_SOUTH ? QG_TILE_FINE - at : at;
}

/* Returns how many kept fine cells lie in the direction `inward` from one at a corner, counting
 * that one, up to MAX_DEPTH. */
static int32_t depth_from(const qg_traced_contours *t, const qg_contour_side *corner,
                          qg_corner_cell at, int inward) {
    const qg_fixed fine = qg_fine_cell_at(corner->x, corner->z, at.quarter);
    /* What is kept beyond a seam is not all known here, so the count stops there. */
    const int32_t most = qg_min(MAX_DEPTH, room_toward(corner, inward));
    int32_t depth = 0;
    for (uint32_t bit = qg_fine_bit(fine.x, fine.z);
         depth < most && qg_kept_mask(t->floor, at.cell) & bit; depth++) {
        const bool leaves_cell = bit & qg_fine_side(inward);
        if (leaves_cell) at.cell = qg_neighbour(t->floor, at.cell, inward);
        bit = qg_move_mask(bit, inward, leaves_cell ? 1 - QG_FINE : 1);
    }
    return depth;
}

/* Returns the lesser depth of the floor behind the two sides that meet at a corner, which is not
 * the first of its ring. Many chords ask, so the corner keeps the answer. */
static int32_t depth_behind(const qg_traced_contours *t, qg_contour_side *corner) {
    if (corner->depth == 0) {
        const int inward = corner[-1].outward ^ 2;
        const qg_corner_cell before = {corner[-1].last_cell, inward};
        corner->depth =
            (uint8_t)(1 + qg_min(depth_from(t, corner, qg_own_cell(corner), corner->outward ^ 2),
                                 depth_from(t, corner, before, inward)));
    }
    return corner->depth - 1;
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

/* Returns a corner's squared distance from a chord, times the chord's squared length (or 1 if it
 * has none), which keeps it a whole number. */
static inline int64_t scaled_distance2(const qg_contour_side *a, const qg_contour_side *b,
                                       const qg_contour_side *p) {
    const int64_t length2 = distance2(a, b), turn = qg_side_turn(a, b, p);
    const int32_t along = (p->x - a->x) * (b->x - a->x) + (p->z - a->z) * (b->z - a->z);
    if (along > 0 && along < length2) return turn * turn;
    return distance2(along <= 0 ? a : b, p) * (length2 ? length2 : 1);
}

/* Returns the corner farthest from the chord, and its squared distance. */
static violation farthest(const qg_contour_side *sides, uint32_t from, uint32_t to) {
    const qg_contour_side a = sides[from], b = sides[to];
    int64_t most = 0;
    uint32_t corner = (from + to) / 2;
    for (uint32_t i = from + 1; i < to; i++) {
        const int64_t away = scaled_distance2(&a, &b, &sides[i]);
        corner = away > most ? i : corner;
        most = away > most ? away : most;
    }
    return (violation){(double)most / qg_max(distance2(&a, &b), 1), corner};
}

/* Returns by how much a chord passes a side's slack, or 0 if it does not. `reach` is how far out it
 * is at the side's two ends, and `scale` is one fine cell in the same units. */
static int32_t overreach(const qg_traced_contours *t, const qg_contour_side *side,
                         const int32_t reach[2], int32_t scale) {
    const int ahead = (side->outward + 1) & 3;
    const int32_t length = qg_side_length(side), per_step = (reach[1] - reach[0]) / length;
    const int32_t most =
        qg_min(QG_FINE * (side->across == QG_OPEN_EDGE ? MAX_SLACK : MAX_SHARED_SLACK),
               room_toward(side, side->outward));
    const uint32_t line = qg_own_line(side);
    int32_t worst = 0;
    uint32_t cell = side->cell;
    /* Take the side a cell at a time. `skipped` fine cells of the first lie before it. */
    for (int32_t done = 0, skipped = -room_toward(side, ahead) & (QG_FINE - 1); done < length;
         skipped = 0, cell = qg_neighbour(t->floor, cell, ahead)) {
        const int32_t steps = qg_min(QG_FINE - skipped, length - done);
        const int32_t out = reach[0] + per_step * (per_step > 0 ? done + steps : done);
        done += steps;
        if (out <= 0) continue;
        uint32_t swept = line;
        if (steps < QG_FINE) {
            swept = 0;
            for (int32_t k = skipped; k < skipped + steps; k++)
                swept |= qg_move_mask(line & qg_fine_side(ahead ^ 2), ahead, k);
        }
        const int32_t enough = qg_min((out + scale - 1) / scale, most);
        const int32_t slack = qg_min(measure_slack(t, side, cell, swept, enough), most);
        worst = qg_max(worst, out - slack * scale);
    }
    return worst;
}

/* Returns the corner from which a chord reaches farthest past the slack. The sides that run
 * along the chord's major axis, moved straight outward, sweep all the ground that it adds. So it
 * is enough to test those. */
static violation worst_overreach(const qg_traced_contours *t, uint32_t from, uint32_t to,
                                 bool is_open) {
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
            return (violation){QG_TILE_FINE, i};
        if ((s->outward & 1) != along_x) continue;
        /* qg_side_turn() changes by `run`, one way or the other, for each fine cell outward. */
        const int32_t sign = dz * qg_step_x(s->outward) - dx * qg_step_z(s->outward) > 0 ? -1 : 1;
        const int32_t reach[2] = {sign * qg_side_turn(a, b, s), sign * qg_side_turn(a, b, s + 1)};
        if (qg_max(reach[0], reach[1]) > worst.amount)
            keep_worst(&worst, overreach(t, s, reach, qg_abs(run)), i + (reach[1] > reach[0]));
        /* On a shared border, what one region gives up must be within the slack of the other. */
        if (is_open || -qg_min(reach[0], reach[1]) <= worst.amount) continue;
        const int32_t given_up[2] = {-reach[1], -reach[0]};
        keep_worst(&worst, overreach(t, &sides[s->twin], given_up, qg_abs(run)),
                   i + (reach[1] < reach[0]));
    }
    return worst;
}

/* Returns the real corner of the level that a chord cuts by the most, and that squared distance.
 * Along a straight wall at any angle, every other side is one cell long. So where two longer sides
 * meet, the corner is real and does not come from the grid. */
static violation worst_cut_corner(const qg_contour_side *sides, uint32_t from, uint32_t to) {
    violation worst = {0, from};
    for (uint32_t i = from + 1; i < to; i++) {
        if (qg_min(qg_side_length(&sides[i - 1]), qg_side_length(&sides[i])) <=
            (sides[i].is_fine ? 1 : QG_FINE))
            continue;
        const double turn = qg_side_turn(&sides[from], &sides[to], &sides[i]);
        keep_worst(&worst, turn * turn / distance2(&sides[from], &sides[to]), i);
    }
    return worst;
}

/* Returns the fine corner at which a chord cuts farthest past a third of the floor's
 * depth there. It may always cut one fine cell deep, which it needs to smooth their staircase, or a
 * diagonal where there is no margin to take instead. */
static violation worst_narrowing(qg_traced_contours *t, uint32_t from, uint32_t to) {
    qg_contour_side *sides = t->sides.items;
    const double length = sqrt(distance2(&sides[from], &sides[to]));
    const double least = qg_fmin(t->config->radius, t->config->ledge_radius) < 1 ? 1.5 : 1;
    violation worst = {0, from};
    for (uint32_t i = from + 1; i < to; i++) {
        qg_contour_side *s = &sides[i];
        if (!s->is_fine) continue;
        const double cut = -qg_side_turn(&sides[from], &sides[to], s) / length;
        if (cut <= least) continue;
        const int32_t depth = depth_behind(t, s);
        if (depth < MAX_DEPTH) keep_worst(&worst, cut - qg_fmax(depth / 3.0, least), i);
    }
    return worst;
}

/* Returns how far a chain's chords may stray, in fine cells. */
static double deviation_of(const qg_traced_contours *t, const qg_contour_chain *chain) {
    return QG_FINE * (chain->across == QG_OPEN_EDGE
                          ? t->config->deviation
                          : qg_fmin(t->config->deviation, SHARED_DEVIATION));
}

/* Returns the corner at which a chord must be split, or QG_NONE if it is acceptable. */
static uint32_t split_corner(qg_traced_contours *t, const qg_contour_chain *chain, uint32_t from,
                             uint32_t to) {
    if (to - from < 2) return QG_NONE;
    const qg_contour_side *sides = t->sides.items;
    const bool is_open = chain->across == QG_OPEN_EDGE;
    const double limit = deviation_of(t, chain);
    /* The tests go from the cheapest to the costliest: the deviation, real corners, narrow
     * strips, and safety. */
    const violation far = farthest(sides, from, to);
    if (far.amount == 0) return QG_NONE;
    if (far.amount > limit * limit || distance2(&sides[from], &sides[to]) == 0) return far.corner;
    /* A real corner may be cut by less, since it has no noise from the voxels. */
    const double most_cut = qg_fmax(limit - QG_FINE * VOXEL_NOISE, 0);
    if (is_open && far.amount > most_cut * most_cut) {
        const violation cut = worst_cut_corner(sides, from, to);
        if (cut.amount > most_cut * most_cut) return cut.corner;
    }
    const violation narrowed =
        is_open && t->floor->refined.count > 0 ? worst_narrowing(t, from, to) : (violation){0};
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
    const double limit = deviation_of(t, chain);
    uint32_t chords = 0;
    for (uint32_t i = chain->first; i < chain->last; i++) chords += sides[i].kept;
    for (uint32_t from = chain->first, middle = qg_next_kept(sides, from);
         middle < chain->last && chords > least;) {
        const uint32_t to = qg_next_kept(sides, middle);
        /* Mostly the corner itself is too far from the chord, and no other need be looked at. */
        if ((double)scaled_distance2(&sides[from], &sides[to], &sides[middle]) <=
                limit * limit * distance2(&sides[from], &sides[to]) &&
            split_corner(t, chain, from, to) == QG_NONE) {
            sides[middle].kept = false;
            chords--;
        } else {
            from = middle;
        }
        middle = to;
    }
}

/* Splits a chain from the top down, and then drops the corners that prove needless. */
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
