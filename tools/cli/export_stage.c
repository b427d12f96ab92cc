/* export_stage.c implements `qinggong export --stage`. A .qgnav does not hold the stages before its
 * polygons, so this form of the command takes the level and a bake's flags, and runs those stages
 * again. */
#include "export.h"
#include "output.h"
#include "report.h"
#include "settings_file.h"
#include "values.h"
#include "view.h"

#include <string.h>

typedef struct stage_request {
    const char *nav_file; /* or NULL */
    uint32_t layers;
    bool force;
    bake_request bake;
    picture_view view;
} stage_request;

/* Returns a stage's QG_DRAW_ bit, or 0. The names are in the order of those bits. */
static uint32_t layer_named(const char *name, size_t length) {
    static const char *const names[] = {"spans",        "floor",    "distance", "regions",
                                        "raw-outlines", "outlines", "polygons", "links"};
    for (uint32_t bit = 0; bit < sizeof names / sizeof *names; bit++)
        if (strlen(names[bit]) == length && strncmp(names[bit], name, length) == 0)
            return 1U << bit;
    return 0;
}

static const char *read_stages(char **values, void *target) {
    uint32_t *layers = target;
    for (const char *name = values[0];; name++) {
        const size_t length = strcspn(name, ",");
        const uint32_t layer = layer_named(name, length);
        if (!layer)
            return "spans, floor, distance, regions, raw-outlines, outlines, polygons or links";
        *layers |= layer;
        name += length;
        if (!*name) return NULL;
    }
}

#define AT(field) offsetof(stage_request, field)
static const flag stage_flags[] = {
    {"--stage", "STAGE,...", read_stages, AT(layers),
     "spans, floor, distance, regions, raw-outlines, outlines,\n"
     "polygons, links; several are drawn together"},
    {"-o", "FILE", read_path, AT(bake.output), ".png for a picture, .obj for a modelling tool"},
    {"--force", "", read_switch, AT(force), FORCE_HELP},
    {"--scene", "LEVEL", read_scene_file, AT(bake.scene), "the level of NAV; repeatable"},
    {0}};

static int take_operands(stage_request *request, char **words, size_t count) {
    if (count == 1 && has_extension(words[0], ".qgnav")) request->nav_file = words[--count];
    const qg_settings defaults = QG_SETTINGS_INIT;
    request_add_levels(&request->bake, words, count);
    if (request->nav_file && memcmp((const char *)&request->bake.settings, (const char *)&defaults,
                                    sizeof defaults) != 0)
        return fail_usage("%s has its own settings; to try others, name the level in its place",
                          request->nav_file);
    if (!request->bake.scene.files &&
        (!request->nav_file || request->layers & PICTURE_EARLY_LAYERS))
        return fail_usage("--stage needs the level: name it, or give --scene LEVEL beside NAV");
    return EXIT_DONE;
}

static int read_request(const command_line *command, char **words, stage_request *request) {
    size_t count = 0;
    int status = request_parse(command, words, &request->bake, &count);
    if (status != EXIT_DONE) return status;
    const char *output = request->bake.output;
    if (!output || !(has_extension(output, ".png") || has_extension(output, ".obj")))
        return fail_usage("export --stage needs -o FILE, ending in .png or .obj");
    status = request_check_one_body(&request->bake);
    if (status == EXIT_DONE) status = take_operands(request, words, count);
    if (status == EXIT_DONE) status = request_check_output(&request->bake, output);
    if (status == EXIT_DONE) status = output_check_differs(output, request->nav_file);
    return status == EXIT_DONE ? export_check_obj(output, request->force) : status;
}

typedef struct stage_job {
    const stage_request *request;
    const bake_sources *sources;
    picture_subject subject;
} stage_job;

static int write_stages(FILE *file, const void *user) {
    const stage_job *job = user;
    const stage_request *request = job->request;
    const char *failure = NULL;
    if (has_extension(request->bake.output, ".png"))
        failure = picture_write_png(&job->subject, &request->view, file);
    else
        export_obj_stages(file, &job->subject, &request->view);
    if (job->subject.failure->status != QG_OK)
        return fail_to_bake(&request->bake, job->sources, job->subject.failure);
    return failure ? fail("%s", failure) : EXIT_DONE;
}

/* Leaves `nav` without a world if the layers need none, so a level with no floor can be drawn. */
static int find_mesh(const stage_request *request, const bake_sources *sources,
                     const qg_input *input, navigation *nav) {
    if (request->nav_file) return navigation_open(nav, request->nav_file);
    nav->settings = request->bake.settings;
    if (!(request->layers & PICTURE_MESH_LAYERS)) return EXIT_DONE;
    qg_error error;
    qg_status status = qg_bake(input, &nav->settings, NULL, &nav->mesh, &error);
    if (status == QG_OK) status = qg_world_create(nav->mesh, &nav->world, &error);
    return status == QG_OK ? EXIT_DONE : fail_to_bake(&request->bake, sources, &error);
}

static int draw_stages(const stage_request *request, const bake_sources *sources) {
    const qg_input input = request_input(&request->bake, sources);
    navigation nav = {0};
    level shown = {0};
    qg_error failure = {.status = QG_OK};
    int status = find_mesh(request, sources, &input, &nav);
    if (status == EXIT_DONE) status = scene_read_to_draw(&request->bake.scene, &shown);
    const stage_job job = {request,
                           sources,
                           {.layers = request->layers,
                            .world = nav.world,
                            .settings = &nav.settings,
                            .scene = &shown,
                            .input = &input,
                            .failure = &failure}};
    if (status == EXIT_DONE) status = output_write(request->bake.output, write_stages, &job);
    level_free(&shown);
    navigation_close(&nav);
    return status;
}

int export_stage(char **words) {
    stage_request request = {.bake = BAKE_REQUEST_INIT, .view = picture_default_view()};
    const flag_group groups[] = {
        {"What to write", stage_flags, &request},
        {"The picture (lengths are metres; an .obj takes --box, --around and --cut)", view_flags,
         &request.view},
        REQUEST_FLAG_GROUPS(&request.bake),
        {0}};
    const command_line command = {
        .name = "export --stage",
        .usage = "qinggong export LEVEL... --stage STAGE,... -o FILE [FLAGS]\n"
                 "       qinggong export NAV --scene LEVEL --stage STAGE,... -o FILE [FLAGS]\n\n"
                 "Draws stages of a bake with these flags, or with the settings of NAV.",
        .example =
            "qinggong export town.obj --stage floor,outlines --around 12 0 -8 6 -o floor.png",
        .groups = groups};
    if (flags_help(&command, words)) return EXIT_DONE;
    bake_sources sources = {0};
    int status = read_request(&command, words, &request);
    if (status == EXIT_DONE) status = view_finish(&request.view, &request.bake.settings);
    if (status == EXIT_DONE) status = sources_read(&request.bake, &sources);
    if (status == EXIT_DONE) status = draw_stages(&request, &sources);
    sources_free(&sources);
    request_free(&request.bake);
    return status;
}
