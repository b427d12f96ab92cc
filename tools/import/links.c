/* links.c turns each row of a link file into a qg_hand_link (an off-mesh link). Only the bake can
 * tell whether its ends are on the mesh. */
#include "links.h"

#include "arrays.h"
#include "names.h"
#include "number.h"
#include "table.h"

static bool is_hand_kind(const link_list *list, const char *name, qg_move *kind) {
    return move_named(list->settings, name, kind) &&
           (*kind == QG_MOVE_TELEPORT || *kind >= QG_MOVE_USER);
}

/* A column of any other name, such as "type", may hold the kind too. */
static const char *kind_cell(const link_list *list, const table_row *row) {
    const char *cell = row_cell(row, COLUMN_KIND);
    for (size_t i = 0; !*cell && row->cells && i < row->header.count; i++)
        if (row->header.columns[i] == COLUMN_OWN &&
            is_hand_kind(list, row->cells[i], &(qg_move){0}))
            cell = row->cells[i];
    return cell;
}

static bool read_kind(const link_list *list, table_row *row, qg_move *kind) {
    const char *cell = kind_cell(list, row);
    if (*cell)
        return is_hand_kind(list, cell, kind) ||
               text_fail(row->text,
                         "the kind is '%.40s'; need teleport, user0 to user15, or a named move",
                         cell);
    if (!is_hand_kind(list, row->fields[row->next], kind))
        return row_fail_unexpected(row, "the link's kind first, or in a column named kind: "
                                        "teleport, user0 to user15, or a named move");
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

static bool read_via_points(table_row *row, qg_hand_link *link) {
    do {
        float n[3] = {0};
        if (link->via_count == QG_MAX_VIA_POINTS)
            return text_fail(row->text, "a link has at most %d via points", QG_MAX_VIA_POINTS);
        if (!row_take_floats(row, "a via point", n, 3)) return false;
        link->via[link->via_count++] = (qg_vec3){n[0], n[1], n[2]};
    } while (row_count_numbers(row) > 0);
    return true;
}

static bool read_option(table_row *row, qg_hand_link *link) {
    if (row_take_word(row, "id")) return row_take_unsigned(row, "id", UINT32_MAX, &link->user_id);
    if (row_take_word(row, "cost")) return row_take_floats(row, "cost", &link->cost, 1);
    if (row_take_word(row, "speed")) return row_take_floats(row, "speed", &link->speed, 1);
    if (row_take_word(row, "via")) return read_via_points(row, link);
    if (!row_take_word(row, "both"))
        return row_fail_unexpected(row, "both, id N, cost C, speed S or via X Y Z");
    link->two_way = 1;
    return true;
}

static bool read_named_columns(table_row *row, size_t number, qg_hand_link *link) {
    const char *cost = row_cell(row, COLUMN_COST), *both = row_cell(row, COLUMN_BOTH);
    bool two_way = same_name(both, "both");
    if (*cost && !parse_float(cost, &link->cost))
        return text_fail(row->text, "the cost '%s' %s", cost, why_not_a_float(cost));
    const char *speed = row_cell(row, COLUMN_SPEED);
    if (*speed && !parse_float(speed, &link->speed))
        return text_fail(row->text, "the speed '%s' %s", speed, why_not_a_float(speed));
    if (*both && !two_way && !parse_truth(both, &two_way))
        return text_fail(row->text, "both is '%s'; need true or false", both);
    /* A column of another name, such as "direction", may hold the keyword. */
    for (size_t i = 0; !*both && row->cells && i < row->header.count; i++)
        two_way |= row->header.columns[i] == COLUMN_OWN && same_name(row->cells[i], "both");
    link->two_way = two_way;
    return row_default_id(row, number, &link->user_id);
}

static bool read_link(table_row *row, void *user) {
    link_list *list = user;
    qg_hand_link link = {0};
    if (!read_kind(list, row, &link.move) || !read_ends(row, &link) ||
        !read_named_columns(row, list->count + 1, &link))
        return false;
    while (row->next < row->count)
        if (!read_option(row, &link)) return false;
    if (link.cost < 0) return text_fail(row->text, "cost must not be negative");
    arrput(list->links, link);
    arrput(list->lines, row->text->line_number);
    arrput(list->files, row->text->path);
    list->count++;
    return true;
}

bool link_list_read(const char *path, link_list *list, import_error *error) {
    return table_read(path, read_link, list, error);
}

void link_list_free(link_list *list) {
    arrfree(list->links);
    arrfree(list->lines);
    arrfree(list->files);
    list->count = 0;
}
