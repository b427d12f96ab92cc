/* settings_file.c: each line of the file is a use of a flag, so the two cannot drift apart. A
 * body's settings are laid down in three layers, each over the last:
 *
 *     cell-size = 0.1        1. the lines before any heading, for every body
 *     [small]
 *     radius = 0.2           2. the lines under its own heading
 *
 *     --jump-height 2        3. the command line                                               */
#include "settings_file.h"

#include "import/arrays.h"
#include "import/key_value.h"
#include "import/moves.h"
#include "import/names.h"
#include "import/table.h"
#include "report.h"
#include "values.h"

#include <ctype.h>
#include <string.h>

enum { LAYERS = 3, MAX_BODIES = 64, MAX_LINES = 4096 };

typedef struct section {
    const char *name;
    flag_use *uses; /* a growing array */
} section;

typedef struct settings_reader {
    bake_request *request;
    section *sections; /* a growing array; the first is the lines before any heading */
    flag_use *flags;   /* the command line's; a growing array */
} settings_reader;

/* A copy of `length` bytes of `head`, then `tail`, that lasts as long as the request. */
static char *keep_copy(bake_request *request, const char *head, size_t length, const char *tail) {
    char *copy = format_string("%.*s%s", (int)length, head, tail);
    arrput(request->texts, copy);
    return copy;
}

/* The last use of the flag that is called `name`, with or without its dashes; or NULL. */
static const flag_use *find_use(flag_use *uses, const char *name) {
    for (size_t i = arrlenu(uses); i-- > 0;)
        if (flag_has_name(uses[i].option, name)) return &uses[i];
    return NULL;
}

static bool describes_body(const bake_request *request, const flag_use *use) {
    return use->fields == &request->settings || flag_has_name(use->option, "no-links") ||
           flag_has_name(use->option, "moves");
}

/* Reading the file. */

static bool fits_in_a_file_name(const char *name) {
    const char *at = name;
    while (isalnum((unsigned char)*at) || (unsigned char)*at > 0x7F || *at == '-' || *at == '_')
        at++;
    return *at == '\0' && at > name;
}

static bool read_heading(settings_reader *reader, const key_value *line) {
    if (!fits_in_a_file_name(line->name))
        return text_fail(line->text, "[%.80s]: a body's name is letters, digits, - and _",
                         line->name);
    for (size_t i = 1; i < arrlenu(reader->sections); i++)
        if (same_name(reader->sections[i].name, line->name))
            return text_fail(line->text, "there is already a body named '%s'", line->name);
    if (arrlenu(reader->sections) > MAX_BODIES)
        return text_fail(line->text, "more than %d bodies", MAX_BODIES);
    const section added = {.name = keep_copy(reader->request, "", 0, line->name)};
    arrput(reader->sections, added);
    return true;
}

static bool read_on_or_off(const key_value *line, flag_use *use) {
    bool is_on = true;
    const bool is_clear = !line->value[0] || parse_truth(line->value, &is_on);
    use->is_off = !is_on;
    return is_clear ||
           text_fail(line->text, "%s is '%.40s'; need true or false", line->name, line->value);
}

/* A file that the settings name is looked for beside them, wherever the command runs. */
static bool read_one_value(bake_request *request, const key_value *line, flag_use *use) {
    const char *folder = request->settings_file, *slash = strrchr(folder, '/');
    const bool is_file = use->option->read == read_path || use->option->read == read_paths;
    const bool is_beside = is_file && line->value[0] != '/' && slash;
    use->values[0] =
        keep_copy(request, folder, is_beside ? (size_t)(slash + 1 - folder) : 0, line->value);
    return line->value[0] || text_fail(line->text, "%s has no value", line->name);
}

