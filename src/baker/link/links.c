/* links.c: runs the stage for one tile. links.h has the outline. */
#include "baker/link/finder.h"
#include "base/error.h"

#define SLACK 1.25      /* body heights: see qg_finder */
#define TINY_ISLAND 0.3 /* of the slack: the side of a square as large as the largest tiny island  \
                         */

/* How many cells beyond the tile the feet may go. A scout goes one farther than any link. */
static int32_t range_of(const qg_bake_config *config) {
    return qg_round_up(config->can.reach) + 2;
}

static double slack_of(const qg_bake_config *config) {
    return SLACK * config->height * config->scale.height_unit;
}

int32_t qg_link_sight(const qg_bake_config *config) {
    return range_of(config) + qg_cells_within(config->radius);
}

int32_t qg_link_reach(const qg_bake_config *config) {
    return (qg_link_sight(config) + QG_TILE_CELLS - 1) / QG_TILE_CELLS;
}

bool qg_is_tiny_island(const qg_bake_config *config, int64_t area2) {
    const double side = TINY_ISLAND * slack_of(config);
    return (double)area2 < 2 * side * side;
}

qg_finder qg_finder_make(const qg_window *window, const qg_tile *tile, const qg_bake_config *config,
                         qg_arena *arena) {
    qg_finder f = {
        .window = window, .map = &window->map, .tile = tile, .config = config, .arena = arena};
    f.clearance = qg_clearance_make(window, range_of(config), config, arena);
    f.per_height_unit = 1 / config->scale.height_unit;
    f.plates = qg_plates_make(f.map, arena);
    f.lift = qg_min(config->stride + qg_cells_within(config->radius) * config->slope,
                    qg_max(config->stride, config->height / 2));
    f.rise = qg_height_units(&f, qg_fmax(config->can.jump, config->can.step));
    f.fall = qg_height_units(&f, qg_fmax(config->can.drop, config->can.step));
    f.over = config->can.climb > 0 ? qg_max(f.rise, config->height) : f.rise;
    f.depth = qg_max(qg_max(f.rise, f.fall), qg_height_units(&f, config->can.climb));
    f.slack = slack_of(config);
    for (int32_t i = 0; i < window->width * window->width; i++)
        f.has_slippery |= window->air[i] && window->air[i]->slippery.first;
    return f;
}

qg_status qg_links_find(const qg_window *window, const qg_tile *tile, const qg_bake_config *config,
                        const qg_input *input, qg_link_list *out, qg_arena *arena, qg_error *err) {
    qg_finder f = qg_finder_make(window, tile, config, arena);
    if (arena->failed || !qg_list_edges(&f)) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < f.edges.count && !arena->failed; i++) {
        qg_edge *edge = &f.edges.items[i];
        if (!edge->is_searched) continue;
        f.is_ours = edge->is_ours;
        qg_propose_drops(&f, edge);
        qg_propose_pairs(&f, edge);
    }
    if (!arena->failed) qg_propose_glances(&f);
    const qg_status status = input->review_link ? qg_review_candidates(&f, input, err) : QG_OK;
    if (status != QG_OK) return status;
    return !arena->failed && qg_thin(&f, out) ? QG_OK : QG_OUT_OF_MEMORY(err);
}
