/* export_json.c: the mesh for other programs, with one polygon or link on each line. A link is
 * given by the tracks along its two sides; every blend of them is a track too. */
#include "export.h"

#include "picture/stretches.h"
#include "print.h"
#include "settings.h"

#include <inttypes.h>

static void print_polygon(FILE *file, const qg_world *world, qg_polygon_id id) {
    qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
    qg_polygon_get(world, id, &polygon);
    print(file, "{\"vertices\": ");
    print_json_points(file, polygon.corners, polygon.corner_count);
    print(file, ", \"surface\": [");
    qg_vec3 corners[3];
    for (uint32_t i = 0; qg_polygon_triangle(world, id, i, corners); i++) {
        if (i > 0) print(file, ", ");
        print_json_points(file, corners, 3);
    }
    print(file, "], \"area\": %" PRIu32 ", \"flags\": %" PRIu32 ", \"user_id\": %" PRIu32,
          polygon.area, polygon.flags, polygon.user_id);
    print(file, ", \"island\": %" PRIu32 ", \"tile\": [%" PRId32 ", %" PRId32 "]}", polygon.island,
          polygon.tile_x, polygon.tile_z);
}

static const char *shape_name(qg_shape shape) {
    switch (shape) {
    case QG_SHAPE_LINE: return "line";
    case QG_SHAPE_PARABOLA: return "parabola";
    case QG_SHAPE_RISE_CROSS_FALL: return "rise_cross_fall";
    case QG_SHAPE_CLIMB: return "climb";
    default: return "unknown";
    }
}

static void print_stretch(FILE *file, const stretch *link) {
    const qg_crossing *left = &link->left, *right = &link->right;
    print(file, "{\"kind\": \"%s\", \"shape\": \"%s\", \"id\": %" PRIu32 ", \"left\": ",
          qg_move_name(left->move), shape_name(left->shape), left->user_id);
    print_json_points(file, left->points, left->point_count);
    print(file, ", \"right\": ");
    print_json_points(file, right->points, right->point_count);
    print(file, "}");
}

static void print_links(FILE *file, const qg_world *world) {
    const char *separator = "";
    for (qg_link_id id = 0; (id = qg_next_link(world, id));) {
        stretch stretches[MOST_STRETCHES];
        const size_t count = link_stretches(world, id, stretches);
        for (size_t i = 0; i < count; i++, separator = ",") {
            print(file, "%s\n  ", separator);
            print_stretch(file, &stretches[i]);
        }
    }
}

void export_json(FILE *file, const navigation *nav) {
    print(file, "{\"settings\": ");
    settings_print_json(file, &nav->settings);
    print(file, ",\n \"polygons\": [");
    size_t count = 0;
    for (qg_polygon_id id = 0; (id = qg_next_polygon(nav->world, id)); count++) {
        print(file, "%s\n  ", count ? "," : "");
        print_polygon(file, nav->world, id);
    }
    print(file, "],\n \"links\": [");
    print_links(file, nav->world);
    print(file, "]}\n");
}
