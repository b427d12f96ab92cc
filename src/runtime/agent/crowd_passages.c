/* crowd_passages.c: gives a one-lane passage (a door, an alley, a plank) to one direction at a
 * time, as traffic lights do.
 *
 * Nothing is baked for this. Each agent looks a few steps along its corridor for a portal at which
 * two of its size could not pass. The passage runs on from there for as long as the polygons are
 * thin. The agent then asks for all its narrow portals at once, each in the direction in which it
 * will cross, and gets them unless someone holds one the other way. Once a direction has had its
 * turn for long enough, it gets no more while anyone waits at the other end.
 *
 * This only makes meetings in a passage rare. If two do meet there, rank decides who backs out
 * (crowd_avoid.c). */
#include "base/sort.h"
#include "runtime/agent/crowd_state.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/ray.h"

#define ONE_LANE 2.2f   /* radii: the width of mesh in which two cannot pass with ease */
#define LOOK_AHEAD 9.0f /* radii from a passage, at which an agent asks for its turn */
#define CLEAR_OF 3.0f   /* radii past a passage, at which it has left */
#define TURN_TIME 6.0   /* seconds after which a direction makes way for the other */
#define GIVE_UP 4.0f    /* seconds without headway, after which one outside gives its turn back */

/* ---- Finding a passage ---- */

typedef struct opening {
    qg_point middle;
    qg_vec2 across; /* from its right end to its left */
} opening;

/* Returns the first portal from polygon `index` of the corridor to the next, or one of no width if
 * a link joins them. */
static opening opening_after(const qg_map *map, const qg_route *route, uint32_t index) {
    const uint32_t *id = route->polygons.items + index;
    const qg_tile_instance *instance = qg_instance_of(map, id[0]);
    const qg_portal_span portals = qg_instance_portals(instance, id[0]);
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        if (p->to != id[1]) continue;
        const qg_point right = qg_tile_point(instance->tile, p->ax, p->az),
                       left = qg_tile_point(instance->tile, p->bx, p->bz);
        return (opening){qg_lerp(right, left, 0.5), qg_offset(right, left)};
    }
    return (opening){{0, 0, 0}, {0, 0}};
}

/* True if there is only one lane between the walls on either side of a portal. A short portal may
 * also lie in open ground, so rays measure the width, just inside polygon `before`. */
static bool is_narrow(qg_crowd_worker *worker, const qg_agent *a, uint32_t before, opening o) {
    const float lane = ONE_LANE * a->radius;
    if (qg_dot(o.across, o.across) >= lane * lane) return false;
    const qg_access *access = qg_agent_access(worker, a);
    const qg_vec2 across = qg_unit(o.across);
    const qg_place from = {qg_shifted(o.middle, qg_right_of(across), -0.02f), before};
    double width = 0;
    for (int side = -1; side <= 1 && width < 1; side += 2)
        width += qg_cast_ray(access, from, qg_shifted(from.at, across, (float)side * lane),
                             &worker->query->polygons)
                     .fraction;
    return width < 1;
}

/* True if a polygon's area is less than that of one lane of its length. */
static bool is_thin(const qg_map *map, const qg_agent *a, uint32_t id) {
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(map, id, corners);
    double area2 = 0, length2 = 0;
    for (uint32_t k = 1; k < count; k++) {
        area2 += qg_signed_area2(corners[0], corners[k - 1], corners[k]);
        for (uint32_t j = 0; j < k; j++)
            length2 = qg_fmax(length2, qg_plan_distance2(corners[j], corners[k]));
    }
    return area2 / 2 < sqrt(length2) * (double)(ONE_LANE * a->radius);
}

/* Fills in the passage that starts with the narrow portal after polygon `first`, and ends by
 * polygon `end`. If it has too many portals, later ones take the last entry in turn. */
static void trace_passage(qg_crowd_worker *worker, qg_agent *a, uint32_t first, uint32_t end) {
    const qg_map *map = worker->query->world->map;
    const qg_route *route = &a->follower->corridor.route;
    const uint32_t *ids = route->polygons.items;
    qg_passage *p = &a->passage;
    p->first = first;
    p->portal_count = 0;
    for (uint32_t i = first; i < end && (i == first || is_thin(map, a, ids[i])); i++) {
        const opening o = opening_after(map, route, i);
        if (i > first && !is_narrow(worker, a, ids[i], o)) continue;
        if (i == first) p->entry = o.middle;
        p->portal_count += p->portal_count < QG_MAX_PASSAGE_PORTALS;
        p->polygons[p->portal_count - 1][0] = ids[i];
        p->polygons[p->portal_count - 1][1] = ids[i + 1];
        p->exit = o.middle;
        p->searched = p->last = i + 1;
    }
}

/* Searches the corridor as far as the agent looks ahead, and returns true if it finds a passage. */
static bool find_passage(qg_crowd_worker *worker, qg_agent *a) {
    const qg_corridor *corridor = &a->follower->corridor;
    const qg_route *route = &corridor->route;
    const qg_route_crossing *link = qg_next_link_crossing(route, corridor->here.stretch);
    const uint32_t end = link ? link->last : route->polygons.count - 1;
    const double ahead = LOOK_AHEAD * a->radius;
    qg_passage *p = &a->passage;
    if (p->searched < corridor->here.index) p->searched = corridor->here.index;
    for (; p->searched < end; p->searched++) {
        const opening o = opening_after(worker->query->world->map, route, p->searched);
        const double reach = ahead + (double)qg_length(o.across) / 2;
        if (qg_plan_distance2(a->place.at, o.middle) > reach * reach) return false;
        if (!is_narrow(worker, a, route->polygons.items[p->searched], o)) continue;
        trace_passage(worker, a, p->searched, end);
        return true;
    }
    return false;
}

