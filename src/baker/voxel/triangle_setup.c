/* triangle_setup.c: which cells does a triangle cover, and between which heights?
 *
 * A triangle covers every cell whose inside it touches, so a thin wall never slips between cells. A
 * wall that lies exactly on a cell border goes to the cell behind it. Every value is computed from
 * the triangle's own vertices, never from the tile's position, so two tiles agree on the cells that
 * their margins share. */
#include "baker/voxel/raster_buffer.h"

enum {
    SHEER = 64,      /* a face that climbs its own height in 1/64 cell is taken as upright */
    PLANE_BITS = 29, /* of a 32-bit lane, leaving room for the sign and the spread */
    BARRED_LEAD =
        2 /* height units by which a face that is not walkable wins a tie with one that is */
};

typedef struct cells {
    int32_t first, last;
} cells;

/* The cells that a range of subcells covers, for a face whose normal has `facing` on this axis. */
static cells cover(int32_t low, int32_t high, int64_t facing) {
    const int32_t first = low >> QG_SUBCELL_BITS, last = (high - 1) >> QG_SUBCELL_BITS;
    if (first <= last) return (cells){first, last};
    return facing > 0 ? (cells){last, last} : (cells){first, first};
}

static int64_t rounded(double value) {
    return (int64_t)(value < 0 ? value - 0.5 : value + 0.5);
}

/* The vertex that does not depend on which one the triangle was listed from. */
static qg_fixed anchor_of(const qg_fixed v[3]) {
    qg_fixed anchor = v[0];
    for (int k = 1; k < 3; k++)
        if (v[k].x < anchor.x || (v[k].x == anchor.x && v[k].z < anchor.z)) anchor = v[k];
    return anchor;
}

/* Sets the plane, with as many fraction bits as its heights leave room for. */
static void cut_plane(qg_slant *s, const qg_fixed v[3], qg_normal n, int32_t rise, int32_t x,
                      int32_t z) {
    s->spread = rise;
    if (n.y == 0 || rise == 0) return;
    const double per_x = -(double)n.x / (double)n.y * QG_SUBCELLS;
    const double per_z = -(double)n.z / (double)n.y * QG_SUBCELLS, tilt = fabs(per_x) + fabs(per_z);
    if (tilt > qg_fmin((double)rise * SHEER, 1 << (PLANE_BITS - 3)) && !s->floor_mask) return;
    const int32_t range = rise + 2 * qg_round_up(tilt) + 2;
    for (int32_t bits = 16; bits > 0; bits /= 2)
        if (s->shift + bits < PLANE_BITS && range >> (PLANE_BITS - s->shift - bits) == 0)
            s->shift += bits;
    const double one = 1 << s->shift;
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

bool qg_triangle_set_up(qg_triangle_setup *s, const qg_face *face, const qg_tile_input *scene,
                        const qg_bake_config *config) {
    const qg_normal n = qg_face_normal(face);
    if (n.x == 0 && n.y == 0 && n.z == 0) return false;
    qg_fixed low, high;
    qg_face_box(face, &low, &high);
    const cells along_x = cover(low.x, high.x, n.x), along_z = cover(low.z, high.z, n.z);
    const int32_t x = qg_max(along_x.first, scene->x), z = qg_max(along_z.first, scene->z);
    s->x = x - scene->x;
    s->z = z - scene->z;
    s->columns = qg_min(along_x.last + 1, scene->x + config->width) - x;
    s->rows = qg_min(along_z.last + 1, scene->z + config->width) - z;
    if (s->columns <= 0 || s->rows <= 0) return false;

    /* A walkable face gives no ground above its own top, though its plane may be higher at the
     * centre. One that is not walkable must claim every cell that it touches, so it does. */
    const bool barred = scene->surfaces[face->surface].rules & QG_RULE_NOT_WALKABLE;
    s->is_flat = low.y == high.y;
    s->slant = (qg_slant){.base = low.y, .floor_add = QG_NO_FLOOR};
    if ((n.y > 0 || config->two_sided) && qg_is_level(n, config)) {
        s->slant.floor_cap = barred ? config->slope : 0;
        s->slant.floor_mask = -1;
        s->slant.floor_add = (int32_t)face->surface + (barred ? BARRED_LEAD << QG_SURFACE_BITS : 0);
    }
    cut_plane(&s->slant, face->v, n, high.y - low.y, x, z);
    config->kernels.fill_tables(s, face->v, x, z, n.x > 0);
    return true;
}
