/* output.h: where finished tiles go, and pass 3. A tile is written at once and then freed, leaving
 * only its summary. Tiles that were just baked, kept from an older file or read from shards all
 * come this way, which is why the three give the same bytes. */
#ifndef QG_PIPELINE_OUTPUT_H
#define QG_PIPELINE_OUTPUT_H

#include "baker/pipeline/summary.h"
#include "runtime/format/archive.h"

/* What the input says of the level as a whole, and of no one tile. */
typedef struct qg_wishes {
    const qg_hand_link *links;
    const qg_vec3 *seeds;
    uint32_t link_count, seed_count;
    qg_bytes optional_sections; /* for the index */
} qg_wishes;

/* What a ledger is to make. What it points to must outlast the ledger. */
typedef struct qg_charter {
    qg_settings settings;
    qg_wishes wishes;
    qg_bytes shard;   /* as in an archive; a shard gets no pass 3 */
    qg_writer *write; /* or NULL */
    void *user;
    qg_mesh **mesh; /* or NULL */
    uint32_t most_tiles;
} qg_charter;

typedef struct qg_ledger {
    qg_charter charter;
    qg_arena memory, scratch;
    qg_archive_writer archive_writer;
    qg_key_list wanted; /* the addresses of the tiles that hand-placed links may end in; sorted */
    uint32_t count, piece_count;
    qg_summary *summaries;
    qg_tile **tiles;     /* by summary; NULL for one that has been freed */
    uint64_t tile_bytes; /* that those hold */
} qg_ledger;

/* Open, add the tiles in order of address, and close. Release the ledger whatever happens; one that
 * is all zeros may be released too. */
qg_status qg_ledger_open(qg_ledger *ledger, const qg_charter *charter,
                         const qg_allocator *allocator, qg_error *err);
void qg_ledger_release(qg_ledger *ledger);

/* Takes the tile, even if it fails. */
qg_status qg_ledger_add(qg_ledger *ledger, qg_tile *tile, qg_error *err);

/* Adds a tile of another file, checking it. */
qg_status qg_ledger_copy(qg_ledger *ledger, const qg_archive *archive, const qg_entry *entry,
                         qg_error *err);

/* Runs pass 3, ends the file and makes the mesh. That is the caller's to destroy even if this
 * fails, and is whole after QG_ERR_NO_FLOOR. `jobs` may be NULL. */
qg_status qg_ledger_close(qg_ledger *ledger, const qg_jobs *jobs, qg_error *err);

uint64_t qg_ledger_held(const qg_ledger *ledger); /* bytes, with the mesh's once it is made */

/* True if pass 3 needs a tile itself, and not only its summary. */
bool qg_ledger_needs(const qg_ledger *ledger, const qg_tile *tile);

/* Pass 3: fills in the masks and the hand-placed links of `closing`, from the ledger's scratch.
 * Gives the masks even with QG_ERR_NO_FLOOR. */
qg_status qg_world_pass(qg_ledger *ledger, qg_index_data *closing, qg_error *err);

#endif
