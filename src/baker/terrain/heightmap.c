/* heightmap.c: rasterizes a heightmap directly, without making triangles of it. A diagonal (the
 * fold) divides each square into two flat halves, and a cell covers a rectangle of the square.
 *
 *     start +-----------+ corner
 *           | \   ..... |
 *           |   \ :cell:|
 *           |     \....:|
 *           |       \   |
 *           +-----------+ end
 *
 * In each half, coordinate `a` runs from the fold's start to the half's own corner, and `b` from
 * there to the fold's end. Both go from 0 to 1, so the half is where a >= b. Its part of a cell
 * has at most five corners, and is lowest and highest at two of them. This gives the same spans
 * as the two triangles would, with no triangles to store, sort into tiles or set up. */
#include "baker/terrain/heightmap.h"

#include "base/error.h"

static double sample_height_units(const qg_checked_heightmap *heightmap, size_t sample) {
    const qg_heightmap *map = &heightmap->given;
    const double value = map->heights ? (double)map->heights[sample] : map->heights16[sample];
    return heightmap->base + value * heightmap->scale;
}

static qg_status check_shape(const qg_heightmap *map, size_t item, qg_error *err) {
    const char *fault = NULL;
    if (map->columns < 2 || map->rows < 2) fault = "need at least 2 columns and 2 rows";
    if (map->rows > 0 && map->columns > SIZE_MAX / sizeof(float) / map->rows)
        fault = "it has more samples than memory could hold";
    if (!map->heights == !map->heights16) fault = "need either heights or heights16";
    if (map->fold > QG_FOLD_ALTERNATING) fault = "its fold is not a qg_fold";
    if (!isfinite(map->origin.y) || !isfinite(map->height_scale))
        fault = "its origin or height_scale is not finite";
    return fault ? QG_FAIL_AT(err, QG_ERR_INPUT, item, "heightmap %zu: %s", item, fault) : QG_OK;
}

static qg_status check_samples(const qg_checked_heightmap *heightmap, size_t item,
                               uint32_t surface_count, double height_unit, qg_error *err) {
    const qg_heightmap *map = &heightmap->given;
    const size_t columns = map->columns, squares = (columns - 1) * (map->rows - 1);
    /* A sample that is not a number passes this test, and later makes a hole. */
    for (size_t i = 0; i < columns * map->rows; i++)
        if (fabs(sample_height_units(heightmap, i)) > QG_MAX_HEIGHT_UNIT)
            return QG_FAIL_AT(err, QG_ERR_LIMIT, item,
                              "heightmap %zu: sample (%zu, %zu) is %g m high; with these cells the "
                              "world reaches %.0f m up and down",
                              item, i % columns, i / columns,
                              sample_height_units(heightmap, i) * height_unit,
                              QG_MAX_HEIGHT_UNIT * height_unit);
    for (size_t i = 0; map->surfaces && i < squares; i++)
        if (map->surfaces[i] >= surface_count)
            return QG_FAIL_AT(err, QG_ERR_INPUT, item,
                              "heightmap %zu: square (%zu, %zu) names surface %d; there are %u",
                              item, i % (columns - 1), i / (columns - 1), map->surfaces[i],
                              surface_count);
    return QG_OK;
}

qg_status qg_heightmap_check(const qg_heightmap *given, size_t item, uint32_t surface_count,
                             qg_scale scale, qg_checked_heightmap *out, qg_error *err) {
    *out = (qg_checked_heightmap){.given = QG_HEIGHTMAP_INIT};
    const qg_heightmap *map = &out->given;
    qg_status status =
        qg_read_struct(&out->given, sizeof *map, QG_HEIGHTMAP_SIZE_V1, given, "heightmap", err);
    if (status == QG_OK) status = check_shape(map, item, err);
    if (status == QG_OK)
        status = qg_grid_mapping_make(&out->x, map->origin.x, map->spacing_x, map->columns - 1,
                                      scale, "heightmap", item, err);
    if (status == QG_OK)
        status = qg_grid_mapping_make(&out->z, map->origin.z, map->spacing_z, map->rows - 1, scale,
                                      "heightmap", item, err);
    if (status != QG_OK) return status;
    /* Fold the origin, the height scale and the unit into one multiply and add for each sample. */
    const double height_unit = scale.height_unit * scale.cell;
    out->base = qg_decimal_value(map->origin.y) / height_unit;
    out->scale = qg_decimal_value(map->height_scale) / height_unit;
    return check_samples(out, item, surface_count, height_unit, err);
}

