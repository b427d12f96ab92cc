/* merge.c: merges shards into one file. It first checks that they are the complete set of one
 * bake. Their tiles are finished, links included, so they need only be copied in order of
 * address. Pass 3 then runs as it does at the end of a single bake. */
#include "baker/pipeline/shard.h"

#include "baker/terrain/sized_array.h"
#include "base/error.h"
#include "base/sort.h"

#include <stdio.h>
#include <string.h>

enum { BLOCK_SIZE = 16 * 1024, MAX_LISTED = 12, NAME_SIZE = 24 };

/* One of the shards that the caller gave. */
typedef struct shard_file {
    qg_archive archive;
    qg_shard shard;
    char name[NAME_SIZE]; /* for a source that has none */
    uint32_t next;        /* the first of its tiles that is not yet copied */
} shard_file;

typedef struct merge_state {
    qg_arena memory;
    shard_file *files;
    uint32_t count;
    qg_bake_output output;
} merge_state;

static const char *name_of(const shard_file *p) {
    return p->archive.source.name;
}

static qg_status open_shard(merge_state *merge, const void *given, qg_error *err) {
    qg_source source = {.struct_size = sizeof source};
    qg_status status =
        qg_read_struct(&source, sizeof source, QG_SOURCE_SIZE_V1, given, "source", err);
    if (status != QG_OK) return status;
    const uint32_t index = merge->count++;
    shard_file *p = &merge->files[index];
    (void)snprintf(p->name, sizeof p->name, "shards[%u]", index);
    if (!source.name) source.name = p->name;
    status = qg_archive_open_any(&p->archive, &source, &merge->memory.allocator, err);
    if (status != QG_OK) return status;
    if (!p->archive.shard.bytes)
        return QG_FAIL_AT(err, QG_ERR_SHARD, index, "%s is a whole mesh, not a shard", source.name);
    /* Every shard has the same global input, which can be large. It is only checked here, and
     * one copy is decoded again later. */
    const qg_arena_mark mark = qg_arena_get_mark(&merge->memory);
    const bool is_valid = qg_get_shard(p->archive.shard, &p->shard, &merge->memory);
    qg_arena_rewind(&merge->memory, mark);
    p->shard.global_input = (qg_global_input){0};
    if (merge->memory.failed) return QG_OUT_OF_MEMORY(err);
    if (is_valid) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_FORMAT, index, "%s: section SHRD is malformed", source.name);
}

/* Returns a shard with the signature that the majority have, if there is a majority (Boyer and
 * Moore 1991), so that an error names the shard that differs from the rest. */
static const shard_file *find_majority(const merge_state *merge) {
    const shard_file *majority = merge->files;
    uint32_t lead = 0;
    for (const shard_file *p = merge->files; p < merge->files + merge->count; p++) {
        if (lead == 0) majority = p;
        lead = p->shard.signature == majority->shard.signature ? lead + 1 : lead - 1;
    }
    return majority;
}

/* Compares the settings as they are encoded in a file. */
static bool same_settings(const shard_file *a, const shard_file *b, qg_arena *arena) {
    const qg_arena_mark mark = qg_arena_get_mark(arena);
    qg_byte_writer both = {.arena = arena};
    qg_put_settings(&both, a->archive.settings);
    qg_put_settings(&both, b->archive.settings);
    const size_t size = both.bytes.count / 2;
    const bool same = arena->failed || memcmp(both.bytes.items, both.bytes.items + size, size) == 0;
    qg_arena_rewind(arena, mark);
    return same;
}

static qg_status check_match(merge_state *merge, uint32_t index, const shard_file *majority,
                             qg_error *err) {
    const shard_file *p = &merge->files[index];
    if (p->shard.count != majority->shard.count)
        return QG_FAIL_AT(err, QG_ERR_SHARD, index, "%s is shard %u of %u, but %s is one of %u",
                          name_of(p), p->shard.number, p->shard.count, name_of(majority),
                          majority->shard.count);
    if (!same_settings(p, majority, &merge->memory))
        return QG_FAIL_AT(err, QG_ERR_SHARD, index, "%s was baked with other settings than %s",
                          name_of(p), name_of(majority));
    if (p->shard.signature == majority->shard.signature) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_SHARD, index,
                      "%s was baked from another input than %s, or by another version of Qinggong",
                      name_of(p), name_of(majority));
}

static qg_status fail_for_missing(const uint32_t *file_of, uint32_t count, uint32_t missing,
                                  qg_error *err) {
    char list[MAX_LISTED * 8 + 8] = "";
    for (uint32_t i = 0, listed = 0; i < count && listed < MAX_LISTED; i++) {
        if (file_of[i] != QG_NONE) continue;
        const size_t length = strlen(list);
        (void)snprintf(list + length, sizeof list - length, "%s%u", listed++ ? ", " : "", i + 1);
    }
    return QG_FAIL(err, QG_ERR_SHARD, "shard%s %s%s of %u %s missing", missing > 1 ? "s" : "", list,
                   missing > MAX_LISTED ? " and more" : "", count, missing > 1 ? "are" : "is");
}

