/* bridge.c: the runtime, as the page calls it. This file and the runtime are compiled to
 * WebAssembly together; page/runtime.js is the other side.
 *
 * JavaScript should not know how structs are laid out, so each call answers with a list of numbers,
 * and returns how many there are, or -1 if it failed. A page shows one world, so the state is
 * static. */
#include <qinggong/follow.h>
#include <stdlib.h>

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name))) bridge_##name
#else
#define EXPORT(name) bridge_##name
#endif

void *EXPORT(allocate)(size_t size);
const double *EXPORT(answer)(void);
const char *EXPORT(message)(void);
int EXPORT(open)(void *bytes, size_t size);
int EXPORT(set_filter)(double *numbers);
int EXPORT(set_abilities)(float jump, float drop, float leap, float climb);
int EXPORT(floor)(void);
int EXPORT(links)(void);
int EXPORT(crossing)(uint32_t link, float across);
int EXPORT(nearest)(float x, float y, float z);
int EXPORT(path)(float x0, float y0, float z0, float x1, float y1, float z1, bool walk_only);
int EXPORT(reach)(float x, float y, float z);
int EXPORT(add_teleport)(float x0, float y0, float z0, float x1, float y1, float z1, bool two_way);
int EXPORT(clear_teleports)(void);
int EXPORT(send)(float x0, float y0, float z0, float x1, float y1, float z1);
int EXPORT(step)(float speed, float seconds);

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

static qg_world *world;
static qg_query *query;
static qg_follower *follower;
static qg_filter filter;
static qg_error error;
static LIST(double) answer;
static LIST(uint64_t) polygons, links, teleports; /* handles; the page knows them by index */

/* A page that is out of memory can only stop. */
static void *reserve_one(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    *capacity = 2 * *capacity + 64;
    void *grown = realloc(items, *capacity * item_size);
    if (!grown) abort();
    return grown;
}

#define APPEND(list, item)                                                                         \
    ((list).items =                                                                                \
         reserve_one((list).items, (list).count, &(list).capacity, sizeof *(list).items),          \
     (list).items[(list).count++] = (item))

static void put_number(double number) {
    APPEND(answer, number);
}

static void put_point(qg_vec3 point) {
    put_number(point.x);
    put_number(point.y);
    put_number(point.z);
}

/* Ends an answer. The next starts afresh. */
static int end_answer(qg_status status) {
    const int count = (int)answer.count;
    answer.count = 0;
    return status == QG_OK ? count : -1;
}

void *bridge_allocate(size_t size) {
    return malloc(size);
}

const double *bridge_answer(void) {
    return answer.items;
}

const char *bridge_message(void) {
    return error.message;
}

static int by_handle(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Takes a .qgnav from bridge_allocate(). Answers the body's radius and height, and its abilities.
 */
int bridge_open(void *bytes, size_t size) {
    qg_mesh *mesh = NULL;
    qg_settings body = QG_SETTINGS_INIT;
    qg_status status = qg_mesh_load(bytes, size, NULL, &mesh, &error);
    free(bytes);
    if (status == QG_OK) status = qg_mesh_get_settings(mesh, &body, &error);
    if (status == QG_OK) status = qg_world_create(mesh, &world, &error);
    if (status == QG_OK) status = qg_query_create(world, &query, &error);
    if (status == QG_OK) status = qg_follower_create(world, NULL, &follower, &error);
    if (status != QG_OK) return end_answer(status);
    qg_filter_init(&filter, sizeof filter);
    for (qg_polygon_id p = 0; (p = qg_next_polygon(world, p));) APPEND(polygons, p);
    qsort(polygons.items, polygons.count, sizeof *polygons.items, by_handle);
    const float measures[] = {body.radius,      body.height,        body.jump_height,
                              body.drop_height, body.leap_distance, body.climb_height};
    for (size_t i = 0; i < sizeof measures / sizeof *measures; i++) put_number(measures[i]);
    return end_answer(QG_OK);
}

/* Takes the numbers of page.c's write_filter(), from bridge_allocate(). */
int bridge_set_filter(double *numbers) {
    const double *next = numbers;
    filter.forbidden_moves = (uint32_t)*next++;
    filter.options = (uint32_t)*next++;
    filter.required_flags = (uint16_t)*next++;
    filter.forbidden_flags = (uint16_t)*next++;
    filter.max_cost = (float)*next++;
    filter.goal_radius = (float)*next++;
    filter.snap_reach = (float)*next++;
    filter.snap_rise = (float)*next++;
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++) {
        filter.move_factor[move] = (float)*next++;
        filter.move_penalty[move] = (float)*next++;
    }
    for (uint32_t area = 0; area < QG_AREA_COUNT; area++) {
        filter.area_cost[area] = (float)*next++;
        filter.forbidden_areas |= (uint64_t)*next++ << area;
    }
    free(numbers);
    return end_answer(qg_follower_set_filter(follower, &filter, &error));
}

