/* crowd_links.c: queues at links, so that nobody meets anybody on a track or lands on anybody.
 *
 * An agent near its take-off asks to reserve its track, as a chain of cylinders. It gets it if that
 * crosses no other reservation, those who have waited longest first. Agents choose their own points
 * of a link's width, so a wide link carries several abreast. Reserved space is then a body in the
 * grid: walkers leave it and keep out of it, and the agent takes off once it is empty.
 *
 *     in flight      o O O O O O O       all that is left of the track is kept clear
 *     on a ladder    o O O . . . .       only the next stretch is; the agent can wait where it is
 *
 * Those who go the same way may share a track, in file. Climbers follow each other closely, since
 * they can wait. A jumper walks up to the edge while the one before it is in the air.
 *
 * Few agents are at links at any moment, so this stage runs on one thread, in a fixed order. */
#include "base/error.h"
#include "base/sort.h"
#include "runtime/agent/crowd_state.h"

#define CYLINDER_SPACING 0.4 /* radii in plan view between the cylinders of a track */
#define CYLINDER_MARGIN 0.1f /* radii by which they are wider than the body, to cover the joins */
#define TRACK_SPACING 2.3    /* radii between the tracks of two who cross abreast */
#define SAME_LINE 0.1        /* radii between the tracks of two who climb in file */
#define CHOICE_REACH 10.0    /* radii from a take-off, within which the agent may shift that */
#define TAKE_OFF_REACH 0.3f  /* radii from a take-off, at which the agent is there */
#define CLIMB_AHEAD 0.5f     /* seconds of a climb that are kept clear */
#define RETRY_TIME 0.15      /* seconds between one agent's requests */
#define RESERVATION_TIME 3.0 /* seconds in which to take off, after walking there */
#define FILE_TIME 15.0    /* seconds after which a file makes way for those who wait to cross it */
#define STANDOFF_TIME 2.0 /* seconds for which two wait for each other, before either goes */
#define COURTESY_TIME 2.0 /* seconds in which one who stands on a landing may go first */

#define STONES_TIME 8.0 /* seconds of waiting for stones or an island, after which one goes */
#define CONGESTION_REACH 10.0f /* radii from a landing, within which a jam closes it */
#define CORNERED_AFTER 1.2f    /* seconds in reserved space, after which an agent cannot leave it */
#define BEFORE_TAKE_OFF (-1.0f) /* the time of a cylinder on the way to the take-off */

#define APPROACH_WIDTH 0.8f    /* radii: the radius of such a cylinder */
#define APPROACH_ALLOWANCE 5.0 /* radii of walking that are added to RESERVATION_TIME */
#define LANDING_SPACE 2.0f     /* radii round a landing, all of which a climber needs at once */
#define TAKE_OFF_SPACE 4.0f    /* the same, round a take-off */
#define ISLAND_REACH (1.5f * CONGESTION_REACH) /* radii, within which an island's walkers count */
#define LEAST_SHIFT 0.25    /* of TRACK_SPACING; a track nearer than this to its own is not tried */
#define LEAST_WIDTH 1e-3    /* cells; it keeps a link of no width from a division by zero */
#define STARTING_TICK 1e-4f /* seconds: just long enough for a follower to start its link */

enum {
    MAX_SAMPLES = 4096,          /* points of one track that are tried as the places of cylinders */
    MAX_APPROACH_CYLINDERS = 16, /* on the way to one take-off */
    MAX_FAILED_TURNS = 4, /* that are counted; each adds COURTESY_TIME to an agent's next wait */
    MAX_BACKLOG = 4,      /* agents held up at a landing, from which others wait */
    FIRST_SPARES = 8,     /* reservations that are made at a time, at least */
    FIRST_CYLINDERS = 64  /* that each of those has room for */
};

/* ---- Take-offs ---- */

/* Returns the crossing that ends the stretch in which the agent's target lies. */
static qg_route_crossing *crossing_ahead(const qg_agent *a) {
    return &a->follower->corridor.route.crossings.items[a->corner.cursor.stretch];
}

static void set_take_off(qg_agent *a, double across) {
    qg_route_crossing *crossing = crossing_ahead(a);
    crossing->across = across;
    a->target = a->corner.cursor.at = qg_transition_from(&crossing->transition, across);
    a->beyond = qg_unit(qg_offset(a->target, qg_transition_to(&crossing->transition, across)));
}

void qg_agent_choose_take_off(qg_agent *a) {
    const qg_route_crossing *crossing = crossing_ahead(a);
    const qg_transition *t = &crossing->transition;
    /* From another polygon, the rest of the take-off may be out of sight. */
    if (a->place.id != a->follower->corridor.route.polygons.items[crossing->last] ||
        qg_plan_distance(a->place.at, a->target) > CHOICE_REACH * (double)a->radius)
        return;
    const double nearest = qg_nearest_fraction(t->from[0], t->from[1], a->place.at);
    set_take_off(a, qg_clamp(nearest, t->range.low, t->range.high));
}

