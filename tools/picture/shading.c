/* shading.c draws the solid part of the picture by deferred shading: three G-buffers are filled
 * first, and then each sample is coloured once.
 *
 *     the level, from the camera    grey, lit by its normal, with creases and silhouettes
 *     the level, from the sun       a shadow map (Williams 1978); shadows show how high things are
 *     the mesh, from the camera     a translucent tint, wherever the level does not hide it
 *
 * In a picture of an early stage, solid spans replace the level, and floor cells replace the
 * mesh. */
#include "shading.h"

#include "framing.h"
#include "rasterizer.h"
#include "stages.h"

#define SUN_AZIMUTH_OFFSET (-65.0) /* degrees round from the eye: over the left shoulder */
#define SUN_ELEVATION 50.0
#define CREASE_COSINE 0.82   /* faces that meet at over 35 degrees get a line */
#define SILHOUETTE_STEP 6    /* samples of depth that make a jump, not a slope */
#define MIN_GRID_SPACING 4.0 /* points; finer cells get no lines between them */
#define SHADOW_OFFSET 2.0    /* samples of the shadow map by which a point is lifted off its face */

/* The strength of each light, where 1 shows a surface in its full colour. */
#define AMBIENT_LIGHT 0.56
#define SKY_LIGHT 0.16
#define CAMERA_LIGHT 0.10
#define SUN_LIGHT 0.25

/* How far, from 0 to 1, each of these changes the colour under it. */
#define SILHOUETTE_OPACITY 0.85
#define CREASE_OPACITY 0.5
#define GRID_DARKENING 0.14
#define HIGH_MESH_PALING 0.6
#define LOW_MESH_DARKENING 0.3

typedef struct shading_context {
    gbuffer level, shadow_map, mesh;
    double median_height; /* of the floor, in metres */
    double storey;        /* metres of height that clearly change the mesh's tint */
    double cell;          /* the cell size, in metres */
} shading_context;

static double is_lit(const gbuffer *shadow_map, int x, int y, double depth) {
    if (x < 0 || y < 0 || x >= shadow_map->width || y >= shadow_map->height) return 1;
    return depth <= shadow_map->depth[gbuffer_index(shadow_map, x, y)];
}

/* Returns 0 in shadow to 1 in the sun, blended over four samples of the shadow map
 * (percentage-closer filtering). The point is first moved along its normal, or the surface would
 * shadow itself. */
static double sunlight_at(const gbuffer *shadow_map, vector point, vector normal) {
    const vector screen_point = to_screen(
        &shadow_map->eye, plus(point, times(normal, SHADOW_OFFSET / shadow_map->eye.scale)));
    const double left = floor(screen_point.x - 0.5), top = floor(screen_point.y - 0.5);
    const double across = screen_point.x - 0.5 - left, down = screen_point.y - 0.5 - top;
    const int x = (int)clamp(left, -2, shadow_map->width),
              y = (int)clamp(top, -2, shadow_map->height);
    const double upper = is_lit(shadow_map, x, y, screen_point.z) * (1 - across) +
                         is_lit(shadow_map, x + 1, y, screen_point.z) * across;
    const double lower = is_lit(shadow_map, x, y + 1, screen_point.z) * (1 - across) +
                         is_lit(shadow_map, x + 1, y + 1, screen_point.z) * across;
    return upper * (1 - down) + lower * down;
}

/* Sums ambient light, light from the sky, light from the camera and sunlight. All but the last
 * reach into shadows, and keep them pale enough to read. */
static double light_at(const shading_context *context, const gbuffer *buffer, int x, int y) {
    const size_t at = gbuffer_index(buffer, x, y);
    const vector normal = sample_normal(buffer->samples[at]);
    const vector point = to_world(&buffer->eye, (vector){x + 0.5, y + 0.5, buffer->depth[at]});
    const double facing_sun = -dot(normal, context->shadow_map.eye.forward);
    const double sun =
        facing_sun > 0 ? facing_sun * sunlight_at(&context->shadow_map, point, normal) : 0;
    return clamp(AMBIENT_LIGHT + SKY_LIGHT * normal.y -
                     CAMERA_LIGHT * dot(normal, buffer->eye.forward) + SUN_LIGHT * sun,
                 0, 1);
}

/* How strong a line to draw at sample `at`, judged by the samples `step` before and after it. */
static double edge_strength(const gbuffer *buffer, size_t at, size_t step) {
    const double before = buffer->depth[at - step], after = buffer->depth[at + step];
    /* The second difference of depth is zero on any plane, and large at a silhouette. */
    if (before + after - 2.0 * buffer->depth[at] > SILHOUETTE_STEP) return SILHOUETTE_OPACITY;
    /* A crease is a sharp change of normal between neighbouring samples. */
    const double cosine =
        dot(sample_normal(buffer->samples[at]), sample_normal(buffer->samples[at + step]));
    return cosine < CREASE_COSINE ? CREASE_OPACITY : 0;
}

static double outline_at(const gbuffer *buffer, int x, int y) {
    if (x == 0 || y == 0 || x + 1 == buffer->width || y + 1 == buffer->height) return 0;
    const size_t at = gbuffer_index(buffer, x, y);
    return fmax(edge_strength(buffer, at, 1), edge_strength(buffer, at, (size_t)buffer->width));
}

/* How far a point is from the nearest side of a cell, in metres along one axis. A face that lies
 * along those sides gets no line. */
