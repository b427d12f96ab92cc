/* Affine transforms, which take a file's coordinates to the mesh's: metres, with Y up. */
#ifndef QINGGONG_IMPORT_TRANSFORM_H
#define QINGGONG_IMPORT_TRANSFORM_H

#include <stdbool.h>

/** The negative of one of these is the opposite direction. */
enum { UP_X = 1, UP_Y = 2, UP_Z = 3 };

/** What a file's coordinates mean. A field that is 0 is not known. */
typedef struct file_frame {
    int up;
    double unit; /* metres */
} file_frame;

/** A 3 by 4 matrix, which takes a point p to rows * (p, 1). */
typedef struct affine_transform {
    double rows[3][4];
} affine_transform;
#define TRANSFORM_IDENTITY                                                                         \
    {                                                                                              \
        {                                                                                          \
            {1, 0, 0, 0}, {0, 1, 0, 0}, {                                                          \
                0, 0, 1, 0                                                                         \
            }                                                                                      \
        }                                                                                          \
    }

/** Each field comes from `given` if it is known there, else from `own`, else is Y or one metre. */
affine_transform transform_of_frame(file_frame given, file_frame own);

/** The transform that applies `inner` first, and then `outer`. */
affine_transform transform_compose(const affine_transform *outer, const affine_transform *inner);

/** True if it makes a mirror image, whose faces are wound the other way. */
bool transform_is_mirror(const affine_transform *matrix);

/** Moves a point. False if the result is not finite. */
bool transform_point(const affine_transform *matrix, float point[3]);

#endif
