/* follower_plan.c: keeps a follower's plan up to date. A search is the costly part of following, so
 * a follower makes one only if it must:
 *
 *     the goal drifts      when the drift is a tenth of the distance
 *     a way closes         if it is on the rest of the corridor (follower_place.c)
 *     a way opens          if the path falls short, and that could bring it nearer (openings.h)
 *
 * It then waits for its turn in the query's budget (plan_budget.h), and meanwhile walks on along
 * whatever is left of its corridor. */
#include "base/error.h"
#include "runtime/agent/escape.h"
#include "runtime/agent/follower.h"
#include "runtime/agent/openings.h"
#include "runtime/agent/plan_budget.h"
#include "runtime/query/random.h"

#define MAX_GOAL_DRIFT 0.1 /* of the distance to the goal */

/* ---- Whether to plan ---- */

/* True if the goal has moved far enough from the planned one to call for a new plan. */
static bool goal_has_drifted(const qg_follower *f) {
    const double drift = qg_distance(f->goal, f->planned_goal);
    if (drift == 0) return false;
    if (drift > MAX_GOAL_DRIFT * qg_distance(f->place.at, f->goal)) return true;
    /* A follower that has arrived follows any drift. One that is blocked waits until the goal
     * stops, or it would search at every step that the goal takes. */
    return f->status == QG_FOLLOW_ARRIVED || (f->status == QG_FOLLOW_BLOCKED && !f->goal_moved);
}

/* True if a path that falls short could end nearer to its goal, now that some way has opened. */
static bool may_do_better(const qg_follower *f, qg_query *query, const qg_compiled_filter *filter) {
    if (!f->has_corridor || f->meets_unloaded || query->world->unloaded_count > 0) return true;
    qg_place goal = qg_snap(&filter->access, f->planned_goal, QG_ALLOW_CLOSED);
    /* A goal that was in mid-air may have floor now. */
    if (f->goal_is_aloft != (goal.id == QG_NONE)) return true;
    if (f->goal_is_aloft) goal = qg_ground_below(&filter->access, f->planned_goal);
    /* The follower may yet reach more than the end of its route can, if that is down a drop. */
    const qg_place end = {f->corridor.route.end, f->place.id};
    return goal.id == QG_NONE || qg_may_come_nearer(query, filter, end, goal.at);
}

qg_status qg_review_plan(qg_follower *f, qg_query *query, qg_error *err) {
    if (!f->has_goal || f->status == QG_FOLLOW_LOST || qg_is_on_link(f)) return QG_OK;
    /* A search that is under way is finished first, or a quick target would never be chased. */
    if (f->is_searching) return QG_OK;
    const bool has_drifted = goal_has_drifted(f);
    f->must_plan |= has_drifted;
    f->goal_moved = false;
    if (f->may_have_opened && !f->must_plan && !f->complete) {
        qg_compiled_filter filter;
        const qg_status status = qg_compile_filter(&filter, query->world, f->filter, err);
        if (status != QG_OK) return status;
        f->must_plan = may_do_better(f, query, &filter);
    }
    f->may_have_opened = false;
    /* While it waits for its plan, it must not claim to be at a goal that has moved. */
    if (f->must_plan && (f->status == QG_FOLLOW_ARRIVED || has_drifted)) {
        f->has_corridor &= f->status == QG_FOLLOW_WALKING;
        f->status = QG_FOLLOW_WALKING;
    }
    return QG_OK;
}

/* ---- Planning ---- */

/* Shifts a crossing at random along its link, so that a group does not cross in single file. One
 * follower always draws the same number for one link, and the shift shrinks as the link comes near,
 * so planning again cannot keep moving it sideways along the edge. */
static void spread_crossing(const qg_follower *f, qg_route_crossing *crossing) {
    const double width = qg_transition_width(&crossing->transition);
    if (crossing->transition.link == 0 || f->settings.seed == 0 || width == 0) return;
    uint64_t seed = crossing->transition.link * 0x9e3779b97f4a7c15U + f->settings.seed;
    const double away = qg_distance(f->corridor.route.start,
                                    qg_transition_from(&crossing->transition, crossing->across));
    const double spread = (double)f->settings.spread / qg_follower_scale(f).cell;
    const double shift = qg_fmin(spread, away / 2) / width;
    const double low = qg_fmax(crossing->across - shift, crossing->transition.range.low);
    const double high = qg_fmin(crossing->across + shift, crossing->transition.range.high);
    crossing->across = qg_clamp(qg_mix(low, high, qg_random_fraction(&seed)), low, high);
}

static void mark_plan_as_fresh(qg_follower *f) {
    f->must_plan = f->is_searching = f->may_have_opened = false;
    f->corner_is_stale = true;
    f->after_corner = -1;
}

qg_status qg_adopt_route(qg_follower *f, const qg_query *query, qg_error *err) {
    const qg_pathfinder *finder = query->pathfinder;
    if (!qg_corridor_copy(&f->corridor, &finder->route, &f->memory))
        return qg_follower_out_of_memory(f, err);
    /* A shifted crossing might take more stamina than the plan allowed for. */
    const bool may_spread = finder->search.filter.source.stamina == 0;
    for (uint32_t i = 0; may_spread && i < f->corridor.route.crossings.count; i++)
        spread_crossing(f, &f->corridor.route.crossings.items[i]);
    f->place = qg_corridor_place(&f->corridor);
    f->abilities = finder->search.filter.abilities;
    f->complete = finder->status == QG_PATH_COMPLETE;
    f->meets_unloaded = !f->complete && finder->meets_unloaded;
    f->has_corridor = true;
    mark_plan_as_fresh(f);
    f->status = QG_FOLLOW_WALKING;
    f->events |= QG_EVENT_PLANNED;
    return QG_OK;
}

