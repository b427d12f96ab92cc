/* trace.h: outlines while they still follow the cells' sides. The files of this stage share this
 * form, and simplify it by marking the corners to keep. */
#ifndef QG_CONTOUR_TRACE_H
#define QG_CONTOUR_TRACE_H

#include "baker/contour/outlines.h"
#include "base/sort.h"

/* A corner of the fine grid, and the side that leads from it to the next. That is a cell's whole
 * side, unless the cell or the one across has been refined, and then it is a fine cell's. A ring of
 * n sides is stored as n + 1 corners, the last repeating the first. */
typedef struct qg_contour_side {
    uint16_t x, z;        /* fine cells from the tile's origin */
    uint8_t outward;      /* the direction out of the region */
    uint8_t length;       /* fine cells: QG_FINE or 1 */
    uint8_t slack, depth; /* simplify.c's caches: 1 + the figure, or 0 until it is measured */
    bool kept;            /* the corner is a vertex of the simplified outline */
    uint32_t cell;
    uint32_t across; /* QG_OPEN_EDGE, a seam, or the region on the other side */
} qg_contour_side;

/* A run of sides with one thing across them all. Its end corners stay where they are. */
typedef struct qg_contour_chain {
    uint32_t first, last; /* corners */
    uint32_t region, across;
} qg_contour_chain;

/* One closed loop of a region: its outer boundary, or a hole. `first` and `last` are corners. */
typedef struct qg_contour_ring {
    uint32_t first, last, region;
} qg_contour_ring;

typedef struct qg_traced_contours {
    const qg_floor *floor;
    const qg_regions *regions;
    const qg_bake_config *config;
    QG_LIST(qg_contour_side) sides;
    QG_LIST(qg_contour_ring) rings;
    QG_LIST(qg_contour_chain)
    chains;             /* a border between two regions is listed once, by the lower */
    qg_key_list shared; /* the sides on such borders, keyed and sorted by qg_side_id() */
} qg_traced_contours;

/* Fills the lists of `trace`, whose first three fields are set. Returns false if memory runs
 * out. */
bool qg_trace_regions(qg_traced_contours *trace, qg_arena *arena);

/* Returns true if `across` is in this tile, and so is neither an open edge nor a seam. */
static inline bool qg_is_shared(uint32_t across) {
    return across < QG_SEAM;
}

/* Returns the fine cell that is inside a side, at its first corner. */
static inline qg_corner_cell qg_own_cell(const qg_contour_side *side) {
    return (qg_corner_cell){side->cell, (side->outward + 1) & 3};
}

/* Returns the fine cell that is across a side, at its first corner. */
static inline qg_corner_cell qg_cell_across(const qg_floor *floor, const qg_contour_side *side) {
    return qg_turn_about(floor, qg_own_cell(side), side->x, side->z, false);
}

/* Returns a number for the side of `cell` that faces `outward`, and lies where `side` does. */
static inline uint32_t qg_side_id(const qg_contour_side *side, uint32_t cell, int outward) {
    const int ahead = (side->outward + 1) & 3;
    const int32_t x = side->x + qg_min(qg_step_x(ahead), 0) * side->length,
                  z = side->z + qg_min(qg_step_z(ahead), 0) * side->length;
    return ((cell * QG_FINE + (uint32_t)z % QG_FINE) * QG_FINE + (uint32_t)x % QG_FINE) * 4 +
           (uint32_t)outward;
}

/* Returns the same side of a shared border, as the other region has it. */
static inline uint32_t qg_twin_side(const qg_traced_contours *trace, uint32_t side) {
    const qg_contour_side *s = &trace->sides.items[side];
    const uint32_t name = qg_side_id(s, qg_cell_across(trace->floor, s).cell, s->outward ^ 2);
    return qg_key_index(trace->shared.items[qg_lower_bound(trace->shared.items, trace->shared.count,
                                                           qg_key(name, 0))]);
}

/* Returns twice the signed area of three corners, which is positive if they turn left. */
static inline int32_t qg_side_turn(const qg_contour_side *a, const qg_contour_side *b,
                                   const qg_contour_side *c) {
    return (b->z - a->z) * (c->x - a->x) - (b->x - a->x) * (c->z - a->z);
}

/* Returns the next kept corner after corner `i`, which is not its chain's last. */
static inline uint32_t qg_next_kept(const qg_contour_side *sides, uint32_t i) {
    while (!sides[++i].kept) continue;
    return i;
}

/* Marks the corners of every chain that must be kept. */
void qg_simplify_chains(qg_traced_contours *trace);

/* Keeps one more corner between two kept ones, and whatever more the two new chords need. */
void qg_split_chord(qg_traced_contours *trace, const qg_contour_chain *chain, uint32_t from,
                    uint32_t to);

/* Splits chords until the simplified outlines have the same topology as the traced ones. Returns
 * false if memory runs out. */
bool qg_resolve_crossings(qg_traced_contours *trace, qg_arena *arena);

#endif
