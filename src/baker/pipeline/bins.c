/* bins.c: sorts a level's triangles into the tiles that they touch. Only those tiles exist, so
 * two small levels cost no more far apart than side by side.
 *
 * It is a parallel counting sort. Each thread takes one part of the triangles and goes over it
 * twice. The first pass counts them by tile, in a hash table of the part's own. A prefix sum
 * turns the counts into offsets, and the second pass stores each triangle at its offset. A level
 * that exceeds the limits is thus refused before much memory is allocated.
 *
 * Most triangles touch the same one or two tiles as the one before. Both passes take such a run of
 * triangles at once, and the second remembers from the first where the runs begin. A tile's
 * triangles are stored as runs too. */
#include "baker/pipeline/level.h"

#include "base/error.h"
#include "base/sort.h"

enum { TILE_SHIFT = QG_TILE_BITS + QG_SUBCELL_BITS, TILE_SIZE = 1 << TILE_SHIFT };
enum { MAX_PARTS = 8, MIN_PART_SIZE = 8192 }; /* the second is in triangles */
enum { FIRST_BITS = 6 }; /* a hash table starts with 2 to this power of slots */
enum { FEW_TILES = 3 };  /* in a box no wider than this, every tile is tested */

/* An entry is one triangle in one tile. A level may have this many for each triangle, plus the
 * spare ones. */
enum { ENTRIES_EACH = 16, SPARE_ENTRIES = 1 << 24 };

/* A run of one triangle is stored as its index. A longer one takes two words: its first index plus
 * this, and then its end. */
#define LONG_RUN 0x80000000U

#define ADVICE "check its units, or use a larger cell_size"

/* The tiles from (x0, z0) to (x1, z1), ends included. */
typedef struct tile_box {
    int32_t x0, z0, x1, z1;
} tile_box;

static int32_t margin_of(const qg_bake_config *config) {
    return config->margin * QG_SUBCELLS + 1;
}

static tile_box tiles_near(qg_fixed low, qg_fixed high, int32_t margin) {
    return (tile_box){(low.x - margin) >> TILE_SHIFT, (low.z - margin) >> TILE_SHIFT,
                      (high.x + margin) >> TILE_SHIFT, (high.z + margin) >> TILE_SHIFT};
}

static inline tile_box tiles_of(const qg_face *face, int32_t margin) {
    qg_fixed low, high;
    qg_face_box(face, &low, &high);
    return tiles_near(low, high, margin);
}

/* Returns true if a face touches the tile at (x, z), which is in `tiles`, the face's bounding
 * box. If that box is a single row or column, the face crosses all of it. */
static bool face_meets_tile(const qg_face *face, tile_box tiles, int32_t x, int32_t z,
                            int32_t margin) {
    if (tiles.x0 == tiles.x1 || tiles.z0 == tiles.z1) return true;
    const qg_fixed *v = face->v, backward[3] = {v[2], v[1], v[0]};
    return qg_outline_meets_square(qg_fixed_signed_area2(v[0], v[1], v[2]) < 0 ? backward : v, 3,
                                   x * TILE_SIZE - margin, z * TILE_SIZE - margin,
                                   TILE_SIZE + 2 * margin);
}

bool qg_face_is_near(const qg_face *face, int32_t x, int32_t z, const qg_bake_config *config) {
    const tile_box tiles = tiles_of(face, margin_of(config));
    return x >= tiles.x0 && x <= tiles.x1 && z >= tiles.z0 && z <= tiles.z1 &&
           face_meets_tile(face, tiles, x, z, margin_of(config));
}

/* Returns the tiles of row `z` that are worth testing, so that a long, thin face costs time in
 * proportion to its length and not to the area of its box. */
