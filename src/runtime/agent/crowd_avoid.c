/* crowd_avoid.c: turns the way that a walker wants to go into a velocity, in three layers.
 *
 * 1. Anticipation. A few times a second, it tries a fan of headings, finds the time to collision
 *    along each, and takes the one that gets it nearest to where it wants to be (Moussaid, Helbing
 *    and Theraulaz 2011). A slight preference for the right breaks ties and forms lanes.
 *
 * 2. Right of way. Every agent has a rank. One that is in the way of a higher rank must make room,
 *    and inherits that rank while it does, so that those in its own way make room in turn (priority
 *    inheritance: Okumura, Machida, Defago and Tamura 2019). The highest rank in a jam therefore
 *    always gets on. Nobody is displaced: to make room is to walk, at one's own speed.
 *
 * 3. Safety. In one tick, an agent closes at most half of its gap to any other (buffered Voronoi
 *    cells: Zhou, Wang, Bandyopadhyay and Schwager 2017), and less than its whole gap to any wall.
 *    Standing still obeys all such limits, so they can always be met, whatever the first two layers
 *    ask and whatever the others do. */
#include "runtime/agent/crowd_state.h"

#define REACTION_TIME 0.38f /* seconds over which room is made */
#define HORIZON 2.4f        /* seconds that a heading is tried for */
#define COMFORT 0.06f       /* radii: the gap that agents keep when they can */
#define WALL_SKIN 0.005f    /* cells that a walker keeps from the mesh's edge */
#define ONCOMING 0.45f      /* minus the cosine of the least angle between two who meet head on */
#define SAME_WAY 0.2f       /* the cosine of the widest angle between two who go the same way */

/* ---- Rank ---- */

#define INSIST_AFTER 0.5f   /* seconds without headway, after which an agent insists */
#define INSIST_IN_FILE 2.2f /* the same, if it is behind one who goes its way */
#define CORNER_REACH 20.0f  /* radii from a corner, within which the nearest goes first */

/* A rank is, from its top bits down: a class, the caller's priority, the agent's precedence,
 * its id, and a count that falls by one each time the rank is inherited. */
enum { CLASS_SETTLED, CLASS_WAITING, CLASS_WALKING, CLASS_HAS_TURN, CLASS_FIXED };
enum {
    CLASS_SHIFT = 61,
    PRIORITY_SHIFT = 53,
    PRECEDENCE_SHIFT = 26,
    ID_SHIFT = QG_INHERITANCE_BITS
};
enum { ID_MASK = (1 << (PRECEDENCE_SHIFT - ID_SHIFT)) - 1, MAX_INHERITANCES = (1 << ID_SHIFT) - 1 };
enum { MAX_PLACE = 32 }; /* in a queue; those further back are not counted in it */

/* Returns how many radii a walker is from the corner that it is heading for or has just reached, or
 * CORNER_REACH if that is less or has no bearing on its rank. */
static float way_to_corner(const qg_agent *a) {
    if (a->rank_lapses > 0 || a->link_turn != QG_TURN_NONE) return CORNER_REACH;
    /* One who has just come by a link or a passage must get clear of it. */
    if (a->rounding > 0 || a->is_in_transit) return 0;
    if (a->aim != QG_AIM_CORNER) return CORNER_REACH;
    return qg_minf(qg_length(qg_offset(a->place.at, a->target)) / a->radius, CORNER_REACH);
}

/* True if an agent's turn at a passage gives it right of way. One who will stay in a lane must not
 * keep others from getting out of it. Nor must one whose turn has got it nowhere. */
static bool has_passage_precedence(const qg_agent *a) {
    return a->passage_turn >= QG_TURN_GRANTED && a->home_ground != QG_GROUND_LANE &&
           a->rank_lapses == 0;
}

/* Returns 27 bits that order the agents of one class and priority. An older ticket goes first, but
 * a queue goes from its front. At a corner, or a passage's exit, the nearest goes first, or those
 * behind would press the first few into an arch across the opening. */
static uint32_t precedence(const qg_agent *a) {
    const uint32_t most = (1U << 26) - 1;
    /* Distances count in quarter radii, below the place in the queue. */
    if (a->queue_place > 0) {
        const float away = qg_length(qg_offset(a->place.at, a->target));
        return most - ((uint32_t)a->queue_place << 8) -
               (uint32_t)qg_minf(4 * away / a->radius, 255);
    }
    const uint32_t by_ticket = (most + 1) | (~a->ticket & most >> 1);
    if (a->link_turn == QG_TURN_GRANTED || a->is_backing_out || a->has_arrived) return by_ticket;
    if (!has_passage_precedence(a)) {
        const float away = way_to_corner(a);
        return away < CORNER_REACH ? 2 * most + 1 - (uint32_t)(2 * away) : by_ticket;
    }
    const float left = a->is_past_exit ? 0 : qg_length(qg_offset(a->place.at, a->passage.exit));
    return most - (uint32_t)qg_minf(4 * left / a->radius, 65535);
}

static uint64_t class_of(const qg_agent *a) {
    if (a->order == QG_ORDER_PLAYER || qg_agent_is_on_link(a)) return CLASS_FIXED;
    if (a->is_backing_out) return CLASS_HAS_TURN;
    if (a->defers) return CLASS_WAITING;
    const bool has_passage = a->passage_turn >= QG_TURN_GRANTED;
    if (a->queue_place == 0) {
        if (a->link_turn == QG_TURN_GRANTED || (a->is_leaving && a->rank_lapses == 0))
            return CLASS_HAS_TURN;
        if (has_passage) return has_passage_precedence(a) ? CLASS_HAS_TURN : CLASS_WALKING;
    }
    if (a->is_settled || (a->aim == QG_AIM_NONE && a->order != QG_ORDER_VELOCITY))
        return CLASS_SETTLED;
    return a->has_arrived || a->queue_place > 0 ? CLASS_WAITING : CLASS_WALKING;
}

