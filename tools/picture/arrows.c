/* arrows.c: a head is a triangle that faces the eye, so it reads the same from every side. It aims
 * from a head's length back along the line, which stays steady however the track's points fall. */
#include "arrows.h"

#include "import/arrays.h"

#define HEAD_SPREAD 0.4 /* half a head's width, over its length */

static double flat_distance(vector a, vector b) {
    return hypot(a.x - b.x, a.y - b.y);
}

/* Shortens a line by `length` samples, in place. Returns how many spots are left. */
static size_t shorten(vector *spots, size_t count, double length) {
    for (; count > 1; count--) {
        const double last = flat_distance(spots[count - 2], spots[count - 1]);
        if (last > length) {
            spots[count - 1] = between(spots[count - 1], spots[count - 2], length / last);
            break;
        }
        length -= last;
    }
    return count;
}

static void draw_head(canvas *image, const pen *style, vector base, vector tip) {
    const vector side = times((vector){tip.y - base.y, base.x - tip.x, 0}, HEAD_SPREAD);
    const vector corners[] = {tip, plus(base, side), minus(base, side), tip};
    pen solid = *style;
    solid.hidden_opacity *= 0.6;
    fill_triangle(image, &solid, corners);
    /* A rim that grows with the pen lets a wider, darker arrow outline a narrower one. */
    solid.width /= 2;
    solid.hidden_opacity = 0;
    stroke_line(image, &solid, corners, 4);
}

void draw_arrow(canvas *image, const pen *style, double head, vector *spots, size_t count) {
    if (count == 0) return;
    double length = 0;
    for (size_t i = 1; i < count; i++) length += flat_distance(spots[i - 1], spots[i]);
    const vector tip = spots[count - 1];
    const size_t left = shorten(spots, count, fmin(head * image->point, 0.4 * length));
    stroke_line(image, style, spots, left);
    if (head > 0) draw_head(image, style, spots[left - 1], tip);
}

void draw_world_arrow(canvas *image, const pen *style, double head, const qg_vec3 *points,
                      size_t count) {
    vector *run = resize_or_exit(NULL, count * sizeof *run); /* since it last came into bounds */
    size_t length = 0;
    for (size_t i = 1; i < count; i++) {
        vector a = vector_of(points[i - 1]), b = vector_of(points[i]);
        const bool stays = box_holds(&image->bounds, b);
        if (!box_clip_segment(&image->bounds, &a, &b)) continue;
        if (length == 0) run[length++] = to_screen(&image->eye, a);
        run[length++] = to_screen(&image->eye, b);
        if (stays) continue;
        stroke_line(image, style, run, length);
        length = 0;
    }
    draw_arrow(image, style, head, run, length);
    free(run);
}
