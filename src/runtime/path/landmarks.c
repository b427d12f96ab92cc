/* landmarks.c: builds the table of landmarks.h, in three stages:
 *
 *     1. Every row is computed, one tile at a time. This also shows whether they fit in the cache.
 *     2. The table is laid out. It takes the potentials of the tiles that have not changed from the
 *        table of an earlier revision, if there is one, and otherwise landmarks are chosen.
 *     3. The edges across each unsettled tile are relaxed, for all the potentials at once, until no
 *        tile is unsettled. The tiles are swept from each corner of the map in turn, so that every
 *        landmark has a sweep that runs its way (as in fast sweeping: Zhao 2005). */
#include "runtime/path/landmarks.h"

#include "base/hash.h"

#include <string.h>

/* Potentials run from 0 to the first of these. An edge counts as no more than the second, so that
 * no sum overflows. Both limits can only weaken a bound. */
enum { HIGHEST = 30000, LONGEST_EDGE = INT16_MAX - HIGHEST };

/* The highest potential stands for a walk of this many times the map's width plus its depth. */
#define LONGEST_DETOUR 1.0

/* Landmarks stand only on islands whose width and depth add up to this many cells. */
enum { WIDE_ISLAND = 500 };

/* A table is begun once the searches without it have taken a step for each polygon of the map, all
 * in one revision: a world that changes more often would never repay the work. Bringing a table up
 * to date needs this many times fewer. */
enum { REPAIR_DISCOUNT = 4 };

/* If more than one tile in this many has changed, landmarks are chosen again. */
enum { MAX_CHANGED_PART = 4 };

/* ---- Choosing the landmarks ----
 *
 * A landmark is of most use straight behind the start or the goal, so they stand in a ring round
 * the map. Parts of the map that cannot reach each other have a ring each, and share the
 * potentials. */

/* The exits that are nearest, so far, to points spaced round the bounds of one part. */
typedef struct landmark_ring {
    qg_point aims[QG_LANDMARKS];
    double distances2[QG_LANDMARKS];
    uint32_t exits[QG_LANDMARKS];
} landmark_ring;

static double girth_of(qg_bounds b) {
    return (double)b.high_x - b.low_x + b.high_z - b.low_z;
}

static landmark_ring ring_around(qg_bounds b) {
    const qg_point corners[4] = {{b.low_x, 0, b.low_z},
                                 {b.high_x, 0, b.low_z},
                                 {b.high_x, 0, b.high_z},
                                 {b.low_x, 0, b.high_z}};
    const int per_side = QG_LANDMARKS / 4;
    landmark_ring ring = {0};
    for (int i = 0; i < QG_LANDMARKS; i++) {
        const int side = i / per_side;
        ring.aims[i] =
            qg_lerp(corners[side], corners[(side + 1) % 4], (double)(i % per_side) / per_side);
        ring.distances2[i] = HUGE_VAL;
    }
    return ring;
}

static void offer_exit(landmark_ring *ring, qg_point at, uint32_t exit) {
    for (int i = 0; i < QG_LANDMARKS; i++) {
        const double distance2 = qg_plan_distance2(ring->aims[i], at);
        if (distance2 >= ring->distances2[i]) continue;
        ring->distances2[i] = distance2;
        ring->exits[i] = exit;
    }
}

/* Returns the visit to a tile of the table, which must have been visited. */
static const qg_tile_visit *visit_of(const qg_tile_graph *graph, const qg_landmark_tile *tile) {
    return &graph->visits.items[qg_find_visit(graph, tile->first_id)];
}

