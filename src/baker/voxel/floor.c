/* floor.c: finds which cells are floor, and what lies on each side of each.
 *
 *                        |#|
 *              ___.___.__|#|      Two cells are neighbours if their heights are within `max_rise`,
 *       ___.___|                  and the body fits in the air that they share.
 *      |    step         wall     Any other side is a wall if something solid rises there,
 *     drop                        and a drop if nothing does. slopes.c then allows for a slope. */
#include "baker/voxel/floor.h"

#include "base/error.h"

static bool is_floor(const qg_floor *floor, uint32_t cell) {
    return floor->cell_class[cell] < QG_STEEP;
}

/* True if a cell's height alone cannot tell a slope from an obstacle. */
static bool slope_exceeds_step(const qg_bake_config *config) {
    return config->slope > config->step && !config->is_coarse;
}

/* Returns true if floor that is marked not walkable lies beside a cell, less than `max_rise`
 * below it and lower than the body's head. */
static bool is_unwalkable_beside(const qg_floor *floor, const qg_bake_config *config, uint32_t cell,
                                 int direction) {
    const qg_spans *spans = floor->spans;
    const uint32_t *first =
        spans->first + qg_column_beside(spans, floor->gaps.column[cell], direction);
    for (uint32_t s = first[0]; s < first[1]; s++)
        if (floor->cell_class[s] == QG_UNWALKABLE &&
            spans->high[s] > floor->ground[cell] - config->max_rise)
            return spans->low[s] < spans->high[cell] + config->height;
    return false;
}

/* A steep face that only falls away is a drop, but floor that is marked not walkable must act as
 * a wall. This moves such sides from the one list to the other. */
static bool make_unwalkable_into_walls(qg_floor *floor, const qg_bake_config *config, int direction,
                                       qg_hazards *hazards, qg_arena *arena) {
    qg_index_list *drops = &hazards->drops[direction];
    for (uint32_t i = drops->count; i-- > 0;) {
        const uint32_t cell = drops->items[i];
        if (!is_unwalkable_beside(floor, config, cell, direction)) continue;
        if (!QG_APPEND(arena, &hazards->walls[direction], cell)) return false;
        floor->next[direction][cell] = QG_WALL;
        drops->items[i] = drops->items[--drops->count];
    }
    return true;
}

/* Classifies each side that has no neighbour as a wall or a drop, and lists it for erosion. */
static bool list_hazards(qg_floor *floor, const qg_bake_config *config, qg_hazards *hazards,
                         qg_arena *arena) {
    uint8_t rules = 0;
    for (uint32_t i = 0; i < floor->attribute_sets.count; i++)
        rules |= floor->attribute_sets.items[i].rules;
    enum { BATCH = 2048 }; /* cells */
    const uint32_t *rows = floor->spans->first;
    const uint32_t end = rows[(ptrdiff_t)(config->width - 1) * config->width];
    for (int d = 0; d < 4; d++) {
        for (uint32_t first = rows[config->width]; first < end; first += BATCH) {
            if (!QG_RESERVE(arena, &hazards->walls[d], BATCH) ||
                !QG_RESERVE(arena, &hazards->drops[d], BATCH))
                return false;
            config->kernels.find_hazards(floor, first, end - first < BATCH ? end : first + BATCH, d,
                                         hazards);
        }
        if (rules & QG_RULE_NOT_WALKABLE &&
            !make_unwalkable_into_walls(floor, config, d, hazards, arena))
            return false;
    }
    return true;
}

static bool make_arrays(qg_floor *floor, qg_arena *arena) {
    const size_t slots = QG_SENTINEL_SLOTS + floor->spans->count + QG_MAX_LANES;
    floor->ground = QG_NEW(arena, int32_t, slots);
    floor->cell_class = QG_NEW(arena, uint8_t, slots);
    floor->marks = QG_ZEROS(arena, uint8_t, slots + sizeof(uint64_t));
    for (int d = 0; d < 4; d++) floor->next[d] = QG_NEW(arena, uint32_t, slots);
    if (arena->failed) return false;
    /* Fill the sentinel slots, and leave each pointer at the first real cell. */
    for (int i = 0; i < QG_SENTINEL_SLOTS; i++) {
        *floor->cell_class++ = QG_STEEP;
        *floor->ground++ = QG_NO_GROUND;
        floor->marks++;
    }
    for (int d = 0; d < 4; d++) floor->next[d] += QG_SENTINEL_SLOTS;
    return true;
}

