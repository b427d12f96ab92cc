/* Bakes two platforms with a gap between them, and prints the path from one to the other. */
#include <qinggong/qinggong.h>
#include <stdio.h>

int main(void) {
    const float vertices[] = {
        0,  0, 0, 0,  0, 6, 8,  0, 6, 8,  0, 0, /* x, y, z: the near platform */
        11, 1, 0, 11, 1, 6, 19, 1, 6, 19, 1, 0};
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    qg_input input = QG_INPUT_INIT;
    input.vertices = vertices;
    input.vertex_count = 8;
    input.triangles = triangles;
    input.triangle_count = 4;

    qg_mesh *mesh = NULL;
    qg_world *world = NULL;
    qg_query *query = NULL;
    qg_path path = QG_PATH_INIT;
    qg_error error;
    qg_status status = qg_bake(&input, NULL, NULL, &mesh, &error);
    if (status == QG_OK) status = qg_world_create(mesh, &world, &error);
    if (status == QG_OK) status = qg_query_create(world, &query, &error);
    if (status == QG_OK)
        status = qg_find_path(query, (qg_vec3){2, 0, 3}, (qg_vec3){17, 1, 3}, NULL, &path, &error);
    if (status != QG_OK) (void)fprintf(stderr, "%s\n", error.message);

    for (size_t i = 1; i < path.point_count; i++)
        printf("%s to %.1f %.1f %.1f\n", qg_move_name(path.moves[i - 1]), (double)path.points[i].x,
               (double)path.points[i].y, (double)path.points[i].z);

    qg_query_destroy(query);
    qg_world_destroy(world);
    qg_mesh_destroy(mesh);
    return path.status == QG_PATH_COMPLETE ? 0 : 1;
}
