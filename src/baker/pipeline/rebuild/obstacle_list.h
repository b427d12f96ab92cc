/* obstacle_list.h: the list of a world's obstacles. The mesh lists those that were baked in, and
 * the world stores only how its own differ from them, in its optional sections. Every list here
 * is sorted by id. */
#ifndef QG_REBUILD_OBSTACLE_LIST_H
#define QG_REBUILD_OBSTACLE_LIST_H

#include "baker/terrain/prism.h"

/* Lists a world's obstacles, from the baked ones and the world's `optional_sections`. Fails with
 * QG_ERR_MEMORY, or with QG_ERR_FORMAT if those came from a malformed saved world. */
qg_status qg_obstacle_list_read(qg_prisms baked, qg_bytes optional_sections, qg_prisms *out,
                                qg_arena *arena, qg_error *err);

/* Writes the optional sections of a world that has the obstacles `now`, or nothing if those are
 * the baked ones. Marks the writer's arena as failed if memory runs out. */
void qg_obstacle_list_write(qg_byte_writer *out, qg_prisms baked, qg_prisms now);

/* The difference that turns one list into another. */
typedef struct qg_obstacle_diff {
    qg_key_list removed; /* ids */
    qg_prisms put;       /* added, or in place of those with the same ids */
} qg_obstacle_diff;

/* Applies a difference to a list. Returns false if memory runs out. */
bool qg_obstacle_list_apply(qg_prisms before, const qg_obstacle_diff *diff, qg_prisms *after,
                            qg_arena *arena);

/* Finds the difference between two lists. Returns false if memory runs out. */
bool qg_obstacle_list_diff(qg_prisms before, qg_prisms after, qg_obstacle_diff *out,
                           qg_arena *arena);

/* Returns the obstacle that has `id`, or NULL. */
const qg_prism *qg_obstacle_list_find(qg_prisms list, uint64_t id);

#endif
