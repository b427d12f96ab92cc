/* These tests check that a voxel grid bakes as its triangles would, that its slopes are
 * estimated, and that a malformed one is refused. */
#include "terrain/compare.h"

enum { SIDE = 40, COLUMNS = SIDE * SIDE };

typedef struct grid {
    uint32_t first[COLUMNS + 1];
    qg_voxel_span spans[2 * COLUMNS];
    qg_voxels voxels;
    qg_input input;
} grid;

/* Writes the spans of one column, and returns how many there are. */
typedef uint32_t column_maker(int i, int k, qg_voxel_span *out);

static void make_grid(grid *g, column_maker *make, float size, float height) {
    g->first[0] = 0;
    for (int c = 0; c < COLUMNS; c++)
        g->first[c + 1] = g->first[c] + make(c % SIDE, c / SIDE, g->spans + g->first[c]);
    g->voxels = (qg_voxels)QG_VOXELS_INIT;
    g->voxels.columns = g->voxels.rows = SIDE;
    g->voxels.origin = (qg_vec3){-size * SIDE / 2, 0, -size * SIDE / 2};
    g->voxels.size = size;
    g->voxels.height = height;
    g->voxels.first = g->first;
    g->voxels.spans = g->spans;
    g->input = (qg_input)QG_INPUT_INIT;
    g->input.voxels = &g->voxels;
    g->input.voxels_count = 1;
}

/* A yard with a trench across it, a tower, and a deck overhead. */
static uint32_t yard(int i, int k, qg_voxel_span *out) {
    if (i == 30 || i == 31) return 0;
    out[0] = (qg_voxel_span){.bottom = -2, .top = i / 5 == 1 && k / 5 == 1 ? 2 : 0};
    if (i / 8 != 2 || k / 8 != 2) return 1;
    out[1] = (qg_voxel_span){.bottom = 3, .top = 4};
    return 2;
}

static void blocks_give_the_mesh_and_links_that_their_triangles_would(void **state) {
    (void)state;
    static grid g;
    make_grid(&g, yard, 1, 1);
    qg_scene scene = {0};
    qg_scene_box(&scene, (qg_vec3){-20, -2, -20}, (qg_vec3){10, 0, 20});
    qg_scene_box(&scene, (qg_vec3){12, -2, -20}, (qg_vec3){20, 0, 20});
    qg_scene_box(&scene, (qg_vec3){-15, -2, -15}, (qg_vec3){-10, 2, -10});
    qg_scene_box(&scene, (qg_vec3){-4, 3, -4}, (qg_vec3){4, 4, 4});
    qg_mesh *direct = bake_input(&g.input, NULL), *boxed = qg_scene_bake(&scene, NULL);
    assert_true(has_floor(direct, (qg_vec3){1, 0, 1}) && has_floor(direct, (qg_vec3){1, 4, 1}));
    assert_false(has_floor(direct, (qg_vec3){-12, 0, -12}));
    assert_int_equal(info_of(direct).islands, info_of(boxed).islands);
    assert_near(info_of(direct).area, info_of(boxed).area, 0.03 * info_of(boxed).area);
    for (qg_move kind = QG_MOVE_JUMP_UP; kind <= QG_MOVE_LEAP; kind++)
        assert_true(info_of(direct).links_by_kind[kind] > 0);
    qg_mesh_destroy(direct);
    qg_mesh_destroy(boxed);
    qg_scene_free(&scene);
}

static bool read_yard(void *user, uint32_t x, uint32_t z, uint32_t columns, uint32_t rows,
                      uint32_t *first, qg_voxel_span *spans, size_t capacity) {
    const int layers = *(const int *)user; /* to cut each span into */
    first[0] = 0;
    for (uint32_t c = 0; c < columns * rows; c++) {
        qg_voxel_span own[2];
        const uint32_t count = yard((int)(x + c % columns), (int)(z + c / columns), own);
        first[c + 1] = first[c];
        for (uint32_t s = 0; s < count; s++)
            for (int layer = 0; layer < layers; layer++, first[c + 1]++)
                if (first[c + 1] < capacity)
                    spans[first[c + 1]] = (qg_voxel_span){
                        .bottom = layer ? own[s].top : own[s].bottom, .top = own[s].top};
    }
    return layers > 0;
}

static void a_reader_gives_what_arrays_do_however_it_cuts_the_spans(void **state) {
    (void)state;
    static grid g;
    make_grid(&g, yard, 1, 1);
    const uint64_t expected = bake_digest(&g.input, NULL);
    int layers;
    g.voxels.first = NULL;
    g.voxels.spans = NULL;
    g.voxels.read = read_yard;
    g.voxels.user = &layers;
    for (layers = 1; layers <= 3; layers += 2)
        assert_int_equal(bake_digest(&g.input, NULL), expected);
    layers = 0;
    assert_bake_refuses(&g.input, QG_ERR_IO, "read failed");
}

