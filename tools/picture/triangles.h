/* Iterates over the triangles of a level or a mesh, clipped to a box. */
#ifndef QINGGONG_PICTURE_TRIANGLES_H
#define QINGGONG_PICTURE_TRIANGLES_H

#include "box.h"
#include "import/level.h"
#include "palette.h"

#include <qinggong/world.h>

typedef struct material {
    colour rgb;
    bool is_cell; /* part of a voxel, on which the grid is drawn */
} material;

typedef struct triangle {
    vector corners[3];
    material surface;
} triangle;

typedef void triangle_visitor(const triangle *face, void *user);

void visit_clipped(const qg_vec3 whole[3], material surface, const box *bounds,
                   triangle_visitor *visit, void *user);
void visit_level(const level *scene, const box *bounds, triangle_visitor *visit, void *user);
/** `world` may be NULL. */
void visit_mesh(const qg_world *world, const box *bounds, triangle_visitor *visit, void *user);

/** Of length 1, on the side from which the corners run counter-clockwise. */
vector triangle_normal(const triangle *face);

#endif
