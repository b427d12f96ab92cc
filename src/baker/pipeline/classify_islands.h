/* classify_islands.h: decides which floor is kept. This is the part of pass 3 (see passes.h)
 * that depends on the tiles alone.
 *
 * A piece is a set of polygons that are connected within one tile. Pieces that meet across seams,
 * the borders between tiles, form an island. An island is sealed if it lies wholly inside solids,
 * and pruned if it is too small. The classification reads only tile summaries, and changes no tile.
 * Its result is a mask for each island, which says whether it is live (kept), sealed or pruned. */
#ifndef QG_PIPELINE_CLASSIFY_ISLANDS_H
#define QG_PIPELINE_CLASSIFY_ISLANDS_H

#include "baker/pipeline/summary.h"
#include "runtime/mesh/map.h"

/* Pieces are numbered through all the summaries in turn, and so are enclosures. */
typedef struct qg_island_classification {
    uint32_t *first_piece; /* by summary, with one more at the end */
    uint32_t *island;      /* by piece */
    uint32_t island_count;
    uint8_t *mask;  /* by island: QG_LIVE, QG_SEALED or QG_PRUNED */
    bool *is_small; /* by island: under min_island_area */

    /* Enclosures that are connected across seams form one merged enclosure. */
    uint32_t *first_enclosure;  /* by summary, with one more at the end */
    uint32_t *merged_enclosure; /* by enclosure: the merged enclosure that it is part of */
    uint32_t merged_enclosure_count;
    bool *is_solid; /* by merged enclosure: it is the inside of a solid */
} qg_island_classification;

/* Classifies the islands of `count` distinct tiles, given in any order. The arrays of `out` come
 * from `arena`. Returns false if memory runs out. */
bool qg_classify_islands(const qg_settings *settings, const qg_tile_summary *summaries,
                         uint32_t count, qg_island_classification *out, qg_arena *arena);

/* Sets `mask`, which is by piece and starts as QG_LIVE, for the pieces of a tile that will be
 * sealed or pruned whatever other tiles hold. They get no links. Fails as qg_summarize() does. */
qg_status qg_mask_lone_pieces(const qg_settings *settings, const qg_tile *tile, uint8_t *mask,
                              qg_arena *scratch, qg_error *err);

/* Returns `min_island_area`, doubled and in square subcells. Areas in those units are whole. */
double qg_least_island_area2(const qg_settings *settings);

/* Returns the island that a piece of one summary belongs to. */
static inline uint32_t qg_classified_island(const qg_island_classification *v, uint32_t summary,
                                            uint32_t piece) {
    return v->island[v->first_piece[summary] + piece];
}

/* Returns the merged enclosure that an enclosure of one summary belongs to. */
static inline uint32_t qg_classified_enclosure(const qg_island_classification *v, uint32_t summary,
                                               uint32_t enclosure) {
    return v->merged_enclosure[v->first_enclosure[summary] + enclosure];
}

/* Returns QG_LIVE, QG_SEALED or QG_PRUNED for a piece of one summary. */
static inline uint8_t qg_classified_mask(const qg_island_classification *v, uint32_t summary,
                                         uint32_t piece) {
    return v->mask[qg_classified_island(v, summary, piece)];
}

#endif
