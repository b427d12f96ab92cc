/* swap.h: giving one world tiles of its own, in place of its mesh's. What is loaded plays no part:
 * any tile can be read or replaced, and a replacement waits for its place to be loaded. A place
 * for which the mesh has no tile is always loaded. */
#ifndef QG_WORLD_SWAP_H
#define QG_WORLD_SWAP_H

#include "runtime/world/world.h"

typedef struct qg_fetched {
    const qg_tile *tile; /* NULL if there is none */
    const uint8_t *mask; /* by piece */
    qg_tile *owned;      /* the tile, if it had to be read: then the caller destroys it */
    bool is_replaced;    /* the tile is the world's own */
} qg_fetched;

/* The tile at (x, z), as the world has it or `as_baked`. It lasts while `world` is pinned. Any
 * thread may call this. Fails as qg_archive_tile() does. */
qg_status qg_snapshot_fetch(const qg_snapshot *world, int32_t x, int32_t z, bool as_baked,
                            qg_arena *scratch, qg_fetched *out, qg_error *err);

typedef enum qg_replacement_kind {
    QG_NEW_TILE,  /* it may have no polygons, and its place may have had no tile */
    QG_MASK_ONLY, /* the tile stays */
    QG_AS_BAKED   /* back to the mesh's tile, or to none */
} qg_replacement_kind;

typedef struct qg_replacement {
    int32_t x, z;
    qg_replacement_kind kind;
    qg_tile *tile;       /* with QG_NEW_TILE */
    const uint8_t *mask; /* by piece; with QG_AS_BAKED it may be NULL, for the baked one */
} qg_replacement;

/* Makes all the replacements, which are in distinct places, at one moment, and joins their seams
 * and links. Copies the masks and `optional_sections`. Polygons keep their handles if their tile's
 * polygons and mask are as they were, and links if the whole tile is.
 *
 * On QG_OK the tiles are the world's, and may be gone already. On failure nothing has changed, and
 * they are still the caller's: QG_ERR_STALE if `edition` is no longer the world's,
 * QG_ERR_MEMORY, or the failure to read a baked tile. */
qg_status qg_world_swap(qg_world *world, uint64_t edition, const qg_replacement *replacements,
                        uint32_t count, qg_bytes optional_sections, qg_error *err);

#endif
