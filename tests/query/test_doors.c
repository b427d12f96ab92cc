/* A shut door is shut: to walks, to every link with a track, after a rebuild, and when streamed. */
#include "fixture.h"

enum { DOOR = 7, OTHER_DOOR = 8, LOCKED = 1, WATER = 3 };

#define RADIUS 0.4

static const qg_vec3 west = {2, 0, 5}, east = {18, 0, 5};

static qg_volume door_volume(float outline[8], float x0, float z0, float x1, float z1) {
    qg_volume door = box_volume(outline, x0, z0, x1, z1, 0, DOOR);
    door.top = 4;
    door.surface.flags = LOCKED;
    return door;
}

/* A high wall along x = 10, with a doorway from z = 3.5 to 6.5. */
static void build_doorway(qg_scene *scene) {
    qg_scene_plane(scene, 0, 0, 20, 10, 0);
    qg_scene_box(scene, at(9.8, 0, -9), at(10.2, 30, 3.5));
    qg_scene_box(scene, at(9.8, 0, 6.5), at(10.2, 30, 19));
    qg_scene_box(scene, at(9.8, 3.5, 3.5), at(10.2, 30, 6.5));
}

static fixture doorway(bool has_crates) {
    qg_scene scene = {0};
    build_doorway(&scene);
    if (has_crates) {
        qg_scene_box(&scene, at(7, 0, 4), at(9, 0.8, 6));
        qg_scene_box(&scene, at(11, 0, 4), at(13, 0.8, 6));
    }
    float outline[8];
    const qg_volume door = door_volume(outline, 9.8f, 3.5f, 10.2f, 6.5f);
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags |= QG_KEEP_SPANS;
    return fixture_bake(&scene, &settings, &door, 1);
}

/* Two banks, 12 m long, of a chasm from x = 8.5 to 11.5. */
static fixture chasm(const qg_volume *volumes, size_t count) {
    qg_scene scene = {0};
    qg_scene_plane(&scene, 0, 0, 8.5f, 12, 0);
    qg_scene_plane(&scene, 11.5f, 0, 20, 12, 0);
    return fixture_bake(&scene, NULL, volumes, count);
}

static void shut(const fixture *f, uint32_t id) {
    assert_ok(qg_world_switch_polygons(f->world, id, false, NULL));
}

/* Whether there is a complete path, on which qg_can_reach() must agree. */
static bool passes(const fixture *f, qg_vec3 from, qg_vec3 to, const qg_filter *filter) {
    bool reachable;
    assert_ok(qg_can_reach(f->query, from, to, filter, &reachable, NULL));
    assert_int_equal(checked_path(f, from, to, filter).status,
                     reachable ? QG_PATH_COMPLETE : QG_PATH_PARTIAL);
    return reachable;
}

static void no_leap_passes_a_door_that_is_forbidden_or_switched_off(void **state) {
    (void)state;
    fixture f = doorway(true);
    qg_filter no_key = default_filter();
    no_key.forbidden_flags = LOCKED;
    assert_true(passes(&f, west, east, NULL));
    assert_false(passes(&f, west, east, &no_key));
    shut(&f, DOOR);
    assert_false(passes(&f, west, east, NULL));
    assert_false(passes(&f, east, west, NULL));
    fixture_free(&f);
}

static void a_body_stops_its_radius_short_and_cannot_slip_through(void **state) {
    (void)state;
    fixture f = doorway(false);
    shut(&f, DOOR);
    qg_spot end;
    assert_ok(qg_move_along_surface(f.query, (qg_spot){.position = west}, east, NULL, &end, NULL));
    assert_at(end.position, 9.8 - RADIUS, 0, 5, 0.01);
    /* One that stood nearer when the door shut can leave, but only on its own side. */
    assert_true(passes(&f, at(9.7, 0, 5), west, NULL));
    assert_false(passes(&f, at(9.7, 0, 5), east, NULL));
    /* The handle is reached from a radius away, as a switch on a wall is. */
    assert_true(passes(&f, west, at(9.7, 1, 5), NULL));
    assert_false(passes(&f, west, at(10.3, 1, 5), NULL));
    fixture_free(&f);
}

