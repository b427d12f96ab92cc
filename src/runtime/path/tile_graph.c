/* tile_graph.c: finds a tile of the tile graph (tile_graph.h) in the cache, or builds its exits and
 * pieces. A look-up has three stages, each slower and rarer than the one before:
 *
 *     by label     a hash of the filter and of the few switches that the tile depends on
 *     by content   a hash of what that filter and those switches make of the tile
 *     building     if no filter has made the same of it yet */
#include "runtime/path/tile_graph.h"

#include "base/hash.h"
#include "base/union_find.h"

#include <string.h>

/* The most cells between the exits along a seam portal, and along a link's width. A path through
 * them zigzags, by an excess that grows with the square of the spacing. */
#define SEAM_SPACING 32.0
#define LINK_SPACING 48.0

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
    filter.stamina = filter.stamina_spent = 0;
    filter.judge_link = NULL;
    filter.user = NULL;
    /* The words are hashed one by one and summed, so that the processor can overlap them. */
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

static uint64_t label_of(const void *context, const qg_cache_entry *entry) {
    const qg_tile_graph *graph = context;
    const qg_snapshot *world = graph->filter->access.world;
    const qg_graph_tile *tile = (const qg_graph_tile *)entry;
    uint64_t label = graph->filter_hash;
    if (graph->filter->moves != 0)
        label += qg_hash_shut_doors(&graph->filter->access, tile->link_tiles);
    for (uint32_t i = 0; i < tile->user_id_count; i++) {
        const uint32_t id = (uint32_t)tile->user_ids[i];
        label = qg_hash_add(label, 2U * qg_is_switched_off(&world->polygons_off, id) +
                                       qg_is_switched_off(&world->links_off, id));
    }
    return label;
}

/* An exit, before the exits are sorted into groups. */
typedef struct exit_draft {
    qg_tile_exit exit;
    qg_point to;
} exit_draft;

/* What one pass over a tile's polygons, portals and arcs collects. */
typedef struct tile_survey {
    const qg_compiled_filter *filter;
    const qg_tile_instance *instance;
    qg_arena *scratch;
    uint64_t content;
    qg_key_list user_ids;
    qg_bounds link_tiles;
    QG_LIST(exit_draft) exits;
    uint32_t *parent;  /* by polygon index: the pieces, as a union-find forest */
    qg_key_list edges; /* qg_key(polygon index, polygon id) of each step that does not join them */
} tile_survey;

static bool is_in_tile(const qg_tile_instance *instance, uint32_t id) {
    return id - instance->first_id < instance->tile->polygon_count;
}

static void depend_on(tile_survey *survey, uint32_t user_id) {
    if (user_id != 0) (void)QG_APPEND(survey->scratch, &survey->user_ids, user_id);
}

static void depend_on_doors(tile_survey *survey, const qg_tile *tile) {
    for (uint32_t i = 0; i < tile->doors.shapes.count; i++)
        depend_on(survey, tile->doors.shapes.items[i].user_id);
}

/* Lists the switches that can close polygon `id`, if it is in another tile. */
static void depend_on_neighbour(tile_survey *survey, uint32_t id) {
    if (is_in_tile(survey->instance, id)) return;
    depend_on(survey, qg_attributes_of(survey->filter->access.map, id).user_id);
    depend_on_doors(survey, qg_instance_of(survey->filter->access.map, id)->tile);
}

/* Spaces exits along the usable width of a link, or of a seam that is given as a transition. */
static void add_exits(tile_survey *survey, qg_tile_exit exit, const qg_transition *transition) {
    const qg_range range = transition->range;
    survey->content = hash_number(survey->content, qg_rate_of(survey->filter, exit.to));
    const double width = qg_transition_width(transition) * (range.high - range.low);
    const double spacing = transition->link != 0 ? LINK_SPACING : SEAM_SPACING;
    const int32_t count = qg_max(qg_round_up(width / spacing), 1);
    const qg_point origin = qg_tile_point(survey->instance->tile, 0, 0);
    for (int32_t i = 0; i < count; i++) {
        const double across = qg_mix(range.low, range.high, (i + 0.5) / count);
        const qg_point from = qg_transition_from(transition, across);
        exit.from_x = (float)(from.x - origin.x);
        exit.from_z = (float)(from.z - origin.z);
        exit.price = (float)qg_transition_cost(transition, across);
        exit.across = (float)across;
        exit.move = (uint8_t)transition->move;
        (void)QG_APPEND(survey->scratch, &survey->exits,
                        (exit_draft){exit, qg_transition_to(transition, across)});
    }
}

