/* --surface: area types, flags and rules for the triangles that carry a given name. */
#ifndef QINGGONG_CLI_SURFACES_H
#define QINGGONG_CLI_SURFACES_H

#include "scene.h"

#include <qinggong/bake.h>

enum { MAX_SURFACES = 256 };

/** Start it zeroed. Entry 0 is plain ground, and entries 1 to `given` are the flags in order. */
typedef struct surface_table {
    qg_surface surfaces[MAX_SURFACES];
    const char *names[MAX_SURFACES];
    size_t given;
    size_t optional; /* a level may lack the names of entries 1 to this, and gets only a warning */
} surface_table;

/** Adds "NAME=area:3,flags:1,no-climb" to the surface_table that is its target. */
flag_reader read_surface;

/** A level's surfaces as a bake takes them. Start it zeroed, and free `by_triangle`. */
typedef struct level_surfaces {
    qg_surface surfaces[MAX_SURFACES];
    size_t count;
    uint8_t *by_triangle; /* NULL if all is plain ground */
} level_surfaces;

/** Gives each triangle its surface, from the table and from what its file says. Fails if a name
 *  matches no triangle. */
int surfaces_assign(const surface_table *table, const scene_options *options, const level *scene,
                    level_surfaces *out);

#endif
