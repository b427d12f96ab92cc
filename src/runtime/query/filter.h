/* filter.h: a caller's qg_filter says where a character may go and what that costs. Before a query
 * uses it, it is checked and compiled against one snapshot of the world: defaults are filled in,
 * metres become cells, and facts that let a search skip work are computed once.
 *
 * A polygon is "open" if the filter allows it and the world has not switched it off, and "closed"
 * otherwise. */
#ifndef QG_QUERY_FILTER_H
#define QG_QUERY_FILTER_H

#include "qinggong/query.h"
#include "runtime/world/world.h"

/* Says which polygons are open. This part of a filter is quick to compile, and is all that most
 * queries need. */
typedef struct qg_access {
    const qg_snapshot *world;
    const qg_map *map;
    uint64_t forbidden_areas;
    uint16_t required_flags, forbidden_flags;
    bool all_open;      /* nothing is forbidden or switched off */
    double reach, rise; /* how far a point may be snapped, sideways and vertically, in cells */
} qg_access;

/* What an automatic move costs beyond the cheapest walk of the same length. */
typedef struct qg_surcharge {
    double fixed; /* HUGE_VAL if the move is not allowed */
    double per_cell;
} qg_surcharge;

/* The whole filter, as a search needs it. Its lengths and costs are in cells, except those in
 * `source`. */
typedef struct qg_compiled_filter {
    qg_access access;
    qg_filter source; /* a copy of the caller's, with defaults for any fields that it lacks */
    qg_abilities abilities;
    bool abilities_reduced; /* the character can do less than the mesh was baked for */
    uint32_t moves;      /* QG_MOVE_BIT of each move that is allowed, and that some link offers */
    bool all_links;      /* every link can be crossed, over its whole width */
    double uniform_rate; /* the cost of all areas in use, or 0 if they differ */
    double min_rate;     /* the least that a cell of progress costs, hand-placed links aside */
    double min_penalty;  /* of the automatic links */
    qg_surcharge surcharges[QG_MOVE_CLIMB_OVER + 1]; /* by move; set only if there are moves */
    double max_cost, goal_radius;
} qg_compiled_filter;

#define QG_AUTOMATIC_MOVES                                                                         \
    ((QG_MOVE_BIT(QG_MOVE_TELEPORT) - QG_MOVE_BIT(QG_MOVE_JUMP_UP)) |                              \
     QG_MOVE_BIT(QG_MOVE_CLIMB_OVER))

/* These compile a part of `filter`, or all of it, and fail if a field that they read is invalid. A
 * NULL filter means the defaults. The result points into `world`. */
qg_status qg_access_read(qg_access *access, const qg_snapshot *world, const qg_filter *filter,
                         qg_error *err);
qg_status qg_compile_filter(qg_compiled_filter *compiled, const qg_snapshot *world,
                            const qg_filter *filter, qg_error *err);

/* Compiles the same filter again, against another snapshot. */
void qg_refresh_filter(qg_compiled_filter *filter, const qg_snapshot *world);

static inline qg_attributes qg_attributes_of(const qg_map *map, uint32_t id) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    return instance->tile->attributes[id - instance->first_id];
}

static inline bool qg_is_open(const qg_access *access, uint32_t id) {
    if (access->all_open) return true;
    const qg_attributes attributes = qg_attributes_of(access->map, id);
    return !(access->forbidden_areas >> attributes.area & 1) &&
           !(attributes.flags & access->forbidden_flags) &&
           (attributes.flags & access->required_flags) == access->required_flags &&
           !qg_is_switched_off(&access->world->polygons_off, attributes.user_id);
}

/* True if a character may walk from one polygon into its neighbour. A closed polygon can be entered
 * only from one with the same attributes, which lets a character that is caught in closed ground
 * walk out. */
static inline bool qg_may_step(const qg_access *access, uint32_t from, uint32_t to) {
    return qg_is_open(access, to) || qg_same_attributes(qg_attributes_of(access->map, from),
                                                        qg_attributes_of(access->map, to));
}

/* Returns a polygon's rate, which is the cost of walking one cell in it. */
static inline double qg_rate_of(const qg_compiled_filter *filter, uint32_t id) {
    if (filter->uniform_rate > 0) return filter->uniform_rate;
    return filter->source.area_cost[qg_attributes_of(filter->access.map, id).area];
}

#endif
