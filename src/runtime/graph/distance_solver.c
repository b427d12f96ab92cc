/* distance_solver.c: implements distance_solver.h as a label-correcting search. A polygon is
 * marked dirty when the distance of one of its nodes decreases, and each sweep relaxes the dirty
 * polygons. */
#include "runtime/graph/distance_solver.h"

#include <string.h>

#include "base/sort.h"

/* Rounding, and routes of almost equal length, could lower the distances by tiny amounts for
 * hundreds of sweeps. So a decrease of a few units is ignored, and that tolerance doubles after
 * each round of four sweeps, up to a limit. */
enum { TOLERANCE = 3, MAX_DOUBLINGS = 2 };

enum { MAX_EDGE_LENGTH = INT16_MAX - QG_DISTANCE_INFINITE }; /* so that no sum overflows */

/* A node whose distances have decreased, ready to be passed on to the others in its polygon. */
struct qg_distance_source {
    qg_landmark_distances distance;
    float x, z;
};

static int16_t edge_length(const qg_distance_solver *solver, float cells) {
    return (int16_t)qg_min((int32_t)(cells * solver->per_cell + 0.5f), MAX_EDGE_LENGTH);
}

static inline void relax(qg_landmark_distances *best, const qg_landmark_distances *from,
                         int16_t length) {
    QG_NO_UNROLL
    for (int i = 0; i < QG_LANDMARKS; i++) {
        const int16_t by_edge = (int16_t)(from->of[i] + length);
        best->of[i] = (int16_t)(by_edge < best->of[i] ? by_edge : best->of[i]);
    }
}

static inline bool has_decreased(const qg_landmark_distances *now,
                                 const qg_landmark_distances *before, int16_t tolerance) {
    int16_t decreased = 0;
    QG_NO_UNROLL
    for (int i = 0; i < QG_LANDMARKS; i++)
        decreased = (int16_t)(decreased | ((int16_t)(now->of[i] + tolerance) < before->of[i]));
    return decreased;
}

static qg_landmark_distances all_infinite(void) {
    qg_landmark_distances infinite;
    for (int i = 0; i < QG_LANDMARKS; i++) infinite.of[i] = QG_DISTANCE_INFINITE;
    return infinite;
}

static qg_landmark_distances *distance_of(const qg_distance_solver *solver, uint32_t node) {
    const uint32_t major = solver->graph->major;
    return node < major ? &solver->major[node] : &solver->others[node - major];
}

static void mark_dirty(qg_distance_solver *solver, uint32_t end) {
    solver->dirty_ends[end] = 1;
    solver->dirty_polygons[solver->graph->polygon[end]] = 1;
}

/* ---- One polygon ---- */

static uint32_t gather_sources(qg_distance_solver *solver, const qg_landmark_node_ref *first,
                               const qg_landmark_node_ref *last) {
    const qg_landmark_graph *graph = solver->graph;
    uint32_t count = 0;
    for (const qg_landmark_node_ref *ref = first; ref < last; ref++) {
        const uint32_t node = ref->end / 2;
        if (!solver->dirty_ends[ref->end]) continue;
        qg_distance_source *source = &solver->sources[count++];
        const float arc_cost =
            node < graph->walk_count ? 0 : graph->arc_cost[node - graph->walk_count];
        *source = (qg_distance_source){all_infinite(), ref->x, ref->z};
        relax(&source->distance, distance_of(solver, node), edge_length(solver, arc_cost));
        solver->dirty_ends[ref->end] = 0;
    }
    return count;
}

/* Relaxes the edges from a polygon's dirty nodes to all its nodes. Those on arcs are listed
 * last. */
static void relax_polygon(qg_distance_solver *solver, uint32_t id) {
    const qg_landmark_node_ref *first =
        solver->graph->node_refs + solver->graph->first_node_ref[id];
    const qg_landmark_node_ref *last =
        solver->graph->node_refs + solver->graph->first_node_ref[id + 1];
    const qg_distance_source *sources = solver->sources;
    const uint32_t count = gather_sources(solver, first, last);
    solver->dirty_polygons[id] = 0;
    for (const qg_landmark_node_ref *ref = first; ref < last && ref->end / 2 < solver->active_nodes;
         ref++) {
        if (ref->role == solver->exit_role) continue;
        qg_landmark_distances *distance = distance_of(solver, ref->end / 2), best = *distance;
        for (const qg_distance_source *source = sources; source < sources + count; source++) {
            const float x = source->x - (float)ref->x, z = source->z - (float)ref->z;
            relax(&best, &source->distance, edge_length(solver, sqrtf(x * x + z * z)));
        }
        if (!has_decreased(&best, distance, solver->tolerance)) continue;
        *distance = best;
        mark_dirty(solver, ref->end ^ 1);
    }
}

