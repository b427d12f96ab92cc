/* terrain.c: each tile takes its own snapped copy of the terrain on its grid, and draws from that.
 */
#include "baker/terrain/terrain.h"

#include "baker/terrain/entries.h"
#include "baker/terrain/obstacle_raster.h"
#include "base/hash.h"

qg_status qg_terrain_read(const qg_input *in, uint32_t surface_count, qg_scale scale,
                          qg_terrain *out, qg_arena *arena, qg_error *err) {
    qg_status status = qg_check_entries(in->heightmaps, in->heightmap_count, "heightmaps", err);
    if (status == QG_OK) status = qg_check_entries(in->voxels, in->voxels_count, "voxels", err);
    if (status != QG_OK) return status;
    *out = (qg_terrain){.relief_count = (uint32_t)in->heightmap_count,
                        .quarry_count = (uint32_t)in->voxels_count};
    out->reliefs = QG_NEW(arena, qg_checked_heightmap, out->relief_count);
    out->quarries = QG_NEW(arena, qg_checked_voxels, out->quarry_count);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    for (size_t i = 0; status == QG_OK && i < out->relief_count; i++)
        status = qg_relief_read(qg_entry_at(in->heightmaps, i), i, surface_count, scale,
                                &out->reliefs[i], err);
    for (size_t i = 0; status == QG_OK && i < out->quarry_count; i++)
        status = qg_quarry_read(qg_entry_at(in->voxels, i), i, scale, &out->quarries[i], err);
    if (status != QG_OK) return status;
    return qg_obstacles_read(in->obstacles, in->obstacle_count, scale, &out->obstacles, arena, err);
}

static void box_of(const qg_grid_mapping *x, const qg_grid_mapping *z, qg_fixed *low,
                   qg_fixed *high) {
    *low = (qg_fixed){qg_grid_mapping_line(x, 0), 0, qg_grid_mapping_line(z, 0)};
    *high = (qg_fixed){qg_grid_mapping_line(x, x->stripes), 0, qg_grid_mapping_line(z, z->stripes)};
}

void qg_terrain_box(const qg_terrain *t, uint32_t index, qg_fixed *low, qg_fixed *high) {
    const uint32_t quarry = index - t->relief_count, obstacle = quarry - t->quarry_count;
    if (index < t->relief_count) {
        box_of(&t->reliefs[index].x, &t->reliefs[index].z, low, high);
    } else if (quarry < t->quarry_count) {
        box_of(&t->quarries[quarry].x, &t->quarries[quarry].z, low, high);
    } else {
        *low = t->obstacles.items[obstacle].low;
        *high = t->obstacles.items[obstacle].high;
    }
}

/* The terrain on one tile's grid. It is the tile input's `source`. */
typedef struct patch {
    QG_LIST(qg_heightmap_patch) sheets;
    QG_LIST(qg_chunk) chunks;
    qg_obstacle_raster obstacle_raster;
} patch;

static bool more_faces(const void *source, qg_fixed low, qg_fixed high, qg_face_list *out,
                       qg_arena *arena) {
    const patch *p = source;
    for (uint32_t i = 0; i < p->sheets.count; i++)
        qg_sheet_faces(&p->sheets.items[i], low, high, out, arena);
    for (uint32_t i = 0; i < p->chunks.count; i++)
        qg_chunk_faces(&p->chunks.items[i], low, high, out, arena);
    return !arena->failed;
}

static bool more_spans(const qg_tile_input *scene, const qg_bake_config *config, uint8_t rules,
                       qg_spans *spans, qg_arena *arena, qg_arena *scratch) {
    const patch *p = scene->source;
    const qg_arena_mark mark = qg_arena_here(scratch);
    qg_span_accumulator accumulator = qg_accumulator_make(scene, config, rules, scratch);
    if (scratch->failed) return false;
    for (uint32_t i = 0; i < p->sheets.count; i++) qg_sheet_draw(&p->sheets.items[i], &accumulator);
    for (uint32_t i = 0; i < p->chunks.count; i++) qg_chunk_draw(&p->chunks.items[i], &accumulator);
    qg_obstacle_raster_draw(&p->obstacle_raster, &accumulator);
    if (!qg_accumulator_merge_into(&accumulator, spans, arena)) return false;
    qg_arena_rewind(scratch, mark);
    return true;
}

