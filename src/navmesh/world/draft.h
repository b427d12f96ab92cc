/* draft.h: a map while it is being changed. It starts by sharing everything with the map before it,
 * and copies a site when that is first written. Only this much is redone:
 *
 *     . . . . .      R   reshaped: a tile came or went, or has other polygons or another mask
 *     . a s a .      s   its portals lead to R
 *     . s R s .      a   (and s) its arcs, if any of their links are new or have an end on R
 *     . a s a .
 *     . . . . .      A tile with the same polygons and other links is only relinked.           */
#ifndef QG_DRAFT_H
#define QG_DRAFT_H

#include "base/lookup.h"
#include "base/sort.h"
#include "navmesh/map.h"

typedef enum qg_touch { QG_UNTOUCHED, QG_REJOINED, QG_RELINKED, QG_RESHAPED } qg_touch;

typedef struct qg_draft {
    qg_journal *journal;
    const qg_map *before;
    qg_map *map;
    uint64_t link_serial;  /* the next that no link has had */
    qg_index_list touched; /* the addresses at which the two maps differ */
    qg_lookup touch;       /* by address */
} qg_draft;

/* What one place is to hold. */
typedef struct qg_placement {
    uint32_t address;
    const qg_tile *tile; /* or NULL */
    const uint8_t *mask;
    void *lease; /* a part that keeps the tile alive, and becomes the site's; or NULL */
} qg_placement;

/* Puts tiles in distinct places, and joins their seams and links. Their pieces are on no island
 * until the map is surveyed. False, like all below, if memory runs out. */
bool qg_draft_place(qg_draft *draft, const qg_placement *placements, uint32_t count);

/* rejoin.c. Its last step. */
bool qg_draft_rejoin_links(qg_draft *draft);

/* Whether a link has an end on a reshaped tile. */
bool qg_draft_moves_ground_of(const qg_draft *draft, const qg_link *link);

/* The site at an address that has one, fit to be written; or NULL. */
qg_site *qg_draft_edit(qg_draft *draft, uint32_t address);

static inline qg_touch qg_draft_touch(const qg_draft *draft, uint32_t address) {
    const uint32_t touch = qg_lookup_get(&draft->touch, address);
    return touch == QG_NONE ? QG_UNTOUCHED : (qg_touch)touch;
}

#endif
