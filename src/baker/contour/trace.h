/* trace.h: outlines while they still follow the cells' sides. The files of this stage share this
 * form, and simplify it by marking the corners to keep. */
#ifndef QG_CONTOUR_TRACE_H
#define QG_CONTOUR_TRACE_H

#include "baker/contour/outlines.h"
#include "base/sort.h"

/* A corner of the grid, and the one cell's side that leads from it to the next. A ring of n sides
 * is stored as n + 1 corners, the last repeating the first. */
typedef struct qg_contour_side {
    uint8_t x, z;
    uint8_t outward; /* the direction out of the region */
    uint8_t slack;   /* simplify.c's cache: 1 + the side's slack, or 0 until it is measured */
    bool kept;       /* the corner is a vertex of the simplified outline */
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

static inline uint32_t qg_side_id(uint32_t cell, int outward) {
    return 4 * cell + (uint32_t)outward;
}

/* Returns the same side of a shared border, as the other region has it. */
static inline uint32_t qg_twin_side(const qg_traced_contours *trace, uint32_t side) {
    const qg_contour_side *s = &trace->sides.items[side];
    const uint32_t name =
        qg_side_id(qg_neighbour(trace->floor, s->cell, s->outward), s->outward ^ 2);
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
