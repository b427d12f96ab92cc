/* door.h: a door is any volume that has a user id or flags, so that a world can switch it off or a
 * filter can forbid it. It is then shut, and no part of a body may enter it.
 *
 * For walking, the bake cuts the floor along the door's outline, and again a radius outside that.
 * Each polygon lists its contacts: the doors that a body standing on it would touch.
 *
 *          open  | near |inside| near |  open
 *       ---------+------+######+------+---------
 *                 radius  door
 *
 * For links, the door's shape is kept, and tracks are tested against it (runtime/query/doors.h). */
#ifndef QG_MESH_DOOR_H
#define QG_MESH_DOOR_H

#include "base/arena.h"
#include "base/geometry.h"

enum { QG_MAX_DOOR_CORNERS = 64 };

/* An upright convex prism, in fixed point from the world's origin. */
typedef struct qg_door {
    qg_fixed low, high;                  /* the box around it */
    uint32_t first_corner, corner_count; /* its outline, counter-clockwise seen from above */
    uint32_t user_id, flags;
} qg_door;

/* One entry of a polygon's list of contacts. Lists share their tails. An entry is named by its
 * index plus 1, so that 0 is the empty list. */
typedef struct qg_door_contact {
    uint32_t user_id;
    uint16_t flags;
    uint16_t is_inside; /* 1 if the body's axis is in the door, and 0 if it is only near */
    uint32_t next;      /* always an earlier entry */
} qg_door_contact;

/* The doors that come near one tile, or those of a whole mesh, which has no contacts. */
typedef struct qg_doors {
    QG_LIST(qg_door) shapes;
    QG_LIST(qg_fixed) corners; /* y is 0 */
    QG_LIST(qg_door_contact) contacts;
} qg_doors;

/* Appends a door, and finds its box in plan view. `door` gives the rest, and `corners` its outline.
 * Returns false if memory runs out. */
bool qg_doors_add(qg_doors *doors, qg_door door, const qg_fixed *corners, qg_arena *arena);

#endif
