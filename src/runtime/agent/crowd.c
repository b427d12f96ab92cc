/* crowd.c: the public calls that create a crowd, add and remove its agents, and give them orders
 * (crowd_state.h). An order only records what is wanted, and the next tick acts on it. */
#include "base/error.h"
#include "runtime/agent/crowd_state.h"

#include <string.h>

#define MAX_FIGURE 1e4f   /* the most for an agent's size, speed and acceleration */
#define MAX_DISTANCE 1e9f /* metres from the origin, for a body that need not be on the mesh */
#define MAX_DRIFT 4.0     /* radii by which a goal may move, and still be the same order */

enum { SETTINGS_SIZE_V1 = sizeof(qg_crowd_settings), AGENT_SIZE_V1 = sizeof(qg_agent_settings) };
enum { AGENTS_SIZE_V1 = sizeof(qg_crowd_agents) };
enum { SCRATCH_BLOCK = 16384 }; /* bytes */
enum { MAX_THREADS = 256, MAX_PRIORITY = 255, MAX_AGENTS = 1 << 20, FIRST_CAPACITY = 64 };

/* ---- The crowd ---- */

static qg_status check_positive(const char *name, float value, float most, qg_error *err) {
    if (value > 0 && value <= most) return QG_OK;
    return QG_FAIL(err, QG_ERR_SETTING, "%s is %g; need more than 0, and at most %g", name,
                   (double)value, (double)most);
}

static qg_status read_crowd_settings(qg_crowd_settings *s, const qg_crowd_settings *given,
                                     qg_error *err) {
    qg_status status = qg_read_struct(s, sizeof *s, SETTINGS_SIZE_V1, given, "settings", err);
    if (status == QG_OK) status = check_positive("gravity", s->gravity, MAX_FIGURE, err);
    if (status == QG_OK) status = check_positive("climb_speed", s->climb_speed, MAX_FIGURE, err);
    if (status == QG_OK) status = check_positive("patience", s->patience, 1e9f, err);
    if (status == QG_OK && (s->threads < 1 || s->threads > MAX_THREADS))
        status = QG_FAIL(err, QG_ERR_SETTING, "threads is %u; need 1 to %d", (unsigned)s->threads,
                         MAX_THREADS);
    if (!s->run_jobs) s->threads = 1;
    return status;
}

qg_status qg_crowd_create(const qg_world *world, const qg_crowd_settings *settings, qg_crowd **out,
                          qg_error *err) {
    if (out) *out = NULL;
    if (!world || !out) return QG_FAIL(err, QG_ERR_ARGUMENT, "world or out is NULL");
    qg_crowd_settings full = QG_CROWD_SETTINGS_INIT;
    qg_status status = read_crowd_settings(&full, settings, err);
    if (status != QG_OK) return status;
    const qg_arena empty = qg_arena_make(&world->allocator, 0);
    qg_arena memory = empty;
    qg_crowd *crowd = QG_NEW(&memory, qg_crowd, 1);
    qg_crowd_worker *workers = QG_ZEROS(&memory, qg_crowd_worker, full.threads);
    if (memory.failed) {
        qg_arena_release(&memory);
        return QG_OUT_OF_MEMORY(err);
    }
    *crowd = (qg_crowd){.memory = memory,
                        .slots = empty,
                        .scratch = qg_arena_make(&world->allocator, SCRATCH_BLOCK),
                        .world = world,
                        .scale = world->mesh->map.scale,
                        .settings = full,
                        .workers = workers};
    for (uint32_t i = 0; i < full.threads && status == QG_OK; i++) {
        status = qg_query_create(world, &workers[i].query, err);
        if (status == QG_OK) workers[i].query->holds_snapshot = true;
    }
    if (status == QG_OK)
        *out = crowd;
    else
        qg_crowd_destroy(crowd);
    return status;
}

void qg_crowd_destroy(qg_crowd *crowd) {
    if (!crowd) return;
    for (uint32_t i = 0; i < crowd->count; i++) qg_follower_destroy(crowd->agents[i].follower);
    for (uint32_t i = 0; i < crowd->settings.threads; i++)
        qg_query_destroy(crowd->workers[i].query);
    qg_snapshot_release(crowd->before);
    qg_arena_release(&crowd->slots);
    qg_arena_release(&crowd->scratch);
    qg_arena memory = crowd->memory;
    qg_arena_release(&memory);
}