/* ---- Reservations ---- */

static qg_body body_at(const qg_crowd *crowd, const qg_agent *a, qg_point p) {
    return (qg_body){.x = p.x,
                     .z = p.z,
                     .low = (float)p.y - QG_LINK_UNDERSIDE * a->height,
                     .high = (float)p.y + a->height,
                     .radius = a->radius,
                     .agent = qg_agent_index(crowd, a),
                     .kind = QG_BODY_RESERVED};
}

static qg_point position_at(const qg_crowd *crowd, qg_link_motion *motion, double time) {
    const double elapsed = motion->elapsed;
    motion->elapsed = time;
    const qg_point p = qg_point_from_metres(crowd->scale, qg_link_motion_position(motion));
    motion->elapsed = elapsed;
    return p;
}

/* Appends a cylinder at `p`, for `time`. It and the one before it, which is at `last`, stretch to
 * each other's height, and each is needed until the agent has reached the next. */
static bool add_cylinder(qg_crowd *crowd, qg_reservation *r, qg_point last, qg_point p,
                         float time) {
    const qg_agent *a = &crowd->agents[r->agent];
    qg_track_cylinder c = {body_at(crowd, a, p), 0, HUGE_VALF};
    c.body.radius *= 1 + CYLINDER_MARGIN;
    if (time == BEFORE_TAKE_OFF) c.body.radius = APPROACH_WIDTH * a->radius;
    if (time > 0 && r->move != QG_MOVE_TELEPORT) {
        qg_track_cylinder *before = &r->cylinders.items[r->cylinders.count - 1];
        const qg_body here = c.body, there = body_at(crowd, a, last);
        c.body.low = qg_minf(here.low, there.low);
        c.body.high = qg_maxf(here.high, there.high);
        before->body.low = qg_minf(before->body.low, here.low);
        before->body.high = qg_maxf(before->body.high, here.high);
        c.from = before->until;
        before->until = time;
    }
    /* Until the next cylinder is added, `until` holds this one's own time. */
    c.until = time;
    const double reach = c.body.radius;
    r->low = (qg_point){qg_fmin(r->low.x, p.x - reach), qg_fmin(r->low.y, c.body.low),
                        qg_fmin(r->low.z, p.z - reach)};
    r->high = (qg_point){qg_fmax(r->high.x, p.x + reach), qg_fmax(r->high.y, c.body.high),
                         qg_fmax(r->high.z, p.z + reach)};
    return QG_APPEND(&crowd->memory, &r->cylinders, c);
}

/* Covers the walk to the take-off. Walkers need not keep off that, but other reservations must, or
 * two agents could each bar the other's last steps. */
static bool cover_approach(qg_crowd *crowd, qg_reservation *r) {
    const qg_agent *a = &crowd->agents[r->agent];
    const int steps = (int)qg_fmin(qg_plan_distance(a->place.at, r->from) / (double)a->radius,
                                   MAX_APPROACH_CYLINDERS);
    for (int i = 0; i < steps; i++) {
        const qg_point p = qg_lerp(a->place.at, r->from, (double)i / steps);
        if (!add_cylinder(crowd, r, p, p, BEFORE_TAKE_OFF)) return false;
    }
    return true;
}

/* Covers a track with cylinders. Returns false if memory runs out. */
static bool cover_track(qg_crowd *crowd, qg_reservation *r, qg_link_motion *motion) {
    const qg_crossing *track = &motion->crossing;
    const double radius = crowd->agents[r->agent].radius, spacing = CYLINDER_SPACING * radius;
    const double duration = qg_link_motion_duration(motion);
    r->move = track->move;
    r->has_begun = false;
    r->paused = 0;
    r->resting_until = 0;
    r->file_began = crowd->now;
    r->is_awaited = false;
    r->can_pause = duration > 0 &&
                   (track->shape == QG_TRACK_CLIMB || track->shape == QG_TRACK_LINE) &&
                   !(qg_with_climb_over(crowd->settings.manual_moves) & QG_MOVE_BIT(track->move));
    r->from = r->low = r->high = qg_point_from_metres(crowd->scale, track->from);
    r->to = qg_point_from_metres(crowd->scale, track->to);
    r->cylinders.count = 0;
    const double length = duration > 0 ? (double)track->length / crowd->scale.cell : 0;
    const int samples = (int)qg_fmin(2 * length / spacing, MAX_SAMPLES);
    if (!cover_approach(crowd, r)) return false;
    qg_point last = r->from;
    if (!add_cylinder(crowd, r, last, last, 0)) return false;
    for (int i = 1; i < samples; i++) {
        const double time = duration * i / samples;
        const qg_point p = position_at(crowd, motion, time);
        if (qg_plan_distance2(last, p) < spacing * spacing && fabs(p.y - last.y) < radius) continue;
        if (!add_cylinder(crowd, r, last, p, (float)time)) return false;
        last = p;
    }
    if (!add_cylinder(crowd, r, last, r->to, (float)duration)) return false;
    /* A climber needs all the space round its landing at once, so that it never has to wait where
     * it bars the floor, or a step up from that. */
    qg_track_cylinder *const landing = &r->cylinders.items[r->cylinders.count - 1], *c = landing;
    qg_body headroom = landing->body;
    headroom.high += (float)crowd->workers->query->world->abilities.step;
    while (c->from > 0 && qg_bodies_within(&c[-1].body, &headroom, LANDING_SPACE * (float)radius))
        c--;
    for (const float from = c->from; c <= landing; c++) c->from = from;
    /* The same holds round its take-off. */
    const qg_body start = body_at(crowd, &crowd->agents[r->agent], r->from);
    for (c = r->cylinders.items; c <= landing; c++)
        if (qg_bodies_within(&c->body, &start, TAKE_OFF_SPACE * (float)radius)) c->from = 0;
    return true;
}

