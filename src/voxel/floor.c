/* floor.c: which cells are floor, and what lies beside each?
 *
 *                        |#|
 *              ___.___.__|#|      Two cells are neighbours if they are within a stride of each
 *       ___.___|                  other, and the body fits in the height that they share.
 *      |    step         wall     Any other side is a wall if something solid rises there,
 *     drop                        and a drop if nothing does.                                  */
#include "voxel/floor.h"

#include "base/error.h"

static bool is_floor(const qg_floor *floor, uint32_t cell) {
    return floor->grade[cell] < QG_STEEP;
}

/* A span's top is floor if no more than a stride of anything stands on its highest level face. */
static void find_ground(qg_floor *floor, const qg_measures *m) {
    const int32_t *restrict packed = floor->spans->floor, *restrict high = floor->spans->high;
    int32_t *restrict ground = floor->ground;
    uint8_t *restrict grade = floor->grade;
    const int32_t stride = qg_max(m->stride, m->slope * 3 / 4 + 2);
    for (uint32_t s = 0, count = floor->spans->count; s < count; s++) {
        ground[s] = packed[s] >> QG_SURFACE_BITS;
        grade[s] = packed[s] != QG_NO_FLOOR && high[s] - ground[s] <= stride ? QG_KEPT : QG_STEEP;
    }
}

/* Joins the floors of two columns, the second of which is in `direction` from the first. */
static inline void join_columns(qg_floor *floor, const qg_measures *m, uint32_t one, uint32_t two,
                                int direction) {
    const qg_spans *spans = floor->spans;
    const uint32_t a_end = spans->first[one + 1], b_end = spans->first[two + 1];
    for (uint32_t a = spans->first[one], b = spans->first[two]; a < a_end && b < b_end;) {
        const int32_t a_ceiling = a + 1 < a_end ? spans->low[a + 1] : QG_SKY;
        const int32_t b_ceiling = b + 1 < b_end ? spans->low[b + 1] : QG_SKY;
        const int32_t room = qg_min(a_ceiling, b_ceiling) - qg_max(spans->high[a], spans->high[b]);
        if (room >= m->height && qg_abs(floor->ground[a] - floor->ground[b]) <= m->stride &&
            is_floor(floor, a) && is_floor(floor, b)) {
            floor->next[a][direction] = b;
            floor->next[b++][direction ^ 2] = a++;
        } else if (a_ceiling < b_ceiling) {
            a++;
        } else {
            b++;
        }
    }
}

/* A steep face that only falls away is a drop; floor that is marked not walkable is a wall. */
static bool is_wall(const qg_floor *floor, const qg_measures *m, uint32_t cell, uint32_t column) {
    const qg_spans *spans = floor->spans;
    for (uint32_t s = spans->first[column]; s < spans->first[column + 1]; s++) {
        const bool barred = floor->grade[s] == QG_BARRED;
        if (spans->high[s] > (barred ? floor->ground[cell] - m->stride : spans->high[cell]))
            return spans->low[s] < spans->high[cell] + m->height;
    }
    return false;
}

static void find_walls(qg_floor *floor, const qg_measures *m, uint32_t column,
                       uint32_t end_column) {
    const qg_spans *spans = floor->spans;
    for (uint32_t s = spans->first[column], end = spans->first[end_column]; s < end; s++) {
        if (!qg_has_open_side(floor->next[s]) || !is_floor(floor, s)) continue;
        while (spans->first[column + 1] <= s) column++;
        for (int d = 0; d < 4; d++)
            if (floor->next[s][d] == QG_DROP &&
                is_wall(floor, m, s, qg_column_beside(spans, column, d)))
                floor->next[s][d] = QG_WALL;
    }
}

static bool is_level_with(const qg_floor *floor, uint32_t a, uint32_t b, int32_t stride) {
    return (qg_abs(floor->ground[a] - floor->ground[b]) <= stride) & (floor->grade[b] < QG_STEEP);
}

/* Open ground: a column and the two after it have one span each, so there is no headroom to find.
 */
static inline bool join_open_ground(qg_floor *floor, uint32_t column, uint32_t width,
                                    int32_t stride) {
    const uint32_t *first = floor->spans->first + column, a = first[0], below = first[width];
    if (first[1] != a + 1 || first[2] != a + 2 || first[width + 1] != below + 1) return false;
    if (!is_floor(floor, a)) return true;
    if (is_level_with(floor, a, a + 1, stride)) {
        floor->next[a][QG_EAST] = a + 1;
        floor->next[a + 1][QG_WEST] = a;
    }
    if (is_level_with(floor, a, below, stride)) {
        floor->next[a][QG_SOUTH] = below;
        floor->next[below][QG_NORTH] = a;
    }
    return true;
}

