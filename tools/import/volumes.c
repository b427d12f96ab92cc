/* volumes.c: a row becomes a qg_volume. Whether its outline is convex is for the bake to say. */
#include "volumes.h"

#include "arrays.h"
#include "names.h"
#include "table.h"

#include <math.h>

static bool read_outline(table_row *row, qg_volume *volume, volume_list *list) {
    if (volume->corner_count) return text_fail(row->text, "a volume has only one outline");
    const size_t count = row_count_numbers(row);
    if (count < 6 || count % 2 != 0)
        return text_fail(row->text,
                         "an outline needs x and z of 3 or more corners, and this "
                         "has %zu numbers",
                         count);
    volume->corner_count = (uint32_t)(count / 2);
    return row_take_floats(row, "the outline", arraddnptr(list->outlines, count), count);
}

static bool read_surface_part(table_row *row, qg_surface *surface) {
    uint32_t number = 0;
    if (row_take_word(row, "area")) {
        if (!row_take_unsigned(row, "area", QG_AREA_COUNT - 1, &number)) return false;
        surface->area = (uint8_t)number;
        surface->rules &= (uint8_t)~QG_RULE_KEEP_AREA;
        return true;
    }
    if (row_take_word(row, "flags")) {
        if (!row_take_unsigned(row, "flags", UINT16_MAX, &number)) return false;
        surface->flags = (uint16_t)number;
        return true;
    }
    const uint8_t rule = rule_named(row->fields[row->next]);
    if (!rule || rule & (QG_RULE_NO_CLIMB | QG_RULE_TWO_SIDED))
        return row_fail_unexpected(row, "bottom, top, outline, area, flags, id, not-walkable, "
                                        "no-take-off, no-landing or no-links");
    surface->rules |= rule;
    row->next++;
    return true;
}

static bool read_part(table_row *row, qg_volume *volume, volume_list *list) {
    if (row_take_word(row, "bottom")) return row_take_floats(row, "bottom", &volume->bottom, 1);
    if (row_take_word(row, "top")) return row_take_floats(row, "top", &volume->top, 1);
    if (row_take_word(row, "outline")) return read_outline(row, volume, list);
    if (row_take_word(row, "id")) return row_take_unsigned(row, "id", UINT32_MAX, &volume->user_id);
    return read_surface_part(row, &volume->surface);
}

static bool read_volume(table_row *row, void *user) {
    volume_list *list = user;
    qg_volume volume = {.bottom = NAN, .top = NAN, .surface.rules = QG_RULE_KEEP_AREA};
    if (!row_default_id(row, row->number, &volume.user_id)) return false;
    while (row->next < row->count)
        if (!read_part(row, &volume, list)) return false;
    if (isnan(volume.bottom) || isnan(volume.top) || volume.corner_count == 0)
        return text_fail(row->text, "a volume needs a bottom, a top and an outline");
    if (volume.bottom > volume.top) return text_fail(row->text, "the bottom is above the top");
    arrput(list->volumes, volume);
    arrput(list->lines, row->text->line_number);
    list->count++;
    return true;
}

bool volume_list_read(const char *path, volume_list *list, import_error *error) {
    const bool done = table_read(path, read_volume, list, error);
    const float *outline = list->outlines; /* only now has the array stopped moving */
    for (size_t i = 0; i < list->count; i++) {
        list->volumes[i].outline = outline;
        outline += 2 * (size_t)list->volumes[i].corner_count;
    }
    return done;
}

void volume_list_free(volume_list *list) {
    arrfree(list->volumes);
    arrfree(list->lines);
    arrfree(list->outlines);
    list->count = 0;
}
