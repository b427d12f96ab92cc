/* trace.h: outlines while they still follow the cells' sides. The files of this stage share this
 * form, and simplify it by marking the corners to keep. */
#ifndef QG_CONTOUR_TRACE_H
#define QG_CONTOUR_TRACE_H

#include "baker/contour/outlines.h"

/* A corner of the fine grid, and the side that leads from it to the next. A side is as long as the
 * boundary goes straight on with one thing across it. A ring of n sides is stored as n + 1 corners,
 * the last repeating the first. */
typedef struct qg_contour_side {
    uint16_t x, z;            /* fine cells from the tile's origin */
    uint8_t outward;          /* the direction out of the region */
    uint8_t depth;            /* 1 + depth_behind() in simplify.c, or 0 until that is measured */
    bool is_fine;             /* the corner is one of a refined cell */
    bool kept;                /* the corner is a vertex of the simplified outline */
    uint32_t cell, last_cell; /* inside the side, at its two ends */
    uint32_t across;          /* QG_OPEN_EDGE, a seam, or the region on the other side */
    uint32_t twin;            /* if that is a region, the same side as it has it */
    int32_t low, high;        /* height units; the range of the ground inside the side */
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
    QG_LIST(qg_contour_chain) chains; /* a border between two regions is listed by the lower */
    uint8_t *includable;              /* by cell: the cache of can_include_beside() in simplify.c */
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

/* Returns how many fine cells long a side is. */
static inline int32_t qg_side_length(const qg_contour_side *side) {
    return qg_abs(side[1].x - side->x) + qg_abs(side[1].z - side->z);
}

/* Returns the mask of the fine cell that is inside a side, at its first corner. */
static inline uint32_t qg_own_bit(const qg_contour_side *side) {
    const qg_fixed fine = qg_fine_cell_at(side->x, side->z, qg_own_cell(side).quarter);
    return qg_fine_bit(fine.x, fine.z);
}

/* Moves a mask by some fine cells in a direction, which must keep it within the cell. */
static inline uint32_t qg_move_mask(uint32_t mask, int direction, int32_t steps) {
    static const int8_t bits[4] = {1, -QG_FINE, -1, QG_FINE};
    /* Shifting left first lets one right shift move it either way. */
    return mask << 16 >> (16 - bits[direction] * steps);
}

/* Returns the row or column of fine cells that runs along a side, just inside it. */
static inline uint32_t qg_own_line(const qg_contour_side *side) {
    const qg_fixed fine = qg_fine_cell_at(side->x, side->z, qg_own_cell(side).quarter);
    return side->outward & 1 ? qg_fine_side(QG_NORTH) << QG_FINE * (fine.z & (QG_FINE - 1))
                             : qg_fine_side(QG_WEST) << (fine.x & (QG_FINE - 1));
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
