/* trace.h: outlines while they still follow the cells, shared by the files of this stage. */
#ifndef QG_CONTOUR_TRACE_H
#define QG_CONTOUR_TRACE_H

#include "baker/contour/outlines.h"
#include "base/sort.h"

/* A corner of the grid, and the one cell's side that leads from it to the next. A ring of n sides
 * is stored as n + 1 corners, the last repeating the first. */
typedef struct qg_side {
    uint8_t x, z;
    uint8_t outward; /* the direction out of the region */
    uint8_t room;    /* 1 + qg_room_beyond(), once that has been asked; 0 until then */
    bool kept;       /* the corner is a vertex of the simplified outline */
    uint32_t cell;
    uint32_t across; /* QG_OPEN_EDGE, a seam, or the region on the other side */
} qg_side;

/* A run of sides with one thing across them all. Its end corners stay where they are. */
typedef struct qg_chain {
    uint32_t first, last; /* corners */
    uint32_t region, across;
} qg_chain;

typedef struct qg_ring {
    uint32_t first, last, region;
} qg_ring;

typedef struct qg_trace {
    const qg_floor *floor;
    const qg_regions *regions;
    const qg_bake_config *config;
    QG_LIST(qg_side) sides;
    QG_LIST(qg_ring) rings;
    QG_LIST(qg_chain) chains; /* a border between two regions is listed once, by the lower */
    qg_key_list
        shared; /* the sides on such borders, in order: a cell and a direction, then the side */
} qg_trace;

bool qg_trace_regions(qg_trace *trace, qg_arena *arena);

static inline bool qg_is_shared(uint32_t across) {
    return across < QG_SEAM;
}

static inline uint32_t qg_side_name(uint32_t cell, int outward) {
    return 4 * cell + (uint32_t)outward;
}

/* The same side of a shared border, as the other region has it. */
static inline uint32_t qg_twin_side(const qg_trace *trace, uint32_t side) {
    const qg_side *s = &trace->sides.items[side];
    const uint32_t name = qg_side_name(qg_next(trace->floor, s->cell, s->outward), s->outward ^ 2);
    return qg_key_index(trace->shared.items[qg_lower_bound(trace->shared.items, trace->shared.count,
                                                           qg_key(name, 0))]);
}

/* How many cells, straight outward from a side, a chord may take in. */
int32_t qg_room_beyond(qg_trace *trace, uint32_t side);

static inline int32_t qg_side_turn(const qg_side *a, const qg_side *b, const qg_side *c) {
    return (b->z - a->z) * (c->x - a->x) - (b->x - a->x) * (c->z - a->z);
}

/* The next kept corner after corner `i`, which is not its chain's last. */
static inline uint32_t qg_next_kept(const qg_side *sides, uint32_t i) {
    while (!sides[++i].kept) continue;
    return i;
}

/* Marks the corners of every chain that must be kept. */
void qg_simplify_chains(qg_trace *trace);

/* Keeps one more corner between two kept ones, and whatever more the two new chords need. */
void qg_split_chord(qg_trace *trace, const qg_chain *chain, uint32_t from, uint32_t to);

/* Splits chords until the simplified outlines lie to each other as the traced ones do. */
bool qg_untangle(qg_trace *trace, qg_arena *arena);

#endif
