/* floor.h: where the body can stand. The top of each span is a cell, which has the span's index.
 * This stage decides which cells are floor and joins each to its four neighbours (floor.c,
 * footing.c and slopes.c), gives them their attributes (attributes.c), and erodes them by the
 * body's radius, first in whole cells (erode.c) and then, where that is in doubt, in fine ones
 * (refine.c). Later stages move only from neighbour to neighbour, which is how they keep to one
 * storey. */
#ifndef QG_VOXEL_FLOOR_H
#define QG_VOXEL_FLOOR_H

#include "baker/voxel/coverage.h"
#include "baker/voxel/gaps.h"
#include "base/sort.h"
#include "runtime/mesh/tile.h"

/* On each side of a floor cell is either a neighbour's index or one of these two values. */
#define QG_DROP QG_NONE
#define QG_WALL (QG_NONE - 1)

static inline bool qg_is_cell(uint32_t next) {
    return next < QG_WALL;
}

/* Read as signed numbers, a drop is -1 and a wall is -2. An array that is "by slot" has sentinel
 * entries at those indices, before the first cell's. So a walk can take any number of steps, and
 * check only at the end whether it is still on the floor. */
enum { QG_SENTINEL_SLOTS = 2 };

/* Returns the index of a cell, a wall or a drop in an array that is by slot. */
static inline int32_t qg_slot(uint32_t next) {
    return (int32_t)next;
}

/* A cell's class says what the mesh may do with it. A cell that has been refined has the best class
 * of its fine cells. QG_MARGIN is a band along walls and ledges, and is unrelated to the margin of
 * a tile's grid. */
enum {
    QG_KEPT,   /* the body can stand at its centre */
    QG_MARGIN, /* eroded, but all of it is far enough from hazards for an outline to cut across it
                */
    QG_UNSAFE, /* floor that no polygon may enter */
    QG_STEEP,  /* no floor: the top is too steep, or faces down */
    QG_UNWALKABLE, /* no floor: marked not walkable */
    QG_ROUGH       /* a rough top (spans.h) that footing.c has yet to judge */
};

/* A hazard is a wall or a drop. Erosion marks a cell with the bit 1 << direction for each direction
 * in which a hazard is too near its centre, and with these. */
enum {
    QG_MARK_UNSAFE = 16,  /* a hazard is too near for any polygon to enter all of it */
    QG_MARK_LEDGE = 32,   /* it has a drop at a side or at a corner, and may hang over it */
    QG_MARK_CERTAIN = 64, /* all of it is too near, wherever in its column the hazard is */
    QG_MARK_REFINED = 128 /* it has been refined, so its fine cells need not all have its class */
};

typedef struct qg_floor {
    const qg_spans *spans;
    qg_gaps gaps;
    int32_t margin;       /* cells of the grid on each side of the tile proper */
    uint32_t per_width;   /* 2^32 over the grid's width, rounded up, to divide by that quickly */
    int32_t *ground;      /* by slot; height units at the centre, or QG_NO_GROUND */
    uint32_t *next[4];    /* by direction, then slot */
    uint8_t *cell_class;  /* by slot */
    uint16_t *attributes; /* by cell; see qg_cell_attributes() */
    QG_LIST(qg_attributes) attribute_sets; /* these all differ */
    qg_doors doors; /* of the tile's input, with the contacts that the attributes name */
    uint8_t *marks; /* by slot */

    /* These are set by qg_floor_refine(). */
    uint16_t *kept;        /* by slot; the mask of the fine cells that are kept */
    qg_index_list refined; /* the cells that have been refined */
    uint64_t *safe;        /* a sorted key for each of those: the cell, and then qg_safe_mask() */
    qg_coverage coverage;  /* of the hazards around them; kept only for the validator */
} qg_floor;

/* Finds the floor, gives it its attributes and erodes it. The result is in `arena`, and points
 * to `spans`. Only its matches are left in `scratch`, which may be the same arena; nothing reads
 * them after qg_enclosures_find(). Fails with QG_ERR_MEMORY or QG_ERR_LIMIT. */
qg_status qg_floor_build(const qg_tile_input *input, const qg_spans *spans,
                         const qg_bake_config *config, qg_floor *floor, qg_arena *arena,
                         qg_arena *scratch, qg_error *err);

/* Appends those of some volumes that are doors (runtime/mesh/door.h). Returns false if memory runs
 * out. */
bool qg_list_doors(const qg_prism *volumes, uint32_t count, qg_doors *doors, qg_arena *arena);

/* Erodes again, in fine cells, where whole cells leave it in doubt whether the body fits. If there
 * are `enclosures`, it makes no island that they would seal. The result is in `arena`, but for what
 * only the validator reads. Returns false if memory runs out. */
bool qg_floor_refine(qg_floor *floor, const qg_tile_input *input, const qg_bake_config *config,
                     const struct qg_enclosure_map *enclosures, qg_arena *arena, qg_arena *scratch);

/* By direction, the floor cells that have a wall or a drop on that side. */
typedef struct qg_hazards {
    qg_index_list walls[4], drops[4];
} qg_hazards;

/* The next six are steps of qg_floor_build() that have files of their own. This one gives each
 * floor cell its attributes. Fails as qg_floor_build() does. */
qg_status qg_floor_assign_attributes(qg_floor *floor, const qg_tile_input *input,
                                     const qg_bake_config *config, qg_arena *arena, qg_error *err);

