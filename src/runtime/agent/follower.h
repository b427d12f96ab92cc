/* follower.h: a follower (an agent) takes one character to a goal, tick by tick. It plans a route,
 * walks it from corner to corner, crosses its links, and plans again when the character, the goal
 * or the world has moved. It keeps only its own corridor, and borrows a query for each call, so
 * many followers can share one query.
 *
 *     follower.c         creates a follower, and takes the caller's commands
 *     follower_place.c   keeps track of where it is, through pushes and changes to the world
 *     follower_plan.c    decides when to plan, and plans
 *     follower_save.c    saves it as bytes, and loads it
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
    uint32_t events; /* not yet reported */
    qg_place place;  /* on a link, where it will land; when lost, only where it is */
    bool is_placed;  /* it has been told where it is */
    /* The snapshot in which the ids in its place and corridor are valid. It is pinned, so that the
     * next one can be compared with it. It is NULL until the first call with a query. */
    const qg_snapshot *seen;

    /* While a change has left it without floor, `lost_floor` is set. Unless that land is unloaded,
     * `old_world` pins the last snapshot in which it had some, on polygon `old_polygon`. */
    bool lost_floor;
    uint32_t old_polygon;
    const qg_snapshot *old_world;
    /* The cells by which a change has moved it, until the game's character is on the mesh again. */
    double moved_by;

    bool has_goal;
    bool goal_moved; /* since the last tick */
    bool must_plan;
    bool filter_changed;  /* since its corridor was last checked */
    bool may_have_opened; /* the world may have gained a way since its last search began */
    bool owner_plans;     /* a tick never plans, since its owner calls qg_plan_now() */
    qg_point goal, planned_goal;

    /* A search that does not fit in a tick's budget is left in the query, and goes on in the next
     * tick. If that work is lost, the next search is not sliced. */
    bool is_searching, must_finish_search;
    bool goal_is_aloft;  /* the last search was for the ground under the goal */
    uint64_t tick_stamp; /* see plan_budget.h */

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

qg_status qg_follower_out_of_memory(qg_follower *f, qg_error *err);

/* Calls qg_check_follower(), and brings the follower to the query's snapshot. It finds new floor if
 * its own has been replaced, and cuts the corridor short where that is no longer passable. This and
 * the next four are in follower_place.c. */
qg_status qg_refresh_follower(qg_follower *f, qg_query *query, qg_error *err);

/* Finds floor for a follower whose polygon is gone, or that had none. If there is none that it
 * could have come to, it becomes lost. */
qg_status qg_resnap_follower(qg_follower *f, const qg_query *query, qg_error *err);

/* Clears `lost_floor`, and unpins `old_world`. */
void qg_forget_old_floor(qg_follower *f);

/* Moves the follower to the caller's `position`, and repairs its corridor. */
qg_status qg_relocate(qg_follower *f, qg_query *query, qg_vec3 position, qg_error *err);

/* Moves a follower that has a corridor to `place`. If the corridor cannot be repaired, it is
 * dropped and a new plan is due. */
qg_status qg_repair_corridor(qg_follower *f, qg_query *query, qg_place place, qg_error *err);

/* Sets `must_plan` if a change of the goal or the world calls for it. It never searches. This and
 * the rest are in follower_plan.c. */
qg_status qg_review_plan(qg_follower *f, qg_query *query, qg_error *err);

static inline bool qg_wants_plan(const qg_follower *f) {
    return (f->must_plan || f->is_searching) && f->has_goal && f->status != QG_FOLLOW_LOST &&
           !qg_is_on_link(f);
}

/* Plans for a follower that wants a plan and is on the query's snapshot, however long that takes.
 * Adds the work to `*steps`. */
qg_status qg_plan_now(qg_follower *f, qg_query *query, uint64_t *steps, qg_error *err);

/* Does the planning of one tick: reviews the plan, and searches as far as the query's budget
 * allows. */
qg_status qg_plan_in_turn(qg_follower *f, qg_query *query, qg_error *err);

/* Copies the query's last route into the follower's corridor, and starts walking. */
qg_status qg_adopt_route(qg_follower *f, const qg_query *query, qg_error *err);

/* Gives a follower the plan that `source` has just made, for the same goal and filter and from the
 * same polygon. */
qg_status qg_share_plan(qg_follower *f, const qg_follower *source, qg_error *err);

#endif
