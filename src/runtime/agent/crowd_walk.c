/* crowd_walk.c: one tick of an agent on the ground. It works out where the agent wants to go, has
 * crowd_avoid.c choose a velocity, and moves it over the mesh.
 *
 * A tick has time for little else, so what changes slowly is kept: the next corner and the heading
 * until the next decision, a few times a second, and the nearby walls until the agent has walked
 * out of their circle. */
#include "runtime/agent/crowd_state.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/flood.h"
#include "runtime/query/polygon_shape.h"
#include "runtime/query/ray.h"

#define RANK_LAPSE_TIME 6.0f /* seconds without headway, after which others get right of way */
#define RETURN_DELAY 0.4f    /* seconds of calm, after which one that stepped aside returns */

/* These distances are in the agent's radii. */
#define CORNER_MARGIN 0.55f    /* by which it clears a corner, where there is room */
#define WALL_REACH 5.0f        /* within which walls are gathered */
#define DRIFT_DISTANCE 10.0f   /* to its target, for each decision that it may be off course */
#define LINK_REQUEST 4.0f      /* from a take-off, at which it asks for its turn */
#define PASSAGE_WAIT 6.0f      /* from a passage, at which it waits: clear of those who come out */
#define LEAVING_DISTANCE 15.0f /* from a landing, within which it keeps its right of way */
#define AT_GOAL 0.05f          /* from the goal, at which it has arrived */
#define NEAR_GOAL 0.6f         /* from the goal, which will do if others leave no more room */
#define IN_PLACE 1.05f       /* from the goal, within which one who was displaced only leans back */
#define MAX_DISPLACED 0.4f   /* from where it settled, beyond which it returns */
#define PACKING_DENSITY 0.6f /* of those who gather round one goal */

enum { MAX_DRIFTS = 12, MAX_LOCAL_GAINS = 4 };

/* Returns a whole number from 0 to 15 that is fixed for an agent, by which its timers differ from
 * those of others. */
static float stagger(const qg_agent *a) {
    return (float)(qg_hash_u32(a->id) & 15);
}

/* ---- The follower's corridor ---- */

void qg_agent_forget_way(qg_agent *a) {
    a->aim = QG_AIM_NONE;
    a->until_decision = 0;
    a->passage.searched = 0;
    if (!qg_agent_is_on_link(a)) a->link_turn = QG_TURN_NONE;
}

void qg_agent_take_place(qg_agent *a) {
    a->place = a->follower->place;
    a->walls_reach = 0;
    a->wall_count = 0;
}

bool qg_agent_rejoin(qg_agent *a) {
    qg_follower *f = a->follower;
    if (!qg_corridor_rejoin(&f->corridor, a->place, HUGE_VAL, 0)) return false;
    f->place = a->place;
    return true;
}

qg_status qg_agent_give_place(qg_crowd_worker *worker, qg_agent *a) {
    qg_follower *f = a->follower;
    if (f->has_corridor && qg_agent_rejoin(a)) return QG_OK;
    f->place = a->place;
    if (!f->has_corridor) return QG_OK;
    qg_agent_forget_way(a);
    const qg_status status = qg_repair_corridor(f, worker->query, a->place, &worker->error);
    a->wants_plan |= !f->has_corridor;
    return status;
}

/* Returns the first corner after `from`. A border between costs is no obstacle, so one that is near
 * is passed over. */
static qg_route_corner corner_after(qg_query *query, const qg_agent *a, qg_route_cursor from) {
    const qg_route *route = &a->follower->corridor.route;
    const qg_map *map = query->world->map;
    for (qg_route_cursor at = from;; at = qg_cursor_past(route, map, at.stretch)) {
        const qg_route_corner next =
            qg_corridor_next_corner(route, map, at, QG_AT_CORNER, &query->pathfinder->bends);
        const bool is_border =
            next.ends_stretch && qg_is_cost_border(qg_crossing_after(route, next.cursor.stretch));
        if (!is_border || qg_plan_distance(from.at, next.cursor.at) > a->radius) return next;
    }
}

static qg_ray_end cast(qg_crowd_worker *worker, const qg_agent *a, qg_place from, qg_point to) {
    return qg_cast_ray(qg_agent_access(worker, a), from, to, &worker->query->polygons);
}

