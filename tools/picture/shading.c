/* shading.c: three depth buffers are filled first, and then each sample is coloured once.
 *
 *     the level, from the eye    its grey, by which way it faces; creases and silhouettes
 *     the level, from the sun    cast shadows (Williams 1978), which show how high things are
 *     the mesh, from the eye     a translucent tint, wherever the level does not hide it
 *
 * In a picture of an earlier stage, spans take the level's place, and cells the mesh's. */
#include "shading.h"

#include "framing.h"
#include "layer.h"
#include "stages.h"

#define SUN_TURN (-65.0) /* degrees round from the eye: over the left shoulder */
#define SUN_ELEVATION 50.0
#define CREASE_COSINE 0.82 /* faces that meet at over 35 degrees get a line */
#define SILHOUETTE_STEP 6  /* samples of depth that make a jump, not a slope */
#define MESH_OPACITY 0.7
#define SMALLEST_GRID 4.0 /* points; finer cells get no lines between them */

typedef struct buffers {
    layer level, sun, mesh;
    double usual_height, storey; /* metres: where most of the floor is, and a marked rise from it */
    double cell;                 /* metres */
} buffers;

static size_t index_in(const layer *buffer, int x, int y) {
    return (size_t)y * (size_t)buffer->width + (size_t)x;
}

static double is_lit(const layer *sun, int x, int y, double depth) {
    if (x < 0 || y < 0 || x >= sun->width || y >= sun->height) return 1;
    return depth <= sun->depth[index_in(sun, x, y)];
}

/* 0 in shadow to 1 in the sun, blended over four samples. The point is first lifted off its
 * surface, or the surface would shadow itself. */
static double sunlight_at(const layer *sun, vector point, vector normal) {
    const vector spot = to_screen(&sun->eye, plus(point, times(normal, 2 / sun->eye.scale)));
    const double left = floor(spot.x - 0.5), top = floor(spot.y - 0.5);
    const double across = spot.x - 0.5 - left, down = spot.y - 0.5 - top;
    const int x = (int)clamp(left, -2, sun->width), y = (int)clamp(top, -2, sun->height);
    const double upper =
        is_lit(sun, x, y, spot.z) * (1 - across) + is_lit(sun, x + 1, y, spot.z) * across;
    const double lower =
        is_lit(sun, x, y + 1, spot.z) * (1 - across) + is_lit(sun, x + 1, y + 1, spot.z) * across;
    return upper * (1 - down) + lower * down;
}

/* From the sky, from the eye and from the sun. The first two keep shadows pale enough to read. */
static double light_at(const buffers *all, const layer *seen, int x, int y) {
    const size_t at = index_in(seen, x, y);
    const vector normal = tag_normal(seen->tags[at]);
    const vector point = to_world(&seen->eye, (vector){x + 0.5, y + 0.5, seen->depth[at]});
    const double facing_sun = -dot(normal, all->sun.eye.forward);
    const double sun = facing_sun > 0 ? facing_sun * sunlight_at(&all->sun, point, normal) : 0;
    return clamp(0.56 + 0.16 * normal.y - 0.10 * dot(normal, seen->eye.forward) + 0.25 * sun, 0, 1);
}

/* How strong a line to draw at sample `at`, judged by the samples `step` before and after it. */
static double edge_strength(const layer *seen, size_t at, size_t step) {
    const double before = seen->depth[at - step], after = seen->depth[at + step];
    if (before + after - 2.0 * seen->depth[at] > SILHOUETTE_STEP) return 0.85;
    const double agreement = dot(tag_normal(seen->tags[at]), tag_normal(seen->tags[at + step]));
    return agreement < CREASE_COSINE ? 0.5 : 0;
}

static double outline_at(const layer *seen, int x, int y) {
    if (x == 0 || y == 0 || x + 1 == seen->width || y + 1 == seen->height) return 0;
    const size_t at = index_in(seen, x, y);
    return fmax(edge_strength(seen, at, 1), edge_strength(seen, at, (size_t)seen->width));
}

/* How far a point is from the nearest side of a cell, in metres along one axis. A face that lies
 * along those sides gets no line. */
static double off_the_grid(double place, double normal, double cell) {
    return fabs(normal) > 0.5 ? cell : fabs(remainder(place, cell));
}