/* ---- Sweeps ---- */

/* Relaxes one tile until none of its polygons is dirty, and returns whether any was. */
static bool relax_tile(qg_distance_solver *solver, const qg_tile_instance *instance) {
    const uint32_t count = instance->tile->polygon_count;
    bool changed = false;
    while (memchr(solver->dirty_polygons + instance->first_id, 1, count)) {
        changed = true;
        for (uint32_t id = instance->first_id; id < instance->first_id + count; id++)
            if (solver->dirty_polygons[id]) relax_polygon(solver, id);
    }
    return changed;
}

static void sweep_until_converged(qg_distance_solver *solver) {
    bool changed = true;
    for (uint32_t sweep = 0; changed; sweep++) {
        const qg_key_list *order = &solver->orders[sweep / 2 % 2];
        solver->tolerance = (int16_t)(TOLERANCE << qg_min((int32_t)(sweep / 4), MAX_DOUBLINGS));
        changed = false;
        for (uint32_t i = 0; i < order->count; i++) {
            const uint64_t key = order->items[sweep % 2 ? order->count - 1 - i : i];
            changed |= relax_tile(solver, qg_instance_of(solver->map, qg_key_index(key)));
        }
    }
}

/* Solves for walking alone first, and then with the arcs. Roofs are most of the work, and in
 * this order they are measured only a few times. */
void qg_distance_solver_run(qg_distance_solver *solver) {
    const qg_landmark_graph *graph = solver->graph;
    solver->active_nodes = graph->walk_count;
    sweep_until_converged(solver);
    if (graph->count == graph->walk_count) return;
    const qg_landmark_distances unreached = all_infinite();
    for (uint32_t end = 0; end < 2 * graph->walk_count; end++)
        if (has_decreased(distance_of(solver, end / 2), &unreached, 0)) mark_dirty(solver, end);
    solver->active_nodes = graph->count;
    sweep_until_converged(solver);
}

void qg_distance_solver_seed(qg_distance_solver *solver, const qg_landmark_set *landmarks) {
    for (int i = 0; i < QG_LANDMARKS; i++) {
        solver->major[landmarks->end[i] / 2].of[i] = QG_DISTANCE_ZERO;
        mark_dirty(solver, landmarks->end[i]);
        mark_dirty(solver, landmarks->end[i] ^ 1);
    }
}

/* ---- Setting up ---- */

static bool order_instances(qg_key_list *order, const qg_map *map, int32_t slope, qg_arena *arena) {
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance)) {
        const uint32_t rank = qg_signed_rank(instance->tile->z + slope * instance->tile->x);
        if (instance->tile->polygon_count > 0 &&
            !QG_APPEND(arena, order, qg_key(rank, instance->first_id)))
            return false;
    }
    return qg_sort(order->items, order->count, arena);
}

static uint32_t max_node_refs(const qg_landmark_graph *graph, uint32_t ids) {
    uint32_t most = 0;
    for (uint32_t id = 0; id < ids; id++) {
        const uint32_t count = graph->first_node_ref[id + 1] - graph->first_node_ref[id];
        if (count > most) most = count;
    }
    return most;
}

bool qg_distance_solver_make(qg_distance_solver *solver, const qg_map *map,
                             const qg_landmark_graph *graph, qg_arc_direction direction,
                             double unit, qg_arena *arena, qg_arena *scratch) {
    *solver = (qg_distance_solver){.map = map,
                                   .graph = graph,
                                   .major = QG_NEW(arena, qg_landmark_distances, graph->major),
                                   .per_cell = (float)(1 / unit),
                                   .exit_role = direction == QG_ALONG_ARCS ? QG_NODE_LANDING
                                                                           : QG_NODE_TAKE_OFF};
    solver->others = QG_NEW(scratch, qg_landmark_distances, graph->count - graph->major);
    solver->sources = QG_NEW(scratch, qg_distance_source, max_node_refs(graph, map->id_limit));
    solver->dirty_ends = QG_ZEROS(scratch, uint8_t, 2 * (size_t)graph->count);
    solver->dirty_polygons = QG_ZEROS(scratch, uint8_t, map->id_limit);
    if (arena->failed || scratch->failed) return false;
    for (uint32_t node = 0; node < graph->count; node++)
        *distance_of(solver, node) = all_infinite();
    return order_instances(&solver->orders[0], map, 1, scratch) &&
           order_instances(&solver->orders[1], map, -1, scratch);
}