/* A corner of the way, and the one after it. */
typedef struct turn {
    qg_place corner;
    qg_route_corner next;
    qg_vec2 outward; /* the unit vector along the bisector, away from the inside of the turn */
    qg_vec2 beyond;  /* the outward normal of the leg after it */
} turn;

static turn turn_at(qg_crowd_worker *worker, const qg_agent *a, qg_route_cursor at) {
    turn t = {.corner = {at.at, a->follower->corridor.route.polygons.items[at.index]},
              .next = corner_after(worker->query, a, at)};
    const qg_vec2 in = qg_unit(qg_offset(a->place.at, at.at));
    const qg_vec2 out = qg_unit(qg_offset(at.at, t.next.cursor.at));
    const float side = qg_dot(out, qg_right_of(in)) > 0 ? -1 : 1;
    t.beyond = qg_scaled(qg_right_of(out), side);
    t.outward = qg_unit(qg_add_scaled(t.beyond, qg_right_of(in), side));
    if (qg_dot(t.outward, t.outward) == 0) t.outward = in;
    return t;
}

/* True if the agent can see past a turn, as it may once it has strayed: its corridor can then bend
 * round a vertex in open ground. A turn round costly ground is kept. */
static bool can_cut(qg_crowd_worker *worker, const qg_agent *a, const turn *t) {
    const qg_map *map = worker->query->world->map;
    if (cast(worker, a, a->place, t->next.cursor.at).blocked) return false;
    const qg_ray_end inside =
        cast(worker, a, t->corner, qg_shifted(t->corner.at, t->outward, -0.1f));
    return qg_attributes_of(map, inside.place.id).area == qg_attributes_of(map, t->corner.id).area;
}

/* Sets the target a little way out from a corner, so that the agent rounds it. In a narrow place,
 * the target is half way to the opposite wall. */
static void aim_beside(qg_crowd_worker *worker, qg_agent *a, const turn *t) {
    const qg_map *map = worker->query->world->map;
    const float baked = (float)((double)map->settings.radius / map->scale.cell);
    const float margin = CORNER_MARGIN * a->radius + qg_maxf(a->radius - baked, 0);
    const qg_ray_end end =
        cast(worker, a, t->corner, qg_shifted(t->corner.at, t->outward, 2 * margin));
    a->target = qg_shifted(t->corner.at, t->outward, qg_maxf((float)end.fraction * margin, 0.05f));
    a->beyond = t->beyond;
    a->aim = QG_AIM_CORNER;
}

/* Finds the next corner from the agent's place, which is on its corridor. */
static void find_target(qg_crowd_worker *worker, qg_agent *a) {
    const qg_corridor *corridor = &a->follower->corridor;
    qg_route_corner next = corner_after(worker->query, a, corridor->here);
    const bool is_same =
        a->aim == QG_AIM_CORNER && qg_plan_distance2(next.cursor.at, a->corner.cursor.at) == 0;
    a->corner = next;
    a->corner_from = a->place.at;
    a->is_rounding = false;
    a->drifts = 0;
    if (is_same && !a->has_strayed) return;
    while (!a->corner.ends_stretch) {
        const turn t = turn_at(worker, a, a->corner.cursor);
        if (!a->has_strayed || !can_cut(worker, a, &t)) {
            aim_beside(worker, a, &t);
            return;
        }
        a->corner = t.next;
    }
    const qg_route_crossing *crossing =
        qg_crossing_after(&corridor->route, a->corner.cursor.stretch);
    a->target = a->corner.cursor.at;
    a->beyond = (qg_vec2){0, 0};
    a->aim = !crossing ? QG_AIM_END : crossing->transition.link ? QG_AIM_TAKE_OFF : QG_AIM_CORNER;
}

/* True if the agent has reached its target, or can see along the leg that follows it. */
static bool has_rounded_corner(const qg_agent *a) {
    const qg_vec2 left = qg_offset(a->place.at, a->target);
    return a->aim == QG_AIM_CORNER &&
           (qg_dot(qg_offset(a->corner.cursor.at, a->place.at), a->beyond) > 0 ||
            qg_dot(left, left) < a->radius * a->radius * (0.25f * 0.25f));
}

