#include "link/finder.h"

enum { SETBACK_CELLS = 8 }; /* covers an end that is moved back from its edge, and rounding */

int32_t qg_link_reach(const qg_measures *m) {
    return (qg_round_up(m->can.reach) + SETBACK_CELLS + QG_TILE_CELLS - 1) / QG_TILE_CELLS;
}

bool qg_links_find(const qg_window *window, const qg_tile *tile, const qg_measures *m,
                   qg_link_list *out, qg_arena *arena) {
    qg_finder f = {.window = window, .map = &window->map, .m = m, .arena = arena};
    f.lift =
        qg_min(m->stride + qg_cells_within(m->radius) * m->slope, qg_max(m->stride, m->height / 2));
    f.rise = qg_ticks(&f, qg_most(m->can.jump, m->can.step));
    f.depth = qg_max(f.rise, qg_ticks(&f, qg_most(m->can.drop, m->can.climb)));
    f.slack = 1.25 * m->height * m->scale.tick;
    if (!qg_list_edges(&f, tile)) return false;
    for (qg_edge *edge = f.edges.items; edge != f.edges.items + f.edges.count && !arena->failed;
         edge++) {
        if (!edge->is_searched) continue;
        f.is_ours = edge->is_ours;
        qg_propose_drops(&f, edge);
        qg_propose_pairs(&f, edge);
    }
    return !arena->failed && qg_thin(&f, out);
}
