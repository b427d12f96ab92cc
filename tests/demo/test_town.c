/* The demo town: its solids are sound, and a bake finds in it what the demo is meant to show. The
 * arguments are the town's two files. */
#include "demo/picker.h"
#include "import/level.h"
#include "import/links.h"
#include "qinggong/bake.h"
#include "support/testing.h"

typedef struct town {
    char **paths;
    level scene;
    qg_mesh *mesh;
} town;

static int compare_edges(const void *a, const void *b) {
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static void every_edge_is_met_once_in_each_direction(void **state) {
    const level *scene = &((const town *)*state)->scene;
    const size_t count = 3 * scene->triangle_count;
    uint64_t *edges = test_malloc(count * sizeof *edges);
    for (size_t i = 0; i < count; i++)
        edges[i] =
            (uint64_t)scene->triangles[i] << 32 | scene->triangles[i % 3 < 2 ? i + 1 : i - 2];
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        const uint64_t reversed = edges[i] << 32 | edges[i] >> 32;
        assert_true(i == 0 || edges[i] != edges[i - 1]);
        assert_non_null(bsearch(&reversed, edges, count, sizeof *edges, compare_edges));
    }
    test_free(edges);
}

/* The volume between a triangle and the plane y = 0; negative if the triangle faces that plane. */
static double volume_under(const level *scene, size_t index) {
    const float *v[3];
    for (size_t k = 0; k < 3; k++)
        v[k] = scene->vertices + (size_t)3 * scene->triangles[3 * index + k];
    const float area2 =
        (v[1][2] - v[0][2]) * (v[2][0] - v[0][0]) - (v[1][0] - v[0][0]) * (v[2][2] - v[0][2]);
    return area2 * (v[0][1] + v[1][1] + v[2][1]) / 6;
}

static void every_object_faces_outward(void **state) {
    const level *scene = &((const town *)*state)->scene;
    assert_true(scene->part_count > 0);
    for (const level_part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        double volume = 0;
        for (size_t t = 0; t < part->triangle_count; t++)
            volume += volume_under(scene, part->first_triangle + t);
        assert_true(volume > 0);
    }
}

static void the_town_has_every_kind_of_move(void **state) {
    qg_mesh_info info = QG_MESH_INFO_INIT;
    assert_int_equal(qg_mesh_get_info(((const town *)*state)->mesh, &info, NULL), QG_OK);
    for (qg_move kind = QG_MOVE_JUMP_UP; kind <= QG_MOVE_TELEPORT; kind++)
        assert_true(info.links_by_kind[kind] > 0);
}

static void the_demo_trip_reaches_the_pagodas_top_roof(void **state) {
    const town *t = *state;
    trip picked;
    assert_int_equal(pick_trip(t->mesh, &t->scene, &picked, NULL), QG_OK);
    assert_true(picked.links >= 3);
    assert_true(picked.goal.y > 18);
}

static town the_town;

static int set_up(void **state) {
    town *t = *state = &the_town;
    link_list teleports = {0};
    import_error error;
    if (!level_read(t->paths[0], &t->scene, &error) ||
        !link_list_read(t->paths[1], &teleports, &error))
        return -1;
    qg_input input = level_input(&t->scene);
    input.links = teleports.links;
    input.link_count = teleports.count;
    const qg_status status = qg_bake(&input, NULL, NULL, &t->mesh, NULL);
    link_list_free(&teleports);
    return status;
}

static int tear_down(void **state) {
    town *t = *state;
    qg_mesh_destroy(t->mesh);
    level_free(&t->scene);
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    the_town.paths = argv + 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_edge_is_met_once_in_each_direction),
        cmocka_unit_test(every_object_faces_outward),
        cmocka_unit_test(the_town_has_every_kind_of_move),
        cmocka_unit_test(the_demo_trip_reaches_the_pagodas_top_roof),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