uint64_t qg_agent_rank(const qg_agent *a) {
    /* Every claim lapses for one who gets nowhere by it, since the other may be cornered. */
    const uint64_t priority = a->rank_lapses > 1 ? 0 : a->priority;
    return class_of(a) << CLASS_SHIFT | priority << PRIORITY_SHIFT |
           (uint64_t)precedence(a) << PRECEDENCE_SHIFT | MAX_INHERITANCES;
}

/* Returns an agent's whole rank. The id makes it differ from every other. */
static uint64_t own_rank(const qg_surroundings *around) {
    return qg_agent_rank(around->agent) | (uint64_t)(~around->agent->id & ID_MASK) << ID_SHIFT;
}

/* True if the agent asks for room even of those who go its way. */
static bool insists(const qg_agent *a) {
    return a->stalled > (a->follows ? INSIST_IN_FILE : INSIST_AFTER) ||
           a->link_turn == QG_TURN_GRANTED;
}

static bool goes_the_same_way(qg_vec2 direction, const qg_body *other) {
    const float along = qg_dot(direction, other->push);
    return along * fabsf(along) > SAME_WAY * SAME_WAY * qg_dot(other->push, other->push);
}

void qg_find_neighbours(qg_surroundings *around) {
    const qg_agent *a = around->agent;
    const float gap = a->speed * REACTION_TIME + COMFORT * a->radius;
    around->neighbour_count = qg_bodies_near(&around->crowd->grid, &around->body, gap,
                                             around->neighbours, QG_MAX_NEIGHBOURS);
}

float qg_room_toward(const qg_agent *a, qg_vec2 direction, float most) {
    const qg_vec2 moved = qg_offset(a->walls_at, a->place.at);
    for (const qg_near_wall *wall = a->walls; wall < a->walls + a->wall_count; wall++) {
        const qg_vec2 start = qg_add_scaled(wall->from, moved, -1),
                      outward = qg_right_of(wall->along);
        const float away = qg_dot(start, outward), closing = qg_dot(direction, outward);
        if (closing <= 0 || away < -WALL_SKIN || closing * most <= away) continue;
        const float hit =
            away / closing * qg_dot(direction, wall->along) - qg_dot(start, wall->along);
        if (hit >= 0 && hit <= wall->length) most = qg_maxf(away / closing, 0);
    }
    return most;
}

/* ---- Anticipation ---- */

#define SETTLED_YIELD 0.2f /* of the horizon, that counts as free beyond one who has settled */
#define RETURN_YIELD 0.35f /* the same, for an agent on its way back to its own place */
#define WALKER_YIELD 0.3f  /* the same, beyond a walker of lower rank */
#define KEEP_RIGHT 0.25f   /* the cost of turning left among oncoming agents, in horizons */
#define STEADINESS 0.1f    /* the cost of changing its turn, in horizons */
#define STRAIGHTNESS 0.1f  /* the cost of any turn, in horizons */
#define RIGHT_BIAS 0.02f   /* the cost of turning left when nobody is oncoming, in horizons */
#define LEAST_HORIZON 4.0f /* radii that a heading is tried for, however slow the agent is */
#define SCAN_AHEAD 0.55f   /* horizons to the centre of the disc in which it looks for others */
#define SCAN_RADIUS 0.5f   /* horizons; that disc's radius */

enum { HEADINGS = 12 };
enum { CROWDED = 4 }; /* With this many neighbours, an agent looks no further. */

/* The cosines and sines of turns to the right by 0, 8, -8, 18, -18, 30, -30, 46, -46, 64, -64 and
 * 80 degrees. */
static const float heading_cos[HEADINGS] = {1,       0.9903f, 0.9903f, 0.9511f, 0.9511f, 0.8660f,
                                            0.8660f, 0.6947f, 0.6947f, 0.4384f, 0.4384f, 0.1736f};
static const float heading_sin[HEADINGS] = {0,     0.1392f, -0.1392f, 0.3090f, -0.3090f, 0.5f,
                                            -0.5f, 0.7193f, -0.7193f, 0.8988f, -0.8988f, 0.9848f};

/* Returns a vector's components along the agent's way, as x, and to the right of it, as z. */
static qg_vec2 in_own_frame(const qg_surroundings *around, qg_vec2 v) {
    return (qg_vec2){qg_dot(v, around->ahead), qg_dot(v, qg_right_of(around->ahead))};
}

/* A body as the headings are tried against it, in the agent's own frame. */
typedef struct obstacle {
    qg_vec2 offset, velocity; /* the velocity is a fraction of the agent's speed */
    float clearance;          /* the squared distance, less that at which they would touch */
} obstacle;

/* Returns how far the agent can walk along a heading before it meets the obstacle, or a huge
 * distance. It has no branches, so that a loop over the headings can use vector instructions. For
 * the same reason, neither it nor that loop calls qg_minf(), which may be such an instruction. */
static inline float free_distance(const obstacle *o, int heading) {
    const qg_vec2 relative = {heading_cos[heading] - o->velocity.x,
                              heading_sin[heading] - o->velocity.z};
    const float closing = qg_dot(relative, o->offset);
    const float discriminant = closing * closing - qg_dot(relative, relative) * o->clearance;
    const float misses = (qg_positive(-closing) + qg_positive(-discriminant)) * 1e20f;
    return o->clearance / (fabsf(closing) + sqrtf(fabsf(discriminant)) + 1e-9f) + misses;
}