static void survey_portals(tile_survey *survey, uint32_t id) {
    const qg_access *access = &survey->filter->access;
    const qg_tile_instance *instance = survey->instance;
    const qg_portal_span portals = qg_instance_portals(instance, id);
    const uint32_t index = id - instance->first_id;
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        const bool is_inside = is_in_tile(instance, p->to),
                   may_step = qg_may_step(access, id, p->to);
        survey->content = qg_hash_add(survey->content, may_step);
        depend_on_neighbour(survey, p->to);
        if (!may_step) continue;
        if (is_inside && qg_may_step(access, p->to, id))
            qg_union_find_merge(survey->parent, index, p->to - instance->first_id);
        else
            (void)QG_APPEND(survey->scratch, &survey->edges, qg_key(index, p->to));
        if (is_inside) continue;
        const qg_transition seam = qg_transition_of_portal(instance->tile, p);
        add_exits(survey, (qg_tile_exit){.from = id, .to = p->to}, &seam);
    }
}

static void survey_arcs(tile_survey *survey, uint32_t id) {
    const qg_compiled_filter *filter = survey->filter;
    const qg_arc *arc;
    for (uint32_t i = 0; (arc = qg_arc_at(filter->access.world, id, i)); i++) {
        depend_on(survey, arc->link->user_id);
        depend_on_neighbour(survey, arc->to);
        survey->link_tiles =
            qg_bounds_join(survey->link_tiles, qg_tiles_near_link(&filter->access, arc->link));
        qg_transition transitions[QG_MAX_TRANSITIONS];
        const uint32_t count = qg_transitions_of_arc(filter, arc, transitions);
        survey->content = qg_hash_add(survey->content, 2 * count + (filter->moves == 0));
        if (count > 0)
            (void)QG_APPEND(survey->scratch, &survey->edges,
                            qg_key(id - survey->instance->first_id, arc->to));
        for (const qg_transition *t = transitions; t < transitions + count; t++) {
            const uint64_t range = hash_number(hash_number(t->move, t->range.low), t->range.high);
            const uint64_t price = hash_number(hash_number(0, t->factor), t->fixed);
            survey->content = qg_hash_add(qg_hash_add(survey->content, range), price);
            if (!is_in_tile(survey->instance, arc->to))
                add_exits(survey, (qg_tile_exit){.from = id, .to = arc->to, .arc = i & 0xffffff},
                          t);
        }
    }
}

static void survey_tile(tile_survey *survey) {
    const qg_compiled_filter *filter = survey->filter;
    const qg_tile_instance *instance = survey->instance;
    const uint32_t count = instance->tile->polygon_count;
    survey->parent = qg_union_find_make(survey->scratch, count);
    if (!survey->parent) return;
    survey->link_tiles = QG_NO_BOUNDS;
    depend_on_doors(survey, instance->tile);
    for (uint32_t i = 0; i < count; i++) {
        if (!qg_instance_is_live(instance, i)) continue;
        survey->content = hash_number(survey->content, qg_rate_of(filter, instance->first_id + i));
        depend_on(survey, instance->tile->attributes[i].user_id);
        survey_portals(survey, instance->first_id + i);
        survey_arcs(survey, instance->first_id + i);
    }
    /* The prices of the moves order the search for a row, and so break its ties, even where no arc
     * of theirs is open. */
    for (uint32_t moves = instance->totals.moves & filter->moves; moves; moves &= moves - 1) {
        const qg_move move = qg_lowest_bit(moves);
        survey->content =
            hash_number(qg_hash_add(survey->content, move), filter->source.move_factor[move]);
        survey->content = hash_number(survey->content, filter->source.move_penalty[move]);
    }
}

/* ---- Building a tile ---- */

/* Turns the union-find forest into piece numbers, and the edges into qg_key(piece, polygon id),
 * sorted and with at most one for each piece of the same tile. Returns the number of pieces. */
static uint32_t number_pieces(tile_survey *survey, uint32_t *piece) {
    const qg_tile_instance *instance = survey->instance;
    uint32_t count = 0, kept = 0;
    for (uint32_t i = 0; i < instance->tile->polygon_count; i++)
        if (survey->parent[i] == i && qg_instance_is_live(instance, i)) piece[i] = count++;
    for (uint32_t i = 0; i < instance->tile->polygon_count; i++)
        piece[i] = piece[qg_union_find_root(survey->parent, i)];
    for (uint32_t i = 0; i < survey->edges.count; i++) {
        const uint32_t from = piece[qg_key_rank(survey->edges.items[i])];
        uint32_t to = qg_key_index(survey->edges.items[i]);
        if (is_in_tile(instance, to)) {
            if (piece[to - instance->first_id] == from) continue;
            to = instance->first_id + qg_union_find_root(survey->parent, to - instance->first_id);
        }
        survey->edges.items[kept++] = qg_key(from, to);
    }
    survey->edges.count = kept;
    (void)qg_sort_distinct(&survey->edges, survey->scratch);
    return count;
}

