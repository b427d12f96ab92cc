/* Floor shut inside a solid is sealed, and floor that only has a roof is not. */
#include "fixture.h"
#include "support/testing.h"

typedef struct spot {
    qg_vec3 at;
    bool has_floor;
} spot;

/* Checks the spots with the scene turned four ways over the corner of four tiles, and frees it. The
 * cells are the default ones, divided by `fineness`. */
static void check(qg_scene *scene, uint32_t flags, float fineness, const spot *spots,
                  size_t count) {
    qg_settings settings = walking_settings();
    settings.flags = flags;
    settings.cell_size /= fineness;
    for (int turn = 0; turn < 4; turn++, qg_scene_rotate(scene, 0, 22.5f)) {
        qg_mesh *mesh = qg_scene_bake(scene, &settings);
        for (size_t i = 0; i < count; i++)
            if (has_floor(mesh, qg_rotated(spots[i].at, 22.5f * (float)turn)) != spots[i].has_floor)
                fail_msg("spot %zu is wrong at turn %d", i, turn);
        qg_mesh_destroy(mesh);
    }
    qg_scene_free(scene);
}

#define CHECK_FINELY(scene, flags, fineness, ...)                                                  \
    check(scene, flags, fineness, (const spot[]){__VA_ARGS__},                                     \
          sizeof((const spot[]){__VA_ARGS__}) / sizeof(spot))
#define CHECK(scene, flags, ...) CHECK_FINELY(scene, flags, 1, __VA_ARGS__)
#define FLOOR(x, y, z) ((spot){{x, y, z}, true})
#define NONE(x, y, z) ((spot){{x, y, z}, false})

static qg_scene ground(void) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, -9, -9, 9, 9, 0);
    return scene;
}

static qg_scene box_on_ground(void) {
    qg_scene scene = ground();
    qg_scene_box(&scene, (qg_vec3){-4, 0, -4}, (qg_vec3){4, 5, 4});
    return scene;
}

static void the_ground_in_a_closed_box_is_sealed(void **state) {
    (void)state;
    qg_scene scene = box_on_ground();
    CHECK(&scene, 0, NONE(0, 0, 0), NONE(3, 0, 3), FLOOR(0, 5, 0), FLOOR(6, 0, 0));
}

static void the_ground_in_a_shell_with_no_bottom_is_sealed(void **state) {
    (void)state;
    qg_scene scene = ground();
    qg_scene_open_box(&scene, (qg_vec3){-4, -1, -4}, (qg_vec3){4, 5, 4});
    CHECK(&scene, 0, NONE(0, 0, 0), FLOOR(0, 5, 0), FLOOR(6, 0, 0));
}

static void every_part_of_overlapping_solids_is_sealed(void **state) {
    (void)state;
    qg_scene scene = ground();
    qg_scene_box(&scene, (qg_vec3){-6, 0, -6}, (qg_vec3){2, 6, 2});
    qg_scene_box(&scene, (qg_vec3){-2, -1, -2}, (qg_vec3){6, 3, 6});
    CHECK(&scene, 0, NONE(-4, 0, -4), NONE(0, 0, 0), NONE(0, 3, 0), NONE(4, 0, 4), FLOOR(4, 3, 4),
          FLOOR(0, 6, 0));
}

static void every_storey_of_stacked_solids_is_sealed(void **state) {
    (void)state;
    qg_scene scene = box_on_ground();
    qg_scene_box(&scene, (qg_vec3){-4, 5, -4}, (qg_vec3){4, 8, 4});
    qg_scene_box(&scene, (qg_vec3){-2, 8, -2}, (qg_vec3){2, 11, 2});
    CHECK(&scene, 0, NONE(0, 0, 0), NONE(0, 5, 0), NONE(0, 8, 0), FLOOR(3, 8, 0), FLOOR(0, 11, 0));
}

/* From the middle, the walls and the ceiling are all fronts: of the solids that poke into the big
 * one. */