qg_status qg_terrain_gather(const qg_terrain *terrain, const qg_bake_config *config,
                            qg_tile_input *scene, qg_arena *arena, qg_error *err) {
    patch p = {0};
    for (uint32_t i = 0; i < terrain->relief_count; i++) {
        qg_heightmap_patch sheet;
        if (qg_sheet_cut(&sheet, &terrain->reliefs[i], scene, config, arena))
            (void)QG_APPEND(arena, &p.sheets, sheet);
    }
    for (uint32_t i = 0; i < terrain->quarry_count; i++) {
        qg_chunk chunk;
        const qg_status status =
            qg_chunk_cut(&chunk, &terrain->quarries[i], scene, config, arena, err);
        if (status != QG_OK) return status;
        if (chunk.first) (void)QG_APPEND(arena, &p.chunks, chunk);
    }
    const qg_status status = qg_obstacle_raster_gather(&p.obstacle_raster, terrain->obstacles,
                                                       scene, config, arena, err);
    if (status != QG_OK) return status;
    if (p.sheets.count + p.chunks.count + p.obstacle_raster.obstacles.count > 0) {
        scene->source = QG_COPY(arena, patch, &p, 1);
        scene->more_faces = more_faces;
        scene->more_spans = more_spans;
    }
    return arena->failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
}

static uint64_t hash_words(uint64_t hash, const int32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) hash = qg_hash_add(hash, (uint32_t)words[i]);
    return qg_hash_add(hash, count);
}

static uint64_t hash_stripes(uint64_t hash, const qg_stripes *x, const qg_stripes *z) {
    return hash_words(hash_words(hash, x->lines, x->count + 1), z->lines, z->count + 1);
}

static uint64_t hash_sheet(uint64_t hash, const qg_heightmap_patch *s) {
    hash =
        qg_hash_add(hash_stripes(hash, &s->x, &s->z), 2 * s->fold + (s->x.first + s->z.first) % 2);
    hash = hash_words(hash, s->heights, (size_t)(s->x.count + 1) * (s->z.count + 1));
    return hash_words(hash, s->surfaces, (size_t)s->x.count * s->z.count);
}

static uint64_t hash_chunk(uint64_t hash, const qg_chunk *c) {
    const uint32_t columns = c->x.count * c->z.count;
    hash = hash_stripes(hash, &c->x, &c->z);
    for (uint32_t i = 1; i <= columns; i++) hash = qg_hash_add(hash, c->first[i]);
    for (const qg_post *p = c->posts; p < c->posts + c->first[columns]; p++)
        hash =
            hash_words(hash, (const int32_t[]){p->low, p->high, 2 * p->surface + p->is_floor}, 3);
    return hash;
}

uint64_t qg_terrain_hash(const qg_tile_input *scene) {
    const patch *p = scene->source;
    if (!p) return 0;
    uint64_t hash = 1;
    for (uint32_t i = 0; i < p->obstacle_raster.obstacles.count; i++)
        hash = qg_prism_hash(hash, &p->obstacle_raster.obstacles.items[i]);
    for (uint32_t i = 0; i < p->sheets.count; i++) hash = hash_sheet(hash, &p->sheets.items[i]);
    for (uint32_t i = 0; i < p->chunks.count; i++) hash = hash_chunk(hash, &p->chunks.items[i]);
    return hash;
}

qg_prisms qg_terrain_obstacles(const qg_tile_input *scene) {
    const patch *p = scene->source;
    return p ? p->obstacle_raster.obstacles : (qg_prisms){0};
}

bool qg_terrain_remove_obstacles(qg_tile_input *scene, qg_arena *arena) {
    if (!scene->source) return true;
    patch *p = QG_COPY(arena, patch, scene->source, 1);
    if (!p) return false;
    scene->surface_count -= p->obstacle_raster.added_surfaces;
    scene->source = p;
    p->obstacle_raster = (qg_obstacle_raster){0};
    return true;
}
