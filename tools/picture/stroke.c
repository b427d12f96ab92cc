/* stroke.c: a line is every sample within half its width of a segment. Where two segments of one
 * line meet, a sample belongs to the nearer, so a translucent line has no beads at its bends. */
#include "stroke.h"

#include "scan.h"

#define DASH_POINTS 5.0

static void paint_sample(canvas *image, colour paint, size_t at, double opacity) {
    if (opacity > 0) image->colours[at] = mixed(image->colours[at], paint, opacity);
}

/* How far along a to b (0 to 1) the spot nearest to (x, y) lies. */
static double nearest_fraction(vector a, vector b, double x, double y) {
    const double dx = b.x - a.x, dy = b.y - a.y, squared = dx * dx + dy * dy;
    return squared > 0 ? clamp(((x - a.x) * dx + (y - a.y) * dy) / squared, 0, 1) : 0;
}

static double distance_to(vector spot, double x, double y) {
    return sqrt((spot.x - x) * (spot.x - x) + (spot.y - y) * (spot.y - y));
}

static double distance_to_segment(vector a, vector b, double x, double y) {
    return distance_to(between(a, b, nearest_fraction(a, b, x, y)), x, y);
}

typedef struct segment {
    vector a, b;
    const vector *before, *after; /* the line's spots next to these, or NULL at its ends */
    double start, length;         /* in samples along the line */
} segment;

static bool belongs_to_a_neighbour(const segment *part, double distance, double x, double y) {
    const double tie = 1e-6; /* round a bend both are as near; the earlier takes the sample */
    return (part->before && distance_to_segment(*part->before, part->a, x, y) <= distance + tie) ||
           (part->after && distance_to_segment(part->b, *part->after, x, y) < distance - tie);
}

static void stroke_sample(canvas *image, const pen *style, const segment *part, int x, int y) {
    const double fraction = nearest_fraction(part->a, part->b, x + 0.5, y + 0.5);
    const vector spot = between(part->a, part->b, fraction);
    const double distance = distance_to(spot, x + 0.5, y + 0.5),
                 width = style->width * image->point;
    const double cover = clamp(width / 2 + 0.5 - distance, 0, 1);
    if (cover == 0 || belongs_to_a_neighbour(part, distance, x + 0.5, y + 0.5)) return;
    const size_t at = canvas_index(image, x, y);
    const double dashes = (part->start + fraction * part->length) / (DASH_POINTS * image->point);
    if (spot.z - image->slack - width <= image->depth[at])
        paint_sample(image, style->paint, at, cover * style->opacity);
    else if (fmod(dashes, 2) < 1.2)
        paint_sample(image, style->paint, at, cover * style->hidden_opacity);
}

static void stroke_segment(canvas *image, const pen *style, const segment *part) {
    const vector a = part->a, b = part->b;
    const double reach = style->width * image->point / 2 + 1;
    const int end_y = (int)clamp(fmax(a.y, b.y) + reach + 1, 0, image->height);
    for (int y = (int)clamp(fmin(a.y, b.y) - reach, 0, image->height); y < end_y; y++) {
        /* Only the part of the segment within reach of this row matters to it. */
        const double rise = b.y - a.y;
        const double from = rise != 0 ? clamp((y - reach - a.y) / rise, 0, 1) : 0;
        const double to = rise != 0 ? clamp((y + 1 + reach - a.y) / rise, 0, 1) : 1;
        const double from_x = between(a, b, from).x, to_x = between(a, b, to).x;
        const int end_x = (int)clamp(fmax(from_x, to_x) + reach + 1, 0, image->width);
        for (int x = (int)clamp(fmin(from_x, to_x) - reach, 0, image->width); x < end_x; x++)
            stroke_sample(image, style, part, x, y);
    }
}

void stroke_line(canvas *image, const pen *style, const vector *spots, size_t count) {
    if (count == 1) stroke_segment(image, style, &(segment){.a = spots[0], .b = spots[0]});
    double start = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        const segment part = {.a = spots[i],
                              .b = spots[i + 1],
                              .before = i > 0 ? &spots[i - 1] : NULL,
                              .after = i + 2 < count ? &spots[i + 2] : NULL,
                              .start = start,
                              .length = distance_to(spots[i], spots[i + 1].x, spots[i + 1].y)};
        stroke_segment(image, style, &part);
        start += part.length;
    }
}

void fill_triangle(canvas *image, const pen *style, const vector spots[3]) {
    const double slack = image->slack + style->width * image->point;
    for (scan row = scan_begin(spots, image->width, image->height); scan_next_row(&row);) {
        for (int x = row.left; x < row.right; x++) {
            const size_t at = canvas_index(image, x, row.y);
            const bool seen = scan_depth(&row, x) - slack <= image->depth[at];
            paint_sample(image, style->paint, at, seen ? style->opacity : style->hidden_opacity);
        }
    }
}

void stroke_world_segment(canvas *image, const pen *style, vector a, vector b) {
    if (!box_clip_segment(&image->bounds, &a, &b)) return;
    const vector spots[2] = {to_screen(&image->eye, a), to_screen(&image->eye, b)};
    stroke_line(image, style, spots, 2);
}

void fill_world_triangle(canvas *image, const pen *style, vector a, vector b, vector c) {
    vector corners[MOST_CLIPPED_CORNERS] = {a, b, c};
    const size_t count = box_clip_triangle(&image->bounds, corners);
    for (size_t i = 0; i < count; i++) corners[i] = to_screen(&image->eye, corners[i]);
    for (size_t i = 2; i < count; i++)
        fill_triangle(image, style, (const vector[]){corners[0], corners[i - 1], corners[i]});
}
