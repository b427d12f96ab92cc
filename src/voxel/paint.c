/* paint.c: area types, flags and ids. A cell takes the surface of the face that it stands on, and
 * then each volume that touches it paints over that. */
#include "base/error.h"
#include "voxel/floor.h"

enum { POLYGON_RULES = QG_RULE_NOT_WALKABLE | QG_RULE_NO_TAKE_OFF | QG_RULE_NO_LANDING };

/* The index of `paint`, which is added if it is new; QG_NONE if there is no room for it. */
static uint32_t paint_index(qg_floor *floor, qg_paint paint, qg_arena *arena) {
    for (uint32_t i = floor->paints.count; i-- > 0;)
        if (qg_same_paint(floor->paints.items[i], paint)) return i;
    if (floor->paints.count > UINT16_MAX || !QG_APPEND(arena, &floor->paints, paint))
        return QG_NONE;
    return floor->paints.count - 1;
}

static qg_paint painted_over(qg_paint paint, qg_surface surface, uint32_t user_id) {
    paint.flags |= surface.flags;
    paint.rules |= surface.rules & POLYGON_RULES;
    if (surface.rules & QG_RULE_NO_LINKS) paint.rules |= QG_RULE_NO_TAKE_OFF | QG_RULE_NO_LANDING;
    if (!(surface.rules & QG_RULE_KEEP_AREA)) paint.area = surface.area;
    if (user_id) paint.user_id = user_id;
    return paint;
}

static void set_paint(qg_floor *floor, uint32_t cell, uint32_t index) {
    floor->paint[cell] = (uint16_t)index;
    if (floor->paints.items[index].rules & QG_RULE_NOT_WALKABLE) floor->grade[cell] = QG_BARRED;
}

static bool paint_surfaces(qg_floor *floor, const qg_scenery *scene, qg_arena *arena) {
    uint32_t index[1 << QG_SURFACE_BITS] = {0};
    for (uint32_t i = 0; i < scene->surface_count; i++) {
        index[i] = paint_index(floor, painted_over((qg_paint){0}, scene->surfaces[i], 0), arena);
        if (index[i] == QG_NONE) return false;
    }
    if (floor->paints.count == 1 && !(floor->paints.items[0].rules & QG_RULE_NOT_WALKABLE))
        return true;
    for (uint32_t s = 0; s < floor->spans->count; s++)
        if (floor->grade[s] == QG_KEPT)
            set_paint(floor, s, index[floor->spans->floor[s] & ((1 << QG_SURFACE_BITS) - 1)]);
    return true;
}

static bool paint_prism(qg_floor *floor, const qg_scenery *scene, const qg_prism *prism,
                        int32_t width, qg_arena *arena) {
    const int32_t x0 = qg_max((prism->low.x >> QG_SUBCELL_BITS) - scene->x, 0);
    const int32_t z0 = qg_max((prism->low.z >> QG_SUBCELL_BITS) - scene->z, 0);
    const int32_t x1 = qg_min(((prism->high.x - 1) >> QG_SUBCELL_BITS) - scene->x, width - 1);
    const int32_t z1 = qg_min(((prism->high.z - 1) >> QG_SUBCELL_BITS) - scene->z, width - 1);
    uint32_t was = QG_NONE, becomes = QG_NONE;
    for (int32_t z = z0; z <= z1; z++)
        for (int32_t x = x0; x <= x1; x++) {
            if (!qg_prism_touches(prism, scene->x + x, scene->z + z)) continue;
            const uint32_t *first = floor->spans->first + (z * width + x);
            for (uint32_t s = first[0]; s < first[1]; s++) {
                if (floor->grade[s] != QG_KEPT || floor->ground[s] < prism->low.y ||
                    floor->ground[s] > prism->high.y)
                    continue;
                if (floor->paint[s] != was) {
                    was = floor->paint[s];
                    becomes = paint_index(
                        floor,
                        painted_over(floor->paints.items[was], prism->surface, prism->user_id),
                        arena);
                }
                if (becomes == QG_NONE) return false;
                set_paint(floor, s, becomes);
            }
        }
    return true;
}

qg_status qg_floor_paint(qg_floor *floor, const qg_scenery *scene, const qg_measures *m,
                         qg_arena *arena, qg_error *err) {
    bool done = paint_surfaces(floor, scene, arena);
    for (uint32_t i = 0; done && i < scene->prism_count; i++)
        done = paint_prism(floor, scene, &scene->prisms[i], m->width, arena);
    if (done) return QG_OK;
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    return QG_FAIL(err, QG_ERR_LIMIT, "volumes: over %d different kinds of floor in one tile",
                   UINT16_MAX);
}
