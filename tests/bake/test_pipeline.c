/* test_pipeline.c: checks that every way to bake gives the same bytes as a plain bake: to a
 * writer, from a reader, beside other bodies, as an update and in shards. */
#include "runtime/format/archive.h"
#include "support/testing.h"
#include "village.h"

static village v;
static saved whole; /* at the default settings */

static int build(void **state) {
    (void)state;
    village_build(&v, 70);
    if (!whole.bytes) whole = bake_whole(&v.input, NULL);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    qg_scene_free(&v.scene);
    return 0;
}

static void a_bake_to_a_writer_gives_the_bytes_of_a_saved_mesh(void **state) {
    (void)state;
    const saved written = bake_part(&v.input, NULL, NULL, 0, 0);
    assert_int_equal(written.tiles_baked, whole.tiles_baked);
    assert_same_file(written, &whole);
}

/* The tiles of each strip get their links from a halo of the other strip's tiles. */
static void a_strip_s_border_changes_no_figure(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -20, -8, -1, 8, 0);
    qg_scene_plane(&scene, 1, -8, 20, 8, 1);
    qg_mesh *at_home = qg_scene_bake(&scene, NULL);
    qg_scene_shift(&scene, 0, (qg_vec3){VILLAGE_X, 0, 0});
    qg_mesh *at_the_border = qg_scene_bake(&scene, NULL);
    assert_true(info_of(at_home).links >= 2);
    assert_int_equal(info_of(at_the_border).links, info_of(at_home).links);
    assert_int_equal(info_of(at_the_border).polygons, info_of(at_home).polygons);
    qg_mesh_destroy(at_home);
    qg_mesh_destroy(at_the_border);
    qg_scene_free(&scene);
}

static void assert_file_has_the_figures_of_its_mesh(const saved *f) {
    qg_mesh *mesh;
    assert_int_equal(qg_mesh_load(f->bytes, f->size, NULL, &mesh, NULL), QG_OK);
    qg_mesh_info loaded = info_of(mesh), read = QG_MESH_INFO_INIT;
    const qg_source source = source_of(f, NULL);
    assert_int_equal(qg_source_get_info(&source, NULL, &read, NULL), QG_OK);
    assert_near(read.area, loaded.area, 1e-6);
    loaded.area = read.area;
    loaded.memory_bytes = 0;
    assert_memory_equal(&read, &loaded, sizeof read);
    qg_mesh_destroy(mesh);
}

static void a_file_s_figures_can_be_read_without_loading_it(void **state) {
    (void)state;
    assert_file_has_the_figures_of_its_mesh(&whole);
    v.ferry.two_way = 0;
    v.input.seeds = v.ferry.to;
    v.input.seed_count = 1;
    const saved pruned = bake_part(&v.input, NULL, NULL, 0, 0);
    assert_file_has_the_figures_of_its_mesh(&pruned);
    free(pruned.bytes);
}

/* It gives the whole village, in two halves, whatever is asked. */
static bool read_village(void *user, qg_rectangle box, qg_basket *basket) {
    const qg_input *all = user;
    const size_t half = all->triangle_count / 2;
    return box.high_x - box.low_x < 30 &&
           qg_basket_add(basket, all->vertices, all->vertex_count, all->triangles, half,
                         all->triangle_surfaces) &&
           qg_basket_add(basket, all->vertices, all->vertex_count, all->triangles + 3 * half,
                         all->triangle_count - half, all->triangle_surfaces + half);
}

static qg_input input_with_reader(void) {
    static const qg_rectangle extents[] = {{VILLAGE_X - 130, -80, VILLAGE_X + 80, 80},
                                           {VILLAGE_X, 0, VILLAGE_X + 10, 310}};
    qg_input input = v.input;
    input.vertex_count = input.triangle_count = 0;
    input.read_triangles = read_village;
    input.user = &v.input;
    input.extents = extents;
    input.extent_count = 2;
    return input;
}

static void triangles_from_a_reader_give_the_same_bytes(void **state) {
    (void)state;
    const qg_input input = input_with_reader();
    assert_same_file(bake_whole(&input, NULL), &whole);
    const saved updated = bake_part(&input, NULL, &whole, 0, 0);
    assert_int_equal(updated.tiles_baked, 0);
    assert_same_file(updated, &whole);
}