/* Chooses the landmarks and the unit. Returns false if memory runs out. */
static bool choose_landmarks(qg_landmark_table *table, qg_tile_graph *graph) {
    const qg_compiled_filter *filter = graph->filter;
    const qg_connectivity *connectivity = filter->access.world->connectivity;
    const bool has_links = filter->moves != 0;
    uint32_t *ring_of = QG_NONES(&graph->scratch, has_links ? connectivity->sccs.count
                                                            : connectivity->islands.count);
    QG_LIST(landmark_ring) rings = {0};
    double rates = 0, count = 0;
    for (uint32_t t = 0; ring_of && t < table->tile_count; t++) {
        const qg_tile_visit *visit = visit_of(graph, &table->tiles[t]);
        for (uint32_t i = 0; i < visit->tile->exit_count; i++) {
            const qg_place place = qg_entrance_of(visit, i);
            const uint32_t island = qg_island_of(filter->access.map, place.id);
            if (visit->tile->exits[i].move != QG_MOVE_WALK ||
                !qg_is_open(&filter->access, place.id))
                continue;
            rates += 1 / qg_rate_of(filter, place.id);
            count++;
            if (girth_of(qg_island_bounds(connectivity, island)) < WIDE_ISLAND) continue;
            const uint32_t part = has_links ? qg_scc_of_island(connectivity, island) : island;
            if (ring_of[part] == QG_NONE) {
                ring_of[part] = rings.count;
                if (!QG_APPEND(&graph->scratch, &rings,
                               ring_around(has_links ? qg_scc_bounds(connectivity, part)
                                                     : qg_island_bounds(connectivity, part))))
                    return false;
            }
            offer_exit(&rings.items[ring_of[part]], place.at, table->tiles[t].first_exit + i);
        }
    }
    for (uint32_t r = 0; r < rings.count; r++)
        for (int i = 0; i < QG_LANDMARKS; i++) {
            table->potentials[rings.items[r].exits[i]].of[i] = 0;
            table->potentials[rings.items[r].exits[i]].of[QG_LANDMARKS + i] = HIGHEST;
        }
    /* Paths keep off dear ground, so the usual rate is taken to be the harmonic mean. */
    const double rate = rates > 0 ? count / rates : 1;
    table->unit = LONGEST_DETOUR * girth_of(connectivity->bounds) * rate / HIGHEST;
    return ring_of != NULL;
}

/* ---- Laying out a table ---- */

static uint64_t stamp_of(const qg_cache_entry *entry) {
    const uint64_t place =
        qg_hash_add(entry->content, qg_key(entry->key.world, entry->key.address));
    return qg_hash_add(qg_hash_add(place, entry->key.revision), entry->key.added_links);
}

/* Visits every tile, and fills in `tiles`, `tile_at_page` and `orders`. */
static bool list_tiles(qg_landmark_table *table, qg_tile_graph *graph, qg_arena *memory) {
    const qg_map *map = graph->filter->access.map;
    table->page_count = (map->id_limit >> QG_PAGE_BITS) + 1;
    table->tiles = QG_ZEROS(memory, qg_landmark_tile, map->instance_count + 1);
    table->tile_at_page = QG_NONES(memory, table->page_count);
    for (int k = 0; k < 2; k++) table->orders[k] = QG_NEW(memory, uint64_t, map->instance_count);
    if (memory->failed) return false;
    for (const qg_tile_instance *at = NULL; (at = qg_next_instance(map, at));) {
        const uint32_t visit = qg_visit_tile(graph, at->first_id), t = table->tile_count++;
        if (visit == QG_NONE) return false;
        const qg_graph_tile *tile = graph->visits.items[visit].tile;
        table->tile_at_page[at->first_id >> QG_PAGE_BITS] = t;
        table->tiles[t].stamp = stamp_of(&tile->entry);
        table->tiles[t].first_id = at->first_id;
        table->tiles[t + 1].first_exit = table->tiles[t].first_exit + tile->exit_count;
        table->orders[0][t] = qg_key(qg_signed_rank(at->tile->z + at->tile->x), t);
        table->orders[1][t] = qg_key(qg_signed_rank(at->tile->z - at->tile->x), t);
    }
    qg_arena_reset(&graph->scratch);
    return qg_sort(table->orders[0], table->tile_count, &graph->scratch) &&
           qg_sort(table->orders[1], table->tile_count, &graph->scratch);
}

static qg_landmark_tile *tile_beyond(qg_landmark_table *table, const qg_exit_group *group) {
    return &table->tiles[table->tile_at_page[group->first_id >> QG_PAGE_BITS]];
}

