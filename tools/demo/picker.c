#include "picker.h"

#include "import/arrays.h"
#include "survey.h"

#include <math.h>

enum { STARTS = 12, GOALS = 60, LINKS_WORTH_SEEING = 6 };
#define LEAST_START_AREA 15.0f /* square metres of polygon: a square, and not an alley */
#define LEAST_GOAL_AREA 4.0f   /* square metres of island: a roof, and not the top of a post */

typedef struct picker {
    qg_query *query;
    spot *spots;
    uint32_t street;
    float width, height; /* of the whole mesh, in metres */
    trip best;
} picker;

typedef bool spot_test(const picker *p, const spot *s);

static bool is_street(const picker *p, const spot *s) {
    return s->island == p->street;
}

static bool is_open_street(const picker *p, const spot *s) {
    return is_street(p, s) && s->under_sky && s->area >= LEAST_START_AREA;
}

static bool is_off_street(const picker *p, const spot *s) {
    return !is_street(p, s);
}

static bool is_roof(const picker *p, const spot *s) {
    return !is_street(p, s) && s->under_sky && s->island_area >= LEAST_GOAL_AREA;
}

/* Spots that pass a test, far apart, starting with the highest. */
static spot *choose(const picker *p, spot_test *passes, size_t count) {
    spot *passed = NULL;
    for (size_t i = 0; i < arrlenu(p->spots); i++) {
        const spot s = p->spots[i];
        if (!passes(p, &s)) continue;
        arrput(passed, s);
        if (s.at.y <= passed[0].at.y) continue;
        arrlast(passed) = passed[0];
        passed[0] = s;
    }
    return spread_out(passed, count);
}

static trip judge(const picker *p, qg_vec3 start, qg_vec3 goal, const qg_path *path) {
    trip judged = {start, goal, 0, 0};
    uint32_t seen = 0;
    int kinds = 0;
    for (size_t leg = 0; leg + 1 < path->point_count; leg++) {
        if (path->moves[leg] == QG_MOVE_WALK) continue;
        judged.links++;
        kinds += !(seen & QG_MOVE_BIT(path->moves[leg]));
        seen |= QG_MOVE_BIT(path->moves[leg]);
    }
    const double rise = (goal.y - start.y) / p->height;                         /* -1 to 1 */
    const double reach = hypotf(goal.x - start.x, goal.z - start.z) / p->width; /* 0 to 1 */
    const double links = fmin(judged.links, LINKS_WORTH_SEEING) / LINKS_WORTH_SEEING;
    judged.score = 4 + (kinds ? 8 : 0) + kinds + 3 * rise + links + 2 * reach;
    return judged;
}

static void try_trips(picker *p, spot_test *is_start, spot_test *is_goal) {
    spot *starts = choose(p, is_start, STARTS), *goals = choose(p, is_goal, GOALS);
    for (size_t s = 0; s < arrlenu(starts); s++)
        for (size_t g = 0; g < arrlenu(goals); g++) {
            qg_path path = QG_PATH_INIT;
            if (qg_find_path(p->query, starts[s].at, goals[g].at, NULL, &path, NULL) != QG_OK ||
                path.status != QG_PATH_COMPLETE)
                continue;
            const trip tried = judge(p, starts[s].at, goals[g].at, &path);
            if (tried.score > p->best.score) p->best = tried;
        }
    arrfree(starts);
    arrfree(goals);
}

static trip best_trip(const qg_mesh_info *info, const qg_world *world, qg_query *query) {
    spot *spots = survey(world);
    picker p = {.query = query, .spots = spots};
    p.width = fmaxf(hypotf(info->high.x - info->low.x, info->high.z - info->low.z), 1);
    p.height = fmaxf(info->high.y - info->low.y, 1);
    float largest = 0;
    for (size_t i = 0; i < arrlenu(spots); i++)
        if (spots[i].island_area > largest)
            largest = spots[i].island_area, p.street = spots[i].island;
    try_trips(&p, is_open_street, is_roof);
    if (p.best.links == 0) try_trips(&p, is_street, is_roof);
    if (p.best.links == 0) try_trips(&p, is_street, is_off_street);
    if (p.best.links == 0) try_trips(&p, is_street, is_street);
    arrfree(spots);
    return p.best;
}

qg_status pick_trip(const qg_mesh *mesh, trip *picked, qg_error *err) {
    qg_world *world = NULL;
    qg_query *query = NULL;
    qg_mesh_info info = QG_MESH_INFO_INIT;
    qg_status status = qg_mesh_get_info(mesh, &info, err);
    if (status == QG_OK) status = qg_world_create(mesh, &world, err);
    if (status == QG_OK) status = qg_query_create(world, &query, err);
    if (status == QG_OK) *picked = best_trip(&info, world, query);
    qg_query_destroy(query);
    qg_world_destroy(world);
    return status;
}
