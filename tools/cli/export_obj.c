/* export_obj.c: the mesh for a modelling tool, to lay over the level. The mesh is one object, with
 * a group for each area type; each kind of link is an object of polylines. */
#include "export.h"

#include "print.h"

#include <inttypes.h>

typedef struct obj_writer {
    FILE *file;
    size_t vertex_count;
} obj_writer;

static void print_vertex(obj_writer *out, qg_vec3 point) {
    print(out->file, "v ");
    print_coordinates(out->file, point, " ");
    print(out->file, "\n");
    out->vertex_count++;
}

/* A face or a line, through new vertices. */
static void print_element(obj_writer *out, const char *keyword, const qg_vec3 *points,
                          size_t count) {
    const size_t first = out->vertex_count + 1;
    for (size_t i = 0; i < count; i++) print_vertex(out, points[i]);
    print(out->file, "%s", keyword);
    for (size_t i = 0; i < count; i++) print(out->file, " %zu", first + i);
    print(out->file, "\n");
}

static void print_mesh(obj_writer *out, const qg_world *world) {
    print(out->file, "o mesh\n");
    uint32_t area = QG_AREA_COUNT;
    for (qg_polygon_id id = 0; (id = qg_next_polygon(world, id));) {
        qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
        qg_polygon_get(world, id, &polygon);
        if (polygon.area != area) print(out->file, "g area%" PRIu32 "\n", polygon.area);
        area = polygon.area;
        qg_vec3 corners[3];
        for (uint32_t i = 0; qg_polygon_triangle(world, id, i, corners); i++)
            print_element(out, "f", corners, 3);
    }
}

static bool same_point(qg_vec3 a, qg_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* A wide link is its two sides, joined along its take-off and its landing. */
static void print_link(obj_writer *out, const qg_world *world, qg_link_id id) {
    qg_crossing left = QG_CROSSING_INIT, right = QG_CROSSING_INIT;
    qg_link_get(world, id, 0, &left);
    qg_link_get(world, id, 1, &right);
    print_element(out, "l", left.points, left.point_count);
    if (same_point(left.from, right.from) && same_point(left.to, right.to)) return;
    print_element(out, "l", right.points, right.point_count);
    if (!same_point(left.from, right.from))
        print_element(out, "l", (const qg_vec3[]){left.from, right.from}, 2);
    if (!same_point(left.to, right.to))
        print_element(out, "l", (const qg_vec3[]){left.to, right.to}, 2);
}

static qg_move kind_of(const qg_world *world, qg_link_id id) {
    qg_crossing crossing = QG_CROSSING_INIT;
    qg_link_get(world, id, 0, &crossing);
    return crossing.move;
}

static void print_links(obj_writer *out, const qg_world *world) {
    uint32_t kinds = 0;
    for (qg_link_id id = 0; (id = qg_next_link(world, id));)
        kinds |= QG_MOVE_BIT(kind_of(world, id));
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++) {
        if (!(kinds & QG_MOVE_BIT(move))) continue;
        print(out->file, "o %s\ng %s\n", qg_move_name(move), qg_move_name(move));
        for (qg_link_id id = 0; (id = qg_next_link(world, id));)
            if (kind_of(world, id) == move) print_link(out, world, id);
    }
}

static void print_level(obj_writer *out, const level *scene) {
    const size_t first = out->vertex_count + 1;
    print(out->file, "o level\ng level\n");
    for (size_t i = 0; i < scene->vertex_count; i++) {
        const float *v = &scene->vertices[3 * i];
        print_vertex(out, (qg_vec3){v[0], v[1], v[2]});
    }
    for (size_t i = 0; i < scene->triangle_count; i++) {
        const uint32_t *t = &scene->triangles[3 * i];
        print(out->file, "f %zu %zu %zu\n", first + t[0], first + t[1], first + t[2]);
    }
}

void export_obj(FILE *file, const navigation *nav, const level *scene) {
    obj_writer out = {.file = file};
    print(file, "# A Qinggong navigation mesh, in metres with Y up.\n");
    print_mesh(&out, nav->world);
    print_links(&out, nav->world);
    if (scene->triangle_count > 0) print_level(&out, scene);
}
