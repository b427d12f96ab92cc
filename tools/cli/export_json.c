/* export_json.c writes the mesh as JSON for other programs, with one polygon or link on each line.
 * A link is given by the tracks along its two sides; any interpolation between them is a valid
 * track too. */
#include "export.h"

#include "print.h"
#include "settings.h"

#include <inttypes.h>

static void print_polygon(FILE *file, const qg_world *world, qg_polygon_id id) {
    qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
    qg_polygon_get_info(world, id, &polygon);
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

static const char *shape_name(qg_track_shape shape) {
    switch (shape) {
    case QG_TRACK_LINE: return "line";
    case QG_TRACK_PARABOLA: return "parabola";
    case QG_TRACK_RISE_CROSS_FALL: return "rise_cross_fall";
    case QG_TRACK_CLIMB: return "climb";
    default: return "unknown";
    }
}

static void print_link(FILE *file, const qg_world *world, qg_link_id id) {
    qg_crossing left = QG_CROSSING_INIT, right = QG_CROSSING_INIT;
    qg_link_crossing(world, id, 0, &left);
    qg_link_crossing(world, id, 1, &right);
    print(file, "{\"kind\": \"%s\", \"shape\": \"%s\", \"id\": %" PRIu32 ", \"left\": ",
          qg_move_name(left.move), shape_name(left.shape), left.user_id);
    print_json_points(file, left.points, left.point_count);
    print(file, ", \"right\": ");
    print_json_points(file, right.points, right.point_count);
    print(file, "}");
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
    count = 0;
    for (qg_link_id id = 0; (id = qg_next_link(nav->world, id)); count++) {
        print(file, "%s\n  ", count ? "," : "");
        print_link(file, nav->world, id);
    }
    print(file, "]}\n");
}