/* ---- Adding and removing agents ---- */

/* Returns a copy of one of the arrays of slots, with room for `capacity` entries. */
static void *grown(qg_arena *arena, const void *items, size_t size, uint32_t count,
                   uint32_t capacity) {
    void *copy = qg_arena_alloc(arena, capacity, size);
    if (copy && count > 0) memcpy(copy, items, count * size);
    return copy;
}

/* Doubles the arrays of slots. If memory runs out, it returns false and leaves them as they were.
 */
static bool grow_slots(qg_crowd *crowd) {
    qg_crowd larger = *crowd;
    qg_arena *arena = &larger.slots;
    *arena = qg_arena_make(&crowd->memory.allocator, 0);
    const uint32_t count = crowd->count, capacity = count ? 2 * count : FIRST_CAPACITY;
    larger.capacity = capacity;
    larger.agents = grown(arena, crowd->agents, sizeof(qg_agent), count, capacity);
    larger.index_of = grown(arena, crowd->index_of, sizeof(uint32_t), count, capacity);
    larger.statuses = grown(arena, crowd->statuses, sizeof(qg_agent_status), count, capacity);
    larger.positions = grown(arena, crowd->positions, sizeof(qg_vec3), count, capacity);
    larger.velocities = grown(arena, crowd->velocities, sizeof(qg_vec3), count, capacity);
    larger.moves = grown(arena, crowd->moves, sizeof(qg_move), count, capacity);
    larger.progress = grown(arena, crowd->progress, sizeof(float), count, capacity);
    larger.events = grown(arena, crowd->events, sizeof(uint32_t), count, capacity);
    larger.free_ids = QG_NEW(arena, uint32_t, capacity);
    if (arena->failed) {
        qg_arena_release(arena);
        return false;
    }
    qg_arena_release(&crowd->slots);
    *crowd = larger;
    return true;
}

/* Makes one more slot, with its follower, and puts it among the free ones. */
static qg_status add_slot(qg_crowd *crowd, qg_error *err) {
    if (crowd->count == MAX_AGENTS)
        return QG_FAIL(err, QG_ERR_LIMIT, "a crowd holds at most %d agents", MAX_AGENTS);
    if ((crowd->count == crowd->capacity && !grow_slots(crowd)) ||
        !QG_RESERVE(&crowd->memory, &crowd->bodies, 1))
        return QG_OUT_OF_MEMORY(err);
    qg_follower_settings settings = QG_FOLLOWER_SETTINGS_INIT;
    settings.manual_moves = crowd->settings.manual_moves;
    settings.gravity = crowd->settings.gravity;
    settings.climb_speed = crowd->settings.climb_speed;
    qg_follower *follower;
    const qg_status status = qg_follower_create(crowd->world, &settings, &follower, err);
    if (status != QG_OK) return status;
    follower->owner_plans = true;
    const uint32_t id = crowd->count;
    crowd->bodies.count = ++crowd->count;
    crowd->bodies.items[id] = (qg_body){0};
    crowd->agents[id] = (qg_agent){.id = id, .follower = follower};
    crowd->index_of[id] = id;
    crowd->events[id] = 0;
    crowd->free_ids[crowd->free_count++] = id;
    qg_agent_publish(crowd, &crowd->agents[id], (qg_point){0, 0, 0});
    return QG_OK;
}

static qg_status read_agent_settings(const qg_crowd *crowd, qg_agent_settings *s,
                                     const qg_agent_settings *given, qg_error *err) {
    const qg_settings *baked = &crowd->world->mesh->map.settings;
    qg_status status = qg_read_struct(s, sizeof *s, AGENT_SIZE_V1, given, "settings", err);
    /* A mesh may be baked for a point, but bodies need some width. */
    if (s->radius == QG_AUTO) s->radius = qg_maxf(baked->radius, baked->cell_size / 2);
    if (s->height == QG_AUTO) s->height = baked->height;
    if (status == QG_OK) status = check_positive("radius", s->radius, MAX_FIGURE, err);
    if (status == QG_OK) status = check_positive("height", s->height, MAX_FIGURE, err);
    if (status == QG_OK) status = check_positive("acceleration", s->acceleration, MAX_FIGURE, err);
    if (status == QG_OK && !(s->speed >= 0 && s->speed <= MAX_FIGURE))
        status = QG_FAIL(err, QG_ERR_SETTING, "speed is %g; need 0 to %g", (double)s->speed,
                         (double)MAX_FIGURE);
    if (status == QG_OK && s->priority > MAX_PRIORITY)
        status = QG_FAIL(err, QG_ERR_SETTING, "priority is %u; need at most %d",
                         (unsigned)s->priority, MAX_PRIORITY);
    return status;
}

