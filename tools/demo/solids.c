/* solids.c: each kind of solid fills in the rings of a loft, and write_loft() joins neighbouring
 * rings with triangles and caps the two ends. */
#include "solids.h"

#include <assert.h>
#include <math.h>

#define PI 3.14159265358979323846
#define CURL_START 0.6 /* of the way from the middle of a side to its corner */
enum { MAX_RING = 12, MAX_RINGS = 8 };

typedef struct point {
    double x, y, z;
} point;

typedef struct loft {
    size_t ring_count, ring_size;
    point rings[MAX_RINGS][MAX_RING];
} loft;

local_frame moved(local_frame at, double x, double y, double z) {
    const double c = cos(at.degrees * PI / 180), s = sin(at.degrees * PI / 180);
    return (local_frame){at.file, at.x + c * x + s * z, at.y + y, at.z + c * z - s * x, at.degrees};
}

local_frame turned(local_frame at, double degrees) {
    at.degrees += degrees;
    return at;
}

void name_object(local_frame at, const char *name) {
    (void)fprintf(at.file->stream, "o %s\n", name);
}

/* Returns the vertex's number, which OBJ counts from 1. */
static size_t write_vertex(local_frame at, point p) {
    const local_frame world = moved(at, p.x, p.y, p.z);
    (void)fprintf(at.file->stream, "v %.3f %.3f %.3f\n", world.x, world.y, world.z);
    return ++at.file->vertex_count;
}

static void write_triangle(local_frame at, size_t a, size_t b, size_t c) {
    (void)fprintf(at.file->stream, "f %zu %zu %zu\n", a, b, c);
}

static point centroid(const point *ring, size_t size) {
    point sum = {0, 0, 0};
    for (size_t k = 0; k < size; k++)
        sum = (point){sum.x + ring[k].x, sum.y + ring[k].y, sum.z + ring[k].z};
    return (point){sum.x / (double)size, sum.y / (double)size, sum.z / (double)size};
}

static loft empty_loft(size_t ring_count, size_t ring_size) {
    assert(ring_count >= 2 && ring_count <= MAX_RINGS && ring_size >= 3 && ring_size <= MAX_RING);
    return (loft){.ring_count = ring_count, .ring_size = ring_size};
}

/* A cap is a fan from its ring's middle. */
static void write_loft(local_frame at, const loft *shape) {
    const size_t size = shape->ring_size, last = shape->ring_count - 1;
    const size_t bottom = write_vertex(at, centroid(shape->rings[0], size));
    const size_t top = write_vertex(at, centroid(shape->rings[last], size)), first = top + 1;
    for (size_t r = 0; r <= last; r++)
        for (size_t k = 0; k < size; k++) write_vertex(at, shape->rings[r][k]);
    for (size_t k = 0; k < size; k++) {
        size_t a = first + k, b = first + (k + 1) % size;
        write_triangle(at, bottom, b, a);
        for (size_t r = 0; r < last; r++, a += size, b += size) {
            write_triangle(at, a, b, b + size);
            write_triangle(at, a, b + size, a + size);
        }
        write_triangle(at, top, a, b);
    }
}

void prism(local_frame at, const corner *outline, size_t count, double bottom, double top) {
    loft shape = empty_loft(2, count);
    for (size_t k = 0; k < count; k++) {
        shape.rings[0][k] = (point){outline[k].x, bottom, outline[k].z};
        shape.rings[1][k] = (point){outline[k].x, top, outline[k].z};
    }
    write_loft(at, &shape);
}

void box(local_frame at, double width, double height, double depth) {
    const double x = width / 2, z = depth / 2;
    const corner outline[] = {{-x, -z}, {-x, z}, {x, z}, {x, -z}};
    prism(at, outline, COUNT_OF(outline), 0, height);
}

/* From 0 to 1, with no pattern that the eye finds. The numbers are arbitrary. Most of it depends on
 * the corner `k` alone, so that a rock has upright ridges. */
static double noise(size_t ring, size_t k) {
    return (double)((k * k * 7 + k * 3) % 11) / 10 * 0.8 + (double)((k + ring * 2) % 3) / 2 * 0.2;
}

void revolve(local_frame at, const profile_point *profile, size_t count, size_t sides,
             double roughness) {
    loft shape = empty_loft(count, sides);
    for (size_t r = 0; r < count; r++)
        for (size_t k = 0; k < sides; k++) {
            const double angle = 2 * PI * ((double)k + 0.5) / (double)sides;
            const double radius = profile[r].radius * (1 - roughness * noise(r, k));
            shape.rings[r][k] = (point){radius * cos(angle), profile[r].y, -radius * sin(angle)};
        }
    write_loft(at, &shape);
}

void stack(local_frame at, const cross_section *sections, size_t count) {
    const double c = CURL_START;
    const corner square[MAX_RING] = {{-1, -1}, {-1, -c}, {-1, c}, {-1, 1}, {-c, 1}, {c, 1},
                                     {1, 1},   {1, c},   {1, -c}, {1, -1}, {c, -1}, {-c, -1}};
    loft shape = empty_loft(count, MAX_RING);
    for (size_t r = 0; r < count; r++)
        for (size_t k = 0; k < MAX_RING; k++) {
            /* Every third point is a corner, and only those curl up. */
            const cross_section l = sections[r];
            shape.rings[r][k] = (point){square[k].x * l.width / 2, l.y + (k % 3 ? 0 : l.lift),
                                        square[k].z * l.depth / 2};
        }
    write_loft(at, &shape);
}