static float time_on_link(const qg_crowd *crowd, const qg_reservation *r) {
    const qg_agent *a = &crowd->agents[r->agent];
    return qg_agent_is_on_link(a) ? (float)a->follower->motion.elapsed : 0;
}

/* True if the agent needs a cylinder now, or within `ahead` seconds if it can pause. */
static bool is_needed(const qg_reservation *r, const qg_track_cylinder *c, float time,
                      float ahead) {
    return c->until >= time && (!r->can_pause || c->from <= time + ahead);
}

static bool is_held(const qg_crowd *crowd, const qg_reservation *r) {
    return r->agent != QG_NONE && crowd->agents[r->agent].link_turn >= QG_TURN_GRANTED;
}

/* Drops the reservations whose agents no longer hold them. They keep their lists, as spares. */
static void drop_unheld(qg_crowd *crowd) {
    qg_reservation *all = crowd->reservations.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < crowd->reservations.count; i++) {
        if (!is_held(crowd, &all[i])) {
            if (!all[i].has_begun && all[i].agent != QG_NONE)
                crowd->events[crowd->agents[all[i].agent].id] |= QG_EVENT_LINK_CANCELLED;
            continue;
        }
        const qg_reservation spare = all[kept];
        all[kept] = all[i];
        all[i] = spare;
        kept++;
    }
    crowd->reservations.count = kept;
}

void qg_agent_give_up_link(qg_crowd *crowd, qg_agent *a) {
    for (uint32_t i = 0; i < crowd->reservations.count && a->link_turn >= QG_TURN_GRANTED; i++)
        if (crowd->reservations.items[i].agent == qg_agent_index(crowd, a))
            crowd->reservations.items[i].agent = QG_NONE;
    a->link_turn = QG_TURN_NONE;
}

bool qg_crowd_add_reserved_bodies(qg_crowd *crowd) {
    drop_unheld(crowd);
    for (uint32_t i = 0; i < crowd->reservations.count; i++) {
        const qg_reservation *r = &crowd->reservations.items[i];
        const float time = time_on_link(crowd, r);
        for (uint32_t k = 0; k < r->cylinders.count && r->resting_until == 0; k++) {
            if (!is_needed(r, &r->cylinders.items[k], time, CLIMB_AHEAD)) continue;
            /* Reserved space outranks every agent, and the older outranks the newer. */
            qg_body body = r->cylinders.items[k].body;
            body.flags = r->has_begun ? 0 : QG_BODY_PENDING;
            body.rank = UINT64_MAX - ((uint64_t)i << QG_INHERITANCE_BITS);
            if (!QG_APPEND(&crowd->memory, &crowd->bodies, body)) return false;
        }
    }
    return true;
}

/* True if two tracks start within `near` radii of each other, and end so. */
static bool run_together(const qg_crowd *crowd, const qg_reservation *a, const qg_reservation *b,
                         double near) {
    near *= (double)crowd->agents[a->agent].radius;
    return qg_distance(a->from, b->from) < near && qg_distance(a->to, b->to) < near &&
           qg_distance(a->from, b->from) < qg_distance(a->from, b->to);
}

/* True if `later` may follow `earlier` along one track. */
static bool go_in_file(const qg_crowd *crowd, const qg_reservation *earlier,
                       const qg_reservation *later) {
    if (earlier->can_pause != later->can_pause ||
        crowd->agents[earlier->agent].follower->status != QG_FOLLOW_ON_LINK)
        return false;
    /* A climber beside the first one's line could stop where that one has yet to pass. */
    if (later->can_pause)
        return earlier->link == later->link && run_together(crowd, earlier, later, SAME_LINE);
    /* On a small island, a jumper needs time to get out of the way of the next. */
    const qg_stones *stones = &crowd->agents[later->agent].stones;
    return stones->capacity == 0 && stones->count == 0 &&
           run_together(crowd, earlier, later, 2 * TRACK_SPACING);
}

