/* landmarks.c: chooses the landmarks and fills their table (landmarks.h). A landmark gives the
 * best bound when it lies straight behind the start or the goal, so they are spread around the
 * edge of the map. Each large strong component has its own sixteen, and all share one table. */
#include "runtime/graph/landmarks.h"

#define MIN_SCC_EXTENT 400.0 /* metres; its width and its depth together */
#define DETOUR 1.5           /* the longest distance that the table can hold, over the same sum */

enum { MIN_POLYGON_IDS = 2048 }; /* a map with fewer is searched quickly enough without landmarks */

static double half_perimeter(qg_bounds b) {
    return b.low_x > b.high_x ? 0 : (double)(b.high_x - b.low_x) + (b.high_z - b.low_z);
}

/* ---- Choosing ---- */

/* The nearest nodes so far to evenly spaced points around one strong component's bounds. */
typedef struct selection {
    qg_point target[QG_LANDMARKS];
    double distance2[QG_LANDMARKS];
    qg_landmark_set landmarks;
} selection;
typedef QG_LIST(selection) selection_list;

static selection selection_around(qg_bounds b) {
    const qg_point corners[4] = {{b.low_x, 0, b.low_z},
                                 {b.high_x, 0, b.low_z},
                                 {b.high_x, 0, b.high_z},
                                 {b.low_x, 0, b.high_z}};
    const int each = QG_LANDMARKS / 4;
    selection chosen = {0};
    for (int i = 0; i < QG_LANDMARKS; i++) {
        const int side = i / each;
        chosen.target[i] =
            qg_lerp(corners[side], corners[(side + 1) % 4], (double)(i % each) / each);
        chosen.distance2[i] = HUGE_VAL;
    }
    return chosen;
}

static void consider(selection *chosen, const qg_tile *tile, const qg_landmark_node_ref *ref) {
    for (int i = 0; i < QG_LANDMARKS; i++) {
        const double distance2 = qg_plan_distance2(
            chosen->target[i], qg_tile_point(tile, ref->x * QG_SUBCELLS, ref->z * QG_SUBCELLS));
        if (distance2 >= chosen->distance2[i]) continue;
        chosen->distance2[i] = distance2;
        chosen->landmarks.end[i] = ref->end;
    }
}

static bool choose(selection_list *selections, const qg_map *map,
                   const qg_connectivity *connectivity, const qg_landmark_graph *graph,
                   qg_arena *scratch) {
    uint32_t *selection_of = QG_NONES(scratch, connectivity->sccs.count);
    for (uint32_t id = 0; selection_of && id < map->id_limit; id++) {
        if (graph->first_node_ref[id] == graph->first_node_ref[id + 1]) continue;
        const uint32_t scc = qg_scc_of_island(connectivity, qg_island_of(map, id));
        const qg_bounds bounds = qg_scc_bounds(connectivity, scc);
        if (half_perimeter(bounds) * map->scale.cell < MIN_SCC_EXTENT) continue;
        if (selection_of[scc] == QG_NONE) {
            selection_of[scc] = selections->count;
            if (!QG_APPEND(scratch, selections, selection_around(bounds))) return false;
        }
        consider(&selections->items[selection_of[scc]], qg_instance_of(map, id)->tile,
                 &graph->node_refs[graph->first_node_ref[id]]);
    }
    return !scratch->failed;
}

/* ---- The table ---- */

static bool keep_major_refs(qg_landmarks *table, const qg_landmark_graph *graph, uint32_t ids,
                            qg_arena *arena) {
    table->first_node_ref = QG_NEW(arena, uint32_t, (size_t)ids + 1);
    table->node_refs = QG_NEW(arena, qg_landmark_node_ref, 2 * (size_t)graph->major);
    if (arena->failed) return false;
    uint32_t kept = 0;
    for (uint32_t id = 0; id < ids; id++) {
        table->first_node_ref[id] = kept;
        for (uint32_t i = graph->first_node_ref[id]; i < graph->first_node_ref[id + 1]; i++)
            if (graph->node_refs[i].end / 2 < graph->major)
                table->node_refs[kept++] = graph->node_refs[i];
    }
    table->first_node_ref[ids] = kept;
    return true;
}

static void run_solver(void *solvers, uint32_t index) {
    qg_distance_solver_run((qg_distance_solver *)solvers + index);
}

/* Runs one solver for each direction. With no arcs distances are symmetric, and one is enough. */
static bool fill(qg_landmarks *table, const qg_map *map, const qg_landmark_graph *graph,
                 const selection_list *selections, const qg_jobs *jobs, qg_arena *arena,
                 qg_arena *scratch) {
    static const qg_arc_direction directions[2] = {QG_AGAINST_ARCS, QG_ALONG_ARCS};
    const uint32_t count = graph->count > graph->walk_count ? 2 : 1;
    qg_distance_solver solvers[2];
    for (uint32_t k = 0; k < count; k++) {
        if (!qg_distance_solver_make(&solvers[k], map, graph, directions[k], table->unit, arena,
                                     scratch))
            return false;
        for (uint32_t i = 0; i < selections->count; i++)
            qg_distance_solver_seed(&solvers[k], &selections->items[i].landmarks);
    }
    qg_do_jobs(jobs, run_solver, solvers, count);
    table->to = solvers[0].major;
    table->from = solvers[count - 1].major;
    return true;
}

bool qg_landmarks_measure(const qg_landmarks **out, const qg_map *map,
                          const qg_connectivity *connectivity, const qg_jobs *jobs, qg_arena *arena,
                          qg_arena *scratch) {
    double extent = 0;
    for (uint32_t scc = 0; scc < connectivity->sccs.count; scc++)
        extent = qg_fmax(extent, half_perimeter(qg_scc_bounds(connectivity, scc)));
    *out = NULL;
    if (map->id_limit < MIN_POLYGON_IDS || extent * map->scale.cell < MIN_SCC_EXTENT) return true;
    qg_landmarks *table = QG_NEW(arena, qg_landmarks, 1);
    if (!table) return false;
    table->unit = DETOUR * extent / (QG_DISTANCE_INFINITE - QG_DISTANCE_ZERO);
    qg_landmark_graph graph;
    selection_list selections = {0};
    if (!qg_landmark_graph_make(&graph, map, scratch) ||
        !choose(&selections, map, connectivity, &graph, scratch) ||
        !keep_major_refs(table, &graph, map->id_limit, arena) ||
        !fill(table, map, &graph, &selections, jobs, arena, scratch))
        return false;
    *out = table;
    return true;
}