static inline tile_box row_of(const qg_face *face, tile_box tiles, int32_t z, int32_t margin) {
    if (tiles.x1 - tiles.x0 < FEW_TILES || tiles.z0 == tiles.z1) return tiles;
    const double near = z * TILE_SIZE - margin - 1, far = (z + 1) * TILE_SIZE + margin + 1;
    qg_fixed low = {.x = (tiles.x1 + 1) * TILE_SIZE}, high = {.x = tiles.x0 * TILE_SIZE};
    /* Clip each edge to the row, and take the range of x that the clipped edges cover. */
    for (int k = 0; k < 3; k++) {
        const qg_fixed a = face->v[k], b = face->v[(k + 1) % 3];
        qg_range inside = qg_range_clip((qg_range){0, 1}, near - a.z, near - b.z);
        inside = qg_range_clip(inside, a.z - far, b.z - far);
        if (inside.low > inside.high) continue;
        const int32_t one = qg_round(qg_mix(a.x, b.x, inside.low));
        const int32_t two = qg_round(qg_mix(a.x, b.x, inside.high));
        low.x = qg_min(low.x, qg_min(one, two));
        high.x = qg_max(high.x, qg_max(one, two));
    }
    const tile_box row = tiles_near(low, high, margin + 1);
    return (tile_box){qg_max(row.x0, tiles.x0), z, qg_min(row.x1, tiles.x1), z};
}

bool qg_level_covers(const qg_level *level, const qg_face *face, const qg_bake_config *config) {
    const int32_t margin = margin_of(config);
    const tile_box tiles = tiles_of(face, margin);
    for (int32_t z = tiles.z0; z <= tiles.z1; z++) {
        const tile_box row = row_of(face, tiles, z, margin);
        for (int32_t x = row.x0; x <= row.x1; x++)
            if (face_meets_tile(face, tiles, x, z, margin) &&
                qg_level_tile_at(level, x, z) == QG_NONE)
                return false;
    }
    return true;
}

/* One tile's slot in one part's hash table. In the first pass `next` counts the words of the tile's
 * runs, and in the second it is the offset at which to store the next one. */
typedef struct tile_counter {
    uint32_t address, next; /* no tile has the address 0 */
} tile_counter;

typedef struct part {
    qg_arena memory;
    tile_counter *counters; /* 2^bits of them, at most half in use */
    uint64_t *run_starts;   /* a bit for each of the part's triangles */
    uint32_t bits, tile_count;
    uint64_t entry_count;
    uint32_t oversized; /* a triangle whose box is past the limit, or QG_NONE */
} part;

typedef struct sorter {
    qg_level *level;
    const qg_fixed *vertices; /* snapped once, because each is read many times */
    int32_t margin;
    uint64_t max_entries;
    uint32_t part_count;
    part parts[MAX_PARTS];
} sorter;

static inline qg_face face_of(const sorter *s, size_t triangle) {
    const uint32_t *v = s->level->input.triangles + 3 * triangle;
    return (qg_face){.v = {s->vertices[v[0]], s->vertices[v[1]], s->vertices[v[2]]}};
}

/* Returns the slot that has `address`, or the empty slot where it belongs (linear probing). */
static tile_counter *find_counter(const part *p, uint32_t address) {
    uint32_t slot = address * 0x9e3779b1U >> (32 - p->bits);
    while (p->counters[slot].address != address && p->counters[slot].address != 0)
        slot = (slot + 1) & ((1U << p->bits) - 1);
    return &p->counters[slot];
}

static bool grow_table(part *p) {
    const part old = *p;
    p->bits = old.counters ? old.bits + 1 : FIRST_BITS;
    p->counters = QG_ZEROS(&p->memory, tile_counter, (size_t)1 << p->bits);
    for (uint32_t i = 0; old.counters && p->counters && i < 1U << old.bits; i++)
        if (old.counters[i].address) *find_counter(p, old.counters[i].address) = old.counters[i];
    return p->counters != NULL;
}

/* The triangles from `first` up to `end`. Other geometry has none, and only makes a tile exist. */
typedef struct triangle_run {
    uint32_t first, end;
} triangle_run;

