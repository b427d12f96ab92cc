/* no_floor.c: explains why a bake found no floor. It adds up the area of the level's triangles
 * by the direction in which they face. The totals reveal the usual mistakes: the wrong up axis,
 * flipped winding and the wrong units. */
#include "baker/pipeline/job.h"

#include "base/error.h"

/* The areas of the level's faces by kind, in square cells, and the size of their bounding box. */
typedef struct face_areas {
    double floors, unwalkable, slopes, ceilings, facing_z, all;
    qg_point size;
} face_areas;

static face_areas measure_faces(const qg_level *level, const qg_bake_config *config) {
    face_areas areas = {0};
    qg_fixed least = {INT32_MAX, INT32_MAX, INT32_MAX}, most = {INT32_MIN, INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < level->input.triangle_count; i++) {
        const qg_face face = qg_level_face(level, (uint32_t)i);
        const qg_normal n = qg_face_normal(&face);
        /* Fixed point has different units across and upward, so rescale the normal. Its length
         * is then proportional to the face's area. */
        const qg_point in_cells = {(double)n.x * config->scale.height_unit,
                                   (double)n.y / QG_SUBCELLS,
                                   (double)n.z * config->scale.height_unit};
        const double area = qg_distance((qg_point){0, 0, 0}, in_cells) / QG_SUBCELLS / 2;
        const bool is_up =
            qg_is_walkable_slope(n, config) &&
            (n.y > 0 || qg_is_two_sided(config, level->surfaces[face.surface].rules));
        if (is_up)
            *(level->surfaces[face.surface].rules & QG_RULE_NOT_WALKABLE ? &areas.unwalkable
                                                                         : &areas.floors) += area;
        if (!is_up && qg_is_walkable_slope(n, config)) areas.ceilings += area;
        if (in_cells.z * in_cells.z > in_cells.x * in_cells.x + in_cells.y * in_cells.y)
            areas.facing_z += area;
        if (!qg_is_walkable_slope(n, config) && in_cells.y > fabs(in_cells.x) + fabs(in_cells.z))
            areas.slopes += area;
        areas.all += area;
        qg_fixed low, high;
        qg_face_box(&face, &low, &high);
        least = (qg_fixed){qg_min(least.x, low.x), qg_min(least.y, low.y), qg_min(least.z, low.z)};
        most = (qg_fixed){qg_max(most.x, high.x), qg_max(most.y, high.y), qg_max(most.z, high.z)};
    }
    areas.size = qg_point_from_fixed(
        config->scale, (qg_fixed){most.x - least.x, most.y - least.y, most.z - least.z});
    return areas;
}

#define NO_FLOOR(...) QG_FAIL(err, QG_ERR_NO_FLOOR, "no floor: " __VA_ARGS__)

static qg_status explain(const qg_level *level, const qg_baker *baker, qg_error *err) {
    if (level->input.triangle_count == 0) return NO_FLOOR("the level has no triangles");
    const qg_settings *s = &baker->settings;
    const face_areas areas = measure_faces(level, &baker->config);
    const qg_vec3 size = qg_point_to_metres(baker->config.scale, areas.size);
    /* Try the most specific causes first. The last message fits any level. */
    if (areas.all == 0)
        return NO_FLOOR(
            "every triangle is degenerate, or too small to measure; are the units metres?");
    if (areas.facing_z > areas.all * 0.6)
        return NO_FLOOR("most faces look along z, so the level may be Z-up; Y must be up");
    if (areas.ceilings > 2 * (areas.floors + areas.unwalkable + areas.slopes))
        return NO_FLOOR("the flat faces point down, so the winding may be flipped; floors run "
                        "counter-clockwise seen from above. Flip them, or bake two-sided");
    if (areas.unwalkable > areas.floors) return NO_FLOOR("the flat faces are marked not walkable");
    if (areas.floors == 0 || areas.slopes > 2 * areas.floors)
        return NO_FLOOR("%s is steeper than the slope, %g degrees",
                        areas.floors == 0 ? "every face" : "most of the ground", (double)s->slope);
    return NO_FLOOR("no level face has room for a body of radius %g m and height %g m%s. The level "
                    "measures %g by %g m and is %g m high; are the units metres?",
                    (double)s->radius, (double)s->height,
                    level->input.volume_count ? " outside the volumes that are not walkable" : "",
                    (double)size.x, (double)size.z, (double)size.y);
}

void qg_explain_no_floor(const qg_level *level, const qg_baker *baker, qg_error *err) {
    if (!level->input.read_triangles && qg_terrain_box_count(&level->terrain) == 0)
        (void)explain(level, baker, err);
}
