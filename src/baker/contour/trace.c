/* trace.c: follows each region's boundary, one side of a cell or a fine cell at a time, with the
 * region on the left. Where two cells touch only at a corner, the boundary turns round its own
 * cell, so they stay apart. Each closed ring is then cut into chains, wherever what lies across it
 * changes. */
#include "baker/contour/trace.h"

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
    uint16_t
        *is_traced; /* by cell: the fine cells at which a side that faces west has been traced */
} tracer;

/* Returns the region of a fine cell at the corner (x, z), or QG_NONE. */
static inline uint32_t region_at(const qg_traced_contours *t, qg_corner_cell at, int32_t x,
                                 int32_t z) {
    if (qg_is_refined(t->floor, at.cell) && !qg_is_kept_at(t->floor, at, x, z)) return QG_NONE;
    return t->regions->label[qg_slot(at.cell)];
}

static bool crosses_seam(const qg_floor *floor, uint32_t cell, int side) {
    return qg_masks_touch(qg_kept_mask(floor, cell),
                          qg_kept_mask(floor, qg_neighbour(floor, cell, side)), side);
}

static bool number_stretches(const qg_floor *floor, int side, seam *out, qg_arena *arena) {
    const int32_t edge = side == QG_EAST || side == QG_SOUTH ? QG_TILE_CELLS - 1 : 0;
    const int back = qg_step_x(side) ? QG_NORTH : QG_WEST;
    uint32_t count = 0;
    for (int32_t i = 0; i < QG_TILE_CELLS; i++) {
        const uint32_t *first =
            floor->spans->first +
            (qg_step_x(side) ? qg_tile_column(floor, edge, i) : qg_tile_column(floor, i, edge));
        out->start[i] = out->stretches.count - first[0];
        for (uint32_t cell = first[0]; cell < first[1]; cell++) {
            if (!QG_APPEND(arena, &out->stretches, QG_NONE)) return false;
            if (!crosses_seam(floor, cell, side)) continue;
            /* A stretch continues only if the cells are neighbours on both sides of the seam.
             * That test reads the same from either tile. */
            const uint32_t before = qg_neighbour(floor, cell, back);
            const bool goes_on = i > 0 && crosses_seam(floor, before, side) &&
                                 qg_neighbour(floor, before, side) ==
                                     qg_neighbour(floor, qg_neighbour(floor, cell, side), back);
            out->stretches.items[out->start[i] + cell] =
                goes_on ? out->stretches.items[out->start[i - 1] + before] : QG_SEAM + count++;
        }
    }
    return true;
}

/* Fills in a side's length, and what is across it. Kept floor that has no region is in the next
 * tile. */
static void look_across(const tracer *t, qg_contour_side *side) {
    const qg_floor *floor = t->trace->floor;
    const qg_corner_cell next = qg_cell_across(floor, side);
    side->length =
        qg_is_refined(floor, side->cell) || qg_is_refined(floor, next.cell) ? 1 : QG_FINE;
    side->across = QG_OPEN_EDGE;
    if (!qg_is_kept_at(floor, next, side->x, side->z)) return;
    side->across = t->trace->regions->label[next.cell];
    if (side->across != QG_NONE) return;
    const seam *s = &t->seams[side->outward];
    const int32_t along[4] = {side->z - 1, side->x - 1, side->z, side->x};
    side->across = s->stretches.items[s->start[along[side->outward] / QG_FINE] + side->cell];
}

/* Returns the next side of a region's boundary. There are three cases: a convex corner, where it
 * turns round its own cell; a straight run; and a concave corner. */
static qg_contour_side next_side(const qg_traced_contours *t, qg_contour_side side,
                                 uint32_t region) {
    static const int8_t step_x[4] = {1, 0, -1, 0}, step_z[4] = {0, -1, 0, 1};
    const int ahead = (side.outward + 1) & 3;
    side.x = (uint16_t)(side.x + step_x[ahead] * side.length);
    side.z = (uint16_t)(side.z + step_z[ahead] * side.length);
    const qg_corner_cell own = {side.cell, side.outward ^ 2};
    const qg_corner_cell on = qg_turn_about(t->floor, own, side.x, side.z, false),
                         out = qg_turn_about(t->floor, on, side.x, side.z, false);
    if (region_at(t, on, side.x, side.z) != region) {
        side.outward = (uint8_t)ahead;
    } else if (region_at(t, out, side.x, side.z) != region) {
        side.cell = on.cell;
    } else {
        side.cell = out.cell;
        side.outward = (uint8_t)(ahead ^ 2);
    }
    return side;
}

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

