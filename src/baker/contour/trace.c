/* trace.c: follows each region's boundary along the sides of its cells and fine cells, with the
 * region on the left. Where two cells touch only at a corner, the boundary turns round its own
 * cell, so they stay apart. Each closed ring is then cut into chains, wherever what lies across it
 * changes. */
#include "baker/contour/trace.h"

#include "base/sort.h"

/* A seam is a side of the tile, and a stretch is an unbroken run of floor that crosses it. Both
 * tiles number the stretches alike, which later tells which of their edges join. */
typedef struct seam {
    uint32_t start[QG_TILE_CELLS]; /* by column; add a cell to get its index in `stretches` */
    qg_index_list stretches;
} seam;

typedef struct tracer {
    qg_traced_contours *trace;
    qg_arena *arena;
    seam seams[4];
    uint16_t *is_traced; /* by cell: the fine cells whose west side has been traced */
    qg_key_list shared;  /* the sides on borders between regions, by place_of() */
} tracer;

/* Returns the region of a fine cell at the corner (x, z), or QG_NONE. */
static inline uint32_t region_at(const qg_traced_contours *t, qg_corner_cell at, int32_t x,
                                 int32_t z) {
    const qg_fixed fine = qg_fine_cell_at(x, z, at.quarter);
    return qg_kept_mask(t->floor, at.cell) & qg_fine_bit(fine.x, fine.z)
               ? t->regions->label[at.cell]
               : QG_NONE;
}

/* ---- Seams ---- */

static inline bool crosses_seam(const qg_traced_contours *t, uint32_t cell, int side) {
    return qg_masks_touch(qg_kept_mask(t->floor, cell),
                          qg_kept_mask(t->floor, qg_neighbour(t->floor, cell, side)), side);
}

static bool number_stretches(const qg_traced_contours *t, int side, seam *out, qg_arena *arena) {
    const qg_floor *floor = t->floor;
    const int32_t edge = side == QG_EAST || side == QG_SOUTH ? QG_TILE_CELLS - 1 : 0;
    const int back = qg_step_x(side) ? QG_NORTH : QG_WEST;
    const uint32_t *first =
        floor->spans->first +
        (qg_step_x(side) ? qg_tile_column(floor, edge, 0) : qg_tile_column(floor, 0, edge));
    const int32_t stride = qg_step_x(side) ? floor->spans->width : 1;
    uint32_t count = 0;
    for (int32_t i = 0; i < QG_TILE_CELLS; i++, first += stride) {
        out->start[i] = out->stretches.count - first[0];
        for (uint32_t cell = first[0]; cell < first[1]; cell++) {
            if (!QG_APPEND(arena, &out->stretches, QG_NONE)) return false;
            uint32_t *stretch = &out->stretches.items[out->stretches.count - 1];
            if (!crosses_seam(t, cell, side)) continue;
            /* A stretch continues only if the cells are neighbours on both sides of the seam.
             * That test reads the same from either tile. */
            const uint32_t before = qg_neighbour(floor, cell, back);
            if (i > 0 && qg_is_cell(before) &&
                qg_neighbour(floor, before, side) ==
                    qg_neighbour(floor, qg_neighbour(floor, cell, side), back))
                *stretch = out->stretches.items[out->start[i - 1] + before];
            if (*stretch == QG_NONE) *stretch = QG_SEAM + count++;
        }
    }
    return true;
}

/* ---- Sides ---- */

/* Returns what the kept cell `beside` is, seen in the direction `outward` from `cell`, which is
 * `along` cells along that side of the tile. Kept floor that has no region is in the next tile. */
static inline uint32_t floor_across(const tracer *tr, uint32_t cell, uint32_t beside, int outward,
                                    int32_t along) {
    const uint32_t region = tr->trace->regions->label[beside];
    const seam *s = &tr->seams[outward];
    return region != QG_NONE ? region : s->stretches.items[s->start[along] + cell];
}