/* True if a body touches what is left of a reserved track. */
static bool is_on_track(const qg_crowd *crowd, const qg_reservation *r, const qg_body *body) {
    const double reach = body->radius;
    if (body->x + reach < r->low.x || body->x - reach > r->high.x || body->z + reach < r->low.z ||
        body->z - reach > r->high.z)
        return false;
    if (r->resting_until > 0) return qg_bodies_within(&crowd->bodies.items[r->agent], body, 0);
    const float time = r->has_begun ? time_on_link(crowd, r) : BEFORE_TAKE_OFF;
    for (uint32_t k = 0; k < r->cylinders.count; k++)
        if (r->cylinders.items[k].until >= time &&
            qg_bodies_within(&r->cylinders.items[k].body, body, 0))
            return true;
    return false;
}

/* True if what is left of two tracks touches. */
static bool tracks_touch(const qg_crowd *crowd, const qg_reservation *r,
                         const qg_reservation *other) {
    if (other->low.x > r->high.x || other->high.x < r->low.x || other->low.z > r->high.z ||
        other->high.z < r->low.z)
        return false;
    const float time = r->has_begun ? time_on_link(crowd, r) : BEFORE_TAKE_OFF;
    for (uint32_t k = 0; k < r->cylinders.count; k++)
        if (r->cylinders.items[k].until >= time &&
            is_on_track(crowd, other, &r->cylinders.items[k].body))
            return true;
    return false;
}

/* True if a track touches another that is reserved, other than one of its own file. */
static bool crosses_another(const qg_crowd *crowd, const qg_reservation *r) {
    for (uint32_t i = 0; i < crowd->reservations.count; i++) {
        const qg_reservation *other = &crowd->reservations.items[i];
        if (other != r && is_held(crowd, other) && tracks_touch(crowd, r, other) &&
            !go_in_file(crowd, other, r) && !go_in_file(crowd, r, other))
            return true;
    }
    return false;
}

/* True if a new track is free, or only follows others in file. A file may go on for a while, but
 * then it must end if anyone waits to cross it or to come the other way. */
static bool may_join_file(qg_crowd *crowd, qg_reservation *r) {
    bool may = true;
    for (uint32_t i = 0; i < crowd->reservations.count; i++) {
        qg_reservation *other = &crowd->reservations.items[i];
        if (!is_held(crowd, other) || !tracks_touch(crowd, r, other)) continue;
        if (go_in_file(crowd, other, r)) {
            r->file_began = qg_fmin(r->file_began, other->file_began);
            r->is_awaited |= other->is_awaited;
        } else {
            other->is_awaited |= !run_together(crowd, other, r, 2 * TRACK_SPACING);
            may = false;
        }
    }
    return may && !(r->is_awaited && crowd->now - r->file_began > FILE_TIME);
}

/* Returns a walker or a player who is in a cylinder, and has all of `flags`; or NULL. */
static qg_agent *occupant(const qg_crowd *crowd, const qg_body *cylinder, uint16_t flags) {
    const qg_body *found[QG_MAX_NEIGHBOURS];
    const float margin = QG_TRACK_SLACK * cylinder->radius;
    const uint32_t count =
        qg_bodies_near(&crowd->grid, cylinder, -margin, found, QG_MAX_NEIGHBOURS);
    for (uint32_t i = 0; i < count; i++)
        if (found[i]->kind <= QG_BODY_PLAYER && (found[i]->flags & flags) == flags)
            return &crowd->agents[found[i]->agent];
    return NULL;
}

static const qg_body *landing_of(const qg_reservation *r) {
    return &r->cylinders.items[r->cylinders.count - 1].body;
}

/* Returns how many are held up near `p` who have only just come by a link or a passage, if anyone
 * there is in a link's queue or has landed. Otherwise turns at passages will clear them. */
static uint32_t backlog_at(const qg_crowd *crowd, const qg_agent *a, qg_point p) {
    const qg_body probe = body_at(crowd, a, p), *found[QG_MAX_NEIGHBOURS];
    const uint32_t near = qg_bodies_near(&crowd->grid, &probe, CONGESTION_REACH * a->radius, found,
                                         QG_MAX_NEIGHBOURS);
    uint32_t count = 0, flags = 0;
    for (uint32_t i = 0; i < near; i++) {
        count += (found[i]->flags & QG_BODY_IN_BACKLOG) != 0;
        flags |= found[i]->flags;
    }
    return flags & (QG_BODY_IN_LINK_QUEUE | QG_BODY_HAS_LANDED) ? count : 0;
}

/* One that is in a backlog may go on to one that is no larger, so backlogs drain toward open ground
 * (back-pressure: Tassiulas and Ephremides 1992). */
bool qg_adds_to_backlog(const qg_crowd *crowd, const qg_agent *a, qg_point to) {
    /* The backlog may be waiting for this agent, or for the stepping stones that it holds. */
    if (a->is_on_stone || qg_minf(a->held_up, a->line_stalled) > QG_HOLD_BACK_TIME) return false;
    const uint32_t there = backlog_at(crowd, a, to);
    return there >= MAX_BACKLOG && (!a->is_in_transit || there > backlog_at(crowd, a, a->place.at));
}

