/* world_pass.c: what can only be decided for the whole level. It never changes a tile: sealed and
 * pruned islands are masked. Summaries are enough for that. Hand-placed links need the tiles that
 * they end in, and seeds need all, so those are laid out in a map of their own. */
#include "baker/pipeline/output.h"

#include "baker/pipeline/classify_islands.h"
#include "base/error.h"
#include "base/sort.h"
#include "runtime/mesh/hand_link.h"

typedef struct world {
    const qg_ledger *ledger;
    const qg_wishes *wishes;
    qg_arena *arena;
    qg_verdict verdict;
    qg_map map;
} world;

static qg_status check_floor(const world *w, qg_error *err) {
    bool is_pruned = false;
    for (uint32_t i = 0; i < w->verdict.island_count; i++) {
        if (w->verdict.mask[i] == QG_LIVE) return QG_OK;
        is_pruned |= w->verdict.mask[i] == QG_PRUNED;
    }
    if (is_pruned)
        return QG_FAIL(err, QG_ERR_NO_FLOOR,
                       "no floor: every island is smaller than min_island_area, %g square metres",
                       (double)w->ledger->charter.settings.min_island_area);
    if (w->verdict.island_count == 0)
        return QG_FAIL(err, QG_ERR_NO_FLOOR,
                       "no floor: nothing in the level is flat enough, faces up and has room for "
                       "the body; check its units, its up axis and its winding");
    return QG_FAIL(err, QG_ERR_NO_FLOOR,
                   "no floor: all of it is shut inside solids. If the level's winding cannot be "
                   "trusted, bake it two-sided, or keep sealed floor");
}

static bool lay_out(world *w) {
    const qg_ledger *ledger = w->ledger;
    QG_LIST(qg_tile *) tiles = {0};
    qg_index_list summaries = {0};
    for (uint32_t i = 0; i < ledger->count; i++)
        if (ledger->tiles[i] && qg_ledger_needs(ledger, ledger->tiles[i]) &&
            !(QG_APPEND(w->arena, &tiles, ledger->tiles[i]) && QG_APPEND(w->arena, &summaries, i)))
            return false;
    if (!qg_map_build(&w->map, &ledger->charter.settings, tiles.items, tiles.count, w->arena))
        return false;
    for (uint32_t s = 0; s < tiles.count; s++)
        for (uint32_t piece = 0; piece < tiles.items[s]->piece_count; piece++)
            w->map.instances[s].mask[piece] =
                qg_verdict_mask(&w->verdict, summaries.items[s], piece);
    return true;
}

static qg_status place_hand_links(world *w, qg_index_data *closing, qg_error *err) {
    qg_link *links = QG_NEW(w->arena, qg_link, (size_t)2 * w->wishes->link_count);
    if (!links) return QG_OUT_OF_MEMORY(err);
    uint32_t count = 0;
    for (uint32_t i = 0; i < w->wishes->link_count; i++) {
        const qg_hand_link *given = &w->wishes->links[i];
        const qg_status status = qg_hand_link_place(&w->map, given, i, links + count, err);
        if (status != QG_OK) return status;
        count += given->two_way ? 2 : 1;
    }
    w->map.hand_links = closing->hand_links = links;
    w->map.hand_link_count = closing->hand_link_count = count;
    return QG_OK;
}

/* With seeds the map has every tile, so its tile instances are the ledger's summaries. */
static uint32_t island_of(const world *w, uint32_t id) {
    const qg_tile_instance *instance = qg_instance_of(&w->map, id);
    return qg_verdict_island(&w->verdict, (uint32_t)(instance - w->map.instances),
                             instance->tile->piece[id - instance->first_id]);
}

/* Every pair of islands that a link leads between, sorted. */
static bool list_ways(world *w, qg_key_list *ways) {
    qg_map *map = &w->map;
    if (!qg_map_join_links(map, w->arena, w->arena)) return false;
    for (const qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++)
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            for (uint32_t a = instance->first_arc[p]; a < instance->first_arc[p + 1]; a++)
                if (!QG_APPEND(w->arena, ways,
                               qg_key(island_of(w, instance->first_id + p),
                                      island_of(w, instance->arcs[a].to))))
                    return false;
    return qg_sort(ways->items, ways->count, w->arena);
}

static qg_status prune_unreached(world *w, qg_error *err) {
    qg_key_list ways = {0};
    uint8_t *reached = QG_ZEROS(w->arena, uint8_t, w->verdict.island_count);
    uint32_t *stack = list_ways(w, &ways)
                          ? QG_NEW(w->arena, uint32_t, (size_t)w->wishes->seed_count + ways.count)
                          : NULL;
    if (!reached || !stack) return QG_OUT_OF_MEMORY(err);
    size_t depth = 0;
    for (uint32_t i = 0; i < w->wishes->seed_count; i++) {
        const qg_vec3 seed = w->wishes->seeds[i];
        qg_point at;
        const uint32_t id = qg_map_place_point(&w->map, seed, &at);
        if (id == QG_NONE)
            return QG_FAIL_AT(err, QG_ERR_INPUT, i, "seed %u, at (%g, %g, %g), is off the mesh", i,
                              (double)seed.x, (double)seed.y, (double)seed.z);
        stack[depth++] = island_of(w, id);
    }
    while (depth > 0) {
        const uint32_t island = stack[--depth];
        if (reached[island]) continue;
        reached[island] = 1;
        for (uint32_t i = qg_lower_bound(ways.items, ways.count, qg_key(island, 0));
             i < ways.count && qg_key_rank(ways.items[i]) == island; i++)
            stack[depth++] = qg_key_index(ways.items[i]);
    }
    for (uint32_t i = 0; i < w->verdict.island_count; i++)
        if (w->verdict.mask[i] == QG_LIVE && !reached[i]) w->verdict.mask[i] = QG_PRUNED;
    return QG_OK;
}

static qg_status grant_wishes(world *w, qg_index_data *closing, qg_error *err) {
    if (w->wishes->link_count + w->wishes->seed_count == 0) return QG_OK;
    if (!lay_out(w)) return QG_OUT_OF_MEMORY(err);
    const qg_status status = place_hand_links(w, closing, err);
    return status == QG_OK && w->wishes->seed_count > 0 ? prune_unreached(w, err) : status;
}

qg_status qg_world_pass(qg_ledger *ledger, qg_index_data *closing, qg_error *err) {
    world w = {.ledger = ledger, .wishes = &ledger->charter.wishes, .arena = &ledger->scratch};
    uint8_t *masks = QG_NEW(w.arena, uint8_t, ledger->piece_count);
    if (!masks ||
        !qg_judge(&ledger->charter.settings, ledger->summaries, ledger->count, &w.verdict, w.arena))
        return QG_OUT_OF_MEMORY(err);
    qg_status status = check_floor(&w, err);
    if (status == QG_OK) status = grant_wishes(&w, closing, err);
    for (uint32_t i = 0; i < ledger->piece_count; i++)
        masks[i] = w.verdict.mask[w.verdict.island[i]];
    closing->masks = (qg_bytes){masks, ledger->piece_count};
    return status;
}
