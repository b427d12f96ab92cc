/* no_floor.c: a bake that finds nowhere to stand says why that may be. */
#include "baker/pipeline/job.h"

#include "base/error.h"

/* The level's faces by the way that they look, in square cells, and the box around them. */
typedef struct census {
    double floors, barred, slopes, ceilings, facing_z, all;
    qg_point size;
} census;

static census take_census(const qg_level *level, const qg_bake_config *config) {
    census c = {0};
    qg_fixed least = {INT32_MAX, INT32_MAX, INT32_MAX}, most = {INT32_MIN, INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < level->input.triangle_count; i++) {
        const qg_face face = qg_level_face(level, i);
        const qg_normal n = qg_face_normal(&face);
        const qg_point in_cells = {(double)n.x * config->scale.height_unit,
                                   (double)n.y / QG_SUBCELLS,
                                   (double)n.z * config->scale.height_unit};
        const double area = qg_distance((qg_point){0, 0, 0}, in_cells) / QG_SUBCELLS / 2;
        const bool is_up = qg_is_level(n, config) && (n.y > 0 || config->two_sided);
        if (is_up)
            *(level->surfaces[face.surface].rules & QG_RULE_NOT_WALKABLE ? &c.barred : &c.floors) +=
                area;
        if (!is_up && qg_is_level(n, config)) c.ceilings += area;
        if (in_cells.z * in_cells.z > in_cells.x * in_cells.x + in_cells.y * in_cells.y)
            c.facing_z += area;
        if (!qg_is_level(n, config) && in_cells.y > fabs(in_cells.x) + fabs(in_cells.z))
            c.slopes += area;
        c.all += area;
        qg_fixed low, high;
        qg_face_box(&face, &low, &high);
        least = (qg_fixed){qg_min(least.x, low.x), qg_min(least.y, low.y), qg_min(least.z, low.z)};
        most = (qg_fixed){qg_max(most.x, high.x), qg_max(most.y, high.y), qg_max(most.z, high.z)};
    }
    c.size = qg_point_from_fixed(config->scale,
                                 (qg_fixed){most.x - least.x, most.y - least.y, most.z - least.z});
    return c;
}

#define NO_FLOOR(...) QG_FAIL(err, QG_ERR_NO_FLOOR, "no floor: " __VA_ARGS__)

static qg_status explain(const qg_level *level, const qg_baker *baker, qg_error *err) {
    if (level->input.triangle_count == 0) return NO_FLOOR("the level has no triangles");
    const qg_settings *s = &baker->settings;
    const census c = take_census(level, &baker->config);
    const qg_vec3 size = qg_point_to_metres(baker->config.scale, c.size);
    if (c.all == 0)
        return NO_FLOOR(
            "every triangle is degenerate, or too small to measure; are the units metres?");
    if (c.facing_z > c.all * 0.6)
        return NO_FLOOR("most faces look along z, so the level may be Z-up; Y must be up");
    if (c.ceilings > 2 * (c.floors + c.barred + c.slopes))
        return NO_FLOOR("the level faces point down, so the winding may be flipped; floors run "
                        "counter-clockwise seen from above. Flip them, or bake two-sided");
    if (c.barred > c.floors) return NO_FLOOR("the level faces are marked not walkable");
    if (c.floors == 0 || c.slopes > 2 * c.floors)
        return NO_FLOOR("%s is steeper than the slope, %g degrees",
                        c.floors == 0 ? "every face" : "most of the ground", (double)s->slope);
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
