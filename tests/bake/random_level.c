/* random_level.c: shapes are measured in cells across and in body heights upward, so that they are
 * as awkward at one voxel size as at another. Each draw is a statement of its own, because C does
 * not fix the order of a call's arguments, and a seed must mean the same to every compiler. */
#include "random_level.h"

#include "base/settings.h"

#define PICK(generator, ...)                                                                       \
    ((const float[]){                                                                              \
        __VA_ARGS__})[below(generator, sizeof((const float[]){__VA_ARGS__}) / sizeof(float))]

static const qg_surface surfaces[LEVEL_SURFACES] = {
    {0, 0, 0}, {1, 0, 1}, {2, QG_RULE_NO_CLIMB, 6}, {0, QG_RULE_NOT_WALKABLE, 0}};

typedef struct generator {
    qg_random random;
    random_level *level;
    qg_scene *scene;
    float reach;  /* cells from the level's middle to its edge */
    float stride; /* body heights that a walk can rise from cell to cell */
    bool aligned; /* shapes lie on the grid, where ties are */
} generator;

static uint32_t below(generator *m, uint32_t count) {
    return qg_random_below(&m->random, count);
}

static float between(generator *m, float low, float high) {
    return qg_random_between(&m->random, low, high);
}

static float cells(generator *m, float low, float high) {
    const float length = between(m, low, high);
    return m->aligned ? ceilf(length) : length;
}

static qg_vec3 point_within(generator *m, float across, float up) {
    const float x = cells(m, -across, across), y = between(m, -up, up);
    return (qg_vec3){x, y, cells(m, -across, across)};
}

static void choose_settings(generator *m, qg_settings *s) {
    *s = (qg_settings)QG_SETTINGS_INIT;
    s->cell_size = PICK(m, 0.1f, 0.2f, 0.2f, 0.25f, 0.3f, 0.5f, 0.137f);
    s->cell_height = PICK(m, 0.02f, 0.05f, 0.1f, 0.1f, 0.2f);
    s->radius = s->cell_size * PICK(m, 0, 0, 0.4f, 1, 1, 1.3f, 1.5f, 2, 2, 2.7f, 3.5f, 5);
    if (below(m, 3) == 0) s->ledge_radius = s->cell_size * PICK(m, 0, 0, 0.5f, 1, 2.2f, 4);
    s->height = PICK(m, 0.6f, 1, 1.8f, 1.8f, 2.5f);
    s->step = s->height * PICK(m, 0, 0.05f, 0.15f, 0.22f, 0.22f, 0.35f, 0.6f);
    s->slope = PICK(m, 0, 20, 45, 45, 45, 60, 80);
    s->max_deviation = PICK(m, 0, 0.5f, 1, QG_AUTO, QG_AUTO, 2, 3, 6, 15, 50);
    s->flags = (uint32_t)PICK(m, 0, 0, 0, QG_KEEP_SEALED, QG_TWO_SIDED);
    const float links = below(m, 8) == 0;
    s->jump_height = links * s->height * between(m, 0, 2);
    s->drop_height = links * s->height * between(m, 0, 4);
    s->leap_distance = links * s->cell_size * between(m, 0, 30);
    s->climb_height = links * s->height * between(m, 0, 8);
}

static void add_box(generator *m) {
    const float x = cells(m, 0.1f, m->reach / 2), z = cells(m, 0.1f, m->reach / 2);
    const float top = below(m, 2) ? between(m, 0, 2 * m->stride) : between(m, 0, 2.5f);
    (below(m, 3) ? qg_scene_box : qg_scene_open_box)(m->scene, (qg_vec3){-x, 0, -z},
                                                     (qg_vec3){x, top, z});
}

static void add_ramp(generator *m) {
    const float x = cells(m, 2, m->reach), z = cells(m, 1, m->reach / 2);
    qg_scene_ramp(m->scene, -x, -z, x, z, 0, between(m, 0, 3));
}

static void add_stairs(generator *m) {
    const float tread = cells(m, 0.5f, 4), z = cells(m, 1, m->reach / 2);
    const float riser = m->stride * between(m, 0.3f, 1.1f);
    const uint32_t count = 2 + below(m, 10);
    for (uint32_t i = 0; i < count; i++) {
        const float x = tread * ((float)i - (float)count / 2), y = riser * (float)i;
        qg_scene_open_box(m->scene, (qg_vec3){x, y, -z}, (qg_vec3){x + tread, y + riser, z});
    }
}

static void add_spiral(generator *m) {
    const float inner = between(m, 0, m->reach / 3), width = between(m, 3, m->reach * 0.7f);
    const float rise = between(m, 0.9f, 2);
    qg_scene_spiral(m->scene, inner, inner + width, rise, between(m, 0.8f, 2.3f));
}

static void add_decks(generator *m) {
    float y = 0;
    for (uint32_t count = 1 + below(m, 3); count > 0; count--) {
        const float x = cells(m, 2, m->reach * 0.7f), z = cells(m, 2, m->reach * 0.7f);
        y += between(m, 0.8f, 1.5f);
        qg_scene_plane(m->scene, -x, -z, x, z, y);
    }
}

