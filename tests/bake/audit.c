/* audit.c: implements the checks of audit.h by brute force, one polygon at a time. */
#include "audit.h"

#include "baker/polygon/footprint.h"
#include "base/hash.h"
#include "base/sort.h"
#include "base/union_find.h"
#include "runtime/mesh/surface.h"
#include "stages/stages.h"

/* Returns the largest difference in height, in cells, that two surfaces may have where they meet
 * at an edge. Each may follow the cells on its own side. */
static double max_height_gap(const qg_map *map) {
    const qg_bake_config m = qg_bake_config_of(&map->settings, false);
    return (2 * m.max_rise + 2 * QG_HEIGHT_UNITS) * map->scale.height_unit;
}

static bool same_place(qg_point a, qg_point b) {
    return a.x == b.x && a.z == b.z;
}

static bool has_reverse_portal(const qg_map *map, const qg_tile_instance *instance, uint32_t id,
                               qg_portal out) {
    const qg_tile_instance *other = qg_instance_of(map, out.to);
    const uint32_t *first = other->first_portal + (out.to - other->first_id);
    for (const qg_portal *in = other->portals + first[0]; in < other->portals + first[1]; in++)
        if (in->to == id &&
            same_place(qg_tile_point(other->tile, in->ax, in->az),
                       qg_tile_point(instance->tile, out.bx, out.bz)) &&
            same_place(qg_tile_point(other->tile, in->bx, in->bz),
                       qg_tile_point(instance->tile, out.ax, out.az)))
            return true;
    return false;
}

/* Follows an edge from portal to portal: they must lead from its start to its end, with none over.
 */
static const char *edge_fault(const qg_map *map, const qg_tile_instance *instance, uint32_t p,
                              uint32_t corner) {
    const qg_tile *tile = instance->tile;
    const uint32_t edge = corner - tile->first_corner[p], next = qg_next_corner(tile, p, corner);
    const qg_portal *first = instance->portals + instance->first_portal[p];
    const qg_portal *end = instance->portals + instance->first_portal[p + 1];
    uint32_t left = 0;
    for (const qg_portal *portal = first; portal < end; portal++) left += portal->edge == edge;
    if (qg_across(tile, corner) == QG_OPEN_EDGE) return left ? "an open edge has a portal" : NULL;
    for (uint16_t x = tile->corner_x[corner], z = tile->corner_z[corner];
         x != tile->corner_x[next] || z != tile->corner_z[next]; left--) {
        const qg_portal *portal = first;
        while (portal < end && (portal->edge != edge || portal->ax != x || portal->az != z))
            portal++;
        if (portal == end || left == 0) return "part of an edge has no neighbour";
        if (!has_reverse_portal(map, instance, instance->first_id + p, *portal))
            return "a portal is not mutual";
        const qg_point middle =
            qg_lerp(qg_tile_point(tile, x, z), qg_tile_point(tile, portal->bx, portal->bz), 0.5);
        if (fabs(qg_surface_height(map, instance->first_id + p, middle) -
                 qg_surface_height(map, portal->to, middle)) > max_height_gap(map))
            return "a portal leads to another storey";
        x = portal->bx;
        z = portal->bz;
    }
    return left ? "an edge has two neighbours at a point" : NULL;
}

typedef struct shape {
    uint32_t count;
    qg_point corners[2 * QG_MAX_CORNERS + 2];
} shape;

static shape shape_of(const qg_map *map, uint32_t id) {
    shape s;
    s.count = qg_surface_corners(map, id, s.corners);
    return s;
}

static bool has_separating_edge(const shape *a, const shape *b) {
    for (uint32_t i = 0; i < a->count; i++) {
        uint32_t k = 0;
        while (k < b->count &&
               qg_signed_area2(a->corners[i], a->corners[(i + 1) % a->count], b->corners[k]) <= 0)
            k++;
        if (k == b->count) return true;
    }
    return false;
}

static shape left_part(const shape *whole, qg_point from, qg_point to) {
    shape part = {0};
    for (uint32_t i = 0; i < whole->count; i++) {
        const qg_point a = whole->corners[i], b = whole->corners[(i + 1) % whole->count];
        const double at_a = qg_signed_area2(from, to, a), at_b = qg_signed_area2(from, to, b);
        if (at_a >= 0) part.corners[part.count++] = a;
        if (at_a * at_b < 0) part.corners[part.count++] = qg_lerp(a, b, at_a / (at_a - at_b));
    }
    return part;
}

