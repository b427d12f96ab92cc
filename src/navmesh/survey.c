/* survey.c: realms are the strongly connected components of the graph of islands (Tarjan 1972),
 * found without recursion, because a chain of islands can be as long as the world is wide. */
#include "navmesh/survey.h"

#include "base/sort.h"

/* Makes a graph from keys that each hold an edge's two nodes. */
static bool make_graph(qg_graph *graph, uint32_t nodes, qg_key_list *edges, qg_arena *arena,
                       qg_arena *scratch) {
    if (scratch->failed || !qg_sort(edges->items, edges->count, scratch)) return false;
    if (edges->count > 0) edges->count = qg_unique(edges->items, edges->count);
    graph->count = nodes;
    graph->first = QG_NEW(arena, uint32_t, (size_t)nodes + 1);
    graph->to = QG_NEW(arena, uint32_t, edges->count);
    if (arena->failed) return false;
    for (uint32_t node = 0, e = 0; node <= nodes; node++) {
        graph->first[node] = e;
        for (; e < edges->count && qg_key_rank(edges->items[e]) == node; e++)
            graph->to[e] = qg_key_index(edges->items[e]);
    }
    return true;
}

static void list_island_edges(qg_survey *survey, const qg_map *map, const qg_site *site,
                              qg_key_list *edges, qg_arena *scratch) {
    for (uint32_t p = 0; p < site->tile->polygon_count; p++)
        for (uint32_t a = site->first_arc[p]; a < site->first_arc[p + 1]; a++) {
            const qg_arc *arc = &site->arcs[a];
            const uint32_t from = site->island[site->tile->piece[p]];
            const uint32_t to = qg_island_of(map, arc->to);
            survey->moves |=
                QG_MOVE_BIT(arc->link->kind) | QG_MOVE_BIT(qg_link_other_move(arc->link));
            if (arc->owner != QG_NONE)
                survey->found_moves |=
                    QG_MOVE_BIT(arc->sketch.kind) | QG_MOVE_BIT(arc->sketch.other);
            if (from != to) (void)QG_APPEND(scratch, edges, qg_key(from, to));
        }
    survey->moves &= ~QG_MOVE_BIT(QG_MOVE_WALK);
    survey->found_moves &= ~QG_MOVE_BIT(QG_MOVE_WALK);
}

typedef struct explorer {
    const qg_graph *graph;
    uint32_t *order, *lowest; /* when a node was found; the earliest waiting node it leads to */
    uint32_t *next_edge;
    uint32_t *trail, trail_count;     /* the nodes from the root to the one in hand */
    uint32_t *waiting, waiting_count; /* found, and not yet given a realm */
    uint32_t found, *realm, realm_count;
} explorer;

static void enter(explorer *e, uint32_t node) {
    e->order[node] = e->lowest[node] = e->found++;
    e->next_edge[node] = e->graph->first[node];
    e->trail[e->trail_count++] = e->waiting[e->waiting_count++] = node;
}

static void lower(uint32_t *value, uint32_t other) {
    if (other < *value) *value = other;
}

/* A node that leads to nothing earlier than itself closes a realm: it and all found since. */
static void leave(explorer *e, uint32_t node) {
    if (--e->trail_count > 0) lower(&e->lowest[e->trail[e->trail_count - 1]], e->lowest[node]);
    if (e->lowest[node] != e->order[node]) return;
    while (e->realm[node] == QG_NONE) e->realm[e->waiting[--e->waiting_count]] = e->realm_count;
    e->realm_count++;
}

static void explore(explorer *e, uint32_t root) {
    for (enter(e, root); e->trail_count > 0;) {
        const uint32_t node = e->trail[e->trail_count - 1];
        if (e->next_edge[node] == e->graph->first[node + 1]) {
            leave(e, node);
            continue;
        }
        const uint32_t to = e->graph->to[e->next_edge[node]++];
        if (e->order[to] == QG_NONE)
            enter(e, to);
        else if (e->realm[to] == QG_NONE)
            lower(&e->lowest[node], e->order[to]);
    }
}

