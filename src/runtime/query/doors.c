/* doors.c: tests the tracks of a link against shut doors (doors.h).
 *
 * A body touches a door when its feet are in the door grown by the body: by the radius sideways,
 * and by the height downward (a Minkowski sum). That is again convex, so it is the intersection of
 * a few half-spaces. Across the link's width, each segment of the track sweeps a quadrilateral.
 * Clipping that to the half-spaces (Sutherland and Hodgman 1974) leaves the points that touch, and
 * the least and greatest `across` among them bound the part of the width that the door closes.
 *
 *       to    +-------+-------------+
 *             |#######|             |       seen from above
 *           [==door=] |    open     |
 *             |#######|             |
 *       from  +-------+-------------+
 *             0                     1  across                                                  */
#include "runtime/query/doors.h"

#include "base/hash.h"
#include "runtime/format/format.h"
#include "runtime/mesh/surface.h"
#include "runtime/moves/traversal.h"

#define GRAZE 0.02     /* cells by which a body may overlap a door, which is rounding error */
#define MAX_TWIST 0.25 /* cells; see close_segment() */

enum { MAX_STRIPS = 64, MAX_VERTICES = 2 * QG_MAX_DOOR_CORNERS + 8 };

/* A door, or a polygon that stands in for one, in cells. */
typedef struct prism {
    qg_point corners[QG_MAX_DOOR_CORNERS];
    uint32_t count;
    double bottom, top;
} prism;

typedef struct door_test {
    const qg_access *access;
    const qg_link *link;
    qg_move move;
    const qg_abilities *abilities;
    qg_range range;
    double radius, height; /* of the body, in cells */
    qg_point low, high;    /* in plan view, the box around all that the body passes through */
    uint32_t point_count;  /* of each track; 0 until they are needed */
    qg_point tracks[2][QG_MAX_TRACK_POINTS]; /* at the two ends of `range` */
    qg_open_parts open;
} door_test;

/* ---- Closing parts of the width ---- */

static double width_of(qg_range range) {
    return range.high - range.low;
}

static void keep_part(qg_open_parts *parts, qg_range part) {
    if (parts->count < QG_MAX_OPEN_PARTS) {
        parts->ranges[parts->count++] = part;
        return;
    }
    qg_range *narrowest = parts->ranges;
    for (uint32_t i = 1; i < parts->count; i++)
        if (width_of(parts->ranges[i]) < width_of(*narrowest)) narrowest = &parts->ranges[i];
    if (width_of(part) > width_of(*narrowest)) *narrowest = part;
}

static void close_part(qg_open_parts *open, qg_range closed) {
    const double sliver = 1e-6; /* what rounding may leave between two closed parts */
    qg_open_parts left = {0};
    for (uint32_t i = 0; i < open->count; i++) {
        const qg_range part = open->ranges[i];
        if (part.low < closed.low - sliver)
            keep_part(&left, (qg_range){part.low, qg_fmin(part.high, closed.low)});
        if (part.high > closed.high + sliver)
            keep_part(&left, (qg_range){qg_fmax(part.low, closed.high), part.high});
    }
    *open = left;
}

/* ---- Clipping ---- */

/* A flat convex piece of the surface that a link's tracks sweep. */
typedef struct patch {
    qg_point at[MAX_VERTICES];
    double across[MAX_VERTICES];
    uint32_t count;
} patch;

