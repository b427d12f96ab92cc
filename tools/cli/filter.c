/* filter.c: the library's defaults, then --shortest, then each factor and penalty that was given.
 */
#include "filter.h"

#include "import/names.h"
#include "import/number.h"
#include "values.h"

static const char *read_move_amounts(char **values, void *target) {
    float *amounts = target;
    list_item item;
    for (const char *list = values[0]; next_item(&list, &item);) {
        qg_move move = QG_MOVE_WALK;
        if (!move_named(item.name, &move) || move == QG_MOVE_WALK ||
            !parse_float(item.value, &amounts[move]) || amounts[move] < 0)
            return "a kind of link and a number that is not negative, such as leap:2.5";
    }
    return NULL;
}

#define AT(field) offsetof(filter_options, field)
const flag filter_flags[] = {
    {"--forbid", "KIND,...", read_moves, AT(given.forbidden_moves),
     "use no link of these kinds: jump_up, drop, leap, climb_up,\n"
     "climb_down, teleport, user0 to user15"},
    {"--jump-height", "M", read_amount, AT(given.jump_height),
     "jump less high (default: as baked)"},
    {"--drop-height", "M", read_amount, AT(given.drop_height), "drop less far (default: as baked)"},
    {"--leap-distance", "M", read_amount, AT(given.leap_distance),
     "leap less far (default: as baked)"},
    {"--climb-height", "M", read_amount, AT(given.climb_height),
     "climb less high (default: as baked)"},
    {"--shortest", "", read_switch, AT(shortest), "make cost equal length: factors 1, penalties 0"},
    {"--factor", "KIND:F,...", read_move_amounts, AT(given.move_factor),
     "what each metre of such a link costs"},
    {"--penalty", "KIND:C,...", read_move_amounts, AT(given.move_penalty),
     "what each use of such a link costs on top"},
    {0}};

filter_options filter_defaults(void) {
    filter_options options = {.shortest = false};
    qg_filter_init(&options.given, sizeof options.given);
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++)
        options.given.move_factor[move] = options.given.move_penalty[move] = -1;
    return options;
}

qg_filter filter_of(const filter_options *options) {
    qg_filter filter = options->given, usual;
    qg_filter_init(&usual, sizeof usual);
    if (options->shortest) qg_filter_shortest(&usual);
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++) {
        if (filter.move_factor[move] < 0) filter.move_factor[move] = usual.move_factor[move];
        if (filter.move_penalty[move] < 0) filter.move_penalty[move] = usual.move_penalty[move];
    }
    return filter;
}
