/* summary.h: all that the world pass needs to know of a tile. It is a small part of the tile's
 * size, and follows from the stored tile alone, so the pass can run after the tile has been written
 * and freed, or on tiles from a file. */
#ifndef QG_SUMMARY_H
#define QG_SUMMARY_H

#include "navmesh/format/format.h"
#include "voxel/chambers.h"

/* Where a piece lies, if it is not in a chamber that reaches another tile. */
#define QG_IN_THE_OPEN QG_NONE
#define QG_IN_A_SOLID (QG_NONE - 1)

typedef struct qg_piece {
    uint32_t chamber;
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
    qg_chambers chambers; /* only those that reach another tile */
} qg_summary;

#define QG_CHAMBER_NOTE "room"

/* Writes the note in which a tile keeps its chambers, unless there is nothing to say. `chamber_of`
 * is by piece, and QG_NONE if any of the piece is under the open sky. */
void qg_put_chambers(qg_out *out, const qg_chambers *chambers, const uint32_t *chamber_of,
                     uint32_t piece_count);

/* Fails with QG_ERR_MEMORY, or QG_ERR_FORMAT if the tile's note is malformed. */
qg_status qg_summarize(const qg_tile *tile, qg_summary *out, qg_arena *arena, qg_error *err);

#endif