uint32_t qg_narrowest_portal_ahead(const qg_map *map, const qg_agent *a) {
    const qg_corridor *corridor = &a->follower->corridor;
    const uint32_t last = qg_route_stretch(&corridor->route, corridor->here.stretch).last;
    uint32_t narrowest = QG_NONE;
    float least = HUGE_VALF;
    for (uint32_t i = corridor->here.index; i < last; i++) {
        const opening o = opening_after(map, &corridor->route, i);
        const float width = qg_length(o.across);
        const float away = qg_length(qg_offset(a->place.at, o.middle)) - width / 2;
        if (narrowest != QG_NONE && away > LOOK_AHEAD * a->radius) break;
        if (width < least) narrowest = i;
        least = qg_minf(least, width);
    }
    return narrowest;
}

void qg_agent_watch_passages(const qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    qg_passage *p = &a->passage;
    const uint32_t here = a->follower->corridor.here.index;
    const qg_turn had = a->passage_turn;
    const bool is_known = had != QG_TURN_NONE && p->searched > 0;
    if (is_known && here < p->last) {
        if (here > p->first) a->passage_turn = QG_TURN_CROSSING;
        if (here <= p->first && had >= QG_TURN_GRANTED)
            a->passage_turn = a->stalled > GIVE_UP ? QG_TURN_WANTED : QG_TURN_GRANTED;
        if (a->passage_turn == QG_TURN_WANTED && had != QG_TURN_WANTED) p->since = crowd->now;
        return;
    }
    /* It has come out, or has a new corridor. It keeps its turn if that leads the same way. */
    const qg_point exit = p->exit;
    if (!find_passage(worker, a)) {
        const bool is_leaving = is_known && had >= QG_TURN_GRANTED &&
                                qg_plan_distance(a->place.at, exit) < CLEAR_OF * a->radius;
        a->passage_turn = is_leaving ? QG_TURN_CROSSING : QG_TURN_NONE;
    } else if (had == QG_TURN_NONE || qg_plan_distance2(exit, p->exit) > 0) {
        a->passage_turn = QG_TURN_WANTED;
        p->since = crowd->now;
    }
}

/* ---- Taking turns ---- */

/* The table has an entry for each portal and direction that someone holds or waits for. */
enum { HELD, AWAITED };

static uint32_t key_of(const uint32_t polygons[2], bool reversed, uint32_t use) {
    return (qg_hash_u32(polygons[reversed]) + polygons[!reversed]) << 2 | use;
}

/* Returns the greatest value that the table has for a portal of the passage, or QG_NONE. */
static uint32_t look_up(const qg_crowd *crowd, const qg_passage *p, bool reversed, uint32_t use) {
    uint32_t most = QG_NONE;
    for (uint32_t i = 0; i < p->portal_count; i++) {
        const uint32_t value =
            qg_hash_table_get(&crowd->table, key_of(p->polygons[i], reversed, use));
        if (value != QG_NONE && (most == QG_NONE || value > most)) most = value;
    }
    return most;
}

/* Enters an agent's portals in the table, with the milliseconds since its `since`. */
static bool enter(qg_crowd *crowd, const qg_passage *p, uint32_t use) {
    const uint32_t age = (uint32_t)qg_fmin((crowd->now - p->since) * 1000, 1e9);
    for (uint32_t i = 0; i < p->portal_count; i++) {
        const uint32_t key = key_of(p->polygons[i], false, use);
        const uint32_t known = qg_hash_table_get(&crowd->table, key);
        if ((known == QG_NONE || known < age) &&
            !qg_hash_table_set(&crowd->table, key, age, &crowd->memory))
            return false;
    }
    return true;
}

static bool is_waiting(const qg_agent *a) {
    return a->passage_turn == QG_TURN_WANTED || a->passage_turn == QG_TURN_REFUSED;
}

bool qg_crowd_grant_passages(qg_crowd *crowd) {
    qg_index_list *ids = &crowd->at_passages;
    qg_hash_table_clear(&crowd->table);
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < ids->count; i++) {
        const qg_agent *a = &crowd->agents[ids->items[i]];
        if (a->passage_turn == QG_TURN_NONE) continue;
        if (!enter(crowd, &a->passage, is_waiting(a) ? AWAITED : HELD)) return false;
        if (is_waiting(a)) ids->items[waiting++] = ids->items[i];
    }
    ids->count = waiting;
    if (!qg_crowd_sort_queue(crowd, ids, offsetof(qg_agent, passage.since))) return false;
    for (uint32_t i = 0; i < waiting; i++) {
        qg_agent *a = &crowd->agents[qg_key_index(crowd->queue.items[i])];
        qg_passage *p = &a->passage;
        const uint32_t turn_age = look_up(crowd, p, false, HELD);
        const bool turn_is_over = turn_age != QG_NONE && turn_age > TURN_TIME * 1000 &&
                                  look_up(crowd, p, true, AWAITED) != QG_NONE;
        a->passage_turn = QG_TURN_REFUSED;
        if (turn_is_over || look_up(crowd, p, true, HELD) != QG_NONE) continue;
        a->passage_turn = QG_TURN_GRANTED;
        a->stalled = 0;
        p->since = crowd->now - (turn_age == QG_NONE ? 0 : turn_age / 1000.0);
        if (!enter(crowd, p, HELD)) return false;
    }
    return true;
}