enum { NO_HEIGHT = -QG_HEIGHT_LIMIT };

/* The heights at a square's corners: its own sample's, and those to the east, south and both. */
static void get_corners(const qg_heightmap_patch *patch, uint32_t i, uint32_t k, int32_t out[4]) {
    const int32_t *row = patch->heights + (size_t)k * (patch->x.count + 1) + i;
    out[0] = row[0];
    out[1] = row[1];
    out[2] = row[patch->x.count + 1];
    out[3] = row[patch->x.count + 2];
}

/* Returns a square's surface, or QG_HOLE if it is marked as a hole or a corner has no height. */
static int32_t surface_of(const qg_heightmap_patch *patch, const qg_heightmap *map, uint32_t i,
                          uint32_t k) {
    const size_t square = (size_t)(patch->z.first + k) * (map->columns - 1) + patch->x.first + i;
    int32_t y[4];
    get_corners(patch, i, k, y);
    if (qg_min(qg_min(y[0], y[1]), qg_min(y[2], y[3])) == NO_HEIGHT) return QG_HOLE;
    if (map->holes && map->holes[square]) return QG_HOLE;
    return map->surfaces ? map->surfaces[square] : 0;
}

bool qg_heightmap_patch_make(qg_heightmap_patch *patch, const qg_checked_heightmap *heightmap,
                             const qg_tile_input *tile_input, const qg_bake_config *config,
                             qg_arena *arena) {
    *patch = (qg_heightmap_patch){
        .x = qg_grid_mapping_clip(&heightmap->x, tile_input->x, config->width, 0, arena),
        .fold = heightmap->given.fold};
    if (patch->x.count > 0)
        patch->z = qg_grid_mapping_clip(&heightmap->z, tile_input->z, config->width, 0, arena);
    const uint32_t columns = patch->x.count, rows = patch->z.count;
    if (rows == 0) return false;
    int32_t *height = patch->heights = QG_NEW(arena, int32_t, (size_t)(columns + 1) * (rows + 1));
    int32_t *surface = patch->surfaces = QG_NEW(arena, int32_t, (size_t)columns * rows);
    if (arena->failed) return false;
    /* Snap the samples. One that is not a number makes holes of the squares around it. */
    for (size_t k = patch->z.first; k <= patch->z.first + rows; k++)
        for (size_t i = patch->x.first; i <= patch->x.first + columns; i++) {
            const double height_units =
                sample_height_units(heightmap, k * heightmap->given.columns + i);
            *height++ = isnan((float)height_units) ? NO_HEIGHT : qg_round(height_units);
        }
    for (uint32_t k = 0; k < rows; k++)
        for (uint32_t i = 0; i < columns; i++)
            *surface++ = surface_of(patch, &heightmap->given, i, k);
    return true;
}

/* True if a square's fold starts at its eastern corner. */
static bool is_mirrored(const qg_heightmap_patch *patch, uint32_t i, uint32_t k) {
    return patch->fold == QG_FOLD_ALTERNATING ? (patch->x.first + i + patch->z.first + k) % 2 == 1
                                              : patch->fold == QG_FOLD_OTHER;
}

/* The plane of one half of a square: its height at the fold's start, and its rise along `a` and
 * `b`. */
typedef struct half_square {
    double start, rise_a, rise_b; /* height units */
    bool is_level, is_rough;
} half_square;

