/* legend.c: the legend is a strip under the picture, whose entries run from left to right and wrap.
 * It is laid out before the camera is fitted, so that it never covers the level. The axes above it
 * double as a scale bar. */
#include "legend.h"

#include "overlay.h"
#include "stages.h"
#include "stroke.h"

#include <qinggong/moves.h>

#define MARGIN 20.0 /* points */
#define ROW_HEIGHT 28.0
#define SYMBOL_WIDTH 26.0
#define GAP 8.0
#define PATCH_HEIGHT 16.0
#define MAX_AXIS_LENGTH 90.0
#define MIN_AXIS_LENGTH 8.0 /* A shorter axis points at the eye, and is not drawn. */
#define AXIS_NAME_GAP 11.0  /* from an axis's tip to the middle of its name */
#define AXES_MARGIN 30.0
#define PADDING 0.8 /* rows, from the strip's top or bottom to the middle of the nearest row */

/* How much light these get, so that they look as they do in the picture or stand out from it. */
#define LEVEL_LIGHT 0.85
#define STRIP_LIGHT 0.96
#define PATCH_BORDER_LIGHT 0.5

static char *add_entry(legend *key, legend_symbol symbol, colour rgb) {
    legend_entry *entry = &key->entries[key->count++];
    *entry = (legend_entry){.symbol = symbol, .rgb = rgb};
    return entry->text;
}

static bool polygon_is_shown(const qg_polygon_info *polygon, const box *bounds) {
    box around = box_empty();
    for (uint32_t i = 0; i < polygon->corner_count; i++)
        box_add(&around, vector_of(polygon->corners[i]));
    const box overlap = box_intersection(around, *bounds);
    return !box_is_empty(&overlap);
}

static void add_areas(legend *key, const qg_world *world, const box *bounds) {
    size_t counts[QG_AREA_COUNT] = {0}, shown = 0, all = 0;
    for (qg_polygon_id id = 0; (id = qg_next_polygon(world, id)); all++) {
        qg_polygon_info polygon = QG_POLYGON_INFO_INIT;
        if (!qg_polygon_get_info(world, id, &polygon) || !polygon_is_shown(&polygon, bounds))
            continue;
        counts[polygon.area]++;
        shown++;
    }
    char *text = add_entry(key, SYMBOL_PATCH, mixed(level_colour, area_colour(0), MESH_OPACITY));
    if (shown < all)
        (void)snprintf(text, MAX_TEXT_LENGTH, "polygons %zu of %zu", shown, all);
    else
        (void)snprintf(text, MAX_TEXT_LENGTH, "polygons %zu", all);
    for (unsigned area = 1; area < QG_AREA_COUNT; area++)
        if (counts[area] > 0)
            (void)snprintf(
                add_entry(key, SYMBOL_PATCH, mixed(level_colour, area_colour(area), MESH_OPACITY)),
                MAX_TEXT_LENGTH, "area %u: %zu", area, counts[area]);
}

static void add_links(legend *key, const picture_subject *subject, const box *bounds,
                      uint32_t hidden) {
    const qg_world *world = subject->world;
    size_t counts[QG_MOVE_COUNT] = {0};
    qg_crossing crossing = QG_CROSSING_INIT;
    for (qg_link_id id = 0; (id = qg_next_link(world, id));)
        if (link_is_shown(world, id, bounds, &crossing)) counts[crossing.move]++;
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++)
        if (counts[move] > 0)
            (void)snprintf(add_entry(key, SYMBOL_ARROW, move_colour(move)), MAX_TEXT_LENGTH,
                           "%s %zu%s", qg_settings_move_name(subject->settings, move), counts[move],
                           hidden & QG_MOVE_BIT(move) ? " (hidden)" : "");
}

typedef struct feature_usage {
    bool seen, filled;
    uint32_t max_value; /* of its values */
} feature_usage;