/* Lists the groups that lead into each tile, by a counting sort. */
static bool list_sources(qg_landmark_table *table, const qg_tile_graph *graph, qg_arena *memory) {
    for (uint32_t t = 0; t < table->tile_count; t++) {
        const qg_graph_tile *tile = visit_of(graph, &table->tiles[t])->tile;
        for (uint32_t g = 0; g < tile->group_count; g++)
            tile_beyond(table, &tile->groups[g])->first_source++;
    }
    for (uint32_t t = 0; t < table->tile_count; t++)
        table->tiles[t + 1].first_source += table->tiles[t].first_source;
    table->sources = QG_NEW(memory, qg_exit_source, table->tiles[table->tile_count].first_source);
    for (uint32_t t = 0; table->sources && t < table->tile_count; t++) {
        const qg_graph_tile *tile = visit_of(graph, &table->tiles[t])->tile;
        for (uint32_t g = 0; g < tile->group_count; g++)
            table->sources[--tile_beyond(table, &tile->groups[g])->first_source] =
                (qg_exit_source){t, g};
    }
    return table->sources != NULL;
}

static void unsettle(qg_landmark_table *table, qg_landmark_tile *tile) {
    table->unsettled_count += !tile->is_unsettled;
    tile->is_unsettled = true;
}

/* Returns the entry that an older table, which may be NULL, has for the same state of a tile. */
static const qg_landmark_tile *same_tile_in(const qg_landmark_table *old,
                                            const qg_landmark_tile *tile) {
    const uint32_t page = tile->first_id >> QG_PAGE_BITS;
    if (!old || page >= old->page_count || old->tile_at_page[page] == QG_NONE) return NULL;
    const qg_landmark_tile *same = &old->tiles[old->tile_at_page[page]];
    return same->stamp == tile->stamp ? same : NULL;
}

/* Gives every exit its potentials from `old`, or else those of an exit that no way joins to any
 * landmark. */
static void start_potentials(qg_landmark_table *table, const qg_tile_graph *graph,
                             const qg_landmark_table *old) {
    qg_potentials unreached = {{0}};
    for (int i = 0; i < QG_LANDMARKS; i++) unreached.of[i] = HIGHEST;
    for (qg_landmark_tile *at = table->tiles; at < table->tiles + table->tile_count; at++) {
        const qg_landmark_tile *same = same_tile_in(old, at);
        const qg_graph_tile *tile = visit_of(graph, at)->tile;
        for (uint32_t i = 0; i < tile->exit_count; i++)
            table->potentials[at->first_exit + i] =
                same ? old->potentials[same->first_exit + i] : unreached;
        if (!same || same->is_unsettled) unsettle(table, at);
        for (uint32_t g = 0; !same && g < tile->group_count; g++)
            unsettle(table, tile_beyond(table, &tile->groups[g]));
    }
}

/* Fills in a new table. Returns false if memory runs out. */
static bool lay_out_table(qg_landmark_table *table, qg_tile_graph *graph,
                          const qg_landmark_table *old, qg_arena *memory) {
    if (!list_tiles(table, graph, memory) || !list_sources(table, graph, memory)) return false;
    table->potentials = QG_NEW(memory, qg_potentials, table->tiles[table->tile_count].first_exit);
    if (!table->potentials) return false;
    start_potentials(table, graph, old);
    graph->filling_steps += 3 * table->tile_count;
    if (!old) return choose_landmarks(table, graph);
    table->unit = old->unit;
    table->changed_count = old->changed_count;
    for (uint32_t t = 0; t < table->tile_count; t++)
        table->changed_count += !same_tile_in(old, &table->tiles[t]);
    return true;
}

/* Replaces the table in `progress`, if any, by one for the graph's revision that starts from `old`,
 * which may be NULL. */