/* True if the agent is still near the straight line along which it saw its corner. */
static bool is_on_course(const qg_agent *a) {
    const qg_point from = a->corner_from;
    const double off = qg_signed_area2(from, a->target, a->place.at);
    return off * off < qg_plan_distance2(from, a->target) * (double)(a->radius * a->radius) / 4;
}

/* True if the agent need not look for its corner again. A step aside hardly changes the way to a
 * distant one, and the funnel to that is long, so it can wait while no wall is in the way. */
static bool keeps_target(qg_agent *a) {
    if (a->aim == QG_AIM_NONE || a->stalled >= QG_HELD_UP_TIME || has_rounded_corner(a))
        return false;
    if (is_on_course(a)) return true;
    const qg_vec2 way = qg_offset(a->place.at, a->target);
    const float distance = qg_length(way), clear = WALL_REACH * a->radius;
    return (float)++a->drifts * DRIFT_DISTANCE * a->radius < distance && a->drifts < MAX_DRIFTS &&
           qg_room_toward(a, qg_scaled(way, 1 / distance), clear) == clear;
}

/* Brings the agent's target up to date. */
static qg_status follow_corridor(qg_crowd_worker *worker, qg_agent *a) {
    qg_follower *f = a->follower;
    if (!f->has_corridor || (a->wants_plan && a->aim == QG_AIM_NONE)) {
        a->aim = QG_AIM_NONE;
        return QG_OK;
    }
    const bool is_on_corridor = qg_agent_rejoin(a);
    if (is_on_corridor && keeps_target(a)) return QG_OK;
    a->has_strayed = !is_on_corridor || a->stalled >= QG_HELD_UP_TIME || a->has_strayed;
    /* Out of its corridor, it needs no search for as long as it can see its target. */
    if (!is_on_corridor && a->aim != QG_AIM_NONE && !has_rounded_corner(a) &&
        !cast(worker, a, a->place, a->target).blocked)
        return QG_OK;
    qg_status status = is_on_corridor ? QG_OK : qg_agent_give_place(worker, a);
    if (status == QG_OK) status = qg_reserve_corridor_bends(f, worker->query, &worker->error);
    if (status == QG_OK && f->has_corridor) find_target(worker, a);
    return status;
}

/* ---- Arriving, stepping aside and returning ---- */

#define STAND_TIME 1.5f     /* seconds at a stand beside a group, after which it settles there */
#define CIRCLING_TIME 14.0f /* seconds for which it looks for a place nearer to a shared goal */
#define GROUP_SLACK 1.5f    /* radii by which one of a group may be pushed out of its disc */

/* Returns how many have settled at the agent's goal. */
static uint32_t group_size(const qg_crowd *crowd, const qg_agent *a) {
    const uint32_t count = qg_hash_table_get(&crowd->settled, a->home_key);
    return a->home_key != QG_NONE && count != QG_NONE ? count : 0;
}

/* Returns the radius of the disc that `count` agents and one more fill round a goal. */
static float group_radius(const qg_agent *a, uint32_t count) {
    return a->radius * (sqrtf((float)(count + 1) / PACKING_DENSITY) + 1);
}

/* Returns a neighbour ahead who holds the agent's goal, or NULL. That is a player who stands on it,
 * or an agent who has settled at a goal too near to leave room for both. */
static const qg_body *goal_holder(const qg_surroundings *around) {
    const qg_agent *a = around->agent;
    for (uint32_t i = 0; i < around->neighbour_count; i++) {
        const qg_body *other = around->neighbours[i];
        const bool is_player = other->kind == QG_BODY_PLAYER;
        if (!(is_player || other->flags & QG_BODY_SETTLED) ||
            !qg_bodies_within(&around->body, other, a->radius) ||
            qg_dot(qg_body_offset(&around->body, other), qg_offset(a->place.at, a->home)) <= 0)
            continue;
        /* Only the stages before this one write to `home`. */
        const qg_point held = is_player ? (qg_point){other->x, (double)other->low, other->z}
                                        : around->crowd->agents[other->agent].home;
        if (qg_plan_distance(held, a->home) < (double)(a->radius + other->radius) &&
            fabs(held.y - a->home.y) < (double)a->height)
            return other;
    }
    return NULL;
}