static obstacle obstacle_of(const qg_surroundings *around, const qg_body *other) {
    const qg_agent *a = around->agent;
    const qg_vec2 offset = in_own_frame(around, qg_body_offset(&around->body, other));
    const float touch = a->radius + other->radius + COMFORT * a->radius;
    return (obstacle){offset, qg_scaled(in_own_frame(around, other->velocity), 1 / a->speed),
                      qg_maxf(qg_dot(offset, offset) - touch * touch, 0)};
}

static qg_vec2 heading_of(const qg_surroundings *around, qg_vec2 deviation) {
    return qg_add_scaled(qg_scaled(around->ahead, deviation.x), qg_right_of(around->ahead),
                         deviation.z);
}

/* Returns how near to the point on the horizon a heading leads, if it is free for that far. */
static inline float shortfall(int heading, float free, float horizon) {
    const float walked = qg_minf(free, horizon * heading_cos[heading]);
    return qg_length(
        (qg_vec2){horizon - walked * heading_cos[heading], walked * heading_sin[heading]});
}

/* Returns the first of the headings that cost least. */
static int cheapest(const float costs[HEADINGS]) {
    int best = 0;
    float least = costs[0];
    for (int k = 1; k < HEADINGS; k++) {
        best += (k - best) * (costs[k] < least);
        least = qg_minf(costs[k], least);
    }
    return best;
}

/* Finds the bodies to steer round. In a dense crowd, the nearest hide the rest. */
static uint32_t look_ahead(const qg_surroundings *around, float horizon, const qg_body **seen) {
    if (around->neighbour_count >= CROWDED) {
        for (uint32_t i = 0; i < around->neighbour_count; i++) seen[i] = around->neighbours[i];
        return around->neighbour_count;
    }
    qg_body probe = around->body;
    probe.x += (double)(around->direction.x * horizon * SCAN_AHEAD);
    probe.z += (double)(around->direction.z * horizon * SCAN_AHEAD);
    return qg_bodies_near(&around->crowd->grid, &probe, horizon * SCAN_RADIUS, seen,
                          QG_MAX_NEIGHBOURS);
}

/* Returns the share of the horizon that counts as free beyond a body, since it will make room. */
static float yield_of(const qg_surroundings *around, const qg_body *other) {
    const bool makes_room =
        other->rank < around->body.rank &&
        (insists(around->agent) || qg_dot(around->direction, other->heading) < SAME_WAY);
    if (!makes_room) return 0;
    if (!(other->flags & QG_BODY_SETTLED)) return WALKER_YIELD;
    /* One by a wall cannot step aside, and would only be driven along it. */
    if (other->flags & QG_BODY_BY_WALL) return 0;
    return around->agent->has_arrived ? RETURN_YIELD : SETTLED_YIELD;
}

void qg_choose_heading(const qg_surroundings *around) {
    qg_agent *a = around->agent;
    const qg_vec2 last = a->deviation;
    a->deviation = (qg_vec2){1, 0};
    if (around->speed <= 0 || a->link_turn == QG_TURN_GRANTED) return;
    const float far = qg_maxf(a->speed * HORIZON, LEAST_HORIZON * a->radius);
    const float horizon = qg_minf(far, around->distance + (a->aim == QG_AIM_CORNER) * a->radius);
    const qg_body *seen[QG_MAX_NEIGHBOURS];
    const uint32_t count = look_ahead(around, far, seen);
    obstacle obstacles[QG_MAX_NEIGHBOURS];
    float straight = horizon;
    for (uint32_t i = 0; i < count; i++) {
        obstacles[i] = obstacle_of(around, seen[i]);
        straight = qg_minf(straight, free_distance(&obstacles[i], 0));
    }
    if (straight >= horizon && a->bearing == 0) return;

    /* A body that will make room counts for less than one that will not. */
    float free[HEADINGS];
    bool meets_oncoming = false;
    for (int k = 0; k < HEADINGS; k++) free[k] = horizon;
    for (uint32_t i = 0; i < count; i++) {
        const float yield = yield_of(around, seen[i]), extra = yield * horizon;
        const obstacle o = obstacles[i];
        for (int k = 0; k < HEADINGS; k++) {
            const float distance = free_distance(&o, k) * (1 - yield) + extra;
            free[k] = free[k] < distance ? free[k] : distance;
        }
        meets_oncoming |= o.offset.x > 0 && qg_dot(seen[i]->heading, around->direction) < -SAME_WAY;
    }

    /* A heading costs the distance from where it leads to the point on the horizon. Turning left,
     * and turning away from the last choice, cost a little more. */
    const float keep_right = meets_oncoming ? KEEP_RIGHT : RIGHT_BIAS;
    float penalties[HEADINGS], costs[HEADINGS];
    for (int k = 0; k < HEADINGS; k++) {
        const float sine = heading_sin[k];
        penalties[k] = horizon * (STEADINESS * fabsf(sine - last.z) +
                                  keep_right * qg_positive(-sine) + STRAIGHTNESS * fabsf(sine));
        costs[k] = shortfall(k, free[k], horizon) + penalties[k];
    }
    /* Walls can only add to a cost, so they are tried for the cheapest heading, until that is one
     * for which they have been. The way itself is clear of them. */
    for (uint32_t tried = a->bearing == 0;;) {
        const int k = cheapest(costs);
        a->deviation = (qg_vec2){heading_cos[k], heading_sin[k]};
        if (tried >> k & 1) return;
        tried |= 1U << k;
        const float room = qg_room_toward(a, heading_of(around, a->deviation), free[k]);
        if (room == free[k]) return;
        costs[k] = shortfall(k, room, horizon) + penalties[k];
    }
}

