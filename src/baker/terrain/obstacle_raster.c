/* obstacle_raster.c: an obstacle fills every cell whose inside it touches, by tests on whole
 * numbers. */
#include "baker/terrain/obstacle_raster.h"

#include "baker/terrain/grid_mapping.h"
#include "base/error.h"
#include "base/sort.h"

#include <string.h>

/* Of two tops in one plane the later surface wins. So the obstacles' follow the level's, in an
 * order that their ids do not affect. */
qg_status qg_obstacle_raster_gather(qg_obstacle_raster *obstacle_raster, qg_prisms all,
                                    qg_tile_input *scene, const qg_bake_config *config,
                                    qg_arena *arena, qg_error *err) {
    *obstacle_raster = (qg_obstacle_raster){0};
    if (!qg_prisms_near(all, scene->tile_x, scene->tile_z, config, &obstacle_raster->obstacles,
                        arena))
        return QG_OUT_OF_MEMORY(err);
    const qg_prisms near = obstacle_raster->obstacles;
    if (near.count == 0) return QG_OK;
    qg_surface *surfaces = QG_NEW(arena, qg_surface, QG_MAX_SURFACES);
    obstacle_raster->surface_of = QG_NEW(arena, uint32_t, near.count);
    uint64_t *order = QG_NEW(arena, uint64_t, near.count);
    for (uint32_t i = 0; order && i < near.count; i++)
        order[i] = qg_key(qg_surface_rank(near.items[i].surface), i);
    if (arena->failed || !qg_sort(order, near.count, arena)) return QG_OUT_OF_MEMORY(err);
    memcpy(surfaces, scene->surfaces, scene->surface_count * sizeof *surfaces);
    scene->surfaces = surfaces;
    for (uint32_t i = 0; i < near.count; i++) {
        const qg_prism *obstacle = &near.items[qg_key_index(order[i])];
        if (i == 0 || qg_key_rank(order[i]) != qg_key_rank(order[i - 1])) {
            if (scene->surface_count == QG_MAX_SURFACES)
                return QG_FAIL(err, QG_ERR_LIMIT,
                               "the obstacle with id %u: with the level's, one tile would have "
                               "over %d surfaces",
                               obstacle->user_id, QG_MAX_SURFACES);
            surfaces[scene->surface_count++] = obstacle->surface;
            obstacle_raster->added_surfaces++;
        }
        obstacle_raster->surface_of[qg_key_index(order[i])] = scene->surface_count - 1;
    }
    return QG_OK;
}

static bool cylinder_touches(const qg_prism *cylinder, int32_t x, int32_t z) {
    const int32_t r = (cylinder->high.x - cylinder->low.x) / 2;
    x = x * QG_SUBCELLS - (cylinder->low.x + r);
    z = z * QG_SUBCELLS - (cylinder->low.z + r);
    const int64_t across = qg_max(qg_max(x, -x - QG_SUBCELLS), 0),
                  along = qg_max(qg_max(z, -z - QG_SUBCELLS), 0);
    return across * across + along * along < (int64_t)r * r;
}

static void draw_obstacle(const qg_prism *obstacle, uint32_t surface,
                          qg_span_accumulator *accumulator) {
    const qg_tile_input *scene = accumulator->scene;
    const qg_fixed low = obstacle->low, high = obstacle->high;
    const qg_run columns = qg_cells_entered(low.x, high.x, scene->x, accumulator->config->width),
                 rows = qg_cells_entered(low.z, high.z, scene->z, accumulator->config->width);
    const qg_span lump = {low.y, high.y,
                          qg_accumulator_floor(accumulator, high.y, high.y, surface)};
    for (int32_t z = rows.first; z < rows.end; z++)
        for (int32_t x = columns.first; x < columns.end; x++)
            if (obstacle->corner_count ? qg_prism_touches(obstacle, scene->x + x, scene->z + z)
                                       : cylinder_touches(obstacle, scene->x + x, scene->z + z))
                qg_accumulator_add(accumulator, x, z, lump);
}

void qg_obstacle_raster_draw(const qg_obstacle_raster *obstacle_raster,
                             qg_span_accumulator *accumulator) {
    for (uint32_t i = 0; i < obstacle_raster->obstacles.count; i++)
        if (qg_accumulator_wants(accumulator, obstacle_raster->surface_of[i]))
            draw_obstacle(&obstacle_raster->obstacles.items[i], obstacle_raster->surface_of[i],
                          accumulator);
}
