/* crowd_passages.c: gives a one-lane passage (a door, an alley, a plank) to one direction at a
 * time, as traffic lights do.
 *
 * Nothing is baked for this. Each agent looks a few steps along its corridor for a portal at which
 * two of its size could not pass. The passage runs on from there for as long as the polygons are
 * thin. The agent then asks for all its narrow portals at once, each in the direction in which it
 * will cross, and gets them unless someone holds one the other way. Once a direction has had its
 * turn for long enough, it gets no more while anyone waits at the other end.
 *
 * Stepping stones, which are links with no room to pass between them, are a passage too. Their
 * turns are given with those of links (crowd_links.c), by the islands that each link joins.
 *
 * This only makes meetings in a passage rare. If two do meet there, rank decides who backs out
 * (crowd_avoid.c). */
#include "base/sort.h"
#include "runtime/agent/crowd_state.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/ray.h"

#define BOTTLENECK 10.0f  /* radii: the widest floor that an agent seeks a way round */
#define LOOK_AHEAD 8.0f   /* radii from a passage, at which an agent asks for its turn */
#define CLEAR_OF 3.0f     /* radii past a passage, at which it has left */
#define TURN_TIME 6.0     /* seconds after which a direction makes way for the other */
#define PRESSED_TIME 2.0f /* seconds for which one who waits in a lane lets others press on it */
#define GIVE_UP 15.0f     /* seconds without headway, after which one outside gives its turn back */

#define ROOM_TO_MOVE 24.0 /* square radii of a small island, for each agent on it */

enum { MAX_LANE_POLYGONS = 64, MAX_ISLAND_CAPACITY = 8, DIRECTIONS = 16 };

/* ---- Finding a passage ---- */

static qg_opening opening_of(const qg_tile_instance *instance, const qg_portal *p) {
    const qg_point right = qg_tile_point(instance->tile, p->ax, p->az),
                   left = qg_tile_point(instance->tile, p->bx, p->bz);
    return (qg_opening){qg_lerp(right, left, 0.5), qg_offset(right, left)};
}

qg_opening qg_opening_after(const qg_map *map, const qg_route *route, uint32_t index) {
    const uint32_t *id = route->polygons.items + index;
    const qg_tile_instance *instance = qg_instance_of(map, id[0]);
    const qg_portal_span portals = qg_instance_portals(instance, id[0]);
    for (const qg_portal *p = portals.first; p < portals.end; p++)
        if (p->to == id[1]) return opening_of(instance, p);
    return (qg_opening){{0, 0, 0}, {0, 0}};
}

/* Returns a circle that spans the floor at a portal from wall to wall, or one of infinite radius if
 * that is `most` wide or more. A short portal may also lie in open ground, so rays measure the
 * width, just inside polygon `before`. */
static qg_circle span_at(qg_crowd_worker *worker, const qg_agent *a, uint32_t before, qg_opening o,
                         float most) {
    const qg_circle wide = {o.middle, HUGE_VAL};
    if (qg_dot(o.across, o.across) >= most * most) return wide;
    const qg_access *access = qg_agent_access(worker, a);
    const qg_vec2 across = qg_unit(o.across);
    const qg_place from = {qg_shifted(o.middle, qg_right_of(across), -0.02f), before};
    qg_point ends[2];
    for (int side = 0; side < 2; side++) {
        const qg_ray_end end =
            qg_cast_ray(access, from, qg_shifted(from.at, across, side ? most : -most),
                        &worker->query->polygons);
        if (!end.blocked) return wide;
        ends[side] = end.place.at;
    }
    const double width = qg_plan_distance(ends[0], ends[1]);
    return width < (double)most ? (qg_circle){qg_lerp(ends[0], ends[1], 0.5), width / 2} : wide;
}

static bool is_narrow(qg_crowd_worker *worker, const qg_agent *a, uint32_t before, qg_opening o) {
    return span_at(worker, a, before, o, QG_ONE_LANE * a->radius).radius < HUGE_VAL;
}

