/* camera.c: aiming a camera, and fitting it to what it must show. */
#include "camera.h"

#define RADIANS_IN_A_DEGREE 0.017453292519943295
#define SMALLEST_EXTENT 0.01 /* keeps the scale finite when all that is shown lies on a line */

camera camera_facing(double azimuth, double elevation) {
    const double turn = azimuth * RADIANS_IN_A_DEGREE, tilt = elevation * RADIANS_IN_A_DEGREE;
    const vector right = {cos(turn), 0, -sin(turn)};
    const vector forward = {-sin(turn) * cos(tilt), -sin(tilt), -cos(turn) * cos(tilt)};
    return (camera){.right = right, .down = cross(forward, right), .forward = forward, .scale = 1};
}

void camera_fit(camera *eye, const box *shown, const box *target) {
    const vector size = minus(shown->high, shown->low), room = minus(target->high, target->low);
    const vector middle = between(target->low, target->high, 0.5);
    eye->origin = to_world(eye, between(shown->low, shown->high, 0.5));
    eye->scale *=
        fmin(room.x / fmax(size.x, SMALLEST_EXTENT), room.y / fmax(size.y, SMALLEST_EXTENT));
    eye->origin = to_world(eye, (vector){-middle.x, -middle.y, 0});
}
