/* fixture.c: implements the helpers of fixture.h, which bake a level and inspect its mesh. */
#include "fixture.h"

#include "support/testing.h"

#define NEAR_IN_HEIGHT 0.3 /* metres */

qg_bake_options checked_options(void) {
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 1;
    options.flags = QG_BAKE_VALIDATE;
    return options;
}

qg_mesh *bake_input(const qg_input *input, const qg_settings *settings) {
    const qg_bake_options options = checked_options();
    qg_mesh *mesh = NULL;
    qg_error err;
    if (qg_bake(input, settings, &options, &mesh, &err) != QG_OK) fail_msg("%s", err.message);
    return mesh;
}

qg_mesh_info info_of(const qg_mesh *mesh) {
    qg_mesh_info info = QG_MESH_INFO_INIT;
    assert_int_equal(qg_mesh_get_info(mesh, &info, NULL), QG_OK);
    return info;
}

bool file_append(void *f, const void *bytes, size_t size) {
    saved *to = f;
    uint8_t *grown = realloc(to->bytes, to->size + size + 1);
    if (!grown) return false;
    memcpy(grown + to->size, bytes, size);
    to->bytes = grown;
    to->size += size;
    return true;
}

bool same_bytes(const qg_mesh *a, const qg_mesh *b) {
    saved one = {0}, two = {0};
    assert_int_equal(qg_mesh_save(a, file_append, &one, NULL), QG_OK);
    assert_int_equal(qg_mesh_save(b, file_append, &two, NULL), QG_OK);
    const bool same = one.size == two.size && memcmp(one.bytes, two.bytes, one.size) == 0;
    free(one.bytes);
    free(two.bytes);
    return same;
}

static double turn(qg_vec3 a, qg_vec3 b, qg_vec3 c) {
    return (double)(b.z - a.z) * (double)(c.x - a.x) - (double)(b.x - a.x) * (double)(c.z - a.z);
}

static double triangle_above(const qg_vec3 t[3], qg_vec3 p) {
    const double a = turn(t[1], t[2], p), b = turn(t[2], t[0], p), c = turn(t[0], t[1], p);
    const double area = a + b + c;
    if (area <= 0 || fmin(a, fmin(b, c)) < -1e-6 * area) return HUGE_VAL;
    return (a * (double)t[0].y + b * (double)t[1].y + c * (double)t[2].y) / area - (double)p.y;
}

static double find_surface(const qg_mesh *mesh, qg_vec3 p, qg_polygon_info *info) {
    qg_world *world;
    assert_int_equal(qg_world_create(mesh, &world, NULL), QG_OK);
    double best = HUGE_VAL;
    qg_vec3 corners[3];
    for (qg_polygon_id id = qg_next_polygon(world, 0); id; id = qg_next_polygon(world, id))
        for (uint32_t t = 0; qg_polygon_triangle(world, id, t, corners); t++) {
            const double above = triangle_above(corners, p);
            if (fabs(above) >= fabs(best)) continue;
            best = above;
            if (fabs(above) <= NEAR_IN_HEIGHT) assert_true(qg_polygon_get_info(world, id, info));
        }
    qg_world_destroy(world);
    return best;
}

qg_polygon_info polygon_at(const qg_mesh *mesh, qg_vec3 p) {
    qg_polygon_info info = QG_POLYGON_INFO_INIT;
    (void)find_surface(mesh, p, &info);
    return info;
}

double height_above(const qg_mesh *mesh, qg_vec3 p) {
    qg_polygon_info info = QG_POLYGON_INFO_INIT;
    return find_surface(mesh, p, &info);
}

bool has_floor(const qg_mesh *mesh, qg_vec3 p) {
    return polygon_at(mesh, p).corner_count > 0;
}

bool walk_joins(const qg_mesh *mesh, qg_vec3 a, qg_vec3 b) {
    const qg_polygon_info one = polygon_at(mesh, a), two = polygon_at(mesh, b);
    return one.corner_count > 0 && two.corner_count > 0 && one.island == two.island;
}

qg_volume box_volume(float outline[8], qg_vec3 low, qg_vec3 high, qg_surface surface) {
    const float corners[8] = {low.x, low.z, high.x, low.z, high.x, high.z, low.x, high.z};
    memcpy(outline, corners, sizeof corners);
    return (qg_volume){
        .outline = outline, .corner_count = 4, .bottom = low.y, .top = high.y, .surface = surface};
}