static void several_bodies_get_the_bytes_that_each_would_alone(void **state) {
    (void)state;
    enum { BODIES = 6 };
    qg_settings bodies[BODIES] = {QG_SETTINGS_INIT,   QG_SETTINGS_INIT,   walking_settings(),
                                  walking_settings(), walking_settings(), walking_settings()};
    bodies[1].radius = 0.2f;
    bodies[1].height = 0.8f;
    bodies[1].step = 0.2f;
    bodies[1].flags = QG_KEEP_SPANS;
    bodies[2].cell_size = 0.3f; /* it can share with none */
    bodies[3].radius = 1.3f;
    bodies[3].height = 2.6f;
    bodies[4].slope = 10;
    bodies[5].height = 1;
    saved files[BODIES] = {0};
    qg_bake_target targets[BODIES];
    for (int i = 0; i < BODIES; i++) targets[i] = target_for(&files[i], &bodies[i]);
    assert_int_equal(qg_bake_targets(&v.input, targets, BODIES, NULL, NULL), QG_OK);
    for (int i = 0; i < BODIES; i++) {
        assert_same_file(bake_whole(&v.input, &bodies[i]), &files[i]);
        free(files[i].bytes);
    }
}

/* A heap of voxels in steps of 0.3 m, which are floor to one body and too steep for another. */
static void several_bodies_on_voxels_get_the_bytes_that_each_would_alone(void **state) {
    enum { SIDE = 24 };
    static uint32_t first[SIDE * SIDE + 1];
    static qg_voxel_span spans[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        spans[i] = (qg_voxel_span){.bottom = i / SIDE % 5, .top = 5 + i % SIDE * (i / SIDE / 8)};
        first[i + 1] = (uint32_t)i + 1;
    }
    qg_scene_free(&v.scene);
    village_build(&v, 12);
    qg_voxels heap = QG_VOXELS_INIT;
    heap.columns = heap.rows = SIDE;
    heap.origin = (qg_vec3){VILLAGE_X - 5, 0, -30};
    heap.size = 0.4f;
    heap.height = 0.3f;
    heap.first = first;
    heap.spans = spans;
    v.input.voxels = &heap;
    v.input.voxels_count = 1;
    several_bodies_get_the_bytes_that_each_would_alone(state);
}

static uint32_t count_changed_tiles(const saved *before, const saved *after) {
    const qg_source sources[2] = {source_of(before, NULL), source_of(after, NULL)};
    qg_archive a, b;
    assert_int_equal(qg_archive_open(&a, &sources[0], NULL, NULL), QG_OK);
    assert_int_equal(qg_archive_open(&b, &sources[1], NULL, NULL), QG_OK);
    uint32_t changed = 0;
    for (const qg_archive_entry *e = b.entries; e < b.entries + b.tile_count; e++) {
        const qg_archive_entry *old =
            qg_archive_find(&a, qg_address_x(e->address), qg_address_z(e->address));
        changed += !old || old->checksum != e->checksum;
    }
    qg_archive_close(&a);
    qg_archive_close(&b);
    return changed;
}

/* Returns the new file, and frees the old unless it is the first. */
static saved assert_update_is_exact(saved old, uint32_t most_baked) {
    village_refresh(&v);
    const saved updated = bake_part(&v.input, NULL, &old, 0, 0);
    assert_in_range(updated.tiles_baked, 0, most_baked);
    assert_in_range(count_changed_tiles(&old, &updated), 0, most_baked);
    assert_true(updated.size != old.size || memcmp(updated.bytes, old.bytes, old.size) != 0);
    assert_same_file(bake_whole(&v.input, NULL), &updated);
    if (old.bytes != whole.bytes) free(old.bytes);
    return updated;
}

static void an_update_remakes_only_what_is_near_an_edit(void **state) {
    (void)state;
    const size_t before = v.scene.triangle_count;
    /* In a tile of its own, a leap from the ground: first it appears, and then it vanishes. */
    qg_scene_slab(&v.scene, VILLAGE_X + 70, -40, VILLAGE_X + 74, -36, 1);
    saved f = assert_update_is_exact(whole, 6);
    qg_scene_slab(&v.scene, VILLAGE_X + 78.5f, -40, VILLAGE_X + 84, -36, 1);
    f = assert_update_is_exact(f, 4);
    v.scene.triangle_count -= 12;
    f = assert_update_is_exact(f, 3);
    v.surface_of[before] = v.surface_of[before + 1] = 1;
    f = assert_update_is_exact(f, 6);
    v.pond.surface.area = 5;
    v.crate.height = 2;
    f = assert_update_is_exact(f, 16);
    v.heights[4] = 2;
    f = assert_update_is_exact(f, 12);
    v.ferry.cost = 3;
    free(assert_update_is_exact(f, 0).bytes);
}

static bool reject_drops(void *user, qg_link_draft *link) {
    (void)user;
    return link->move != QG_MOVE_DROP;
}

static uint32_t count_reused(const qg_settings *settings, saved *old) {
    const saved updated = bake_part(&v.input, settings, old, 0, 0);
    free(old->bytes);
    *old = updated;
    return updated.tiles_reused;
}

