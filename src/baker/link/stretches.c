/* stretches.c: follows a lane through the cells that it enters (Amanatides and Woo 1987), and lists
 * them as stretches. A sweep is a proof, so it cannot use qg_march(), whose even steps can miss the
 * corner of a cell. In a pinched cell (pinches.h) it follows the lane through the fine cells. */
#include "baker/link/sweep.h"

#define WHOLE_WAY 0x1p40 /* the lane's length, in the fixed point in which it is followed */

/* How a lane crosses the borders between cells along one axis. */
typedef struct axis {
    uint32_t cell, step; /* from the least cell in range; 1 or its negative */
    uint32_t borders;    /* that it crosses in all */
    int64_t next;        /* how far along the lane it crosses the next */
    int64_t stride;      /* from one to the next */
} axis;

static axis axis_of(int32_t from, int32_t to, int32_t origin) {
    const int32_t within = from & (QG_SUBCELLS - 1), length = qg_abs(to - from),
                  first = to > from ? QG_SUBCELLS - within : within;
    const int64_t per_subcell = (int64_t)(WHOLE_WAY / qg_max(length, 1));
    return (axis){(uint32_t)((from >> QG_SUBCELL_BITS) - origin), to > from ? 1 : UINT32_MAX,
                  (uint32_t)(length - first + QG_SUBCELLS - 1) >> QG_SUBCELL_BITS,
                  (length > 0 ? first : QG_SUBCELLS) * per_subcell, QG_SUBCELLS * per_subcell};
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* Returns how far along the lane it crosses the first border between fine cells after `at`. */
static int64_t next_fine_border(const axis *a, int64_t at) {
    int64_t border = a->next;
    while (border - a->stride / QG_FINE > at) border -= a->stride / QG_FINE;
    return border > at ? border : INT64_MAX;
}

/* Returns the heights that are blocked in one fine cell of a pinched one, or NULL if memory runs
 * out. */
static qg_extent_list blocked_in_fine_cell(qg_sweeper *sweeper, qg_extent_list whole,
                                           const qg_partial_extent *parts, uint32_t bit) {
    size_t count = 0;
    for (const qg_partial_extent *part = parts; part->mask; part++)
        count += (part->mask & bit) != 0;
    if (count == 0) return whole;
    /* Growing the list leaves the old items where they are, so earlier stretches stay valid. */
    if (!QG_RESERVE(sweeper->context->arena, &sweeper->fine_extents,
                    count + qg_count_extents(whole) + 1))
        return NULL;
    qg_extent *const first = sweeper->fine_extents.items + sweeper->fine_extents.count,
                     *end = first;
    for (; parts->mask; parts++) {
        if (!(parts->mask & bit)) continue;
        while (whole->low < parts->extent.low) end = qg_extents_add(first, end, *whole++);
        end = qg_extents_add(first, end, parts->extent);
    }
    while (whole->low != QG_HEIGHT_LIMIT) end = qg_extents_add(first, end, *whole++);
    *end++ = QG_EXTENTS_END;
    sweeper->fine_extents.count += (uint32_t)(end - first);
    return first;
}

/* Lists the stretches in a pinched cell, which the lane enters at `at`. Returns their end, or NULL
 * if memory runs out. */
static qg_stretch *list_fine_stretches(qg_sweeper *sweeper, const qg_lane *lane, axis x, axis z,
                                       int64_t at, qg_stretch *out) {
    const qg_column_block *block = qg_block_in(&sweeper->context->clearance, x.cell, z.cell);
    const qg_column column = qg_column_in_block(block, qg_cell_in_block(x.cell, z.cell));
    const qg_partial_extent *parts =
        qg_detail_in_block(block, qg_cell_in_block(x.cell, z.cell))->parts;
    const qg_clearance *c = &sweeper->context->clearance;
    const double left = c->x + (int32_t)x.cell, top = c->z + (int32_t)z.cell;
    const int64_t end = least(least(x.next, z.next), (int64_t)WHOLE_WAY);
    uint32_t alike = 0; /* the fine cells that are blocked just as the last was */
    do {
        const int64_t next = least(least(next_fine_border(&x, at), next_fine_border(&z, at)), end);
        const qg_point p = qg_lane_point(lane, (double)(at + next) / (2 * WHOLE_WAY));
        const uint32_t bit = qg_fine_bit((int32_t)qg_clamp((p.x - left) * QG_FINE, 0, QG_FINE - 1),
                                         (int32_t)qg_clamp((p.z - top) * QG_FINE, 0, QG_FINE - 1));
        if (!(alike & bit)) {
            *out =
                (qg_stretch){.blocked = blocked_in_fine_cell(sweeper, column.blocked, parts, bit),
                             .solid = column.solid,
                             .enter = (double)at / WHOLE_WAY};
            if (!out++->blocked) return NULL;
            alike = QG_WHOLE_CELL;
            for (const qg_partial_extent *part = parts; part->mask; part++)
                alike &= part->mask & bit ? part->mask : ~part->mask;
        }
        at = next;
    } while (at < end);
    return out;
}

bool qg_list_stretches(qg_sweeper *sweeper, qg_lane *lane, bool by_fine_cells) {
    const qg_clearance clearance = sweeper->context->clearance;
    axis x = axis_of(lane->high.at.x, lane->low.at.x, clearance.x),
         z = axis_of(lane->high.at.z, lane->low.at.z, clearance.z);
    const uint32_t cells = 1 + x.borders + z.borders;
    sweeper->fine_extents.count = 0;
    if (!QG_RESERVE(sweeper->context->arena, &sweeper->stretches, (size_t)cells * 2 * QG_FINE + 1))
        return false;
    /* Floor counts for less near an end, so a stretch is never partly near one. */
    const int64_t near = (int64_t)(WHOLE_WAY *
                                   qg_fmin(qg_near_end(sweeper->context) / lane->length, 1)),
                  far = (int64_t)WHOLE_WAY - near;
    qg_stretch *out = sweeper->stretches.items;
    qg_column last = {0};
    int last_zone = 0;
    int64_t at = 0;
    for (uint32_t i = 0; i < cells; i++) {
        const qg_column_block *block = qg_block_in(&clearance, x.cell, z.cell);
        const uint32_t cell = qg_cell_in_block(x.cell, z.cell);
        const qg_column column = qg_column_in_block(block, cell);
        const int64_t next = least(x.next, z.next);
        const int zone = (at > near) + (next >= far);
        out->blocked = column.blocked;
        out->solid = column.solid;
        out->enter = (double)at * (1 / WHOLE_WAY);
        if (block->blocked.places[cell] < QG_PINCHED) {
            out += (column.blocked != last.blocked) | (column.solid != last.solid) |
                   (zone != last_zone);
        } else if (by_fine_cells) {
            out = list_fine_stretches(sweeper, lane, x, z, at, out);
            if (!out) return false;
        } else {
            lane->is_pinched = true;
            out++->blocked = qg_detail_in_block(block, cell)->coarse;
        }
        last = column;
        last_zone = zone;
        at = next;
        /* All ones if the next border is along x. A branch here would be a guess. */
        const int64_t along_x = -(int64_t)(x.next < z.next);
        x.cell += x.step & (uint32_t)along_x;
        x.next += x.stride & along_x;
        z.cell += z.step & ~(uint32_t)along_x;
        z.next += z.stride & ~along_x;
    }
    out->enter = 1;
    for (qg_stretch *s = sweeper->stretches.items; s != out; s++) s->leave = s[1].enter;
    sweeper->stretches.count = (uint32_t)(out - sweeper->stretches.items);
    return true;
}
