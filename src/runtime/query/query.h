/* query.h: a query object holds the scratch memory of one thread, and the snapshot of the world
 * that its calls read. Its lists only grow, so a query that has warmed up allocates nothing.
 *
 * This header has the part that every kind of query needs, and the argument checks that the public
 * calls share. The state of a path search is in runtime/path/pathfinder.h, and pathfinder.c creates
 * and destroys the whole object. */
#ifndef QG_QUERY_QUERY_H
#define QG_QUERY_QUERY_H

#include "base/error.h"
#include "base/sparse_set.h"
#include "runtime/query/snap.h"

/* What the followers of a query may still search in this tick (runtime/agent/plan_budget.h). */
typedef struct qg_plan_budget {
    uint64_t tick, left;
    uint32_t limit; /* steps in a tick, or 0 for the default */
    /* Turns count the followers of a tick, from 1. The last two are 0 if there is no such turn. */
    uint32_t turn, first_served, first_refused;
} qg_plan_budget;

/* Whether a way has opened between two revisions of a world (runtime/agent/openings.h). */
typedef struct qg_opening_answer {
    uint64_t from, to;
    uint32_t world; /* its serial number */
    bool has_opened;
} qg_opening_answer;

struct qg_query {
    qg_arena memory;          /* holds the query itself and all its lists */
    const qg_snapshot *world; /* pinned; it was the newest when the last call began */

    qg_access default_access; /* what a NULL filter gives in that snapshot */

    /* If this is set, only qg_query_pin() moves it to another snapshot. A crowd's queries must all
     * read the same one throughout a tick. */
    bool holds_snapshot;

    /* A search that runs in slices must go on reading the snapshot in which it began. While
     * `keep_snapshot` is set, that snapshot moves to `kept_snapshot` when a newer one takes its
     * place, and stays pinned. Otherwise `kept_snapshot` is NULL. */
    bool keep_snapshot;
    const qg_snapshot *kept_snapshot;

    /* This scratch is valid only within one call, so any call may use it between two slices of a
     * search. The two sets live in `tables`, and are allocated again when a world outgrows them. */
    qg_sparse_set polygons, sccs; /* polygon ids, and strongly connected components */
    qg_key_list keys;
    qg_arena tables;
    uint32_t id_capacity, scc_capacity;

    struct qg_pathfinder *pathfinder; /* opaque in this folder */

    /* The followers that borrow the query share these. */
    qg_plan_budget budget;
    qg_opening_answer last_opening;
};

/* Returns the capacity for a table that must hold `needed` entries. The first allocation is exact.
 * Later ones add a quarter, because a world that has grown once is likely to grow again. */
static inline uint32_t qg_grown_capacity(uint32_t needed, uint32_t capacity) {
    if (needed <= capacity) return capacity;
    return capacity == 0 ? needed : needed + needed / 4;
}

/* Pins the newest snapshot of `world` in place of the query's present one, if it has one. If memory
 * runs out, the query is left as it was. */
qg_status qg_query_pin_newest(qg_query *query, const qg_world *world, qg_error *err);

/* Does the same with a snapshot that the caller has pinned, and takes over that pin. */
qg_status qg_query_pin(qg_query *query, const qg_snapshot *newest, qg_error *err);

/* Brings the query to its world's newest snapshot, and fails if `query` is NULL. Every public call
 * starts with this, or with qg_check_call() or qg_begin_call(), which include it. */
qg_status qg_query_refresh(qg_query *query, qg_error *err);

/* Clears `keep_snapshot`, and unpins the snapshot that was kept, if there is one. */
void qg_release_kept_snapshot(qg_query *query);

/* Unpins the query's snapshots and frees its arenas, and with them the query itself. */
void qg_query_release(qg_query *query);

/* Fails unless a caller's point is finite. The message calls the point `name`. */
qg_status qg_check_point(qg_vec3 point, const char *name, qg_error *err);

/* Fails unless a caller's radius is finite and not negative. */
qg_status qg_check_radius(float radius, qg_error *err);

/* Calls qg_query_refresh() and then qg_check_point(). */
qg_status qg_check_call(qg_query *query, qg_vec3 point, const char *name, qg_error *err);

/* Only a finite number gives 0 when it is multiplied by 0. */
static inline bool qg_is_finite_point(qg_vec3 point) {
    return point.x * 0 + point.y * 0 + point.z * 0 == 0;
}

/* Calls qg_check_call(), and then fills `*access` from `filter`, which may be NULL. */
static inline qg_status qg_begin_call(qg_query *query, qg_vec3 point, const char *name,
                                      const qg_filter *filter, qg_access *access, qg_error *err) {
    if (!query) return QG_FAIL(err, QG_ERR_ARGUMENT, "query is NULL");
    if (!qg_is_newest(query->world) || !qg_is_finite_point(point)) {
        const qg_status status = qg_check_call(query, point, name, err);
        if (status != QG_OK) return status;
    }
    if (filter) return qg_access_read(access, query->world, filter, err);
    *access = query->default_access;
    return QG_OK;
}

/* Returns QG_ERR_MEMORY, and clears the arena's failure so that the next call can try again. */
qg_status qg_query_out_of_memory(qg_query *query, qg_error *err);

#endif
