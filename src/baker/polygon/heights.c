/* heights.c: gives each polygon a triangulated surface that follows the ground, with few points.
 *
 * Each edge is sampled first, using only its own two ends, so both polygons that share it give
 * it the same points. Then the cell with the greatest error in each triangle becomes a point of
 * a Delaunay triangulation, until no error is too great (greedy insertion; Garland and Heckbert
 * 1995). Ground that is one plane needs no points at all.
 *
 * In the cells beside a step, a surface that passes between the step's two levels counts as
 * right. So stairs become a ramp, and not a hundred triangles. */
#include "baker/polygon/delaunay.h"
#include "baker/polygon/footprint.h"
#include "baker/polygon/polygons.h"

/* These are the greatest errors that are allowed, in height units. */
enum {
    EDGE_ERROR = QG_HEIGHT_UNITS,         /* at a point of an edge */
    CELL_ERROR = QG_HEIGHT_UNITS * 3 / 2, /* at a cell's centre */
    MEAN_ERROR = QG_HEIGHT_UNITS * 2 / 5, /* by which a whole triangle may float or sink */
    PLANE_ERROR = QG_HEIGHT_UNITS / 4     /* of corners that count as lying in one plane */
};
enum { MEAN_CELLS = 24 }; /* MEAN_ERROR applies to a triangle of at least this many cells */
enum { MAX_SAMPLES = 2 * QG_TILE_CELLS, HALF_CELL = QG_SUBCELLS / 2 };

typedef struct height_builder {
    const qg_floor *floor;
    const qg_kernels *kernels;
    const qg_polygons *polygons;
    qg_delaunay mesh;                                  /* of the current polygon */
    qg_footprint footprint;                            /* likewise */
    qg_arena *scratch;                                 /* has the footprint's arrays */
    int32_t first[QG_TILE_CELLS], last[QG_TILE_CELLS]; /* the rows of the current triangle */
    QG_LIST(qg_fixed) points;
    QG_LIST(qg_triangle) triangles;
} height_builder;

/* Returns true if a surface that is `off` above a cell's ground is within its step tolerance. */
static bool is_within_step(const qg_floor *floor, uint32_t cell, int32_t off) {
    const qg_step_tolerance allowed = qg_step_tolerance_at(floor, cell);
    return off >= -allowed.below && off <= allowed.above;
}

typedef struct sample {
    qg_fixed at;
    uint32_t cell; /* QG_NONE if there is no floor to measure */
    bool is_exact; /* otherwise the point is in the cell, and its height is that of the centre */
    bool kept;
} sample;

/* A cell, and where a point is from its centre, in cells. */
typedef struct cell_offset {
    uint32_t cell;
    double x, z;
} cell_offset;

static cell_offset step_if_kept(const qg_floor *floor, cell_offset b, int direction) {
    const uint32_t next = qg_neighbour(floor, b.cell, direction);
    if (!qg_is_kept(floor, next)) return b;
    return (cell_offset){next, b.x - qg_step_x(direction), b.z - qg_step_z(direction)};
}

/* Finds the ground at a point that is just outside the footprint, from a cell that is in it. */
static sample sample_beside(const height_builder *s, int32_t x, int32_t z) {
    const int32_t toward_x = x & HALF_CELL ? 1 : -1, toward_z = z & HALF_CELL ? 1 : -1;
    for (int i = 1; i < 4; i++) { /* the three cells that are nearest to the one with the point */
        const int32_t cx = (x >> QG_SUBCELL_BITS) + (i & 1) * toward_x,
                      cz = (z >> QG_SUBCELL_BITS) + (i >> 1) * toward_z;
        cell_offset b = {qg_footprint_at(&s->footprint, cx, cz), (double)x / QG_SUBCELLS - cx - 0.5,
                         (double)z / QG_SUBCELLS - cz - 0.5};
        if (!qg_is_cell(b.cell)) continue;
        if (i & 1) b = step_if_kept(s->floor, b, toward_x > 0 ? QG_WEST : QG_EAST);
        if (i & 2) b = step_if_kept(s->floor, b, toward_z > 0 ? QG_NORTH : QG_SOUTH);
        if (qg_fmin(b.x, b.z) >= -0.5 && qg_fmax(b.x, b.z) < 0.5)
            return (sample){{x, s->floor->ground[b.cell], z}, b.cell, false, false};
        return (sample){
            {x, qg_round(qg_ground_near(s->floor, b.cell, b.x, b.z)), z}, b.cell, true, false};
    }
    return (sample){{x, 0, z}, QG_NONE, true, false};
}

