/* surface_point.c: finds the mesh under a point. The link stage asks this for both ends of every
 * lane, so each point is nearly always beside the last, and in the same polygon and triangle. On
 * first use a polygon is therefore unpacked into line equations, against which a point is
 * quickly tested.
 *
 * runtime/mesh/surface_height.c also finds heights. It takes any point, and can cache nothing
 * because threads share the mesh. Here points are snapped to fixed point and the cache is one
 * worker's own, so the usual case is two integer line tests in the last triangle. A point that
 * is in no triangle is left to that file. */
#include "baker/link/context.h"

/* qg_fixed_signed_area2() of two corners and a point, as a function of that point. All are in fixed
 * point, from their tile's origin. */
typedef struct line {
    int32_t per_x, per_z, at_origin;
} line;

/* A triangle of a polygon's surface. Each line is opposite the corner whose height it weighs. */
typedef struct cached_triangle {
    line lines[2];
    int32_t area2, y[3];
} cached_triangle;

struct qg_polygon_cache {
    line *sides;                /* NULL until it is unpacked */
    cached_triangle *triangles; /* none if it is level */
    uint32_t side_count, triangle_count, last_triangle;
    qg_fixed origin; /* its tile's, at the height of its lowest point */
};

static line line_through(qg_fixed a, qg_fixed b) {
    return (line){b.z - a.z, a.x - b.x, (int32_t)qg_fixed_signed_area2(a, b, (qg_fixed){0, 0, 0})};
}

static int64_t turn_to(line l, int32_t x, int32_t z) {
    return (int64_t)l.per_x * x + (int64_t)l.per_z * z + l.at_origin;
}

static qg_fixed corner_of(const qg_tile *tile, uint32_t corner) {
    return (qg_fixed){tile->corner_x[corner], 0, tile->corner_z[corner]};
}

static bool unpack(const qg_link_context *context, uint32_t polygon, qg_polygon_cache *out) {
    const qg_tile_instance *instance = qg_instance_of(context->map, polygon);
    const qg_tile *tile = instance->tile;
    const uint32_t index = polygon - instance->first_id, first = tile->first_corner[index];
    qg_polygon_cache cached = {.side_count = tile->first_corner[index + 1] - first,
                               .origin = {tile->x * QG_TILE_CELLS * QG_SUBCELLS, tile->low[index],
                                          tile->z * QG_TILE_CELLS * QG_SUBCELLS}};
    const uint32_t count =
        tile->low[index] == tile->high[index] ? 0 : qg_tile_triangle_count(tile, index);
    cached.sides = QG_NEW(context->arena, line, cached.side_count);
    cached.triangles = QG_NEW(context->arena, cached_triangle, count);
    if (!cached.sides || !cached.triangles) return false;
    for (uint32_t c = first; c < first + cached.side_count; c++)
        cached.sides[c - first] =
            line_through(corner_of(tile, c), corner_of(tile, qg_next_corner(tile, index, c)));
    for (uint32_t t = 0; t < count; t++) {
        qg_fixed v[3];
        qg_tile_triangle(tile, index, t, v);
        cached.triangles[cached.triangle_count] =
            (cached_triangle){{line_through(v[1], v[2]), line_through(v[2], v[0])},
                              (int32_t)qg_fixed_signed_area2(v[0], v[1], v[2]),
                              {v[0].y, v[1].y, v[2].y}};
        cached.triangle_count += cached.triangles[cached.triangle_count].area2 > 0;
    }
    *out = cached;
    return true;
}

qg_polygon_cache *qg_polygon_cache_make(const qg_map *map, qg_arena *arena) {
    return QG_ZEROS(arena, qg_polygon_cache, map->id_limit);
}

/* NULL if memory runs out. */
static inline qg_polygon_cache *cached_polygon(const qg_link_context *context, uint32_t polygon) {
    qg_polygon_cache *cached = &context->polygon_cache[polygon];
    return cached->sides || unpack(context, polygon, cached) ? cached : NULL;
}

static inline bool contains(const qg_polygon_cache *cached, qg_fixed at) {
    if (!cached) return false;
    int64_t signs = 0;
    for (const line *l = cached->sides; l != cached->sides + cached->side_count; l++)
        signs |= turn_to(*l, at.x - cached->origin.x, at.z - cached->origin.z);
    return signs >= 0;
}

