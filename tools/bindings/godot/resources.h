/* The resources: QinggongMesh, a baked mesh; and QinggongMoves, a table of QinggongMove. */
#ifndef QINGGONG_GODOT_RESOURCES_H
#define QINGGONG_GODOT_RESOURCES_H

#include "classes.h"

/** Copies a QinggongMoves, or null, into `settings`. False once it has reported to `self`. */
bool moves_to_settings(void *self, value moves, qg_settings *settings);

/** Sets `*resource` to a new QinggongMesh that holds `mesh`. */
qg_status mesh_to_resource(const qg_mesh *mesh, value *resource, qg_error *error);

/** Loads a QinggongMesh. Returns NULL once it has reported to `self`. */
qg_mesh *mesh_from_resource(void *self, value resource);

#endif
