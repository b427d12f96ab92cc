/* diff_page.c writes the differences as one HTML page: for each map, a plan in SVG and the report
 * in words. The page has no script and loads nothing. A box in its key hides a layer, by CSS alone.
 * The layers are see-through, since floor may have come and gone at one spot, on two storeys. */
#include "diff.h"
#include "import/arrays.h"
#include "picture/framing.h"
#include "picture/triangles.h"
#include "print.h"

#include <string.h>

enum { MAX_LAYERS = 8 };                                /* as many marks as diff_marks() can make */
enum { LINE_WIDTH = 2, DOT_WIDTH = 11, RIM_WIDTH = 2 }; /* pixels */

void diff_page_head(FILE *file) {
    print(file,
          "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n"
          "<title>What changed</title>\n<style>\n"
          "body { font: 16px sans-serif; max-width: 70em; margin: 1em auto; padding: 0 1em }\n"
          "pre { white-space: pre-wrap }\nlabel { margin-right: 1em; white-space: nowrap }\n"
          "label b { display: inline-block; width: 1em; height: 1em; border: 1px solid }\n"
          "svg { width: 100%%; max-height: 85vh; background: #f6f5f1; margin-top: 0.5em }\n"
          "path { vector-effect: non-scaling-stroke; stroke-linecap: round }\n"
          "g path { fill-opacity: 0.75 }\n");
    for (int i = 0; i < MAX_LAYERS; i++)
        print(file, "section:has(input.layer%d:not(:checked)) g.layer%d { display: none }\n", i, i);
    print(file, "</style>\n<h1>What changed</h1>\n");
}

/* Every name of the user's reaches the page through here. */
static void print_as_text(FILE *file, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            print(file, "&#%d;", *text);
        else
            (void)fputc(*text, file);
    }
}

void diff_page_note(FILE *file, const char *text) {
    print(file, "<pre>");
    print_as_text(file, text);
    print(file, "</pre>\n");
}

/* The plan's coordinates are metres from its corner, which keeps them short and exact. */
typedef struct plan {
    FILE *file;
    box bounds;
} plan;

static void print_step(const plan *map, char command, vector point) {
    print(map->file, "%c%.2f %.2f", command, point.x - map->bounds.low.x,
          point.z - map->bounds.low.z);
}

static void print_triangle(const triangle *face, void *user) {
    for (size_t i = 0; i < 3; i++) print_step(user, i == 0 ? 'M' : 'L', face->corners[i]);
}

static void print_mark(const plan *map, const picture_mark *mark, size_t layer) {
    static const size_t points_in_one[] = {[MARK_FLOOR] = 3, [MARK_ARROWS] = 2, [MARK_DOTS] = 1};
    /* A dot is a line of no length, drawn twice so that it has a dark rim. */
    print(map->file, "<g class=\"layer%zu\"><title>%s</title>", layer, mark->text);
    for (int is_rim = mark->shape == MARK_DOTS; is_rim >= 0; is_rim--) {
        print(map->file, "<path %s=\"#%06x\" stroke-width=\"%d\" d=\"",
              mark->shape == MARK_FLOOR ? "fill" : "stroke", is_rim ? 0 : (unsigned)mark->rgb,
              mark->shape == MARK_DOTS ? DOT_WIDTH + 2 * RIM_WIDTH * is_rim : LINE_WIDTH);
        for (size_t i = 0; i < arrlenu(mark->points); i++) {
            print_step(map, i % points_in_one[mark->shape] ? 'L' : 'M', vector_of(mark->points[i]));
            if (mark->shape == MARK_DOTS) print(map->file, "h0");
        }
        print(map->file, "\"/>");
    }
    print(map->file, "</g>\n");
}

static void print_plan(FILE *file, const navigation *nav, picture_mark *marks) {
    const picture_view view = picture_default_view();
    const picture_subject subject = {.world = nav->world,
                                     .settings = &nav->settings,
                                     .marks = marks,
                                     .mark_count = arrlenu(marks)};
    plan map = {file, frame_bounds(&subject, &view)};
    const vector size = minus(map.bounds.high, map.bounds.low);
    if (box_is_empty(&map.bounds)) return;
    for (size_t i = 0; i < arrlenu(marks); i++)
        print(file,
              "<label><input type=\"checkbox\" class=\"layer%zu\" checked> "
              "<b style=\"background: #%06x\"></b> %s</label>\n",
              i, (unsigned)marks[i].rgb, marks[i].text);
    print(file,
          "<svg role=\"img\" aria-label=\"The changes from above\" viewBox=\"0 0 %.2f %.2f\">\n"
          "<path fill=\"#b4c8de\" d=\"",
          size.x, size.z);
    visit_mesh(nav->world, &map.bounds, print_triangle, &map);
    print(file, "\"/>\n");
    for (size_t i = 0; i < arrlenu(marks); i++) print_mark(&map, &marks[i], i);
    print(file,
          "</svg>\n<p>The new floor from above: x runs right from %.0f to %.0f, and z down from "
          "%.0f to %.0f.</p>\n",
          map.bounds.low.x, map.bounds.high.x, map.bounds.low.z, map.bounds.high.z);
}

void diff_page_section(FILE *file, const mesh_diff *diff) {
    /* The page is made to be sent to others, so it names the files without their folders. */
    mesh_diff shown = *diff;
    shown.before.nav.file = base_name(diff->before.nav.file);
    shown.after.nav.file = base_name(diff->after.nav.file);
    print(file, "<section>\n<h2>");
    print_as_text(file, shown.after.nav.file);
    print(file, "</h2>\n");
    if (!diff_is_empty(diff)) {
        picture_mark *marks = diff_marks(diff);
        print_plan(file, &diff->after.nav, marks);
        diff_marks_free(marks);
    }
    text_buffer words;
    diff_print_words(buffer_open(&words), &shown);
    diff_page_note(file, buffer_close(&words));
    free(words.text);
    print(file, "</section>\n");
}
