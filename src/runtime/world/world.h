/* world.h: a world is a view of a mesh, plus whatever is different in this instance of it. Readers
 * see it as a snapshot, which never changes; a change (edit.h) makes the next one, and shares all
 * that it leaves alone with the last. */
#ifndef QG_WORLD_WORLD_H
#define QG_WORLD_WORLD_H

#include "base/lock.h"
#include "base/sort.h"
#include "runtime/mesh/arcs.h"
#include "runtime/world/mesh.h"

#define QG_ADDED 0x80000000U /* plus a link slot's index: the owner of an added link's arcs */

/* Room for one added link and its way back. It is used again once empty. */
typedef struct qg_link_slot {
    qg_link *links;       /* a part */
    uint32_t count;       /* 0 if empty */
    uint8_t is_joined[2]; /* a link waits, with no arcs, while its ground is gone or not loaded */
    uint64_t first_link;  /* a serial number */
} qg_link_slot;

/* What a world has in one place, instead of what its mesh has. */
typedef struct qg_tile_override {
    uint32_t address;
    qg_tile **tile; /* a part that owns the tile; NULL if only the mask differs */
    uint8_t *mask;  /* a part */
} qg_tile_override;

/* A snapshot's place among those that are pinned (snapshot.c). It alone changes. */
typedef struct qg_pinning qg_pinning;
struct qg_pinning {
    uint64_t revision;
    size_t pins;
    qg_pinning *older, *newer;
    qg_cow_block *dead;
};

/* A world as it is at one moment. The items of each list are a part. */
typedef struct qg_snapshot {
    const qg_map *map;
    const qg_connectivity *connectivity;
    const qg_mesh *mesh;
    qg_world *owner;
    qg_pinning *pinning;
    qg_abilities can;                    /* as baked */
    uint64_t revision;                   /* counts changes, from 1 */
    qg_key_list polygons_off, links_off; /* user ids, sorted */
    QG_LIST(qg_link_slot) link_slots;
    qg_key_list arc_sources; /* sorted: the id of the polygon in which each added arc takes off */
    qg_arc_list arcs;
    uint32_t added_moves;                /* QG_MOVE_BIT of each added link's kind */
    uint32_t unloaded;                   /* how many of the mesh's places are not loaded */
    uint64_t link_serial;                /* the next that no link has had */
    QG_LIST(qg_tile_override) overrides; /* by address */
    uint64_t edition;                    /* counts swaps */
    qg_bytes optional_sections;          /* what the last swap left; empty before the first */
    uint8_t *optional_sections_part;     /* the same bytes, to retire */
} qg_snapshot;

struct qg_world {
    qg_world *self; /* readers are given a const world, and must still lock it */
    const qg_mesh *mesh;
    uint32_t serial; /* tells it from an earlier world of its mesh that had its address */
    qg_allocator allocator;
    qg_atomic_pointer newest;
    qg_lock chaining;    /* guards every qg_pinning, for a moment at a time */
    qg_lock changing;    /* is held through a whole change, and guards `parts` */
    qg_cow_block *parts; /* those that the newest snapshot can see */
};

/* snapshot.c. The newest snapshot, which lasts until it is released. Releasing NULL does nothing.
 */
const qg_snapshot *qg_world_pin(const qg_world *world);
void qg_snapshot_release(const qg_snapshot *snapshot);

static inline bool qg_is_newest(const qg_snapshot *world) {
    return qg_atomic_load_pointer(&world->owner->newest) == world;
}

static inline uint32_t qg_scc_of(const qg_snapshot *world, uint32_t id) {
    return qg_scc_of_island(world->connectivity, qg_island_of(world->map, id));
}

/* Ids are used again, so a polygon's handle also holds the revision at which it got its own. */
static inline qg_polygon_id qg_handle_of(const qg_map *map, uint32_t id) {
    return id == QG_NONE ? 0 : (qg_instance_of(map, id)->born << QG_ID_BITS) + id + 1;
}

/* Whether an id that named a polygon at `revision` names the same one now. */
static inline bool qg_polygon_lasts(const qg_map *map, uint32_t id, uint64_t revision) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    return instance && instance->born <= revision;
}

/* world_polygons.c. The id of the unmasked polygon that a handle names, or QG_NONE. */
uint32_t qg_world_polygon(const qg_snapshot *world, qg_polygon_id handle);

/* world_links.c. The link that a handle names, or NULL; NULL too while it has no arcs. */
const qg_link *qg_world_link(const qg_snapshot *world, qg_link_id handle);

/* The handle of an arc's link, and of one of a link slot's. */
qg_link_id qg_world_link_handle(const qg_snapshot *world, const qg_arc *arc);
qg_link_id qg_added_link_handle(const qg_link_slot *link_slot, uint32_t index);

/* The index of the link slot that holds a handle's link, or QG_NONE. */
uint32_t qg_link_slot_of(const qg_snapshot *world, qg_link_id handle);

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
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const uint32_t *first = instance->first_arc + (id - instance->first_id);
    return (qg_arc_span){instance->arcs + first[0], first[1] - first[0]};
}

/* added_links.c */
qg_arc_span qg_added_arcs(const qg_snapshot *world, uint32_t id);

/* tile_placement.c. The stand-in at an address, or NULL. */
const qg_tile_override *qg_tile_override_at(const qg_snapshot *world, uint32_t address);

/* Copies a crossing to a caller's, which may be an older edition. False if that is malformed. */
bool qg_crossing_give(qg_crossing *given, const qg_crossing *full);

#endif
