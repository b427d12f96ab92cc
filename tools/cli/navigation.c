/* navigation.c loads a mesh, and creates a world on the mesh and a query on the world. Each needs
 * the one before it, so they are freed in reverse order. */
#include "navigation.h"

#include "report.h"

int navigation_open(navigation *nav, const char *file) {
    *nav = (navigation){.file = file, .settings = QG_SETTINGS_INIT};
    qg_error error;
    qg_status status = qg_mesh_load_file(file, NULL, &nav->mesh, &error);
    if (status == QG_OK) status = qg_mesh_get_settings(nav->mesh, &nav->settings, &error);
    if (status == QG_OK) status = qg_world_create(nav->mesh, &nav->world, &error);
    if (status == QG_OK) status = qg_query_create(nav->world, &nav->query, &error);
    return status == QG_OK ? EXIT_DONE : fail("%s", error.message);
}

void navigation_close(navigation *nav) {
    qg_query_destroy(nav->query);
    qg_world_destroy(nav->world);
    qg_mesh_destroy(nav->mesh);
}
