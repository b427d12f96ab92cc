/* gather.c: collects the input of one tile, from the level's arrays and from the caller's
 * read_triangles callback. Triangles from both are chosen by the same rule, qg_face_is_near(),
 * so the result does not depend on how a triangle was supplied. */
#include "baker/pipeline/level.h"

#include "baker/voxel/face_index.h"
#include "base/error.h"

/* Receives the triangles that the callback supplies for one tile, and remembers the first error. */
struct qg_basket {
    const qg_level *level;
    const qg_bake_config *config;
    int32_t x, z; /* the tile */
    qg_rectangle box;
    qg_rectangle interior; /* the part of the tile that is in no other tile's margin */
    qg_arena *arena;
    qg_face_list faces;
    qg_status status;
    qg_error *err;
};

/* Returns true if a triangle is wholly beyond one side of the box. Comparisons with NaN are
 * false, so a NaN does not put a triangle outside, and it goes on to be refused. */
static bool is_outside(const qg_vec3 v[3], qg_rectangle box) {
    return (v[0].x < box.low_x && v[1].x < box.low_x && v[2].x < box.low_x) ||
           (v[0].x > box.high_x && v[1].x > box.high_x && v[2].x > box.high_x) ||
           (v[0].z < box.low_z && v[1].z < box.low_z && v[2].z < box.low_z) ||
           (v[0].z > box.high_z && v[1].z > box.high_z && v[2].z > box.high_z);
}

static bool is_inside(const qg_vec3 v[3], qg_rectangle box) {
    for (int k = 0; k < 3; k++)
        if (!(v[k].x >= box.low_x && v[k].x <= box.high_x && v[k].z >= box.low_z &&
              v[k].z <= box.high_z))
            return false;
    return true;
}

static qg_status add_triangle(qg_basket *b, const qg_input *in, size_t triangle) {
    const uint32_t *corners = in->triangles + 3 * triangle;
    qg_vec3 v[3];
    for (int k = 0; k < 3; k++) {
        const float *xyz = in->vertices + (size_t)3 * corners[k];
        v[k] = (qg_vec3){xyz[0], xyz[1], xyz[2]};
    }
    /* Most triangles are in the first extent or in this tile, and need no closer look. */
    const bool is_covered = b->level->is_partial || is_inside(v, b->level->input.extents[0]) ||
                            is_inside(v, b->interior);
    if (is_covered && is_outside(v, b->box)) return QG_OK;
    qg_face face = {.surface = in->triangle_surfaces ? in->triangle_surfaces[triangle] : 0};
    for (int k = 0; k < 3; k++) {
        const qg_status status =
            qg_level_snap(v[k], b->config->scale, "vertex", corners[k], &face.v[k], b->err);
        if (status != QG_OK) return status;
    }
    if (!is_covered && !qg_level_covers(b->level, &face, b->config))
        return QG_FAIL_AT(b->err, QG_ERR_INPUT, triangle,
                          "triangle %zu, with a corner at (%g, %g, %g), reaches beyond the extents",
                          triangle, (double)v[0].x, (double)v[0].y, (double)v[0].z);
    if (!qg_face_is_near(&face, b->x, b->z, b->config)) return QG_OK;
    return QG_APPEND(b->arena, &b->faces, face) ? QG_OK : QG_OUT_OF_MEMORY(b->err);
}

bool qg_basket_add(qg_basket *basket, const float *vertices, size_t vertex_count,
                   const uint32_t *triangles, size_t triangle_count,
                   const uint8_t *triangle_surfaces) {
    if (!basket || basket->status != QG_OK) return false;
    const qg_input in = {.vertices = vertices,
                         .vertex_count = vertex_count,
                         .triangles = triangles,
                         .triangle_count = triangle_count,
                         .triangle_surfaces = triangle_surfaces,
                         .surface_count = basket->level->input.surface_count};
    if (triangle_count > 0 && (!vertices || !triangles)) {
        basket->status = QG_FAIL(basket->err, QG_ERR_ARGUMENT, "vertices or triangles is NULL");
        return false;
    }
    basket->status = qg_check_triangles(&in, basket->err);
    for (size_t i = 0; basket->status == QG_OK && i < triangle_count; i++)
        basket->status = add_triangle(basket, &in, i);
    return basket->status == QG_OK;
}