/* Returns a polygon's area, and sets `*length` to the distance between its farthest corners. */
static double area_of(const qg_map *map, uint32_t id, double *length) {
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(map, id, corners);
    double area2 = 0, length2 = 0;
    for (uint32_t k = 1; k < count; k++) {
        area2 += qg_signed_area2(corners[0], corners[k - 1], corners[k]);
        for (uint32_t j = 0; j < k; j++)
            length2 = qg_fmax(length2, qg_plan_distance2(corners[j], corners[k]));
    }
    *length = sqrt(length2);
    return area2 / 2;
}

bool qg_is_thin(const qg_map *map, const qg_agent *a, uint32_t id) {
    double length;
    const double area = area_of(map, id, &length);
    return area < length * (double)(QG_ONE_LANE * a->radius);
}

/* True if a lane starts at opening `o`, after polygon `index` of the corridor. The mouth of a lane
 * is often wider than the rest, so the width is also tried a little way into a thin polygon. */
static bool starts_lane(qg_crowd_worker *worker, const qg_agent *a, uint32_t index, uint32_t end,
                        qg_opening o) {
    const qg_map *map = worker->query->world->map;
    const qg_route *route = &a->follower->corridor.route;
    const uint32_t *id = route->polygons.items + index;
    if (is_narrow(worker, a, id[0], o)) return true;
    const float widest = BOTTLENECK * a->radius;
    if (index + 1 == end || qg_dot(o.across, o.across) > widest * widest ||
        !qg_is_thin(map, a, id[1]))
        return false;
    const qg_vec2 way = qg_offset(o.middle, qg_opening_after(map, route, index + 1).middle);
    const qg_opening inside = {qg_shifted(o.middle, qg_capped(way, 8 * a->radius), 0.5f),
                               qg_right_of(qg_unit(way))};
    return is_narrow(worker, a, id[1], inside);
}

bool qg_is_in_lane(const qg_agent *a, qg_vec2 direction) {
    const float lane = QG_ONE_LANE * a->radius;
    const qg_vec2 right = qg_right_of(direction);
    return a->wall_count >= 2 &&
           qg_room_toward(a, right, lane) + qg_room_toward(a, qg_scaled(right, -1), lane) < lane;
}

/* Returns a name for a portal, whose lowest bits are the direction in which it is crossed. The rest
 * comes from the middle of the lane, since a seam may split one lane into two rows of polygons. */
static uint32_t name_of(const qg_agent *a, qg_point middle, qg_vec2 across) {
    /* The odd offsets keep walls that lie along the axes away from the points of rounding. */
    const double coordinates[] = {middle.x / 4, middle.y / (double)a->height, middle.z / 4};
    uint32_t hash = 0;
    for (int i = 0; i < 3; i++)
        hash = qg_hash_u32(hash + (uint32_t)qg_round(coordinates[i] + 0.137));
    /* This grows from 0 to 4 as the direction goes round a circle, without trigonometry. */
    const float cosine = across.x / (fabsf(across.x) + fabsf(across.z) + 1e-9f);
    const float angle = across.z >= 0 ? 1 - cosine : 3 + cosine;
    return hash * DIRECTIONS + (uint32_t)(angle * DIRECTIONS / 4) % DIRECTIONS;
}

/* Fills in the passage that starts with the portal after polygon `first`, and ends by polygon
 * `end`. If it has too many portals, later ones take the last entry in turn. */
