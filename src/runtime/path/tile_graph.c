/* tile_graph.c: finds a tile of the tile graph (tile_graph.h) in the cache, or builds its exits and
 * pieces. A look-up has three stages, each slower and rarer than the one before:
 *
 *     by label     a hash of the filter and of the few switches that the tile depends on
 *     by content   a hash of what that filter and those switches make of the tile
 *     building     if no filter has made the same of it yet */
#include "runtime/path/tile_graph.h"

#include "base/hash.h"
#include "base/union_find.h"
#include "runtime/path/stamina.h"

#include <float.h>
#include <string.h>

/* The most cells between the exits along a portal, and along a link's width. A path through them
 * zigzags, by an excess that grows with the square of the spacing. */
#define PORTAL_SPACING 32.0
#define LINK_SPACING 48.0

/* Of two exits by links that join the same pieces, only the cheaper is kept if the walks
 * between their ends add up to no more than this many cells. */
#define NEAR_LINKS 14.0

const qg_arc *qg_arc_at(const qg_snapshot *world, uint32_t id, uint32_t index) {
    const qg_arc_span baked = qg_baked_arcs(world->map, id);
    if (index < baked.count) return &baked.arcs[index];
    const qg_arc_span added = qg_added_arcs(world, id);
    return index - baked.count < added.count ? &added.arcs[index - baked.count] : NULL;
}

/* ---- Keys, labels and content ---- */

static uint64_t hash_number(uint64_t hash, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return qg_hash_add(hash, bits);
}

/* Hashes all of a filter but the fields that are known not to change any tile. */
static uint64_t hash_filter(const qg_filter *given) {
    qg_filter filter;
    memcpy(&filter, given, sizeof filter);
    filter.max_cost = filter.goal_radius = filter.snap_reach = filter.snap_rise = 0;
    filter.wall_margin = filter.drop_margin = 0;
    filter.stamina_spent = filter.stamina_recovery = 0;
    filter.options &= ~(uint32_t)QG_FOLLOW_GROUND;
    filter.judge_link = NULL;
    filter.user = NULL;
    /* The words are hashed one by one and summed, so that the processor can overlap them. Each
     * starts from its offset times a large odd number, so that swapping two changes the sum. */
    uint64_t sum = 0;
    for (size_t at = 0; at + sizeof sum <= sizeof filter; at += sizeof sum) {
        uint64_t word;
        memcpy(&word, (const uint8_t *)&filter + at, sizeof word);
        sum += qg_hash_add(at * 0x9e3779b97f4a7c15U, word);
    }
    return sum;
}

static qg_tile_key key_of(const qg_snapshot *world, const qg_tile_instance *instance) {
    qg_tile_key key = {.address = qg_instance_address(instance)};
    /* An edit copies an instance whenever its portals or arcs change, so the revision of its block
     * names its state. The mesh's own instances have no block. */
    if (instance->blocks.self) key.revision = qg_cow_block_of(instance->blocks.self)->revision;
    const qg_key_list *sources = &world->arc_sources;
    const uint32_t end = instance->first_id + instance->tile->polygon_count;
    uint32_t i =
        sources->count ? qg_lower_bound(sources->items, sources->count, instance->first_id) : 0;
    for (; i < sources->count && sources->items[i] < end; i++) {
        const qg_arc *arc = &world->arcs.items[i];
        key.added_links = qg_hash_add(key.added_links, qg_world_link_handle(world, arc));
        key.added_links = qg_hash_add(key.added_links, qg_polygon_handle(world->map, arc->to));
    }
    if (key.revision != 0 || key.added_links != 0) key.world = qg_cache_owner(world->owner);
    return key;
}

/* This is the qg_label_function of tile_cache.h. Its context is the graph. */
static uint64_t label_of(const void *context, const qg_cache_entry *entry) {
    const qg_tile_graph *graph = context;
    const qg_snapshot *world = graph->filter->access.world;
    const qg_graph_tile *tile = (const qg_graph_tile *)entry;
    uint64_t label = graph->table_key.filter;
    if (graph->filter->moves != 0)
        label += qg_hash_shut_doors(&graph->filter->access, tile->link_tiles);
    for (uint32_t i = 0; i < tile->user_id_count; i++) {
        const uint32_t id = (uint32_t)tile->user_ids[i];
        label = qg_hash_add(label, 2U * qg_is_switched_off(&world->polygons_off, id) +
                                       qg_is_switched_off(&world->links_off, id));
    }
    return label;
}

