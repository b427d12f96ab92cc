/* enclosed_floor.h: finds how much of a tile's floor is in enclosures that may be the insides of
 * solids (baker/voxel/enclosures.h). From that, each piece gets the enclosure by which pass 3 will
 * seal it or keep it. A piece is a set of polygons that are connected within the tile. */
#ifndef QG_PIPELINE_ENCLOSED_FLOOR_H
#define QG_PIPELINE_ENCLOSED_FLOOR_H

#include "baker/region/regions.h"
#include "baker/voxel/enclosures.h"

typedef struct qg_enclosed_floor {
    uint32_t enclosure_count;
    uint32_t crack_cells;               /* the most floor that may lie under a hole in a solid */
    struct qg_enclosed_area *by_region; /* NULL if no enclosure may be solid */
} qg_enclosed_floor;

/* Measures each region. The result is in `arena`. Returns false if memory runs out. */
bool qg_enclosed_floor_measure(const qg_floor *floor, const qg_regions *regions,
                               const qg_enclosure_map *map, const qg_bake_config *config,
                               qg_enclosed_floor *out, qg_arena *arena);

/* Returns true if a region, but for a crack, is in enclosures that this tile knows to be solid. */
bool qg_region_is_in_solid(const qg_enclosed_floor *enclosed, uint32_t region);

/* Returns the enclosure with which each of a tile's pieces is to be judged, or QG_NONE for one that
 * is open by more than a crack. `region_of` is by polygon. Returns NULL if memory runs out. */
const uint32_t *qg_piece_enclosures(const qg_enclosed_floor *enclosed, const qg_tile *tile,
                                    const uint32_t *region_of, qg_arena *arena);

#endif