static void settle(qg_crowd *crowd, qg_agent *a) {
    const qg_follower *f = a->follower;
    /* This may be only where the goal was, or where a change has cut the corridor short. */
    a->wants_plan |= f->has_goal && f->complete &&
                     qg_distance(f->goal, f->planned_goal) > (double)(NEAR_GOAL * a->radius);
    if (a->wants_plan) return;
    if (!f->has_goal) {
        a->home = a->place.at;
        a->home_ground = QG_GROUND_UNKNOWN;
    }
    if (a->order == QG_ORDER_GOAL && !a->has_arrived)
        crowd->events[a->id] |= a->is_blocked ? QG_EVENT_BLOCKED : QG_EVENT_ARRIVED;
    a->is_settled = a->has_arrived = true;
    a->is_stuck = a->is_on_stone = false;
    a->circling = a->circled = 0;
    a->link_turn = a->passage_turn = QG_TURN_NONE;
    a->swaps = 0;
    a->rest = a->place.at;
    a->rest_group = group_size(crowd, a);
    a->stalled = 0;
}

/* True if the agent has come as near to the end of its path as others let it. */
static bool can_get_no_nearer(const qg_surroundings *around) {
    qg_agent *a = around->agent;
    const float circling = a->circling;
    a->circling = 0;
    if (around->neighbour_count == 0 || a->is_backing_out) return false;
    const float left = around->distance + (float)qg_distance(a->target, a->home);
    if (a->aim == QG_AIM_TAKE_OFF) return false;
    if (left < NEAR_GOAL * a->radius && a->stalled > QG_DECISION_TIME) return true;
    if (a->has_arrived && left < 0.85f * IN_PLACE * a->radius) return true;
    const qg_body *holder = goal_holder(around);
    if (!holder) return false;
    a->circled += QG_DECISION_TIME;
    /* One that was only pushed aside does not look for long, or the group would never be still. */
    if (a->has_arrived && a->circled > STAND_TIME) return true;
    const bool is_at_a_stand = a->standing > STAND_TIME;
    /* Before it gives up, it tries the other way round. */
    if (is_at_a_stand && a->setbacks < 2) {
        a->setbacks++;
        a->standing = 0;
        a->circling = -circling;
        return false;
    }
    if (is_at_a_stand || qg_maxf(a->stalled, a->circled) > CIRCLING_TIME ||
        left < group_radius(a, group_size(around->crowd, a)))
        return true;
    /* It walks round the group to where that is thinner, so that the goal ends up in the middle. */
    const float side =
        qg_dot(qg_body_offset(&around->body, holder), qg_right_of(around->direction));
    a->circling = circling != 0 ? circling : side > 0 ? -1 : 1;
    return false;
}

/* True if a settled agent has been displaced, or those between it and its goal have left. */
static bool should_return(const qg_crowd *crowd, const qg_agent *a) {
    const uint32_t group = group_size(crowd, a);
    if (group < a->rest_group / 2 + 1 && a->rest_group > 0) return true;
    if (group < 2)
        return qg_plan_distance(a->place.at, a->rest) > MAX_DISPLACED * a->radius &&
               qg_plan_distance(a->place.at, a->home) > IN_PLACE * a->radius;
    /* One of a group may rest anywhere in it. */
    const double allowed = qg_fmax(group_radius(a, group), qg_plan_distance(a->rest, a->home));
    return qg_plan_distance(a->place.at, a->home) > allowed + (double)(GROUP_SLACK * a->radius);
}

/* It keeps its old ticket, so that those who return never change places in the order of rank. */
void qg_agent_set_out_again(qg_agent *a) {
    a->is_settled = false;
    /* An idle agent needs no goal until it has to find its way back. */
    qg_follower *f = a->follower;
    if (!f->has_goal) f->goal = a->home;
    f->must_plan |= !f->has_goal || !f->has_corridor;
    f->has_goal = true;
    a->wants_plan |= f->must_plan;
    qg_agent_forget_way(a);
}

static void reach_end(qg_crowd *crowd, qg_agent *a) {
    if (a->is_escaping) a->wants_plan = a->follower->must_plan = true;
    if (a->wants_plan) return;
    if (a->is_backing_out)
        qg_agent_stop_backing_out(a);
    else
        settle(crowd, a);
}

/* ---- Decisions ---- */

/* Reacts to a long time without headway: first by letting others go first, and then by asking for
 * another way. */
