/* query.h: one thread's scratch. Its lists only grow, so a warm query allocates nothing. */
#ifndef QG_QUERY_H
#define QG_QUERY_H

#include "query/route.h"

struct qg_query {
    qg_arena memory;
    const qg_snapshot *world;

    /* The one search, and its result. */
    qg_search search;
    uint64_t revision;      /* of the world, when the search started */
    bool restarted;         /* because the world changed */
    QG_LIST(qg_vec3) given; /* the start and the goals as the caller gave them, if it did */
    qg_path_status status;
    qg_route route;
    QG_LIST(qg_vec3) points;
    QG_LIST(qg_move) moves;
    double length, cost; /* metres */

    /* Scratch that is good within one call only, so other queries leave a sliced search alone. */
    qg_marks polygons, realms;
    qg_bend_list bends;
    qg_key_list keys;
};

static inline bool qg_has_path(const qg_query *query) {
    return query->status == QG_PATH_PARTIAL || query->status == QG_PATH_COMPLETE;
}

/* Brings the query to its world's newest snapshot. Every public call starts with this, or with
 * qg_check_call() or qg_begin_call(), which include it. */
qg_status qg_catch_up(qg_query *query, qg_error *err);

/* These check what a caller gave. `name` is the point's, for the message. */
qg_status qg_check_point(qg_vec3 point, const char *name, qg_error *err);
qg_status qg_check_call(qg_query *query, qg_vec3 point, const char *name, qg_error *err);
qg_status qg_check_radius(float radius, qg_error *err);

/* As qg_check_call(), and reads the filter's access too. */
qg_status qg_begin_call(qg_query *query, qg_vec3 point, const char *name, const qg_filter *filter,
                        qg_access *access, qg_error *err);

/* Fails with QG_ERR_MEMORY, and leaves the query fit for its next call. */
qg_status qg_query_out_of_memory(qg_query *query, qg_error *err);

/* draw.c. Tightens the query's route, and fills its points, moves, length and cost. False if memory
 * runs out. */
bool qg_draw_route(qg_query *query);

/* path.c. Runs a whole search between two places, and leaves the result in the query. */
qg_status qg_plan(qg_query *query, qg_place start, qg_place goal, const qg_filter *filter,
                  qg_error *err);

#endif
