/* landmarks.c: a landmark is of most use straight behind the start or the goal, so they stand in a
 * ring round the map. Every wide strong component has its own ring, and they all share one table.
 */
#include "runtime/graph/landmarks.h"

#define WIDE_SCC 400.0 /* metres; its width and its depth together */
#define DETOUR 1.5     /* the longest distance that the table can hold, over the same sum */

enum { FEW_IDS = 2048 }; /* a map with fewer is searched quickly enough without landmarks */

static double girth_of(qg_bounds b) {
    return b.low_x > b.high_x ? 0 : (double)(b.high_x - b.low_x) + (b.high_z - b.low_z);
}

/* ---- Choosing ---- */

/* The stops that are nearest, so far, to points at even spaces round one strong component's bounds.
 */
typedef struct hunt {
    qg_point aim[QG_LANDMARKS];
    double miss[QG_LANDMARKS];
    qg_ring ring;
} hunt;
typedef QG_LIST(hunt) hunt_list;

static hunt hunt_around(qg_bounds b) {
    const qg_point corners[4] = {{b.low_x, 0, b.low_z},
                                 {b.high_x, 0, b.low_z},
                                 {b.high_x, 0, b.high_z},
                                 {b.low_x, 0, b.high_z}};
    const int each = QG_LANDMARKS / 4;
    hunt h = {0};
    for (int i = 0; i < QG_LANDMARKS; i++) {
        const int side = i / each;
        h.aim[i] = qg_lerp(corners[side], corners[(side + 1) % 4], (double)(i % each) / each);
        h.miss[i] = HUGE_VAL;
    }
    return h;
}

static void consider(hunt *h, const qg_tile *tile, const qg_stop *stop) {
    for (int i = 0; i < QG_LANDMARKS; i++) {
        const double miss = qg_plan_distance2(h->aim[i], qg_tile_point(tile, stop->x, stop->z));
        if (miss >= h->miss[i]) continue;
        h->miss[i] = miss;
        h->ring.end[i] = stop->end;
    }
}

static bool choose(hunt_list *hunts, const qg_map *map, const qg_connectivity *connectivity,
                   const qg_posts *posts, qg_arena *scratch) {
    uint32_t *hunt_of = QG_NONES(scratch, connectivity->sccs.count);
    for (uint32_t id = 0; hunt_of && id < map->id_limit; id++) {
        if (posts->first_stop[id] == posts->first_stop[id + 1]) continue;
        const uint32_t scc = qg_scc_of_island(connectivity, qg_island_of(map, id));
        const qg_bounds bounds = qg_scc_bounds(connectivity, scc);
        if (girth_of(bounds) * map->scale.cell < WIDE_SCC) continue;
        if (hunt_of[scc] == QG_NONE) {
            hunt_of[scc] = hunts->count;
            if (!QG_APPEND(scratch, hunts, hunt_around(bounds))) return false;
        }
        consider(&hunts->items[hunt_of[scc]], qg_instance_of(map, id)->tile,
                 &posts->stops[posts->first_stop[id]]);
    }
    return !scratch->failed;
}

/* ---- The table ---- */

static bool keep_stops(qg_landmarks *table, const qg_posts *posts, uint32_t ids, qg_arena *arena) {
    table->first_stop = QG_NEW(arena, uint32_t, (size_t)ids + 1);
    table->stops = QG_NEW(arena, qg_stop, 2 * (size_t)posts->major);
    if (arena->failed) return false;
    uint32_t kept = 0;
    for (uint32_t id = 0; id < ids; id++) {
        table->first_stop[id] = kept;
        for (uint32_t i = posts->first_stop[id]; i < posts->first_stop[id + 1]; i++)
            if (posts->stops[i].end / 2 < posts->major) table->stops[kept++] = posts->stops[i];
    }
    table->first_stop[ids] = kept;
    return true;
}

static void spread(void *waves, uint32_t index) {
    qg_waves_spread((qg_waves *)waves + index);
}

/* With no arcs, the way to a landmark is the way from it. */
static bool fill(qg_landmarks *table, const qg_map *map, const qg_posts *posts,
                 const hunt_list *hunts, const qg_jobs *jobs, qg_arena *arena, qg_arena *scratch) {
    static const qg_heading headings[2] = {QG_AGAINST_ARCS, QG_ALONG_ARCS};
    const uint32_t count = posts->count > posts->standing ? 2 : 1;
    qg_waves waves[2];
    for (uint32_t k = 0; k < count; k++) {
        if (!qg_waves_make(&waves[k], map, posts, headings[k], table->unit, arena, scratch))
            return false;
        for (uint32_t i = 0; i < hunts->count; i++)
            qg_waves_start(&waves[k], &hunts->items[i].ring);
    }
    qg_do_jobs(jobs, spread, waves, count);
    table->to = waves[0].major;
    table->from = waves[count - 1].major;
    return true;
}

bool qg_landmarks_measure(const qg_landmarks **out, const qg_map *map,
                          const qg_connectivity *connectivity, const qg_jobs *jobs, qg_arena *arena,
                          qg_arena *scratch) {
    double girth = 0;
    for (uint32_t scc = 0; scc < connectivity->sccs.count; scc++)
        girth = qg_fmax(girth, girth_of(qg_scc_bounds(connectivity, scc)));
    *out = NULL;
    if (map->id_limit < FEW_IDS || girth * map->scale.cell < WIDE_SCC) return true;
    qg_landmarks *table = QG_NEW(arena, qg_landmarks, 1);
    if (!table) return false;
    table->unit = DETOUR * girth / (QG_FAR - QG_NEAR);
    qg_posts posts;
    hunt_list hunts = {0};
    if (!qg_posts_make(&posts, map, scratch) ||
        !choose(&hunts, map, connectivity, &posts, scratch) ||
        !keep_stops(table, &posts, map->id_limit, arena) ||
        !fill(table, map, &posts, &hunts, jobs, arena, scratch))
        return false;
    *out = table;
    return true;
}
