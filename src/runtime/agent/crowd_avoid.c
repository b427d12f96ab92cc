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

#define REACTION_TIME 0.3f /* seconds over which a gap is closed, or room is made */
#define HORIZON 1.6f       /* seconds that a heading is tried for */
#define COMFORT 0.25f      /* radii: the gap that agents keep when they can */
#define WALL_SKIN 0.005f   /* cells that a walker keeps from the mesh's edge */
#define INSIST_AFTER 0.8f  /* seconds without headway */
#define SAME_WAY 0.5f      /* the cosine of the widest angle between two who go the same way */

/* ---- Rank ---- */

/* A rank is, from its top bits down: a class, the caller's priority, the age of the agent's ticket,
 * its id, and a count that falls by one each time the rank is inherited. */
enum { CLASS_SETTLED, CLASS_WAITING, CLASS_WALKING, CLASS_HAS_TURN, CLASS_FIXED };
enum { MAX_INHERITANCES = 63 };

uint64_t qg_agent_rank(const qg_agent *a) {
    uint64_t class = a->has_arrived || a->queue_place > 0 ? CLASS_WAITING : CLASS_WALKING;
    if (a->is_settled || (a->aim == QG_AIM_NONE && a->order != QG_ORDER_VELOCITY))
        class = CLASS_SETTLED;
    if (a->queue_place == 0 && qg_max(a->link_turn, a->passage_turn) >= QG_TURN_GRANTED)
        class = CLASS_HAS_TURN;
    if (a->order == QG_ORDER_PLAYER || qg_agent_is_on_link(a)) class = CLASS_FIXED;
    return class << 61 | (uint64_t)a->priority << 53 | (uint64_t)(~a->ticket & 0x7ffffff) << 26 |
           MAX_INHERITANCES;
}

/* Returns an agent's whole rank. The id makes it differ from every other. */
static uint64_t own_rank(const qg_surroundings *around) {
    return qg_agent_rank(around->agent) | (uint64_t)(~around->body.agent & 0xfffff) << 6;
}

static bool insists(const qg_agent *a) {
    return a->stalled > INSIST_AFTER || a->link_turn == QG_TURN_GRANTED;
}

static bool goes_the_same_way(qg_vec2 direction, const qg_body *other) {
    const float along = qg_dot(direction, other->push);
    return along > 0 && along * along > SAME_WAY * SAME_WAY * qg_dot(other->push, other->push);
}

void qg_find_neighbours(qg_surroundings *around) {
    const qg_agent *a = around->agent;
    const float gap = a->speed * REACTION_TIME + COMFORT * a->radius;
    around->neighbour_count = qg_bodies_near(&around->crowd->grid, &around->body, gap,
                                             around->neighbours, QG_MAX_NEIGHBOURS);
}

/* ---- Anticipation ---- */

enum { HEADINGS = 12, CROWDED = 4 };

/* The cosines and sines of turns to the right by 0, 8, -8, 18, -18, 30, -30, 46, -46, 64, -64 and
 * 80 degrees. */
static const float heading_cos[HEADINGS] = {1,       0.9903f, 0.9903f, 0.9511f, 0.9511f, 0.8660f,
                                            0.8660f, 0.6947f, 0.6947f, 0.4384f, 0.4384f, 0.1736f};
static const float heading_sin[HEADINGS] = {0,     0.1392f, -0.1392f, 0.3090f, -0.3090f, 0.5f,
                                            -0.5f, 0.7193f, -0.7193f, 0.8988f, -0.8988f, 0.9848f};

/* Returns a vector's components along the agent's way, as x, and to the right of it, as z. */
static qg_vec2 in_own_frame(const qg_surroundings *around, qg_vec2 v) {
    return (qg_vec2){qg_dot(v, around->direction), qg_dot(v, qg_right_of(around->direction))};
}

/* A body as the headings are tried against it, in the agent's own frame. */
typedef struct obstacle {
    qg_vec2 offset, velocity; /* the velocity is a fraction of the agent's speed */
    float clearance;          /* the squared distance, less that at which they would touch */
} obstacle;

/* Returns how far the agent can walk along a heading before it meets the obstacle, or a huge
 * distance. It has no branches, so that a loop over the headings can use vector instructions. */