/* ---- Contacts ---- */

#define SAME_SPOT 1e-4f /* cells; two who are nearer than this have no direction between them */

/* A neighbour, as seen from the agent. */
typedef struct contact {
    const qg_body *body;
    qg_vec2 toward; /* a unit vector */
    float gap;      /* negative if they overlap */
} contact;

static inline contact contact_with(const qg_surroundings *around, const qg_body *other) {
    const qg_vec2 offset = qg_body_offset(&around->body, other);
    const float distance = qg_length(offset);
    const float gap = distance - around->body.radius - other->radius;
    if (distance > SAME_SPOT) return (contact){other, qg_scaled(offset, 1 / distance), gap};
    /* Two bodies in one spot part along a line that both derive from their indices. */
    const uint32_t hash = qg_hash_u32(around->body.agent + other->agent);
    const qg_vec2 line = {(float)(hash & 255) - 127.5f, (float)(hash >> 8 & 255) - 127.5f};
    return (contact){other, qg_scaled(qg_unit(line), around->body.agent < other->agent ? 1 : -1),
                     gap};
}

/* ---- Queues and streams ---- */

#define CIRCLING_SINE 0.8f    /* of the angle at which it walks round a group */
#define BEARING_DISTANCE 4.5f /* radii from its target, within which it no longer bears right */
#define BEARING_ROOM 3.2f     /* radii to its right that it needs, to bear right in full */
#define BEARING_GAIN 2.0f     /* the sine of its bearing, over the share of speed lost */
#define BEARING_RATE 0.5f     /* the share of a change of bearing that one decision makes */
#define MAX_BEARING 0.97f     /* the sine of the widest angle at which it bears right */
#define LEAST_BEARING 0.03f   /* a sine; a smaller bearing counts as none */
#define QUEUE_REACH 1.8f      /* radii: the widest gap at which it stands in line behind another */

/* Returns the lesser of two places in a line, of which 0 means none. */
static uint8_t earlier_place(uint8_t own, uint8_t ahead) {
    const bool joins = ahead > 0 && ahead < MAX_PLACE && (own == 0 || ahead < own);
    return joins ? (uint8_t)(ahead + 1) : own;
}

void qg_watch_traffic(const qg_surroundings *around) {
    qg_agent *a = around->agent;
    uint8_t queue_place = 0, counterflow = 0;
    a->follows = a->is_in_link_queue = a->is_by_wall = false;
    for (uint32_t i = 0; i < a->wall_count && a->is_settled; i++)
        a->is_by_wall |= qg_room_toward(a, qg_right_of(a->walls[i].along), a->radius) < a->radius;
    for (uint32_t i = 0; i < around->neighbour_count; i++) {
        const qg_body *other = around->neighbours[i];
        const qg_vec2 offset = qg_body_offset(&around->body, other);
        const float ahead = qg_dot(offset, around->direction);
        if (ahead > 0 && other->kind == QG_BODY_WALKER &&
            qg_dot(other->heading, other->heading) > 0)
            a->line_stalled = qg_minf(a->line_stalled, other->line_stalled + QG_DECISION_TIME / 4);
        /* Only those within 60 degrees of its way count. */
        if (4 * ahead * fabsf(ahead) <= qg_dot(offset, offset) || other->flags & QG_BODY_SETTLED)
            continue;
        const float agreement = qg_dot(other->heading, around->direction);
        if (agreement < -ONCOMING && other->queue_place == 0) counterflow = 1;
        if (agreement <= SAME_WAY) continue;
        a->follows = true;
        counterflow = earlier_place(counterflow, other->counterflow);
        /* One whose turn it is at a passage does not stand behind those who wait for one. */
        const bool is_for_link = other->flags & QG_BODY_IN_LINK_QUEUE;
        if (other->queue_place == 0 || (a->passage_turn >= QG_TURN_GRANTED && !is_for_link) ||
            !qg_bodies_within(&around->body, other, QUEUE_REACH * a->radius))
            continue;
        queue_place = earlier_place(queue_place, other->queue_place);
        a->is_in_link_queue |= is_for_link;
    }
    a->queue_place = queue_place;
    a->counterflow = counterflow;
    /* The slower it goes in a stream that meets another, the more it bears right, as far as walls
     * allow. That turns a jam into two lanes, or into a roundabout. */
    float wanted = a->circling * CIRCLING_SINE;
    if (counterflow > 0 && a->passage_turn == QG_TURN_NONE && !a->has_arrived && a->speed > 0 &&
        around->distance > BEARING_DISTANCE * a->radius) {
        const float slowness = 1 - qg_maxf(qg_dot(a->velocity, around->direction), 0) / a->speed;
        const float room = BEARING_ROOM * a->radius;
        wanted = qg_minf(BEARING_GAIN * slowness, 1) *
                 qg_room_toward(a, qg_right_of(around->direction), room) / room;
    }
    a->bearing += (MAX_BEARING * wanted - a->bearing) * BEARING_RATE;
    if (fabsf(a->bearing) < LEAST_BEARING) a->bearing = 0;
}

/* ---- The limits on a velocity ---- */

#define CLOSING_TIME 0.16f      /* seconds: a gap is closed no faster than its width in this time */
#define MAX_TURN_COSINE 0.1736f /* of 80 degrees */
#define MAX_TURN_SINE 0.9848f
#define STANDING_PACE 0.03f /* of its speed, below which an agent may turn as it likes */
#define HANG_BACK 3.0f      /* times CLOSING_TIME, that one who follows another takes */
#define DEEP_IN_BODY 0.5f   /* radii of overlap, past which a body no longer holds an agent back */
#define DEEP_IN_RESERVED 0.1f /* the same, for reserved space */

