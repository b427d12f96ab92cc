/* A server that checks what a player claims: a jump over a gap, and a sight of the far side. Then a
 * pillar rises in the way, and it checks both again. */
#include <qinggong/qinggong.h>
#include <stdio.h>

/* Two roofs, 4 m apart. */
static const float vertices[] = {0,  0, 0, 0,  0, 10, 10, 0, 10, 10, 0, 0,
                                 14, 0, 0, 14, 0, 10, 24, 0, 10, 24, 0, 0};
static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};

/* Returns how many of the two claims hold, or -1 after a failure. */
static int check_claims(qg_tester *tester, qg_query *query, qg_error *error) {
    const qg_vec3 take_off = {8, 0, 5}, landing = {16, 0, 5}, eye = {8, 1.6f, 5},
                  target = {16, 1.6f, 5};
    qg_move_verdict verdict = QG_VERDICT_OFF_MESH;
    qg_crossing track = QG_CROSSING_INIT;
    bool is_seen = false;
    if (qg_test_move(tester, query, QG_MOVE_BIT(QG_MOVE_USER), take_off, landing, NULL, &verdict,
                     &track, error) != QG_OK ||
        qg_line_of_sight(tester, query, eye, target, NULL, &is_seen, error) != QG_OK)
        return -1;
    if (verdict == QG_VERDICT_POSSIBLE)
        printf("the jump is allowed, and peaks at %.1f m\n", (double)track.apex.y);
    else
        printf("the jump is refused\n");
    printf("the target is %s\n", is_seen ? "in sight" : "hidden");
    return (verdict == QG_VERDICT_POSSIBLE) + is_seen;
}

int main(void) {
    qg_input input = QG_INPUT_INIT;
    input.vertices = vertices, input.vertex_count = 8;
    input.triangles = triangles, input.triangle_count = 4;
    qg_settings settings = QG_SETTINGS_INIT;
    settings.flags = QG_KEEP_SPANS;
    settings.moves[settings.move_count++] = (qg_named_move){.name = "jump",
                                                            .type = QG_TYPE_JUMP,
                                                            .rise = 1.5f,
                                                            .reach = 9,
                                                            .factor = QG_AUTO,
                                                            .penalty = QG_AUTO};
    qg_obstacle pillar = QG_OBSTACLE_INIT;
    pillar.id = 1, pillar.position = (qg_vec3){14.5f, 0, 5}, pillar.radius = 0.5f,
    pillar.height = 3;
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = &pillar, change.obstacle_count = 1;

    qg_mesh *mesh = NULL;
    qg_world *world = NULL;
    qg_query *query = NULL;
    qg_tester *tester = NULL; /* one for each thread, as a query is */
    qg_rebuilder *rebuilder = NULL;
    qg_error error;
    qg_status status = qg_bake(&input, &settings, NULL, &mesh, &error);
    if (status == QG_OK) status = qg_world_create(mesh, &world, &error);
    if (status == QG_OK) status = qg_query_create(world, &query, &error);
    if (status == QG_OK) status = qg_tester_create(mesh, &tester, &error);
    if (status == QG_OK) status = qg_rebuilder_create(mesh, NULL, &rebuilder, &error);
    const int before = status == QG_OK ? check_claims(tester, query, &error) : -1;
    const int after = before >= 0 && qg_rebuild(rebuilder, world, &change, &error) == QG_OK
                          ? check_claims(tester, query, &error)
                          : -1;
    if (after < 0) (void)fprintf(stderr, "%s\n", error.message);

    qg_rebuilder_destroy(rebuilder);
    qg_tester_destroy(tester);
    qg_query_destroy(query);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    return before == 2 && after == 0 ? 0 : 1;
}
