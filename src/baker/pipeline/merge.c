/* merge.c: shards to one file. Their tiles are finished, links and all, so they need only be put in
 * order; then pass 3 runs, as it does at the end of a single bake. */
#include "baker/pipeline/shard.h"

#include "base/error.h"
#include "base/sort.h"

#include <stdio.h>
#include <string.h>

enum { BLOCK_SIZE = 16 * 1024, MOST_LISTED = 12, NAME_ROOM = 24 };

typedef struct part {
    qg_archive archive;
    qg_shard shard;
    char name[NAME_ROOM]; /* for a source that has none */
    uint32_t next;        /* the first of its tiles that is not yet copied */
} part;

typedef struct merger {
    qg_arena memory;
    part *parts;
    uint32_t count;
    qg_ledger ledger;
} merger;

static const char *name_of(const part *p) {
    return p->archive.source.name;
}

static qg_status open_part(merger *config, qg_source source, qg_error *err) {
    const uint32_t index = config->count++;
    part *p = &config->parts[index];
    (void)snprintf(p->name, sizeof p->name, "shards[%u]", index);
    if (!source.name) source.name = p->name;
    const qg_status status =
        qg_archive_open_any(&p->archive, &source, &config->memory.allocator, err);
    if (status != QG_OK) return status;
    if (!p->archive.shard.bytes)
        return QG_FAIL_AT(err, QG_ERR_SHARD, index, "%s is a whole mesh, not a shard", source.name);
    /* Only one shard's wishes will be needed, and they can be many. */
    const qg_arena_mark mark = qg_arena_here(&config->memory);
    const bool is_sound = qg_get_shard(p->archive.shard, &p->shard, &config->memory);
    qg_arena_rewind(&config->memory, mark);
    p->shard.wishes = (qg_wishes){0};
    if (config->memory.failed) return QG_OUT_OF_MEMORY(err);
    if (is_sound) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_FORMAT, index, "%s: section SHRD is malformed", source.name);
}

/* A part with the signature that most have, if any has a majority (Boyer and Moore 1991), so that
 * it is the odd one out that gets the blame. */
static const part *find_typical(const merger *config) {
    const part *typical = config->parts;
    uint32_t lead = 0;
    for (const part *p = config->parts; p < config->parts + config->count; p++) {
        if (lead == 0) typical = p;
        lead = p->shard.signature == typical->shard.signature ? lead + 1 : lead - 1;
    }
    return typical;
}

static bool same_settings(const part *a, const part *b, qg_arena *arena) {
    const qg_arena_mark mark = qg_arena_here(arena);
    qg_out both = {.arena = arena};
    qg_put_settings(&both, a->archive.settings);
    qg_put_settings(&both, b->archive.settings);
    const size_t size = both.bytes.count / 2;
    const bool same = arena->failed || memcmp(both.bytes.items, both.bytes.items + size, size) == 0;
    qg_arena_rewind(arena, mark);
    return same;
}

static qg_status check_match(merger *config, uint32_t index, const part *typical, qg_error *err) {
    const part *p = &config->parts[index];
    if (p->shard.count != typical->shard.count)
        return QG_FAIL_AT(err, QG_ERR_SHARD, index, "%s is shard %u of %u, but %s is one of %u",
                          name_of(p), p->shard.number, p->shard.count, name_of(typical),
                          typical->shard.count);
    if (!same_settings(p, typical, &config->memory))
        return QG_FAIL_AT(err, QG_ERR_SHARD, index, "%s was baked with other settings than %s",
                          name_of(p), name_of(typical));
    if (p->shard.signature == typical->shard.signature) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_SHARD, index,
                      "%s was baked from another input than %s, or by another version of Qinggong",
                      name_of(p), name_of(typical));
}

static qg_status fail_for_missing(const uint32_t *part_of, uint32_t count, uint32_t missing,
                                  qg_error *err) {
    char list[MOST_LISTED * 8 + 8] = "";
    for (uint32_t i = 0, listed = 0; i < count && listed < MOST_LISTED; i++) {
        if (part_of[i] != QG_NONE) continue;
        const size_t length = strlen(list);
        (void)snprintf(list + length, sizeof list - length, "%s%u", listed++ ? ", " : "", i + 1);
    }
    return QG_FAIL(err, QG_ERR_SHARD, "shard%s %s%s of %u %s missing", missing > 1 ? "s" : "", list,
                   missing > MOST_LISTED ? " and more" : "", count, missing > 1 ? "are" : "is");
}