/* True if someone is held up near a landing where there is little room. Any more who came would
 * only fill it up, and bar the way of those who are trying to leave. */
static bool is_landing_lane_jammed(const qg_crowd *crowd, const qg_reservation *r) {
    const qg_agent *a = &crowd->agents[r->agent];
    if (!a->stones.lands_in_lane) return false;
    const qg_map *map = crowd->workers->query->world->map;
    const uint32_t island = a->stones.islands[0][1];
    const qg_body *found[QG_MAX_NEIGHBOURS];
    const uint32_t count = qg_bodies_near(&crowd->grid, landing_of(r), CONGESTION_REACH * a->radius,
                                          found, QG_MAX_NEIGHBOURS);
    for (uint32_t i = 0; i < count; i++) {
        const qg_agent *other = &crowd->agents[found[i]->agent];
        if (found[i]->kind == QG_BODY_WALKER && other->stalled > CORNERED_AFTER &&
            qg_island_of(map, other->place.id) == island && other->is_in_lane &&
            !(a->is_in_lane && a->stalled > other->stalled))
            return true;
    }
    return false;
}

static double way_to_take_off(const qg_agent *a) {
    return qg_plan_distance(a->place.at, a->target);
}

/* True if the walk to the take-off is barred by one who is nearer to a take-off of its own, and is
 * too tightly packed or walled in to step aside. That one must go first, however long the other has
 * waited. */
static bool is_behind_another(const qg_crowd *crowd, const qg_reservation *r) {
    const qg_agent *a = &crowd->agents[r->agent];
    for (uint32_t k = 0; k < r->cylinders.count && r->cylinders.items[k].until <= 0; k++) {
        const qg_body *found[QG_MAX_NEIGHBOURS];
        const uint32_t count =
            qg_bodies_near(&crowd->grid, &r->cylinders.items[k].body, 0, found, QG_MAX_NEIGHBOURS);
        for (uint32_t i = 0; i < count; i++) {
            const qg_agent *other = &crowd->agents[found[i]->agent];
            if (found[i]->flags & QG_BODY_AT_LINK && other->aim == QG_AIM_TAKE_OFF &&
                (other->squeezed > 0 || other->is_in_lane || a->failed_turns > 0) &&
                way_to_take_off(other) < way_to_take_off(a))
                return true;
        }
    }
    return false;
}

/* True if the agent would land on a small island that holds, or expects, as many as can still move
 * about on it. Those may be waiting for this agent to make room, so if it has none to spare, the
 * island counts as not full after a time. */
static bool is_landing_island_full(const qg_crowd *crowd, const qg_agent *a) {
    const qg_stones *stones = &a->stones;
    const bool is_confined = stones->is_on_small_island || a->squeezed > 0;
    if (stones->capacity == 0 || (is_confined && crowd->now - a->link_since > STONES_TIME))
        return false;
    uint32_t count = 0;
    /* Climbers can wait below, so they count only once they are there. */
    for (const qg_reservation *r = crowd->reservations.items;
         r < crowd->reservations.items + crowd->reservations.count; r++)
        count +=
            !r->can_pause && crowd->agents[r->agent].stones.islands[0][1] == stones->islands[0][1];
    const qg_route_crossing *link = crossing_ahead(a);
    const qg_body probe = body_at(crowd, a, qg_transition_to(&link->transition, link->across)),
                  *found[QG_MAX_NEIGHBOURS];
    const uint32_t near =
        qg_bodies_near(&crowd->grid, &probe, ISLAND_REACH * a->radius, found, QG_MAX_NEIGHBOURS);
    for (uint32_t i = 0; i < near; i++)
        count += found[i]->kind == QG_BODY_WALKER && !(found[i]->flags & QG_BODY_SETTLED) &&
                 qg_island_of(crowd->workers->query->world->map,
                              crowd->agents[found[i]->agent].place.id) == stones->islands[0][1];
    return count >= stones->capacity;
}

static bool has_long_been_refused(const qg_crowd *crowd, const qg_agent *a) {
    return a->link_turn == QG_TURN_REFUSED && crowd->now - a->link_since >= STANDOFF_TIME;
}

/* True if the agent waits for room at its landing, while one who stands there waits for room where
 * the agent stands. That is a circular wait, and neither place can empty until one of them goes.
 * An agent that has not yet entered the jam takes up none of that room, and so goes on waiting. */
