/* overlay.c draws what lies over the shaded surfaces as lines: the polygons' edges, the links and
 * the path. All of them are tested against the surfaces' depth. */
#include "overlay.h"

#include "font.h"
#include "import/arrays.h"
#include "stroke.h"

/* Polygon edges. A straight line between two corners would sink under a stair or float over a dip,
 * so an edge is drawn from the sides of the surface triangles that run along it. An edge with no
 * neighbour is drawn bolder. */

#define ON_EDGE 0.02       /* metres in plan view; floats lie 8 mm apart at 100 km */
#define EDGE_FADE_ZOOM 5.0 /* points in a metre, below which edges fade */
#define FAINTEST_EDGE 0.15 /* of an edge's full opacity */

static bool is_on_line(qg_vec3 point, qg_vec3 a, qg_vec3 b) {
    const vector along = minus(vector_of(b), vector_of(a));
    const vector offset = minus(vector_of(point), vector_of(a));
    return fabs(along.x * offset.z - along.z * offset.x) <= ON_EDGE * hypot(along.x, along.z);
}

static bool is_between(qg_vec3 point, qg_vec3 a, qg_vec3 b) {
    const vector to_a = minus(vector_of(a), vector_of(point));
    const vector to_b = minus(vector_of(b), vector_of(point));
    return to_a.x * to_b.x + to_a.z * to_b.z <= 0;
}

/* Draws one side of a surface triangle, if it lies along one of the polygon's edges. */
static void draw_side(framebuffer *image, const qg_polygon_info *polygon, qg_vec3 from,
                      qg_vec3 to) {
    const qg_vec3 middle = {(from.x + to.x) / 2, 0, (from.z + to.z) / 2};
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        const qg_vec3 a = polygon->corners[i],
                      b = polygon->corners[(i + 1) % polygon->corner_count];
        if (!is_on_line(from, a, b) || !is_on_line(to, a, b) || !is_between(middle, a, b)) continue;
        const bool open = polygon->open_edges >> i & 1;
        /* Lines fade when a metre is only a few points, or they would hide the mesh. */
        const double fade = clamp(points_per_metre(image) / EDGE_FADE_ZOOM, FAINTEST_EDGE, 1);
        const pen style = {.rgb = dimmed(area_colour(polygon->area), 0.5),
                           .width = open ? 1.2 : 0.7,
                           .opacity = (open ? 0.9 : 0.35) * fade};
        stroke_world_segment(image, &style, vector_of(from), vector_of(to));
        return;
    }
}

void draw_polygon_outlines(framebuffer *image, const picture_subject *subject) {
    for (qg_polygon_id id = 0; (id = qg_next_polygon(subject->world, id));) {
        qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
        qg_polygon_get_info(subject->world, id, &polygon);
        qg_vec3 corners[3];
        for (uint32_t t = 0; qg_polygon_triangle(subject->world, id, t, corners); t++)
            for (size_t i = 0; i < 3; i++)
                draw_side(image, &polygon, corners[i], corners[(i + 1) % 3]);
    }
}

/* Links. Each link is one arrow along its middle track. A wide link also gets a faint ribbon
 * between its two sides, and a bar along its take-off edge. */

#define LANE_OFFSET 1.6 /* line widths from the track to the arrow */

/* An arrow grows as the square root of the zoom, between two limits. */
#define ARROW_ZOOM 16.0 /* points in a metre, at which its size is 1 */
#define SMALLEST_ARROW 0.3
#define LARGEST_ARROW 1.5
#define ARROW_HEAD 7.5      /* points, at size 1 */
#define HAND_LINK_HEAD 11.0 /* points, at any zoom */

bool link_is_shown(const qg_world *world, qg_link_id id, const box *bounds, qg_crossing *crossing) {
    if (!qg_link_crossing(world, id, 0.5f, crossing)) return false;
    for (uint32_t i = 1; i < crossing->point_count; i++) {
        vector a = vector_of(crossing->points[i - 1]), b = vector_of(crossing->points[i]);
        if (box_clip_segment(bounds, &a, &b)) return true;
    }
    return false;
}

static void draw_link_ribbon(framebuffer *image, const qg_world *world, qg_link_id id,
                             double opacity) {
    qg_crossing left = QG_CROSSING_INIT, right = QG_CROSSING_INIT;
    qg_link_crossing(world, id, 0, &left);
    qg_link_crossing(world, id, 1, &right);
    const pen ribbon = {.rgb = move_colour(left.move), .opacity = 0.06 * opacity};
    for (uint32_t i = 1; i < left.point_count; i++) {
        const vector a = vector_of(left.points[i - 1]), b = vector_of(left.points[i]);
        const vector c = vector_of(right.points[i]), d = vector_of(right.points[i - 1]);
        fill_world_triangle(image, &ribbon, a, b, c);
        fill_world_triangle(image, &ribbon, a, c, d);
    }
    const pen bar = {.rgb = ribbon.rgb, .width = 1.2, .opacity = 0.6 * opacity};
    stroke_world_segment(image, &bar, vector_of(left.from), vector_of(right.from));
}

