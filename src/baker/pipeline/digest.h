/* digest.h: a hash of everything that a tile is baked from. The index of a file stores it for
 * each tile, so that a later bake can tell which tiles have changed without baking them. */
#ifndef QG_PIPELINE_DIGEST_H
#define QG_PIPELINE_DIGEST_H

#include "baker/pipeline/level.h"

typedef struct qg_digest {
    uint64_t hash;       /* 0 only if the tile input is empty */
    uint32_t face_count; /* not counting repeats */
} qg_digest;

/* Hashes what every tile of a bake depends on: the library's version, the settings, the surfaces
 * and the edition of the link reviewer. Sets `scratch->failed` if memory runs out. */
uint64_t qg_digest_bake(const qg_level *level, const qg_settings *settings, qg_arena *scratch);

/* Hashes one tile's input together with `bake`, the result of qg_digest_bake(). Returns false if
 * memory runs out. */
bool qg_digest_tile_input(uint64_t bake, const qg_tile_input *tile_input, qg_digest *out,
                          qg_arena *scratch);

#endif
