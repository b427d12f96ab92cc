/* pathfinder.h: the part of a query object that finds paths. It holds one search at a time, and the
 * last path, which the caller may read until the next search begins.
 *
 * A path is found in four steps, which path.c drives:
 *
 *     runtime/query/snap.h   snaps the caller's start and goals to the mesh
 *     planner.h              chooses the polygons and links, by the search that suits the trip
 *     route.h                reads them out, and finds the best point at which to cross each link
 *     path_points.c          turns that route into points and moves                              */
#ifndef QG_PATH_PATHFINDER_H
#define QG_PATH_PATHFINDER_H

#include "runtime/path/margin.h"
#include "runtime/path/planner.h"

typedef struct qg_pathfinder {
    qg_search search;
    qg_planner plan;
    qg_arena record_memory; /* holds the search's polygon records */
    uint64_t revision;      /* of the world when the search started */
    bool restarted;         /* the search has started again because the world changed */
    QG_LIST(qg_vec3) given; /* the caller's start and then its goals; empty after qg_plan() */

    /* What the search's filter was compiled from, so that the next search need not do it again. */
    struct {
        uint64_t revision; /* 0 if the compiled filter has been changed since */
        uint32_t world;    /* its serial number */
        qg_filter filter;  /* `struct_size` is 0 for the defaults */
    } compiled;

    const void *planner; /* the follower whose search this is, or NULL */

    /* If every usable goal is in land that is not loaded, the search gets a substitute goal: the
     * reachable point that is nearest to any of them. `substituted_goal` says which that was. */
    bool has_substitute_goal;
    uint32_t substituted_goal;

    /* No goal is where a character can be: each is behind a wall, high in the air, or in land that
     * is not loaded. The search heads for them all the same, but its path is partial. */
    bool misses_goals;

    /* These describe the result. */
    qg_path_status status;
    bool meets_unloaded; /* loading more land could change it */
    qg_route route;
    QG_LIST(qg_vec3) points;
    QG_LIST(qg_move) moves;
    double length, cost; /* metres */

    qg_bend_list bends; /* scratch for funnels; valid only within one call */
    qg_margin_scratch margins;
} qg_pathfinder;

/* True if the last search has finished with a path, whether complete or partial. */
static inline bool qg_has_path(const qg_query *query) {
    const qg_path_status status = query->pathfinder->status;
    return status == QG_PATH_PARTIAL || status == QG_PATH_COMPLETE;
}

/* Returns the index of the caller's goal that the last path reaches, or ends nearest to. */
static inline uint32_t qg_goal_of_path(const qg_query *query) {
    const qg_pathfinder *finder = query->pathfinder;
    return finder->has_substitute_goal ? finder->substituted_goal : finder->search.best_end.goal;
}

/* Gives the search a record for every polygon id of the query's snapshot. This may clear the
 * records, so no search may be under way. Returns false if memory runs out. */
bool qg_reserve_polygon_records(qg_query *query);

/* Tightens the route, and fills in the points, moves, length and cost (path_points.c). Returns
 * false if memory runs out. */
bool qg_build_path_points(qg_query *query);

/* These start a search from a place on the mesh to a goal that is snapped to it, and run at most
 * `budget` steps of it. They leave the result in the pathfinder (path.c). */
qg_status qg_begin_plan(qg_query *query, qg_place start, qg_point goal, const qg_filter *filter,
                        qg_error *err);
qg_status qg_continue_plan(qg_query *query, uint32_t budget, qg_error *err);

/* Runs a search with no goal, over all that costs at most `max_cost` cells. It leaves no path, but
 * only the search's nodes. */
qg_status qg_search_outward(qg_query *query, qg_place start, double max_cost,
                            const qg_filter *filter, qg_error *err);

/* Runs a whole search between two places on the mesh, and keeps no margins. */
qg_status qg_plan(qg_query *query, qg_place start, qg_place goal, const qg_filter *filter,
                  qg_error *err);

#endif
