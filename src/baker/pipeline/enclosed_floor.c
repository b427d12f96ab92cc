/* enclosed_floor.c: counts each region's cells, and those of them that are in an enclosure that may
 * be solid. A piece's counts are the sums of its regions'. */
#include "baker/pipeline/enclosed_floor.h"

/* The counts of a region or of a piece. */
typedef struct qg_enclosed_area {
    uint32_t cells, enclosed_cells;
    uint32_t key; /* the least of those enclosures'; see rank_enclosures() */
} enclosed_area;

/* A hole in a solid's shell lets the sky into a little of the floor inside. That does not open the
 * solid if it is at most this area, and less than this fraction of a piece. */
#define CRACK_AREA 10.24 /* square metres */
enum { CRACK_DIVISOR = 8 };

/* Returns a key for each enclosure, with entry -1 for the open sky. Those that reach another tile,
 * and so may yet prove open, have their own numbers. Those that are known to be solid come after
 * them, with the count of enclosures added. An open one gets QG_NONE. Returns NULL if all are open,
 * or if memory runs out. */
static const uint32_t *rank_enclosures(const qg_enclosures *all, qg_arena *arena) {
    const uint8_t *verdicts = qg_judge_enclosures(all, arena);
    uint32_t *keys = QG_NONES(arena, all->count + 1);
    if (arena->failed) return NULL;
    keys++;
    bool may_seal = false;
    for (uint32_t c = 0; c < all->count; c++) {
        if (verdicts[c] == QG_ENCLOSURE_OPEN) continue;
        keys[c] = verdicts[c] == QG_ENCLOSURE_SOLID ? all->count + c : c;
        may_seal = true;
    }
    return may_seal ? keys : NULL;
}

static void add_area(enclosed_area *whole, enclosed_area part) {
    whole->cells += part.cells;
    whole->enclosed_cells += part.enclosed_cells;
    if (part.key < whole->key) whole->key = part.key;
}

static enclosed_area *make_areas(uint32_t count, qg_arena *arena) {
    enclosed_area *areas = QG_NEW(arena, enclosed_area, count);
    for (uint32_t i = 0; areas && i < count; i++) areas[i] = (enclosed_area){0, 0, QG_NONE};
    return areas;
}

bool qg_enclosed_floor_measure(const qg_floor *floor, const qg_regions *regions,
                               const qg_enclosure_map *map, const qg_bake_config *config,
                               qg_enclosed_floor *out, qg_arena *arena) {
    const uint32_t *keys = rank_enclosures(&map->enclosures, arena);
    enclosed_area *areas = keys ? make_areas(regions->count, arena) : NULL;
    const double crack_cells = CRACK_AREA / (config->scale.cell * config->scale.cell);
    *out = (qg_enclosed_floor){map->enclosures.count,
                               (uint32_t)qg_round(qg_fmin(crack_cells, QG_MAX_SPANS)), areas};
    if (!areas) return !arena->failed;
    /* Walk east along each row of a region, from its west end. Once more than a crack of the region
     * is open, which in most regions is soon, its other rows cannot matter. */
    const uint32_t *label = regions->label;
    for (uint32_t i = 0; i < regions->boundary_cells.count; i++) {
        uint32_t cell = regions->boundary_cells.items[i];
        const uint32_t region = label[cell];
        enclosed_area area = areas[region];
        if (area.cells - area.enclosed_cells > out->crack_cells ||
            qg_region_beside(floor, regions, cell, QG_WEST) == region)
            continue;
        for (; label[qg_slot(cell)] == region; cell = qg_neighbour(floor, cell, QG_EAST)) {
            const uint32_t key = keys[qg_slot(map->enclosure_of[cell])];
            add_area(&area, (enclosed_area){1, key != QG_NONE, key});
        }
        areas[region] = area;
    }
    return true;
}

/* Returns true if no more than a crack is open. */
static bool is_enclosed(const qg_enclosed_floor *enclosed, enclosed_area area) {
    const uint32_t open_cells = area.cells - area.enclosed_cells;
    return open_cells <= enclosed->crack_cells && CRACK_DIVISOR * open_cells < area.cells;
}

bool qg_region_is_in_solid(const qg_enclosed_floor *enclosed, uint32_t region) {
    return enclosed->by_region && is_enclosed(enclosed, enclosed->by_region[region]) &&
           enclosed->by_region[region].key >= enclosed->enclosure_count;
}

const uint32_t *qg_piece_enclosures(const qg_enclosed_floor *enclosed, const qg_tile *tile,
                                    const uint32_t *region_of, qg_arena *arena) {
    uint32_t *of_piece = QG_NONES(arena, tile->piece_count);
    if (!enclosed->by_region) return of_piece;
    enclosed_area *areas = make_areas(tile->piece_count, arena);
    uint32_t *last_region = QG_NONES(arena, tile->piece_count);
    if (arena->failed) return NULL;
    /* A region counts once for each piece that it has a part in. */
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        const uint32_t piece = tile->piece[p], region = region_of[p];
        if (last_region[piece] != region) add_area(&areas[piece], enclosed->by_region[region]);
        last_region[piece] = region;
    }
    for (uint32_t piece = 0; piece < tile->piece_count; piece++)
        if (is_enclosed(enclosed, areas[piece]))
            of_piece[piece] = areas[piece].key % enclosed->enclosure_count;
    return of_piece;
}
