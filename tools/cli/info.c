/* info.c implements `qinggong info`. Loading validates the whole file, so any file that it
 * describes is intact. */
#include "commands.h"
#include "navigation.h"
#include "print.h"
#include "report.h"
#include "settings.h"
#include "summary.h"
#include "values.h"

static int describe(const navigation *nav, bool json) {
    qg_mesh_info info = QG_MESH_INFO_INIT;
    qg_error error;
    if (qg_mesh_get_info(nav->mesh, &info, &error) != QG_OK) return fail("%s", error.message);
    if (json) {
        json_t *object = json_pack("{si}", "format_version", (int)info.format_version);
        json_object_set_new(json_join(object, summary_json(&info, &nav->settings)), "settings",
                            settings_json(&nav->settings));
        if (nav->settings.move_count > 0)
            json_object_set_new(object, "moves", moves_json(&nav->settings));
        print_json(stdout, object);
    } else {
        print_escaped(stdout, "%s", nav->file);
        printf(" is a sound .qgnav, version %u\n", (unsigned)info.format_version);
        summary_print(&info, &nav->settings);
        printf("Baked with\n");
        settings_print_flags(stdout, &nav->settings);
    }
    return EXIT_DONE;
}

int run_info(char **words) {
    static const flag flags[] = {{"--json", "", read_switch, 0, "print one JSON object"}, {0}};
    bool json = false;
    const flag_group groups[] = {{"Flags", flags, &json}, {0}};
    const command_line command = {
        .name = "info",
        .usage = "qinggong info NAV [--json]\n\n"
                 "Checks every byte of a .qgnav, and prints its figures and its settings.\n"
                 "Lengths are metres.",
        .example = "qinggong info town.qgnav",
        .groups = groups};
    if (flags_help(&command, words)) return EXIT_DONE;
    size_t count = 0;
    if (flags_parse(&command, words, &count) != EXIT_DONE) return EXIT_BAD_USAGE;
    if (count != 1) return fail_usage("info needs one .qgnav file; see 'qinggong info --help'");

    navigation nav;
    int status = navigation_open(&nav, words[0]);
    if (status == EXIT_DONE) status = describe(&nav, json);
    navigation_close(&nav);
    return status;
}