/* Turns a ring to start at a break or, if it has none, at its extreme corner. */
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

static bool list_shared_sides(qg_traced_contours *t, qg_contour_chain chain, qg_arena *arena) {
    for (uint32_t i = chain.first; i < chain.last; i++) {
        const qg_contour_side *side = &t->sides.items[i];
        if (!QG_APPEND(arena, &t->shared, qg_key(qg_side_id(side, side->cell, side->outward), i)))
            return false;
    }
    return true;
}

/* Cuts a ring into chains at its breaks. */
static bool list_chains(qg_traced_contours *t, qg_contour_ring ring, qg_arena *arena) {
    const qg_contour_side *sides = t->sides.items;
    for (uint32_t first = ring.first, i = first + 1; i <= ring.last; i++) {
        if (i < ring.last && !is_break(t, &sides[i - 1], &sides[i])) continue;
        const qg_contour_chain chain = {first, i, ring.region, sides[first].across};
        /* Open edges and seams have greater numbers than any region, so this skips only the
         * second copy of a shared border. */
        if (chain.across > ring.region && !QG_APPEND(arena, &t->chains, chain)) return false;
        if (qg_is_shared(chain.across) && !list_shared_sides(t, chain, arena)) return false;
        first = i;
    }
    return true;
}

/* Follows the ring that has the side `start`, which faces west. */
static bool trace_ring(tracer *tr, qg_contour_side start) {
    qg_traced_contours *t = tr->trace;
    qg_contour_ring ring = {.first = t->sides.count, .region = t->regions->label[start.cell]};
    qg_contour_side side = start;
    do {
        look_across(tr, &side);
        if (!QG_APPEND(tr->arena, &t->sides, side)) return false;
        if (side.outward == QG_WEST)
            tr->is_traced[side.cell] |=
                (uint16_t)(side.length == 1 ? qg_fine_bit(side.x, side.z) : QG_WHOLE_CELL);
        side = next_side(t, side, ring.region);
    } while (side.x != start.x || side.z != start.z || side.outward != QG_WEST);
    ring.last = t->sides.count;
    choose_start(t, t->sides.items + ring.first, ring.last - ring.first);
    const qg_contour_side closing = t->sides.items[ring.first];
    return QG_APPEND(tr->arena, &t->sides, closing) && QG_APPEND(tr->arena, &t->rings, ring) &&
           list_chains(t, ring, tr->arena);
}

/* Traces the rings that have a side facing west in a cell, and are not yet traced. */
static bool trace_from(tracer *tr, uint32_t cell) {
    const qg_floor *floor = tr->trace->floor;
    const uint32_t *label = tr->trace->regions->label, west = qg_neighbour(floor, cell, QG_WEST);
    if (label[qg_slot(cell)] == QG_NONE) return true;
    /* Shift the region's fine cells east by one, to find those that have none to their west. */
    const uint32_t own = qg_kept_mask(floor, cell), east_side = qg_fine_side(QG_EAST);
    const uint32_t beside = label[qg_slot(west)] == label[cell] ? qg_kept_mask(floor, west) : 0;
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

/* Every ring has a side that faces west, so only those are looked for. */
bool qg_trace_regions(qg_traced_contours *t, qg_arena *arena) {
    const qg_index_list boundary_cells = t->regions->boundary_cells;
    tracer tr = {.trace = t, .arena = arena};
    tr.is_traced = QG_ZEROS(arena, uint16_t, t->floor->spans->count);
    if (!tr.is_traced || !QG_RESERVE(arena, &t->sides, 3 * (size_t)boundary_cells.count))
        return false;
    for (int side = 0; side < 4; side++)
        if (!number_stretches(t->floor, side, &tr.seams[side], arena)) return false;
    for (uint32_t i = 0; i < boundary_cells.count; i++)
        if (!trace_from(&tr, boundary_cells.items[i])) return false;
    /* A boundary may also run through a refined cell, or along its east side. */
    for (uint32_t i = 0; i < t->floor->refined.count; i++) {
        const uint32_t cell = t->floor->refined.items[i];
        if (!trace_from(&tr, cell) || !trace_from(&tr, qg_neighbour(t->floor, cell, QG_EAST)))
            return false;
    }
    return qg_sort(t->shared.items, t->shared.count, arena);
}
