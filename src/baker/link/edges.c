/* edges.c: lists the open edges in and near a tile. These are the polygon edges that have no
 * neighbour, and links start from them.
 *
 * An outline can bend a little where the ledge itself does not. Such a run of edges is also
 * listed whole, as one straight edge just inside them, so that a straight ledge gets one wide
 * link. */
#include "baker/link/finder.h"

#define STRAIGHT 0.975 /* the least cosine between the normals of a run and of each edge in it */

bool qg_is_near_tile(const qg_tile *tile, qg_point a, qg_point b, double reach) {
    const qg_point low = qg_tile_point(tile, 0, 0),
                   high = qg_tile_point(tile, QG_TILE_SUBCELLS, QG_TILE_SUBCELLS);
    return qg_fmax(a.x, b.x) >= low.x - reach && qg_fmin(a.x, b.x) <= high.x + reach &&
           qg_fmax(a.z, b.z) >= low.z - reach && qg_fmin(a.z, b.z) <= high.z + reach;
}

static qg_open_edge edge_between(qg_open_edge like, qg_point a, qg_point b) {
    like.a = a;
    like.b = b;
    like.length = qg_plan_distance(a, b);
    like.out = (qg_point){(a.z - b.z) / like.length, 0, (b.x - a.x) / like.length};
    like.before = like.next = QG_NONE;
    return like;
}

static bool add_instance(qg_link_finder *f, const qg_tile_instance *instance) {
    const qg_tile *tile = instance->tile;
    for (uint32_t p = 0; p < tile->polygon_count; p++)
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
            if (tile->across[c] != QG_OPEN_EDGE) continue;
            const qg_point a = qg_corner_point(f->map, tile, c),
                           b = qg_corner_point(f->map, tile, qg_next_corner(tile, p, c));
            if (!qg_is_near_tile(f->tile, a, b, f->config->abilities.reach)) continue;
            const qg_open_edge edge = {.polygon = instance->first_id + p,
                                       .island = instance->island[tile->piece[p]],
                                       .is_ours = tile == f->tile,
                                       .is_probed =
                                           qg_is_near_tile(f->tile, a, b, f->config->radius)};
            if (!QG_APPEND(f->arena, &f->edges, edge_between(edge, a, b))) return false;
        }
    return true;
}

static uint32_t rank_of(const qg_link_finder *f, qg_point corner) {
    return (uint32_t)(corner.z - f->window->z * QG_TILE_CELLS) << 16 |
           (uint32_t)(corner.x - f->window->x * QG_TILE_CELLS);
}

static bool chain_edges(qg_link_finder *f) {
    qg_open_edge *edges = f->edges.items;
    const uint32_t count = f->edges.count;
    uint64_t *starts = QG_NEW(f->arena, uint64_t, count);
    for (uint32_t i = 0; starts && i < count; i++) starts[i] = qg_key(rank_of(f, edges[i].a), i);
    if (!starts || !qg_sort(starts, count, f->arena)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t rank = rank_of(f, edges[i].b);
        for (uint32_t k = qg_lower_bound(starts, count, qg_key(rank, 0));
             k < count && qg_key_rank(starts[k]) == rank; k++)
            if (fabs(edges[qg_key_index(starts[k])].a.y - edges[i].b.y) <=
                f->config->max_rise * f->config->scale.height_unit)
                edges[i].next = qg_key_index(starts[k]);
        if (edges[i].next != QG_NONE) edges[edges[i].next].before = i;
    }
    return true;
}

/* Makes one edge of those from `first` to `last`, if they are nearly straight. */
static bool straighten(const qg_link_finder *f, uint32_t first, uint32_t last,
                       qg_open_edge *whole) {
    const qg_open_edge *edges = f->edges.items;
    if (qg_dot(edges[first].out, edges[last].out) < 0.5) return false;
    qg_open_edge run = edge_between(edges[first], edges[first].a, edges[last].b);
    qg_range bend = {0, 0};
    for (uint32_t i = first;; i = edges[i].next) {
        const double ahead = qg_distance_ahead(run.a, run.out, edges[i].b);
        bend = (qg_range){qg_fmin(bend.low, ahead), qg_fmax(bend.high, ahead)};
        if (qg_dot(edges[i].out, run.out) < STRAIGHT || bend.high - bend.low > QG_EDGE_ERROR)
            return false;
        if (i == last) break;
    }
    *whole =
        edge_between(run, qg_moved(run.a, run.out, bend.low), qg_moved(run.b, run.out, bend.low));
    whole->is_run = true;
    return true;
}