enum { MAX_DEMANDS = 4, MAX_PLANES = QG_MAX_NEIGHBOURS + QG_MAX_NEAR_WALLS + MAX_DEMANDS };

typedef struct limits {
    qg_half_plane planes[MAX_PLANES];
    uint32_t count;
} limits;

/* Lets the agent approach each wall only as fast as it can still brake. */
static void limit_by_walls(const qg_surroundings *around, limits *l) {
    const qg_agent *a = around->agent;
    const qg_vec2 moved = qg_offset(a->walls_at, a->place.at);
    const float per_second = 1 / around->crowd->seconds;
    const float braking = 2 * a->acceleration, step = a->speed * around->crowd->seconds;
    const float range = qg_maxf(a->speed * a->speed / braking, step) + WALL_SKIN;
    for (const qg_near_wall *wall = a->walls; wall < a->walls + a->wall_count; wall++) {
        const qg_vec2 start = qg_add_scaled(wall->from, moved, -1);
        qg_vec2 toward = qg_right_of(wall->along);
        float away = qg_dot(start, toward);
        if (away > range || away < -WALL_SKIN) continue;
        const float foot = -qg_dot(start, wall->along);
        if (foot <= 0 || foot >= wall->length) {
            /* One of the wall's ends is nearest. From the very corner, no way is into it. */
            const qg_vec2 end = foot <= 0 ? start : qg_add_scaled(start, wall->along, wall->length);
            away = qg_length(end);
            if (away > range || away < WALL_SKIN / 4) continue;
            toward = qg_scaled(end, 1 / away);
        }
        const float room = qg_maxf(away - WALL_SKIN, 0);
        /* One that is about to take off does not brake for the edge. */
        const float most = a->link_turn == QG_TURN_GRANTED ? a->speed : sqrtf(braking * room);
        l->planes[l->count++] = (qg_half_plane){toward, qg_minf(most, room * per_second)};
    }
}

/* Lets the agent close half of each gap in this tick at most, and has it brake well before that.
 * Limits that cannot matter at `speed` are left out. So is that of a body which the agent is well
 * inside, or it could not get out of a heap of agents. So are those of the track that agent
 * `blocked` has reserved, who cannot go until this one has left it. */
static void limit_by_bodies(const qg_surroundings *around, const contact *contacts, float comfort,
                            float speed, uint32_t blocked, limits *l) {
    const float half_per_second = 0.5f / around->crowd->seconds, radius = around->agent->radius;
    const float deep[2] = {-DEEP_IN_BODY * radius, -DEEP_IN_RESERVED * radius};
    /* A stream that packs too tightly clogs a gate, so one that follows another hangs back. */
    const bool hangs_back = around->agent->follows && !around->agent->has_arrived;
    const float closing_rate = 1 / (hangs_back ? HANG_BACK * CLOSING_TIME : CLOSING_TIME);
    uint32_t count = l->count;
    for (uint32_t i = 0; i < around->neighbour_count; i++) {
        const contact *c = &contacts[i];
        const float receding = qg_positive(qg_dot(c->body->velocity, c->toward));
        const float gentle = receding + (c->gap - comfort) * closing_rate;
        const float most = qg_positive(qg_minf(gentle, c->gap * half_per_second));
        l->planes[count] = (qg_half_plane){c->toward, most};
        const bool is_reserved = c->body->kind == QG_BODY_RESERVED;
        count += (most < speed) & (c->gap >= deep[is_reserved]) &
                 !(is_reserved & (c->body->agent == blocked));
    }
    l->count = count;
}

/* A moving agent may not turn by more than 80 degrees in one tick. To go back, it must stop first,
 * which keeps a crowd from shaking. */
static bool turns_too_sharply(const qg_agent *a, qg_vec2 velocity) {
    const float before = qg_dot(a->velocity, a->velocity), along = qg_dot(a->velocity, velocity);
    return (before > a->speed * a->speed * (STANDING_PACE * STANDING_PACE)) &
           (along * fabsf(along) <
            (MAX_TURN_COSINE * MAX_TURN_COSINE) * before * qg_dot(velocity, velocity));
}

static void limit_turn(const qg_agent *a, limits *l) {
    const qg_vec2 ahead = qg_unit(a->velocity), back = qg_scaled(ahead, -MAX_TURN_SINE);
    l->planes[l->count++] =
        (qg_half_plane){qg_add_scaled(back, qg_right_of(ahead), MAX_TURN_COSINE), 0};
    l->planes[l->count++] =
        (qg_half_plane){qg_add_scaled(back, qg_right_of(ahead), -MAX_TURN_COSINE), 0};
}

/* ---- Right of way ---- */

#define GAP_TICKS 1.2f         /* ticks of its walk, which an agent wants as a gap in front of it */
#define ASIDE_SLACK 0.3f       /* radii that may be lacking on the side to which it steps */
#define LEAD_COSINE 0.15f      /* how far behind it another must be, for it to count as in front */
#define ASIDE_SHARE 0.5f       /* how fast an agent steps aside, over how fast it backs away */
#define GROUP_ASIDE_SHARE 0.2f /* the same, for one of its own group */
#define IGNORED_PACE 0.02f     /* of its speed: one who closes on it more slowly asks for no room */
#define ASKING_GAIN 10.0f      /* how steeply the speed that is asked may grow past that */
#define MAX_YIELD_PACE 0.9f    /* of its speed, that any one demand can ask */
#define DEAD_AHEAD_SINE 0.02f  /* within which it counts as right on another's line */
#define ALONG_WALL 50.0f       /* how far a way out runs along a wall, for each unit away from it */
#define BLOCKING_DEPTH 1.1f    /* times QG_TRACK_SLACK, from which it blocks a take-off */
#define UNSTICKING_TURN 0.05f  /* about the sine of a slight turn on the way out of an overlap */
#define LEAVING_PACE 0.25f     /* of its speed, at least, at which it leaves an overlap */

