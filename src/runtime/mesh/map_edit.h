/* map_edit.h: a map while it is being changed. It starts by sharing everything with the map before
 * it, and copies a tile instance when that is first written. Only this much is redone:
 *
 *     . . . . .      R   reshaped: a tile came or went, or has other polygons or another mask
 *     . a s a .      s   its portals lead to R
 *     . s R s .      a   (and s) its arcs, if any of their links are new or have an end on R
 *     . a s a .
 *     . . . . .      A tile with the same polygons and other links is only relinked.           */
#ifndef QG_MESH_MAP_EDIT_H
#define QG_MESH_MAP_EDIT_H

#include "base/hash_table.h"
#include "base/sort.h"
#include "runtime/mesh/map.h"

typedef enum qg_touch { QG_UNTOUCHED, QG_REJOINED, QG_RELINKED, QG_RESHAPED } qg_touch;

typedef struct qg_map_edit {
    qg_journal *journal;
    const qg_map *before;
    qg_map *map;
    uint64_t link_serial;  /* the next that no link has had */
    qg_index_list touched; /* the addresses at which the two maps differ */
    qg_hash_table touch;   /* by address */
} qg_map_edit;

/* What one place is to hold. */
typedef struct qg_placement {
    uint32_t address;
    const qg_tile *tile; /* or NULL */
    const uint8_t *mask;
    void *lease; /* a part that keeps the tile alive, and becomes the tile instance's; or NULL */
} qg_placement;

/* Puts tiles in distinct places, and joins their seams and links. Their pieces are on no island
 * until the map is surveyed. False, like all below, if memory runs out. */
bool qg_map_edit_place(qg_map_edit *draft, const qg_placement *placements, uint32_t count);

/* map_edit_links.c. Its last step. */
bool qg_map_edit_rejoin_links(qg_map_edit *draft);

/* Whether a link has an end on a reshaped tile. */
bool qg_map_edit_affects_link(const qg_map_edit *draft, const qg_link *link);

/* The tile instance at an address that has one, fit to be written; or NULL. */
qg_tile_instance *qg_map_edit_instance(qg_map_edit *draft, uint32_t address);

static inline qg_touch qg_map_edit_change(const qg_map_edit *draft, uint32_t address) {
    const uint32_t touch = qg_hash_table_get(&draft->touch, address);
    return touch == QG_NONE ? QG_UNTOUCHED : (qg_touch)touch;
}

#endif
