/* attributes.c: gives each floor cell its attributes: an area type, flags, rules and a user id.
 * A cell first takes those of the face that it stands on. Then each volume that touches it is
 * applied, in the level's order. A tile has few distinct sets of attributes, so a cell stores
 * only an index. */
#include "baker/voxel/floor.h"
#include "base/error.h"

enum { POLYGON_RULES = QG_RULE_NOT_WALKABLE | QG_RULE_NO_TAKE_OFF | QG_RULE_NO_LANDING };

/* Returns the index of `attributes`, which is added if it is new. Returns QG_NONE if memory or
 * the 16-bit indices run out. */
static uint32_t attributes_index(qg_floor *floor, qg_attributes attributes, qg_arena *arena) {
    for (uint32_t i = floor->attribute_sets.count; i-- > 0;)
        if (qg_same_attributes(floor->attribute_sets.items[i], attributes)) return i;
    if (floor->attribute_sets.count > UINT16_MAX ||
        !QG_APPEND(arena, &floor->attribute_sets, attributes))
        return QG_NONE;
    return floor->attribute_sets.count - 1;
}

/* Applies a surface on top of some attributes. Flags and rules accumulate, while the area type
 * and the id are replaced. */
static qg_attributes with_surface(qg_attributes attributes, qg_surface surface, uint32_t user_id) {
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
        floor->cell_class[cell] = QG_UNWALKABLE;
}

static bool apply_surfaces(qg_floor *floor, const qg_tile_input *input, qg_arena *arena) {
    uint32_t index[1 << QG_SURFACE_BITS] = {0};
    for (uint32_t i = 0; i < input->surface_count; i++) {
        index[i] =
            attributes_index(floor, with_surface((qg_attributes){0}, input->surfaces[i], 0), arena);
        if (index[i] == QG_NONE) return false;
    }
    /* Every cell starts with index 0, so one walkable kind of floor leaves nothing to do. */
    if (floor->attribute_sets.count == 1 &&
        !(floor->attribute_sets.items[0].rules & QG_RULE_NOT_WALKABLE))
        return true;
    for (uint32_t s = 0; s < floor->spans->count; s++)
        if (floor->cell_class[s] == QG_KEPT)
            set_attributes(floor, s, index[floor->spans->floor[s] & ((1 << QG_SURFACE_BITS) - 1)]);
    return true;
}

/* Applies a volume to each floor cell that it touches in plan view and whose ground is between
 * its bottom and its top. */
static bool apply_volume(qg_floor *floor, const qg_tile_input *input, const qg_prism *prism,
                         int32_t width, qg_arena *arena) {
    const int32_t x0 = qg_max((prism->low.x >> QG_SUBCELL_BITS) - input->x, 0);
    const int32_t z0 = qg_max((prism->low.z >> QG_SUBCELL_BITS) - input->z, 0);
    const int32_t x1 = qg_min(((prism->high.x - 1) >> QG_SUBCELL_BITS) - input->x, width - 1);
    const int32_t z1 = qg_min(((prism->high.z - 1) >> QG_SUBCELL_BITS) - input->z, width - 1);
    /* Adjacent cells mostly have the same attributes, so the last look-up is remembered. */
    uint32_t was = QG_NONE, becomes = QG_NONE;
    for (int32_t z = z0; z <= z1; z++)
        for (int32_t x = x0; x <= x1; x++) {
            if (!qg_prism_touches(prism, input->x + x, input->z + z)) continue;
            const uint32_t *first = floor->spans->first + (z * width + x);
            for (uint32_t s = first[0]; s < first[1]; s++) {
                if (floor->cell_class[s] != QG_KEPT || floor->ground[s] < prism->low.y ||
                    floor->ground[s] > prism->high.y)
                    continue;
                if (floor->attributes[s] != was) {
                    was = floor->attributes[s];
                    becomes = attributes_index(floor,
                                               with_surface(floor->attribute_sets.items[was],
                                                            prism->surface, prism->user_id),
                                               arena);
                }
                if (becomes == QG_NONE) return false;
                set_attributes(floor, s, becomes);
            }
        }
    return true;
}

qg_status qg_floor_assign_attributes(qg_floor *floor, const qg_tile_input *input,
                                     const qg_bake_config *config, qg_arena *arena, qg_error *err) {
    bool done = apply_surfaces(floor, input, arena);
    for (uint32_t i = 0; done && i < input->prism_count; i++)
        done = apply_volume(floor, input, &input->prisms[i], config->width, arena);
    if (done) return QG_OK;
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    return QG_FAIL(err, QG_ERR_LIMIT, "volumes: over %d different kinds of floor in one tile",
                   UINT16_MAX);
}
