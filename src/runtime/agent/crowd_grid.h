/* crowd_grid.h: bodies, and a uniform grid that finds those near a place.
 *
 * A body is all that one agent may know of another during a tick. The grid holds a copy of every
 * body as the tick began, so agents can move in any order, on any thread, with the same result.
 *
 * The grid has no bounds: a cell's bucket is x + z * ROW + layer * LAYER, modulo the table's size.
 * The bodies are sorted by bucket, so a row of neighbouring cells is one run of the array. Layers
 * are a few storeys thick, which keeps the floors of a tower apart. */
#ifndef QG_AGENT_CROWD_GRID_H
#define QG_AGENT_CROWD_GRID_H

#include "base/arena.h"
#include "runtime/agent/crowd_velocity.h"

typedef enum qg_body_kind {
    QG_BODY_ABSENT,  /* there is no agent, or it is lost */
    QG_BODY_WALKER,  /* on the ground, and moved by the crowd */
    QG_BODY_PLAYER,  /* moved by the game */
    QG_BODY_ON_LINK, /* it follows a track, and cannot step aside */
    QG_BODY_RESERVED /* empty space on a link's track, which only its agent may enter */
} qg_body_kind;

/* Bits of qg_body.flags. */
enum {
    /* These ask for a stage of the next tick. */
    QG_BODY_WANTS_PLAN = 1 << 0,
    QG_BODY_AT_LINK = 1 << 1,
    QG_BODY_AT_PASSAGE = 1 << 2,
    QG_BODY_HOME_IN_LANE = 1 << 3, /* it is on its way to a home in a lane */
    QG_BODY_WAS_MOVED = 1 << 4,    /* by a change to the world, perhaps onto another */
    QG_BODY_SETTLED = 1 << 5,      /* it has no wish to move */
    QG_BODY_REQUESTS = (1 << 6) - 1,

    /* These are for its neighbours. */
    QG_BODY_INSISTS = 1 << 6, /* even those who go its way must make room for it */
    QG_BODY_GIVES_WAY = 1 << 7,
    QG_BODY_IN_LINK_QUEUE = 1 << 8, /* its queue is for a link, and not for a passage */
    QG_BODY_BY_WALL = 1 << 9,       /* it has settled beside a wall */
    QG_BODY_HAS_LANDED = 1 << 10,   /* and is still near its landing */
    QG_BODY_IN_BACKLOG = 1 << 11,   /* it is held up near the link or passage by which it came */
    QG_BODY_PENDING = 1 << 12       /* it is reserved for one who has yet to take off */
};

/* An upright cylinder. Lengths are in cells. */
typedef struct qg_body {
    double x, z;
    float low, high, radius;
    uint32_t agent; /* its index in the crowd, which is not its id */
    qg_vec2 velocity;
    qg_vec2 heading;    /* the unit vector along its way, or zero */
    qg_vec2 push;       /* the velocity for which those of lower rank must make room */
    uint64_t rank;      /* its right of way, which it may have inherited; see crowd_avoid.c */
    float line_stalled; /* seconds since it, or anyone in the line ahead, gained several radii */
    uint32_t home_key;  /* a hash of where its path ends */
    uint16_t flags;
    uint8_t kind;        /* a qg_body_kind */
    uint8_t queue_place; /* 1 if it waits for its turn, 2 if it is behind such a one, and so on */
    uint8_t counterflow; /* the same, counted from one who meets oncoming traffic */
} qg_body;

typedef struct qg_body_grid {
    QG_LIST(qg_body) sorted;
    qg_index_list first;   /* by bucket: where its bodies start; there is one more at the end */
    qg_index_list buckets; /* scratch, by unsorted body */
    uint32_t count;        /* of the sorted bodies */
    uint32_t mask, row, layer;
    double per_cell, per_layer; /* the inverses of a grid cell's width and a layer's thickness */
    float max_radius, max_height;
} qg_body_grid;

/* Makes room for `count` bodies. Returns false if memory runs out. */
bool qg_body_grid_reserve(qg_body_grid *grid, uint32_t count, qg_arena *arena);

/* Sorts the bodies that are not absent into the grid, which must have room for them. Its cells are
 * `width` wide, and its layers `thickness` thick. */
void qg_body_grid_build(qg_body_grid *grid, const qg_body *bodies, uint32_t count, double width,
                        double thickness);

/* Writes up to `capacity` of the bodies that share some height with `probe` and whose gap to it in
 * plan view is less than `gap`, except those of the probe's own agent. Returns how many it wrote.
 * If there are more, it keeps the nearest. */
uint32_t qg_bodies_near(const qg_body_grid *grid, const qg_body *probe, float gap,
                        const qg_body **found, uint32_t capacity);

static inline qg_vec2 qg_body_offset(const qg_body *from, const qg_body *to) {
    return (qg_vec2){(float)(to->x - from->x), (float)(to->z - from->z)};
}

/* True if two bodies share some height, and their gap in plan view is less than `gap`. */
static inline bool qg_bodies_within(const qg_body *a, const qg_body *b, float gap) {
    const qg_vec2 offset = qg_body_offset(a, b);
    const float reach = a->radius + b->radius + gap;
    return (qg_dot(offset, offset) < reach * reach) & (a->low < b->high) & (b->low < a->high);
}

#endif