int bridge_set_abilities(float jump, float drop, float leap, float climb) {
    filter.jump_height = jump;
    filter.drop_height = drop;
    filter.leap_distance = leap;
    filter.climb_height = climb;
    return end_answer(qg_follower_set_filter(follower, &filter, &error));
}

/* For each polygon: area type, island, tile x and z, user id, open edges, and the counts of corners
 * and triangles; then those corners and triangles. */
int bridge_floor(void) {
    for (size_t p = 0; p < polygons.count; p++) {
        qg_polygon_info info = QG_POLYGON_INFO_INIT;
        qg_polygon_get_info(world, polygons.items[p], &info);
        const double head[] = {info.area,         info.island,        info.tile_x,
                               info.tile_z,       info.user_id,       info.open_edges,
                               info.corner_count, info.triangle_count};
        for (size_t i = 0; i < sizeof head / sizeof *head; i++) put_number(head[i]);
        for (uint32_t c = 0; c < info.corner_count; c++) put_point(info.corners[c]);
        qg_vec3 corners[3];
        for (uint32_t t = 0; qg_polygon_triangle(world, polygons.items[p], t, corners); t++)
            for (int c = 0; c < 3; c++) put_point(corners[c]);
    }
    return end_answer(QG_OK);
}

/* Numbers the links afresh. For each: its move, and its middle track's take-off. */
int bridge_links(void) {
    links.count = 0;
    for (qg_link_id link = 0; (link = qg_next_link(world, link));) {
        qg_crossing middle = QG_CROSSING_INIT;
        if (!qg_link_crossing(world, link, 0.5f, &middle)) continue;
        APPEND(links, link);
        put_number(middle.move);
        put_point(middle.from);
    }
    return end_answer(QG_OK);
}

static void put_track(const qg_crossing *crossing) {
    put_number(crossing->point_count);
    for (uint32_t i = 0; i < crossing->point_count; i++) put_point(crossing->points[i]);
}

/* A link's move, shape, user id, length and apex, and the points of its track. */
int bridge_crossing(uint32_t link, float across) {
    qg_crossing crossing = QG_CROSSING_INIT;
    if (link >= links.count || !qg_link_crossing(world, links.items[link], across, &crossing))
        return end_answer(QG_OK);
    put_number(crossing.move);
    put_number(crossing.shape);
    put_number(crossing.user_id);
    put_number(crossing.length);
    put_point(crossing.apex);
    put_track(&crossing);
    return end_answer(QG_OK);
}

static size_t index_of(qg_polygon_id polygon) {
    const uint64_t *found =
        bsearch(&polygon, polygons.items, polygons.count, sizeof polygon, by_handle);
    return (size_t)(found - polygons.items);
}