static qg_status check_set(merger *config, qg_error *err) {
    const part *typical = find_typical(config);
    const uint32_t count = typical->shard.count;
    uint32_t *part_of = QG_NONES(&config->memory, count);
    if (!part_of) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < config->count; i++) {
        const qg_status status = check_match(config, i, typical, err);
        if (status != QG_OK) return status;
        const uint32_t number = config->parts[i].shard.number, earlier = part_of[number - 1];
        if (earlier != QG_NONE)
            return QG_FAIL_AT(err, QG_ERR_SHARD, i, "shard %u of %u is repeated: %s and %s", number,
                              count, name_of(&config->parts[earlier]), name_of(&config->parts[i]));
        part_of[number - 1] = i;
    }
    return config->count == count ? QG_OK
                                  : fail_for_missing(part_of, count, count - config->count, err);
}

/* Lists every tile as a key: its address, then its part. */
static qg_status list_tiles(merger *config, qg_key_list *tiles, qg_error *err) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < config->count; i++) count += config->parts[i].archive.tile_count;
    if (count > QG_MAX_TILES)
        return QG_FAIL(err, QG_ERR_LIMIT, "the shards hold more than %d tiles", QG_MAX_TILES);
    if (!QG_RESERVE(&config->memory, tiles, (size_t)count)) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < config->count; i++)
        for (uint32_t t = 0; t < config->parts[i].archive.tile_count; t++)
            (void)QG_APPEND(&config->memory, tiles,
                            qg_key(config->parts[i].archive.entries[t].address, i));
    if (!qg_sort(tiles->items, tiles->count, &config->memory)) return QG_OUT_OF_MEMORY(err);
    for (uint32_t t = 1; t < tiles->count; t++) {
        const uint64_t one = tiles->items[t - 1], two = tiles->items[t];
        if (qg_key_rank(one) != qg_key_rank(two)) continue;
        return QG_FAIL_AT(err, QG_ERR_SHARD, qg_key_index(two), "%s and %s both hold tile (%d, %d)",
                          name_of(&config->parts[qg_key_index(one)]),
                          name_of(&config->parts[qg_key_index(two)]),
                          qg_address_x(qg_key_rank(two)), qg_address_z(qg_key_rank(two)));
    }
    return QG_OK;
}

static qg_status join(merger *config, qg_writer *write, void *user, qg_error *err) {
    const qg_archive *first = &config->parts[0].archive;
    qg_key_list tiles = {0};
    qg_shard shard;
    qg_status status = list_tiles(config, &tiles, err);
    if (status != QG_OK) return status;
    if (!qg_get_shard(first->shard, &shard, &config->memory)) return QG_OUT_OF_MEMORY(err);
    shard.wishes.optional_sections = first->optional_sections;
    const qg_charter charter = {.settings = first->settings,
                                .wishes = shard.wishes,
                                .write = write,
                                .user = user,
                                .most_tiles = tiles.count};
    status = qg_ledger_open(&config->ledger, &charter, &config->memory.allocator, err);
    for (uint32_t t = 0; status == QG_OK && t < tiles.count; t++) {
        part *p = &config->parts[qg_key_index(tiles.items[t])];
        status = qg_ledger_copy(&config->ledger, &p->archive, &p->archive.entries[p->next++], err);
    }
    return status == QG_OK ? qg_ledger_close(&config->ledger, NULL, err) : status;
}

qg_status qg_merge_shards(const qg_source *shards, size_t count, qg_writer *write, void *user,
                          const qg_allocator *allocator, qg_error *err) {
    if (!shards || !write) return QG_FAIL(err, QG_ERR_ARGUMENT, "shards or write is NULL");
    if (count == 0 || count > QG_MAX_SHARDS)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "%zu shards; need 1 to %d", count, QG_MAX_SHARDS);
    merger config = {.memory = qg_arena_make(allocator, BLOCK_SIZE)};
    config.parts = QG_ZEROS(&config.memory, part, count);
    qg_status status = config.parts ? QG_OK : QG_OUT_OF_MEMORY(err);
    while (status == QG_OK && config.count < count)
        status = open_part(&config, shards[config.count], err);
    if (status == QG_OK) status = check_set(&config, err);
    if (status == QG_OK) status = join(&config, write, user, err);
    qg_ledger_release(&config.ledger);
    for (uint32_t i = 0; i < config.count; i++) qg_archive_close(&config.parts[i].archive);
    qg_arena_release(&config.memory);
    return status;
}
