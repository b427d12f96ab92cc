/* A crowd of 500 roams the demo town by every kind of link, while doors shut and crates fall. The
 * arguments are the town's two files, the seconds for which that goes on, and a seed. */
#include "import/level.h"
#include "import/links.h"
#include "qinggong/qinggong.h"
#include "support/crowd_checks.h"
#include "support/testing.h"

#include <stdio.h>

enum { AGENTS = 500, DOORS = 12, CRATES = 6, TICKS_A_SECOND = 20, SECONDS_TO_FINISH = 300 };
#define TRIP_LENGTH 30.0f /* metres, at most, in plan view */

typedef struct town {
    qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
    qg_rebuilder *rebuilder;
    qg_crowd *crowd;
    qg_crowd_agents agents;
    qg_vec3 street; /* a point from which every goal can be reached, and left again */
    uint64_t seed;
    uint32_t arrivals, crossings, moves_seen, displaced, most_stuck;
} town;

static char **arguments;

static void bake(town *t, const qg_volume *doors, size_t door_count) {
    level scene = {0};
    link_list teleports = {0};
    import_error error;
    assert_true(level_read(arguments[1], &scene, &error));
    assert_true(link_list_read(arguments[2], &teleports, &error));
    qg_input input = level_input(&scene);
    input.links = teleports.links, input.link_count = teleports.count;
    input.volumes = doors, input.volume_count = door_count;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SPANS;
    assert_int_equal(qg_bake(&input, &settings, NULL, &t->mesh, NULL), QG_OK);
    assert_int_equal(qg_world_create(t->mesh, &t->world, NULL), QG_OK);
    assert_int_equal(qg_query_create(t->world, &t->query, NULL), QG_OK);
    link_list_free(&teleports);
    level_free(&scene);
}

static void free_town(town *t) {
    qg_crowd_destroy(t->crowd);
    qg_rebuilder_destroy(t->rebuilder);
    qg_query_destroy(t->query);
    qg_world_destroy(t->world);
    qg_mesh_destroy(t->mesh);
}

/* Returns a random point within `reach` of `centre`, which can reach the street and be reached. */
static qg_vec3 random_place(town *t, qg_vec3 centre, float reach) {
    for (;;) {
        qg_spot spot;
        bool there = false, back = false;
        assert_int_equal(qg_random_point(t->query, NULL, &t->seed, &spot, NULL), QG_OK);
        if (plan_gap(spot.position, centre) > reach) continue;
        assert_int_equal(qg_can_reach(t->query, t->street, spot.position, NULL, &there, NULL),
                         QG_OK);
        assert_int_equal(qg_can_reach(t->query, spot.position, t->street, NULL, &back, NULL),
                         QG_OK);
        if (there && back) return spot.position;
        reach += 1;
    }
}

/* Bakes the town with doors at random points of the way between random places, and fills it. */
static town open_town(uint64_t seed) {
    town plain = {.seed = seed}, t = {.agents = QG_CROWD_AGENTS_INIT};
    bake(&plain, NULL, 0);
    qg_spot street;
    assert_int_equal(qg_nearest_point(plain.query, (qg_vec3){-25, 0, -19}, NULL, &street, NULL),
                     QG_OK);
    t.street = plain.street = street.position;
    float outlines[DOORS][8];
    qg_volume doors[DOORS];
    for (uint32_t i = 0; i < DOORS; i++) {
        qg_path path = QG_PATH_INIT;
        const qg_vec3 from = random_place(&plain, t.street, 1e4f),
                      to = random_place(&plain, from, 1e4f);
        assert_int_equal(qg_find_path(plain.query, from, to, NULL, &path, NULL), QG_OK);
        const qg_vec3 p = path.points[path.point_count / 2];
        const float square[8] = {p.x - 1, p.z - 1, p.x + 1, p.z - 1,
                                 p.x + 1, p.z + 1, p.x - 1, p.z + 1};
        memcpy(outlines[i], square, sizeof square);
        doors[i] = (qg_volume){outlines[i], 4, p.y - 0.5f, p.y + 2, .user_id = 1000 + i};
    }
    t.seed = plain.seed;
    free_town(&plain);
    bake(&t, doors, DOORS);
    assert_int_equal(qg_rebuilder_create(t.mesh, NULL, &t.rebuilder, NULL), QG_OK);
    assert_int_equal(qg_crowd_create(t.world, NULL, &t.crowd, NULL), QG_OK);
    while (t.agents.count < AGENTS) {
        const qg_vec3 p = random_place(&t, t.street, 1e4f);
        qg_agent_id id;
        if (overlap_at(&t.agents, t.agents.count, p) > 0) continue;
        assert_int_equal(qg_crowd_add(t.crowd, p, NULL, &id, NULL), QG_OK);
        assert_int_equal(qg_crowd_get_agents(t.crowd, &t.agents, NULL), QG_OK);
    }
    return t;
}