enum { DEMAND_TRIES = 3 }; /* A demand that cannot be met is halved, and tried this often in all. */

/* What those of higher rank ask of an agent in this tick. */
typedef struct yielding {
    qg_half_plane demands[MAX_DEMANDS]; /* each has it move away from one of them */
    uint32_t count;
    qg_vec2 aside; /* a velocity that takes it out of their way */
    uint64_t rank;
    bool is_in_reserved;
    uint32_t blocked; /* the agent whom it keeps from taking off, or QG_NONE */
} yielding;

/* Returns how fast the agent must move away from a neighbour to let that one go as it wants. */
static inline float room_asked(const qg_surroundings *around, const contact *c) {
    const qg_agent *a = around->agent;
    const float closing = -qg_dot(c->body->push, c->toward);
    /* The faster the other would go, the wider the gap that it needs in order to. */
    const float needed = COMFORT * a->radius + closing * around->crowd->seconds * GAP_TICKS;
    const float spare = (c->gap - needed) * (1 / REACTION_TIME);
    return qg_minf(closing - spare, ASKING_GAIN * (closing - IGNORED_PACE * a->speed));
}

static void demand(yielding *y, qg_vec2 toward, float speed, float max_speed) {
    if (y->count < MAX_DEMANDS)
        y->demands[y->count++] =
            (qg_half_plane){toward, -qg_minf(speed, MAX_YIELD_PACE * max_speed)};
}

/* Returns the direction in which to leave a neighbour's line: to the side that the agent is already
 * on, unless a wall leaves more room on the other. */
static qg_vec2 way_aside(const qg_surroundings *around, const contact *c) {
    const qg_agent *a = around->agent;
    const float touch = a->radius + c->body->radius;
    qg_vec2 side = qg_right_of(qg_unit(c->body->push));
    /* Dead ahead, it lets the other keep right. */
    if (qg_dot(c->toward, side) > -DEAD_AHEAD_SINE) side = qg_scaled(side, -1);
    const float off = -qg_dot(c->toward, side) * (touch + c->gap);
    const float lacking = touch - off - qg_room_toward(a, side, touch);
    if (lacking <= ASIDE_SLACK * a->radius) return side;
    const qg_vec2 other = qg_scaled(side, -1);
    return touch + off - qg_room_toward(a, other, 2 * touch) < lacking ? other : side;
}

/* Finds whom the agent must make room for, and the rank that it inherits from them. `pressing` has
 * a bit for each contact that outranks it and asks for room. */
static void give_way(const qg_surroundings *around, const contact *contacts, uint32_t pressing,
                     yielding *y) {
    const qg_agent *a = around->agent;
    const bool is_going = around->speed > 0 && a->queue_place == 0;
    uint32_t asking = 0;
    for (; pressing; pressing &= pressing - 1) {
        const uint32_t i = qg_lowest_bit(pressing);
        const qg_body *other = contacts[i].body;
        /* Of two who go the same way, the one in front takes the other's rank and walks on. Side by
         * side, they share the space until one is held up. */
        const bool same_way = is_going & goes_the_same_way(around->ahead, other);
        const bool leads = same_way & (qg_dot(around->ahead, contacts[i].toward) < -LEAD_COSINE);
        const bool is_heeded = (!same_way | leads | ((other->flags & QG_BODY_INSISTS) != 0)) &
                               ((other->rank & MAX_INHERITANCES) != 0);
        const uint64_t rank = (other->rank - 1) * is_heeded;
        y->rank = rank > y->rank ? rank : y->rank;
        asking |= (uint32_t)(is_heeded & !leads) << i;
    }
    for (; asking; asking &= asking - 1) {
        const contact *c = &contacts[qg_lowest_bit(asking)];
        if (c->body->rank <= y->rank) continue;
        const float speed = room_asked(around, c);
        demand(y, c->toward, speed, a->speed);
        /* A group that is joined by one of its own shifts along, and need not open a way. */
        const bool is_joined =
            a->has_arrived && a->home_key != QG_NONE && c->body->home_key == a->home_key;
        const float share = is_joined ? GROUP_ASIDE_SHARE : ASIDE_SHARE;
        y->aside = qg_add_scaled(y->aside, way_aside(around, c), speed * share);
    }
}

/* Returns how far the agent must walk in a unit direction to be clear of the contacts that have a
 * bit in `overlaps`. */
static float way_clear_of(const qg_agent *a, const contact *contacts, uint32_t overlaps,
                          qg_vec2 direction) {
    float way = 0;
    for (; overlaps; overlaps &= overlaps - 1) {
        const contact *c = &contacts[qg_lowest_bit(overlaps)];
        const float touch = a->radius + c->body->radius, distance = touch + c->gap;
        const float along = distance * qg_dot(direction, c->toward);
        way = qg_maxf(way, along + sqrtf(along * along + (touch - distance) * (touch + distance)));
    }
    return way;
}

/* Returns the direction in which to leave some overlaps. That is `straight` unless a wall is in the
 * way, and otherwise the shortest way out along a wall or away from one. */
