/* patches.c: connected-component labelling with union-find, a row at a time. It reads the matches
 * of gaps.h, which are runs of gaps that meet.
 *
 * Each row first copies its labels from the row before, a vector at a time. Neighbours along the
 * row then nearly always have equal labels already, so sets are merged only near a patch's border.
 * Likewise, a gap in the middle of a run has no wall or opening on that side, so those are looked
 * for only at a run's ends and between runs. */
#include "baker/voxel/patches.h"

#include "base/sort.h"
#include "base/union_find.h"

#include <string.h>

typedef struct match_range {
    const qg_match *first, *end;
} match_range;

/* Returns the matches from row `z` of the tile, which may be -1, to the columns east or south of
 * it. */
static match_range matches_from(const qg_patches *p, int32_t z, int axis) {
    const uint32_t *first = p->floor->gaps.first_match[axis] + p->floor->margin + z;
    const qg_match *matches = p->floor->gaps.matches[axis].items;
    return first[0] == first[1] ? (match_range){0}
                                : (match_range){matches + first[0], matches + first[1]};
}

void qg_patches_join(qg_patches *p, uint32_t a, uint32_t b) {
    const qg_spans *spans = p->floor->spans;
    const uint32_t one = qg_union_find_root(p->label, a), two = qg_union_find_root(p->label, b);
    const bool has_floor = spans->floor[a] != QG_NO_FLOOR;
    const bool is_near = qg_abs(spans->high[a] - spans->high[b]) <= qg_patch_rise(&p->floor->gaps);
    if ((has_floor == (spans->floor[b] != QG_NO_FLOOR)) & (is_near | !has_floor)) {
        /* Both gaps get the root itself, so that the next row copies equal labels. */
        const uint32_t root = one < two ? one : two;
        p->label[one] = p->label[two] = p->label[a] = p->label[b] = root;
        return;
    }
    uint64_t *recent = &p->recent_contacts[(one + 3 * two) % QG_RECENT_CONTACTS];
    if (*recent != qg_key(one, two))
        (void)QG_APPEND(p->scratch, &p->contacts, *recent = qg_key(one, two));
}

/* Classifies one side of the gaps from `first` up to `end`, which meet no gap on that side. It
 * is a wall unless the body can pass below the next column. */
static inline void classify_unmatched(const qg_gaps *gaps, uint8_t *sides, uint32_t first,
                                      uint32_t end, int direction) {
    for (uint32_t s = first; s < end; s++) {
        const int side =
            qg_passes_below_column(gaps, s, direction) ? QG_ONE_OPENING : 1 << direction;
        sides[s] = (uint8_t)(sides[s] + side);
    }
}

/* Records the walls and openings on one side of each gap of row `z`. */
static void classify_sides(const qg_patches *p, int32_t z, int direction) {
    const qg_spans spans = *p->floor->gaps.spans; /* copies, which no store to `sides` can change */
    const qg_gaps gaps = {
        .spans = &spans, .height = p->floor->gaps.height, .column = p->floor->gaps.column};
    const int own = direction == QG_WEST || direction == QG_NORTH; /* which of a match's gaps */
    const match_range matches = matches_from(p, z - (direction == QG_NORTH),
                                             qg_step_x(direction) ? QG_ALONG_X : QG_ALONG_Z);
    const qg_cell_row row = qg_tile_row(p->floor, z);
    uint8_t *sides = p->sides;
    uint32_t unseen = row.first;
    for (const qg_match *match = matches.first; match != matches.end; match++) {
        const uint32_t first = match->gap[own], last = first + match->length - 1;
        if (last < row.first) continue;
        /* The gaps between the last match and this one meet nothing. */
        classify_unmatched(&gaps, sides, unseen, first, direction);
        /* Within a match, only the first gap can pass below the next column, and only the last
         * can meet the open sky. */
        const bool under = (first >= unseen) & qg_passes_below_column(&gaps, first, direction);
        sides[first] = (uint8_t)(sides[first] + under * QG_ONE_OPENING);
        const bool to_sky = !qg_is_roofed(&gaps, match->gap[!own] + match->length - 1);
        sides[last] = (uint8_t)(sides[last] + to_sky * QG_ONE_OPENING);
        unseen = last + 1;
    }
    classify_unmatched(&gaps, sides, unseen, row.end, direction);
}

/* Under a low ceiling, sloping floor may go on where whole gaps do not meet (slopes.c). This joins
 * the gaps of a row across such walls to the east and the north, where the sets are already made.
 */
