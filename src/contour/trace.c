/* trace.c: following each region's border, one cell's side at a time, with the region on the left.
 * Where two cells touch only at a corner the border turns round its own cell, so they stay apart.
 */
#include "contour/trace.h"

#include "region/watershed.h"

enum { MOST_ROOM = 8 };        /* more margin than this is only ever found along a narrow passage */
enum { MOST_SHARED_ROOM = 3 }; /* a border between regions never strays farther */

typedef struct walker {
    int32_t x, z; /* the cell's place in the tile */
    uint32_t cell;
    int outward;
} walker;

static uint32_t region_beside(const qg_trace *t, uint32_t cell, int direction) {
    const uint32_t next = t->floor->next[cell][direction];
    return qg_is_cell(next) ? t->regions->label[next] : QG_NONE;
}

static bool crosses_seam(const qg_floor *floor, uint32_t cell, int side) {
    return qg_is_kept(floor, cell) && qg_is_kept(floor, floor->next[cell][side]);
}

/* Numbers the unbroken stretches of floor that cross one side of the tile, as the tile on the other
 * side will, and leaves each cell's number in `side_of` for the trace to pick up. */
static void number_stretches(qg_trace *t, int side) {
    const qg_floor *floor = t->floor;
    const int32_t edge = side == QG_EAST || side == QG_SOUTH ? QG_TILE_CELLS - 1 : 0;
    const int back = qg_step_x(side) ? QG_NORTH : QG_WEST;
    uint32_t stretches = 0;
    for (int32_t i = 0; i < QG_TILE_CELLS; i++) {
        const uint32_t column =
            qg_step_x(side) ? qg_tile_column(floor, edge, i) : qg_tile_column(floor, i, edge);
        for (uint32_t cell = floor->spans->first[column]; cell < floor->spans->first[column + 1];
             cell++) {
            if (!crosses_seam(floor, cell, side)) continue;
            const uint32_t before = floor->next[cell][back];
            const bool goes_on =
                i > 0 && crosses_seam(floor, before, side) &&
                floor->next[before][side] == floor->next[floor->next[cell][side]][back];
            t->side_of[cell][side] = goes_on ? t->side_of[before][side] : QG_SEAM + stretches++;
        }
    }
}

static walker step(const qg_floor *floor, walker w, int direction) {
    return (walker){w.x + qg_step_x(direction), w.z + qg_step_z(direction),
                    floor->next[w.cell][direction], w.outward};
}

/* True if a step outward from `w` keeps abreast of the same step from the cells on either hand. It
 * does not where a low beam stands between them, or where they climb to different storeys. */
static bool keeps_abreast(const qg_floor *floor, walker w) {
    const uint32_t *ahead = floor->next[floor->next[w.cell][w.outward]];
    for (int hand = (w.outward + 1) & 1; hand < 4; hand += 2) {
        const uint32_t beside = floor->next[w.cell][hand];
        const uint32_t other = qg_is_cell(beside) ? floor->next[beside][w.outward] : QG_NONE;
        if (qg_is_cell(other) && floor->grade[other] <= QG_MARGIN && other != ahead[hand])
            return false;
    }
    return true;
}

/* True if the cell outward of `w` is safe floor that `region` could take in and still be one sheet,
 * no more than a stride above or below its own ground. */
static bool is_room(const qg_trace *t, walker w, uint32_t region) {
    const qg_floor *floor = t->floor;
    const walker to = step(floor, w, w.outward);
    if (!qg_in_tile(to.x, to.z) || !qg_is_cell(to.cell) || floor->grade[to.cell] > QG_MARGIN)
        return false;
    const qg_region *own = &t->regions->regions[region];
    return floor->ground[to.cell] >= own->low - t->m->stride &&
           floor->ground[to.cell] <= own->high + t->m->stride && keeps_abreast(floor, w) &&
           !qg_has_rival(floor, t->regions->label, qg_tile_column(floor, to.x, to.z), to.cell,
                         region);
}

/* An open side can take in margin only, and a shared one the other region's floor too. */
static uint8_t room_beyond(const qg_trace *t, walker w, bool is_open) {
    const uint32_t region = t->regions->label[w.cell];
    uint8_t room = 0;
    for (; room < (is_open ? MOST_ROOM : MOST_SHARED_ROOM) && is_room(t, w, region); room++) {
        w = step(t->floor, w, w.outward);
        if (is_open && t->floor->grade[w.cell] == QG_KEPT) break;
    }
    return room;
}

