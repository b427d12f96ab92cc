/* village.c: builds the village that village.h describes, and bakes it into files in memory. */
#include "village.h"

#include "support/testing.h"

void village_refresh(village *v) {
    const qg_input scene = qg_scene_input(&v->scene);
    assert_true(scene.triangle_count <= sizeof v->surface_of);
    v->input.vertices = scene.vertices;
    v->input.vertex_count = scene.vertex_count;
    v->input.triangles = scene.triangles;
    v->input.triangle_count = scene.triangle_count;
}

/* Houses have a low gap under their eaves, which a small body fits in and a tall one does not. */
static void add_house(village *v, qg_random *random, float reach) {
    const size_t first = v->scene.triangle_count;
    const float height = qg_random_between(random, 1, 5);
    qg_scene_box(&v->scene, (qg_vec3){-2, 0, -1.5f}, (qg_vec3){2, height, 1.5f});
    qg_scene_slab(&v->scene, 2, -1.5f, 5, 1.5f, qg_random_between(random, 1.2f, 3));
    qg_scene_rotate(&v->scene, first, qg_random_between(random, 0, 360));
    const float x = qg_random_between(random, 8, reach),
                z = qg_random_between(random, -reach, reach);
    qg_scene_shift(&v->scene, first, (qg_vec3){qg_random_below(random, 2) ? x : -x, 0, z});
    memset(v->surface_of + first, (int)qg_random_below(random, 3), v->scene.triangle_count - first);
}

static void add_other_inputs(village *v, float reach) {
    v->pond = box_volume(v->outline, (qg_vec3){VILLAGE_X - 2, -1, 4},
                         (qg_vec3){VILLAGE_X + 2, 1, 8}, (qg_surface){.area = 4});
    const qg_vec3 quay = {VILLAGE_X - 0.1f, 0, 0}, isle = {VILLAGE_X + 5, 0, 305};
    v->ferry = (qg_hand_link){.from = {quay, quay},
                              .to = {isle, isle},
                              .move = QG_MOVE_TELEPORT,
                              .user_id = 7,
                              .cost = 2,
                              .two_way = 1};
    v->hill = (qg_heightmap)QG_HEIGHTMAP_INIT;
    v->hill.columns = v->hill.rows = 3;
    v->hill.origin = (qg_vec3){VILLAGE_X - 4, 0, reach + 2};
    v->hill.spacing_x = v->hill.spacing_z = 4;
    v->hill.heights = v->heights;
    v->heights[4] = 1;
    v->crate = (qg_obstacle)QG_OBSTACLE_INIT;
    v->crate.id = 1;
    v->crate.position = (qg_vec3){VILLAGE_X, 0, -6};
    v->crate.radius = v->crate.height = 1.5f;
}

void village_build(village *v, float reach) {
    *v = (village){.surfaces = {{0}, {.area = 2}, {.rules = QG_RULE_NO_CLIMB}},
                   .input = QG_INPUT_INIT};
    qg_random random = {11};
    qg_scene_plane(&v->scene, -reach, -reach, reach, reach, 0);
    qg_scene_plane(&v->scene, 2, 302, 8, 308, 0);
    for (int i = 0; (float)i < reach * reach / 100; i++) add_house(v, &random, reach);
    qg_scene_shift(&v->scene, 0, (qg_vec3){VILLAGE_X, 0, 0});
    add_other_inputs(v, reach);
    village_refresh(v);
    qg_input *in = &v->input;
    in->triangle_surfaces = v->surface_of;
    in->surfaces = v->surfaces;
    in->surface_count = 3;
    in->volumes = &v->pond;
    in->links = &v->ferry;
    in->heightmaps = &v->hill;
    in->obstacles = &v->crate;
    in->volume_count = in->link_count = in->heightmap_count = in->obstacle_count = 1;
}

qg_source source_of(const saved *f, const char *name) {
    return (qg_source){
        .struct_size = sizeof(qg_source), .size = f->size, .bytes = f->bytes, .name = name};
}

qg_bake_target target_for(saved *f, const qg_settings *settings) {
    qg_bake_target target = QG_BAKE_TARGET_INIT;
    target.settings = settings;
    target.write = file_append;
    target.user = f;
    return target;
}

saved bake_whole(const qg_input *input, const qg_settings *settings) {
    qg_mesh *mesh;
    qg_error err;
    saved f = {0};
    if (qg_bake(input, settings, NULL, &mesh, &err) != QG_OK) fail_msg("%s", err.message);
    assert_int_equal(qg_mesh_save(mesh, file_append, &f, NULL), QG_OK);
    f.tiles_baked = (uint32_t)info_of(mesh).tiles;
    qg_mesh_destroy(mesh);
    return f;
}

saved bake_part(const qg_input *input, const qg_settings *settings, const saved *previous,
                uint32_t shard, uint32_t count) {
    saved f = {0};
    const qg_source old = previous ? source_of(previous, "old") : (qg_source){0};
    qg_bake_target target = target_for(&f, settings);
    target.previous = previous ? &old : NULL;
    target.shard = shard;
    target.shard_count = count;
    qg_error err;
    if (qg_bake_targets(input, &target, 1, NULL, &err) != QG_OK) fail_msg("%s", err.message);
    f.tiles_baked = target.tiles_baked;
    f.tiles_reused = target.tiles_reused;
    return f;
}

void assert_same_file(saved got, const saved *expected) {
    assert_int_equal(got.size, expected->size);
    assert_true(memcmp(got.bytes, expected->bytes, got.size) == 0);
    free(got.bytes);
}
