/* page.c writes the viewer's HTML file: a fixed shell, which pack.py makes when the command is
 * built, followed by the payload. page/contents.js reads the payload in the order in which it is
 * written here. */
#include "page.h"

#include "payload.h"

#include <string.h>

extern const unsigned char page_shell[];
extern const size_t page_shell_size;

const char *page_missing(void) {
    return NULL;
}

static void write_numbers(payload *out, const double *numbers, size_t count) {
    payload_count(out, count);
    for (size_t i = 0; i < count; i++) payload_number(out, numbers[i]);
}

static void write_points(payload *out, const qg_vec3 *points, size_t count) {
    payload_count(out, count);
    for (const qg_vec3 *p = points; count > 0; count--, p++)
        write_numbers(out, (double[]){p->x, p->y, p->z}, 3);
}

static void write_field(payload *out, const char *name, const float *values, size_t count) {
    payload_text(out, name);
    payload_count(out, count);
    for (size_t i = 0; i < count; i++) payload_number(out, values[i]);
}

static void write_bits(payload *out, const char *name, uint64_t bits) {
    float set[64];
    size_t count = 0;
    for (uint32_t bit = 0; bit < 64; bit++)
        if (bits >> bit & 1) set[count++] = (float)bit;
    write_field(out, name, set, count);
}

/* Each field of the filter is its name and a list of numbers. An empty name ends them. */
static void write_filter(payload *out, const qg_filter *filter) {
#define WRITE(field) write_field(out, #field, &(float){(float)filter->field}, 1)
    WRITE(jump_height), WRITE(drop_height), WRITE(leap_distance), WRITE(climb_height);
    WRITE(required_flags), WRITE(forbidden_flags), WRITE(options), WRITE(max_cost);
    WRITE(goal_radius), WRITE(snap_reach), WRITE(snap_rise);
    WRITE(stamina), WRITE(stamina_spent), WRITE(stamina_recovery);
#undef WRITE
    write_field(out, "move_drain", filter->move_drain, QG_MOVE_COUNT);
    write_field(out, "move_factor", filter->move_factor, QG_MOVE_COUNT);
    write_field(out, "move_penalty", filter->move_penalty, QG_MOVE_COUNT);
    write_field(out, "area_cost", filter->area_cost, QG_AREA_COUNT);
    write_bits(out, "forbidden_moves", filter->forbidden_moves);
    write_bits(out, "forbidden_areas", filter->forbidden_areas);
    payload_text(out, "");
}

static void write_view(payload *out, const picture_view *view) {
    write_numbers(out, (double[]){view->azimuth, view->elevation, view->cut, view->hidden_moves},
                  4);
    write_points(out, (qg_vec3[]){view->low, view->high}, view->frame == PICTURE_FRAME_BOX ? 2 : 0);
}

/* Each index, and the bits of each coordinate, are written as their difference from the one before,
 * which compresses well. Nothing is rounded, so the page bakes the level that the command read. */
static void write_level(payload *out, const level *scene) {
    payload_count(out, scene->vertex_count);
    int32_t before[3] = {0, 0, 0};
    for (size_t i = 0; i < 3 * scene->vertex_count; i++) {
        int32_t bits = 0;
        memcpy(&bits, &scene->vertices[i], sizeof bits);
        payload_signed(out, (int64_t)bits - before[i % 3]);
        before[i % 3] = bits;
    }
    payload_count(out, scene->triangle_count);
    for (size_t i = 0; i < 3 * scene->triangle_count; i++)
        payload_signed(out, (int64_t)scene->triangles[i] - (i ? scene->triangles[i - 1] : 0));
    payload_count(out, scene->part_count);
    for (size_t i = 0; i < scene->part_count; i++) {
        payload_count(out, scene->parts[i].triangle_count);
        payload_count(out, scene->parts[i].is_two_sided);
        payload_text(out, scene->parts[i].object);
        payload_text(out, scene->parts[i].group);
        payload_text(out, scene->parts[i].material);
    }
}

static bool write_mesh_bytes(void *out, const void *bytes, size_t size) {
    payload_bytes(out, bytes, size);
    return true;
}

const char *page_write(const page_subject *subject, FILE *file) {
    (void)fwrite(page_shell, 1, page_shell_size, file);
    (void)fputs("<script id=\"payload\" type=\"application/octet-stream\">", file);
    payload *out = payload_open(file);
    if (!out) return "out of memory";
    payload_text(out, subject->title);
    write_filter(out, subject->filter);
    payload_count(out, subject->guard_forbids);
    write_view(out, subject->view);
    write_points(out, subject->trip, subject->trip ? 2 : 0);
    write_level(out, subject->scene);
    const picture_view *view = subject->view;
    const qg_status status =
        view->frame == PICTURE_FRAME_BOX
            ? qg_mesh_save_box(subject->mesh, view->low, view->high, write_mesh_bytes, out, NULL)
            : qg_mesh_save(subject->mesh, write_mesh_bytes, out, NULL);
    payload_close(out);
    (void)fputs("</script>\n<i id=\"end\" hidden></i>\n</body>\n</html>\n", file);
    return status == QG_OK ? NULL : "out of memory";
}
