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

/* What an unsimplified mesh keeps, in terms that do not depend on where the seams fall. */
typedef struct audit_totals {
    uint64_t floor;   /* the sum of a hash of each cell's place, height and kept fine cells */
    uint32_t refined; /* how many of those cells are kept only in part */
    uint32_t islands; /* that have any of them */
} audit_totals;

/* Two bakes of a level are to be compared, and in the other it lies `shift` cells further along x
 * and z. Only the groups of refined cells that touch a seam of either bake are left out, because a
 * tile keeps those without knowing whether they join anything. `origin` is where the level's own
 * origin lies in this bake. */
audit_totals audit_floor(const qg_mesh *mesh, const qg_input *input, qg_fixed origin,
                         qg_fixed shift);

#endif
