/* triangle_setup.c: which cells does a triangle cover, and between which heights?
 *
 * A triangle covers every cell whose inside it touches, so a thin wall never slips between cells. A
 * wall that lies exactly on a cell border goes to the cell behind it. Every value is computed from
 * the triangle's own vertices, never from the tile's position, so two tiles agree on the cells that
 * their margins share. */
#include "baker/voxel/raster_buffer.h"

enum {
    VERTICAL_RATIO = 64, /* a face that climbs its own height in 1/64 cell is taken as upright */
    PLANE_BITS = 29,     /* of a 32-bit lane, leaving room for the sign and the spread */
    UNWALKABLE_BIAS = 2  /* height units added to unwalkable floor, so that it wins a tie */
};

typedef struct cell_range {
    int32_t first, last;
} cell_range;

/* Returns the cells that a range of subcells covers, for a face whose normal has the component
 * `facing` on this axis. */
static cell_range cover(int32_t low, int32_t high, int64_t facing) {
    const int32_t first = low >> QG_SUBCELL_BITS, last = (high - 1) >> QG_SUBCELL_BITS;
    if (first <= last) return (cell_range){first, last};
    /* The face lies exactly on a cell border, so it goes to the cell behind it. */
    return facing > 0 ? (cell_range){last, last} : (cell_range){first, first};
}

static int64_t rounded(double value) {
    return (int64_t)(value < 0 ? value - 0.5 : value + 0.5);
}

/* Returns a vertex that does not depend on which one the triangle was listed from. */
static qg_fixed anchor_of(const qg_fixed v[3]) {
    qg_fixed anchor = v[0];
    for (int k = 1; k < 3; k++)
        if (v[k].x < anchor.x || (v[k].x == anchor.x && v[k].z < anchor.z)) anchor = v[k];
    return anchor;
}

/* Puts a triangle's plane in fixed point, from the cell (x, z). `rise` is the triangle's height. */
static void set_up_plane(qg_raster_plane *s, const qg_fixed v[3], qg_normal n, int32_t rise,
                         int32_t x, int32_t z) {
    /* A vertical or nearly vertical face gets no plane. Its spread is its whole height, so that
     * only the tables bound it. */
    s->spread = rise;
    if (n.y == 0 || rise == 0) return;
    const double per_x = -(double)n.x / (double)n.y * QG_SUBCELLS;
    const double per_z = -(double)n.z / (double)n.y * QG_SUBCELLS, tilt = fabs(per_x) + fabs(per_z);
    if (tilt > qg_fmin((double)rise * VERTICAL_RATIO, 1 << (PLANE_BITS - 3)) && !s->floor_mask)
        return;
    /* Take as many fraction bits as the range of heights leaves free, by binary search. */
    const int32_t range = rise + 2 * qg_round_up(tilt) + 2;
    for (int32_t bits = 16; bits > 0; bits /= 2)
        if (s->shift + bits < PLANE_BITS && range >> (PLANE_BITS - s->shift - bits) == 0)
            s->shift += bits;
    const double one = 1 << s->shift;
    /* Round at the centre of the anchor's cell, and step from there to (x, z) in whole numbers.
     * The rounding is then the same in every tile. */
    const qg_fixed anchor = anchor_of(v);
    const double to_x = 0.5 - (anchor.x & (QG_SUBCELLS - 1)) / (double)QG_SUBCELLS;
    const double to_z = 0.5 - (anchor.z & (QG_SUBCELLS - 1)) / (double)QG_SUBCELLS;
    s->per_x = (uint32_t)rounded(per_x * one);
    s->per_z = (uint32_t)rounded(per_z * one);
    s->spread = (int32_t)rounded(tilt / 2 * one);
    s->start = (uint32_t)rounded((anchor.y - s->base + 0.5 + per_x * to_x + per_z * to_z) * one) +
               (uint32_t)(x - (anchor.x >> QG_SUBCELL_BITS)) * s->per_x +
               (uint32_t)(z - (anchor.z >> QG_SUBCELL_BITS)) * s->per_z;
}