static inline float free_distance(const obstacle *o, int heading) {
    const qg_vec2 relative = {heading_cos[heading] - o->velocity.x,
                              heading_sin[heading] - o->velocity.z};
    const float closing = qg_dot(relative, o->offset);
    const float discriminant = closing * closing - qg_dot(relative, relative) * o->clearance;
    const float misses = qg_minf(closing, discriminant) > 0 ? 0.0f : 1e9f;
    return o->clearance / (fabsf(closing) + sqrtf(fabsf(discriminant)) + 1e-9f) + misses;
}

static obstacle obstacle_of(const qg_surroundings *around, const qg_body *other) {
    const qg_agent *a = around->agent;
    const qg_vec2 offset = in_own_frame(around, qg_body_offset(&around->body, other));
    const float touch = a->radius + other->radius + COMFORT * a->radius;
    return (obstacle){offset, qg_scaled(in_own_frame(around, other->velocity), 1 / a->speed),
                      qg_maxf(qg_dot(offset, offset) - touch * touch, 0)};
}

/* Shortens the free distance of each heading that leads into a wall. The way itself is clear. */
static void stop_at_walls(const qg_surroundings *around, float *free) {
    const qg_agent *a = around->agent;
    const qg_vec2 moved = qg_offset(a->walls_at, a->place.at);
    for (const qg_near_wall *wall = a->walls; wall < a->walls + a->wall_count; wall++) {
        const qg_vec2 start = in_own_frame(around, qg_add_scaled(wall->from, moved, -1));
        const qg_vec2 along = in_own_frame(around, wall->along), outward = qg_right_of(along);
        const float away = qg_dot(start, outward);
        for (int k = 1; k < HEADINGS && away >= 0; k++) {
            const qg_vec2 heading = {heading_cos[k], heading_sin[k]};
            const float closing = qg_dot(heading, outward);
            if (closing * free[k] <= away) continue;
            const float hit = away / closing * qg_dot(heading, along) - qg_dot(start, along);
            if (hit >= 0 && hit <= wall->length) free[k] = away / closing;
        }
    }
}

/* Finds the bodies to steer round. In a dense crowd, the nearest hide the rest. */
static uint32_t look_ahead(const qg_surroundings *around, float horizon, const qg_body **seen) {
    if (around->neighbour_count >= CROWDED) {
        for (uint32_t i = 0; i < around->neighbour_count; i++) seen[i] = around->neighbours[i];
        return around->neighbour_count;
    }
    qg_body probe = around->body;
    probe.x += (double)(around->direction.x * horizon * 0.55f);
    probe.z += (double)(around->direction.z * horizon * 0.55f);
    return qg_bodies_near(&around->crowd->grid, &probe, horizon * 0.5f, seen, QG_MAX_NEIGHBOURS);
}

void qg_choose_heading(const qg_surroundings *around) {
    qg_agent *a = around->agent;
    const qg_vec2 last = a->deviation;
    a->deviation = (qg_vec2){1, 0};
    a->pace = 1;
    if (around->speed <= 0 || a->link_turn == QG_TURN_GRANTED) return;
    const float far = qg_maxf(a->speed * HORIZON, 4 * a->radius);
    const float horizon = qg_minf(far, around->distance + (a->aim == QG_AIM_CORNER) * a->radius);
    const qg_body *seen[QG_MAX_NEIGHBOURS];
    const uint32_t count = look_ahead(around, far, seen);
    obstacle obstacles[QG_MAX_NEIGHBOURS];
    float straight = horizon;
    for (uint32_t i = 0; i < count; i++) {
        obstacles[i] = obstacle_of(around, seen[i]);
        straight = qg_minf(straight, free_distance(&obstacles[i], 0));
    }
    if (straight >= horizon) return;

    /* A body that will make room counts for less than one that will not. */
    float free[HEADINGS];
    bool meets_oncoming = false;
    for (int k = 0; k < HEADINGS; k++) free[k] = horizon;
    for (uint32_t i = 0; i < count; i++) {
        const bool makes_room = seen[i]->rank < around->body.rank &&
                                (insists(a) || !goes_the_same_way(around->direction, seen[i]));
        const float yield = makes_room ? 0.3f : 0, extra = yield * horizon;
        const obstacle o = obstacles[i];
        for (int k = 0; k < HEADINGS; k++)
            free[k] = qg_minf(free[k], free_distance(&o, k) * (1 - yield) + extra);
        meets_oncoming |=
            o.offset.x > 0 && qg_dot(seen[i]->push, around->direction) < -a->speed / 4;
    }
    stop_at_walls(around, free);

    /* A heading costs the distance from where it leads to the point on the horizon. Turning left,
     * and turning away from the last choice, cost a little more. */
    const float keep_right = meets_oncoming ? 0.25f : 0.02f;
    float least = HUGE_VALF;
    for (int k = 0; k < HEADINGS; k++) {
        const float walked = qg_minf(free[k], horizon * heading_cos[k]);
        const float short_by =
            qg_length((qg_vec2){horizon - walked * heading_cos[k], walked * heading_sin[k]});
        const float cost = short_by + horizon * (0.08f * fabsf(heading_sin[k] - last.z) +
                                                 keep_right * qg_maxf(-heading_sin[k], 0) +
                                                 0.03f * fabsf(heading_sin[k]));
        if (cost >= least) continue;
        least = cost;
        a->deviation = (qg_vec2){heading_cos[k], heading_sin[k]};
        a->pace = qg_minf(qg_maxf(free[k] / (a->speed * REACTION_TIME), 0.4f), 1);
    }
}

