/* Any bytes as damage to a saved world, with its checksum made right. A saved world fits only one
 * bake, so each input is laid over a true one by exclusive or. A world that is refused must be as
 * it was. One that is restored must be fit for queries and rebuilds, and must save and restore. */
#include "harness.h"

#include "import/arrays.h"
#include "import/binary.h"

#include <qinggong/qinggong.h>
#include <string.h>

static bool append(void *user, const void *bytes, size_t size) {
    uint8_t **saved = user;
    memcpy(arraddnptr(*saved, size), bytes, size);
    return true;
}

/* Returns a growing array. */
static uint8_t *save(const qg_world *world) {
    uint8_t *saved = NULL;
    require(qg_world_save(world, append, &saved, NULL) == QG_OK);
    return saved;
}

static qg_status drop_a_crate(const qg_mesh *mesh, qg_world *world, uint32_t id, float x) {
    qg_obstacle crate = QG_OBSTACLE_INIT;
    crate.id = id;
    crate.position = (qg_vec3){x, 0, 6};
    crate.radius = crate.height = 1;
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &crate;
    change.obstacle_count = 1;
    qg_rebuilder *rebuilder = NULL;
    require(qg_rebuilder_create(mesh, NULL, &rebuilder, NULL) == QG_OK);
    const qg_status status = qg_rebuild(rebuilder, world, &change, NULL);
    qg_rebuilder_destroy(rebuilder);
    return status;
}

/* Bakes a floor that crosses a seam, and saves a world on it that has every kind of change. */
static uint8_t *bake_and_save(qg_mesh **mesh) {
    qg_input input = QG_INPUT_INIT;
    input.vertices = (const float[]){20, 0, 3, 20, 0, 9, 30, 0, 9, 30, 0, 3};
    input.vertex_count = 4;
    input.triangles = (const uint32_t[]){0, 1, 2, 0, 2, 3};
    input.triangle_count = 2;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags |= QG_KEEP_SPANS;
    qg_world *world = NULL;
    require(qg_bake(&input, &settings, NULL, mesh, NULL) == QG_OK);
    require(qg_world_create(*mesh, &world, NULL) == QG_OK);
    const qg_vec3 from = {21, 0, 4}, to = {29, 0, 8};
    const qg_hand_link link = {.from = {from, from}, .to = {to, to}, .move = QG_MOVE_TELEPORT};
    require(qg_world_add_link(world, &link, sizeof link, NULL, NULL) == QG_OK);
    require(qg_world_switch_polygons(world, 7, false, NULL) == QG_OK);
    require(drop_a_crate(*mesh, world, 1, 23) == QG_OK);
    uint8_t *saved = save(world);
    qg_world_destroy(world);
    return saved;
}

static void find_paths(qg_world *world) {
    qg_query *query = NULL;
    require(qg_query_create(world, &query, NULL) == QG_OK);
    for (int x = 20; x <= 30; x++) {
        qg_path path = QG_PATH_INIT;
        require(qg_find_path(query, (qg_vec3){21, 0, 4}, (qg_vec3){(float)x, 0, 6}, NULL, &path,
                             NULL) == QG_OK);
        for (size_t i = 0; i < path.point_count; i++) require(is_finite_point(path.points[i]));
    }
    qg_query_destroy(query);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static qg_mesh *mesh;
    static uint8_t *original;
    if (!original) original = bake_and_save(&mesh);
    const size_t length = arrlenu(original), checked = length - 4;
    uint8_t *bytes = memcpy(resize_or_exit(NULL, length), original, length);
    /* Each three bytes of the input are a place, and the bits to flip there. */
    for (size_t i = 0; i + 3 <= size; i += 3)
        bytes[binary_number(data + i, 2, false) % checked] ^= data[i + 2];
    const uint32_t sum = binary_crc32(bytes, checked);
    for (size_t i = 0; i < 4; i++) bytes[checked + i] = (uint8_t)(sum >> 8 * i);

    qg_world *world = NULL;
    require(qg_world_create(mesh, &world, NULL) == QG_OK);
    require(qg_world_restore(world, original, length, NULL) == QG_OK);
    const qg_status status = qg_world_restore(world, bytes, length, NULL);
    free(bytes);
    uint8_t *saved = save(world);
    if (status == QG_OK) {
        find_paths(world);
        require(drop_a_crate(mesh, world, 2, 27) != QG_ERR_BUG);
        require(qg_world_restore(world, saved, arrlenu(saved), NULL) == QG_OK);
    } else {
        require(status == QG_ERR_FORMAT || status == QG_ERR_VERSION || status == QG_ERR_ARGUMENT);
        require(arrlenu(saved) == length && memcmp(saved, original, length) == 0);
    }
    arrfree(saved);
    qg_world_destroy(world);
    return 0;
}
