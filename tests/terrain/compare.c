#include "terrain/compare.h"

#include "base/hash.h"
#include "runtime/format/format.h"
#include "support/heap.h"

static uint64_t add(uint64_t hash, const void *bytes, size_t size) {
    return qg_hash_add(hash, qg_crc32(bytes, size));
}

static uint64_t polygon_digest(const qg_world *world, qg_polygon_id id) {
    qg_polygon_info p = QG_POLYGON_INFO_INIT;
    assert_true(qg_polygon_get_info(world, id, &p));
    const uint32_t fields[] = {p.open_edges, p.area, p.flags, p.user_id};
    uint64_t hash = add(add(0, fields, sizeof fields), p.corners, p.corner_count * sizeof(qg_vec3));
    qg_vec3 corners[3];
    for (uint32_t t = 0; qg_polygon_triangle(world, id, t, corners); t++)
        hash = add(hash, corners, sizeof corners);
    return hash;
}

static uint64_t link_digest(const qg_world *world, qg_link_id id) {
    uint64_t hash = 1;
    for (int side = 0; side < 2; side++) {
        qg_crossing c = QG_CROSSING_INIT;
        assert_true(qg_link_crossing(world, id, (float)side, &c));
        const uint32_t fields[] = {c.move, c.user_id, c.shape};
        hash = add(add(hash, fields, sizeof fields), &c.ledge, sizeof c.ledge);
        hash = add(hash, c.points, c.point_count * sizeof(qg_vec3));
    }
    return hash;
}

uint64_t world_digest(const qg_world *world) {
    uint64_t sum = 0;
    for (qg_polygon_id id = qg_next_polygon(world, 0); id; id = qg_next_polygon(world, id))
        sum += polygon_digest(world, id);
    for (qg_link_id id = qg_next_link(world, 0); id; id = qg_next_link(world, id))
        sum += link_digest(world, id);
    return sum;
}

uint64_t mesh_digest(const qg_mesh *mesh) {
    qg_world *world;
    assert_int_equal(qg_world_create(mesh, &world, NULL), QG_OK);
    const uint64_t digest = world_digest(world);
    qg_world_destroy(world);
    return digest;
}

uint64_t bake_digest(const qg_input *input, const qg_settings *settings) {
    qg_bake_options options = QG_BAKE_OPTIONS_INIT;
    options.threads = 1;
    qg_mesh *mesh;
    qg_error err;
    if (qg_bake(input, settings, &options, &mesh, &err) != QG_OK) fail_msg("%s", err.message);
    const uint64_t digest = mesh_digest(mesh);
    qg_mesh_destroy(mesh);
    return digest;
}

void assert_bake_refuses(const qg_input *input, qg_status status, const char *words) {
    qg_mesh *mesh;
    qg_error err;
    assert_int_equal(qg_bake(input, NULL, NULL, &mesh, &err), status);
    assert_contains(err.message, words);
}

void assert_bake_survives_refusals(const qg_input *input, const qg_settings *settings) {
    for (qg_test_heap heap = {0}; qg_test_heap_next(&heap);) {
        qg_bake_options options = QG_BAKE_OPTIONS_INIT;
        options.threads = 1;
        options.allocator = &heap.allocator;
        qg_mesh *mesh;
        const qg_status status = qg_bake(input, settings, &options, &mesh, NULL);
        assert_int_equal(status, heap.refused ? QG_ERR_MEMORY : QG_OK);
        qg_mesh_destroy(mesh);
        assert_int_equal(heap.live_bytes, 0);
    }
}

qg_obstacle crate(uint32_t id, qg_vec3 position, float side, float height) {
    qg_obstacle box = QG_OBSTACLE_INIT;
    box.id = id;
    box.shape = QG_OBSTACLE_BOX;
    box.position = position;
    box.size_x = box.size_z = side;
    box.height = height;
    return box;
}
