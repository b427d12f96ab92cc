/* Queries on a world: the nearest point, and paths that name their moves. */
#ifndef QINGGONG_QUERY_H
#define QINGGONG_QUERY_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** One thread's scratch for queries on one world. It allocates nothing once warm. Give each thread
 *  its own. */
typedef struct qg_query qg_query;

/** Makes a query on `world`, which must outlive it. On QG_OK, free `*out` with qg_query_destroy().
 *  On failure `*out` is NULL. */
QG_API qg_status qg_query_create(const qg_world *world, qg_query **out, qg_error *err);

/** Frees a query. Accepts NULL. */
QG_API void qg_query_destroy(qg_query *query);

/** What one character may do, and what it costs. Costs are in metres of walking on plain ground.
 *  A link costs its length from take-off to landing times a factor, plus a penalty. */
typedef struct qg_filter {
    uint32_t struct_size;
    uint32_t forbidden_moves; /* QG_MOVE_BIT of each kind of link that may not be used */
    float jump_height, drop_height, leap_distance, climb_height; /* metres; QG_AUTO: as baked */
    float move_factor[QG_MOVE_COUNT];                            /* >= 0 */
    float move_penalty[QG_MOVE_COUNT];                           /* >= 0 */
} qg_filter;

/** Fills `filter` with the defaults, which walk round a crate and leap a river. Pass
 *  sizeof(qg_filter) as `struct_size`. */
QG_API void qg_filter_init(qg_filter *filter, size_t struct_size);

/** Makes cost equal length: every factor 1 (a teleport's stays 0) and every penalty 0. */
QG_API void qg_filter_shortest(qg_filter *filter);

typedef uint32_t qg_path_status;
enum {
    QG_PATH_FAILED = 0,  /* an end is nowhere near the mesh */
    QG_PATH_PARTIAL = 1, /* the path ends at the reachable point nearest the goal */
    QG_PATH_COMPLETE = 2
};

/** A path. Leg i runs from points[i] to points[i + 1]. The arrays belong to the query, and last
 *  until its next search. */
typedef struct qg_path {
    uint32_t struct_size;
    qg_path_status status;
    size_t point_count; /* 0 if failed */
    const qg_vec3 *points;
    const qg_move *moves; /* one for each leg; a link is one leg, from take-off to landing */
    float length;         /* metres; the sum of the straight lines between the points */
    float cost;
} qg_path;
#define QG_PATH_INIT                                                                               \
    { sizeof(qg_path), 0, 0, 0, 0, 0, 0 }

/** Snaps both ends to the mesh and finds the cheapest path. `filter` and `err` may be NULL.
 *  Returns QG_OK whether or not the goal can be reached: see `path->status`. */
QG_API qg_status qg_find_path(qg_query *query, qg_vec3 start, qg_vec3 goal, const qg_filter *filter,
                              qg_path *path, qg_error *err);

/** The track of leg `leg` of the query's last path. False if that leg is a walk or is not there. */
QG_API bool qg_path_crossing(const qg_query *query, size_t leg, qg_crossing *crossing);

#ifdef __cplusplus
}
#endif
#endif
