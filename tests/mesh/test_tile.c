/* One tile: what is derived from its polygons, and which polygons it refuses. */
#include "drafts.h"
#include "support/heap.h"
#include "support/testing.h"

/* Polygons 0 and 2 share an edge; 1 stands alone, and has a mound. */
static void draft_three(draft *d) {
    draft_start(d, 3, -2);
    draft_add(d, (rectangle){0, 0, 10, 10, 5, QG_SEAM, OPEN, 2, OPEN});
    draft_add(d, (rectangle){50, 50, 60, 70, 100, OPEN, OPEN, OPEN, OPEN});
    draft_add_mound(d, 160);
    draft_add(d, (rectangle){10, 0, 20, 10, 5, 0, OPEN, OPEN, OPEN});
}

static void a_tile_knows_its_pieces_heights_and_areas(void **state) {
    (void)state;
    draft d;
    draft_three(&d);
    assert_null(qg_tile_find_defect(&d.tile));
    qg_tile *tile = qg_tile_create(&d.tile, NULL);
    assert_non_null(tile);
    const uint32_t pieces[] = {0, 1, 0};
    assert_int_equal(tile->piece_count, 2);
    assert_memory_equal(tile->piece, pieces, sizeof pieces);
    assert_int_equal(tile->low[1], 100);
    assert_int_equal(tile->high[1], 160);
    assert_int_equal(qg_tile_area2(tile, 1), 2 * 10 * 20 * QG_SUBCELLS * QG_SUBCELLS);
    qg_tile_destroy(tile);
}

static void a_surface_covers_its_polygon_with_or_without_triangles(void **state) {
    (void)state;
    draft d;
    draft_three(&d);
    qg_tile *tile = qg_tile_create(&d.tile, NULL);
    assert_int_equal(qg_tile_triangle_count(tile, 0), 2);
    assert_int_equal(qg_tile_triangle_count(tile, 1), 4);
    for (uint32_t p = 0; p < 3; p++) {
        int64_t area2 = 0;
        assert_int_equal(qg_draft_triangle_count(&d.tile, p), qg_tile_triangle_count(tile, p));
        for (uint32_t t = 0; t < qg_tile_triangle_count(tile, p); t++) {
            qg_fixed v[3], drafted[3];
            qg_tile_triangle(tile, p, t, v);
            qg_draft_triangle(&d.tile, p, t, drafted);
            assert_memory_equal(v, drafted, sizeof v);
            area2 += qg_fixed_signed_area2(v[0], v[1], v[2]);
        }
        assert_int_equal(area2, qg_tile_area2(tile, p));
    }
    qg_tile_destroy(tile);
}

static void packing_keeps_the_most_extreme_values(void **state) {
    (void)state;
    draft d;
    draft_start(&d, 0, 0);
    draft_add(
        &d, (rectangle){0, 0, 10, 10, -QG_HEIGHT_LIMIT, QG_SEAM + (1U << 30), OPEN, OPEN, QG_SEAM});
    draft_add(&d, (rectangle){20, 20, 128, 128, QG_HEIGHT_LIMIT, OPEN, OPEN, OPEN, OPEN});
    draft_add_mound(&d, 1);
    draft_add(&d, (rectangle){0, 50, 10, 60, 0, OPEN, OPEN, OPEN, OPEN});
    d.attributes[1] = (qg_attributes){.user_id = UINT32_MAX, .flags = UINT16_MAX, .area = 63};
    qg_tile *tile = qg_tile_create(&d.tile, NULL);
    qg_arena arena = qg_arena_make(NULL, 0);
    const qg_tile_draft back = qg_tile_unpack(tile, &arena);
    assert_memory_equal(back.corner_y, d.corner_y, 12 * sizeof *d.corner_y);
    assert_memory_equal(back.across, d.across, 12 * sizeof *d.across);
    assert_memory_equal(back.attributes, d.attributes, 3 * sizeof *d.attributes);
    assert_memory_equal(back.first_triangle, d.first_triangle, 4 * sizeof *d.first_triangle);
    assert_memory_equal(back.triangles, d.triangles, 4 * sizeof *d.triangles);
    assert_memory_equal(back.points, d.points, sizeof *d.points);
    qg_arena_release(&arena);
    qg_tile_destroy(tile);
}

static void assert_fault(draft *d, const char *words) {
    const char *fault = qg_tile_find_defect(&d->tile);
    assert_non_null(fault);
    assert_contains(fault, words);
    draft_three(d);
}

static void each_way_to_malform_a_polygon_is_named(void **state) {
    (void)state;
    draft d;
    draft_three(&d);
    d.corner_x[6] = d.corner_z[6] = 52 * QG_SUBCELLS;
    assert_fault(&d, "not convex");
    d.corner_x[4] = d.corner_x[5] = 70 * QG_SUBCELLS; /* clockwise */
    assert_fault(&d, "not convex");
    d.corner_z[5] = 50 * QG_SUBCELLS;
    assert_fault(&d, "repeats a corner");
    d.corner_x[6] = d.corner_x[7] = QG_TILE_SUBCELLS + 1;
    assert_fault(&d, "outside its tile");
    d.first_corner[3] -= 2;
    assert_fault(&d, "too few");
    d.attributes[0].area = QG_AREA_COUNT;
    assert_fault(&d, "area type");
    d.triangles[0].v[0] = 5;
    assert_fault(&d, "missing point");
}

static void each_way_to_malform_an_edge_is_named(void **state) {
    (void)state;
    draft d;
    draft_three(&d);
    d.across[2] = OPEN;
    assert_fault(&d, "disagree");
    d.across[5] = 3;
    assert_fault(&d, "disagree");
    d.across[5] = QG_SEAM;
    assert_fault(&d, "not on its tile's side");
}

static void making_a_tile_survives_any_failed_allocation(void **state) {
    (void)state;
    draft d;
    draft_three(&d);
    d.tile.link_count = DRAFT_LINKS;
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        qg_tile *tile = qg_tile_create(&d.tile, &heap.allocator);
        assert_int_equal(tile == NULL, heap.refused);
        qg_tile_destroy(tile);
        assert_int_equal(heap.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tile_knows_its_pieces_heights_and_areas),
        cmocka_unit_test(a_surface_covers_its_polygon_with_or_without_triangles),
        cmocka_unit_test(packing_keeps_the_most_extreme_values),
        cmocka_unit_test(each_way_to_malform_a_polygon_is_named),
        cmocka_unit_test(each_way_to_malform_an_edge_is_named),
        cmocka_unit_test(making_a_tile_survives_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
