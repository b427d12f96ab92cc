/* filter.h: a caller's qg_filter says where a character may go and what that costs. Before a query
 * uses it, it is checked and compiled against one snapshot of the world: defaults are filled in,
 * metres become cells, and facts that let a search skip work are computed once.
 *
 * A polygon is "open" if the filter allows it, the world has not switched it off, and a body on it
 * touches no shut door (runtime/mesh/door.h). Otherwise it is "closed". */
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
    float jump_height;  /* metres; the filter's, or the bake's if that is less */
    double reach, rise; /* how far a point may be snapped, sideways and vertically, in cells */
    bool reach_is_given, rise_is_given; /* the caller set them, and they are not the defaults */
} qg_access;

/* What an automatic move costs. */
typedef struct qg_link_price {
    double fixed; /* HUGE_VAL if the move is not allowed */
    double per_cell;
} qg_link_price;

/* The whole filter, as a search needs it. Its lengths and costs are in cells, except those in
 * `source`. */
typedef struct qg_compiled_filter {
    qg_access access;
    qg_filter source; /* a copy of the caller's, with defaults for any fields that it lacks */
    qg_abilities abilities;
    bool abilities_reduced; /* the character can do less than the mesh was baked for */
    uint32_t moves;      /* QG_MOVE_BIT of each move that is allowed, and that some link offers */
    bool has_hand_links; /* some link that was placed by hand is of an allowed move */
    bool all_links;      /* every link can be crossed, over its whole width */
    double uniform_rate; /* the cost of all areas in use, or 0 if they differ */
    double min_rate;     /* the least that a cell of progress costs, hand-placed links aside */
    double min_penalty;  /* of the automatic links */
    double min_factor;   /* likewise */
    qg_link_price link_prices[QG_MOVE_COUNT]; /* set for walking, and the moves that tiles offer */
    double max_cost, goal_radius;
} qg_compiled_filter;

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
    return qg_tile_attributes(instance->tile, id - instance->first_id);
}

/* True if the filter or the world could shut a door at all. */
static inline bool qg_may_shut_doors(const qg_access *access) {
    return access->forbidden_flags != 0 || access->world->polygons_off.count > 0;
}

/* True if what carries this id and these flags is switched off or forbidden. */
static inline bool qg_is_shut(const qg_access *access, uint32_t user_id, uint32_t flags) {
    return flags & access->forbidden_flags ||
           qg_is_switched_off(&access->world->polygons_off, user_id);
}

/* How far into closed ground a polygon is, from least to most. */
typedef enum qg_closure { QG_OPEN, QG_NEAR_SHUT_DOOR, QG_CLOSED } qg_closure;

qg_closure qg_closure_of(const qg_access *access, uint32_t id);

static inline bool qg_is_open(const qg_access *access, uint32_t id) {
    return access->all_open || qg_closure_of(access, id) == QG_OPEN;
}

/* True if a character may walk from one polygon into its neighbour. One that is caught in closed
 * ground may cross that kind of floor to get out, but never goes deeper: from beside a shut door,
 * it cannot enter the door. */
static inline bool qg_may_step(const qg_access *access, uint32_t from, uint32_t to) {
    const qg_closure ahead = access->all_open ? QG_OPEN : qg_closure_of(access, to);
    if (ahead == QG_OPEN) return true;
    return ahead <= qg_closure_of(access, from) &&
           (ahead == QG_NEAR_SHUT_DOOR || qg_same_kind_of_floor(qg_attributes_of(access->map, from),
                                                                qg_attributes_of(access->map, to)));
}

/* Returns a polygon's rate, which is the cost of walking one cell in it. */
static inline double qg_rate_of(const qg_compiled_filter *filter, uint32_t id) {
    if (filter->uniform_rate > 0) return filter->uniform_rate;
    return filter->source.area_cost[qg_attributes_of(filter->access.map, id).area];
}

#endif
