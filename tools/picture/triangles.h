/* The triangles of the level and of the mesh, as far as they lie in a box. */
#ifndef QINGGONG_PICTURE_TRIANGLES_H
#define QINGGONG_PICTURE_TRIANGLES_H

#include "box.h"
#include "import/level.h"

#include <qinggong/world.h>

typedef struct triangle {
    vector corners[3];
    uint32_t area; /* the area type, for a triangle of the mesh */
} triangle;

typedef void triangle_visitor(const triangle *face, void *user);

void visit_level(const level *scene, const box *bounds, triangle_visitor *visit, void *user);
void visit_mesh(const qg_world *world, const box *bounds, triangle_visitor *visit, void *user);

/** Of length 1, on the side from which the corners run counter-clockwise. */
vector triangle_normal(const triangle *face);

#endif
