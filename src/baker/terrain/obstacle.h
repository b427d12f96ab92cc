/* obstacle.h: checking, snapping and storing obstacles. Once snapped, an obstacle is a qg_prism
 * whose `user_id` is its id; one with no corners is the cylinder that fits its box. */
#ifndef QG_TERRAIN_OBSTACLE_H
#define QG_TERRAIN_OBSTACLE_H

#include "baker/terrain/prism.h"
#include "qinggong/terrain.h"

enum { QG_MAX_OBSTACLE_CELLS = 4096 }; /* from an obstacle's position to any part of it */

/* Checks and snaps a caller's array, and sorts it by id. */
qg_status qg_obstacles_read(const qg_obstacle *given, size_t count, qg_scale scale, qg_prisms *out,
                            qg_arena *arena, qg_error *err);

/* The note in which a file's index lists the obstacles that were baked in. It is left out if there
 * are none. The reader takes all of the index's notes. */
void qg_put_obstacles(qg_out *out, qg_prisms obstacles);
qg_status qg_get_obstacles(qg_bytes optional_sections, qg_prisms *out, qg_arena *arena,
                           qg_error *err);

#endif
