/* crowd_tick.c: runs the stages of a tick (crowd_state.h), shares them out as jobs, and publishes
 * what each agent is doing: to other agents as its body, and to the caller in the arrays. */
#include "base/atomic.h"
#include "base/error.h"
#include "base/prefetch.h"
#include "base/sort.h"
#include "runtime/agent/crowd_state.h"

#include <string.h>

#define MAX_STEP 0.1f    /* seconds; a longer update is taken in several ticks */
#define MAX_UPDATE 10.0f /* seconds */
#define GRID_CELL 4.5    /* baked radii */
#define GRID_LAYER 8.0   /* baked heights */

enum { MAX_BATCH = 512, BATCHES_PER_JOB = 16, PREFETCH_STEP = 2, TICKS_PER_SORT = 64 };

/* ---- Jobs ---- */

const qg_access *qg_agent_access(qg_crowd_worker *worker, const qg_agent *agent) {
    if (worker->has_access && worker->filter == agent->filter) return &worker->access;
    /* The filter was checked when it was given. If it has since been spoilt, the next search says
     * so, and until then the agent walks as if it had none. */
    if (qg_access_read(&worker->access, worker->query->world, agent->filter, NULL) != QG_OK)
        (void)qg_access_read(&worker->access, worker->query->world, NULL, NULL);
    worker->filter = agent->filter;
    worker->has_access = true;
    return &worker->access;
}

typedef struct stage {
    qg_crowd *crowd;
    const uint32_t *indices; /* or NULL for all */
    uint32_t count, batch;
    qg_agent_task *task;
    qg_atomic next; /* the first item that no job has taken */
} stage;

/* Starts to load what the agents after index `i` will need, up to index `end`. A large crowd does
 * not fit in the processor's cache. Each of the three steps reads what the one before has loaded.
 */
static inline void prefetch_ahead(const qg_crowd *crowd, uint32_t i, uint32_t end) {
    if (i + 3 * PREFETCH_STEP >= end) return;
    const qg_agent *a = &crowd->agents[i + 3 * PREFETCH_STEP];
    qg_prefetch(a, offsetof(qg_agent, walls));

    a -= PREFETCH_STEP;
    if (a->wall_count > 0) qg_prefetch(a->walls, a->wall_count * sizeof *a->walls);
    qg_prefetch(&crowd->positions[a->id], 1);
    qg_prefetch(&crowd->velocities[a->id], 1);
    qg_prefetch(&crowd->statuses[a->id], 1);
    if (a->until_decision <= crowd->seconds) {
        qg_prefetch(&a->corner_from, offsetof(qg_agent, stones) - offsetof(qg_agent, corner_from));
        qg_prefetch(&a->follower->has_corridor, sizeof(double) + sizeof(qg_corridor));
        qg_prefetch(&a->follower->place, sizeof(qg_place));
    }

    a -= PREFETCH_STEP;
    if (a->until_decision <= crowd->seconds && a->follower->has_corridor) {
        const qg_corridor *corridor = &a->follower->corridor;
        qg_prefetch(corridor->route.polygons.items, (corridor->here.index + 1) * sizeof(uint32_t));
    }
}

/* One job, which takes batches of agents until none is left. */
static void work(void *context, uint32_t job) {
    stage *s = context;
    qg_crowd *crowd = s->crowd;
    qg_crowd_worker *worker = &crowd->workers[job];
    for (uint32_t first; (first = qg_atomic_add(&s->next, (int32_t)s->batch)) < s->count;) {
        const uint32_t end = first + s->batch < s->count ? first + s->batch : s->count;
        for (uint32_t i = first; i < end; i++) {
            if (!s->indices) prefetch_ahead(crowd, i, end);
            const qg_status status =
                s->task(crowd, worker, &crowd->agents[s->indices ? s->indices[i] : i]);
            if (status == QG_OK) continue;
            worker->status = status;
            return;
        }
    }
}

qg_status qg_crowd_for_each(qg_crowd *crowd, const qg_index_list *indices, qg_agent_task *task,
                            qg_error *err) {
    stage s = {.crowd = crowd, .count = indices ? indices->count : crowd->count, .task = task};
    s.indices = indices ? indices->items : NULL;
    const uint32_t jobs = s.count < crowd->settings.threads ? s.count : crowd->settings.threads;
    if (jobs == 0) return QG_OK;
    s.batch = (uint32_t)qg_min((int32_t)(s.count / (jobs * BATCHES_PER_JOB)) + 1, MAX_BATCH);
    for (uint32_t i = 0; i < jobs; i++) crowd->workers[i].status = QG_OK;
    if (jobs > 1)
        crowd->settings.run_jobs(crowd->settings.user, work, &s, jobs);
    else
        work(&s, 0);
    for (uint32_t i = 0; i < jobs; i++) {
        if (crowd->workers[i].status == QG_OK) continue;
        if (err) *err = crowd->workers[i].error;
        return crowd->workers[i].status;
    }
    return QG_OK;
}

