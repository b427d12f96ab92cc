#include "picker.h"

#include "import/arrays.h"
#include "picture/framing.h"
#include "sight.h"
#include "survey.h"

enum { STARTS = 48, GOALS = 60, LINKS_WORTH_SEEING = 6, LEAPS_WORTH_SEEING = 4, LOOKS_PER_LEG = 8 };
#define LEAST_START_AREA 8.0f /* square metres of polygon: a square, and not an alley */
#define LEAST_GOAL_AREA 4.0f  /* square metres of island: a roof, and not the top of a post */
#define ALOFT 2.0f            /* metres above the street */
#define FRAME_REACH 100.0     /* metres each way; in a wider picture a jump is too small to see */
#define FRAME_MARGIN 5.0      /* metres round the mesh */

/* What a path's score is made of. Any link is worth more than all the rest together. */
#define FOR_ANY_PATH 4.0
#define FOR_ANY_LINK 100.0
#define FOR_EACH_KIND_SHOWN 2.0
#define FOR_ALL_SHOWN 4.0
#define FOR_THE_WHOLE_HEIGHT 3.0
#define FOR_THE_WHOLE_WIDTH 4.0
#define FOR_MANY_LINKS 1.0
#define FOR_A_PITCHED_ROOF 2.0
#define FOR_EACH_LEAP_ALOFT 1.5

typedef struct picker {
    qg_query *query;
    qg_filter filter;
    spot *spots;
    uint32_t street;
    float street_level; /* its mean height: a wall walk with stairs is street too, but no start */
    sight view;
    box frame;
    double width, height; /* of the spots in the frame, in metres */
    trip best;
} picker;

typedef bool spot_test(const picker *p, const spot *s);

static bool is_street(const picker *p, const spot *s) {
    return s->island == p->street;
}

static bool is_off_street(const picker *p, const spot *s) {
    return !is_street(p, s);
}

static bool is_open_street(const picker *p, const spot *s) {
    return is_street(p, s) && s->area >= LEAST_START_AREA && s->at.y <= p->street_level + 1 &&
           sight_shows(&p->view, s->at);
}

static bool is_roof(const picker *p, const spot *s) {
    return !is_street(p, s) && s->island_area >= LEAST_GOAL_AREA && sight_shows(&p->view, s->at);
}

/* Spots in the frame that pass a test, far apart, starting with the highest. */
static spot *choose(const picker *p, spot_test *passes, size_t count) {
    spot *passed = NULL;
    for (size_t i = 0; i < arrlenu(p->spots); i++) {
        const spot s = p->spots[i];
        if (!box_holds(&p->frame, vector_of(s.at)) || !passes(p, &s)) continue;
        arrput(passed, s);
        if (s.at.y <= passed[0].at.y) continue;
        arrlast(passed) = passed[0];
        passed[0] = s;
    }
    return spread_out(passed, count);
}

/* The fraction of a leg of the query's path that the picture would show. */
static double part_shown(const picker *p, const qg_path *path, size_t leg) {
    qg_crossing crossing = QG_CROSSING_INIT;
    const bool is_link = qg_path_crossing(p->query, leg, &crossing);
    int shown = 0;
    for (int i = 0; i < LOOKS_PER_LEG; i++) {
        const float t = ((float)i + 0.5f) / LOOKS_PER_LEG;
        const vector v = between(vector_of(path->points[leg]), vector_of(path->points[leg + 1]), t);
        shown += sight_shows(&p->view, is_link ? qg_crossing_position(&crossing, t) : point_of(v));
    }
    return (double)shown / LOOKS_PER_LEG;
}

/* Scores the path's own legs, and counts its links. */
static double score_legs(const picker *p, const qg_path *path, int *links) {
    double score = 0, leaps_aloft = 0, kind_shown[QG_MOVE_COUNT] = {0};
    for (size_t leg = 0; leg + 1 < path->point_count; leg++) {
        const double shown = part_shown(p, path, leg);
        const double length =
            length_of(minus(vector_of(path->points[leg + 1]), vector_of(path->points[leg])));
        score += FOR_ALL_SHOWN * shown * length / fmax(path->length, 1);
        kind_shown[path->moves[leg]] = fmax(kind_shown[path->moves[leg]], shown);
        const float lower_end = fminf(path->points[leg].y, path->points[leg + 1].y);
        if (path->moves[leg] == QG_MOVE_LEAP && lower_end > p->street_level + ALOFT)
            leaps_aloft += shown;
        *links += path->moves[leg] != QG_MOVE_WALK;
    }
    for (qg_move kind = QG_MOVE_JUMP_UP; kind < QG_MOVE_COUNT; kind++)
        score += FOR_EACH_KIND_SHOWN * kind_shown[kind];
    score += FOR_EACH_LEAP_ALOFT * fmin(leaps_aloft, LEAPS_WORTH_SEEING);
    if (*links > 0) score += FOR_ANY_LINK;
    return score + FOR_MANY_LINKS * fmin(*links, LINKS_WORTH_SEEING) / LINKS_WORTH_SEEING;
}

