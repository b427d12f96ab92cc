/* patches.h: steps 1 and 2 of sealing (enclosures.h), which divide a tile's roofed air into
 * connected components and find their walls and openings.
 *
 * There are two levels of components. Gaps that meet are in one enclosure, and so are gaps of one
 * tile that do not meet but whose floor is joined (slopes.c). They are also in one patch if both
 * have floor and it rises by no more than a quarter of the body's height from the one to the other,
 * or if neither has any. So only the patches are labelled gap by gap, and an enclosure is a set of
 * patches that touch. */
#ifndef QG_VOXEL_PATCHES_H
#define QG_VOXEL_PATCHES_H

#include "baker/voxel/floor.h"

/* One byte describes the four sides of a gap. Its low four bits say which directions are walls,
 * and the bits above them count the openings. */
enum { QG_WALL_BITS = 15, QG_ONE_OPENING = 16 };

/* A patch lists one gap in this many as a place from which its ceiling may be sampled. */
enum { QG_CEILING_STRIDE = 4 };

enum { QG_RECENT_CONTACTS = 64 };

typedef struct qg_patch {
    uint32_t cells;
    bool has_floor;
} qg_patch;

typedef struct qg_patches {
    const qg_floor *floor;
    qg_arena *scratch;
    /* By slot (floor.h): the gap's parent, as in union_find.h, and in the end its patch. It is
     * QG_NONE for a gap that has no roof or is outside the tile proper. */
    uint32_t *label;
    uint8_t *sides;                               /* by gap */
    bool has_roof[QG_TILE_CELLS];                 /* by row */
    qg_key_list contacts;                         /* pairs of gaps whose patches touch */
    uint64_t recent_contacts[QG_RECENT_CONTACTS]; /* a hash table that keeps out most repeats */

    QG_LIST(qg_patch) list;
    uint32_t *enclosure_of, enclosure_count; /* by patch */
    qg_index_list perimeter; /* in order, the roofed gaps that have a wall or an opening */
    qg_index_list ceilings;  /* in order, the gaps that QG_CEILING_STRIDE picks */
} qg_patches;

/* Finds a tile's patches and enclosures. `label` is made in `arena` and all else in `scratch`; if
 * the tile has no roofed air, nothing is made. Returns false if memory runs out. */
bool qg_patches_find(const qg_floor *floor, const qg_bake_config *config, qg_patches *patches,
                     qg_arena *arena, qg_arena *scratch);

/* Records that two roofed gaps meet. The kernels (kernels_patches.inc) leave this only the pairs
 * whose labels they cannot settle. */
void qg_patches_join(qg_patches *patches, uint32_t a, uint32_t b);

/* Returns the most by which the floor of one patch rises from a column to the next. */
static inline int32_t qg_patch_rise(const qg_gaps *gaps) {
    return gaps->height / 4;
}

/* Returns true if a body could leave a gap in a direction by passing below everything in the
 * next column. No gap describes that air, and it counts as an opening. */
static inline bool qg_passes_below_column(const qg_gaps *gaps, uint32_t gap, int direction) {
    const qg_spans *spans = gaps->spans;
    const uint32_t *first = spans->first + qg_column_beside(spans, gaps->column[gap], direction);
    /* Past an empty column there may be only padding, so no sum is made of what is read there. */
    return (first[0] == first[1]) | (spans->low[first[0]] >= spans->high[gap] + gaps->height);
}

#endif