/* Asks the callback for the triangles of one tile. The box has one spare cell on each side,
 * which is more than the rounding error of a float. */
static qg_status call_triangle_reader(qg_basket *b) {
    const double cell = b->config->scale.cell, before = b->config->margin + 1,
                 after = before + QG_TILE_CELLS;
    const double x = b->x * QG_TILE_CELLS, z = b->z * QG_TILE_CELLS;
    b->box = (qg_rectangle){(float)((x - before) * cell), (float)((z - before) * cell),
                            (float)((x + after) * cell), (float)((z + after) * cell)};
    const float inset = (float)(2 * before * cell);
    b->interior = (qg_rectangle){b->box.low_x + inset, b->box.low_z + inset, b->box.high_x - inset,
                                 b->box.high_z - inset};
    const qg_input *in = &b->level->input;
    if (!in->read_triangles(in->user, b->box, b) && b->status == QG_OK)
        b->status = QG_FAIL(b->err, QG_ERR_IO, "it returned false");
    if (b->status == QG_OK || !b->err) return b->status;
    /* Add the box to the message, so that the caller can tell which call failed. */
    const qg_error cause = *b->err;
    return QG_FAIL_AT(b->err, b->status, cause.item, "read_triangles, for (%g, %g) to (%g, %g): %s",
                      (double)b->box.low_x, (double)b->box.low_z, (double)b->box.high_x,
                      (double)b->box.high_z, cause.message);
}

enum { SHAPE_BITS = 5, MAX_HEIGHT_BANDS = 256, LEAST_BAND_BITS = 8 };

/* Returns a sort key: the height of a face's lowest point, and then a class by the branches that
 * the rasterizer takes for it. There are five classes by its rows, two by whether it is flat, and
 * three by its columns. */
static inline uint32_t sort_key(const qg_face *face) {
    static const uint8_t by_rows[8] = {0, 6, 12, 18, 18, 18, 18, 24};
    qg_fixed low, high;
    qg_face_box(face, &low, &high);
    const int32_t more_rows = ((high.z - 1) >> QG_SUBCELL_BITS) - (low.z >> QG_SUBCELL_BITS);
    const int32_t more_columns = ((high.x - 1) >> QG_SUBCELL_BITS) - (low.x >> QG_SUBCELL_BITS);
    const int32_t shape = by_rows[qg_min(qg_max(more_rows, 0), 7)] + 3 * (low.y == high.y) +
                          (more_columns > 0) + (more_columns >= QG_MAX_LANES);
    return (uint32_t)((low.y + QG_MAX_HEIGHT_UNIT) << SHAPE_BITS | shape);
}

/* Copies at least one face into `sorted` with a counting sort. Only the rasterizer's speed depends
 * on their order. It wants them roughly lowest first, and it mispredicts fewer branches if faces of
 * one size come together. Returns false if memory runs out. */
static bool sort_faces(const qg_face *faces, uint32_t count, qg_face *sorted, qg_arena *arena) {
    uint32_t *keys = QG_NEW(arena, uint32_t, count), least = UINT32_MAX, most = 0;
    if (!keys) return false;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = sort_key(&faces[i]);
        least = keys[i] < least ? keys[i] : least;
        most = keys[i] > most ? keys[i] : most;
    }
    /* Divide the heights into bands, and give each band a bucket for each class. */
    int shift = SHAPE_BITS + LEAST_BAND_BITS;
    while ((most >> shift) - (least >> shift) >= MAX_HEIGHT_BANDS) shift++;
    const uint32_t buckets = ((most >> shift) - (least >> shift) + 1) << SHAPE_BITS;
    uint32_t *next = QG_ZEROS(arena, uint32_t, buckets + 1);
    if (!next) return false;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] =
            ((keys[i] >> shift) - (least >> shift)) << SHAPE_BITS | keys[i] % (1 << SHAPE_BITS);
        next[keys[i] + 1]++;
    }
    for (uint32_t bucket = 0, total = 0; bucket < buckets; bucket++)
        next[bucket] = total += next[bucket];
    for (uint32_t i = 0; i < count; i++) sorted[next[keys[i]]++] = faces[i];
    return true;
}