qg_status qg_crowd_follow_world(qg_crowd *crowd, qg_error *err) {
    const qg_snapshot *held = crowd->workers->query->world;
    if (held->revision == crowd->revision && qg_is_newest(held)) return QG_OK;
    /* Until every agent has been reviewed, some hold polygon ids of an older world. */
    crowd->revision = 0;
    if (!crowd->before) crowd->before = qg_snapshot_retain(held);
    const qg_snapshot *newest = qg_world_pin(crowd->world);
    qg_status status = QG_OK;
    for (uint32_t i = 0; i < crowd->settings.threads && status == QG_OK; i++) {
        crowd->workers[i].has_access = false;
        status = qg_query_pin(crowd->workers[i].query, qg_snapshot_retain(newest), err);
    }
    if (status == QG_OK) status = qg_crowd_for_each(crowd, NULL, qg_agent_review, err);
    if (status == QG_OK) crowd->revision = newest->revision;
    qg_snapshot_release(newest);
    return status;
}

bool qg_crowd_sort_queue(qg_crowd *crowd, const qg_index_list *indices, size_t since) {
    crowd->queue.count = 0;
    if (!QG_RESERVE(&crowd->memory, &crowd->queue, indices->count)) return false;
    for (uint32_t i = 0; i < indices->count; i++) {
        double began;
        memcpy(&began, (const char *)&crowd->agents[indices->items[i]] + since, sizeof began);
        const uint32_t waited = (uint32_t)qg_clamp((crowd->now - began) * 1000, 0, 1e9);
        crowd->queue.items[crowd->queue.count++] = qg_key(~waited, indices->items[i]);
    }
    return qg_sort(crowd->queue.items, crowd->queue.count, &crowd->scratch);
}

/* ---- Publishing ---- */

static qg_agent_status status_of(const qg_crowd *crowd, const qg_agent *a) {
    if (a->order == QG_ORDER_NONE) return QG_AGENT_NONE;
    if (a->order == QG_ORDER_PLAYER) return QG_AGENT_MOVED;
    if (qg_agent_is_on_link(a))
        return a->follower->status == QG_FOLLOW_TAKEN_OVER ? QG_AGENT_TAKEN_OVER : QG_AGENT_ON_LINK;
    if (a->place.id == QG_NONE) return QG_AGENT_LOST;
    if (a->order == QG_ORDER_STAY) return QG_AGENT_IDLE;
    if (a->has_arrived) return a->is_blocked ? QG_AGENT_BLOCKED : QG_AGENT_ARRIVED;
    if (a->is_stuck && a->line_stalled >= crowd->settings.patience) return QG_AGENT_STUCK;
    /* At the back of a crush that is draining, it has only to wait. */
    if (a->is_stuck && a->stalled > QG_HELD_UP_TIME) return QG_AGENT_WAITING;
    if (a->wants_plan && a->aim == QG_AIM_NONE) return QG_AGENT_PLANNING;
    return a->queue_place > 0 || a->defers ? QG_AGENT_WAITING : QG_AGENT_WALKING;
}

static qg_body_kind kind_of(const qg_agent *a) {
    if (a->order == QG_ORDER_PLAYER) return QG_BODY_PLAYER;
    if (qg_agent_is_on_link(a)) return QG_BODY_ON_LINK;
    return a->order == QG_ORDER_NONE || a->place.id == QG_NONE ? QG_BODY_ABSENT : QG_BODY_WALKER;
}

static uint16_t flags_of(const qg_agent *a) {
    const bool asks_for_link = qg_asks_for_turn(a->link_turn) || a->is_on_stone;
    const bool is_held_up = a->queue_place > 0 || a->stalled > QG_HELD_UP_TIME;
    return (uint16_t)(a->wants_plan * QG_BODY_WANTS_PLAN | asks_for_link * QG_BODY_AT_LINK |
                      (a->passage_turn != QG_TURN_NONE) * QG_BODY_AT_PASSAGE |
                      (a->home_ground == QG_GROUND_LANE && !a->is_settled) * QG_BODY_HOME_IN_LANE |
                      a->was_moved * QG_BODY_WAS_MOVED | a->is_settled * QG_BODY_SETTLED |
                      a->is_in_link_queue * QG_BODY_IN_LINK_QUEUE |
                      a->is_by_wall * QG_BODY_BY_WALL | a->is_leaving * QG_BODY_HAS_LANDED |
                      (a->is_in_transit && is_held_up) * QG_BODY_IN_BACKLOG);
}