static half_square make_half(int32_t start, int32_t corner, int32_t end, int64_t length_a,
                             int64_t length_b, const qg_bake_config *config) {
    /* The normal is the cross product of the half's two legs. Only its steepness is used. */
    const qg_normal n = {(corner - start) * length_b, length_a * length_b,
                         (end - corner) * length_a};
    const bool is_level = qg_is_walkable_slope(n, config);
    const double fold2 = (double)(length_a * length_a + length_b * length_b);
    return (half_square){start, corner - start, end - corner, is_level,
                         !is_level && qg_is_rough(n, fold2, config)};
}

static double height_at(const half_square *h, double a, double b) {
    return h->start + a * h->rise_a + b * h->rise_b;
}

/* A cell's extent along one axis of a square, in fractions of the square. The ends are clipped
 * to the square, but the middle may be outside it. */
typedef struct cell_extent {
    double low, middle, high;
} cell_extent;

static cell_extent cell_extent_of(int32_t from, int32_t length, double per_subcell) {
    const int32_t middle = from + QG_SUBCELLS / 2;
    return (cell_extent){qg_max(from, 0) * per_subcell, middle * per_subcell,
                         qg_min(from + QG_SUBCELLS, length) * per_subcell};
}

/* Returns the lowest and highest points of a half within a cell. */
static inline qg_range heights_in(const half_square *h, cell_extent a, cell_extent b) {
    if (a.low >= b.high) {
        /* The fold misses the cell, so the extremes are at opposite corners of a rectangle. */
        const double middle = height_at(h, (a.low + a.high) / 2, (b.low + b.high) / 2);
        const double spread =
            (fabs(h->rise_a) * (a.high - a.low) + fabs(h->rise_b) * (b.high - b.low)) / 2;
        return (qg_range){middle - spread, middle + spread};
    }
    /* Clip the rectangle to a >= b, and try each corner of what is left. */
    a.low = qg_fmax(a.low, b.low);
    b.high = qg_fmin(b.high, a.high);
    const double y[5] = {height_at(h, a.high, b.low), height_at(h, a.low, b.low),
                         height_at(h, a.high, b.high), height_at(h, a.low, a.low),
                         height_at(h, b.high, b.high)};
    qg_range range = {y[0], y[0]};
    for (int k = 1; k < 5; k++)
        range = (qg_range){qg_fmin(range.low, y[k]), qg_fmax(range.high, y[k])};
    return range;
}

static inline qg_span span_of_half(const half_square *h, cell_extent a, cell_extent b,
                                   uint32_t surface, const qg_span_accumulator *accumulator) {
    const qg_range range = heights_in(h, a, b);
    qg_span span = {qg_round(range.low), qg_round(range.high), QG_NO_FLOOR};
    /* A half that is level enough to walk on gives floor, which is measured at the cell's centre.
     * A small steep one marks the span as rough. */
    if (h->is_level)
        span.floor = qg_accumulator_floor(accumulator, qg_round(height_at(h, a.middle, b.middle)),
                                          span.high, surface);
    else if (h->is_rough &&
             !(accumulator->tile_input->surfaces[surface].rules & QG_RULE_NOT_WALKABLE))
        span.floor = qg_accumulator_floor(accumulator, qg_round(height_at(h, a.middle, b.middle)),
                                          span.high - accumulator->config->rough_depth, surface);
    return span;
}

