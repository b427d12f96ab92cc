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
typedef struct local_frame {
    obj_file *file;
    double x, y, z, degrees;
} local_frame;

/* A frame at (x, y, z) of another, and a frame turned counter-clockwise on the spot. */
local_frame moved(local_frame at, double x, double y, double z);
local_frame turned(local_frame at, double degrees);

/* Names the solids that follow. */
void name_object(local_frame at, const char *name);

/* A box that stands on its origin. */
void box(local_frame at, double width, double height, double depth);

/* A convex outline, counter-clockwise seen from above, from height `bottom` to `top`. */
typedef struct corner {
    double x, z;
} corner;
void prism(local_frame at, const corner *outline, size_t count, double bottom, double top);

/* A solid of revolution: a profile turned about the vertical in `sides` steps, at most 12. With a
 * `roughness` above 0, each corner is pulled in by up to that fraction of its radius, which makes
 * rock. */
typedef struct profile_point {
    double radius, y;
} profile_point;
void revolve(local_frame at, const profile_point *profile, size_t count, size_t sides,
             double roughness);

/* A stack of rectangles about the vertical. The corners of each curl up by its `lift`. */
typedef struct cross_section {
    double width, depth, y, lift;
} cross_section;
void stack(local_frame at, const cross_section *sections, size_t count);

#endif
