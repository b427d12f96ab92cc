/* Any bytes as a .qgnav, with its checksums made right. Whatever loads must be fit for every query
 * and for a follower, and must save as a file that loads. Such a mesh may be true to no level, so
 * we ask only that each call returns, and that what it returns is finite. */
#include "harness.h"

#include "import/arrays.h"
#include "import/binary.h"

#include <math.h>
#include <qinggong/follow.h>
#include <qinggong/pipeline.h>
#include <qinggong/rebuild.h>
#include <qinggong/stream.h>
#include <string.h>

enum {
    HEADER_SIZE = 12,
    TRAILER_SIZE = 12,
    SECTION_HEAD = 8,
    MAX_LISTED = 8,
    TRIPS = 3,
    TICKS = 24
};

/* The checksums, as docs/format.md lays them out. */

static void put_checksum(uint8_t *at, const uint8_t *bytes, size_t size, uint32_t plus) {
    const uint32_t sum = binary_crc32(bytes, size) + plus;
    for (size_t i = 0; i < 4; i++) at[i] = (uint8_t)(sum >> 8 * i);
}

static size_t take_count(uint8_t **at, const uint8_t *end) {
    uint32_t count = 0;
    for (unsigned shift = 0; *at < end && shift < 32; shift += 7) {
        const uint32_t byte = *(*at)++;
        count |= (byte & 127) << shift;
        if (byte < 128) break;
    }
    return count;
}

static void repair_tile_checksums(uint8_t *entry, const uint8_t *end, const uint8_t *tile,
                                  size_t room) {
    for (size_t tiles = take_count(&entry, end); tiles > 0; tiles--) {
        size_t fields[4]; /* x, z, size and pieces; then come the checksum and a hash */
        for (size_t i = 0; i < 4; i++) fields[i] = take_count(&entry, end);
        if (end - entry < 12 || fields[2] > room) return;
        put_checksum(entry, tile, fields[2], 0);
        entry += 12;
        tile += fields[2];
        room -= fields[2];
    }
}

static void repair_checksums(uint8_t *file, size_t size) {
    if (size < HEADER_SIZE + TRAILER_SIZE) return;
    uint8_t *trailer = file + size - TRAILER_SIZE;
    const size_t room = size - HEADER_SIZE - TRAILER_SIZE,
                 index_size = binary_number(trailer, 4, false);
    if (index_size > room) return;
    for (uint8_t *section = trailer - index_size; trailer - section >= SECTION_HEAD;) {
        uint8_t *body = section + SECTION_HEAD;
        const size_t length = binary_number(section + 4, 4, false);
        if (length > (size_t)(trailer - body)) break;
        if (memcmp(section, "TILE", 4) == 0)
            repair_tile_checksums(body, body + length, file + HEADER_SIZE, room - index_size);
        section = body + length;
    }
    const uint32_t version = (uint32_t)binary_number(file + HEADER_SIZE - 4, 4, false);
    put_checksum(trailer + 4, trailer - index_size, index_size, version - 1);
}

/* The queries. One may find a point too far out, or its land not loaded; none may fail otherwise.
 */

static bool answered(qg_status status) {
    require(status == QG_OK || status == QG_ERR_ARGUMENT || status == QG_ERR_UNLOADED);
    return status == QG_OK;
}

static void read_world(const qg_world *world) {
    for (qg_polygon_id id = qg_next_polygon(world, 0); id; id = qg_next_polygon(world, id)) {
        qg_polygon_info info = QG_POLYGON_INFO_INIT;
        qg_vec3 corners[3];
        require(qg_polygon_get_info(world, id, &info));
        for (uint32_t i = 0; i < info.triangle_count; i++)
            require(qg_polygon_triangle(world, id, i, corners) && is_finite_point(corners[0]));
    }
    for (qg_link_id id = qg_next_link(world, 0); id; id = qg_next_link(world, id)) {
        qg_crossing crossing = QG_CROSSING_INIT;
        require(qg_link_crossing(world, id, 0.3f, &crossing));
        require(is_finite_point(qg_crossing_position(&crossing, 0.6f)));
    }
}

static void run_point_queries(qg_query *query, qg_spot here, qg_vec3 there,
                              const qg_filter *filter) {
    qg_spot spot;
    qg_ray_hit hit = QG_RAY_HIT_INIT;
    qg_safe_place place = QG_SAFE_PLACE_INIT;
    qg_polygon_id polygons[MAX_LISTED];
    qg_wall walls[MAX_LISTED];
    size_t count = 0;
    const qg_vec3 beside = {here.position.x + 1, here.position.y + 1, here.position.z + 1};
    if (answered(qg_nearest_point(query, beside, filter, &spot, NULL)))
        require(is_finite_point(spot.position));
    if (answered(qg_ground_at(query, beside, filter, &spot, NULL)))
        require(is_finite_point(spot.position));
    if (answered(qg_raycast(query, here, there, filter, &hit, NULL)))
        require(is_finite_point(hit.end.position));
    if (answered(qg_move_along_surface(query, here, there, filter, &spot, NULL)))
        require(is_finite_point(spot.position));
    answered(qg_polygons_in_box(query, here.position, beside, filter, polygons, MAX_LISTED, &count,
                                NULL));
    answered(qg_reachable_polygons(query, here, QG_THERE_AND_BACK, filter, polygons, MAX_LISTED,
                                   &count, NULL));
    answered(qg_walls_near(query, here, 5, filter, walls, MAX_LISTED, &count, NULL));
    answered(qg_random_point_near(query, here, 9, filter, &(uint64_t){1}, &spot, NULL));
    answered(qg_find_safe_place(query, beside, &there, filter, &place, NULL));
    answered(qg_can_reach(query, here.position, there, filter, &(bool){false}, NULL));
}