/* Corners are whole subcells, so whether two polygons overlap in plan view is exact. If they do,
 * sets
 * `*middle` to a point inside both. */
static bool overlap(const qg_map *map, uint32_t one, uint32_t two, qg_point *middle) {
    shape a = shape_of(map, one);
    const shape b = shape_of(map, two);
    if (has_separating_edge(&a, &b) || has_separating_edge(&b, &a)) return false;
    for (uint32_t i = 0; i < b.count; i++)
        a = left_part(&a, b.corners[i], b.corners[(i + 1) % b.count]);
    *middle = a.corners[0];
    for (uint32_t i = 1; i < a.count; i++) *middle = qg_lerp(*middle, a.corners[i], 1.0 / (i + 1));
    return true;
}

static uint32_t cell_under(stages *s, uint32_t polygon, qg_point p) {
    qg_footprint footing;
    if (!qg_footprint_find(&footing, &s->floor, &s->polygons.draft, polygon,
                           s->polygons.corner_cells, &s->arena))
        abort();
    return qg_footprint_at(&footing, qg_round_down(p.x) - s->tile_input.tile_x * QG_TILE_CELLS,
                           qg_round_down(p.z) - s->tile_input.tile_z * QG_TILE_CELLS);
}

/* On steep ground heights cannot tell storeys apart, so we bake the tile again and ask its floor.
 */
static bool overlaps_on_one_storey(const qg_map *map, const qg_tile_instance *instance,
                                   const qg_input *input) {
    stages s = {0};
    bool found = false;
    for (uint32_t p = 0; p < instance->tile->polygon_count && !found; p++)
        for (uint32_t other = 0; other < p && !found; other++) {
            qg_point at;
            if (!overlap(map, instance->first_id + p, instance->first_id + other, &at)) continue;
            if (!s.spans.first)
                stages_run_tile(&s, input, &map->settings, instance->tile->x, instance->tile->z);
            found = cell_under(&s, p, at) == cell_under(&s, other, at);
        }
    if (s.spans.first) stages_free(&s);
    return found;
}

/* A point on an edge is rounded to a subcell, which moves the edge by less than one. */
static const char *surface_fault(const qg_tile *tile, uint32_t p) {
    int64_t area2 = 0, slack = 0;
    for (uint32_t t = 0; t < qg_tile_triangle_count(tile, p); t++) {
        qg_fixed v[3];
        qg_tile_triangle(tile, p, t, v);
        if (qg_fixed_signed_area2(v[0], v[1], v[2]) < 0) return "a surface is folded";
        area2 += qg_fixed_signed_area2(v[0], v[1], v[2]);
    }
    for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
        const uint32_t next = qg_next_corner(tile, p, c);
        slack += qg_abs(tile->corner_x[c] - tile->corner_x[next]) +
                 qg_abs(tile->corner_z[c] - tile->corner_z[next]);
    }
    const int64_t missing = (int64_t)qg_tile_area2(tile, p) - area2;
    return fabs((double)missing) > 2.0 * (double)slack ? "a surface does not cover its polygon"
                                                       : NULL;
}

static const char *polygon_fault(const qg_map *map, const qg_tile_instance *instance, uint32_t p) {
    const qg_tile *tile = instance->tile;
    const char *fault = surface_fault(tile, p);
    for (uint32_t c = tile->first_corner[p]; !fault && c < tile->first_corner[p + 1]; c++)
        fault = edge_fault(map, instance, p, c);
    return fault;
}

const char *audit_mesh(const qg_mesh *mesh, const qg_input *input) {
    const qg_map *map = &mesh->map;
    for (const qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++) {
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++) {
            const char *fault = polygon_fault(map, instance, p);
            if (fault) return fault;
        }
        if (overlaps_on_one_storey(map, instance, input))
            return "two polygons overlap on one storey";
    }
    return NULL;
}

