/* level.c: checking the caller's input, and snapping it. Nothing after this reads a float. */
#include "bake/level.h"

#include "base/error.h"

enum {
    MOST_SURFACES = 256,
    MOST_OUTLINE = 64,
    MOST_ITEMS = 1 << 30,
    ALL_RULES = 2 * QG_KEEP_AREA - 1
};

static qg_status check_array(const void *items, size_t count, size_t most, const char *name,
                             qg_error *err) {
    if (count > 0 && !items)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "input: %s is NULL, but its count is not 0", name);
    if (count > most)
        return QG_FAIL(err, QG_ERR_LIMIT, "input: %zu %s; the limit is %zu", count, name, most);
    return QG_OK;
}

static qg_status check_arrays(const qg_input *in, qg_error *err) {
    if (in->volume_size != sizeof(qg_volume) || in->link_size != sizeof(qg_hand_link))
        return QG_FAIL(err, QG_ERR_VERSION, "input: not initialized, or newer than this library");
    qg_status status = check_array(in->vertices, in->vertex_count, MOST_ITEMS, "vertices", err);
    if (status == QG_OK)
        status = check_array(in->triangles, in->triangle_count, MOST_ITEMS, "triangles", err);
    if (status == QG_OK)
        status = check_array(in->surfaces, in->surface_count, MOST_SURFACES, "surfaces", err);
    if (status == QG_OK)
        status = check_array(in->volumes, in->volume_count, MOST_ITEMS, "volumes", err);
    if (status == QG_OK) status = check_array(in->links, in->link_count, MOST_ITEMS, "links", err);
    if (status == QG_OK) status = check_array(in->seeds, in->seed_count, MOST_ITEMS, "seeds", err);
    return status;
}

static qg_status snap(qg_vec3 v, qg_scale scale, const char *what, size_t item, qg_fixed *out,
                      qg_error *err) {
    const qg_point p = qg_point_from_metres(scale, v);
    if (qg_point_in_world(scale, p) && qg_most(fabs(p.x), fabs(p.z)) <= QG_FARTHEST_CELL) {
        *out = qg_point_to_fixed(scale, p);
        return QG_OK;
    }
    if (!isfinite(p.x + p.y + p.z))
        return QG_FAIL_AT(err, QG_ERR_INPUT, item, "%s %zu is at (%g, %g, %g); need finite numbers",
                          what, item, (double)v.x, (double)v.y, (double)v.z);
    return QG_FAIL_AT(err, QG_ERR_LIMIT, item,
                      "%s %zu is at (%g, %g, %g); with these cells the world reaches %.0f m from "
                      "the origin, and %.0f m up and down",
                      what, item, (double)v.x, (double)v.y, (double)v.z,
                      QG_FARTHEST_CELL * scale.cell, QG_MAX_TICK * scale.tick * scale.cell);
}

static qg_status read_triangles(qg_level *level, qg_scale scale, qg_error *err) {
    const qg_input *in = &level->input;
    for (size_t i = 0; i < in->vertex_count; i++) {
        const float *v = in->vertices + 3 * i;
        const qg_status status =
            snap((qg_vec3){v[0], v[1], v[2]}, scale, "vertex", i, &level->vertices[i], err);
        if (status != QG_OK) return status;
    }
    for (size_t i = 0; i < 3 * in->triangle_count; i++)
        if (in->triangles[i] >= in->vertex_count)
            return QG_FAIL_AT(err, QG_ERR_INPUT, i / 3,
                              "triangle %zu names vertex %u; there are %zu", i / 3,
                              in->triangles[i], in->vertex_count);
    for (size_t i = 0; in->triangle_surfaces && i < in->triangle_count; i++)
        if (in->triangle_surfaces[i] >= in->surface_count)
            return QG_FAIL_AT(err, QG_ERR_INPUT, i, "triangle %zu names surface %d; there are %zu",
                              i, in->triangle_surfaces[i], in->surface_count);
    return QG_OK;
}

static qg_status check_surface(qg_surface surface, const char *what, size_t item, qg_error *err) {
    if (surface.area >= QG_AREA_COUNT)
        return QG_FAIL_AT(err, QG_ERR_INPUT, item, "%s %zu: area is %d; need 0 to %d", what, item,
                          surface.area, QG_AREA_COUNT - 1);
    if (surface.rules & ~ALL_RULES)
        return QG_FAIL_AT(err, QG_ERR_INPUT, item, "%s %zu: rules has unknown bits", what, item);
    return QG_OK;
}