/* The ground at a point on an edge is read from the cell that contains the point, so that the
 * polygon across the edge reads the same. */
static inline sample sample_at(const height_builder *s, int32_t x, int32_t z) {
    const int32_t column = x >> QG_SUBCELL_BITS, row = z >> QG_SUBCELL_BITS;
    const uint32_t cell = qg_footprint_at(&s->footprint, column, row);
    if (!qg_is_cell(cell)) return sample_beside(s, x, z);
    return (sample){{x, qg_grid_ground(&s->footprint.grid, column, row), z}, cell, false, false};
}

/* Moves a sample's height from that of its cell's centre to that of its own place. */
static void make_exact(const qg_floor *floor, sample *p) {
    p->at.y =
        qg_round(qg_ground_near(floor, p->cell, (p->at.x % QG_SUBCELLS - HALF_CELL) * QG_SUBCELL,
                                (p->at.z % QG_SUBCELLS - HALF_CELL) * QG_SUBCELL));
    p->is_exact = true;
}

/* Returns the sample between two others that is farthest in height from the line joining them,
 * or -1 if none is too far. Only those that may be are measured exactly. */
static int32_t worst_sample(const height_builder *s, sample *samples, int32_t from, int32_t to) {
    const double rise = (double)(samples[to].at.y - samples[from].at.y) / (to - from);
    int32_t worst = -1, most = EDGE_ERROR;
    for (int32_t i = from + 1; i < to; i++) {
        const int32_t line = samples[from].at.y + (int32_t)(rise * (i - from));
        if (qg_abs(line - samples[i].at.y) <= most - EDGE_ERROR / 4) continue;
        if (!samples[i].is_exact) make_exact(s->floor, &samples[i]);
        const int32_t off = line - samples[i].at.y;
        if (qg_abs(off) <= most || samples[i].cell == QG_NONE ||
            is_within_step(s->floor, samples[i].cell, off))
            continue;
        most = qg_abs(off);
        worst = i;
    }
    return worst;
}

/* Samples the edge from `a` to `b` about once a cell, and marks those needed. Returns the last's
 * index. */
static int32_t sample_edge(const height_builder *s, qg_fixed a, qg_fixed b, sample *samples) {
    const int32_t last = qg_max(qg_max(qg_abs(b.x - a.x), qg_abs(b.z - a.z)) / QG_SUBCELLS, 1);
    samples[0] = (sample){a, QG_NONE, true, true};
    /* Positions have 16 bits of fraction, and start half a subcell on so that they round. */
    const int32_t dx = (b.x - a.x) * 0x10000 / last, dz = (b.z - a.z) * 0x10000 / last;
    for (int32_t i = 1; i < last; i++)
        samples[i] = sample_at(s, a.x + ((dx * i + 0x8000) >> 16), a.z + ((dz * i + 0x8000) >> 16));
    samples[last] = (sample){b, QG_NONE, true, true};
    /* This is Douglas-Peucker simplification on the heights. */
    for (int32_t from = 0; from < last;) {
        int32_t to = from + 1;
        while (!samples[to].kept) to++;
        const int32_t worst = worst_sample(s, samples, from, to);
        if (worst < 0)
            from = to;
        else
            samples[worst].kept = true;
    }
    return last;
}

