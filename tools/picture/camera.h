/* An orthographic camera: it has no perspective, so a metre is the same size all over the
 * picture. */
#ifndef QINGGONG_PICTURE_CAMERA_H
#define QINGGONG_PICTURE_CAMERA_H

#include "box.h"

/** It maps the world to the screen, where x runs right, y down and z away from the eye. */
typedef struct camera {
    vector right, down, forward; /* the screen's axes in the world; of length 1 */
    vector origin;               /* the point of the world that the screen's (0, 0, 0) shows */
    double scale;                /* screen units in a metre */
} camera;

/** A camera at the world's origin with a scale of 1. Angles are in degrees. */
camera camera_facing(double azimuth, double elevation);

/** Moves and scales the camera, so that what it now shows in `shown` fills the middle of `target`.
 *  Both are boxes on the screen; the target's z is not used. */
void camera_fit(camera *eye, const box *shown, const box *target);

static inline vector to_screen(const camera *eye, vector point) {
    const vector offset = times(minus(point, eye->origin), eye->scale);
    return (vector){dot(offset, eye->right), dot(offset, eye->down), dot(offset, eye->forward)};
}

static inline vector to_world(const camera *eye, vector screen_point) {
    const vector across = plus(times(eye->right, screen_point.x), times(eye->down, screen_point.y));
    return plus(eye->origin,
                times(plus(across, times(eye->forward, screen_point.z)), 1 / eye->scale));
}

#endif