static qg_status apply_settings(const qg_crowd *crowd, qg_agent *a, const qg_agent_settings *given,
                                qg_error *err) {
    qg_agent_settings s = QG_AGENT_SETTINGS_INIT;
    qg_status status = read_agent_settings(crowd, &s, given, err);
    if (status == QG_OK && s.filter != a->follower->filter) {
        status = qg_follower_set_filter(a->follower, s.filter, err);
        a->wants_plan |= status == QG_OK && a->follower->has_goal;
        a->walls_reach = 0;
    }
    if (status != QG_OK) return status;
    const float cell = (float)crowd->scale.cell;
    a->radius = s.radius / cell;
    a->height = s.height / cell;
    a->speed = s.speed / cell;
    a->acceleration = s.acceleration / cell;
    a->priority = (uint8_t)s.priority;
    a->filter = s.filter;
    return QG_OK;
}

/* Publishes an agent after a command, unless it is on a link, where the next tick does. */
static qg_status publish(qg_crowd *crowd, const qg_agent *a) {
    if (!qg_agent_is_on_link(a)) qg_agent_publish(crowd, a, a->place.at);
    return QG_OK;
}

/* Ends whatever the agent was doing on the ground, as it is given another order. */
static void change_order(const qg_crowd *crowd, qg_agent *a, qg_agent_order order) {
    qg_follower_stop(a->follower);
    qg_agent_forget_way(a);
    a->order = (uint8_t)order;
    a->passage_turn = QG_TURN_NONE;
    a->is_settled = a->has_arrived = a->wants_plan = a->wants_detour = false;
    a->is_stuck = a->is_blocked = false;
    a->queue_place = a->swaps = a->local_gains = a->failed_turns = a->setbacks = 0;
    a->stalled = a->progress = 0;
    a->ticket = crowd->tick;
    a->home_key = QG_NONE;
    a->is_backing_out = a->is_escaping = a->is_on_stone = false;
    a->circling = a->circled = a->home_lane.deferred = 0;
    a->home_ground = QG_GROUND_UNKNOWN;
    a->barred_at = -HUGE_VAL;
}

/* Takes the agent off any link, and its follower off the mesh. */
static void lift(qg_crowd *crowd, qg_agent *a) {
    qg_follower *f = a->follower;
    qg_agent_give_up_link(crowd, a);
    qg_agent_forget_way(a);
    qg_forget_old_floor(f);
    f->status = QG_FOLLOW_LOST;
    f->place.id = a->place.id = QG_NONE;
    f->has_corridor = f->is_placed = false;
    f->moved_by = 0;
    a->passage_turn = QG_TURN_NONE;
    a->was_moved = a->was_found = false;
}

/* Puts the agent on the ground nearest to `position`, from where it needs a new plan. */
static qg_status put_down(qg_crowd *crowd, qg_agent *a, qg_vec3 position, qg_error *err) {
    qg_status status = qg_check_point(position, "position", err);
    if (status == QG_OK) status = qg_crowd_follow_world(crowd, err);
    if (status != QG_OK) return status;
    lift(crowd, a);
    status = qg_follower_place(a->follower, crowd->workers->query, position, err);
    a->follower->events = 0;
    a->wants_plan = a->follower->must_plan = a->follower->has_goal;
    a->is_settled = a->has_arrived = false;
    qg_agent_take_place(a);
    return status;
}

qg_status qg_crowd_add(qg_crowd *crowd, qg_vec3 position, const qg_agent_settings *settings,
                       qg_agent_id *agent, qg_error *err) {
    if (!crowd || !agent) return QG_FAIL(err, QG_ERR_ARGUMENT, "crowd or agent is NULL");
    qg_status status = crowd->free_count > 0 ? QG_OK : add_slot(crowd, err);
    if (status != QG_OK) return status;
    const uint32_t id = crowd->free_ids[crowd->free_count - 1];
    qg_agent *a = &crowd->agents[crowd->index_of[id]];
    *a = (qg_agent){.id = id, .follower = a->follower, .deviation = {1, 0}};
    status = apply_settings(crowd, a, settings, err);
    if (status == QG_OK) status = put_down(crowd, a, position, err);
    if (status != QG_OK) return status;
    change_order(crowd, a, QG_ORDER_STAY);
    crowd->free_count--;
    crowd->bodies.items[crowd->index_of[id]] = (qg_body){0};
    crowd->events[id] = 0;
    *agent = id;
    return publish(crowd, a);
}

