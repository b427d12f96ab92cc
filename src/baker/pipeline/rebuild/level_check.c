/* level_check.c: refuses a change whose level differs from the world outside the change's boxes.
 * Whole tiles are made again from that level. One that holds only the changed piece would therefore
 * delete the floor around it, and a box that is too small would make two tiles disagree about their
 * seam. Kept spans and volumes are compared exactly. A mesh that keeps no spans has only its
 * polygons to compare, and those are sampled. */
#include "baker/pipeline/rebuild/dirty_set.h"
#include "base/error.h"
#include "base/hash.h"
#include "runtime/mesh/surface.h"
#include "runtime/mesh/tile_compare.h"

/* Floor is sampled this many cells apart, which is less than the gap that a wall leaves in it. */
enum { SAMPLE_SPACING = 3 };

static bool is_near_any(qg_bounds_list rectangles, int32_t x, int32_t z, int32_t distance) {
    for (uint32_t i = 0; i < rectangles.count; i++)
        if (qg_bounds_meet(rectangles.items[i], qg_bounds_around(x, z, distance))) return true;
    return false;
}

static qg_status refuse(const qg_dirty_set *set, const char *what, int32_t x, int32_t z,
                        qg_worker *w) {
    const double cell = set->baker->config.scale.cell;
    return QG_FAIL(&w->error, QG_ERR_INPUT,
                   "the level differs from the world at x = %.2f, z = %.2f, which is in no box, in "
                   "its %s; the boxes must hold all that has changed, and the level all that "
                   "touches their qg_rebuild_extent()",
                   (x + 0.5) * cell, (z + 0.5) * cell, what);
}

/* Hashes, in order, what the volumes that touch a cell do there. */
static uint64_t hash_volumes_at(const qg_tile_input *input, int32_t x, int32_t z) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < input->prism_count; i++) {
        const qg_prism *p = &input->prisms[i];
        if (!qg_prism_touches(p, x, z)) continue;
        hash = qg_hash_add(hash, qg_key(qg_surface_key(p->surface), p->user_id));
        hash = qg_hash_add(hash, qg_key((uint32_t)p->low.y, (uint32_t)p->high.y)) + 1;
    }
    return hash;
}

qg_status qg_check_volumes(const qg_dirty_set *set, const qg_tile_input *before,
                           const qg_tile_input *now, qg_worker *w) {
    if (qg_same_volumes((qg_prisms){before->prisms, before->prism_count},
                        (qg_prisms){now->prisms, now->prism_count}))
        return QG_OK;
    const int32_t width = set->baker->config.width;
    for (int32_t z = now->z; z < now->z + width; z++)
        for (int32_t x = now->x; x < now->x + width; x++)
            if (hash_volumes_at(before, x, z) != hash_volumes_at(now, x, z) &&
                !is_near_any(set->request->boxes, x, z, 0))
                return refuse(set, "volumes", x, z, w);
    return QG_OK;
}

static uint32_t span_count(const qg_spans *spans, uint32_t column) {
    return spans->first ? spans->first[column + 1] - spans->first[column] : 0;
}

static bool is_same_solid(const qg_spans *a, const qg_spans *b, uint32_t column) {
    const uint32_t count = span_count(a, column);
    if (count != span_count(b, column)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t s = a->first[column] + i, t = b->first[column] + i;
        if (a->low[s] != b->low[t] || a->high[s] != b->high[t]) return false;
    }
    return true;
}

/* Returns the surface of a span's floor by its contents, since two levels may number their surfaces
 * differently. A span with no floor gives a value that no surface has. */
static uint64_t surface_of(const qg_base_geometry *base, uint32_t span) {
    const int32_t floor = base->spans.floor[span];
    if (floor == QG_NO_FLOOR) return UINT64_MAX;
    return qg_surface_key(base->tile_input.surfaces[floor & ((1 << QG_SURFACE_BITS) - 1)]);
}

/* Compares the floors of a column that has the same solid in both. Release 1.0 had another rule for
 * which faces are floor, so with its spans only the floors that both have are compared. */
static bool is_same_surface(const qg_dirty_set *set, const qg_base_geometry *a,
                            const qg_base_geometry *b, uint32_t column) {
    for (uint32_t i = 0; i < span_count(&a->spans, column); i++) {
        const uint64_t one = surface_of(a, a->spans.first[column] + i),
                       two = surface_of(b, b->spans.first[column] + i);
        if (one != two &&
            (set->request->baked->is_complete || (one != UINT64_MAX && two != UINT64_MAX)))
            return false;
    }
    return true;
}

