/* crowd_grid.c: builds the grid of bodies by a counting sort, and searches it (crowd_grid.h). */
#include "runtime/agent/crowd_grid.h"

#include <string.h>

enum { MIN_BUCKET_BITS = 8, BUCKETS_PER_BODY = 4 };

/* Returns a coordinate's grid cell. The offset makes truncation round down, and the cell's number
 * wraps round as buckets do. */
static uint32_t cell_of(double coordinate, double per_cell) {
    return (uint32_t)(int64_t)(coordinate * per_cell + 0x1p40);
}

/* Height 0 is the middle of a layer, so that most searches of a low level visit only one. */
static uint32_t layer_of(const qg_body_grid *grid, float y) {
    return cell_of((double)y * grid->per_layer + 0.5, 1);
}

static uint32_t bucket_of(const qg_body_grid *grid, uint32_t x, uint32_t z, uint32_t layer) {
    return (x + z * grid->row + layer * grid->layer) & grid->mask;
}

static uint32_t bucket_bits(uint32_t count) {
    uint32_t bits = MIN_BUCKET_BITS;
    while ((1U << bits) / BUCKETS_PER_BODY < count && bits < 30) bits++;
    return bits;
}

bool qg_body_grid_reserve(qg_body_grid *grid, uint32_t count, qg_arena *arena) {
    return QG_RESERVE(arena, &grid->first, (1U << bucket_bits(count)) + 2) &&
           QG_RESERVE(arena, &grid->buckets, count) && QG_RESERVE(arena, &grid->sorted, count);
}

static void size_table(qg_body_grid *grid, uint32_t count) {
    const uint32_t bits = bucket_bits(count);
    /* The table wraps round like a square sheet, and each layer is shifted well away from the
     * last. */
    grid->mask = (1U << bits) - 1;
    grid->row = (1U << (bits + 1) / 2) + 3;
    grid->layer = grid->mask / 8 * 3 + grid->row / 2;
}

void qg_body_grid_build(qg_body_grid *grid, const qg_body *bodies, uint32_t count, double width,
                        double thickness) {
    size_table(grid, count);
    grid->per_cell = 1 / width;
    grid->per_layer = 1 / thickness;
    uint32_t *first = grid->first.items, *buckets = grid->buckets.items;
    memset(first, 0, ((size_t)grid->mask + 3) * sizeof *first);
    /* Each bucket is counted two entries along. After the sums, its start is one entry along, and
     * filling the bucket advances that to the start of the next. */
    float max_radius = 0, max_height = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qg_body *b = &bodies[i];
        if (b->kind == QG_BODY_ABSENT) continue;
        buckets[i] = bucket_of(grid, cell_of(b->x, grid->per_cell), cell_of(b->z, grid->per_cell),
                               layer_of(grid, b->low));
        first[buckets[i] + 2]++;
        max_radius = qg_maxf(max_radius, b->radius);
        max_height = qg_maxf(max_height, b->high - b->low);
    }
    for (uint32_t i = 2, sum = 0, end = grid->mask + 3; i < end; i++) first[i] = sum += first[i];
    for (uint32_t i = 0; i < count; i++)
        if (bodies[i].kind != QG_BODY_ABSENT)
            grid->sorted.items[first[buckets[i] + 1]++] = bodies[i];
    grid->count = first[grid->mask + 2];
    grid->max_radius = max_radius;
    grid->max_height = max_height;
}

typedef struct search {
    const qg_body *probe, **found;
    float gap;
    uint32_t count, capacity;
} search;

static float gap_to(const search *s, const qg_body *body) {
    return qg_length(qg_body_offset(s->probe, body)) - s->probe->radius - body->radius;
}

/* Puts `body` in the place of the farthest that was found, if it is nearer. */
static void replace_farthest(search *s, const qg_body *body) {
    uint32_t farthest = QG_NONE;
    s->gap = gap_to(s, body);
    for (uint32_t i = 0; i < s->count; i++) {
        const float gap = gap_to(s, s->found[i]);
        if (gap > s->gap) farthest = i;
        s->gap = qg_maxf(s->gap, gap);
    }
    if (farthest != QG_NONE) s->found[farthest] = body;
}

/* Tries the bodies of the buckets from `from` up to `to`. */
static inline void search_run(search *s, const qg_body_grid *grid, uint32_t from, uint32_t to) {
    const qg_body *end = grid->sorted.items + grid->first.items[to];
    for (const qg_body *b = grid->sorted.items + grid->first.items[from]; b < end; b++) {
        const bool is_near = qg_bodies_within(s->probe, b, s->gap) & (b->agent != s->probe->agent);
        if (s->count < s->capacity) {
            /* Whether a body is near cannot be predicted, so this avoids a branch on it. */
            s->found[s->count] = b;
            s->count += is_near;
        } else if (is_near) {
            replace_farthest(s, b);
        }
    }
}

uint32_t qg_bodies_near(const qg_body_grid *grid, const qg_body *probe, float gap,
                        const qg_body **found, uint32_t capacity) {
    const qg_body self = *probe;
    search s = {&self, found, gap, 0, capacity};
    const double reach = self.radius + grid->max_radius + gap;
    const uint32_t x = cell_of(self.x - reach, grid->per_cell),
                   z = cell_of(self.z - reach, grid->per_cell),
                   layer = layer_of(grid, self.low - grid->max_height);
    const uint32_t columns = cell_of(self.x + reach, grid->per_cell) - x + 1,
                   rows = cell_of(self.z + reach, grid->per_cell) - z + 1,
                   layers = layer_of(grid, self.high) - layer + 1, size = grid->mask + 1;
    /* A search that is wider than the table would meet its buckets more than once. */
    if (columns > grid->row || rows >= size / grid->row || layers > 2) {
        search_run(&s, grid, 0, size);
        return s.count;
    }
    for (uint32_t l = 0; l < layers; l++)
        for (uint32_t r = 0; r < rows; r++) {
            const uint32_t from = bucket_of(grid, x, z + r, layer + l), to = from + columns;
            search_run(&s, grid, from, to < size ? to : size);
            if (to > size) search_run(&s, grid, 0, to - size);
        }
    return s.count;
}