static void join_along_floor(qg_patches *p, qg_cell_row row) {
    enum { WALLS = 1 << QG_EAST | 1 << QG_NORTH, WORD = sizeof(uint64_t) };
    const uint8_t *sides = p->sides;
    for (uint32_t first = row.first; first < row.end; first += WORD) {
        uint64_t word;
        memcpy(&word, sides + first, WORD);
        if (!(word & UINT64_MAX / 255 * WALLS)) continue;
        for (uint32_t s = first; s < first + WORD && s < row.end; s++)
            for (uint32_t walls = sides[s] & WALLS; walls; walls &= walls - 1) {
                const uint32_t next = qg_neighbour(p->floor, s, (int)qg_lowest_bit(walls));
                if (p->label[qg_slot(next)] != QG_NONE && p->label[s] != QG_NONE)
                    qg_patches_join(p, s, next);
            }
    }
}

/* Builds the sets of one row, and fills its `sides`. */
static void label_row(qg_patches *p, const qg_kernels *kernels, int32_t z) {
    const qg_cell_row row = qg_tile_row(p->floor, z);
    kernels->start_sets(p, row.first, row.end);
    if (z > 0 && p->has_roof[z - 1]) {
        const match_range from_north = matches_from(p, z - 1, QG_ALONG_Z);
        kernels->copy_labels(p, from_north.first, from_north.end);
    }
    const match_range along = matches_from(p, z, QG_ALONG_X);
    kernels->compare_labels(p, along.first, along.end);
    classify_sides(p, z, QG_EAST);
    classify_sides(p, z, QG_NORTH);
    classify_sides(p, z, QG_WEST);
    classify_sides(p, z, QG_SOUTH);
    join_along_floor(p, row);
}

/* Replaces the parents in a row by patch numbers, as qg_union_find_number() does. It also adds up
 * the areas, and lists the gaps that may be sampled. Returns false if memory runs out. */
static bool number_row(qg_patches *p, qg_cell_row row) {
    const uint32_t gaps = row.end - row.first;
    if (!QG_RESERVE(p->scratch, &p->perimeter, gaps) ||
        !QG_RESERVE(p->scratch, &p->ceilings, gaps) || !QG_RESERVE(p->scratch, &p->list, gaps))
        return false;
    uint32_t *label = p->label, *perimeter = p->perimeter.items + p->perimeter.count;
    uint32_t *ceiling = p->ceilings.items + p->ceilings.count;
    qg_patch *patches = p->list.items;
    const uint8_t *sides = p->sides;
    for (uint32_t s = row.first; s < row.end; s++) {
        const uint32_t parent = label[s];
        if (parent == QG_NONE) continue;
        /* A root starts a new patch. Any other gap's parent comes before it, and so has its number
         * already. */
        uint32_t patch = label[parent];
        if (parent == s) {
            patch = p->list.count++;
            patches[patch] = (qg_patch){0, p->floor->spans->floor[s] != QG_NO_FLOOR};
        }
        label[s] = patch;
        /* Append without a branch: each entry is written, but kept only if it is wanted. */
        *ceiling = *perimeter = s;
        ceiling += patches[patch].cells++ % QG_CEILING_STRIDE == 0;
        perimeter += sides[s] != 0;
    }
    p->perimeter.count = (uint32_t)(perimeter - p->perimeter.items);
    p->ceilings.count = (uint32_t)(ceiling - p->ceilings.items);
    return true;
}

static bool number_enclosures(qg_patches *p) {
    p->enclosure_of = qg_union_find_make(p->scratch, p->list.count);
    if (p->scratch->failed) return false;
    for (uint32_t i = 0; i < p->contacts.count; i++)
        qg_union_find_merge(p->enclosure_of, p->label[qg_key_rank(p->contacts.items[i])],
                            p->label[qg_key_index(p->contacts.items[i])]);
    p->enclosure_count = qg_union_find_number(p->enclosure_of, p->list.count);
    return true;
}

bool qg_patches_find(const qg_floor *floor, const qg_bake_config *config, qg_patches *p,
                     qg_arena *arena, qg_arena *scratch) {
    *p = (qg_patches){.floor = floor, .scratch = scratch};
    bool has_roof = false;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++) {
        const qg_cell_row row = qg_tile_row(floor, z);
        has_roof |= p->has_roof[z] = config->kernels.has_roof(&floor->gaps, row.first, row.end);
    }
    if (!has_roof) return true;
    p->label = QG_NONES(arena, QG_SENTINEL_SLOTS + floor->spans->count + QG_MAX_LANES);
    p->sides = QG_ZEROS(scratch, uint8_t, floor->spans->count + sizeof(uint64_t));
    if (!p->label || !p->sides) return false;
    p->label += QG_SENTINEL_SLOTS;
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        if (p->has_roof[z]) label_row(p, &config->kernels, z);
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        if (p->has_roof[z] && !number_row(p, qg_tile_row(floor, z))) return false;
    return number_enclosures(p);
}
