/* stroke.c draws thick, antialiased lines and arrows. A line covers every sample within half its
 * width of one of its segments. Where two segments meet, a sample belongs only to the nearer one,
 * so that a translucent line is not blended twice, and darker, at its bends. */
#include "stroke.h"

#include "import/arrays.h"
#include "rasterizer.h"

#define DASH_POINTS 5.0 /* half of the length of a dash and its gap together */
#define DASH_SHARE 0.6  /* of that whole length, which is drawn */

static void blend_sample(framebuffer *image, colour rgb, size_t at, double opacity) {
    if (opacity > 0) image->colours[at] = mixed(image->colours[at], rgb, opacity);
}

/* How far along a to b (0 to 1) the point nearest to (x, y) lies. */
static double nearest_fraction(vector a, vector b, double x, double y) {
    const double dx = b.x - a.x, dy = b.y - a.y, squared = dx * dx + dy * dy;
    return squared > 0 ? clamp(((x - a.x) * dx + (y - a.y) * dy) / squared, 0, 1) : 0;
}

static double distance_to(vector p, double x, double y) {
    return sqrt((p.x - x) * (p.x - x) + (p.y - y) * (p.y - y));
}

static double distance_to_segment(vector a, vector b, double x, double y) {
    return distance_to(lerp(a, b, nearest_fraction(a, b, x, y)), x, y);
}

typedef struct segment {
    vector a, b;
    const vector *before, *after; /* the line's points next to these, or NULL at its ends */
    double start, length;         /* in samples along the line */
} segment;

static bool belongs_to_a_neighbour(const segment *part, double distance, double x, double y) {
    const double tie = 1e-6; /* round a bend both are as near; the earlier takes the sample */
    return (part->before && distance_to_segment(*part->before, part->a, x, y) <= distance + tie) ||
           (part->after && distance_to_segment(part->b, *part->after, x, y) < distance - tie);
}

static void stroke_sample(framebuffer *image, const pen *style, const segment *part, int x, int y) {
    const double fraction = nearest_fraction(part->a, part->b, x + 0.5, y + 0.5);
    const vector screen_point = lerp(part->a, part->b, fraction);
    const double distance = distance_to(screen_point, x + 0.5, y + 0.5),
                 width = style->width * image->samples_per_point;
    /* Coverage falls from 1 to 0 over the one sample at the line's edge, which antialiases it. */
    const double coverage = clamp(width / 2 + 0.5 - distance, 0, 1);
    if (coverage == 0 || belongs_to_a_neighbour(part, distance, x + 0.5, y + 0.5)) return;
    const size_t at = framebuffer_index(image, x, y);
    const double dashes =
        (part->start + fraction * part->length) / (DASH_POINTS * image->samples_per_point);
    /* The width is added to the bias so that a line on a slope is not half buried in it. A line
     * that fails the depth test is drawn dashed. */
    if (screen_point.z - image->depth_bias - width <= image->depth[at])
        blend_sample(image, style->rgb, at, coverage * style->opacity);
    else if (fmod(dashes, 2) < 2 * DASH_SHARE)
        blend_sample(image, style->rgb, at, coverage * style->hidden_opacity);
}

static void stroke_segment(framebuffer *image, const pen *style, const segment *part) {
    const vector a = part->a, b = part->b;
    const double reach = style->width * image->samples_per_point / 2 + 1;
    const int end_y = (int)clamp(fmax(a.y, b.y) + reach + 1, 0, image->height);
    for (int y = (int)clamp(fmin(a.y, b.y) - reach, 0, image->height); y < end_y; y++) {
        /* Only the part of the segment within reach of this row matters to it. */
        const double rise = b.y - a.y;
        const double from = rise != 0 ? clamp((y - reach - a.y) / rise, 0, 1) : 0;
        const double to = rise != 0 ? clamp((y + 1 + reach - a.y) / rise, 0, 1) : 1;
        const double from_x = lerp(a, b, from).x, to_x = lerp(a, b, to).x;
        const int end_x = (int)clamp(fmax(from_x, to_x) + reach + 1, 0, image->width);
        for (int x = (int)clamp(fmin(from_x, to_x) - reach, 0, image->width); x < end_x; x++)
            stroke_sample(image, style, part, x, y);
    }
}

void stroke_line(framebuffer *image, const pen *style, const vector *screen_points, size_t count) {
    if (count == 1)
        stroke_segment(image, style, &(segment){.a = screen_points[0], .b = screen_points[0]});
    double start = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        const segment part = {.a = screen_points[i],
                              .b = screen_points[i + 1],
                              .before = i > 0 ? &screen_points[i - 1] : NULL,
                              .after = i + 2 < count ? &screen_points[i + 2] : NULL,
                              .start = start,
                              .length = distance_to(screen_points[i], screen_points[i + 1].x,
                                                    screen_points[i + 1].y)};
        stroke_segment(image, style, &part);
        start += part.length;
    }
}

