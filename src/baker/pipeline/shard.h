/* shard.h: a shard is one machine's share of a bake. This header chooses a shard's tiles, and
 * encodes the section that marks a file as a shard. merge.c joins the shards again. */
#ifndef QG_PIPELINE_SHARD_H
#define QG_PIPELINE_SHARD_H

#include "baker/pipeline/digest.h"
#include "baker/pipeline/output.h"
#include "qinggong/pipeline.h"

typedef struct qg_shard {
    uint32_t number, count;       /* from 1 */
    uint64_t signature;           /* of the whole bake: only shards of one bake have the same */
    qg_global_input global_input; /* for the merge; its optional sections are in the index */
} qg_shard;

/* Hashes the whole bake into a signature. `digests` has an entry for each of the level's tiles.
 * Sets `scratch->failed` if memory runs out. */
uint64_t qg_shard_signature(const qg_shard *shard, const qg_level *level, const qg_digest *digests,
                            qg_arena *scratch);

/* Lists the level's tiles that belong to this shard; qg_key_index() of each key is a tile. Sets
 * `scratch->failed` if memory runs out. */
qg_key_list qg_shard_tiles(const qg_shard *shard, const qg_level *level, const qg_digest *digests,
                           qg_arena *scratch);

/* Encodes the body of the shard section. */
void qg_put_shard(qg_byte_writer *out, const qg_shard *shard);

/* Decodes the body of the shard section. Returns false if it is malformed, or if memory runs
 * out. */
bool qg_get_shard(qg_bytes body, qg_shard *shard, qg_arena *arena);

#endif
