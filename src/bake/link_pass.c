/* link_pass.c: one tile's links, from what pass 1 made of the tiles within reach. */
#include "bake/job.h"

#include "base/error.h"
#include "link/links.h"

static bool open_window(const qg_job *job, const qg_tile *middle, qg_window *window,
                        qg_arena *arena) {
    const int32_t reach = qg_link_reach(&job->measures), width = 2 * reach + 1;
    *window = (qg_window){.x = middle->x - reach, .z = middle->z - reach, .width = width};
    window->air = QG_NEW(arena, const qg_air *, (size_t)(width * width));
    qg_tile **tiles = QG_NEW(arena, qg_tile *, (size_t)(width * width));
    if (arena->failed) return false;
    uint32_t count = 0;
    for (int32_t i = 0; i < width * width; i++) {
        const uint32_t index =
            qg_level_tile_at(&job->level, window->x + i % width, window->z + i / width);
        window->air[i] = index == QG_NONE ? NULL : &job->plots[index].air;
        if (index != QG_NONE && job->plots[index].tile) tiles[count++] = job->plots[index].tile;
    }
    return qg_map_build(&window->map, &job->settings, tiles, count, arena);
}

qg_status qg_link_pass(const qg_job *job, uint32_t index, qg_worker *w) {
    qg_tile *tile = job->plots[index].tile;
    if (!tile) return QG_OK;
    qg_window window;
    qg_link_list links = {0};
    if (!open_window(job, tile, &window, &w->scratch)) return QG_OUT_OF_MEMORY(&w->error);
    const qg_status status = qg_links_find(&window, tile, &job->measures, &job->level.input, &links,
                                           &w->arena, &w->error);
    if (status != QG_OK) return status;
    if (!qg_tile_set_links(tile, links.items, links.count)) return QG_OUT_OF_MEMORY(&w->error);
    qg_end_stage(w, QG_STAGE_LINKS);
    return qg_validates(job)
               ? qg_links_validate(&window, links.items, links.count, &job->measures, &w->error)
               : QG_OK;
}
