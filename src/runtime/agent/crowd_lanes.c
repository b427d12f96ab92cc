/* crowd_lanes.c: keeps in order the agents whose homes lie in one lane, such as a blind alley or a
 * plank. A home is the end of an agent's path, or the place where it stays.
 *
 * Right of way cannot help two who are in the wrong order in a lane, since each would push the
 * other off its home for ever. Two rules do (after push and swap: Luna and Bekris 2011):
 *
 *     ------------------+      1. Two who meet in the wrong order both walk out to open ground,
 *        A>  <B   b   a |         and drive out anyone between them and it.
 *     ------------------+      2. At the mouth, an agent waits for those whose homes are deeper.
 *
 * Widths are measured with rays, so nothing here depends on how the floor is cut into polygons. */
#include "base/sort.h"
#include "runtime/agent/crowd_state.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/ray.h"

/* These distances are in the agent's radii. */
#define WATCH_DISTANCE 80.0f /* from its home, within which it looks at the ground there */
#define SAMPLE_SPACING 0.5f  /* between the points at which a lane's width is tried */
#define SAME_MOUTH 4.0f      /* between two points that are taken for the mouth of one lane */
#define NEAR_MOUTH 30.0f     /* from the mouth, within which others wait for it */
#define WAY_OUT 6.0f         /* beyond the mouth, to which it backs out */
#define DISTINCT_HOMES 1.5f  /* between two homes that have an order; nearer ones form a group */

#define WEDGED_TIME 1.0f /* seconds of failing to give way, after which an agent walks out */

enum { MAX_LANE_POLYGONS = 64, MAX_LANE_SAMPLES = 256, MAX_SWAPS = 6, AXES = 4 };

static const qg_vec2 axes[AXES] = {{1, 0}, {0.7071f, 0.7071f}, {0, 1}, {-0.7071f, 0.7071f}};

/* ---- Open ground ---- */

static qg_ray_end cast_along(qg_crowd_worker *worker, const qg_agent *a, qg_place from,
                             qg_vec2 direction, float length) {
    return qg_cast_ray(qg_agent_access(worker, a), from, qg_shifted(from.at, direction, length),
                       &worker->query->polygons);
}

bool qg_is_open_ground(qg_crowd_worker *worker, const qg_agent *a, qg_place p) {
    const float lane = QG_ONE_LANE * a->radius;
    for (int i = 0; i < AXES; i++) {
        const qg_ray_end one = cast_along(worker, a, p, axes[i], lane);
        if (one.blocked &&
            cast_along(worker, a, p, axes[i], ((float)one.fraction - 1) * lane).blocked)
            return false;
    }
    return true;
}

/* True if a lane ends at `p`, which must be on open ground that is more than a bend's. Sets
 * `*outside` to the end of the straight walk from there that leads farthest from `inside`. */
static bool is_mouth(qg_crowd_worker *worker, const qg_agent *a, qg_place p, qg_point inside,
                     qg_point *outside) {
    if (!qg_is_open_ground(worker, a, p)) return false;
    double farthest = 0;
    for (int i = 0; i < 2 * AXES; i++) {
        const float length = (i < AXES ? WAY_OUT : -WAY_OUT) * a->radius;
        const qg_ray_end end = cast_along(worker, a, p, axes[i % AXES], length);
        const double away = qg_plan_distance(inside, end.place.at);
        /* Half way, the ray is clear of any corner in which it ends. */
        const qg_ray_end half = cast_along(worker, a, p, axes[i % AXES], length / 2);
        if (away <= farthest || half.blocked || !qg_is_open_ground(worker, a, half.place)) continue;
        farthest = away;
        *outside = qg_surface_closest(worker->query->world->map, end.place.id, end.place.at);
    }
    return farthest > 0;
}

/* Returns the point of an opening that is nearest to `p`, but clear of its very ends. */
static qg_point nearest_in(qg_opening o, qg_point p) {
    const float along =
        qg_dot(qg_offset(o.middle, p), o.across) / (qg_dot(o.across, o.across) + 1e-9f);
    return qg_shifted(o.middle, o.across, qg_minf(qg_maxf(along, -0.45f), 0.45f));
}

/* Follows the agent's corridor back from its home, and notes the lane's mouth and depth. It leaves
 * the depth 0 if the agent is in the lane itself. */
