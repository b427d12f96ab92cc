/* stencil.c: which cells does a triangle cover, and between which heights?
 *
 * A triangle covers every cell whose inside it touches, so a thin wall never slips between cells. A
 * wall that lies exactly on a cell border goes to the cell behind it. Every value is computed from
 * the triangle's own vertices, never from the tile's position, so two tiles agree on the cells that
 * their margins share. */
#include "voxel/canvas.h"

enum {
    SHEER = 64,      /* a face that climbs its own height in 1/64 cell is taken as upright */
    PLANE_BITS = 29, /* of a 32-bit lane, leaving room for the sign and the spread */
    BARRED_LEAD = 2  /* ticks by which a face that is not walkable wins a tie with one that is */
};

typedef struct spot { /* a vertex seen along one axis */
    int32_t u, v;
} spot;

static void order(spot *a, spot *b) {
    const bool swap = b->u < a->u || (b->u == a->u && b->v < a->v);
    const spot first = swap ? *b : *a, second = swap ? *a : *b;
    *a = first;
    *b = second;
}

static double gradient(spot a, spot b) {
    return a.u == b.u ? 0 : (double)(b.v - a.v) / (b.u - a.u);
}

/* Rounds a value within +-2^30. */
static int32_t nearest(double value) {
    return (int32_t)((int64_t)(value + (0x1p30 + 0.5)) - (1 << 30));
}

/* Cuts the flat triangle abc into slabs one cell wide along u, and gives the range of v in each of
 * `count` slabs from cell `first` on. */
static void slice(spot a, spot b, spot c, int32_t first, int32_t count, int32_t *low,
                  int32_t *high) {
    order(&a, &b);
    order(&b, &c);
    order(&a, &b);
    int32_t border = first * QG_SUBCELLS, least = a.v, most = a.v;
    if (border <= a.u && c.u <= border + QG_SUBCELLS) {
        low[0] = qg_min(a.v, qg_min(b.v, c.v));
        high[0] = qg_max(a.v, qg_max(b.v, c.v));
        return;
    }
    const double ac = gradient(a, c), ab = gradient(a, b), bc = gradient(b, c);
    for (int32_t i = -1; i < count; i++, border += QG_SUBCELLS) {
        const int32_t u = qg_min(qg_max(border, a.u), c.u);
        const int32_t one = nearest(a.v + (u - a.u) * ac);
        const int32_t two = nearest(u < b.u ? a.v + (u - a.u) * ab : b.v + (u - b.u) * bc);
        if (i >= 0) {
            const int32_t bend = border - QG_SUBCELLS < b.u && b.u < border ? b.v : one;
            low[i] = qg_min(qg_min(least, bend), qg_min(one, two));
            high[i] = qg_max(qg_max(most, bend), qg_max(one, two));
        }
        least = qg_min(one, two);
        most = qg_max(one, two);
    }
}

typedef struct cells {
    int32_t first, last;
} cells;

/* The cells that a range of subcells covers, for a face whose normal has `facing` on this axis. */
static cells cover(int32_t low, int32_t high, int64_t facing) {
    const int32_t first = low >> QG_SUBCELL_BITS, last = (high - 1) >> QG_SUBCELL_BITS;
    if (first <= last) return (cells){first, last};
    return facing > 0 ? (cells){last, last} : (cells){first, first};
}

static void cut_rows(qg_stencil *s, const qg_fixed v[3], qg_normal n, int32_t x, int32_t z) {
    slice((spot){v[0].z, v[0].x}, (spot){v[1].z, v[1].x}, (spot){v[2].z, v[2].x}, z, s->rows,
          s->row_first, s->row_last);
    for (int32_t row = 0; row < s->rows; row++) {
        const cells covered = cover(s->row_first[row], s->row_last[row], n.x);
        s->row_first[row] = qg_max(covered.first - x, 0);
        s->row_last[row] = qg_min(covered.last - x, s->columns - 1);
    }
}

static void cut_heights(qg_stencil *s, const qg_fixed v[3], int32_t x, int32_t z) {
    if (v[0].y == v[1].y && v[0].y == v[2].y) {
        for (int32_t i = 0; i < s->rows; i++) s->row_low[i] = s->row_high[i] = v[0].y;
        for (int32_t i = 0; i < s->columns; i++) s->column_low[i] = s->column_high[i] = v[0].y;
        return;
    }
    slice((spot){v[0].z, v[0].y}, (spot){v[1].z, v[1].y}, (spot){v[2].z, v[2].y}, z, s->rows,
          s->row_low, s->row_high);
    slice((spot){v[0].x, v[0].y}, (spot){v[1].x, v[1].y}, (spot){v[2].x, v[2].y}, x, s->columns,
          s->column_low, s->column_high);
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
static void cut_plane(qg_stencil *s, const qg_fixed v[3], qg_normal n, int32_t rise, int32_t x,
                      int32_t z) {
    s->start = s->per_x = s->per_z = 0;
    s->shift = 0;
    s->spread = rise;
    if (n.y == 0 || rise == 0) return;
    const double per_x = -(double)n.x / (double)n.y * QG_SUBCELLS;
    const double per_z = -(double)n.z / (double)n.y * QG_SUBCELLS, tilt = fabs(per_x) + fabs(per_z);
    if (tilt > qg_least((double)rise * SHEER, 1 << (PLANE_BITS - 3)) && !s->is_floor) return;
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

bool qg_stencil_cut(qg_stencil *s, const qg_face *face, const qg_scenery *scene,
                    const qg_measures *m) {
    const qg_normal n = qg_face_normal(face);
    if (n.x == 0 && n.y == 0 && n.z == 0) return false;
    qg_fixed low, high;
    qg_face_box(face, &low, &high);
    const cells along_x = cover(low.x, high.x, n.x), along_z = cover(low.z, high.z, n.z);
    const int32_t x = qg_max(along_x.first, scene->x), z = qg_max(along_z.first, scene->z);
    s->x = x - scene->x;
    s->z = z - scene->z;
    s->columns = qg_min(along_x.last + 1, scene->x + m->width) - x;
    s->rows = qg_min(along_z.last + 1, scene->z + m->width) - z;
    if (s->columns <= 0 || s->rows <= 0) return false;

    /* A walkable face gives no ground above its own top, though its plane may be higher at the
     * centre. One that is not walkable must claim every cell that it touches, so it does. */
    const bool barred = scene->surfaces[face->surface].rules & QG_NOT_WALKABLE;
    s->is_floor = (n.y > 0 || m->two_sided) && qg_is_level(n, m);
    s->floor_cap = barred ? m->slope : 0;
    s->floor_add = (int32_t)face->surface + (barred ? BARRED_LEAD << QG_SURFACE_BITS : 0);
    s->base = low.y;
    cut_rows(s, face->v, n, x, z);
    cut_heights(s, face->v, x, z);
    cut_plane(s, face->v, n, high.y - low.y, x, z);
    return true;
}
