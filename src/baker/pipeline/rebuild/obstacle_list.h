/* obstacle_list.h: which obstacles a world has. The mesh lists those that were baked in, and the
 * world keeps only how its own differ from them, in its notes. Every list here is sorted by id. */
#ifndef QG_REBUILD_OBSTACLE_LIST_H
#define QG_REBUILD_OBSTACLE_LIST_H

#include "baker/terrain/prism.h"

/* The obstacles of a world that has `optional_sections`. False if memory runs out. */
bool qg_inventory_read(qg_prisms baked, qg_bytes optional_sections, qg_prisms *out,
                       qg_arena *arena);

/* The notes of a world that has the obstacles `now`. They are empty if those are the baked ones. */
qg_bytes qg_inventory_write(qg_prisms baked, qg_prisms now, qg_arena *arena);

/* What turns one list into another. */
typedef struct qg_amendment {
    qg_key_list removed; /* ids */
    qg_prisms put;       /* added, or in place of those with the same ids */
} qg_amendment;

/* These are false if memory runs out. */
bool qg_inventory_amend(qg_prisms before, const qg_amendment *amendment, qg_prisms *after,
                        qg_arena *arena);
bool qg_inventory_compare(qg_prisms before, qg_prisms after, qg_amendment *out, qg_arena *arena);

/* The obstacle with an id, or NULL. */
const qg_prism *qg_inventory_find(qg_prisms inventory, uint64_t id);

#endif