static void trace_passage(qg_crowd_worker *worker, qg_agent *a, uint32_t first, uint32_t end) {
    const qg_map *map = worker->query->world->map;
    const qg_route *route = &a->follower->corridor.route;
    const uint32_t *ids = route->polygons.items;
    qg_passage *p = &a->passage;
    p->first = first;
    p->portal_count = 0;
    a->is_past_exit = false;
    bool was_narrow = true;
    for (uint32_t i = first; i < end && (i == first || qg_is_thin(map, a, ids[i])); i++) {
        const qg_opening o = qg_opening_after(map, route, i);
        qg_circle span = span_at(worker, a, ids[i], o, QG_ONE_LANE * a->radius);
        /* A wide portal counts if it ends a lane, since others enter the lane by it. */
        const bool is_narrow_here = span.radius < HUGE_VAL, counts = is_narrow_here || was_narrow;
        was_narrow = is_narrow_here || i == first;
        if (!counts) continue;
        if (i == first) p->entry = o.middle;
        p->portal_count += p->portal_count < QG_MAX_PASSAGE_PORTALS;
        span.centre.y = qg_surface_height(map, ids[i], o.middle);
        p->portals[p->portal_count - 1] = name_of(a, span.centre, o.across);
        p->exit = o.middle;
        p->exit.y = span.centre.y;
        p->searched = p->last = i + 1;
    }
}

/* Returns true, and traces the passage, if a lane that leads to the distant opening `o` starts
 * within the distance that the agent looks ahead. One long polygon may reach from open ground far
 * into it. */
static bool find_long_lane(qg_crowd_worker *worker, qg_agent *a, qg_opening o, uint32_t end) {
    const qg_map *map = worker->query->world->map;
    const uint32_t index = a->passage.searched,
                   id = a->follower->corridor.route.polygons.items[index];
    const float lane = QG_ONE_LANE * a->radius;
    if (qg_dot(o.across, o.across) >= lane * lane) return false;
    const qg_vec2 way = qg_unit(qg_offset(a->place.at, o.middle));
    /* Step back toward the agent, to find where the lane begins. */
    bool is_found = false;
    qg_point entry = a->place.at;
    for (int radii = (int)LOOK_AHEAD; radii >= 0; radii -= 2) {
        const qg_point ahead = qg_shifted(a->place.at, way, (float)radii * a->radius);
        const qg_point nearest = qg_surface_closest_in_plan(map, id, ahead);
        const qg_point inside =
            qg_shifted(nearest, qg_unit(qg_offset(nearest, o.middle)), a->radius);
        if (qg_plan_distance(nearest, ahead) > (double)lane ||
            !is_narrow(worker, a, id, (qg_opening){inside, qg_unit(o.across)}))
            break;
        entry = nearest;
        is_found = true;
    }
    if (!is_found) return false;
    trace_passage(worker, a, index, end);
    a->passage.entry = entry;
    return true;
}

/* Searches the corridor as far as the agent looks ahead, and returns true if it finds a passage. */
static bool find_passage(qg_crowd_worker *worker, qg_agent *a, bool is_in_lane) {
    const qg_corridor *corridor = &a->follower->corridor;
    const qg_route *route = &corridor->route;
    const qg_route_crossing *link = qg_next_link_crossing(route, corridor->here.stretch);
    const uint32_t end = link ? link->last : route->polygons.count - 1;
    const double ahead = LOOK_AHEAD * a->radius;
    qg_passage *p = &a->passage;
    if (p->searched < corridor->here.index) p->searched = corridor->here.index;
    for (; p->searched < end; p->searched++) {
        const qg_map *map = worker->query->world->map;
        const qg_opening o = qg_opening_after(map, route, p->searched);
        const double reach = ahead + (double)qg_length(o.across) / 2;
        const bool leaves_lane = is_in_lane && p->searched == corridor->here.index;
        if (!leaves_lane && qg_plan_distance2(a->place.at, o.middle) > reach * reach)
            return find_long_lane(worker, a, o, end);
        if (!(leaves_lane && qg_is_thin(map, a, route->polygons.items[p->searched])) &&
            !starts_lane(worker, a, p->searched, end, o))
            continue;
        trace_passage(worker, a, p->searched, end);
        return true;
    }
    return false;
}