/* What one pass over a tile's polygons, portals and arcs collects. */
typedef struct tile_scan {
    const qg_compiled_filter *filter;
    const qg_tile_instance *instance;
    qg_arena *scratch;
    uint64_t content;
    qg_key_list user_ids;
    qg_bounds link_tiles;
    QG_LIST(qg_tile_exit) exits;
    uint32_t *piece; /* by polygon index: a union-find forest, and later the pieces' numbers */
    uint32_t piece_count;
    qg_graph_piece *pieces;
} tile_scan;

static bool is_in_tile(const qg_tile_instance *instance, uint32_t id) {
    return id - instance->first_id < instance->tile->polygon_count;
}

/* Notes that switching a user id could change the tile. */
static void depend_on(tile_scan *scan, uint32_t user_id) {
    if (user_id != 0) (void)QG_APPEND(scan->scratch, &scan->user_ids, user_id);
}

static void depend_on_doors(tile_scan *scan, const qg_tile *tile) {
    for (uint32_t i = 0; i < tile->doors->shapes.count; i++)
        depend_on(scan, tile->doors->shapes.items[i].user_id);
}

/* Lists the switches that can close polygon `id`, if it is in another tile. */
static void depend_on_neighbour(tile_scan *scan, uint32_t id) {
    if (is_in_tile(scan->instance, id)) return;
    depend_on(scan, qg_attributes_of(scan->filter->access.map, id).user_id);
    depend_on_doors(scan, qg_instance_of(scan->filter->access.map, id)->tile);
}

/* Spaces exits along the usable width of a link, or of a portal that is given as a transition. */
static void add_exits(tile_scan *scan, qg_tile_exit exit, const qg_transition *transition,
                      double spacing) {
    const qg_range range = transition->range;
    const double width = qg_transition_width(transition) * (range.high - range.low);
    const int32_t count = qg_max(qg_round_up(width / spacing), 1);
    const qg_point origin = qg_tile_point(scan->instance->tile, 0, 0);
    for (int32_t i = 0; i < count; i++) {
        const double across = qg_mix(range.low, range.high, (i + 0.5) / count);
        const qg_point from = qg_transition_from(transition, across),
                       to = qg_transition_to(transition, across);
        exit.from_x = (uint16_t)qg_round(qg_fmax(from.x - origin.x, 0) * QG_SUBCELLS);
        exit.from_z = (uint16_t)qg_round(qg_fmax(from.z - origin.z, 0) * QG_SUBCELLS);
        exit.to_x = (float)(to.x - origin.x);
        exit.to_z = (float)(to.z - origin.z);
        exit.price = (float)qg_fmin(qg_transition_cost(transition, across), FLT_MAX);
        exit.across = (float)across;
        exit.move = (uint8_t)transition->move;
        (void)QG_APPEND(scan->scratch, &scan->exits, exit);
    }
}

/* Joins a polygon to the neighbours in its piece, and adds exits to the others. */
static void scan_portals(tile_scan *scan, uint32_t id) {
    const qg_access *access = &scan->filter->access;
    const qg_tile_instance *instance = scan->instance;
    const qg_portal_span portals = qg_instance_portals(instance, id);
    scan->content = hash_number(scan->content, qg_rate_of(scan->filter, id));
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        const bool may_step = qg_may_step(access, id, p->to);
        scan->content = qg_hash_add(scan->content, may_step);
        depend_on_neighbour(scan, p->to);
        if (!may_step) continue;
        if (is_in_tile(instance, p->to) && qg_may_step(access, p->to, id)) {
            qg_union_find_merge(scan->piece, id - instance->first_id, p->to - instance->first_id);
            continue;
        }
        const qg_transition border = qg_transition_of_portal(instance->tile, p);
        add_exits(scan, (qg_tile_exit){.from = id, .to = p->to}, &border, PORTAL_SPACING);
    }
}

static void scan_arcs(tile_scan *scan, uint32_t id) {
    const qg_compiled_filter *filter = scan->filter;
    const qg_arc *arc;
    for (uint32_t i = 0; (arc = qg_arc_at(filter->access.world, id, i)); i++) {
        depend_on(scan, arc->link->user_id);
        depend_on_neighbour(scan, arc->to);
        scan->link_tiles =
            qg_bounds_join(scan->link_tiles, qg_tiles_near_link(&filter->access, arc->link));
        qg_transition transitions[QG_MAX_TRANSITIONS];
        const uint32_t count = qg_transitions_of_arc(filter, arc, transitions);
        for (const qg_transition *t = transitions; t < transitions + count; t++)
            if (!qg_has_stamina(filter) || !qg_overdraws_any_budget(filter, t))
                add_exits(scan, (qg_tile_exit){.from = id, .to = arc->to, .arc = i & 0xffffff}, t,
                          LINK_SPACING);
    }
}

