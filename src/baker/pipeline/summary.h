/* summary.h: all that pass 3 (classify_islands.h) needs to know about a tile: the area and the
 * enclosure of each connected piece of floor, and where pieces and enclosures meet the tile's
 * sides. A summary is much smaller than its tile and is computed from the stored tile alone, so
 * the pass can run after the tile has been written and freed, or on tiles from a file. */
#ifndef QG_PIPELINE_SUMMARY_H
#define QG_PIPELINE_SUMMARY_H

#include "baker/voxel/enclosures.h"
#include "runtime/format/format.h"

/* These stand for a piece's enclosure when it is not in one that reaches another tile. A piece is
 * "in the open" if it is known not to be wholly inside a solid, even if it is in a room. */
#define QG_IN_THE_OPEN QG_NONE
#define QG_IN_A_SOLID (QG_NONE - 1)

typedef struct qg_piece_summary {
    uint32_t enclosure; /* an index into the summary's enclosures, or a value above */
    uint64_t area2;     /* twice its area, in square subcells */
} qg_piece_summary;

/* A polygon's edge on a side of the tile. */
typedef struct qg_seam_edge {
    uint32_t stretch, piece;
    uint8_t side;       /* QG_EAST and so on */
    uint16_t low, high; /* subcells along that side */
} qg_seam_edge;

typedef struct qg_tile_summary {
    int32_t x, z;
    uint32_t piece_count, seam_count;
    qg_piece_summary *pieces;
    qg_seam_edge *seams;
    qg_enclosures enclosures; /* only those that reach another tile */
} qg_tile_summary;

/* The tag of the optional section in which a tile stores its enclosures. */
#define QG_ENCLOSURE_SECTION "room"

/* Writes a tile's enclosure section, unless every piece is in the open and no enclosure reaches
 * a side. `enclosure_of` is by piece, and is QG_NONE for one that is known to be open. */
void qg_put_enclosures(qg_byte_writer *out, const qg_enclosures *enclosures,
                       const uint32_t *enclosure_of, uint32_t piece_count);

/* Summarizes a tile, in arrays from `arena`. Fails with QG_ERR_MEMORY, or with QG_ERR_FORMAT if
 * the tile's enclosure section is malformed. */
qg_status qg_summarize(const qg_tile *tile, qg_tile_summary *out, qg_arena *arena, qg_error *err);

#endif
