/* link_pass.c: one tile's links, from what pass 1 made of the tiles within reach. */
#include "baker/pipeline/passes.h"

#include "base/error.h"

qg_status qg_window_open(const qg_baker *baker, const qg_tile *middle, qg_tile_result_finder *find,
                         const void *user, qg_window *window, qg_worker *w) {
    const int32_t reach = qg_link_reach(&baker->config), width = 2 * reach + 1;
    *window = (qg_window){.x = middle->x - reach, .z = middle->z - reach, .width = width};
    window->air = QG_NEW(&w->scratch, const qg_solid_columns *, (size_t)(width * width));
    qg_tile **tiles = QG_NEW(&w->scratch, qg_tile *, (size_t)(width * width));
    if (w->scratch.failed) return QG_OUT_OF_MEMORY(&w->error);
    uint32_t count = 0;
    for (int32_t i = 0; i < width * width; i++) {
        const qg_tile_result *plot = find(user, window->x + i % width, window->z + i / width);
        window->air[i] = plot && plot->tile ? &plot->air : NULL;
        if (plot && plot->tile && plot->tile->polygon_count > 0) tiles[count++] = plot->tile;
    }
    return qg_map_build(&window->map, &baker->settings, tiles, count, &w->scratch)
               ? QG_OK
               : QG_OUT_OF_MEMORY(&w->error);
}

qg_status qg_link_pass(const qg_baker *baker, const qg_window *window, const qg_tile *tile,
                       const qg_input *input, qg_link_list *links, qg_worker *w) {
    *links = (qg_link_list){0};
    if (tile->polygon_count == 0) return QG_OK;
    const qg_status status =
        qg_links_find(window, tile, &baker->config, input, links, &w->arena, &w->error);
    qg_end_stage(w, QG_STAGE_LINKS);
    return status == QG_OK && baker->validates
               ? qg_links_validate(window, links->items, links->count, &baker->config, &w->error)
               : status;
}
