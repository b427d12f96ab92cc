/* exact_world.h: the exact solver, set up on one of the library's worlds. Its unit is the metre. */
#ifndef QG_TEST_EXACT_WORLD_H
#define QG_TEST_EXACT_WORLD_H

#include "exact.h"
#include "qinggong/query.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The solver for the world as it is now. It heeds the filter's forbidden areas and moves and its
 * costs, and the world's switches; `filter` NULL means walking alone, at a cost of 1. Links, and
 * borders between costs, are sampled every `spacing` metres. */
exact_solver *exact_of_world(const qg_world *world, const qg_filter *filter, double spacing);

/* A spot as the solver knows it: moved into its polygon, if rounding left it just outside. */
exact_point exact_of_spot(const qg_world *world, qg_spot spot);

#ifdef __cplusplus
}
#endif
#endif
