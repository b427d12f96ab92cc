/* safety.c: checks that every polygon keeps the body clear of walls and ledges (docs/safety.md).
 * It shares no code with erosion or simplifying, so that it cannot share their mistakes.
 *
 * A polygon must have a footprint: one floor cell in each column that it enters, such that cells
 * side by side are neighbours, and the surface is near their ground. Going from neighbour to
 * neighbour keeps the footprint on one storey. From every cell of the footprint we walk out to find
 * the hazards nearby, and measure the exact distance from each of them to the part of the polygon
 * that is in that cell. In a refined cell the hazards may be fine cells instead (fine_hazards.h).
 */
#include "baker/polygon/polygons.h"
#include "baker/voxel/fine_hazards.h"
#include "base/error.h"

#define EPSILON 1e-9

enum { MAX_PATCH_CORNERS = QG_MAX_CORNERS + 4 }; /* a polygon cut by a square */

typedef struct patch { /* the part of a polygon or a triangle that is in one cell; in cells */
    int32_t x, z;
    uint32_t count;
    qg_point corners[MAX_PATCH_CORNERS + 1];
} patch;

/* Keeps the part of a patch where nx * x + nz * z <= limit (Sutherland-Hodgman clipping). */
static void cut(patch *p, double nx, double nz, double limit) {
    const patch whole = *p;
    p->count = 0;
    for (uint32_t i = 0; i < whole.count && p->count < MAX_PATCH_CORNERS; i++) {
        const qg_point a = whole.corners[i], b = whole.corners[(i + 1) % whole.count];
        const double over_a = nx * a.x + nz * a.z - limit, over_b = nx * b.x + nz * b.z - limit;
        if (over_a <= 0) p->corners[p->count++] = a;
        if (over_a * over_b < 0) p->corners[p->count++] = qg_lerp(a, b, over_a / (over_a - over_b));
    }
}

static patch patch_of(const qg_fixed *corners, uint32_t count, int32_t x, int32_t z) {
    patch p = {.x = x, .z = z, .count = count};
    for (uint32_t k = 0; k < count; k++)
        p.corners[k] = qg_point_from_fixed((qg_scale){1, 1}, corners[k]);
    cut(&p, 1, 0, x + 1);
    cut(&p, -1, 0, -x);
    cut(&p, 0, 1, z + 1);
    cut(&p, 0, -1, -z);
    return p;
}

/* Returns the distance from a patch's edges to the square whose least corner is (x, z). */
static double distance_to_square(const patch *p, double x, double z, double size) {
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < p->count; i++) {
        const qg_point a = p->corners[i], b = p->corners[(i + 1) % p->count];
        least = qg_fmin(least, qg_plan_distance(a, (qg_point){qg_clamp(a.x, x, x + size), 0,
                                                              qg_clamp(a.z, z, z + size)}));
        for (int k = 0; k < 4; k++) {
            const qg_point corner = {x + (k & 1) * size, 0, z + (k >> 1) * size};
            least = qg_fmin(
                least, qg_plan_distance(corner, qg_lerp(a, b, qg_nearest_fraction(a, b, corner))));
        }
    }
    return least;
}

typedef struct hazard_search {
    const qg_floor *floor;
    const qg_bake_config *config;
    const patch *patch;
    int32_t reach;
} hazard_search;

/* Walks from a cell at (x, z) in one direction. Says what the patch is too near, or NULL. */
static const char *walk_line(const hazard_search *in, uint32_t cell, int32_t x, int32_t z,
                             int direction) {
    for (int32_t i = 0; i < in->reach; i++) {
        cell = qg_neighbour(in->floor, cell, direction);
        if (cell == QG_DROP)
            return distance_to_square(in->patch, x, z, 1) + EPSILON < in->config->ledge_radius - 1
                       ? "is too near a ledge"
                       : NULL;
        x += qg_step_x(direction);
        z += qg_step_z(direction);
        if (cell == QG_WALL)
            return distance_to_square(in->patch, x, z, 1) + EPSILON < in->config->radius - 1
                       ? "is too near a wall"
                       : NULL;
    }
    return NULL;
}

/* Searches along every route that goes straight and then turns once. Returns the fault, or NULL. */
static const char *walk_around(const hazard_search *in, uint32_t start) {
    const char *fault = NULL;
    for (int d = 0; d < 4 && !fault; d++) {
        uint32_t cell = start;
        for (int32_t i = 0; i <= in->reach && qg_is_cell(cell) && !fault;
             i++, cell = qg_neighbour(in->floor, cell, d)) {
            const int32_t x = in->patch->x + i * qg_step_x(d), z = in->patch->z + i * qg_step_z(d);
            fault = walk_line(in, cell, x, z, (d + 1) & 3);
            if (!fault) fault = walk_line(in, cell, x, z, (d + 3) & 3);
        }
    }
    return fault;
}

