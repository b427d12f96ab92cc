/* seeds.h: prunes the floor that cannot be reached from a level's seeds. This is the last step of
 * pass 3 (passes.h), in a bake and in a rebuild. */
#ifndef QG_PIPELINE_SEEDS_H
#define QG_PIPELINE_SEEDS_H

#include "runtime/mesh/map.h"

/* Masks as QG_PRUNED every live island that no walks and links lead to from the seeds. The map must
 * be newly built and masked, and have its hand-placed links. Fails with QG_ERR_MEMORY, or with
 * QG_ERR_INPUT if a seed is off the mesh. */
qg_status qg_prune_unreached(qg_map *map, const qg_vec3 *seeds, uint32_t count, qg_arena *arena,
                             qg_error *err);

#endif