static void an_update_reuses_nothing_that_was_made_by_other_rules(void **state) {
    (void)state;
    qg_scene_free(&v.scene);
    village_build(&v, 12);
    saved f = bake_whole(&v.input, NULL);
    qg_settings settings = QG_SETTINGS_INIT;
    assert_true(count_reused(&settings, &f) > 0);
    settings.jump_height = 2;
    assert_int_equal(count_reused(&settings, &f), 0);
    v.surfaces[1].flags = 1;
    assert_int_equal(count_reused(&settings, &f), 0);
    v.input.review_link = reject_drops;
    for (int again = 0; again < 2; again++) assert_int_equal(count_reused(&settings, &f), 0);
    v.input.review_edition = 1;
    assert_int_equal(count_reused(&settings, &f), 0);
    assert_true(count_reused(&settings, &f) > 0);
    free(f.bytes);
}

static saved bake_in_shards(const qg_input *input, const qg_settings *settings,
                            const saved *previous, uint32_t count) {
    enum { MOST = 60 };
    saved shards[MOST], merged = {0};
    qg_source sources[MOST] = {0};
    for (uint32_t i = 0; i < count; i++) {
        shards[i] = bake_part(input, settings, previous, count - i, count);
        sources[i] = source_of(&shards[i], NULL);
        assert_in_range(shards[i].tiles_baked, 0, 2 * whole.tiles_baked / count + 2);
        merged.tiles_baked += shards[i].tiles_baked;
    }
    qg_error err;
    if (qg_merge_shards(sources, count, file_append, &merged, NULL, &err) != QG_OK)
        fail_msg("%s", err.message);
    for (uint32_t i = 0; i < count; i++) free(shards[i].bytes);
    return merged;
}

static void shards_merge_into_the_bytes_of_one_bake(void **state) {
    (void)state;
    static const uint32_t counts[] = {1, 3, 16, 60}; /* the last is more than there are tiles */
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        const saved merged = bake_in_shards(&v.input, NULL, NULL, counts[i]);
        assert_int_equal(merged.tiles_baked, whole.tiles_baked);
        assert_same_file(merged, &whole);
    }
}

static void shards_can_be_updates_and_carry_seeds(void **state) {
    (void)state;
    v.ferry.two_way = 0;
    v.input.seeds = v.ferry.from;
    v.input.seed_count = 1;
    v.crate.radius = 2;
    const saved expected = bake_whole(&v.input, NULL);
    const qg_input input = input_with_reader();
    const saved merged = bake_in_shards(&input, NULL, &whole, 3);
    assert_in_range(merged.tiles_baked, 1, 12);
    assert_same_file(merged, &expected);
    free(expected.bytes);
}

static void named_moves_and_via_points_pass_through_shards_and_updates(void **state) {
    (void)state;
    const qg_settings hero = qg_hero_settings();
    v.ferry.move = QG_MOVE_USER + 15;
    v.ferry.speed = 3;
    v.ferry.via_count = 2;
    v.ferry.via[0] = v.ferry.from[0];
    v.ferry.via[1] = v.ferry.to[0];
    v.ferry.via[0].y = v.ferry.via[1].y = 9;
    const saved before = bake_whole(&v.input, &hero);
    assert_same_file(bake_in_shards(&v.input, &hero, NULL, 5), &before);
    v.crate.radius = 2;
    const saved after = bake_whole(&v.input, &hero);
    assert_same_file(bake_part(&v.input, &hero, &before, 0, 0), &after);
    assert_same_file(bake_in_shards(&v.input, &hero, &before, 3), &after);
    /* An update takes no links from a bake with another table. */
    assert_same_file(bake_part(&v.input, &hero, &whole, 0, 0), &after);
    free(before.bytes);
    free(after.bytes);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, build, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_bake_to_a_writer_gives_the_bytes_of_a_saved_mesh),
        TEST(a_strip_s_border_changes_no_figure),
        TEST(a_file_s_figures_can_be_read_without_loading_it),
        TEST(triangles_from_a_reader_give_the_same_bytes),
        TEST(several_bodies_get_the_bytes_that_each_would_alone),
        TEST(several_bodies_on_voxels_get_the_bytes_that_each_would_alone),
        TEST(an_update_remakes_only_what_is_near_an_edit),
        TEST(an_update_reuses_nothing_that_was_made_by_other_rules),
        TEST(shards_merge_into_the_bytes_of_one_bake),
        TEST(shards_can_be_updates_and_carry_seeds),
        TEST(named_moves_and_via_points_pass_through_shards_and_updates),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(whole.bytes);
    return failures;
}
