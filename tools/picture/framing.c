/* framing.c chooses the part of the world that a picture shows. The bounding box of the mesh will
 * not do, because one stray piece far away would shrink the level to a dot. So the frame starts at
 * the median of the floor, and repeatedly takes in all floor that lies within the frame's own size
 * of it, until a wider gap stops it:
 *
 *     floor along an axis    =              ##=#####=##     =                        ==
 *     the frame                             [---------------] */
#include "framing.h"

#include "import/arrays.h"
#include "triangles.h"

#include <float.h>

#define MIN_GAP 20       /* body heights; no narrower gap stops the frame */
#define TRIP_MARGIN 8    /* body heights shown round a trip, at least */
#define WHOLE_SHARE 0.25 /* a trip that takes up more of the level shows all of it */

/* A triangle's corner on one axis, with the triangle's area. */
typedef struct weighted_sample {
    float coordinate, weight;
} weighted_sample;

typedef struct floor_samples {
    weighted_sample *along[3]; /* growing arrays, for x, y and z */
    double weight;             /* the sum in any one of them */
} floor_samples;

static const box everywhere = {{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}};

static void add_samples(const triangle *face, void *user) {
    floor_samples *floor = user;
    const vector *corner = face->corners;
    const float weight =
        (float)length_of(cross(minus(corner[1], corner[0]), minus(corner[2], corner[0])));
    for (size_t i = 0; i < 3; i++) {
        const double coordinate[3] = {corner[i].x, corner[i].y, corner[i].z};
        for (size_t axis = 0; axis < 3; axis++)
            arrput(floor->along[axis], ((weighted_sample){(float)coordinate[axis], weight}));
        floor->weight += weight;
    }
}

static int compare_coordinates(const void *a, const void *b) {
    const weighted_sample *first = a, *second = b;
    return (first->coordinate > second->coordinate) - (first->coordinate < second->coordinate);
}

/* On each axis, the coordinate that has half of the weight on either side. The samples must be
 * sorted. */
static vector weighted_median(const floor_samples *floor) {
    double coordinate[3] = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        weighted_sample *samples = floor->along[axis];
        double weight = 0;
        for (size_t i = 0; i < arrlenu(samples) && weight <= floor->weight / 2; i++) {
            weight += samples[i].weight;
            coordinate[axis] = samples[i].coordinate;
        }
    }
    return (vector){coordinate[0], coordinate[1], coordinate[2]};
}

/* Marked floor may be floor that the mesh no longer has, and must be in the frame too. */
static void visit_marks(const picture_subject *subject, const box *bounds, triangle_visitor *visit,
                        void *user) {
    for (size_t m = 0; m < subject->mark_count; m++) {
        const picture_mark *mark = &subject->marks[m];
        for (size_t i = 0; mark->shape == MARK_FLOOR && i < arrlenu(mark->points); i += 3)
            visit_clipped(&mark->points[i], (material){0}, bounds, visit, user);
    }
}

static void visit_floor(const picture_subject *subject, const box *bounds, triangle_visitor *visit,
                        void *user) {
    visit_marks(subject, bounds, visit, user);
    if (subject->world)
        visit_mesh(subject->world, bounds, visit, user);
    else
        visit_level(subject->scene, bounds, visit, user);
}

