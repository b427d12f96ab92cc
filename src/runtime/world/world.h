/* world.h: a world is one running instance of a mesh. It shares the mesh, and stores only what
 * differs from it: which tiles are loaded or replaced, what is switched off, and added links.
 *
 * Readers see a world through a snapshot, which never changes, so a query needs no lock while it
 * runs. An edit (edit.h) makes the next snapshot, which shares with the last one all the
 * copy-on-write blocks (cow_block.h) that the edit did not write. */
#ifndef QG_WORLD_WORLD_H
#define QG_WORLD_WORLD_H

#include "base/lock.h"
#include "base/sort.h"
#include "runtime/mesh/arcs.h"
#include "runtime/world/mesh.h"

/* The `owner` of an added link's arcs is this plus the index of the link's slot. */
#define QG_ADDED_LINK_OWNER 0x80000000U

/* Holds one added link and, if it is two-way, its reverse. An empty slot is used again. */
typedef struct qg_link_slot {
    qg_link *links;       /* a block */
    uint32_t count;       /* 0 if empty */
    uint8_t is_joined[2]; /* 0 while a link has no arcs, as its ground is gone or not loaded */
    uint64_t first_link;  /* the serial number of `links[0]` */
} qg_link_slot;

/* A tile, or only a tile's mask, that a world uses at one address instead of its mesh's. */
typedef struct qg_tile_override {
    uint32_t address;
    qg_tile **tile; /* a block that owns the tile; NULL if only the mask differs */
    uint8_t *mask;  /* a block */
} qg_tile_override;

/* A snapshot's node in its world's list of pinned snapshots (snapshot.c). This is the only part
 * of a snapshot that changes after it is published. */
typedef struct qg_snapshot_node qg_snapshot_node;
struct qg_snapshot_node {
    uint64_t revision;
    size_t pin_count;
    qg_snapshot_node *older, *newer;
    qg_cow_block *retired; /* the blocks that no newer snapshot uses */
};

/* A world as it is at one revision. The items of each list are a block. */
typedef struct qg_snapshot {
    const qg_map *map;
    const qg_connectivity *connectivity;
    const qg_mesh *mesh;
    qg_world *owner;
    qg_snapshot_node *node;
    qg_abilities abilities;              /* those for which the mesh was baked */
    uint64_t revision;                   /* counts edits, from 1 */
    qg_key_list polygons_off, links_off; /* user ids, sorted */
    QG_LIST(qg_link_slot) link_slots;
    qg_key_list arc_sources; /* sorted: the id of the polygon in which each added arc takes off */
    qg_arc_list arcs;        /* of the added links, in the same order */
    uint32_t added_moves;    /* QG_MOVE_BIT of each added link's kind */
    uint32_t unloaded_count; /* how many of the mesh's tiles are not loaded */
    uint64_t link_serial;    /* the next unused serial number for a link */
    QG_LIST(qg_tile_override) overrides; /* sorted by address */
    uint64_t swap_count;                 /* how many swaps (swap.h) there have been */
    qg_bytes optional_sections;          /* from the last swap; empty before the first */
    uint8_t *optional_sections_block;    /* the block that holds those bytes */
} qg_snapshot;

struct qg_world {
    qg_world *self; /* readers are given a const world, and must still lock it */
    const qg_mesh *mesh;
    uint32_t serial; /* tells it from an earlier world of its mesh at the same address */
    qg_allocator allocator;
    qg_atomic_pointer newest;  /* the newest qg_snapshot */
    qg_lock list_lock;         /* guards every qg_snapshot_node, and is held only briefly */
    qg_lock edit_lock;         /* is held for a whole edit, and guards `live_blocks` */
    qg_cow_block *live_blocks; /* those that the newest snapshot uses */
};

/* Returns the number under which the tile cache (tile_cache.h) keeps a world's own tiles. */
static inline uint32_t qg_cache_owner(const qg_world *world) {
    return world->serial + 1;
}

/* Returns the newest snapshot, which stays valid until it is released. Any thread may call
 * these, and releasing NULL does nothing. */
