/* stance.c: finding the mesh under a point. The stage asks this for both ends of every lane, so one
 * point is nearly always beside the last, and in the same polygon and triangle. */
#include "link/finder.h"

/* A triangle of a polygon's surface: x and z in fixed point from its tile's origin, y in ticks. */
typedef struct facet {
    qg_point v[3];
} facet;

struct qg_facets {
    facet *items; /* NULL until the polygon is first asked about */
    uint32_t count, last;
};

qg_facets *qg_facets_make(const qg_map *map, qg_arena *arena) {
    return QG_ZEROS(arena, qg_facets, map->id_limit);
}

static bool unpack(qg_facets *facets, const qg_tile *tile, uint32_t index, qg_arena *arena) {
    facets->count = qg_tile_triangle_count(tile, index);
    facets->items = QG_NEW(arena, facet, facets->count);
    for (uint32_t t = 0; facets->items && t < facets->count; t++) {
        qg_fixed v[3];
        qg_tile_triangle(tile, index, t, v);
        for (int k = 0; k < 3; k++) facets->items[t].v[k] = (qg_point){v[k].x, v[k].y, v[k].z};
    }
    return facets->items != NULL;
}

/* True if `p` is strictly inside a facet, and then sets its height. */
static inline bool lift_onto(const facet *t, qg_point *p) {
    const double a = qg_turn(t->v[1], t->v[2], *p), b = qg_turn(t->v[2], t->v[0], *p),
                 c = qg_turn(t->v[0], t->v[1], *p);
    if (qg_least(a, qg_least(b, c)) <= 0) return false;
    p->y = (a * t->v[0].y + b * t->v[1].y + c * t->v[2].y) / (a + b + c);
    return true;
}

/* Tries the facet that held the last point, and then all. */
static bool lift_onto_any(qg_facets *facets, qg_point *p) {
    if (lift_onto(&facets->items[facets->last], p)) return true;
    for (uint32_t t = 0; t < facets->count; t++) {
        if (!lift_onto(&facets->items[t], p)) continue;
        facets->last = t;
        return true;
    }
    return false;
}

double qg_height_in(const qg_finder *f, uint32_t polygon, qg_point p) {
    const qg_site *site = qg_site_of(f->map, polygon);
    const qg_tile *tile = site->tile;
    const uint32_t index = polygon - site->first_id;
    if (tile->low[index] == tile->high[index]) return tile->low[index] * f->m->scale.tick;
    const qg_point origin = qg_tile_point(tile, 0, 0);
    qg_point fixed = {(p.x - origin.x) * QG_SUBCELLS, 0, (p.z - origin.z) * QG_SUBCELLS};
    qg_facets *facets = f->facets ? &f->facets[polygon] : NULL;
    if (facets && (facets->items || unpack(facets, tile, index, f->arena)) &&
        lift_onto_any(facets, &fixed))
        return fixed.y * f->m->scale.tick;
    return qg_surface_height(f->map, polygon, p);
}

/* True if a polygon holds a point in plan view. The point is in the polygon's tile or near it. */
static inline bool holds(const qg_map *map, uint32_t polygon, qg_fixed at) {
    const qg_site *site = qg_site_of(map, polygon);
    const qg_tile *tile = site->tile;
    const uint32_t *first = tile->first_corner + (polygon - site->first_id);
    const int32_t x = at.x - tile->x * QG_TILE_CELLS * QG_SUBCELLS,
                  z = at.z - tile->z * QG_TILE_CELLS * QG_SUBCELLS;
    int32_t before_x = tile->corner_x[first[1] - 1], before_z = tile->corner_z[first[1] - 1];
    for (uint32_t c = first[0]; c < first[1]; c++) {
        const int32_t corner_x = tile->corner_x[c], corner_z = tile->corner_z[c];
        if ((corner_z - before_z) * (x - corner_x * QG_SUBCELLS) <
            (corner_x - before_x) * (z - corner_z * QG_SUBCELLS))
            return false;
        before_x = corner_x;
        before_z = corner_z;
    }
    return true;
}

static qg_fixed snapped(qg_point p) {
    return (qg_fixed){qg_round(p.x * QG_SUBCELLS), 0, qg_round(p.z * QG_SUBCELLS)};
}

bool qg_is_over(const qg_map *map, uint32_t polygon, qg_point p) {
    return holds(map, polygon, snapped(p));
}

/* Looks among all the polygons at `at`, which is `p` in fixed point. */
static qg_stance search(const qg_finder *f, qg_fixed at, qg_point p, double rise) {
    qg_stance found = {at, QG_NONE};
    qg_box_walk walk = qg_box_walk_start(f->map, (qg_point){p.x, p.y - rise, p.z},
                                         (qg_point){p.x, p.y + rise, p.z});
    while (qg_box_walk_next(&walk)) {
        if (!holds(f->map, walk.id, at)) continue;
        const double y = qg_height_in(f, walk.id, p);
        if (fabs(y - p.y) > rise) continue;
        rise = fabs(y - p.y);
        found.at.y = qg_ticks(f, y);
        found.polygon = walk.id;
    }
    return found;
}

qg_stance qg_find_footing(const qg_finder *f, qg_point p, double rise, uint32_t hint) {
    qg_fixed at = snapped(p);
    p.x = at.x / (double)QG_SUBCELLS;
    p.z = at.z / (double)QG_SUBCELLS;
    if (!qg_is_in_range(&f->clearance, p)) return (qg_stance){at, QG_NONE};
    if (hint == QG_NONE || !holds(f->map, hint, at)) return search(f, at, p, rise);
    at.y = qg_ticks(f, qg_height_in(f, hint, p));
    return (qg_stance){at, hint};
}

uint32_t qg_find_polygon(const qg_finder *f, qg_point p, double rise, uint32_t hint) {
    return qg_is_over(f->map, hint, p) ? hint : qg_find_footing(f, p, rise, QG_NONE).polygon;
}