vector floor_median(const picture_subject *subject) {
    floor_samples floor = {0};
    visit_floor(subject, &everywhere, add_samples, &floor);
    for (size_t axis = 0; axis < 3; axis++)
        if (floor.along[axis])
            qsort(floor.along[axis], arrlenu(floor.along[axis]), sizeof(weighted_sample),
                  compare_coordinates);
    const vector middle = weighted_median(&floor);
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

static box floor_bounds_near(const picture_subject *subject, box around, double reach) {
    const box near = box_expanded(around, (vector){reach, reach, reach});
    box found = box_empty();
    visit_floor(subject, &near, add_triangle, &found);
    return found;
}

static box floor_bounds_without_outliers(const picture_subject *subject) {
    const double gap = MIN_GAP * subject->settings->height;
    const vector middle = floor_median(subject);
    box frame = box_empty();
    /* The median need not lie on any floor, so search ever farther until some is found. */
    for (int doublings = 0; box_is_empty(&frame) && doublings < FLT_MAX_EXP; doublings++)
        frame = floor_bounds_near(subject, (box){middle, middle}, ldexp(gap, doublings));
    /* Grow the frame until a round adds nothing. */
    while (!box_is_empty(&frame)) {
        const box grown = floor_bounds_near(subject, frame, fmax(longest_side(&frame), gap));
        if (box_contains(&frame, grown.low) && box_contains(&frame, grown.high)) break;
        frame = grown;
    }
    return frame;
}

/* The margin takes in the walls round the mesh, and the towers over it. */
static box frame_of_mesh(const picture_subject *subject) {
    box bounds = floor_bounds_without_outliers(subject);
    add_path(&bounds, subject->path);
    if (box_is_empty(&bounds)) return bounds;
    const double size = longest_side(&bounds), body = 2 * subject->settings->height;
    return box_expanded(bounds, (vector){size / 8 + body, size / 2 + body, size / 8 + body});
}

/* Frames the path with a margin, or the whole mesh if that is not much larger. */
static box frame_of_path(const picture_subject *subject) {
    box bounds = box_empty();
    add_path(&bounds, subject->path);
    if (box_is_empty(&bounds)) return frame_of_mesh(subject);
    box_add(&bounds, vector_of(subject->goal));
    const double margin = fmax(longest_side(&bounds) / 4, TRIP_MARGIN * subject->settings->height);
    const box near = box_expanded(bounds, (vector){margin, 2 * margin, margin});
    const box whole = frame_of_mesh(subject), part = box_intersection(near, whole);
    return plan_area(&part) > WHOLE_SHARE * plan_area(&whole) ? whole : part;
}

box frame_bounds(const picture_subject *subject, const picture_view *view) {
    box bounds = {vector_of(view->low), vector_of(view->high)};
    if (view->frame == PICTURE_FRAME_MESH) bounds = frame_of_mesh(subject);
    if (view->frame == PICTURE_FRAME_PATH) bounds = frame_of_path(subject);
    bounds.high.y = fmin(bounds.high.y, view->cut);
    return box_intersection(bounds, everywhere);
}

typedef struct screen_bounds {
    const camera *eye;
    box shown;
} screen_bounds;

static void add_on_screen(const triangle *face, void *user) {
    screen_bounds *projected = user;
    for (size_t i = 0; i < 3; i++)
        box_add(&projected->shown, to_screen(projected->eye, face->corners[i]));
}

/* A jump may rise above all of the geometry, and must not be cut off at the picture's edge. */
static void add_link_apexes(screen_bounds *projected, const qg_world *world, const box *bounds) {
    for (qg_link_id id = 0; (id = qg_next_link(world, id));) {
        qg_crossing crossing = QG_CROSSING_INIT;
        if (qg_link_crossing(world, id, 0.5f, &crossing) &&
            box_contains(bounds, vector_of(crossing.apex)))
            box_add(&projected->shown, to_screen(projected->eye, vector_of(crossing.apex)));
    }
}

bool frame_camera(camera *eye, const picture_subject *subject, const box *bounds,
                  const box *target) {
    if (box_is_empty(bounds)) return false;
    screen_bounds projected = {eye, box_empty()};
    visit_level(subject->scene, bounds, add_on_screen, &projected);
    visit_mesh(subject->world, bounds, add_on_screen, &projected);
    visit_marks(subject, bounds, add_on_screen, &projected);
    if (subject->layers & QG_DRAW_LINKS) add_link_apexes(&projected, subject->world, bounds);
    if (box_is_empty(&projected.shown)) return false;
    camera_fit(eye, &projected.shown, target);
    return true;
}
