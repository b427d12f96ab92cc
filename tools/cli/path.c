/* path.c implements `qinggong path`. A goal that cannot be reached is an answer, not a failure, so
 * the exit status is 0 whatever the path's own status. */
#include "commands.h"
#include "filter.h"
#include "output.h"
#include "report.h"
#include "values.h"
#include "view.h"

typedef struct path_request {
    const char *nav_file, *batch_file, *output;
    trip_ends ends;
    filter_options filter;
    move_lists guard_lacks;
    scene_options scene;
    picture_view view;
    bool json, follow_ground;
} path_request;

#define AT(field) offsetof(path_request, field)
static const flag path_flags[] = {
    {"--batch", "FILE", read_path, AT(batch_file),
     "many trips, X Y Z X Y Z on each line (- is standard input);\n"
     "prints one JSON object for each"},
    {"--json", "", read_switch, AT(json), "print JSON for one trip too, not a table"},
    {"--follow-ground", "", read_switch, AT(follow_ground),
     "add a point wherever the ground bends, and give the true length"},
    {"-o", "FILE.png", read_path, AT(output), "draw the trip and what lies round it"},
    {"--guard", "KIND,...", read_moves, AT(guard_lacks),
     "also draw, thinner, the trip of a guard who lacks these moves"},
    {"--scene", "LEVEL", read_scene_file, AT(scene), "draw the level too; repeatable"},
    {0}};

static int check_output(const path_request *request) {
    if (!request->output && request->guard_lacks.count > 0)
        return fail_usage("--guard needs -o FILE.png");
    if (!request->output)
        return request->scene.files ? fail_usage("--scene needs -o FILE.png") : EXIT_DONE;
    if (request->batch_file) return fail_usage("-o draws one trip, so it cannot go with --batch");
    if (!has_extension(request->output, ".png"))
        return fail_usage("-o %s: path draws only .png files", request->output);
    const int status = output_check_differs(request->output, request->nav_file);
    return status == EXIT_DONE ? scene_check_output(&request->scene, request->output) : status;
}

static int read_request(const command_line *command, char **words, path_request *request) {
    size_t count = 0;
    if (flags_parse(command, words, &count) != EXIT_DONE) return EXIT_BAD_USAGE;
    if (count != (request->batch_file ? 1 : 7))
        return fail_usage("path needs a .qgnav file, then either six numbers or --batch FILE; "
                          "see 'qinggong path --help'");
    request->nav_file = words[0];
    if (!request->batch_file && !parse_trip(words + 1, &request->ends))
        return fail_usage("the start and the goal must be six finite numbers: X Y Z X Y Z");
    return check_output(request);
}

/* The whole file is read first, so a bad line leaves no results half printed. */
static int answer_batch(const navigation *nav, const char *file, const qg_filter *filter) {
    trip_list list = {0};
    import_error error;
    int status = trip_list_read(file, &list, &error) ? EXIT_DONE : fail("%s", error.message);
    if (status == EXIT_DONE && list.count == 0) report("%s holds no trips", file);
    for (size_t i = 0; i < list.count && status == EXIT_DONE && !ferror(stdout); i++) {
        trip_result trip;
        status = trip_search(nav, list.trips[i], filter, &trip);
        if (status != EXIT_DONE) break;
        json_t *row = json_pack("{so*}", "name", *list.names[i] ? json_text(list.names[i]) : NULL);
        print_json(stdout, json_join(row, trip_json(nav, &trip)));
    }
    trip_list_free(&list);
    return status;
}

/* The guard's path needs a query of its own, since a query holds one path at a time. */
static int draw_trip(const navigation *nav, const path_request *request, qg_filter filter,
                     trip_result trip) {
    if (request->guard_lacks.count == 0)
        return view_draw(request->output, &request->view, nav, &request->scene, &trip);
    navigation other = *nav;
    trip_result guard;
    qg_error error;
    if (qg_query_create(nav->world, &other.query, &error) != QG_OK)
        return fail("%s", error.message);
    int status =
        find_link_kinds("--guard", &nav->settings, &request->guard_lacks, &filter.forbidden_moves);
    if (status == EXIT_DONE) status = trip_search(&other, trip.ends, &filter, &guard);
    trip.guard = &guard;
    if (status == EXIT_DONE)
        status = view_draw(request->output, &request->view, nav, &request->scene, &trip);
    qg_query_destroy(other.query);
    return status;
}

static int answer(const navigation *nav, const path_request *request) {
    qg_filter filter = request->filter.given;
    if (request->follow_ground) filter.options |= QG_FOLLOW_GROUND;
    if (request->batch_file) return answer_batch(nav, request->batch_file, &filter);
    trip_result trip;
    int status = trip_search(nav, request->ends, &filter, &trip);
    if (status == EXIT_DONE && request->output) status = draw_trip(nav, request, filter, trip);
    if (status != EXIT_DONE) return status;
    if (request->json)
        print_json(stdout, trip_json(nav, &trip));
    else
        trip_print_table(nav, &trip);
    return EXIT_DONE;
}

int run_path(char **words) {
    path_request request = {
        .filter = filter_defaults(), .scene = SCENE_OPTIONS_INIT, .view = picture_default_view()};
    request.view.frame = PICTURE_FRAME_PATH;
    const flag_group groups[] = {
        {"Trips and results", path_flags, &request},
        {"The character (M is metres; a cost is in metres of plain walking)", filter_flags,
         &request.filter},
        {"The picture", view_flags, &request.view},
        {"The level in the picture, as it was baked", scene_flags, &request.scene},
        {0}};
    const command_line command = {
        .name = "path",
        .usage = "qinggong path NAV X Y Z X Y Z [FLAGS]\n"
                 "       qinggong path NAV --batch FILE [FLAGS]\n\n"
                 "Finds the cheapest path from a start to a goal, and names each leg's move.",
        .example = "qinggong path town.qgnav 0 0 0 12 6.5 -8 --forbid climb_up -o trip.png",
        .groups = groups};
    if (flags_help(&command, words)) return EXIT_DONE;
    navigation nav = {0};
    int status = read_request(&command, words, &request);
    if (status == EXIT_DONE) status = navigation_open(&nav, request.nav_file);
    if (status == EXIT_DONE) status = filter_finish(&request.filter, &nav.settings);
    if (status == EXIT_DONE) status = view_finish(&request.view, &nav.settings);
    if (status == EXIT_DONE) status = answer(&nav, &request);
    navigation_close(&nav);
    scene_options_free(&request.scene);
    return status;
}