void fill_triangle(framebuffer *image, const pen *style, const vector screen_points[3]) {
    const double depth_bias = image->depth_bias + style->width * image->samples_per_point;
    for (scanline row = scanline_begin(screen_points, image->width, image->height);
         scanline_next(&row);) {
        for (int x = row.left; x < row.right; x++) {
            const size_t at = framebuffer_index(image, x, row.y);
            const bool seen = scanline_depth(&row, x) - depth_bias <= image->depth[at];
            blend_sample(image, style->rgb, at, seen ? style->opacity : style->hidden_opacity);
        }
    }
}

void stroke_world_segment(framebuffer *image, const pen *style, vector a, vector b) {
    if (!box_clip_segment(&image->bounds, &a, &b)) return;
    const vector screen_points[2] = {to_screen(&image->eye, a), to_screen(&image->eye, b)};
    stroke_line(image, style, screen_points, 2);
}

void fill_world_triangle(framebuffer *image, const pen *style, vector a, vector b, vector c) {
    vector corners[MAX_CLIPPED_CORNERS] = {a, b, c};
    const size_t count = box_clip_triangle(&image->bounds, corners);
    for (size_t i = 0; i < count; i++) corners[i] = to_screen(&image->eye, corners[i]);
    for (size_t i = 2; i < count; i++)
        fill_triangle(image, style, (const vector[]){corners[0], corners[i - 1], corners[i]});
}

/* Arrows. An arrowhead is a triangle in screen space, so it looks the same from every side. It
 * points away from the place one head's length back along the line, and not along the last segment,
 * which may be very short. */

#define HEAD_SPREAD 0.4      /* half a head's width, over its length */
#define LONGEST_HEAD 0.4     /* of the whole arrow's length */
#define HIDDEN_HEAD_FADE 0.6 /* A hidden head is not dashed, so it is fainter instead. */

static double screen_distance(vector a, vector b) {
    return hypot(a.x - b.x, a.y - b.y);
}

/* Shortens a line by `length` samples, in place. Returns how many points are left. */
static size_t shorten(vector *screen_points, size_t count, double length) {
    for (; count > 1; count--) {
        const double last = screen_distance(screen_points[count - 2], screen_points[count - 1]);
        if (last > length) {
            screen_points[count - 1] =
                lerp(screen_points[count - 1], screen_points[count - 2], length / last);
            break;
        }
        length -= last;
    }
    return count;
}

static void draw_head(framebuffer *image, const pen *style, vector base, vector tip) {
    const vector side = times((vector){tip.y - base.y, base.x - tip.x, 0}, HEAD_SPREAD);
    const vector corners[] = {tip, plus(base, side), minus(base, side), tip};
    pen solid = *style;
    solid.hidden_opacity *= HIDDEN_HEAD_FADE;
    fill_triangle(image, &solid, corners);
    /* The head gets an outline as thick as half the line, so that a wide, dark arrow drawn under a
     * narrow one surrounds its head too. */
    solid.width /= 2;
    solid.hidden_opacity = 0;
    stroke_line(image, &solid, corners, 4);
}

void draw_arrow(framebuffer *image, const pen *style, double head, vector *screen_points,
                size_t count) {
    if (count == 0) return;
    double length = 0;
    for (size_t i = 1; i < count; i++)
        length += screen_distance(screen_points[i - 1], screen_points[i]);
    const vector tip = screen_points[count - 1];
    const size_t left =
        shorten(screen_points, count, fmin(head * image->samples_per_point, LONGEST_HEAD * length));
    stroke_line(image, style, screen_points, left);
    if (head > 0) draw_head(image, style, screen_points[left - 1], tip);
}

void draw_world_arrow(framebuffer *image, const pen *style, double head, const qg_vec3 *points,
                      size_t count) {
    vector *run = resize_or_exit(NULL, count * sizeof *run); /* since it last came into bounds */
    size_t length = 0;
    for (size_t i = 1; i < count; i++) {
        vector a = vector_of(points[i - 1]), b = vector_of(points[i]);
        const bool stays = box_contains(&image->bounds, b);
        if (!box_clip_segment(&image->bounds, &a, &b)) continue;
        if (length == 0) run[length++] = to_screen(&image->eye, a);
        run[length++] = to_screen(&image->eye, b);
        /* Where the line leaves the bounds, draw what has been gathered, with no head. */
        if (stays) continue;
        stroke_line(image, style, run, length);
        length = 0;
    }
    draw_arrow(image, style, head, run, length);
    free(run);
}
