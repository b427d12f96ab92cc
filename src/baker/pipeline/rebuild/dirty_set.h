/* dirty_set.h: the tiles that one rebuild works on, and the steps of a rebuild. A rebuild
 * repeats the three passes of a bake (baker/pipeline/passes.h) on as few tiles as it can:
 *
 *     . . . . .     M  is under the change, and is meshed again (remesh.c)
 *     . s s s s     L  has links that depend on what changed in M, and is linked again (relink.c)
 *     . s M L s     s  supplies its solid columns to the tiles that are linked
 *     . s s s s     .  is only read
 *     . . . . .
 *
 * Then reclassify.c decides what is sealed or too small, and replacements.c lists the tiles that
 * differ from the world's. */
#ifndef QG_REBUILD_DIRTY_SET_H
#define QG_REBUILD_DIRTY_SET_H

#include "baker/pipeline/rebuild/column_cache.h"
#include "baker/pipeline/rebuild/request.h"
#include "baker/pipeline/summary.h"
#include "baker/pipeline/worker_pool.h"
#include "base/hash_table.h"
#include "runtime/world/swap.h"

/* What a rebuild knows about one tile position, which may have no tile. */
typedef struct qg_dirty_tile {
    int32_t x, z;
    qg_fetched_tile now, baked;   /* as the world has it, and (only the tile) as its mesh does */
    qg_tile view;                 /* a shallow copy of `now`, since a result's tile is not const */
    qg_tile_result before, after; /* neither owns its tile; only `after` has solid columns */
    qg_tile *made;                /* the tile that the world is to get, if it is new */
    uint8_t *mask;                /* by piece, if it has been reclassified */
    bool has_own_geometry;        /* an earlier change gave it geometry, which `now` keeps */
    bool has_new_geometry;        /* this change gives it geometry */
    bool is_meshed, is_linked, has_solid_columns;
    qg_bounds wanted_cells; /* those whose solid columns are needed */
    uint64_t columns_key;   /* for the cache of solid columns; 0 if they are not to be cached */
    bool is_empty;          /* once meshed: no geometry and no obstacle is on it */
    uint32_t list_id;       /* the id of the last list that it was put on */
} qg_dirty_tile;

typedef QG_LIST(qg_dirty_tile *) qg_dirty_tile_list;

typedef struct qg_dirty_set {
    const qg_baker *baker;
    const qg_snapshot *world;
    const qg_rebuild_request *request;
    qg_worker_pool *pool;
    qg_arena *arena, *scratch;
    qg_error *err;
    qg_dirty_tile_list tiles, meshed;
    qg_hash_table index_by_address; /* gives an index into `tiles` */
    uint32_t list_id;               /* the id of the list that was started last */
    uint32_t linked_count;
} qg_dirty_set;

/* Returns the entry at (x, z), or NULL if it is not in the set. Tasks on any thread may call
 * this. */
qg_dirty_tile *qg_dirty_set_find(const qg_dirty_set *set, int32_t x, int32_t z);

/* Starts an empty list. Until the next list is started, each tile is added to this one at most
 * once. */
qg_dirty_tile_list qg_dirty_set_start_list(qg_dirty_set *set);

/* Adds every position in `tiles` to the list. Those that are not in the set yet are fetched from
 * the world. */
qg_status qg_dirty_set_add(qg_dirty_set *set, qg_bounds tiles, qg_dirty_tile_list *list);

/* Starts a list of the tiles in `middle`, and of all those within `reach` tiles of them. */
qg_status qg_dirty_set_around(qg_dirty_set *set, qg_dirty_tile_list middle, int32_t reach,
                              qg_dirty_tile_list *out);

/* Does one step for one tile, and reports a failure in the worker's `error`. */
typedef qg_status qg_dirty_tile_task(const qg_dirty_set *set, qg_dirty_tile *dirty, qg_worker *w);

/* Runs a task on each tile of a list, on the worker pool's threads. */
qg_status qg_dirty_set_run(const qg_dirty_set *set, qg_dirty_tile_task *task,
                           qg_dirty_tile_list list);

/* Frees all that the set's tiles hold outside the arena. */
void qg_dirty_set_release(qg_dirty_set *set);

/* Runs pass 1 on the tiles under the change, and lists them in `meshed` (remesh.c). */
qg_status qg_remesh(qg_dirty_set *set);

/* Gives a tile its solid columns, unless it has them already (remesh.c). */
qg_status qg_find_solid_columns(const qg_dirty_set *set, qg_dirty_tile *dirty, qg_worker *w);

/* Runs pass 2 on every tile whose links the change can affect (relink.c). The solid columns that
 * this needs come from `cache` if it has them, and are left there. */
qg_status qg_relink(qg_dirty_set *set, qg_column_cache *cache);

/* Runs pass 3, and gives a mask to each tile that was meshed and to any other that it had to
 * examine (reclassify.c). */
qg_status qg_reclassify_islands(qg_dirty_set *set);

/* Does the same for a mesh that has seeds, and gives every tile a mask (reseed.c). */
qg_status qg_reclassify_from_seeds(qg_dirty_set *set);

/* These check that the change's level agrees with the world on one tile, wherever the change does
 * not say that it differs (level_check.c). They fail with QG_ERR_INPUT, naming the place. The first
 * compares volumes, the second kept spans with the level's, and the third the floor of the world's
 * tile with that of `made`. */
qg_status qg_check_volumes(const qg_dirty_set *set, const qg_tile_input *before,
                           const qg_tile_input *now, qg_worker *w);
qg_status qg_check_spans(const qg_dirty_set *set, const qg_base_geometry *kept,
                         const qg_base_geometry *now, qg_worker *w);
qg_status qg_check_floor(const qg_dirty_set *set, const qg_dirty_tile *dirty, qg_tile *made,
                         qg_worker *w);

typedef QG_LIST(qg_tile_replacement) qg_replacement_list;
/* Lists what must be replaced in the world. The list takes over the new tiles from the set
 * (replacements.c). */
qg_status qg_list_replacements(qg_dirty_set *set, qg_replacement_list *out);

#endif