static qg_agent *agent_of(const qg_crowd *crowd, qg_agent_id id) {
    qg_agent *a = crowd && id < crowd->count ? &crowd->agents[crowd->index_of[id]] : NULL;
    return a && a->order != QG_ORDER_NONE ? a : NULL;
}

bool qg_crowd_remove(qg_crowd *crowd, qg_agent_id agent) {
    qg_agent *a = agent_of(crowd, agent);
    if (!a) return false;
    lift(crowd, a);
    change_order(crowd, a, QG_ORDER_NONE);
    /* The follower is kept for the next agent, and must not hold on to an old world. */
    qg_snapshot_release(a->follower->seen);
    a->follower->seen = NULL;
    a->filter = a->follower->filter = NULL;
    a->velocity = (qg_vec2){0, 0};
    crowd->free_ids[crowd->free_count++] = agent;
    (void)publish(crowd, a);
    return true;
}

/* ---- Orders ---- */

static qg_status no_such_agent(const qg_crowd *crowd, qg_agent_id id, qg_error *err) {
    if (!crowd) return QG_FAIL(err, QG_ERR_ARGUMENT, "crowd is NULL");
    return QG_FAIL(err, QG_ERR_ARGUMENT, "agent %u is not in the crowd", (unsigned)id);
}

/* Takes back an agent that the game has been moving. */
static qg_status take_back(qg_crowd *crowd, qg_agent *a, qg_error *err) {
    if (a->order != QG_ORDER_PLAYER) return QG_OK;
    a->velocity = qg_capped(a->velocity, a->speed);
    return put_down(crowd, a, crowd->positions[a->id], err);
}

qg_status qg_crowd_configure(qg_crowd *crowd, qg_agent_id agent, const qg_agent_settings *settings,
                             qg_error *err) {
    qg_agent *a = agent_of(crowd, agent);
    if (!a) return no_such_agent(crowd, agent, err);
    const qg_status status = apply_settings(crowd, a, settings, err);
    return status == QG_OK ? publish(crowd, a) : status;
}

qg_status qg_crowd_set_goal(qg_crowd *crowd, qg_agent_id agent, qg_vec3 goal, qg_error *err) {
    qg_agent *a = agent_of(crowd, agent);
    if (!a) return no_such_agent(crowd, agent, err);
    qg_follower *f = a->follower;
    qg_status status = qg_check_point(goal, "goal", err);
    if (status == QG_OK) status = take_back(crowd, a, err);
    if (status != QG_OK) return status;
    /* A goal that has only drifted, as in a chase, is the same order. */
    const qg_point p = qg_point_from_metres(crowd->scale, goal);
    const double drift = qg_distance(p, a->is_backing_out ? a->home_lane.own_goal : f->goal);
    if (a->order == QG_ORDER_GOAL && drift == 0) return QG_OK;
    if (a->order != QG_ORDER_GOAL || drift > MAX_DRIFT * (double)a->radius || a->is_backing_out)
        change_order(crowd, a, QG_ORDER_GOAL);
    status = qg_follower_set_goal(f, goal, err);
    if (!qg_agent_is_on_link(a)) f->place.at = a->place.at;
    if (status == QG_OK) status = qg_review_plan(f, crowd->workers->query, err);
    if (status != QG_OK) return status;
    a->wants_plan |=
        f->must_plan || (a->has_arrived && qg_distance(p, f->planned_goal) > (double)a->radius);
    return publish(crowd, a);
}

/* Reads a velocity in plan view, as cells a second. */
static qg_status read_velocity(const qg_crowd *crowd, qg_vec3 given, qg_vec2 *velocity,
                               qg_error *err) {
    const qg_status status = qg_check_point(given, "velocity", err);
    const qg_vec2 bounded = {(float)qg_clamp(given.x, -MAX_FIGURE, MAX_FIGURE),
                             (float)qg_clamp(given.z, -MAX_FIGURE, MAX_FIGURE)};
    *velocity = qg_scaled(bounded, (float)(1 / crowd->scale.cell));
    return status;
}