/* Takes out of the floor each cell on which something higher than a step stands. This is needed
 * only if the steepest floor rises by more than a step in one cell. */
void qg_floor_reject_obstructed(qg_floor *floor, const qg_bake_config *config);

/* Makes each rough top either floor or steep. */
void qg_floor_accept_rough(qg_floor *floor, const qg_bake_config *config);

/* Parts the neighbours that differ by more than a step, unless their own tilt accounts for it. */
void qg_floor_part_at_steps(qg_floor *floor, const qg_bake_config *config);

/* Joins the cells that are a step apart, or have room for the body, once the slope between them is
 * allowed for. It takes those sides out of `hazards`. */
void qg_floor_join_slopes(qg_floor *floor, qg_hazards *hazards, const qg_bake_config *config);

/* Marks and classifies the cells near the hazards. It overwrites the lists in `hazards`. */
void qg_floor_erode(qg_floor *floor, qg_hazards *hazards, const qg_bake_config *config);

/* Returns what is beside a floor cell in a direction: a cell, QG_WALL or QG_DROP. Beside
 * anything that is not floor, it returns QG_WALL. */
static inline uint32_t qg_neighbour(const qg_floor *floor, uint32_t cell, int direction) {
    return floor->next[direction][qg_slot(cell)];
}

/* Returns the most by which a neighbour's ground can be above a cell's. On a slope that is a step
 * and the rise over one cell, of which the cell's top is at least half above its ground. */
static inline int32_t qg_max_rise_from(const qg_floor *floor, const qg_bake_config *config,
                                       uint32_t cell) {
    const int32_t slope =
        qg_min(2 * (floor->spans->high[cell] - floor->ground[cell]), config->slope);
    return qg_max(config->max_rise, config->step + 1 + slope);
}

/* Returns the class of a cell. A wall and a drop count as QG_STEEP. */
static inline uint8_t qg_cell_class(const qg_floor *floor, uint32_t next) {
    return floor->cell_class[qg_slot(next)];
}

/* Returns the index of a floor cell's attributes in `attribute_sets`. A tile that has only one kind
 * of floor has no array of them. */
static inline uint32_t qg_cell_attributes(const qg_floor *floor, uint32_t cell) {
    return floor->attributes ? floor->attributes[cell] : 0;
}

/* Returns the column at (x, z) from the tile's origin. The tile proper runs from 0 to
 * QG_TILE_CELLS - 1, and the margin lies beyond that. */
static inline uint32_t qg_tile_column(const qg_floor *floor, int32_t x, int32_t z) {
    return (uint32_t)((z + floor->margin) * floor->spans->width + x + floor->margin);
}

/* These two return where a cell's column is, in cells from the tile's origin. */
static inline int32_t qg_cell_z(const qg_floor *floor, uint32_t cell) {
    return (int32_t)((uint64_t)floor->gaps.column[cell] * floor->per_width >> 32) - floor->margin;
}

static inline int32_t qg_cell_x(const qg_floor *floor, uint32_t cell) {
    return (int32_t)(floor->gaps.column[cell] - qg_tile_column(floor, 0, qg_cell_z(floor, cell)));
}

/* Returns true if a cell is in the tile proper, and not in its margin. */
static inline bool qg_is_in_tile(const qg_floor *floor, uint32_t cell) {
    return (uint32_t)qg_cell_x(floor, cell) < QG_TILE_CELLS &&
           (uint32_t)qg_cell_z(floor, cell) < QG_TILE_CELLS;
}

/* A range of cells. Those of one row of the tile proper are such a range, as are a column's. */
typedef struct qg_cell_row {
    uint32_t first, end;
} qg_cell_row;

static inline qg_cell_row qg_tile_row(const qg_floor *floor, int32_t z) {
    const uint32_t *first = floor->spans->first + qg_tile_column(floor, 0, z);
    return (qg_cell_row){first[0], first[QG_TILE_CELLS]};
}

static inline bool qg_is_kept(const qg_floor *floor, uint32_t next) {
    return qg_cell_class(floor, next) == QG_KEPT;
}

static inline bool qg_is_refined(const qg_floor *floor, uint32_t next) {
    return floor->marks[qg_slot(next)] & QG_MARK_REFINED;
}

/* These return the fine cells of any cell, wall or drop that are kept, and that a polygon may
 * enter. */
static inline uint32_t qg_kept_mask(const qg_floor *floor, uint32_t next) {
    return floor->kept[qg_slot(next)];
}

static inline uint32_t qg_safe_mask(const qg_floor *floor, uint32_t next) {
    if (qg_is_refined(floor, next))
        return qg_key_index(
            floor->safe[qg_lower_bound(floor->safe, floor->refined.count, qg_key(next, 0))]);
    return qg_cell_class(floor, next) <= QG_MARGIN ? QG_WHOLE_CELL : 0;
}

/* Returns the ground's height, in height units, at an offset in cells from a cell's centre. It
 * follows a slope, and stays level beside a step. */
double qg_ground_near(const qg_floor *floor, uint32_t cell, double x, double z);

/* Checks that neighbours are mutual, adjacent and within qg_max_rise_from(), and that no cell that
 * is usable whole is beside a drop. Fails with QG_ERR_BUG. */
qg_status qg_floor_validate(const qg_floor *floor, const qg_bake_config *config, qg_error *err);

#endif