/* Adds the points that one edge of the polygon needs. */
static void subdivide_edge(height_builder *s, uint32_t from, uint32_t to) {
    const qg_fixed a = s->mesh.points.items[from], b = s->mesh.points.items[to];
    /* Always sample in the same direction, so that the polygon across the edge rounds alike. */
    const bool forward = a.x < b.x || (a.x == b.x && a.z < b.z);
    sample samples[MAX_SAMPLES];
    const int32_t last = sample_edge(s, forward ? a : b, forward ? b : a, samples);
    for (int32_t i = 1; i < last; i++) {
        const sample *next = &samples[forward ? i : last - i];
        const uint32_t point = next->kept ? qg_delaunay_add(&s->mesh, next->at) : QG_NONE;
        if (point == QG_NONE) continue;
        if (qg_delaunay_split_boundary(&s->mesh, qg_delaunay_edge(&s->mesh, from, to), point))
            from = point;
        else /* Rounding would fold a thin triangle, so the point is taken back. */
            s->mesh.leaving.count = --s->mesh.points.count;
    }
}

/* Triangulates the polygon's own corners, putting in last those that lie on a straight line. */
static bool start_surface(height_builder *s, uint32_t count) {
    const qg_fixed *p = s->mesh.points.items;
    uint32_t sharp[QG_MAX_CORNERS], found = 0;
    for (uint32_t k = 0; k < count; k++)
        if (qg_fixed_signed_area2(p[(k + count - 1) % count], p[k], p[(k + 1) % count]) > 0)
            sharp[found++] = k;
    if (!qg_delaunay_start(&s->mesh, sharp, found)) return false;
    for (uint32_t i = 0; i < found; i++) {
        const uint32_t to = sharp[(i + 1) % found];
        for (uint32_t from = sharp[i], k = (from + 1) % count; k != to;
             from = k, k = (k + 1) % count)
            if (!qg_delaunay_split_boundary(&s->mesh, qg_delaunay_edge(&s->mesh, from, to), k))
                return false;
    }
    return true;
}

static qg_height_plane plane_of(qg_fixed a, qg_fixed b, qg_fixed c) {
    const double area = (double)qg_fixed_signed_area2(a, b, c), by = b.y - a.y, cy = c.y - a.y;
    const double per_x = (cy * (b.z - a.z) - by * (c.z - a.z)) / area;
    const double per_z = (by * (c.x - a.x) - cy * (b.x - a.x)) / area;
    return (qg_height_plane){a.y - per_x * a.x - per_z * a.z, per_x, per_z};
}

static double plane_at(qg_height_plane p, int32_t x, int32_t z) {
    return p.y + p.per_x * x + p.per_z * z;
}

/* Bounds the rows that the edge from `a` to `b` crosses, to the cell centres on its left, and those
 * on it if it `is_shared`. */
static void bound_rows(height_builder *s, qg_fixed a, qg_fixed b, bool is_shared) {
    /* An edge that runs toward +z is on the triangle's west. */
    const bool is_west = b.z > a.z;
    const int32_t top = (qg_min(a.z, b.z) + HALF_CELL - 1) >> QG_SUBCELL_BITS,
                  last = (qg_max(a.z, b.z) - HALF_CELL) >> QG_SUBCELL_BITS;
    /* Positions have 32 bits of fraction. One that is not on a centre is at least 2^-21 from it, so
     * a nudge of 2^-23 outweighs the rounding, and decides only those that are. */
    const double one = 0x1p32, slope = (double)(b.x - a.x) / (b.z - a.z);
    const double start = a.x - HALF_CELL + slope * (top * QG_SUBCELLS + HALF_CELL - a.z);
    int64_t x = (int64_t)(start * (one / QG_SUBCELLS)) + (is_west == is_shared ? -512 : 512);
    const int64_t per_row = (int64_t)(slope * one);
    int32_t *bounds = is_west ? s->first : s->last;
    for (int32_t z = top; z <= last; z++, x += per_row) bounds[z] = (int32_t)(x >> 32) + is_west;
}

