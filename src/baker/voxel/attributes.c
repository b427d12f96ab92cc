/* attributes.c: area types, flags and ids. A cell takes the surface of the face that it stands on,
 * and then each volume that touches it paints over that. */
#include "baker/voxel/floor.h"
#include "base/error.h"

enum { POLYGON_RULES = QG_RULE_NOT_WALKABLE | QG_RULE_NO_TAKE_OFF | QG_RULE_NO_LANDING };

/* The index of `attributes`, which is added if it is new; QG_NONE if there is no room for it. */
static uint32_t attributes_index(qg_floor *floor, qg_attributes attributes, qg_arena *arena) {
    for (uint32_t i = floor->attribute_sets.count; i-- > 0;)
        if (qg_same_attributes(floor->attribute_sets.items[i], attributes)) return i;
    if (floor->attribute_sets.count > UINT16_MAX ||
        !QG_APPEND(arena, &floor->attribute_sets, attributes))
        return QG_NONE;
    return floor->attribute_sets.count - 1;
}

static qg_attributes painted_over(qg_attributes attributes, qg_surface surface, uint32_t user_id) {
    attributes.flags |= surface.flags;
    attributes.rules |= surface.rules & POLYGON_RULES;
    if (surface.rules & QG_RULE_NO_LINKS)
        attributes.rules |= QG_RULE_NO_TAKE_OFF | QG_RULE_NO_LANDING;
    if (!(surface.rules & QG_RULE_KEEP_AREA)) attributes.area = surface.area;
    if (user_id) attributes.user_id = user_id;
    return attributes;
}

static void set_attributes(qg_floor *floor, uint32_t cell, uint32_t index) {
    floor->attributes[cell] = (uint16_t)index;
    if (floor->attribute_sets.items[index].rules & QG_RULE_NOT_WALKABLE)
        floor->grade[cell] = QG_BARRED;
}

static bool attributes_surfaces(qg_floor *floor, const qg_tile_input *scene, qg_arena *arena) {
    uint32_t index[1 << QG_SURFACE_BITS] = {0};
    for (uint32_t i = 0; i < scene->surface_count; i++) {
        index[i] =
            attributes_index(floor, painted_over((qg_attributes){0}, scene->surfaces[i], 0), arena);
        if (index[i] == QG_NONE) return false;
    }
    if (floor->attribute_sets.count == 1 &&
        !(floor->attribute_sets.items[0].rules & QG_RULE_NOT_WALKABLE))
        return true;
    for (uint32_t s = 0; s < floor->spans->count; s++)
        if (floor->grade[s] == QG_KEPT)
            set_attributes(floor, s, index[floor->spans->floor[s] & ((1 << QG_SURFACE_BITS) - 1)]);
    return true;
}

static bool attributes_prism(qg_floor *floor, const qg_tile_input *scene, const qg_prism *prism,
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
                if (floor->attributes[s] != was) {
                    was = floor->attributes[s];
                    becomes = attributes_index(floor,
                                               painted_over(floor->attribute_sets.items[was],
                                                            prism->surface, prism->user_id),
                                               arena);
                }
                if (becomes == QG_NONE) return false;
                set_attributes(floor, s, becomes);
            }
        }
    return true;
}

qg_status qg_floor_attributes(qg_floor *floor, const qg_tile_input *scene,
                              const qg_bake_config *config, qg_arena *arena, qg_error *err) {
    bool done = attributes_surfaces(floor, scene, arena);
    for (uint32_t i = 0; done && i < scene->prism_count; i++)
        done = attributes_prism(floor, scene, &scene->prisms[i], config->width, arena);
    if (done) return QG_OK;
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    return QG_FAIL(err, QG_ERR_LIMIT, "volumes: over %d different kinds of floor in one tile",
                   UINT16_MAX);
}
