/* edit.h: how a world gets its next snapshot. One change at a time is made, on a copy of the
 * newest that no reader can see. It is published whole, or thrown away whole:
 *
 *     qg_edit edit;
 *     qg_edit_begin(&edit, world);
 *     return qg_edit_end(&edit, alter(&edit), err);                                      */
#ifndef QG_WORLD_EDIT_H
#define QG_WORLD_EDIT_H

#include "runtime/world/world.h"

typedef struct qg_edit {
    qg_world *world;
    const qg_snapshot *before;
    qg_snapshot next; /* its map and connectivity are those below */
    qg_map map;
    qg_connectivity connectivity;
    qg_arena scratch;
    qg_journal journal;
    bool is_published;
} qg_edit;

/* Waits for any other change to the world to end. Do not move `edit` afterwards. */
void qg_edit_begin(qg_edit *edit, qg_world *world);

/* Makes the change's snapshot the newest. False if memory runs out, or has. */
bool qg_edit_publish(qg_edit *edit);

/* Publishes the change, if that is still to do, `status` is QG_OK and any part was made or retired.
 * Returns `status`, or QG_ERR_MEMORY. */
qg_status qg_edit_end(qg_edit *edit, qg_status status, qg_error *err);

/* tile_placement.c. A place that a change fills or empties. */
typedef struct qg_demand {
    uint32_t address;
    bool is_wanted;
} qg_demand;

/* Gives each of some distinct places the tile that `next` says it has, or none, and brings all else
 * up to date. It can fail to read a tile. If memory runs out, the change says so. */
qg_status qg_edit_places(qg_edit *edit, const qg_demand *demands, uint32_t count, qg_error *err);

/* added_links.c. Joins again those added links that have an end on a reshaped tile. */
void qg_rejoin_added_links(qg_edit *edit, const qg_map_edit *draft);

#endif
