/* output.c: gives each tile's bytes to the writer, and keeps a summary of it for pass 3. The
 * tile itself is kept only if a mesh is wanted, or if a hand-placed link or a seed may have to
 * be placed on it.
 *
 * Pass 3, the world pass, decides what can only be decided for the whole level. It never changes a
 * tile: sealed and pruned islands are only masked, and summaries are enough to find them.
 * Hand-placed links need the tiles in which they end, and seeds need every tile, so those tiles are
 * put in a temporary map. */
#include "baker/pipeline/output.h"

#include "baker/pipeline/classify_islands.h"
#include "baker/pipeline/seeds.h"
#include "base/error.h"
#include "base/sort.h"
#include "runtime/mesh/edge_gap.h"
#include "runtime/mesh/hand_link.h"
#include "runtime/world/mesh.h"

enum { BLOCK_SIZE = 32 * 1024 };

/* Lists the tiles onto which one end of a hand-placed link may be snapped. An end that is
 * outside the world is left for pass 3 to refuse. */
static void list_tiles_near(qg_bake_output *output, qg_vec3 end) {
    const qg_settings *settings = &output->config.settings;
    const qg_scale scale = qg_scale_of(settings);
    const qg_point p = qg_point_from_metres(scale, end);
    if (!qg_point_in_world(scale, p)) return;
    const double reach = qg_widest_gap(settings, scale) + 4; /* more than either search's */
    for (int32_t z = qg_round_down((p.z - reach) / QG_TILE_CELLS); z * QG_TILE_CELLS <= p.z + reach;
         z++)
        for (int32_t x = qg_round_down((p.x - reach) / QG_TILE_CELLS);
             x * QG_TILE_CELLS <= p.x + reach; x++)
            (void)QG_APPEND(&output->memory, &output->link_tiles, qg_address_of(x, z));
}

qg_status qg_bake_output_open(qg_bake_output *output, const qg_bake_output_config *config,
                              const qg_allocator *allocator, qg_error *err) {
    *output = (qg_bake_output){.config = *config, .memory = qg_arena_make(allocator, BLOCK_SIZE)};
    output->scratch = output->memory;
    output->summaries = QG_NEW(&output->memory, qg_tile_summary, config->max_tiles);
    output->tiles = QG_NEW(&output->memory, qg_tile *, config->max_tiles);
    for (uint32_t i = 0; i < config->global_input.link_count; i++)
        for (int side = 0; side < 2; side++) {
            list_tiles_near(output, config->global_input.links[i].from[side]);
            list_tiles_near(output, config->global_input.links[i].to[side]);
        }
    if (output->memory.failed ||
        !qg_sort(output->link_tiles.items, output->link_tiles.count, &output->scratch))
        return QG_OUT_OF_MEMORY(err);
    if (!config->write) return QG_OK;
    return qg_archive_writer_start(&output->archive_writer, config->write, config->user, allocator,
                                   err);
}

void qg_bake_output_release(qg_bake_output *output) {
    for (uint32_t i = 0; i < output->count; i++) qg_tile_destroy(output->tiles[i]);
    qg_archive_writer_release(&output->archive_writer);
    qg_arena_release(&output->memory);
    qg_arena_release(&output->scratch);
    output->count = 0;
}

/* Returns true if pass 3 needs the tile itself, and not only its summary. */
static bool world_pass_needs(const qg_bake_output *output, const qg_tile *tile) {
    const qg_key_list *link_tiles = &output->link_tiles;
    const uint32_t address = qg_address_of(tile->x, tile->z);
    const uint32_t i = qg_lower_bound(link_tiles->items, link_tiles->count, address);
    return output->config.global_input.seed_count > 0 ||
           (i < link_tiles->count && link_tiles->items[i] == address);
}

/* Summarizes a tile, and keeps or frees it. `status` is the result of writing it. */
static qg_status record_tile(qg_bake_output *output, qg_tile *tile, qg_status status,
                             qg_error *err) {
    /* A shard needs no summaries, because pass 3 runs when the shards are merged. */
    const bool is_summarized = status == QG_OK && !output->config.shard.bytes;
    if (is_summarized) {
        status = qg_summarize(tile, &output->summaries[output->count], &output->memory, err);
        output->piece_count += tile->piece_count;
    }
    const bool is_kept = is_summarized && (output->config.mesh || world_pass_needs(output, tile));
    output->tiles[output->count++] = is_kept ? tile : NULL;
    if (is_kept)
        output->tile_bytes += qg_tile_bytes(tile);
    else
        qg_tile_destroy(tile);
    qg_arena_reset(&output->scratch);
    return status;
}

