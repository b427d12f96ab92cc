/* A change that fails says why, and leaves the world as it was. */
#include "rebuild/world_fixture.h"
#include "runtime/format/format.h"
#include "runtime/world/mesh.h"

enum { DAMAGES = 300, SECTION_CAPACITY = 1 << 14 };

/* A yard on two tiles, with a solid block on their seam. It may have a step too. */
static qg_scene yard(bool has_step) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -6, 2, 10, 10, 0);
    qg_scene_open_box(&scene, (qg_vec3){-2, 0, 4}, (qg_vec3){2, 2.5f, 8});
    if (has_step) qg_scene_box(&scene, (qg_vec3){6, 0, 3}, (qg_vec3){8, 1, 5});
    return scene;
}

static const qg_rectangle step_box = {6, 3, 8, 5};

static void assert_refused(const world_fixture *v, qg_change change, qg_status status,
                           const char *words) {
    const uint64_t before = world_digest(v->world);
    qg_error err;
    assert_int_equal(qg_rebuild(v->rebuilder, v->world, &change, &err), status);
    assert_contains(err.message, words);
    assert_int_equal(qg_rebuild_commit(v->rebuilder, v->world, NULL), QG_ERR_ARGUMENT);
    assert_int_equal(world_digest(v->world), before);
}

static void a_malformed_change_is_refused_by_name(void **state) {
    (void)state;
    qg_scene scene = yard(false);
    world_fixture v;
    fixture_open(&v, qg_scene_input(&scene), (qg_settings)QG_SETTINGS_INIT, false);
    const qg_change none = QG_CHANGE_INIT;
    qg_change change = none;
    qg_obstacle box = crate(1, (qg_vec3){4, 0, 8}, 1, 1);
    change.obstacles = &box;
    change.obstacle_count = 1;
    assert_refused(&v, change, QG_ERR_ARGUMENT, "without QG_KEEP_SPANS");
    box.height = -1;
    assert_refused(&v, change, QG_ERR_INPUT, "obstacle 0 (id 1): need a finite height");
    change = none;
    change.removed_count = 1;
    assert_refused(&v, change, QG_ERR_ARGUMENT, "removed is NULL");
    change.removed = &box.id;
    assert_refused(&v, change, QG_ERR_ARGUMENT, "no obstacle with the id 1");
    change = none;
    qg_rectangle area = {-INFINITY, -INFINITY, INFINITY, INFINITY};
    change.boxes = &area;
    change.box_count = 1;
    assert_refused(&v, change, QG_ERR_ARGUMENT, "need a level");
    change.level = &v.level;
    assert_refused(&v, change, QG_ERR_LIMIT, "more than 16384 tiles");
    area.low_z = NAN;
    assert_refused(&v, change, QG_ERR_INPUT, "box 0");
    change.struct_size = 0;
    assert_refused(&v, change, QG_ERR_VERSION, "change");
    assert_int_equal(qg_rebuild(v.rebuilder, v.world, NULL, NULL), QG_ERR_ARGUMENT);
    fixture_close(&v);
    qg_scene_free(&scene);
}

static void a_level_that_differs_outside_the_boxes_is_refused(void **state) {
    (void)state;
    qg_scene scene = yard(false), stepped = yard(true), step_alone = {0};
    qg_scene_box(&step_alone, (qg_vec3){6, 0, 3}, (qg_vec3){8, 1, 5});
    world_fixture v;
    fixture_open(&v, qg_scene_input(&scene), kept_spans_settings(), false);
    qg_input level = qg_scene_input(&step_alone);
    qg_change change = QG_CHANGE_INIT;
    change.level = &level;
    change.boxes = &step_box;
    change.box_count = 1;
    assert_refused(&v, change, QG_ERR_INPUT, "qg_rebuild_extent()");
    level = qg_scene_input(&stepped);
    change.boxes = &(qg_rectangle){6, 3, 7, 5};
    assert_refused(&v, change, QG_ERR_INPUT, "differs from the world at x = 7.");
    fixture_close(&v);
    qg_scene_free(&scene);
    qg_scene_free(&stepped);
    qg_scene_free(&step_alone);
}

static void a_change_prepared_before_another_was_committed_is_stale(void **state) {
    (void)state;
    qg_scene scene = yard(false);
    world_fixture v;
    fixture_open(&v, qg_scene_input(&scene), kept_spans_settings(), false);
    qg_rebuilder *late;
    qg_world *other;
    assert_int_equal(qg_rebuilder_create(v.mesh, NULL, &late, NULL), QG_OK);
    assert_int_equal(qg_world_create(v.mesh, &other, NULL), QG_OK);
    const qg_obstacle box = crate(1, (qg_vec3){4, 0, 8}, 1, 1);
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &box;
    change.obstacle_count = 1;
    assert_int_equal(qg_rebuild_prepare(late, v.world, &change, NULL, NULL), QG_OK);
    assert_int_equal(qg_rebuild_commit(late, other, NULL), QG_ERR_ARGUMENT);
    fixture_put(&v, crate(2, (qg_vec3){7, 0, 4}, 2, 1));
    assert_int_equal(qg_rebuild_commit(late, v.world, NULL), QG_ERR_STALE);
    assert_as_fresh(&v);
    assert_int_equal(qg_rebuild_prepare(late, other, &change, NULL, NULL), QG_OK);
    qg_world_destroy(other);
    assert_int_equal(qg_world_create(v.mesh, &other, NULL), QG_OK); /* likely at its address */
    assert_int_equal(qg_rebuild_commit(late, other, NULL), QG_ERR_ARGUMENT);
    qg_world_destroy(other);
    qg_rebuilder_destroy(late);
    fixture_close(&v);
    qg_scene_free(&scene);
}

