/* polygon_shape.c: clips a polygon to a box one side at a time, and finds its walls as the gaps
 * that its passable portals leave along each edge. */
#include "runtime/query/polygon_shape.h"

#include "runtime/mesh/surface.h"

#define EPSILON 1e-7 /* cells: so that rounding cannot empty a box of no width */

/* Keeps the part where x * p.x + z * p.z is at most `limit` (Sutherland and Hodgman 1974). */
static void cut(qg_clipped_polygon *part, double x, double z, double limit) {
    const qg_clipped_polygon whole = *part;
    part->count = 0;
    for (uint32_t k = 0, before = whole.count - 1; k < whole.count; before = k++) {
        const qg_point a = whole.corners[before], b = whole.corners[k];
        const double out_a = x * a.x + z * a.z - limit, out_b = x * b.x + z * b.z - limit;
        if ((out_a < 0 && out_b > 0) || (out_a > 0 && out_b < 0))
            part->corners[part->count++] = qg_lerp(a, b, out_a / (out_a - out_b));
        if (out_b <= 0) part->corners[part->count++] = b;
    }
}

void qg_clip_polygon_to_box(qg_clipped_polygon *part, const qg_map *map, uint32_t id, qg_point low,
                            qg_point high) {
    part->count = qg_surface_corners(map, id, part->corners);
    cut(part, 1, 0, high.x + EPSILON);
    cut(part, -1, 0, EPSILON - low.x);
    cut(part, 0, 1, high.z + EPSILON);
    cut(part, 0, -1, EPSILON - low.z);
}

qg_wall_iterator qg_wall_iterator_start(const qg_access *access, uint32_t id) {
    const qg_tile_instance *instance = qg_instance_of(access->map, id);
    const uint32_t corner = instance->tile->first_corner[id - instance->first_id];
    return (qg_wall_iterator){.access = access,
                              .instance = instance,
                              .id = id,
                              .x = instance->tile->corner_x[corner],
                              .z = instance->tile->corner_z[corner]};
}

/* Returns the nearest passable portal between the iterator's position and (x, z), the end of its
 * edge, or NULL. An edge on the border of a tile can have several portals, in any order. */
static const qg_portal *next_opening(const qg_wall_iterator *walk, int x, int z) {
    const qg_tile_instance *instance = walk->instance;
    const qg_portal_span portals = qg_instance_portals(instance, walk->id);
    const qg_portal *nearest = NULL;
    int least = INT32_MAX;
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        const int ahead = (p->ax - walk->x) * (x - walk->x) + (p->az - walk->z) * (z - walk->z);
        if (p->edge != walk->edge || ahead < 0 || ahead >= least ||
            !qg_may_step(walk->access, walk->id, p->to))
            continue;
        least = ahead;
        nearest = p;
    }
    return nearest;
}

bool qg_wall_iterator_next(qg_wall_iterator *walk) {
    const qg_tile *tile = walk->instance->tile;
    const uint32_t index = walk->id - walk->instance->first_id, first = tile->first_corner[index];
    while (first + walk->edge < tile->first_corner[index + 1]) {
        const uint32_t end = qg_next_corner(tile, index, first + walk->edge);
        const int x = tile->corner_x[end], z = tile->corner_z[end];
        const qg_portal *opening = next_opening(walk, x, z);
        /* The wall runs up to the next opening, or to the edge's end. Resume after that opening. */
        walk->from = qg_tile_point(tile, walk->x, walk->z);
        walk->to = qg_tile_point(tile, opening ? opening->ax : x, opening ? opening->az : z);
        walk->x = opening ? opening->bx : x;
        walk->z = opening ? opening->bz : z;
        if (walk->x == x && walk->z == z) walk->edge++;
        if (qg_plan_distance2(walk->from, walk->to) > 0) return true;
    }
    return false;
}
