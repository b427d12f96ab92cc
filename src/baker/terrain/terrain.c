/* terrain.c: connects heightmaps, voxel grids and obstacles to the rasterizer. Each tile takes
 * its own snapped copy of the terrain on its grid, and callbacks turn that copy into spans,
 * faces or masked fragments. */
#include "baker/terrain/terrain.h"

#include "baker/terrain/sized_array.h"
#include "base/hash.h"

qg_status qg_terrain_read(const qg_input *in, uint32_t surface_count, qg_scale scale,
                          qg_terrain *out, qg_arena *arena, qg_error *err) {
    qg_status status = qg_check_sized_array(in->heightmaps, in->heightmap_count, "heightmaps", err);
    if (status == QG_OK) status = qg_check_sized_array(in->voxels, in->voxels_count, "voxels", err);
    if (status != QG_OK) return status;
    *out = (qg_terrain){.heightmap_count = (uint32_t)in->heightmap_count,
                        .voxel_grid_count = (uint32_t)in->voxels_count};
    out->heightmaps = QG_NEW(arena, qg_checked_heightmap, out->heightmap_count);
    out->voxel_grids = QG_NEW(arena, qg_checked_voxels, out->voxel_grid_count);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    for (size_t i = 0; status == QG_OK && i < out->heightmap_count; i++)
        status = qg_heightmap_check(qg_sized_array_at(in->heightmaps, i), i, surface_count, scale,
                                    &out->heightmaps[i], err);
    for (size_t i = 0; status == QG_OK && i < out->voxel_grid_count; i++)
        status =
            qg_voxels_check(qg_sized_array_at(in->voxels, i), i, scale, &out->voxel_grids[i], err);
    if (status != QG_OK) return status;
    return qg_obstacles_read(in->obstacles, in->obstacle_count, scale, &out->obstacles, arena, err);
}

static void box_of(const qg_grid_mapping *x, const qg_grid_mapping *z, qg_fixed *low,
                   qg_fixed *high) {
    *low = (qg_fixed){qg_grid_mapping_line(x, 0), 0, qg_grid_mapping_line(z, 0)};
    *high =
        (qg_fixed){qg_grid_mapping_line(x, x->intervals), 0, qg_grid_mapping_line(z, z->intervals)};
}

void qg_terrain_box(const qg_terrain *t, uint32_t index, qg_fixed *low, qg_fixed *high) {
    /* The boxes are numbered in the order heightmaps, voxel grids, obstacles. */
    const uint32_t voxels = index - t->heightmap_count, obstacle = voxels - t->voxel_grid_count;
    if (index < t->heightmap_count) {
        box_of(&t->heightmaps[index].x, &t->heightmaps[index].z, low, high);
    } else if (voxels < t->voxel_grid_count) {
        box_of(&t->voxel_grids[voxels].x, &t->voxel_grids[voxels].z, low, high);
    } else {
        *low = t->obstacles.items[obstacle].low;
        *high = t->obstacles.items[obstacle].high;
    }
}

/* The terrain on one tile's grid. It is the tile input's `source`. */
typedef struct tile_terrain {
    QG_LIST(qg_heightmap_patch) heightmaps;
    QG_LIST(qg_voxel_patch) voxel_grids;
    qg_obstacle_raster obstacle_raster;
} tile_terrain;

static bool more_faces(const void *source, qg_fixed low, qg_fixed high, qg_face_list *out,
                       qg_arena *arena) {
    const tile_terrain *p = source;
    for (uint32_t i = 0; i < p->heightmaps.count; i++)
        qg_heightmap_patch_faces(&p->heightmaps.items[i], low, high, out, arena);
    for (uint32_t i = 0; i < p->voxel_grids.count; i++)
        qg_voxel_patch_faces(&p->voxel_grids.items[i], low, high, out, arena);
    return !arena->failed;
}

static bool more_spans(const qg_tile_input *tile_input, const qg_bake_config *config, uint8_t rules,
                       qg_spans *spans, qg_arena *arena, qg_arena *scratch) {
    const tile_terrain *p = tile_input->source;
    /* The pieces are collected in scratch memory, and only the merged spans are kept. */
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    qg_span_accumulator accumulator = qg_accumulator_make(tile_input, config, rules, scratch);
    if (scratch->failed) return false;
    for (uint32_t i = 0; i < p->heightmaps.count; i++)
        qg_heightmap_patch_rasterize(&p->heightmaps.items[i], &accumulator);
    for (uint32_t i = 0; i < p->voxel_grids.count; i++)
        qg_voxel_patch_rasterize(&p->voxel_grids.items[i], &accumulator);
    qg_rasterize_obstacles(&p->obstacle_raster, &accumulator);
    if (!qg_accumulator_merge_into(&accumulator, spans, arena)) return false;
    qg_arena_rewind(scratch, mark);
    return true;
}

