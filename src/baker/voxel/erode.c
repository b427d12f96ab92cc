/* erode.c: erodes the floor, so that the body keeps its radius from walls and ledges. The
 * distance is Euclidean.
 *
 * Most floor is far from both, so the work starts from these hazards. Each side of a cell that
 * is a wall or a drop marks half a disc of floor. It walks inward and then sideways from
 * neighbour to neighbour, so the marks stay on one storey. The nearest hazard to a cell always
 * reaches it this way.
 *
 *         . m m . .        # a wall cell
 *         . u m . .        u unsafe: some part is nearer than the radius less one cell
 *       # # u m . .        m margin: the centre is nearer than the radius
 *         . u m . .        . kept
 *         . m m . .
 *
 * Margin is left out of regions, but a simplified outline may cut across it. */
#include "baker/voxel/floor.h"

enum { BATCH = 128 }; /* half discs marked together; few enough to stay in the cache */

/* For each distance inward from the hazard's cell, this has how many cells sideways get each
 * mark, counting the one that is in line with the hazard. */
typedef struct half_disc {
    int32_t depth;
    int32_t margin[QG_MAX_RADIUS_CELLS + 2], unsafe[QG_MAX_RADIUS_CELLS + 2];
    int32_t certain[QG_MAX_RADIUS_CELLS + 2];
} half_disc;

static half_disc make_half_disc(double radius, bool is_ledge) {
    half_disc s = {.depth = qg_cells_within(radius) + 1};
    for (int32_t i = 0; i < s.depth; i++)
        for (int32_t k = 0; qg_cell_is_within(i, k, radius); k++) {
            /* This is the distance between the two cells' nearest points. */
            const double x = qg_max(i - 1, 0), z = qg_max(k - 1, 0);
            s.margin[i]++;
            s.unsafe[i] += radius > 1 && x * x + z * z < (radius - 1) * (radius - 1);
            /* A drop is void all over, but a wall may be solid in only one corner of its cell. */
            s.certain[i] += (k == 0 || is_ledge) && (i + 1) * (i + 1) + k * k <= radius * radius;
        }
    return s;
}

static void raise_class(uint8_t *classes, uint32_t cell, uint8_t cell_class) {
    const uint8_t was = classes[qg_slot(cell)];
    classes[qg_slot(cell)] = was > cell_class ? was : cell_class;
}

/* The cells that several half discs have reached. They take each step together, so that the
 * processor can overlap their loads. None checks whether it has left the floor, because the
 * sentinel slots (floor.h) absorb it. */
typedef struct batch {
    uint32_t *cells, count;
} batch;

static void step(const qg_floor *floor, batch from, int direction, uint32_t *to) {
    const uint32_t *next = floor->next[direction];
    for (uint32_t i = 0; i < from.count; i++) to[i] = next[qg_slot(from.cells[i])];
}

static void mark_all(uint8_t *marks, batch b, uint32_t bits) {
    for (uint32_t i = 0; i < b.count; i++) marks[qg_slot(b.cells[i])] |= (uint8_t)bits;
}

/* Returns the marks for the cell that is `depth` inward from a hazard's cell and `k` sideways. */
static uint32_t marks_at(const half_disc *s, int32_t depth, int32_t k, int outward) {
    return 1U << outward | (k < s->unsafe[depth] ? QG_MARK_UNSAFE : 0) |
           (k < s->certain[depth] ? QG_MARK_CERTAIN : 0) |
           (depth == 0 && k < 2 ? QG_MARK_LEDGE : 0);
}

/* Marks the cells of `middle`, and those on both sides as far as the half disc reaches at
 * `depth`. */
static void erode_sideways(qg_floor *floor, const half_disc *s, int32_t depth, batch middle,
                           int outward) {
    uint32_t cells[BATCH];
    const batch beside = {cells, middle.count};
    if (s->margin[depth] > 0) mark_all(floor->marks, middle, marks_at(s, depth, 0, outward));
    for (int side = (outward + 1) & 1; side < 4; side += 2)
        for (int32_t k = 1; k < s->margin[depth]; k++) {
            step(floor, k == 1 ? middle : beside, side, cells);
            mark_all(floor->marks, beside, marks_at(s, depth, k, outward));
        }
}

/* Marks a half disc for each of `cells`, which it overwrites. They are `depth` cells from their
 * hazards' cells, which lie in the direction `outward`. */
