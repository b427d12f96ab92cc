/* The triangles of a scene. */
#ifndef QINGGONG_GODOT_GEOMETRY_H
#define QINGGONG_GODOT_GEOMETRY_H

#include "engine.h"

typedef struct geometry_sources {
    bool meshes, collision_shapes;
    uint32_t collision_mask; /* the layers of the static bodies that count */
} geometry_sources;

/** Appends three qg_vec3 to `corners` for each triangle at or under `root`, in global coordinates
 *  and with Godot's clockwise winding. */
void gather_geometry(value root, const geometry_sources *sources, list *corners);

#endif
