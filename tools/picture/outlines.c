/* outlines.c: the polygons' edges. A straight line between two corners would sink under a stair or
 * float over a dip, so an edge is drawn from the sides of the surface triangles that run along it.
 * An edge with no neighbour is drawn bolder. */
#include "overlay.h"
#include "stroke.h"

#define ON_EDGE 0.02 /* metres in plan view; floats lie 8 mm apart at 100 km */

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

static void draw_side(canvas *image, const qg_polygon_info *polygon, qg_vec3 from, qg_vec3 to) {
    const qg_vec3 middle = {(from.x + to.x) / 2, 0, (from.z + to.z) / 2};
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        const qg_vec3 a = polygon->corners[i],
                      b = polygon->corners[(i + 1) % polygon->corner_count];
        if (!is_on_line(from, a, b) || !is_on_line(to, a, b) || !is_between(middle, a, b)) continue;
        const bool open = polygon->open_edges >> i & 1;
        /* Lines fade when a metre is only a few points, or they would hide the mesh. */
        const double fade = clamp(image->eye.scale / image->point / 5, 0.15, 1);
        const pen style = {.paint = dimmed(area_colour(polygon->area), 0.5),
                           .width = open ? 1.2 : 0.7,
                           .opacity = (open ? 0.9 : 0.35) * fade};
        stroke_world_segment(image, &style, vector_of(from), vector_of(to));
        return;
    }
}

void draw_polygon_outlines(canvas *image, const picture_subject *subject) {
    for (qg_polygon_id id = 0; (id = qg_next_polygon(subject->world, id));) {
        qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
        qg_polygon_get_info(subject->world, id, &polygon);
        qg_vec3 corners[3];
        for (uint32_t t = 0; qg_polygon_triangle(subject->world, id, t, corners); t++)
            for (size_t i = 0; i < 3; i++)
                draw_side(image, &polygon, corners[i], corners[(i + 1) % 3]);
    }
}
