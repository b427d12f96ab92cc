/* links.c: a row becomes a qg_hand_link. Only the bake can say if its ends are on the mesh. */
#include "links.h"

#include "arrays.h"
#include "names.h"
#include "table.h"

static bool read_kind(table_row *row, qg_move *kind) {
    if (!move_named(row->fields[row->next], kind) || *kind < QG_MOVE_TELEPORT)
        return row_fail_unexpected(row, "the link's kind first: teleport, or user0 to user15");
    row->next++;
    return true;
}

static bool read_ends(table_row *row, qg_hand_link *link) {
    const bool wide = row_count_numbers(row) > 6;
    float n[12] = {0};
    if (!row_take_floats(row, wide ? "a wide link" : "a link", n, wide ? 12 : 6)) return false;
    qg_vec3 *const ends[] = {&link->from[0], &link->from[1], &link->to[0], &link->to[1]};
    for (size_t i = 0; i < 4; i++) {
        const float *point = &n[3 * (wide ? i : i / 2)];
        *ends[i] = (qg_vec3){point[0], point[1], point[2]};
    }
    return true;
}

static bool read_option(table_row *row, qg_hand_link *link) {
    if (row_take_word(row, "id")) return row_take_unsigned(row, "id", UINT32_MAX, &link->user_id);
    if (row_take_word(row, "cost"))
        return row_take_floats(row, "cost", &link->cost, 1) &&
               (link->cost >= 0 || text_fail(row->text, "cost must not be negative"));
    if (!row_take_word(row, "both")) return row_fail_unexpected(row, "both, id N or cost C");
    link->two_way = 1;
    return true;
}

static bool read_link(table_row *row, void *user) {
    link_list *list = user;
    const size_t line = row->text->line_number;
    qg_hand_link link = {.user_id = (uint32_t)line};
    if (!read_kind(row, &link.kind) || !read_ends(row, &link)) return false;
    while (row->next < row->count)
        if (!read_option(row, &link)) return false;
    arrput(list->links, link);
    arrput(list->lines, line);
    list->count++;
    return true;
}

bool link_list_read(const char *path, link_list *list, import_error *error) {
    return table_read(path, read_link, list, error);
}

void link_list_free(link_list *list) {
    arrfree(list->links);
    arrfree(list->lines);
    list->count = 0;
}
