/* shard.h: one share of a bake: which tiles it has, and the section that marks its file. */
#ifndef QG_PIPELINE_SHARD_H
#define QG_PIPELINE_SHARD_H

#include "baker/pipeline/digest.h"
#include "baker/pipeline/output.h"
#include "qinggong/pipeline.h"

typedef struct qg_shard {
    uint32_t number, count; /* from 1 */
    uint64_t signature;     /* of the whole bake: only shards of one bake have the same */
    qg_wishes wishes;       /* for the merge to grant; the notes are in the index */
} qg_shard;

/* `digests` are by the level's tiles. If memory runs out, `scratch` says so. */
uint64_t qg_shard_sign(const qg_shard *shard, const qg_level *level, const qg_digest *digests,
                       qg_arena *scratch);

/* The level's tiles that are this shard's, as the indices of some keys. */
qg_key_list qg_shard_tiles(const qg_shard *shard, const qg_level *level, const qg_digest *digests,
                           qg_arena *scratch);

void qg_put_shard(qg_out *out, const qg_shard *shard);

/* False if the section is malformed, or if memory runs out. */
bool qg_get_shard(qg_bytes body, qg_shard *shard, qg_arena *arena);

#endif