static double distance_to_grid_line(double coordinate, double normal, double cell) {
    return fabs(normal) > 0.5 ? cell : fabs(remainder(coordinate, cell));
}

static colour cell_colour(const framebuffer *image, const shading_context *context,
                          gbuffer_sample sample, vector point) {
    const vector normal = sample_normal(sample);
    const double off = fmin(distance_to_grid_line(point.x, normal.x, context->cell),
                            distance_to_grid_line(point.z, normal.z, context->cell));
    const bool shown =
        context->cell * image->eye.scale >= MIN_GRID_SPACING * image->samples_per_point;
    return dimmed(sample.surface.rgb,
                  shown ? 1 - GRID_DARKENING + GRID_DARKENING * clamp(off * image->eye.scale, 0, 1)
                        : 1);
}

/* Higher mesh is drawn paler and lower mesh darker, so that a roof stands out from the street
 * behind it. */
static colour mesh_colour(const shading_context *context, colour tint, vector point) {
    const double storeys = (point.y - context->median_height) / context->storey;
    const double rise = storeys / (1 + fabs(storeys)); /* -1 to 1 */
    return rise > 0 ? mixed(tint, background_colour, HIGH_MESH_PALING * rise)
                    : dimmed(tint, 1 + LOW_MESH_DARKENING * rise);
}

static colour base_colour_at(const framebuffer *image, const shading_context *context,
                             const gbuffer *buffer, int x, int y) {
    const size_t at = gbuffer_index(buffer, x, y);
    const gbuffer_sample sample = buffer->samples[at];
    const vector point = to_world(&buffer->eye, (vector){x + 0.5, y + 0.5, buffer->depth[at]});
    if (sample.surface.is_cell) return cell_colour(image, context, sample, point);
    return buffer == &context->mesh ? mesh_colour(context, sample.surface.rgb, point)
                                    : sample.surface.rgb;
}

/* A floor cell is flat, so half of it sinks into a slope, and it needs the bias to be seen. Behind
 * a vertical wall it gets none, or it would show through. */
static double depth_bias_at(const framebuffer *image, const shading_context *context, size_t at) {
    const bool behind_wall =
        context->mesh.samples[at].surface.is_cell && context->level.samples[at].normal[1] == 0;
    return behind_wall ? 0 : image->depth_bias;
}

static void shade_sample(framebuffer *image, const shading_context *context, int x, int y) {
    const size_t at = framebuffer_index(image, x, y);
    const float level_depth = context->level.depth[at], mesh_depth = context->mesh.depth[at];
    colour rgb = background_colour;
    double light = 1;
    /* First the level: its lit colour, darkened along creases and silhouettes. */
    if (level_depth < INFINITY) {
        light = light_at(context, &context->level, x, y);
        rgb = mixed(dimmed(base_colour_at(image, context, &context->level, x, y), light),
                    crease_colour, outline_at(&context->level, x, y));
    }
    image->depth[at] = level_depth;
    /* Then the mesh, blended over it. Mesh that lies on the level shares the level's lighting; mesh
     * well in front of it is lit by itself. */
    if (mesh_depth < level_depth + depth_bias_at(image, context, at)) {
        if (mesh_depth < level_depth - image->depth_bias)
            light = light_at(context, &context->mesh, x, y);
        const double opacity = context->mesh.samples[at].surface.is_cell ? 1 : MESH_OPACITY;
        rgb = mixed(rgb, dimmed(base_colour_at(image, context, &context->mesh, x, y), light),
                    opacity);
        if (mesh_depth < level_depth) image->depth[at] = mesh_depth;
    }
    image->colours[at] = rgb;
}

static void add_solids(gbuffer *buffer, const picture_subject *subject, const box *bounds) {
    if (subject->layers & QG_DRAW_SPANS)
        visit_stages(subject, QG_DRAW_SPANS, bounds, gbuffer_add_triangle, buffer);
    else
        visit_level(subject->scene, bounds, gbuffer_add_triangle, buffer);
}

static gbuffer render_shadow_map(const framebuffer *image, const picture_subject *subject,
                                 const picture_view *view) {
    const int side = image->width > image->height ? image->width : image->height;
    camera sun = camera_facing(view->azimuth + SUN_AZIMUTH_OFFSET, SUN_ELEVATION);
    frame_camera(&sun, subject, &image->bounds, &(box){{0, 0, 0}, {side, side, 0}});
    gbuffer buffer = gbuffer_create(&sun, side, side);
    add_solids(&buffer, subject, &image->bounds);
    return buffer;
}

void shade_surfaces(framebuffer *image, const picture_subject *subject, const picture_view *view) {
    shading_context context = {.level = gbuffer_create(&image->eye, image->width, image->height),
                               .shadow_map = render_shadow_map(image, subject, view),
                               .mesh = gbuffer_create(&image->eye, image->width, image->height),
                               .median_height = floor_median(subject).y,
                               .cell = subject->settings->cell_size,
                               .storey = 2 * subject->settings->height};
    add_solids(&context.level, subject, &image->bounds);
    visit_stages(subject, ~(uint32_t)QG_DRAW_SPANS, &image->bounds, gbuffer_add_triangle,
                 &context.mesh);
    if (subject->layers & QG_DRAW_POLYGONS)
        visit_mesh(subject->world, &image->bounds, gbuffer_add_triangle, &context.mesh);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) shade_sample(image, &context, x, y);
    gbuffer_free(&context.level);
    gbuffer_free(&context.shadow_map);
    gbuffer_free(&context.mesh);
}
