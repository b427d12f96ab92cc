/* enclosures.c: joins roofed gaps into enclosures, a row at a time: first into strips along the
 * row, and then to the row before. It follows the matches of gaps.h; only their ends need care. */
#include "baker/voxel/enclosures.h"

#include "baker/voxel/back_face_samples.h"
#include "base/union_find.h"

typedef struct match_range {
    const qg_match *first, *end;
} match_range;

/* The matches from a row of the tile, which may be -1, to the columns east or south of it. */
static match_range matches_from(const qg_cavities *v, int32_t z, int axis) {
    const uint32_t *first = v->gaps->first_match[axis] + v->floor->margin + z;
    const qg_match *matches = v->gaps->matches[axis].items;
    return first[0] == first[1] ? (match_range){0}
                                : (match_range){matches + first[0], matches + first[1]};
}

/* Makes each roofed gap of a row a set of its own. False if there is none. */
static bool start_sets(const qg_cavities *v, qg_row row) {
    const uint32_t *restrict column = v->gaps->column;
    uint32_t *restrict label = v->label, any = 0;
    for (size_t s = row.first; s < row.end; s++) {
        label[s] = column[s + 1] == column[s] ? (uint32_t)s : QG_NONE;
        any |= ~label[s];
    }
    return any != 0;
}

static void join_if_roofed(uint32_t *label, uint32_t a, uint32_t b) {
    if (label[a] != QG_NONE && label[b] != QG_NONE) qg_union_find_merge(label, label[a], label[b]);
}

/* Between a match's ends, each gap is met for the first time, and both are roofed or neither. */
static void join_along_row(const qg_cavities *v, int32_t z) {
    const qg_row row = qg_tile_row(v->floor, z);
    const match_range matches = matches_from(v, z, QG_ALONG_X);
    uint32_t *label = v->label;
    for (const qg_match *match = matches.first; match != matches.end; match++) {
        const uint32_t offset = match->gap[1] - match->gap[0];
        const int32_t first = qg_max((int32_t)match->gap[0], (int32_t)row.first);
        const int32_t last =
            qg_min((int32_t)(match->gap[0] + match->length), (int32_t)(row.end - offset)) - 1;
        if (first > last) continue;
        join_if_roofed(label, (uint32_t)first, (uint32_t)first + offset);
        uint32_t *east = label + offset;
        for (int32_t a = first + 1; a < last; a++) east[a] = label[a];
        if (last > first && east[last] != QG_NONE && label[last] != QG_NONE)
            east[last] = label[last];
    }
}

/* Most gaps point at the start of their strip, and that at the root, so two looks nearly always
 * show that there is nothing to do. */
static void join_to_next_row(const qg_cavities *v, int32_t z) {
    const match_range matches = matches_from(v, z, QG_ALONG_Z);
    uint32_t *label = v->label;
    for (const qg_match *match = matches.first; match != matches.end; match++)
        for (uint32_t a = match->gap[0], b = match->gap[1], end = a + match->length; a < end;
             a++, b++)
            if (label[qg_slot(label[a])] != label[qg_slot(label[b])]) join_if_roofed(label, a, b);
}

/* Air that leads under everything in the next column is as open as the sky. */
static inline bool leads_under(const qg_gaps *gaps, uint32_t gap, int direction) {
    const qg_spans *spans = gaps->spans;
    const uint32_t *first = spans->first + qg_column_beside(spans, gaps->column[gap], direction);
    return (first[0] == first[1]) | (spans->low[first[0]] - spans->high[gap] >= gaps->height);
}

static inline void note_unmatched(const qg_gaps *gaps, uint8_t *sides, uint32_t first, uint32_t end,
                                  int direction) {
    for (uint32_t s = first; s < end; s++) {
        const int side = leads_under(gaps, s, direction) ? QG_OPENING : 1 << direction;
        sides[s] = (uint8_t)(sides[s] + side);
    }
}

/* Notes what lies one way from each gap of a row. A gap that meets no other has a wall there,
 * unless it leads under; and nothing is to be found between a match's ends. */
static void look_from_row(const qg_cavities *v, int32_t z, int direction) {
    const qg_spans spans = *v->gaps->spans; /* copies, which no store to `sides` can change */
    const qg_gaps gaps = {.spans = &spans, .height = v->gaps->height, .column = v->gaps->column};
    const int own = direction == QG_WEST || direction == QG_NORTH; /* which of a match's gaps */
    const match_range matches = matches_from(v, z - (direction == QG_NORTH),
                                             qg_step_x(direction) ? QG_ALONG_X : QG_ALONG_Z);
    const qg_row row = qg_tile_row(v->floor, z);
    uint8_t *sides = v->sides;
    uint32_t unseen = row.first;
    for (const qg_match *match = matches.first; match != matches.end; match++) {
        const uint32_t first = match->gap[own], last = first + match->length - 1;
        if (last < row.first) continue;
        note_unmatched(&gaps, sides, unseen, first, direction);
        const bool under = (first >= unseen) & leads_under(&gaps, first, direction);
        sides[first] = (uint8_t)(sides[first] + under * QG_OPENING);
        const bool to_sky = !qg_is_roofed(&gaps, match->gap[!own] + match->length - 1);
        sides[last] = (uint8_t)(sides[last] + to_sky * QG_OPENING);
        unseen = last + 1;
    }
    note_unmatched(&gaps, sides, unseen, row.end, direction);
}

