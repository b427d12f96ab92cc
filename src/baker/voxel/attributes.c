/* attributes.c: gives each floor cell its attributes: an area type, flags, rules and a user id.
 * A cell first takes those of the face that it stands on. Then each volume that touches it is
 * applied, in the level's order. A tile has few distinct sets of attributes, so a cell stores
 * only an index.
 *
 * Last, each cell lists the doors that a body standing on it would touch (runtime/mesh/door.h). */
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
    /* One walkable kind of floor, with no volume on it, needs no array. */
    if (floor->attribute_sets.count == 1 && input->prism_count == 0 &&
        !(floor->attribute_sets.items[0].rules & QG_RULE_NOT_WALKABLE))
        return true;
    floor->attributes = QG_ZEROS(arena, uint16_t, floor->spans->count);
    if (!floor->attributes) return false;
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

/* ---- Doors ---- */

static bool is_door(const qg_prism *volume) {
    return volume->user_id != 0 || volume->surface.flags != 0;
}

bool qg_list_doors(const qg_prism *volumes, uint32_t count, qg_doors *doors, qg_arena *arena) {
    for (uint32_t i = 0; i < count; i++) {
        const qg_prism *v = &volumes[i];
        const qg_door door = {v->low, v->high, 0, v->corner_count, v->user_id, v->surface.flags};
        if (is_door(v) && !qg_doors_add(doors, door, v->corners, arena)) return false;
    }
    return true;
}

/* Returns the index of the attributes at index `was` with one more contact, or QG_NONE as
 * attributes_index() does. */
static uint32_t with_contact(qg_floor *floor, uint32_t was, qg_door_contact contact,
                             qg_arena *arena) {
    qg_attributes attributes = floor->attribute_sets.items[was];
    const qg_door_contact *all = floor->doors.contacts.items;
    /* Volumes with the same id and flags shut together, so one contact stands for all of them. */
    for (uint32_t c = attributes.contacts; c != 0; c = all[c - 1].next)
        if (all[c - 1].user_id == contact.user_id && all[c - 1].flags == contact.flags) return was;
    contact.next = attributes.contacts;
    uint32_t c = floor->doors.contacts.count;
    while (c > 0 && (all[c - 1].user_id != contact.user_id || all[c - 1].flags != contact.flags ||
                     all[c - 1].is_inside != contact.is_inside || all[c - 1].next != contact.next))
        c--;
    if (c == 0 && !QG_APPEND(arena, &floor->doors.contacts, contact)) return QG_NONE;
    attributes.contacts = c > 0 ? c : floor->doors.contacts.count;
    return attributes_index(floor, attributes, arena);
}

/* True if the centre of cell (x, z) is nearer than `reach` cells to a prism's outline. */
static bool is_near_outline(const qg_prism *prism, int32_t x, int32_t z, double reach) {
    const qg_point centre = {x + 0.5, 0, z + 0.5};
    const qg_scale plan = {1, 0};
    for (uint32_t k = 0, before = prism->corner_count - 1; k < prism->corner_count; before = k++) {
        const qg_point a = qg_point_from_fixed(plan, prism->corners[before]);
        const qg_point b = qg_point_from_fixed(plan, prism->corners[k]);
        if (qg_plan_distance2(centre, qg_lerp(a, b, qg_nearest_fraction(a, b, centre))) <
            reach * reach)
            return true;
    }
    return false;
}

/* Gives a contact to each cell on which a body would share some height with a door: to those that
 * the door touches in plan view if `is_inside`, and otherwise to those within the radius of it. */
static bool apply_door(qg_floor *floor, const qg_tile_input *input, const qg_prism *door,
                       bool is_inside, const qg_bake_config *config, qg_arena *arena) {
    const qg_door_contact contact = {door->user_id, door->surface.flags, is_inside, 0};
    const int32_t grow = qg_round_up(config->radius) + 1, last = config->width - 1;
    const int32_t x0 = qg_max((door->low.x >> QG_SUBCELL_BITS) - grow - input->x, 0);
    const int32_t z0 = qg_max((door->low.z >> QG_SUBCELL_BITS) - grow - input->z, 0);
    const int32_t x1 = qg_min((door->high.x >> QG_SUBCELL_BITS) + grow - input->x, last);
    const int32_t z1 = qg_min((door->high.z >> QG_SUBCELL_BITS) + grow - input->z, last);
    uint32_t was = QG_NONE, becomes = QG_NONE;
    for (int32_t z = z0; z <= z1; z++)
        for (int32_t x = x0; x <= x1; x++) {
            /* The half cell makes all of a cell that is left open keep the radius. */
            if (qg_prism_touches(door, input->x + x, input->z + z) != is_inside ||
                (!is_inside &&
                 !is_near_outline(door, input->x + x, input->z + z, config->radius + 0.5)))
                continue;
            const uint32_t *first = floor->spans->first + (z * config->width + x);
            for (uint32_t s = first[0]; s < first[1]; s++) {
                if (floor->cell_class[s] != QG_KEPT || floor->ground[s] > door->high.y ||
                    floor->ground[s] + config->height <= door->low.y)
                    continue;
                if (floor->attributes[s] != was) {
                    was = floor->attributes[s];
                    becomes = with_contact(floor, was, contact, arena);
                }
                if (becomes == QG_NONE) return false;
                set_attributes(floor, s, becomes);
            }
        }
    return true;
}

static bool apply_doors(qg_floor *floor, const qg_tile_input *input, const qg_bake_config *config,
                        qg_arena *arena) {
    /* Insides go first, so that a cell in one part of a lake is not also near the next part. */
    for (int is_inside = 1; is_inside >= 0; is_inside--)
        for (uint32_t i = 0; i < input->prism_count; i++)
            if (is_door(&input->prisms[i]) &&
                !apply_door(floor, input, &input->prisms[i], is_inside, config, arena))
                return false;
    return qg_list_doors(input->prisms, input->prism_count, &floor->doors, arena);
}

qg_status qg_floor_assign_attributes(qg_floor *floor, const qg_tile_input *input,
                                     const qg_bake_config *config, qg_arena *arena, qg_error *err) {
    bool done = apply_surfaces(floor, input, arena);
    for (uint32_t i = 0; done && i < input->prism_count; i++)
        done = apply_volume(floor, input, &input->prisms[i], config->width, arena);
    if (done && apply_doors(floor, input, config, arena)) return QG_OK;
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    return QG_FAIL(err, QG_ERR_LIMIT, "volumes: over %d different kinds of floor in one tile",
                   UINT16_MAX);
}
