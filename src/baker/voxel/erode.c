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
#include "baker/voxel/floor.h"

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

/* Where some stamps have come to. They take each step together, so that no step has to wait for the
 * one before, and none asks whether it has left the floor. */
typedef struct batch {
    uint32_t *cells, count;
} batch;

static void step(const qg_floor *floor, batch from, int direction, uint32_t *to) {
    const uint32_t *next = floor->next[direction];
    for (uint32_t i = 0; i < from.count; i++) to[i] = next[qg_slot(from.cells[i])];
}

static void raise_all(uint8_t *grades, batch b, bool is_unsafe) {
    for (uint32_t i = 0; i < b.count; i++)
        raise_grade(grades, b.cells[i], is_unsafe ? QG_UNSAFE : QG_MARGIN);
}

/* Grades the cells, and those to either hand as far as the stamp reaches at `depth`. */
static void press_across(qg_floor *floor, const stamp *s, int32_t depth, batch middle,
                         int outward) {
    uint32_t cells[BATCH];
    const batch beside = {cells, middle.count};
    if (s->margin[depth] > 0) raise_all(floor->grade, middle, s->unsafe[depth] > 0);
    for (int hand = (outward + 1) & 1; hand < 4; hand += 2)
        for (int32_t k = 1; k < s->margin[depth]; k++) {
            step(floor, k == 1 ? middle : beside, hand, cells);
            raise_all(floor->grade, beside, k < s->unsafe[depth]);
        }
}

/* `cells` are `depth` cells from their hazards' cells, which lie `outward`. */
static void press(qg_floor *floor, const stamp *s, int32_t depth, qg_index_list cells,
                  int outward) {
    for (uint32_t done = 0; done < cells.count; done += BATCH) {
        const batch b = {cells.items + done,
                         cells.count - done < BATCH ? cells.count - done : BATCH};
        for (int32_t d = depth; d < s->depth; d++) {
            if (d > depth) step(floor, b, outward ^ 2, b.cells);
            press_across(floor, s, d, b, outward);
        }
    }
}

/* Grades a cell by the solids around it, in the air, wherever they stand. Floor within reach may
 * climb a stride in each cell, so only what is higher than that counts. */
static void look_around(qg_floor *floor, const qg_bake_config *config, const stamp *wall,
                        uint32_t column, uint32_t cell) {
    const int32_t ground = floor->spans->high[cell];
    for (int32_t k = 1 - wall->depth; k < wall->depth; k++)
        for (int32_t i = 1 - wall->margin[qg_abs(k)]; i < wall->margin[qg_abs(k)]; i++) {
            const int32_t cells = qg_abs(i) + qg_abs(k);
            const int32_t rise =
                qg_min(config->stride + cells * config->slope, config->height / 2 + config->stride);
            const int32_t head = qg_max(config->height - cells * config->slope, rise);
            if (qg_column_blocks(floor->spans, column + (uint32_t)(k * config->width + i),
                                 ground + rise, ground + head))
                raise_grade(floor->grade, cell,
                            qg_abs(i) < wall->unsafe[qg_abs(k)] ? QG_UNSAFE : QG_MARGIN);
        }
}

/* A stamp cannot cross a drop. That is harmless while the ledge itself pushes the mesh as far, but
 * with a smaller ledge radius a wall across a narrow gap has to be found through the air. */
static void erode_across_gaps(qg_floor *floor, const qg_bake_config *config, const stamp *wall) {
    for (int32_t z = -1; z <= QG_TILE_CELLS; z++)
        for (int32_t x = -1; x <= QG_TILE_CELLS; x++) {
            const uint32_t column = qg_tile_column(floor, x, z);
            for (uint32_t s = floor->spans->first[column]; s < floor->spans->first[column + 1]; s++)
                if (floor->grade[s] < QG_UNSAFE) look_around(floor, config, wall, column, s);
        }
}

/* A cell on a rim hangs partly over the drop, and so may the two at the drop's corners. */
static stamp with_rim(stamp s) {
    s.margin[0] = qg_max(s.margin[0], 2);
    s.unsafe[0] = qg_max(s.unsafe[0], 2);
    return s;
}

void qg_floor_erode(qg_floor *floor, qg_hazards *hazards, const qg_bake_config *config) {
    const stamp wall = make_stamp(config->radius),
                ledge = with_rim(make_stamp(config->ledge_radius));
    for (int d = 0; d < 4; d++) {
        press(floor, &wall, 1, hazards->walls[d], d);
        press(floor, &ledge, 0, hazards->drops[d], d);
    }
    if (config->ledge_radius < config->radius) erode_across_gaps(floor, config, &wall);
}