static qg_vec2 way_out(const qg_agent *a, const contact *contacts, uint32_t overlaps,
                       qg_vec2 straight) {
    float least = way_clear_of(a, contacts, overlaps, straight);
    if (qg_room_toward(a, straight, least) == least) return straight;
    qg_vec2 best = straight;
    least = HUGE_VALF;
    for (const qg_near_wall *wall = a->walls; wall < a->walls + a->wall_count; wall++) {
        const qg_vec2 inward = qg_scaled(qg_right_of(wall->along), -1);
        for (int side = -1; side <= 1; side++) {
            const qg_vec2 direction =
                qg_unit(qg_add_scaled(inward, wall->along, ALONG_WALL * (float)side));
            const float way = way_clear_of(a, contacts, overlaps, direction);
            if (way >= least || qg_room_toward(a, direction, way) < way) continue;
            least = way;
            best = direction;
        }
    }
    return best;
}

/* Has the agent leave any reserved space that it is in, and any body that it overlaps. `overlaps`
 * has a bit for each such contact. */
static void leave_overlaps(const qg_agent *a, const contact *contacts, uint32_t overlaps,
                           yielding *y) {
    const qg_vec2 sideways = qg_right_of(contacts[qg_lowest_bit(overlaps)].toward);
    qg_vec2 into = {0, 0};
    float depth = 0;
    for (uint32_t left = overlaps; left; left &= left - 1) {
        const contact *c = &contacts[qg_lowest_bit(left)];
        into = qg_add_scaled(into, c->toward, -c->gap);
        depth = qg_maxf(depth, -c->gap);
        if (c->body->kind != QG_BODY_RESERVED) continue;
        y->is_in_reserved = true;
        if (c->body->flags & QG_BODY_PENDING &&
            -c->gap > BLOCKING_DEPTH * QG_TRACK_SLACK * c->body->radius)
            y->blocked = c->body->agent;
        if (c->body->rank > y->rank) y->rank = c->body->rank - 1;
    }
    /* The slight turn frees one that is pressed equally from two sides. */
    const qg_vec2 straight =
        qg_scaled(qg_unit(qg_add_scaled(into, sideways, UNSTICKING_TURN * depth)), -1);
    demand(y, qg_scaled(way_out(a, contacts, overlaps, straight), -1),
           depth / REACTION_TIME + a->speed * LEAVING_PACE, a->speed);
}

/* Returns the velocity nearest to `y->aside` that the walls allow, and that meets as much of the
 * demands as it can. */
static qg_vec2 make_room(const limits *walls, const yielding *y, float max_speed) {
    qg_half_plane planes[QG_MAX_NEAR_WALLS + MAX_DEMANDS];
    uint32_t count = walls->count;
    for (uint32_t i = 0; i < count; i++) planes[i] = walls->planes[i];
    qg_vec2 best = qg_nearest_allowed(planes, count, y->aside, max_speed);
    for (uint32_t i = 0; i < y->count; i++) {
        planes[count] = y->demands[i];
        for (int tries = 0; tries < DEMAND_TRIES; tries++) {
            if (qg_obey_half_plane(planes, count, y->aside, max_speed, &best)) {
                count++;
                break;
            }
            planes[count].limit = (planes[count].limit + qg_dot(best, planes[count].normal)) / 2;
        }
    }
    return best;
}

/* ---- One tick's velocity ---- */

#define LEAN_RATE 2.5f     /* of its displacement, that one who has settled makes up in a second */
#define LEAN_PACE 0.5f     /* of its speed, at most, at which it does that */
#define RECOIL_PACE 0.4f   /* of its speed, at which an agent steps back from one that it pins */
#define QUEUE_COMFORT 0.7f /* radii: the gap that agents keep in a queue */
#define LOOSE_GAP 1.3f     /* radii: the gap that they open once it has come to a stand */
#define LOOSEN_AFTER 3.0f  /* seconds without headway, after which it has */
#define LOOSE_REACH 1.15f  /* times LOOSE_GAP, within which it then stays behind another */
#define LOOSEN_PACE 0.5f   /* of its speed, at most, at which it backs away to open that gap */
#define TAKE_OFF_WEIGHT 2.0f /* of its link's direction, in backing from a take-off */
#define LEAN_SLACK2 0.01f    /* square radii by which it may be off its place and not lean */
#define OVERLAP_SLACK 0.02f  /* radii by which two bodies may overlap and not be made to part */
#define CLOSE_GAP 0.4f       /* radii: an agent with two others this near is hemmed in */
#define EDGING_REACH 1.6f /* radii from its place, within which one who returns only edges back */
#define EDGING_TIME 1.0f  /* seconds without headway, after which it asks for room after all */

/* Returns the velocity that the agent would like, before it gives way to anyone. */
static qg_vec2 own_wish(const qg_surroundings *around) {
    const qg_agent *a = around->agent;
    if (!a->is_settled) return qg_scaled(heading_of(around, a->deviation), around->speed);
    /* One that has settled on its own leans back toward its place. */
    const qg_vec2 back =
        qg_offset(a->place.at, qg_plan_distance(a->rest, a->home) < a->radius ? a->home : a->rest);
    const bool leans =
        a->rest_group == 0 && qg_dot(back, back) > a->radius * a->radius * LEAN_SLACK2;
    return leans ? qg_capped(qg_scaled(back, LEAN_RATE), a->speed * LEAN_PACE) : (qg_vec2){0, 0};
}

/* Returns the wish of one whose queue has come to a stand. It backs away from those ahead of it,
 * and so do those behind it in turn. A queue that stayed packed would leave no room to land in, and
 * no way out for those who come the other way. */
