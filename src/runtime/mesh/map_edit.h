/* map_edit.h: replaces tiles in a map, for streaming and for rebuilds. The edited map starts by
 * sharing everything with the map before it, and copies a tile instance when that is first
 * written to. Only the neighbourhood of a change is recomputed:
 *
 *     . . . . .      R   is reshaped: its tile came or went, or has other polygons or masks.
 *     . a s a .      s   gets new portals, because it shares a seam with R.
 *     . s R s .      a   (and s) gets new arcs, if any of its links is new or ends on R.
 *     . a s a .
 *     . . . . .
 *
 * A tile that has the same polygons but other links is only relinked: it keeps its ids and
 * portals. */
#ifndef QG_MESH_MAP_EDIT_H
#define QG_MESH_MAP_EDIT_H

#include "base/hash_table.h"
#include "base/sort.h"
#include "runtime/mesh/map.h"

/* How much a tile instance has changed, from least to most. A rejoined one has the same tile as
 * before, but other data that is derived from its surroundings, such as portals or arcs. */
typedef enum qg_tile_change { QG_UNCHANGED, QG_REJOINED, QG_RELINKED, QG_RESHAPED } qg_tile_change;

/* An edit in progress. `map` starts as a shallow copy of `before`. */
typedef struct qg_map_edit {
    qg_cow_transaction *transaction;
    const qg_map *before;
    qg_map *map;
    uint64_t link_serial;            /* the next unused serial number for a link */
    qg_index_list changed_addresses; /* the addresses at which the two maps differ */
    qg_hash_table change;            /* the qg_tile_change at each of those addresses */
} qg_map_edit;

/* The tile, if any, that one address is to hold. */
typedef struct qg_placement {
    uint32_t address;
    const qg_tile *tile; /* NULL removes the tile that is there */
    const uint8_t *mask;
    void *tile_reference; /* a block that keeps the tile alive, which its instance takes over; or
                             NULL */
} qg_placement;

/* Applies placements, which must have distinct addresses, and updates the portals and arcs. New
 * pieces are on no island until the connectivity is updated. Returns false if memory runs out. */
bool qg_map_edit_place(qg_map_edit *edit, const qg_placement *placements, uint32_t count);

/* Returns whether a link has an end on a reshaped tile. */
bool qg_map_edit_affects_link(const qg_map_edit *edit, const qg_link *link);

/* Returns the instance at an address, which must have one, after copying it if it is still
 * shared. The caller may write to it. Returns NULL if memory runs out. */
qg_tile_instance *qg_map_edit_instance(qg_map_edit *edit, uint32_t address);

/* Returns how the instance at an address has changed so far. */
static inline qg_tile_change qg_map_edit_change(const qg_map_edit *edit, uint32_t address) {
    const uint32_t change = qg_hash_table_get(&edit->change, address);
    return change == QG_NONE ? QG_UNCHANGED : (qg_tile_change)change;
}

#endif