/* Moves a crate onto an agent who is in the street. */
static void drop_crate(town *t, uint32_t number) {
    qg_obstacle crate = QG_OBSTACLE_INIT;
    crate.id = 1 + number % CRATES;
    crate.shape = QG_OBSTACLE_BOX;
    crate.height = 1.2f, crate.size_x = crate.size_z = 1.5f, crate.turn = (float)(number * 17 % 90);
    for (uint32_t i = 0; i < AGENTS; i++) {
        crate.position = t->agents.positions[(number * 37 + i) % AGENTS];
        if (fabsf(crate.position.y - t->street.y) < 0.1f) break;
    }
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &crate, change.obstacle_count = 1;
    assert_int_equal(qg_rebuild(t->rebuilder, t->world, &change, NULL), QG_OK);
}

/* Runs a tick, and checks it. Those who have finished a trip get another, or else leave. */
static void tick(town *t, bool goes_on) {
    assert_int_equal(qg_crowd_update(t->crowd, 1.0f / TICKS_A_SECOND, NULL), QG_OK);
    assert_near(deepest_overlap(&t->agents), 0, 0.05);
    assert_int_equal(count_with_status(&t->agents, QG_AGENT_LOST), 0);
    const uint32_t stuck = count_with_status(&t->agents, QG_AGENT_STUCK);
    if (stuck > t->most_stuck) t->most_stuck = stuck;
    for (uint32_t id = 0; id < AGENTS; id++) {
        const qg_agent_status status = t->agents.statuses[id];
        t->arrivals += (t->agents.events[id] & QG_EVENT_ARRIVED) != 0;
        t->crossings += (t->agents.events[id] & QG_EVENT_LINK_END) != 0;
        t->displaced += (t->agents.events[id] & QG_EVENT_MOVED) != 0;
        t->moves_seen |= QG_MOVE_BIT(t->agents.moves[id]);
        if (status != QG_AGENT_IDLE && status != QG_AGENT_ARRIVED && status != QG_AGENT_BLOCKED)
            continue;
        if (goes_on)
            assert_int_equal(
                qg_crowd_set_goal(t->crowd, id,
                                  random_place(t, t->agents.positions[id], TRIP_LENGTH), NULL),
                QG_OK);
        else
            qg_crowd_remove(t->crowd, id);
    }
}

static void nobody_is_stuck_lost_or_overlapping(void **state) {
    (void)state;
    const uint32_t seconds = (uint32_t)strtoul(arguments[3], NULL, 10);
    town t = open_town(strtoul(arguments[4], NULL, 10));
    for (uint32_t second = 0; second < seconds; second++) {
        assert_int_equal(
            qg_world_switch_polygons(t.world, 1000 + second % DOORS, second / DOORS % 2, NULL),
            QG_OK);
        if (second % 5 == 2) drop_crate(&t, second / 5);
        for (int i = 0; i < TICKS_A_SECOND; i++) tick(&t, true);
    }
    /* Everyone then finishes the trip in hand. */
    uint32_t ticks = 0;
    for (; ticks < SECONDS_TO_FINISH * TICKS_A_SECOND &&
           count_with_status(&t.agents, QG_AGENT_NONE) < AGENTS;
         ticks++)
        tick(&t, false);
    printf("%u arrivals, %u links crossed, %u moved by crates, at most %u stuck at once; %u had "
           "finished %u s after the end\n",
           t.arrivals, t.crossings, t.displaced, t.most_stuck,
           count_with_status(&t.agents, QG_AGENT_NONE), ticks / TICKS_A_SECOND);
    assert_int_equal(count_with_status(&t.agents, QG_AGENT_NONE), AGENTS);
    assert_true(t.arrivals > AGENTS && t.displaced > 0);
    for (qg_move move = QG_MOVE_JUMP_UP; move <= QG_MOVE_CLIMB_UP; move++)
        assert_true(t.moves_seen & QG_MOVE_BIT(move));
    free_town(&t);
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    arguments = argv;
    const struct CMUnitTest tests[] = {cmocka_unit_test(nobody_is_stuck_lost_or_overlapping)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
