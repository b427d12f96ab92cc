/* dirty_set.h: the tiles that one rebuild has in hand, and its steps. It takes up as few as it can:
 *
 *       . . . . .      M  under the change: meshed again from its ground (remesh.c)
 *       . a a a a      L  sees something of M that is not as it was (dependency_hash.c): linked
 * again . a M L a      a  gives its air to those that are linked (relink.c) . a a a a      .  only
 * looked at . . . . .
 *
 * Then reclassify.c decides what is sealed or too small, and replacements.c lists what differs. */
#ifndef QG_REBUILD_DIRTY_SET_H
#define QG_REBUILD_DIRTY_SET_H

#include "baker/pipeline/rebuild/request.h"
#include "baker/pipeline/summary.h"
#include "baker/pipeline/worker_pool.h"
#include "base/hash_table.h"
#include "runtime/world/swap.h"

/* One place. */
typedef struct qg_lot {
    int32_t x, z;
    qg_fetched now, baked;        /* as the world has it, and (only the tile) as its mesh does */
    qg_tile view;                 /* of `now`, for the plots, since a plot's tile is not const */
    qg_tile_result before, after; /* neither owns its tile; only `after` has air */
    qg_tile *made;                /* the tile that the world is to get, if it is new */
    uint8_t *mask;                /* by piece, if it has been judged */
    bool has_own_ground;          /* an earlier change gave it geometry, which `now` keeps */
    bool has_new_ground;          /* this one does */
    bool is_meshed, is_linked, has_air;
    bool is_empty;    /* once meshed: no geometry and no obstacle is on it */
    uint32_t listing; /* the last list that it was put on */
} qg_lot;

typedef QG_LIST(qg_lot *) qg_lot_list;

typedef struct qg_district {
    const qg_baker *baker;
    const qg_snapshot *world;
    const qg_order *order;
    qg_worker_pool *pool;
    qg_arena *arena, *scratch;
    qg_error *err;
    qg_lot_list lots, meshed;
    qg_hash_table lot_at; /* by address: an index into `lots` */
    uint32_t listing;     /* counts lists */
    uint32_t linked_count;
} qg_district;

/* The lot at (x, z), or NULL if it has not been taken up. Any thread may ask. */
qg_lot *qg_district_find(const qg_district *d, int32_t x, int32_t z);

/* Starts a list. Until the next is started, a lot is added to it once at most. */
qg_lot_list qg_district_list(qg_district *d);

/* Adds the lots in some places to the list, and takes up those that are not in hand yet. */
qg_status qg_district_add(qg_district *d, qg_bounds tiles, qg_lot_list *list);

/* A list of the lots that are within `reach` tiles of those in `middle`, which are among them. */
qg_status qg_district_around(qg_district *d, qg_lot_list middle, int32_t reach, qg_lot_list *out);

/* Does some work on each lot of a list, on the worker pool's threads. */
typedef qg_status qg_chore(const qg_district *d, qg_lot *lot, qg_worker *w);
qg_status qg_district_run(const qg_district *d, qg_chore *chore, qg_lot_list list);

/* Frees all that the lots hold outside the arena. */
void qg_district_release(qg_district *d);

/* remesh.c: pass 1 for the tiles under the change, and the air of any other. */
qg_status qg_remesh(qg_district *d);
qg_status qg_find_solid_columns(const qg_district *d, qg_lot *lot, qg_worker *w);

/* relink.c: pass 2. */
qg_status qg_relink(qg_district *d);

/* dependency_hash.c: a digest of all the polygons on which the links of `tile` depend. `map` is
 * that of its window. If memory runs out, `arena` says so. */
uint64_t qg_outlook_hash(const qg_map *map, const qg_tile *tile, const qg_bake_config *config,
                         qg_arena *arena);

/* reclassify.c: pass 3. Gives a mask to each lot that is meshed, and to any other that it judges.
 */
qg_status qg_appeal(qg_district *d);

/* replacements.c: what the world is to be given. The tiles pass from the lots to the list. */
typedef QG_LIST(qg_replacement) qg_replacement_list;
qg_status qg_list_replacements(qg_district *d, qg_replacement_list *out);

#endif
