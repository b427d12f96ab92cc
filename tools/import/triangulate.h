/* Cuts a polygonal face, convex or concave, into triangles. */
#ifndef QINGGONG_IMPORT_TRIANGULATE_H
#define QINGGONG_IMPORT_TRIANGULATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Writes `count` - 2 triangles that cover the face and keep its winding. `corners` holds `count`
 *  (at least 3) indices into the x, y, z triples of `vertices`. False if the face is so tangled
 *  that the work would be out of proportion to its corners. */
bool triangulate_face(const float *vertices, const uint32_t *corners, size_t count,
                      uint32_t *triangles);

#endif
