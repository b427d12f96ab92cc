/* erode.c: keeping the body away from walls and ledges, by Euclidean distance.
 *
 * Most floor is far from both, so we start from the hazards. Each side that is a wall or a drop
 * stamps half a disc on the floor, walking inward and then sideways along the cells' own links, so
 * that the stamp stays on its storey. The nearest hazard to a cell always reaches it this way.
 *
 *         . m m . .        # a wall cell
 *         . u m . .        u unsafe: some part is nearer than the radius less one cell
 *       # # u m . .        m margin: the centre is nearer than the radius
 *         . u m . .        . kept
 *         . m m . .                                                                          */
#include "voxel/floor.h"

/* For each distance inward from the hazard's cell, how many cells sideways get each grade, counting
 * the one in line. */
typedef struct stamp {
    int32_t depth;
    int32_t margin[QG_MAX_RADIUS_CELLS + 2], unsafe[QG_MAX_RADIUS_CELLS + 2];
} stamp;

static stamp make_stamp(double radius) {
    stamp s = {.depth = qg_cells_within(radius) + 1};
    for (int32_t i = 0; i < s.depth; i++)
        for (int32_t k = 0; qg_cell_is_within(i, k, radius); k++) {
            const double x = qg_max(i - 1, 0), z = qg_max(k - 1, 0);
            s.margin[i]++;
            s.unsafe[i] += radius > 1 && x * x + z * z < (radius - 1) * (radius - 1);
        }
    return s;
}

static void raise_grade(qg_floor *floor, uint32_t cell, uint8_t grade) {
    floor->grade[cell] = floor->grade[cell] > grade ? floor->grade[cell] : grade;
}

/* `cell` is `depth` cells from the hazard's cell, which is behind it as we go `inward`. */
static void press(qg_floor *floor, const stamp *s, uint32_t cell, int inward, int32_t depth) {
    for (; depth < s->depth && qg_is_cell(cell); depth++, cell = floor->next[cell][inward]) {
        const int32_t margin = s->margin[depth], unsafe = s->unsafe[depth];
        if (margin > 0) raise_grade(floor, cell, unsafe > 0 ? QG_UNSAFE : QG_MARGIN);
        for (int side = (inward + 1) & 1; side < 4; side += 2) {
            uint32_t beside = floor->next[cell][side];
            for (int32_t k = 1; k < margin && qg_is_cell(beside);
                 k++, beside = floor->next[beside][side])
                raise_grade(floor, beside, k < unsafe ? QG_UNSAFE : QG_MARGIN);
        }
    }
}

/* A cell on a rim hangs partly over the drop, and so may the two that touch the drop at a corner.
 */
static void mark_rim(qg_floor *floor, uint32_t cell, int outward) {
    raise_grade(floor, cell, QG_UNSAFE);
    for (int side = (outward + 1) & 1; side < 4; side += 2)
        if (qg_is_cell(floor->next[cell][side]))
            raise_grade(floor, floor->next[cell][side], QG_UNSAFE);
}

static void press_stamps(qg_floor *floor, const stamp *wall, const stamp *ledge) {
    const qg_spans *spans = floor->spans;
    const uint32_t width = (uint32_t)spans->width;
    for (uint32_t z = 1; z + 1 < width; z++) { /* the grid's own edge is no hazard */
        const uint32_t end = spans->first[(z + 1) * width - 1];
        for (uint32_t cell = spans->first[z * width + 1]; cell < end; cell++) {
            const uint32_t *next = floor->next[cell];
            if (!qg_has_open_side(next) || floor->grade[cell] >= QG_STEEP) continue;
            for (int d = 0; d < 4; d++) {
                if (next[d] == QG_WALL) press(floor, wall, cell, d ^ 2, 1);
                if (next[d] != QG_DROP) continue;
                mark_rim(floor, cell, d);
                press(floor, ledge, cell, d ^ 2, 0);
            }
        }
    }
}

/* Grades a cell by the solids around it, in the air, wherever they stand. Floor within reach may
 * climb a stride in each cell, so only what is higher than that counts. */
static void look_around(qg_floor *floor, const qg_measures *m, const stamp *wall, uint32_t column,
                        uint32_t cell) {
    const int32_t ground = floor->spans->high[cell];
    for (int32_t k = 1 - wall->depth; k < wall->depth; k++)
        for (int32_t i = 1 - wall->margin[qg_abs(k)]; i < wall->margin[qg_abs(k)]; i++) {
            const int32_t cells = qg_abs(i) + qg_abs(k);
            const int32_t rise = qg_min(m->stride + cells * m->slope, m->height / 2 + m->stride);
            const int32_t head = qg_max(m->height - cells * m->slope, rise);
            if (qg_column_blocks(floor->spans, column + (uint32_t)(k * m->width + i), ground + rise,
                                 ground + head))
                raise_grade(floor, cell,
                            qg_abs(i) < wall->unsafe[qg_abs(k)] ? QG_UNSAFE : QG_MARGIN);
        }
}

/* A stamp cannot cross a drop. That is harmless while the ledge itself pushes the mesh as far, but
 * with a smaller ledge radius a wall across a narrow gap has to be found through the air. */
static void erode_across_gaps(qg_floor *floor, const qg_measures *m, const stamp *wall) {
    for (int32_t z = -1; z <= QG_TILE_CELLS; z++)
        for (int32_t x = -1; x <= QG_TILE_CELLS; x++) {
            const uint32_t column = qg_tile_column(floor, x, z);
            for (uint32_t s = floor->spans->first[column]; s < floor->spans->first[column + 1]; s++)
                if (floor->grade[s] < QG_UNSAFE) look_around(floor, m, wall, column, s);
        }
}

void qg_floor_erode(qg_floor *floor, const qg_measures *m) {
    const stamp wall = make_stamp(m->radius), ledge = make_stamp(m->ledge_radius);
    press_stamps(floor, &wall, &ledge);
    if (m->ledge_radius < m->radius) erode_across_gaps(floor, m, &wall);
}