qg_status qg_bake_output_add(qg_bake_output *output, qg_tile *tile, qg_error *err) {
    if (!output->config.write) return record_tile(output, tile, QG_OK, err);
    qg_byte_writer out = {.arena = &output->scratch};
    const qg_archive_entry entry = qg_encode_tile(tile, &out);
    const qg_status status =
        output->scratch.failed
            ? QG_OUT_OF_MEMORY(err)
            : qg_archive_writer_add(&output->archive_writer, &entry, out.bytes.items, err);
    return record_tile(output, tile, status, err);
}

qg_status qg_bake_output_copy(qg_bake_output *output, const qg_archive *archive,
                              const qg_archive_entry *entry, qg_error *err) {
    qg_bytes bytes;
    qg_tile *tile = NULL;
    qg_status status = qg_archive_fetch(archive, entry, &output->scratch, &bytes, err);
    if (status == QG_OK)
        status = qg_archive_decode(archive, entry, bytes, &output->scratch, &tile, err);
    if (status != QG_OK) return status;
    if (output->config.write)
        status = qg_archive_writer_add(&output->archive_writer, entry, bytes.bytes, err);
    return record_tile(output, tile, status, err);
}

typedef struct world_pass {
    const qg_bake_output *output;
    const qg_global_input *global_input;
    qg_arena *arena;
    qg_island_classification classification;
    qg_map map;
} world_pass;

/* Fails with QG_ERR_NO_FLOOR, giving the reason, unless some island is live. */
static qg_status check_floor(const world_pass *pass, qg_error *err) {
    bool is_pruned = false;
    for (uint32_t i = 0; i < pass->classification.island_count; i++) {
        if (pass->classification.mask[i] == QG_LIVE) return QG_OK;
        is_pruned |= pass->classification.mask[i] == QG_PRUNED;
    }
    if (is_pruned)
        return QG_FAIL(err, QG_ERR_NO_FLOOR,
                       "no floor: every island is smaller than min_island_area, %g square metres",
                       (double)pass->output->config.settings.min_island_area);
    if (pass->classification.island_count == 0)
        return QG_FAIL(err, QG_ERR_NO_FLOOR,
                       "no floor: nothing in the level is flat enough, faces up and has room for "
                       "the body; check its units, its up axis and its winding");
    return QG_FAIL(err, QG_ERR_NO_FLOOR,
                   "no floor: all of it is shut inside solids. If the level's winding cannot be "
                   "trusted, bake it two-sided, or keep sealed floor");
}

/* Builds a map of the tiles that links and seeds need. It gets the masks found so far, so that
 * nothing is placed on floor that is sealed or too small. */
static bool build_map(world_pass *pass) {
    const qg_bake_output *output = pass->output;
    QG_LIST(qg_tile *) tiles = {0};
    qg_index_list summaries = {0};
    for (uint32_t i = 0; i < output->count; i++)
        if (output->tiles[i] && world_pass_needs(output, output->tiles[i]) &&
            !(QG_APPEND(pass->arena, &tiles, output->tiles[i]) &&
              QG_APPEND(pass->arena, &summaries, i)))
            return false;
    if (!qg_map_build(&pass->map, &output->config.settings, tiles.items, tiles.count, pass->arena))
        return false;
    for (uint32_t s = 0; s < tiles.count; s++)
        for (uint32_t piece = 0; piece < tiles.items[s]->piece_count; piece++)
            pass->map.instances[s].mask[piece] =
                qg_classified_mask(&pass->classification, summaries.items[s], piece);
    return true;
}

static qg_status place_hand_links(world_pass *pass, qg_index_data *index_data, qg_error *err) {
    qg_link *links = QG_NEW(pass->arena, qg_link, (size_t)2 * pass->global_input->link_count);
    if (!links) return QG_OUT_OF_MEMORY(err);
    uint32_t count = 0;
    for (uint32_t i = 0; i < pass->global_input->link_count; i++) {
        const qg_hand_link *given = &pass->global_input->links[i];
        const qg_status status = qg_hand_link_place(&pass->map, given, i, links + count, err);
        if (status != QG_OK) return status;
        count += given->two_way ? 2 : 1;
    }
    pass->map.hand_links = index_data->hand_links = links;
    pass->map.hand_link_count = index_data->hand_link_count = count;
    return QG_OK;
}

