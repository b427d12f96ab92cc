/* stretches.c: follows a lane through the cells that it enters (Amanatides and Woo 1987), and lists
 * them as stretches. A sweep is a proof, so it cannot use qg_march(), whose even steps can miss the
 * corner of a cell. In a pinched cell (pinches.h) it follows the lane through the fine cells. */
#include "baker/link/sweep.h"

#define WHOLE_WAY (INT64_C(1) << 40) /* the lane's length, in the units in which it is followed */

/* How a lane crosses the borders between cells along one axis. */
typedef struct axis {
    uint32_t cell;    /* the first, counted from the least in range */
    int32_t step;     /* 1 or -1 */
    uint32_t borders; /* that it crosses in all */
    int64_t next;     /* how far along the lane it crosses the next */
    int64_t stride;   /* from one to the next */
} axis;

static axis axis_of(int32_t from, int32_t to, int32_t origin) {
    const int32_t within = from & (QG_SUBCELLS - 1), length = qg_abs(to - from),
                  first = to >= from ? QG_SUBCELLS - within : within;
    const int64_t per_subcell = (int64_t)((double)WHOLE_WAY / (length > 0 ? length : 0.5));
    return (axis){(uint32_t)((from >> QG_SUBCELL_BITS) - origin), to >= from ? 1 : -1,
                  (uint32_t)qg_max(length - first + QG_SUBCELLS - 1, 0) >> QG_SUBCELL_BITS,
                  first * per_subcell, QG_SUBCELLS * per_subcell};
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static double fraction_of(int64_t at) {
    return (double)at * (1.0 / WHOLE_WAY);
}

/* Returns the same axis in fine cells, where the lane is at `at`, within one cell. */
static axis fine_axis(axis a, int64_t at) {
    const int64_t stride = a.stride / QG_FINE;
    uint32_t ahead = 0;
    for (int i = 1; i < QG_FINE; i++) ahead += a.next - i * stride > at;
    return (axis){a.step > 0 ? QG_FINE - 1 - ahead : ahead, a.step, ahead, a.next - ahead * stride,
                  stride};
}

/* What a lane sees of a pinched cell. */
typedef struct fine_cell_lists {
    qg_extent_list whole;
    const qg_partial_extent *first, *end; /* the parts at the heights that its tracks can have */
} fine_cell_lists;

/* In a forest a cell has many parts, and most are far above or below any one lane. */
static fine_cell_lists lists_for(const qg_sweeper *sweeper, const qg_lane *lane, qg_cell cell) {
    const int32_t margin = sweeper->context->config->height,
                  lowest = qg_min(lane->high.at.y, lane->low.at.y) - margin;
    fine_cell_lists lists = {qg_blocked_in(cell), qg_detail_of(cell)->parts, NULL};
    while (lists.first->extent.high < lowest) lists.first++;
    for (lists.end = lists.first;
         lists.end->mask && lists.end->extent.low - margin <= lane->highest;)
        lists.end++;
    return lists;
}

/* Returns the heights that are blocked in one fine cell of a pinched one, or NULL if memory runs
 * out. Sets `*alike` to the fine cells for which they are the same. */
static qg_extent_list blocked_in_fine_cell(qg_sweeper *sweeper, fine_cell_lists lists, uint32_t bit,
                                           uint32_t *alike) {
    qg_extent_list whole = lists.whole;
    size_t count = 0;
    uint32_t same = QG_WHOLE_CELL;
    for (const qg_partial_extent *part = lists.first; part != lists.end; part++) {
        count += (part->mask & bit) != 0;
        same &= part->mask & bit ? part->mask : ~part->mask;
    }
    *alike = same;
    if (count == 0) return whole;
    /* Growing the list leaves the old items where they are, so earlier stretches stay valid. */
    if (!QG_RESERVE(sweeper->context->arena, &sweeper->fine_extents,
                    count + qg_count_extents(whole) + 1))
        return NULL;
    qg_extent *const first = sweeper->fine_extents.items + sweeper->fine_extents.count,
                     *end = first;
    for (const qg_partial_extent *part = lists.first; part != lists.end; part++) {
        if (!(part->mask & bit)) continue;
        while (whole->low < part->extent.low) end = qg_extents_add(first, end, *whole++);
        end = qg_extents_add(first, end, part->extent);
    }
    while (whole->low != QG_HEIGHT_LIMIT) end = qg_extents_add(first, end, *whole++);
    *end++ = QG_EXTENTS_END;
    sweeper->fine_extents.count += (uint32_t)(end - first);
    return first;
}

/* Lists the stretches in a pinched cell, which the lane enters at `at`. `out` has the cell's solid
 * heights. Returns the end of the stretches, or NULL if memory runs out. */
static qg_stretch *list_fine_stretches(qg_sweeper *sweeper, fine_cell_lists lists, axis cells_x,
                                       axis cells_z, int64_t at, qg_stretch *out) {
    const qg_extent_list solid = out->solid;
    const int64_t end = least(least(cells_x.next, cells_z.next), WHOLE_WAY);
    axis x = fine_axis(cells_x, at), z = fine_axis(cells_z, at);
    uint32_t alike = 0; /* the fine cells that are blocked just as the last was */
    do {
        const uint32_t bit = qg_fine_bit((int32_t)x.cell, (int32_t)z.cell);
        if (!(alike & bit)) {
            out->blocked = blocked_in_fine_cell(sweeper, lists, bit, &alike);
            out->solid = solid;
            out->enter = fraction_of(at);
            if (!out++->blocked) return NULL;
        }
        at = least(x.next, z.next);
        x.cell += x.next == at ? (uint32_t)x.step : 0;
        x.next += x.next == at ? x.stride : 0;
        z.cell += z.next == at ? (uint32_t)z.step : 0;
        z.next += z.next == at ? z.stride : 0;
    } while (at < end);
    return out;
}

/* Both coordinates of a cell are kept in one number, z in its upper half, so that a step is one
 * sum. A block changes when a bit outside this mask does. */
#define WITHIN_BLOCK ((QG_BLOCK_CELLS - 1) * UINT64_C(0x100000001))

bool qg_list_stretches(qg_sweeper *sweeper, qg_lane *lane, bool by_fine_cells) {
    const qg_clearance *clearance = &sweeper->context->clearance;
    axis x = axis_of(lane->high.at.x, lane->low.at.x, clearance->x),
         z = axis_of(lane->high.at.z, lane->low.at.z, clearance->z);
    uint32_t cells = 1 + x.borders + z.borders;
    sweeper->fine_extents.count = 0;
    if (!QG_RESERVE(sweeper->context->arena, &sweeper->stretches, (size_t)cells * 2 * QG_FINE + 1))
        return false;
    /* Floor counts for less near an end, so a stretch is never partly near one. */
    const int64_t near = (int64_t)(WHOLE_WAY *
                                   qg_fmin(qg_near_end(sweeper->context) / lane->length, 1)),
                  far = WHOLE_WAY - near;
    const uint64_t step_x = (uint64_t)(int64_t)x.step, step_z = (uint64_t)(int64_t)z.step << 32;
    uint64_t position = (uint64_t)z.cell << 32 | x.cell;
    qg_stretch *out = sweeper->stretches.items;
    int64_t at = 0;
    while (cells > 0) {
        const qg_unpacked_block block =
            *qg_block_in(clearance, (uint32_t)position, (uint32_t)(position >> 32));
        const uint64_t entry = position;
        uint64_t last = UINT64_MAX;
        do {
            const qg_cell cell =
                qg_cell_of_block(&block, (uint32_t)position, (uint32_t)(position >> 32));
            const int64_t next = least(x.next, z.next);
            const uint32_t solid = block.solid_places[cell.index];
            /* A cell continues a stretch if it has the same two lists, and is on the same side of
             * `near` and of `far`. */
            const uint64_t key = ((uint64_t)solid << 32 | block.blocked_places[cell.index]) +
                                 ((uint64_t)(at > near) << 31) + ((uint64_t)(next >= far) << 63);
            out->enter = fraction_of(at);
            if (!qg_is_pinched(cell)) {
                out->blocked = qg_blocked_in(cell);
                out->solid = block.solid + solid;
                out += key != last;
                last = key;
            } else {
                const qg_fine_detail *detail = qg_detail_of(cell);
                lane->is_pinched = true;
                last = UINT64_MAX;
                out->solid = detail->coarse.solid;
                out->blocked = detail->coarse.blocked;
                out = by_fine_cells ? list_fine_stretches(sweeper, lists_for(sweeper, lane, cell),
                                                          x, z, at, out)
                                    : out + 1;
                if (!out) return false;
            }
            at = next;
            /* All ones if the next border is along x. A branch here would be a guess. */
            const int64_t along_x = -(int64_t)(x.next < z.next);
            position += step_z ^ ((step_x ^ step_z) & (uint64_t)along_x);
            x.next += x.stride & along_x;
            z.next += z.stride & ~along_x;
        } while (--cells > 0 && !((position ^ entry) & ~WITHIN_BLOCK));
    }
    out->enter = 1;
    sweeper->stretches.count = (uint32_t)(out - sweeper->stretches.items);
    return true;
}
