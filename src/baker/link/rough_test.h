/* rough_test.h: says cheaply whether a long move is worth a sweep. */
#ifndef QG_LINK_ROUGH_TEST_H
#define QG_LINK_ROUGH_TEST_H

#include "baker/link/context.h"

/* A rough test, of a few points only, of whether a long move can go from one point to another.
 * `*stopped` is a distance, in cells, to test first. If the way is blocked, it is set to where. */
bool qg_may_be_clear(const qg_link_context *context, const qg_link_move *move, qg_point from,
                     qg_point to, double *stopped);

#endif