static void each_of_two_overlapping_doors_shuts_the_way(void **state) {
    (void)state;
    qg_scene scene = {0};
    build_doorway(&scene);
    float outlines[2][8];
    qg_volume doors[2] = {door_volume(outlines[0], 9.8f, 3.5f, 10.2f, 6.5f),
                          door_volume(outlines[1], 8, 0, 12, 10)};
    doors[0].bottom = 0.5f; /* It hangs above the floor, and marks no polygon. */
    doors[1].user_id = OTHER_DOOR;
    fixture f = fixture_bake(&scene, NULL, doors, 2);
    assert_true(passes(&f, west, east, NULL));
    shut(&f, DOOR);
    assert_false(passes(&f, west, east, NULL));
    fixture_free(&f);
}

static void a_placed_link_is_closed_too_unless_it_is_a_teleport(void **state) {
    (void)state;
    fixture f = doorway(false);
    shut(&f, DOOR);
    const qg_hand_link rope = {.from = {west, west}, .to = {east, east}, .move = QG_MOVE_USER};
    assert_ok(qg_world_add_link(f.world, &rope, sizeof rope, NULL, NULL));
    assert_false(passes(&f, west, east, NULL));
    add_teleport(&f, west, east, 0);
    assert_true(passes(&f, west, east, NULL));
    fixture_free(&f);
}

static void a_wide_link_keeps_both_sides_of_a_door(void **state) {
    (void)state;
    float outline[8];
    const qg_volume door = door_volume(outline, 9.9f, 4, 10.1f, 7);
    fixture f = chasm(&door, 1);
    shut(&f, DOOR);
    for (int side = 0; side < 2; side++) {
        const double z = side ? 6.5 : 4.5;
        const qg_path path = checked_path(&f, at(2, 0, z), at(18, 0, z), NULL);
        assert_int_equal(path.status, QG_PATH_COMPLETE);
        assert_int_equal(path.point_count, 4);
        assert_near((path.points[1].z + path.points[2].z) / 2, side ? 7 + RADIUS : 4 - RADIUS, 0.1);
    }
    fixture_free(&f);
}

static void an_area_type_or_a_door_below_the_track_closes_no_link(void **state) {
    (void)state;
    float outlines[2][8];
    qg_volume volumes[2] = {box_volume(outlines[0], 9, -1, 11, 13, WATER, 0),
                            door_volume(outlines[1], 9, -1, 11, 13)};
    volumes[1].top = -0.5f;
    fixture f = chasm(volumes, 2);
    shut(&f, DOOR);
    qg_filter dry = default_filter();
    dry.forbidden_areas = 1U << WATER;
    assert_true(passes(&f, west, east, &dry));
    fixture_free(&f);
}

static void a_door_that_shuts_during_a_search_closes_its_link(void **state) {
    (void)state;
    float outline[8];
    const qg_volume door = door_volume(outline, 9.9f, -1, 10.1f, 13);
    fixture f = chasm(&door, 1);
    qg_path path = QG_PATH_INIT;
    assert_ok(qg_search_begin(f.query, west, &east, 1, NULL, NULL));
    shut(&f, DOOR);
    assert_ok(qg_search_continue(f.query, 100000, &path, NULL));
    assert_int_equal(path.status, QG_PATH_PARTIAL);
    fixture_free(&f);
}

static void links_that_a_rebuild_finds_are_closed(void **state) {
    (void)state;
    fixture f = doorway(false);
    qg_obstacle crates[2] = {QG_OBSTACLE_INIT, QG_OBSTACLE_INIT};
    for (uint32_t i = 0; i < 2; i++) {
        crates[i].id = 1 + i;
        crates[i].position = at(8 + 4 * i, 0, 5);
        crates[i].radius = 1.2f;
        crates[i].height = 0.8f;
    }
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = crates;
    change.obstacle_count = 2;
    qg_rebuilder *rebuilder;
    assert_ok(qg_rebuilder_create(f.mesh, NULL, &rebuilder, NULL));
    assert_ok(qg_rebuild(rebuilder, f.world, &change, NULL));
    qg_rebuilder_destroy(rebuilder);
    qg_filter shortest = default_filter();
    qg_filter_set_shortest(&shortest);
    const qg_path over = checked_path(&f, at(8, 0.8, 5), at(12, 0.8, 5), &shortest);
    assert_int_equal(count_moves(&over, QG_MOVE_LEAP), 1);
    shut(&f, DOOR);
    assert_false(passes(&f, west, east, NULL));
    fixture_free(&f);
}

