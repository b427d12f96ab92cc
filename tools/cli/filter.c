/* filter.c builds a path filter from flags. It starts from the library's defaults, applies
 * --shortest, and then the cost factors and penalties that were given, so the flags' order does not
 * matter. */
#include "filter.h"

#include "import/number.h"
#include "report.h"
#include "values.h"

#define LEAST_AREA_COST 1e-3f /* the limits that qg_filter states */
#define MAX_COST 1e9f

static bool parse_cost(const char *word, float least, float *cost) {
    return parse_float(word, cost) && *cost >= least && *cost <= MAX_COST;
}

static const char *read_move_costs(char **values, void *target) {
    list_item item;
    for (const char *list = values[0]; next_item(&list, &item);)
        if (!parse_cost(item.value, 0, &(float){0}))
            return "a kind of link and a number from 0 to 1e9, such as leap:2.5";
    return read_moves(values, target);
}

static const char *read_area_costs(char **values, void *target) {
    float *costs = target;
    list_item item;
    for (const char *list = values[0]; next_item(&list, &item);) {
        uint32_t area = 0;
        if (!parse_unsigned(item.name, QG_AREA_COUNT - 1, &area) ||
            !parse_cost(item.value, LEAST_AREA_COST, &costs[area]))
            return "an area type from 0 to 63 and a cost from 0.001 to 1e9, such as 3:2.5";
    }
    return NULL;
}

static const char *read_areas(char **values, void *target) {
    list_item item;
    for (const char *list = values[0]; next_item(&list, &item);) {
        uint32_t area = 0;
        if (!parse_unsigned(item.name, QG_AREA_COUNT - 1, &area) || item.value[0])
            return "area types from 0 to 63";
        *(uint64_t *)target |= (uint64_t)1 << area;
    }
    return NULL;
}

static const char *read_flag_bits(char **values, void *target) {
    uint32_t bits = 0;
    if (!parse_unsigned(values[0], UINT16_MAX, &bits)) return "a whole number from 0 to 65535";
    *(uint16_t *)target |= (uint16_t)bits;
    return NULL;
}

static const char *read_parabolas_only(char **values, void *target) {
    (void)values;
    *(uint32_t *)target |= QG_PARABOLAS_ONLY;
    return NULL;
}

#define AT(field) offsetof(filter_options, field)
const flag filter_flags[] = {
    {"--forbid", "KIND,...", read_moves, AT(forbidden),
     "use no link of these kinds: jump_up, drop, leap, climb_up,\n"
     "climb_down, climb_over, teleport, user0 to user15, or named moves"},
    {"--jump-height", "M", read_amount, AT(given.jump_height),
     "jump less high (default: as baked)"},
    {"--drop-height", "M", read_amount, AT(given.drop_height), "drop less far (default: as baked)"},
    {"--leap-distance", "M", read_amount, AT(given.leap_distance),
     "leap less far (default: as baked)"},
    {"--climb-height", "M", read_amount, AT(given.climb_height),
     "climb less high (default: as baked)"},
    {"--parabolas-only", "", read_parabolas_only, AT(given.options),
     "jump, drop and leap only where free flight fits"},
    {"--forbid-area", "AREA,...", read_areas, AT(given.forbidden_areas),
     "enter no polygon of these area types"},
    {"--require-flags", "BITS", read_flag_bits, AT(given.required_flags),
     "enter only polygons with all of these flags"},
    {"--forbid-flags", "BITS", read_flag_bits, AT(given.forbidden_flags),
     "enter no polygon with any of these flags"},
    {"--area-cost", "AREA:C,...", read_area_costs, AT(given.area_cost),
     "what each metre of an area type costs (default 1)"},
    {"--shortest", "", read_switch, AT(shortest), "make cost equal length: factors 1, penalties 0"},
    {"--factor", "KIND:F,...", read_move_costs, AT(factors),
     "what each metre of such a link costs\n"
     "(default 1; climbs 2; teleport 0; a named move's own)"},
    {"--penalty", "KIND:C,...", read_move_costs, AT(penalties),
     "what each use of such a link costs on top"},
    {"--stamina", "S", read_amount, AT(given.stamina),
     "a budget that links drain and walking restores (default 0: none)"},
    {"--stamina-spent", "S", read_amount, AT(given.stamina_spent),
     "how much of it is missing at the start"},
    {"--recovery", "S", read_amount, AT(given.stamina_recovery),
     "what each metre of walking restores"},
    {"--drain", "KIND:S,...", read_move_costs, AT(drains),
     "what each metre of such a link drains (default 1; teleport 0)"},
    {"--max-cost", "C", read_amount, AT(given.max_cost),
     "no path costs more (default 0: no limit)"},
    {"--goal-radius", "M", read_amount, AT(given.goal_radius),
     "a path is complete this near its goal"},
    {"--snap-reach", "M", read_amount, AT(given.snap_reach),
     "how far beside the mesh an end may be\n"
     "(default: the body's height and width together)"},
    {"--snap-rise", "M", read_amount, AT(given.snap_rise),
     "how far above or below it (default: twice the body's height)"},
    {0}};

filter_options filter_defaults(void) {
    filter_options options = {.shortest = false};
    qg_filter_init(&options.given, sizeof options.given);
    return options;
}

static int set_costs(const char *flag_name, const qg_settings *settings, const move_lists *moves,
                     float *costs) {
    list_item item;
    for (size_t i = 0; i < moves->count; i++) {
        for (const char *list = moves->lists[i]; next_item(&list, &item);) {
            qg_move move = QG_MOVE_WALK;
            if (find_link_kind(flag_name, settings, item.name, &move) != EXIT_DONE)
                return EXIT_BAD_USAGE;
            (void)parse_float(item.value, &costs[move]); /* read_move_costs() has checked it */
        }
    }
    return EXIT_DONE;
}

int filter_finish(filter_options *options, const qg_settings *settings) {
    qg_filter *filter = &options->given;
    if (options->shortest) qg_filter_set_shortest(filter);
    int status =
        find_link_kinds("--forbid", settings, &options->forbidden, &filter->forbidden_moves);
    if (status == EXIT_DONE)
        status = set_costs("--factor", settings, &options->factors, filter->move_factor);
    if (status == EXIT_DONE)
        status = set_costs("--penalty", settings, &options->penalties, filter->move_penalty);
    if (status == EXIT_DONE)
        status = set_costs("--drain", settings, &options->drains, filter->move_drain);
    if (status != EXIT_DONE) return status;
    if (filter->stamina == 0 && (options->drains.count > 0 || filter->stamina_recovery != 1))
        return fail_usage("--drain and --recovery need a budget: give --stamina");
    if (filter->stamina_spent > filter->stamina)
        return fail_usage("--stamina-spent is more than --stamina");
    return EXIT_DONE;
}