static void add_posts(generator *m) {
    for (uint32_t count = 2 + below(m, 10); count > 0; count--) {
        const qg_vec3 p = point_within(m, m->reach * 0.7f, 0);
        const float size = cells(m, 0.1f, 2);
        qg_scene_open_box(m->scene, p, (qg_vec3){p.x + size, 1.2f, p.z + size});
    }
}

/* A sliver, a triangle with no area, or any triangle at all. */
static void add_odd_triangles(generator *m) {
    for (uint32_t count = 1 + below(m, 6); count > 0; count--) {
        const qg_vec3 a = point_within(m, m->reach, 1), b = point_within(m, m->reach, 1);
        const float size = PICK(m, 0, 0.01f, 0.3f, 8), along = PICK(m, 0, 0.5f, 1);
        const qg_vec3 off = point_within(m, size, size / 8);
        qg_scene_triangle(m->scene, a, b,
                          (qg_vec3){a.x + (b.x - a.x) * along + off.x,
                                    a.y + (b.y - a.y) * along + off.y,
                                    a.z + (b.z - a.z) * along + off.z});
    }
}

/* Squares of rough ground, some missing, so that there are holes and contacts at corners. */
static void add_terrain(generator *m) {
    enum { MOST = 10 };
    const uint32_t count = 2 + below(m, MOST - 1), missing = below(m, 4);
    const float size = cells(m, m->reach, 2 * m->reach) / (float)count;
    const float rough = PICK(m, 0, 0.02f, 0.1f, 0.5f), middle = (float)count / 2;
    qg_vec3 p[MOST + 1][MOST + 1];
    for (uint32_t i = 0; i <= count; i++)
        for (uint32_t k = 0; k <= count; k++)
            p[i][k] = (qg_vec3){size * ((float)i - middle), between(m, -rough, rough),
                                size * ((float)k - middle)};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < count; k++)
            if (below(m, 10) >= missing)
                qg_scene_quad(m->scene, p[i][k], p[i][k + 1], p[i + 1][k + 1], p[i + 1][k]);
}

static void add_ground(generator *m) {
    qg_scene_plane(m->scene, -m->reach, -m->reach, m->reach, m->reach, 0);
}

static void tilt(qg_scene *scene, size_t first, float per_cell) {
    for (size_t i = 3 * first; i < 3 * scene->triangle_count; i++)
        scene->corners[i].y += per_cell * scene->corners[i].z;
}

static void place(generator *m, void (*add)(generator *), float spread) {
    const size_t first = m->scene->triangle_count;
    add(m);
    if (below(m, 6) == 0) tilt(m->scene, first, between(m, 0, 0.12f));
    qg_scene_rotate(m->scene, first, m->aligned ? PICK(m, 0, 0, 45, 90) : between(m, 0, 360));
    qg_scene_shift(m->scene, first, point_within(m, spread, PICK(m, 0, 0, 0.3f)));
    const uint8_t surface = (uint8_t)(below(m, 3) ? 0 : below(m, LEVEL_SURFACES));
    for (size_t t = first; t < m->scene->triangle_count; t++) m->level->surface_of[t] = surface;
}

static void add_volume(generator *m) {
    random_level *level = m->level;
    const uint32_t index = level->volume_count++, corners = 3 + below(m, VOLUME_CORNERS - 2);
    const qg_vec3 middle = point_within(m, m->reach, 1);
    const float radius = between(m, 0.5f, m->reach), angle = between(m, 0, 360);
    for (size_t k = 0; k < corners; k++) {
        const qg_vec3 p =
            qg_rotated((qg_vec3){radius, 0, 0}, angle + 360 * (float)k / (float)corners);
        level->outlines[index][2 * k] = (middle.x + p.x) * level->settings.cell_size;
        level->outlines[index][2 * k + 1] = (middle.z + p.z) * level->settings.cell_size;
    }
    const float bottom = (middle.y - 1) * level->settings.height;
    const float top = bottom + between(m, 1, 3) * level->settings.height;
    const qg_surface surface = surfaces[below(m, LEVEL_SURFACES)];
    level->volumes[index] =
        (qg_volume){level->outlines[index], corners, bottom, top, surface, below(m, 3), 0};
}

static float shifted(float metres, int32_t by, float cell_size) {
    const double cell = qg_decimal_value(cell_size);
    return (float)((round((double)metres / cell * QG_SUBCELLS) / QG_SUBCELLS + by) * cell);
}

void random_level_shift(random_level *level, int32_t x, int32_t z) {
    const float cell = level->settings.cell_size;
    for (size_t i = 0; i < 3 * level->scene.triangle_count; i++) {
        qg_vec3 *p = &level->scene.corners[i];
        *p = (qg_vec3){shifted(p->x, x, cell), p->y, shifted(p->z, z, cell)};
    }
    for (uint32_t v = 0; v < level->volume_count; v++)
        for (uint32_t k = 0; k < 2 * level->volumes[v].corner_count; k++)
            level->outlines[v][k] = shifted(level->outlines[v][k], k % 2 ? z : x, cell);
}