static void a_solid_is_sealed_though_others_line_it(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_box(&scene, (qg_vec3){-5, -1, -5}, (qg_vec3){5, 7, 5});
    qg_scene_box(&scene, (qg_vec3){-6, 3, -6}, (qg_vec3){6, 3.5f, 6});
    for (int side = 0; side < 4; side++) {
        const size_t first = scene.triangle_count;
        qg_scene_box(&scene, (qg_vec3){3, -1, -6}, (qg_vec3){6, 3.2f, 6});
        qg_scene_rotate(&scene, first, 90 * (float)side);
    }
    qg_scene_box(&scene, (qg_vec3){-4, -0.5f, -4}, (qg_vec3){4, 0.2f, 4});
    qg_scene_box(&scene, (qg_vec3){-9, -2, -9}, (qg_vec3){9, 0, 9});
    CHECK(&scene, 0, NONE(0, 0.2f, 0), NONE(0, 3.5f, 0), FLOOR(0, 7, 0), FLOOR(7.5f, 0, 0));
}

static void ground_buried_under_a_hill_is_sealed(void **state) {
    (void)state;
    qg_scene scene = ground();
    const qg_vec3 foot[4] = {{-7, 0, -7}, {-7, 0, 7}, {7, 0, 7}, {7, 0, -7}};
    for (int k = 0; k < 4; k++)
        qg_scene_triangle(&scene, foot[k], foot[(k + 1) % 4], (qg_vec3){0, 5.6f, 0});
    CHECK(&scene, 0, NONE(0, 0, 0), NONE(2, 0, 2), FLOOR(3.5f, 2.8f, 0), FLOOR(8, 0, 0));
}

/* The middle tiles hold none of its walls. */
static void a_shell_is_sealed_across_many_tiles(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -42, -42, 42, 42, 0);
    qg_scene_open_box(&scene, (qg_vec3){-39, 0, -39}, (qg_vec3){39, 4, 39});
    CHECK(&scene, 0, NONE(10, 0, 10), NONE(-37, 0, 37), FLOOR(10, 4, 10), FLOOR(40.5f, 0, 0));
}

static qg_scene room(float door) {
    qg_scene scene = ground();
    qg_scene_box(&scene, (qg_vec3){-4, 0, -4}, (qg_vec3){-3.7f, 3, -door / 2});
    qg_scene_box(&scene, (qg_vec3){-4, 0, door / 2}, (qg_vec3){-3.7f, 3, 4});
    qg_scene_box(&scene, (qg_vec3){3.7f, 0, -4}, (qg_vec3){4, 3, 4});
    qg_scene_box(&scene, (qg_vec3){-4, 0, -4}, (qg_vec3){4, 3, -3.7f});
    qg_scene_box(&scene, (qg_vec3){-4, 0, 3.7f}, (qg_vec3){4, 3, 4});
    qg_scene_slab(&scene, -4, -4, 4, 4, 3.3f);
    return scene;
}

static void a_room_with_a_door_stays(void **state) {
    (void)state;
    qg_scene scene = room(1.5f);
    CHECK(&scene, 0, FLOOR(0, 0, 0), FLOOR(0, 3.3f, 0));
}

/* A teleport may lead there. */
static void a_room_with_no_door_stays(void **state) {
    (void)state;
    qg_scene scene = room(0);
    CHECK(&scene, 0, FLOOR(0, 0, 0));
}

static void a_room_stays_whatever_shell_stands_round_it(void **state) {
    (void)state;
    qg_scene scene = room(0);
    qg_scene_open_box(&scene, (qg_vec3){-8, -1, -8}, (qg_vec3){8, 9, 8});
    CHECK(&scene, 0, FLOOR(0, 0, 0), NONE(6, 0, 0), FLOOR(0, 9, 0));
    scene = room(0);
    qg_scene_box(&scene, (qg_vec3){-8, -1, -8}, (qg_vec3){8, 9, 8});
    qg_scene_slab(&scene, -4, -4, 4, 4, 0.1f);
    CHECK(&scene, 0, FLOOR(0, 0.1f, 0), NONE(6, 0, 0), FLOOR(0, 9, 0));
    /* With a solid ground too, the rays up and down both say that the room is inside the shell. */
    scene = room(0);
    qg_scene_box(&scene, (qg_vec3){-8, -3, -8}, (qg_vec3){8, 9, 8});
    qg_scene_plane(&scene, 9, -9, -9, 9, -1); /* faces down */
    CHECK(&scene, 0, FLOOR(0, 0, 0), NONE(6, 0, 0), FLOOR(0, 9, 0));
}

/* Adds a wall that faces the viewer who has `a` on the left and `b` on the right. */
static void wall(qg_scene *scene, qg_vec3 a, qg_vec3 b, float top) {
    qg_scene_quad(scene, a, b, (qg_vec3){b.x, top, b.z}, (qg_vec3){a.x, top, a.z});
}

