/* bake_record.h: what a mesh remembers of its bake's input, besides what is in its tiles. A rebuild
 * needs it to give what a fresh bake would. It is stored in optional sections of the file's index,
 * which docs/format.md specifies. */
#ifndef QG_PIPELINE_BAKE_RECORD_H
#define QG_PIPELINE_BAKE_RECORD_H

#include "baker/pipeline/level.h"

#define QG_VOLUME_SECTION "vols"

typedef struct qg_bake_record {
    qg_prisms obstacles; /* sorted by id */
    bool is_complete;    /* false for a mesh that release 1.0 baked, which has none of the rest */
    bool has_reviewer;
    qg_prisms volumes; /* in the level's order */
    const qg_vec3 *seeds;
    uint32_t seed_count;
} qg_bake_record;

/* Writes the sections that record a level. */
void qg_put_bake_record(qg_byte_writer *out, const qg_level *level);

/* Reads them, in memory from `arena`. Fails with QG_ERR_MEMORY or QG_ERR_FORMAT. */
qg_status qg_get_bake_record(qg_bytes optional_sections, qg_bake_record *out, qg_arena *arena,
                             qg_error *err);

/* These write and read the section of volumes alone. If there is none, reading leaves `*out` as it
 * is. It fails as qg_get_bake_record() does. */
void qg_put_volumes(qg_byte_writer *out, qg_prisms volumes);
qg_status qg_get_volumes(qg_bytes optional_sections, qg_prisms *out, qg_arena *arena,
                         qg_error *err);

/* Writes the section that lists the doors among a level's volumes. Queries need it for a link that
 * passes through one where there is no tile. */
void qg_put_level_doors(qg_byte_writer *out, qg_prisms volumes);

/* These write and read a list of seeds. Reading sets `arena->failed` if memory runs out. */
void qg_put_seeds(qg_byte_writer *out, const qg_vec3 *seeds, uint32_t count);
const qg_vec3 *qg_get_seeds(qg_byte_reader *in, uint32_t *count, qg_arena *arena);

/* These write and read a point in metres. */
void qg_put_vec3(qg_byte_writer *out, qg_vec3 p);
qg_vec3 qg_get_vec3(qg_byte_reader *in);

#endif