static void scan_polygons(tile_scan *scan) {
    const qg_tile_instance *instance = scan->instance;
    const uint32_t count = instance->tile->polygon_count;
    scan->piece = qg_union_find_make(scan->scratch, count);
    if (!scan->piece) return;
    scan->link_tiles = QG_NO_BOUNDS;
    scan->content = scan->filter->moves != 0;
    depend_on_doors(scan, instance->tile);
    for (uint32_t i = 0; i < count; i++) {
        if (!qg_instance_is_live(instance, i)) continue;
        depend_on(scan, qg_tile_attributes(instance->tile, i).user_id);
        scan_portals(scan, instance->first_id + i);
        if (scan->filter->moves != 0) scan_arcs(scan, instance->first_id + i);
    }
}

/* ---- Building a tile ---- */

/* Turns the union-find forest into piece numbers, and returns how many pieces there are. */
static uint32_t number_pieces(const tile_scan *scan) {
    uint32_t *piece = scan->piece, count = 0;
    /* A parent comes before its children, so it has already been given its piece's number. */
    for (uint32_t i = 0; i < scan->instance->tile->polygon_count; i++) {
        if (!qg_instance_is_live(scan->instance, i))
            piece[i] = QG_NONE;
        else
            piece[i] = piece[i] == i ? count++ : piece[piece[i]];
    }
    return count;
}

/* Sets each piece's `cost_unit` and `is_even`. */
static void price_pieces(const tile_scan *scan, qg_graph_piece *pieces) {
    for (uint32_t i = 0; i < scan->instance->tile->polygon_count; i++) {
        if (scan->piece[i] == QG_NONE) continue;
        qg_graph_piece *piece = &pieces[scan->piece[i]];
        const double rate = qg_rate_of(scan->filter, scan->instance->first_id + i);
        const float unit = (float)qg_fmax(rate * QG_LENGTH_UNIT, FLT_MIN);
        piece->is_even = piece->cost_unit == 0 || (piece->is_even && unit == piece->cost_unit);
        if (piece->cost_unit == 0 || unit < piece->cost_unit) piece->cost_unit = unit;
    }
}

/* Returns the exits in the order in which a tile lists them, by a counting sort, and fills in
 * where those of each piece start. `pieces` must be zeroed. */
static qg_tile_exit *sort_exits(const tile_scan *scan, qg_graph_piece *pieces, uint32_t count) {
    const qg_tile_exit *exits = scan->exits.items;
    const uint32_t *piece = scan->piece, first_id = scan->instance->first_id;
    qg_tile_exit *sorted = QG_NEW(scan->scratch, qg_tile_exit, scan->exits.count);
    if (!sorted) return NULL;
    for (uint32_t i = 0; i < scan->exits.count; i++)
        pieces[piece[exits[i].from - first_id]].first_exit[qg_group_of(&exits[i])]++;
    uint32_t total = 0;
    for (int group = 0; group < QG_EXIT_GROUPS; group++)
        for (uint32_t p = 0; p <= count; p++)
            pieces[p].first_exit[group] = total += pieces[p].first_exit[group];
    for (uint32_t i = scan->exits.count; i-- > 0;)
        sorted[--pieces[piece[exits[i].from - first_id]].first_exit[qg_group_of(&exits[i])]] =
            exits[i];
    return sorted;
}

/* Returns the length of a walk between two places that are in one polygon, or in neighbours within
 * one piece of the tile. It is HUGE_VAL for any others, since a thin wall may be between them. */
static double short_walk(const tile_scan *scan, qg_place a, qg_place b) {
    const qg_tile_instance *instance = scan->instance;
    if (a.id == b.id) return qg_plan_distance(a.at, b.at);
    if (!is_in_tile(instance, a.id) || !is_in_tile(instance, b.id) ||
        scan->piece[a.id - instance->first_id] != scan->piece[b.id - instance->first_id])
        return HUGE_VAL;
    const qg_portal portal = qg_portal_between(instance, a.id, b.id);
    if (portal.to != b.id) return HUGE_VAL;
    const qg_transition border = qg_transition_of_portal(instance->tile, &portal);
    const qg_point via =
        qg_transition_from(&border, qg_transition_guess_crossing(&border, a.at, b.at));
    return qg_plan_distance(a.at, via) + qg_plan_distance(via, b.at);
}

