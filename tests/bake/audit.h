/* audit.h: checks on a whole mesh, which no validator of one tile can make. Each gives what is
 * wrong, or NULL. Sealed and pruned polygons are checked like the rest. */
#ifndef QG_TEST_AUDIT_H
#define QG_TEST_AUDIT_H

#include "qinggong/bake.h"
#include "runtime/world/mesh.h"

/* Every point of an edge that is not open has just one neighbour, which has it as a neighbour too,
 * on the same storey; no polygons overlap on one storey; and each surface covers its polygon.
 * `input` is what the mesh was baked from. */
const char *audit_mesh(const qg_mesh *mesh, const qg_input *input);

/* Two bakes of one level, at different deviations, have the same pieces in the same islands. */
const char *audit_same_islands(const qg_mesh *a, const qg_mesh *b);

/* Counts the cells that an unsimplified mesh keeps whole, and the islands that have any. */
typedef struct audit_totals {
    uint32_t cells, islands;
} audit_totals;

audit_totals audit_whole_cells(const qg_mesh *mesh, const qg_input *input);

#endif