static void find_entrance(qg_crowd_worker *worker, qg_agent *a) {
    const qg_corridor *corridor = &a->follower->corridor;
    const uint32_t *ids = corridor->route.polygons.items, here = corridor->here.index;
    const qg_map *map = worker->query->world->map;
    const float spacing = SAMPLE_SPACING * a->radius;
    qg_point from = corridor->route.end, outside;
    float walked = 0; /* from the home to `from` */
    uint32_t samples = 0;
    for (uint32_t i = corridor->route.polygons.count; i-- > here;) {
        /* Both sides of a waypoint are one polygon. */
        if (i > here && ids[i - 1] == ids[i]) continue;
        const qg_point to = i > here
                                ? nearest_in(qg_opening_after(map, &corridor->route, i - 1), from)
                                : a->place.at;
        const qg_vec2 way = qg_offset(from, to);
        for (; samples < MAX_LANE_SAMPLES; samples++) {
            const float along = (float)samples * spacing - walked;
            if (along >= qg_length(way)) break;
            const qg_place p = {qg_shifted(from, qg_unit(way), along), ids[i]};
            if (!is_mouth(worker, a, p, a->home, &outside)) continue;
            a->home_lane.mouth = qg_surface_closest(map, p.id, p.at);
            a->home_lane.depth = (float)(samples + 1) * spacing;
            return;
        }
        walked += qg_length(way);
        from = to;
    }
}

/* Looks for the mouth of a lane in polygon `id`, from its point nearest to the agent on to its
 * centre. Returns false if there is none. */
static bool find_mouth_in(qg_crowd_worker *worker, const qg_agent *a, uint32_t id, qg_point *mouth,
                          qg_point *outside) {
    const qg_map *map = worker->query->world->map;
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(map, id, corners);
    qg_point centre = corners[0];
    for (uint32_t k = 1; k < count; k++) centre = qg_lerp(centre, corners[k], 1.0 / (k + 1));
    const qg_point start = qg_surface_closest(map, id, a->place.at);
    const int steps =
        (int)qg_fmin(qg_plan_distance(start, centre) / (double)a->radius + 1, MAX_LANE_SAMPLES);
    for (int i = 1; i <= steps; i++) {
        const qg_place p = {qg_lerp(start, centre, (double)i / steps), id};
        *mouth = p.at;
        if (is_mouth(worker, a, p, a->place.at, outside)) return true;
    }
    return false;
}

/* Finds the nearest way out of the lane that an agent is in, by a breadth-first search that stops
 * at open ground. Returns false if there is none. */
static bool find_way_out(qg_crowd_worker *worker, const qg_agent *a, qg_point *mouth,
                         qg_point *outside) {
    const qg_access *access = qg_agent_access(worker, a);
    uint32_t ids[MAX_LANE_POLYGONS] = {a->place.id}, count = 1;
    double nearest = HUGE_VAL;
    for (uint32_t i = 0; i < count; i++) {
        qg_point here, beyond;
        if (!find_mouth_in(worker, a, ids[i], &here, &beyond)) {
            count = qg_add_neighbours(access, ids[i], ids, count, MAX_LANE_POLYGONS);
        } else if (qg_distance(a->place.at, here) < nearest) {
            nearest = qg_distance(a->place.at, here);
            *mouth = here;
            *outside = beyond;
        }
    }
    return nearest < HUGE_VAL;
}

/* ---- One agent's decisions ---- */

/* Sends the agent's follower to another goal, for a while or for good. */
static void redirect(qg_agent *a, qg_point goal, bool is_backing_out) {
    a->home_lane.own_goal = a->follower->goal;
    a->follower->goal = goal;
    a->is_backing_out = is_backing_out;
    a->wants_plan = a->follower->must_plan = true;
    a->passage_turn = QG_TURN_NONE;
    a->stalled = a->progress = 0;
    qg_agent_forget_way(a);
}

void qg_agent_stop_backing_out(qg_agent *a) {
    a->home_lane.depth = 0;
    redirect(a, a->home_lane.own_goal, false);
}

static void back_out(qg_agent *a, qg_point mouth, qg_point outside) {
    if (a->is_settled) qg_agent_set_out_again(a);
    a->home_lane.mouth = mouth;
    /* Until it is out, all who would enter wait for it. */
    a->home_lane.depth = HUGE_VALF;
    redirect(a, outside, true);
}

