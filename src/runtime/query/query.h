/* query.h: one thread's scratch. Its lists only grow, so a warm query allocates nothing. */
#ifndef QG_QUERY_QUERY_H
#define QG_QUERY_QUERY_H

#include "runtime/path/route.h"

struct qg_query {
    qg_arena memory;
    const qg_snapshot *world;    /* pinned: the newest, when the last call began */
    const qg_snapshot *searched; /* pinned: an older one, in which a sliced search runs; or NULL */

    /* The arrays by polygon id and by strong component, which are made again when a world outgrows
     * them. */
    qg_arena tables;
    uint32_t id_room, scc_room;

    /* The one search, and its result. */
    qg_search search;
    uint64_t revision;       /* of the world, when the search started */
    bool restarted;          /* because the world changed */
    bool aims_past_frontier; /* its one goal stands for those given, which are not loaded */
    uint32_t goal_aimed_at;  /* the nearest of them */
    bool meets_unloaded;
    QG_LIST(qg_vec3) given; /* the start and the goals as the caller gave them, if it did */
    qg_path_status status;
    qg_route route;
    QG_LIST(qg_vec3) points;
    QG_LIST(qg_move) moves;
    double length, cost; /* metres */

    /* Scratch that is good within one call only, so other queries leave a sliced search alone. */
    qg_sparse_set polygons, sccs;
    qg_bend_list bends;
    qg_key_list keys;
};

static inline bool qg_has_path(const qg_query *query) {
    return query->status == QG_PATH_PARTIAL || query->status == QG_PATH_COMPLETE;
}

/* Which of the goals given the last path reaches, or ends nearest to. */
static inline uint32_t qg_goal_of_path(const qg_query *query) {
    return query->aims_past_frontier ? query->goal_aimed_at : query->search.ending.goal;
}

/* Whether the polygons that a route had at `revision` are still in `map`, from index `first` on. */
bool qg_route_lasts(const qg_route *route, uint32_t first, const qg_map *map, uint64_t revision);

/* Gives a caller the track of a pass, if its link is in the world as that is now. */
bool qg_give_pass(const qg_world *world, const qg_pass *pass, const qg_abilities *can,
                  qg_crossing *crossing);

/* Brings the query to its world's newest snapshot. Every public call starts with this, or with
 * qg_check_call() or qg_begin_call(), which include it. */
qg_status qg_catch_up(qg_query *query, qg_error *err);

/* Lets go of the snapshot that a sliced search had kept. */
void qg_release_searched(qg_query *query);

/* These check what a caller gave. `name` is the point's, for the message. */
qg_status qg_check_point(qg_vec3 point, const char *name, qg_error *err);
qg_status qg_check_call(qg_query *query, qg_vec3 point, const char *name, qg_error *err);
qg_status qg_check_radius(float radius, qg_error *err);

/* As qg_check_call(), and reads the filter's access too. */
qg_status qg_begin_call(qg_query *query, qg_vec3 point, const char *name, const qg_filter *filter,
                        qg_access *access, qg_error *err);

/* Fails with QG_ERR_MEMORY, and leaves the query fit for its next call. */
qg_status qg_query_out_of_memory(qg_query *query, qg_error *err);

/* path_points.c. Tightens the query's route, and fills its points, moves, length and cost. False if
 * memory runs out. */
bool qg_draw_route(qg_query *query);

/* path.c. Each runs a whole search, and leaves the result in the query. */
qg_status qg_plan_to_point(qg_query *query, qg_place start, qg_point goal, const qg_filter *filter,
                           qg_error *err);
qg_status qg_plan(qg_query *query, qg_place start, qg_place goal, const qg_filter *filter,
                  qg_error *err);

#endif
