/* A bake that cannot be done says why, gives no mesh, and leaks nothing. */
#include "fixture.h"
#include "support/heap.h"
#include "support/testing.h"

/* A level that bakes, for each test to spoil. */
typedef struct request {
    qg_scene scene;
    qg_input input;
    qg_settings settings;
    qg_bake_options options;
    qg_surface surfaces[2];
    uint8_t surface_of[256];
    float outline[8];
    qg_volume volume;
} request;

static void start_with(request *r, qg_scene scene) {
    *r = (request){
        scene, qg_scene_input(&scene), QG_SETTINGS_INIT, checked_options(), {{0}}, {0}, {0}, {0}};
    r->volume = box_volume(r->outline, (qg_vec3){1, -1, 1}, (qg_vec3){3, 1, 3}, (qg_surface){0});
    r->input.triangle_surfaces = r->surface_of;
    r->input.surfaces = r->surfaces;
    r->input.surface_count = 2;
    r->input.volumes = &r->volume;
    r->input.volume_count = 1;
}

static qg_scene plane(float x0, float x1) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, x0, 1, x1, 6, 0);
    return scene;
}

static void start(request *r) {
    start_with(r, plane(1, 6));
}

/* Checks the refusal, and frees the request. */
static void finish(request *r, qg_status status, int32_t item, const char *reason) {
    qg_test_heap heap;
    qg_test_heap_init(&heap);
    r->options.allocator = &heap.allocator;
    qg_mesh *mesh = (qg_mesh *)&heap; /* to see that it is cleared */
    qg_error err = {0};
    const qg_status got = qg_bake(&r->input, &r->settings, &r->options, &mesh, &err);
    assert_contains(err.message, reason);
    assert_int_equal(got, status);
    assert_int_equal(err.status, status);
    assert_int_equal(err.item, item);
    assert_null(mesh);
    assert_int_equal(qg_bake(&r->input, &r->settings, &r->options, &mesh, NULL), status);
    assert_int_equal(heap.live_bytes, 0);
    qg_scene_free(&r->scene);
}

#define REFUSE(break_request, status, item, reason)                                                \
    do {                                                                                           \
        request r;                                                                                 \
        start(&r);                                                                                 \
        (void)(break_request);                                                                     \
        finish(&r, status, item, reason);                                                          \
    } while (0)

static void bad_arguments_are_refused(void **state) {
    (void)state;
    const qg_input input = QG_INPUT_INIT;
    qg_mesh *mesh;
    assert_int_equal(qg_bake(NULL, NULL, NULL, &mesh, NULL), QG_ERR_ARGUMENT);
    assert_int_equal(qg_bake(&input, NULL, NULL, NULL, NULL), QG_ERR_ARGUMENT);
    REFUSE(r.input.vertices = NULL, QG_ERR_ARGUMENT, -1, "vertices is NULL");
    REFUSE(r.input.triangles = NULL, QG_ERR_ARGUMENT, -1, "triangles is NULL");
    REFUSE(r.input.surfaces = NULL, QG_ERR_ARGUMENT, -1, "surfaces is NULL");
    REFUSE(r.input.volumes = NULL, QG_ERR_ARGUMENT, -1, "volumes is NULL");
    REFUSE(r.input.link_count = 1, QG_ERR_ARGUMENT, -1, "links is NULL");
    REFUSE(r.input.seed_count = 1, QG_ERR_ARGUMENT, -1, "seeds is NULL");
}

static void structs_that_were_not_initialized_are_refused(void **state) {
    (void)state;
    qg_bake_report report = {0};
    REFUSE(r.input.struct_size = 0, QG_ERR_VERSION, -1, "input");
    REFUSE(r.input.volume_size = 0, QG_ERR_VERSION, -1, "input");
    REFUSE(r.settings.struct_size = 0, QG_ERR_VERSION, -1, "settings");
    REFUSE(r.options.struct_size += 8, QG_ERR_VERSION, -1, "options");
    REFUSE(r.options.report = &report, QG_ERR_VERSION, -1, "report");
}

static void bad_settings_and_options_are_named(void **state) {
    (void)state;
    REFUSE(r.settings.radius = -2, QG_ERR_SETTING, -1, "radius is -2");
    REFUSE(r.settings.cell_size = NAN, QG_ERR_SETTING, -1, "cell_size");
    REFUSE(r.options.threads = 257, QG_ERR_SETTING, -1, "threads is 257");
    REFUSE(r.options.flags = 1U << 20, QG_ERR_SETTING, -1, "unknown bits");
}

static void bad_geometry_is_named_by_its_index(void **state) {
    (void)state;
    REFUSE(r.scene.corners[4].y = NAN, QG_ERR_INPUT, 4, "vertex 4");
    REFUSE(r.scene.corners[2].z = -INFINITY, QG_ERR_INPUT, 2, "need finite");
    REFUSE(r.scene.corners[1].x = 1e7f, QG_ERR_LIMIT, 1, "the world reaches");
    REFUSE(r.scene.corners[1].y = 1e5f, QG_ERR_LIMIT, 1, "the world reaches");
    REFUSE(r.scene.indices[5] = 6, QG_ERR_INPUT, 1, "triangle 1 names vertex 6");
    REFUSE(r.scene.corners[2] = ((qg_vec3){5e5f, 0, 5e5f}), QG_ERR_LIMIT, 0, "check its units");
}