/* Shifts a track sideways on the screen, to the right of its direction of travel, so that a jump
 * and the drop back down do not hide each other. */
static void offset_to_the_right(const framebuffer *image, qg_crossing *crossing, double points) {
    const camera *eye = &image->eye;
    const vector travel = minus(vector_of(crossing->to), vector_of(crossing->from));
    const vector shift = times(normalized(cross(eye->forward, travel)),
                               points * image->samples_per_point / eye->scale);
    for (uint32_t i = 0; i < crossing->point_count; i++)
        crossing->points[i] = point_of(plus(vector_of(crossing->points[i]), shift));
}

/* A hand-placed link has no true track and may well run through walls, so it shows behind them. */
static void draw_link_arrow(framebuffer *image, qg_crossing crossing, double opacity) {
    const double size =
        clamp(sqrt(points_per_metre(image) / ARROW_ZOOM), SMALLEST_ARROW, LARGEST_ARROW);
    const bool by_hand = crossing.shape == QG_TRACK_LINE;
    const pen style = {.rgb = move_colour(crossing.move),
                       .width = by_hand ? 2.2 : 1.4 * size,
                       .opacity = opacity,
                       .hidden_opacity = by_hand ? 0.7 * opacity : 0};
    offset_to_the_right(image, &crossing, LANE_OFFSET * style.width);
    draw_world_arrow(image, &style, by_hand ? HAND_LINK_HEAD : ARROW_HEAD * size, crossing.points,
                     crossing.point_count);
}

void draw_links(framebuffer *image, const picture_subject *subject, uint32_t hidden_moves) {
    const qg_world *world = subject->world;
    const double opacity = subject->path ? 0.85 : 1; /* a path must stand out from them */
    qg_crossing crossing = QG_CROSSING_INIT;
    /* All ribbons are drawn before any arrow, so that none tints an arrow. */
    for (qg_link_id id = 0; (id = qg_next_link(world, id));)
        if (link_is_shown(world, id, &image->bounds, &crossing) &&
            !(hidden_moves & QG_MOVE_BIT(crossing.move)))
            draw_link_ribbon(image, world, id, opacity);
    for (qg_link_id id = 0; (id = qg_next_link(world, id));)
        if (link_is_shown(world, id, &image->bounds, &crossing) &&
            !(hidden_moves & QG_MOVE_BIT(crossing.move)))
            draw_link_arrow(image, crossing, opacity);
}

/* A crowd's trails. Each has the hue of the direction in which its agent went, so that opposing
 * flows and their lanes can be told apart, and ends in a dot as wide as the body. */

#define THIRD_OF_A_TURN 2.0944 /* radians */
#define SMALLEST_DOT 4.0       /* points */
#define DOT_FILL 0.8           /* of a dot's width; the rest is its dark rim */

/* Red, green and blue each follow a cosine of the direction, a third of a turn apart. */
static colour trail_colour(const picture_trail *trail) {
    const qg_vec3 a = trail->points[0], b = trail->points[trail->count - 1];
    const double angle = atan2((double)(b.z - a.z), (double)(b.x - a.x));
    return (colour){(uint8_t)(130 + 115 * cos(angle)),
                    (uint8_t)(100 + 80 * cos(angle - THIRD_OF_A_TURN)),
                    (uint8_t)(130 + 115 * cos(angle + THIRD_OF_A_TURN))};
}

void draw_trails(framebuffer *image, const picture_subject *subject) {
    const double body = 2 * subject->settings->radius * image->eye.scale / image->samples_per_point;
    for (size_t i = 0; i < subject->trail_count; i++) {
        const picture_trail *trail = &subject->trails[i];
        const pen style = {trail_colour(trail), .width = clamp(body / 8, 0.7, 2), .opacity = 0.7};
        draw_world_arrow(image, &style, 0, trail->points, trail->count);
    }
    for (size_t i = 0; i < subject->trail_count; i++) {
        const picture_trail *trail = &subject->trails[i];
        const vector end = vector_of(trail->points[trail->count - 1]);
        if (!box_contains(&image->bounds, end)) continue;
        /* The dot is brought forward by its radius, or the floor would hide its nearer half. */
        vector dot = to_screen(&image->eye, end);
        dot.z -= body * image->samples_per_point;
        const double width = fmax(body, SMALLEST_DOT);
        stroke_line(image, &(pen){text_colour, .width = width, .opacity = 0.9}, &dot, 1);
        stroke_line(image, &(pen){trail_colour(trail), .width = width * DOT_FILL, .opacity = 1},
                    &dot, 1);
    }
}

/* The path. It is a bold line with a dark outline, and is dashed where a surface hides it. A leg
 * that uses a link follows the link's track, in the colour of its move. */

#define HEAD_LENGTH 13.0 /* points */
#define MARKER_WIDTH 12.0
#define MARKER_RIM 2.0
#define LABEL_RISE 26.0   /* from a marker up to its label */
#define CELLS_PER_POINT 3 /* between the points that are drawn of a walk */

/* The height of the ground under a point of a walk. A walk may graze the mesh's edge, where the
 * ground found can be a floor far below; the height is then left as it was. */