static void renew_table(qg_tile_graph *graph, qg_table_progress *progress,
                        const qg_cached_table *old) {
    qg_arena memory = qg_arena_make(&graph->cache->allocator, 0);
    qg_landmark_table *table = QG_ZEROS(&memory, qg_landmark_table, 1);
    if (!table || !lay_out_table(table, graph, (const qg_landmark_table *)old, &memory)) {
        graph->memory->failed = true;
        qg_arena_release(&memory);
    } else if (table->changed_count > table->tile_count / MAX_CHANGED_PART) {
        *progress = (qg_table_progress){.demand = progress->demand,
                                        .demand_revision = progress->demand_revision,
                                        .starts_afresh = true};
        qg_arena_release(&memory);
    } else {
        table->header.memory = memory;
        progress->table = &table->header;
        progress->revision = graph->filter->access.world->revision;
        progress->is_ready = table->unsettled_count == 0;
    }
}

/* ---- Relaxing the edges ---- */

/* Relaxes the edges of one row, from an entrance to the exits of its tile. The potentials from the
 * landmarks can only fall, at the exits, and those to them can only rise, at the entrance. Marks
 * the exits that change, and returns true if the entrance does. */
static bool relax_row(qg_potentials *entrance, qg_potentials *exits, uint8_t *has_changed,
                      const float *costs, uint32_t count, float per_cost) {
    qg_potentials at = *entrance;
    for (uint32_t i = 0; i < count; i++) {
        if (costs[i] == INFINITY) continue;
        const float units = costs[i] * per_cost;
        const int16_t edge = (int16_t)(units < LONGEST_EDGE ? units : LONGEST_EDGE);
        qg_potentials exit = exits[i];
        QG_KEEP_LOOP
        for (int k = 0; k < QG_LANDMARKS; k++) {
            const int16_t onward = (int16_t)(at.of[k] + edge),
                          back = (int16_t)(exit.of[QG_LANDMARKS + k] - edge);
            exit.of[k] = (int16_t)(onward < exit.of[k] ? onward : exit.of[k]);
            at.of[QG_LANDMARKS + k] =
                (int16_t)(back > at.of[QG_LANDMARKS + k] ? back : at.of[QG_LANDMARKS + k]);
        }
        has_changed[i] |= memcmp(&exit, &exits[i], sizeof exit / 2) != 0;
        exits[i] = exit;
    }
    if (memcmp(&at, entrance, sizeof at) == 0) return false;
    *entrance = at;
    return true;
}

/* Relaxes every edge across a tile, and unsettles the tiles that this affects. Returns false if a
 * row cannot be had. */
static bool settle_tile(qg_landmark_table *table, qg_tile_graph *graph, qg_landmark_tile *at) {
    const uint32_t to = qg_visit_tile(graph, at->first_id);
    if (to == QG_NONE) return false;
    const qg_graph_tile *tile = graph->visits.items[to].tile;
    graph->marks.count = 0;
    if (!QG_RESERVE(graph->memory, &graph->marks, tile->exit_count + 1)) return false;
    uint8_t *has_changed = memset(graph->marks.items, 0, tile->exit_count);
    for (const qg_exit_source *s = table->sources + at[0].first_source;
         s < table->sources + at[1].first_source; s++) {
        qg_landmark_tile *source = &table->tiles[s->tile];
        const uint32_t from = qg_visit_tile(graph, source->first_id);
        if (from == QG_NONE) return false;
        const qg_exit_group *group = &graph->visits.items[from].tile->groups[s->group];
        for (uint32_t i = group[0].first_exit; i < group[1].first_exit; i++) {
            const qg_cost_row *row = qg_row_beyond(graph, from, i, to);
            if (!row) return false;
            graph->filling_steps++;
            if (relax_row(&table->potentials[source->first_exit + i],
                          table->potentials + at->first_exit, has_changed, row->costs,
                          tile->exit_count, (float)(1 / table->unit)))
                unsettle(table, source);
        }
    }
    for (const qg_exit_group *g = tile->groups; g < tile->groups + tile->group_count; g++)
        if (memchr(has_changed + g[0].first_exit, 1, g[1].first_exit - g[0].first_exit))
            unsettle(table, tile_beyond(table, g));
    at->is_unsettled = false;
    table->unsettled_count--;
    return true;
}