/* ---- The limits on a velocity ---- */

enum { MAX_PLANES = 2 * QG_MAX_NEIGHBOURS + QG_MAX_NEAR_WALLS + 4 };

typedef struct limits {
    qg_half_plane planes[MAX_PLANES];
    uint32_t count;
} limits;

/* A neighbour, as seen from the agent. */
typedef struct contact {
    const qg_body *body;
    qg_vec2 toward; /* a unit vector */
    float gap;      /* negative if they overlap */
} contact;

static contact contact_with(const qg_surroundings *around, const qg_body *other) {
    const qg_vec2 offset = qg_body_offset(&around->body, other);
    const float distance = qg_length(offset);
    contact c = {other, {0, 0}, distance - around->body.radius - other->radius};
    if (distance > 1e-4f) {
        c.toward = qg_scaled(offset, 1 / distance);
    } else {
        /* Two bodies in one spot part along a line that both derive from their ids. */
        const uint32_t hash = qg_hash_u32(around->body.agent + other->agent);
        const qg_vec2 line = {(float)(hash & 255) - 127.5f, (float)(hash >> 8 & 255) - 127.5f};
        c.toward = qg_scaled(qg_unit(line), around->body.agent < other->agent ? 1 : -1);
    }
    return c;
}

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

/* Lets the agent close half of the gap in this tick at most, and has it brake well before that. */
static void limit_by_body(const qg_surroundings *around, const contact *c, float comfort,
                          limits *l) {
    const float receding = qg_maxf(qg_dot(c->body->velocity, c->toward), 0);
    const float gentle = receding + (c->gap - comfort) * (1.5f / REACTION_TIME);
    const float most = qg_maxf(qg_minf(gentle, c->gap * (0.5f / around->crowd->seconds)), 0);
    if (most < around->agent->speed) l->planes[l->count++] = (qg_half_plane){c->toward, most};
}

/* Keeps a moving agent from turning by more than 80 degrees in one tick. To go back, it must stop
 * first, which is what keeps a crowd from shaking. */
static void limit_turn(const qg_agent *a, limits *l) {
    if (qg_dot(a->velocity, a->velocity) <= a->speed * a->speed * (0.03f * 0.03f)) return;
    const qg_vec2 ahead = qg_unit(a->velocity), back = qg_scaled(ahead, -0.9848f);
    l->planes[l->count++] = (qg_half_plane){qg_add_scaled(back, qg_right_of(ahead), 0.1736f), 0};
    l->planes[l->count++] = (qg_half_plane){qg_add_scaled(back, qg_right_of(ahead), -0.1736f), 0};
}

/* Returns the velocity nearest to `target` within the limits, that meets as much of the `demands`
 * as it can. */