/* Checks that all the shards are of one bake, and that each number occurs exactly once. */
static qg_status check_set(merge_state *merge, qg_error *err) {
    const shard_file *majority = find_majority(merge);
    const uint32_t count = majority->shard.count;
    uint32_t *file_of = QG_NONES(&merge->memory, count);
    if (!file_of) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < merge->count; i++) {
        const qg_status status = check_match(merge, i, majority, err);
        if (status != QG_OK) return status;
        const uint32_t number = merge->files[i].shard.number, earlier = file_of[number - 1];
        if (earlier != QG_NONE)
            return QG_FAIL_AT(err, QG_ERR_SHARD, i, "shard %u of %u is repeated: %s and %s", number,
                              count, name_of(&merge->files[earlier]), name_of(&merge->files[i]));
        file_of[number - 1] = i;
    }
    return merge->count == count ? QG_OK
                                 : fail_for_missing(file_of, count, count - merge->count, err);
}

/* Lists every tile as a key of its address and its shard, sorted. Fails if two shards hold the
 * same tile. */
static qg_status list_tiles(merge_state *merge, qg_key_list *tiles, qg_error *err) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < merge->count; i++) count += merge->files[i].archive.tile_count;
    if (count > QG_MAX_TILES)
        return QG_FAIL(err, QG_ERR_LIMIT, "the shards hold more than %d tiles", QG_MAX_TILES);
    if (!QG_RESERVE(&merge->memory, tiles, (size_t)count)) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < merge->count; i++)
        for (uint32_t t = 0; t < merge->files[i].archive.tile_count; t++)
            (void)QG_APPEND(&merge->memory, tiles,
                            qg_key(merge->files[i].archive.entries[t].address, i));
    if (!qg_sort(tiles->items, tiles->count, &merge->memory)) return QG_OUT_OF_MEMORY(err);
    for (uint32_t t = 1; t < tiles->count; t++) {
        const uint64_t one = tiles->items[t - 1], two = tiles->items[t];
        if (qg_key_rank(one) != qg_key_rank(two)) continue;
        return QG_FAIL_AT(err, QG_ERR_SHARD, qg_key_index(two), "%s and %s both hold tile (%d, %d)",
                          name_of(&merge->files[qg_key_index(one)]),
                          name_of(&merge->files[qg_key_index(two)]), qg_address_x(qg_key_rank(two)),
                          qg_address_z(qg_key_rank(two)));
    }
    return QG_OK;
}

static qg_status write_merged(merge_state *merge, qg_writer *write, void *user, qg_error *err) {
    const qg_archive *first = &merge->files[0].archive;
    qg_key_list tiles = {0};
    qg_shard shard;
    qg_status status = list_tiles(merge, &tiles, err);
    if (status != QG_OK) return status;
    if (!qg_get_shard(first->shard, &shard, &merge->memory)) return QG_OUT_OF_MEMORY(err);
    shard.global_input.optional_sections = first->optional_sections;
    const qg_bake_output_config config = {.settings = first->settings,
                                          .global_input = shard.global_input,
                                          .write = write,
                                          .user = user,
                                          .max_tiles = tiles.count};
    status = qg_bake_output_open(&merge->output, &config, &merge->memory.allocator, err);
    /* Each shard's own tiles are in order of address, so the tile to copy is always its next. */
    for (uint32_t t = 0; status == QG_OK && t < tiles.count; t++) {
        shard_file *p = &merge->files[qg_key_index(tiles.items[t])];
        status =
            qg_bake_output_copy(&merge->output, &p->archive, &p->archive.entries[p->next++], err);
    }
    return status == QG_OK ? qg_bake_output_close(&merge->output, err) : status;
}

qg_status qg_merge_shards(const qg_source *shards, size_t count, qg_writer *write, void *user,
                          const qg_allocator *allocator, qg_error *err) {
    if (!shards || !write) return QG_FAIL(err, QG_ERR_ARGUMENT, "shards or write is NULL");
    if (count == 0 || count > QG_MAX_SHARDS)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "%zu shards; need 1 to %d", count, QG_MAX_SHARDS);
    merge_state merge = {.memory = qg_arena_make(allocator, BLOCK_SIZE)};
    merge.files = QG_ZEROS(&merge.memory, shard_file, count);
    qg_status status = merge.files ? QG_OK : QG_OUT_OF_MEMORY(err);
    while (status == QG_OK && merge.count < count)
        status = open_shard(&merge, qg_sized_array_at(shards, merge.count), err);
    if (status == QG_OK) status = check_set(&merge, err);
    if (status == QG_OK) status = write_merged(&merge, write, user, err);
    qg_bake_output_release(&merge.output);
    for (uint32_t i = 0; i < merge.count; i++) qg_archive_close(&merge.files[i].archive);
    qg_arena_release(&merge.memory);
    return status;
}
