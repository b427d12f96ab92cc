/* A program that was compiled against release 1.0 passes smaller structs. Each one here is a heap
 * block of just the size that it had then, so a sanitizer sees any access past its end. */
#include "support/testing.h"

#include "base/first_sizes.h"

#include <qinggong/qinggong.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct block_list {
    void *blocks[32];
    size_t count;
} block_list;

static void *cut_short(block_list *list, const void *whole, size_t size, bool states_size) {
    /* The size is hidden from the compiler, which would warn of a struct that is not whole. */
    const volatile size_t hidden = size;
    void *block = list->blocks[list->count++] = malloc(hidden);
    assert_non_null(block);
    memcpy(block, whole, size);
    if (states_size) memcpy(block, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
    return block;
}

/* Declares a pointer to a struct that has its defaults, and ends with the field `last`. */
#define OLD(type, name, defaults, last)                                                            \
    const type name##_whole = defaults;                                                            \
    type *name = cut_short(&list, &name##_whole, QG_SIZE_THROUGH(type, last), true) /* NOLINT */

#define OK(call) assert_int_equal(call, QG_OK)

static bool count_primitive(void *count, const qg_primitive *primitive) {
    *(size_t *)count += primitive->point_count > 0;
    return true;
}

static bool write_to_file(void *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

static void every_struct_works_at_its_first_size(void **state) {
    (void)state;
    block_list list = {0};

    /* The level is a heightmap and a platform of voxels, which only a teleport joins. */
    OLD(qg_heightmap, ground, QG_HEIGHTMAP_INIT, holes);
    ground->columns = ground->rows = 2;
    ground->spacing_x = ground->spacing_z = 10;
    ground->heights = (const float[4]){0};
    OLD(qg_voxels, platform, QG_VOXELS_INIT, user);
    platform->columns = platform->rows = 1;
    platform->origin.x = 20;
    platform->size = 4;
    platform->height = 1;
    platform->first = (const uint32_t[]){0, 1};
    platform->spans = &(const qg_voxel_span){0, 1, 0, QG_TOP_LEVEL, 0};
    OLD(qg_obstacle, pillar, QG_OBSTACLE_INIT, outline);
    pillar->id = 1;
    pillar->position = (qg_vec3){5, 0, 8};
    pillar->radius = pillar->height = 1;
    const qg_vec3 start = {1, 0, 1}, pad = {8, 0, 1}, goal = {22, 1, 2};
    const qg_hand_link teleport = {
        .from = {pad, pad}, .to = {goal, goal}, .move = QG_MOVE_TELEPORT, .user_id = 9};
    const qg_volume mud = {.outline = (const float[]){0, 0, 3, 0, 3, 3, 0, 3},
                           .corner_count = 4,
                           .bottom = -1,
                           .top = 1,
                           .surface.area = 3};
    OLD(qg_input, input, QG_INPUT_INIT, review_edition);
    input->heightmaps = ground;
    input->voxels = platform;
    input->obstacles = pillar;
    input->link_size = QG_HAND_LINK_SIZE_V1;
    input->links = cut_short(&list, &teleport, input->link_size, false);
    input->volume_size = QG_VOLUME_SIZE_V1;
    input->volumes = cut_short(&list, &mud, input->volume_size, false);
    input->heightmap_count = input->voxels_count = input->obstacle_count = input->link_count =
        input->volume_count = 1;

    /* Bake it to a file, and open that. */
    OLD(qg_settings, settings, QG_SETTINGS_INIT, flags);
    settings->flags |= QG_KEEP_SPANS;
    OLD(qg_bake_report, report, QG_BAKE_REPORT_INIT, columns);
    OLD(qg_bake_options, options, QG_BAKE_OPTIONS_INIT, flags);
    options->report = report;
    OLD(qg_bake_target, target, QG_BAKE_TARGET_INIT, tiles_reused);
    target->settings = settings;
    target->write = write_to_file;
    FILE *file = target->user = tmpfile();
    assert_non_null(file);
    OK(qg_bake_targets(input, target, 1, options, NULL));
    assert_true(report->columns > 0 && target->tiles_baked > 0);
    static uint8_t bytes[1 << 16];
    OLD(qg_source, source, QG_SOURCE_INIT, name);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    source->size = fread(bytes, 1, sizeof bytes, file);
    source->bytes = bytes;
    assert_int_equal(fclose(file), 0);
    qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
    OK(qg_mesh_open(source, NULL, &mesh, NULL));
    OK(qg_world_create(mesh, &world, NULL));
    OK(qg_world_load(world, (qg_vec3){-99, 0, -99}, (qg_vec3){99, 0, 99}, NULL));
    OK(qg_query_create(world, &query, NULL));
    OLD(qg_mesh_info, mesh_info, QG_MESH_INFO_INIT, tile_size);
    OK(qg_source_get_info(source, NULL, mesh_info, NULL));
    OK(qg_mesh_get_info(mesh, mesh_info, NULL));
    OLD(qg_world_info, world_info, QG_WORLD_INFO_INIT, revision);
    OK(qg_world_get_info(world, world_info, NULL));
    assert_int_equal(world_info->loaded_tiles, mesh_info->tiles);

    /* Query it. */
    OLD(qg_filter, filter, {0}, user);
    qg_filter_init(filter, filter->struct_size);
    OLD(qg_path, path, QG_PATH_INIT, reserved);
    OK(qg_find_path(query, start, goal, filter, path, NULL));
    assert_int_equal(path->status, QG_PATH_COMPLETE);
    OLD(qg_crossing, crossing, QG_CROSSING_INIT, points);
    size_t leg = 0;
    while (leg < path->point_count && !qg_path_crossing(query, leg, crossing)) leg++;
    assert_int_equal(crossing->user_id, 9);
    assert_true(qg_link_crossing(world, crossing->link, 0.5f, crossing));
    assert_true(qg_crossing_position(crossing, 1).x > 20);
    OLD(qg_safe_place, place, QG_SAFE_PLACE_INIT, spot);
    OK(qg_find_safe_place(query, start, NULL, filter, place, NULL));
    OLD(qg_polygon_info, polygon, QG_POLYGON_INFO_INIT, tile_z);
    assert_true(qg_polygon_get_info(world, place->spot.polygon, polygon));
    assert_int_equal(polygon->area, 3);
    OLD(qg_ray_hit, hit, QG_RAY_HIT_INIT, reserved);
    OK(qg_raycast(query, place->spot, goal, filter, hit, NULL));
    assert_true(hit->blocked);

    /* Follow the path. */
    OLD(qg_follower_settings, follower_settings, QG_FOLLOWER_SETTINGS_INIT, seed);
    OLD(qg_follow_state, follow, QG_FOLLOW_STATE_INIT, reserved);
    qg_follower *follower;
    OK(qg_follower_create(world, follower_settings, &follower, NULL));
    OK(qg_follower_set_filter(follower, filter, NULL));
    OK(qg_follower_place(follower, query, start, NULL));
    OK(qg_follower_set_goal(follower, goal, NULL));
    for (int tick = 0; tick < 40; tick++)
        OK(qg_follower_update(follower, query, 4, 0.25f, follow, NULL));
    assert_true(follow->spot.position.x > 21);
    qg_follower_destroy(follower);

    /* Explain, draw and change it. */
    OLD(qg_explanation, explanation, QG_EXPLANATION_INIT, message);
    OK(qg_explain_floor(input, settings, options, start, explanation, NULL));
    OK(qg_explain_link(input, settings, options, pad, goal, explanation, NULL));
    assert_true(explanation->message[0]);
    size_t primitives = 0;
    OLD(qg_drawing, drawing, QG_DRAWING_INIT, user);
    drawing->paint = count_primitive;
    drawing->user = &primitives;
    OK(qg_draw_world(world, drawing, NULL));
    assert_true(primitives > 0);
    OK(qg_world_add_link(world, input->links, input->link_size, NULL, NULL));
    OLD(qg_change, change, QG_CHANGE_INIT, user);
    pillar->position.x = 7;
    change->obstacles = pillar;
    change->obstacle_count = 1;
    OLD(qg_rebuild_report, rebuilt, QG_REBUILD_REPORT_INIT, world_ms);
    qg_rebuilder *rebuilder;
    OK(qg_rebuilder_create(mesh, options, &rebuilder, NULL));
    OK(qg_rebuild_prepare(rebuilder, world, change, rebuilt, NULL));
    assert_true(rebuilt->tiles_meshed > 0);

    qg_rebuilder_destroy(rebuilder);
    qg_query_destroy(query);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    while (list.count > 0) free(list.blocks[--list.count]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_struct_works_at_its_first_size)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
