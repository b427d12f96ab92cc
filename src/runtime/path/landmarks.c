/* landmarks.c: builds the table of landmarks.h, in three stages:
 *
 *     1. Every row is computed, one tile at a time. This also shows whether they fit in the cache.
 *     2. The table is laid out, and landmarks are chosen. A table of an earlier revision is brought
 *        up to date instead, and keeps the potentials of the tiles that have not changed.
 *     3. The edges across each unsettled tile are relaxed, for all the potentials at once, until no
 *        tile is unsettled. The tiles are swept from each corner of the map in turn, so that every
 *        landmark has a sweep that runs its way (as in fast sweeping: Zhao 2005). */
#include "runtime/path/landmarks.h"

#include <string.h>

/* Landmarks stand only on islands whose width and depth add up to this many cells. */
enum { WIDE_ISLAND = 500 };

/* A table is begun once the searches without it have taken a step for each polygon of the map, all
 * in one revision: a world that changes more often would never repay the work. Bringing a table up
 * to date needs this many times fewer. */
enum { REPAIR_DISCOUNT = 2 };

/* This covers a tile's part of the smaller arrays of the table and of the cache. */
enum { SPARE_BYTES_PER_TILE = 384 };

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
    qg_potentials *exits[QG_LANDMARKS];
} landmark_ring;