uint32_t qg_bottleneck_ahead(qg_crowd_worker *worker, const qg_agent *a, qg_circle *bottleneck) {
    const qg_corridor *corridor = &a->follower->corridor;
    const qg_map *map = worker->query->world->map;
    const uint32_t *ids = corridor->route.polygons.items;
    const uint32_t last = qg_route_stretch(&corridor->route, corridor->here.stretch).last;
    uint32_t narrowest = QG_NONE;
    *bottleneck = (qg_circle){{0, 0, 0}, HUGE_VAL};
    for (uint32_t i = corridor->here.index; i < last; i++) {
        const qg_opening o = qg_opening_after(map, &corridor->route, i);
        const qg_circle span = span_at(worker, a, ids[i], o, BOTTLENECK * a->radius);
        if (span.radius < bottleneck->radius) {
            *bottleneck = span;
            bottleneck->centre.y = qg_surface_height(map, ids[i], o.middle);
            narrowest = i;
        }
        const float away = qg_length(qg_offset(a->place.at, o.middle)) - qg_length(o.across) / 2;
        if (away > LOOK_AHEAD * a->radius) break;
    }
    return narrowest;
}

/* Returns how many can move about on the island of polygon `id`, or 0 if that is many. */
static uint32_t island_capacity(qg_crowd_worker *worker, const qg_agent *a, uint32_t id) {
    const qg_access *access = qg_agent_access(worker, a);
    qg_sparse_set *seen = &worker->query->polygons;
    double agents = 1;
    qg_sparse_set_restart(seen, id);
    for (uint32_t i = 0; i < seen->count; i++) {
        double length;
        agents += area_of(access->map, seen->items[i], &length) /
                  (ROOM_TO_MOVE * (double)(a->radius * a->radius));
        if (agents >= MAX_ISLAND_CAPACITY || i == MAX_LANE_POLYGONS) return 0;
        qg_flood_portals(access, seen->items[i], (qg_circle){a->place.at, HUGE_VAL}, seen);
    }
    return (uint32_t)agents;
}

void qg_agent_find_stones(qg_crowd_worker *worker, qg_agent *a) {
    const qg_map *map = worker->query->world->map;
    const qg_route *route = &a->follower->corridor.route;
    const uint32_t *ids = route->polygons.items;
    const qg_route_crossing *link = qg_crossing_after(route, a->corner.cursor.stretch);
    qg_stones *stones = &a->stones;
    stones->count = 0;
    stones->capacity = island_capacity(worker, a, ids[link->last + 1]);
    stones->is_on_small_island = island_capacity(worker, a, a->place.id) > 0;
    stones->lands_in_lane = qg_is_thin(map, a, ids[link->last + 1]);
    for (bool goes_on = true; goes_on && stones->count < QG_MAX_STONE_LINKS;) {
        stones->islands[stones->count][0] = qg_island_of(map, ids[link->last]);
        stones->islands[stones->count++][1] = qg_island_of(map, ids[link->last + 1]);
        const qg_route_crossing *next =
            qg_next_link_crossing(route, (uint32_t)(link - route->crossings.items) + 1);
        goes_on = next != NULL;
        for (uint32_t i = link->last + 1; goes_on && i <= next->last; i++)
            goes_on = qg_is_thin(map, a, ids[i]);
        link = next;
    }
    if (stones->count == 1 && !a->is_on_stone) stones->count = 0;
}

/* Adds the portals of the lane that an agent is still in to its next passage, as far as they fit.
 * Those at the other end know the lane by them. */
static void hold_also(qg_passage *p, const qg_passage *before) {
    for (uint32_t i = 0; i < before->portal_count && p->portal_count < QG_MAX_PASSAGE_PORTALS; i++)
        p->portals[p->portal_count++] = before->portals[i];
}

/* Brings an agent's turn up to date, at a passage that it has not yet left. */
static void update_turn(const qg_crowd *crowd, qg_agent *a, bool is_in_lane) {
    const qg_turn had = a->passage_turn;
    const bool is_past_mouth = a->follower->corridor.here.index > a->passage.first;
    if (had == QG_TURN_REFUSED ? is_past_mouth && is_in_lane : is_past_mouth || is_in_lane)
        a->passage_turn = QG_TURN_CROSSING;
    else if (had >= QG_TURN_GRANTED)
        a->passage_turn = a->stalled > GIVE_UP ? QG_TURN_WANTED : QG_TURN_GRANTED;
    if (a->passage_turn == QG_TURN_WANTED && had != QG_TURN_WANTED) a->passage.since = crowd->now;
}