static float ground_near(const picture_subject *subject, qg_vec3 feet) {
    qg_spot ground = {0};
    const bool found = qg_ground_at(subject->query, feet, NULL, &ground, NULL) == QG_OK &&
                       ground.polygon &&
                       fabsf(ground.position.y - feet.y) < subject->settings->height;
    return found ? ground.position.y : feet.y;
}

/* A walk is straight only in plan view, so the ground's height is sampled along it, a cell at a
 * time. */
static void draw_walk(framebuffer *image, const pen *style, const picture_subject *subject,
                      size_t leg) {
    const vector from = vector_of(subject->path->points[leg]);
    const vector to = vector_of(subject->path->points[leg + 1]);
    const size_t steps =
        (size_t)(hypot(to.x - from.x, to.z - from.z) / subject->settings->cell_size);
    qg_vec3 *points = NULL, feet = subject->path->points[leg];
    arrput(points, feet);
    for (size_t i = 1; i < steps; i++) {
        const vector along = lerp(from, to, (double)i / (double)steps);
        feet = (qg_vec3){(float)along.x, feet.y, (float)along.z};
        feet.y = ground_near(subject, feet);
        if (i % CELLS_PER_POINT == 0) arrput(points, feet);
    }
    arrput(points, subject->path->points[leg + 1]);
    draw_world_arrow(image, style, 0, points, arrlenu(points));
    arrfree(points);
}

static void draw_legs(framebuffer *image, const picture_subject *subject, bool casing,
                      double scale) {
    const qg_path *path = subject->path;
    for (size_t leg = 0; leg + 1 < path->point_count; leg++) {
        const pen style = {.rgb = casing ? text_colour : move_colour(path->moves[leg]),
                           .width = scale * (casing ? CASING_WIDTH : PATH_WIDTH),
                           .opacity = 1,
                           .hidden_opacity = casing ? 0.45 : 0.85};
        qg_crossing crossing = QG_CROSSING_INIT;
        if (qg_path_crossing(subject->query, leg, &crossing))
            draw_world_arrow(image, &style, scale * HEAD_LENGTH, crossing.points,
                             crossing.point_count);
        else
            draw_walk(image, &style, subject, leg);
    }
}

static void draw_marker(framebuffer *image, colour rgb, vector screen_point) {
    screen_point.z = IN_FRONT;
    stroke_line(image, &(pen){text_colour, .width = MARKER_WIDTH + 2 * MARKER_RIM, .opacity = 1},
                &screen_point, 1);
    stroke_line(image, &(pen){rgb, .width = MARKER_WIDTH, .opacity = 1}, &screen_point, 1);
}

static void draw_end(framebuffer *image, qg_vec3 point, colour rgb, const char *name) {
    if (!box_contains(&image->bounds, vector_of(point))) return;
    const vector screen_point = to_screen(&image->eye, vector_of(point));
    draw_marker(image, rgb, screen_point);
    draw_label(image, name, screen_point.x, screen_point.y - LABEL_RISE * image->samples_per_point);
}

void draw_path(framebuffer *image, const picture_subject *subject) {
    const qg_path *path = subject->path;
    /* The whole casing is drawn first, so that it never covers the leg before. */
    if (subject->guard_path) {
        picture_subject guard = *subject;
        guard.path = subject->guard_path;
        guard.query = subject->guard_query;
        draw_legs(image, &guard, true, GUARD_SCALE);
        draw_legs(image, &guard, false, GUARD_SCALE);
    }
    draw_legs(image, subject, true, 1);
    draw_legs(image, subject, false, 1);
    const bool complete = path->status == QG_PATH_COMPLETE;
    draw_end(image, path->point_count ? path->points[0] : subject->start, start_colour, "start");
    draw_end(image, complete ? path->points[path->point_count - 1] : subject->goal, goal_colour,
             "goal");
}

/* Marks. They show through whatever is in front of them, since they are what the picture is for. */

#define MARK_HEAD 9.0 /* points: the length of an arrow's head */

static void draw_mark(framebuffer *image, const picture_mark *mark) {
    const pen style = {colour_from(mark->rgb), .width = 2, .opacity = 1, .hidden_opacity = 0.6};
    qg_vec3 *p = mark->points;
    const size_t count = arrlenu(p);
    for (size_t i = 0; mark->shape == MARK_FLOOR && i + 2 < count; i += 3)
        fill_world_triangle(image, &style, vector_of(p[i]), vector_of(p[i + 1]),
                            vector_of(p[i + 2]));
    for (size_t i = 0; mark->shape == MARK_ARROWS && i + 1 < count; i += 2)
        draw_world_arrow(image, &style, MARK_HEAD, &p[i], 2);
    for (size_t i = 0; mark->shape == MARK_DOTS && i < count; i++)
        if (box_contains(&image->bounds, vector_of(p[i])))
            draw_marker(image, style.rgb, to_screen(&image->eye, vector_of(p[i])));
}

void draw_marks(framebuffer *image, const picture_subject *subject) {
    for (size_t i = 0; i < subject->mark_count; i++) draw_mark(image, &subject->marks[i]);
}