qg_status qg_crowd_set_velocity(qg_crowd *crowd, qg_agent_id agent, qg_vec3 velocity,
                                qg_error *err) {
    qg_agent *a = agent_of(crowd, agent);
    if (!a) return no_such_agent(crowd, agent, err);
    qg_vec2 wanted;
    qg_status status = read_velocity(crowd, velocity, &wanted, err);
    if (status == QG_OK) status = take_back(crowd, a, err);
    if (status != QG_OK) return status;
    if (a->order != QG_ORDER_VELOCITY) change_order(crowd, a, QG_ORDER_VELOCITY);
    a->ordered_velocity = wanted;
    return publish(crowd, a);
}

qg_status qg_crowd_stop(qg_crowd *crowd, qg_agent_id agent, qg_error *err) {
    qg_agent *a = agent_of(crowd, agent);
    if (!a) return no_such_agent(crowd, agent, err);
    const qg_status status = take_back(crowd, a, err);
    if (status != QG_OK) return status;
    if (a->order != QG_ORDER_STAY) change_order(crowd, a, QG_ORDER_STAY);
    return publish(crowd, a);
}

qg_status qg_crowd_move(qg_crowd *crowd, qg_agent_id agent, qg_vec3 position, qg_vec3 velocity,
                        qg_error *err) {
    qg_agent *a = agent_of(crowd, agent);
    if (!a) return no_such_agent(crowd, agent, err);
    qg_vec2 moving;
    qg_status status = read_velocity(crowd, velocity, &moving, err);
    if (status == QG_OK &&
        !(fabsf(position.x) + fabsf(position.y) + fabsf(position.z) < MAX_DISTANCE))
        status = QG_FAIL(err, QG_ERR_ARGUMENT, "position is (%g, %g, %g); need one within %g m",
                         (double)position.x, (double)position.y, (double)position.z,
                         (double)MAX_DISTANCE);
    if (status != QG_OK) return status;
    lift(crowd, a);
    change_order(crowd, a, QG_ORDER_PLAYER);
    a->place.at = qg_point_from_metres(crowd->scale, position);
    a->velocity = moving;
    (void)publish(crowd, a);
    crowd->positions[agent] = position;
    crowd->velocities[agent] = velocity;
    return QG_OK;
}

qg_status qg_crowd_place(qg_crowd *crowd, qg_agent_id agent, qg_vec3 position, qg_error *err) {
    qg_agent *a = agent_of(crowd, agent);
    if (!a) return no_such_agent(crowd, agent, err);
    const qg_status status = put_down(crowd, a, position, err);
    if (status != QG_OK) return status;
    if (a->order == QG_ORDER_STAY || a->order == QG_ORDER_PLAYER)
        change_order(crowd, a, QG_ORDER_STAY);
    a->velocity = (qg_vec2){0, 0};
    return publish(crowd, a);
}

/* ---- Reading ---- */

const char *qg_agent_status_name(qg_agent_status status) {
    static const char *const names[] = {"none",    "lost",    "idle",    "planning",
                                        "walking", "waiting", "on_link", "taken_over",
                                        "arrived", "blocked", "stuck",   "moved"};
    return status < sizeof names / sizeof *names ? names[status] : NULL;
}

qg_status qg_crowd_get_agents(const qg_crowd *crowd, qg_crowd_agents *agents, qg_error *err) {
    if (!crowd) return QG_FAIL(err, QG_ERR_ARGUMENT, "crowd is NULL");
    const qg_crowd_agents full = {.count = crowd->count,
                                  .statuses = crowd->statuses,
                                  .positions = crowd->positions,
                                  .velocities = crowd->velocities,
                                  .moves = crowd->moves,
                                  .progress = crowd->progress,
                                  .events = crowd->events,
                                  .searches = crowd->searches};
    return qg_write_struct(agents, &full, sizeof full, AGENTS_SIZE_V1, "agents", err);
}

bool qg_crowd_crossing(const qg_crowd *crowd, qg_agent_id agent, qg_crossing *crossing) {
    const qg_agent *a = agent_of(crowd, agent);
    return a && qg_follower_crossing(a->follower, crossing);
}
