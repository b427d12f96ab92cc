/* enclosures.h: the evidence for sealing floor that is shut inside a solid.
 *
 * An enclosure is roofed air through which a body could move: gaps that have a ceiling, joined
 * where they share the body's height. The inside of a box is one, and so is a room, or the space
 * under a deck. What tells them apart is the faces around them, which the inside of a solid sees
 * from behind, and how much of the way round is open to the sky. An enclosure can span any number
 * of tiles, so a tile only counts its own share, and the world pass gives the verdict. */
#ifndef QG_VOXEL_ENCLOSURES_H
#define QG_VOXEL_ENCLOSURES_H

#include "baker/voxel/floor.h"

typedef struct qg_enclosure {
    int64_t cells, walls, openings; /* its area, and its sides that are solid or lead to the sky */
    /* How many of those cells have a ceiling, and how many of those walls are, seen from behind,
     * less how many from the front; estimated from samples, in units of 1/QG_VOTE. */
    int64_t ceiling_vote, wall_vote;
} qg_enclosure;

enum { QG_VOTE = 840 }; /* divisible by any number of samples */

/* Both tiles list the ways through their common side in the same order, so a run needs no position.
 */
typedef struct qg_contact {
    uint32_t enclosure, count;
} qg_contact;

typedef struct qg_enclosures {
    uint32_t count;
    qg_enclosure *enclosures;
    QG_LIST(qg_contact) contacts[4]; /* by side */
} qg_enclosures;

typedef struct qg_enclosure_map {
    qg_enclosures enclosures;
    /* By span; QG_NONE under the open sky or outside the tile proper. May be NULL if there are no
     * enclosures. */
    uint32_t *enclosure_of;
} qg_enclosure_map;

/* False if memory runs out. */
bool qg_enclosures_find(const qg_tile_input *scene, const qg_floor *floor, qg_enclosure_map *found,
                        qg_arena *arena);

/* True if a whole enclosure, summed over its tiles, is the inside of a solid. */
bool qg_enclosure_is_solid(const qg_enclosure *whole);

#endif
