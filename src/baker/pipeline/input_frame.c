/* input_frame.c: converts each kind of input. A conversion never changes how the level looks, so
 * angles and windings as seen from above stay as they are, and faces are turned over only if the
 * engine's run clockwise. */
#include "baker/pipeline/input_frame.h"

#include "baker/terrain/prism.h"
#include "baker/terrain/sized_array.h"
#include "base/first_sizes.h"
#include "qinggong/terrain.h"

/* Converts a point that is given by its two level coordinates. */
static qg_vec3 level_point(const qg_frame *frame, float a, float b) {
    return qg_to_mesh(frame,
                      frame->flags & QG_FRAME_Z_UP ? (qg_vec3){a, b, 0} : (qg_vec3){a, 0, b});
}

static float metres(const qg_frame *frame, float length) {
    return (float)(length * frame->unit);
}

/* Returns `out`, filled; or the outline as it is, if it is malformed or there is no `out`. */
static const float *convert_outline(const qg_frame *frame, const float *outline, uint32_t count,
                                    float *out) {
    if (!outline || !out || count > QG_MAX_OUTLINE) return outline;
    for (size_t k = 0; k < count; k++) {
        const qg_vec3 corner = level_point(frame, outline[2 * k], outline[2 * k + 1]);
        out[2 * k] = corner.x;
        out[2 * k + 1] = corner.z;
    }
    return out;
}

static float *room_for_outline(uint32_t count, qg_arena *arena) {
    return count <= QG_MAX_OUTLINE ? QG_NEW(arena, float, 2 * (size_t)count) : NULL;
}

void qg_obstacle_to_mesh(const qg_frame *frame, qg_obstacle *obstacle, float *outline) {
    if (!frame || !obstacle) return;
    obstacle->position = qg_to_mesh(frame, obstacle->position);
    obstacle->height = metres(frame, obstacle->height);
    obstacle->radius = metres(frame, obstacle->radius);
    obstacle->size_x = metres(frame, obstacle->size_x);
    obstacle->size_z = metres(frame, obstacle->size_z);
    if (obstacle->shape == QG_OBSTACLE_PRISM)
        obstacle->outline =
            convert_outline(frame, obstacle->outline, obstacle->corner_count, outline);
}

static void convert_triangles(const qg_frame *frame, qg_input *in, qg_arena *arena) {
    float *vertices = QG_NEW(arena, float, 3 * in->vertex_count);
    for (size_t i = 0; vertices && i < 3 * in->vertex_count; i += 3) {
        const float *v = in->vertices + i;
        const qg_vec3 p = qg_to_mesh(frame, (qg_vec3){v[0], v[1], v[2]});
        vertices[i] = p.x, vertices[i + 1] = p.y, vertices[i + 2] = p.z;
    }
    in->vertices = vertices;
    if (!(frame->flags & QG_FRAME_CLOCKWISE)) return;
    uint32_t *triangles = QG_NEW(arena, uint32_t, 3 * in->triangle_count);
    for (size_t i = 0; triangles && i < 3 * in->triangle_count; i += 3) {
        const uint32_t *t = in->triangles + i;
        triangles[i] = t[0], triangles[i + 1] = t[2], triangles[i + 2] = t[1];
    }
    in->triangles = triangles;
}

static void convert_markers(const qg_frame *frame, qg_input *in, qg_arena *arena) {
    qg_volume *volumes = QG_COPY(arena, qg_volume, in->volumes, in->volume_count);
    qg_hand_link *links = QG_COPY(arena, qg_hand_link, in->links, in->link_count);
    qg_vec3 *seeds = QG_NEW(arena, qg_vec3, in->seed_count);
    if (arena->failed) return;
    for (size_t i = 0; i < in->volume_count; i++) {
        qg_volume *v = &volumes[i];
        v->outline = convert_outline(frame, v->outline, v->corner_count,
                                     room_for_outline(v->corner_count, arena));
        v->bottom = metres(frame, v->bottom);
        v->top = metres(frame, v->top);
    }
    for (size_t i = 0; i < in->link_count; i++) {
        qg_points_to_mesh(frame, links[i].from, 2, links[i].from);
        qg_points_to_mesh(frame, links[i].to, 2, links[i].to);
        qg_points_to_mesh(frame, links[i].via, QG_MAX_VIA_POINTS, links[i].via);
    }
    qg_points_to_mesh(frame, in->seeds, in->seed_count, seeds);
    in->volumes = volumes, in->links = links, in->seeds = seeds;
}