/* True if two links from one piece are so near that a long trip needs only one of them. */
static bool are_alike(const tile_scan *scan, const qg_tile_exit *a, const qg_tile_exit *b) {
    const double dx = (a->from_x - b->from_x) * QG_SUBCELL,
                 dz = (a->from_z - b->from_z) * QG_SUBCELL;
    if (dx * dx + dz * dz > NEAR_LINKS * NEAR_LINKS) return false;
    const qg_tile *tile = scan->instance->tile;
    const qg_point origin = qg_tile_point(tile, 0, 0);
    const double landings =
        short_walk(scan, (qg_place){{origin.x + a->to_x, 0, origin.z + a->to_z}, a->to},
                   (qg_place){{origin.x + b->to_x, 0, origin.z + b->to_z}, b->to});
    return landings <= NEAR_LINKS &&
           landings + short_walk(scan,
                                 (qg_place){qg_tile_point(tile, a->from_x, a->from_z), a->from},
                                 (qg_place){qg_tile_point(tile, b->from_x, b->from_z), b->from}) <=
               NEAR_LINKS;
}

/* Keeps the cheapest of each set of links that are alike, and returns how many exits are left. */
static uint32_t thin_links(const tile_scan *scan, qg_tile_exit *exits, qg_graph_piece *pieces,
                           uint32_t count) {
    uint32_t kept = pieces[0].first_exit[QG_LINKS], next = kept;
    for (qg_graph_piece *piece = pieces; piece < pieces + count; piece++) {
        const uint32_t first = piece->first_exit[QG_LINKS] = kept;
        for (; next < piece[1].first_exit[QG_LINKS]; next++) {
            uint32_t i = first;
            while (i < kept && !are_alike(scan, &exits[i], &exits[next])) i++;
            if (i == kept || exits[next].price < exits[i].price) exits[i] = exits[next];
            kept += i == kept;
        }
    }
    return pieces[count].first_exit[QG_LINKS] = kept;
}

/* Finishes a scan: its pieces, its exits as the tile will list them, and its content. */
static void finish_scan(tile_scan *scan) {
    if (!qg_sort_distinct(&scan->user_ids, scan->scratch)) return;
    const uint32_t count = scan->piece_count = number_pieces(scan);
    scan->pieces = QG_ZEROS(scan->scratch, qg_graph_piece, count + 1);
    qg_tile_exit *exits = scan->pieces ? sort_exits(scan, scan->pieces, count) : NULL;
    if (!exits) return;
    scan->exits.items = exits;
    scan->exits.count = thin_links(scan, exits, scan->pieces, count);
    price_pieces(scan, scan->pieces);
    /* The rest of a link's exit follows from these fields. */
    for (uint32_t i = scan->pieces[0].first_exit[QG_LINKS]; i < scan->exits.count; i++) {
        const uint64_t link = qg_key(exits[i].from, (uint32_t)exits[i].arc << 8 | exits[i].move);
        scan->content ^=
            hash_number(hash_number(qg_hash_add(i, link), exits[i].across), exits[i].price);
    }
}

/* Copies an array to `*at`, and moves that on past it. */
static void *put(uint8_t **at, const void *items, size_t bytes) {
    void *copy = *at;
    if (items) memcpy(copy, items, bytes);
    *at += bytes;
    return copy;
}

/* Returns a new tile in an arena of its own, or NULL if memory runs out. */
static qg_graph_tile *build_tile(const tile_scan *scan, qg_tile_key key,
                                 const qg_allocator *allocator) {
    const qg_tile *source = scan->instance->tile;
    const uint32_t piece_count = scan->piece_count, exit_count = scan->exits.count;
    /* The arrays follow the tile in one block. Each but the last has a multiple of 8 bytes. */
    const size_t piece_bytes = (piece_count + 1) * sizeof(qg_graph_piece),
                 row_bytes = (exit_count * sizeof(qg_atomic_pointer) + 7) / 8 * 8,
                 exit_bytes = exit_count * sizeof(qg_tile_exit),
                 id_bytes = scan->user_ids.count * sizeof(uint64_t),
                 number_bytes = source->polygon_count * sizeof(uint32_t);
    qg_arena memory = qg_arena_make(allocator, QG_ENTRY_BLOCK);
    qg_graph_tile *tile = qg_arena_alloc(
        &memory, 1, sizeof *tile + piece_bytes + row_bytes + exit_bytes + id_bytes + number_bytes);
    if (!tile) return NULL;
    uint8_t *at = (uint8_t *)tile->pieces;
    tile->entry = (qg_cache_entry){.memory = memory, .key = key, .content = scan->content};
    tile->link_tiles = scan->link_tiles;
    tile->user_id_count = scan->user_ids.count;
    (void)put(&at, scan->pieces, piece_bytes);
    tile->rows = (qg_atomic_pointer *)memset(at, 0, row_bytes);
    at += row_bytes;
    tile->exits = put(&at, scan->exits.items, exit_bytes);
    tile->user_ids = put(&at, scan->user_ids.items, id_bytes);
    tile->piece = put(&at, scan->piece, number_bytes);
    tile->x = source->x * QG_TILE_CELLS;
    tile->z = source->z * QG_TILE_CELLS;
    tile->first_id = scan->instance->first_id;
    tile->address = key.address;
    tile->exit_count = exit_count;
    tile->piece_count = piece_count;
    tile->stamp = qg_hash_add(qg_hash_add(scan->content, qg_key(key.world, key.address)),
                              qg_hash_add(key.revision, key.added_links));
    return tile;
}

