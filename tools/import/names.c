/* names.c looks up moves and rules by name, ignoring case and the difference between - and _. */
#include "names.h"

#include <string.h>

#include <ctype.h>
#include <qinggong/moves.h>

static int plain_letter(char c) {
    return c == '-' ? '_' : tolower((unsigned char)c);
}

bool same_name(const char *a, const char *b) {
    for (; plain_letter(*a) == plain_letter(*b); a++, b++)
        if (*a == '\0') return true;
    return false;
}

bool parse_truth(const char *word, bool *truth) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (!same_name(word, words[i])) continue;
        *truth = i % 2;
        return true;
    }
    return false;
}

static bool find_move(const qg_settings *settings, const char *name, qg_move *move) {
    /* The table's rows have the highest numbers, and may reuse the name of a built-in kind. */
    for (qg_move candidate = QG_MOVE_COUNT; candidate-- > 0;) {
        const char *known = qg_settings_move_name(settings, candidate);
        if (!known || !same_name(name, known)) continue;
        *move = candidate;
        return true;
    }
    return false;
}

bool move_named(const qg_settings *settings, const char *name, qg_move *move) {
    return find_move(settings, name, move) || find_move(NULL, name, move);
}

uint8_t rule_named(const char *name) {
    static const struct {
        const char *name;
        uint8_t bit;
    } rules[] = {{"not-walkable", QG_RULE_NOT_WALKABLE}, {"no-climb", QG_RULE_NO_CLIMB},
                 {"no-take-off", QG_RULE_NO_TAKE_OFF},   {"no-landing", QG_RULE_NO_LANDING},
                 {"two-sided", QG_RULE_TWO_SIDED},       {"no-links", QG_RULE_NO_LINKS}};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (same_name(name, rules[i].name)) return rules[i].bit;
    return 0;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
