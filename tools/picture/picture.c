/* picture.c is the entry point of a small software renderer. It chooses what to show and aims the
 * camera, and then draws in passes, each over the last:
 *
 *     1. the level and the mesh, shaded, with their depth    shading.c
 *     2. the contours of a bake's early stages               stages.c
 *     3. polygon edges, links, trails and the path           overlay.c
 *     4. the legend and the axes                             legend.c
 *
 * Only the first pass writes depth. The later ones test against it, to hide or dash their lines. */
#include "picture.h"

#include "framing.h"
#include "legend.h"
#include "overlay.h"
#include "shading.h"
#include "stages.h"
#include "viewpoint.h"

#define BORDER 24.0        /* points of background round the subject */
#define SINKING_STEPS 0.6  /* steps by which the mesh may lie under the level and still show */
#define LEAST_DOWNWARD 0.5 /* the sine of 30 degrees; a lower camera gets no more depth bias */

picture_view picture_default_view(void) {
    return (picture_view){.width = 1600,
                          .height = 1200,
                          .azimuth = NAN,
                          .elevation = 52,
                          .frame = PICTURE_FRAME_MESH,
                          .cut = INFINITY};
}

static bool aim_camera(framebuffer *image, const picture_subject *subject, const picture_view *view,
                       double legend_height) {
    const double border = BORDER * image->samples_per_point;
    const box target = {{border, border, 0},
                        {image->width - border, image->height - legend_height - border, 0}};
    image->eye = camera_facing(view->azimuth, view->elevation);
    if (!frame_camera(&image->eye, subject, &image->bounds, &target)) return false;
    /* The mesh may lie a little under the level's surface, as on a stair, and must still be drawn.
     * The lower the camera, the more depth that vertical distance becomes. */
    const double max_sinking =
        fmax(SINKING_STEPS * subject->settings->step, 2 * subject->settings->cell_height);
    image->depth_bias =
        max_sinking / fmax(-image->eye.forward.y, LEAST_DOWNWARD) * image->eye.scale;
    return true;
}

static const char *draw(framebuffer *image, const picture_subject *subject, picture_view view) {
    legend key;
    image->bounds = frame_bounds(subject, &view);
    if (isnan(view.azimuth)) view.azimuth = choose_azimuth(subject, &image->bounds, view.elevation);
    /* The legend is laid out first, because the camera gets only the space that it leaves. */
    legend_plan(&key, image, subject, view.hidden_moves);
    if (!aim_camera(image, subject, &view, key.height))
        return "there is nothing to draw in this view";
    shade_surfaces(image, subject, &view);
    draw_stage_lines(image, subject);
    if (subject->layers & QG_DRAW_POLYGONS) draw_polygon_outlines(image, subject);
    if (subject->layers & QG_DRAW_LINKS) draw_links(image, subject, view.hidden_moves);
    draw_trails(image, subject);
    draw_marks(image, subject);
    if (subject->path) draw_path(image, subject);
    legend_draw(&key, image);
    return subject->failure && subject->failure->status != QG_OK ? subject->failure->message : NULL;
}

const char *picture_write_png(const picture_subject *subject, const picture_view *view,
                              FILE *file) {
    framebuffer image = framebuffer_create(view->width, view->height);
    const char *failure = draw(&image, subject, *view);
    if (!failure && !framebuffer_write_png(&image, file)) failure = "out of memory for the PNG";
    framebuffer_free(&image);
    return failure;
}