static void lose_patience(const qg_crowd *crowd, qg_agent *a) {
    if (a->leading > RANK_LAPSE_TIME) {
        a->ticket = crowd->tick;
        a->leading = 0;
        if (a->rank_lapses < UINT8_MAX) a->rank_lapses++;
    }
    if (a->stalled < crowd->settings.patience || crowd->now < a->detour_after ||
        a->aim == QG_AIM_NONE)
        return;
    a->detour_after = crowd->now + (double)crowd->settings.patience;
    a->wants_plan = a->wants_detour = true;
}

/* Makes the choices that need not be made in every tick: target, take-off, passage and detour. */
static qg_status decide(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    if (a->is_in_transit)
        a->is_in_transit = !a->is_settled && qg_plan_distance(a->place.at, a->came_from) <
                                                 LEAVING_DISTANCE * a->radius;
    a->is_leaving &= a->is_in_transit && a->link_turn == QG_TURN_NONE;
    if (a->order == QG_ORDER_VELOCITY) return QG_OK;
    if (a->is_settled && a->calm > RETURN_DELAY && should_return(crowd, a))
        qg_agent_set_out_again(a);
    qg_status status = QG_OK;
    if (!a->is_settled && a->link_turn != QG_TURN_GRANTED) status = follow_corridor(worker, a);
    if (status == QG_OK) status = qg_agent_watch_home_lane(crowd, worker, a);
    if (a->is_settled || a->link_turn == QG_TURN_GRANTED) return status;
    /* Without a goal, or with one that is nowhere near the mesh, it rests where it stops. */
    if (a->aim == QG_AIM_NONE && !a->wants_plan && a->is_backing_out) qg_agent_stop_backing_out(a);
    if (a->aim == QG_AIM_NONE && qg_length(a->velocity) <= a->speed / 8) settle(crowd, a);
    /* One that has been pushed round a corner from its take-off leaves the queue for that. */
    if (a->aim == QG_AIM_TAKE_OFF)
        qg_agent_choose_take_off(a);
    else
        a->link_turn = QG_TURN_NONE;
    if (a->defers) {
        a->passage_turn = QG_TURN_NONE;
        a->passage.searched = 0;
    } else if (a->aim != QG_AIM_NONE) {
        qg_agent_watch_passages(crowd, worker, a);
    }
    lose_patience(crowd, a);
    return status;
}

/* Returns the speed from which the agent can stop within `distance`, with some to spare. */
static float stopping_speed(const qg_surroundings *around, float distance) {
    if (distance <= 0) return 0;
    return qg_minf(sqrtf(around->agent->acceleration * distance),
                   distance / around->crowd->seconds);
}

/* Asks for a turn at the link ahead if that is near, and returns the speed at which to go on. */
static float approach_link(const qg_surroundings *around) {
    qg_agent *a = around->agent;
    if (a->link_turn == QG_TURN_GRANTED) return around->distance / around->crowd->seconds;
    const float braking = a->speed * a->speed / a->acceleration;
    const float request = qg_maxf(LINK_REQUEST * a->radius, QG_LINK_WAIT * a->radius + braking);
    if (around->distance > request + a->radius) {
        a->link_turn = QG_TURN_NONE;
    } else if (a->link_turn == QG_TURN_NONE && around->distance <= request) {
        a->link_turn = QG_TURN_WANTED;
        qg_agent_find_stones(around->worker, a);
        a->link_since = a->link_retry = around->crowd->now;
    }
    if (a->link_turn != QG_TURN_REFUSED) return a->speed;
    return stopping_speed(around, around->distance - QG_LINK_WAIT * a->radius);
}