static bool read_several_values(bake_request *request, const key_value *line, flag_use *use) {
    table_row row = {.text = line->text};
    const bool done = row_split(&row, line->value) && row.count == flag_value_count(use->option);
    for (size_t i = 0; done && i < row.count; i++)
        use->values[i] = keep_copy(request, "", 0, row.fields[i]);
    arrfree(row.fields);
    return done ||
           text_fail(line->text, "%s must be followed by %s", line->name, use->option->values);
}

/* Refuses a setting that is for all bodies but is under a heading, or that is given twice. */
static bool check_allowed_here(const settings_reader *reader, const key_value *line,
                               const flag_use *use) {
    const section *last = &arrlast(reader->sections);
    if (last != reader->sections && !describes_body(reader->request, use))
        return text_fail(line->text,
                         "%s is the same for every body; put it before the first [heading]",
                         line->name);
    if (arrlenu(last->uses) == MAX_LINES)
        return text_fail(line->text, "more than %d settings", MAX_LINES);
    const flag_use *earlier = flag_repeats(use->option) ? NULL : find_use(last->uses, line->name);
    return !earlier ||
           text_fail(line->text, "%s was already given on line %zu", line->name, earlier->line);
}

static bool read_line(const key_value *line, void *user) {
    settings_reader *reader = user;
    bake_request *request = reader->request;
    if (!line->value) return read_heading(reader, line);
    const flag_group groups[] = {REQUEST_FILE_GROUPS(request), {0}};
    flag_use use = {.file = line->text->path, .line = line->text->line_number};
    if (!flag_find(groups, line->name, &use))
        return text_fail(line->text,
                         "'%.40s' is not a setting; those are the flags that say what is "
                         "baked, such as cell-size",
                         line->name);
    if (!check_allowed_here(reader, line, &use)) return false;
    const size_t count = flag_value_count(use.option);
    if (count == 0 && !read_on_or_off(line, &use)) return false;
    if (count == 1 && !read_one_value(request, line, &use)) return false;
    if (count > 1 && !read_several_values(request, line, &use)) return false;
    arrput(arrlast(reader->sections).uses, use);
    return true;
}

/* Applying the three layers. */

/* True if one of `count` later layers uses the same flag, and so replaces this use. */
static bool is_overridden(const flag_use *use, flag_use *const *later, size_t count) {
    /* The files that the command line names for a flag replace those of the settings file. */
    const bool adds_up = flag_repeats(use->option) && use->option->read != read_paths;
    for (size_t i = 0; i < count && !adds_up; i++)
        if (find_use(later[i], use->option->name)) return true;
    return false;
}

/* Applies those uses of the first layer that describe a body, or those that do not. */
static int apply_layer(bake_request *request, flag_use *const *layers, size_t count, bool of_body) {
    for (size_t i = 0; i < arrlenu(layers[0]); i++) {
        flag_use *use = &layers[0][i];
        if (describes_body(request, use) != of_body || is_overridden(use, layers + 1, count - 1))
            continue;
        const int status = flag_apply(use);
        if (status != EXIT_DONE) return status;
    }
    return EXIT_DONE;
}

/* The library's message opens with the field at fault; blame whoever set it last. */
static int check_body(const body *checked, flag_use *const layers[LAYERS]) {
    qg_error error;
    if (qg_settings_check(&checked->settings, &error) == QG_OK) return EXIT_DONE;
    char field[64];
    (void)snprintf(field, sizeof field, "%.*s", (int)strcspn(error.message, " "), error.message);
    const flag_use *use = NULL;
    for (size_t i = LAYERS; !use && i-- > 0;) use = find_use(layers[i], field);
    if (checked->name[0]) report("the body '%s' cannot be baked:", checked->name);
    if (use && use->file) return fail("%s:%zu: %s", use->file, use->line, error.message);
    return fail_by_flag(error.message);
}

static int add_moves(bake_request *request, flag_use *const layers[LAYERS]) {
    for (size_t i = 0; i < LAYERS; i++)
        for (size_t k = 0; k < arrlenu(layers[i]); k++)
            if (layers[i][k].fields == &request->settings && is_ability(layers[i][k].option))
                report("%s has no effect, since the moves of %s replace the four abilities",
                       layers[i][k].option->name, request->moves_file);
    import_error error;
    if (moves_read(request->moves_file, &request->settings, &error)) return EXIT_DONE;
    return fail("%s", error.message);
}