/* Turns an outline counter-clockwise. False if it has no area, or if a corner is outside an edge by
 * more than snapping can explain. */
static bool make_convex(qg_fixed *corners, uint32_t count) {
    double area2 = 0;
    for (uint32_t k = 2; k < count; k++)
        area2 += (double)qg_fixed_turn(corners[0], corners[k - 1], corners[k]);
    for (uint32_t k = 0; area2 < 0 && k < count / 2; k++) {
        const qg_fixed held = corners[k];
        corners[k] = corners[count - 1 - k];
        corners[count - 1 - k] = held;
    }
    for (uint32_t k = 0, before = count - 1; k < count; before = k++) {
        const qg_fixed a = corners[before], b = corners[k];
        const int64_t slack = 2 * ((int64_t)qg_abs(b.x - a.x) + qg_abs(b.z - a.z));
        for (uint32_t other = 0; other < count; other++)
            if (qg_fixed_turn(a, b, corners[other]) < -slack) return false;
    }
    return area2 != 0;
}

static qg_status read_volume(const qg_volume *volume, size_t i, qg_scale scale, qg_prism *prism,
                             qg_arena *arena, qg_error *err) {
    if (!volume->outline || volume->corner_count < 3 || volume->corner_count > MOST_OUTLINE)
        return QG_FAIL_AT(err, QG_ERR_INPUT, i, "volume %zu: need an outline of 3 to %d corners", i,
                          MOST_OUTLINE);
    if (!(volume->bottom <= volume->top))
        return QG_FAIL_AT(err, QG_ERR_INPUT, i,
                          "volume %zu: its bottom, %g, is not below its top, %g", i,
                          (double)volume->bottom, (double)volume->top);
    qg_fixed *corners = QG_NEW(arena, qg_fixed, volume->corner_count);
    if (!corners) return QG_OUT_OF_MEMORY(err);
    const double tick = scale.tick * scale.cell;
    *prism = (qg_prism){
        corners,
        volume->corner_count,
        {INT32_MAX, qg_round(qg_clamp((double)volume->bottom / tick, -QG_SKY, QG_SKY)), INT32_MAX},
        {INT32_MIN, qg_round(qg_clamp((double)volume->top / tick, -QG_SKY, QG_SKY)), INT32_MIN},
        volume->surface,
        volume->user_id};
    for (size_t k = 0; k < volume->corner_count; k++) {
        const qg_vec3 corner = {volume->outline[2 * k], 0, volume->outline[2 * k + 1]};
        const qg_status status = snap(corner, scale, "a corner of volume", i, &corners[k], err);
        if (status != QG_OK) return status;
        prism->low = (qg_fixed){qg_min(prism->low.x, corners[k].x), prism->low.y,
                                qg_min(prism->low.z, corners[k].z)};
        prism->high = (qg_fixed){qg_max(prism->high.x, corners[k].x), prism->high.y,
                                 qg_max(prism->high.z, corners[k].z)};
    }
    if (!make_convex(corners, volume->corner_count))
        return QG_FAIL_AT(err, QG_ERR_INPUT, i,
                          "volume %zu: its outline is not convex, or has no area", i);
    return check_surface(volume->surface, "volume", i, err);
}

qg_status qg_level_read(const qg_input *input, const qg_measures *m, qg_level *level,
                        qg_arena *arena, qg_error *err) {
    static const qg_surface plain = {0};
    *level = (qg_level){.input = QG_INPUT_INIT, .surfaces = &plain, .surface_count = 1};
    const qg_input *in = &level->input;
    qg_status status = qg_read_struct(&level->input, sizeof *in, sizeof *in, input, "input", err);
    if (status == QG_OK) status = check_arrays(in, err);
    if (status != QG_OK) return status;
    if (in->triangle_surfaces && in->surface_count > 0) {
        level->surfaces = in->surfaces;
        level->surface_count = (uint32_t)in->surface_count;
    }
    level->vertices = QG_NEW(arena, qg_fixed, in->vertex_count);
    level->prisms = QG_NEW(arena, qg_prism, in->volume_count);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    status = read_triangles(level, m->scale, err);
    for (size_t i = 0; status == QG_OK && i < in->surface_count; i++)
        status = check_surface(in->surfaces[i], "surface", i, err);
    for (size_t i = 0; status == QG_OK && i < in->volume_count; i++)
        status = read_volume(&in->volumes[i], i, m->scale, &level->prisms[i], arena, err);
    return status;
}
