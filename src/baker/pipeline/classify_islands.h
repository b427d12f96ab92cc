/* classify_islands.h: pass 3, as far as it follows from the tiles alone: which pieces form islands,
 * and which islands are sealed or too small. It reads only summaries, and changes no tile. */
#ifndef QG_PIPELINE_CLASSIFY_ISLANDS_H
#define QG_PIPELINE_CLASSIFY_ISLANDS_H

#include "baker/pipeline/summary.h"
#include "runtime/mesh/map.h"

typedef struct qg_verdict {
    uint32_t *first_piece; /* by summary, with one more at the end */
    uint32_t *island;      /* by piece */
    uint32_t island_count;
    uint8_t *mask;  /* by island: QG_LIVE, QG_SEALED or QG_PRUNED */
    bool *is_small; /* by island: under min_island_area */

    /* Enclosures that are joined across seams form a whole. */
    uint32_t *first_enclosure; /* by summary, with one more at the end */
    uint32_t *whole;           /* by enclosure */
    uint32_t whole_count;
    bool *is_solid; /* by whole */
} qg_verdict;

/* The summaries are of distinct tiles, in any order. False if memory runs out. */
bool qg_judge(const qg_settings *settings, const qg_summary *summaries, uint32_t count,
              qg_verdict *out, qg_arena *arena);

static inline uint32_t qg_verdict_island(const qg_verdict *v, uint32_t summary, uint32_t piece) {
    return v->island[v->first_piece[summary] + piece];
}

static inline uint32_t qg_verdict_whole(const qg_verdict *v, uint32_t summary, uint32_t enclosure) {
    return v->whole[v->first_enclosure[summary] + enclosure];
}

static inline uint8_t qg_verdict_mask(const qg_verdict *v, uint32_t summary, uint32_t piece) {
    return v->mask[qg_verdict_island(v, summary, piece)];
}

#endif
