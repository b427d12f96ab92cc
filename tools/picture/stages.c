/* stages.c: the library reports a bake's early stages as drawing primitives (faces, lines and
 * points). This file turns the faces into triangles for the G-buffers, and strokes the rest. */
#include "stages.h"

#include "stroke.h"

#include <qinggong/explain.h>

void draw_stage_primitives(const picture_subject *subject, uint32_t layers, const box *bounds,
                           qg_painter *paint, void *user) {
    qg_drawing drawing = QG_DRAWING_INIT;
    drawing.layers = layers & subject->layers & PICTURE_EARLY_LAYERS;
    drawing.low = point_of(bounds->low);
    drawing.high = point_of(bounds->high);
    drawing.paint = paint;
    drawing.user = user;
    if (drawing.layers == 0 || box_is_empty(bounds)) return;
    (void)qg_draw_bake(subject->input, subject->settings, NULL, &drawing, subject->failure);
}

typedef struct face_visit {
    const box *bounds;
    triangle_visitor *visit;
    void *user;
} face_visit;

static bool visit_face(void *user, const qg_primitive *face) {
    const face_visit *to = user;
    const material surface = {colour_from(face->colour), .is_cell = true};
    for (uint32_t i = 2; face->filled && i < face->point_count; i++) {
        const qg_vec3 corners[3] = {face->points[0], face->points[i - 1], face->points[i]};
        visit_clipped(corners, surface, to->bounds, to->visit, to->user);
    }
    return true;
}

void visit_stages(const picture_subject *subject, uint32_t layers, const box *bounds,
                  triangle_visitor *visit, void *user) {
    draw_stage_primitives(subject, layers, bounds, visit_face, &(face_visit){bounds, visit, user});
}

/* A line thickens as the square root of the zoom, between two limits. */
#define LINE_ZOOM 30.0 /* points in a metre, at which its size is 1 */
#define SMALLEST_LINE 0.4
#define LARGEST_LINE 1.5

/* Returns a primitive's width in points, at size 1. */
static double width_of(const qg_primitive *line) {
    const double vertex = 6.5, raw_outline = 1.6, outline = 2.6;
    if (line->point_count == 1) return vertex;
    return line->feature == QG_FEATURE_RAW_OUTLINE ? raw_outline : outline;
}

static bool draw_line(void *user, const qg_primitive *line) {
    framebuffer *image = user;
    const double size =
        clamp(sqrt(points_per_metre(image) / LINE_ZOOM), SMALLEST_LINE, LARGEST_LINE);
    const pen style = {.rgb = colour_from(line->colour),
                       .width = width_of(line) * size,
                       .opacity = 1,
                       .hidden_opacity = line->feature == QG_FEATURE_RAW_OUTLINE ? 0 : 0.45};
    stroke_world_segment(image, &style, vector_of(line->points[0]),
                         vector_of(line->points[line->point_count - 1]));
    return true;
}

/* In two passes, so that the simplified outlines lie over all of the raw ones. */
void draw_stage_lines(framebuffer *image, const picture_subject *subject) {
    draw_stage_primitives(subject, QG_DRAW_RAW_OUTLINES, &image->bounds, draw_line, image);
    draw_stage_primitives(subject, QG_DRAW_OUTLINES, &image->bounds, draw_line, image);
}
