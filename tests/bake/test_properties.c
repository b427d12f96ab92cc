/* test_properties.c: random levels, at random settings, through every validator and the audit.
 *
 *     test_properties [COUNT [FIRST_SEED]]
 *
 * A failure names its seed, so `test_properties 1 SEED` repeats it. */
#include "audit.h"
#include "random_level.h"
#include "support/testing.h"
#include "village.h"

#include <inttypes.h>

typedef struct run {
    uint64_t count, first_seed;
} run;

typedef struct trial {
    random_level level;
    qg_random random;
    qg_mesh *mesh;  /* as the seed's settings bake it */
    qg_mesh *exact; /* at deviation 0, without links */
    qg_mesh *other; /* of the variation in hand */
    qg_error err;
    uint32_t refined_cells; /* that were compared with the seams moved */
} trial;

static const char *bake(trial *t, uint32_t threads, uint64_t flags, qg_mesh **out) {
    const qg_input input = random_level_input(&t->level);
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = threads;
    options.flags = flags;
    qg_mesh_destroy(*out);
    return qg_bake(&input, &t->level.settings, &options, out, &t->err) == QG_OK ? NULL
                                                                                : t->err.message;
}

/* The other body is made as a shard, so that it is no failure if it has no floor. */
static const char *bake_beside_another_body(trial *t) {
    const qg_input input = random_level_input(&t->level);
    qg_settings other = t->level.settings;
    other.radius = qg_random_between(&t->random, 0, 12) * other.cell_size;
    other.height =
        fmaxf(other.height * qg_random_between(&t->random, 0.2f, 1.2f), other.cell_height);
    other.step = other.height * qg_random_between(&t->random, 0, 0.9f);
    other.jump_height = other.drop_height = other.leap_distance = other.climb_height = 0;
    saved shard = {0};
    qg_bake_target targets[2] = {target_for(&shard, &other), QG_BAKE_TARGET_INIT};
    targets[0].shard = targets[0].shard_count = 1;
    targets[1].settings = &t->level.settings;
    targets[1].mesh = &t->other;
    const qg_status status = qg_bake_targets(&input, targets, 2, NULL, &t->err);
    free(shard.bytes);
    if (status != QG_OK) return t->err.message;
    return same_bytes(t->mesh, t->other) ? NULL : "sharing the rasterizing changed the bytes";
}

static const char *vary_the_bake(trial *t) {
    const uint32_t way = qg_random_below(&t->random, 12);
    if (way == 3) return bake_beside_another_body(t);
    if (way > 3) return NULL;
    if (way == 0) random_level_shuffle(&t->level, &t->random);
    const char *fault = bake(t, way == 1 ? 3 : 1, way == 2 ? QG_BAKE_PLAIN : 0, &t->other);
    if (fault || same_bytes(t->mesh, t->other)) return fault;
    static const char *const faults[] = {"restating the triangles changed the bytes",
                                         "threads changed the bytes",
                                         "the plain rasterizer changed the bytes"};
    return faults[way];
}

static const char *stop_simplifying(trial *t) {
    qg_settings *s = &t->level.settings;
    s->max_deviation = s->jump_height = s->drop_height = s->leap_distance = s->climb_height = 0;
    const char *fault = bake(t, 1, 0, &t->exact);
    return fault ? fault : audit_same_islands(t->mesh, t->exact);
}

/* The same cells, whole and fine, are kept at the same heights and joined into the same islands,
 * wherever the seams fall. */
static const char *move_the_seams(trial *t) {
    if (t->level.is_far || qg_random_below(&t->random, 4) > 0) return NULL;
    qg_fixed shift = {.x = -(int32_t)qg_random_below(&t->random, 80)};
    shift.z = -(int32_t)qg_random_below(&t->random, 80);
    t->level.settings.flags |= QG_KEEP_SEALED;
    const char *fault = bake(t, 1, 0, &t->other);
    if (fault) return fault;
    qg_input input = random_level_input(&t->level);
    const audit_totals before = audit_floor(t->other, &input, (qg_fixed){0}, shift);
    random_level_shift(&t->level, shift.x, shift.z);
    fault = bake(t, 1, 0, &t->other);
    if (fault && t->err.status != QG_ERR_NO_FLOOR) return fault;
    /* A bake with no floor has totals of 0, which the first bake's must then be too. */
    input = random_level_input(&t->level);
    const audit_totals after =
        fault ? (audit_totals){0}
              : audit_floor(t->other, &input, shift, (qg_fixed){-shift.x, 0, -shift.z});
    t->refined_cells = before.refined;
    if (after.floor != before.floor) return "the seams changed the floor";
    return after.islands == before.islands ? NULL : "the seams changed the islands";
}

static const char *try_level(trial *t) {
    const char *fault = bake(t, 1, QG_BAKE_VALIDATE, &t->mesh);
    if (fault) return t->err.status == QG_ERR_NO_FLOOR ? NULL : fault;
    const qg_input input = random_level_input(&t->level);
    fault = audit_mesh(t->mesh, &input);
    if (!fault) fault = vary_the_bake(t);
    if (!fault) fault = stop_simplifying(t);
    return fault ? fault : move_the_seams(t);
}

