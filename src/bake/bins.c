/* bins.c: sorting triangles into the tiles that they touch. Only those tiles exist, so two small
 * levels far apart cost no more than side by side. */
#include "bake/level.h"

#include "base/error.h"
#include "base/sort.h"

enum { TILE_SHIFT = QG_TILE_BITS + QG_SUBCELL_BITS, SPARE_ENTRIES = 1 << 24 };

static qg_status too_large(const qg_measures *m, qg_error *err) {
    const double side = QG_TILE_CELLS * m->scale.cell;
    return QG_FAIL(err, QG_ERR_LIMIT,
                   "the level covers more than %d tiles of %g m (%.0f square km); check its units, "
                   "or use a larger cell_size",
                   QG_MAX_TILES, side, QG_MAX_TILES * side * side / 1e6);
}

/* Enters a triangle in each tile whose grid it may touch. False if there are too many. */
static bool enter(qg_face face, uint32_t triangle, const qg_measures *m, qg_key_list *entries,
                  qg_arena *arena) {
    const int32_t margin = m->margin * QG_SUBCELLS + 1, size = QG_TILE_CELLS * QG_SUBCELLS;
    qg_fixed low, high;
    qg_face_box(&face, &low, &high);
    const int32_t x0 = (low.x - margin) >> TILE_SHIFT, x1 = (high.x + margin) >> TILE_SHIFT;
    const int32_t z0 = (low.z - margin) >> TILE_SHIFT, z1 = (high.z + margin) >> TILE_SHIFT;
    const int64_t tiles = (int64_t)(x1 - x0 + 1) * (z1 - z0 + 1);
    if (tiles > QG_MAX_TILES || !QG_RESERVE(arena, entries, (size_t)tiles)) return false;
    const bool is_wide = x1 > x0 && z1 > z0;
    if (is_wide && qg_fixed_turn(face.v[0], face.v[1], face.v[2]) < 0)
        face = (qg_face){{face.v[2], face.v[1], face.v[0]}, 0};
    for (int32_t z = z0; z <= z1; z++)
        for (int32_t x = x0; x <= x1; x++)
            if (!is_wide || qg_outline_meets_square(face.v, 3, x * size - margin, z * size - margin,
                                                    size + 2 * margin))
                entries->items[entries->count++] = qg_key(qg_address_of(x, z), triangle);
    return true;
}

qg_status qg_level_bin(qg_level *level, const qg_measures *m, qg_arena *arena, qg_error *err) {
    const size_t triangles = level->input.triangle_count;
    qg_key_list entries = {0}, places = {0};
    qg_index_list first = {0};
    bool fits = QG_RESERVE(arena, &entries, triangles + triangles / 2);
    for (uint32_t i = 0; fits && i < triangles; i++)
        fits = enter(qg_level_face(level, i), i, m, &entries, arena) &&
               entries.count < 16 * triangles + SPARE_ENTRIES;
    fits = fits && qg_sort(entries.items, entries.count, arena);
    for (uint32_t i = 0; fits && i < entries.count; i++) {
        if (i > 0 && qg_key_rank(entries.items[i]) == qg_key_rank(entries.items[i - 1])) continue;
        fits = places.count < QG_MAX_TILES &&
               QG_APPEND(arena, &places, qg_key_rank(entries.items[i])) &&
               QG_APPEND(arena, &first, i);
    }
    if (!fits || !QG_APPEND(arena, &first, entries.count))
        return arena->failed ? QG_OUT_OF_MEMORY(err) : too_large(m, err);
    level->tile_count = places.count;
    level->places = places.items;
    level->first = first.items;
    level->entries = entries.items;
    return QG_OK;
}

uint32_t qg_level_tile_at(const qg_level *level, int32_t x, int32_t z) {
    const uint32_t i = qg_lower_bound(level->places, level->tile_count, qg_address_of(x, z));
    return i < level->tile_count && qg_address_x(level->places[i]) == x &&
                   qg_address_z(level->places[i]) == z
               ? i
               : QG_NONE;
}

qg_index_list qg_level_triangles(const qg_level *level, uint32_t tile, qg_arena *arena) {
    qg_index_list triangles = {0};
    for (uint32_t i = level->first[tile]; i < level->first[tile + 1]; i++)
        (void)QG_APPEND(arena, &triangles, qg_key_index(level->entries[i]));
    return triangles;
}

static bool gather_prisms(const qg_level *level, const qg_measures *m, qg_scenery *scene,
                          qg_arena *arena) {
    QG_LIST(qg_prism) near = {0};
    for (size_t i = 0; i < level->input.volume_count; i++) {
        const qg_prism *p = &level->prisms[i];
        if (p->high.x > scene->x * QG_SUBCELLS && p->low.x < (scene->x + m->width) * QG_SUBCELLS &&
            p->high.z > scene->z * QG_SUBCELLS && p->low.z < (scene->z + m->width) * QG_SUBCELLS &&
            !QG_APPEND(arena, &near, *p))
            return false;
    }
    scene->prisms = near.items;
    scene->prism_count = near.count;
    return true;
}

bool qg_level_scene(const qg_level *level, uint32_t tile, const qg_measures *m, qg_scenery *scene,
                    qg_arena *arena) {
    const int32_t x = qg_address_x(level->places[tile]), z = qg_address_z(level->places[tile]);
    const uint32_t count = level->first[tile + 1] - level->first[tile];
    qg_face *faces = QG_NEW(arena, qg_face, count);
    const qg_arena_mark mark = qg_arena_here(arena);
    uint64_t *order = QG_NEW(arena, uint64_t, count);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t triangle = qg_key_index(level->entries[level->first[tile] + i]);
        const qg_face face = qg_level_face(level, triangle);
        const int32_t lowest = qg_min(face.v[0].y, qg_min(face.v[1].y, face.v[2].y)) + QG_MAX_TICK;
        order[i] = qg_key((uint32_t)lowest >> 8, triangle); /* roughly lowest first is enough */
    }
    if (!qg_sort(order, count, arena)) return false;
    for (uint32_t i = 0; i < count; i++) faces[i] = qg_level_face(level, qg_key_index(order[i]));
    qg_arena_rewind(arena, mark);
    *scene = (qg_scenery){.tile_x = x,
                          .tile_z = z,
                          .x = x * QG_TILE_CELLS - m->margin,
                          .z = z * QG_TILE_CELLS - m->margin,
                          .face_count = count,
                          .faces = faces,
                          .surface_count = level->surface_count,
                          .surfaces = level->surfaces};
    return gather_prisms(level, m, scene, arena);
}
