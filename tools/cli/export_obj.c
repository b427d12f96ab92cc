/* export_obj.c writes the mesh as OBJ, to lay over the level in a modelling tool. The mesh is one
 * object, with a group for each area type, and each kind of link is an object of polylines. A
 * bake's stages get a group for each feature. */
#include "export.h"

#include "output.h"
#include "print.h"
#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <qinggong/explain.h>
#include <string.h>
#include <sys/stat.h>

/* The first line of a file, by which a later export knows that it may replace the file. */
#define MESH_HEADING "# A Qinggong navigation mesh, in metres with Y up."
#define STAGES_HEADING "# Stages of a Qinggong bake, in metres with Y up."

int export_check_obj(const char *path, bool is_forced) {
    struct stat found;
    if (is_forced || !has_extension(path, ".obj") || stat(path, &found) != 0 ||
        !S_ISREG(found.st_mode) || found.st_size == 0)
        return EXIT_DONE;
    text_file text;
    import_error error;
    const char *line = text_open(&text, path, UINT64_MAX, &error) ? text_next_line(&text) : NULL;
    const bool is_ours =
        line && (strcmp(line, MESH_HEADING) == 0 || strcmp(line, STAGES_HEADING) == 0);
    (void)text_close(&text);
    if (is_ours) return EXIT_DONE;
    return fail_usage("-o %s would overwrite a file that no export wrote, which may be a level; "
                      "choose another name, or give --force",
                      path);
}

typedef struct obj_writer {
    FILE *file;
    size_t vertex_count;
    bool coloured;      /* vertices carry red, green and blue after x, y and z */
    qg_feature feature; /* of the group that is open */
    uint32_t value;     /* that group's area type, or its kind of link */
    uint32_t moves;     /* QG_MOVE_BIT of each kind of link that was seen */
} obj_writer;

static void print_vertex(obj_writer *out, qg_vec3 point, uint32_t rgb) {
    print(out->file, "v ");
    print_coordinates(out->file, point, " ");
    for (int shift = 16; out->coloured && shift >= 0; shift -= 8)
        print(out->file, " %.2f", (rgb >> shift & 255) / 255.0);
    print(out->file, "\n");
    out->vertex_count++;
}

/* A face, a line or a point, through new vertices. */
static bool print_primitive(obj_writer *out, const qg_primitive *p) {
    const size_t first = out->vertex_count + 1;
    for (size_t i = 0; i < p->point_count; i++) print_vertex(out, p->points[i], p->colour);
    const char *unfilled = p->point_count > 1 ? "l" : "p";
    print(out->file, "%s", p->filled ? "f" : unfilled);
    for (size_t i = 0; i < p->point_count; i++) print(out->file, " %zu", first + i);
    print(out->file, "\n");
    return !ferror(out->file);
}

static bool print_polygon(void *user, const qg_primitive *p) {
    obj_writer *out = user;
    if (p->feature != QG_FEATURE_POLYGON) return true;
    if (p->value != out->value) print(out->file, "g area%" PRIu32 "\n", p->value);
    out->value = p->value;
    return print_primitive(out, p);
}

/* Prints the links of one kind, and notes which other kinds there are. */
static bool print_link(void *user, const qg_primitive *p) {
    obj_writer *out = user;
    out->moves |= QG_MOVE_BIT(p->value);
    return p->value != out->value || print_primitive(out, p);
}

/* A write error stops the drawing, and stays in the file for the caller to find. */
static void print_layer(obj_writer *out, const qg_world *world, uint32_t layer, qg_painter *paint) {
    qg_drawing drawing = QG_DRAWING_INIT;
    drawing.layers = layer;
    drawing.paint = paint;
    drawing.user = out;
    (void)qg_draw_world(world, &drawing, NULL);
}

static void print_links(obj_writer *out, const navigation *nav) {
    const qg_world *world = nav->world;
    out->value = QG_MOVE_WALK;
    print_layer(out, world, QG_DRAW_LINKS, print_link);
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++) {
        if (!(out->moves & QG_MOVE_BIT(move))) continue;
        const char *name = qg_mesh_move_name(nav->mesh, move);
        print(out->file, "o %s\ng %s\n", name, name);
        out->value = move;
        print_layer(out, world, QG_DRAW_LINKS, print_link);
    }
}

static void print_level(obj_writer *out, const level *scene) {
    const size_t first = out->vertex_count + 1;
    print(out->file, "o level\ng level\n");
    for (size_t i = 0; i < scene->vertex_count; i++) {
        const float *v = &scene->vertices[3 * i];
        print_vertex(out, (qg_vec3){v[0], v[1], v[2]}, 0);
    }
    for (size_t i = 0; i < scene->triangle_count; i++) {
        const uint32_t *t = &scene->triangles[3 * i];
        print(out->file, "f %zu %zu %zu\n", first + t[0], first + t[1], first + t[2]);
    }
}

void export_obj(FILE *file, const navigation *nav, const level *scene) {
    obj_writer out = {.file = file, .value = QG_AREA_COUNT};
    print(file, MESH_HEADING "\no mesh\n");
    print_layer(&out, nav->world, QG_DRAW_POLYGONS, print_polygon);
    print_links(&out, nav);
    if (scene->triangle_count > 0) print_level(&out, scene);
}

static bool print_feature(void *user, const qg_primitive *p) {
    obj_writer *out = user;
    if (p->feature != out->feature) print(out->file, "g %s\n", qg_feature_name(p->feature));
    out->feature = p->feature;
    (void)print_primitive(out, p);
    return true;
}

void export_obj_stages(FILE *file, const picture_subject *subject, const picture_view *view) {
    obj_writer out = {.file = file, .coloured = true, .feature = UINT32_MAX};
    qg_drawing drawing = QG_DRAWING_INIT;
    drawing.paint = print_feature;
    drawing.user = &out;
    if (view->frame == PICTURE_FRAME_BOX) {
        drawing.low = view->low;
        drawing.high = view->high;
    }
    drawing.high.y = fmaxf(fminf(drawing.high.y, view->cut), drawing.low.y);
    print(file, STAGES_HEADING "\n");
    drawing.layers = subject->layers & PICTURE_EARLY_LAYERS;
    if (drawing.layers)
        (void)qg_draw_bake(subject->input, subject->settings, NULL, &drawing, subject->failure);
    drawing.layers ^= subject->layers;
    if (drawing.layers) (void)qg_draw_world(subject->world, &drawing, subject->failure);
}