static void report(uint64_t seed, const qg_settings *s, const char *fault) {
    print_error("seed %" PRIu64 ": %s (cell %g by %g, radius %g, ledge radius %g, height %g, "
                "step %g, slope %g, deviation %g)\n",
                seed, fault, (double)s->cell_size, (double)s->cell_height, (double)s->radius,
                (double)s->ledge_radius, (double)s->height, (double)s->step, (double)s->slope,
                (double)s->max_deviation);
}

typedef struct totals {
    uint64_t failures, meshes, polygons, refined_cells;
} totals;

static void try_seed(uint64_t seed, bool is_extreme, totals *so_far) {
    trial t = {.random = {~seed}};
    random_level_make(&t.level, seed);
    if (is_extreme) random_level_use_extremes(&t.level, &t.random);
    const qg_settings settings = t.level.settings;
    const char *fault = try_level(&t);
    if (fault) report(seed, &settings, fault);
    so_far->failures += fault != NULL;
    so_far->refined_cells += t.refined_cells;
    so_far->meshes += t.mesh != NULL;
    for (uint32_t i = 0; t.mesh && i < t.mesh->tile_count; i++)
        so_far->polygons += t.mesh->tiles[i]->polygon_count;
    qg_mesh_destroy(t.mesh);
    qg_mesh_destroy(t.exact);
    qg_mesh_destroy(t.other);
    qg_scene_free(&t.level.scene);
}

/* A chord over a low beam, up steps of margin, or over its own region on another storey; a corner
 * that the floor winds round. Such levels are a few in 10,000, too rare to leave to chance. */
static void levels_where_storeys_nearly_meet_bake_soundly(void **state) {
    (void)state;
    static const uint64_t seeds[] = {241,  825,  1220, 1230,  1577,  3435,  3549,  4855, 4927,
                                     8229, 8602, 8619, 14014, 16883, 25195, 87748, 92365};
    totals all = {0};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) try_seed(seeds[i], false, &all);
    assert_int_equal(all.failures, 0);
}

/* In these, a passage ends in a cell on a seam that is in doubt only for its neighbour's sake. In
 * the last, that depends on a wall across a gap, which both tiles must see. */
static void a_seam_closes_no_passage(void **state) {
    (void)state;
    totals all = {0};
    try_seed(2457, false, &all);
    try_seed(2957, false, &all);
    try_seed(9204, false, &all);
    assert_int_equal(all.failures, 0);
    assert_true(all.refined_cells > 0);
}

/* In these, fine erosion cuts a scrap of floor off from a dead end. It must be kept or dropped
 * alike whether or not a seam crosses the dead end. */
static void a_seam_adds_no_fine_cells_beside_it(void **state) {
    (void)state;
    totals all = {0};
    try_seed(4893, false, &all);
    try_seed(13044, false, &all);
    assert_int_equal(all.failures, 0);
    assert_true(all.refined_cells > 0);
}

/* In the first four, the order of the pieces must not depend on the triangulation. All the floor of
 * the last is one top at the very limit of width, which is kept because a seam crosses it. */
static void islands_do_not_depend_on_simplifying_or_on_distant_seams(void **state) {
    (void)state;
    static const uint64_t seeds[] = {1864, 1916, 2674, 3240, 2852};
    totals all = {0};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) try_seed(seeds[i], false, &all);
    assert_int_equal(all.failures, 0);
    assert_int_equal(all.meshes, 5);
}

/* With next to no radius: a track between two slanting lanes, and an arc over what both ends touch.
 */
static void links_that_graze_a_solid_are_not_made(void **state) {
    (void)state;
    static const uint64_t seeds[] = {4550, 6909, 12052, 17255, 19364, 96174};
    totals all = {0};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) try_seed(seeds[i], false, &all);
    assert_int_equal(all.failures, 0);
}

static void random_levels_bake_to_safe_and_sound_meshes(void **state) {
    const run *r = *state;
    totals all = {0};
    for (uint64_t i = 0; i < r->count; i++) try_seed(r->first_seed + i, false, &all);
    print_message("%" PRIu64 " levels, %" PRIu64 " with floor, %" PRIu64 " polygons\n", r->count,
                  all.meshes, all.polygons);
    assert_int_equal(all.failures, 0);
    assert_true(r->count < 100 || all.refined_cells > r->count);
    assert_true(all.meshes >= r->count / 2); /* a level with no floor proves little */
}

static void random_levels_bake_soundly_at_the_limits_of_the_settings(void **state) {
    const run *r = *state;
    totals all = {0};
    for (uint64_t i = 0; i <= r->count / 10; i++) try_seed(r->first_seed + i, true, &all);
    print_message("%" PRIu64 " with floor, %" PRIu64 " polygons\n", all.meshes, all.polygons);
    assert_int_equal(all.failures, 0);
}

int main(int argc, char **argv) {
    run r = {argc > 1 ? strtoull(argv[1], NULL, 10) : 400,
             argc > 2 ? strtoull(argv[2], NULL, 10) : 1};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_where_storeys_nearly_meet_bake_soundly),
        cmocka_unit_test(a_seam_closes_no_passage),
        cmocka_unit_test(a_seam_adds_no_fine_cells_beside_it),
        cmocka_unit_test(islands_do_not_depend_on_simplifying_or_on_distant_seams),
        cmocka_unit_test(links_that_graze_a_solid_are_not_made),
        cmocka_unit_test_prestate(random_levels_bake_to_safe_and_sound_meshes, &r),
        cmocka_unit_test_prestate(random_levels_bake_soundly_at_the_limits_of_the_settings, &r),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