void qg_agent_publish(qg_crowd *crowd, const qg_agent *a, qg_point at) {
    const uint32_t id = a->id, index = qg_agent_index(crowd, a);
    const float cell = (float)crowd->scale.cell;
    qg_body *body = &crowd->bodies.items[index];
    const bool was_walker = body->kind == QG_BODY_WALKER;
    body->x = at.x;
    body->z = at.z;
    body->low = (float)at.y;
    body->high = body->low + a->height;
    body->radius = a->radius;
    body->agent = index;
    body->velocity = a->velocity;
    body->line_stalled = a->line_stalled;
    body->home_key = a->home_key;
    body->kind = (uint8_t)kind_of(a);
    body->flags = body->kind == QG_BODY_WALKER ? flags_of(a) : 0;
    body->queue_place = a->queue_place;
    body->counterflow = a->counterflow;
    /* A walker's rank and push are set by its own tick. */
    if (body->kind != QG_BODY_WALKER) {
        body->rank = qg_agent_rank(a);
        body->heading = qg_unit(a->velocity);
        body->push = body->kind == QG_BODY_PLAYER ? a->velocity : (qg_vec2){0, 0};
    }
    crowd->statuses[id] = status_of(crowd, a);
    crowd->positions[id] = qg_point_to_metres(crowd->scale, at);
    crowd->velocities[id] = (qg_vec3){a->velocity.x * cell, 0, a->velocity.z * cell};
    if (body->kind == QG_BODY_ON_LINK) {
        body->low -= QG_LINK_UNDERSIDE * a->height;
    } else if (!was_walker) {
        crowd->moves[id] = QG_MOVE_WALK;
        crowd->progress[id] = 0;
    }
}

/* ---- A tick ---- */

/* Lists the agents that ask for each stage, and counts those that have settled at each goal. */
static bool list_requests(qg_crowd *crowd) {
    qg_arena *memory = &crowd->memory;
    crowd->planners.count = crowd->at_links.count = crowd->at_passages.count = 0;
    crowd->in_lanes.count = crowd->moved.count = 0;
    qg_hash_table_clear(&crowd->settled);
    for (uint32_t index = 0; index < crowd->count; index++) {
        const qg_body *body = &crowd->bodies.items[index];
        if (!(body->flags & QG_BODY_REQUESTS)) continue;
        if (body->flags & QG_BODY_WANTS_PLAN) (void)QG_APPEND(memory, &crowd->planners, index);
        if (body->flags & QG_BODY_AT_LINK) (void)QG_APPEND(memory, &crowd->at_links, index);
        if (body->flags & QG_BODY_AT_PASSAGE) (void)QG_APPEND(memory, &crowd->at_passages, index);
        if (body->flags & QG_BODY_HOME_IN_LANE) (void)QG_APPEND(memory, &crowd->in_lanes, index);
        if (body->flags & QG_BODY_WAS_MOVED) (void)QG_APPEND(memory, &crowd->moved, index);
        if (!(body->flags & QG_BODY_SETTLED) || body->home_key == QG_NONE) continue;
        const uint32_t others = qg_hash_table_get(&crowd->settled, body->home_key);
        (void)qg_hash_table_set(&crowd->settled, body->home_key, others == QG_NONE ? 1 : others + 1,
                                memory);
    }
    return !memory->failed;
}

static bool build_grid(qg_crowd *crowd) {
    const qg_settings *baked = &crowd->workers->query->world->map->settings;
    const double radius = qg_fmax((double)baked->radius / crowd->scale.cell, 1);
    const double height = (double)baked->height / crowd->scale.cell;
    const bool done = qg_crowd_add_reserved_bodies(crowd) &&
                      qg_body_grid_reserve(&crowd->grid, crowd->bodies.capacity, &crowd->memory);
    if (done)
        qg_body_grid_build(&crowd->grid, crowd->bodies.items, crowd->bodies.count,
                           GRID_CELL * radius, GRID_LAYER * height);
    crowd->bodies.count = crowd->count;
    return done;
}

