/* summary.h: all that the world pass needs to know of a tile. It is a small part of the tile's
 * size, and follows from the stored tile alone, so the pass can run after the tile has been written
 * and freed, or on tiles from a file. */
#ifndef QG_PIPELINE_SUMMARY_H
#define QG_PIPELINE_SUMMARY_H

#include "baker/voxel/enclosures.h"
#include "runtime/format/format.h"

/* Where a piece lies, if it is not in an enclosure that reaches another tile. */
#define QG_IN_THE_OPEN QG_NONE
#define QG_IN_A_SOLID (QG_NONE - 1)

typedef struct qg_piece {
    uint32_t enclosure;
    uint32_t area2; /* twice its area, in square cells */
} qg_piece;

/* A polygon's edge on a side of the tile. */
typedef struct qg_seam_edge {
    uint32_t stretch, piece;
    uint8_t side, low, high; /* QG_EAST and so on; cells along that side */
} qg_seam_edge;

typedef struct qg_summary {
    int32_t x, z;
    uint32_t piece_count, seam_count;
    qg_piece *pieces;
    qg_seam_edge *seams;
    qg_enclosures enclosures; /* only those that reach another tile */
} qg_summary;

#define QG_ENCLOSURE_SECTION "room"

/* Writes the note in which a tile keeps its enclosures, unless there is nothing to say.
 * `enclosure_of` is by piece, and QG_NONE if any of the piece is under the open sky. */
void qg_put_enclosures(qg_out *out, const qg_enclosures *enclosures, const uint32_t *enclosure_of,
                       uint32_t piece_count);

/* Fails with QG_ERR_MEMORY, or QG_ERR_FORMAT if the tile's note is malformed. */
qg_status qg_summarize(const qg_tile *tile, qg_summary *out, qg_arena *arena, qg_error *err);

#endif