qg_status qg_check_spans(const qg_dirty_set *set, const qg_base_geometry *kept,
                         const qg_base_geometry *now, qg_worker *w) {
    const int32_t width = set->baker->config.width;
    for (uint32_t c = 0; c < qg_count_columns(width); c++) {
        const int32_t x = now->tile_input.x + (int32_t)c % width,
                      z = now->tile_input.z + (int32_t)c / width;
        const bool has_same_solid = is_same_solid(&kept->spans, &now->spans, c);
        if (has_same_solid && is_same_surface(set, kept, now, c) &&
            is_same_solid(&kept->unclimbable, &now->unclimbable, c))
            continue;
        if (!is_near_any(set->request->boxes, x, z, 0))
            return refuse(set, has_same_solid ? "surfaces" : "geometry", x, z, w);
    }
    return QG_OK;
}

/* Returns true if a map has floor with these attributes at `p`, give or take half the body's
 * height. */
static bool has_floor(const qg_map *map, qg_point p, qg_attributes attributes) {
    qg_point at;
    const uint32_t id = qg_surface_nearest(map, p, QG_SUBCELL,
                                           (double)map->settings.height / map->scale.cell / 2, &at);
    if (id == QG_NONE) return false;
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_attributes found = qg_tile_attributes(instance->tile, id - instance->first_id);
    return found.area == attributes.area && found.flags == attributes.flags &&
           found.user_id == attributes.user_id;
}

/* Returns true if a map has such floor at every cell within `distance` of `p`. */
static bool is_deep_in_floor(const qg_map *map, qg_point p, qg_attributes attributes,
                             int32_t distance) {
    for (int32_t z = -distance; z <= distance; z++)
        for (int32_t x = -distance; x <= distance; x++)
            if (!has_floor(map, (qg_point){p.x + x, p.y, p.z + z}, attributes)) return false;
    return true;
}

/* Checks that the floor of the one tile in `map` is in `other` too. A change can alter how a whole
 * outline is simplified, so floor that is within the deviation of an outline proves nothing. */
static qg_status check_floor_is_in(const qg_dirty_set *set, const qg_map *map, const qg_map *other,
                                   qg_worker *w) {
    if (map->instance_count == 0) return QG_OK;
    const qg_tile *tile = map->instances->tile;
    const int32_t slack = qg_round_down((double)map->settings.max_deviation) + 2,
                  reach = set->baker->config.margin + 1;
    for (uint32_t polygon = 0; polygon < tile->polygon_count; polygon++) {
        const uint32_t id = map->instances->first_id + polygon;
        const qg_bounds box = qg_polygon_bounds(tile, polygon);
        for (int32_t z = box.low_z + 1; z < box.high_z; z += SAMPLE_SPACING)
            for (int32_t x = box.low_x + 1; x < box.high_x; x += SAMPLE_SPACING) {
                qg_point p = {x + 0.5, 0, z + 0.5};
                if (qg_surface_clip(map, id, p, p).high <= 0 ||
                    is_near_any(set->request->boxes, x, z, reach) ||
                    is_near_any(set->request->footprints, x, z, reach))
                    continue;
                p.y = qg_surface_height(map, id, p);
                if (!has_floor(other, p, qg_tile_attributes(tile, polygon)) &&
                    is_deep_in_floor(map, p, qg_tile_attributes(tile, polygon), slack))
                    return refuse(set, "floor", x, z, w);
            }
    }
    return QG_OK;
}

qg_status qg_check_floor(const qg_dirty_set *set, const qg_dirty_tile *dirty, qg_tile *made,
                         qg_worker *w) {
    qg_tile *old = dirty->before.tile;
    if (old && qg_same_polygons(old, made)) return QG_OK;
    qg_map before, after;
    if (!qg_map_build(&before, &set->baker->settings, &old, old != NULL, &w->arena) ||
        !qg_map_build(&after, &set->baker->settings, &made, 1, &w->arena))
        return QG_OUT_OF_MEMORY(&w->error);
    const qg_status status = check_floor_is_in(set, &before, &after, w);
    /* This baker finds floor that release 1.0 did not, so new floor proves nothing against that. */
    return status == QG_OK && set->request->baked->is_complete
               ? check_floor_is_in(set, &after, &before, w)
               : status;
}