/* Returns the next unsettled tile in the order of the sweeps. There must be one. */
static qg_landmark_tile *next_unsettled(qg_landmark_table *table) {
    for (;;) {
        const uint64_t sweep = table->turn / table->tile_count, i = table->turn % table->tile_count;
        const uint64_t key =
            table->orders[sweep / 2 % 2][sweep % 2 ? table->tile_count - 1 - i : i];
        table->turn++;
        if (table->tiles[qg_key_index(key)].is_unsettled) return &table->tiles[qg_key_index(key)];
    }
}

/* ---- The whole ---- */

static qg_table_key key_of_table(const qg_tile_graph *graph) {
    const qg_snapshot *world = graph->filter->access.world;
    return (qg_table_key){world->revision > 1 ? qg_cache_owner(world->owner) : 0,
                          graph->filter_hash};
}

const qg_landmark_table *qg_find_landmarks(qg_tile_graph *graph) {
    if (!graph->landmarks)
        graph->landmarks =
            qg_table_find(graph->cache, key_of_table(graph), graph->filter->access.world->revision);
    return (const qg_landmark_table *)graph->landmarks;
}

/* Does the next piece of the first two stages, if there is enough demand. `old` may be NULL. */
static bool prepare_table(qg_tile_graph *graph, qg_table_progress *progress,
                          const qg_cached_table *old) {
    const qg_snapshot *world = graph->filter->access.world;
    if (progress->demand < world->connectivity->polygon_count / (old ? REPAIR_DISCOUNT : 1))
        return false;
    const qg_tile_instance *next =
        old ? NULL : qg_instance_from_page(world->map, progress->next_page);
    if (!next) {
        renew_table(graph, progress, old);
        return true;
    }
    uint32_t exit_count;
    progress->bytes_needed += qg_warm_tile(graph, next, &exit_count);
    progress->bytes_needed += exit_count * sizeof(qg_potentials);
    progress->next_page = (next->first_id >> QG_PAGE_BITS) + qg_pages_of(next->tile);
    graph->filling_steps += 1 + exit_count;
    return true;
}

/* Does the next piece of work, and returns false if there is none to do. */
static bool advance_table(qg_tile_graph *graph, qg_table_progress *progress, size_t limit) {
    const qg_snapshot *world = graph->filter->access.world;
    qg_landmark_table *table = (qg_landmark_table *)progress->table;
    if (progress->bytes_needed > limit || progress->revision > world->revision) return false;
    if (table && progress->revision == world->revision) {
        if (progress->is_ready) return false;
        /* A tile that is left half done may have broken the rule anywhere round it. */
        if (!settle_tile(table, graph, next_unsettled(table)))
            *progress = (qg_table_progress){.bytes_needed = graph->memory->failed ? 0 : SIZE_MAX};
        else
            progress->is_ready = table->unsettled_count == 0;
        return true;
    }
    if (table || progress->starts_afresh) return prepare_table(graph, progress, progress->table);
    /* A world that has been edited starts from the table of the mesh as it was baked, if it can. */
    qg_cached_table *baked = qg_table_find(graph->cache, (qg_table_key){0, graph->filter_hash}, 1);
    const bool has_advanced = prepare_table(graph, progress, baked);
    if (baked) qg_table_give_back(graph->cache, baked);
    return has_advanced;
}

qg_landmark_work qg_advance_landmarks(qg_tile_graph *graph, uint32_t demand) {
    size_t limit;
    if (!qg_begin_visits(graph)) return QG_LANDMARKS_IDLE;
    qg_table_slot *slot = qg_table_claim(graph->cache, key_of_table(graph), &limit);
    if (!slot) return QG_LANDMARKS_BUSY;
    qg_table_progress progress = slot->progress;
    const uint64_t revision = graph->filter->access.world->revision;
    progress.demand = (progress.demand_revision == revision ? progress.demand : 0) + demand;
    progress.demand_revision = revision;
    bool has_advanced = advance_table(graph, &progress, limit);
    /* The cache would drop so large a table at once. */
    if (progress.table && progress.table->memory.allocated_bytes > limit / 2) has_advanced = false;
    qg_table_store(graph->cache, slot, progress);
    return has_advanced && !graph->memory->failed ? QG_LANDMARKS_ADVANCED : QG_LANDMARKS_IDLE;
}
