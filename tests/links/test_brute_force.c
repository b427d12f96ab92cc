/* Every island of a square metre that a brute-force search reaches from the street, our links
 * reach.
 *
 *     test_brute_force LEVEL.obj...
 *
 * It skips a level that is not there. */
#include <stdio.h>

#include "brute_force.h"
#include "import/level.h"
#include "rotated_scene.h"
#include "runtime/world/mesh.h"

enum { SKIPPED = 77 };

typedef struct island_graph {
    size_t islands;
    double *area;
    qg_vec3 *point;
    uint8_t *linked, *possible; /* by pair of islands */
} island_graph;

static uint8_t *reached_from(uint32_t street, const uint8_t *ways, size_t islands) {
    uint8_t *reached = test_calloc(islands, 1);
    reached[street] = 1;
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < islands * islands; i++) {
            if (!ways[i] || !reached[i / islands] || reached[i % islands]) continue;
            reached[i % islands] = 1;
            grew = true;
        }
    }
    return reached;
}

/* Notes each island's area and a point on it, and the ways that links give. */
static void connectivity(const qg_map *map, double *area, qg_vec3 *point, uint8_t *ways) {
    for (const qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++)
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++) {
            if (!qg_instance_is_live(instance, p)) continue;
            const size_t island = qg_island_of(map, instance->first_id + p);
            area[island] += qg_tile_area2(instance->tile, p) * QG_SUBCELL * QG_SUBCELL *
                            map->scale.cell * map->scale.cell / 2;
            point[island] = qg_point_to_metres(
                map->scale, qg_corner_point(map, instance->tile, instance->tile->first_corner[p]));
            for (uint32_t a = instance->first_arc[p]; a < instance->first_arc[p + 1]; a++)
                ways[island * map->island_count + qg_island_of(map, instance->arcs[a].to)] = 1;
        }
}

/* Counts the islands that only brute force reaches from one street, and adds to `*expected` all
 * that it does. */
static uint32_t count_missed(const island_graph *c, uint32_t street, uint32_t *expected) {
    uint8_t *ours = reached_from(street, c->linked, c->islands),
            *theirs = reached_from(street, c->possible, c->islands);
    uint32_t missed = 0;
    for (uint32_t i = 0; i < c->islands; i++) {
        if (i == street || c->area[i] < 1 || !theirs[i]) continue;
        ++*expected;
        missed += !ours[i];
        const qg_vec3 p = c->point[i];
        if (!ours[i])
            print_error("missed %.1f square metres at (%g, %g, %g)\n", c->area[i], (double)p.x,
                        (double)p.y, (double)p.z);
    }
    test_free(ours);
    test_free(theirs);
    return missed;
}

/* A street is any island at least half as large as the largest: a town has one on each side of its
 * wall. */
static void compare(const qg_input *input, const qg_map *map) {
    const size_t islands = map->island_count;
    const island_graph c = {islands, test_calloc(islands, sizeof(double)),
                            test_calloc(islands, sizeof(qg_vec3)), test_calloc(islands, islands),
                            test_calloc(islands, islands)};
    connectivity(map, c.area, c.point, c.linked);
    brute_force_ways(input, map, c.possible);
    double largest = 0;
    uint32_t expected = 0, missed = 0;
    for (uint32_t i = 0; i < islands; i++) largest = qg_fmax(largest, c.area[i]);
    for (uint32_t i = 0; i < islands; i++)
        if (c.area[i] >= largest / 2) missed += count_missed(&c, i, &expected);
    print_message("    brute force reaches %u islands, of which the links miss %u\n", expected,
                  missed);
    void *const blocks[] = {c.area, c.point, c.linked, c.possible};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) test_free(blocks[i]);
    assert_true(expected > 0);
    assert_int_equal(missed, 0);
}

static void links_reach_every_island_that_brute_force_does(void **state) {
    level scene = {0};
    import_error error;
    if (!level_read(*state, &scene, &error)) fail_msg("%s", error.message);
    qg_input input = level_input(&scene);
    qg_mesh *mesh;
    assert_ok(qg_bake(&input, NULL, NULL, &mesh, NULL));
    compare(&input, &mesh->map);
    qg_mesh_destroy(mesh);
    level_free(&scene);
}

int main(int argc, char **argv) {
    int status = SKIPPED;
    for (int i = 1; i < argc && (status == 0 || status == SKIPPED); i++) {
        FILE *file = fopen(argv[i], "rb");
        if (!file) {
            printf("skipped: %s is not there\n", argv[i]);
            continue;
        }
        (void)fclose(file);
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(links_reach_every_island_that_brute_force_does, argv[i])};
        status = cmocka_run_group_tests(tests, NULL, NULL);
    }
    return status;
}
