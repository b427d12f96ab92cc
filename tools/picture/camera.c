/* camera.c: a camera is first turned by its azimuth and elevation, and then moved and scaled until
 * what it must show fills a rectangle of the screen. */
#include "camera.h"

#define RADIANS_IN_A_DEGREE 0.017453292519943295
#define MIN_EXTENT 0.01 /* keeps the scale finite when all that is shown lies on a line */

camera camera_facing(double azimuth, double elevation) {
    const double yaw = azimuth * RADIANS_IN_A_DEGREE, pitch = elevation * RADIANS_IN_A_DEGREE;
    const vector right = {cos(yaw), 0, -sin(yaw)};
    const vector forward = {-sin(yaw) * cos(pitch), -sin(pitch), -cos(yaw) * cos(pitch)};
    return (camera){.right = right, .down = cross(forward, right), .forward = forward, .scale = 1};
}

void camera_fit(camera *eye, const box *shown, const box *target) {
    const vector size = minus(shown->high, shown->low),
                 available = minus(target->high, target->low);
    const vector middle = lerp(target->low, target->high, 0.5);
    /* Put the subject's centre at the screen's origin, zoom about it until the tighter axis fits,
     * and then shift it to the centre of the target. */
    eye->origin = to_world(eye, lerp(shown->low, shown->high, 0.5));
    eye->scale *=
        fmin(available.x / fmax(size.x, MIN_EXTENT), available.y / fmax(size.y, MIN_EXTENT));
    eye->origin = to_world(eye, (vector){-middle.x, -middle.y, 0});
}