static qg_side side_at(const qg_trace *t, walker w) {
    qg_side side = {.x = (uint8_t)(w.x + (w.outward == QG_EAST || w.outward == QG_NORTH)),
                    .z = (uint8_t)(w.z + (w.outward == QG_EAST || w.outward == QG_SOUTH)),
                    .outward = (uint8_t)w.outward,
                    .cell = w.cell,
                    .across = region_beside(t, w.cell, w.outward)};
    if (side.across == QG_NONE && qg_is_kept(t->floor, t->floor->next[w.cell][w.outward]))
        side.across = t->side_of[w.cell][w.outward];
    else
        side.room = room_beyond(t, w, side.across == QG_OPEN_EDGE);
    return side;
}

static walker next_side(const qg_trace *t, walker w, uint32_t region) {
    const int ahead = (w.outward + 1) & 3;
    if (region_beside(t, w.cell, ahead) != region) {
        w.outward = ahead; /* round this cell */
        return w;
    }
    w = step(t->floor, w, ahead);
    if (region_beside(t, w.cell, w.outward) != region) return w; /* straight on */
    w = step(t->floor, w, w.outward);
    w.outward = ahead ^ 2; /* round the cell outside */
    return w;
}

/* True if a chain must end between two sides: something else lies across them, a seam turns the
 * tile's corner, or the region across has a break of its own here. */
static bool is_break(const qg_trace *t, const qg_side *before, const qg_side *after) {
    if (before->across != after->across) return true;
    if (before->across == QG_OPEN_EDGE || before->outward == after->outward) return false;
    if (qg_is_seam(before->across)) return true;
    return before->cell == after->cell &&
           region_beside(t, t->floor->next[before->cell][before->outward], after->outward) !=
               before->across;
}

static void reverse(qg_side *first, qg_side *end) {
    for (end--; first < end; first++, end--) {
        const qg_side held = *first;
        *first = *end;
        *end = held;
    }
}

/* Turns a ring to start at a break or, if it has none, at its extreme corner. */
static void choose_start(const qg_trace *t, qg_side *sides, uint32_t count) {
    uint32_t start = 0;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        if (is_break(t, &sides[before], &sides[i])) {
            start = i;
            break;
        }
        if (3 * sides[i].x + 2 * sides[i].z < 3 * sides[start].x + 2 * sides[start].z) start = i;
    }
    if (start == 0) return;
    reverse(sides, sides + start);
    reverse(sides + start, sides + count);
    reverse(sides, sides + count);
}

static bool list_chains(qg_trace *t, qg_ring ring, qg_arena *arena) {
    const qg_side *sides = t->sides.items;
    for (uint32_t first = ring.first, i = first + 1; i <= ring.last; i++) {
        if (i < ring.last && !is_break(t, &sides[i - 1], &sides[i])) continue;
        const qg_chain chain = {first, i, ring.region, sides[first].across};
        if (chain.across > ring.region && !QG_APPEND(arena, &t->chains, chain)) return false;
        first = i;
    }
    return true;
}

static bool trace_ring(qg_trace *t, walker start, uint8_t *traced, qg_arena *arena) {
    qg_ring ring = {.first = t->sides.count, .region = t->regions->label[start.cell]};
    walker w = start;
    do {
        if (!QG_APPEND(arena, &t->sides, side_at(t, w))) return false;
        traced[w.cell] = (uint8_t)(traced[w.cell] | 1 << w.outward);
        w = next_side(t, w, ring.region);
    } while (w.cell != start.cell || w.outward != start.outward);
    ring.last = t->sides.count;
    choose_start(t, t->sides.items + ring.first, ring.last - ring.first);
    for (uint32_t i = ring.first; i < ring.last; i++)
        t->side_of[t->sides.items[i].cell][t->sides.items[i].outward] = i;
    const qg_side closing = t->sides.items[ring.first];
    return QG_APPEND(arena, &t->sides, closing) && QG_APPEND(arena, &t->rings, ring) &&
           list_chains(t, ring, arena);
}

/* Every ring has a side that faces west, so only those are looked for. */
bool qg_trace_regions(qg_trace *t, qg_arena *arena) {
    const uint32_t *first = t->floor->spans->first, *label = t->regions->label;
    uint8_t *traced = QG_ZEROS(arena, uint8_t, t->floor->spans->count);
    t->side_of = qg_arena_take(arena, t->floor->spans->count, sizeof *t->side_of);
    if (arena->failed) return false;
    for (int side = 0; side < 4; side++) number_stretches(t, side);
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const uint32_t *row = first + qg_tile_column(t->floor, 0, z);
        int32_t x = 0;
        for (uint32_t cell = row[0], end = row[QG_TILE_CELLS]; cell < end; cell++) {
            if (label[cell] == QG_NONE || region_beside(t, cell, QG_WEST) == label[cell] ||
                traced[cell] >> QG_WEST & 1)
                continue;
            while (row[x + 1] <= cell) x++;
            if (!trace_ring(t, (walker){x, z, cell, QG_WEST}, traced, arena)) return false;
        }
    }
    return true;
}