static bool is_in_circular_wait(const qg_crowd *crowd, const qg_reservation *r) {
    const qg_agent *a = &crowd->agents[r->agent];
    if (!(a->is_in_transit || a->stones.is_on_small_island) || !has_long_been_refused(crowd, a))
        return false;
    const qg_body *found[QG_MAX_NEIGHBOURS];
    const uint32_t count = qg_bodies_near(&crowd->grid, landing_of(r), CONGESTION_REACH * a->radius,
                                          found, QG_MAX_NEIGHBOURS);
    for (uint32_t i = 0; i < count; i++) {
        const qg_agent *other = &crowd->agents[found[i]->agent];
        if (!has_long_been_refused(crowd, other) || other->aim != QG_AIM_TAKE_OFF ||
            other->wants_plan)
            continue;
        /* Its link starts on the far side, and leads back to the agent's island. */
        if (qg_distance(other->target, r->to) < qg_distance(other->target, r->from) &&
            qg_dot(other->beyond, a->beyond) <= 0 &&
            other->stones.islands[0][1] == a->stones.islands[0][0])
            return true;
    }
    return false;
}

/* True if the agent should wait for the sake of others. It does not do so for ever, since they may
 * be waiting for it by way of other links and passages. */
static bool should_hold_back(const qg_crowd *crowd, const qg_reservation *r) {
    const qg_agent *a = &crowd->agents[r->agent];
    return crowd->now - a->link_since < (double)QG_HOLD_BACK_TIME &&
           (is_landing_island_full(crowd, a) || is_landing_lane_jammed(crowd, r) ||
            qg_adds_to_backlog(crowd, a, r->to)) &&
           !is_in_circular_wait(crowd, r);
}

/* Returns a spare reservation, just after those in use, or NULL if memory runs out. Spares are made
 * several at a time and with room for a long track, so that a crowd is soon warm. */
static qg_reservation *spare_reservation(qg_crowd *crowd) {
    const uint32_t count = crowd->reservations.count;
    if (count < crowd->reservations_made) return &crowd->reservations.items[count];
    const uint32_t more = count / 2 + FIRST_SPARES;
    if (!QG_RESERVE(&crowd->memory, &crowd->reservations, more) ||
        !QG_RESERVE(&crowd->memory, &crowd->bodies, (size_t)(count + more) * FIRST_CYLINDERS))
        return NULL;
    while (crowd->reservations_made < count + more) {
        qg_reservation spare = {0};
        if (!QG_RESERVE(&crowd->memory, &spare.cylinders, FIRST_CYLINDERS)) return NULL;
        crowd->reservations.items[crowd->reservations_made++] = spare;
    }
    return &crowd->reservations.items[count];
}

/* Reserves the agent's track from its present take-off, if that is free. False if memory runs out.
 */
static bool try_to_reserve(qg_crowd *crowd, qg_agent *a) {
    const qg_follower *f = a->follower;
    qg_link_motion motion;
    if (!qg_route_crossing_track(crowd->workers->query->world, crossing_ahead(a), &f->abilities,
                                 &motion.crossing))
        return true;
    qg_link_motion_start(&motion, &f->settings, (double)a->speed * crowd->scale.cell);
    qg_reservation *r = spare_reservation(crowd);
    if (!r) return false;
    r->agent = qg_agent_index(crowd, a);
    r->link = crossing_ahead(a)->transition.link;
    r->across = crossing_ahead(a)->across;
    if (!cover_track(crowd, r, &motion)) return false;
    if (!may_join_file(crowd, r) || is_behind_another(crowd, r) || should_hold_back(crowd, r))
        return true;
    /* One who stands on the landing to take off again may have nowhere else to go, as on a stepping
     * stone. */
    const qg_agent *other = occupant(crowd, landing_of(r), QG_BODY_AT_LINK);
    if (other && crowd->now < qg_fmax(other->link_since + COURTESY_TIME, other->cornered_until))
        return true;
    crowd->reservations.count++;
    a->link_turn = QG_TURN_GRANTED;
    a->link_since = crowd->now;
    a->deviation = (qg_vec2){1, 0};
    if (a->failed_turns == 0) a->stalled = 0;
    crowd->events[a->id] |= QG_EVENT_LINK_AHEAD;
    return true;
}

/* Returns where across the agent's link the last climber goes, if that is within `near` of the
 * agent's own place across it. Otherwise it returns the agent's own. */
static double across_of_file(const qg_crowd *crowd, const qg_route_crossing *own, double near) {
    for (uint32_t i = crowd->reservations.count; i-- > 0;) {
        const qg_reservation *r = &crowd->reservations.items[i];
        if (r->can_pause && r->link == own->transition.link && fabs(r->across - own->across) < near)
            return qg_clamp(r->across, own->transition.range.low, own->transition.range.high);
    }
    return own->across;
}

/* Tries the track in front of the agent, or that of a file there, and then one to each side. */
static bool request_turn(qg_crowd *crowd, qg_agent *a) {
    const qg_route_crossing *crossing = crossing_ahead(a);
    const qg_range range = crossing->transition.range;
    const double own = crossing->across, width = qg_transition_width(&crossing->transition);
    const double spacing = TRACK_SPACING * (double)a->radius / qg_fmax(width, LEAST_WIDTH);
    const double choices[] = {across_of_file(crowd, crossing, spacing),
                              qg_fmin(own + spacing, range.high),
                              qg_fmax(own - spacing, range.low)};
    /* All ask again in the same tick, so that the one who has waited longest is answered first. */
    a->link_retry = (floor(crowd->now / RETRY_TIME) + 1) * RETRY_TIME;
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        if (i > 0 && fabs(choices[i] - own) < spacing * LEAST_SHIFT) continue;
        set_take_off(a, choices[i]);
        if (!try_to_reserve(crowd, a)) return false;
        if (a->link_turn == QG_TURN_GRANTED) return true;
    }
    set_take_off(a, own);
    return true;
}