/* Makes a change with a new rebuilder, and with the `nth` allocation from now refused. */
static qg_status try_with_failed_allocation(world_fixture *v, const qg_change *change, size_t nth) {
    v->heap.refused = false;
    v->heap.refuse = v->heap.allocations + nth;
    qg_rebuilder *rebuilder;
    qg_status status = qg_rebuilder_create(v->mesh, NULL, &rebuilder, NULL);
    if (status == QG_OK) status = qg_rebuild(rebuilder, v->world, change, NULL);
    qg_rebuilder_destroy(rebuilder);
    v->heap.refuse = 0;
    assert_int_equal(status, v->heap.refused ? QG_ERR_MEMORY : QG_OK);
    return status;
}

static void each_failed_allocation_leaves_the_world_as_it_was(void **state) {
    (void)state;
    qg_scene scene = yard(false), stepped = yard(true);
    for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
        world_fixture v;
        fixture_open(&v, qg_scene_input(&scene), kept_spans_settings(), is_streamed);
        assert_int_equal(qg_world_load(v.world, (qg_vec3){1, 0, 1}, (qg_vec3){9, 0, 9}, NULL),
                         QG_OK);
        fixture_put(&v, crate(1, (qg_vec3){4, 0, 8}, 1, 1));
        const uint64_t before = world_digest(v.world);
        v.obstacles[0].position.x = -4;
        v.obstacles[0].surface.rules = QG_RULE_NO_CLIMB;
        v.level = qg_scene_input(&stepped);
        const qg_change change = {.struct_size = sizeof change,
                                  .obstacles = v.obstacles,
                                  .obstacle_count = 1,
                                  .boxes = &step_box,
                                  .box_count = 1,
                                  .level = &v.level};
        size_t nth = 1;
        for (; try_with_failed_allocation(&v, &change, nth) != QG_OK; nth++) {
            assert_int_equal(world_digest(v.world), before);
            assert_string_equal(moves_between(&v, (qg_vec3){5, 0, 4}, (qg_vec3){9, 0, 4}), "w");
        }
        assert_true(nth > 10);
        assert_int_equal(qg_world_load(v.world, EVERYWHERE, NULL), QG_OK);
        assert_as_fresh(&v);
        fixture_close(&v);
    }
    qg_scene_free(&scene);
    qg_scene_free(&stepped);
}

/* Changes one byte of the body of an optional section, as a forged file could. */
static qg_bytes damage(qg_bytes optional_sections, const char *tag, uint8_t *copy,
                       qg_random *random) {
    const qg_bytes body = qg_find_section(optional_sections, tag);
    assert_true(body.size > 0 && optional_sections.size <= SECTION_CAPACITY);
    memcpy(copy, optional_sections.bytes, optional_sections.size);
    const uint32_t range = qg_random_below(random, 2) || body.size < 60 ? body.size : 60;
    copy[(size_t)(body.bytes - optional_sections.bytes) + qg_random_below(random, range)] =
        (uint8_t)qg_random_bits(random);
    return (qg_bytes){copy, optional_sections.size};
}

static void damaged_optional_sections_are_refused_or_do_no_harm(void **state) {
    (void)state;
    qg_scene scene = yard(true);
    qg_random random = {1};
    float outline[8];
    const qg_volume pond = box_volume(outline, (qg_vec3){3, -1, 6}, (qg_vec3){5, 1, 9},
                                      (qg_surface){.area = 1, .rules = QG_RULE_NO_LINKS});
    qg_obstacle baked[2] = {crate(1, (qg_vec3){4, 0, 4}, 1, 1), crate(2, (qg_vec3){8, 0, 8}, 1, 1)};
    baked[1].shape = QG_OBSTACLE_CYLINDER;
    baked[1].radius = 1;
    qg_input level = qg_scene_input(&scene);
    level.volumes = &pond;
    level.volume_count = 1;
    level.obstacles = baked;
    level.obstacle_count = 2;
    world_fixture v;
    fixture_open(&v, level, kept_spans_settings(), false);
    const qg_change change = {
        .struct_size = sizeof change, .removed = &baked[0].id, .removed_count = 1};
    int refused = 0;
    for (int i = 0; i < DAMAGES; i++) {
        static uint8_t copy[SECTION_CAPACITY];
        qg_bytes *optional_sections =
            i % 4 ? &v.mesh->tiles[i / 4 % 2]->optional_sections : &v.mesh->optional_sections;
        const qg_bytes sound = *optional_sections;
        *optional_sections = damage(sound,
                                    i % 4 == 0   ? "obst"
                                    : i % 4 == 1 ? "room"
                                                 : "span",
                                    copy, &random);
        qg_world *world;
        qg_rebuilder *rebuilder;
        assert_int_equal(qg_world_create(v.mesh, &world, NULL), QG_OK);
        qg_status status = qg_rebuilder_create(v.mesh, NULL, &rebuilder, NULL);
        if (status == QG_OK) status = qg_rebuild(rebuilder, world, &change, NULL);
        assert_true(status == QG_OK || status == QG_ERR_FORMAT || status == QG_ERR_ARGUMENT);
        refused += status == QG_ERR_FORMAT;
        (void)world_digest(world);
        qg_rebuilder_destroy(rebuilder);
        qg_world_destroy(world);
        *optional_sections = sound;
    }
    assert_true(refused > DAMAGES / 3);
    fixture_close(&v);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_malformed_change_is_refused_by_name),
        cmocka_unit_test(a_level_that_differs_outside_the_boxes_is_refused),
        cmocka_unit_test(a_change_prepared_before_another_was_committed_is_stale),
        cmocka_unit_test(each_failed_allocation_leaves_the_world_as_it_was),
        cmocka_unit_test(damaged_optional_sections_are_refused_or_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
