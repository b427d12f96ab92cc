/* escape.h: finds a new place for a character whose floor has been rebuilt. If an obstacle has
 * landed on it, the nearest floor may be behind a wall or on another storey. So the search runs
 * over the mesh as it was before the change, and stops at the first floor that is still there. */
#ifndef QG_AGENT_ESCAPE_H
#define QG_AGENT_ESCAPE_H

#include "runtime/query/snap.h"

/* Returns the place in `now` to which a character at `from`, a place in `before`, could have walked
 * soonest. If there is none, but the change has uncovered ground below it, it returns that.
 * Otherwise it returns QG_NOWHERE. */
qg_place qg_find_escape(const qg_access *before, qg_place from, const qg_access *now);

/* Returns floor that is level with `p`, and too near it for a wall to be between them, or
 * QG_NOWHERE. */
qg_place qg_floor_beside(const qg_access *access, qg_point p);

/* Returns the ground under `p`, however far down. If there is none straight below, as over a chasm,
 * it returns the nearest in plan view that is within a leap. */
qg_place qg_ground_below(const qg_access *access, qg_point p);

#endif