static colour cell_paint(const canvas *image, const buffers *all, layer_tag tag, vector point) {
    const vector normal = tag_normal(tag);
    const double off = fmin(off_the_grid(point.x, normal.x, all->cell),
                            off_the_grid(point.z, normal.z, all->cell));
    const bool shown = all->cell * image->eye.scale >= SMALLEST_GRID * image->point;
    return dimmed(tag.look.paint, shown ? 0.86 + 0.14 * clamp(off * image->eye.scale, 0, 1) : 1);
}

/* Higher mesh is paler and lower mesh deeper, which parts a roof from the street behind it. */
static colour mesh_paint(const buffers *all, colour tint, vector point) {
    const double storeys = (point.y - all->usual_height) / all->storey;
    const double rise = storeys / (1 + fabs(storeys)); /* -1 to 1 */
    return rise > 0 ? mixed(tint, paper_colour, 0.6 * rise) : dimmed(tint, 1 + 0.3 * rise);
}

static colour paint_at(const canvas *image, const buffers *all, const layer *seen, int x, int y) {
    const size_t at = index_in(seen, x, y);
    const layer_tag tag = seen->tags[at];
    const vector point = to_world(&seen->eye, (vector){x + 0.5, y + 0.5, seen->depth[at]});
    if (tag.look.is_cell) return cell_paint(image, all, tag, point);
    return seen == &all->mesh ? mesh_paint(all, tag.look.paint, point) : tag.look.paint;
}

/* A level square sinks half into a slope, but must not show through the wall that it is behind. */
static double slack_at(const canvas *image, const buffers *all, size_t at) {
    const bool behind_wall = all->mesh.tags[at].look.is_cell && all->level.tags[at].normal[1] == 0;
    return behind_wall ? 0 : image->slack;
}

static void shade_sample(canvas *image, const buffers *all, int x, int y) {
    const size_t at = canvas_index(image, x, y);
    const float level_depth = all->level.depth[at], mesh_depth = all->mesh.depth[at];
    colour paint = paper_colour;
    double light = 1;
    if (level_depth < INFINITY) {
        light = light_at(all, &all->level, x, y);
        paint = mixed(dimmed(paint_at(image, all, &all->level, x, y), light), crease_colour,
                      outline_at(&all->level, x, y));
    }
    image->depth[at] = level_depth;
    if (mesh_depth < level_depth + slack_at(image, all, at)) {
        if (mesh_depth < level_depth - image->slack) light = light_at(all, &all->mesh, x, y);
        const double opacity = all->mesh.tags[at].look.is_cell ? 1 : MESH_OPACITY;
        paint = mixed(paint, dimmed(paint_at(image, all, &all->mesh, x, y), light), opacity);
        if (mesh_depth < level_depth) image->depth[at] = mesh_depth;
    }
    image->colours[at] = paint;
}

static void add_solids(layer *buffer, const picture_subject *subject, const box *bounds) {
    if (subject->layers & QG_DRAW_SPANS)
        visit_stages(subject, QG_DRAW_SPANS, bounds, layer_add_triangle, buffer);
    else
        visit_level(subject->scene, bounds, layer_add_triangle, buffer);
}

static layer seen_from_the_sun(const canvas *image, const picture_subject *subject,
                               const picture_view *view) {
    const int side = image->width > image->height ? image->width : image->height;
    camera sun = camera_facing(view->azimuth + SUN_TURN, SUN_ELEVATION);
    frame_camera(&sun, subject, &image->bounds, &(box){{0, 0, 0}, {side, side, 0}});
    layer buffer = layer_create(&sun, side, side);
    add_solids(&buffer, subject, &image->bounds);
    return buffer;
}

void shade_surfaces(canvas *image, const picture_subject *subject, const picture_view *view) {
    buffers all = {.level = layer_create(&image->eye, image->width, image->height),
                   .sun = seen_from_the_sun(image, subject, view),
                   .mesh = layer_create(&image->eye, image->width, image->height),
                   .usual_height = middle_of_floor(subject).y,
                   .cell = subject->settings->cell_size,
                   .storey = 2 * subject->settings->height};
    add_solids(&all.level, subject, &image->bounds);
    visit_stages(subject, ~(uint32_t)QG_DRAW_SPANS, &image->bounds, layer_add_triangle, &all.mesh);
    if (subject->layers & QG_DRAW_POLYGONS)
        visit_mesh(subject->world, &image->bounds, layer_add_triangle, &all.mesh);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) shade_sample(image, &all, x, y);
    layer_free(&all.level);
    layer_free(&all.sun);
    layer_free(&all.mesh);
}
