/* path.c: a path is a bold line in a dark casing, dashed where something hides it. A leg that uses
 * a link follows the link's track, in the colour of its kind. */
#include "arrows.h"
#include "import/arrays.h"
#include "lettering.h"
#include "overlay.h"

#define PATH_WIDTH 4.0 /* points */
#define CASING_WIDTH 7.0
#define HEAD_LENGTH 13.0
#define MARKER_WIDTH 12.0
#define CELLS_IN_A_STRIDE 3 /* between the points that are drawn of a walk */

/* A walk may graze the mesh's edge; the floor far below that is not its ground. */
static float ground_near(const picture_subject *subject, qg_vec3 feet) {
    qg_spot ground = {0};
    const bool found = qg_ground_at(subject->query, feet, NULL, &ground, NULL) == QG_OK &&
                       ground.polygon &&
                       fabsf(ground.position.y - feet.y) < subject->settings->height;
    return found ? ground.position.y : feet.y;
}

/* A walk is straight only in plan view, so we feel for the ground along it, a cell at a time. */
static void draw_walk(canvas *image, const pen *style, const picture_subject *subject, size_t leg) {
    const vector from = vector_of(subject->path->points[leg]);
    const vector to = vector_of(subject->path->points[leg + 1]);
    const size_t steps =
        (size_t)(hypot(to.x - from.x, to.z - from.z) / subject->settings->cell_size);
    qg_vec3 *points = NULL, feet = subject->path->points[leg];
    arrput(points, feet);
    for (size_t i = 1; i < steps; i++) {
        const vector along = between(from, to, (double)i / (double)steps);
        feet = (qg_vec3){(float)along.x, feet.y, (float)along.z};
        feet.y = ground_near(subject, feet);
        if (i % CELLS_IN_A_STRIDE == 0) arrput(points, feet);
    }
    arrput(points, subject->path->points[leg + 1]);
    draw_world_arrow(image, style, 0, points, arrlenu(points));
    arrfree(points);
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
            draw_walk(image, &style, subject, leg);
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
