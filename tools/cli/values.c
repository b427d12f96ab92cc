/* values.c parses the words after a flag into numbers, points, file names and lists. */
#include "values.h"

#include "import/arrays.h"
#include "import/names.h"
#include "import/number.h"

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
    list_item item;
    for (const char *list = values[0]; next_item(&list, &item);) {
        qg_move move = QG_MOVE_WALK;
        if (!move_named(item.name, &move) || move == QG_MOVE_WALK || item.value[0])
            return "kinds of link: jump_up, drop, leap, climb_up, climb_down, teleport, or user0 "
                   "to user15";
        *(uint32_t *)target |= QG_MOVE_BIT(move);
    }
    return NULL;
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
