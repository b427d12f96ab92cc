/* settings.c: fills in automatic settings, and checks every setting against a table of limits so
 * that an error can name the field and its allowed range. */
#include "base/settings.h"

#include "base/error.h"

enum { SETTINGS_SIZE_V1 = 60 };

double qg_decimal_value(float value) {
    const double exact = value, rounded = floor(exact * 1e5 + 0.5) / 1e5;
    return (float)rounded == value ? rounded : exact;
}

qg_scale qg_scale_of(const qg_settings *settings) {
    const double cell = qg_decimal_value(settings->cell_size);
    return (qg_scale){cell, qg_decimal_value(settings->cell_height) / QG_HEIGHT_UNITS / cell};
}

qg_abilities qg_abilities_of(const qg_settings *settings) {
    const double cell = qg_decimal_value(settings->cell_size);
    const double leap = qg_decimal_value(settings->leap_distance) / cell;
    return (qg_abilities){.step = qg_decimal_value(settings->step) / cell,
                          .jump = qg_decimal_value(settings->jump_height) / cell,
                          .drop = qg_decimal_value(settings->drop_height) / cell,
                          .leap = leap,
                          .climb = qg_decimal_value(settings->climb_height) / cell,
                          .reach =
                              qg_fmax(leap, 4 * qg_decimal_value(settings->radius) / cell + 4)};
}

typedef struct setting_limits {
    const char *name, *unit;
    float value;
    double low, high;
    const char *reason; /* for limits that follow from another setting */
} setting_limits;

static qg_status check_ranges(const qg_settings *s, qg_error *err) {
    const double cell = qg_decimal_value(s->cell_size),
                 cell_height = qg_decimal_value(s->cell_height);
    const double tallest = cell_height * QG_MAX_HEIGHT_UNIT / QG_HEIGHT_UNITS,
                 widest = cell * QG_MAX_RADIUS_CELLS;
    const char *by_cell_height = " at this cell height", *by_cell = " at this cell size";
    const setting_limits fields[] = {
        {"cell_size", "m", s->cell_size, 0.001, 100, ""},
        {"cell_height", "m", s->cell_height, qg_fmax(0.001, cell / 100), cell * 100, by_cell},
        {"radius", "m", s->radius, 0, widest, by_cell},
        {"ledge_radius", "m", s->ledge_radius, 0, widest, by_cell},
        {"height", "m", s->height, cell_height, tallest, by_cell_height},
        {"step", "m", s->step, 0, tallest, by_cell_height},
        {"slope", "degrees", s->slope, 0, 85, ""},
        {"max_deviation", "cells", s->max_deviation, 0, QG_MAX_DEVIATION_CELLS, ""},
        {"jump_height", "m", s->jump_height, 0, tallest, by_cell_height},
        {"drop_height", "m", s->drop_height, 0, tallest, by_cell_height},
        {"leap_distance", "m", s->leap_distance, 0, cell * QG_MAX_LEAP_CELLS, by_cell},
        {"climb_height", "m", s->climb_height, 0, tallest, by_cell_height},
        {"min_island_area", "square metres", s->min_island_area, 0, 1e12, ""}};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        const setting_limits *f = &fields[i];
        /* The test is written so that NaN fails it. */
        if (f->value >= (float)f->low && f->value <= (float)f->high) continue;
        return QG_FAIL(err, QG_ERR_SETTING, "%s is %g %s; need %g to %g%s", f->name,
                       (double)f->value, f->unit, f->low, f->high, f->reason);
    }
    return QG_OK;
}

qg_status qg_settings_resolve(const qg_settings *given, qg_settings *full, qg_error *err) {
    *full = (qg_settings)QG_SETTINGS_INIT;
    qg_status status = qg_read_struct(full, sizeof *full, SETTINGS_SIZE_V1, given, "settings", err);
    if (status != QG_OK) return status;
    /* Resolve the automatic values first, so that they are checked like any others. */
    if (full->ledge_radius == QG_AUTO) full->ledge_radius = full->radius;
    if (full->max_deviation == QG_AUTO) {
        const double radius = qg_decimal_value(full->radius),
                     cell = qg_decimal_value(full->cell_size);
        full->max_deviation = cell > 0 ? (float)qg_clamp(radius / cell / 2, 1.5, 64) : 0;
    }
    status = check_ranges(full, err);
    if (status != QG_OK) return status;
    if (full->step >= full->height)
        return QG_FAIL(err, QG_ERR_SETTING, "step is %g m; need less than the height, %g m",
                       (double)full->step, (double)full->height);
    if (full->flags & ~(uint32_t)(QG_KEEP_SEALED | QG_TWO_SIDED | QG_KEEP_SPANS))
        return QG_FAIL(err, QG_ERR_SETTING, "flags is 0x%x, which has unknown bits", full->flags);
    return QG_OK;
}