/* Returns true if a patch enters the square whose least corner is (x, z), or is nearer to it than
 * `least`. */
static bool is_too_near(const patch *p, double x, double z, double size, double least) {
    patch inside = *p;
    cut(&inside, 1, 0, x + size - EPSILON);
    cut(&inside, -1, 0, -x - EPSILON);
    cut(&inside, 0, 1, z + size - EPSILON);
    cut(&inside, 0, -1, -z - EPSILON);
    return inside.count > 0 || distance_to_square(p, x, z, size) + EPSILON < least;
}

/* Measures a patch against every solid and void fine cell around its cell. Returns the fault, or
 * NULL. */
static const char *fine_fault(qg_hazard_finder *finder, const patch *p, uint32_t cell) {
    const double fine = 1.0 / QG_FINE;
    finder->found.count = 0;
    qg_find_hazard_columns(finder, cell);
    for (uint32_t h = 0; h < finder->found.count; h++) {
        const qg_hazard_column *hazard = &finder->found.items[h];
        const qg_hazard_masks masks = qg_hazard_masks_of(finder, hazard);
        for (uint32_t bits = masks.solid | masks.empty; bits; bits &= bits - 1) {
            const uint32_t bit = qg_lowest_bit(bits), row = bit / QG_FINE;
            const double x = p->x + hazard->i + bit % QG_FINE * fine,
                         z = p->z + hazard->k + row * fine;
            if (masks.solid >> bit & 1) {
                if (is_too_near(p, x, z, fine, finder->config->radius - 1))
                    return "is too near a wall";
            } else if (is_too_near(p, x - fine, z - fine, 3 * fine,
                                   finder->config->ledge_radius - 1)) {
                return "is too near a ledge";
            }
        }
    }
    return NULL;
}

/* A polygon, and how far its check has come. */
typedef struct polygon_check {
    const qg_tile_draft *tile;
    const qg_floor *floor;
    const qg_bake_config *config;
    qg_hazard_finder *finder;
    uint32_t polygon, count;
    qg_fixed corners[QG_MAX_CORNERS], low, high; /* the box is in cells, and excludes `high` */
    int32_t x, z;                                /* the current column */
    uint32_t checked;                            /* how many columns have passed */
} polygon_check;

typedef struct row { /* the footprint in one row of columns */
    int32_t first, last;
    uint32_t cells[QG_TILE_CELLS];
} row;

static bool enters(const qg_fixed *corners, uint32_t count, int32_t x, int32_t z) {
    return qg_outline_meets_square(corners, count, x * QG_SUBCELLS, z * QG_SUBCELLS, QG_SUBCELLS);
}

static void find_columns(const polygon_check *p, row *r) {
    r->first = p->low.x;
    r->last = p->high.x - 1;
    while (r->first < r->last && !enters(p->corners, p->count, r->first, p->z)) r->first++;
    while (r->last > r->first && !enters(p->corners, p->count, r->last, p->z)) r->last--;
}

/* Fills a row by walking both ways from `cell`, which is at `x`. False if a walk is stopped. */
static bool fill_row(polygon_check *p, row *r, int32_t x, uint32_t cell) {
    for (p->x = x; p->x > r->first && qg_is_cell(cell); p->x--)
        cell = qg_neighbour(p->floor, cell, QG_WEST);
    for (; p->x <= r->last && qg_is_cell(cell); p->x++) {
        r->cells[p->x] = cell;
        cell = qg_neighbour(p->floor, cell, QG_EAST);
    }
    return p->x > r->last;
}

/* Moves on to the next row. A convex polygon's rows overlap, and must be joined all along. */
static bool step_south(polygon_check *p, row *r) {
    const row before = *r;
    find_columns(p, r);
    const int32_t first = qg_max(r->first, before.first), last = qg_min(r->last, before.last);
    if (!fill_row(p, r, first, qg_neighbour(p->floor, before.cells[first], QG_SOUTH))) return false;
    for (p->x = first; p->x <= last; p->x++)
        if (qg_neighbour(p->floor, before.cells[p->x], QG_SOUTH) != r->cells[p->x]) return false;
    return true;
}

static const char *whole_cell_fault(const polygon_check *p, const patch *part, uint32_t cell) {
    for (int d = 0; d < 4; d++)
        if (qg_neighbour(p->floor, cell, d) == QG_DROP) return "is on a ledge";
    const hazard_search in = {p->floor, p->config, part,
                              qg_cells_within(qg_fmax(p->config->radius, p->config->ledge_radius))};
    return walk_around(&in, cell);
}