static double dot(qg_point a, qg_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* Keeps the points of a patch at which dot(normal, point) <= limit. */
static void clip_patch(patch *p, qg_point normal, double limit) {
    patch kept;
    kept.count = 0;
    for (uint32_t k = 0, before = p->count - 1; k < p->count && kept.count + 2 <= MAX_VERTICES;
         before = k++) {
        const double was = dot(normal, p->at[before]) - limit, now = dot(normal, p->at[k]) - limit;
        if ((was > 0) != (now > 0)) {
            kept.at[kept.count] = qg_lerp(p->at[before], p->at[k], was / (was - now));
            kept.across[kept.count++] = qg_mix(p->across[before], p->across[k], was / (was - now));
        }
        if (now > 0) continue;
        kept.at[kept.count] = p->at[k];
        kept.across[kept.count++] = p->across[k];
    }
    for (p->count = 0; p->count < kept.count; p->count++) {
        p->at[p->count] = kept.at[p->count];
        p->across[p->count] = kept.across[p->count];
    }
}

/* Returns a level unit vector, or zero if (x, z) has no length. */
static qg_point unit_vector(double x, double z) {
    const double length = sqrt(x * x + z * z);
    return length > 0 ? (qg_point){x / length, 0, z / length} : (qg_point){0, 0, 0};
}

static qg_point outward_normal(const prism *door, uint32_t edge) {
    const qg_point a = door->corners[edge], b = door->corners[(edge + 1) % door->count];
    return unit_vector(a.z - b.z, b.x - a.x);
}

/* Clips a patch to the door as grown by the body. Each side moves out by `radius`, and each corner
 * is cut off at that distance too, which comes close to rounding it. */
static void clip_to_door(patch *p, const prism *door, double radius, double height) {
    clip_patch(p, (qg_point){0, 1, 0}, door->top - GRAZE);
    clip_patch(p, (qg_point){0, -1, 0}, height - door->bottom);
    qg_point before = outward_normal(door, door->count - 1);
    for (uint32_t k = 0; k < door->count && p->count > 0; k++) {
        const qg_point side = outward_normal(door, k);
        const qg_point bevel = unit_vector(before.x + side.x, before.z + side.z);
        clip_patch(p, side, dot(side, door->corners[k]) + radius);
        clip_patch(p, bevel, dot(bevel, door->corners[k]) + radius);
        before = side;
    }
}

/* Closes the part of the width on which the segment that ends at point `i` of the track touches a
 * door. The clipping is exact for a parallelogram. Any other quadrilateral is cut into strips that
 * are nearly parallelograms, and the door grows by the error that is left. */
static void close_segment(door_test *t, const prism *door, uint32_t i) {
    const qg_point a0 = t->tracks[0][i - 1], b0 = t->tracks[0][i];
    const qg_point a1 = t->tracks[1][i - 1], b1 = t->tracks[1][i];
    const double twist = qg_distance((qg_point){b0.x - a0.x, b0.y - a0.y, b0.z - a0.z},
                                     (qg_point){b1.x - a1.x, b1.y - a1.y, b1.z - a1.z});
    const int32_t strips = qg_round_up(qg_clamp(twist / MAX_TWIST, 1, MAX_STRIPS));
    for (int32_t s = 0; s < strips; s++) {
        const double sides[2] = {(double)s / strips, (s + 1.0) / strips};
        patch p;
        for (p.count = 0; p.count < 4; p.count++) {
            const double side = sides[p.count / 2];
            const bool at_end = p.count == 1 || p.count == 2;
            p.at[p.count] = at_end ? qg_lerp(b0, b1, side) : qg_lerp(a0, a1, side);
            p.across[p.count] = qg_mix(t->range.low, t->range.high, side);
        }
        clip_to_door(&p, door, t->radius + twist / strips / 4, t->height);
        qg_range closed = {HUGE_VAL, -HUGE_VAL};
        for (uint32_t k = 0; k < p.count; k++)
            closed =
                (qg_range){qg_fmin(closed.low, p.across[k]), qg_fmax(closed.high, p.across[k])};
        if (p.count > 0) close_part(&t->open, closed);
    }
}

/* ---- Finding the doors ---- */

static void add_to_box(door_test *t, qg_point p) {
    t->low = (qg_point){qg_fmin(t->low.x, p.x - t->radius), -HUGE_VAL,
                        qg_fmin(t->low.z, p.z - t->radius)};
    t->high = (qg_point){qg_fmax(t->high.x, p.x + t->radius), HUGE_VAL,
                         qg_fmax(t->high.z, p.z + t->radius)};
}

static void build_tracks(door_test *t) {
    const qg_scale scale = t->access->map->scale;
    for (int side = 0; side < 2; side++) {
        qg_crossing crossing;
        qg_link_cross(t->link, t->move, side ? t->range.high : t->range.low, scale, t->abilities,
                      &crossing);
        t->point_count = crossing.point_count;
        for (uint32_t i = 0; i < crossing.point_count; i++)
            t->tracks[side][i] = qg_point_from_metres(scale, crossing.points[i]);
    }
}

/* Finds the box. A track that a bake found lies between its ends in plan view, so most links are
 * never built. */
static void find_box(door_test *t) {
    const qg_scale scale = t->access->map->scale;
    t->low = (qg_point){HUGE_VAL, 0, HUGE_VAL};
    t->high = (qg_point){-HUGE_VAL, 0, -HUGE_VAL};
    if (!qg_link_was_found(t->link)) build_tracks(t);
    for (int side = 0; side < 2; side++) {
        add_to_box(t, qg_link_end(t->link->from, scale, side ? t->range.high : t->range.low));
        add_to_box(t, qg_link_end(t->link->to, scale, side ? t->range.high : t->range.low));
        for (uint32_t i = 0; i < t->point_count; i++) add_to_box(t, t->tracks[side][i]);
    }
}

static qg_bounds tiles_under_box(const door_test *t) {
    return (qg_bounds){
        qg_round_down(t->low.x / QG_TILE_CELLS), qg_round_down(t->low.z / QG_TILE_CELLS),
        qg_round_down(t->high.x / QG_TILE_CELLS), qg_round_down(t->high.z / QG_TILE_CELLS)};
}

static void test_prism(door_test *t, const prism *door) {
    if (t->point_count == 0) build_tracks(t);
    for (uint32_t i = 1; i < t->point_count && t->open.count > 0; i++) close_segment(t, door, i);
}

static void test_door(door_test *t, const qg_door *door, const qg_fixed *corners) {
    if (!qg_is_shut(t->access, door->user_id, door->flags)) return;
    const qg_scale scale = t->access->map->scale;
    prism shape = {.count = door->corner_count,
                   .bottom = door->low.y * scale.height_unit,
                   .top = door->high.y * scale.height_unit};
    for (uint32_t k = 0; k < door->corner_count; k++)
        shape.corners[k] = qg_point_from_fixed(scale, corners[k]);
    test_prism(t, &shape);
}

static void test_doors(door_test *t, const qg_doors *doors) {
    for (uint32_t i = 0; i < doors->shapes.count; i++) {
        const qg_door *door = &doors->shapes.items[i];
        if (door->low.x * QG_SUBCELL <= t->high.x && door->high.x * QG_SUBCELL >= t->low.x &&
            door->low.z * QG_SUBCELL <= t->high.z && door->high.z * QG_SUBCELL >= t->low.z)
            test_door(t, door, doors->corners.items + door->first_corner);
    }
}

/* Tests the doors of the whole level. If a rebuild has changed them, the world has its own list,
 * which is kept encoded. */
static void test_level(door_test *t) {
    const qg_snapshot *world = t->access->world;
    const qg_bytes changed = qg_find_section(world->optional_sections, QG_DOOR_SECTION);
    if (!changed.bytes) {
        test_doors(t, &world->mesh->doors);
        return;
    }
    qg_byte_reader in = qg_byte_reader_of(changed);
    qg_door door;
    qg_fixed corners[QG_MAX_DOOR_CORNERS];
    for (uint32_t left = qg_get_varint(&in, UINT32_MAX);
         left > 0 && qg_get_door(&in, &door, corners); left--)
        test_door(t, &door, corners);
}

/* Tests the doors of each tile under the box. Where there is no tile, because the land is empty or
 * is not loaded, the list of the whole level serves. */
static void test_tiles(door_test *t) {
    const qg_map *map = t->access->map;
    const qg_bounds tiles = tiles_under_box(t);
    uint64_t found = 0;
    if (qg_bounds_size(tiles) > map->instance_count) {
        /* A very long link covers more positions than there are tiles, so go by the tiles. */
        for (const qg_tile_instance *i = qg_next_instance(map, NULL); i;
             i = qg_next_instance(map, i))
            test_doors(t, i->tile->doors);
    } else {
        for (int32_t z = tiles.low_z; z <= tiles.high_z; z++)
            for (int32_t x = tiles.low_x; x <= tiles.high_x; x++) {
                const qg_tile_instance *instance = qg_map_instance_at(map, x, z);
                if (instance) test_doors(t, instance->tile->doors);
                found += instance != NULL;
            }
    }
    if (found < qg_bounds_size(tiles)) test_level(t);
}

/* A file of version 1 kept no doors, but only the polygons that they marked. Each of those stands
 * in for a door that is as high as the body. */
static void test_polygons(door_test *t) {
    const qg_map *map = t->access->map;
    for (qg_box_iterator it = qg_box_iterator_start(map, t->low, t->high);
         qg_box_iterator_next(&it);) {
        const qg_attributes attributes = qg_attributes_of(map, it.id);
        if (!qg_is_shut(t->access, attributes.user_id, attributes.flags)) continue;
        const uint32_t index = it.id - it.instance->first_id;
        prism shape = {.bottom = it.instance->tile->low[index] * map->scale.height_unit,
                       .top = it.instance->tile->high[index] * map->scale.height_unit + t->height};
        shape.count = qg_surface_corners(map, it.id, shape.corners);
        test_prism(t, &shape);
    }
}

static bool has_track(const qg_link *link, qg_move move) {
    return move != QG_MOVE_TELEPORT || qg_link_was_found(link);
}

/* `graze` is how far the body may overlap a door sideways, in cells. */
static qg_open_parts find_open_parts(const qg_access *access, const qg_link *link, qg_move move,
                                     const qg_abilities *abilities, qg_range range, double graze) {
    const qg_open_parts whole = {1, {range}};
    if (!qg_may_shut_doors(access) || !has_track(link, move)) return whole;
    const qg_map *map = access->map;
    door_test t;
    t.access = access;
    t.link = link;
    t.move = move;
    t.abilities = abilities;
    t.range = range;
    t.radius = qg_fmax((double)map->settings.radius / map->scale.cell - graze, 0);
    t.height = (double)map->settings.height / map->scale.cell - graze;
    t.point_count = 0; /* The tracks are large and seldom needed, so they are not cleared. */
    t.open = whole;
    find_box(&t);
    test_tiles(&t);
    if (!access->world->mesh->knows_doors) test_polygons(&t);
    return t.open;
}

qg_open_parts qg_parts_clear_of_doors(const qg_access *access, const qg_link *link, qg_move move,
                                      const qg_abilities *abilities, qg_range range) {
    return find_open_parts(access, link, move, abilities, range, GRAZE);
}

bool qg_crossing_is_clear_of_doors(const qg_access *access, const qg_link *link, qg_move move,
                                   double across) {
    if (!qg_may_shut_doors(access)) return true;
    /* Of the abilities, only the jump height chooses between a link's shapes of track. */
    qg_settings body = access->map->settings;
    body.jump_height = access->jump_height;
    const qg_abilities abilities = qg_abilities_of(&body);
    /* A path may cross at the very end of an open part, so this test is the more lenient. */
    return find_open_parts(access, link, move, &abilities, (qg_range){across, across}, 8 * GRAZE)
               .count > 0;
}

bool qg_line_is_clear_of_doors(const qg_access *access, qg_point from, qg_point to) {
    if (!qg_may_shut_doors(access)) return true;
    door_test t = {.access = access,
                   .low = from,
                   .high = from,
                   .point_count = 2,
                   .tracks = {{from, to}, {from, to}},
                   .open = {.count = 1}};
    add_to_box(&t, to);
    test_tiles(&t);
    if (!access->world->mesh->knows_doors) test_polygons(&t);
    return t.open.count > 0;
}

/* ---- What the answers depend on ---- */

qg_bounds qg_tiles_near_link(const qg_access *access, const qg_link *link) {
    if (!has_track(link, link->kind)) return QG_NO_BOUNDS;
    door_test t;
    t.access = access;
    t.link = link;
    t.move = link->kind;
    t.abilities = &access->world->abilities;
    t.range = (qg_range){0, 1};
    t.radius = (double)access->map->settings.radius / access->map->scale.cell + 1;
    t.point_count = 0;
    find_box(&t);
    return tiles_under_box(&t);
}

static uint64_t hash_fixed(uint64_t hash, qg_fixed p) {
    return qg_hash_add(qg_hash_add(hash, qg_key((uint32_t)p.x, (uint32_t)p.z)), (uint32_t)p.y);
}

/* Returns the hash of a door that is shut and comes near some tiles, and 0 for any other. */
static uint64_t hash_door(const qg_access *access, const qg_door *door, const qg_fixed *corners,
                          qg_bounds tiles, uint64_t seed) {
    if (!qg_bounds_meet(tiles, qg_tiles_under((qg_fixed[2]){door->low, door->high})) ||
        !qg_is_shut(access, door->user_id, door->flags))
        return 0;
    uint64_t hash = hash_fixed(hash_fixed(seed, door->low), door->high);
    for (uint32_t k = 0; k < door->corner_count; k++) hash = hash_fixed(hash, corners[k]);
    return hash;
}

static uint64_t hash_doors(const qg_access *access, const qg_doors *doors, qg_bounds tiles,
                           uint64_t seed) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < doors->shapes.count; i++) {
        const qg_door *door = &doors->shapes.items[i];
        sum += hash_door(access, door, doors->corners.items + door->first_corner, tiles, seed);
    }
    return sum;
}

