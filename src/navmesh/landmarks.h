/* landmarks.h: distances to and from a few far-off places, by which a search of a large map knows
 * its walls in advance (Goldberg and Harrelson 2005).
 *
 * If the way from p to a landmark costs 900 and the way from the goal costs 200, then the way from
 * p to the goal costs at least 700. So each landmark gives every post (posts.h) two altitudes, in
 * the sense that no way descends by more than it costs: the distance to the landmark, and the
 * distance from it turned upside down.
 *
 * They are measured on the whole mesh with every door open, at the usual prices. Taking ways away
 * leaves them true; query/guide.h allows for other prices, and for ways that are added. */
#ifndef QG_LANDMARKS_H
#define QG_LANDMARKS_H

#include "navmesh/survey.h"
#include "navmesh/waves.h"

enum { QG_ALTITUDES = 2 * QG_LANDMARKS };

/* A post's altitudes, in the table's unit. */
typedef struct qg_altitudes {
    int16_t of[QG_ALTITUDES];
} qg_altitudes;

typedef struct qg_landmarks {
    double unit;             /* cells */
    uint32_t *first_stop;    /* by polygon id, with one more at the end */
    qg_stop *stops;          /* of the posts that are on no arc */
    qg_altitudes *altitudes; /* by post */
} qg_landmarks;

/* Sets `*out` to the landmarks of a map whose links are joined, or to NULL if it is too small to
 * need any. False if memory runs out. */
bool qg_landmarks_make(const qg_landmarks **out, const qg_map *map, const qg_survey *survey,
                       qg_arena *arena, qg_arena *scratch);

#endif
