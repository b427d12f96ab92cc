/* surface_height.c: the height of a polygon's surface at a point. The point's triangle is guessed,
 * from the diagonals of a fan or from the tile instance's index (triangle_index.c). Only if no
 * guess holds it, as when it is beside the polygon, are they all tried for the one that it is least
 * far outside. */
#include "runtime/mesh/surface.h"

#define HELD (-1.0 / 4096) /* a point this deep in a triangle is on it: see `sample` */

typedef struct sounding {
    const qg_tile *tile;
    uint32_t polygon, first_corner, corners;
    double x, z; /* the point, in fixed point from the tile's origin */
} sounding;

/* A vertex as seen from the point: fixed point in plan view, and height units. */
static inline qg_point vertex(const sounding *s, uint32_t v) {
    const qg_tile *tile = s->tile;
    if (v >= s->corners) {
        const qg_fixed f = tile->points[tile->first_point[s->polygon] + v - s->corners];
        return (qg_point){f.x - s->x, f.y, f.z - s->z};
    }
    const uint32_t c = s->first_corner + v;
    return (qg_point){tile->corner_x[c] * QG_SUBCELLS - s->x, tile->corner_y[c],
                      tile->corner_z[c] * QG_SUBCELLS - s->z};
}

static double turn_about_point(qg_point a, qg_point b) {
    return a.z * b.x - a.x * b.z;
}

typedef struct sample {
    double depth; /* the point's least barycentric weight: negative outside the triangle */
    double height;
} sample;

/* Replaces `*best`, and says so, if the point is deeper in this triangle. */
static inline bool try_triangle(const sounding *s, qg_triangle t, sample *best) {
    const qg_point a = vertex(s, t.v[0]), b = vertex(s, t.v[1]), c = vertex(s, t.v[2]);
    double wa = turn_about_point(b, c), wb = turn_about_point(c, a), wc = turn_about_point(a, b);
    const double area = wa + wb + wc, least = qg_fmin(wa, qg_fmin(wb, wc));
    if (least <= best->depth * area || area < 0.5) return false;
    wa = qg_fmax(wa, 0);
    wb = qg_fmax(wb, 0);
    wc = qg_fmax(wc, 0);
    *best = (sample){least / area, (wa * a.y + wb * b.y + wc * c.y) / (wa + wb + wc)};
    return true;
}

static qg_triangle of_fan(uint32_t index) {
    return (qg_triangle){{0, (uint16_t)(index + 1), (uint16_t)(index + 2)}};
}

/* The point's triangle comes after as many diagonals as have it on their left. */
static bool guess_in_fan(const sounding *s, sample *found) {
    const qg_point hub = vertex(s, 0);
    uint32_t index = 0;
    for (uint32_t k = 2; k + 1 < s->corners; k++) index += turn_about_point(hub, vertex(s, k)) > 0;
    return try_triangle(s, of_fan(index), found);
}

static bool guess_by_bands(const sounding *s, const qg_band_index *bands, uint32_t first,
                           uint32_t end, sample *found) {
    const int32_t x = qg_band_at((int32_t)s->x), z = qg_band_at((int32_t)s->z);
    for (uint32_t word = first / 64; word * 64 < end; word++) {
        uint64_t bits = bands ? qg_band_index_at(bands, word, x, z) : UINT64_MAX;
        if (word == first / 64) bits &= UINT64_MAX << first % 64;
        for (; bits; bits &= bits - 1) {
            const uint32_t t = word * 64 + qg_lowest_bit(bits);
            if (t >= end) return false;
            if (try_triangle(s, s->tile->triangles[t], found)) return true;
        }
    }
    return false;
}

static double try_all(const sounding *s, uint32_t first, uint32_t end) {
    sample best = {-HUGE_VAL, s->tile->low[s->polygon]};
    const uint32_t count = qg_tile_triangle_count(s->tile, s->polygon);
    for (uint32_t t = 0; t < count; t++)
        (void)try_triangle(s, first < end ? s->tile->triangles[first + t] : of_fan(t), &best);
    return best.height;
}

double qg_surface_height(const qg_map *map, uint32_t id, qg_point p) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_tile *tile = instance->tile;
    const uint32_t index = id - instance->first_id;
    if (tile->low[index] == tile->high[index]) return tile->low[index] * map->scale.height_unit;
    const qg_point origin = qg_tile_point(tile, 0, 0);
    const uint32_t *corner = tile->first_corner + index;
    const sounding s = {
        tile,
        index,
        corner[0],
        corner[1] - corner[0],
        qg_clamp((p.x - origin.x) * QG_SUBCELLS, -QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT),
        qg_clamp((p.z - origin.z) * QG_SUBCELLS, -QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT)};
    const uint32_t first = tile->first_triangle[index], end = tile->first_triangle[index + 1];
    const qg_band_index *bands = end - first > QG_FEW_TRIANGLES && instance->triangle_bands.sets
                                     ? &instance->triangle_bands
                                     : NULL;
    sample found = {HELD, 0};
    const bool held =
        first == end ? guess_in_fan(&s, &found) : guess_by_bands(&s, bands, first, end, &found);
    return (held ? found.height : try_all(&s, first, end)) * map->scale.height_unit;
}