/* Counts or stores a run in one tile. Returns false if memory runs out or a limit is exceeded. */
static bool bin_in_tile(const sorter *s, part *p, int32_t x, int32_t z, triangle_run run) {
    const uint32_t address = qg_address_of(x, z), count = run.end - run.first;
    tile_counter *t = find_counter(p, address);
    const uint32_t at = t->next;
    t->next += count < 2 ? count : 2;
    /* The array of runs exists only in the second pass. */
    if (s->level->runs) {
        s->level->runs[t->next - 1] = run.end;
        s->level->runs[at] = run.first + (count > 1 ? LONG_RUN : 0);
        return true;
    }
    p->entry_count += count > 0 ? count : 1;
    if (p->entry_count > s->max_entries) return false;
    if (t->address) return true;
    t->address = address;
    return ++p->tile_count <= QG_MAX_TILES &&
           (p->tile_count <= 1U << (p->bits - 1) || grow_table(p));
}

/* Puts a run in the tiles that its first triangle touches. */
static bool bin_run(const sorter *s, part *p, triangle_run run) {
    const qg_face face = face_of(s, run.first);
    const tile_box tiles = tiles_of(&face, s->margin);
    if ((int64_t)(tiles.x1 - tiles.x0 + 1) * (tiles.z1 - tiles.z0 + 1) > QG_MAX_TILES) {
        p->oversized = run.first;
        return false;
    }
    for (int32_t z = tiles.z0; z <= tiles.z1; z++) {
        const tile_box row = row_of(&face, tiles, z, s->margin);
        for (int32_t x = row.x0; x <= row.x1; x++)
            if (face_meets_tile(&face, tiles, x, z, s->margin) && !bin_in_tile(s, p, x, z, run))
                return false;
    }
    return true;
}

static bool bin_box(const sorter *s, part *p, qg_fixed low, qg_fixed high) {
    const tile_box tiles = tiles_near(low, high, s->margin);
    for (int32_t z = tiles.z0; z <= tiles.z1; z++)
        for (int32_t x = tiles.x0; x <= tiles.x1; x++)
            if (!bin_in_tile(s, p, x, z, (triangle_run){0, 0})) return false;
    return true;
}

/* Adds the tiles under the extents of the caller's triangle reader, and under the terrain. */
static bool bin_boxes(const sorter *s, part *p) {
    const qg_level *level = s->level;
    for (size_t i = 0; i < level->input.extent_count; i++)
        if (!bin_box(s, p, level->extents[2 * i], level->extents[2 * i + 1])) return false;
    for (uint32_t i = 0; i < qg_terrain_box_count(&level->terrain); i++) {
        qg_fixed low, high;
        qg_terrain_box(&level->terrain, i, &low, &high);
        if (!bin_box(s, p, low, high)) return false;
    }
    return true;
}

/* Finds where the runs begin. A triangle continues a run if it has the same box of tiles as the one
 * before, and that is a single row or column, all of which they both touch. */
static bool find_runs(const sorter *s, part *p, triangle_run all) {
    p->run_starts = QG_NEW(&p->memory, uint64_t, (all.end - all.first) / 64 + 1);
    if (!p->run_starts) return false;
    tile_box last = {0, 0, -1, -1};
    for (uint32_t first = all.first; first < all.end; first += 64) {
        uint64_t starts = 0;
        for (uint32_t i = 0; i < 64 && first + i < all.end; i++) {
            const qg_face face = face_of(s, first + i);
            const tile_box box = tiles_of(&face, s->margin);
            const int32_t differ =
                (box.x0 ^ last.x0) | (box.z0 ^ last.z0) | (box.x1 ^ last.x1) | (box.z1 ^ last.z1);
            starts |= (uint64_t)((differ != 0) | ((box.x0 != box.x1) & (box.z0 != box.z1))) << i;
            last = box;
        }
        p->run_starts[(first - all.first) / 64] = starts;
    }
    return true;
}

static bool bin_runs(const sorter *s, part *p, triangle_run all) {
    triangle_run run = {all.first, all.first};
    for (uint32_t first = all.first; first < all.end; first += 64)
        for (uint64_t bits = p->run_starts[(first - all.first) / 64]; bits; bits &= bits - 1) {
            run = (triangle_run){run.end, first + qg_lowest_bit(bits)};
            if (run.first < run.end && !bin_run(s, p, run)) return false;
        }
    return run.end == all.end || bin_run(s, p, (triangle_run){run.end, all.end});
}

