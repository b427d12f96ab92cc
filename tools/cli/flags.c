/* flags.c: flags and operands may come in any order. A word that opens with a dash is a flag,
 * unless it is a negative number, a lone dash, or comes after "--". */
#include "flags.h"

#include "import/arrays.h"
#include "import/names.h"
#include "import/number.h"
#include "report.h"
#include "values.h"

#include <string.h>

enum { HELP_COLUMN = 28 };

static void print_flag(const flag *option, const void *fields) {
    const int width = printf("  %s %s", option->name, option->values);
    if (width >= HELP_COLUMN) printf("\n");
    printf("%*s", width < HELP_COLUMN ? HELP_COLUMN - width : HELP_COLUMN, "");
    for (const char *at = option->help; *at; at++)
        printf("%c%*s", *at, *at == '\n' ? HELP_COLUMN : 0, "");
    if (option->read == read_amount) {
        const float *value = (const void *)((const char *)fields + option->offset);
        if (*value >= 0 && !strstr(option->help, "(default"))
            printf(" (default %g)", (double)*value);
    }
    printf("\n");
}

bool flags_help(const command_line *command, char *const *words) {
    while (*words && strcmp(*words, "--help") != 0 && strcmp(*words, "-h") != 0) words++;
    if (!*words) return false;
    printf("Usage: %s\n", command->usage);
    for (const flag_group *group = command->groups; group->title; group++) {
        printf("\n%s:\n", group->title);
        for (const flag *option = group->flags; option->name; option++)
            print_flag(option, group->fields);
    }
    printf("\nExample:\n  %s\n", command->example);
    return true;
}

static bool is_flag(const char *word) {
    double number = 0;
    return word[0] == '-' && word[1] != '\0' && !scan_number(word, &number);
}

bool flag_has_name(const flag *option, const char *name) {
    return same_name(option->name + strspn(option->name, "-"), name + strspn(name, "-"));
}

bool flag_repeats(const flag *option) {
    return strstr(option->help, "repeatable") != NULL;
}

size_t flag_value_count(const flag *option) {
    size_t count = option->values[0] != '\0';
    for (const char *at = option->values; *at; at++) count += *at == ' ';
    return count;
}

bool flag_find(const flag_group *groups, const char *name, flag_use *use) {
    for (const flag_group *group = groups; group->title; group++) {
        for (const flag *option = group->flags; option->name; option++) {
            if (!flag_has_name(option, name)) continue;
            use->option = option;
            use->fields = group->fields;
            return true;
        }
    }
    return false;
}

int flag_apply(flag_use *use) {
    if (use->is_off) return EXIT_DONE;
    const flag *option = use->option;
    const char *needed = option->read(use->values, (char *)use->fields + option->offset);
    if (!needed) return EXIT_DONE;
    char values[256];
    if (flag_value_count(option) == 1)
        (void)snprintf(values, sizeof values, "is '%.200s';", use->values[0]);
    else
        (void)snprintf(values, sizeof values, "%s:", option->values);
    if (!use->file) return fail_usage("%s %s need %s", option->name, values, needed);
    return fail("%s:%zu: %s %s need %s", use->file, use->line, option->name + 2, values, needed);
}

/* Takes the flag at `*cursor`, written "--name value" or "--name=value", and steps past it. */
static int take_flag(const command_line *command, char ***cursor, flag_use *use) {
    char *name = **cursor, *equals = strchr(name, '=');
    if (equals) *equals = '\0';
    if (!flag_find(command->groups, name, use))
        return fail_usage("%s has no flag %s; see 'qinggong %s --help'", command->name, name,
                          command->name);
    const size_t count = flag_value_count(use->option);
    if (equals && count == 0) return fail_usage("%s takes no value", name);
    if (equals)
        **cursor = equals + 1;
    else
        ++*cursor;
    for (size_t i = 0; i < count; i++, ++*cursor) {
        use->values[i] = **cursor;
        if (!use->values[i] || is_flag(use->values[i]))
            return fail_usage("%s must be followed by %s", use->option->name, use->option->values);
    }
    return EXIT_DONE;
}

int flags_collect(const command_line *command, char **words, size_t *operand_count,
                  flag_use **uses) {
    *operand_count = 0;
    bool flags_ended = false;
    for (char **cursor = words; *cursor;) {
        if (flags_ended || !is_flag(*cursor)) {
            words[(*operand_count)++] = *cursor++;
        } else if (strcmp(*cursor, "--") == 0) {
            flags_ended = true;
            cursor++;
        } else {
            flag_use use = {0};
            if (take_flag(command, &cursor, &use) != EXIT_DONE) return EXIT_BAD_USAGE;
            arrput(*uses, use);
        }
    }
    return EXIT_DONE;
}

int flags_parse(const command_line *command, char **words, size_t *operand_count) {
    flag_use *uses = NULL;
    int status = flags_collect(command, words, operand_count, &uses);
    for (size_t i = 0; i < arrlenu(uses) && status == EXIT_DONE; i++) status = flag_apply(&uses[i]);
    arrfree(uses);
    return status;
}
