/* level.c: checks the caller's arrays, and snaps their coordinates to fixed point. The stages
 * read only the snapped coordinates, which is why they give the same result on every platform. */
#include "baker/pipeline/level.h"

#include "baker/pipeline/input_frame.h"
#include "base/error.h"

#include <float.h>
#include <string.h>

enum { MAX_ITEMS = 1 << 30, MAX_ANNOTATIONS = 1 << 21 };

static qg_status check_arrays(const qg_input *in, qg_error *err) {
    if (in->volume_size < QG_VOLUME_SIZE_V1 || in->volume_size > sizeof(qg_volume) ||
        in->link_size < QG_HAND_LINK_SIZE_V1 || in->link_size > sizeof(qg_hand_link))
        return QG_FAIL(err, QG_ERR_VERSION, "input: not initialized, or newer than this library");
    const struct {
        const void *items;
        size_t count, limit;
        const char *name;
    } arrays[] = {{in->vertices, in->vertex_count, MAX_ITEMS, "vertices"},
                  {in->triangles, in->triangle_count, MAX_ITEMS, "triangles"},
                  {in->surfaces, in->surface_count, QG_MAX_SURFACES, "surfaces"},
                  {in->volumes, in->volume_count, MAX_ANNOTATIONS, "volumes"},
                  {in->links, in->link_count, MAX_ANNOTATIONS, "links"},
                  {in->seeds, in->seed_count, MAX_ANNOTATIONS, "seeds"},
                  {in->extents, in->extent_count, MAX_ANNOTATIONS, "extents"}};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        if (arrays[i].count > 0 && !arrays[i].items)
            return QG_FAIL(err, QG_ERR_ARGUMENT, "input: %s is NULL, but its count is not 0",
                           arrays[i].name);
        if (arrays[i].count > arrays[i].limit)
            return QG_FAIL(err, QG_ERR_LIMIT, "input: %zu %s; the limit is %zu", arrays[i].count,
                           arrays[i].name, arrays[i].limit);
    }
    if ((in->read_triangles != NULL) == (in->extent_count > 0)) return QG_OK;
    return QG_FAIL(err, QG_ERR_ARGUMENT, "input: read_triangles and extents need each other");
}

/* Returns an array whose entries have the library's `full` size, given one whose entries have the
 * caller's `size`. The fields that the caller lacks are zero. */
static const void *widen(const void *entries, size_t count, size_t size, size_t full,
                         qg_arena *arena) {
    if (size == full) return entries;
    uint64_t *wide = QG_ZEROS(arena, uint64_t, count * full / sizeof *wide + 1);
    for (size_t i = 0; wide && i < count; i++)
        memcpy((char *)wide + i * full, (const char *)entries + i * size, size);
    return wide;
}

static bool is_within_limits(qg_scale scale, qg_point p) {
    return qg_point_in_world(scale, p) && qg_fmax(fabs(p.x), fabs(p.z)) <= QG_FARTHEST_CELL;
}

qg_status qg_level_snap(qg_vec3 v, qg_scale scale, const char *what, size_t item, qg_fixed *out,
                        qg_error *err) {
    const qg_point p = qg_point_from_metres(scale, v);
    if (is_within_limits(scale, p)) {
        *out = qg_point_to_fixed(scale, p);
        return QG_OK;
    }
    /* The point is refused. This test tells a NaN or an infinity from a point that is too far
     * away. */
    if (!(fabs(p.x + p.y + p.z) <= DBL_MAX))
        return QG_FAIL_AT(err, QG_ERR_INPUT, item, "%s %zu is at (%g, %g, %g); need finite numbers",
                          what, item, (double)v.x, (double)v.y, (double)v.z);
    return QG_FAIL_AT(err, QG_ERR_LIMIT, item,
                      "%s %zu is at (%g, %g, %g); with these cells the world reaches %.0f m from "
                      "the origin, and %.0f m up and down",
                      what, item, (double)v.x, (double)v.y, (double)v.z,
                      QG_FARTHEST_CELL * scale.cell,
                      QG_MAX_HEIGHT_UNIT * scale.height_unit * scale.cell);
}

qg_status qg_check_triangles(const qg_input *in, qg_error *err) {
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

static qg_status check_vertices_and_triangles(const qg_input *in, qg_scale scale, qg_error *err) {
    for (size_t i = 0; i < in->vertex_count; i++) {
        const qg_vec3 v = {in->vertices[3 * i], in->vertices[3 * i + 1], in->vertices[3 * i + 2]};
        qg_fixed unused;
        if (!is_within_limits(scale, qg_point_from_metres(scale, v)))
            return qg_level_snap(v, scale, "vertex", i, &unused, err);
    }
    return qg_check_triangles(in, err);
}

static qg_status check_surface(qg_surface surface, const char *what, size_t item, qg_error *err) {
    const char *fault = qg_surface_fault(surface);
    if (!fault) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_INPUT, item, "%s %zu, with area %d and rules 0x%x: %s", what,
                      item, surface.area, surface.rules, fault);
}

static qg_status read_extent(qg_rectangle r, size_t i, qg_scale scale, qg_fixed out[2],
                             qg_error *err) {
    const qg_vec3 corners[2] = {{r.low_x, 0, r.low_z}, {r.high_x, 0, r.high_z}};
    for (int k = 0; k < 2; k++) {
        const qg_status status =
            qg_level_snap(corners[k], scale, "a corner of extent", i, &out[k], err);
        if (status != QG_OK) return status;
    }
    if (r.low_x <= r.high_x && r.low_z <= r.high_z) return QG_OK;
    return QG_FAIL_AT(err, QG_ERR_INPUT, i, "extent %zu: its low corner is past its high one", i);
}

