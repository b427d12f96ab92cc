/* follower.h: a follower's state.
 *
 *     follower.c         making one, and telling it things
 *     follower_plan.c    when to plan, and how to recover from a push
 *     follower_tick.c    moving, steering, and what a tick reports                              */
#ifndef QG_AGENT_FOLLOWER_H
#define QG_AGENT_FOLLOWER_H

#include "runtime/agent/corridor.h"
#include "runtime/agent/flight.h"
#include "runtime/query/query.h"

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
    uint64_t ids_of; /* the revision in which the ids of its place and trail name their polygons */

    bool has_goal;
    bool goal_moved; /* since the last tick */
    bool must_plan;
    qg_point goal, planned_goal;
    uint64_t revision; /* of the world, when the trail was last known to be open */

    bool has_trail; /* and `place` is on it */
    bool complete;
    bool meets_unloaded; /* its last plan fell short, and said so */
    qg_corridor trail;
    qg_abilities can; /* of the filter that planned it */
    qg_corner corner; /* the next, while walking */
    bool corner_is_stale;
    double beyond;     /* cells from that corner to the end of the walk; < 0 if not known */
    double walked;     /* cells since the walk began */
    qg_link_id warned; /* the link that has been announced */

    qg_flight flight;
    double spare_time; /* seconds that the last tick did not use */
};

static inline bool qg_is_on_link(const qg_follower *f) {
    return f->status == QG_FOLLOW_ON_LINK || f->status == QG_FOLLOW_TAKEN_OVER;
}

static inline qg_scale qg_follower_scale(const qg_follower *f) {
    return f->world->mesh->map.scale;
}

/* Cells: how near a steered character must come to a point. Its position is only a float. */
static inline double qg_arrive_radius(const qg_follower *f) {
    return (double)f->settings.arrive_radius / qg_follower_scale(f).cell +
           qg_float_error(f->place.at) + QG_AT_CORNER;
}

/* follower.c. Checks both, and brings the query to the newest snapshot, in which the rest of the
 * call then runs. */
qg_status qg_check_follower(const qg_follower *f, qg_query *query, qg_error *err);

/* Makes room in the query's bends for a funnel through the whole trail. */
qg_status qg_room_for_trail(const qg_follower *f, qg_query *query, qg_error *err);

/* follower_plan.c. Plans if the goal, the filter or the world calls for it. */
qg_status qg_keep_planned(qg_follower *f, qg_query *query, qg_error *err);

/* Checks as above, and drops the trail and finds the place again if their polygons are gone. */
qg_status qg_wake_follower(qg_follower *f, qg_query *query, qg_error *err);

/* Puts a follower whose polygon is gone, or that had none, on the nearest; or else it is lost. */
qg_status qg_regain_ground(qg_follower *f, const qg_query *query, qg_error *err);

/* Moves the follower to the place that `position` means, and mends its trail. */
qg_status qg_relocate(qg_follower *f, qg_query *query, qg_vec3 position, qg_error *err);

/* Makes the query's route the follower's trail. */
qg_status qg_adopt_route(qg_follower *f, const qg_query *query, qg_error *err);

/* Moves a follower that has a trail to `place`. It loses the trail if that cannot be mended. */
qg_status qg_mend_trail(qg_follower *f, qg_query *query, qg_place place, qg_error *err);

#endif
