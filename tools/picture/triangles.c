/* triangles.c: each pass of the picture iterates over the triangles again and clips them as it
 * goes, so that a huge level is never copied. */
#include "triangles.h"

void visit_clipped(const qg_vec3 whole[3], material surface, const box *bounds,
                   triangle_visitor *visit, void *user) {
    vector corners[MAX_CLIPPED_CORNERS];
    for (size_t i = 0; i < 3; i++) corners[i] = vector_of(whole[i]);
    const size_t count = box_clip_triangle(bounds, corners);
    for (size_t i = 2; i < count; i++)
        visit(&(triangle){{corners[0], corners[i - 1], corners[i]}, surface}, user);
}

void visit_level(const level *scene, const box *bounds, triangle_visitor *visit, void *user) {
    for (size_t t = 0; t < scene->triangle_count; t++) {
        qg_vec3 corners[3];
        for (size_t i = 0; i < 3; i++) {
            const float *v = &scene->vertices[3 * (size_t)scene->triangles[3 * t + i]];
            corners[i] = (qg_vec3){v[0], v[1], v[2]};
        }
        visit_clipped(corners, (material){.rgb = level_colour}, bounds, visit, user);
    }
}

void visit_mesh(const qg_world *world, const box *bounds, triangle_visitor *visit, void *user) {
    for (qg_polygon_id id = 0; world && (id = qg_next_polygon(world, id));) {
        qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
        qg_polygon_get_info(world, id, &polygon);
        qg_vec3 corners[3];
        for (uint32_t i = 0; qg_polygon_triangle(world, id, i, corners); i++)
            visit_clipped(corners, (material){.rgb = area_colour(polygon.area)}, bounds, visit,
                          user);
    }
}

vector triangle_normal(const triangle *face) {
    const vector *corner = face->corners;
    return normalized(cross(minus(corner[1], corner[0]), minus(corner[2], corner[0])));
}