qg_status qg_floor_build(const qg_tile_input *input, const qg_spans *spans,
                         const qg_bake_config *config, qg_floor *floor, qg_arena *arena,
                         qg_arena *scratch, qg_error *err) {
    *floor = (qg_floor){.spans = spans,
                        .margin = config->margin,
                        .per_width = UINT32_MAX / (uint32_t)config->width + 1};
    if (!qg_gaps_find(spans, config, &floor->gaps, arena, scratch) || !make_arrays(floor, arena))
        return QG_OUT_OF_MEMORY(err);
    config->kernels.find_ground(floor, config);
    if (slope_exceeds_step(config)) qg_floor_reject_obstructed(floor, config);
    qg_floor_accept_rough(floor, config);
    /* Attributes come before neighbours, because a cell that is not walkable must get none. */
    const qg_status status = qg_floor_assign_attributes(floor, input, config, arena, err);
    if (status != QG_OK) return status;
    config->kernels.join(floor, config->max_rise);
    if (slope_exceeds_step(config)) qg_floor_part_at_steps(floor, config);
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    qg_hazards hazards = {0};
    if (!list_hazards(floor, config, &hazards, scratch)) return QG_OUT_OF_MEMORY(err);
    if (!config->is_coarse) qg_floor_join_slopes(floor, &hazards, config);
    qg_floor_erode(floor, &hazards, config);
    qg_arena_rewind(scratch, mark);
    return QG_OK;
}

/* Estimates the ground's slope at a cell along one axis. It is the lesser of the rises on the
 * two sides, or 0 if their signs differ (the minmod limiter), so it is exact on a plane and
 * level beside a step. With one neighbour, it is the rise to that one. */
static inline int32_t rise_along(const qg_floor *floor, uint32_t cell, int direction) {
    const uint32_t ahead = qg_neighbour(floor, cell, direction),
                   behind = qg_neighbour(floor, cell, direction ^ 2);
    const int32_t here = floor->ground[cell];
    const int32_t out = floor->ground[qg_is_cell(ahead) ? ahead : cell] - here;
    const int32_t in = here - floor->ground[qg_is_cell(behind) ? behind : cell];
    const int32_t lesser = qg_max(qg_min(in, out), qg_min(qg_max(in, out), 0));
    return qg_is_cell(ahead) && qg_is_cell(behind) ? lesser : in + out;
}

double qg_ground_near(const qg_floor *floor, uint32_t cell, double x, double z) {
    return floor->ground[cell] + x * rise_along(floor, cell, QG_EAST) +
           z * rise_along(floor, cell, QG_SOUTH);
}

static const char *cell_fault(const qg_floor *floor, const qg_bake_config *config, uint32_t cell) {
    const qg_spans *spans = floor->spans;
    const uint32_t column = floor->gaps.column[cell];
    if (cell < spans->first[column] || cell >= spans->first[column + 1])
        return "is not in its column";
    for (int d = 0; d < 4; d++) {
        const uint32_t next = qg_neighbour(floor, cell, d),
                       beside = qg_column_beside(spans, column, d);
        if (next == QG_DROP && floor->cell_class[cell] < QG_UNSAFE && !qg_is_refined(floor, cell))
            return "hangs over a drop";
        if (!qg_is_cell(next)) continue;
        if (next < spans->first[beside] || next >= spans->first[beside + 1])
            return "has a stray neighbour";
        if (qg_neighbour(floor, next, d ^ 2) != cell) return "is not its neighbour's neighbour";
        const uint32_t lower = floor->ground[cell] < floor->ground[next] ? cell : next;
        if (!is_floor(floor, cell) || qg_abs(floor->ground[next] - floor->ground[cell]) >
                                          qg_max_rise_from(floor, config, lower))
            return "has a neighbour that no walk reaches";
    }
    return NULL;
}

qg_status qg_floor_validate(const qg_floor *floor, const qg_bake_config *config, qg_error *err) {
    for (int32_t z = 0; z < QG_TILE_CELLS; z++)
        for (qg_cell_row row = qg_tile_row(floor, z); row.first < row.end; row.first++) {
            const char *fault = cell_fault(floor, config, row.first);
            if (fault)
                return QG_FAIL(err, QG_ERR_BUG, "floor: cell (%d, %d) %s",
                               qg_cell_x(floor, row.first), z, fault);
        }
    return QG_OK;
}
