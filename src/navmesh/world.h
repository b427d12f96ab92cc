/* world.h: a world is a view of a mesh, plus whatever is different in this instance of it. */
#ifndef QG_WORLD_H
#define QG_WORLD_H

#include "base/sort.h"
#include "navmesh/arcs.h"
#include "navmesh/mesh.h"

#define QG_ADDED 0x80000000U /* plus a berth's index: the owner of an added link's arcs */

/* Room for one added link and its way back. It is used again once empty. */
typedef struct qg_berth {
    qg_link *links;      /* two; they never move, so arcs can point to them */
    uint32_t count;      /* 0 if empty */
    uint32_t generation; /* how often it has been emptied: old handles no longer match */
} qg_berth;

struct qg_world {
    qg_arena memory;
    const qg_mesh *mesh;
    uint64_t edition; /* counts swaps */
    qg_bytes notes;   /* what the last swap left; empty before the first */
    const qg_map *map;
    const qg_survey *survey;
    qg_abilities can;                    /* as baked */
    uint64_t revision;                   /* counts changes */
    qg_key_list polygons_off, links_off; /* user ids, sorted */
    QG_LIST(qg_berth) berths;
    qg_key_list arc_sources; /* sorted: the id of the polygon in which each added arc takes off */
    qg_arc_list arcs;
    uint32_t added_moves; /* QG_MOVE_BIT of each added link's kind */
};

/* A world as it is at one moment. Pin it to read it, and release it afterwards. */
typedef struct qg_world qg_snapshot;

static inline const qg_snapshot *qg_world_pin(const qg_world *world) {
    return world;
}

static inline void qg_snapshot_release(const qg_snapshot *snapshot) {
    (void)snapshot;
}

static inline uint32_t qg_realm_of(const qg_snapshot *world, uint32_t id) {
    return qg_realm_of_island(world->survey, qg_island_of(world->map, id));
}

static inline qg_polygon_id qg_handle_of(const qg_map *map, uint32_t id) {
    (void)map;
    return id == QG_NONE ? 0 : (qg_polygon_id)id + 1;
}

/* A polygon's handle is its id plus one. */
static inline qg_polygon_id qg_polygon_handle(uint32_t id) {
    return id == QG_NONE ? 0 : (qg_polygon_id)id + 1;
}

/* The id of the unmasked polygon that a handle names, or QG_NONE. */
uint32_t qg_world_polygon(const qg_world *world, qg_polygon_id handle);

/* The link that a handle names, or NULL. */
const qg_link *qg_world_link(const qg_world *world, qg_link_id handle);

/* The handle of an arc's link, and of link `index` % 2 in berth `index` / 2. */
qg_link_id qg_world_link_handle(const qg_world *world, const qg_arc *arc);
qg_link_id qg_added_link_handle(const qg_world *world, uint32_t index);

static inline bool qg_is_switched_off(const qg_key_list *off, uint32_t user_id) {
    if (user_id == 0 || off->count == 0) return false;
    const uint32_t at = qg_lower_bound(off->items, off->count, user_id);
    return at < off->count && off->items[at] == user_id;
}

/* Some of the arcs that take off in one polygon. */
typedef struct qg_arc_span {
    const qg_arc *arcs;
    uint32_t count;
} qg_arc_span;

static inline qg_arc_span qg_baked_arcs(const qg_map *map, uint32_t id) {
    const qg_site *site = qg_site_of(map, id);
    const uint32_t *first = site->first_arc + (id - site->first_id);
    return (qg_arc_span){site->arcs + first[0], first[1] - first[0]};
}

qg_arc_span qg_added_arcs(const qg_world *world, uint32_t id);

/* Copies a crossing to a caller's, which may be an older edition. False if that is malformed. */
bool qg_crossing_give(qg_crossing *given, const qg_crossing *full);

#endif