static void a_door_that_a_rebuild_puts_over_empty_land_is_shut(void **state) {
    (void)state;
    qg_scene scene = {0};
    qg_scene_plane(&scene, 1, 1, 9, 9, 0);
    qg_scene_plane(&scene, 111, 1, 119, 9, 0);
    fixture f = fixture_of(qg_scene_bake(&scene, NULL));
    const qg_vec3 far = {115, 0, 5};
    const qg_hand_link rope = {.from = {west, west}, .to = {far, far}, .move = QG_MOVE_USER};
    assert_ok(qg_world_add_link(f.world, &rope, sizeof rope, NULL, NULL));
    shut(&f, DOOR);
    assert_true(passes(&f, west, far, NULL));

    float outline[8];
    const qg_volume door = door_volume(outline, 60, 2, 61, 8);
    const qg_rectangle box = {60, 2, 61, 8};
    qg_input level = qg_scene_input(&scene);
    level.volumes = &door;
    level.volume_count = 1;
    qg_change change = QG_CHANGE_INIT;
    change.boxes = &box;
    change.box_count = 1;
    change.level = &level;
    qg_rebuilder *rebuilder;
    assert_ok(qg_rebuilder_create(f.mesh, NULL, &rebuilder, NULL));
    assert_ok(qg_rebuild(rebuilder, f.world, &change, NULL));
    qg_rebuilder_destroy(rebuilder);
    assert_false(passes(&f, west, far, NULL));
    qg_scene_free(&scene);
    fixture_free(&f);
}

typedef struct memory_file {
    uint8_t bytes[1 << 14];
    size_t size;
} memory_file;

static bool write_memory(void *user, const void *bytes, size_t size) {
    memory_file *file = user;
    assert_true(file->size + size <= sizeof file->bytes);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    return true;
}

static bool read_memory(void *user, uint64_t offset, void *bytes, size_t size) {
    memcpy(bytes, ((const memory_file *)user)->bytes + offset, size);
    return true;
}

static void a_door_is_shut_in_land_that_is_empty_or_not_loaded(void **state) {
    (void)state;
    for (int has_land = 0; has_land < 2; has_land++) {
        qg_scene scene = {0};
        qg_scene_plane(&scene, 1, 1, 9, 9, 0);
        qg_scene_plane(&scene, 111, 1, 119, 9, 0);
        if (has_land) qg_scene_plane(&scene, 55, 1, 65, 9, -20);
        float outline[8];
        const qg_volume door = door_volume(outline, 60, 0, 61, 10);
        fixture baked = fixture_bake(&scene, NULL, &door, 1);
        static memory_file file;
        file.size = 0;
        assert_ok(qg_mesh_save(baked.mesh, write_memory, &file, NULL));
        fixture_free(&baked);

        qg_source source = QG_SOURCE_INIT;
        source.read = read_memory;
        source.user = &file;
        source.size = file.size;
        qg_mesh *mesh;
        assert_ok(qg_mesh_open(&source, NULL, &mesh, NULL));
        fixture f = fixture_of(mesh);
        const qg_vec3 ends[2] = {west, {115, 0, 5}};
        assert_ok(qg_world_load_around(f.world, ends, 2, 5, 5, NULL));
        const qg_hand_link rope = {
            .from = {ends[0], ends[0]}, .to = {ends[1], ends[1]}, .move = QG_MOVE_USER};
        assert_ok(qg_world_add_link(f.world, &rope, sizeof rope, NULL, NULL));
        assert_int_equal(checked_path(&f, ends[0], ends[1], NULL).status, QG_PATH_COMPLETE);
        shut(&f, DOOR);
        assert_int_equal(checked_path(&f, ends[0], ends[1], NULL).status, QG_PATH_PARTIAL);
        fixture_free(&f);
    }
}

