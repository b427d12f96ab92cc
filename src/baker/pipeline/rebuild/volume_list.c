/* volume_list.c: keeps a world's list of volumes up to date, so that they are known where there is
 * no tile to store them. A change's level need hold only the volumes near its boxes. Those replace
 * the world's volumes there, and the others stay. Where volumes overlap the later one wins, so the
 * two lists are merged in a way that keeps the order of each. */
#include "baker/pipeline/rebuild/request.h"

typedef QG_LIST(qg_prism) prism_list;

bool qg_same_volumes(qg_prisms a, qg_prisms b) {
    if (a.count != b.count) return false;
    for (uint32_t i = 0; a.items != b.items && i < a.count; i++)
        if (!qg_same_prism(&a.items[i], &b.items[i])) return false;
    return true;
}

/* Returns true if a volume is near a tile whose geometry the change replaces. */
static bool is_replaced(const qg_prism *volume, const qg_rebuild_request *request,
                        const qg_bake_config *config) {
    const qg_bounds cells = {volume->low.x >> QG_SUBCELL_BITS, volume->low.z >> QG_SUBCELL_BITS,
                             (volume->high.x - 1) >> QG_SUBCELL_BITS,
                             (volume->high.z - 1) >> QG_SUBCELL_BITS};
    for (uint32_t i = 0; i < request->boxes.count; i++)
        if (qg_bounds_meet(qg_tiles_near(cells, config->margin),
                           qg_tiles_near(request->boxes.items[i], config->margin)))
            return true;
    return false;
}

/* Returns the index of the first copy of `volume` in `list` at or after `from`, or QG_NONE. */
static uint32_t find_volume(qg_prisms list, uint32_t from, const qg_prism *volume) {
    for (uint32_t i = from; i < list.count; i++)
        if (qg_same_prism(&list.items[i], volume)) return i;
    return QG_NONE;
}

bool qg_volume_list_update(qg_rebuild_request *request, const qg_bake_config *config,
                           qg_arena *arena) {
    const qg_prisms old = request->volumes = request->volumes_before;
    if (request->boxes.count == 0) return true;
    prism_list near = {0}, merged = {0};
    for (uint32_t i = 0; i < request->level.input.volume_count; i++)
        if (is_replaced(&request->level.prisms[i], request, config))
            (void)QG_APPEND(arena, &near, request->level.prisms[i]);
    const qg_prisms given = {near.items, near.count};
    uint32_t next = 0;
    for (uint32_t i = 0; i < old.count; i++) {
        if (!is_replaced(&old.items[i], request, config)) {
            (void)QG_APPEND(arena, &merged, old.items[i]);
            continue;
        }
        /* A volume that the level still has keeps its place, after any new ones that precede it.
         * One that is gone gives its place to the next new one, which is likely to be its new
         * shape. */
        uint32_t last = find_volume(given, next, &old.items[i]);
        if (last == QG_NONE && next < given.count &&
            find_volume(old, i, &given.items[next]) == QG_NONE)
            last = next;
        for (; last < given.count && next <= last; next++)
            (void)QG_APPEND(arena, &merged, given.items[next]);
    }
    for (; next < given.count; next++) (void)QG_APPEND(arena, &merged, given.items[next]);
    request->volumes = (qg_prisms){merged.items, merged.count};
    return !arena->failed;
}
