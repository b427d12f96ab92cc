/* picker.c searches for the demo's trip in three steps. It lists one candidate point on each
 * polygon; it takes a few well-spread starts and goals from among them, by farthest-point sampling;
 * and it finds and scores the path between every start and every goal. */
#include "picker.h"

#include "import/arrays.h"
#include "picture/framing.h"

/* Candidates for a trip's ends: one point on each polygon. */

typedef struct candidate {
    qg_vec3 at;
    uint32_t island;
    float area, island_area; /* square metres, in plan view */
    bool pitched;            /* some of it slopes, as a roof does */
} candidate;

#define MIN_PITCH 0.2f /* rise over run */

static float twice_plan_area(qg_vec3 a, qg_vec3 b, qg_vec3 c) {
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

static bool is_pitched(const qg_vec3 v[3]) {
    for (int k = 0, before = 2; k < 3; before = k++)
        if (fabsf(v[k].y - v[before].y) >
            MIN_PITCH * hypotf(v[k].x - v[before].x, v[k].z - v[before].z))
            return true;
    return false;
}

/* The candidate is the centroid of the polygon's largest surface triangle, so that it lies at the
 * ground's height. */
static candidate candidate_of(const qg_world *world, qg_polygon_id polygon,
                              const qg_polygon_info *info) {
    candidate found = {.island = info->island};
    float largest = -1;
    qg_vec3 v[3];
    for (uint32_t t = 0; qg_polygon_triangle(world, polygon, t, v); t++) {
        const float area = twice_plan_area(v[0], v[1], v[2]) / 2;
        found.area += area;
        found.pitched = found.pitched || is_pitched(v);
        if (area <= largest) continue;
        largest = area;
        found.at = (qg_vec3){(v[0].x + v[1].x + v[2].x) / 3, (v[0].y + v[1].y + v[2].y) / 3,
                             (v[0].z + v[1].z + v[2].z) / 3};
    }
    return found;
}

static void sum_island_areas(candidate *candidates) {
    float *areas = NULL;
    for (size_t i = 0; i < arrlenu(candidates); i++) {
        while (arrlenu(areas) <= candidates[i].island) arrput(areas, 0);
        areas[candidates[i].island] += candidates[i].area;
    }
    for (size_t i = 0; areas && i < arrlenu(candidates); i++)
        candidates[i].island_area = areas[candidates[i].island];
    arrfree(areas);
}

static candidate *list_candidates(const qg_world *world) {
    candidate *candidates = NULL;
    qg_polygon_info info = QG_POLYGON_INFO_INIT;
    for (qg_polygon_id id = qg_next_polygon(world, 0); id; id = qg_next_polygon(world, id))
        if (qg_polygon_get_info(world, id, &info))
            arrput(candidates, candidate_of(world, id, &info));
    sum_island_areas(candidates);
    return candidates;
}

static float distance_to_nearest(qg_vec3 p, candidate *chosen) {
    float nearest = HUGE_VALF;
    for (size_t i = 0; i < arrlenu(chosen); i++) {
        const qg_vec3 q = chosen[i].at;
        nearest = fminf(nearest, hypotf(hypotf(q.x - p.x, q.z - p.z), q.y - p.y));
    }
    return nearest;
}

/* Chooses at most `count` candidates that lie far apart: the first, and then repeatedly the one
 * farthest from all those chosen. Frees `candidates`, and returns a new stb_ds array. */
static candidate *farthest_point_sample(candidate *candidates, size_t count) {
    candidate *chosen = NULL;
    while (arrlenu(chosen) < count && arrlenu(candidates) > 0) {
        size_t farthest = 0;
        float max_distance = 0;
        for (size_t i = 0; i < arrlenu(candidates); i++) {
            const float distance = distance_to_nearest(candidates[i].at, chosen);
            if (distance > max_distance) max_distance = distance, farthest = i;
        }
        arrput(chosen, candidates[farthest]);
        arrdelswap(candidates, farthest);
    }
    arrfree(candidates);
    return chosen;
}

/* What the picture will show. */

enum { SIDE = 1024 };   /* samples along each side of the depth buffer */
#define KNEE_HEIGHT 0.4 /* metres above the feet: the point that must be visible */
#define TOLERANCE 0.3   /* metres that it may lie behind a surface, as the depth buffer is coarse */

static camera camera_on(const box *bounds) {
    const box screen = {{0, 0, 0}, {SIDE, SIDE, 0}};
    camera eye = camera_facing(DEMO_AZIMUTH, picture_default_view().elevation);
    box shown = box_empty();
    for (int k = 0; k < 8; k++) {
        const vector corner = {k & 1 ? bounds->high.x : bounds->low.x,
                               k & 2 ? bounds->high.y : bounds->low.y,
                               k & 4 ? bounds->high.z : bounds->low.z};
        box_add(&shown, to_screen(&eye, corner));
    }
    camera_fit(&eye, &shown, &screen);
    return eye;
}

visibility_test demo_visibility(const qg_world *world, const level *scene, const box *bounds) {
    const camera eye = camera_on(bounds);
    visibility_test test = {.occluders = gbuffer_create(&eye, SIDE, SIDE),
                            .lift = KNEE_HEIGHT,
                            .depth_bias = TOLERANCE * eye.scale};
    visit_level(scene, bounds, gbuffer_add_triangle, &test.occluders);
    visit_mesh(world, bounds, gbuffer_add_triangle, &test.occluders);
    return test;
}

/* Trying and scoring trips. */

enum { STARTS = 48, GOALS = 60, MAX_SCORED_LINKS = 6, MAX_SCORED_LEAPS = 4 };
#define MIN_START_AREA 8.0f   /* square metres of polygon: a square, and not an alley */
#define MIN_GOAL_AREA 4.0f    /* square metres of island: a roof, and not the top of a post */
#define ROOF_HEIGHT 2.0f      /* metres above the street */
#define MAX_START_HEIGHT 1.0f /* the same; higher parts of it, such as a rampart, are no starts */
#define FRAME_REACH 100.0     /* metres each way; in a wider picture a jump is too small to see */
#define FRAME_MARGIN 5.0      /* metres round the mesh */

/* What a path's score is made of. Any link is worth more than all the rest together. */
#define SCORE_ANY_PATH 4.0
#define SCORE_ANY_LINK 100.0
#define SCORE_EACH_KIND_SHOWN 2.0
#define SCORE_ALL_SHOWN 4.0
#define SCORE_WHOLE_HEIGHT 3.0
#define SCORE_WHOLE_WIDTH 4.0
#define SCORE_MANY_LINKS 1.0
#define SCORE_PITCHED_ROOF 2.0
#define SCORE_EACH_ROOF_LEAP 1.5

typedef struct picker {
    qg_query *query;
    qg_filter filter;
    candidate *candidates;
    uint32_t street;    /* the largest island */
    float street_level; /* its mean height */
    visibility_test view;
    box frame;
    double width, height; /* of the candidates in the frame, in metres */
    trip best;
} picker;

typedef bool candidate_test(const picker *p, const candidate *s);

static bool is_street(const picker *p, const candidate *s) {
    return s->island == p->street;
}

static bool is_off_street(const picker *p, const candidate *s) {
    return !is_street(p, s);
}

static bool is_open_street(const picker *p, const candidate *s) {
    return is_street(p, s) && s->area >= MIN_START_AREA &&
           s->at.y <= p->street_level + MAX_START_HEIGHT && is_visible(&p->view, vector_of(s->at));
}

static bool is_roof(const picker *p, const candidate *s) {
    return !is_street(p, s) && s->island_area >= MIN_GOAL_AREA &&
           is_visible(&p->view, vector_of(s->at));
}

/* Candidates in the frame that pass a test, far apart, starting with the highest. */
static candidate *choose(const picker *p, candidate_test *passes, size_t count) {
    candidate *passed = NULL;
    for (size_t i = 0; i < arrlenu(p->candidates); i++) {
        const candidate s = p->candidates[i];
        if (!box_contains(&p->frame, vector_of(s.at)) || !passes(p, &s)) continue;
        arrput(passed, s);
        /* Keep the highest at the front, where the sampling starts. */
        if (s.at.y <= passed[0].at.y) continue;
        arrlast(passed) = passed[0];
        passed[0] = s;
    }
    return farthest_point_sample(passed, count);
}

/* Scores the path's own legs, and counts its links. */
static double score_legs(const picker *p, const qg_path *path, int *links) {
    double score = 0, roof_leaps = 0, kind_shown[QG_MOVE_COUNT] = {0};
    for (size_t leg = 0; leg + 1 < path->point_count; leg++) {
        const double shown = visible_share_of_leg(&p->view, p->query, path, leg);
        const double length =
            length_of(minus(vector_of(path->points[leg + 1]), vector_of(path->points[leg])));
        score += SCORE_ALL_SHOWN * shown * length / fmax(path->length, 1);
        kind_shown[path->moves[leg]] = fmax(kind_shown[path->moves[leg]], shown);
        const float lower_end = fminf(path->points[leg].y, path->points[leg + 1].y);
        if (path->moves[leg] == QG_MOVE_LEAP && lower_end > p->street_level + ROOF_HEIGHT)
            roof_leaps += shown;
        *links += path->moves[leg] != QG_MOVE_WALK;
    }
    for (qg_move kind = QG_MOVE_JUMP_UP; kind < QG_MOVE_COUNT; kind++)
        score += SCORE_EACH_KIND_SHOWN * kind_shown[kind];
    score += SCORE_EACH_ROOF_LEAP * fmin(roof_leaps, MAX_SCORED_LEAPS);
    if (*links > 0) score += SCORE_ANY_LINK;
    return score + SCORE_MANY_LINKS * fmin(*links, MAX_SCORED_LINKS) / MAX_SCORED_LINKS;
}

static void try_trip(picker *p, candidate start, candidate goal) {
    qg_path path = QG_PATH_INIT;
    if (qg_find_path(p->query, start.at, goal.at, &p->filter, &path, NULL) != QG_OK ||
        path.status != QG_PATH_COMPLETE)
        return;
    trip tried = {.start = start.at, .goal = goal.at, .frame = p->frame};
    const vector way = minus(vector_of(goal.at), vector_of(start.at));
    tried.score = SCORE_ANY_PATH + score_legs(p, &path, &tried.links) +
                  SCORE_WHOLE_HEIGHT * way.y / p->height +
                  SCORE_WHOLE_WIDTH * hypot(way.x, way.z) / p->width +
                  SCORE_PITCHED_ROOF * goal.pitched;
    if (tried.score > p->best.score) p->best = tried;
}

static void try_trips(picker *p, candidate_test *is_start, candidate_test *is_goal) {
    candidate *starts = choose(p, is_start, STARTS), *goals = choose(p, is_goal, GOALS);
    for (size_t s = 0; s < arrlenu(starts); s++)
        for (size_t g = 0; g < arrlenu(goals); g++) try_trip(p, starts[s], goals[g]);
    arrfree(starts);
    arrfree(goals);
}

/* The candidate of the largest island that is nearest to the middle of `whole`. */
static candidate middle_of_street(candidate *candidates, const box *whole) {
    const vector middle = lerp(whole->low, whole->high, 0.5);
    candidate best = {0};
    double nearest = HUGE_VAL;
    for (size_t i = 0; i < arrlenu(candidates); i++) {
        const double distance = length_of(minus(vector_of(candidates[i].at), middle));
        if (!box_contains(whole, vector_of(candidates[i].at))) continue;
        if (candidates[i].island_area < best.island_area) continue;
        if (candidates[i].island_area == best.island_area && distance >= nearest) continue;
        best = candidates[i];
        nearest = distance;
    }
    return best;
}

static float mean_street_height(const picker *p) {
    float sum = 0, area = 0;
    for (size_t i = 0; i < arrlenu(p->candidates); i++) {
        if (!is_street(p, &p->candidates[i])) continue;
        sum += p->candidates[i].at.y * p->candidates[i].area;
        area += p->candidates[i].area;
    }
    return sum / area;
}

/* `whole` is what a picture of the mesh would show. */
static void choose_frame(picker *p, box whole) {
    const candidate middle = middle_of_street(p->candidates, &whole);
    const box point = {vector_of(middle.at), vector_of(middle.at)};
    p->street = middle.island;
    p->frame =
        box_intersection(box_expanded(whole, (vector){FRAME_MARGIN, FRAME_MARGIN, FRAME_MARGIN}),
                         box_expanded(point, (vector){FRAME_REACH, FRAME_REACH, FRAME_REACH}));
    box floor = point;
    for (size_t i = 0; i < arrlenu(p->candidates); i++)
        if (box_contains(&p->frame, vector_of(p->candidates[i].at)))
            box_add(&floor, vector_of(p->candidates[i].at));
    const vector size = minus(floor.high, floor.low);
    p->width = fmax(hypot(size.x, size.z), 1);
    p->height = fmax(size.y, 1);
}

/* Tries the most showy kinds of trip first, and falls back to plainer ones until one uses a
 * link. */
static trip best_trip(const picture_subject *subject, qg_query *query) {
    picker p = {.query = query, .candidates = list_candidates(subject->world)};
    if (!p.candidates) return p.best;
    qg_filter_init(&p.filter, sizeof p.filter);
    qg_filter_set_shortest(&p.filter);
    const picture_view usual = picture_default_view();
    choose_frame(&p, frame_bounds(subject, &usual));
    p.street_level = mean_street_height(&p);
    p.view = demo_visibility(subject->world, subject->scene, &p.frame);
    try_trips(&p, is_open_street, is_roof);
    try_trips(&p, is_roof, is_roof);
    if (p.best.links == 0) try_trips(&p, is_street, is_roof);
    if (p.best.links == 0) try_trips(&p, is_street, is_off_street);
    if (p.best.links == 0) try_trips(&p, is_street, is_street);
    gbuffer_free(&p.view.occluders);
    arrfree(p.candidates);
    return p.best;
}

qg_status pick_trip(const qg_mesh *mesh, const level *scene, trip *picked, qg_error *err) {
    qg_world *world = NULL;
    qg_query *query = NULL;
    qg_settings settings = QG_SETTINGS_INIT;
    qg_status status = qg_mesh_get_settings(mesh, &settings, err);
    if (status == QG_OK) status = qg_world_create(mesh, &world, err);
    if (status == QG_OK) status = qg_query_create(world, &query, err);
    const picture_subject subject = {
        .layers = QG_DRAW_POLYGONS, .world = world, .settings = &settings, .scene = scene};
    if (status == QG_OK) *picked = best_trip(&subject, query);
    qg_query_destroy(query);
    qg_world_destroy(world);
    return status;
}
