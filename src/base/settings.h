/* settings.h: validates the user's settings, and converts between metres and the grid's units,
 * which geometry.h describes. */
#ifndef QG_BASE_SETTINGS_H
#define QG_BASE_SETTINGS_H

#include "base/geometry.h"
#include "qinggong/base.h"

/* A flag of the settings that only the loader sets, for a mesh from version 1 of the format. Its
 * tiles were made of whole cells, and a rebuilt tile must be too, or the seams would not match. */
#define QG_COARSE_MESH 0x80000000U

enum { QG_MAX_RADIUS_CELLS = 64, QG_MAX_LEAP_CELLS = 1024, QG_MAX_DEVIATION_CELLS = 1024 };

/* Checks `given` (NULL: the defaults) and copies it to `full`, with every QG_AUTO resolved. The
 * table of moves is left to runtime/moves/move_table.h. */
qg_status qg_settings_resolve(const qg_settings *given, qg_settings *full, qg_error *err);

/* The sizes of the grid's units, which every conversion needs. */
typedef struct qg_scale {
    double cell;        /* metres in a cell */
    double height_unit; /* cells in a height unit */
} qg_scale;

/* Returns the short decimal number that a float was written as: 0.2 for 0.2f, which is really
 * 0.20000000298. Geometry that was modelled on a round grid then stays aligned with the cells
 * far from the origin. A float that no five decimal places give is returned unchanged. */
double qg_decimal_value(float value);

/* Returns the units that valid settings define. */
qg_scale qg_scale_of(const qg_settings *settings);

static inline qg_point qg_point_from_metres(qg_scale scale, qg_vec3 v) {
    return (qg_point){(double)v.x / scale.cell, (double)v.y / scale.cell, (double)v.z / scale.cell};
}

static inline qg_vec3 qg_point_to_metres(qg_scale scale, qg_point p) {
    return (qg_vec3){(float)(p.x * scale.cell), (float)(p.y * scale.cell),
                     (float)(p.z * scale.cell)};
}

static inline qg_point qg_point_from_fixed(qg_scale scale, qg_fixed f) {
    return (qg_point){f.x / (double)QG_SUBCELLS, f.y * scale.height_unit,
                      f.z / (double)QG_SUBCELLS};
}

/* Returns false for a point that is not finite, or is too far from the origin to be stored. */
static inline bool qg_point_in_world(qg_scale scale, qg_point p) {
    return fabs(p.x) <= QG_MAX_CELL && fabs(p.z) <= QG_MAX_CELL &&
           fabs(p.y) <= QG_MAX_HEIGHT_UNIT * scale.height_unit;
}

/* Rounds a point to fixed point. The point must pass qg_point_in_world(). */
static inline qg_fixed qg_point_to_fixed(qg_scale scale, qg_point p) {
    return (qg_fixed){qg_round(p.x * QG_SUBCELLS), qg_round(p.y / scale.height_unit),
                      qg_round(p.z * QG_SUBCELLS)};
}

/* What a character can do, in cells. */
typedef struct qg_abilities {
    double step, jump, drop, leap, climb;
    double reach; /* the greatest distance in plan view of every move except a leap */
} qg_abilities;

/* Converts the abilities in valid settings from metres to cells. */
qg_abilities qg_abilities_of(const qg_settings *settings);

#endif
