/* export_json.c writes the mesh as JSON for other programs, with one polygon or link on each line.
 * A link is given by the tracks along its two sides; any interpolation between them is a valid
 * track too. */
#include "export.h"

#include "print.h"
#include "settings.h"

static json_t *polygon_json(const qg_world *world, qg_polygon_id id) {
    qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
    qg_polygon_get_info(world, id, &polygon);
    json_t *surface = json_array();
    qg_vec3 corners[3];
    for (uint32_t i = 0; qg_polygon_triangle(world, id, i, corners); i++)
        json_array_append_new(surface, json_points(corners, 3));
    return json_pack("{so so so so so so s[ii]}", "vertices",
                     json_points(polygon.corners, polygon.corner_count), "surface", surface, "area",
                     json_count(polygon.area), "flags", json_count(polygon.flags), "user_id",
                     json_count(polygon.user_id), "island", json_count(polygon.island), "tile",
                     polygon.tile_x, polygon.tile_z);
}

static const char *shape_name(qg_track_shape shape) {
    switch (shape) {
    case QG_TRACK_LINE: return "line";
    case QG_TRACK_PARABOLA: return "parabola";
    case QG_TRACK_RISE_CROSS_FALL: return "rise_cross_fall";
    case QG_TRACK_CLIMB: return "climb";
    case QG_TRACK_GLIDE: return "glide";
    case QG_TRACK_WALL_RUN: return "wall_run";
    default: return "unknown";
    }
}

static json_t *link_json(const navigation *nav, qg_link_id id) {
    const qg_world *world = nav->world;
    qg_crossing left = QG_CROSSING_INIT, right = QG_CROSSING_INIT;
    qg_link_crossing(world, id, 0, &left);
    qg_link_crossing(world, id, 1, &right);
    return json_pack("{ss ss so so so}", "kind", qg_mesh_move_name(nav->mesh, left.move), "shape",
                     shape_name(left.shape), "id", json_count(left.user_id), "left",
                     json_points(left.points, left.point_count), "right",
                     json_points(right.points, right.point_count));
}

/* The two lists are printed an item at a time, so that a large mesh is never in memory as JSON. */
void export_json(FILE *file, const navigation *nav) {
    print_json_between(file, "{\"settings\": ", settings_json(&nav->settings), ",\n");
    if (nav->settings.move_count > 0)
        print_json_between(file, " \"moves\": ", moves_json(&nav->settings), ",\n");
    print(file, " \"polygons\": [");
    size_t count = 0;
    for (qg_polygon_id id = 0; (id = qg_next_polygon(nav->world, id)); count++)
        print_json_between(file, count ? ",\n  " : "\n  ", polygon_json(nav->world, id), "");
    print(file, "],\n \"links\": [");
    count = 0;
    for (qg_link_id id = 0; (id = qg_next_link(nav->world, id)); count++)
        print_json_between(file, count ? ",\n  " : "\n  ", link_json(nav, id), "");
    print(file, "]}\n");
}
