/* diff.c implements `qinggong diff`, for two files or for the maps of the same names in two
 * folders. A difference is an answer, so it fails the command only if it is over --max-loss. */
#include "diff.h"

#include "commands.h"
#include "filter.h"
#include "import/arrays.h"
#include "map_folder.h"
#include "output.h"
#include "print.h"
#include "report.h"
#include "values.h"
#include "view.h"

#include <unistd.h>

typedef struct diff_request {
    const char *before, *after;
    start_option from;
    float least_area, max_loss; /* square metres; max_loss is negative if it was not given */
    bool json;
    filter_options filter;
    view_options picture;
    FILE *page; /* gathers the HTML, if that was asked for */
} diff_request;

#define AT(field) offsetof(diff_request, field)
static const flag diff_flags[] = {
    {"--from", "X Y Z", read_start, AT(from),
     "the spawn (default: a point on the old mesh's largest island)"},
    {"--max-loss", "M2", read_amount, AT(max_loss),
     "fail if more square metres than this can no longer be reached"},
    {"--min-area", "M2", read_amount, AT(least_area),
     "list no smaller patch; the totals still count it"},
    {"--json", "", read_switch, AT(json), "print one JSON object for each map"},
    {"-o", "FILE", read_path, AT(picture.output),
     "draw the changes in a .png, or write an .html page"},
    {"--scene", "LEVEL", read_scene_file, AT(picture.scene),
     "draw the new level in the .png; repeatable"},
    {0}};

static int read_request(const command_line *command, char **words, diff_request *request) {
    size_t count = 0;
    if (flags_parse(command, words, &count) != EXIT_DONE) return EXIT_BAD_USAGE;
    if (count != 2 || is_folder(words[0]) != is_folder(words[1]))
        return fail_usage("diff needs two .qgnav files or two folders; see 'qinggong diff --help'");
    request->before = words[0];
    request->after = words[1];
    const char *output = request->picture.output;
    const bool is_png = output && has_extension(output, ".png");
    if (request->picture.scene.files && !is_png) return fail_usage("--scene needs -o FILE.png");
    if (!output) return EXIT_DONE;
    if (!is_png && !has_extension(output, ".html"))
        return fail_usage("-o %s: diff writes only .png and .html files", output);
    if (is_png && is_folder(request->before))
        return fail_usage("-o %s: a .png shows one map; for folders, write an .html", output);
    const int status = scene_check_output(&request->picture.scene, output);
    return status == EXIT_DONE ? output_check_writable(output) : status;
}

static int open_side(const diff_request *request, const char *file, diff_side *side) {
    filter_options options = request->filter;
    int status =
        request->picture.output ? output_check_differs(request->picture.output, file) : EXIT_DONE;
    if (status == EXIT_DONE) status = navigation_open(&side->nav, file);
    if (status == EXIT_DONE) status = filter_finish(&options, &side->nav.settings);
    side->filter = options.given;
    return status;
}

static int draw_diff(const diff_request *request, const mesh_diff *diff) {
    picture_mark *marks = diff_marks(diff);
    const int status = view_draw(&request->picture, &diff->after.nav,
                                 (picture_subject){.marks = marks, .mark_count = arrlenu(marks)});
    diff_marks_free(marks);
    return status;
}

/* How a run went. Of two outcomes, the higher exit status stands. */
typedef struct diff_outcome {
    int status;
    size_t reported; /* maps */
} diff_outcome;

static void record(diff_outcome *outcome, int status) {
    if (status > outcome->status) outcome->status = status;
}