static qg_vec2 solve(limits *l, const limits *demands, qg_vec2 target, float max_speed) {
    qg_vec2 best = qg_capped(target, max_speed);
    /* Only rounding can make a limit fail, and standing still obeys them all. */
    for (uint32_t i = 0; i < l->count; i++)
        if (!qg_obey_half_plane(l->planes, i, target, max_speed, &best)) best = (qg_vec2){0, 0};
    for (uint32_t i = 0, count = l->count; i < demands->count; i++) {
        qg_half_plane *demand = &l->planes[count];
        *demand = demands->planes[i];
        for (int tries = 0; tries < 4; tries++) {
            if (qg_obey_half_plane(l->planes, count, target, max_speed, &best)) {
                count++;
                break;
            }
            demand->limit = (demand->limit + qg_dot(best, demand->normal)) / 2;
        }
    }
    return best;
}

/* ---- Right of way ---- */

/* What those of higher rank ask of an agent in this tick. */
typedef struct yielding {
    limits demands; /* each has it move away from one of them */
    qg_vec2 aside;  /* a velocity that takes it out of their way */
    uint64_t rank;
} yielding;

/* Returns how fast the agent must move away from a neighbour to let that one go as it wants. */
static float room_asked(const qg_surroundings *around, const contact *c) {
    const float closing = -qg_dot(c->body->push, c->toward);
    const float spare = (c->gap - COMFORT * around->agent->radius) * (1 / REACTION_TIME);
    return closing > 0.02f * around->agent->speed ? closing - spare : 0;
}

static void demand(yielding *y, qg_vec2 toward, float speed, float max_speed) {
    y->demands.planes[y->demands.count++] =
        (qg_half_plane){toward, -qg_minf(speed, 0.9f * max_speed)};
}

/* Finds whom the agent must make room for, and the rank that it inherits from them. */
static void give_way(const qg_surroundings *around, const contact *contacts, uint32_t count,
                     yielding *y) {
    const qg_agent *a = around->agent;
    const uint64_t own = y->rank;
    const bool is_going = around->speed > 0 && a->queue_place == 0;
    uint32_t asking = 0; /* a bit for each contact */
    for (uint32_t i = 0; i < count; i++) {
        const qg_body *other = contacts[i].body;
        if (other->rank <= own || !(other->rank & MAX_INHERITANCES) ||
            room_asked(around, &contacts[i]) <= 0)
            continue;
        /* Of two who go the same way, the one in front takes the other's rank and walks on. Side by
         * side, they share the space until one is held up. */
        const bool same_way = is_going && goes_the_same_way(around->direction, other);
        const bool leads = same_way && qg_dot(around->direction, contacts[i].toward) < -0.3f;
        if (same_way && !leads && !(other->flags & QG_BODY_INSISTS)) continue;
        if (other->rank - 1 > y->rank) y->rank = other->rank - 1;
        asking |= (uint32_t)!leads << i;
    }
    for (; asking; asking &= asking - 1) {
        const contact *c = &contacts[qg_lowest_bit(asking)];
        if (c->body->rank <= y->rank) continue;
        const float speed = room_asked(around, c);
        demand(y, c->toward, speed, a->speed);
        /* It steps to the side that it is already on, or else lets the other keep right. */
        const qg_vec2 right = qg_right_of(qg_unit(c->body->push));
        y->aside =
            qg_add_scaled(y->aside, right, qg_dot(c->toward, right) < -0.02f ? speed : -speed);
    }
    y->aside = qg_capped(y->aside, a->speed);
}

/* Has the agent leave any reserved space that it is in, and any body that it overlaps. */
static void leave_overlaps(const qg_surroundings *around, const contact *contacts, uint32_t count,
                           yielding *y) {
    const qg_agent *a = around->agent;
    qg_vec2 into = {0, 0};
    float depth = 0;
    for (uint32_t i = 0; i < count; i++) {
        const contact *c = &contacts[i];
        const bool is_reserved = c->body->kind == QG_BODY_RESERVED;
        if (c->gap >= (is_reserved ? 0 : -0.02f * a->radius)) continue;
        into = qg_add_scaled(into, c->toward, -c->gap);
        depth = qg_maxf(depth, -c->gap);
        if (is_reserved && c->body->rank - 1 > y->rank) y->rank = c->body->rank - 1;
    }
    if (depth == 0) return;
    /* The slight turn frees one that is pressed equally from two sides. */
    const qg_vec2 tilt = qg_scaled(qg_right_of(contacts[0].toward), 0.05f * depth);
    demand(y, qg_unit(qg_add_scaled(tilt, into, 1)), depth / REACTION_TIME + a->speed / 4,
           a->speed);
}

