/* edges.c: the polygon edges that have no neighbour, in and near a tile. Links start from these. */
#include "base/sort.h"
#include "link/finder.h"

bool qg_is_near_tile(const qg_tile *tile, qg_point a, qg_point b, double reach) {
    const qg_point low = qg_tile_point(tile, 0, 0),
                   high = qg_tile_point(tile, QG_TILE_CELLS, QG_TILE_CELLS);
    return qg_most(a.x, b.x) >= low.x - reach && qg_least(a.x, b.x) <= high.x + reach &&
           qg_most(a.z, b.z) >= low.z - reach && qg_least(a.z, b.z) <= high.z + reach;
}

static bool add_site(qg_finder *f, const qg_site *site, const qg_tile *ours) {
    const qg_tile *tile = site->tile;
    for (uint32_t p = 0; p < tile->polygon_count; p++)
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
            if (tile->across[c] != QG_OPEN_EDGE) continue;
            const qg_point a = qg_corner_point(f->map, tile, c),
                           b = qg_corner_point(f->map, tile, qg_next_corner(tile, p, c));
            if (!qg_is_near_tile(ours, a, b, f->m->can.reach)) continue;
            const double length = qg_plan_distance(a, b);
            const bool is_searched = tile == ours || qg_is_near_tile(ours, a, b, f->m->radius);
            const qg_point out = {(a.z - b.z) / length, 0, (b.x - a.x) / length};
            if (!QG_APPEND(f->arena, &f->edges,
                           (qg_edge){a, b, out, length, site->first_id + p, QG_NONE, tile == ours,
                                     is_searched, 0}))
                return false;
        }
    return true;
}

static uint32_t rank_of(const qg_finder *f, qg_point corner) {
    return (uint32_t)(corner.z - f->window->z * QG_TILE_CELLS) << 16 |
           (uint32_t)(corner.x - f->window->x * QG_TILE_CELLS);
}

static bool chain_edges(qg_finder *f) {
    qg_edge *edges = f->edges.items;
    const uint32_t count = f->edges.count;
    uint64_t *starts = QG_NEW(f->arena, uint64_t, count);
    for (uint32_t i = 0; starts && i < count; i++) starts[i] = qg_key(rank_of(f, edges[i].a), i);
    if (!starts || !qg_sort(starts, count, f->arena)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t rank = rank_of(f, edges[i].b);
        for (uint32_t k = qg_lower_bound(starts, count, qg_key(rank, 0));
             k < count && qg_key_rank(starts[k]) == rank; k++)
            if (fabs(edges[qg_key_index(starts[k])].a.y - edges[i].b.y) <=
                f->m->stride * f->m->scale.tick)
                edges[i].next = qg_key_index(starts[k]);
    }
    return true;
}

bool qg_list_edges(qg_finder *f) {
    for (uint32_t s = 0; s < f->map->site_count; s++)
        if (!add_site(f, &f->map->sites[s], f->tile)) return false;
    return chain_edges(f);
}

qg_point qg_edge_point(const qg_finder *f, const qg_edge *edge, double t) {
    const double end = 2 * QG_INSET / edge->length;
    qg_point p =
        qg_moved(qg_lerp(edge->a, edge->b, qg_clamp(t, end, 1 - end)), edge->out, -QG_INSET);
    p.y = qg_surface_height(f->map, edge->polygon, p);
    return p;
}
