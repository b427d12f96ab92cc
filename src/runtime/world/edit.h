/* edit.h: how a world gets its next snapshot. An edit is a transaction: only one runs at a time,
 * on a copy of the newest snapshot that no reader can see, and it is either published whole or
 * discarded whole.
 *
 *     qg_edit edit;
 *     qg_edit_begin(&edit, world);
 *     return qg_edit_end(&edit, alter(&edit), err); */
#ifndef QG_WORLD_EDIT_H
#define QG_WORLD_EDIT_H

#include "runtime/world/world.h"

typedef struct qg_edit {
    qg_world *world;
    const qg_snapshot *before;
    qg_snapshot next; /* its map and connectivity point to the two fields below */
    qg_map map;
    qg_connectivity connectivity;
    qg_arena scratch;
    qg_cow_transaction transaction;
    bool is_published;
} qg_edit;

/* Waits for any other edit of the world to end, and starts one. `edit` points into itself, so it
 * must not be moved afterwards. */
void qg_edit_begin(qg_edit *edit, qg_world *world);

/* Makes the edit's snapshot the newest. Returns false if memory runs out, now or earlier in the
 * edit. Only a caller that must act between publishing and ending needs to call this. */
bool qg_edit_publish(qg_edit *edit);

/* Ends an edit. If `status` is QG_OK and any block was made or retired, this publishes the edit
 * unless that is done already. An unpublished edit is discarded. Returns `status`, or
 * QG_ERR_MEMORY if that was QG_OK but memory ran out. */
qg_status qg_edit_end(qg_edit *edit, qg_status status, qg_error *err);

/* Says whether the tile at one address is to be loaded after an edit. */
typedef struct qg_load_change {
    uint32_t address;
    bool is_loaded;
} qg_load_change;

/* Applies changes at distinct addresses. A loaded address gets the tile that `edit->next` has
 * for it, if any. Portals, arcs and connectivity are then brought up to date. Fails if a tile
 * cannot be read; a lack of memory may be reported only by qg_edit_end(). */
qg_status qg_edit_tiles(qg_edit *edit, const qg_load_change *changes, uint32_t count,
                        qg_error *err);

/* Recomputes the arcs of each added link that has an end on a tile whose polygons have changed. */
void qg_rejoin_added_links(qg_edit *edit, const qg_map_edit *map_edit);

/* Replaces all the added links with copies of those in `count` slots, of which only `links` and
 * `count` are read. A lack of memory is reported by qg_edit_end(). */
void qg_replace_added_links(qg_edit *edit, const qg_link_slot *link_slots, uint32_t count);

#endif
