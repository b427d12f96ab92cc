/* crowd_plan.c: decides which agents search for a path in a tick, and runs their searches.
 *
 * The budget counts searches, not time, so that a run is repeatable. Those who want one take turns
 * in order of index. Of those who stand together and have one goal, only the first searches, and
 * the rest copy its corridor, since a corridor serves from any point of its first polygon. */
#include "base/error.h"
#include "base/hash.h"
#include "runtime/agent/crowd_state.h"

#define SHARING_DISTANCE 30.0 /* radii between two agents that share a search */

/* The default budget is MIN_PLANS, and one more for every AGENTS_PER_PLAN agents. */
enum { MIN_PLANS = 16, AGENTS_PER_PLAN = 64 };

/* Once the budget is spent, a tick looks no farther after this many in a row who cannot share. */
enum { MAX_PASSED_OVER = 512 };

/* Returns a key for a hash table, which is the same for points in one cell. */
static uint32_t key_of(qg_point p, uint32_t salt) {
    const double coordinates[] = {p.x, p.y, p.z};
    uint64_t hash = salt;
    for (int i = 0; i < 3; i++)
        hash = qg_hash_add(hash, (uint32_t)qg_round(qg_clamp(coordinates[i], -1e9, 1e9)));
    return (uint32_t)(hash >> 33);
}

/* Starts the agent on the plan that its follower has just been given. */
static void start_plan(qg_crowd *crowd, qg_agent *a) {
    const qg_follower *f = a->follower;
    const qg_point end = f->has_corridor ? f->corridor.route.end : a->place.at;
    a->wants_plan = a->wants_detour = false;
    a->has_strayed = a->is_escaping = false;
    qg_agent_forget_way(a);
    crowd->events[a->id] |= QG_EVENT_PLANNED;
    if (a->is_backing_out) return;
    a->is_blocked = !f->complete;
    /* One that has arrived stays so, unless its path now ends somewhere else. */
    if (a->has_arrived && qg_distance(end, a->home) > (double)a->radius / 2) {
        a->is_settled = a->has_arrived = false;
        a->ticket = crowd->tick;
    }
    a->home = end;
    a->home_ground = QG_GROUND_UNKNOWN;
    a->home_key = key_of(end, 0);
}

static qg_status search(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    qg_follower *f = a->follower;
    if (a->wants_detour && !f->must_plan) {
        a->wants_plan = a->wants_detour = false;
        return qg_agent_seek_detour(crowd, worker, a);
    }
    uint64_t steps = 0;
    f->place = a->place;
    const qg_status status = qg_plan_now(f, worker->query, &steps, &worker->error);
    if (status == QG_OK) start_plan(crowd, a);
    return status;
}

static qg_status copy_plan(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *a) {
    a->follower->place = a->place;
    const qg_status status =
        qg_share_plan(a->follower, crowd->agents[a->plan_source].follower, &worker->error);
    if (status == QG_OK) start_plan(crowd, a);
    return status;
}

static bool may_share(const qg_agent *a, const qg_agent *source) {
    return !a->wants_detour && !source->wants_detour && a->filter == source->filter &&
           a->place.id == source->place.id &&
           qg_distance(a->follower->goal, source->follower->goal) == 0 &&
           qg_plan_distance(a->place.at, source->place.at) < SHARING_DISTANCE * (double)a->radius;
}

qg_status qg_crowd_plan(qg_crowd *crowd, qg_error *err) {
    const qg_index_list *asking = &crowd->planners;
    if (asking->count == 0) return QG_OK;
    const uint32_t given = crowd->settings.plans_per_tick;
    const uint32_t budget =
        given ? given : MIN_PLANS + (crowd->count - crowd->free_count) / AGENTS_PER_PLAN;
    qg_index_list searching = {QG_NEW(&crowd->scratch, uint32_t, asking->count), 0, 0};
    qg_index_list sharing = {QG_NEW(&crowd->scratch, uint32_t, asking->count), 0, 0};
    if (crowd->scratch.failed) return QG_OUT_OF_MEMORY(err);
    uint32_t start = 0;
    while (start < asking->count && asking->items[start] < crowd->next_to_plan) start++;
    /* The table gives the last to search for each goal and starting polygon. */
    qg_hash_table_clear(&crowd->table);
    /* Once the budget is spent, only those who can share are served, and they stand together. */
    for (uint32_t i = 0, passed = 0; i < asking->count && passed < MAX_PASSED_OVER; i++) {
        const uint32_t index = asking->items[(start + i) % asking->count];
        qg_agent *a = &crowd->agents[index];
        const uint32_t key = key_of(a->follower->goal, a->place.id);
        a->plan_source = qg_hash_table_get(&crowd->table, key);
        if (a->plan_source != QG_NONE && may_share(a, &crowd->agents[a->plan_source])) {
            sharing.items[sharing.count++] = index;
            passed = 0;
        } else if (searching.count == budget) {
            passed++;
        } else {
            searching.items[searching.count++] = index;
            crowd->next_to_plan = index + 1;
            if (!qg_hash_table_set(&crowd->table, key, index, &crowd->memory))
                return QG_OUT_OF_MEMORY(err);
        }
    }
    crowd->searches += searching.count;
    const qg_status status = qg_crowd_for_each(crowd, &searching, search, err);
    return status == QG_OK ? qg_crowd_for_each(crowd, &sharing, copy_plan, err) : status;
}