/* Follows a side from its first corner, a cell at a time, and fills in the rest of it. The side
 * goes on while the fine cells on its left are the region's, and what is on its right stays the
 * same. Returns its length in fine cells. */
static inline int32_t follow_side(tracer *tr, qg_contour_side *side, uint32_t region) {
    const qg_floor *floor = tr->trace->floor;
    const uint16_t *kept = floor->kept;
    const uint32_t *label = tr->trace->regions->label;
    const int outward = side->outward, ahead = (outward + 1) & 3;
    const uint32_t *next = floor->next[ahead], *out = floor->next[outward];
    /* The fine cells across the side are in the next cell, or in the same. */
    const uint32_t line = qg_own_line(side), last_bit = line & qg_fine_side(ahead);
    const bool leaves_cell = line == qg_fine_side(outward);
    const int32_t back = leaves_cell ? QG_FINE - 1 : -1;
    const uint32_t line_across = qg_move_mask(line, outward, -back);
    const qg_fixed start = qg_fine_cell_at(side->x, side->z, ahead);
    int32_t along = (outward & 1 ? start.x : start.z) >> QG_FINE_BITS, length = 0;
    uint32_t cell = side->cell, beside = leaves_cell ? out[cell] : cell, bit = qg_own_bit(side);
    const bool is_open = !(kept[qg_slot(beside)] & qg_move_mask(bit, outward, -back));
    side->across = is_open ? QG_OPEN_EDGE : floor_across(tr, cell, beside, outward, along);
    const uint32_t invert = is_open ? QG_WHOLE_CELL : 0;
    int32_t low = QG_HEIGHT_LIMIT, high = -QG_HEIGHT_LIMIT;
    for (;;) {
        /* These are the fine cells of this cell along which the side can go on. */
        const uint32_t onward =
            kept[cell] &
            qg_move_mask((kept[qg_slot(beside)] ^ invert) & line_across, outward, back);
        if (!(onward & bit) ||
            (!is_open && floor_across(tr, cell, beside, outward, along) != side->across))
            break;
        side->last_cell = cell;
        low = qg_min(low, floor->ground[cell]);
        high = qg_max(high, floor->ground[cell]);
        /* Pass the whole cell at once if possible, and otherwise one fine cell at a time. */
        uint32_t passed = line;
        if (onward == line && bit & qg_fine_side(ahead ^ 2))
            length += QG_FINE;
        else
            for (passed = 0; onward & bit; bit = qg_move_mask(bit & ~last_bit, ahead, 1), length++)
                passed |= bit;
        if (outward == QG_WEST) tr->is_traced[cell] |= (uint16_t)passed;
        cell = next[cell];
        if (!(passed & last_bit) || label[qg_slot(cell)] != region) break;
        beside = leaves_cell ? out[cell] : cell;
        bit = line & qg_fine_side(ahead ^ 2);
        along += qg_step_x(ahead) + qg_step_z(ahead);
    }
    side->low = low;
    side->high = high;
    return length;
}

/* Follows a side, and returns the start of the next. There are three cases: a convex corner, where
 * the boundary turns round its own cell; a change of what is across; and a concave corner. */
static qg_contour_side next_side(tracer *tr, qg_contour_side *side, uint32_t region) {
    const qg_traced_contours *t = tr->trace;
    const int ahead = (side->outward + 1) & 3;
    const int32_t length = follow_side(tr, side, region);
    qg_contour_side next = {.x = (uint16_t)(side->x + qg_step_x(ahead) * length),
                            .z = (uint16_t)(side->z + qg_step_z(ahead) * length),
                            .outward = side->outward,
                            .cell = side->last_cell};
    const qg_corner_cell own = {side->last_cell, side->outward ^ 2};
    const qg_corner_cell on = qg_turn_about(t->floor, own, next.x, next.z, false),
                         out = qg_turn_about(t->floor, on, next.x, next.z, false);
    if (region_at(t, on, next.x, next.z) != region) {
        next.outward = (uint8_t)ahead;
    } else if (region_at(t, out, next.x, next.z) != region) {
        next.cell = on.cell;
    } else {
        next.cell = out.cell;
        next.outward = (uint8_t)(ahead ^ 2);
    }
    next.is_fine = qg_is_refined(t->floor, own.cell) || qg_is_refined(t->floor, on.cell) ||
                   qg_is_refined(t->floor, out.cell);
    return next;
}

