/* framing.c: a stray piece far away must not shrink the level to a dot, even if it has mesh on it.
 * So the frame starts at the middle of the floor, and takes in whatever lies within its own size of
 * it, again and again until a gap stops it:
 *
 *     floor along an axis    =              ##=#####=##     =                        ==
 *     the frame                             [---------------]                                   */
#include "framing.h"

#include "import/arrays.h"
#include "triangles.h"

#include <float.h>

#define SMALLEST_GAP 20  /* body heights; no narrower gap stops the frame */
#define TRIP_MARGIN 8    /* body heights shown round a trip, at least */
#define WHOLE_SHARE 0.25 /* a trip that takes up more of the level shows all of it */

/* A triangle's corner on one axis, with the triangle's area. */
typedef struct sample {
    float place, weight;
} sample;

typedef struct spread {
    sample *along[3]; /* growing arrays, for x, y and z */
    double weight;    /* the sum in any one of them */
} spread;

static const box everywhere = {{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}};

static void add_samples(const triangle *face, void *user) {
    spread *floor = user;
    const vector *corner = face->corners;
    const float weight =
        (float)length_of(cross(minus(corner[1], corner[0]), minus(corner[2], corner[0])));
    for (size_t i = 0; i < 3; i++) {
        const double place[3] = {corner[i].x, corner[i].y, corner[i].z};
        for (size_t axis = 0; axis < 3; axis++)
            arrput(floor->along[axis], ((sample){(float)place[axis], weight}));
        floor->weight += weight;
    }
}

static int by_place(const void *a, const void *b) {
    const sample *first = a, *second = b;
    return (first->place > second->place) - (first->place < second->place);
}

/* On each axis, the place that has half of the weight on either side. */
static vector median(const spread *floor) {
    double place[3] = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        sample *samples = floor->along[axis];
        double weight = 0;
        for (size_t i = 0; i < arrlenu(samples) && weight <= floor->weight / 2; i++) {
            weight += samples[i].weight;
            place[axis] = samples[i].place;
        }
    }
    return (vector){place[0], place[1], place[2]};
}

static void visit_floor(const picture_subject *subject, const box *bounds, triangle_visitor *visit,
                        void *user) {
    if (subject->world)
        visit_mesh(subject->world, bounds, visit, user);
    else
        visit_level(subject->scene, bounds, visit, user);
}

vector middle_of_floor(const picture_subject *subject) {
    spread floor = {0};
    visit_floor(subject, &everywhere, add_samples, &floor);
    for (size_t axis = 0; axis < 3; axis++)
        if (floor.along[axis])
            qsort(floor.along[axis], arrlenu(floor.along[axis]), sizeof(sample), by_place);
    const vector middle = median(&floor);
    for (size_t axis = 0; axis < 3; axis++) arrfree(floor.along[axis]);
    return middle;
}

static double longest_side(const box *bounds) {
    const vector size = minus(bounds->high, bounds->low);
    return fmax(fmax(size.x, size.y), size.z);
}

static double plan_area(const box *bounds) {
    return (bounds->high.x - bounds->low.x) * (bounds->high.z - bounds->low.z);
}

static void add_triangle(const triangle *face, void *bounds) {
    for (size_t i = 0; i < 3; i++) box_add(bounds, face->corners[i]);
}

static void add_path(box *bounds, const qg_path *path) {
    for (size_t i = 0; path && i < path->point_count; i++)
        box_add(bounds, vector_of(path->points[i]));
}

static box mesh_near(const picture_subject *subject, box around, double reach) {
    const box near = box_widened(around, (vector){reach, reach, reach});
    box found = box_empty();
    visit_floor(subject, &near, add_triangle, &found);
    return found;
}

static box mesh_without_strays(const picture_subject *subject) {
    const double gap = SMALLEST_GAP * subject->settings->height;
    const vector middle = middle_of_floor(subject);
    box frame = box_empty();
    for (int doublings = 0; box_is_empty(&frame) && doublings < FLT_MAX_EXP; doublings++)
        frame = mesh_near(subject, (box){middle, middle}, ldexp(gap, doublings));
    while (!box_is_empty(&frame)) {
        const box grown = mesh_near(subject, frame, fmax(longest_side(&frame), gap));
        if (box_holds(&frame, grown.low) && box_holds(&frame, grown.high)) break;
        frame = grown;
    }
    return frame;
}

/* The margin takes in the walls round the mesh, and the towers over it. */
static box around_mesh(const picture_subject *subject) {
    box bounds = mesh_without_strays(subject);
    add_path(&bounds, subject->path);
    if (box_is_empty(&bounds)) return bounds;
    const double size = longest_side(&bounds), body = 2 * subject->settings->height;
    return box_widened(bounds, (vector){size / 8 + body, size / 2 + body, size / 8 + body});
}

static box around_path(const picture_subject *subject) {
    box bounds = box_empty();
    add_path(&bounds, subject->path);
    if (box_is_empty(&bounds)) return around_mesh(subject);
    box_add(&bounds, vector_of(subject->goal));
    const double margin = fmax(longest_side(&bounds) / 4, TRIP_MARGIN * subject->settings->height);
    const box near = box_widened(bounds, (vector){margin, 2 * margin, margin});
    const box whole = around_mesh(subject), part = box_overlap(near, whole);
    return plan_area(&part) > WHOLE_SHARE * plan_area(&whole) ? whole : part;
}

box frame_bounds(const picture_subject *subject, const picture_view *view) {
    box bounds = {vector_of(view->low), vector_of(view->high)};
    if (view->frame == PICTURE_FRAME_MESH) bounds = around_mesh(subject);
    if (view->frame == PICTURE_FRAME_PATH) bounds = around_path(subject);
    bounds.high.y = fmin(bounds.high.y, view->cut);
    return box_overlap(bounds, everywhere);
}

typedef struct sighting {
    const camera *eye;
    box shown;
} sighting;

static void add_on_screen(const triangle *face, void *user) {
    sighting *seen = user;
    for (size_t i = 0; i < 3; i++) box_add(&seen->shown, to_screen(seen->eye, face->corners[i]));
}

static void add_link_tops(sighting *seen, const qg_world *world, const box *bounds) {
    for (qg_link_id id = 0; (id = qg_next_link(world, id));) {
        qg_crossing crossing = QG_CROSSING_INIT;
        if (qg_link_crossing(world, id, 0.5f, &crossing) &&
            box_holds(bounds, vector_of(crossing.apex)))
            box_add(&seen->shown, to_screen(seen->eye, vector_of(crossing.apex)));
    }
}

bool frame_camera(camera *eye, const picture_subject *subject, const box *bounds,
                  const box *target) {
    if (box_is_empty(bounds)) return false;
    sighting seen = {eye, box_empty()};
    visit_level(subject->scene, bounds, add_on_screen, &seen);
    visit_mesh(subject->world, bounds, add_on_screen, &seen);
    if (subject->layers & QG_DRAW_LINKS) add_link_tops(&seen, subject->world, bounds);
    if (box_is_empty(&seen.shown)) return false;
    camera_fit(eye, &seen.shown, target);
    return true;
}
