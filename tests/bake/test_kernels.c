/* Every set of kernels that this processor runs gives the bytes of the plain one. */
#include "fixture.h"
#include "random_level.h"
#include "stages/stages.h"

#include "runtime/format/format.h"
#include "runtime/world/mesh.h"

enum { LEVELS = 12 };

static void assert_same_floor(const qg_floor *a, const qg_floor *b) {
    const size_t cells = a->spans->count;
    assert_memory_equal(a->cell_class, b->cell_class, cells);
    for (int d = 0; d < 4; d++)
        assert_memory_equal(a->next[d], b->next[d], cells * sizeof(uint32_t));
    for (int axis = 0; axis < 2; axis++) {
        const uint32_t count = a->gaps.matches[axis].count;
        assert_int_equal(b->gaps.matches[axis].count, count);
        if (count == 0) continue;
        assert_memory_equal(a->gaps.matches[axis].items, b->gaps.matches[axis].items,
                            count * sizeof(qg_match));
    }
}

static void assert_same_tile(stages *a, stages *b) {
    qg_byte_writer one = {.arena = &a->arena}, two = {.arena = &b->arena};
    qg_put_draft(&one, &a->polygons.draft);
    qg_put_draft(&two, &b->polygons.draft);
    assert_int_equal(one.bytes.count, two.bytes.count);
    assert_memory_equal(one.bytes.items, two.bytes.items, one.bytes.count);
}

/* Returns how many polygons the tile has. */
static uint32_t compare_stages(const random_level *level, const qg_tile *tile) {
    const qg_input input = random_level_input(level);
    stages quickest;
    stages_run_tile(&quickest, &input, &level->settings, tile->x, tile->z);
    qg_instruction_set sets[QG_MAX_INSTRUCTION_SETS];
    for (uint32_t i = 0, count = qg_list_instruction_sets(sets); i + 1 < count; i++) {
        stages other = stages_like(&quickest, NULL);
        other.config.kernels = QG_DISPATCH(sets[i], qg_kernels);
        assert_int_equal(stages_from_tile_input(&other), QG_OK);
        assert_same_spans(&quickest.spans, &other.spans);
        assert_same_floor(&quickest.floor, &other.floor);
        assert_same_tile(&quickest, &other);
        stages_free(&other);
    }
    stages_free(&quickest);
    return tile->polygon_count;
}

/* NULL if the level has no floor. */
static qg_mesh *bake_level(const random_level *level, uint64_t flags, uint32_t threads) {
    const qg_input input = random_level_input(level);
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.flags = flags;
    options.threads = threads;
    qg_mesh *mesh;
    const qg_status status = qg_bake(&input, &level->settings, &options, &mesh, NULL);
    assert_true(status == QG_OK || status == QG_ERR_NO_FLOOR);
    return mesh;
}

static void each_stage_is_the_same_with_any_kernels(void **state) {
    (void)state;
    static random_level level;
    uint32_t polygons = 0;
    for (uint64_t seed = 0; seed < LEVELS; seed++) {
        random_level_make(&level, seed);
        qg_mesh *mesh = bake_level(&level, 0, 1);
        for (uint32_t t = 0; mesh && t < mesh->tile_count; t++)
            polygons += compare_stages(&level, mesh->tiles[t]);
        qg_mesh_destroy(mesh);
        qg_scene_free(&level.scene);
    }
    assert_true(polygons > 10 * LEVELS);
}

static void a_bake_is_the_same_plain_or_with_vectors_on_one_thread_or_many(void **state) {
    (void)state;
    static random_level level;
    for (uint64_t seed = LEVELS, meshes = 0; meshes < 6; seed++) {
        random_level_make(&level, seed);
        qg_mesh *plain = bake_level(&level, QG_BAKE_PLAIN, 1);
        for (int way = 1; plain && way < 4; way++) {
            qg_mesh *other = bake_level(&level, way & 1 ? 0 : QG_BAKE_PLAIN, way & 2 ? 4 : 1);
            assert_true(same_bytes(plain, other));
            qg_mesh_destroy(other);
        }
        meshes += plain != NULL;
        qg_mesh_destroy(plain);
        qg_scene_free(&level.scene);
    }
}

static void x86_and_arm_have_vector_kernels(void **state) {
    (void)state;
    qg_instruction_set sets[QG_MAX_INSTRUCTION_SETS];
    const uint32_t count = qg_list_instruction_sets(sets);
    assert_string_equal(qg_instruction_set_name(sets[0]), "plain");
#if defined(__x86_64__)
    assert_string_equal(qg_instruction_set_name(sets[1]), "sse2");
    assert_string_equal(qg_instruction_set_name(sets[count - 1]), qg_has_avx2() ? "avx2" : "sse2");
#elif defined(__aarch64__)
    assert_string_equal(qg_instruction_set_name(sets[count - 1]), "neon");
#else
    assert_in_range(count, 1, QG_MAX_INSTRUCTION_SETS);
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stage_is_the_same_with_any_kernels),
        cmocka_unit_test(a_bake_is_the_same_plain_or_with_vectors_on_one_thread_or_many),
        cmocka_unit_test(x86_and_arm_have_vector_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