static qg_status read_volume(const qg_volume *volume, size_t i, qg_scale scale, qg_prism *prism,
                             qg_arena *arena, qg_error *err) {
    if (!volume->outline || volume->corner_count < 3 || volume->corner_count > QG_MAX_OUTLINE)
        return QG_FAIL_AT(err, QG_ERR_INPUT, i, "volume %zu: need an outline of 3 to %d corners", i,
                          QG_MAX_OUTLINE);
    if (!(volume->bottom <= volume->top))
        return QG_FAIL_AT(err, QG_ERR_INPUT, i,
                          "volume %zu: its bottom, %g, is not below its top, %g", i,
                          (double)volume->bottom, (double)volume->top);
    qg_fixed *corners = QG_NEW(arena, qg_fixed, volume->corner_count);
    if (!corners) return QG_OUT_OF_MEMORY(err);
    /* The bottom and the top are clamped rather than refused, so that either may be infinite. */
    const double height_unit = scale.height_unit * scale.cell;
    *prism = (qg_prism){.low.y = qg_round(qg_clamp((double)volume->bottom / height_unit,
                                                   -QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT)),
                        .high.y = qg_round(qg_clamp((double)volume->top / height_unit,
                                                    -QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT)),
                        .surface = volume->surface,
                        .user_id = volume->user_id};
    for (size_t k = 0; k < volume->corner_count; k++) {
        const qg_vec3 corner = {volume->outline[2 * k], 0, volume->outline[2 * k + 1]};
        const qg_status status =
            qg_level_snap(corner, scale, "a corner of volume", i, &corners[k], err);
        if (status != QG_OK) return status;
    }
    if (!qg_prism_set_outline(prism, corners, volume->corner_count))
        return QG_FAIL_AT(err, QG_ERR_INPUT, i,
                          "volume %zu: its outline is not convex, or has no area", i);
    return check_surface(volume->surface, "volume", i, err);
}

qg_status qg_input_read(const qg_input *given, qg_input *in, qg_arena *arena, qg_error *err) {
    *in = (qg_input)QG_INPUT_INIT;
    qg_status status = qg_read_struct(in, sizeof *in, QG_INPUT_SIZE_V1, given, "input", err);
    if (status == QG_OK) status = check_arrays(in, err);
    if (status != QG_OK) return status;
    in->volumes = widen(in->volumes, in->volume_count, in->volume_size, sizeof(qg_volume), arena);
    in->links = widen(in->links, in->link_count, in->link_size, sizeof(qg_hand_link), arena);
    in->volume_size = sizeof(qg_volume);
    in->link_size = sizeof(qg_hand_link);
    return arena->failed ? QG_OUT_OF_MEMORY(err) : qg_input_to_mesh_frame(in, arena, err);
}

qg_status qg_level_read(const qg_input *input, const qg_bake_config *config, qg_level *level,
                        qg_arena *arena, qg_error *err) {
    /* A level that lists no surfaces has one, with the default attributes. */
    static const qg_surface plain = {0};
    *level = (qg_level){.scale = config->scale,
                        .snap = config->kernels.snap,
                        .surfaces = &plain,
                        .surface_count = 1};
    const qg_input *in = &level->input;
    qg_status status = qg_input_read(input, &level->input, arena, err);
    if (status != QG_OK) return status;
    if (in->surface_count > 0) {
        level->surfaces = in->surfaces;
        level->surface_count = (uint32_t)in->surface_count;
    }
    level->prisms = QG_NEW(arena, qg_prism, in->volume_count);
    level->extents = QG_NEW(arena, qg_fixed, 2 * in->extent_count);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    status = check_vertices_and_triangles(in, config->scale, err);
    for (size_t i = 0; status == QG_OK && i < in->surface_count; i++)
        status = check_surface(in->surfaces[i], "surface", i, err);
    for (size_t i = 0; status == QG_OK && i < in->volume_count; i++)
        status = read_volume(&in->volumes[i], i, config->scale, &level->prisms[i], arena, err);
    for (size_t i = 0; status == QG_OK && i < in->extent_count; i++)
        status = read_extent(in->extents[i], i, config->scale, &level->extents[2 * i], err);
    if (status != QG_OK) return status;
    return qg_terrain_read(in, level->surface_count, config->scale, &level->terrain, arena, err);
}

void qg_level_faces(const qg_level *level, const uint32_t *triangles, uint32_t count,
                    qg_face *faces) {
    enum { BATCH = 64 }; /* triangles whose corners are copied side by side for the kernel */
    const qg_input *in = &level->input;
    for (size_t done = 0; done < count; done += BATCH, triangles += BATCH, faces += BATCH) {
        const size_t size = count - done < BATCH ? count - done : BATCH;
        float xyz[9 * BATCH];
        qg_fixed corners[3 * BATCH];
        for (size_t i = 0; i < size; i++)
            for (size_t k = 0; k < 3; k++) {
                const size_t vertex = in->triangles[3 * (size_t)triangles[i] + k];
                memcpy(xyz + 9 * i + 3 * k, in->vertices + 3 * vertex, 3 * sizeof *xyz);
            }
        level->snap(xyz, 3 * size, level->scale, corners);
        for (size_t i = 0; i < size; i++) {
            memcpy(faces[i].v, corners + 3 * i, sizeof faces[i].v);
            faces[i].surface = in->triangle_surfaces ? in->triangle_surfaces[triangles[i]] : 0;
        }
    }
}
