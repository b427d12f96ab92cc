/* dead_ends.c: computes the levels of dead_ends.h. Every polygon starts in the core, and leaves it
 * once only one of its portals leads there. */
#include "runtime/graph/dead_ends.h"

/* Takes a polygon out of the core if it can. Returns its way out, or else QG_NONE. */
static uint32_t take_from_core(const qg_map *map, uint8_t *levels, uint32_t id) {
    const qg_portal_span portals = qg_portals_of(map, id);
    uint32_t way_out = QG_NONE;
    int32_t level = 0;
    for (const qg_portal *p = portals.first; p < portals.end; p++) {
        if (levels[p->to] != QG_CORE_LEVEL)
            level = qg_max(level, levels[p->to] + 1);
        else if (way_out == QG_NONE)
            way_out = p->to;
        else
            return QG_NONE;
    }
    /* A branch that is too long for the levels has its base left in the core. */
    if (way_out == QG_NONE || level == QG_CORE_LEVEL) return QG_NONE;
    levels[id] = (uint8_t)level;
    return way_out;
}

const uint8_t *qg_dead_end_levels(const qg_map *map, qg_arena *arena) {
    uint8_t *levels = qg_arena_filled(arena, map->id_limit, 1, QG_CORE_LEVEL);
    for (const qg_tile_instance *at = NULL; levels && (at = qg_next_instance(map, at));)
        for (uint32_t p = 0; p < at->tile->polygon_count; p++)
            for (uint32_t id = at->first_id + p; id != QG_NONE && levels[id] == QG_CORE_LEVEL;)
                id = take_from_core(map, levels, id);
    return levels;
}
