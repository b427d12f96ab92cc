/* rival_absent.c: the rival in a build without Recast. It never has a mesh. */
#include "rival.h"

#include <math.h>

bool rival_is_built_in(void) {
    return false;
}

rival_mesh *rival_bake(const qg_input *input, const qg_settings *settings, rival_recipe recipe,
                       rival_report *report) {
    (void)input, (void)settings, (void)recipe, (void)report;
    return NULL;
}

void rival_destroy(rival_mesh *mesh) {
    (void)mesh;
}

double rival_rebake_ms(const qg_input *input, const qg_settings *settings,
                       const qg_rectangle *boxes, size_t count) {
    (void)input, (void)settings, (void)boxes, (void)count;
    return NAN;
}

contender rival_contender(rival_mesh *mesh) {
    (void)mesh;
    return (contender){0};
}

double rival_peak_bytes(const qg_input *input, const qg_settings *settings, rival_recipe recipe) {
    (void)input, (void)settings, (void)recipe;
    return NAN;
}
