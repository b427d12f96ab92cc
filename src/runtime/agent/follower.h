/* follower.h: a follower (an agent) takes one character to a goal, tick by tick. It plans a route,
 * walks it from corner to corner, crosses its links, and plans again when the character, the goal
 * or the world has moved. It keeps only its own corridor, and borrows a query for each call, so
 * many followers can share one query.
 *
 *     follower.c         creates a follower, and takes the caller's commands
 *     follower_plan.c    decides when to plan, and recovers from a push or a changed world
 *     follower_tick.c    moves or steers for one tick, and reports the result
 */
#ifndef QG_AGENT_FOLLOWER_H
#define QG_AGENT_FOLLOWER_H

#include "runtime/agent/corridor.h"
#include "runtime/agent/link_motion.h"
#include "runtime/path/pathfinder.h"

#define QG_AT_CORNER 1e-3 /* cells: a corner this near has been reached */

struct qg_follower {
    qg_arena memory;
    const qg_world *world;
    const qg_filter *filter;
    qg_follower_settings settings;
    qg_follow_status status;
    uint32_t events;      /* not yet reported */
    qg_place place;       /* on a link, where it will land; when lost, only where it is */
    bool is_placed;       /* it has been told where it is */
    uint64_t id_revision; /* the revision in which the ids in its place and corridor are valid */

    bool has_goal;
    bool goal_moved; /* since the last tick */
    bool must_plan;
    qg_point goal, planned_goal;
    uint64_t revision; /* of the world, when the corridor was last known to be passable */

    bool has_corridor;   /* and `place` is on it */
    bool complete;       /* the corridor ends at the goal */
    bool meets_unloaded; /* its last plan fell short, and loading more tiles may help */
    qg_corridor corridor;
    qg_abilities abilities; /* of the filter that planned it */
    qg_route_corner corner; /* the next, while walking */
    bool corner_is_stale;
    double after_corner;       /* cells from that corner to the end of the walk; < 0 if not known */
    double walked;             /* cells since the walk began */
    qg_link_id announced_link; /* the link for which QG_EVENT_LINK_AHEAD was raised, or 0 */

    qg_link_motion motion;
    double spare_time; /* seconds that the last tick did not use */
};

static inline bool qg_is_on_link(const qg_follower *f) {
    return f->status == QG_FOLLOW_ON_LINK || f->status == QG_FOLLOW_TAKEN_OVER;
}

static inline qg_scale qg_follower_scale(const qg_follower *f) {
    return f->world->mesh->map.scale;
}

/* Returns how near, in cells, a steered character must come to a point. It allows for the rounding
 * of its position to floats. */
static inline double qg_arrive_radius(const qg_follower *f) {
    return (double)f->settings.arrive_radius / qg_follower_scale(f).cell +
           qg_float_error(f->place.at) + QG_AT_CORNER;
}

/* Checks that the follower and the query belong to one world, and brings the query to its newest
 * snapshot, in which the rest of the call then runs. This and the next are in follower.c. */
qg_status qg_check_follower(const qg_follower *f, qg_query *query, qg_error *err);

/* Reserves enough of the query's scratch bends for a funnel through the whole corridor. */
qg_status qg_reserve_corridor_bends(const qg_follower *f, qg_query *query, qg_error *err);

/* Plans if a change of the goal, the filter or the world calls for it. This and the rest are in
 * follower_plan.c. */
qg_status qg_replan_if_needed(qg_follower *f, qg_query *query, qg_error *err);

/* Calls qg_check_follower(). If polygons that the follower refers to have been replaced or
 * unloaded, it then drops the corridor, and snaps the follower again if need be. */
qg_status qg_refresh_follower(qg_follower *f, qg_query *query, qg_error *err);

/* Snaps a follower whose polygon is gone, or that had none, to the mesh. If no ground is near, it
 * becomes lost. */
qg_status qg_resnap_follower(qg_follower *f, const qg_query *query, qg_error *err);

/* Moves the follower to the caller's `position`, and repairs its corridor. */
qg_status qg_relocate(qg_follower *f, qg_query *query, qg_vec3 position, qg_error *err);

/* Copies the query's last route into the follower's corridor, and starts walking. */
qg_status qg_adopt_route(qg_follower *f, const qg_query *query, qg_error *err);

/* Moves a follower that has a corridor to `place`. If the corridor cannot be repaired, it is
 * dropped and a new plan is due. */
qg_status qg_repair_corridor(qg_follower *f, qg_query *query, qg_place place, qg_error *err);

#endif