static void diff_files(const diff_request *request, const char *before, const char *after,
                       diff_outcome *outcome) {
    mesh_diff diff = {0};
    int status = open_side(request, before, &diff.before);
    if (status == EXIT_DONE) status = open_side(request, after, &diff.after);
    if (status == EXIT_DONE) status = diff_compare(&diff, request->from, request->least_area);
    if (status == EXIT_DONE) {
        outcome->reported++;
        if (request->json)
            print_json(stdout, diff_json(&diff));
        else
            diff_print_words(stdout, &diff);
        if (request->page)
            diff_page_section(request->page, &diff);
        else if (request->picture.output)
            status = draw_diff(request, &diff);
        if (request->max_loss >= 0 && diff.before.reachable.area > request->max_loss)
            status = fail("%s: %.2f m2 can no longer be reached, which is over --max-loss", after,
                          diff.before.reachable.area);
    } else if (request->page) {
        diff_page_note(request->page, "A map could not be compared; see the command's messages.");
    }
    record(outcome, status);
    diff_free(&diff);
}

/* Reports a map that only one of the folders has. */
static void report_lone_map(const diff_request *request, const char *file, bool is_old,
                            diff_outcome *outcome) {
    const char *result = is_old ? "removed" : "added";
    text_buffer words;
    print_escaped(buffer_open(&words), "%s: the map was %s", base_name(file), result);
    buffer_close(&words);
    if (request->json)
        print_json(stdout,
                   json_pack("{so ss}", is_old ? "old" : "new", json_text(file), "result", result));
    else
        printf("%s\n", words.text);
    if (request->page) diff_page_note(request->page, words.text);
    free(words.text);
    outcome->reported++;
    if (is_old && request->max_loss >= 0)
        record(outcome, fail("%s: the whole map is lost, which is over --max-loss", file));
}

static void diff_folders(const diff_request *request, diff_outcome *outcome) {
    char **names = NULL;
    int status = map_names_add(request->before, &names);
    if (status == EXIT_DONE) status = map_names_add(request->after, &names);
    record(outcome, status);
    for (size_t i = 0; status == EXIT_DONE && i < arrlenu(names); i++) {
        char *before = path_in(request->before, names[i]);
        char *after = path_in(request->after, names[i]);
        if (access(after, F_OK) != 0)
            report_lone_map(request, before, true, outcome);
        else if (access(before, F_OK) != 0)
            report_lone_map(request, after, false, outcome);
        else
            diff_files(request, before, after, outcome);
        free(before);
        free(after);
    }
    map_names_free(names);
}

static int write_page(FILE *file, const void *sections) {
    diff_page_head(file);
    (void)fputs(sections, file);
    return EXIT_DONE;
}

static int diff_all(diff_request *request) {
    diff_outcome outcome = {EXIT_DONE, 0};
    text_buffer sections;
    if (request->picture.output && has_extension(request->picture.output, ".html"))
        request->page = buffer_open(&sections);
    if (is_folder(request->before))
        diff_folders(request, &outcome);
    else
        diff_files(request, request->before, request->after, &outcome);
    if (!request->page) return outcome.status;
    request->page = NULL;
    buffer_close(&sections);
    if (outcome.reported > 0 && outcome.status != EXIT_BAD_USAGE)
        record(&outcome, output_write(request->picture.output, write_page, sections.text));
    free(sections.text);
    return outcome.status;
}

int run_diff(char **words) {
    diff_request request = {.least_area = 0.25f,
                            .max_loss = -1,
                            .filter = filter_defaults(),
                            .picture = VIEW_OPTIONS_INIT};
    const flag_group groups[] = {{"What to compare", diff_flags, &request},
                                 {"The character, as for path", filter_flags, &request.filter},
                                 VIEW_FLAG_GROUPS(&request.picture),
                                 {0}};
    const command_line command = {
        .name = "diff",
        .usage =
            "qinggong diff OLD NEW [FLAGS]\n\n"
            "Says what floor and which links came and went, what can no longer be reached, and\n"
            "where the way now ends. OLD and NEW are two .qgnav files, or two folders of them.",
        .example = "qinggong diff monday.qgnav tuesday.qgnav --from 0 0 0 -o changes.png",
        .groups = groups};
    if (flags_help(&command, words)) return EXIT_DONE;
    int status = read_request(&command, words, &request);
    if (status == EXIT_DONE) status = diff_all(&request);
    scene_options_free(&request.picture.scene);
    return status;
}