/* ---- Rings ---- */

/* True if a chain must end between two sides: something else lies across them, a seam turns the
 * tile's corner, or the region across has a break of its own here. */
static bool is_break(const qg_traced_contours *t, const qg_contour_side *before,
                     const qg_contour_side *after) {
    if (before->across != after->across) return true;
    if (before->across == QG_OPEN_EDGE || before->outward == after->outward) return false;
    if (qg_is_seam(before->across)) return true;
    if (after->outward != ((before->outward + 1) & 3)) return false;
    qg_corner_cell opposite = qg_own_cell(after);
    for (int i = 0; i < 2; i++)
        opposite = qg_turn_about(t->floor, opposite, after->x, after->z, true);
    return region_at(t, opposite, after->x, after->z) != before->across;
}

static void reverse(qg_contour_side *first, qg_contour_side *end) {
    for (end--; first < end; first++, end--) {
        const qg_contour_side swapped = *first;
        *first = *end;
        *end = swapped;
    }
}

/* Turns a ring to start at a break or, if it has none, at its extreme corner. The direction in
 * which that is extreme is off the axes and the diagonals, so that a straight wall seldom gives a
 * tie. */
static void choose_start(const qg_traced_contours *t, qg_contour_side *sides, uint32_t count) {
    uint32_t start = 0;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        if (is_break(t, &sides[before], &sides[i])) {
            start = i;
            break;
        }
        if (3 * sides[i].x + 2 * sides[i].z < 3 * sides[start].x + 2 * sides[start].z) start = i;
    }
    if (start == 0) return;
    /* Three reversals rotate the array in place. */
    reverse(sides, sides + start);
    reverse(sides + start, sides + count);
    reverse(sides, sides + count);
}

/* Returns a number for a corner and a direction. */
static uint32_t place_of(const qg_contour_side *corner, int outward) {
    return ((uint32_t)corner->x << 16 | corner->z) << 2 | (uint32_t)outward;
}

/* Cuts a ring into chains at its breaks, and lists its shared sides. */
static bool list_chains(tracer *tr, qg_contour_ring ring) {
    qg_traced_contours *t = tr->trace;
    const qg_contour_side *sides = t->sides.items;
    for (uint32_t first = ring.first, i = first + 1; i <= ring.last; i++) {
        const qg_contour_side *side = &sides[i - 1];
        if (qg_is_shared(side->across) &&
            !QG_APPEND(tr->arena, &tr->shared, qg_key(place_of(side, side->outward), i - 1)))
            return false;
        if (i < ring.last && !is_break(t, side, &sides[i])) continue;
        const qg_contour_chain chain = {first, i, ring.region, side->across};
        /* Open edges and seams have greater numbers than any region, so this skips only the
         * second copy of a shared border. */
        if (chain.across > ring.region && !QG_APPEND(tr->arena, &t->chains, chain)) return false;
        first = i;
    }
    return true;
}

/* Follows the ring that passes `found`, which may be in the middle of a side. */
static bool trace_ring(tracer *tr, qg_contour_side found) {
    qg_traced_contours *t = tr->trace;
    qg_contour_ring ring = {.first = t->sides.count, .region = t->regions->label[found.cell]};
    const qg_contour_side start = next_side(tr, &found, ring.region);
    qg_contour_side side = start;
    do {
        if (!QG_APPEND(tr->arena, &t->sides, side)) return false;
        side = next_side(tr, &t->sides.items[t->sides.count - 1], ring.region);
    } while (side.x != start.x || side.z != start.z || side.outward != start.outward);
    ring.last = t->sides.count;
    choose_start(t, t->sides.items + ring.first, ring.last - ring.first);
    const qg_contour_side closing = t->sides.items[ring.first];
    return QG_APPEND(tr->arena, &t->sides, closing) && QG_APPEND(tr->arena, &t->rings, ring) &&
           list_chains(tr, ring);
}

