/* values.c parses the words after a flag into numbers, points, file names and lists. */
#include "values.h"

#include "import/arrays.h"
#include "import/number.h"
#include "report.h"

#include <stdio.h>
#include <string.h>

const char *read_switch(char **values, void *target) {
    (void)values;
    *(bool *)target = true;
    return NULL;
}

const char *read_path(char **values, void *target) {
    const char **path = target;
    if (*path) return "only one such file";
    *path = values[0];
    return values[0][0] ? NULL : "a file's name";
}

const char *read_words(char **values, void *target) {
    char ***words = target;
    arrput(*words, values[0]);
    return values[0][0] ? NULL : "a name";
}

const char *read_paths(char **values, void *target) {
    return read_words(values, target) ? "a file's name" : NULL;
}

const char *read_number(char **values, void *target) {
    if (parse_float(values[0], target)) return NULL;
    return has_decimal_comma(values[0]) ? "a decimal point, not a comma" : "a finite number";
}

const char *read_amount(char **values, void *target) {
    const char *needed = read_number(values, target);
    if (needed) return needed;
    return *(float *)target >= 0 ? NULL : "a number that is not negative";
}

const char *read_moves(char **values, void *target) {
    move_lists *moves = target;
    if (moves->count == QG_MOVE_COUNT) return "its moves in one list, with commas between them";
    moves->lists[moves->count++] = values[0];
    return NULL;
}

int find_link_kind(const char *flag_name, const qg_settings *settings, const char *name,
                   qg_move *move) {
    if (move_named(settings, name, move) && *move != QG_MOVE_WALK) return EXIT_DONE;
    char known[QG_MAX_NAMED_MOVES * (QG_MOVE_NAME_SIZE + 2)] =
        "jump_up, drop, leap, climb_up, climb_down, climb_over, ";
    for (size_t row = 0, at = 0; row < settings->move_count; row++)
        at += (size_t)snprintf(known + at, sizeof known - at, "%s, ", settings->moves[row].name);
    return fail_usage("%s needs kinds of link: %steleport, or user0 to user15, but got '%s'",
                      flag_name, known, name);
}

int find_link_kinds(const char *flag_name, const qg_settings *settings, const move_lists *moves,
                    uint32_t *bits) {
    list_item item;
    for (size_t i = 0; i < moves->count; i++) {
        for (const char *list = moves->lists[i]; next_item(&list, &item);) {
            qg_move move = QG_MOVE_WALK;
            const char *name = item.value[0] ? moves->lists[i] : item.name;
            if (find_link_kind(flag_name, settings, name, &move) != EXIT_DONE)
                return EXIT_BAD_USAGE;
            *bits |= QG_MOVE_BIT(move);
        }
    }
    return EXIT_DONE;
}

bool parse_point(char *const *words, qg_vec3 *point) {
    return parse_float(words[0], &point->x) && parse_float(words[1], &point->y) &&
           parse_float(words[2], &point->z);
}

bool next_item(const char **list, list_item *item) {
    if (!*list) return false;
    const char *text = *list + strspn(*list, " ");
    size_t length = strcspn(text, ",");
    *list = text[length] ? text + length + 1 : NULL;
    if (length >= sizeof item->name) length = 0; /* nothing has so long a name, or an empty one */
    memcpy(item->name, text, length);
    item->name[length] = '\0';
    char *separator = item->name + strcspn(item->name, ":=");
    item->value = *separator ? separator + 1 : separator;
    *separator = '\0';
    return true;
}
