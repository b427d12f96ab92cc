/* safety.c: the proof of the first promise. It shares no code with erosion or simplifying: from
 * every cell that a polygon enters it walks out over the floor to find the hazards nearby, and
 * measures the exact distance from each of them to the part of the polygon that is in that cell. */
#include "base/error.h"
#include "polygon/polygons.h"

#define HAIR 1e-9

enum { MOST_CORNERS = 3 + 4 + QG_MAX_CORNERS }; /* a triangle cut by a square and a polygon */

typedef struct patch { /* the part of a polygon's triangle that is in one cell; x and z in cells */
    int32_t x, z;
    uint32_t count;
    qg_point corners[MOST_CORNERS + 1];
} patch;

/* Keeps the part of a patch where nx * x + nz * z <= limit. */
static void cut(patch *p, double nx, double nz, double limit) {
    const patch whole = *p;
    p->count = 0;
    for (uint32_t i = 0; i < whole.count && p->count < MOST_CORNERS; i++) {
        const qg_point a = whole.corners[i], b = whole.corners[(i + 1) % whole.count];
        const double over_a = nx * a.x + nz * a.z - limit, over_b = nx * b.x + nz * b.z - limit;
        if (over_a <= 0) p->corners[p->count++] = a;
        if (over_a * over_b < 0) p->corners[p->count++] = qg_lerp(a, b, over_a / (over_a - over_b));
    }
}

static double area_of(const patch *p) {
    double area2 = 0;
    for (uint32_t i = 2; i < p->count; i++)
        area2 += qg_turn(p->corners[0], p->corners[i - 1], p->corners[i]);
    return area2 / 2;
}

/* The distance from a patch to another cell than its own. */
static double distance_to_cell(const patch *p, int32_t x, int32_t z) {
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < p->count; i++) {
        const qg_point a = p->corners[i], b = p->corners[(i + 1) % p->count];
        least = qg_least(least, qg_plan_distance(a, (qg_point){qg_clamp(a.x, x, x + 1), 0,
                                                               qg_clamp(a.z, z, z + 1)}));
        for (int k = 0; k < 4; k++) {
            const qg_point corner = {x + (k & 1), 0, z + (k >> 1)};
            least = qg_least(
                least, qg_plan_distance(corner, qg_lerp(a, b, qg_nearest_fraction(a, b, corner))));
        }
    }
    return least;
}

typedef struct inspector {
    const qg_floor *floor;
    const qg_measures *m;
    const patch *patch;
    int32_t reach;
} inspector;

/* Walks from a cell at (x, z) in one direction. Says what the patch is too near, or NULL. */
static const char *walk_line(const inspector *in, uint32_t cell, int32_t x, int32_t z,
                             int direction) {
    for (int32_t i = 0; i < in->reach; i++) {
        cell = in->floor->next[cell][direction];
        if (cell == QG_DROP)
            return distance_to_cell(in->patch, x, z) + HAIR < in->m->ledge_radius - 1
                       ? "is too near a ledge"
                       : NULL;
        x += qg_step_x(direction);
        z += qg_step_z(direction);
        if (cell == QG_WALL)
            return distance_to_cell(in->patch, x, z) + HAIR < in->m->radius - 1
                       ? "is too near a wall"
                       : NULL;
    }
    return NULL;
}

/* Every way of going straight and then turning once. */
static const char *walk_around(const inspector *in, uint32_t start) {
    const char *fault = NULL;
    for (int d = 0; d < 4 && !fault; d++) {
        uint32_t cell = start;
        for (int32_t i = 0; i <= in->reach && qg_is_cell(cell) && !fault;
             i++, cell = in->floor->next[cell][d]) {
            const int32_t x = in->patch->x + i * qg_step_x(d), z = in->patch->z + i * qg_step_z(d);
            fault = walk_line(in, cell, x, z, (d + 1) & 3);
            if (!fault) fault = walk_line(in, cell, x, z, (d + 3) & 3);
        }
    }
    return fault;
}

static const char *patch_fault(const qg_floor *floor, const qg_measures *m, const patch *p) {
    double y = 0;
    for (uint32_t i = 0; i < p->count; i++) y += p->corners[i].y / p->count;
    const uint32_t *first = floor->spans->first + qg_tile_column(floor, p->x, p->z);
    uint32_t cell = QG_NONE;
    for (uint32_t s = first[0]; s < first[1]; s++)
        if (cell == QG_NONE || fabs(floor->spans->high[s] - y) < fabs(floor->spans->high[cell] - y))
            cell = s;
    if (cell == QG_NONE) return "is over nothing";
    if (floor->grade[cell] >= QG_STEEP) return "is on something that is not floor";
    if (fabs(floor->ground[cell] - y) > 3 * m->stride + 2 * QG_TICKS)
        return "is far from the ground";
    for (int d = 0; d < 4; d++)
        if (floor->next[cell][d] == QG_DROP) return "is on a rim";
    const inspector in = {floor, m, p, qg_cells_within(qg_most(m->radius, m->ledge_radius))};
    return walk_around(&in, cell);
}

/* Points on a polygon's edges are rounded, so the surface gives the heights but the polygon the
 * shape. */
static void cut_to_polygon(patch *p, const qg_tile *tile, uint32_t polygon) {
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++) {
        const uint32_t next = qg_next_corner(tile, polygon, c);
        const double nx = tile->corner_z[c] - tile->corner_z[next],
                     nz = tile->corner_x[next] - tile->corner_x[c];
        cut(p, nx, nz, nx * tile->corner_x[c] + nz * tile->corner_z[c]);
    }
}

static qg_status check_triangle(const qg_tile *tile, uint32_t polygon, const qg_face *face,
                                const qg_floor *floor, const qg_measures *m, qg_error *err) {
    qg_fixed low, high;
    qg_face_box(face, &low, &high);
    for (int32_t z = low.z / QG_SUBCELLS; z * QG_SUBCELLS < high.z; z++)
        for (int32_t x = low.x / QG_SUBCELLS; x * QG_SUBCELLS < high.x; x++) {
            if (!qg_outline_meets_square(face->v, 3, x * QG_SUBCELLS, z * QG_SUBCELLS, QG_SUBCELLS))
                continue;
            patch p = {.x = x, .z = z, .count = 3};
            for (int k = 0; k < 3; k++)
                p.corners[k] = qg_point_from_fixed((qg_scale){1, 1}, face->v[k]);
            for (int d = 0; d < 4; d++)
                cut(&p, qg_step_x(d), qg_step_z(d),
                    qg_step_x(d) * (x + 0.5) + qg_step_z(d) * (z + 0.5) + 0.5);
            cut_to_polygon(&p, tile, polygon);
            const char *fault = area_of(&p) > HAIR ? patch_fault(floor, m, &p) : NULL;
            if (fault)
                return QG_FAIL(err, QG_ERR_BUG, "safety: polygon %u %s at cell (%d, %d)", polygon,
                               fault, x, z);
        }
    return QG_OK;
}

qg_status qg_safety_validate(const qg_tile *tile, const qg_floor *floor, const qg_measures *m,
                             qg_error *err) {
    qg_status status = QG_OK;
    for (uint32_t p = 0; p < tile->polygon_count; p++)
        for (uint32_t t = 0; t < qg_tile_triangle_count(tile, p) && status == QG_OK; t++) {
            qg_face face = {0};
            qg_tile_triangle(tile, p, t, face.v);
            status = check_triangle(tile, p, &face, floor, m, err);
        }
    return status;
}
