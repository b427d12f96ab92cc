/* solids.h: closed solids, written as OBJ. Every one is a loft: rings of points stacked from the
 * bottom up, joined by a skin and shut by two caps. If each ring runs counter-clockwise seen from
 * above, every face looks outward.
 *
 *         .-----.          ring 2
 *       .'       '.        ring 1
 *    .-'           '-.     ring 0                                                             */
#ifndef DEMO_SOLIDS_H
#define DEMO_SOLIDS_H

#include <stddef.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct obj_file {
    FILE *stream;
    size_t vertex_count;
} obj_file;

/* Where a solid is built: an origin, in metres, and a turn about the vertical. */
typedef struct place {
    obj_file *file;
    double x, y, z, degrees;
} place;

/* A place at (x, y, z) of another, and a place turned counter-clockwise on the spot. */
place moved(place at, double x, double y, double z);
place turned(place at, double degrees);

/* Names the solids that follow. */
void name_object(place at, const char *name);

/* A box that stands on its place. */
void box(place at, double width, double height, double depth);

/* A convex outline, counter-clockwise seen from above, from height `bottom` to `top`. */
typedef struct corner {
    double x, z;
} corner;
void prism(place at, const corner *outline, size_t count, double bottom, double top);

/* A profile spun about the vertical in `sides` steps, at most 12. With a `roughness` above 0, each
 * corner is pulled in by up to that fraction of its radius, which makes rock. */
typedef struct profile_point {
    double radius, y;
} profile_point;
void spun(place at, const profile_point *profile, size_t count, size_t sides, double roughness);

/* A stack of rectangles about the vertical. The corners of each curl up by its `lift`. */
typedef struct layer {
    double width, depth, y, lift;
} layer;
void stack(place at, const layer *layers, size_t count);

#endif