/* Puts the agent in the queue if the one just ahead of it waits to go the same way. */
static void join_queue(const qg_surroundings *around, const contact *contacts, uint32_t count) {
    qg_agent *a = around->agent;
    a->queue_place = a->link_turn == QG_TURN_REFUSED || a->passage_turn == QG_TURN_REFUSED;
    if (a->queue_place > 0 || qg_max(a->link_turn, a->passage_turn) >= QG_TURN_GRANTED) return;
    for (const contact *c = contacts; c < contacts + count; c++) {
        const uint8_t place = c->body->queue_place;
        if (place == 0 || place >= MAX_INHERITANCES || c->gap > a->radius ||
            qg_dot(c->toward, around->direction) < SAME_WAY ||
            !goes_the_same_way(around->direction, c->body))
            continue;
        if (a->queue_place == 0 || place < a->queue_place) a->queue_place = (uint8_t)(place + 1);
    }
}

/* ---- One tick's velocity ---- */

/* True if the agent need not keep its distance from a body, as it is already well inside it. It
 * could not otherwise get out from between two cylinders of a track, or from a heap of agents. */
static bool is_inside(const qg_agent *a, const contact *c) {
    return c->gap < (c->body->kind == QG_BODY_RESERVED ? -0.1f : -0.5f) * a->radius;
}

qg_steering qg_steer(const qg_surroundings *around) {
    const qg_agent *a = around->agent;
    const float change = a->acceleration * around->crowd->seconds;
    const uint32_t count = around->neighbour_count;
    contact contacts[QG_MAX_NEIGHBOURS];
    for (uint32_t i = 0; i < count; i++) contacts[i] = contact_with(around, around->neighbours[i]);
    join_queue(around, contacts, count);

    const qg_vec2 heading = qg_add_scaled(qg_scaled(around->direction, a->deviation.x),
                                          qg_right_of(around->direction), a->deviation.z);
    qg_vec2 wish = qg_scaled(heading, qg_minf(around->speed, a->speed * a->pace));
    yielding y;
    y.demands.count = 0;
    y.aside = (qg_vec2){0, 0};
    y.rank = own_rank(around);
    leave_overlaps(around, contacts, count, &y);
    give_way(around, contacts, count, &y);
    qg_steering result = {.rank = y.rank, .gives_way = y.demands.count > 0};
    result.insists = result.gives_way || insists(a);
    /* One that queues shows which way it is going, and asks for no room. */
    result.push = a->queue_place > 0 ? qg_scaled(around->direction, 0.01f * a->speed) : wish;

    limits l;
    l.count = 0;
    limit_by_walls(around, &l);
    const float comfort = result.insists ? 0 : COMFORT * a->radius;
    for (const contact *c = contacts; c < contacts + count; c++)
        if (c->body->rank > y.rank && !is_inside(a, c)) limit_by_body(around, c, comfort, &l);
    if (result.gives_way) {
        /* It asks of lower ranks only the room that it needs in order to give way. */
        result.push = solve(&l, &y.demands, y.aside, a->speed);
        wish = qg_add_scaled(y.aside, wish, 0.5f);
        for (qg_half_plane *d = y.demands.planes; d < y.demands.planes + y.demands.count; d++)
            d->limit = qg_maxf(d->limit, qg_dot(a->velocity, d->normal) - change);
    }
    for (const contact *c = contacts; c < contacts + count; c++)
        if (c->body->rank <= y.rank && !is_inside(a, c)) limit_by_body(around, c, comfort, &l);
    const qg_vec2 target =
        qg_add_scaled(a->velocity, qg_capped(qg_add_scaled(wish, a->velocity, -1), change), 1);
    if (l.count > 0 || result.gives_way || qg_dot(target, a->velocity) <= 0) limit_turn(a, &l);
    result.velocity = solve(&l, &y.demands, target, a->speed);
    return result;
}
