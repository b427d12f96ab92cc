/* filter.h: a caller's filter, checked, and set against one world. */
#ifndef QG_QUERY_FILTER_H
#define QG_QUERY_FILTER_H

#include "qinggong/query.h"
#include "runtime/world/world.h"

/* Which ground may be stood on: the small part of a filter, and all that most queries read. */
typedef struct qg_access {
    const qg_snapshot *world;
    const qg_map *map;
    uint64_t forbidden_areas;
    uint16_t required_flags, forbidden_flags;
    bool all_open;      /* nothing is forbidden or switched off */
    double reach, rise; /* cells that a point may be off the mesh, beside and above or below */
} qg_access;

/* What an automatic move costs beyond the cheapest walk of the same length. */
typedef struct qg_surcharge {
    double fixed; /* HUGE_VAL if the move is not allowed */
    double per_cell;
} qg_surcharge;

/* All that a search reads. Its lengths and costs are in cells. */
typedef struct qg_compiled_filter {
    qg_access access;
    qg_filter filter;
    qg_abilities can;
    bool weakened;        /* `can` is less than was baked */
    uint32_t moves;       /* QG_MOVE_BIT of each move that is allowed, and that some link offers */
    bool all_links;       /* every link can be crossed, over its whole width */
    double even_rate;     /* the cost of all areas in use, or 0 if they differ */
    double least_rate;    /* the least that a cell of progress costs, hand-placed links aside */
    double least_penalty; /* of the automatic links */
    qg_surcharge surcharges[QG_MOVE_TELEPORT]; /* by move; set only if there are moves */
    double max_cost, goal_radius;
} qg_compiled_filter;

#define QG_AUTOMATIC_MOVES (QG_MOVE_BIT(QG_MOVE_TELEPORT) - QG_MOVE_BIT(QG_MOVE_JUMP_UP))

/* Each checks what it reads of `filter`, which may be NULL. */
qg_status qg_access_read(qg_access *access, const qg_snapshot *world, const qg_filter *filter,
                         qg_error *err);
qg_status qg_compile_filter(qg_compiled_filter *rules, const qg_snapshot *world,
                            const qg_filter *filter, qg_error *err);

/* Brings rules up to date with a world that has changed. */
void qg_refresh_filter(qg_compiled_filter *rules, const qg_snapshot *world);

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

/* Closed ground can be entered only from its like, which lets a character caught in it walk out. */
static inline bool qg_may_step(const qg_access *access, uint32_t from, uint32_t to) {
    return qg_is_open(access, to) || qg_same_attributes(qg_attributes_of(access->map, from),
                                                        qg_attributes_of(access->map, to));
}

/* The cost of walking one cell in a polygon. */
static inline double qg_rate_of(const qg_compiled_filter *rules, uint32_t id) {
    if (rules->even_rate > 0) return rules->even_rate;
    return rules->filter.area_cost[qg_attributes_of(rules->access.map, id).area];
}

#endif