/* Over the corner of four tiles, over one seam or in the middle of a tile; sometimes far away. */
static void move_into_place(generator *m) {
    random_level *level = m->level;
    const float lift = PICK(m, 0, 0, 0, 0.013f, -37.7f, 900);
    for (size_t i = 0; i < 3 * m->scene->triangle_count; i++) {
        const qg_vec3 p = m->scene->corners[i];
        const float cell = level->settings.cell_size;
        m->scene->corners[i] =
            (qg_vec3){p.x * cell, p.y * level->settings.height + lift, p.z * cell};
    }
    for (uint32_t v = 0; v < level->volume_count; v++) {
        level->volumes[v].bottom += lift;
        level->volumes[v].top += lift;
    }
    int32_t to[2];
    for (int axis = 0; axis < 2; axis++) {
        to[axis] = below(m, 2) ? QG_TILE_CELLS / 2 : (int32_t)between(m, -8, 8);
        if (level->is_far) to[axis] += QG_TILE_CELLS * (int32_t)between(m, -4000, 4000);
    }
    random_level_shift(level, to[0], to[1]);
}

void random_level_make(random_level *level, uint64_t seed) {
    static void (*const shapes[])(generator *) = {
        add_box,   add_box,   add_box,           add_ramp,   add_stairs,
        add_decks, add_posts, add_odd_triangles, add_spiral, add_terrain};
    *level = (random_level){0};
    generator m = {.random = {seed}, .level = level, .scene = &level->scene};
    const qg_settings *s = &level->settings;
    choose_settings(&m, &level->settings);
    m.aligned = below(&m, 4) == 0;
    m.reach = cells(&m, 6, 14) + 2 * ceilf(s->radius / s->cell_size);
    m.stride = fmaxf(s->step / s->height, 0.05f);
    level->is_far = below(&m, 10) == 0;
    place(&m, below(&m, 2) ? add_ground : add_terrain, 1);
    for (uint32_t count = 1 + below(&m, 6); count > 0; count--)
        place(&m, shapes[below(&m, sizeof shapes / sizeof *shapes)], m.reach * 0.7f);
    /* Far out, rounding to floats could make a small outline concave. */
    while (!level->is_far && level->volume_count < LEVEL_VOLUMES && below(&m, 3) == 0)
        add_volume(&m);
    move_into_place(&m);
}

void random_level_use_extremes(random_level *level, qg_random *random) {
    generator m = {.random = {qg_random_bits(random)}};
    qg_settings *s = &level->settings;
    float tallest = 0;
    for (size_t i = 0; i < 3 * level->scene.triangle_count; i++)
        tallest = fmaxf(tallest, fabsf(level->scene.corners[i].y));
    s->cell_height = fmaxf(s->cell_size * PICK(&m, 0.0101f, 0.5f, 5, 99), tallest / 100000);
    s->height = fmaxf(s->cell_height, s->height * PICK(&m, 0, 1, 1, 20));
    s->step = s->height * PICK(&m, 0, 0.2f, 0.999f);
    s->slope = PICK(&m, 0, 1, 45, 85);
    s->max_deviation = PICK(&m, QG_AUTO, QG_MAX_DEVIATION_CELLS);
    if (below(&m, 4) == 0) s->radius = s->cell_size * PICK(&m, 1.001f, 9, 63.9f);
    s->jump_height = s->drop_height = s->leap_distance = s->climb_height = 0;
    const float sky = s->cell_height * 131000;
    const qg_vec3 a = level->scene.corners[0],
                  b = level->scene.corners[level->scene.triangle_count];
    if (below(&m, 2))
        qg_scene_triangle(&level->scene, (qg_vec3){a.x, -sky, a.z}, (qg_vec3){b.x, sky, b.z},
                          (qg_vec3){a.x + 1, b.y, a.z});
}

qg_input random_level_input(const random_level *level) {
    qg_input input = qg_scene_input(&level->scene);
    input.triangle_surfaces = level->surface_of;
    input.surfaces = surfaces;
    input.surface_count = LEVEL_SURFACES;
    input.volumes = level->volumes;
    input.volume_count = level->volume_count;
    return input;
}

void random_level_shuffle(random_level *level, qg_random *random) {
    uint8_t surface_of[LEVEL_TRIANGLES];
    qg_scene old = level->scene;
    level->scene = (qg_scene){0};
    for (size_t t = 0; t < old.triangle_count; t++) surface_of[t] = level->surface_of[t];
    for (size_t left = old.triangle_count; left > 0;) {
        const size_t t = qg_random_below(random, (uint32_t)left), k = qg_random_below(random, 3);
        qg_vec3 *v = old.corners + 3 * t;
        level->surface_of[level->scene.triangle_count] = surface_of[t];
        qg_scene_triangle(&level->scene, v[k], v[(k + 1) % 3], v[(k + 2) % 3]);
        if (qg_random_below(random, 4) == 0) continue; /* it will be drawn again */
        left--;
        surface_of[t] = surface_of[left];
        for (size_t i = 0; i < 3; i++) v[i] = old.corners[3 * left + i];
    }
    qg_scene_free(&old);
}