/* In voxels of 0.2 by 0.1 m: a terrace, a slope of 37 degrees, another, and one of 56 degrees. */
static uint32_t hill(int i, int k, qg_voxel_span *out) {
    (void)k;
    const int gentle = i < 8 ? 0 : i < 16 ? (i - 8) * 3 / 2 : 12;
    out[0] = (qg_voxel_span){.bottom = -5,
                             .top = gentle + (i < 24   ? 0
                                              : i < 32 ? (i - 24) * 3
                                                       : 24)};
    return 1;
}

static bool can_walk_up(grid *g, uint8_t top_kind, qg_vec3 to) {
    for (int s = 0; s < COLUMNS; s++) g->spans[s].top_kind = s % SIDE / 8 % 2 ? top_kind : 0;
    qg_mesh *mesh = bake_input(&g->input, NULL);
    const bool joins = walk_joins(mesh, (qg_vec3){-3.2f, 0, 1}, to);
    qg_mesh_destroy(mesh);
    return joins;
}

static void a_hill_of_small_steps_is_judged_by_its_slope(void **state) {
    (void)state;
    static grid g;
    make_grid(&g, hill, 0.2f, 0.1f);
    const qg_vec3 middle = {0, 1.2f, 1}, top = {3.2f, 3.6f, 1};
    assert_true(can_walk_up(&g, QG_TOP_JUDGED, middle));
    assert_false(can_walk_up(&g, QG_TOP_JUDGED, top));
    assert_true(can_walk_up(&g, QG_TOP_LEVEL, top));
    assert_false(can_walk_up(&g, QG_TOP_STEEP, middle));
}

static uint32_t fence(int i, int k, qg_voxel_span *out) {
    (void)k;
    out[0] = (qg_voxel_span){.top = i == 21 ? 30 : 0};
    return 1;
}

static void a_wall_of_voxels_finer_than_a_cell_is_not_lost(void **state) {
    (void)state;
    static grid g;
    make_grid(&g, fence, 0.07f, 0.1f);
    qg_settings settings = walking_settings();
    settings.radius = 0.2f;
    qg_mesh *mesh = bake_input(&g.input, &settings);
    const qg_vec3 west = {-0.6f, 0, 0.1f}, east = {0.7f, 0, 0.1f};
    assert_true(has_floor(mesh, west) && has_floor(mesh, east));
    assert_false(walk_joins(mesh, west, east));
    qg_mesh_destroy(mesh);
}

static uint32_t cave(int i, int k, qg_voxel_span *out) {
    const bool is_hollow = i > 10 && i < 30 && k > 10 && k < 30;
    out[0] = (qg_voxel_span){.bottom = -2, .top = is_hollow ? 0 : 4};
    out[1] = (qg_voxel_span){.bottom = 3, .top = 4};
    return 1U + is_hollow;
}

static void a_cave_with_no_way_in_is_a_room_and_not_a_solid(void **state) {
    (void)state;
    static grid g;
    make_grid(&g, cave, 0.5f, 1);
    qg_mesh *mesh = bake_input(&g.input, NULL);
    assert_true(has_floor(mesh, (qg_vec3){1, 0, 1}));
    assert_int_equal(info_of(mesh).sealed_polygons, 0);
    qg_mesh_destroy(mesh);
}

static void malformed_voxels_are_refused_by_column(void **state) {
    (void)state;
    static grid g;
    make_grid(&g, hill, 0.2f, 0.1f);
    qg_voxel_span *span = &g.spans[2 * SIDE + 3];
    *span = (qg_voxel_span){.bottom = 1};
    assert_bake_refuses(&g.input, QG_ERR_INPUT, "column (3, 2): a span's bottom is above");
    *span = (qg_voxel_span){.surface = 1};
    assert_bake_refuses(&g.input, QG_ERR_INPUT, "column (3, 2): a span names a surface");
    *span = (qg_voxel_span){.top = INT32_MAX};
    assert_bake_refuses(&g.input, QG_ERR_LIMIT, "column (3, 2)");
    *span = (qg_voxel_span){0};
    g.first[1] = 2;
    assert_bake_refuses(&g.input, QG_ERR_INPUT, "column (0, 0): its spans overlap");
    g.first[1] = UINT32_MAX;
    assert_bake_refuses(&g.input, QG_ERR_INPUT, "first does not rise");
    g.voxels.height = NAN;
    assert_bake_refuses(&g.input, QG_ERR_INPUT, "voxels 0: need a finite height");
}

static void a_voxel_bake_reports_any_failed_allocation(void **state) {
    (void)state;
    static grid g;
    make_grid(&g, cave, 0.2f, 1);
    g.voxels.origin = (qg_vec3){2, 0, 2};
    assert_bake_survives_refusals(&g.input, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_give_the_mesh_and_links_that_their_triangles_would),
        cmocka_unit_test(a_reader_gives_what_arrays_do_however_it_cuts_the_spans),
        cmocka_unit_test(a_hill_of_small_steps_is_judged_by_its_slope),
        cmocka_unit_test(a_wall_of_voxels_finer_than_a_cell_is_not_lost),
        cmocka_unit_test(a_cave_with_no_way_in_is_a_room_and_not_a_solid),
        cmocka_unit_test(malformed_voxels_are_refused_by_column),
        cmocka_unit_test(a_voxel_bake_reports_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
