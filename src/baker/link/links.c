/* links.c: runs the link stage for one tile, and derives the stage's limits from the settings.
 * links.h describes the steps. */
#include "baker/link/finder.h"
#include "base/error.h"

#define DETOUR 1.25 /* body heights that a route may add and still replace a link */

/* An island is tiny if it is smaller than a square whose side is this fraction of that detour. */
#define TINY_ISLAND 0.3

/* How many cells beyond the tile the feet may go. A probe goes one farther than any link. */
static int32_t range_of(const qg_bake_config *config) {
    return qg_round_up(config->abilities.reach) + 2;
}

static double detour_of(const qg_bake_config *config) {
    return DETOUR * config->height * config->scale.height_unit;
}

int32_t qg_link_dependency_cells(const qg_bake_config *config) {
    return range_of(config) + qg_cells_within(config->radius);
}

int32_t qg_link_reach(const qg_bake_config *config) {
    return (qg_link_dependency_cells(config) + QG_TILE_CELLS - 1) / QG_TILE_CELLS;
}

bool qg_is_tiny_island(const qg_bake_config *config, int64_t area2) {
    const double side = TINY_ISLAND * detour_of(config) * QG_SUBCELLS;
    return (double)area2 < 2 * side * side;
}

qg_link_finder qg_link_finder_make(const qg_window *window, const qg_tile *tile,
                                   const qg_bake_config *config, qg_arena *arena) {
    qg_link_finder f = {
        .window = window, .map = &window->map, .tile = tile, .config = config, .arena = arena};
    f.clearance = qg_clearance_make(window, range_of(config), config, arena);
    f.per_height_unit = 1 / config->scale.height_unit;
    f.polygon_cache = qg_polygon_cache_make(f.map, arena);
    f.foot_tolerance = qg_min(config->max_rise + qg_cells_within(config->radius) * config->slope,
                              qg_max(config->max_rise, config->height / 2));
    f.rise = qg_height_units(&f, qg_fmax(config->abilities.jump, config->abilities.step));
    f.fall = qg_height_units(&f, qg_fmax(config->abilities.drop, config->abilities.step));
    f.over = config->abilities.climb > 0 ? qg_max(f.rise, config->height) : f.rise;
    f.depth = qg_max(qg_max(f.rise, f.fall), qg_height_units(&f, config->abilities.climb));
    f.detour = detour_of(config);
    for (int32_t i = 0; i < window->width * window->width; i++)
        f.has_unclimbable |= window->columns[i] && window->columns[i]->unclimbable.first;
    return f;
}

qg_status qg_links_find(const qg_window *window, const qg_tile *tile, const qg_bake_config *config,
                        const qg_input *input, qg_link_list *out, qg_arena *arena, qg_error *err) {
    qg_link_finder f = qg_link_finder_make(window, tile, config, arena);
    if (arena->failed || !qg_list_edges(&f)) return QG_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < f.edges.count && !arena->failed; i++) {
        qg_open_edge *edge = &f.edges.items[i];
        if (!edge->is_probed) continue;
        f.is_ours = edge->is_ours;
        qg_propose_drops(&f, edge);
        qg_propose_pairs(&f, edge);
    }
    if (!arena->failed) qg_propose_oblique(&f);
    const qg_status status = input->review_link ? qg_review_candidates(&f, input, err) : QG_OK;
    if (status != QG_OK) return status;
    return !arena->failed && qg_thin_links(&f, out) ? QG_OK : QG_OUT_OF_MEMORY(err);
}
