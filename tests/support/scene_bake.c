/* scene_bake.c: bakes a scene. It is a separate file so that tests of the runtime link no baker. */
#include "support/scene.h"

#include "support/testing.h"

qg_mesh *qg_scene_bake(const qg_scene *scene, const qg_settings *settings) {
    const qg_input input = qg_scene_input(scene);
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 1;
    options.flags = QG_BAKE_VALIDATE;
    qg_mesh *mesh = NULL;
    qg_error err;
    if (qg_bake(&input, settings, &options, &mesh, &err) != QG_OK) fail_msg("%s", err.message);
    return mesh;
}
