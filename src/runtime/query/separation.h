/* separation.h: what lies between a caller's position and a point of the mesh near it. The nearest
 * point may be behind a wall or on the storey above, so distance alone cannot say which point a
 * position stands for, nor whether a character on that point has arrived. */
#ifndef QG_QUERY_SEPARATION_H
#define QG_QUERY_SEPARATION_H

#include "runtime/query/snap.h"

typedef enum qg_separation {
    QG_SAME_FLOOR,    /* the position is over that floor, no higher than a body's head */
    QG_HIGH_ABOVE,    /* it is over that floor, but higher */
    QG_AT_A_WALL,     /* it is as good as over that floor, but may be just behind a wall's face */
    QG_UNDERNEATH,    /* it is under that floor */
    QG_PAST_THE_EDGE, /* it is beyond the wall or the drop at which that floor ends */
    QG_NOT_NEAREST,   /* the next polygon of the same floor is nearer to it in plan view */
    QG_SEPARATIONS
} qg_separation;

/* Classifies `p` against `place`, which is its polygon's nearest point to `p` in plan view.
 * `closed` says whether a closed neighbour counts as a next polygon. */
qg_separation qg_separation_of(const qg_access *access, qg_place place, qg_point p,
                               qg_closed_ground closed);

/* True if a character on `place`, to which `p` was snapped, is at `p`: it is on the same floor, and
 * no farther away than walls can keep a body. A snap distance that the caller set is taken as the
 * caller's own idea of near enough, in that direction. */
bool qg_is_at(const qg_access *access, qg_place place, qg_point p, qg_closed_ground closed);

#endif