/* The nearest point of the mesh and its polygon, or nothing. */
int bridge_nearest(float x, float y, float z) {
    qg_spot spot;
    const qg_status status = qg_nearest_point(query, (qg_vec3){x, y, z}, &filter, &spot, &error);
    if (status != QG_OK || !spot.polygon) return end_answer(status);
    put_point(spot.position);
    put_number((double)index_of(spot.polygon));
    return end_answer(QG_OK);
}

/* A path's status and length; then for each leg its move and its track. */
int bridge_path(float x0, float y0, float z0, float x1, float y1, float z1, bool walk_only) {
    qg_filter rules = filter;
    if (walk_only) rules.forbidden_moves = ~QG_MOVE_BIT(QG_MOVE_WALK);
    qg_path path = QG_PATH_INIT;
    const qg_status status =
        qg_find_path(query, (qg_vec3){x0, y0, z0}, (qg_vec3){x1, y1, z1}, &rules, &path, &error);
    if (status != QG_OK) return end_answer(status);
    put_number(path.status);
    put_number(path.length);
    for (size_t leg = 0; leg + 1 < path.point_count; leg++) {
        qg_crossing track = QG_CROSSING_INIT;
        if (!qg_path_crossing(query, leg, &track))
            track =
                (qg_crossing){.point_count = 2, .points = {path.points[leg], path.points[leg + 1]}};
        put_number(path.moves[leg]);
        put_track(&track);
    }
    return end_answer(QG_OK);
}

/* For each polygon: 0 if it cannot be reached from a point, 1 if there is no way back, else 2. */
int bridge_reach(float x, float y, float z) {
    const qg_spot start = {.position = {x, y, z}};
    qg_polygon_id *reached = malloc((polygons.count + 1) * sizeof *reached);
    if (!reached) abort();
    for (size_t p = 0; p < polygons.count; p++) put_number(0);
    qg_status status = QG_OK;
    for (qg_journey way = QG_THERE; status == QG_OK && way <= QG_THERE_AND_BACK; way++) {
        size_t count = 0;
        status = qg_reachable_polygons(query, start, way, &filter, reached, polygons.count, &count,
                                       &error);
        for (size_t i = 0; i < count; i++) answer.items[index_of(reached[i])]++;
    }
    free(reached);
    return end_answer(status);
}

int bridge_add_teleport(float x0, float y0, float z0, float x1, float y1, float z1, bool two_way) {
    const qg_vec3 from = {x0, y0, z0}, to = {x1, y1, z1};
    const qg_hand_link link = {
        .from = {from, from}, .to = {to, to}, .move = QG_MOVE_TELEPORT, .two_way = two_way};
    qg_link_id added = 0;
    const qg_status status = qg_world_add_link(world, &link, sizeof link, &added, &error);
    if (status == QG_OK) APPEND(teleports, added);
    return end_answer(status);
}

int bridge_clear_teleports(void) {
    qg_status status = QG_OK;
    while (status == QG_OK && teleports.count > 0)
        status = qg_world_remove_link(world, teleports.items[--teleports.count], &error);
    return end_answer(status);
}

/* Stands the follower at a start, and gives it a goal. */
int bridge_send(float x0, float y0, float z0, float x1, float y1, float z1) {
    qg_status status = qg_follower_place(follower, query, (qg_vec3){x0, y0, z0}, &error);
    if (status == QG_OK) status = qg_follower_set_goal(follower, (qg_vec3){x1, y1, z1}, &error);
    return end_answer(status);
}

/* Moves the follower. Answers whether it is under way, its move, progress, feet and velocity. */
int bridge_step(float speed, float seconds) {
    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    const qg_status status = qg_follower_update(follower, query, speed, seconds, &state, &error);
    put_number(state.status == QG_FOLLOW_WALKING || state.status == QG_FOLLOW_ON_LINK);
    put_number(state.move);
    put_number(state.progress);
    put_point(state.spot.position);
    put_point(state.velocity);
    return end_answer(status);
}
