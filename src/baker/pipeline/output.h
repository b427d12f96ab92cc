/* output.h: receives the finished tiles of one target, and runs pass 3 (see passes.h) after the
 * last. Each tile is written at once, and unless it is still needed it is freed, leaving only
 * its summary. Tiles that were just baked, reused from an older file or read from shards all go
 * through here, which is why the three give the same bytes. */
#ifndef QG_PIPELINE_OUTPUT_H
#define QG_PIPELINE_OUTPUT_H

#include "baker/pipeline/summary.h"
#include "runtime/format/archive.h"

/* The part of the input that concerns the whole level rather than any one tile. */
typedef struct qg_global_input {
    const qg_hand_link *links;
    const qg_vec3 *seeds;
    uint32_t link_count, seed_count;
    qg_bytes optional_sections; /* for the index */
} qg_global_input;

/* Says what an output is to produce. Everything that it points to must outlive the output. */
typedef struct qg_bake_output_config {
    qg_settings settings;
    qg_global_input global_input;
    qg_bytes shard;   /* as in an archive; a shard gets no pass 3 */
    qg_writer *write; /* or NULL */
    void *user;
    qg_mesh **mesh; /* or NULL */
    uint32_t max_tiles;
} qg_bake_output_config;

typedef struct qg_bake_output {
    qg_bake_output_config config;
    qg_arena memory, scratch;
    qg_archive_writer archive_writer;
    qg_key_list
        link_tiles; /* the addresses of the tiles that hand-placed links may end in; sorted */
    uint32_t count, piece_count;
    qg_tile_summary *summaries;
    qg_tile **tiles;     /* by summary; NULL for one that has been freed */
    uint64_t tile_bytes; /* that those hold */
} qg_bake_output;

/* Opens an output, and starts its file if it has a writer. Add the tiles in order of address,
 * and then close it. */
qg_status qg_bake_output_open(qg_bake_output *output, const qg_bake_output_config *config,
                              const qg_allocator *allocator, qg_error *err);

/* Frees an output. Call it whether or not the other calls succeeded. An output that is all zeros
 * may be released too. */
void qg_bake_output_release(qg_bake_output *output);

/* Adds a baked tile. The output owns the tile from then on, even if this fails. */
qg_status qg_bake_output_add(qg_bake_output *output, qg_tile *tile, qg_error *err);

/* Adds a tile from another file, after checking that it decodes. */
qg_status qg_bake_output_copy(qg_bake_output *output, const qg_archive *archive,
                              const qg_archive_entry *entry, qg_error *err);

/* Runs pass 3, ends the file and assembles the mesh. The caller must destroy the mesh even if
 * this fails; after QG_ERR_NO_FLOOR it is still complete. */
qg_status qg_bake_output_close(qg_bake_output *output, qg_error *err);

/* Returns the bytes that the output holds, including the mesh once that is assembled. */
uint64_t qg_bake_output_bytes(const qg_bake_output *output);

#endif
