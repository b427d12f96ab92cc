/* brute_force.h: which islands can a body get between? Found with no use of the link stage: from
 * every cell along every open edge, in 32 directions, to every landing, at every height. */
#ifndef QG_TEST_BRUTE_FORCE_H
#define QG_TEST_BRUTE_FORCE_H

#include "qinggong/bake.h"
#include "runtime/mesh/map.h"

/* Sets ways[from * island_count + to] for each move that it finds, and clears none. */
void brute_force_ways(const qg_input *input, const qg_map *map, uint8_t *ways);

#endif