/* The room is east of x = 0, and the solid west of it. The wall between them is missing. */
static void a_room_stays_though_it_shares_its_air_with_a_larger_solid(void **state) {
    (void)state;
    qg_scene scene = {0};
    const qg_vec3 inward[4] = {{0, 0, -3}, {5, 0, -3}, {5, 0, 3}, {0, 0, 3}};
    const qg_vec3 outward[6] = {{0, 0, -3},  {0, 0, -9}, {-20, 0, -9},
                                {-20, 0, 9}, {0, 0, 9},  {0, 0, 3}};
    for (int k = 0; k < 3; k++) wall(&scene, inward[k], inward[k + 1], 5);
    for (int k = 0; k < 5; k++) wall(&scene, outward[k], outward[k + 1], 5);
    qg_scene_plane(&scene, -20, -9, 0, 9, 0);
    qg_scene_plane(&scene, -20, -9, 0, 9, 5);
    qg_scene_plane(&scene, 0, -3, 5, 3, 1);
    qg_scene_plane(&scene, 5, -3, 0, 3, 5); /* faces down */
    CHECK(&scene, 0, FLOOR(2.5f, 1, 0), NONE(-10, 0, 0), FLOOR(-10, 5, 0));
}

static void a_sheet_under_the_ground_is_sealed_though_the_level_ends_beside_it(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -9, -4, 9, 4, 0);
    qg_scene_plane(&scene, -9, -4, 9, 4, -4);
    const qg_vec3 cliff[4] = {{9, -5, -4}, {-9, -5, -4}, {-9, -5, 4}, {9, -5, 4}};
    for (int k = 0; k < 3; k++) wall(&scene, cliff[k], cliff[k + 1], 0);
    /* One end of the level, and a strip of each side, has no cliff. */
    qg_scene_plane(&scene, 9, -4, 14, 4, 0);
    qg_scene_plane(&scene, 9, -4, 14, 4, -4);
    CHECK(&scene, 0, NONE(0, -4, 0), FLOOR(0, 0, 0));
}

/* The cliffs lean inward, so the body's head meets them well before a ray at its waist does. */
static void a_sheet_under_a_hill_with_a_side_missing_is_sealed_at_any_cell_size(void **state) {
    (void)state;
    for (int fineness = 1; fineness <= 4; fineness *= 4) {
        qg_scene scene = {0};
        qg_scene_plane(&scene, -2.5f, -4, 4, 4, 0);
        qg_scene_plane(&scene, -3, -3, 3, 3, 4);
        for (int side = 0; side < 3; side++) {
            const size_t first = scene.triangle_count;
            qg_scene_quad(&scene, (qg_vec3){-4, 0, 4}, (qg_vec3){4, 0, 4}, (qg_vec3){3, 4, 3},
                          (qg_vec3){-3, 4, 3});
            qg_scene_rotate(&scene, first, 90 * (float)side);
        }
        CHECK_FINELY(&scene, 0, (float)fineness, NONE(0, 0, 0), FLOOR(0, 4, 0));
    }
}

/* The body only just fits, so no two columns up the slope share its whole height of air. */
static void a_sheet_just_under_the_top_of_a_sloping_solid_is_sealed(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_box(&scene, (qg_vec3){-3, -1, -3}, (qg_vec3){3, 2.04f, 3});
    qg_scene_plane(&scene, -3, -3, 3, 3, 0);
    for (size_t i = 0; i < 3 * scene.triangle_count; i++)
        scene.corners[i].y += 0.8f * scene.corners[i].x;
    CHECK(&scene, 0, NONE(0, 0, 0), NONE(1, 0.8f, 1), FLOOR(0, 2.04f, 0));
}

/* The building is a shell with no floor, and most of its walls are tiles away. The ground outside
 * reaches a little way into one corner, where a cornice also reaches in overhead. */
static void a_scrap_of_floor_in_a_large_hollow_building_is_sealed(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_open_box(&scene, (qg_vec3){5, -1, 5}, (qg_vec3){70, 4, 70});
    qg_scene_plane(&scene, 1, 1, 8, 7.6f, 0);
    qg_scene_plane(&scene, 5.7f, 4.5f, 4.5f, 7.6f, 3); /* faces down */
    wall(&scene, (qg_vec3){5, 0, 7.6f}, (qg_vec3){7, 0, 7.6f}, 4);
    /* The scrap is in one tile at every turn. docs/safety.md gives the limit for one that is not.
     */
    qg_scene_shift(&scene, 0, (qg_vec3){-3.5f, 0, 10});
    CHECK(&scene, 0, NONE(3, 0, 16.2f), FLOOR(-0.5f, 0, 13), FLOOR(5.5f, 4, 19));
}

