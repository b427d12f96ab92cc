/* view.c parses and checks the flags that ask for a picture, and passes them to the renderer in
 * tools/picture. */
#include "view.h"

#include "import/number.h"
#include "output.h"
#include "report.h"
#include "values.h"

#include <math.h>
#include <string.h>

static bool is_a_side(int64_t pixels) {
    return pixels >= PICTURE_MIN_SIDE && pixels <= PICTURE_MAX_SIDE;
}

static const char *read_size(char **values, void *target) {
    picture_view *view = target;
    int64_t width = 0, height = 0;
    const char *end = scan_integer(values[0], &width);
    end = end && (*end == 'x' || *end == 'X') ? scan_integer(end + 1, &height) : NULL;
    if (!end || *end || !is_a_side(width) || !is_a_side(height))
        return "a width and a height from 256 to 4096 pixels, such as 1600x1200";
    view->width = (int)width;
    view->height = (int)height;
    return NULL;
}

static const char *read_elevation(char **values, void *target) {
    float *degrees = target;
    return parse_float(values[0], degrees) && *degrees >= 0 && *degrees <= 90 ? NULL
                                                                              : "0 to 90 degrees";
}

static const char *read_box(char **values, void *target) {
    picture_view *view = target;
    qg_vec3 a, b;
    if (!parse_point(values, &a) || !parse_point(values + 3, &b)) return "six numbers";
    if (a.x == b.x || a.y == b.y || a.z == b.z) return "corners that differ in x, y and z";
    view->frame = PICTURE_FRAME_BOX;
    view->low = (qg_vec3){fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z)};
    view->high = (qg_vec3){fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z)};
    return NULL;
}

static const char *read_around(char **values, void *target) {
    picture_view *view = target;
    qg_vec3 centre;
    float reach = 0;
    if (!parse_point(values, &centre) || !parse_float(values[3], &reach) || reach <= 0)
        return "a point and a distance above 0";
    view->frame = PICTURE_FRAME_BOX;
    view->low = (qg_vec3){centre.x - reach, centre.y - reach, centre.z - reach};
    view->high = (qg_vec3){centre.x + reach, centre.y + reach, centre.z + reach};
    return NULL;
}

static const char *read_hidden(char **values, void *target) {
    picture_view *view = target;
    if (strcmp(values[0], "links") != 0) return read_moves(values, &view->hidden_names);
    view->hidden_moves = UINT32_MAX;
    return NULL;
}

#define AT(field) offsetof(picture_view, field)
const flag view_flags[] = {
    {"--size", "WxH", read_size, 0, "in pixels (default 1600x1200)"},
    {"--azimuth", "DEG", read_number, AT(azimuth),
     "where the eye is: 0 looks from +z, 90 from +x\n"
     "(default: 30, or the side that shows most of a path)"},
    {"--elevation", "DEG", read_elevation, AT(elevation),
     "0 looks level, 90 straight down (default 52)"},
    {"--box", "X Y Z X Y Z", read_box, 0, "show only what is between two corners"},
    {"--around", "X Y Z M", read_around, 0, "show only what is within M metres of a point"},
    {"--cut", "Y", read_number, AT(cut), "cut away all above this height, to look inside"},
    {"--hide", "KIND,...", read_hidden, 0, "draw no links of these kinds; 'links' hides them all"},
    {0}};

int view_finish(picture_view *view, const qg_settings *settings) {
    return find_link_kinds("--hide", settings, &view->hidden_names, &view->hidden_moves);
}

int view_check_png(const view_options *options, const char *command, const char *nav_file) {
    const char *output = options->output;
    if (!output && options->guard_lacks.count > 0) return fail_usage("--guard needs -o FILE.png");
    if (!output) return options->scene.files ? fail_usage("--scene needs -o FILE.png") : EXIT_DONE;
    if (!has_extension(output, ".png"))
        return fail_usage("-o %s: %s draws only .png files", output, command);
    const int status = output_check_differs(output, nav_file);
    return status == EXIT_DONE ? scene_check_output(&options->scene, output) : status;
}

int view_open(view_options *options, filter_options *filter, const char *file, navigation *nav) {
    int status = navigation_open(nav, file);
    if (status == EXIT_DONE) status = filter_finish(filter, &nav->settings);
    if (status == EXIT_DONE) status = view_finish(&options->view, &nav->settings);
    if (status != EXIT_DONE) return status;
    return find_link_kinds("--guard", &nav->settings, &options->guard_lacks,
                           &options->guard_forbids);
}

typedef struct drawing {
    picture_subject subject;
    const picture_view *view;
} drawing;

static int write_drawing(FILE *file, const void *user) {
    const drawing *job = user;
    const char *failure = picture_write_png(&job->subject, job->view, file);
    return failure ? fail("%s", failure) : EXIT_DONE;
}

int view_draw(const view_options *options, const navigation *nav, picture_subject subject) {
    level triangles = {0};
    subject.layers = subject.marks ? QG_DRAW_POLYGONS : PICTURE_MESH_LAYERS;
    subject.world = nav->world;
    subject.settings = &nav->settings;
    subject.scene = &triangles;
    int status = scene_read_to_draw(&options->scene, &triangles);
    if (status == EXIT_DONE)
        status = output_write(options->output, write_drawing, &(drawing){subject, &options->view});
    level_free(&triangles);
    return status;
}

int view_draw_trip(const view_options *options, const navigation *nav, const trip_result *trip,
                   qg_filter filter) {
    picture_subject subject = {.path = &trip->path,
                               .query = nav->query,
                               .start = trip->ends.start,
                               .goal = trip->ends.goal};
    if (!options->guard_forbids) return view_draw(options, nav, subject);

    /* The guard's path needs a query of its own, since a query holds one path at a time. */
    navigation other = *nav;
    trip_result guard;
    qg_error error;
    if (qg_query_create(nav->world, &other.query, &error) != QG_OK)
        return fail("%s", error.message);
    filter.forbidden_moves |= options->guard_forbids;
    subject.guard_path = &guard.path;
    subject.guard_query = other.query;
    int status = trip_search(&other, trip->ends, &filter, &guard);
    if (status == EXIT_DONE) status = view_draw(options, nav, subject);
    qg_query_destroy(other.query);
    return status;
}
