/* From a file's coordinates to the mesh's: metres, with Y up. */
#ifndef QINGGONG_IMPORT_PLACING_H
#define QINGGONG_IMPORT_PLACING_H

#include <stdbool.h>

/** The negative of one of these is the opposite direction. */
enum { UP_X = 1, UP_Y = 2, UP_Z = 3 };

/** What a file's coordinates mean. A field that is 0 is not known. */
typedef struct file_frame {
    int up;
    double unit; /* metres */
} file_frame;

/** Takes a point p to rows * (p, 1). */
typedef struct placement {
    double rows[3][4];
} placement;

/** Each field comes from `given` if it is known there, else from `own`, else is Y or one metre. */
placement placement_of_frame(file_frame given, file_frame own);

/** `inner` first, then `outer`. */
placement placement_within(const placement *outer, const placement *inner);

/** True if it makes a mirror image, whose faces are wound the other way. */
bool placement_mirrors(const placement *place);

/** Moves a point. False if the result is not finite. */
bool place_point(const placement *place, float point[3]);

#endif