static void more_fragments(const qg_tile_input *tile_input, qg_coverage *coverage) {
    qg_add_obstacle_fragments(qg_terrain_obstacles(tile_input), tile_input, coverage);
}

qg_status qg_terrain_gather(const qg_terrain *terrain, const qg_bake_config *config,
                            qg_tile_input *tile_input, qg_arena *arena, qg_error *err) {
    tile_terrain p = {0};
    for (uint32_t i = 0; i < terrain->heightmap_count; i++) {
        qg_heightmap_patch heightmap;
        if (qg_heightmap_patch_make(&heightmap, &terrain->heightmaps[i], tile_input, config, arena))
            (void)QG_APPEND(arena, &p.heightmaps, heightmap);
    }
    for (uint32_t i = 0; i < terrain->voxel_grid_count; i++) {
        qg_voxel_patch voxels;
        const qg_status status =
            qg_voxel_patch_make(&voxels, &terrain->voxel_grids[i], tile_input, config, arena, err);
        if (status != QG_OK) return status;
        if (voxels.first) (void)QG_APPEND(arena, &p.voxel_grids, voxels);
    }
    const qg_status status = qg_obstacle_raster_gather(&p.obstacle_raster, terrain->obstacles,
                                                       tile_input, config, arena, err);
    if (status != QG_OK) return status;
    /* A tile with no terrain gets no callbacks, so it costs the rasterizer nothing. */
    if (p.heightmaps.count + p.voxel_grids.count + p.obstacle_raster.obstacles.count > 0) {
        tile_input->source = QG_COPY(arena, tile_terrain, &p, 1);
        tile_input->more_faces = more_faces;
        tile_input->more_spans = more_spans;
        tile_input->more_fragments = more_fragments;
    }
    return arena->failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
}

static uint64_t hash_words(uint64_t hash, const int32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) hash = qg_hash_add(hash, (uint32_t)words[i]);
    return qg_hash_add(hash, count);
}

static uint64_t hash_intervals(uint64_t hash, const qg_grid_intervals *x,
                               const qg_grid_intervals *z) {
    return hash_words(hash_words(hash, x->lines, x->count + 1), z->lines, z->count + 1);
}

static uint64_t hash_heightmap_patch(uint64_t hash, const qg_heightmap_patch *s) {
    /* With alternating folds, the parity of the first square decides every diagonal. */
    hash = qg_hash_add(hash_intervals(hash, &s->x, &s->z),
                       2 * s->fold + (s->x.first + s->z.first) % 2);
    hash = hash_words(hash, s->heights, (size_t)(s->x.count + 1) * (s->z.count + 1));
    return hash_words(hash, s->surfaces, (size_t)s->x.count * s->z.count);
}

static uint64_t hash_voxel_patch(uint64_t hash, const qg_voxel_patch *c) {
    const uint32_t columns = c->x.count * c->z.count;
    hash = hash_intervals(hash, &c->x, &c->z);
    for (uint32_t i = 1; i <= columns; i++) hash = qg_hash_add(hash, c->first[i]);
    for (const qg_snapped_voxel_span *p = c->snapped; p < c->snapped + c->first[columns]; p++)
        hash =
            hash_words(hash, (const int32_t[]){p->low, p->high, 2 * p->surface + p->is_floor}, 3);
    return hash;
}

uint64_t qg_terrain_hash(const qg_tile_input *tile_input) {
    const tile_terrain *p = tile_input->source;
    if (!p) return 0;
    uint64_t hash = 1;
    for (uint32_t i = 0; i < p->obstacle_raster.obstacles.count; i++)
        hash = qg_prism_hash(hash, &p->obstacle_raster.obstacles.items[i]);
    for (uint32_t i = 0; i < p->heightmaps.count; i++)
        hash = hash_heightmap_patch(hash, &p->heightmaps.items[i]);
    for (uint32_t i = 0; i < p->voxel_grids.count; i++)
        hash = hash_voxel_patch(hash, &p->voxel_grids.items[i]);
    return hash;
}

qg_prisms qg_terrain_obstacles(const qg_tile_input *tile_input) {
    const tile_terrain *p = tile_input->source;
    return p ? p->obstacle_raster.obstacles : (qg_prisms){0};
}

bool qg_terrain_remove_obstacles(qg_tile_input *tile_input, qg_arena *arena) {
    if (!tile_input->source) return true;
    /* Change a copy, because another tile input may share the source. */
    tile_terrain *p = QG_COPY(arena, tile_terrain, tile_input->source, 1);
    if (!p) return false;
    tile_input->surface_count -= p->obstacle_raster.added_surfaces;
    tile_input->source = p;
    p->obstacle_raster = (qg_obstacle_raster){0};
    return true;
}