static void bad_surfaces_and_seeds_are_named_by_their_index(void **state) {
    (void)state;
    static const qg_vec3 seeds[2] = {{3, 0, 3}, {30, 0, 3}};
    REFUSE(r.surface_of[1] = 2, QG_ERR_INPUT, 1, "triangle 1 names surface 2");
    REFUSE(r.surfaces[1].area = QG_AREA_COUNT, QG_ERR_INPUT, 1, "surface 1, with area 64");
    REFUSE(r.surfaces[1].rules = 128, QG_ERR_INPUT, 1, "0x80: its rules");
    REFUSE(r.input.surface_count = 257, QG_ERR_LIMIT, -1, "257 surfaces");
    REFUSE((r.input.seeds = seeds, r.input.seed_count = 2), QG_ERR_INPUT, 1, "seed 1");
}

static void bad_volumes_are_named_by_their_index(void **state) {
    (void)state;
    REFUSE(r.volume.outline = NULL, QG_ERR_INPUT, 0, "volume 0: need an outline");
    REFUSE(r.volume.corner_count = 2, QG_ERR_INPUT, 0, "3 to 64 corners");
    REFUSE(r.volume.bottom = 2, QG_ERR_INPUT, 0, "not below its top");
    REFUSE(r.volume.top = NAN, QG_ERR_INPUT, 0, "not below its top");
    REFUSE(r.outline[4] = r.outline[5] = 1.5f, QG_ERR_INPUT, 0, "not convex");
    REFUSE(r.outline[5] = r.outline[7] = 1, QG_ERR_INPUT, 0, "has no area");
    REFUSE(r.outline[3] = NAN, QG_ERR_INPUT, 0, "need finite");
    REFUSE(r.volume.surface.area = 200, QG_ERR_INPUT, 0, "volume 0, with area 200");
}

static void assert_no_floor(qg_scene scene, const char *reason) {
    request r;
    start_with(&r, scene);
    finish(&r, QG_ERR_NO_FLOOR, -1, reason);
}

static void a_level_with_no_floor_is_told_the_likely_reason(void **state) {
    (void)state;
    assert_no_floor((qg_scene){0}, "no triangles");
    assert_no_floor(plane(1, 1), "degenerate");
    assert_no_floor(plane(6, 1), "winding may be flipped");
    assert_no_floor(plane(1, 1.5f), "room for a body");
    qg_scene upright = {0}, steep = {0}, shut = plane(1, 6);
    qg_scene_quad(&upright, (qg_vec3){0, 0, 0}, (qg_vec3){9, 0, 0}, (qg_vec3){9, 9, 0},
                  (qg_vec3){0, 9, 0});
    assert_no_floor(upright, "Z-up");
    qg_scene_ramp(&steep, 1, 1, 6, 6, 0, 9);
    assert_no_floor(steep, "steeper than the slope");
    const qg_vec3 foot[4] = {{1, 0, 1}, {1, 0, 6}, {6, 0, 6}, {6, 0, 1}};
    for (int k = 0; k < 4; k++)
        qg_scene_triangle(&shut, foot[k], foot[(k + 1) % 4], (qg_vec3){3.5f, 20, 3.5f});
    assert_no_floor(shut, "shut inside solids");
}

static void settings_that_leave_no_floor_are_named(void **state) {
    (void)state;
    REFUSE(r.settings.min_island_area = 100, QG_ERR_NO_FLOOR, -1, "min_island_area");
    REFUSE(r.settings.radius = 3, QG_ERR_NO_FLOOR, -1, "radius 3 m");
    REFUSE(r.surfaces[0].rules = QG_RULE_NOT_WALKABLE, QG_ERR_NO_FLOOR, -1, "not walkable");
    REFUSE((r.outline[2] = r.outline[4] = r.outline[5] = r.outline[7] = 9,
            r.volume.surface.rules = QG_RULE_NOT_WALKABLE),
           QG_ERR_NO_FLOOR, -1, "volumes that are not walkable");
}

/* Across a seam, with something for every stage: a spiral, a sealed box, links, a volume, a seed.
 */
static void every_failed_allocation_is_reported_and_leaks_nothing(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_spiral(&scene, 0.5f, 2.5f, 2.5f, 1.5f);
    qg_scene_shift(&scene, 0, (qg_vec3){4, 0, 4});
    qg_scene_plane(&scene, -6, 1, 8, 7, 0);
    qg_scene_box(&scene, (qg_vec3){-4, 0, 2}, (qg_vec3){-1, 2.5f, 5});
    const qg_vec3 street = {-5, 0, 6}, roof = {-2.5f, 2.5f, 3.5f};
    const qg_hand_link link = {.from = {street, street},
                               .to = {roof, roof},
                               .move = QG_MOVE_TELEPORT,
                               .user_id = 1,
                               .two_way = 1};
    request r;
    start_with(&r, scene);
    r.input.links = &link;
    r.input.seeds = &street;
    r.input.link_count = r.input.seed_count = 1;
    qg_mesh *expected = bake_input(&r.input, NULL);
    assert_true(info_of(expected).links > 2 && info_of(expected).sealed_polygons > 0);
    r.options.flags = 0;
    size_t refusals = 0;
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap); refusals += heap.refused) {
        qg_mesh *mesh;
        r.options.allocator = &heap.allocator;
        const qg_status status = qg_bake(&r.input, NULL, &r.options, &mesh, NULL);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        qg_mesh_destroy(mesh);
        assert_int_equal(heap.live_bytes, 0);
    }
    assert_true(refusals > 10);
    qg_mesh_destroy(expected);
    qg_scene_free(&r.scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(structs_that_were_not_initialized_are_refused),
        cmocka_unit_test(bad_settings_and_options_are_named),
        cmocka_unit_test(bad_geometry_is_named_by_its_index),
        cmocka_unit_test(bad_surfaces_and_seeds_are_named_by_their_index),
        cmocka_unit_test(bad_volumes_are_named_by_their_index),
        cmocka_unit_test(a_level_with_no_floor_is_told_the_likely_reason),
        cmocka_unit_test(settings_that_leave_no_floor_are_named),
        cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