/* Returns the exits' indices as keys, sorted by the address of the tile that they lead into, and
 * counts the groups. */
static const uint64_t *sort_exits(const tile_survey *survey, uint32_t *group_count) {
    const uint32_t count = survey->exits.count;
    uint64_t *order = QG_NEW(survey->scratch, uint64_t, count);
    for (uint32_t i = 0; order && i < count; i++) {
        const uint32_t to = survey->exits.items[i].exit.to;
        order[i] = qg_key(qg_instance_address(qg_instance_of(survey->filter->access.map, to)), i);
    }
    if (!order || !qg_sort(order, count, survey->scratch)) return NULL;
    for (uint32_t i = 0; i < count; i++)
        *group_count += i == 0 || qg_key_rank(order[i]) != qg_key_rank(order[i - 1]);
    return order;
}

/* Takes the next array from a block, or only counts its bytes if `block` is NULL. */
static void *take(uint8_t *block, size_t *used, size_t count, size_t size) {
    const size_t at = *used;
    *used += (count * size + 7) / 8 * 8;
    return block ? block + at : NULL;
}

/* Points a tile's arrays into its block, and sets its size. */
static void lay_out(qg_graph_tile *tile, uint8_t *block, const tile_survey *survey) {
    size_t used = 0;
    (void)take(block, &used, 1, sizeof *tile);
    tile->user_ids = take(block, &used, tile->user_id_count, sizeof(uint64_t));
    tile->groups = take(block, &used, tile->group_count + 1, sizeof(qg_exit_group));
    tile->to_x = take(block, &used, tile->row_length, sizeof(float));
    tile->to_z = take(block, &used, tile->row_length, sizeof(float));
    tile->row_keys = take(block, &used, tile->exit_count, sizeof(uint64_t));
    tile->entry.rows = (qg_atomic_pointer *)take(block, &used, tile->entry.row_mask + 1,
                                                 sizeof(qg_atomic_pointer));
    tile->exits = take(block, &used, tile->exit_count, sizeof(qg_tile_exit));
    tile->piece = take(block, &used, survey->instance->tile->polygon_count, sizeof(uint32_t));
    tile->first_edge = take(block, &used, tile->piece_count + 1, sizeof(uint32_t));
    tile->edges = take(block, &used, survey->edges.count, sizeof(uint32_t));
    tile->entry.size = used;
}

static void write_exits(qg_graph_tile *tile, const tile_survey *survey, const uint64_t *order) {
    const qg_point origin = qg_tile_point(survey->instance->tile, 0, 0);
    qg_exit_group *group = tile->groups;
    for (uint32_t i = 0; i < tile->exit_count; i++) {
        const exit_draft *draft = &survey->exits.items[qg_key_index(order[i])];
        const uint32_t first_id =
            qg_instance_of(survey->filter->access.map, draft->exit.to)->first_id;
        if (i == 0 || first_id != group[-1].first_id) *group++ = (qg_exit_group){i, first_id};
        tile->exits[i] = draft->exit;
        tile->to_x[i] = (float)(draft->to.x - origin.x);
        tile->to_z[i] = (float)(draft->to.z - origin.z);
        /* A row is named by exactly the place from which it is computed. */
        tile->row_keys[i] =
            hash_number(hash_number(qg_hash_add(draft->exit.move == QG_MOVE_WALK,
                                                2 * (uint64_t)(draft->exit.to - first_id)),
                                    origin.x + tile->to_x[i]),
                        origin.z + tile->to_z[i]);
    }
    group->first_exit = tile->exit_count;
}