/* Runs either pass over one part. If it stops early, the reason shows in the part's counts or in
 * its arena. */
static qg_status sort_part(void *context, uint32_t index, qg_worker *w) {
    sorter *s = context;
    part p = s->parts[index]; /* a copy, so that threads write to no common cache line */
    const uint64_t count = s->level->input.triangle_count;
    const triangle_run all = {(uint32_t)(count * index / s->part_count),
                              (uint32_t)(count * (index + 1) / s->part_count)};
    /* In the first pass the table and the runs have yet to be made, and part 0 adds the boxes. */
    if (p.counters || (grow_table(&p) && find_runs(s, &p, all) && (index > 0 || bin_boxes(s, &p))))
        (void)bin_runs(s, &p, all);
    s->parts[index] = p;
    qg_end_stage(w, QG_STAGE_BIN);
    return p.memory.failed ? QG_OUT_OF_MEMORY(&w->error) : QG_OK;
}

/* Lists each part's tiles as keys: the address, then the part. */
static bool list_tiles(const sorter *s, qg_key_list *keys, qg_arena *arena) {
    size_t count = 0;
    for (uint32_t i = 0; i < s->part_count; i++) count += s->parts[i].tile_count;
    if (!QG_RESERVE(arena, keys, count)) return false;
    for (uint32_t i = 0; i < s->part_count; i++)
        for (uint32_t slot = 0; slot < 1U << s->parts[i].bits; slot++)
            if (s->parts[i].counters[slot].address)
                (void)QG_APPEND(arena, keys, qg_key(s->parts[i].counters[slot].address, i));
    return qg_sort(keys->items, keys->count, arena);
}

static bool is_first_of_tile(const qg_key_list *keys, uint32_t i) {
    return i == 0 || qg_key_rank(keys->items[i]) != qg_key_rank(keys->items[i - 1]);
}

static qg_status check_limits(const sorter *s, const qg_bake_config *config, qg_error *err) {
    const double side = QG_TILE_CELLS * config->scale.cell;
    const double area = QG_MAX_TILES * side * side / 1e6;
    for (const part *p = s->parts; p < s->parts + s->part_count; p++)
        if (p->oversized != QG_NONE)
            return QG_FAIL_AT(err, QG_ERR_LIMIT, p->oversized,
                              "the box around triangle %u covers more than %d tiles of %g m (%.3g "
                              "square km); " ADVICE,
                              p->oversized, QG_MAX_TILES, side, area);
    if (s->level->tile_count > QG_MAX_TILES)
        return QG_FAIL(err, QG_ERR_LIMIT,
                       "the level covers more than %d tiles of %g m (%.3g square km); " ADVICE,
                       QG_MAX_TILES, side, area);
    uint64_t entries = 0;
    for (uint32_t i = 0; i < s->part_count; i++) entries += s->parts[i].entry_count;
    if (entries <= s->max_entries) return QG_OK;
    return QG_FAIL(err, QG_ERR_LIMIT,
                   "the level's shapes are so wide that they touch tiles of %g m more than %.0f "
                   "times in all; " ADVICE,
                   side, (double)s->max_entries);
}

/* Lists the level's tiles, and turns the parts' counts into offsets with a prefix sum. */
static qg_status assign_offsets(sorter *s, const qg_bake_config *config, qg_arena *arena,
                                qg_error *err) {
    qg_level *level = s->level;
    qg_key_list keys = {0};
    if (!list_tiles(s, &keys, &s->parts[0].memory)) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < keys.count; i++) level->tile_count += is_first_of_tile(&keys, i);
    const qg_status status = check_limits(s, config, err);
    if (status != QG_OK) return status;
    level->addresses = QG_NEW(arena, uint64_t, level->tile_count);
    level->first = QG_NEW(arena, uint32_t, level->tile_count + 1);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    /* Within a tile the parts come in order, so its triangles stay in the order of the input
     * however many threads there are. */
    uint32_t next = 0;
    for (uint32_t i = 0, tile = 0; i < keys.count; i++) {
        const uint32_t address = qg_key_rank(keys.items[i]);
        if (is_first_of_tile(&keys, i)) {
            level->addresses[tile] = address;
            level->first[tile++] = next;
        }
        tile_counter *t = find_counter(&s->parts[qg_key_index(keys.items[i])], address);
        next += t->next;
        t->next = next - t->next;
    }
    level->first[level->tile_count] = next;
    level->runs = QG_NEW(arena, uint32_t, next);
    return level->runs ? QG_OK : QG_OUT_OF_MEMORY(err);
}

