/* scene.c: builds each shape of a test scene from triangles. */
#include "support/scene.h"

#include "qinggong/moves.h"
#include "support/testing.h"

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)
#define SLAB_THICKNESS 0.3f
enum { SPIRAL_STEPS = 48 }; /* in a turn */

void qg_scene_free(qg_scene *scene) {
    free(scene->corners);
    free(scene->indices);
    *scene = (qg_scene){0};
}

static void *resized(void *items, size_t bytes) {
    void *moved = realloc(items, bytes);
    if (!moved) abort();
    return moved;
}

void qg_scene_triangle(qg_scene *scene, qg_vec3 a, qg_vec3 b, qg_vec3 c) {
    if (scene->triangle_count == scene->capacity) {
        scene->capacity = 2 * scene->capacity + 16;
        scene->corners = resized(scene->corners, 3 * scene->capacity * sizeof *scene->corners);
        scene->indices = resized(scene->indices, 3 * scene->capacity * sizeof *scene->indices);
    }
    const qg_vec3 corners[3] = {a, b, c};
    const size_t first = 3 * scene->triangle_count++;
    for (size_t k = 0; k < 3; k++) {
        scene->corners[first + k] = corners[k];
        scene->indices[first + k] = (uint32_t)(first + k);
    }
}

void qg_scene_quad(qg_scene *scene, qg_vec3 a, qg_vec3 b, qg_vec3 c, qg_vec3 d) {
    qg_scene_triangle(scene, a, b, c);
    qg_scene_triangle(scene, a, c, d);
}

void qg_scene_ramp(qg_scene *scene, float x0, float z0, float x1, float z1, float y0, float y1) {
    qg_scene_quad(scene, (qg_vec3){x0, y0, z0}, (qg_vec3){x0, y0, z1}, (qg_vec3){x1, y1, z1},
                  (qg_vec3){x1, y1, z0});
}

void qg_scene_plane(qg_scene *scene, float x0, float z0, float x1, float z1, float y) {
    qg_scene_ramp(scene, x0, z0, x1, z1, y, y);
}

void qg_scene_open_box(qg_scene *scene, qg_vec3 low, qg_vec3 high) {
    const float x[4] = {low.x, low.x, high.x, high.x}, z[4] = {low.z, high.z, high.z, low.z};
    qg_scene_plane(scene, low.x, low.z, high.x, high.z, high.y);
    for (int k = 0, before = 3; k < 4; before = k++)
        qg_scene_quad(scene, (qg_vec3){x[before], low.y, z[before]}, (qg_vec3){x[k], low.y, z[k]},
                      (qg_vec3){x[k], high.y, z[k]}, (qg_vec3){x[before], high.y, z[before]});
}

void qg_scene_box(qg_scene *scene, qg_vec3 low, qg_vec3 high) {
    qg_scene_open_box(scene, low, high);
    qg_scene_plane(scene, high.x, low.z, low.x, high.z, low.y); /* mirrored, so it faces down */
}

void qg_scene_slab(qg_scene *scene, float x0, float z0, float x1, float z1, float y) {
    qg_scene_box(scene, (qg_vec3){x0, y - SLAB_THICKNESS, z0}, (qg_vec3){x1, y, z1});
}

qg_vec3 qg_rotated(qg_vec3 point, float degrees) {
    const double angle = (double)degrees * RADIANS_PER_DEGREE, x = point.x, z = point.z;
    return (qg_vec3){(float)(cos(angle) * x + sin(angle) * z), point.y,
                     (float)(cos(angle) * z - sin(angle) * x)};
}

static qg_vec3 on_spiral(float radius, float rise, int step) {
    const float turns = (float)step / SPIRAL_STEPS;
    return qg_rotated((qg_vec3){radius, rise * turns, 0}, 360 * turns);
}

void qg_scene_spiral(qg_scene *scene, float inner, float outer, float rise, float turns) {
    for (int i = 0; i < (int)(turns * SPIRAL_STEPS); i++)
        qg_scene_quad(scene, on_spiral(inner, rise, i), on_spiral(outer, rise, i),
                      on_spiral(outer, rise, i + 1), on_spiral(inner, rise, i + 1));
}

void qg_scene_rotate(qg_scene *scene, size_t first, float degrees) {
    for (size_t i = 3 * first; i < 3 * scene->triangle_count; i++)
        scene->corners[i] = qg_rotated(scene->corners[i], degrees);
}

void qg_scene_shift(qg_scene *scene, size_t first, qg_vec3 by) {
    for (size_t i = 3 * first; i < 3 * scene->triangle_count; i++) {
        const qg_vec3 p = scene->corners[i];
        scene->corners[i] = (qg_vec3){p.x + by.x, p.y + by.y, p.z + by.z};
    }
}

void qg_scene_shuffle(qg_scene *scene, qg_random *random) {
    for (size_t t = scene->triangle_count; t-- > 1;) {
        const size_t other = qg_random_below(random, (uint32_t)t + 1);
        for (size_t k = 0; k < 3; k++) {
            const qg_vec3 held = scene->corners[3 * t + k];
            scene->corners[3 * t + k] = scene->corners[3 * other + k];
            scene->corners[3 * other + k] = held;
        }
    }
}

qg_input qg_scene_input(const qg_scene *scene) {
    qg_input input = QG_INPUT_INIT;
    input.vertices = (const float *)scene->corners;
    input.vertex_count = 3 * scene->triangle_count;
    input.triangles = scene->indices;
    input.triangle_count = scene->triangle_count;
    return input;
}

qg_settings walking_settings(void) {
    qg_settings settings = QG_SETTINGS_INIT;
    settings.jump_height = settings.drop_height = 0;
    settings.leap_distance = settings.climb_height = 0;
    return settings;
}

qg_settings qg_hero_settings(void) {
    static const qg_named_move moves[] = {
        {.name = "hop", .type = QG_TYPE_JUMP, .rise = 1.2f, .reach = 5, .fall = 4},
        {.name = "soar", .type = QG_TYPE_JUMP, .rise = 4, .reach = 16, .fall = 8},
        {.name = "step_off", .type = QG_TYPE_DROP, .reach = 2.5f, .fall = 8},
        {.name = "mantle", .type = QG_TYPE_MANTLE, .rise = 2.8f, .reach = 2.5f},
        {.name = "vault", .type = QG_TYPE_VAULT, .rise = 1.3f, .reach = 3},
        {.name = "scale", .type = QG_TYPE_CLIMB, .rise = 20, .reach = 5},
        {.name = "glide", .type = QG_TYPE_GLIDE, .rise = 1, .reach = 30, .ratio = 2.5f},
        {.name = "wall_run", .type = QG_TYPE_WALL_RUN, .rise = 1.5f, .reach = 10, .fall = 2}};
    qg_settings settings = QG_SETTINGS_INIT;
    for (; settings.move_count < sizeof moves / sizeof *moves; settings.move_count++) {
        qg_named_move *move = &settings.moves[settings.move_count];
        *move = moves[settings.move_count];
        move->factor = move->penalty = QG_AUTO;
    }
    return settings;
}
