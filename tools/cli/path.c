/* path.c implements `qinggong path`. A goal that cannot be reached is an answer, not a failure, so
 * the exit status is 0 whatever the path's own status. */
#include "commands.h"
#include "filter.h"
#include "report.h"
#include "values.h"
#include "view.h"

typedef struct path_request {
    const char *nav_file, *batch_file;
    trip_ends ends;
    filter_options filter;
    view_options picture;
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
    {"-o", "FILE.png", read_path, AT(picture.output), "draw the trip and what lies round it"},
    {"--guard", "KIND,...", read_moves, AT(picture.guard_lacks),
     "also draw, thinner, the trip of a guard who lacks these moves"},
    {"--scene", "LEVEL", read_scene_file, AT(picture.scene), "draw the level too; repeatable"},
    {0}};

static int read_request(const command_line *command, char **words, path_request *request) {
    size_t count = 0;
    if (flags_parse(command, words, &count) != EXIT_DONE) return EXIT_BAD_USAGE;
    if (count != (request->batch_file ? 1 : 7))
        return fail_usage("path needs a .qgnav file, then either six numbers or --batch FILE; "
                          "see 'qinggong path --help'");
    request->nav_file = words[0];
    if (!request->batch_file && !parse_trip(words + 1, &request->ends))
        return fail_usage("the start and the goal must be six finite numbers: X Y Z X Y Z");
    if (request->batch_file && request->picture.output)
        return fail_usage("-o draws one trip, so it cannot go with --batch");
    return view_check_png(&request->picture, "path", request->nav_file);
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

static int answer(const navigation *nav, const path_request *request) {
    qg_filter filter = request->filter.given;
    if (request->follow_ground) filter.options |= QG_FOLLOW_GROUND;
    if (request->batch_file) return answer_batch(nav, request->batch_file, &filter);
    trip_result trip;
    int status = trip_search(nav, request->ends, &filter, &trip);
    if (status == EXIT_DONE && request->picture.output)
        status = view_draw_trip(&request->picture, nav, &trip, filter);
    if (status != EXIT_DONE) return status;
    if (request->json)
        print_json(stdout, trip_json(nav, &trip));
    else
        trip_print_table(nav, &trip);
    return EXIT_DONE;
}

int run_path(char **words) {
    path_request request = {.filter = filter_defaults(), .picture = VIEW_OPTIONS_INIT};
    request.picture.view.frame = PICTURE_FRAME_PATH;
    const flag_group groups[] = {
        {"Trips and results", path_flags, &request},
        {"The character (M is metres; a cost is in metres of plain walking)", filter_flags,
         &request.filter},
        VIEW_FLAG_GROUPS(&request.picture),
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
    if (status == EXIT_DONE)
        status = view_open(&request.picture, &request.filter, request.nav_file, &nav);
    if (status == EXIT_DONE) status = answer(&nav, &request);
    navigation_close(&nav);
    scene_options_free(&request.picture.scene);
    return status;
}