/* Returns a new tile in a block from `allocator`, or NULL if memory runs out. */
static qg_graph_tile *build_tile(tile_survey *survey, qg_tile_key key,
                                 const qg_allocator *allocator) {
    const uint32_t polygon_count = survey->instance->tile->polygon_count;
    uint32_t *piece = QG_NONES(survey->scratch, polygon_count);
    if (!piece || !qg_sort_distinct(&survey->user_ids, survey->scratch)) return NULL;
    qg_graph_tile model = {.entry = {.key = key, .content = survey->content},
                           .link_tiles = survey->link_tiles,
                           .user_id_count = survey->user_ids.count,
                           .exit_count = survey->exits.count,
                           .row_length = (survey->exits.count + QG_ROW_LANES - 1) / QG_ROW_LANES *
                                         QG_ROW_LANES,
                           .piece_count = number_pieces(survey, piece)};
    const uint64_t *order = sort_exits(survey, &model.group_count);
    if (survey->scratch->failed) return NULL;
    /* A tile has about as many entrances as exits. */
    while (model.entry.row_mask < model.exit_count + model.exit_count / 2)
        model.entry.row_mask = 2 * model.entry.row_mask + 1;
    lay_out(&model, NULL, survey);
    qg_graph_tile *tile = allocator->alloc(allocator->user, model.entry.size, 16);
    if (!tile) return NULL;
    memset(tile, 0, model.entry.size);
    *tile = model;
    lay_out(tile, (uint8_t *)tile, survey);
    for (uint32_t i = 0; i < tile->user_id_count; i++)
        tile->user_ids[i] = survey->user_ids.items[i];
    write_exits(tile, survey, order);
    memcpy(tile->piece, piece, polygon_count * sizeof *piece);
    for (uint32_t r = 0, e = 0; r < tile->piece_count; tile->first_edge[++r] = e)
        for (; e < survey->edges.count && qg_key_rank(survey->edges.items[e]) == r; e++)
            tile->edges[e] = qg_key_index(survey->edges.items[e]);
    return tile;
}

/* ---- Visits ---- */

/* Returns a tile, pinned, or NULL if memory runs out. */
static qg_graph_tile *pin_tile(qg_tile_graph *graph, const qg_tile_instance *instance) {
    const qg_tile_key key = key_of(graph->filter->access.world, instance);
    qg_cache_entry *entry = qg_tile_cache_find(graph->cache, key, label_of, graph);
    if (entry) return (qg_graph_tile *)entry;
    qg_arena_reset(&graph->scratch);
    tile_survey survey = {
        .filter = graph->filter, .instance = instance, .scratch = &graph->scratch};
    survey_tile(&survey);
    graph->filling_steps += instance->tile->polygon_count + survey.exits.count;
    if (graph->scratch.failed) return NULL;
    entry = qg_tile_cache_share(graph->cache, key, survey.content, label_of, graph);
    if (entry) return (qg_graph_tile *)entry;
    qg_graph_tile *tile = build_tile(&survey, key, &graph->cache->allocator);
    return tile && qg_tile_cache_add(graph->cache, &tile->entry, label_of(graph, &tile->entry))
               ? tile
               : NULL;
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
    graph->filter_hash = hash_filter(&graph->filter->source);
    /* The cached ways must serve every search, so they know nothing of its judge or its limit. */
    graph->local.memory = graph->memory;
    graph->local.filter = *graph->filter;
    graph->local.filter.source.judge_link = NULL;
    graph->local.filter.source.stamina = 0;
    graph->local.filter.max_cost = HUGE_VAL;
    graph->filter = &graph->local.filter;
    return true;
}

uint32_t qg_visit_tile(qg_tile_graph *graph, uint32_t id) {
    const qg_tile_instance *instance = qg_instance_of(graph->filter->access.map, id);
    const uint32_t known = qg_find_visit(graph, instance->first_id);
    if (known != QG_NONE) return known;
    if (!qg_begin_visits(graph) || !QG_RESERVE(graph->memory, &graph->visits, 1)) return QG_NONE;
    qg_graph_tile *tile = pin_tile(graph, instance);
    if (!tile) {
        graph->memory->failed = true;
        return QG_NONE;
    }
    graph->visit_at_page.items[instance->first_id >> QG_PAGE_BITS] = graph->visits.count;
    graph->visits.items[graph->visits.count] = (qg_tile_visit){.instance = instance,
                                                               .tile = tile,
                                                               .first_id = instance->first_id,
                                                               .first_piece = QG_NONE,
                                                               .first_vertex = QG_NONE};
    return graph->visits.count++;
}

void qg_tile_graph_reset(qg_tile_graph *graph) {
    for (uint32_t i = 0; i < graph->visits.count; i++)
        qg_tile_cache_unpin(graph->cache, &graph->visits.items[i].tile->entry);
    if (graph->landmarks) qg_table_give_back(graph->cache, graph->landmarks);
    graph->landmarks = NULL;
    graph->visits.count = 0;
    graph->cache = NULL;
}