static bool record_feature(void *user, const qg_primitive *primitive) {
    feature_usage *features = user;
    if (primitive->feature >= MAX_FEATURES || primitive->point_count == 1) return true;
    feature_usage *feature = &features[primitive->feature];
    feature->seen = true;
    feature->filled = primitive->filled;
    if (primitive->value > feature->max_value) feature->max_value = primitive->value;
    return true;
}

static void add_distance(legend *key, uint32_t cells) {
    (void)snprintf(
        add_entry(key, SYMBOL_PATCH, colour_from(qg_feature_colour(QG_FEATURE_DISTANCE, cells))),
        MAX_TEXT_LENGTH, "distance %u", (unsigned)cells);
}

static void add_features(legend *key, const picture_subject *subject, const box *bounds) {
    feature_usage features[MAX_FEATURES] = {{0}};
    draw_stage_primitives(subject, PICTURE_EARLY_LAYERS, bounds, record_feature, features);
    for (qg_feature f = 0; f < MAX_FEATURES; f++) {
        if (!features[f].seen) continue;
        if (f == QG_FEATURE_DISTANCE) {
            add_distance(key, 1);
            if (features[f].max_value > 1) add_distance(key, features[f].max_value);
            continue;
        }
        const legend_symbol symbol = features[f].filled ? SYMBOL_PATCH : SYMBOL_LINE;
        (void)snprintf(add_entry(key, symbol, colour_from(qg_feature_colour(f, 0))),
                       MAX_TEXT_LENGTH, "%s",
                       f == QG_FEATURE_REGION ? "regions, a colour each" : qg_feature_name(f));
    }
}

static void add_path(legend *key, const qg_path *path, legend_symbol symbol) {
    char *text = add_entry(key, symbol, move_colour(QG_MOVE_WALK));
    if (path->status == QG_PATH_FAILED)
        (void)snprintf(text, MAX_TEXT_LENGTH, "no path");
    else
        (void)snprintf(text, MAX_TEXT_LENGTH, "%s%spath %.1f m",
                       symbol == SYMBOL_GUARD ? "guard's " : "",
                       path->status == QG_PATH_PARTIAL ? "partial " : "", (double)path->length);
}

static void lay_out(legend *key, const framebuffer *image) {
    const double point = image->samples_per_point, margin = MARGIN * point,
                 row = ROW_HEIGHT * point;
    double x = margin, y = PADDING * row;
    for (size_t i = 0; i < key->count; i++) {
        legend_entry *entry = &key->entries[i];
        const double width = (SYMBOL_WIDTH + GAP) * point + text_width(image, entry->text);
        if (x > margin && x + width > image->width - margin) {
            x = margin;
            y += row;
        }
        entry->x = x;
        entry->y = y;
        x += width + margin;
    }
    key->height = fmin(y + PADDING * row, image->height / 2.0);
}

void legend_plan(legend *key, const framebuffer *image, const picture_subject *subject,
                 uint32_t hidden_moves) {
    key->count = 0;
    if (subject->scene->triangle_count > 0 && !(subject->layers & QG_DRAW_SPANS))
        (void)snprintf(add_entry(key, SYMBOL_PATCH, dimmed(level_colour, LEVEL_LIGHT)),
                       MAX_TEXT_LENGTH, "level");
    add_features(key, subject, &image->bounds);
    if (subject->layers & QG_DRAW_POLYGONS) add_areas(key, subject->world, &image->bounds);
    if (subject->layers & QG_DRAW_LINKS) add_links(key, subject, &image->bounds, hidden_moves);
    for (size_t i = 0; i < subject->mark_count; i++) {
        const picture_mark *mark = &subject->marks[i];
        const legend_symbol symbol = mark->shape == MARK_ARROWS ? SYMBOL_ARROW : SYMBOL_PATCH;
        (void)snprintf(add_entry(key, symbol, colour_from(mark->rgb)), MAX_TEXT_LENGTH, "%s",
                       mark->text);
    }
    if (subject->path) add_path(key, subject->path, SYMBOL_PATH);
    if (subject->path && subject->guard_path) add_path(key, subject->guard_path, SYMBOL_GUARD);
    lay_out(key, image);
}

