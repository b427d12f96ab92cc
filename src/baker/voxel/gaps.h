/* gaps.h: which gaps in adjacent columns can the body pass between? A gap is the air above a
 * span, and has the span's index. Two gaps meet if they share the body's height of air. Both the
 * floor's neighbours and the enclosures are built from these pairs.
 *
 * Spans are in order of column and then of height, so finding the pairs is a merge of two sorted
 * lists. Nearly always, once gap a meets gap b, gap a + 1 meets gap b + 1, up the column and on
 * along the row. So the pairs are run-length encoded, and each run is called a match:
 *
 *        row z      . . 10 11 | 12 13 | 14 15 | 16 . .        two storeys, and then a wall
 *                        |  |    |  |       |    |
 *        row z + 1  . . 50 51 | 52 53 |    54 | 55 . .        (10, 50, 4) and (15, 54, 2) */
#ifndef QG_VOXEL_GAPS_H
#define QG_VOXEL_GAPS_H

#include "baker/voxel/spans.h"

/* For each i below `length`, `gap[0]` + i meets `gap[1]` + i, which is east or south of it.
 * Only a match's first pair can meet other gaps below, or have air that leads under the other's
 * span; only its last can meet others above, or pair the open sky with a roofed gap. */
typedef struct qg_match {
    uint32_t gap[2], length;
} qg_match;

enum { QG_ALONG_X, QG_ALONG_Z }; /* the axes */

typedef struct qg_gaps {
    const qg_spans *spans;
    int32_t height;   /* height units; the body's */
    uint32_t *column; /* by gap; INT32_MAX past the last */
    /* By axis, and in order. Those whose `gap[0]` is in row z start at `first_match[z]`. */
    QG_LIST(qg_match) matches[2];
    uint32_t *first_match[2];
} qg_gaps;

/* Finds all the matches of a grid. The result points to `spans`. Its matches are in `scratch`, and
 * the rest is in `arena`. Returns false if memory runs out. */
bool qg_gaps_find(const qg_spans *spans, const qg_bake_config *config, qg_gaps *gaps,
                  qg_arena *arena, qg_arena *scratch);

static inline int qg_direction_along(int axis) {
    return axis == QG_ALONG_X ? QG_EAST : QG_SOUTH;
}

/* Returns true if there is a span above a gap. */
static inline bool qg_is_roofed(const qg_gaps *gaps, uint32_t gap) {
    return gaps->column[gap + 1] == gaps->column[gap];
}

/* Returns the bottom of the span above a gap, or QG_HEIGHT_LIMIT if there is none. */
static inline int32_t qg_ceiling(const qg_gaps *gaps, uint32_t gap) {
    const int32_t next_bottom = gaps->spans->low[gap + 1];
    return qg_is_roofed(gaps, gap) ? next_bottom : QG_HEIGHT_LIMIT;
}

/* Returns true if two gaps share the body's height of air. */
static inline bool qg_gaps_meet(const qg_gaps *gaps, uint32_t a, uint32_t b) {
    const int32_t bottom = qg_max(gaps->spans->high[a], gaps->spans->high[b]);
    return qg_min(qg_ceiling(gaps, a), qg_ceiling(gaps, b)) - bottom >= gaps->height;
}

#endif