static const char *cell_fault(const polygon_check *p, uint32_t cell) {
    if (p->floor->cell_class[cell] >= QG_STEEP) return "is on something that is not floor";
    const patch part = patch_of(p->corners, p->count, p->x, p->z);
    const char *fault = whole_cell_fault(p, &part, cell);
    return fault && qg_is_refined(p->floor, cell) ? fine_fault(p->finder, &part, cell) : fault;
}

/* Returns true if a triangle of the surface is near the ground in one row. The ground is known
 * only at the cells' centres, and a patch reaches half of the way to the next ones. Along each axis
 * those differ from its own by at most a step and a slope, which is within twice `max_rise`. The
 * surface may miss them by a further two cell heights. */
static bool follows_ground(polygon_check *p, const row *r, const qg_face *face) {
    qg_fixed low, high;
    qg_face_box(face, &low, &high);
    if (high.z <= p->z * QG_SUBCELLS || low.z >= (p->z + 1) * QG_SUBCELLS) return true;
    for (p->x = qg_max(r->first, low.x / QG_SUBCELLS);
         p->x <= r->last && p->x * QG_SUBCELLS < high.x; p->x++) {
        if (!enters(face->v, 3, p->x, p->z)) continue;
        const patch part = patch_of(face->v, 3, p->x, p->z);
        for (uint32_t i = 0; i < part.count; i++)
            if (fabs(part.corners[i].y - p->floor->ground[r->cells[p->x]]) >
                2 * p->config->max_rise + 2 * QG_HEIGHT_UNITS)
                return false;
    }
    return true;
}

static const char *row_fault(polygon_check *p, const row *r) {
    for (uint32_t t = 0; t < qg_draft_triangle_count(p->tile, p->polygon); t++) {
        qg_face face = {0};
        qg_draft_triangle(p->tile, p->polygon, t, face.v);
        if (!follows_ground(p, r, &face)) return "is far from the ground";
    }
    for (p->x = r->first; p->x <= r->last; p->x++) {
        p->checked++;
        const char *fault = cell_fault(p, r->cells[p->x]);
        if (fault) return fault;
    }
    return NULL;
}

/* Tries the footprint that starts from `cell`, in the first column of the first row. */
static const char *footprint_fault(polygon_check *p, row r, uint32_t cell) {
    for (bool joined = fill_row(p, &r, r.first, cell); joined; joined = step_south(p, &r)) {
        const char *fault = row_fault(p, &r);
        if (fault || ++p->z == p->high.z) return fault;
    }
    return "leaves the floor";
}

static void read_corners(polygon_check *p) {
    p->low = (qg_fixed){QG_TILE_CELLS, 0, QG_TILE_CELLS};
    for (uint32_t c = p->tile->first_corner[p->polygon]; c < p->tile->first_corner[p->polygon + 1];
         c++) {
        const int32_t x = p->tile->corner_x[c], z = p->tile->corner_z[c], up = QG_SUBCELLS - 1;
        p->corners[p->count++] = (qg_fixed){x, 0, z};
        p->low =
            (qg_fixed){qg_min(p->low.x, x / QG_SUBCELLS), 0, qg_min(p->low.z, z / QG_SUBCELLS)};
        p->high = (qg_fixed){qg_max(p->high.x, (x + up) / QG_SUBCELLS), 0,
                             qg_max(p->high.z, (z + up) / QG_SUBCELLS)};
    }
    p->z = p->low.z;
}

/* Tries each storey of the polygon's first column. If none gives a valid footprint, it reports
 * the fault of the one that got farthest. */
static qg_status check_polygon(polygon_check start, qg_error *err) {
    read_corners(&start);
    row r = {0};
    find_columns(&start, &r);
    start.x = r.first;
    const uint32_t *first =
        start.floor->spans->first + qg_tile_column(start.floor, start.x, start.z);
    const char *worst = "is over nothing";
    polygon_check best = start;
    for (uint32_t cell = first[0]; cell < first[1]; cell++) {
        polygon_check p = start;
        const char *fault = footprint_fault(&p, r, cell);
        if (!fault) return QG_OK;
        if (p.checked < best.checked) continue;
        best = p;
        worst = fault;
    }
    return QG_FAIL(err, QG_ERR_BUG, "safety: polygon %u %s at cell (%d, %d)", best.polygon, worst,
                   best.x, best.z);
}

qg_status qg_safety_validate(const qg_tile_draft *tile, const qg_floor *floor,
                             const qg_bake_config *config, qg_arena *scratch, qg_error *err) {
    qg_hazard_finder finder = qg_hazard_finder_make(floor, config, scratch);
    qg_status status = QG_OK;
    for (uint32_t p = 0; p < tile->polygon_count && status == QG_OK; p++)
        status = check_polygon(
            (polygon_check){
                .tile = tile, .floor = floor, .config = config, .finder = &finder, .polygon = p},
            err);
    return scratch->failed ? QG_OUT_OF_MEMORY(err) : status;
}