/* Answers the requests, oldest first. Returns false if memory runs out. */
static bool grant_turns(qg_crowd *crowd) {
    if (!qg_crowd_sort_queue(crowd, &crowd->at_links, offsetof(qg_agent, link_since))) return false;
    /* Those who are on stepping stones, or on their way to the first, hold them. */
    qg_hash_table_clear(&crowd->table);
    bool done = true;
    for (uint32_t i = 0; i < crowd->reservations.count; i++)
        done &= qg_hold_stones(crowd, &crowd->agents[crowd->reservations.items[i].agent].stones);
    for (uint32_t i = 0; i < crowd->at_links.count; i++) {
        const qg_agent *a = &crowd->agents[crowd->at_links.items[i]];
        if (a->is_on_stone) done &= qg_hold_stones(crowd, &a->stones);
    }
    for (uint32_t i = 0; i < crowd->queue.count && done; i++) {
        qg_agent *a = &crowd->agents[qg_key_index(crowd->queue.items[i])];
        if (!qg_asks_for_turn(a->link_turn) || a->aim != QG_AIM_TAKE_OFF || a->wants_plan) continue;
        a->link_turn = QG_TURN_REFUSED;
        if (crowd->now >= a->link_retry && qg_stones_are_free(crowd, a))
            done = request_turn(crowd, a);
        /* One that has waited long stops any more from setting out against it. */
        if (a->link_turn == QG_TURN_GRANTED || crowd->now - a->link_since > STONES_TIME)
            done &= qg_hold_stones(crowd, &a->stones);
    }
    return done;
}

/* ---- Crossing ---- */

/* True if one whom the agent follows is still on its track, or has landed in this very tick and is
 * not yet in the grid as a walker. */
static bool has_leader_in_flight(const qg_crowd *crowd, const qg_reservation *r) {
    for (const qg_reservation *other = crowd->reservations.items; other < r; other++)
        if (other->has_begun && other->agent != QG_NONE && tracks_touch(crowd, r, other))
            return true;
    return false;
}

/* True if the agent can go on for this tick, or in flight to the end, and touch nobody. */
static bool way_is_clear(const qg_crowd *crowd, const qg_reservation *r) {
    const qg_agent *a = &crowd->agents[r->agent];
    const float time = time_on_link(crowd, r);
    for (uint32_t k = 0; k < r->cylinders.count; k++)
        if (is_needed(r, &r->cylinders.items[k], time, crowd->seconds) &&
            occupant(crowd, &r->cylinders.items[k].body, 0))
            return false;
    if (!r->can_pause) return !has_leader_in_flight(crowd, r);
    /* Only those who set out earlier can be ahead of it in the file. */
    const qg_body next =
        body_at(crowd, a,
                qg_agent_is_on_link(a)
                    ? position_at(crowd, &a->follower->motion, (double)(time + crowd->seconds))
                    : r->from);
    /* One who followed another all the way down would hang just over its head, and pen it in. */
    const qg_track_cylinder *landing = &r->cylinders.items[r->cylinders.count - 1];
    const bool comes_down =
        r->to.y < r->from.y && time < landing->from && is_needed(r, landing, time, crowd->seconds);
    for (const qg_reservation *other = crowd->reservations.items; other < r; other++) {
        if (!other->can_pause || !other->has_begun || !is_held(crowd, other)) continue;
        if (qg_bodies_within(&next, &crowd->bodies.items[other->agent],
                             CYLINDER_MARGIN * a->radius) ||
            (comes_down && qg_bodies_within(&landing->body, landing_of(other), 0)))
            return false;
    }
    return true;
}