/* Finds room for those whom a change has moved, on the ground or as they land. */
static bool place_the_moved(qg_crowd *crowd) {
    if (crowd->moved.count == 0) return true;
    qg_crowd_find_room(crowd);
    crowd->moved.count = 0;
    return build_grid(crowd);
}

/* Moves the agent and the body at index `from[i]` to index `i`, for every `i`, one cycle of the
 * permutation at a time. It leaves `from[i]` equal to `i`. */
static void permute_agents(qg_crowd *crowd, uint32_t *from) {
    qg_body *bodies = crowd->bodies.items;
    for (uint32_t start = 0; start < crowd->count; start++) {
        if (from[start] == start) continue;
        const qg_agent first = crowd->agents[start];
        const qg_body first_body = bodies[start];
        for (uint32_t i = start, next; from[i] != i; i = next) {
            next = from[i];
            crowd->agents[i] = next == start ? first : crowd->agents[next];
            bodies[i] = next == start ? first_body : bodies[next];
            bodies[i].agent = from[i] = crowd->index_of[crowd->agents[i].id] = i;
        }
    }
}

/* Puts the agents in the grid's order. A stage then reads memory from front to back, and each agent
 * needs much the same bodies and polygons as the one before it. False if memory runs out. */
static bool sort_agents(qg_crowd *crowd) {
    uint32_t *from = QG_NEW(&crowd->scratch, uint32_t, crowd->count);
    uint32_t *to = QG_NEW(&crowd->scratch, uint32_t, crowd->count), count = 0;
    if (crowd->scratch.failed || !build_grid(crowd)) return false;
    for (uint32_t i = 0; i < crowd->grid.count; i++)
        if (crowd->grid.sorted.items[i].kind != QG_BODY_RESERVED)
            from[count++] = crowd->grid.sorted.items[i].agent;
    for (uint32_t i = 0; i < crowd->count; i++)
        if (crowd->bodies.items[i].kind == QG_BODY_ABSENT) from[count++] = i;
    for (uint32_t i = 0; i < count; i++) to[from[i]] = i;
    for (uint32_t i = 0; i < crowd->reservations.count; i++) {
        qg_reservation *r = &crowd->reservations.items[i];
        r->agent = to[r->agent];
        for (uint32_t k = 0; k < r->cylinders.count; k++)
            r->cylinders.items[k].body.agent = r->agent;
    }
    permute_agents(crowd, from);
    return true;
}

static qg_status run_tick(qg_crowd *crowd, qg_error *err) {
    crowd->memory.failed = false;
    qg_arena_reset(&crowd->scratch);
    if (crowd->tick % TICKS_PER_SORT == 0 && !sort_agents(crowd)) return QG_OUT_OF_MEMORY(err);
    if (!list_requests(crowd) || !build_grid(crowd) || !place_the_moved(crowd))
        return QG_OUT_OF_MEMORY(err);
    qg_snapshot_release(crowd->before);
    crowd->before = NULL;
    qg_status status = qg_crowd_plan(crowd, err);
    if (status == QG_OK) status = qg_crowd_cross_links(crowd, err);
    if (status == QG_OK &&
        !(place_the_moved(crowd) && qg_crowd_grant_passages(crowd) && qg_crowd_order_lanes(crowd)))
        status = QG_OUT_OF_MEMORY(err);
    if (status == QG_OK) status = qg_crowd_for_each(crowd, NULL, qg_agent_walk, err);
    crowd->now += (double)crowd->seconds;
    crowd->tick++;
    return status;
}

qg_status qg_crowd_update(qg_crowd *crowd, float seconds, qg_error *err) {
    if (!crowd) return QG_FAIL(err, QG_ERR_ARGUMENT, "crowd is NULL");
    if (!(seconds >= 0 && seconds <= MAX_UPDATE))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "seconds is %g; need 0 to %g", (double)seconds,
                       (double)MAX_UPDATE);
    crowd->searches = 0;
    if (crowd->count > 0) memset(crowd->events, 0, crowd->count * sizeof *crowd->events);
    for (uint32_t i = 0; i < crowd->settings.threads; i++) crowd->workers[i].has_access = false;
    qg_status status = qg_crowd_follow_world(crowd, err);
    /* An update of less than a microsecond moves nobody. */
    const int32_t ticks = qg_round_up((double)(seconds / MAX_STEP) - 1e-5);
    for (int32_t i = 0; i < ticks && status == QG_OK; i++) {
        crowd->seconds = seconds / (float)ticks;
        status = run_tick(crowd, err);
    }
    return status;
}