/* Scan-converts triangle `t`. It contains the cell centres on its edges too, except for those on
 * the polygon's boundary. */
static qg_fit_patch patch_of(height_builder *s, uint32_t t) {
    const qg_fixed v[3] = {qg_edge_start(&s->mesh, 3 * t), qg_edge_start(&s->mesh, 3 * t + 1),
                           qg_edge_start(&s->mesh, 3 * t + 2)};
    qg_fit_patch patch = {(qg_min(v[0].z, qg_min(v[1].z, v[2].z)) + HALF_CELL) >> QG_SUBCELL_BITS,
                          (qg_max(v[0].z, qg_max(v[1].z, v[2].z)) + HALF_CELL - 1) >>
                              QG_SUBCELL_BITS,
                          s->first, s->last, plane_of(v[0], v[1], v[2])};
    for (uint32_t k = 0; k < 3; k++) {
        const qg_fixed a = v[k], b = v[(k + 1) % 3];
        const bool is_shared = s->mesh.edges.items[3 * t + k].twin != QG_NONE;
        if (a.z != b.z)
            bound_rows(s, a, b, is_shared);
        else if (is_shared && b.x < a.x && a.z % QG_SUBCELLS == HALF_CELL)
            patch.top--; /* A shared edge along a row belongs to the triangle south of it. */
    }
    return patch;
}

/* Returns true if a triangle misses some cell by too much. The limit is tighter for a large
 * triangle that is too high or too low on average. */
static bool needs_point(qg_fit_result fit) {
    const bool floats = fit.cells >= MEAN_CELLS && qg_abs(fit.sum) > fit.cells * MEAN_ERROR;
    return fit.most > (floats ? MEAN_ERROR : CELL_ERROR);
}

static qg_fixed worst_point(const height_builder *s, qg_fit_result fit) {
    return (qg_fixed){fit.x * QG_SUBCELLS + HALF_CELL,
                      qg_grid_ground(&s->footprint.grid, fit.x, fit.z),
                      fit.z * QG_SUBCELLS + HALF_CELL};
}

/* Adds a point to triangle `t` if it needs one. Most ground has no steps, so the tolerances are not
 * worked out until it makes a difference. */
static void improve(height_builder *s, uint32_t t) {
    const qg_fit_patch triangle = patch_of(s, t);
    qg_fit_result fit = s->kernels->fit(&s->footprint.grid, &triangle);
    if (needs_point(fit) && !s->footprint.grid.below) {
        const qg_fixed worst = worst_point(s, fit);
        const bool is_above = plane_at(triangle.plane, worst.x, worst.z) > worst.y;
        if (is_within_step(s->floor, qg_footprint_at(&s->footprint, fit.x, fit.z),
                           is_above ? fit.most : -fit.most) &&
            qg_footprint_add_tolerances(&s->footprint, s->floor, s->scratch))
            fit = s->kernels->fit(&s->footprint.grid, &triangle);
    }
    if (needs_point(fit)) (void)qg_delaunay_insert(&s->mesh, worst_point(s, fit), t);
}

/* Checks every triangle that is new or has changed, until a whole pass finds none. */
static void refine(height_builder *s) {
    for (bool any = true; any && !s->mesh.arena->failed;) {
        any = false;
        for (uint32_t t = 0; t < s->mesh.changed.count; t++) {
            if (!s->mesh.changed.items[t]) continue;
            s->mesh.changed.items[t] = 0;
            improve(s, t);
            any = true;
        }
    }
}