/* One who has been pushed into a corner can make room only by coming out of it. */
static void leave_corner(qg_crowd_worker *worker, qg_agent *a) {
    qg_point mouth = a->place.at, outside = mouth;
    a->wedged = 0;
    if (!qg_is_open_ground(worker, a, a->place) && find_way_out(worker, a, &mouth, &outside))
        back_out(a, mouth, outside);
}

qg_status qg_agent_watch_home_lane(const qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    qg_home_lane *lane = &a->home_lane;
    if (a->is_backing_out) {
        const bool is_out = qg_plan_distance(a->place.at, lane->mouth) > WAY_OUT / 2 * a->radius &&
                            a->stalled > QG_DECISION_TIME && qg_is_open_ground(worker, a, a->place);
        if (is_out || a->stalled > crowd->settings.patience / 2) qg_agent_stop_backing_out(a);
        return QG_OK;
    }
    if (a->has_arrived && a->wedged > WEDGED_TIME) leave_corner(worker, a);
    if (a->is_backing_out) return QG_OK;
    if (a->home_ground == QG_GROUND_UNKNOWN) {
        if (!(a->is_settled || a->aim != QG_AIM_NONE) ||
            qg_distance(a->place.at, a->home) > (double)(WATCH_DISTANCE * a->radius))
            return QG_OK;
        const qg_place home = qg_snap(qg_agent_access(worker, a), a->home, QG_ALLOW_CLOSED);
        const bool is_open = home.id == QG_NONE || qg_is_open_ground(worker, a, home);
        a->home_ground = is_open ? QG_GROUND_OPEN : QG_GROUND_LANE;
        lane->depth = 0;
    }
    if (a->home_ground == QG_GROUND_OPEN || a->is_settled || a->aim == QG_AIM_NONE) return QG_OK;
    const qg_corridor *corridor = &a->follower->corridor;
    if (qg_next_link_crossing(&corridor->route, corridor->here.stretch) ||
        !qg_is_open_ground(worker, a, a->place)) {
        lane->depth = lane->deferred = 0;
        return QG_OK;
    }
    if (lane->depth > 0) return QG_OK;
    if (qg_agent_rejoin(a)) {
        find_entrance(worker, a);
        return QG_OK;
    }
    /* It has been driven out past the start of its corridor. */
    return qg_agent_give_place(worker, a);
}

/* ---- The two rules ---- */

/* Returns how far an agent has yet to go in the unit direction `toward`, along a lane. That is
 * negative if its home is the other way. */
static float way_left(const qg_agent *a, qg_vec2 toward) {
    const qg_point next = a->is_settled || a->aim == QG_AIM_NONE ? a->home : a->target;
    const qg_vec2 way = qg_offset(a->place.at, next);
    const float left = qg_length(way) + (float)qg_plan_distance(next, a->home);
    const float agreement = qg_dot(qg_unit(way), toward);
    return fabsf(agreement) < 0.5f ? 0 : agreement > 0 ? left : -left;
}

/* True if the rules apply to an agent. Where they keep failing, as they may if the only open ground
 * is a bend, it gives them up until it has got home. */
static bool lives_in_lane(const qg_agent *a) {
    return a->home_ground == QG_GROUND_LANE && !a->is_backing_out && !a->wants_plan &&
           a->link_turn == QG_TURN_NONE && a->speed > 0 && a->swaps < MAX_SWAPS;
}

/* True if two agents in a lane cannot both reach their homes unless they pass each other. */
static bool are_in_wrong_order(const qg_agent *a, const qg_agent *b) {
    const qg_vec2 offset = qg_offset(a->place.at, b->place.at), toward = qg_unit(offset);
    const float apart = (float)qg_distance(a->home, b->home);
    const float crossed =
        way_left(a, toward) + way_left(b, qg_scaled(toward, -1)) - qg_length(offset);
    /* If both homes are in this lane, the two ways overlap by about the distance between them. */
    return apart > DISTINCT_HOMES * a->radius && crossed > apart / 2 && crossed < 2 * apart;
}

/* True if two agents are in one lane, with no wall between them. */
static bool share_lane(qg_crowd_worker *worker, const qg_agent *a, const qg_agent *b) {
    const qg_vec2 offset = qg_offset(a->place.at, b->place.at);
    return !qg_is_open_ground(worker, a, a->place) && !qg_is_open_ground(worker, b, b->place) &&
           !cast_along(worker, a, a->place, offset, 1).blocked;
}