/* Keeps the agent's passage and turn in step with its corridor. */
static void follow_passages(const qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    qg_passage *p = &a->passage;
    const uint32_t here = a->follower->corridor.here.index;
    const qg_turn had = a->passage_turn;
    if (a->is_on_stone) a->is_on_stone = qg_is_thin(worker->query->world->map, a, a->place.id);
    const bool is_known = had != QG_TURN_NONE && p->searched > 0;
    /* One that finds itself in a lane goes on, unless it was already waiting at its mouth. */
    const qg_vec2 way = qg_unit(qg_offset(a->place.at, a->target));
    const bool is_in_lane = qg_is_in_lane(a, way);
    a->is_in_lane = is_in_lane || (a->aim == QG_AIM_TAKE_OFF && qg_is_in_lane(a, qg_right_of(way)));
    /* It cannot wait where it bars the lane for those whose turn it is. */
    if (had == QG_TURN_REFUSED && a->calm < PRESSED_TIME && a->stalled > PRESSED_TIME &&
        !qg_is_open_ground(worker, a, a->place)) {
        a->passage_turn = QG_TURN_CROSSING;
        return;
    }
    if (is_known && here < p->last) {
        update_turn(crowd, a, is_in_lane);
        return;
    }
    /* It has come out, or has a new corridor. It keeps its turn if that leads the same way. */
    const qg_passage before = *p;
    const qg_point exit = p->exit;
    const bool still_waits = had == QG_TURN_REFUSED &&
                             qg_dot(way, qg_offset(a->place.at, exit)) > 0 &&
                             qg_plan_distance(a->place.at, p->entry) < 2 * LOOK_AHEAD * a->radius;
    if (!find_passage(worker, a, is_in_lane)) {
        if (still_waits) return;
        const bool is_leaving =
            had >= QG_TURN_GRANTED &&
            (is_in_lane || qg_plan_distance(a->place.at, exit) < CLEAR_OF * a->radius);
        a->is_past_exit = true;
        a->passage_turn = is_leaving ? QG_TURN_CROSSING : QG_TURN_NONE;
    } else if (had == QG_TURN_NONE || qg_plan_distance2(exit, p->exit) > 0) {
        if (is_in_lane && had >= QG_TURN_GRANTED) hold_also(p, &before);
        if (still_waits) return;
        a->passage_turn = is_in_lane ? QG_TURN_CROSSING : QG_TURN_WANTED;
        p->since = crowd->now;
    }
}

void qg_agent_watch_passages(const qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    follow_passages(crowd, worker, a);
    qg_passage *p = &a->passage;
    const bool is_crossing = a->passage_turn == QG_TURN_CROSSING;
    /* One that has landed keeps its right of way only near its landing. */
    if (is_crossing && !a->is_leaving) a->came_from = a->place.at;
    a->is_in_transit |= is_crossing;
    p->is_exit_full =
        a->passage_turn != QG_TURN_NONE && !is_crossing && qg_adds_to_backlog(crowd, a, p->exit);
    if (p->is_exit_full && a->passage_turn == QG_TURN_GRANTED) {
        a->passage_turn = QG_TURN_WANTED;
        p->since = crowd->now;
    }
}

/* ---- Taking turns ---- */

/* The table has an entry for each portal and direction that someone holds or waits for. */
enum { HELD, AWAITED };

static uint32_t key_of(uint32_t name, uint32_t use) {
    return name << 2 | use;
}

/* Returns the greatest value that the table has for a portal of the passage, or QG_NONE. If
 * `reversed` is set, it looks at the directions that are about opposite to the agent's own. */