static qg_vec2 loosen_queue(const qg_surroundings *around, const contact *contacts, uint64_t rank,
                            qg_vec2 wish) {
    const qg_agent *a = around->agent;
    const float loose = LOOSE_GAP * a->radius;
    qg_vec2 back = {0, 0};
    if (a->link_turn == QG_TURN_REFUSED) {
        const float lacking = qg_positive(QG_LINK_WAIT * a->radius - around->distance);
        back = qg_scaled(qg_unit(qg_add_scaled(around->direction, a->beyond, TAKE_OFF_WEIGHT)),
                         -lacking);
    }
    for (const contact *c = contacts; c < contacts + around->neighbour_count; c++) {
        if (c->body->queue_place == 0 || c->body->rank < rank || c->gap > LOOSE_REACH * loose)
            continue;
        back = qg_add_scaled(back, c->toward, -qg_positive(loose - c->gap));
        wish = (qg_vec2){0, 0};
    }
    return qg_dot(back, back) > 0
               ? qg_capped(qg_scaled(back, 1 / REACTION_TIME), a->speed * LOOSEN_PACE)
               : wish;
}

/* True if the agent presses on one who is trying to give way. */
static bool pins_another(const qg_surroundings *around, const contact *contacts) {
    for (const contact *c = contacts; c < contacts + around->neighbour_count; c++)
        if (c->body->flags & QG_BODY_GIVES_WAY && c->gap < 2 * COMFORT * around->agent->radius &&
            qg_dot(c->toward, around->direction) > 0)
            return true;
    return false;
}

qg_steering qg_steer(const qg_surroundings *around) {
    const qg_agent *a = around->agent;
    const uint64_t rank = own_rank(around);
    const float touching[2] = {-OVERLAP_SLACK * a->radius, 0};
    contact contacts[QG_MAX_NEIGHBOURS];
    uint32_t pressing = 0, overlaps = 0, close = 0;
    for (uint32_t i = 0; i < around->neighbour_count; i++) {
        const contact c = contacts[i] = contact_with(around, around->neighbours[i]);
        pressing |= (uint32_t)((c.body->rank > rank) & (room_asked(around, &c) > 0)) << i;
        close += c.gap < CLOSE_GAP * a->radius;
        overlaps |= (uint32_t)(c.gap < touching[c.body->kind == QG_BODY_RESERVED]) << i;
    }

    /* Find what is asked of it: to leave overlaps, and to make room for higher ranks. */
    yielding y;
    y.count = 0;
    y.aside = (qg_vec2){0, 0};
    y.rank = rank;
    y.is_in_reserved = false;
    y.blocked = QG_NONE;
    if (overlaps) leave_overlaps(a, contacts, overlaps, &y);
    if (pressing) give_way(around, contacts, pressing, &y);

    /* One that queues or has settled asks for no room on its own account. Nor does one that
     * returns, if it is only edging back or looking for a new place in its group. */
    const bool is_edging_back =
        a->has_arrived && (a->circling != 0 || (around->distance < EDGING_REACH * a->radius &&
                                                a->stalled < EDGING_TIME));
    qg_vec2 wish = own_wish(around);
    if (a->queue_place > 0 && (a->stalled > LOOSEN_AFTER || a->failed_turns > 0))
        wish = loosen_queue(around, contacts, y.rank, wish);
    if (a->recoil > 0) wish = qg_scaled(around->direction, -RECOIL_PACE * a->speed);
    qg_steering result = {
        .push = a->queue_place > 0 || a->is_settled || is_edging_back ? (qg_vec2){0, 0} : wish,
        .rank = y.rank,
        .gives_way = y.count > 0,
        .inherits = y.rank != rank,
        .insists = y.count > 0 || insists(a),
        .is_hemmed_in = close >= 2,
        .pins_another = a->standing > 0 && pins_another(around, contacts),
        .trespasses = y.is_in_reserved};
    limits l;
    l.count = 0;
    limit_by_walls(around, &l);
    if (result.gives_way) {
        /* It asks of lower ranks only the room that it needs in order to give way, and keeps only
         * that part of its own wish which does not go against that. */
        result.push = make_room(&l, &y, a->speed);
        for (uint32_t i = 0; i < y.count; i++)
            wish = qg_add_scaled(wish, y.demands[i].normal,
                                 -qg_positive(qg_dot(wish, y.demands[i].normal)));
        const qg_vec2 away = qg_unit(result.push);
        wish = qg_add_scaled(wish, away, qg_positive(-qg_dot(wish, away)));
        wish = qg_capped(qg_add_scaled(result.push, wish, 1), a->speed);
    }

    /* Go toward the wish as far as acceleration allows, and then keep clear of walls and bodies. */
    const float change = a->acceleration * around->crowd->seconds;
    const qg_vec2 wanted = qg_add_scaled(wish, a->velocity, -1);
    const qg_vec2 target = qg_dot(wanted, wanted) <= change * change
                               ? wish
                               : qg_add_scaled(a->velocity, qg_unit(wanted), change);
    /* A queue stands loosely, so that those who come the other way can get through it. */
    const float comfort = a->queue_place > 0 && !result.gives_way ? QUEUE_COMFORT
                          : result.insists                        ? 0
                                                                  : COMFORT;
    limit_by_bodies(around, contacts, comfort * a->radius, qg_length(target), y.blocked, &l);
    result.velocity = qg_nearest_allowed(l.planes, l.count, target, a->speed);
    if (turns_too_sharply(a, result.velocity)) {
        limit_turn(a, &l);
        result.velocity = qg_nearest_allowed(l.planes, l.count, target, a->speed);
    }
    return result;
}