static void draw_symbol(framebuffer *image, const legend_entry *entry, double y) {
    const double point = image->samples_per_point, left = entry->x,
                 right = left + SYMBOL_WIDTH * point;
    vector ends[2] = {{left + 2 * point, y, IN_FRONT}, {right - 2 * point, y, IN_FRONT}};
    if (entry->symbol == SYMBOL_PATCH) {
        const double top = y - PATCH_HEIGHT / 2 * point, bottom = y + PATCH_HEIGHT / 2 * point;
        framebuffer_fill(image, left, top, right, bottom, dimmed(entry->rgb, PATCH_BORDER_LIGHT));
        framebuffer_fill(image, left + point, top + point, right - point, bottom - point,
                         entry->rgb);
    } else if (entry->symbol == SYMBOL_LINE) {
        stroke_line(image, &(pen){entry->rgb, .width = 3, .opacity = 1}, ends, 2);
    } else if (entry->symbol == SYMBOL_ARROW) {
        draw_arrow(image, &(pen){entry->rgb, .width = 3.5, .opacity = 1}, 10, ends, 2);
    } else {
        const double scale = entry->symbol == SYMBOL_GUARD ? GUARD_SCALE : 1;
        stroke_line(image, &(pen){text_colour, .width = CASING_WIDTH * scale, .opacity = 1}, ends,
                    2);
        stroke_line(image, &(pen){entry->rgb, .width = PATH_WIDTH * scale, .opacity = 1}, ends, 2);
    }
}

/* The largest of 1, 2 or 5 times a power of ten that is at most `limit`. */
static double round_length(double limit) {
    const double power = pow(10, floor(log10(limit)));
    if (limit >= 5 * power) return 5 * power;
    return limit >= 2 * power ? 2 * power : power;
}

static void draw_axis(framebuffer *image, vector origin, vector reach, const char *name) {
    const vector along = {dot(reach, image->eye.right), dot(reach, image->eye.down), 0};
    if (length_of(along) < MIN_AXIS_LENGTH * image->samples_per_point) return;
    vector ends[2] = {origin, plus(origin, along)};
    draw_arrow(image, &(pen){text_colour, .width = 1.4, .opacity = 1}, 6, ends, 2);
    const vector position = plus(
        plus(origin, along), times(normalized(along), AXIS_NAME_GAP * image->samples_per_point));
    draw_text(image, name, position.x - text_width(image, name) / 2, position.y);
}

static void draw_axes(framebuffer *image, double bottom) {
    const double metres =
        round_length(MAX_AXIS_LENGTH * image->samples_per_point / image->eye.scale);
    const double length = metres * image->eye.scale,
                 margin = AXES_MARGIN * image->samples_per_point;
    const camera *eye = &image->eye;
    const double leftward = fmax(0, -fmin(eye->right.x, eye->right.z)) * length;
    const double downward = fmax(0, fmax(eye->down.x, eye->down.z)) * length;
    const vector origin = {margin + leftward,
                           bottom - margin - downward - ROW_HEIGHT * image->samples_per_point,
                           IN_FRONT};
    draw_axis(image, origin, (vector){length, 0, 0}, "x");
    draw_axis(image, origin, (vector){0, 0, length}, "z");
    char text[MAX_TEXT_LENGTH];
    (void)snprintf(text, sizeof text, "axes %g m", metres);
    draw_text(image, text, MARGIN * image->samples_per_point,
              bottom - 0.6 * ROW_HEIGHT * image->samples_per_point);
}

void legend_draw(const legend *key, framebuffer *image) {
    const double top = image->height - key->height;
    draw_axes(image, top);
    framebuffer_fill(image, 0, top, image->width, image->height,
                     dimmed(background_colour, STRIP_LIGHT));
    for (size_t i = 0; i < key->count; i++) {
        const legend_entry *entry = &key->entries[i];
        draw_symbol(image, entry, top + entry->y);
        draw_text(image, entry->text, entry->x + (SYMBOL_WIDTH + GAP) * image->samples_per_point,
                  top + entry->y);
    }
}
