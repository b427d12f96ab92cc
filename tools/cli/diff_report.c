/* diff_report.c gives the differences between two meshes as JSON, in words, and as the marks that
 * the picture and the page both draw. */
#include "diff.h"
#include "import/arrays.h"
#include "print.h"

enum { MAX_IN_WORDS = 10 }; /* entries of each list */

/* ---- JSON ---- */

/* `ends` has an entry for each patch, or is NULL. */
static json_t *patches_json(const floor_change *change, const way_end *ends) {
    json_t *list = json_array();
    for (size_t i = 0; i < arrlenu(change->patches); i++) {
        json_t *patch = patch_json(&change->patches[i]);
        if (ends && ends[i].is_known)
            json_join(patch, json_pack("{so ss}", "way_ends", json_point(ends[i].at), "went_on_by",
                                       ends[i].move));
        json_array_append_new(list, patch);
    }
    return list;
}

static json_t *links_json(const diff_side *side) {
    json_t *list = json_array();
    for (size_t i = 0; i < arrlenu(side->links); i++) {
        const qg_crossing *link = &side->links[i];
        json_array_append_new(list, json_pack("{ss so so}", "move",
                                              qg_mesh_move_name(side->nav.mesh, link->move), "from",
                                              json_point(link->from), "to", json_point(link->to)));
    }
    return list;
}

json_t *diff_json(const mesh_diff *diff) {
    const diff_side *before = &diff->before, *after = &diff->after;
    json_t *all = json_pack(
        "{so so ss so}", "old", json_text(before->nav.file), "new", json_text(after->nav.file),
        "result", diff_is_empty(diff) ? "same" : "changed", "from", json_point(diff->from));
    json_object_set_new(all, "reachable_area_lost", json_measure(before->reachable.area));
    json_object_set_new(all, "reachable_area_gained", json_measure(after->reachable.area));
    json_object_set_new(all, "floor_area_removed", json_measure(before->floor.area));
    json_object_set_new(all, "floor_area_added", json_measure(after->floor.area));
    json_object_set_new(all, "lost", patches_json(&before->reachable, diff->way_ends));
    json_object_set_new(all, "gained", patches_json(&after->reachable, NULL));
    json_object_set_new(all, "floor_removed", patches_json(&before->floor, NULL));
    json_object_set_new(all, "floor_added", patches_json(&after->floor, NULL));
    json_object_set_new(all, "links_removed", links_json(before));
    json_object_set_new(all, "links_added", links_json(after));
    return all;
}

/* ---- Words ---- */

static void print_the_rest(FILE *file, size_t count) {
    if (count > MAX_IN_WORDS)
        print(file, "    and %zu more, which --json lists\n", count - MAX_IN_WORDS);
}

static void print_floor(FILE *file, const char *title, const floor_change *change,
                        const way_end *ends) {
    if (!change->pieces) return;
    print(file, "  %s: %.2f m2\n", title, change->area);
    for (size_t i = 0; i < arrlenu(change->patches) && i < MAX_IN_WORDS; i++) {
        const floor_patch *patch = &change->patches[i];
        print(file, "    %.2f m2 at %s", patch->area, format_point(patch->at).text);
        if (ends && ends[i].is_known)
            print_escaped(file, "; the way now ends at %s, where it went on by %s",
                          format_point(ends[i].at).text, ends[i].move);
        print(file, "\n");
    }
    print_the_rest(file, arrlenu(change->patches));
}

static void print_links(FILE *file, const char *title, const diff_side *side) {
    if (!side->links) return;
    print(file, "  %s: %zu\n", title, arrlenu(side->links));
    for (size_t i = 0; i < arrlenu(side->links) && i < MAX_IN_WORDS; i++) {
        const qg_crossing *link = &side->links[i];
        print_escaped(file, "    %s from %s to %s", qg_mesh_move_name(side->nav.mesh, link->move),
                      format_point(link->from).text, format_point(link->to).text);
        print(file, "\n");
    }
    print_the_rest(file, arrlenu(side->links));
}

void diff_print_words(FILE *file, const mesh_diff *diff) {
    print_escaped(file, "%s to %s, starting from %s: %s", diff->before.nav.file,
                  diff->after.nav.file, format_point(diff->from).text,
                  diff_is_empty(diff) ? "the same floor and links" : "changed");
    print(file, "\n");
    if (!diff->after.start.polygon) print(file, "  The start has no floor any more.\n");
    print_floor(file, "No longer reached", &diff->before.reachable, diff->way_ends);
    print_floor(file, "Newly reached", &diff->after.reachable, NULL);
    print_floor(file, "Floor removed", &diff->before.floor, NULL);
    print_floor(file, "Floor added", &diff->after.floor, NULL);
    print_links(file, "Links removed", &diff->before);
    print_links(file, "Links added", &diff->after);
}

/* ---- Marks ----
 * Losses are warm and gains are cool, which readers who confuse red with green can tell apart. */

static void mark_floor(picture_mark **marks, const char *name, uint32_t rgb,
                       const floor_change *change) {
    if (!change->pieces) return;
    picture_mark mark = {.shape = MARK_FLOOR, .rgb = rgb};
    (void)snprintf(mark.text, sizeof mark.text, "%s %.1f m2", name, change->area);
    for (size_t i = 0; i < 3 * arrlenu(change->pieces); i++)
        arrput(mark.points, point_of(change->pieces[i / 3].corners[i % 3]));
    arrput(*marks, mark);
}

static void mark_links(picture_mark **marks, const char *name, uint32_t rgb, qg_crossing *links) {
    if (!links) return;
    picture_mark mark = {.shape = MARK_ARROWS, .rgb = rgb};
    (void)snprintf(mark.text, sizeof mark.text, "%s %zu", name, arrlenu(links));
    for (size_t i = 0; i < arrlenu(links); i++) {
        arrput(mark.points, links[i].from);
        arrput(mark.points, links[i].to);
    }
    arrput(*marks, mark);
}

picture_mark *diff_marks(const mesh_diff *diff) {
    picture_mark *marks = NULL;
    mark_floor(&marks, "no longer reached", 0xF28E2B, &diff->before.reachable);
    mark_floor(&marks, "newly reached", 0x5FD0B0, &diff->after.reachable);
    mark_floor(&marks, "floor removed", 0xC8201E, &diff->before.floor);
    mark_floor(&marks, "floor added", 0x0B8A6A, &diff->after.floor);
    mark_links(&marks, "links removed", 0x7A1010, diff->before.links);
    mark_links(&marks, "links added", 0x064D3C, diff->after.links);
    picture_mark ends = {.shape = MARK_DOTS, .rgb = 0xFFE14D, .text = "the way now ends"};
    for (size_t i = 0; i < arrlenu(diff->way_ends); i++)
        if (diff->way_ends[i].is_known) arrput(ends.points, diff->way_ends[i].at);
    if (ends.points) arrput(marks, ends);
    picture_mark start = {.shape = MARK_DOTS, .rgb = 0xFFFFFF, .text = "start"};
    arrput(start.points, diff->from);
    arrput(marks, start);
    return marks;
}

void diff_marks_free(picture_mark *marks) {
    for (size_t i = 0; i < arrlenu(marks); i++) arrfree(marks[i].points);
    arrfree(marks);
}
