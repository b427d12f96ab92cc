/* links.c: runs the stage for one tile. links.h has the outline. */
#include "base/error.h"
#include "link/finder.h"

#define SLACK 1.25 /* body heights: see qg_finder */
#define CRUMB 0.3  /* of the slack: the side of a square as large as the largest crumb */

/* How many cells beyond the tile the feet may go. A scout goes one farther than any link. */
static int32_t range_of(const qg_measures *m) {
    return qg_round_up(m->can.reach) + 2;
}

static double slack_of(const qg_measures *m) {
    return SLACK * m->height * m->scale.tick;
}

int32_t qg_link_sight(const qg_measures *m) {
    return range_of(m) + qg_cells_within(m->radius);
}

int32_t qg_link_reach(const qg_measures *m) {
    return (qg_link_sight(m) + QG_TILE_CELLS - 1) / QG_TILE_CELLS;
}

bool qg_is_crumb(const qg_measures *m, int64_t area2) {
    const double side = CRUMB * slack_of(m);
    return (double)area2 < 2 * side * side;
}

qg_finder qg_finder_make(const qg_window *window, const qg_tile *tile, const qg_measures *m,
                         qg_arena *arena) {
    qg_finder f = {.window = window, .map = &window->map, .tile = tile, .m = m, .arena = arena};
    f.clearance = qg_clearance_make(window, range_of(m), m, arena);
    f.per_tick = 1 / m->scale.tick;
    f.plates = qg_plates_make(f.map, arena);
    f.lift =
        qg_min(m->stride + qg_cells_within(m->radius) * m->slope, qg_max(m->stride, m->height / 2));
    f.rise = qg_ticks(&f, qg_most(m->can.jump, m->can.step));
    f.fall = qg_ticks(&f, qg_most(m->can.drop, m->can.step));
    f.over = m->can.climb > 0 ? qg_max(f.rise, m->height) : f.rise;
    f.depth = qg_max(qg_max(f.rise, f.fall), qg_ticks(&f, m->can.climb));
    f.slack = slack_of(m);
    for (int32_t i = 0; i < window->width * window->width; i++)
        f.has_slippery |= window->air[i] && window->air[i]->slippery.first;
    return f;
}

qg_status qg_links_find(const qg_window *window, const qg_tile *tile, const qg_measures *m,
                        const qg_input *input, qg_link_list *out, qg_arena *arena, qg_error *err) {
    qg_finder f = qg_finder_make(window, tile, m, arena);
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
