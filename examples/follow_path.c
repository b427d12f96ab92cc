/* A character runs at 60 ticks a second, and leaps the moat: follow_path YARD.qgnav */
#include <qinggong/qinggong.h>
#include <stdio.h>

/* Where a game would choose an animation and draw. */
static void show(const qg_follow_state *state) {
    const double x = state->spot.position.x, z = state->spot.position.z;
    if (state->events & QG_EVENT_LINK_AHEAD)
        printf("%.1f %.1f: winds up for a %s\n", x, z, qg_move_name(state->next_move));
    if (state->events & QG_EVENT_LINK_START) printf("%.1f %.1f: takes off\n", x, z);
    if (state->events & QG_EVENT_LINK_END) printf("%.1f %.1f: lands\n", x, z);
    if (state->events & QG_EVENT_ARRIVED) printf("%.1f %.1f: arrives\n", x, z);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const float speed = 5, tick = 1.0f / 60;

    qg_mesh *mesh = NULL;
    qg_world *world = NULL;
    qg_query *query = NULL;
    qg_follower *hero = NULL;
    qg_error error;
    qg_status status = qg_mesh_load_file(argv[1], NULL, &mesh, &error);
    if (status == QG_OK) status = qg_world_create(mesh, &world, &error);
    if (status == QG_OK) status = qg_query_create(world, &query, &error);
    if (status == QG_OK) status = qg_follower_create(world, NULL, &hero, &error);
    if (status == QG_OK) status = qg_follower_place(hero, query, (qg_vec3){5, 0, 5}, &error);
    if (status == QG_OK) status = qg_follower_set_goal(hero, (qg_vec3){55, 1, 35}, &error);

    qg_follow_state state = QG_FOLLOW_STATE_INIT;
    for (bool moving = true; moving && status == QG_OK;) {
        status = qg_follower_update(hero, query, speed, tick, &state, &error);
        show(&state);
        moving = state.status == QG_FOLLOW_WALKING || state.status == QG_FOLLOW_ON_LINK;
    }
    if (status != QG_OK) (void)fprintf(stderr, "%s\n", error.message);

    qg_follower_destroy(hero);
    qg_query_destroy(query);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    return state.status == QG_FOLLOW_ARRIVED ? 0 : 1;
}