/* ---- Visits ---- */

qg_graph_tile *qg_pin_tile(qg_tile_graph *graph, const qg_tile_instance *instance) {
    const qg_tile_key key = key_of(graph->filter->access.world, instance);
    qg_cache_entry *entry = qg_tile_cache_find(graph->cache, key, label_of, graph);
    if (entry) return (qg_graph_tile *)entry;
    qg_arena_reset(&graph->scratch);
    tile_scan scan = {.filter = graph->filter, .instance = instance, .scratch = &graph->scratch};
    scan_polygons(&scan);
    finish_scan(&scan);
    graph->work += instance->tile->polygon_count + scan.exits.count;
    if (!graph->scratch.failed) {
        entry = qg_tile_cache_share(graph->cache, key, scan.content, label_of, graph);
        if (entry) return (qg_graph_tile *)entry;
        qg_graph_tile *tile = build_tile(&scan, key, &graph->cache->allocator);
        if (tile && qg_tile_cache_add(graph->cache, &tile->entry, label_of(graph, &tile->entry)))
            return tile;
    }
    graph->memory->failed = true;
    return NULL;
}

bool qg_begin_visits(qg_tile_graph *graph) {
    if (graph->cache) return true;
    const qg_snapshot *world = graph->filter->access.world;
    qg_index_list *pages = &graph->visit_at_page;
    const uint32_t page_count = (world->map->id_limit >> QG_PAGE_BITS) + 1;
    if (pages->count < page_count && !QG_RESERVE(graph->memory, pages, page_count - pages->count))
        return false;
    while (pages->count < page_count) pages->items[pages->count++] = QG_NONE;
    graph->cache = world->mesh->cache;
    graph->table_key = (qg_table_key){world->revision > 1 ? qg_cache_owner(world->owner) : 0,
                                      hash_filter(&graph->filter->source)};
    if (qg_is_large_map(world->connectivity))
        graph->table = qg_table_find(graph->cache, graph->table_key, world->revision);
    /* The cached ways must serve every search, so they know nothing of its judge or its limit. */
    graph->local.memory = graph->memory;
    graph->local.filter = *graph->filter;
    graph->local.filter.source.judge_link = NULL;
    graph->local.filter.max_cost = HUGE_VAL;
    graph->filter = &graph->local.filter;
    return true;
}

uint32_t qg_visit_instance(qg_tile_graph *graph, uint32_t first_id) {
    const uint32_t known = qg_find_visit(graph, first_id);
    if (known != QG_NONE) return known;
    if (!qg_begin_visits(graph) || !QG_RESERVE(graph->memory, &graph->visits, 1)) return QG_NONE;
    qg_graph_tile *tile =
        graph->table ? (qg_graph_tile *)graph->table->entries[first_id >> QG_PAGE_BITS]
                     : qg_pin_tile(graph, qg_instance_of(graph->filter->access.map, first_id));
    if (!tile) return QG_NONE;
    graph->visit_at_page.items[first_id >> QG_PAGE_BITS] = graph->visits.count;
    graph->visits.items[graph->visits.count] = (qg_tile_visit){
        .tile = tile, .first_id = first_id, .first_piece = QG_NONE, .first_group = QG_NONE};
    return graph->visits.count++;
}

void qg_tile_graph_reset(qg_tile_graph *graph) {
    if (!graph->cache) return;
    for (uint32_t i = 0; !graph->table && i < graph->visits.count; i++)
        qg_tile_cache_unpin(graph->cache, &graph->visits.items[i].tile->entry);
    if (graph->table) qg_table_give_back(graph->cache, graph->table);
    (void)qg_tile_cache_make_room(graph->cache, 0);
    graph->table = NULL;
    graph->visits.count = 0;
    graph->cache = NULL;
}
