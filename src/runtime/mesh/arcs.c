/* arcs.c: connects links to polygons. A link stores its ends as positions, so it does not depend on
 * the tiles under them until they are in one map. Each end is then split among the polygons that it
 * lies on, and each overlap of a take-off part with a landing part becomes an arc:
 *
 *     from   |---- A ----|-------- B --------|
 *     to     |------- C -------|----- D -----|
 *     arcs      A to C    B to C    B to D                                                    */
#include "runtime/mesh/arcs.h"

#include "base/sort.h"
#include "runtime/mesh/surface.h"

#define MIN_OVERLAP 1e-5 /* of a link's width; a smaller overlap only touches a corner */

/* Lists the polygons that one end of a link lies on, each with its part of the link's width. */
static void split_end(qg_arc_builder *builder, const qg_fixed end[2], qg_end_part_list *out) {
    const qg_map *map = builder->map;
    const qg_point a = qg_link_end(end, map->scale, 0), b = qg_link_end(end, map->scale, 1);
    /* Floors that overlap are at least a character's height apart, so a tolerance of about half
     * of that selects one of them. */
    const double height_tolerance =
        (double)(map->settings.height + map->settings.step) / 2 / map->scale.cell;
    const qg_point low = {qg_fmin(a.x, b.x), qg_fmin(a.y, b.y) - height_tolerance,
                          qg_fmin(a.z, b.z)};
    const qg_point high = {qg_fmax(a.x, b.x), qg_fmax(a.y, b.y) + height_tolerance,
                           qg_fmax(a.z, b.z)};
    out->count = 0;
    for (qg_box_iterator walk = qg_box_iterator_start(map, low, high);
         qg_box_iterator_next(&walk);) {
        /* Clip the end to the polygon in plan view, and then compare heights at the middle. */
        const qg_range range = qg_surface_clip(map, walk.id, a, b);
        if (range.high - range.low < MIN_OVERLAP) continue;
        const qg_point middle = qg_lerp(a, b, (range.low + range.high) / 2);
        if (fabs(qg_surface_height(map, walk.id, middle) - middle.y) <= height_tolerance)
            (void)QG_APPEND(builder->scratch, out, (qg_end_part){walk.id, range});
    }
}

bool qg_build_link_arcs(qg_arc_builder *builder, const qg_link *link, uint32_t owner) {
    const uint32_t before = builder->arcs.count;
    split_end(builder, link->from, &builder->from);
    if (builder->from.count == 0) return false;
    split_end(builder, link->to, &builder->to);
    /* Both ends are measured by the same fraction of the width, so their parts can be
     * intersected. */
    for (uint32_t f = 0; f < builder->from.count; f++)
        for (uint32_t t = 0; t < builder->to.count; t++) {
            const qg_end_part from = builder->from.items[f], to = builder->to.items[t];
            const qg_range both = qg_range_overlap(from.range, to.range);
            if (both.high - both.low < MIN_OVERLAP) continue;
            (void)QG_APPEND(builder->scratch, &builder->sources,
                            qg_key(from.id, builder->arcs.count));
            /* GCC 12's vectorizer drops the rounding of a pair of doubles that is widened again. */
            const volatile float low = (float)both.low, high = (float)both.high;
            qg_arc arc = {.link = link, .owner = owner, .to = to.id, .low = low, .high = high};
            arc.link_bounds =
                qg_link_bounds_of(link, (qg_range){arc.low, arc.high},
                                  qg_instance_of(builder->map, from.id)->tile, builder->map->scale);
            (void)QG_APPEND(builder->scratch, &builder->arcs, arc);
        }
    return builder->arcs.count > before;
}

/* Builds the arcs of an array of links. Returns a flag for each that says whether it has any. */
static uint8_t *build_arcs_of_links(qg_arc_builder *builder, const qg_link *links, uint32_t count,
                                    uint32_t owner, qg_arena *arena) {
    uint8_t *joined = QG_NEW(arena, uint8_t, count);
    for (uint32_t i = 0; joined && i < count; i++)
        joined[i] = qg_build_link_arcs(builder, &links[i], owner);
    return joined;
}

/* Copies to a tile instance the arcs that take off in its polygons. They start at `*next` in the
 * sorted sources, and `*next` is moved past them. Instances that have none share `zeros`. */
