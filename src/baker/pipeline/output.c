/* output.c: of each tile, the writer gets the bytes and pass 3 a summary. The tile itself is kept
 * only for a mesh, or if pass 3 must place a link or a seed on it. */
#include "baker/pipeline/output.h"

#include "base/error.h"
#include "base/sort.h"
#include "runtime/world/mesh.h"

enum { BLOCK_SIZE = 32 * 1024, SNAP_CELLS = 4 }; /* more than an end moves, past the radius */

/* An end that is not in the world is left for pass 3 to refuse. */
static void want_tiles_near(qg_ledger *ledger, qg_vec3 end) {
    const qg_settings *settings = &ledger->charter.settings;
    const qg_scale scale = qg_scale_of(settings);
    const qg_point p = qg_point_from_metres(scale, end);
    if (!qg_point_in_world(scale, p)) return;
    const double reach =
        qg_fmax(settings->radius, settings->ledge_radius) / scale.cell + SNAP_CELLS;
    for (int32_t z = qg_round_down((p.z - reach) / QG_TILE_CELLS); z * QG_TILE_CELLS <= p.z + reach;
         z++)
        for (int32_t x = qg_round_down((p.x - reach) / QG_TILE_CELLS);
             x * QG_TILE_CELLS <= p.x + reach; x++)
            (void)QG_APPEND(&ledger->memory, &ledger->wanted, qg_address_of(x, z));
}

qg_status qg_ledger_open(qg_ledger *ledger, const qg_charter *charter,
                         const qg_allocator *allocator, qg_error *err) {
    *ledger = (qg_ledger){.charter = *charter, .memory = qg_arena_make(allocator, BLOCK_SIZE)};
    ledger->scratch = ledger->memory;
    ledger->summaries = QG_NEW(&ledger->memory, qg_summary, charter->most_tiles);
    ledger->tiles = QG_NEW(&ledger->memory, qg_tile *, charter->most_tiles);
    for (uint32_t i = 0; i < charter->wishes.link_count; i++)
        for (int side = 0; side < 2; side++) {
            want_tiles_near(ledger, charter->wishes.links[i].from[side]);
            want_tiles_near(ledger, charter->wishes.links[i].to[side]);
        }
    if (ledger->memory.failed ||
        !qg_sort(ledger->wanted.items, ledger->wanted.count, &ledger->scratch))
        return QG_OUT_OF_MEMORY(err);
    if (!charter->write) return QG_OK;
    return qg_archive_writer_start(&ledger->archive_writer, charter->write, charter->user,
                                   allocator, err);
}

void qg_ledger_release(qg_ledger *ledger) {
    for (uint32_t i = 0; i < ledger->count; i++) qg_tile_destroy(ledger->tiles[i]);
    qg_archive_writer_release(&ledger->archive_writer);
    qg_arena_release(&ledger->memory);
    qg_arena_release(&ledger->scratch);
    ledger->count = 0;
}

bool qg_ledger_needs(const qg_ledger *ledger, const qg_tile *tile) {
    const qg_key_list *wanted = &ledger->wanted;
    const uint32_t address = qg_address_of(tile->x, tile->z);
    const uint32_t i = qg_lower_bound(wanted->items, wanted->count, address);
    return ledger->charter.wishes.seed_count > 0 ||
           (i < wanted->count && wanted->items[i] == address);
}

/* Takes a tile that has been written with `status`. */
static qg_status record(qg_ledger *ledger, qg_tile *tile, qg_status status, qg_error *err) {
    const bool is_judged = status == QG_OK && !ledger->charter.shard.bytes;
    if (is_judged) {
        status = qg_summarize(tile, &ledger->summaries[ledger->count], &ledger->memory, err);
        ledger->piece_count += tile->piece_count;
    }
    const bool is_kept = is_judged && (ledger->charter.mesh || qg_ledger_needs(ledger, tile));
    ledger->tiles[ledger->count++] = is_kept ? tile : NULL;
    if (is_kept)
        ledger->tile_bytes += tile->memory.held;
    else
        qg_tile_destroy(tile);
    qg_arena_reset(&ledger->scratch);
    return status;
}

qg_status qg_ledger_add(qg_ledger *ledger, qg_tile *tile, qg_error *err) {
    if (!ledger->charter.write) return record(ledger, tile, QG_OK, err);
    qg_out out = {.arena = &ledger->scratch};
    const qg_entry entry = qg_encode_tile(tile, &out);
    const qg_status status =
        ledger->scratch.failed
            ? QG_OUT_OF_MEMORY(err)
            : qg_archive_writer_add(&ledger->archive_writer, &entry, out.bytes.items, err);
    return record(ledger, tile, status, err);
}

qg_status qg_ledger_copy(qg_ledger *ledger, const qg_archive *archive, const qg_entry *entry,
                         qg_error *err) {
    qg_bytes bytes;
    qg_tile *tile = NULL;
    qg_status status = qg_archive_fetch(archive, entry, &ledger->scratch, &bytes, err);
    if (status == QG_OK)
        status = qg_archive_decode(archive, entry, bytes, &ledger->scratch, &tile, err);
    if (status != QG_OK) return status;
    if (ledger->charter.write)
        status = qg_archive_writer_add(&ledger->archive_writer, entry, bytes.bytes, err);
    return record(ledger, tile, status, err);
}

static qg_status make_mesh(qg_ledger *ledger, const qg_index_data *closing, const qg_jobs *jobs,
                           qg_error *err) {
    qg_mesh *mesh = *ledger->charter.mesh =
        qg_mesh_create(&ledger->memory.allocator, ledger->count);
    if (!mesh) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < ledger->count; i++) {
        mesh->tiles[mesh->tile_count++] = ledger->tiles[i];
        ledger->tiles[i] = NULL;
    }
    return qg_mesh_assemble(mesh, closing, jobs, &ledger->scratch, err);
}

qg_status qg_ledger_close(qg_ledger *ledger, const qg_jobs *jobs, qg_error *err) {
    const qg_charter *charter = &ledger->charter;
    qg_index_data closing = {.settings = &charter->settings,
                             .optional_sections = charter->wishes.optional_sections,
                             .shard = charter->shard};
    qg_status status = charter->shard.bytes ? QG_OK : qg_world_pass(ledger, &closing, err);
    if (status == QG_OK && charter->write)
        status = qg_archive_writer_finish(&ledger->archive_writer, &closing, err);
    if (!charter->mesh || (status != QG_OK && status != QG_ERR_NO_FLOOR)) return status;
    const qg_status made = make_mesh(ledger, &closing, jobs, err);
    return made == QG_OK ? status : made;
}

uint64_t qg_ledger_held(const qg_ledger *ledger) {
    const qg_mesh *mesh = ledger->charter.mesh ? *ledger->charter.mesh : NULL;
    return ledger->memory.held + ledger->scratch.held + ledger->archive_writer.memory.held +
           ledger->tile_bytes + (mesh ? mesh->memory.held : 0);
}
