/* Does a level look as if it came in the wrong way up, in the wrong unit, or inside out? */
#ifndef QINGGONG_IMPORT_LOOKS_H
#define QINGGONG_IMPORT_LOOKS_H

#include "level.h"

/** Guesses, which would rather miss a fault than find one that is not there. */
typedef struct level_looks {
    bool is_z_up;
    bool faces_minus_z; /* its ground does, as a Y-up level's would after a turn for Z-up */
    bool is_too_large;  /* for the body, by about a hundred times */
    bool is_inside_out;
    double size[3]; /* of the box around it */
} level_looks;

level_looks level_look_over(const level *scene, double body_height);

#endif