static bool assign_arcs(const qg_arc_builder *builder, qg_tile_instance *instance, uint32_t *next,
                        uint32_t *zeros, qg_arena *arena) {
    const uint32_t count = instance->tile->polygon_count, start = *next;
    const uint64_t *sources = builder->sources.items;
    const uint32_t end =
        qg_lower_bound(sources, builder->sources.count, qg_key(instance->first_id + count, 0));
    instance->first_arc = start == end ? zeros : QG_NEW(arena, uint32_t, count + 1);
    instance->arcs = QG_NEW(arena, qg_arc, end - start);
    if (arena->failed) return false;
    for (uint32_t p = 0; start < end && p <= count; p++) {
        instance->first_arc[p] = *next - start;
        for (; *next < end && qg_key_rank(sources[*next]) == instance->first_id + p; ++*next)
            instance->arcs[*next - start] = builder->arcs.items[qg_key_index(sources[*next])];
    }
    return true;
}

bool qg_map_join_links(qg_map *map, qg_arena *arena, qg_arena *scratch) {
    qg_arc_builder builder = {.map = map, .scratch = scratch};
    if (!QG_RESERVE(scratch, &builder.sources, map->instance_count + 1)) return false;
    /* Build the arcs of every tile's links, and then those of the hand-placed links. */
    for (uint32_t s = 0; s < map->instance_count; s++) {
        const qg_tile *tile = map->instances[s].tile;
        map->instances[s].joined = build_arcs_of_links(&builder, tile->links, tile->link_count,
                                                       map->instances[s].first_id, arena);
        map->link_reach = qg_max(map->link_reach, qg_reach_of_links(tile));
    }
    const uint8_t *joined =
        build_arcs_of_links(&builder, map->hand_links, map->hand_link_count, QG_NONE, scratch);
    qg_cow_transaction transaction = {.scratch = scratch, .mesh_arena = arena};
    if (joined) map->hand_link_joined = qg_cow_copy(&transaction, joined, map->hand_link_count);
    /* An arc belongs to the tile in which it takes off, which may not be the tile that stores
     * its link. So sort the arcs by take-off polygon, and distribute them. */
    if (arena->failed || scratch->failed ||
        !qg_sort(builder.sources.items, builder.sources.count, scratch))
        return false;
    uint32_t next = 0, most = 0;
    for (uint32_t s = 0; s < map->instance_count; s++)
        if (map->instances[s].tile->polygon_count > most)
            most = map->instances[s].tile->polygon_count;
    uint32_t *zeros = QG_ZEROS(arena, uint32_t, most + 1);
    for (uint32_t s = 0; s < map->instance_count; s++)
        if (!assign_arcs(&builder, &map->instances[s], &next, zeros, arena)) return false;
    return zeros != NULL;
}

enum { TILE_FIXED_BITS = QG_TILE_BITS + QG_SUBCELL_BITS };

qg_bounds qg_tiles_under(const qg_fixed end[2]) {
    /* An end that is exactly on a tile border may lie on either tile, hence the - 1. */
    return (qg_bounds){(qg_min(end[0].x, end[1].x) - 1) >> TILE_FIXED_BITS,
                       (qg_min(end[0].z, end[1].z) - 1) >> TILE_FIXED_BITS,
                       qg_max(end[0].x, end[1].x) >> TILE_FIXED_BITS,
                       qg_max(end[0].z, end[1].z) >> TILE_FIXED_BITS};
}

static int32_t tiles_apart(int32_t a, int32_t b) {
    return (int32_t)((a < b ? (int64_t)b - a : (int64_t)a - b) >> TILE_FIXED_BITS) + 1;
}

int32_t qg_reach_of_links(const qg_tile *tile) {
    int32_t reach = 0;
    for (uint32_t i = 0; i < tile->link_count; i++) {
        const qg_link *link = &tile->links[i];
        const qg_bounds b = qg_bounds_join(qg_tiles_under(link->from), qg_tiles_under(link->to));
        reach = qg_max(reach, qg_max(tile->x - b.low_x, b.high_x - tile->x));
        reach = qg_max(reach, qg_max(tile->z - b.low_z, b.high_z - tile->z));
        for (int side = 0; side < 2; side++) {
            reach = qg_max(reach, tiles_apart(link->from[side].x, link->to[side].x));
            reach = qg_max(reach, tiles_apart(link->from[side].z, link->to[side].z));
        }
    }
    return reach;
}