/* Pieces are numbered in the order of their regions, and islands in the order of their pieces. */
const char *audit_same_islands(const qg_mesh *a, const qg_mesh *b) {
    if (a->map.instance_count != b->map.instance_count) return "simplifying changed the tiles";
    for (uint32_t s = 0; s < a->map.instance_count; s++) {
        const qg_tile_instance *one = &a->map.instances[s], *two = &b->map.instances[s];
        const size_t pieces = one->tile->piece_count;
        if (pieces != two->tile->piece_count) return "simplifying changed a tile's pieces";
        if (memcmp(one->island, two->island, pieces * sizeof *one->island) != 0)
            return "simplifying changed what is connected";
        if (memcmp(one->mask, two->mask, pieces) != 0) return "simplifying changed what is sealed";
    }
    return NULL;
}

static bool is_beside_seam(int32_t cell) {
    return ((cell + 1) & (QG_TILE_CELLS - 1)) < 2;
}

/* Returns, by cell, whether it is kept and is not in a group of refined cells that touches a seam.
 */
static const bool *find_compared_cells(stages *s, qg_fixed shift) {
    const qg_floor *floor = &s->floor;
    bool *is_compared = QG_NEW(&s->arena, bool, s->spans.count);
    uint32_t *group = qg_union_find_make(&s->arena, s->spans.count);
    bool *touches_seam = QG_ZEROS(&s->arena, bool, s->spans.count);
    for (uint32_t i = 0; i < floor->refined.count; i++)
        for (int d = 0; d < 4; d++) {
            const uint32_t cell = floor->refined.items[i], next = qg_neighbour(floor, cell, d);
            if (qg_is_refined(floor, next) &&
                qg_masks_touch(qg_kept_mask(floor, cell), qg_kept_mask(floor, next), d))
                qg_union_find_merge(group, cell, next);
        }
    for (uint32_t i = 0; i < floor->refined.count; i++) {
        const uint32_t cell = floor->refined.items[i];
        const int32_t x = qg_cell_x(floor, cell), z = qg_cell_z(floor, cell);
        touches_seam[qg_union_find_root(group, cell)] |= is_beside_seam(x) || is_beside_seam(z) ||
                                                         is_beside_seam(x + shift.x) ||
                                                         is_beside_seam(z + shift.z);
    }
    for (uint32_t cell = 0; cell < s->spans.count; cell++)
        is_compared[cell] =
            s->regions.label[cell] != QG_NONE && !touches_seam[qg_union_find_root(group, cell)];
    return is_compared;
}

static uint64_t hash_cell(const stages *s, uint32_t cell, qg_fixed origin) {
    const int32_t x = s->tile_input.tile_x * QG_TILE_CELLS + qg_cell_x(&s->floor, cell) - origin.x,
                  z = s->tile_input.tile_z * QG_TILE_CELLS + qg_cell_z(&s->floor, cell) - origin.z;
    return qg_hash_add(qg_hash_add(0, qg_key((uint32_t)x, (uint32_t)z)),
                       qg_key((uint32_t)s->floor.ground[cell], qg_kept_mask(&s->floor, cell)));
}

audit_totals audit_floor(const qg_mesh *mesh, const qg_input *input, qg_fixed origin,
                         qg_fixed shift) {
    qg_footprint footprint;
    const qg_map *map = &mesh->map;
    audit_totals totals = {0};
    bool *is_counted = calloc(map->island_count + 1, sizeof *is_counted);
    for (const qg_tile_instance *at = map->instances; at < map->instances + map->instance_count;
         at++) {
        if (at->tile->polygon_count == 0) continue;
        stages s = {0};
        stages_run_tile(&s, input, &map->settings, at->tile->x, at->tile->z);
        const bool *is_compared = find_compared_cells(&s, shift);
        for (uint32_t cell = 0; cell < s.spans.count; cell++) {
            if (!is_compared[cell]) continue;
            totals.floor += hash_cell(&s, cell, origin);
            totals.refined += qg_is_refined(&s.floor, cell);
        }
        for (uint32_t p = 0; p < s.polygons.draft.polygon_count; p++) {
            bool *counted = &is_counted[qg_island_of(map, at->first_id + p)];
            if (!qg_footprint_find(&footprint, &s.floor, &s.polygons.draft, p,
                                   s.polygons.corner_cells, &s.arena))
                abort();
            for (int32_t z = footprint.top; z < footprint.end; z++)
                for (int32_t x = footprint.grid.first[z]; x <= footprint.grid.last[z] && !*counted;
                     x++) {
                    *counted = is_compared[qg_footprint_at(&footprint, x, z)];
                    totals.islands += *counted;
                }
        }
        stages_free(&s);
    }
    free(is_counted);
    return totals;
}