qg_status qg_level_bin_parallel(qg_worker_pool *pool, qg_level *level, const qg_bake_config *config,
                                qg_arena *arena, qg_error *err) {
    const uint64_t triangles = level->input.triangle_count;
    sorter s = {.level = level,
                .margin = margin_of(config),
                .max_entries = ENTRIES_EACH * triangles + SPARE_ENTRIES};
    if (s.max_entries > UINT32_MAX) s.max_entries = UINT32_MAX;
    s.part_count = (uint32_t)qg_min(qg_min((int32_t)pool->options.threads, MAX_PARTS),
                                    (int32_t)(triangles / MIN_PART_SIZE) + 1);
    for (uint32_t i = 0; i < s.part_count; i++)
        s.parts[i] = (part){.memory = qg_arena_make(&arena->allocator, 0), .oversized = QG_NONE};
    qg_fixed *vertices = QG_NEW(&s.parts[0].memory, qg_fixed, level->input.vertex_count);
    if (!vertices) return QG_OUT_OF_MEMORY(err);
    level->snap(level->input.vertices, level->input.vertex_count, level->scale, vertices);
    s.vertices = vertices;
    /* Count, assign the offsets, and then store. */
    qg_status status = qg_worker_pool_run(pool, sort_part, &s, s.part_count, err);
    if (status == QG_OK) status = assign_offsets(&s, config, arena, err);
    if (status == QG_OK) status = qg_worker_pool_run(pool, sort_part, &s, s.part_count, err);
    for (uint32_t i = 0; i < s.part_count; i++) qg_arena_release(&s.parts[i].memory);
    return status;
}

qg_status qg_level_bin(qg_level *level, const qg_bake_config *config, qg_arena *arena,
                       qg_error *err) {
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 1;
    options.allocator = &arena->allocator;
    qg_worker_pool pool;
    qg_status status = qg_worker_pool_start(&pool, &options, err);
    if (status == QG_OK) status = qg_level_bin_parallel(&pool, level, config, arena, err);
    qg_worker_pool_release(&pool);
    return status;
}

uint32_t qg_level_tile_at(const qg_level *level, int32_t x, int32_t z) {
    const uint32_t address = qg_address_of(x, z);
    const uint32_t i = qg_lower_bound(level->addresses, level->tile_count, address);
    return i < level->tile_count && level->addresses[i] == address ? i : QG_NONE;
}

/* Reads the stored run at `*word`, and moves past it. */
static triangle_run take_run(const qg_level *level, uint32_t *word) {
    const uint32_t first = level->runs[*word], is_long = first >= LONG_RUN;
    const uint32_t end = level->runs[*word + is_long] + !is_long;
    *word += 1 + is_long;
    return (triangle_run){first % LONG_RUN, end};
}

uint32_t qg_level_count_triangles(const qg_level *level, uint32_t tile) {
    uint32_t count = 0;
    for (uint32_t word = level->first[tile]; word < level->first[tile + 1];) {
        const triangle_run run = take_run(level, &word);
        count += run.end - run.first;
    }
    return count;
}

qg_index_list qg_level_triangles(const qg_level *level, uint32_t tile, qg_arena *arena) {
    const uint32_t count = qg_level_count_triangles(level, tile);
    uint32_t *triangles = QG_NEW(arena, uint32_t, count), *next = triangles;
    if (!triangles) return (qg_index_list){0};
    for (uint32_t word = level->first[tile]; word < level->first[tile + 1];)
        for (triangle_run run = take_run(level, &word); run.first < run.end; run.first++)
            *next++ = run.first;
    return (qg_index_list){triangles, count, count};
}
