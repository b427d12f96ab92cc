/* A server, which links no baker. It loads a mesh, finds a safe place for a player who logs in, and
 * checks a move that the client claims to have made: server YARD.qgnav */
#include <qinggong/qinggong.h>
#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const qg_vec3 spawn = {5, 0, 5}, saved = {31, 0, 20}; /* where the moat now is */
    const qg_vec3 claimed = {50, 1, 20};                  /* straight across it */

    qg_mesh *mesh = NULL;   /* one for the process */
    qg_world *world = NULL; /* one for each instance of the level */
    qg_query *query = NULL; /* one for each thread */
    qg_safe_place login = QG_SAFE_PLACE_INIT;
    qg_ray_hit walk = QG_RAY_HIT_INIT;
    qg_error error;
    qg_status status = qg_mesh_load_file(argv[1], NULL, &mesh, &error);
    if (status == QG_OK) status = qg_world_create(mesh, &world, &error);
    if (status == QG_OK) status = qg_query_create(world, &query, &error);
    if (status == QG_OK) status = qg_find_safe_place(query, saved, &spawn, NULL, &login, &error);
    if (status == QG_OK) status = qg_raycast(query, login.spot, claimed, NULL, &walk, &error);

    if (status == QG_OK) {
        const qg_vec3 at = login.spot.position;
        printf("logs in at %.1f %.1f %.1f\n", (double)at.x, (double)at.y, (double)at.z);
        printf("the walk is %s\n", walk.blocked ? "refused" : "allowed");
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }

    qg_query_destroy(query);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    return login.moved && walk.blocked ? 0 : 1;
}