/* Finds the plane through three of a polygon's corners, and returns true if all are in it. */
static bool is_planar(const qg_fixed *corners, uint32_t count, qg_height_plane *plane) {
    uint32_t widest = 1;
    int64_t most = 0;
    for (uint32_t k = 1; k + 1 < count; k++) {
        const int64_t area2 = qg_fixed_signed_area2(corners[0], corners[k], corners[k + 1]);
        widest = area2 > most ? k : widest;
        most = area2 > most ? area2 : most;
    }
    *plane = plane_of(corners[0], corners[widest], corners[widest + 1]);
    for (uint32_t k = 1; k < count; k++)
        if (fabs(plane_at(*plane, corners[k].x, corners[k].z) - corners[k].y) > PLANE_ERROR)
            return false;
    return true;
}

/* Returns true if all the ground of the footprint is too near a plane to need a point. */
static bool lies_in(const height_builder *s, qg_height_plane plane) {
    const qg_footprint *f = &s->footprint;
    const qg_fit_patch patch = {f->top, f->end, f->grid.first, f->grid.last, plane};
    return s->kernels->fit(&f->grid, &patch).most <= MEAN_ERROR;
}

/* Appends one polygon's extra points and its triangles, or nothing if its corners describe it. */
static void build_surface(height_builder *s, uint32_t polygon, qg_region region) {
    const qg_tile_draft *draft = &s->polygons->draft;
    qg_arena *arena = s->mesh.arena;
    const uint32_t first = draft->first_corner[polygon],
                   corners = draft->first_corner[polygon + 1] - first;
    int32_t low = region.low, high = region.high;
    qg_delaunay_clear(&s->mesh);
    for (uint32_t c = first; c < first + corners; c++) {
        (void)qg_delaunay_add(
            &s->mesh, (qg_fixed){draft->corner_x[c], draft->corner_y[c], draft->corner_z[c]});
        low = qg_min(low, draft->corner_y[c]);
        high = qg_max(high, draft->corner_y[c]);
    }
    /* On level ground there is no need to look at the cells. */
    if (high - low <= MEAN_ERROR || arena->failed) return;
    if (!qg_footprint_find(&s->footprint, s->floor, draft, polygon, s->polygons->corner_cells,
                           s->scratch))
        return;
    /* If the corners are in one plane and no point is added, the plain fan will do. */
    qg_height_plane plane;
    const bool is_flat = is_planar(s->mesh.points.items, corners, &plane);
    if ((is_flat && lies_in(s, plane)) || !start_surface(s, corners)) return;
    for (uint32_t k = 0; k < corners; k++) subdivide_edge(s, k, (k + 1) % corners);
    refine(s);
    if (is_flat && s->mesh.points.count == corners) return;
    for (uint32_t i = corners; i < s->mesh.points.count; i++)
        (void)QG_APPEND(arena, &s->points, s->mesh.points.items[i]);
    for (const qg_half_edge *h = s->mesh.edges.items; h < s->mesh.edges.items + s->mesh.edges.count;
         h += 3)
        (void)QG_APPEND(
            arena, &s->triangles,
            (qg_triangle){{(uint16_t)h[0].from, (uint16_t)h[1].from, (uint16_t)h[2].from}});
}

bool qg_heights_build(const qg_floor *floor, const qg_regions *regions,
                      const qg_bake_config *config, qg_polygons *polygons, qg_arena *arena,
                      qg_arena *scratch) {
    qg_tile_draft *draft = &polygons->draft;
    height_builder s = {.floor = floor,
                        .kernels = &config->kernels,
                        .polygons = polygons,
                        .mesh = {.arena = arena},
                        .scratch = scratch};
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    draft->first_point = QG_ZEROS(arena, uint32_t, draft->polygon_count + 1);
    draft->first_triangle = QG_ZEROS(arena, uint32_t, draft->polygon_count + 1);
    for (uint32_t p = 0; p < draft->polygon_count && !arena->failed; p++) {
        build_surface(&s, p, regions->regions[polygons->region[p]]);
        qg_arena_rewind(scratch, mark);
        draft->first_point[p + 1] = s.points.count;
        draft->first_triangle[p + 1] = s.triangles.count;
    }
    draft->points = s.points.items;
    draft->triangles = s.triangles.items;
    return !arena->failed && !scratch->failed;
}
