/* page.c writes the viewer's HTML file: a fixed shell, which pack.py makes when the command is
 * built, followed by the payload. page/contents.js reads the payload in the order in which it is
 * written here. */
#include "page.h"

#include "payload.h"
#include "picture/palette.h"
#include "picture/vector.h"

extern const unsigned char page_shell[];
extern const size_t page_shell_size;

#define STEPS_PER_METRE 1024.0 /* to which the level's vertices are rounded */
#define FARTHEST 1e9           /* metres; a vertex beyond this is drawn here */

const char *page_missing(void) {
    return NULL;
}

static void write_colour(payload *out, colour c) {
    payload_count(out, (uint64_t)c.red << 16 | (uint64_t)c.green << 8 | c.blue);
}

static void write_palette(payload *out) {
    payload_count(out, QG_MOVE_COUNT);
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++) {
        payload_text(out, qg_move_name(move) ? qg_move_name(move) : "");
        write_colour(out, move_colour(move));
    }
    payload_count(out, QG_AREA_COUNT);
    for (uint32_t area = 0; area < QG_AREA_COUNT; area++) write_colour(out, area_colour(area));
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

/* The abilities, which the page's sliders take; then the rest, for bridge_set_filter(). */
static void write_filter(payload *out, const qg_filter *f) {
    write_numbers(out,
                  (double[]){f->jump_height, f->drop_height, f->leap_distance, f->climb_height}, 4);
    double numbers[8 + 2 * QG_MOVE_COUNT + 2 * QG_AREA_COUNT] = {
        f->forbidden_moves, f->options,     f->required_flags, f->forbidden_flags,
        f->max_cost,        f->goal_radius, f->snap_reach,     f->snap_rise};
    size_t count = 8;
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++) {
        numbers[count++] = f->move_factor[move];
        numbers[count++] = f->move_penalty[move];
    }
    for (uint32_t area = 0; area < QG_AREA_COUNT; area++) {
        numbers[count++] = f->area_cost[area];
        numbers[count++] = (double)(f->forbidden_areas >> area & 1);
    }
    write_numbers(out, numbers, count);
}

static void write_view(payload *out, const picture_view *view) {
    write_numbers(out, (double[]){view->azimuth, view->elevation, view->cut, view->hidden_moves},
                  4);
    write_points(out, (qg_vec3[]){view->low, view->high}, view->frame == PICTURE_FRAME_BOX ? 2 : 0);
}

/* Coordinates and indices are delta-encoded, each as its difference from the one before, which
 * compresses well. */
static void write_level(payload *out, const level *scene) {
    payload_number(out, STEPS_PER_METRE);
    payload_count(out, scene->vertex_count);
    int64_t before[3] = {0, 0, 0};
    for (size_t i = 0; i < 3 * scene->vertex_count; i++) {
        const int64_t at =
            llround(clamp(scene->vertices[i], -FARTHEST, FARTHEST) * STEPS_PER_METRE);
        payload_signed(out, at - before[i % 3]);
        before[i % 3] = at;
    }
    payload_count(out, scene->triangle_count);
    for (size_t i = 0; i < 3 * scene->triangle_count; i++)
        payload_signed(out, (int64_t)scene->triangles[i] - (i ? scene->triangles[i - 1] : 0));
    payload_count(out, scene->part_count);
    for (size_t i = 0; i < scene->part_count; i++) {
        payload_count(out, scene->parts[i].triangle_count);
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
    write_palette(out);
    write_filter(out, subject->filter);
    write_view(out, subject->view);
    write_points(out, subject->trip, subject->trip ? 2 : 0);
    write_level(out, subject->scene);
    const picture_view *view = subject->view;
    const qg_status status =
        view->frame == PICTURE_FRAME_BOX
            ? qg_mesh_save_box(subject->mesh, view->low, view->high, write_mesh_bytes, out, NULL)
            : qg_mesh_save(subject->mesh, write_mesh_bytes, out, NULL);
    payload_close(out);
    (void)fputs("</script>\n</body>\n</html>\n", file);
    return status == QG_OK ? NULL : "out of memory";
}