/* Prunes every island that cannot be reached from a seed. */
static qg_status prune_unreached(world_pass *pass, qg_error *err) {
    const qg_status status = qg_prune_unreached(&pass->map, pass->global_input->seeds,
                                                pass->global_input->seed_count, pass->arena, err);
    if (status != QG_OK) return status;
    /* With seeds the map has every tile, so its instances have the indices of the summaries. */
    for (uint32_t t = 0; t < pass->map.instance_count; t++)
        for (uint32_t piece = 0; piece < pass->map.instances[t].tile->piece_count; piece++)
            pass->classification.mask[qg_classified_island(&pass->classification, t, piece)] =
                pass->map.instances[t].mask[piece];
    return QG_OK;
}

static qg_status apply_global_input(world_pass *pass, qg_index_data *index_data, qg_error *err) {
    if (pass->global_input->link_count + pass->global_input->seed_count == 0) return QG_OK;
    if (!build_map(pass)) return QG_OUT_OF_MEMORY(err);
    /* The links come first, because the search from the seeds follows them. */
    const qg_status status = place_hand_links(pass, index_data, err);
    return status == QG_OK && pass->global_input->seed_count > 0 ? prune_unreached(pass, err)
                                                                 : status;
}

/* Runs pass 3, and fills in the masks and the hand-placed links of `index_data` from the
 * output's scratch arena. The masks are valid even after QG_ERR_NO_FLOOR. */
static qg_status run_world_pass(qg_bake_output *output, qg_index_data *index_data, qg_error *err) {
    world_pass pass = {
        .output = output, .global_input = &output->config.global_input, .arena = &output->scratch};
    uint8_t *masks = QG_NEW(pass.arena, uint8_t, output->piece_count);
    if (!masks || !qg_classify_islands(&output->config.settings, output->summaries, output->count,
                                       &pass.classification, pass.arena))
        return QG_OUT_OF_MEMORY(err);
    qg_status status = check_floor(&pass, err);
    if (status == QG_OK) status = apply_global_input(&pass, index_data, err);
    /* The file stores a mask for each piece rather than for each island. */
    for (uint32_t i = 0; i < output->piece_count; i++)
        masks[i] = pass.classification.mask[pass.classification.island[i]];
    index_data->masks = (qg_bytes){masks, output->piece_count};
    return status;
}

static qg_status make_mesh(qg_bake_output *output, const qg_index_data *index_data, qg_error *err) {
    qg_mesh *mesh = *output->config.mesh = qg_mesh_create(&output->memory.allocator, output->count);
    if (!mesh) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < output->count; i++) {
        mesh->tiles[mesh->tile_count++] = output->tiles[i];
        output->tiles[i] = NULL;
    }
    return qg_mesh_assemble(mesh, index_data, &output->scratch, err);
}

qg_status qg_bake_output_close(qg_bake_output *output, qg_error *err) {
    const qg_bake_output_config *config = &output->config;
    qg_index_data index_data = {.settings = &config->settings,
                                .optional_sections = config->global_input.optional_sections,
                                .shard = config->shard};
    qg_status status = config->shard.bytes ? QG_OK : run_world_pass(output, &index_data, err);
    if (status == QG_OK && config->write)
        status = qg_archive_writer_finish(&output->archive_writer, &index_data, err);
    /* A level with no floor still gets its mesh, so that the failure can be explained. */
    if (!config->mesh || (status != QG_OK && status != QG_ERR_NO_FLOOR)) return status;
    const qg_status made = make_mesh(output, &index_data, err);
    return made == QG_OK ? status : made;
}

uint64_t qg_bake_output_bytes(const qg_bake_output *output) {
    const qg_mesh *mesh = output->config.mesh ? *output->config.mesh : NULL;
    return output->memory.allocated_bytes + output->scratch.allocated_bytes +
           output->archive_writer.memory.allocated_bytes + output->tile_bytes +
           (mesh ? mesh->memory.allocated_bytes : 0);
}