/* Only the walls tell this from the scrap above: the roof is a back, and no probe sees its end. */
static void a_platform_over_a_void_under_a_wide_one_sided_roof_stays(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -40, -40, 40, 40, 4);
    qg_scene_plane(&scene, 5, 5, 8, 8, 0);
    wall(&scene, (qg_vec3){8, 0, 5}, (qg_vec3){5, 0, 5}, 4); /* faces away */
    CHECK(&scene, 0, FLOOR(6.5f, 0, 6.5f));
}

/* A pit, whose walls are double-sided too, is partly under one-sided leaves and all under
 * double-sided ones. */
static void floor_under_double_sided_leaves_stays(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, -4, -4, 4, 4, 0);
    const qg_vec3 rim[5] = {{-4, 0, -4}, {4, 0, -4}, {4, 0, 4}, {-4, 0, 4}, {-4, 0, -4}};
    for (int k = 0; k < 4; k++) {
        wall(&scene, rim[k], rim[k + 1], 5);
        wall(&scene, rim[k + 1], rim[k], 5);
    }
    qg_scene_plane(&scene, -4, -4, 4, 4, 5);
    qg_scene_plane(&scene, 4, -4, -4, 4, 5);
    qg_scene_plane(&scene, -4, -4, -1, 4, 8);
    CHECK(&scene, 0, FLOOR(2, 0, 0));
}

static void double_sided_quad(qg_scene *scene, qg_vec3 a, qg_vec3 b, qg_vec3 c, qg_vec3 d) {
    qg_scene_triangle(scene, a, b, c);
    qg_scene_triangle(scene, c, b, a);
    qg_scene_triangle(scene, a, c, d);
    qg_scene_triangle(scene, d, c, a);
}

static void add_one_sided_canopy(qg_scene *scene) {
    for (int k = 0; k < 3; k++) qg_scene_plane(scene, -8, -8, 8, 8, 9 + (float)k);
}

/* Double-sided leaves close in a pocket of a tree's crown, and one-sided ones lie above them. */
static void a_pocket_among_leaves_stays(void **state) {
    (void)state;
    for (int is_roof_one_sided = 0; is_roof_one_sided < 2; is_roof_one_sided++) {
        qg_scene scene = {0};
        const qg_vec3 rim[5] = {{-5, 0, -5}, {-5, 2, 5}, {5, 2, 5}, {5, 0, -5}, {-5, 0, -5}};
        const qg_vec3 peak = {0, 5, 0};
        double_sided_quad(&scene, rim[0], rim[1], rim[2], rim[3]);
        for (int k = 0; k < 4; k++) {
            qg_scene_triangle(&scene, rim[k], rim[k + 1], peak);
            if (!is_roof_one_sided || k % 2) qg_scene_triangle(&scene, peak, rim[k + 1], rim[k]);
        }
        add_one_sided_canopy(&scene);
        CHECK(&scene, 0, FLOOR(0, 1, 0));
    }
}

static void a_solid_under_a_canopy_is_sealed_though_a_leaf_passes_through_it(void **state) {
    (void)state;
    qg_scene scene = ground();
    qg_scene_open_box(&scene, (qg_vec3){-4, -1, -4}, (qg_vec3){4, 7, 4});
    double_sided_quad(&scene, (qg_vec3){-5, 3, -5}, (qg_vec3){-5, 4, 5}, (qg_vec3){5, 4, 5},
                      (qg_vec3){5, 3, -5});
    add_one_sided_canopy(&scene);
    CHECK(&scene, 0, NONE(0, 0, 0), NONE(0, 3.5f, 0), FLOOR(0, 7, 0), FLOOR(7, 0, 0));
}

static void a_hole_in_its_top_does_not_open_a_solid_at_any_cell_size(void **state) {
    (void)state;
    for (int fineness = 1; fineness <= 4; fineness *= 4) {
        qg_scene scene = {0};
        qg_scene_plane(&scene, -7, -5, 7, 5, 0);
        const qg_vec3 rim[5] = {{-4, 0, -4}, {-4, 0, 4}, {4, 0, 4}, {4, 0, -4}, {-4, 0, -4}};
        for (int k = 0; k < 4; k++) {
            wall(&scene, rim[k], rim[k + 1], 5);
            const size_t first = scene.triangle_count;
            qg_scene_plane(&scene, -4, -4, 4, -0.9f, 5);
            qg_scene_rotate(&scene, first, 90 * (float)k);
        }
        CHECK_FINELY(&scene, 0, (float)fineness, NONE(0, 0, 0), NONE(2, 0, 2), FLOOR(6, 0, 0),
                     FLOOR(2, 5, 2));
    }
}