static void try_trip(picker *p, spot start, spot goal) {
    qg_path path = QG_PATH_INIT;
    if (qg_find_path(p->query, start.at, goal.at, &p->filter, &path, NULL) != QG_OK ||
        path.status != QG_PATH_COMPLETE)
        return;
    trip tried = {.start = start.at, .goal = goal.at, .frame = p->frame};
    const vector way = minus(vector_of(goal.at), vector_of(start.at));
    tried.score = FOR_ANY_PATH + score_legs(p, &path, &tried.links) +
                  FOR_THE_WHOLE_HEIGHT * way.y / p->height +
                  FOR_THE_WHOLE_WIDTH * hypot(way.x, way.z) / p->width +
                  FOR_A_PITCHED_ROOF * goal.pitched;
    if (tried.score > p->best.score) p->best = tried;
}

static void try_trips(picker *p, spot_test *is_start, spot_test *is_goal) {
    spot *starts = choose(p, is_start, STARTS), *goals = choose(p, is_goal, GOALS);
    for (size_t s = 0; s < arrlenu(starts); s++)
        for (size_t g = 0; g < arrlenu(goals); g++) try_trip(p, starts[s], goals[g]);
    arrfree(starts);
    arrfree(goals);
}

/* The spot of the largest island that is nearest to the middle of `whole`. */
static spot middle_of_street(spot *spots, const box *whole) {
    const vector middle = between(whole->low, whole->high, 0.5);
    spot best = {0};
    double nearest = HUGE_VAL;
    for (size_t i = 0; i < arrlenu(spots); i++) {
        const double distance = length_of(minus(vector_of(spots[i].at), middle));
        if (!box_holds(whole, vector_of(spots[i].at))) continue;
        if (spots[i].island_area < best.island_area) continue;
        if (spots[i].island_area == best.island_area && distance >= nearest) continue;
        best = spots[i];
        nearest = distance;
    }
    return best;
}

static float mean_street_height(const picker *p) {
    float sum = 0, area = 0;
    for (size_t i = 0; i < arrlenu(p->spots); i++) {
        if (!is_street(p, &p->spots[i])) continue;
        sum += p->spots[i].at.y * p->spots[i].area;
        area += p->spots[i].area;
    }
    return sum / area;
}

/* `whole` is what a picture of the mesh would show. */
static void choose_frame(picker *p, box whole) {
    const spot middle = middle_of_street(p->spots, &whole);
    const box point = {vector_of(middle.at), vector_of(middle.at)};
    p->street = middle.island;
    p->frame = box_overlap(box_widened(whole, (vector){FRAME_MARGIN, FRAME_MARGIN, FRAME_MARGIN}),
                           box_widened(point, (vector){FRAME_REACH, FRAME_REACH, FRAME_REACH}));
    box floor = point;
    for (size_t i = 0; i < arrlenu(p->spots); i++)
        if (box_holds(&p->frame, vector_of(p->spots[i].at)))
            box_add(&floor, vector_of(p->spots[i].at));
    const vector size = minus(floor.high, floor.low);
    p->width = fmax(hypot(size.x, size.z), 1);
    p->height = fmax(size.y, 1);
}

/* Each round asks less of the ends than the one before. */
static trip best_trip(const picture_subject *subject, qg_query *query) {
    picker p = {.query = query, .spots = survey(subject->world)};
    if (!p.spots) return p.best;
    qg_filter_init(&p.filter, sizeof p.filter);
    qg_filter_set_shortest(&p.filter);
    const picture_view usual = picture_default_view();
    choose_frame(&p, frame_bounds(subject, &usual));
    p.street_level = mean_street_height(&p);
    p.view = sight_make(subject->world, subject->scene, &p.frame);
    try_trips(&p, is_open_street, is_roof);
    try_trips(&p, is_roof, is_roof);
    if (p.best.links == 0) try_trips(&p, is_street, is_roof);
    if (p.best.links == 0) try_trips(&p, is_street, is_off_street);
    if (p.best.links == 0) try_trips(&p, is_street, is_street);
    sight_free(&p.view);
    arrfree(p.spots);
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