qg_status qg_share_plan(qg_follower *f, const qg_follower *source, qg_error *err) {
    if (source->has_corridor &&
        !qg_corridor_copy(&f->corridor, &source->corridor.route, &f->memory))
        return qg_follower_out_of_memory(f, err);
    f->corridor.route.start = f->corridor.here.at = f->place.at;
    f->planned_goal = f->goal;
    f->abilities = source->abilities;
    f->status = source->status;
    f->has_corridor = source->has_corridor;
    f->complete = source->complete;
    f->meets_unloaded = source->meets_unloaded;
    f->goal_is_aloft = source->goal_is_aloft;
    mark_plan_as_fresh(f);
    return QG_OK;
}

/* Starts a search for the goal, or for the ground under it if it is in mid-air. */
static qg_status begin_search(qg_follower *f, qg_query *query, qg_error *err) {
    qg_pathfinder *finder = query->pathfinder;
    qg_status status = qg_begin_plan(query, f->place, f->goal, f->filter, err);
    f->goal_is_aloft = false;
    if (status == QG_OK && finder->status == QG_PATH_FAILED && !finder->meets_unloaded) {
        const qg_place ground = qg_ground_below(&finder->search.filter.access, f->goal);
        f->goal_is_aloft = ground.id != QG_NONE;
        if (f->goal_is_aloft) status = qg_begin_plan(query, f->place, ground.at, f->filter, err);
    }
    if (status != QG_OK) return status;
    finder->planner = f;
    f->planned_goal = f->goal;
    f->is_searching = true;
    f->must_plan = f->may_have_opened = false;
    return QG_OK;
}

/* Takes the result of the follower's search. */
static qg_status end_search(qg_follower *f, qg_query *query, qg_error *err) {
    f->must_finish_search = false;
    if (!qg_has_path(query)) {
        /* The goal is nowhere near the mesh, nor over it. */
        f->status = QG_FOLLOW_BLOCKED;
        f->events |= QG_EVENT_BLOCKED;
        f->has_corridor = f->complete = f->must_plan = f->is_searching = false;
        f->meets_unloaded = query->pathfinder->meets_unloaded;
        return QG_OK;
    }
    const qg_place was = f->place;
    const bool may_have_opened = f->may_have_opened;
    qg_status status = qg_adopt_route(f, query, err);
    if (status != QG_OK) return status;
    f->may_have_opened = may_have_opened;
    f->complete &= !f->goal_is_aloft;
    if (was.id == f->place.id && qg_distance(was.at, f->place.at) == 0) return QG_OK;
    /* It has walked on during the search. If it cannot join the new route, the work is lost. */
    status = qg_repair_corridor(f, query, was, err);
    f->must_finish_search = f->must_plan;
    return status;
}

/* Starts the follower's search or goes on with it, for at most `budget` steps, and adds its work to
 * `*steps`. */
static qg_status search(qg_follower *f, qg_query *query, uint32_t budget, uint64_t *steps,
                        qg_error *err) {
    const qg_pathfinder *finder = query->pathfinder;
    qg_status status = QG_OK;
    if (!f->is_searching || finder->planner != f) {
        f->must_finish_search |= f->is_searching;
        status = begin_search(f, query, err);
        *steps += QG_STEPS_PER_PLAN;
    }
    const uint32_t before = finder->search.steps;
    if (status == QG_OK)
        status = qg_continue_plan(query, f->must_finish_search ? UINT32_MAX : budget, err);
    if (status == QG_OK) *steps += finder->search.steps - before;
    if (status == QG_OK && finder->status != QG_PATH_SEARCHING) status = end_search(f, query, err);
    if (status == QG_OK) return QG_OK;
    f->is_searching = false;
    f->must_plan = true;
    return status;
}

qg_status qg_plan_now(qg_follower *f, qg_query *query, uint64_t *steps, qg_error *err) {
    return search(f, query, UINT32_MAX, steps, err);
}

qg_status qg_plan_in_turn(qg_follower *f, qg_query *query, qg_error *err) {
    qg_status status = qg_review_plan(f, query, err);
    if (status != QG_OK || f->owner_plans) return status;
    qg_budget_take_turn(&query->budget, &f->tick_stamp);
    if (!qg_wants_plan(f)) return QG_OK;
    const uint32_t allowance = qg_budget_allowance(&query->budget);
    uint64_t steps = 0;
    if (allowance > 0) status = search(f, query, allowance, &steps, err);
    qg_budget_spend(&query->budget, steps, !qg_wants_plan(f));
    return status;
}

qg_status qg_query_set_plan_budget(qg_query *query, uint32_t steps, qg_error *err) {
    if (!query) return QG_FAIL(err, QG_ERR_ARGUMENT, "query is NULL");
    query->budget.limit = steps;
    return QG_OK;
}