/* Sets the direction, distance and speed at which the agent would go if it were alone. */
static void find_wish(qg_surroundings *around) {
    const qg_agent *a = around->agent;
    around->direction = (qg_vec2){0, 0};
    around->distance = around->speed = 0;
    if (a->order == QG_ORDER_VELOCITY) {
        around->direction = qg_unit(a->ordered_velocity);
        around->distance = HUGE_VALF;
        around->speed = qg_minf(qg_length(a->ordered_velocity), a->speed);
        return;
    }
    if (a->is_settled || a->aim == QG_AIM_NONE) return;
    const qg_vec2 way = qg_offset(a->place.at, a->target);
    around->distance = qg_length(way);
    if (around->distance > 0) around->direction = qg_scaled(way, 1 / around->distance);
    float speed = a->speed;
    if (a->aim == QG_AIM_END) speed = stopping_speed(around, around->distance);
    if (a->aim == QG_AIM_TAKE_OFF) speed = approach_link(around);
    if (a->passage_turn == QG_TURN_REFUSED) {
        const float away = (float)qg_plan_distance(a->place.at, a->passage.entry);
        speed = qg_minf(speed, stopping_speed(around, away - PASSAGE_WAIT * a->radius));
    }
    if (a->defers) {
        /* It keeps clear of the mouth, or the one for whom it waits would push it in. */
        const qg_vec2 in = qg_offset(a->place.at, a->home_lane.mouth);
        const float spare = qg_length(in) - PASSAGE_WAIT * a->radius;
        if (spare < -a->radius) around->direction = qg_scaled(qg_unit(in), -1);
        speed = stopping_speed(around, qg_maxf(spare, -spare - a->radius));
    }
    around->speed = qg_minf(speed, a->speed);
}

/* ---- Moving over the mesh ---- */

#define RECOIL_AFTER 0.5f  /* seconds at a stand, at least, before an agent steps back */
#define RECOIL_TIME 0.3f   /* seconds for which it does so */
#define ANCHOR_REACH 2.5f  /* steps of headway from a spot, at which it has left that */
#define ROUNDING_TIME 1.0f /* seconds after a corner, for which it goes before those behind */
#define CLEAR_GAIN 6.0f    /* radii that it must gain, to show that its way is not barred */
#define MAX_SETBACK 6.0f   /* radii of lost ground that must be won back, to count as headway */

/* Adds a wall to the agent's list. If that is full, the farthest wall is dropped, and the circle in
 * which the list is complete shrinks to leave it out. */
static void keep_wall(qg_agent *a, float *distances, const qg_wall_iterator *wall) {
    const qg_point at = a->walls_at;
    const qg_point foot =
        qg_lerp(wall->from, wall->to, qg_nearest_fraction(wall->from, wall->to, at));
    const float distance = qg_length(qg_offset(at, foot));
    if (distance >= a->walls_reach) return;
    uint32_t slot = a->wall_count;
    if (slot == QG_MAX_NEAR_WALLS) {
        slot = 0;
        for (uint32_t i = 1; i < QG_MAX_NEAR_WALLS; i++)
            if (distances[i] > distances[slot]) slot = i;
        a->walls_reach = qg_maxf(distance, distances[slot]);
        if (distance >= distances[slot]) return;
    } else {
        a->wall_count++;
    }
    const qg_vec2 span = qg_offset(wall->from, wall->to);
    const float length = qg_length(span);
    a->walls[slot] = (qg_near_wall){qg_offset(at, wall->from), qg_scaled(span, 1 / length), length};
    distances[slot] = distance;
}

/* Gathers the walls round the agent again, if it is near the edge of the last circle. */
static void keep_walls_near(const qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    const float needed = a->speed * crowd->seconds + a->radius / 2, spare = a->walls_reach - needed;
    const qg_vec2 moved = qg_offset(a->walls_at, a->place.at);
    if (a->walls_reach > 0 && qg_dot(moved, moved) <= qg_maxf(spare, 0) * spare) return;
    const qg_access *access = qg_agent_access(worker, a);
    qg_sparse_set *floor = &worker->query->polygons;
    float distances[QG_MAX_NEAR_WALLS];
    a->walls_at = a->place.at;
    a->walls_reach = qg_maxf(WALL_REACH * a->radius, 2 * needed);
    a->wall_count = 0;
    qg_sparse_set_restart(floor, a->place.id);
    for (uint32_t i = 0; i < floor->count; i++) {
        for (qg_wall_iterator wall = qg_wall_iterator_start(access, floor->items[i]);
             qg_wall_iterator_next(&wall);)
            keep_wall(a, distances, &wall);
        qg_flood_portals(access, floor->items[i], (qg_circle){a->walls_at, a->walls_reach}, floor);
    }
}

/* True if a step up or down a slope would take the agent into reserved space from below or above,
 * which limits in plan view cannot prevent. */