/* Ticks the follower, which moves the agent on its link, and reports the result. */
static qg_status advance(qg_crowd *crowd, qg_agent *a, float seconds, qg_error *err) {
    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    const uint32_t id = a->id, index = qg_agent_index(crowd, a);
    const float cell = (float)crowd->scale.cell;
    const qg_status status = qg_follower_update(a->follower, crowd->workers->query, a->speed * cell,
                                                seconds, &state, err);
    if (status != QG_OK) return status;
    crowd->events[id] |= state.events & (QG_EVENT_LINK_START | QG_EVENT_LINK_END);
    a->follower->spare_time = 0;
    if (state.events & QG_EVENT_LINK_START)
        state.velocity = crowd->velocities[id];
    else
        a->velocity = (qg_vec2){state.velocity.x / cell, state.velocity.z / cell};
    a->link_turn = qg_is_on_link(a->follower) ? QG_TURN_CROSSING : QG_TURN_NONE;
    a->passage_turn = QG_TURN_NONE;
    a->queue_place = a->failed_turns = 0;
    a->is_stuck = false;
    if (qg_agent_is_on_link(a)) {
        qg_agent_publish(crowd, a, qg_point_from_metres(crowd->scale, state.spot.position));
        crowd->velocities[id] = state.velocity;
        crowd->moves[id] = state.move;
        crowd->progress[id] = state.progress;
        return QG_OK;
    }
    /* It has landed, or its filter's judge has refused the link at the last moment. */
    const bool was_teleported = crowd->moves[id] == QG_MOVE_TELEPORT;
    a->velocity = qg_capped(a->velocity, was_teleported ? 0 : a->speed);
    a->follower->must_plan |= a->is_escaping;
    a->wants_plan |= a->follower->must_plan && a->follower->has_goal;
    a->has_landed = a->is_leaving = a->is_in_transit = true;
    a->moved_from = a->came_from = a->follower->place.at;
    if (!a->is_escaping) a->setbacks = 0;
    a->is_escaping = false;
    a->is_on_stone = a->stones.count > 1;
    a->cornered_until = 0;
    a->stalled = 0;
    qg_agent_take_place(a);
    qg_agent_forget_way(a);
    qg_agent_publish(crowd, a, a->place.at);
    /* It goes on holding its stepping stones in this very tick. */
    if (a->is_on_stone && !QG_APPEND(&crowd->memory, &crowd->at_links, index))
        return QG_OUT_OF_MEMORY(err);
    const bool was_moved = state.events & QG_EVENT_MOVED && a->place.id != QG_NONE;
    return !was_moved || QG_APPEND(&crowd->memory, &crowd->moved, index) ? QG_OK
                                                                         : QG_OUT_OF_MEMORY(err);
}

/* Starts the agent on its link if it is there and the way is clear. */
static qg_status try_take_off(qg_crowd *crowd, qg_reservation *r, qg_error *err) {
    qg_agent *a = &crowd->agents[r->agent];
    if (qg_plan_distance(a->place.at, a->target) <= TAKE_OFF_REACH * a->radius &&
        way_is_clear(crowd, r)) {
        /* A follower takes off as soon as it finds itself at the end of its stretch. */
        qg_follower *f = a->follower;
        f->corridor.here = a->corner.cursor;
        f->place = qg_corridor_place(&f->corridor);
        f->corner_is_stale = true;
        f->status = QG_FOLLOW_WALKING;
        const qg_status status = advance(crowd, a, STARTING_TICK, err);
        r->has_begun = qg_agent_is_on_link(a);
        return status;
    }
    /* One that cannot use its turn goes to the back of the queue. It does so at once for one who
     * can leave the landing only by a link. */
    qg_agent *other = occupant(crowd, landing_of(r), QG_BODY_AT_LINK);
    const bool is_cornered = other && other->trespass > CORNERED_AFTER;
    if (is_cornered) other->cornered_until = crowd->now + (double)crowd->settings.patience;
    if (is_cornered || (crowd->now - a->link_since - RESERVATION_TIME) * (double)a->speed >
                           APPROACH_ALLOWANCE * (double)a->radius) {
        a->link_turn = QG_TURN_WANTED;
        a->link_since = crowd->now;
        if (a->failed_turns < MAX_FAILED_TURNS) a->failed_turns++;
        a->link_retry = crowd->now + COURTESY_TIME * a->failed_turns;
    }
    return QG_OK;
}

/* Moves an agent on its link. A climber who has long been unable to get on stops pressing for a
 * while, since those in its way may need the space to leave by a link of their own. */
static qg_status move_on_link(qg_crowd *crowd, qg_reservation *r, qg_error *err) {
    const bool was_resting = r->resting_until > 0;
    if (was_resting && crowd->now >= r->resting_until && !crosses_another(crowd, r))
        r->resting_until = 0;
    const bool moves = !r->can_pause || (!was_resting && way_is_clear(crowd, r));
    r->paused = moves || was_resting ? 0 : r->paused + crowd->seconds;
    if ((double)r->paused > RESERVATION_TIME) r->resting_until = crowd->now + RESERVATION_TIME;
    return advance(crowd, &crowd->agents[r->agent], moves ? crowd->seconds : 0, err);
}

qg_status qg_crowd_cross_links(qg_crowd *crowd, qg_error *err) {
    for (uint32_t i = 0; i < crowd->reservations.count; i++) {
        qg_reservation *r = &crowd->reservations.items[i];
        qg_agent *a = &crowd->agents[r->agent];
        qg_status status = QG_OK;
        if (a->link_turn == QG_TURN_GRANTED)
            status = try_take_off(crowd, r, err);
        else if (qg_agent_is_on_link(a))
            status = move_on_link(crowd, r, err);
        if (status != QG_OK) return status;
    }
    drop_unheld(crowd);
    return grant_turns(crowd) ? QG_OK : QG_OUT_OF_MEMORY(err);
}
