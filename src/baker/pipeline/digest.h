/* digest.h: a hash of all that a tile is made from. The file's index keeps it, so that a later bake
 * can tell which tiles have changed without making them. */
#ifndef QG_PIPELINE_DIGEST_H
#define QG_PIPELINE_DIGEST_H

#include "baker/pipeline/level.h"

typedef struct qg_digest {
    uint64_t hash;       /* 0 only if the tile input is empty */
    uint32_t face_count; /* of different faces */
} qg_digest;

/* The hash of what all of a bake's tiles depend on. If memory runs out, `scratch` says so. */
uint64_t qg_digest_bake(const qg_level *level, const qg_settings *settings, qg_arena *scratch);

/* `bake` is from qg_digest_bake(). False if memory runs out. */
bool qg_digest_scene(uint64_t bake, const qg_tile_input *scene, qg_digest *out, qg_arena *scratch);

#endif