static bool slopes_into_track(const qg_crowd *crowd, const qg_agent *a, qg_point to) {
    if (to.y == a->place.at.y || crowd->reservations.count == 0) return false;
    const float low = (float)a->place.at.y, high = low + a->height;
    const qg_body there = {.x = to.x,
                           .z = to.z,
                           .low = (float)to.y,
                           .high = (float)to.y + a->height,
                           .radius = a->radius,
                           .agent = qg_agent_index(crowd, a)};
    const qg_body *found[QG_MAX_NEIGHBOURS];
    const uint32_t count = qg_bodies_near(&crowd->grid, &there, 0, found, QG_MAX_NEIGHBOURS);
    for (uint32_t i = 0; i < count; i++)
        if (found[i]->kind >= QG_BODY_ON_LINK && (found[i]->low >= high || found[i]->high <= low))
            return true;
    return false;
}

/* Moves the agent at `velocity`. The walls in its list have already turned that aside, and the ray
 * is what guarantees that it stays on the mesh. A shorter step is as safe as the whole one. */
static void move(const qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a, qg_vec2 velocity) {
    a->velocity = velocity;
    if (velocity.x == 0 && velocity.z == 0) return;
    const qg_access *access = qg_agent_access(worker, a);
    const qg_point to = qg_shifted(a->place.at, velocity, crowd->seconds);
    const qg_ray_end end = qg_cast_ray(access, a->place, to, &worker->query->polygons);
    qg_place place = end.place;
    place.at.y = qg_surface_height(access->map, place.id, place.at);
    const bool is_barred = slopes_into_track(crowd, a, place.at);
    if (end.blocked || is_barred)
        a->velocity = qg_scaled(velocity, is_barred ? 0 : (float)end.fraction);
    if (!is_barred) a->place = place;
}

/* True if the agent has gained a radius, or as much as a slow one can in a moment. One that slides
 * to and fro against an obstacle seems to gain each time, so only a few gains count in one spot. */
static bool makes_headway(qg_agent *a) {
    const float gain = qg_minf(a->radius, a->speed * QG_DECISION_TIME);
    if (a->progress < gain) return false;
    a->progress = 0;
    if (qg_length(qg_offset(a->anchor, a->place.at)) > ANCHOR_REACH * gain) {
        a->anchor = a->place.at;
        a->local_gains = 0;
    }
    if (a->local_gains == MAX_LOCAL_GAINS) return false;
    a->local_gains++;
    return true;
}

/* Advances the agent's clocks. */
static void advance_timers(const qg_surroundings *around, const qg_steering *steering) {
    qg_agent *a = around->agent;
    const float seconds = around->crowd->seconds;
    const bool is_still = qg_dot(a->velocity, a->velocity) < a->speed * a->speed / 100;
    a->standing = is_still && around->speed > 0 ? a->standing + seconds : 0;
    /* One who is pressed from two sides cannot make room for either, so those who press step back
     * for a moment. Each waits for its own time, so that they do not all return together. */
    a->recoil = qg_positive(a->recoil - seconds);
    if (steering->pins_another && a->queue_place == 0 && a->circling == 0 &&
        a->standing > RECOIL_AFTER * (1 + stagger(a) / 16))
        a->recoil = RECOIL_TIME;
    a->wedged = is_still && steering->gives_way ? a->wedged + seconds
                                                : qg_positive(a->wedged - seconds / 2);
    a->trespass = steering->trespasses ? a->trespass + seconds : 0;
    a->squeezed = steering->is_hemmed_in && a->stalled > 1 ? qg_minf(a->squeezed + seconds, 4)
                                                           : qg_positive(a->squeezed - seconds);
    a->calm = steering->gives_way ? 0 : a->calm + seconds;
    a->progress = qg_maxf(a->progress + qg_dot(a->velocity, around->direction) * seconds,
                          -MAX_SETBACK * a->radius);
    const bool is_at_corner = a->aim == QG_AIM_CORNER && around->distance < 2 * a->radius;
    a->rounding = is_at_corner ? ROUNDING_TIME : qg_positive(a->rounding - seconds);
    a->stalled += seconds;
    a->held_up += seconds;
    a->line_stalled += seconds;
    if (a->queue_place == 0 && !steering->inherits) a->leading += seconds;
    const bool has_way = around->distance > 0 && (around->speed > 0 || a->queue_place > 0);
    if (has_way && !makes_headway(a)) return;
    a->progress = a->stalled = a->held_up = a->leading = 0;
    a->rank_lapses = 0;
    /* Those who jostle at a blocked door make a little headway by turns, and are still stuck. */
    if (has_way && qg_plan_distance(a->place.at, a->last_mark) < (double)(CLEAR_GAIN * a->radius))
        return;
    a->last_mark = a->place.at;
    a->line_stalled = 0;
    a->is_stuck = false;
}

