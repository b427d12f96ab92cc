/* explain.c implements `qinggong explain`. The library finds why there is no floor or no link, and
 * gives the index of the triangle or volume at fault. This file turns that index into the object's
 * name or the volume's line. */
#include "commands.h"
#include "print.h"
#include "report.h"
#include "settings_file.h"
#include "values.h"

#include <qinggong/explain.h>

#define AT(field) offsetof(bake_request, field)
static const flag run_flags[] = {
    {"--json", "", read_switch, AT(json), "print the answer as one JSON object"},
    {"--threads", "N", read_threads, AT(threads), "(default 0: one for each core)"},
    {0}};

typedef struct question {
    size_t count; /* of points: one asks about floor, and two about a link */
    qg_vec3 points[2];
} question;

/* The last three or six words are the points, and those before are levels. */
static int read_question(const command_line *command, char **words, bake_request *request,
                         question *asked) {
    size_t count = 0;
    int parsed = request_parse(command, words, request, &count);
    if (parsed == EXIT_DONE) parsed = request_check_one_body(request);
    if (parsed != EXIT_DONE) return parsed;
    asked->count = count > 6 && parse_point(words + count - 6, &asked->points[0]) ? 2 : 1;
    if (count < 4 || !parse_point(words + count - 3, &asked->points[asked->count - 1]))
        return fail_usage(
            "explain needs a level and X Y Z, or X Y Z X Y Z; see 'qinggong explain --help'");
    const size_t levels = count - 3 * asked->count;
    qg_vec3 unused;
    if (parse_point(words + levels - 1, &unused))
        return fail_usage("explain needs three numbers or six, and has some other number");
    request_add_levels(request, words, levels);
    return EXIT_DONE;
}

static const level_part *part_with(const level *scene, int32_t triangle) {
    for (size_t i = 0; triangle >= 0 && i < scene->part_count; i++)
        if ((size_t)triangle - scene->parts[i].first_triangle < scene->parts[i].triangle_count)
            return &scene->parts[i];
    return NULL;
}

static json_t *answer_json(const bake_sources *sources, const qg_explanation *answer) {
    const level_part *part = part_with(&sources->scene, answer->triangle);
    json_t *object = json_pack("{ss so}", "reason", qg_reason_name(answer->reason), "message",
                               json_text(answer->message));
    if (part)
        json_join(object, json_pack("{si so so so}", "triangle", answer->triangle, "object",
                                    json_text(part->object), "group", json_text(part->group),
                                    "material", json_text(part->material)));
    if (answer->volume >= 0)
        json_object_set_new(object, "volume_line",
                            json_count(sources->volumes.lines[answer->volume]));
    return json_join(object, json_pack("{so so}", "at", json_point(answer->at), "amount",
                                       json_measure(answer->amount)));
}

static void print_text(const bake_request *request, const bake_sources *sources,
                       const qg_explanation *answer) {
    const level_part *part = part_with(&sources->scene, answer->triangle);
    printf("%s: %s\n  at %.2f, %.2f, %.2f\n", qg_reason_name(answer->reason), answer->message,
           (double)answer->at.x, (double)answer->at.y, (double)answer->at.z);
    if (answer->volume >= 0) {
        print_escaped(stdout, "  the volume at %s", request->volumes_file);
        printf(":%zu\n", sources->volumes.lines[answer->volume]);
    }
    if (!part) return;
    printf("  triangle %d", answer->triangle);
    if (*part->object) print_escaped(stdout, ", object \"%s\"", part->object);
    if (*part->group) print_escaped(stdout, ", group \"%s\"", part->group);
    if (*part->material) print_escaped(stdout, ", material \"%s\"", part->material);
    printf("\n");
}

static int answer_question(const bake_request *request, const bake_sources *sources,
                           const question *asked) {
    const qg_input input = request_input(request, sources);
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = request->threads;
    qg_explanation answer = QG_EXPLANATION_INIT;
    qg_error error;
    const qg_status status =
        asked->count == 1 ? qg_explain_floor(&input, &request->settings, &options, asked->points[0],
                                             &answer, &error)
                          : qg_explain_link(&input, &request->settings, &options, asked->points[0],
                                            asked->points[1], &answer, &error);
    if (status == QG_ERR_ARGUMENT) return fail_usage("%s", error.message);
    if (status != QG_OK) return fail_to_bake(request, sources, &error);
    if (request->json)
        print_json(stdout, answer_json(sources, &answer));
    else
        print_text(request, sources, &answer);
    return EXIT_DONE;
}

int run_explain(char **words) {
    bake_request request = BAKE_REQUEST_INIT;
    const flag_group groups[] = {
        {"The run", run_flags, &request}, REQUEST_FLAG_GROUPS(&request), {0}};
    const command_line command = {
        .name = "explain",
        .usage = "qinggong explain LEVEL... X Y Z [X Y Z] [FLAGS]\n\n"
                 "Says why a bake with these flags has no floor at a point, or no link from one\n"
                 "point to another: which test failed, by how much, where, and on which object.",
        .example = "qinggong explain town.obj 12 0 -8 16 4.5 -8 --jump-height 2",
        .groups = groups};
    if (flags_help(&command, words)) return EXIT_DONE;
    question asked;
    bake_sources sources = {0};
    int status = read_question(&command, words, &request, &asked);
    if (status == EXIT_DONE) status = sources_read(&request, &sources);
    if (status == EXIT_DONE) status = answer_question(&request, &sources, &asked);
    sources_free(&sources);
    request_free(&request);
    return status;
}
