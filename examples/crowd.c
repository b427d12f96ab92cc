/* Thirty agents cross the yard and leap the moat, each in its turn: crowd YARD.qgnav */
#include <qinggong/crowd.h>
#include <qinggong/file.h>
#include <stdio.h>

enum { ROWS = 5, COLUMNS = 6, TICKS_A_SECOND = 30, MAX_SECONDS = 120 };

static qg_status send_agents(qg_crowd *crowd, qg_vec3 goal, qg_error *error) {
    qg_agent_settings runner = QG_AGENT_SETTINGS_INIT;
    runner.speed = 4;
    runner.acceleration = 16;
    qg_status status = QG_OK;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS && status == QG_OK; column++) {
            const qg_vec3 start = {3 + (float)column, 0, 3 + (float)row};
            qg_agent_id agent;
            status = qg_crowd_add(crowd, start, &runner, &agent, error);
            if (status == QG_OK) status = qg_crowd_set_goal(crowd, agent, goal, error);
        }
    return status;
}

/* Where a game would choose animations and draw. Returns how many have arrived. */
static uint32_t show(const qg_crowd_agents *agents) {
    uint32_t arrived = 0;
    for (qg_agent_id id = 0; id < agents->count; id++) {
        const qg_vec3 feet = agents->positions[id];
        if (agents->events[id] & QG_EVENT_LINK_START)
            printf("agent %u starts a %s at %.1f %.1f\n", (unsigned)id,
                   qg_move_name(agents->moves[id]), (double)feet.x, (double)feet.z);
        arrived += agents->statuses[id] == QG_AGENT_ARRIVED;
    }
    return arrived;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    qg_mesh *mesh = NULL;
    qg_world *world = NULL;
    qg_crowd *crowd = NULL;
    qg_error error;
    qg_status status = qg_mesh_load_file(argv[1], NULL, &mesh, &error);
    if (status == QG_OK) status = qg_world_create(mesh, &world, &error);
    if (status == QG_OK) status = qg_crowd_create(world, NULL, &crowd, &error);
    if (status == QG_OK) status = send_agents(crowd, (qg_vec3){55, 1, 35}, &error);

    qg_crowd_agents agents = QG_CROWD_AGENTS_INIT;
    bool all_arrived = false;
    for (int i = 0; i < MAX_SECONDS * TICKS_A_SECOND && status == QG_OK && !all_arrived; i++) {
        status = qg_crowd_update(crowd, 1.0f / TICKS_A_SECOND, &error);
        if (status == QG_OK) status = qg_crowd_get_agents(crowd, &agents, &error);
        all_arrived = show(&agents) == ROWS * COLUMNS;
    }
    if (status != QG_OK) (void)fprintf(stderr, "%s\n", error.message);

    qg_crowd_destroy(crowd);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    return all_arrived ? 0 : 1;
}
