/* path.c: a path is a bold line in a dark casing, dashed where something hides it. A leg that uses
 * a link follows the link's track, in the colour of its kind. */
#include "arrows.h"
#include "lettering.h"
#include "overlay.h"

#define PATH_WIDTH 4.0 /* points */
#define CASING_WIDTH 7.0
#define HEAD_LENGTH 13.0
#define MARKER_WIDTH 12.0

/* A walk is straight in plan view, but the ground under it need not be; it gets more slack. */
static void draw_walk(canvas *image, const pen *style, const qg_vec3 ends[2]) {
    const double slack = image->slack;
    image->slack *= 3;
    draw_world_arrow(image, style, 0, ends, 2);
    image->slack = slack;
}

static void draw_legs(canvas *image, const picture_subject *subject, bool casing) {
    const qg_path *path = subject->path;
    for (size_t leg = 0; leg + 1 < path->point_count; leg++) {
        const pen style = {.paint = casing ? text_colour : move_colour(path->moves[leg]),
                           .width = casing ? CASING_WIDTH : PATH_WIDTH,
                           .opacity = 1,
                           .hidden_opacity = casing ? 0.45 : 0.85};
        qg_crossing crossing = QG_CROSSING_INIT;
        if (qg_path_crossing(subject->query, leg, &crossing))
            draw_world_arrow(image, &style, HEAD_LENGTH, crossing.points, crossing.point_count);
        else
            draw_walk(image, &style, &path->points[leg]);
    }
}

static void draw_marker(canvas *image, colour paint, vector spot) {
    spot.z = IN_FRONT;
    stroke_line(image, &(pen){text_colour, MARKER_WIDTH + 4, 1, 0}, &spot, 1);
    stroke_line(image, &(pen){paint, MARKER_WIDTH, 1, 0}, &spot, 1);
}

static void draw_end(canvas *image, qg_vec3 point, colour paint, const char *name) {
    if (!box_holds(&image->bounds, vector_of(point))) return;
    const vector spot = to_screen(&image->eye, vector_of(point));
    draw_marker(image, paint, spot);
    draw_label(image, name, spot.x, spot.y - 26 * image->point);
}

void draw_path(canvas *image, const picture_subject *subject) {
    const qg_path *path = subject->path;
    draw_legs(image, subject, true);
    draw_legs(image, subject, false);
    const bool complete = path->status == QG_PATH_COMPLETE;
    draw_end(image, path->point_count ? path->points[0] : subject->start, start_colour, "start");
    draw_end(image, complete ? path->points[path->point_count - 1] : subject->goal, goal_colour,
             "goal");
}
