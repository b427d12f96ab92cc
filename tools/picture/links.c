/* links.c: each link is one arrow along the track at its middle. A wide link also gets a faint
 * sheet between its two sides, and a bar where it takes off. Arrows keep to their right, as traffic
 * does, so a jump and the drop back down do not hide each other. */
#include "arrows.h"
#include "overlay.h"

#define LANE_OFFSET 1.6 /* line widths from the track to the arrow */

bool link_is_shown(const qg_world *world, qg_link_id id, const box *bounds, qg_crossing *crossing) {
    if (!qg_link_crossing(world, id, 0.5f, crossing)) return false;
    for (uint32_t i = 1; i < crossing->point_count; i++) {
        vector a = vector_of(crossing->points[i - 1]), b = vector_of(crossing->points[i]);
        if (box_clip_segment(bounds, &a, &b)) return true;
    }
    return false;
}

static void draw_extent(canvas *image, const qg_world *world, qg_link_id id, double strength) {
    qg_crossing left = QG_CROSSING_INIT, right = QG_CROSSING_INIT;
    qg_link_crossing(world, id, 0, &left);
    qg_link_crossing(world, id, 1, &right);
    const pen sheet = {.paint = move_colour(left.move), .opacity = 0.06 * strength};
    for (uint32_t i = 1; i < left.point_count; i++) {
        const vector a = vector_of(left.points[i - 1]), b = vector_of(left.points[i]);
        const vector c = vector_of(right.points[i]), d = vector_of(right.points[i - 1]);
        fill_world_triangle(image, &sheet, a, b, c);
        fill_world_triangle(image, &sheet, a, c, d);
    }
    const pen bar = {.paint = sheet.paint, .width = 1.2, .opacity = 0.6 * strength};
    stroke_world_segment(image, &bar, vector_of(left.from), vector_of(right.from));
}

static void keep_right(const canvas *image, qg_crossing *crossing, double points) {
    const camera *eye = &image->eye;
    const vector travel = minus(vector_of(crossing->to), vector_of(crossing->from));
    const vector shift =
        times(unit(cross(eye->forward, travel)), points * image->point / eye->scale);
    for (uint32_t i = 0; i < crossing->point_count; i++)
        crossing->points[i] = point_of(plus(vector_of(crossing->points[i]), shift));
}

/* A hand-placed link has no true track and may well run through walls, so it shows behind them. */
static void draw_link_arrow(canvas *image, qg_crossing crossing, double strength) {
    const double size = clamp(sqrt(image->eye.scale / image->point / 16), 0.3, 1.5);
    const bool by_hand = crossing.shape == QG_TRACK_LINE;
    const pen style = {.paint = move_colour(crossing.move),
                       .width = by_hand ? 2.2 : 1.4 * size,
                       .opacity = strength,
                       .hidden_opacity = by_hand ? 0.7 * strength : 0};
    keep_right(image, &crossing, LANE_OFFSET * style.width);
    draw_world_arrow(image, &style, by_hand ? 11 : 7.5 * size, crossing.points,
                     crossing.point_count);
}

void draw_links(canvas *image, const picture_subject *subject, uint32_t hidden_moves) {
    const qg_world *world = subject->world;
    const double strength = subject->path ? 0.85 : 1; /* a path must stand out from them */
    qg_crossing crossing = QG_CROSSING_INIT;
    for (qg_link_id id = 0; (id = qg_next_link(world, id));)
        if (link_is_shown(world, id, &image->bounds, &crossing) &&
            !(hidden_moves & QG_MOVE_BIT(crossing.move)))
            draw_extent(image, world, id, strength);
    for (qg_link_id id = 0; (id = qg_next_link(world, id));)
        if (link_is_shown(world, id, &image->bounds, &crossing) &&
            !(hidden_moves & QG_MOVE_BIT(crossing.move)))
            draw_link_arrow(image, crossing, strength);
}
