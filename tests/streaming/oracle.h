/* oracle.h: checks that a world which was changed step by step equals one built from scratch
 * with the same tiles. */
#ifndef QG_TEST_ORACLE_H
#define QG_TEST_ORACLE_H

#include "runtime/world/world.h"

/* Builds a map and a connectivity afresh from a snapshot's tiles and masks, and fails the test
 * unless the snapshot has the same portals, arcs, islands, strong components, exits and sums. */
void assert_snapshot_is_as_built(const qg_snapshot *world);
void assert_as_built(const qg_world *world);

#endif
