#include "survey.h"

#include "import/arrays.h"

#include <math.h>

#define HEADROOM 1.0f /* metres: a floor less far above a spot than this is its own */

static float turn(qg_vec3 a, qg_vec3 b, qg_vec3 c) {
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

/* The spot is the middle of the surface's largest triangle, so it is at the ground's height. */
static spot spot_of(const qg_world *world, qg_polygon_id polygon, const qg_polygon_info *info) {
    spot found = {.island = info->island, .under_sky = true};
    float largest = -1;
    qg_vec3 v[3];
    for (uint32_t t = 0; qg_polygon_triangle(world, polygon, t, v); t++) {
        const float area = turn(v[0], v[1], v[2]) / 2;
        found.area += area;
        if (area <= largest) continue;
        largest = area;
        found.at = (qg_vec3){(v[0].x + v[1].x + v[2].x) / 3, (v[0].y + v[1].y + v[2].y) / 3,
                             (v[0].z + v[1].z + v[2].z) / 3};
    }
    return found;
}

static bool covers(const qg_polygon_info *polygon, qg_vec3 p) {
    for (uint32_t k = 0, before = polygon->corner_count - 1; k < polygon->corner_count;
         before = k++)
        if (polygon->corners[k].y < p.y + HEADROOM ||
            turn(polygon->corners[before], polygon->corners[k], p) < 0)
            return false;
    return true;
}

/* Polygons come tile by tile, and only one of the same tile can be above another. */
static void find_cover(spot *spots, const qg_polygon_info *polygons, size_t count) {
    size_t first = 0, end = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == end) first = i;
        while (end < count && polygons[end].tile_x == polygons[first].tile_x &&
               polygons[end].tile_z == polygons[first].tile_z)
            end++;
        for (size_t other = first; other < end && spots[i].under_sky; other++)
            spots[i].under_sky = !covers(&polygons[other], spots[i].at);
    }
}

static void sum_islands(spot *spots) {
    float *areas = NULL;
    for (size_t i = 0; i < arrlenu(spots); i++) {
        while (arrlenu(areas) <= spots[i].island) arrput(areas, 0);
        areas[spots[i].island] += spots[i].area;
    }
    for (size_t i = 0; areas && i < arrlenu(spots); i++)
        spots[i].island_area = areas[spots[i].island];
    arrfree(areas);
}

spot *survey(const qg_world *world) {
    spot *spots = NULL;
    qg_polygon_info *polygons = NULL, info = QG_POLYGON_INFO_INIT;
    for (qg_polygon_id id = qg_next_polygon(world, 0); id; id = qg_next_polygon(world, id)) {
        if (!qg_polygon_get(world, id, &info)) continue;
        arrput(polygons, info);
        arrput(spots, spot_of(world, id, &info));
    }
    find_cover(spots, polygons, arrlenu(spots));
    sum_islands(spots);
    arrfree(polygons);
    return spots;
}

static float distance_to_nearest(qg_vec3 p, spot *chosen) {
    float nearest = HUGE_VALF;
    for (size_t i = 0; i < arrlenu(chosen); i++) {
        const qg_vec3 q = chosen[i].at;
        nearest = fminf(nearest, hypotf(hypotf(q.x - p.x, q.z - p.z), q.y - p.y));
    }
    return nearest;
}

spot *spread_out(spot *spots, size_t count) {
    spot *chosen = NULL;
    while (arrlenu(chosen) < count && arrlenu(spots) > 0) {
        size_t farthest = 0;
        float most = 0;
        for (size_t i = 0; i < arrlenu(spots); i++) {
            const float distance = distance_to_nearest(spots[i].at, chosen);
            if (distance > most) most = distance, farthest = i;
        }
        arrput(chosen, spots[farthest]);
        arrdelswap(spots, farthest);
    }
    arrfree(spots);
    return chosen;
}
