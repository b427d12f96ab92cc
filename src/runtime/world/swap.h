/* swap.h: replaces tiles in one world, without changing its mesh. This is how a rebuild commits
 * its result. It does not matter what is loaded: any tile can be read or replaced, and the
 * replacement of an unloaded tile appears when that is loaded. A tile at an address where the
 * mesh has none is always loaded. */
#ifndef QG_WORLD_SWAP_H
#define QG_WORLD_SWAP_H

#include "runtime/world/edit.h"

typedef struct qg_fetched_tile {
    const qg_tile *tile; /* NULL if there is none */
    const uint8_t *mask; /* by piece */
    qg_tile *owned;      /* the tile, if it had to be read; the caller then destroys it */
    bool is_replaced;    /* the tile is the world's own */
} qg_fetched_tile;

/* Gets the tile at (x, z), either as the world has it or, with `as_baked`, as the mesh does. The
 * result is valid while `world` is pinned. Any thread may call this. Fails as qg_archive_tile()
 * does. */
qg_status qg_snapshot_fetch(const qg_snapshot *world, int32_t x, int32_t z, bool as_baked,
                            qg_arena *scratch, qg_fetched_tile *out, qg_error *err);

typedef enum qg_replacement_kind {
    QG_NEW_TILE,  /* it may have no polygons, and need not replace a tile */
    QG_MASK_ONLY, /* the tile stays */
    QG_AS_BAKED   /* back to the mesh's tile, or to none */
} qg_replacement_kind;

typedef struct qg_tile_replacement {
    int32_t x, z;
    qg_replacement_kind kind;
    qg_tile *tile;       /* with QG_NEW_TILE */
    const uint8_t *mask; /* by piece; with QG_AS_BAKED it may be NULL, for the baked one */
} qg_tile_replacement;

/* More for a swap to do in the same edit, once the tiles are in place. */
typedef struct qg_swap_extra {
    void (*apply)(qg_edit *edit, const void *context);
    const void *context;
} qg_swap_extra;

/* Makes all the replacements, which must be at distinct positions, in one edit, and joins their
 * seams and links. Copies the masks and `optional_sections`. Polygons keep their handles if
 * their tile's polygons and mask are unchanged, and links keep theirs if the whole tile is.
 * `extra` may be NULL.
 *
 * On QG_OK the world owns the tiles, and may have freed them already. On failure nothing has
 * changed, and the caller still owns them. The failure is QG_ERR_STALE if `swap_count` is no
 * longer that of the world's newest snapshot, QG_ERR_MEMORY, or the failure to read a baked
 * tile. */
qg_status qg_world_swap(qg_world *world, uint64_t swap_count,
                        const qg_tile_replacement *replacements, uint32_t count,
                        qg_bytes optional_sections, const qg_swap_extra *extra, qg_error *err);

#endif
