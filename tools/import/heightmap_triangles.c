/* heightmap_triangles.c: a heightmap as triangles, for pictures and exports. The bake needs none.
 */
#include "arrays.h"
#include "building.h"
#include "heightmap.h"

#include <math.h>

typedef struct thinned {
    const qg_heightmap *map;
    size_t stride, columns, rows; /* every stride-th sample, and the last */
} thinned;

static size_t sample_along(const thinned *grid, size_t index, size_t count) {
    return index * grid->stride < count ? index * grid->stride : count - 1;
}

/* False where there is a hole. */
static bool position_of(const thinned *grid, size_t i, size_t k, float position[3]) {
    const qg_heightmap *map = grid->map;
    const size_t x = sample_along(grid, i, map->columns), z = sample_along(grid, k, map->rows);
    const size_t sample = z * map->columns + x;
    const float value = map->heights ? map->heights[sample] : (float)map->heights16[sample];
    position[0] = map->origin.x + (float)x * map->spacing_x;
    position[1] = map->origin.y + value * map->height_scale;
    position[2] = map->origin.z + (float)z * map->spacing_z;
    if (isfinite(position[0] + position[1] + position[2])) return true;
    position[0] = position[1] = position[2] = 0;
    return false;
}

static bool has_ground(const thinned *grid, size_t i, size_t k) {
    const qg_heightmap *map = grid->map;
    float unused[3];
    for (size_t corner = 0; corner < 4; corner++)
        if (!position_of(grid, i + corner % 2, k + corner / 2, unused)) return false;
    return !map->holes || !map->holes[(k * (map->columns - 1) + i) * grid->stride];
}

static const char *add_heightmap(level *scene, const qg_heightmap *map, uint32_t most_squares) {
    const size_t stride =
        ((map->columns > map->rows ? map->columns : map->rows) - 2) / most_squares + 1;
    const thinned grid = {map, stride, (map->columns - 2) / stride + 2,
                          (map->rows - 2) / stride + 2};
    const level_part names = {.material = "", .group = "", .object = "heightmap"};
    const size_t first = scene->vertex_count, count = grid.columns * grid.rows;
    const char *fault = level_make_room(scene, count, 2 * (uint64_t)count);
    for (size_t n = 0; !fault && n < count; n++)
        position_of(&grid, n % grid.columns, n / grid.columns,
                    &scene->vertices[3 * scene->vertex_count++]);
    for (size_t n = 0; !fault && n < count - grid.columns; n++) {
        const size_t i = n % grid.columns;
        if (i + 1 == grid.columns || !has_ground(&grid, i, n / grid.columns)) continue;
        const uint32_t near = (uint32_t)(first + n), far = near + (uint32_t)grid.columns;
        const uint32_t halves[2][3] = {{near, far, far + 1}, {near, far + 1, near + 1}};
        for (size_t half = 0; !fault && half < 2; half++)
            fault = level_add_face(scene, &names, halves[half], 3);
    }
    return fault;
}

const char *level_triangulate_heightmaps(level *scene, uint32_t most_squares) {
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < scene->heightmap_count; i++)
        fault = add_heightmap(scene, &scene->heightmaps[i], most_squares);
    arrfree(scene->heightmaps);
    scene->heightmap_count = 0;
    return fault;
}
