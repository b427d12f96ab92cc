/* merge.c: shards to one file. Their tiles are finished, links and all, so they need only be put in
 * order; then pass 3 runs, as it does at the end of a single bake. */
#include "bake/shard.h"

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

static qg_status open_part(merger *m, qg_source source, qg_error *err) {
    const uint32_t index = m->count++;
    part *p = &m->parts[index];
    (void)snprintf(p->name, sizeof p->name, "shards[%u]", index);
    if (!source.name) source.name = p->name;
    const qg_status status = qg_archive_open_any(&p->archive, &source, &m->memory.allocator, err);
    if (status != QG_OK) return status;
    if (!p->archive.shard.bytes)
        return QG_FAIL_AT(err, QG_ERR_SHARD, index, "%s is a whole mesh, not a shard", source.name);
    /* Only one shard's wishes will be needed, and they can be many. */
    const qg_arena_mark mark = qg_arena_here(&m->memory);
    const bool is_sound = qg_get_shard(p->archive.shard, &p->shard, &m->memory);
    qg_arena_rewind(&m->memory, mark);
    p->shard.wishes = (qg_wishes){0};
    if (m->memory.failed) return QG_OUT_OF_MEMORY(err);
    if (is_sound) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_FORMAT, index, "%s: section SHRD is malformed", source.name);
}

/* A part with the signature that most have, if any has a majority (Boyer and Moore 1991), so that
 * it is the odd one out that gets the blame. */
static const part *find_typical(const merger *m) {
    const part *typical = m->parts;
    uint32_t lead = 0;
    for (const part *p = m->parts; p < m->parts + m->count; p++) {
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

static qg_status check_match(merger *m, uint32_t index, const part *typical, qg_error *err) {
    const part *p = &m->parts[index];
    if (p->shard.count != typical->shard.count)
        return QG_FAIL_AT(err, QG_ERR_SHARD, index, "%s is shard %u of %u, but %s is one of %u",
                          name_of(p), p->shard.number, p->shard.count, name_of(typical),
                          typical->shard.count);
    if (!same_settings(p, typical, &m->memory))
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

static qg_status check_set(merger *m, qg_error *err) {
    const part *typical = find_typical(m);
    const uint32_t count = typical->shard.count;
    uint32_t *part_of = QG_NONES(&m->memory, count);
    if (!part_of) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < m->count; i++) {
        const qg_status status = check_match(m, i, typical, err);
        if (status != QG_OK) return status;
        const uint32_t number = m->parts[i].shard.number, earlier = part_of[number - 1];
        if (earlier != QG_NONE)
            return QG_FAIL_AT(err, QG_ERR_SHARD, i, "shard %u of %u is repeated: %s and %s", number,
                              count, name_of(&m->parts[earlier]), name_of(&m->parts[i]));
        part_of[number - 1] = i;
    }
    return m->count == count ? QG_OK : fail_for_missing(part_of, count, count - m->count, err);
}

/* Lists every tile as a key: its address, then its part. */
static qg_status list_tiles(merger *m, qg_key_list *tiles, qg_error *err) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < m->count; i++) count += m->parts[i].archive.tile_count;
    if (count > QG_MAX_TILES)
        return QG_FAIL(err, QG_ERR_LIMIT, "the shards hold more than %d tiles", QG_MAX_TILES);
    if (!QG_RESERVE(&m->memory, tiles, (size_t)count)) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < m->count; i++)
        for (uint32_t t = 0; t < m->parts[i].archive.tile_count; t++)
            (void)QG_APPEND(&m->memory, tiles, qg_key(m->parts[i].archive.entries[t].address, i));
    if (!qg_sort(tiles->items, tiles->count, &m->memory)) return QG_OUT_OF_MEMORY(err);
    for (uint32_t t = 1; t < tiles->count; t++) {
        const uint64_t one = tiles->items[t - 1], two = tiles->items[t];
        if (qg_key_rank(one) != qg_key_rank(two)) continue;
        return QG_FAIL_AT(err, QG_ERR_SHARD, qg_key_index(two), "%s and %s both hold tile (%d, %d)",
                          name_of(&m->parts[qg_key_index(one)]),
                          name_of(&m->parts[qg_key_index(two)]), qg_address_x(qg_key_rank(two)),
                          qg_address_z(qg_key_rank(two)));
    }
    return QG_OK;
}

static qg_status join(merger *m, qg_writer *write, void *user, qg_error *err) {
    const qg_archive *first = &m->parts[0].archive;
    qg_key_list tiles = {0};
    qg_shard shard;
    qg_status status = list_tiles(m, &tiles, err);
    if (status != QG_OK) return status;
    if (!qg_get_shard(first->shard, &shard, &m->memory)) return QG_OUT_OF_MEMORY(err);
    shard.wishes.notes = first->notes;
    const qg_charter charter = {.settings = first->settings,
                                .wishes = shard.wishes,
                                .write = write,
                                .user = user,
                                .most_tiles = tiles.count};
    status = qg_ledger_open(&m->ledger, &charter, &m->memory.allocator, err);
    for (uint32_t t = 0; status == QG_OK && t < tiles.count; t++) {
        part *p = &m->parts[qg_key_index(tiles.items[t])];
        status = qg_ledger_copy(&m->ledger, &p->archive, &p->archive.entries[p->next++], err);
    }
    return status == QG_OK ? qg_ledger_close(&m->ledger, NULL, err) : status;
}

qg_status qg_merge_shards(const qg_source *shards, size_t count, qg_writer *write, void *user,
                          const qg_allocator *allocator, qg_error *err) {
    if (!shards || !write) return QG_FAIL(err, QG_ERR_ARGUMENT, "shards or write is NULL");
    if (count == 0 || count > QG_MAX_SHARDS)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "%zu shards; need 1 to %d", count, QG_MAX_SHARDS);
    merger m = {.memory = qg_arena_make(allocator, BLOCK_SIZE)};
    m.parts = QG_ZEROS(&m.memory, part, count);
    qg_status status = m.parts ? QG_OK : QG_OUT_OF_MEMORY(err);
    while (status == QG_OK && m.count < count) status = open_part(&m, shards[m.count], err);
    if (status == QG_OK) status = check_set(&m, err);
    if (status == QG_OK) status = join(&m, write, user, err);
    qg_ledger_release(&m.ledger);
    for (uint32_t i = 0; i < m.count; i++) qg_archive_close(&m.parts[i].archive);
    qg_arena_release(&m.memory);
    return status;
}
