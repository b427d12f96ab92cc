#include "sight.h"

#include "import/arrays.h"
#include "picture/picture.h"
#include "picture/scan.h"

enum { SIDE = 1024, SAMPLES = SIDE * SIDE };
#define KNEE 0.4      /* metres above the feet: the point that must show */
#define TOLERANCE 0.3 /* metres that it may lie behind a surface, for the buffer's coarseness */

static void draw(const triangle *face, void *user) {
    sight *view = user;
    vector corners[3];
    for (int k = 0; k < 3; k++) corners[k] = to_screen(&view->eye, face->corners[k]);
    for (scan row = scan_begin(corners, SIDE, SIDE); scan_next_row(&row);)
        for (int x = row.left; x < row.right; x++) {
            float *depth = &view->depths[row.y * SIDE + x];
            *depth = fminf(*depth, (float)scan_depth(&row, x));
        }
}

static camera camera_on(const box *bounds) {
    const box screen = {{0, 0, 0}, {SIDE, SIDE, 0}};
    camera eye = camera_facing(SIGHT_AZIMUTH, picture_default_view().elevation);
    box shown = box_empty();
    for (int k = 0; k < 8; k++) {
        const vector corner = {k & 1 ? bounds->high.x : bounds->low.x,
                               k & 2 ? bounds->high.y : bounds->low.y,
                               k & 4 ? bounds->high.z : bounds->low.z};
        box_add(&shown, to_screen(&eye, corner));
    }
    camera_fit(&eye, &shown, &screen);
    return eye;
}

sight sight_make(const qg_world *world, const level *scene, const box *bounds) {
    sight view = {camera_on(bounds), resize_or_exit(NULL, SAMPLES * sizeof(float))};
    for (int i = 0; i < SAMPLES; i++) view.depths[i] = HUGE_VALF;
    visit_level(scene, bounds, draw, &view);
    visit_mesh(world, bounds, draw, &view);
    return view;
}

void sight_free(sight *view) {
    free(view->depths);
}

bool sight_shows(const sight *view, qg_vec3 feet) {
    const vector p = to_screen(&view->eye, plus(vector_of(feet), (vector){0, KNEE, 0}));
    if (!(p.x >= 0 && p.x < SIDE && p.y >= 0 && p.y < SIDE)) return false;
    return p.z - TOLERANCE * view->eye.scale <= view->depths[(int)p.y * SIDE + (int)p.x];
}