/* True if a triangle holds a point, and then sets its height. */
static inline bool height_in_triangle(const cached_triangle *t, int32_t x, int32_t z, double *y) {
    const int64_t a = turn_to(t->lines[0], x, z), b = turn_to(t->lines[1], x, z),
                  c = t->area2 - a - b;
    if ((a | b | c) < 0) return false;
    *y = (double)(a * t->y[0] + b * t->y[1] + c * t->y[2]) / t->area2;
    return true;
}

static qg_point point_at(qg_fixed at) {
    return (qg_point){at.x / (double)QG_SUBCELLS, 0, at.z / (double)QG_SUBCELLS};
}

/* The height in height units of a polygon, at a point that is in it or just beside it. Tries the
 * triangle that held the last point, and then all. */
static inline double height_at(const qg_link_context *context, uint32_t polygon, qg_fixed at) {
    qg_polygon_cache *cached = &context->polygon_cache[polygon];
    const int32_t x = at.x - cached->origin.x, z = at.z - cached->origin.z;
    double y = cached->origin.y;
    if (cached->triangle_count == 0 ||
        height_in_triangle(&cached->triangles[cached->last_triangle], x, z, &y))
        return y;
    for (uint32_t t = 0; t < cached->triangle_count; t++) {
        if (!height_in_triangle(&cached->triangles[t], x, z, &y)) continue;
        cached->last_triangle = t;
        return y;
    }
    return qg_surface_height(context->map, polygon, point_at(at)) * context->per_height_unit;
}

double qg_height_in(const qg_link_context *context, uint32_t polygon, qg_point p) {
    return cached_polygon(context, polygon) ? height_at(context, polygon, qg_snap_in_plan(p)) *
                                                  context->config->scale.height_unit
                                            : p.y;
}

bool qg_is_over(const qg_link_context *context, uint32_t polygon, qg_point p) {
    return contains(cached_polygon(context, polygon), qg_snap_in_plan(p));
}

/* Of all the polygons at a point, the nearest to height `y`, within `rise`. Both are height units.
 */
static uint32_t search(const qg_link_context *context, int32_t at_x, int32_t at_z, double y,
                       double rise) {
    const qg_fixed at = {at_x, 0, at_z};
    const int32_t x = at.x >> QG_SUBCELL_BITS, z = at.z >> QG_SUBCELL_BITS;
    const qg_tile_instance *instance =
        qg_map_instance_at(context->map, x >> QG_TILE_BITS, z >> QG_TILE_BITS);
    if (!instance) return QG_NONE;
    uint32_t found = QG_NONE;
    const qg_tile *tile = instance->tile;
    const int32_t band_x = x >> QG_BAND_BITS & (QG_BANDS - 1),
                  band_z = z >> QG_BAND_BITS & (QG_BANDS - 1);
    for (uint32_t word = 0; word < tile->polygon_bands.words; word++)
        for (uint64_t bits = qg_band_index_at(&tile->polygon_bands, word, band_x, band_z); bits;
             bits &= bits - 1) {
            const uint32_t index = word * 64 + qg_lowest_bit(bits), id = instance->first_id + index;
            if (qg_fmax(tile->low[index] - y, y - tile->high[index]) > rise ||
                !contains(cached_polygon(context, id), at) || !qg_instance_is_live(instance, index))
                continue;
            const double height = height_at(context, id, at);
            if (fabs(height - y) > rise) continue;
            rise = fabs(height - y);
            /* Storeys are a body's height apart, so no other can be nearer than this. */
            if (rise < context->config->height / 3.0) return id;
            found = id;
        }
    return found;
}

static inline uint32_t polygon_at(const qg_link_context *context, qg_fixed at, double y,
                                  double rise, uint32_t hint) {
    if (!qg_is_in_range(&context->clearance, at.x >> QG_SUBCELL_BITS, at.z >> QG_SUBCELL_BITS))
        return QG_NONE;
    if (hint != QG_NONE && contains(cached_polygon(context, hint), at)) return hint;
    return search(context, at.x, at.z, y * context->per_height_unit,
                  rise * context->per_height_unit);
}

uint32_t qg_find_polygon(const qg_link_context *context, qg_point p, double rise, uint32_t hint) {
    return polygon_at(context, qg_snap_in_plan(p), p.y, rise, hint);
}

qg_storey qg_find_storey(const qg_link_context *context, int32_t x, int32_t z, double y,
                         double rise, uint32_t hint) {
    const qg_fixed at = {x, 0, z};
    const uint32_t polygon = polygon_at(context, at, y, rise, hint);
    return (qg_storey){polygon == QG_NONE ? 0 : qg_round_quickly(height_at(context, polygon, at)),
                       polygon};
}