static void rasterize_square(const qg_heightmap_patch *patch, uint32_t i, uint32_t k,
                             uint32_t surface, qg_span_accumulator *accumulator) {
    const double epsilon =
        1e-12; /* a cell that only touches the fold is not in the half beyond it */
    const qg_tile_input *tile_input = accumulator->tile_input;
    const int32_t *line_x = patch->x.lines + i, *line_z = patch->z.lines + k;
    const int32_t width = line_x[1] - line_x[0], depth = line_z[1] - line_z[0];
    const bool mirrored = is_mirrored(patch, i, k);
    int32_t y[4];
    get_corners(patch, i, k, y);
    const int32_t start = y[mirrored], end = y[2 + !mirrored];
    /* One half is reached from the fold's start by going along x first, and the other along z. */
    const half_square x_first =
                          make_half(start, y[!mirrored], end, width, depth, accumulator->config),
                      z_first =
                          make_half(start, y[2 + mirrored], end, depth, width, accumulator->config);
    const qg_grid_range columns = qg_cells_overlapped(line_x[0], line_x[1], tile_input->x,
                                                      accumulator->config->width),
                        rows = qg_cells_overlapped(line_z[0], line_z[1], tile_input->z,
                                                   accumulator->config->width);
    const double per_x = 1.0 / width, per_z = 1.0 / depth;
    for (int32_t z = rows.first; z < rows.end; z++) {
        const cell_extent v =
            cell_extent_of((tile_input->z + z) * QG_SUBCELLS - line_z[0], depth, per_z);
        for (int32_t x = columns.first; x < columns.end; x++) {
            const int32_t west = (tile_input->x + x) * QG_SUBCELLS;
            /* Where the fold is mirrored, x is measured from the square's eastern side. */
            const cell_extent u = cell_extent_of(
                mirrored ? line_x[1] - west - QG_SUBCELLS : west - line_x[0], width, per_x);
            /* Start with an empty span, and add each half that the cell overlaps. */
            qg_span span = {QG_HEIGHT_LIMIT, -QG_HEIGHT_LIMIT, QG_NO_FLOOR};
            if (u.high > v.low + epsilon) span = span_of_half(&x_first, u, v, surface, accumulator);
            if (v.high > u.low + epsilon)
                span = qg_span_union(span, span_of_half(&z_first, v, u, surface, accumulator));
            qg_accumulator_add(accumulator, x, z, span);
        }
    }
}

void qg_heightmap_patch_rasterize(const qg_heightmap_patch *patch,
                                  qg_span_accumulator *accumulator) {
    const int32_t *surface = patch->surfaces;
    for (uint32_t k = 0; k < patch->z.count; k++)
        for (uint32_t i = 0; i < patch->x.count; i++, surface++)
            if (*surface != QG_HOLE && qg_accumulator_accepts(accumulator, (uint32_t)*surface))
                rasterize_square(patch, i, k, (uint32_t)*surface, accumulator);
}

static void add_faces(const qg_heightmap_patch *patch, uint32_t i, uint32_t k, qg_face_list *out,
                      qg_arena *arena) {
    /* The corners of the two triangles, numbered as by get_corners(), for each direction of the
     * fold. */
    static const int halves[2][2][3] = {{{0, 3, 1}, {0, 2, 3}}, {{0, 2, 1}, {1, 2, 3}}};
    if (patch->surfaces[k * patch->x.count + i] == QG_HOLE) return;
    int32_t y[4];
    get_corners(patch, i, k, y);
    qg_fixed corners[4];
    for (uint32_t c = 0; c < 4; c++)
        corners[c] = (qg_fixed){patch->x.lines[i + c % 2], y[c], patch->z.lines[k + c / 2]};
    for (int h = 0; h < 2; h++) {
        const int *v = halves[is_mirrored(patch, i, k)][h];
        (void)QG_APPEND(arena, out, (qg_face){{corners[v[0]], corners[v[1]], corners[v[2]]}, 0});
    }
}

void qg_heightmap_patch_faces(const qg_heightmap_patch *patch, qg_fixed low, qg_fixed high,
                              qg_face_list *out, qg_arena *arena) {
    const qg_grid_range columns = qg_intervals_touched(&patch->x, low.x, high.x),
                        rows = qg_intervals_touched(&patch->z, low.z, high.z);
    for (int32_t k = rows.first; k < rows.end; k++)
        for (int32_t i = columns.first; i < columns.end; i++)
            add_faces(patch, (uint32_t)i, (uint32_t)k, out, arena);
}