/* Has an agent in its home's lane back out, with any neighbour that it would have to pass. One who
 * is backing out already takes along those in its way, so that they too return in order. */
static void swap_with_neighbours(qg_crowd *crowd, qg_agent *a) {
    const qg_body *body = &crowd->bodies.items[qg_agent_index(crowd, a)], *found[QG_MAX_NEIGHBOURS];
    const uint32_t count =
        qg_bodies_near(&crowd->grid, body, 2 * a->radius, found, QG_MAX_NEIGHBOURS);
    for (uint32_t i = 0; i < count; i++) {
        qg_agent *b = &crowd->agents[found[i]->agent];
        if (found[i]->kind != QG_BODY_WALKER || !lives_in_lane(b)) continue;
        const bool is_in_the_way = a->is_backing_out
                                       ? qg_dot(body->heading, qg_body_offset(body, found[i])) > 0
                                       : are_in_wrong_order(a, b);
        if (!is_in_the_way || !share_lane(crowd->workers, a, b)) continue;
        if (a->is_backing_out) {
            back_out(b, a->home_lane.mouth, a->follower->goal);
            continue;
        }
        qg_point mouth = a->place.at, outside = mouth;
        if (find_way_out(crowd->workers, a, &mouth, &outside)) {
            back_out(a, mouth, outside);
            back_out(b, mouth, outside);
            a->swaps++;
            b->swaps++;
        } else {
            /* The lane has no way out, so there is no need to ask again for this home. */
            a->home_ground = QG_GROUND_OPEN;
        }
        return;
    }
}

/* Has the one of two agents outside a lane whose home is nearer to the mouth wait for the other. */
static void defer_to_deeper(const qg_crowd *crowd, qg_agent *a, qg_agent *b) {
    qg_agent *deep = a->home_lane.depth > b->home_lane.depth ? a : b, *shallow = deep == a ? b : a;
    const float radius = shallow->radius;
    shallow->defers |=
        !shallow->is_backing_out &&
        deep->home_lane.depth - shallow->home_lane.depth > DISTINCT_HOMES * radius &&
        qg_distance(a->home_lane.mouth, b->home_lane.mouth) < (double)(SAME_MOUTH * radius) &&
        deep->stalled < crowd->settings.patience && shallow->home_lane.deferred < QG_HOLD_BACK_TIME;
}

bool qg_crowd_order_lanes(qg_crowd *crowd) {
    /* Those who are about to enter are sorted by their mouths' x, so that few pairs need a look. */
    qg_key_list *entering = &crowd->queue;
    entering->count = 0;
    if (!QG_RESERVE(&crowd->memory, entering, crowd->in_lanes.count)) return false;
    for (uint32_t i = 0; i < crowd->in_lanes.count; i++) {
        const uint32_t index = crowd->in_lanes.items[i];
        qg_agent *a = &crowd->agents[index];
        qg_home_lane *lane = &a->home_lane;
        if (a->defers) lane->deferred += crowd->seconds;
        a->defers = false;
        if (!lives_in_lane(a) && !a->is_backing_out) continue;
        if ((lane->depth == 0 || a->is_backing_out) && !a->wants_plan &&
            a->until_decision <= crowd->seconds)
            swap_with_neighbours(crowd, a);
        const bool is_near =
            qg_distance(a->place.at, lane->mouth) < (double)(NEAR_MOUTH * a->radius);
        if (a->is_backing_out || (lane->depth > 0 && is_near))
            entering->items[entering->count++] =
                qg_key(qg_signed_rank(qg_round(lane->mouth.x)), index);
    }
    if (!qg_sort(entering->items, entering->count, &crowd->scratch)) return false;
    for (uint32_t i = 0; i < entering->count; i++) {
        qg_agent *a = &crowd->agents[qg_key_index(entering->items[i])];
        for (uint32_t k = i + 1; k < entering->count; k++) {
            qg_agent *b = &crowd->agents[qg_key_index(entering->items[k])];
            if (b->home_lane.mouth.x - a->home_lane.mouth.x > (double)(SAME_MOUTH * a->radius))
                break;
            defer_to_deeper(crowd, a, b);
        }
    }
    return true;
}
