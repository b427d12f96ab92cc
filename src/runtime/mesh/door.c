/* door.c: adds a door to a list of doors (door.h). */
#include "runtime/mesh/door.h"

bool qg_doors_add(qg_doors *doors, qg_door door, const qg_fixed *corners, qg_arena *arena) {
    door.first_corner = doors->corners.count;
    door.low.x = door.low.z = INT32_MAX;
    door.high.x = door.high.z = INT32_MIN;
    for (const qg_fixed *c = corners; c < corners + door.corner_count; c++) {
        door.low = (qg_fixed){qg_min(door.low.x, c->x), door.low.y, qg_min(door.low.z, c->z)};
        door.high = (qg_fixed){qg_max(door.high.x, c->x), door.high.y, qg_max(door.high.z, c->z)};
        if (!QG_APPEND(arena, &doors->corners, (qg_fixed){c->x, 0, c->z})) return false;
    }
    return QG_APPEND(arena, &doors->shapes, door);
}