static qg_status convert_obstacles(const qg_frame *frame, qg_input *in, qg_arena *arena,
                                   qg_error *err) {
    qg_status status = qg_check_sized_array(in->obstacles, in->obstacle_count, "obstacles", err);
    qg_obstacle *all = status == QG_OK ? QG_NEW(arena, qg_obstacle, in->obstacle_count) : NULL;
    for (size_t i = 0; all && status == QG_OK && i < in->obstacle_count; i++) {
        all[i] = (qg_obstacle)QG_OBSTACLE_INIT;
        status = qg_read_struct(&all[i], sizeof *all, QG_OBSTACLE_SIZE_V1,
                                qg_sized_array_at(in->obstacles, i), "obstacle", err);
        qg_obstacle_to_mesh(frame, &all[i], room_for_outline(all[i].corner_count, arena));
    }
    in->obstacles = all;
    return status;
}

/* Copies a grid with its last row first. */
static const void *reverse_rows(const void *grid, size_t rows, size_t row_bytes, qg_arena *arena) {
    char *copy = grid ? qg_arena_alloc(arena, rows, row_bytes) : NULL;
    for (size_t k = 0; copy && k < rows; k++)
        memcpy(copy + k * row_bytes, (const char *)grid + (rows - 1 - k) * row_bytes, row_bytes);
    return copy;
}

static qg_status convert_heightmap(const qg_frame *frame, size_t item, qg_heightmap *h,
                                   qg_arena *arena, qg_error *err) {
    const bool is_reversed = level_point(frame, 0, 1).z < 0;
    h->origin = qg_to_mesh(frame, h->origin);
    h->spacing_x = metres(frame, h->spacing_x);
    h->spacing_z = metres(frame, h->spacing_z);
    h->height_scale = metres(frame, h->height_scale);
    if (!is_reversed || h->rows < 2 || h->columns < 2) return QG_OK;

    /* The rows now run toward -z, so the last must come first, which swaps the two diagonals. An
     * alternating pattern maps onto itself only if it has an even number of rows of squares. */
    const size_t rows = h->rows, columns = h->columns;
    if (h->fold == QG_FOLD_ALTERNATING && rows % 2 == 0)
        return QG_FAIL_AT(err, QG_ERR_INPUT, item,
                          "heightmap %zu: in this frame, QG_FOLD_ALTERNATING needs an odd number "
                          "of rows",
                          item);
    if (h->fold <= QG_FOLD_OTHER) h->fold = h->fold == QG_FOLD_MAIN ? QG_FOLD_OTHER : QG_FOLD_MAIN;
    h->origin.z = (float)(h->origin.z - (double)(rows - 1) * h->spacing_z);
    h->heights = reverse_rows(h->heights, rows, columns * sizeof(float), arena);
    h->heights16 = reverse_rows(h->heights16, rows, columns * sizeof(uint16_t), arena);
    h->surfaces = reverse_rows(h->surfaces, rows - 1, columns - 1, arena);
    h->holes = reverse_rows(h->holes, rows - 1, columns - 1, arena);
    return QG_OK;
}

static qg_status convert_heightmaps(const qg_frame *frame, qg_input *in, qg_arena *arena,
                                    qg_error *err) {
    qg_status status = qg_check_sized_array(in->heightmaps, in->heightmap_count, "heightmaps", err);
    qg_heightmap *all = status == QG_OK ? QG_NEW(arena, qg_heightmap, in->heightmap_count) : NULL;
    for (size_t i = 0; all && status == QG_OK && i < in->heightmap_count; i++) {
        all[i] = (qg_heightmap)QG_HEIGHTMAP_INIT;
        status = qg_read_struct(&all[i], sizeof *all, QG_HEIGHTMAP_SIZE_V1,
                                qg_sized_array_at(in->heightmaps, i), "heightmap", err);
        if (status == QG_OK) status = convert_heightmap(frame, i, &all[i], arena, err);
    }
    in->heightmaps = all;
    return status;
}

qg_status qg_input_to_mesh_frame(qg_input *input, qg_arena *arena, qg_error *err) {
    const qg_frame *frame = input->frame;
    input->frame = NULL;
    qg_status status = qg_frame_check(frame, err);
    if (status != QG_OK || !frame || (frame->unit == 1 && frame->flags == 0)) return status;
    if (input->voxels_count > 0 || input->read_triangles)
        return QG_FAIL(err, QG_ERR_ARGUMENT,
                       "frame: voxels and read_triangles cannot be converted; give the whole level "
                       "in the mesh's frame, with qg_points_to_mesh()");
    convert_triangles(frame, input, arena);
    convert_markers(frame, input, arena);
    status = convert_obstacles(frame, input, arena, err);
    if (status == QG_OK) status = convert_heightmaps(frame, input, arena, err);
    return status == QG_OK && arena->failed ? QG_OUT_OF_MEMORY(err) : status;
}
