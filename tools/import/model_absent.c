/* model_absent.c: stands in for model.c in a build without Assimp. */
#include "model.h"

bool model_read(const char *path, file_frame frame, level *scene, import_error *error) {
    (void)frame;
    (void)scene;
    return import_fail(error, path,
                       "this qinggong was built without Assimp, so it reads only OBJ, PLY and "
                       "heightmaps. Export the level as OBJ, or install Assimp (libassimp-dev) and "
                       "build with -Dassimp=enabled");
}