static void the_ground_and_a_crate_under_a_one_sided_deck_stay(void **state) {
    (void)state;
    qg_scene scene = ground();
    qg_scene_plane(&scene, -6, -6, 6, 6, 4);
    qg_scene_box(&scene, (qg_vec3){-1, 0, -1}, (qg_vec3){1, 1, 1});
    CHECK(&scene, 0, FLOOR(3, 0, 0), FLOOR(0, 1, 0), FLOOR(0, 4, 0));
}

static void keep_sealed_keeps_it(void **state) {
    (void)state;
    qg_scene scene = box_on_ground();
    CHECK(&scene, QG_KEEP_SEALED, FLOOR(0, 0, 0), FLOOR(0, 5, 0));
}

static void two_sided_makes_floor_of_either_side_and_seals_nothing(void **state) {
    (void)state;
    qg_scene scene = box_on_ground();
    qg_scene_plane(&scene, 16, -2, 12, 2, 0); /* faces down */
    CHECK(&scene, QG_TWO_SIDED, FLOOR(0, 0, 0), FLOOR(0, 5, 0), FLOOR(14, 0, 0));
}

static void sealed_polygons_are_counted_apart(void **state) {
    (void)state;
    qg_scene scene = box_on_ground();
    qg_settings settings = walking_settings();
    qg_mesh *sealed = qg_scene_bake(&scene, &settings);
    settings.flags = QG_KEEP_SEALED;
    qg_mesh *kept = qg_scene_bake(&scene, &settings);
    const qg_mesh_info less = info_of(sealed), all = info_of(kept);
    assert_int_equal(less.islands, 2);
    assert_int_equal(all.islands, 3);
    assert_int_equal(all.sealed_polygons, 0);
    assert_int_equal(less.polygons + less.sealed_polygons, all.polygons);
    qg_mesh_destroy(sealed);
    qg_mesh_destroy(kept);
    qg_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ground_in_a_closed_box_is_sealed),
        cmocka_unit_test(the_ground_in_a_shell_with_no_bottom_is_sealed),
        cmocka_unit_test(every_part_of_overlapping_solids_is_sealed),
        cmocka_unit_test(every_storey_of_stacked_solids_is_sealed),
        cmocka_unit_test(a_solid_is_sealed_though_others_line_it),
        cmocka_unit_test(a_room_stays_whatever_shell_stands_round_it),
        cmocka_unit_test(a_room_stays_though_it_shares_its_air_with_a_larger_solid),
        cmocka_unit_test(a_sheet_under_the_ground_is_sealed_though_the_level_ends_beside_it),
        cmocka_unit_test(a_sheet_under_a_hill_with_a_side_missing_is_sealed_at_any_cell_size),
        cmocka_unit_test(a_sheet_just_under_the_top_of_a_sloping_solid_is_sealed),
        cmocka_unit_test(a_scrap_of_floor_in_a_large_hollow_building_is_sealed),
        cmocka_unit_test(a_platform_over_a_void_under_a_wide_one_sided_roof_stays),
        cmocka_unit_test(floor_under_double_sided_leaves_stays),
        cmocka_unit_test(a_pocket_among_leaves_stays),
        cmocka_unit_test(a_solid_under_a_canopy_is_sealed_though_a_leaf_passes_through_it),
        cmocka_unit_test(ground_buried_under_a_hill_is_sealed),
        cmocka_unit_test(a_shell_is_sealed_across_many_tiles),
        cmocka_unit_test(a_room_with_a_door_stays),
        cmocka_unit_test(a_room_with_no_door_stays),
        cmocka_unit_test(the_ground_and_a_crate_under_a_one_sided_deck_stay),
        cmocka_unit_test(a_hole_in_its_top_does_not_open_a_solid_at_any_cell_size),
        cmocka_unit_test(keep_sealed_keeps_it),
        cmocka_unit_test(two_sided_makes_floor_of_either_side_and_seals_nothing),
        cmocka_unit_test(sealed_polygons_are_counted_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