/* Fails if a body whose feet are at `p` is well inside the radius of a box-shaped door. */
static void assert_clear(const qg_volume *door, float degrees, qg_vec3 p, double tolerance) {
    const qg_vec3 low = qg_rotated(at(door->outline[0], 0, door->outline[1]), -degrees);
    const qg_vec3 high = qg_rotated(at(door->outline[4], 0, door->outline[5]), -degrees);
    p = qg_rotated(p, -degrees);
    if (p.y > door->top - 0.2f || p.y + 1.6f < door->bottom) return;
    const double x = fmaxf(fmaxf(low.x - p.x, p.x - high.x), 0);
    const double z = fmaxf(fmaxf(low.z - p.z, p.z - high.z), 0);
    assert_true(hypot(x, z) >= RADIUS - tolerance);
}

static void no_path_in_a_town_touches_a_shut_door(void **state) {
    (void)state;
    enum { DOORS = 12 };
    qg_random random = {13};
    qg_scene scene = {0};
    build_town(&scene, 3);
    float outlines[DOORS][8], degrees[DOORS];
    qg_volume doors[DOORS];
    for (int i = 0; i < DOORS; i++) {
        const float x = qg_random_between(&random, -25, 25),
                    z = qg_random_between(&random, -25, 15);
        doors[i] = door_volume(outlines[i], x, z, x + 0.1f, z + 15);
        doors[i].top = qg_random_between(&random, 1, 9);
        degrees[i] = qg_random_between(&random, 0, 360);
        for (float *corner = outlines[i]; corner < outlines[i] + 8; corner += 2) {
            const qg_vec3 turned = qg_rotated(at(corner[0], 0, corner[1]), degrees[i]);
            corner[0] = turned.x;
            corner[1] = turned.z;
        }
    }
    fixture f = fixture_bake(&scene, NULL, doors, DOORS);
    shut(&f, DOOR);
    qg_filter shortest = default_filter();
    qg_filter_set_shortest(&shortest);
    uint64_t seed = 1;
    size_t links = 0;
    for (int trip = 0; trip < 150; trip++) {
        const qg_vec3 start = random_spot(&f, NULL, &seed).position;
        const qg_path path =
            checked_path(&f, start, random_spot(&f, NULL, &seed).position, &shortest);
        for (size_t leg = 0; leg + 1 < path.point_count; leg++) {
            qg_crossing crossing = QG_CROSSING_INIT;
            const bool is_link = qg_path_crossing(f.query, leg, &crossing);
            links += is_link;
            for (int i = 0; i < DOORS; i++) {
                /* Like a wall's, the outline round a door may cut a corner by up to a cell. */
                assert_clear(&doors[i], degrees[i], path.points[leg], 0.2);
                for (int s = 0; is_link && s <= 50; s++)
                    assert_clear(&doors[i], degrees[i],
                                 qg_crossing_position(&crossing, (float)s / 50), 0.02);
            }
        }
    }
    assert_true(links > 100);
    fixture_free(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_leap_passes_a_door_that_is_forbidden_or_switched_off),
        cmocka_unit_test(a_body_stops_its_radius_short_and_cannot_slip_through),
        cmocka_unit_test(each_of_two_overlapping_doors_shuts_the_way),
        cmocka_unit_test(a_placed_link_is_closed_too_unless_it_is_a_teleport),
        cmocka_unit_test(a_wide_link_keeps_both_sides_of_a_door),
        cmocka_unit_test(an_area_type_or_a_door_below_the_track_closes_no_link),
        cmocka_unit_test(a_door_that_shuts_during_a_search_closes_its_link),
        cmocka_unit_test(links_that_a_rebuild_finds_are_closed),
        cmocka_unit_test(a_door_that_a_rebuild_puts_over_empty_land_is_shut),
        cmocka_unit_test(a_door_is_shut_in_land_that_is_empty_or_not_loaded),
        cmocka_unit_test(no_path_in_a_town_touches_a_shut_door),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