const qg_snapshot *qg_world_pin(const qg_world *world);
void qg_snapshot_release(const qg_snapshot *snapshot);

/* Pins a snapshot that the caller has pinned already, once more, and returns it. */
const qg_snapshot *qg_snapshot_retain(const qg_snapshot *snapshot);

/* Returns whether no edit has been published since this snapshot. It takes no lock. */
static inline bool qg_is_newest(const qg_snapshot *world) {
    return qg_atomic_load_pointer(&world->owner->newest) == world;
}

/* Returns the strong component (connectivity.h) of polygon `id`. */
static inline uint32_t qg_scc_of(const qg_snapshot *world, uint32_t id) {
    return qg_scc_of_island(world->connectivity, qg_island_of(world->map, id));
}

/* Returns the public handle of polygon `id`, or 0 for QG_NONE. Ids are used again, so a handle
 * also holds the revision at which the polygon got its id, as a generation count. */
static inline qg_polygon_id qg_polygon_handle(const qg_map *map, uint32_t id) {
    return id == QG_NONE ? 0 : (qg_instance_of(map, id)->created_revision << QG_ID_BITS) + id + 1;
}

/* Returns whether an id that named a polygon at `revision` names the same polygon now. */
static inline bool qg_polygon_unchanged_since(const qg_map *map, uint32_t id, uint64_t revision) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    return instance && instance->created_revision <= revision;
}

/* Returns the id of the unmasked polygon that a handle names, or QG_NONE. */
static inline uint32_t qg_world_polygon(const qg_snapshot *world, qg_polygon_id handle) {
    const uint32_t id = (uint32_t)(handle - 1) & QG_ID_MASK;
    /* A stale handle may have a valid id, but its revision will differ. */
    return qg_is_live_polygon(world->map, id) && qg_polygon_handle(world->map, id) == handle
               ? id
               : QG_NONE;
}

/* Returns the link that a handle names, or NULL if there is none or it has no arcs at present. */
const qg_link *qg_world_link(const qg_snapshot *world, qg_link_id handle);

/* These return the public handle of an arc's link, and of link `index` (0 or 1) of a slot. */
qg_link_id qg_world_link_handle(const qg_snapshot *world, const qg_arc *arc);
qg_link_id qg_added_link_handle(const qg_link_slot *link_slot, uint32_t index);

/* Returns the index of the slot that holds a handle's link, or QG_NONE if it is no added link. */
uint32_t qg_link_slot_of(const qg_snapshot *world, qg_link_id handle);

/* Returns whether `key` is among `count` keys that are in ascending order. */
static inline bool qg_sorted_keys_contain(const uint64_t *keys, uint32_t count, uint64_t key) {
    const uint32_t at = qg_lower_bound(keys, count, key);
    return at < count && keys[at] == key;
}

/* `off` is a snapshot's `polygons_off` or `links_off`. A user id of 0 is never off. */
static inline bool qg_is_switched_off(const qg_key_list *off, uint32_t user_id) {
    return user_id != 0 && off->count > 0 &&
           qg_sorted_keys_contain(off->items, off->count, user_id);
}

/* Some of the arcs that take off in one polygon. */
typedef struct qg_arc_span {
    const qg_arc *arcs;
    uint32_t count;
} qg_arc_span;

/* Returns the arcs of the map's own links that take off in polygon `id`. */
static inline qg_arc_span qg_baked_arcs(const qg_map *map, uint32_t id) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const uint32_t *first = instance->first_arc + (id - instance->first_id);
    return (qg_arc_span){instance->arcs + first[0], first[1] - first[0]};
}

/* Returns the arcs of the world's added links that take off in polygon `id`. */
qg_arc_span qg_added_arcs(const qg_snapshot *world, uint32_t id);

/* Returns the world's override for the tile at `address`, or NULL. */
const qg_tile_override *qg_tile_override_at(const qg_snapshot *world, uint32_t address);

/* Copies a crossing to the caller's struct, which may be of an older, shorter version. Returns
 * false if that is malformed. */
bool qg_write_crossing(qg_crossing *given, const qg_crossing *full);

#endif
