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

enum { BATCH = 128 }; /* stamps that are pressed together; their cells stay in the cache */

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

static void raise_grade(uint8_t *grades, uint32_t cell, uint8_t grade) {
    const uint8_t was = grades[qg_slot(cell)];
    grades[qg_slot(cell)] = was > grade ? was : grade;
}

/* Grades each of `cells`, and those in line with it as far as the stamp reaches at `depth`. All
 * take their steps together, so no step waits for the one before. `walkers` is room for that. */
static void press_across(qg_floor *floor, const stamp *s, int32_t depth, qg_index_list cells,
                         int inward, uint32_t *walkers) {
    uint8_t *grades = floor->grade;
    if (s->margin[depth] == 0) return;
    const uint8_t own = s->unsafe[depth] > 0 ? QG_UNSAFE : QG_MARGIN;
    for (uint32_t i = 0; i < cells.count; i++) raise_grade(grades, cells.items[i], own);
    for (int side = (inward + 1) & 1; side < 4; side += 2) {
        const uint32_t *next = floor->next[side], *from = cells.items;
        for (int32_t k = 1; k < s->margin[depth]; k++, from = walkers) {
            const uint8_t grade = k < s->unsafe[depth] ? QG_UNSAFE : QG_MARGIN;
            for (uint32_t i = 0; i < cells.count; i++)
                raise_grade(grades, walkers[i] = next[qg_slot(from[i])], grade);
        }
    }
}

/* `cells` are `depth` cells from their hazards' cells, which lie `outward`. It uses up the list. */
static void press(qg_floor *floor, const stamp *s, int32_t depth, qg_index_list cells,
                  int outward) {
    uint32_t walkers[BATCH];
    const uint32_t *inward = floor->next[outward ^ 2];
    for (uint32_t done = 0; done < cells.count; done += BATCH) {
        const qg_index_list batch = {cells.items + done,
                                     (uint32_t)qg_min((int32_t)(cells.count - done), BATCH), 0};
        for (int32_t d = depth; d < s->depth; d++) {
            for (uint32_t i = 0; d > depth && i < batch.count; i++)
                batch.items[i] = inward[qg_slot(batch.items[i])];
            press_across(floor, s, d, batch, outward ^ 2, walkers);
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
                raise_grade(floor->grade, cell,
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

/* A cell on a rim hangs partly over the drop, and so may the two that touch the drop at a corner.
 */
static stamp with_rim(stamp s) {
    s.margin[0] = qg_max(s.margin[0], 2);
    s.unsafe[0] = qg_max(s.unsafe[0], 2);
    return s;
}

void qg_floor_erode(qg_floor *floor, const qg_hazards *hazards, const qg_measures *m) {
    const stamp wall = make_stamp(m->radius), ledge = with_rim(make_stamp(m->ledge_radius));
    for (int d = 0; d < 4; d++) {
        press(floor, &wall, 1, hazards->walls[d], d);
        press(floor, &ledge, 0, hazards->drops[d], d);
    }
    if (m->ledge_radius < m->radius) erode_across_gaps(floor, m, &wall);
}
