/* export.c implements `qinggong export`. The output's extension picks the format, and each format's
 * writer is in a file of its own. */
#include "export.h"

#include "commands.h"
#include "filter.h"
#include "import/names.h"
#include "output.h"
#include "picture/crop.h"
#include "report.h"
#include "values.h"
#include "view.h"
#include "viewer/page.h"

#include <string.h>

typedef struct export_request {
    const char *nav_file;
    bool has_path, force;
    trip_ends ends;
    filter_options filter;
    view_options picture;
} export_request;

static const char *read_trip(char **values, void *target) {
    export_request *request = target;
    request->has_path = true;
    return parse_trip(values, &request->ends) ? NULL : "six numbers";
}

#define AT(field) offsetof(export_request, field)
static const flag export_flags[] = {{"-o", "FILE", read_path, AT(picture.output),
                                     ".html to explore in a browser, .png for a picture,\n"
                                     ".obj for a modelling tool, .json for programs"},
                                    {"--force", "", read_switch, AT(force), FORCE_HELP},
                                    {"--scene", "LEVEL", read_scene_file, AT(picture.scene),
                                     "put the level in the .html, .png or .obj too; repeatable"},
                                    {"--path", "X Y Z X Y Z", read_trip, 0,
                                     "show the path from a start to a goal in the .html or .png"},
                                    {"--guard", "KIND,...", read_moves, AT(picture.guard_lacks),
                                     "also show the trip of a guard who lacks these moves"},
                                    {0}};

static int check_format(const export_request *request) {
    const char *output = request->picture.output;
    if (has_extension(output, ".html"))
        return page_missing() ? fail("-o %s: %s", output, page_missing()) : EXIT_DONE;
    if (request->picture.guard_lacks.count > 0 && !request->has_path)
        return fail_usage("--guard needs --path, or -o FILE.html");
    if (has_extension(output, ".png")) return EXIT_DONE;
    if (!has_extension(output, ".json") && !has_extension(output, ".obj"))
        return fail_usage("-o %s: export writes only .html, .json, .obj and .png files", output);
    if (request->has_path) return fail_usage("--path is drawn only in a .png or an .html");
    if (request->picture.scene.files && has_extension(output, ".json"))
        return fail_usage("--scene goes only in a .png, an .html or an .obj");
    return EXIT_DONE;
}

static int read_request(const command_line *command, char **words, export_request *request) {
    size_t count = 0;
    if (flags_parse(command, words, &count) != EXIT_DONE) return EXIT_BAD_USAGE;
    if (count != 1) return fail_usage("export needs one .qgnav file; see 'qinggong export --help'");
    request->nav_file = words[0];
    if (!request->picture.output)
        return fail_usage("export needs -o FILE, ending in .html, .json, .obj or .png");
    int status = output_check_differs(request->picture.output, request->nav_file);
    if (status == EXIT_DONE)
        status = scene_check_output(&request->picture.scene, request->picture.output);
    if (status == EXIT_DONE) status = export_check_obj(request->picture.output, request->force);
    return status == EXIT_DONE ? check_format(request) : status;
}

typedef struct export_job {
    const export_request *request;
    const navigation *nav;
} export_job;

static int write_text(FILE *file, const void *user) {
    const export_job *job = user;
    if (has_extension(job->request->picture.output, ".json")) {
        export_json(file, job->nav);
        return EXIT_DONE;
    }
    level scene = {0};
    const int status = scene_read_to_draw(&job->request->picture.scene, &scene);
    if (status == EXIT_DONE) export_obj(file, job->nav, &scene);
    level_free(&scene);
    return status;
}

static int search(const export_request *request, const navigation *nav, trip_result *trip) {
    if (!request->has_path) return EXIT_DONE;
    const qg_filter filter = request->filter.given;
    const int status = trip_search(nav, request->ends, &filter, trip);
    if (status == EXIT_DONE && trip->path.status == QG_PATH_FAILED)
        report("--path: the start or the goal is nowhere near the mesh, so no path is drawn");
    return status;
}

static int write_picture(const export_request *request, const navigation *nav) {
    trip_result trip;
    const int status = search(request, nav, &trip);
    if (status != EXIT_DONE) return status;
    if (!request->has_path) return view_draw(&request->picture, nav, (picture_subject){0});
    return view_draw_trip(&request->picture, nav, &trip, request->filter.given);
}

static int write_html(FILE *file, const void *subject) {
    const char *failure = page_write(subject, file);
    return failure ? fail("%s", failure) : EXIT_DONE;
}

/* The page gets the mesh's name without its folder, since it is made to be sent to others. For the
 * same reason it holds nothing from outside its box. */
static int write_page(const export_request *request, const navigation *nav) {
    const qg_filter filter = request->filter.given;
    const qg_vec3 ends[] = {request->ends.start, request->ends.goal};
    level scene = {0};
    const page_subject subject = {.title = base_name(nav->file),
                                  .mesh = nav->mesh,
                                  .scene = &scene,
                                  .filter = &filter,
                                  .guard_forbids = request->picture.guard_forbids,
                                  .view = &request->picture.view,
                                  .trip = request->has_path ? ends : NULL};
    trip_result trip;
    int status = search(request, nav, &trip);
    if (status == EXIT_DONE) status = scene_read_to_draw(&request->picture.scene, &scene);
    if (status == EXIT_DONE && request->picture.view.frame == PICTURE_FRAME_BOX) {
        const char *fault =
            level_crop(&scene, request->picture.view.low, request->picture.view.high);
        if (fault) status = fail("%s", fault);
    }
    if (status == EXIT_DONE) status = output_write(request->picture.output, write_html, &subject);
    level_free(&scene);
    return status;
}

static int write_export(const export_request *request, const navigation *nav) {
    if (has_extension(request->picture.output, ".png")) return write_picture(request, nav);
    if (has_extension(request->picture.output, ".html")) return write_page(request, nav);
    return output_write(request->picture.output, write_text, &(export_job){request, nav});
}

int run_export(char **words) {
    for (char **word = words; *word; word++)
        if (strncmp(*word, "--stage", strlen("--stage")) == 0) return export_stage(words);
    export_request request = {.filter = filter_defaults(), .picture = VIEW_OPTIONS_INIT};
    const flag_group groups[] = {
        {"What to write", export_flags, &request},
        {"The level, as it was baked", scene_flags, &request.picture.scene},
        {"The picture, and the page's first view (lengths are metres)", view_flags,
         &request.picture.view},
        {"The character of --path and of the page (M is metres; a cost is in metres of plain "
         "walking)",
         filter_flags, &request.filter},
        {0}};
    const command_line command = {
        .name = "export",
        .usage =
            "qinggong export NAV -o FILE [FLAGS]\n\n"
            "Writes a mesh and its links in the format that FILE's extension names.\n"
            "With --stage it draws the stages of a bake: see 'qinggong export --stage --help'.",
        .example = "qinggong export town.qgnav -o town.html --scene town.obj",
        .groups = groups};
    if (flags_help(&command, words)) return EXIT_DONE;
    navigation nav = {0};
    int status = read_request(&command, words, &request);
    if (status == EXIT_DONE)
        status = view_open(&request.picture, &request.filter, request.nav_file, &nav);
    if (status == EXIT_DONE) status = write_export(&request, &nav);
    navigation_close(&nav);
    scene_options_free(&request.picture.scene);
    return status;
}