static void erode_from(qg_floor *floor, const half_disc *s, int32_t depth, qg_index_list cells,
                       int outward) {
    for (uint32_t done = 0; done < cells.count; done += BATCH) {
        const batch b = {cells.items + done,
                         cells.count - done < BATCH ? cells.count - done : BATCH};
        for (int32_t d = depth; d < s->depth; d++) {
            if (d > depth) step(floor, b, outward ^ 2, b.cells);
            erode_sideways(floor, s, d, b, outward);
        }
    }
}

/* Classifies a cell by all the solids around it, whether or not floor leads to them. */
static void erode_through_air(qg_floor *floor, const qg_bake_config *config, const half_disc *wall,
                              uint32_t column, uint32_t cell) {
    const int32_t ground = floor->spans->high[cell];
    for (int32_t k = 1 - wall->depth; k < wall->depth; k++)
        for (int32_t i = 1 - wall->margin[qg_abs(k)]; i < wall->margin[qg_abs(k)]; i++) {
            const int32_t cells = qg_abs(i) + qg_abs(k);
            /* Floor within reach may rise by a step and then at the steepest slope, so only a
             * solid that is higher than that is a wall. It may also fall, and the body's head
             * with it. */
            const int32_t rise = qg_min(config->max_rise + cells * config->slope,
                                        config->height / 2 + config->max_rise);
            const int32_t head = qg_max(config->height - cells * config->slope, rise);
            if (qg_column_blocks(floor->spans, column + (uint32_t)(k * config->width + i),
                                 ground + rise, ground + head))
                raise_class(floor->cell_class, cell,
                            qg_abs(i) < wall->unsafe[qg_abs(k)] ? QG_UNSAFE : QG_MARGIN);
        }
}

/* A half disc cannot cross a drop. That is harmless while the ledge itself pushes the mesh back
 * as far. But with a smaller ledge radius, a wall across a narrow gap has to be found through
 * the air. */
static void erode_across_gaps(qg_floor *floor, const qg_bake_config *config,
                              const half_disc *wall) {
    /* A seam reads one cell past the tile, and refining that cell reads the next two. */
    const int32_t past = config->is_coarse ? 1 : 3;
    for (int32_t z = -past; z < QG_TILE_CELLS + past; z++)
        for (int32_t x = -past; x < QG_TILE_CELLS + past; x++) {
            const uint32_t column = qg_tile_column(floor, x, z);
            for (uint32_t s = floor->spans->first[column]; s < floor->spans->first[column + 1]; s++)
                if (floor->cell_class[s] < QG_UNSAFE)
                    erode_through_air(floor, config, wall, column, s);
        }
}

/* A cell on a ledge may hang partly over the drop, and so may the two at the drop's corners.
 * This makes them unsafe at any radius. */
static half_disc with_ledge_cells(half_disc s) {
    s.margin[0] = qg_max(s.margin[0], 2);
    s.unsafe[0] = qg_max(s.unsafe[0], 2);
    return s;
}

/* Only floor is ever marked, and until now all of it is kept. So adding 1 to its class gives
 * QG_MARGIN, and adding 2 gives QG_UNSAFE. */
static void classify_by_marks(qg_floor *floor) {
    uint8_t *restrict cell_class = floor->cell_class, *restrict marks = floor->marks;
    for (int s = -QG_SENTINEL_SLOTS; s < 0; s++) marks[s] = 0;
    for (size_t s = 0, count = floor->spans->count; s < count; s++)
        cell_class[s] =
            (uint8_t)(cell_class[s] + (marks[s] != 0) + ((marks[s] & QG_MARK_UNSAFE) != 0));
}

void qg_floor_erode(qg_floor *floor, qg_hazards *hazards, const qg_bake_config *config) {
    const half_disc wall = make_half_disc(config->radius, false),
                    ledge = with_ledge_cells(make_half_disc(config->ledge_radius, true));
    for (int d = 0; d < 4; d++) {
        /* For a wall the hazard is the next cell, and for a drop it is the listed cell itself. */
        erode_from(floor, &wall, 1, hazards->walls[d], d);
        erode_from(floor, &ledge, 0, hazards->drops[d], d);
    }
    classify_by_marks(floor);
    if (config->ledge_radius < config->radius) erode_across_gaps(floor, config, &wall);
}