/* Puts an agent whose request has been refused at the head of a queue, and takes it out again. */
static void keep_place_in_queue(qg_agent *a) {
    if (a->link_turn == QG_TURN_REFUSED || a->passage_turn == QG_TURN_REFUSED) {
        a->queue_place = 1;
        a->is_in_link_queue = a->link_turn == QG_TURN_REFUSED;
    } else if (a->queue_place == 1 || a->link_turn == QG_TURN_GRANTED) {
        a->queue_place = 0;
    }
    a->is_in_link_queue &= a->queue_place > 0;
    if (a->link_turn == QG_TURN_GRANTED) a->bearing = 0;
}

/* Publishes an agent that has just walked, and has risen by `rise` in doing so. */
static void publish_walker(qg_crowd *crowd, const qg_surroundings *around,
                           const qg_steering *steering, float rise) {
    const qg_agent *a = around->agent;
    qg_agent_publish(crowd, a, a->place.at);
    qg_body *body = &crowd->bodies.items[around->body.agent];
    body->heading = around->direction;
    body->push = steering->push;
    body->rank = steering->rank;
    body->flags |=
        (uint16_t)(steering->gives_way * QG_BODY_GIVES_WAY | steering->insists * QG_BODY_INSISTS);
    /* On a slope the body reaches on to where it soon will be, so that it does not come down on, or
     * up under, one whose height it does not yet share. */
    const float reach = qg_minf(3 * fabsf(rise), a->radius);
    body->low -= rise < 0 ? reach : 0;
    body->high += rise > 0 ? reach : 0;
    crowd->velocities[a->id].y = rise * (float)crowd->scale.cell / crowd->seconds;
}

static bool is_at_end(const qg_surroundings *around, bool decides) {
    const qg_agent *a = around->agent;
    if (a->is_settled || a->aim == QG_AIM_NONE) return false;
    const float near = (a->is_backing_out ? 1 : AT_GOAL) * a->radius;
    return (a->aim == QG_AIM_END && around->distance < near) ||
           (decides && can_get_no_nearer(around));
}

qg_status qg_agent_walk(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    qg_surroundings around;
    around.crowd = crowd;
    around.worker = worker;
    around.agent = a;
    around.body = crowd->bodies.items[qg_agent_index(crowd, a)];
    /* One that has just landed has had its move for this tick. */
    const bool has_landed = a->has_landed;
    a->has_landed = false;
    if (around.body.kind != QG_BODY_WALKER || has_landed) return QG_OK;

    a->defers &= a->home_ground == QG_GROUND_LANE && !a->is_settled;
    a->until_decision -= crowd->seconds;
    const bool decides =
        a->until_decision <= 0 || (!a->is_rounding && !a->is_settled && has_rounded_corner(a));
    qg_status status = QG_OK;
    keep_walls_near(crowd, worker, a);
    if (decides) {
        /* The period differs a little from agent to agent, which spreads the work over ticks. */
        a->until_decision = QG_DECISION_TIME * (0.8f + stagger(a) / 40);
        status = decide(crowd, worker, a);
        /* One that is still beside the same corner waits for its next decision to look again. */
        a->is_rounding = has_rounded_corner(a);
    }
    find_wish(&around);
    qg_find_neighbours(&around);
    if (is_at_end(&around, decides)) {
        reach_end(crowd, a);
        around.speed = 0;
    }
    if (decides) qg_watch_traffic(&around);
    keep_place_in_queue(a);
    around.ahead = qg_add_scaled(qg_scaled(around.direction, sqrtf(1 - a->bearing * a->bearing)),
                                 qg_right_of(around.direction), a->bearing);
    if (decides) qg_choose_heading(&around);

    const qg_steering steering = qg_steer(&around);
    const double height_before = a->place.at.y;
    move(crowd, worker, a, steering.velocity);
    advance_timers(&around, &steering);
    publish_walker(crowd, &around, &steering, (float)(a->place.at.y - height_before));
    return status;
}