/* Works on copies, which the compiler can see that no store changes. */
static void connect(const qg_floor *given, const qg_measures *measures) {
    const qg_spans spans = *given->spans;
    const qg_measures m = *measures;
    const uint32_t width = (uint32_t)m.width;
    qg_floor floor = *given;
    floor.spans = &spans;
    for (uint32_t z = 0; z < width; z++) {
        for (uint32_t x = 0, column = z * width; x < width; x++, column++) {
            const bool east = x + 1 < width, south = z + 1 < width;
            if (spans.first[column] == spans.first[column + 1] ||
                (east && south && join_open_ground(&floor, column, width, m.stride)))
                continue;
            if (east) join_columns(&floor, &m, column, column + 1, QG_EAST);
            if (south) join_columns(&floor, &m, column, column + width, QG_SOUTH);
        }
        if (z > 0 && z + 1 < width) find_walls(&floor, &m, z * width + 1, (z + 1) * width - 1);
    }
}

qg_status qg_floor_build(const qg_scenery *scene, const qg_spans *spans, const qg_measures *m,
                         qg_floor *floor, qg_arena *arena, qg_error *err) {
    *floor = (qg_floor){.spans = spans, .margin = m->margin};
    floor->ground = QG_NEW(arena, int32_t, spans->count);
    floor->next = qg_arena_filled(arena, spans->count, sizeof *floor->next, 0xff);
    floor->grade = QG_NEW(arena, uint8_t, spans->count);
    floor->paint = QG_ZEROS(arena, uint16_t, spans->count);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    find_ground(floor, m);
    const qg_status status = qg_floor_paint(floor, scene, m, arena, err);
    if (status != QG_OK) return status;
    connect(floor, m);
    qg_floor_erode(floor, m);
    return QG_OK;
}

/* The lesser of the rises to and from a cell along one axis, or 0 if they disagree (the minmod
 * limiter): exact on a plane, and level beside a step. */
static double rise_along(const qg_floor *floor, uint32_t cell, int direction) {
    const uint32_t ahead = floor->next[cell][direction], behind = floor->next[cell][direction ^ 2];
    if (!qg_is_cell(ahead) && !qg_is_cell(behind)) return 0;
    const int32_t here = floor->ground[cell];
    const int32_t out =
        qg_is_cell(ahead) ? floor->ground[ahead] - here : here - floor->ground[behind];
    const int32_t in = qg_is_cell(behind) ? here - floor->ground[behind] : out;
    if ((in < 0) != (out < 0)) return 0;
    return qg_abs(in) < qg_abs(out) ? in : out;
}

double qg_ground_near(const qg_floor *floor, uint32_t cell, double x, double z) {
    return floor->ground[cell] + x * rise_along(floor, cell, QG_EAST) +
           z * rise_along(floor, cell, QG_SOUTH);
}

static const char *cell_fault(const qg_floor *floor, const qg_measures *m, uint32_t column,
                              uint32_t cell) {
    const qg_spans *spans = floor->spans;
    for (int d = 0; d < 4; d++) {
        const uint32_t next = floor->next[cell][d], beside = qg_column_beside(spans, column, d);
        if (next == QG_DROP && floor->grade[cell] < QG_UNSAFE) return "hangs over a drop";
        if (!qg_is_cell(next)) continue;
        if (next < spans->first[beside] || next >= spans->first[beside + 1])
            return "has a stray neighbour";
        if (floor->next[next][d ^ 2] != cell) return "is not its neighbour's neighbour";
        if (!is_floor(floor, cell) || qg_abs(floor->ground[next] - floor->ground[cell]) > m->stride)
            return "has a neighbour that no walk reaches";
    }
    return NULL;
}

qg_status qg_floor_validate(const qg_floor *floor, const qg_measures *m, qg_error *err) {
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        for (int32_t x = 0; x < QG_TILE_CELLS; x++) {
            const uint32_t column = qg_tile_column(floor, x, z);
            for (uint32_t s = floor->spans->first[column]; s < floor->spans->first[column + 1];
                 s++) {
                const char *fault = cell_fault(floor, m, column, s);
                if (fault) return QG_FAIL(err, QG_ERR_BUG, "floor: cell (%d, %d) %s", x, z, fault);
            }
        }
    return QG_OK;
}
