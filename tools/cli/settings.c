/* settings.c: one table names every setting. The field cell_size is the flag --cell-size and the
 * JSON key "cell_size", so each of those is made from the other. */
#include "settings.h"

#include "import/moves.h"
#include "print.h"
#include "report.h"
#include "values.h"

#include <string.h>

static const char *read_keep_sealed(char **values, void *target) {
    (void)values;
    *(uint32_t *)target |= QG_KEEP_SEALED;
    return NULL;
}

static const char *read_two_sided(char **values, void *target) {
    (void)values;
    *(uint32_t *)target |= QG_TWO_SIDED;
    return NULL;
}

static const char *read_keep_spans(char **values, void *target) {
    (void)values;
    *(uint32_t *)target |= QG_KEEP_SPANS;
    return NULL;
}

#define AT(field) offsetof(qg_settings, field)
const flag settings_flags[] = {
    {"--cell-size", "M", read_amount, AT(cell_size), "the voxel's width"},
    {"--cell-height", "M", read_amount, AT(cell_height), "the voxel's height"},
    {"--radius", "M", read_amount, AT(radius), "of the body, an upright cylinder"},
    {"--ledge-radius", "M", read_amount, AT(ledge_radius),
     "how far the mesh keeps from a drop (default: the radius)"},
    {"--height", "M", read_amount, AT(height), "of the body"},
    {"--step", "M", read_amount, AT(step), "the most that a walk goes up or down at once"},
    {"--slope", "DEG", read_amount, AT(slope), "the steepest floor, in degrees"},
    {"--max-deviation", "CELLS", read_amount, AT(max_deviation),
     "how far an outline may stray from the voxels' edge\n"
     "(default: 1.5, or half the radius if that is more)"},
    {"--jump-height", "M", read_amount, AT(jump_height), "how far the feet rise above take-off"},
    {"--drop-height", "M", read_amount, AT(drop_height), "how far below take-off it may land"},
    {"--leap-distance", "M", read_amount, AT(leap_distance), "take-off to landing, in plan view"},
    {"--climb-height", "M", read_amount, AT(climb_height), "the tallest wall climbed in one go"},
    {"--min-island-area", "M2", read_amount, AT(min_island_area),
     "drop islands of fewer square metres"},
    {"--keep-sealed", "", read_keep_sealed, AT(flags), "keep floor that is shut inside a solid"},
    {"--two-sided", "", read_two_sided, AT(flags),
     "distrust winding: either side of a face can be floor"},
    {"--keep-spans", "", read_keep_spans, AT(flags),
     "store the solid spans, so that a game can add obstacles"},
    {0}};

bool is_ability(const flag *option) {
    return option->offset >= AT(jump_height) && option->offset <= AT(climb_height);
}

int fail_by_flag(const char *message) {
    char name[64] = "";
    const size_t length = strspn(message, "abcdefghijklmnopqrstuvwxyz_");
    if (length == 0 || length >= sizeof name) return fail_usage("%s", message);
    for (size_t i = 0; i < length; i++) name[i] = (char)(message[i] == '_' ? '-' : message[i]);
    return fail_usage("--%s%s", name, message + length);
}

static float value_of(const qg_settings *settings, const flag *option) {
    float value = 0;
    memcpy(&value, (const char *)settings + option->offset, sizeof value);
    return value;
}

json_t *settings_json(const qg_settings *settings) {
    json_t *object = json_object();
    for (const flag *option = settings_flags; option->read == read_amount; option++) {
        char key[64];
        (void)snprintf(key, sizeof key, "%s", option->name + 2);
        for (char *dash = key; (dash = strchr(dash, '-'));) *dash = '_';
        json_object_set_new(object, key, json_float(value_of(settings, option)));
    }
    return json_join(object,
                     json_pack("{sb sb sb}", "keep_spans", !!(settings->flags & QG_KEEP_SPANS),
                               "keep_sealed", !!(settings->flags & QG_KEEP_SEALED), "two_sided",
                               !!(settings->flags & QG_TWO_SIDED)));
}

static bool takes_field(const qg_named_move *move, const move_field *field) {
    return !(field->figure & ~qg_move_type_figures(move->type));
}

json_t *moves_json(const qg_settings *settings) {
    json_t *moves = json_array();
    for (uint32_t row = 0; row < settings->move_count; row++) {
        const qg_named_move *move = &settings->moves[row];
        json_t *object =
            json_pack("{ss ss}", "name", move->name, "type", qg_move_type_name(move->type));
        for (const move_field *f = move_fields; f < move_fields + MOVE_FIELD_COUNT; f++)
            if (takes_field(move, f))
                json_object_set_new(object, f->name, json_float(move_field_value(move, f)));
        json_array_append_new(moves, object);
    }
    return moves;
}

static void print_move(FILE *file, const qg_named_move *move) {
    print(file, "    %-16s %s", move->name, qg_move_type_name(move->type));
    for (const move_field *f = move_fields; f < move_fields + MOVE_FIELD_COUNT; f++) {
        if (!takes_field(move, f) || move_field_value(move, f) == 0) continue;
        print(file, ", %s ", f->name);
        print_float(file, move_field_value(move, f));
    }
    print(file, "\n");
}

void settings_print_flags(FILE *file, const qg_settings *settings) {
    for (const flag *option = settings_flags; option->read == read_amount; option++) {
        if (settings->move_count > 0 && is_ability(option)) continue;
        print(file, "  %-18s ", option->name);
        print_float(file, value_of(settings, option));
        print(file, "\n");
    }
    if (settings->flags & QG_KEEP_SEALED) print(file, "  --keep-sealed\n");
    if (settings->flags & QG_TWO_SIDED) print(file, "  --two-sided\n");
    if (settings->flags & QG_KEEP_SPANS) print(file, "  --keep-spans\n");
    if (settings->move_count > 0) print(file, "  --moves\n");
    for (uint32_t row = 0; row < settings->move_count; row++)
        print_move(file, &settings->moves[row]);
}