static void join_air(qg_cavities *v) {
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        v->has_roof[z] = start_sets(v, qg_tile_row(v->floor, z));
        if (!v->has_roof[z]) continue;
        join_along_row(v, z);
        if (z > 0 && v->has_roof[z - 1]) join_to_next_row(v, z - 1);
        for (int d = 0; d < 4; d++) look_from_row(v, z, d);
    }
}

/* Numbers the sets, as qg_union_find_number() does, and lists the gaps on their edges. */
static bool number_row(qg_cavities *v, qg_row row) {
    if (!QG_RESERVE(v->arena, &v->edge, row.end - row.first) ||
        !QG_RESERVE(v->arena, &v->areas, row.end - row.first))
        return false;
    uint32_t *label = v->label, *edge = v->edge.items + v->edge.count;
    uint32_t *area = v->areas.items, count = v->areas.count;
    const uint8_t *sides = v->sides;
    for (uint32_t s = row.first; s < row.end; s++) {
        const uint32_t parent = label[s];
        if (parent == QG_NONE) continue;
        if (parent == s) area[count] = 0;
        label[s] = parent == s ? count++ : label[parent];
        area[label[s]]++;
        *edge = s;
        edge += sides[s] != 0;
    }
    v->edge.count = (uint32_t)(edge - v->edge.items);
    v->areas.count = count;
    return true;
}

static bool measure_enclosures(qg_cavities *v, qg_enclosures *out) {
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        if (v->has_roof[z] && !number_row(v, qg_tile_row(v->floor, z))) return false;
    out->count = v->areas.count;
    qg_enclosure *enclosures = out->enclosures = QG_NEW(v->arena, qg_enclosure, out->count);
    if (!enclosures) return false;
    for (uint32_t c = 0; c < out->count; c++)
        enclosures[c] = (qg_enclosure){.cells = v->areas.items[c]};
    for (uint32_t i = 0; i < v->edge.count; i++) {
        const uint32_t gap = v->edge.items[i], sides = v->sides[gap];
        enclosures[v->label[gap]].openings += sides / QG_OPENING;
        enclosures[v->label[gap]].walls +=
            (sides & 1) + (sides >> 1 & 1) + (sides >> 2 & 1) + (sides >> 3 & 1);
    }
    return true;
}

/* Gaps are sorted, so both tiles meet the pairs that share air in the same order: bottom to top. */
static void list_contacts(const qg_cavities *v, int side, qg_enclosures *out) {
    const qg_spans *spans = v->floor->spans;
    const int32_t edge = side == QG_EAST || side == QG_SOUTH ? QG_TILE_CELLS - 1 : 0;
    for (int32_t i = 0; i < QG_TILE_CELLS; i++) {
        const uint32_t column =
            qg_step_x(side) ? qg_tile_column(v->floor, edge, i) : qg_tile_column(v->floor, i, edge);
        const uint32_t beside = qg_column_beside(spans, column, side);
        for (uint32_t a = spans->first[column]; a + 1 < spans->first[column + 1]; a++)
            for (uint32_t b = spans->first[beside]; b + 1 < spans->first[beside + 1]; b++) {
                if (!qg_gaps_meet(v->gaps, a, b)) continue;
                const uint32_t runs = out->contacts[side].count;
                if (runs > 0 && out->contacts[side].items[runs - 1].enclosure == v->label[a])
                    out->contacts[side].items[runs - 1].count++;
                else
                    (void)QG_APPEND(v->arena, &out->contacts[side], (qg_contact){v->label[a], 1});
            }
    }
}

bool qg_enclosures_find(const qg_tile_input *scene, const qg_floor *floor, qg_enclosure_map *found,
                        qg_arena *arena) {
    qg_enclosures *out = &found->enclosures;
    qg_cavities v = {.scene = scene, .floor = floor, .gaps = &floor->gaps, .arena = arena};
    *out = (qg_enclosures){0};
    v.label = QG_NONES(arena, QG_EXTRA_SLOTS + floor->spans->count);
    v.sides = QG_ZEROS(arena, uint8_t, floor->spans->count);
    if (arena->failed) return false;
    v.label += QG_EXTRA_SLOTS;
    found->enclosure_of = v.label;
    join_air(&v);
    if (!measure_enclosures(&v, out)) return false;
    if (out->count == 0) return true;
    for (int side = 0; side < 4; side++) list_contacts(&v, side, out);
    const qg_arena_mark mark = qg_arena_here(arena);
    if (!qg_take_votes(&v, out)) return false;
    qg_arena_rewind(arena, mark);
    return true;
}

/* The walls count for more than the ceiling: a room under a one-sided roof is still a room, and the
 * inside of a box is still inside where a beam runs through it. A door or a window does not make a
 * hollow shell a room; walking in does, which is the caller's test. */
bool qg_enclosure_is_solid(const qg_enclosure *whole) {
    if (whole->cells == 0 || 3 * whole->openings > whole->walls) return false;
    const double ceiling = (double)whole->ceiling_vote / QG_VOTE / (double)whole->cells;
    const double walls =
        whole->walls ? (double)whole->wall_vote / QG_VOTE / (double)whole->walls : 0;
    return 0.4 * ceiling + 0.6 * walls > 0.1;
}