/* Gives a tile's input the faces of the level's arrays, and `more` from the callback. Returns false
 * if memory runs out. */
static bool gather_faces(const qg_level *level, uint32_t tile, qg_face_list more,
                         qg_tile_input *tile_input, qg_arena *arena) {
    const uint32_t listed = qg_level_count_triangles(level, tile), count = listed + more.count;
    qg_face *sorted = QG_NEW(arena, qg_face, count);
    tile_input->faces = sorted;
    tile_input->face_count = count;
    if (!sorted || count == 0) return sorted != NULL;
    const qg_arena_mark mark = qg_arena_get_mark(arena);
    const qg_face *faces = more.items;
    if (listed > 0) {
        const qg_index_list triangles = qg_level_triangles(level, tile, arena);
        qg_face *all = QG_NEW(arena, qg_face, count);
        if (arena->failed) return false;
        qg_level_faces(level, triangles.items, listed, all);
        for (uint32_t i = 0; i < more.count; i++) all[listed + i] = more.items[i];
        faces = all;
    }
    if (!sort_faces(faces, count, sorted, arena)) return false;
    qg_arena_rewind(arena, mark);
    return true;
}

/* Adds the grid's origin, the index, the surfaces, the volumes and the terrain to an input that has
 * only its tile and its faces. */
static qg_status complete_tile_input(const qg_level *level, const qg_bake_config *config,
                                     qg_tile_input *tile_input, qg_arena *arena, qg_error *err) {
    const qg_prisms all = {level->prisms, (uint32_t)level->input.volume_count};
    qg_prisms near;
    tile_input->x = tile_input->tile_x * QG_TILE_CELLS - config->margin;
    tile_input->z = tile_input->tile_z * QG_TILE_CELLS - config->margin;
    if (!qg_prisms_near(all, tile_input->tile_x, tile_input->tile_z, config, &near, arena) ||
        !qg_index_faces(tile_input, config, arena))
        return QG_OUT_OF_MEMORY(err);
    tile_input->surfaces = level->surfaces;
    tile_input->surface_count = level->surface_count;
    tile_input->prisms = near.items;
    tile_input->prism_count = near.count;
    return qg_terrain_gather(&level->terrain, config, tile_input, arena, err);
}

qg_status qg_level_gather(const qg_level *level, int32_t x, int32_t z, const qg_bake_config *config,
                          qg_tile_input *tile_input, qg_arena *arena, qg_error *err) {
    *tile_input = (qg_tile_input){.tile_x = x, .tile_z = z};
    const uint32_t tile = qg_level_tile_at(level, x, z);
    if (tile == QG_NONE) return complete_tile_input(level, config, tile_input, arena, err);
    qg_basket basket = {
        .level = level, .config = config, .x = x, .z = z, .arena = arena, .err = err};
    const qg_status status = level->input.read_triangles ? call_triangle_reader(&basket) : QG_OK;
    if (status != QG_OK) return status;
    if (!gather_faces(level, tile, basket.faces, tile_input, arena)) return QG_OUT_OF_MEMORY(err);
    return complete_tile_input(level, config, tile_input, arena, err);
}

qg_status qg_level_crop_input(const qg_level *level, const qg_tile_input *wide,
                              const qg_bake_config *config, qg_tile_input *tile_input,
                              qg_arena *arena, qg_error *err) {
    *tile_input = *wide;
    /* If the grids have the same origin then the margins are equal, and there is nothing to
     * remove. */
    if (wide->x == wide->tile_x * QG_TILE_CELLS - config->margin) return QG_OK;
    qg_face *faces = QG_NEW(arena, qg_face, wide->face_count);
    if (!faces) return QG_OUT_OF_MEMORY(err);
    *tile_input = (qg_tile_input){.tile_x = wide->tile_x, .tile_z = wide->tile_z, .faces = faces};
    for (uint32_t i = 0; i < wide->face_count; i++)
        if (qg_face_is_near(&wide->faces[i], wide->tile_x, wide->tile_z, config))
            faces[tile_input->face_count++] = wide->faces[i];
    return complete_tile_input(level, config, tile_input, arena, err);
}