/* Traces the rings that have a side facing west in a cell, and are not yet traced. */
static inline bool trace_from(tracer *tr, uint32_t cell) {
    const qg_floor *floor = tr->trace->floor;
    const uint32_t *label = tr->trace->regions->label, west = qg_neighbour(floor, cell, QG_WEST);
    if (label[qg_slot(cell)] == QG_NONE) return true;
    /* Shift the region's fine cells east by one, to find those that have none to their west. */
    const uint32_t own = floor->kept[cell], east_side = qg_fine_side(QG_EAST);
    const uint32_t beside = label[qg_slot(west)] == label[cell] ? floor->kept[west] : 0;
    const uint32_t starts =
        own & ~((own & ~east_side) << 1 | (beside & east_side) >> (QG_FINE - 1));
    for (uint32_t left; (left = starts & ~(uint32_t)tr->is_traced[cell]) != 0;) {
        const int32_t bit = (int32_t)qg_lowest_bit(left);
        const qg_contour_side side = {
            .x = (uint16_t)(qg_cell_x(floor, cell) * QG_FINE + bit % QG_FINE),
            .z = (uint16_t)(qg_cell_z(floor, cell) * QG_FINE + bit / QG_FINE),
            .outward = QG_WEST,
            .cell = cell};
        if (!trace_ring(tr, side)) return false;
    }
    return true;
}

/* Finds each shared side's twin, which starts where it ends. A region does not overlap itself, so
 * it has only one side there. */
static bool pair_shared_sides(tracer *tr) {
    qg_contour_side *sides = tr->trace->sides.items;
    const uint64_t *keys = tr->shared.items;
    if (!qg_sort(tr->shared.items, tr->shared.count, tr->arena)) return false;
    for (uint32_t i = 0; i < tr->shared.count; i++) {
        qg_contour_side *side = &sides[qg_key_index(keys[i])];
        uint32_t k = qg_lower_bound(keys, tr->shared.count,
                                    qg_key(place_of(side + 1, side->outward ^ 2), 0));
        while (k + 1 < tr->shared.count &&
               tr->trace->regions->label[sides[qg_key_index(keys[k])].cell] != side->across)
            k++;
        side->twin = qg_key_index(keys[k]);
    }
    return true;
}

/* Every ring has a side that faces west, so only those are looked for. */
bool qg_trace_regions(qg_traced_contours *t, qg_arena *arena) {
    const qg_index_list boundary_cells = t->regions->boundary_cells;
    tracer tr = {.trace = t, .arena = arena};
    tr.is_traced = QG_ZEROS(arena, uint16_t, t->floor->spans->count);
    t->includable = QG_ZEROS(arena, uint8_t, t->floor->spans->count);
    if (arena->failed || !QG_RESERVE(arena, &t->sides, boundary_cells.count)) return false;
    for (int side = 0; side < 4; side++)
        if (!number_stretches(t, side, &tr.seams[side], arena)) return false;
    for (uint32_t i = 0; i < boundary_cells.count; i++)
        if (!trace_from(&tr, boundary_cells.items[i])) return false;
    /* A boundary may also run through a refined cell, or along its east side. */
    for (uint32_t i = 0; i < t->floor->refined.count; i++) {
        const uint32_t cell = t->floor->refined.items[i];
        if (!trace_from(&tr, cell) || !trace_from(&tr, qg_neighbour(t->floor, cell, QG_EAST)))
            return false;
    }
    return pair_shared_sides(&tr);
}
