/* time_binding.c: times a short path and a crowd's tick in C, and prints a row of a table. Each
 * binding has a twin of this file, and `tools/run bindings --bench` runs them all on the level of
 * tests/bindings/reference.c.
 *
 * The path has three legs, one of them a jump. The crowd is 1,000 agents in rows, who walk 14 m; a
 * tick includes reading every position. Each figure is the least of five rounds of processor time.
 */
#include <qinggong/qinggong.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 5, PATHS = 20000, AGENTS = 1000, TICKS = 100 };

static void check(qg_status status) {
    if (status != QG_OK) exit(1);
}

static double microseconds(void) {
    return 1e6 * (double)clock() / CLOCKS_PER_SEC;
}

static double time_path(qg_query *query) {
    qg_path path = QG_PATH_INIT;
    const double start = microseconds();
    for (int i = 0; i < PATHS; i++)
        check(qg_find_path(query, (qg_vec3){35, 0, 5}, (qg_vec3){55, 1, 9}, NULL, &path, NULL));
    return (microseconds() - start) / PATHS;
}

static double time_tick(const qg_world *world) {
    qg_crowd *crowd;
    qg_crowd_agents agents = QG_CROWD_AGENTS_INIT;
    check(qg_crowd_create(world, NULL, &crowd, NULL));
    for (int i = 0; i < AGENTS; i++) {
        const int row = i / 40;
        const qg_vec3 at = {(float)(1 + row), 0, 1 + 0.9375f * (float)(i % 40)};
        qg_agent_id agent;
        check(qg_crowd_add(crowd, at, NULL, &agent, NULL));
        check(qg_crowd_set_goal(crowd, agent, (qg_vec3){at.x + 14, 0, at.z}, NULL));
    }
    const double start = microseconds();
    for (int tick = 0; tick < TICKS; tick++) {
        check(qg_crowd_update(crowd, 0.0625f, NULL));
        check(qg_crowd_get_agents(crowd, &agents, NULL));
    }
    const double spent = microseconds() - start;
    qg_crowd_destroy(crowd);
    return spent / TICKS;
}

int main(void) {
    qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
    check(qg_mesh_load_file("reference.qgnav", NULL, &mesh, NULL));
    check(qg_world_create(mesh, &world, NULL));
    check(qg_query_create(world, &query, NULL));
    double path = 1e9, tick = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        const double path_now = time_path(query), tick_now = time_tick(world);
        if (path_now < path) path = path_now;
        if (tick_now < tick) tick = tick_now;
    }
    printf("| C | %.1f | %.0f |\n", path, tick);
    qg_query_destroy(query);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    return 0;
}
