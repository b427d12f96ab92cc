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

enum { /* in height units */
       EDGE_ERROR = QG_HEIGHT_UNITS,
       CELL_ERROR = QG_HEIGHT_UNITS * 3 / 2,
       MEAN_ERROR = QG_HEIGHT_UNITS * 2 / 5, /* by which a whole triangle may float or sink */
       FLAT = QG_HEIGHT_UNITS / 4
};
enum { MEAN_CELLS = 24, MAX_SAMPLES = 2 * QG_TILE_CELLS, HALF_CELL = QG_SUBCELLS / 2 };

typedef struct height_builder {
    const qg_floor *floor;
    const qg_kernels *kernels;
    const qg_polygons *polygons;
    qg_delaunay mesh;        /* of the current polygon */
    qg_footprint *footprint; /* likewise */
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

/* The ground at a point on an edge is read from the cell that contains the point, so that the
 * polygon across the edge reads the same. If that is not floor, it is extrapolated from a nearby
 * cell of this polygon's footprint. */
static sample sample_at(const height_builder *s, int32_t x, int32_t z) {
    const int32_t toward_x = x & HALF_CELL ? 1 : -1, toward_z = z & HALF_CELL ? 1 : -1;
    for (int i = 0; i < 4; i++) { /* the cell that contains the point, then the three nearest it */
        const int32_t cx = (x >> QG_SUBCELL_BITS) + (i & 1) * toward_x,
                      cz = (z >> QG_SUBCELL_BITS) + (i >> 1) * toward_z;
        cell_offset b = {qg_footprint_at(s->footprint, cx, cz), (double)x / QG_SUBCELLS - cx - 0.5,
                         (double)z / QG_SUBCELLS - cz - 0.5};
        if (!qg_is_cell(b.cell)) continue;
        if (i & 1) b = step_if_kept(s->floor, b, toward_x > 0 ? QG_WEST : QG_EAST);
        if (i & 2) b = step_if_kept(s->floor, b, toward_z > 0 ? QG_NORTH : QG_SOUTH);
        return (sample){
            {x, qg_round(qg_ground_near(s->floor, b.cell, b.x, b.z)), z}, b.cell, false};
    }
    return (sample){{x, 0, z}, QG_NONE, false};
}

/* Returns the sample between two others that is farthest in height from the line joining them,
 * or -1 if none is too far. */
static int32_t worst_sample(const height_builder *s, const sample *samples, int32_t from,
                            int32_t to) {
    const double rise = (double)(samples[to].at.y - samples[from].at.y) / (to - from);
    int32_t worst = -1, most = EDGE_ERROR;
    for (int32_t i = from + 1; i < to; i++) {
        const int32_t off = samples[from].at.y + (int32_t)(rise * (i - from)) - samples[i].at.y;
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
    const double dx = (double)(b.x - a.x) / last, dz = (double)(b.z - a.z) / last;
    samples[0] = (sample){a, QG_NONE, true};
    for (int32_t i = 1; i < last; i++)
        samples[i] = sample_at(s, qg_round(a.x + dx * i), qg_round(a.z + dz * i));
    samples[last] = (sample){b, QG_NONE, true};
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
        else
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

/* Prepares triangle `t` for the kernel. It contains the cell centres on its edges too, except
 * for those on the polygon's boundary. */
static qg_fit_triangle fit_triangle_of(const qg_delaunay *mesh, uint32_t t) {
    const qg_face face = {{qg_edge_start(mesh, 3 * t), qg_edge_start(mesh, 3 * t + 1),
                           qg_edge_start(mesh, 3 * t + 2)},
                          0};
    qg_fixed low, high;
    qg_face_box(&face, &low, &high);
    qg_fit_triangle f = {.low = {(low.x + HALF_CELL - 1) >> QG_SUBCELL_BITS, 0,
                                 (low.z + HALF_CELL - 1) >> QG_SUBCELL_BITS},
                         .high = {(high.x - HALF_CELL) >> QG_SUBCELL_BITS, 0,
                                  (high.z - HALF_CELL) >> QG_SUBCELL_BITS},
                         .plane = plane_of(face.v[0], face.v[1], face.v[2])};
    for (uint32_t k = 0; k < 3; k++) {
        const qg_fixed a = face.v[k], b = face.v[(k + 1) % 3];
        f.at_origin[k] = (int32_t)qg_fixed_signed_area2(a, b, (qg_fixed){HALF_CELL, 0, HALF_CELL}) +
                         (mesh->edges.items[3 * t + k].twin != QG_NONE);
        f.per_x[k] = (b.z - a.z) * QG_SUBCELLS;
        f.per_z[k] = (a.x - b.x) * QG_SUBCELLS;
    }
    return f;
}

/* Returns true if a triangle misses some cell by too much. The limit is tighter for a large
 * triangle that is too high or too low on average. */
static bool needs_point(qg_fit_result fit) {
    const bool floats = fit.cells >= MEAN_CELLS && qg_abs(fit.sum) > fit.cells * MEAN_ERROR;
    return fit.most > (floats ? MEAN_ERROR : CELL_ERROR);
}

static qg_fixed worst_point(const height_builder *s, qg_fit_result fit) {
    return (qg_fixed){fit.x * QG_SUBCELLS + HALF_CELL, s->footprint->grid.ground[fit.z][fit.x],
                      fit.z * QG_SUBCELLS + HALF_CELL};
}

/* Adds a point to triangle `t` if it needs one. Most ground has no steps, so the tolerances are not
 * worked out until it makes a difference. */
static void improve(height_builder *s, uint32_t t) {
    const qg_fit_triangle triangle = fit_triangle_of(&s->mesh, t);
    qg_fit_result fit = s->kernels->fit(&s->footprint->grid, &triangle);
    if (needs_point(fit) && !s->footprint->grid.has_tolerance) {
        const qg_fixed worst = worst_point(s, fit);
        const bool is_above = plane_at(triangle.plane, worst.x, worst.z) > worst.y;
        if (is_within_step(s->floor, s->footprint->cells[fit.z][fit.x],
                           is_above ? fit.most : -fit.most)) {
            qg_footprint_add_tolerances(s->footprint, s->floor);
            fit = s->kernels->fit(&s->footprint->grid, &triangle);
        }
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

/* True if the surface is only the corners, in one plane, so that the plain fan will do. */
static bool is_planar(const height_builder *s, uint32_t corners) {
    if (s->mesh.points.count > corners) return false;
    const qg_height_plane p = plane_of(qg_edge_start(&s->mesh, 0), qg_edge_start(&s->mesh, 1),
                                       qg_edge_start(&s->mesh, 2));
    for (const qg_fixed *v = s->mesh.points.items; v < s->mesh.points.items + corners; v++)
        if (fabs(plane_at(p, v->x, v->z) - v->y) > FLAT) return false;
    return true;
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
    if (high - low <= MEAN_ERROR || arena->failed || !start_surface(s, corners)) return;
    qg_footprint_find(s->footprint, s->floor, draft, polygon, s->polygons->corner_cells);
    for (uint32_t k = 0; k < corners; k++) subdivide_edge(s, k, (k + 1) % corners);
    refine(s);
    if (is_planar(s, corners)) return;
    for (uint32_t i = corners; i < s->mesh.points.count; i++)
        (void)QG_APPEND(arena, &s->points, s->mesh.points.items[i]);
    for (const qg_half_edge *h = s->mesh.edges.items; h < s->mesh.edges.items + s->mesh.edges.count;
         h += 3)
        (void)QG_APPEND(
            arena, &s->triangles,
            (qg_triangle){{(uint16_t)h[0].from, (uint16_t)h[1].from, (uint16_t)h[2].from}});
}

bool qg_heights_build(const qg_floor *floor, const qg_regions *regions,
                      const qg_bake_config *config, qg_polygons *polygons, qg_arena *arena) {
    qg_tile_draft *draft = &polygons->draft;
    height_builder s = {.floor = floor,
                        .kernels = &config->kernels,
                        .polygons = polygons,
                        .mesh = {.arena = arena}};
    s.footprint = QG_NEW(arena, qg_footprint, 1);
    draft->first_point = QG_ZEROS(arena, uint32_t, draft->polygon_count + 1);
    draft->first_triangle = QG_ZEROS(arena, uint32_t, draft->polygon_count + 1);
    for (uint32_t p = 0; p < draft->polygon_count && !arena->failed; p++) {
        build_surface(&s, p, regions->regions[polygons->region[p]]);
        draft->first_point[p + 1] = s.points.count;
        draft->first_triangle[p + 1] = s.triangles.count;
    }
    draft->points = s.points.items;
    draft->triangles = s.triangles.items;
    return !arena->failed;
}
