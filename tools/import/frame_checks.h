/* Guesses whether a level was imported in the wrong coordinate frame: with the wrong up axis, in
 * the wrong unit, or inside out. The command turns these guesses into warnings. */
#ifndef QINGGONG_IMPORT_FRAME_CHECKS_H
#define QINGGONG_IMPORT_FRAME_CHECKS_H

#include "level.h"

/** The checks are cautious: they would rather miss a mistake than report one that is not there. */
typedef struct frame_diagnosis {
    bool is_z_up;
    bool faces_minus_z; /* the ground faces -z, as when a Y-up level is read as Z-up */
    bool is_too_large;  /* for the body, by about a hundred times */
    bool is_inside_out;
    double size[3]; /* of the box around it */
} frame_diagnosis;

frame_diagnosis level_check_frame(const level *scene, double body_height);

#endif