/* The last edge of the longest straight run from `first` that stays in one tile. */
static uint32_t end_of_run(const qg_link_finder *f, uint32_t first, qg_open_edge *whole) {
    const qg_open_edge *edges = f->edges.items;
    const qg_tile_instance *instance = qg_instance_of(f->map, edges[first].polygon);
    uint32_t last = first;
    for (uint32_t steps = 0; steps < QG_TILE_CELLS; steps++) {
        const uint32_t next = edges[last].next;
        if (next == QG_NONE || next == first ||
            qg_instance_of(f->map, edges[next].polygon) != instance ||
            !straighten(f, first, next, whole))
            break;
        last = next;
    }
    return last;
}

static bool add_runs(qg_link_finder *f) {
    const uint32_t count = f->edges.count;
    uint32_t *end_from_before = QG_NONES(f->arena, count);
    qg_open_edge whole = {0};
    for (uint32_t i = 0; end_from_before && i < count; i++)
        if (f->edges.items[i].next != QG_NONE)
            end_from_before[f->edges.items[i].next] = end_of_run(f, i, &whole);
    for (uint32_t i = 0; end_from_before && i < count; i++) {
        const uint32_t last = end_of_run(f, i, &whole);
        if (last != i && last != end_from_before[i] && whole.length > f->detour &&
            !QG_APPEND(f->arena, &f->edges, whole))
            return false;
    }
    return end_from_before != NULL;
}

void qg_find_edge_ceiling(const qg_link_finder *f, qg_open_edge *edge) {
    const int32_t points = qg_round_up(edge->length / 2);
    const double inside[2] = {QG_INSET, QG_EDGE_ERROR};
    int32_t ceiling = -QG_HEIGHT_LIMIT;
    for (int32_t i = 0; i < 2 * points && ceiling < QG_HEIGHT_LIMIT; i++) {
        const int32_t point = i / 2;
        const qg_point p =
            qg_moved(qg_lerp(edge->a, edge->b, (point + 0.5) / points), edge->out, -inside[i % 2]);
        qg_extent free_heights;
        if (qg_standing_clearance(f, qg_blocked_near(f, p),
                                  qg_height_units(f, qg_edge_height(f, edge, p)), &free_heights))
            ceiling = qg_max(ceiling, free_heights.high);
    }
    edge->ceiling = ceiling * f->config->scale.height_unit;
    edge->has_ceiling = true;
}

bool qg_list_edges(qg_link_finder *f) {
    for (uint32_t s = 0; s < f->map->instance_count; s++)
        if (!add_instance(f, &f->map->instances[s])) return false;
    return chain_edges(f) && add_runs(f) && qg_index_edges(f);
}

double qg_edge_height(const qg_link_finder *f, const qg_open_edge *edge, qg_point p) {
    if (!edge->is_run) return qg_height_in(f, edge->polygon, p);
    const qg_surface_point standing_point = qg_find_surface_point(
        f, p, f->config->height * f->config->scale.height_unit / 2, edge->polygon);
    return standing_point.polygon == QG_NONE ? p.y
                                             : standing_point.at.y * f->config->scale.height_unit;
}

qg_point qg_edge_point(const qg_link_finder *f, const qg_open_edge *edge, double t) {
    const double end = 2 * QG_INSET / edge->length;
    qg_point p =
        qg_moved(qg_lerp(edge->a, edge->b, qg_clamp(t, end, 1 - end)), edge->out, -QG_INSET);
    p.y = qg_edge_height(f, edge, p);
    return p;
}
