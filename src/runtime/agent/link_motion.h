/* link_motion.h: times a character's motion over a link. The link's track gives the shape of a
 * jump, drop or climb, and this gives the position on that track at each moment. */
#ifndef QG_AGENT_LINK_MOTION_H
#define QG_AGENT_LINK_MOTION_H

#include "qinggong/follow.h"

typedef struct qg_link_motion {
    qg_crossing crossing;
    double rise, cross, fall; /* seconds for each part of the track; see link_motion.c */
    double elapsed;           /* seconds since the take-off */
} qg_link_motion;

/* Works out the times for `motion->crossing`, which must be set, for a character that walks at
 * `speed` metres a second. */
void qg_link_motion_start(qg_link_motion *motion, const qg_follower_settings *settings,
                          double speed);

static inline double qg_link_motion_duration(const qg_link_motion *motion) {
    return motion->rise + motion->cross + motion->fall;
}

/* Returns the position after `elapsed` seconds, in metres. */
qg_vec3 qg_link_motion_position(const qg_link_motion *motion);

#endif