/* Appends a body to the request. --no-links acts at the end of its layer, so that a later layer can
 * turn an ability on again. */
static int add_body(const settings_reader *reader, const section *own) {
    bake_request *request = reader->request;
    qg_settings *settings = &request->settings;
    flag_use *const layers[] = {reader->sections[0].uses, own->uses, reader->flags};
    *settings = (qg_settings)QG_SETTINGS_INIT;
    request->moves_file = NULL;
    for (size_t i = 0; i < LAYERS; i++) {
        request->no_links = false;
        const int status = apply_layer(request, layers + i, LAYERS - i, true);
        if (status != EXIT_DONE) return status;
        if (!request->no_links) continue;
        settings->jump_height = settings->drop_height = settings->leap_distance =
            settings->climb_height = 0;
        request->moves_file = NULL;
    }
    const int status = request->moves_file ? add_moves(request, layers) : EXIT_DONE;
    const body added = {own->name, *settings, request->moves_file};
    arrput(request->bodies, added);
    return status == EXIT_DONE ? check_body(&added, layers) : status;
}

static int add_bodies(const settings_reader *reader) {
    char **chosen = reader->request->chosen_bodies;
    bool is_chosen[MAX_BODIES + 1] = {false};
    const size_t count = arrlenu(reader->sections);
    for (size_t k = 0; k < arrlenu(chosen); k++) {
        size_t i = 1;
        while (i < count && !same_name(reader->sections[i].name, chosen[k])) i++;
        if (i == count)
            return fail_usage("--body %s: no [heading] of a --settings file has that name",
                              chosen[k]);
        is_chosen[i] = true;
    }
    int status = count == 1 ? add_body(reader, &(section){.name = ""}) : EXIT_DONE;
    for (size_t i = 1; i < count && status == EXIT_DONE; i++)
        if (!chosen || is_chosen[i]) status = add_body(reader, &reader->sections[i]);
    return status;
}

static int fill_request(settings_reader *reader) {
    bake_request *request = reader->request;
    const flag_use *named = find_use(reader->flags, "settings");
    import_error error;
    request->settings_file = named ? named->values[0] : NULL;
    if (named && !key_values_read(request->settings_file, read_line, reader, &error))
        return fail("%s", error.message);
    if (named && !reader->sections[0].uses && arrlenu(reader->sections) == 1)
        report("%s holds no settings", request->settings_file);
    request->settings_file = NULL; /* the flag sets it, and refuses a second */

    flag_use *const layers[] = {reader->sections[0].uses, reader->flags};
    int status = apply_layer(request, layers, 2, false);
    request->surfaces.optional = request->surfaces.given; /* one file serves many levels */
    if (status == EXIT_DONE) status = apply_layer(request, layers + 1, 1, false);
    if (status == EXIT_DONE) status = add_bodies(reader);
    if (status == EXIT_DONE) request->settings = request->bodies[0].settings;
    return status;
}

int request_parse(const command_line *command, char **words, bake_request *request,
                  size_t *operand_count) {
    settings_reader reader = {.request = request};
    arrput(reader.sections, (section){0});
    int status = flags_collect(command, words, operand_count, &reader.flags);
    if (status == EXIT_DONE) status = fill_request(&reader);
    for (size_t i = 0; i < arrlenu(reader.sections); i++) arrfree(reader.sections[i].uses);
    arrfree(reader.sections);
    arrfree(reader.flags);
    return status;
}

int request_check_one_body(const bake_request *request) {
    if (arrlenu(request->bodies) <= 1) return EXIT_DONE;
    return fail_usage("%s has several bodies; choose one with --body NAME", request->settings_file);
}