/* Returns the square of a triangle's longest side in plan view. */
static double longest_side2(const qg_fixed v[3]) {
    double most = 0;
    for (int k = 0, before = 2; k < 3; before = k++) {
        const double x = v[k].x - v[before].x, z = v[k].z - v[before].z;
        most = qg_fmax(most, x * x + z * z);
    }
    return most;
}

bool qg_triangle_set_up_within(qg_triangle_setup *s, const qg_face *face,
                               const qg_tile_input *input, const qg_bake_config *config,
                               qg_bounds within) {
    const qg_normal n = qg_face_normal(face);
    if (n.x == 0 && n.y == 0 && n.z == 0) return false;
    qg_fixed low, high;
    qg_face_box(face, &low, &high);
    /* Clip the triangle's box. */
    const cell_range along_x = cover(low.x, high.x, n.x), along_z = cover(low.z, high.z, n.z);
    const int32_t x = qg_max(along_x.first, input->x + within.low_x),
                  z = qg_max(along_z.first, input->z + within.low_z);
    s->x = x - input->x;
    s->z = z - input->z;
    s->columns = qg_min(along_x.last, input->x + within.high_x) + 1 - x;
    s->rows = qg_min(along_z.last, input->z + within.high_z) + 1 - z;
    if (s->columns <= 0 || s->rows <= 0) return false;

    /* A walkable face gives no ground above its own top, though its plane may be higher at a
     * cell's centre. A face that is marked not walkable may do so, because it must claim every
     * cell that it touches. */
    const bool is_unwalkable = input->surfaces[face->surface].rules & QG_RULE_NOT_WALKABLE;
    s->is_flat = low.y == high.y;
    s->plane = (qg_raster_plane){.base = low.y, .floor_add = QG_NO_FLOOR};
    const bool faces_up =
        n.y > 0 || (n.y < 0 && qg_is_two_sided(config, input->surfaces[face->surface].rules));
    if (faces_up && qg_is_walkable_slope(n, config)) {
        s->plane.floor_cap = is_unwalkable ? config->slope : 0;
        s->plane.floor_mask = -1;
        s->plane.floor_add =
            (int32_t)face->surface + (is_unwalkable ? UNWALKABLE_BIAS << QG_SURFACE_BITS : 0);
    } else if (faces_up && !is_unwalkable && qg_is_rough(n, longest_side2(face->v), config)) {
        s->plane.floor_cap = -config->rough_depth;
        s->plane.floor_mask = -1;
        s->plane.floor_add = (int32_t)face->surface;
    }
    set_up_plane(&s->plane, face->v, n, high.y - low.y, x, z);
    config->kernels.fill_range_tables(s, face->v, x, z, n.x > 0);
    return true;
}

bool qg_triangle_set_up(qg_triangle_setup *s, const qg_face *face, const qg_tile_input *input,
                        const qg_bake_config *config) {
    const qg_bounds grid = {0, 0, config->width - 1, config->width - 1};
    return qg_triangle_set_up_within(s, face, input, config, grid);
}

bool qg_triangle_heights(const qg_triangle_setup *s, int32_t x, int32_t z, int32_t *low,
                         int32_t *high) {
    x -= s->x;
    z -= s->z;
    if (z < 0 || z >= s->rows || x < s->row_first[z] || x >= s->row_end[z]) return false;
    const qg_raster_plane p = s->plane;
    *low = *high = p.base;
    if (s->is_flat) return true;
    const uint32_t height = p.start + (uint32_t)x * p.per_x + (uint32_t)z * p.per_z;
    const int32_t under = p.base + ((int32_t)(height - (uint32_t)p.spread) >> p.shift);
    const int32_t over = p.base + ((int32_t)(height + (uint32_t)p.spread) >> p.shift);
    *high = qg_min(qg_min(s->column_high[x], s->row_high[z]), over);
    *low = qg_min(qg_max(qg_max(s->column_low[x], s->row_low[z]), under), *high);
    return true;
}
