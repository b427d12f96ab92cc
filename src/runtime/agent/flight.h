/* flight.h: a link's track, in time. */
#ifndef QG_AGENT_FLIGHT_H
#define QG_AGENT_FLIGHT_H

#include "qinggong/follow.h"

typedef struct qg_flight {
    qg_crossing crossing;
    double rise, cross, fall; /* seconds; a track of any other shape is all `cross` */
    double elapsed;
} qg_flight;

/* Times the flight's crossing, for a character that walks at `speed`. */
void qg_flight_start(qg_flight *flight, const qg_follower_settings *settings, double speed);

static inline double qg_flight_duration(const qg_flight *flight) {
    return flight->rise + flight->cross + flight->fall;
}

qg_vec3 qg_flight_position(const qg_flight *flight);

#endif