static bool find_realms(qg_survey *survey, const qg_map *map, qg_arena *arena, qg_arena *scratch) {
    const uint32_t count = map->island_count;
    qg_key_list edges = {0};
    qg_graph islands;
    for (uint32_t s = 0; s < map->site_count; s++)
        list_island_edges(survey, map, &map->sites[s], &edges, scratch);
    if (!make_graph(&islands, count, &edges, scratch, scratch)) return false;
    survey->realm = QG_NONES(arena, count);
    explorer e = {.graph = &islands, .order = QG_NONES(scratch, count), .realm = survey->realm};
    e.lowest = QG_NEW(scratch, uint32_t, count);
    e.next_edge = QG_NEW(scratch, uint32_t, count);
    e.trail = QG_NEW(scratch, uint32_t, count);
    e.waiting = QG_NEW(scratch, uint32_t, count);
    if (arena->failed || scratch->failed) return false;
    for (uint32_t island = 0; island < count; island++)
        if (e.order[island] == QG_NONE) explore(&e, island);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < edges.count; i++) {
        const uint32_t from = e.realm[qg_key_rank(edges.items[i])];
        const uint32_t to = e.realm[qg_key_index(edges.items[i])];
        if (from != to) edges.items[kept++] = qg_key(from, to);
    }
    edges.count = kept;
    return make_graph(&survey->realms, e.realm_count, &edges, arena, scratch);
}

/* Returns twice the site's unmasked area. */
static uint64_t measure_site(qg_survey *survey, const qg_site *site) {
    const qg_tile *tile = site->tile;
    uint64_t area2 = 0;
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        if (!qg_site_is_live(site, p)) continue;
        qg_bounds *bounds = &survey->island_bounds[site->island[tile->piece[p]]];
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
            const int32_t x = tile->x * QG_TILE_CELLS + tile->corner_x[c];
            const int32_t z = tile->z * QG_TILE_CELLS + tile->corner_z[c];
            *bounds = qg_bounds_join(*bounds, (qg_bounds){x, z, x, z});
        }
        survey->areas |= (uint64_t)1 << tile->paint[p].area;
        area2 += (uint64_t)qg_tile_area2(tile, p);
    }
    return area2;
}

static bool measure(qg_survey *survey, const qg_map *map, qg_arena *arena) {
    survey->island_bounds = QG_NEW(arena, qg_bounds, map->island_count);
    survey->realm_bounds = QG_NEW(arena, qg_bounds, survey->realms.count);
    survey->area_before = QG_ZEROS(arena, uint64_t, (size_t)map->site_count + 1);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < map->island_count; i++) survey->island_bounds[i] = QG_NO_BOUNDS;
    for (uint32_t i = 0; i < survey->realms.count; i++) survey->realm_bounds[i] = QG_NO_BOUNDS;
    for (uint32_t s = 0; s < map->site_count; s++)
        survey->area_before[s + 1] = survey->area_before[s] + measure_site(survey, &map->sites[s]);
    for (uint32_t i = 0; i < map->island_count; i++) {
        qg_bounds *realm = &survey->realm_bounds[survey->realm[i]];
        *realm = qg_bounds_join(*realm, survey->island_bounds[i]);
        survey->bounds = qg_bounds_join(survey->bounds, *realm);
    }
    return true;
}

uint32_t qg_polygon_by_area(const qg_survey *survey, const qg_map *map, double fraction) {
    const uint64_t *before = survey->area_before;
    uint64_t drawn = (uint64_t)(fraction * (double)before[map->site_count]);
    if (drawn >= before[map->site_count]) return QG_NONE;
    const uint32_t s = qg_lower_bound(before, map->site_count + 1, drawn + 1) - 1;
    const qg_site *site = &map->sites[s];
    drawn -= before[s];
    for (uint32_t p = 0;; p++) {
        if (!qg_site_is_live(site, p)) continue;
        const uint64_t area2 = (uint64_t)qg_tile_area2(site->tile, p);
        if (drawn < area2) return site->first_id + p;
        drawn -= area2;
    }
}

bool qg_survey_map(qg_survey *survey, const qg_map *map, qg_arena *arena, qg_arena *scratch) {
    *survey = (qg_survey){.bounds = QG_NO_BOUNDS};
    return find_realms(survey, map, arena, scratch) && measure(survey, map, arena);
}
