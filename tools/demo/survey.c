#include "survey.h"

#include "import/arrays.h"

#include <math.h>

#define LEAST_PITCH 0.2f /* rise over run */

static float turn(qg_vec3 a, qg_vec3 b, qg_vec3 c) {
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

static bool is_pitched(const qg_vec3 v[3]) {
    for (int k = 0, before = 2; k < 3; before = k++)
        if (fabsf(v[k].y - v[before].y) >
            LEAST_PITCH * hypotf(v[k].x - v[before].x, v[k].z - v[before].z))
            return true;
    return false;
}

/* The spot is the middle of the surface's largest triangle, so it is at the ground's height. */
static spot spot_of(const qg_world *world, qg_polygon_id polygon, const qg_polygon_info *info) {
    spot found = {.island = info->island};
    float largest = -1;
    qg_vec3 v[3];
    for (uint32_t t = 0; qg_polygon_triangle(world, polygon, t, v); t++) {
        const float area = turn(v[0], v[1], v[2]) / 2;
        found.area += area;
        if (area <= largest) continue;
        largest = area;
        found.pitched = is_pitched(v);
        found.at = (qg_vec3){(v[0].x + v[1].x + v[2].x) / 3, (v[0].y + v[1].y + v[2].y) / 3,
                             (v[0].z + v[1].z + v[2].z) / 3};
    }
    return found;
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
    qg_polygon_info info = QG_POLYGON_INFO_INIT;
    for (qg_polygon_id id = qg_next_polygon(world, 0); id; id = qg_next_polygon(world, id))
        if (qg_polygon_get_info(world, id, &info)) arrput(spots, spot_of(world, id, &info));
    sum_islands(spots);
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