static uint32_t look_up(const qg_crowd *crowd, const qg_passage *p, bool reversed, uint32_t use) {
    const uint32_t first = reversed ? DIRECTIONS / 2 - 1 : 0, last = reversed ? first + 2 : 0;
    uint32_t most = QG_NONE;
    for (uint32_t i = 0; i < p->portal_count; i++)
        for (uint32_t turn = first; turn <= last; turn++) {
            const uint32_t own = p->portals[i];
            const uint32_t name = own - own % DIRECTIONS + (own + turn) % DIRECTIONS;
            const uint32_t value = qg_hash_table_get(&crowd->table, key_of(name, use));
            if (value != QG_NONE && (most == QG_NONE || value > most)) most = value;
        }
    return most;
}

/* Enters an agent's portals in the table, with the milliseconds since its `since`. */
static bool enter(qg_crowd *crowd, const qg_passage *p, uint32_t use) {
    const uint32_t age = (uint32_t)qg_fmin((crowd->now - p->since) * 1000, 1e9);
    for (uint32_t i = 0; i < p->portal_count; i++) {
        const uint32_t key = key_of(p->portals[i], use);
        const uint32_t known = qg_hash_table_get(&crowd->table, key);
        if ((known == QG_NONE || known < age) &&
            !qg_hash_table_set(&crowd->table, key, age, &crowd->memory))
            return false;
    }
    return true;
}

static uint32_t key_of_link(uint32_t from_island, uint32_t to_island) {
    return key_of(qg_hash_u32(from_island) + to_island, HELD);
}

bool qg_hold_stones(qg_crowd *crowd, const qg_stones *stones) {
    for (uint32_t i = 0; i < stones->count; i++)
        if (!qg_hash_table_set(&crowd->table,
                               key_of_link(stones->islands[i][0], stones->islands[i][1]), 0,
                               &crowd->memory))
            return false;
    return true;
}

bool qg_stones_are_free(const qg_crowd *crowd, const qg_agent *a) {
    const qg_stones *stones = &a->stones;
    for (uint32_t i = 0; i < stones->count && !a->is_on_stone; i++)
        if (qg_hash_table_get(&crowd->table,
                              key_of_link(stones->islands[i][1], stones->islands[i][0])) != QG_NONE)
            return false;
    return true;
}

bool qg_crowd_grant_passages(qg_crowd *crowd) {
    qg_index_list *indices = &crowd->at_passages;
    qg_hash_table_clear(&crowd->table);
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < indices->count; i++) {
        const qg_agent *a = &crowd->agents[indices->items[i]];
        if (a->passage_turn == QG_TURN_NONE) continue;
        const bool asks = qg_asks_for_turn(a->passage_turn);
        /* One who could not use a turn does not keep it from the other direction. That may be
         * made up of those who must leave before a link's queue can move. */
        const bool can_go = asks ? !a->passage.is_exit_full : !a->is_in_link_queue || a->is_in_lane;
        if (can_go && !enter(crowd, &a->passage, asks ? AWAITED : HELD)) return false;
        if (asks) indices->items[waiting++] = indices->items[i];
    }
    indices->count = waiting;
    if (!qg_crowd_sort_queue(crowd, indices, offsetof(qg_agent, passage.since))) return false;
    for (uint32_t i = 0; i < waiting; i++) {
        qg_agent *a = &crowd->agents[qg_key_index(crowd->queue.items[i])];
        qg_passage *p = &a->passage;
        const uint32_t turn_age = look_up(crowd, p, false, HELD);
        const bool turn_is_over = turn_age != QG_NONE && turn_age > TURN_TIME * 1000 &&
                                  look_up(crowd, p, true, AWAITED) != QG_NONE;
        a->passage_turn = QG_TURN_REFUSED;
        if (turn_is_over || p->is_exit_full || look_up(crowd, p, true, HELD) != QG_NONE) continue;
        a->passage_turn = QG_TURN_GRANTED;
        a->stalled = 0;
        p->since = crowd->now - (turn_age == QG_NONE ? 0 : turn_age / 1000.0);
        if (!enter(crowd, p, HELD)) return false;
    }
    return true;
}
