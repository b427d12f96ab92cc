/* recast_disabled.c: recast_api.h for a build without Recast. No bake gives a mesh, so the tables
 * have Qinggong's columns alone. */
#include "recast_api.h"

#include <math.h>

bool recast_is_built_in(void) {
    return false;
}

detour_mesh *recast_bake(const qg_input *input, const qg_settings *settings, recast_config config,
                         recast_report *report) {
    (void)input, (void)settings, (void)config, (void)report;
    return NULL;
}

void detour_mesh_destroy(detour_mesh *mesh) {
    (void)mesh;
}

double recast_rebake_ms(const qg_input *input, const qg_settings *settings, recast_config config,
                        const qg_rectangle *boxes, size_t count) {
    (void)input, (void)settings, (void)config, (void)boxes, (void)count;
    return NAN;
}

backend detour_backend(const detour_mesh *mesh) {
    (void)mesh;
    return (backend){0};
}

crowd_backend detour_crowd(const detour_mesh *mesh, uint32_t capacity) {
    (void)mesh, (void)capacity;
    return (crowd_backend){0};
}
