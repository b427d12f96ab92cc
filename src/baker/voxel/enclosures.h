/* enclosures.h: sealing, or how the baker tells the ground inside a solid from real floor.
 *
 * The problem. The rasterizer sees faces, not volumes. A tall box that stands on the ground
 * therefore leaves an empty gap inside it, and the ground there looks like the floor of a room.
 * No character can get there, yet a query for the nearest or a random point could choose it.
 * Such floor must be marked as sealed. Levels are seldom watertight, so one ray's
 * inside-or-outside test cannot be trusted, and the baker weighs evidence instead. The evidence
 * is the faces' winding: from inside a solid we see their backs, and from inside a room their
 * fronts.
 *
 *        a solid box          a room          under a deck
 *             ^                                    ^          The arrows are
 *         +-------+         +-------+         -----------     the faces' normals.
 *       < |   p   | >       | > p < |              p
 *      ---+-------+---------+-------+--------------------
 *        backs: sealed     fronts: kept       a back above, but open all round: kept
 *
 * It takes six steps. The first four are done for each tile alone.
 *
 * 1. Find the enclosures. An enclosure is a connected body of roofed air: gaps (gaps.h) that have
 *    a ceiling, joined wherever the body could pass from one to the next. Each of the three places
 *    in the picture is one.
 * 2. Measure each enclosure: its area, how many of its cells' sides are walls, and how many are
 *    openings, which lead to air that has no roof or no floor.
 * 3. Take back-face samples. From a few evenly spread cells, cast a probe (a ray along an axis;
 *    probes.h) up at the ceiling or sideways at a wall. A probe scores 1 if it meets the back of a
 *    face and -1 if it meets the front. Scaled by the share of the enclosure that each stands for,
 *    the samples add up to a ceiling score and a wall score. Longer probes look out through
 *    openings, and one through which a back is seen counts as a wall.
 * 4. Judge patches. In an untidy level one enclosure can hold both rooms and the insides of
 *    solids, as when a rock lacks a face, or a forest's canopy joins all the air beneath it. So
 *    each patch, a connected part of an enclosure's floor, has samples of its own. If backs prevail
 *    neither above it nor in its walls, it counts as open, whatever the rest of the enclosure is.
 *    If it has backs all above it and in most of its walls, it counts as inside a solid.
 * 5. Join the tiles. An enclosure can span any number of them, and one tile's part may have no wall
 *    at all. So baker/pipeline/classify_islands.c joins the parts through their border runs,
 *    adds up their figures, and asks qg_enclosure_is_solid() about the whole.
 * 6. Seal islands. The same file seals an island of connected floor only if all of it, but for a
 *    crack, lies in solid enclosures. So a hollow house with a door stays open however its walls
 *    are wound, because its floor is one island with the street.
 *
 * Between steps 4 and 5, each tile notes which enclosure each connected piece of its polygons is
 * in (baker/pipeline/enclosed_floor.h), and stores that with the figures and the border runs
 * (baker/pipeline/summary.h). Steps 5 and 6 read nothing else about enclosures, so they also work
 * on tiles from a file, and in a rebuild.
 *
 * Sealed polygons are not deleted, because their tile may have been written already and a rebuild
 * may open the solid. Their pieces get the mask QG_SEALED (runtime/mesh/map.h) instead. Nothing is
 * sealed with QG_KEEP_SEALED, or with QG_TWO_SIDED, which says that the winding means nothing. */
#ifndef QG_VOXEL_ENCLOSURES_H
#define QG_VOXEL_ENCLOSURES_H

#include "baker/voxel/floor.h"

/* The evidence about one enclosure, or about one tile's part of it. Every field is a sum over
 * cells, so the parts add up to the whole. */
typedef struct qg_enclosure {
    int64_t cells, walls, openings; /* its area, and its cells' sides of each kind */
    /* Estimates, in units of 1/QG_SCORE_SCALE, of how many of its ceiling cells and of its walls
     * are seen from behind, less how many are seen from the front. */
    int64_t ceiling_score, wall_score;
} qg_enclosure;

/* Every number of samples from 1 to 8 divides this, so a sample's weight is a whole number. */
enum { QG_SCORE_SCALE = 840 };

/* A passage is a pair of roofed gaps that meet across a tile's side. A border run says that the
 * next `count` passages belong to `enclosure`. Both tiles list the passages through their common
 * side in the same order, so a run needs no position. */
typedef struct qg_border_run {
    uint32_t enclosure, count;
} qg_border_run;

/* One tile's parts of enclosures, numbered from 0. */
typedef struct qg_enclosures {
    uint32_t count;
    qg_enclosure *enclosures;
    QG_LIST(qg_border_run) border_runs[4]; /* by side */
} qg_enclosures;

/* The same, with the enclosure that each gap belongs to. */
typedef struct qg_enclosure_map {
    qg_enclosures enclosures;
    /* By span; QG_NONE under the open sky, on an open patch or outside the tile proper. May be NULL
     * if there are no enclosures. */
    uint32_t *enclosure_of;
    /* The same before step 4, which adds one last enclosure for the patches that are in solids. The
     * array is made only for the validator. */
    uint32_t *component_of, component_count;
} qg_enclosure_map;

/* Does steps 1 to 4 for one tile. Leaves only the result in `arena`. Returns false if
 * memory runs out. */
bool qg_enclosures_find(const qg_tile_input *input, const qg_floor *floor,
                        const qg_bake_config *config, qg_enclosure_map *found, qg_arena *arena,
                        qg_arena *scratch);

/* Adds the figures of a part to those of the whole. */
static inline void qg_enclosure_add(qg_enclosure *whole, const qg_enclosure *part) {
    whole->cells += part->cells;
    whole->walls += part->walls;
    whole->openings += part->openings;
    whole->ceiling_score += part->ceiling_score;
    whole->wall_score += part->wall_score;
}

/* Appends an enclosure that stands for places that are known to be inside solids. Its figures are
 * made up so that qg_enclosure_is_solid() accepts it. Returns false if memory runs out. */
bool qg_enclosures_add_solid(qg_enclosures *enclosures, qg_arena *arena);

/* Returns true if a whole enclosure, summed over its tiles, is the inside of a solid: its
 * perimeter is mostly closed, and its scores say that it is seen from behind. */
bool qg_enclosure_is_solid(const qg_enclosure *whole);

/* What one tile can tell of an enclosure. One that reaches another tile is undecided. */
enum { QG_ENCLOSURE_OPEN, QG_ENCLOSURE_SOLID, QG_ENCLOSURE_UNDECIDED };

/* Returns one of those for each of a tile's enclosures, with entry -1 for the open sky. Returns
 * NULL if memory runs out. */
const uint8_t *qg_judge_enclosures(const qg_enclosures *all, qg_arena *arena);

/* Checks a result of qg_enclosures_find() by trying every pair of gaps in adjacent columns: the
 * enclosures are exactly the connected components of roofed air, their counts and border runs are
 * right, and their scores are possible. Fails with QG_ERR_BUG, or QG_ERR_MEMORY. */
qg_status qg_enclosures_validate(const qg_floor *floor, const qg_enclosure_map *map,
                                 qg_arena *scratch, qg_error *err);

#endif
