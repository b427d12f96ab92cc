/* flags.c: flags and operands may come in any order. A word that opens with a dash is a flag,
 * unless it is a negative number, a lone dash, or comes after "--". */
#include "flags.h"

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

static const flag *find_flag(const command_line *command, const char *name, void **target) {
    for (const flag_group *group = command->groups; group->title; group++) {
        for (const flag *option = group->flags; option->name; option++) {
            if (strcmp(option->name, name) != 0) continue;
            *target = (char *)group->fields + option->offset;
            return option;
        }
    }
    return NULL;
}

static size_t count_values(const flag *option) {
    size_t count = option->values[0] != '\0';
    for (const char *at = option->values; *at; at++) count += *at == ' ';
    return count;
}

static int read_values(const flag *option, char **values, void *target) {
    const size_t count = count_values(option);
    for (size_t i = 0; i < count; i++)
        if (!values[i] || is_flag(values[i]))
            return fail_usage("%s must be followed by %s", option->name, option->values);
    const char *needed = option->read(values, target);
    if (!needed) return EXIT_DONE;
    if (count == 1) return fail_usage("%s is '%s'; need %s", option->name, values[0], needed);
    return fail_usage("%s %s: need %s", option->name, option->values, needed);
}

/* Reads the flag at `*cursor`, written "--name value" or "--name=value", and steps past it. */
static int take_flag(const command_line *command, char ***cursor) {
    char *name = **cursor, *equals = strchr(name, '=');
    if (equals) *equals = '\0';
    void *target = NULL;
    const flag *option = find_flag(command, name, &target);
    if (!option)
        return fail_usage("%s has no flag %s; see 'qinggong %s --help'", command->name, name,
                          command->name);
    if (equals && count_values(option) == 0) return fail_usage("%s takes no value", name);
    if (equals)
        **cursor = equals + 1;
    else
        ++*cursor;
    const int status = read_values(option, *cursor, target);
    if (status == EXIT_DONE) *cursor += count_values(option);
    return status;
}

int flags_parse(const command_line *command, char **words, size_t *operand_count) {
    *operand_count = 0;
    bool flags_ended = false;
    for (char **cursor = words; *cursor;) {
        if (flags_ended || !is_flag(*cursor)) {
            words[(*operand_count)++] = *cursor++;
        } else if (strcmp(*cursor, "--") == 0) {
            flags_ended = true;
            cursor++;
        } else if (take_flag(command, &cursor) != EXIT_DONE) {
            return EXIT_BAD_USAGE;
        }
    }
    return EXIT_DONE;
}