static void find_and_follow_path(qg_query *query, qg_follower *follower, qg_vec3 start,
                                 qg_vec3 goal, const qg_filter *filter) {
    qg_path path = QG_PATH_INIT;
    if (!answered(qg_find_path(query, start, goal, filter, &path, NULL))) return;
    for (size_t i = 0; i < path.point_count; i++) require(is_finite_point(path.points[i]));
    answered(qg_follower_set_filter(follower, filter, NULL));
    answered(qg_follower_place(follower, query, start, NULL));
    answered(qg_follower_set_goal(follower, goal, NULL));
    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    for (int tick = 0; tick < TICKS && !(state.events & (QG_EVENT_ARRIVED | QG_EVENT_BLOCKED));
         tick++)
        if (answered(qg_follower_update(follower, query, 6, 0.5f, &state, NULL)))
            require(is_finite_point(state.spot.position));
}

/* The last trip is a weaker character's, in a world with a door shut. */
static void run_all_queries(qg_world *world) {
    qg_query *query = NULL;
    qg_follower *follower = NULL;
    qg_filter filter;
    qg_filter_init(&filter, sizeof filter);
    require(qg_query_create(world, &query, NULL) == QG_OK);
    require(qg_follower_create(world, NULL, &follower, NULL) == QG_OK);
    read_world(world);
    uint64_t seed = 1;
    for (int trip = 1; trip <= TRIPS; trip++) {
        qg_spot ends[2] = {{0}, {0}};
        if (trip == TRIPS) {
            filter.jump_height = filter.leap_distance = 1.5f;
            require(qg_world_switch_polygons(world, 1, false, NULL) == QG_OK);
        }
        for (size_t i = 0; i < 2; i++)
            answered(qg_random_point(query, &filter, &seed, &ends[i], NULL));
        run_point_queries(query, ends[0], ends[1].position, &filter);
        find_and_follow_path(query, follower, ends[0].position, ends[1].position, &filter);
    }
    qg_follower_destroy(follower);
    qg_query_destroy(query);
}

/* The three ways to read a file. */

static bool accepted(qg_status status) {
    require(status != QG_ERR_BUG && status != QG_ERR_MEMORY && status != QG_ERR_IO);
    return status == QG_OK;
}

static bool append(void *user, const void *bytes, size_t size) {
    uint8_t **file = user;
    memcpy(arraddnptr(*file, size), bytes, size);
    return true;
}

static void require_loadable(uint8_t *written) {
    qg_mesh *mesh = NULL;
    require(qg_mesh_load(written, arrlenu(written), NULL, &mesh, NULL) == QG_OK);
    qg_mesh_destroy(mesh);
}

/* Only a rebuild reads the kept spans, the rooms and the obstacles. */
static void drop_a_crate(const qg_mesh *mesh, qg_world *world) {
    qg_polygon_info floor = QG_POLYGON_INFO_INIT;
    if (!qg_polygon_get_info(world, qg_next_polygon(world, 0), &floor)) return;
    qg_obstacle crate = QG_OBSTACLE_INIT;
    crate.id = 1;
    crate.position = floor.corners[0];
    crate.radius = crate.height = 1;
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &crate;
    change.obstacle_count = 1;
    qg_rebuilder *rebuilder = NULL;
    if (accepted(qg_rebuilder_create(mesh, NULL, &rebuilder, NULL)))
        accepted(qg_rebuild(rebuilder, world, &change, NULL));
    qg_rebuilder_destroy(rebuilder);
}

static void try_loading(const qg_source *file) {
    qg_mesh *mesh = NULL;
    qg_mesh_info info = QG_MESH_INFO_INIT;
    accepted(qg_source_get_info(file, NULL, &info, NULL));
    if (!accepted(qg_mesh_load(file->bytes, (size_t)file->size, NULL, &mesh, NULL))) return;
    qg_world *world = NULL;
    uint8_t *saved = NULL;
    require(qg_mesh_get_info(mesh, &info, NULL) == QG_OK);
    require(qg_mesh_save(mesh, append, &saved, NULL) == QG_OK);
    require_loadable(saved);
    require(qg_world_create(mesh, &world, NULL) == QG_OK);
    drop_a_crate(mesh, world);
    run_all_queries(world);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    arrfree(saved);
}

/* The east comes, then the west, and for half of the files the east goes again. */
static void try_streaming(const qg_source *file) {
    const qg_vec3 low = {-INFINITY, 0, -INFINITY}, middle = {1, 0, -INFINITY},
                  high = {INFINITY, 0, INFINITY};
    qg_mesh *mesh = NULL;
    qg_world *world = NULL;
    if (!accepted(qg_mesh_open(file, NULL, &mesh, NULL))) return;
    require(qg_world_create(mesh, &world, NULL) == QG_OK);
    accepted(qg_world_load(world, middle, high, NULL));
    if (accepted(qg_world_load(world, low, high, NULL)) && file->size % 2 == 0)
        require(qg_world_unload(world, middle, high, NULL) == QG_OK);
    run_all_queries(world);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
}

static void try_merging(const qg_source *shard) {
    uint8_t *merged = NULL;
    if (accepted(qg_merge_shards(shard, 1, append, &merged, NULL, NULL))) require_loadable(merged);
    arrfree(merged);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = memcpy(resize_or_exit(NULL, size), data, size);
    repair_checksums(bytes, size);
    const qg_source file = {.struct_size = sizeof(qg_source), .size = size, .bytes = bytes};
    try_loading(&file);
    try_streaming(&file);
    try_merging(&file);
    free(bytes);
    return 0;
}