/* Does the same for the doors that test_level() tests. */
static uint64_t hash_level(const qg_access *access, qg_bounds tiles, uint64_t seed) {
    const qg_bytes changed = qg_find_section(access->world->optional_sections, QG_DOOR_SECTION);
    if (!changed.bytes) return hash_doors(access, &access->world->mesh->doors, tiles, seed);
    uint64_t sum = 0;
    qg_byte_reader in = qg_byte_reader_of(changed);
    qg_door door;
    qg_fixed corners[QG_MAX_DOOR_CORNERS];
    for (uint32_t left = qg_get_varint(&in, UINT32_MAX);
         left > 0 && qg_get_door(&in, &door, corners); left--)
        sum += hash_door(access, &door, corners, tiles, seed);
    return sum;
}

static uint64_t hash_shut_polygons(const qg_access *access, const qg_tile_instance *instance) {
    const qg_tile *tile = instance->tile;
    /* A polygon's handle names its shape within one world, and the mesh's own in all of them. */
    const uint32_t world = instance->created_revision ? qg_cache_owner(access->world->owner) : 0;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < tile->polygon_count; i++)
        if (qg_is_shut(access, qg_tile_attributes(tile, i).user_id,
                       qg_tile_attributes(tile, i).flags))
            sum += qg_hash_add(qg_hash_add(0, world),
                               qg_polygon_handle(access->map, instance->first_id + i));
    return sum;
}

uint64_t qg_hash_shut_doors(const qg_access *access, qg_bounds tiles) {
    const qg_mesh *mesh = access->world->mesh;
    const bool has_none =
        mesh->knows_doors && mesh->doors.shapes.count == 0 && access->world->swap_count == 0;
    if (!qg_may_shut_doors(access) || has_none) return 0;
    uint64_t sum = 0, gaps = 0;
    for (int32_t z = tiles.low_z; z <= tiles.high_z; z++)
        for (int32_t x = tiles.low_x; x <= tiles.high_x; x++) {
            const qg_tile_instance *instance = qg_map_instance_at(access->map, x, z);
            if (!instance) gaps = qg_hash_add(gaps, qg_address_of(x, z));
            if (instance)
                sum += hash_doors(access, instance->tile->doors, tiles, qg_address_of(x, z));
            if (instance && !mesh->knows_doors) sum += hash_shut_polygons(access, instance);
        }
    return gaps == 0 ? sum : sum + hash_level(access, tiles, gaps);
}
