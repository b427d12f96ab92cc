/* surfaces.c assigns each triangle the surface that --surface gives its name. The table follows the
 * order of the flags, and not of the faces, so reordering a level changes no byte of its bake. If
 * several flags name a triangle, the last one wins. */
#include "surfaces.h"

#include "import/arrays.h"
#include "import/names.h"
#include "import/number.h"
#include "import/parts.h"
#include "report.h"
#include "values.h"

#include <string.h>

static const char *read_property(const list_item *item, qg_surface *surface) {
    uint32_t number = 0;
    if (same_name(item->name, "area")) {
        if (!parse_unsigned(item->value, QG_AREA_COUNT - 1, &number)) return "area:0 to area:63";
        surface->area = (uint8_t)number;
        return NULL;
    }
    if (same_name(item->name, "flags")) {
        if (!parse_unsigned(item->value, UINT16_MAX, &number)) return "flags:0 to flags:65535";
        surface->flags = (uint16_t)number;
        return NULL;
    }
    const uint8_t rule = rule_named(item->name);
    if (!rule || rule == QG_RULE_NO_LINKS || item->value[0])
        return "area:N, flags:N, not-walkable, no-climb, no-take-off, no-landing or two-sided "
               "after the =";
    surface->rules |= rule;
    return NULL;
}

const char *read_surface(char **values, void *target) {
    surface_table *table = target;
    char *equals = strrchr(values[0], '=');
    if (!equals || equals == values[0]) return "NAME=WHAT, such as water=area:3";
    if (table->given + 1 == MAX_SURFACES) return "at most 255 surfaces";
    const size_t index = ++table->given;
    list_item item;
    for (const char *list = equals + 1; next_item(&list, &item);) {
        const char *needed = read_property(&item, &table->surfaces[index]);
        if (needed) return needed;
    }
    *equals = '\0';
    table->names[index] = values[0];
    return NULL;
}

static int mark_parts(const surface_table *table, const scene_options *options, const level *scene,
                      uint8_t *marks) {
    for (size_t index = 1; index <= table->given; index++) {
        if (level_mark_parts(scene, table->names[index], (uint8_t)index, marks)) continue;
        scene_report(options, "--surface: no material, group or object is named '%s'",
                     table->names[index]);
        if (index > table->optional) return EXIT_FAILED;
    }
    return EXIT_DONE;
}

/* Each entry that a two-sided part has is followed by a copy with that rule, so the flags keep
 * their order. */
static int list_surfaces(const surface_table *table, const level *scene, const uint8_t *marks,
                         level_surfaces *out) {
    bool has_copy[MAX_SURFACES] = {false};
    for (size_t i = 0; i < scene->part_count; i++)
        has_copy[marks[i]] |= scene->parts[i].is_two_sided;
    size_t place[MAX_SURFACES] = {0};
    for (size_t index = 0; index <= table->given; index++) {
        if (out->count + has_copy[index] >= MAX_SURFACES)
            return fail("too many surfaces: there can be 255, and one that has two-sided faces "
                        "counts twice");
        place[index] = out->count;
        out->surfaces[out->count++] = table->surfaces[index];
        if (!has_copy[index]) continue;
        out->surfaces[out->count] = table->surfaces[index];
        out->surfaces[out->count++].rules |= QG_RULE_TWO_SIDED;
    }
    if (out->count == 1) return EXIT_DONE;
    out->by_triangle = resize_or_exit(NULL, scene->triangle_count);
    for (size_t i = 0; i < scene->part_count; i++) {
        const level_part *part = &scene->parts[i];
        memset(out->by_triangle + part->first_triangle, (int)(place[marks[i]] + part->is_two_sided),
               part->triangle_count);
    }
    return EXIT_DONE;
}

int surfaces_assign(const surface_table *table, const scene_options *options, const level *scene,
                    level_surfaces *out) {
    uint8_t *marks = zeroed_or_exit(scene->part_count);
    int status = mark_parts(table, options, scene, marks);
    if (status == EXIT_DONE) status = list_surfaces(table, scene, marks, out);
    free(marks);
    return status;
}