/* Returns a rectangle's width plus its depth. */
static double half_perimeter(qg_bounds b) {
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

static void offer_exit(landmark_ring *ring, qg_point at, qg_potentials *exit) {
    for (int i = 0; i < QG_LANDMARKS; i++) {
        const double distance2 = qg_plan_distance2(ring->aims[i], at);
        if (distance2 >= ring->distances2[i]) continue;
        ring->distances2[i] = distance2;
        ring->exits[i] = exit;
    }
}

/* Sets the unit, so that the highest potential stands for at least a walk of the map's width plus
 * its depth. At the commonest rate, a length is then a whole number of units if the map is small
 * enough, and nothing is lost to rounding. That rate is found by a majority vote (Boyer and Moore
 * 1991) among the pieces' exits on portals. */
static void choose_unit(qg_landmark_table *table, const qg_compiled_filter *filter) {
    double rate = 1;
    uint32_t lead = 0;
    for (uint32_t t = 0; t < table->orders[0].count; t++) {
        const qg_graph_tile *tile =
            qg_tile_in_table(table, qg_key_index(table->orders[0].items[t]));
        for (uint32_t i = 0; i < tile->pieces[0].first_exit[QG_LINKS]; i++) {
            if (lead == 0) rate = qg_rate_of(filter, tile->exits[i].from);
            lead = qg_rate_of(filter, tile->exits[i].from) == rate ? lead + 1 : lead - 1;
        }
    }
    const double extent = half_perimeter(filter->access.world->connectivity->bounds);
    table->unit =
        rate * QG_LENGTH_UNIT * qg_round_up(extent / QG_LENGTH_UNIT / QG_HIGHEST_POTENTIAL);
}

/* Chooses the landmarks. Returns false if memory runs out. */
static bool choose_landmarks(qg_landmark_table *table, qg_tile_graph *graph) {
    const qg_compiled_filter *filter = graph->filter;
    const qg_connectivity *connectivity = filter->access.world->connectivity;
    const bool has_links = filter->moves != 0;
    uint32_t *ring_of = QG_NONES(&graph->scratch, has_links ? connectivity->sccs.count
                                                            : connectivity->islands.count);
    QG_LIST(landmark_ring) rings = {0};
    for (uint32_t t = 0; ring_of && t < table->orders[0].count; t++) {
        const uint32_t page = qg_key_index(table->orders[0].items[t]);
        const qg_graph_tile *tile = qg_tile_in_table(table, page);
        for (uint32_t i = 0; i < tile->pieces[0].first_exit[QG_LINKS]; i++) {
            const qg_place place = qg_entrance_of(tile, &tile->exits[i]);
            const uint32_t island = qg_island_of(filter->access.map, place.id);
            if (!qg_is_open(&filter->access, place.id) ||
                half_perimeter(qg_island_bounds(connectivity, island)) < WIDE_ISLAND)
                continue;
            const uint32_t part = has_links ? qg_scc_of_island(connectivity, island) : island;
            if (ring_of[part] == QG_NONE) {
                ring_of[part] = rings.count;
                if (!QG_APPEND(&graph->scratch, &rings,
                               ring_around(has_links ? qg_scc_bounds(connectivity, part)
                                                     : qg_island_bounds(connectivity, part))))
                    return false;
            }
            offer_exit(&rings.items[ring_of[part]], place.at, qg_potentials_at(table, page) + i);
        }
    }
    for (uint32_t r = 0; r < rings.count; r++)
        for (int i = 0; i < QG_LANDMARKS; i++) {
            rings.items[r].exits[i]->of[i] = 0;
            rings.items[r].exits[i]->of[QG_LANDMARKS + i] = QG_HIGHEST_POTENTIAL;
        }
    return ring_of != NULL;
}

/* ---- Laying out a table ---- */

/* Returns how many sets of potentials a tile has. */
static uint32_t potential_count(const qg_tile_graph *graph, const qg_graph_tile *tile) {
    return tile->exit_count +
           (graph->filter->moves != 0 ? tile->pieces[0].first_exit[QG_LINKS] : 0);
}

static uint32_t page_beyond(const qg_tile_graph *graph, const qg_tile_exit *exit) {
    return qg_instance_of(graph->filter->access.map, exit->to)->first_id >> QG_PAGE_BITS;
}

static void unsettle(qg_landmark_table *table, uint32_t page) {
    table->unsettled_count += !table->tiles[page].is_unsettled;
    table->tiles[page].is_unsettled = true;
}

/* Returns a table with no tiles, or NULL if memory runs out. */
static qg_landmark_table *make_table(const qg_tile_graph *graph) {
    const qg_snapshot *world = graph->filter->access.world;
    qg_arena memory =
        qg_arena_make(&graph->cache->allocator, 4 * (size_t)world->connectivity->polygon_count);
    /* Rebuilt tiles get new ids, so there are about an eighth more pages than are in use. */
    const uint32_t pages = (world->map->id_limit >> QG_PAGE_BITS) / 8 * 9 + 16;
    qg_landmark_table *table = QG_ZEROS(&memory, qg_landmark_table, 1);
    qg_cache_entry **entries = QG_ZEROS(&memory, qg_cache_entry *, pages);
    qg_landmark_tile *tiles = QG_ZEROS(&memory, qg_landmark_tile, pages + 1);
    if (memory.failed) {
        qg_arena_release(&memory);
        return NULL;
    }
    table->header = (qg_cached_table){.memory = memory, .page_count = pages, .entries = entries};
    table->tiles = tiles;
    table->has_links = graph->filter->moves != 0;
    return table;
}

/* True if a table, which may be NULL, has a tile in the same state. */
static bool has_same_tile(const qg_landmark_table *table, const qg_graph_tile *tile) {
    const uint32_t page = tile->first_id >> QG_PAGE_BITS;
    return table && page < table->header.page_count && qg_tile_in_table(table, page) &&
           qg_tile_in_table(table, page)->stamp == tile->stamp;
}

/* Gives a tile that has just been entered in a table its potentials: those in `old` if that has the
 * same tile, or else those of exits that no way joins to any landmark. */
static void start_potentials(qg_landmark_table *table, const qg_tile_graph *graph,
                             const qg_graph_tile *tile, const qg_landmark_table *old) {
    const uint32_t page = tile->first_id >> QG_PAGE_BITS, count = potential_count(graph, tile);
    const size_t size = sizeof(qg_potentials);
    qg_landmark_tile *at = &table->tiles[page];
    if (count > at->capacity || !at->potentials) {
        /* One more is allocated, so that each can have a cache line of the processor to itself. */
        uint8_t *block = qg_arena_alloc(&table->header.memory, (size_t)count + 1, size);
        if (!block) return;
        at->potentials = (qg_potentials *)(block + (size - (uintptr_t)block % size) % size);
        at->capacity = count & 0x3fffffff;
    }
    const bool is_copied = old != table && has_same_tile(old, tile);
    if (old && !at->has_changed && (!is_copied || old->tiles[page].has_changed)) {
        at->has_changed = true;
        table->changed_count++;
    }
    if (!is_copied || old->tiles[page].is_unsettled) unsettle(table, page);
    if (is_copied) {
        memcpy(at->potentials, qg_potentials_at(old, page), count * size);
        return;
    }
    qg_potentials unreached = {{0}};
    for (int i = 0; i < QG_LANDMARKS; i++) unreached.of[i] = QG_HIGHEST_POTENTIAL;
    for (uint32_t i = 0; i < count; i++) at->potentials[i] = unreached;
    for (uint32_t i = 0; i < tile->exit_count; i++)
        unsettle(table, page_beyond(graph, &tile->exits[i]));
}

/* Makes a table's tiles those of the graph's world, and returns true if that changes any. `old` is
 * the table itself, another to start from, or NULL. */
static bool update_tiles(qg_landmark_table *table, qg_tile_graph *graph,
                         const qg_landmark_table *old) {
    const qg_map *map = graph->filter->access.map;
    const qg_tile_instance *next = qg_next_instance(map, NULL);
    bool has_changed = false;
    for (uint32_t page = 0; page < table->header.page_count && !graph->memory->failed; page++) {
        qg_graph_tile *tile = NULL, *before = qg_tile_in_table(table, page);
        if (next && next->first_id >> QG_PAGE_BITS == page) {
            tile = qg_pin_tile(graph, next);
            next = qg_next_instance(map, next);
        }
        if (tile && has_same_tile(table, tile)) {
            qg_tile_cache_unpin(graph->cache, &tile->entry);
        } else if (tile || before) {
            has_changed = true;
            if (before) qg_tile_cache_unpin(graph->cache, &before->entry);
            table->header.entries[page] = tile ? &tile->entry : NULL;
            if (tile) start_potentials(table, graph, tile, old);
        }
        if (tile || !table->tiles[page].is_unsettled) continue;
        table->tiles[page].is_unsettled = false;
        table->unsettled_count--;
    }
    return has_changed;
}

/* Puts the tiles in the orders of the sweeps. */
static bool order_tiles(qg_landmark_table *table, qg_tile_graph *graph) {
    const qg_map *map = graph->filter->access.map;
    qg_arena_reset(&graph->scratch);
    for (int k = 0; k < 2; k++) {
        qg_key_list *order = &table->orders[k];
        order->count = 0;
        if (!QG_RESERVE(&table->header.memory, order, map->instance_count)) return false;
        for (const qg_tile_instance *at = NULL; (at = qg_next_instance(map, at));)
            order->items[order->count++] =
                qg_key(qg_signed_rank(at->tile->z + (k ? -at->tile->x : at->tile->x)),
                       at->first_id >> QG_PAGE_BITS);
        if (!qg_sort(order->items, order->count, &graph->scratch)) return false;
    }
    return true;
}

/* Returns how many exits of a tile, which may be NULL, are vertices of the graph. If they are too
 * many to number, the tile has no rows, so no search gets as far as any of them. */
static uint32_t vertex_count(const qg_graph_tile *tile) {
    return tile && tile->exit_count < QG_NO_WAY ? tile->exit_count : 0;
}

/* Lists the exits that lead into each tile, by a counting sort. */
static bool list_entrances(qg_landmark_table *table, const qg_tile_graph *graph) {
    const uint32_t page_count = table->header.page_count;
    qg_landmark_tile *tiles = table->tiles;
    for (uint32_t page = 0; page <= page_count; page++) tiles[page].first_entrance = 0;
    for (uint32_t page = 0; page < page_count; page++) {
        const qg_graph_tile *tile = qg_tile_in_table(table, page);
        for (uint32_t i = 0; i < vertex_count(tile); i++)
            tiles[page_beyond(graph, &tile->exits[i])].first_entrance++;
    }
    for (uint32_t page = 0; page < page_count; page++)
        tiles[page + 1].first_entrance += tiles[page].first_entrance;
    const uint32_t count = tiles[page_count].first_entrance;
    if (count > table->entrances.capacity) {
        /* A list would double as it grew, and this one is large. */
        table->entrances.capacity = count + count / 32;
        table->entrances.items =
            QG_NEW(&table->header.memory, qg_tile_entrance, table->entrances.capacity);
        if (!table->entrances.items) return false;
    }
    for (uint32_t page = 0; page < page_count; page++) {
        const qg_graph_tile *tile = qg_tile_in_table(table, page);
        for (uint32_t i = 0; i < vertex_count(tile); i++) {
            const uint32_t next = page_beyond(graph, &tile->exits[i]);
            const uint32_t piece =
                qg_tile_in_table(table, next)->piece[tile->exits[i].to - (next << QG_PAGE_BITS)];
            table->entrances.items[--tiles[next].first_entrance] =
                (qg_tile_entrance){page, (uint16_t)i, (uint16_t)piece};
        }
    }
    return true;
}

/* Fills in a table for the graph's revision, as update_tiles() says. Returns false if memory runs
 * out. */
static bool lay_out_table(qg_landmark_table *table, qg_tile_graph *graph,
                          const qg_landmark_table *old) {
    const bool has_changed = update_tiles(table, graph, old);
    graph->work += graph->filter->access.map->instance_count;
    if (graph->memory->failed || table->header.memory.failed) return false;
    if (has_changed && (!order_tiles(table, graph) || !list_entrances(table, graph))) return false;
    if (old)
        table->unit = old->unit;
    else
        choose_unit(table, graph->filter);
    return old || choose_landmarks(table, graph);
}

/* Gives `progress` a table for the graph's revision, which starts from `old` unless that is NULL.
 * That is changed in place if it is the slot's own, no search is reading it, and it has room. */
static void renew_table(qg_tile_graph *graph, qg_table_slot *slot, qg_table_progress *progress,
                        qg_cached_table *cached) {
    const qg_snapshot *world = graph->filter->access.world;
    qg_landmark_table *old = (qg_landmark_table *)cached;
    const bool is_of_use = !old || old->has_links == (graph->filter->moves != 0);
    const bool is_in_place = old && cached == progress->table &&
                             world->map->id_limit >> QG_PAGE_BITS < cached->page_count &&
                             qg_table_withdraw(graph->cache, slot);
    qg_landmark_table *table = !is_of_use ? NULL : is_in_place ? old : make_table(graph);
    graph->memory->failed |= is_of_use && (!table || !lay_out_table(table, graph, old));
    if (table && !graph->memory->failed &&
        table->changed_count <= world->map->instance_count / MAX_CHANGED_PART) {
        progress->table = &table->header;
        progress->revision = world->revision;
        progress->is_ready = table->unsettled_count == 0;
        return;
    }
    if (table && !is_in_place) qg_table_free(graph->cache, &table->header);
    *progress = (qg_table_progress){.demand = progress->demand,
                                    .demand_revision = progress->demand_revision,
                                    .starts_afresh = true};
}

/* ---- Relaxing the edges ---- */

/* Returns what an edge of a row counts as, in the table's units. A length that is a whole number of
 * them must not be rounded down by the division. */
static int16_t units_of_edge(const qg_exit_row *row, const qg_graph_piece *piece, uint32_t stored,
                             double per_cost) {
    const double units =
        ((double)row->price + (double)piece->cost_unit * qg_units_of(stored)) * per_cost;
    return (int16_t)qg_fmin(units + 1e-9, QG_LONGEST_EDGE);
}

/* Relaxes the edges of one row, from an entrance to the exits of its piece. The potentials from the
 * landmarks can only fall, at the exits, and those to them can only rise, at the entrance. Marks
 * the exits that change, and returns true if the entrance does. */
static bool relax_row(qg_potentials *entrance, qg_potentials *exits, uint8_t *has_changed,
                      const qg_exit_row *row, const qg_graph_piece *piece, double per_cost) {
    qg_potentials at = *entrance;
    for (int group = 0; group < QG_EXIT_GROUPS; group++)
        for (uint32_t n = 0; n < qg_exit_count(piece, group); n++) {
            /* The way straight back is no edge of the graph, but counts as one here. The costs to
             * the landmarks would otherwise be needlessly high wherever a goal is approached. */
            const bool is_way_back = group == QG_WALKS && n == row->way_back;
            const uint32_t cost = is_way_back ? 0 : qg_row_costs(row, piece, group)[n];
            const uint32_t i = piece->first_exit[group] + n;
            if (cost == QG_NO_WAY) continue;
            const int16_t edge = units_of_edge(row, piece, cost, per_cost);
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
            memcpy(&exits[i], &exit, sizeof exit / 2);
        }
    /* A link may lead back into its own piece, so the first half of `*entrance` may have changed.
     */
    if (memcmp(at.of + QG_LANDMARKS, entrance->of + QG_LANDMARKS, sizeof at / 2) == 0) return false;
    memcpy(entrance->of + QG_LANDMARKS, at.of + QG_LANDMARKS, sizeof at / 2);
    return true;
}

/* Returns the least potentials that an entrance could have if its row had only the links. They give
 * one bound for them all, so that a search need not look at each until that bound comes up. */
static qg_potentials potentials_by_links(const qg_potentials *exits, const qg_exit_row *row,
                                         const qg_graph_piece *piece, double per_cost) {
    qg_potentials least = {{0}};
    for (uint32_t n = 0; n < qg_exit_count(piece, QG_LINKS); n++) {
        const int16_t edge =
            units_of_edge(row, piece, qg_row_costs(row, piece, QG_LINKS)[n], per_cost);
        const qg_potentials *exit = &exits[piece->first_exit[QG_LINKS] + n];
        QG_KEEP_LOOP
        for (int k = 0; k < QG_POTENTIALS; k++) {
            const int16_t back = (int16_t)(exit->of[k] - edge);
            least.of[k] = (int16_t)(back > least.of[k] ? back : least.of[k]);
        }
    }
    return least;
}

/* Relaxes every edge across a tile, and unsettles the tiles that this affects. That may be this one
 * again, since links lead from one of its pieces to another. Returns false if a row cannot
 * be had. */
static bool relax_tile(qg_landmark_table *table, qg_tile_graph *graph, uint32_t page) {
    const qg_graph_tile *tile = qg_tile_in_table(table, page);
    graph->marks.count = 0;
    if (!QG_RESERVE(graph->memory, &graph->marks, tile->exit_count + 1)) return false;
    uint8_t *has_changed = memset(graph->marks.items, 0, tile->exit_count);
    table->tiles[page].is_unsettled = false;
    table->unsettled_count--;
    for (uint32_t i = table->tiles[page].first_entrance; i < table->tiles[page + 1].first_entrance;
         i++) {
        const qg_tile_entrance in = table->entrances.items[i];
        const qg_exit_row *row =
            qg_row_beyond(graph, qg_tile_in_table(table, in.page), in.exit, tile);
        if (!row) return false;
        graph->work++;
        if (relax_row(qg_potentials_at(table, in.page) + in.exit, qg_potentials_at(table, page),
                      has_changed, row, &tile->pieces[in.piece], 1 / table->unit))
            unsettle(table, in.page);
    }
    for (uint32_t i = 0; i < tile->exit_count; i++)
        if (has_changed[i]) unsettle(table, page_beyond(graph, &tile->exits[i]));
    return true;
}

/* Relaxes a tile until it is settled, and then sets the potentials by its links. Returns false if a
 * row cannot be had. */
static bool settle_tile(qg_landmark_table *table, qg_tile_graph *graph, uint32_t page) {
    while (table->tiles[page].is_unsettled)
        if (!relax_tile(table, graph, page)) return false;
    if (!table->has_links) return true;
    const qg_graph_tile *tile = qg_tile_in_table(table, page);
    for (uint32_t i = table->tiles[page].first_entrance; i < table->tiles[page + 1].first_entrance;
         i++) {
        const qg_tile_entrance in = table->entrances.items[i];
        qg_graph_tile *from = qg_tile_in_table(table, in.page);
        if (in.exit >= from->pieces[0].first_exit[QG_LINKS]) continue;
        const qg_exit_row *row = qg_row_beyond(graph, from, in.exit, tile);
        if (!row) return false;
        qg_potentials_at(table, in.page)[from->exit_count + in.exit] = potentials_by_links(
            qg_potentials_at(table, page), row, &tile->pieces[in.piece], 1 / table->unit);
    }
    return true;
}

/* Returns the page of the next unsettled tile in the order of the sweeps. There must be one. */
static uint32_t next_unsettled(qg_landmark_table *table) {
    for (;;) {
        const uint64_t count = table->orders[0].count;
        const uint64_t sweep = table->turn / count, i = table->turn % count;
        const uint32_t page =
            qg_key_index(table->orders[sweep / 2 % 2].items[sweep % 2 ? count - 1 - i : i]);
        table->turn++;
        if (table->tiles[page].is_unsettled) return page;
    }
}

/* ---- The whole ---- */

/* Does the next piece of the first two stages, if there is enough demand. `old` may be NULL. */
static qg_landmark_work prepare_table(qg_tile_graph *graph, qg_table_slot *slot,
                                      qg_table_progress *progress, qg_cached_table *old) {
    const qg_snapshot *world = graph->filter->access.world;
    if (progress->demand < world->connectivity->polygon_count / (old ? REPAIR_DISCOUNT : 1))
        return QG_LANDMARKS_IDLE;
    const qg_tile_instance *next =
        old ? NULL : qg_instance_from_page(world->map, progress->next_page);
    if (!next) {
        renew_table(graph, slot, progress, old);
        return progress->table ? QG_LANDMARKS_LAID_OUT : QG_LANDMARKS_ADVANCED;
    }
    progress->bytes_needed += qg_warm_tile(graph, next);
    if (graph->memory->failed) return QG_LANDMARKS_IDLE;
    const qg_graph_tile *tile = graph->visits.items[qg_find_visit(graph, next->first_id)].tile;
    progress->bytes_needed += potential_count(graph, tile) * sizeof(qg_potentials) +
                              tile->exit_count * sizeof(qg_tile_entrance) + SPARE_BYTES_PER_TILE;
    progress->next_page = (next->first_id >> QG_PAGE_BITS) + qg_pages_of(next->tile);
    graph->work += 1 + tile->exit_count;
    return QG_LANDMARKS_ADVANCED;
}

/* Does the next piece of work on the table of a slot that the graph has claimed. */
static qg_landmark_work advance_table(qg_tile_graph *graph, qg_table_slot *slot,
                                      qg_table_progress *progress) {
    const qg_snapshot *world = graph->filter->access.world;
    qg_landmark_table *table = (qg_landmark_table *)progress->table;
    if (progress->bytes_needed > qg_tile_cache_limit(graph->cache) ||
        progress->revision > world->revision)
        return QG_LANDMARKS_IDLE;
    if (table && progress->revision == world->revision) {
        if (progress->is_ready) return QG_LANDMARKS_IDLE;
        /* A tile that is left half done may have broken the rule anywhere round it. */
        if (!settle_tile(table, graph, next_unsettled(table)))
            *progress = (qg_table_progress){.bytes_needed = graph->memory->failed ? 0 : SIZE_MAX};
        else
            progress->is_ready = table->unsettled_count == 0;
        return QG_LANDMARKS_ADVANCED;
    }
    if (table || progress->starts_afresh)
        return prepare_table(graph, slot, progress, progress->table);
    /* A world that has been edited starts from the table of the mesh as it was baked, if it can. */
    qg_cached_table *baked =
        qg_table_find(graph->cache, (qg_table_key){0, graph->table_key.filter}, 1);
    const qg_landmark_work work = prepare_table(graph, slot, progress, baked);
    if (baked) qg_table_give_back(graph->cache, baked);
    return work;
}

qg_landmark_work qg_advance_landmarks(qg_tile_graph *graph, uint32_t demand) {
    if (!qg_begin_visits(graph)) return QG_LANDMARKS_IDLE;
    qg_table_slot *slot = qg_table_claim(graph->cache, graph->table_key);
    if (!slot) return QG_LANDMARKS_BUSY;
    qg_table_progress progress = slot->progress;
    const uint64_t revision = graph->filter->access.world->revision;
    progress.demand = (progress.demand_revision == revision ? progress.demand : 0) + demand;
    progress.demand_revision = revision;
    const qg_landmark_work work = advance_table(graph, slot, &progress);
    qg_table_store(graph->cache, slot, progress);
    return graph->memory->failed ? QG_LANDMARKS_IDLE : work;
}
