/* buildings.c: the town's buildings are put together from the solids of solids.h. Each is modelled
 * in a local frame, so the town can place and turn it freely. */
#include "buildings.h"

#include <math.h>

#define EAVE_HEIGHT 2.5
#define EAVE_THICKNESS 0.2
#define DOOR_WIDTH 1.0
#define OVERHANG 0.9
#define TIER_HEIGHT 2.8
#define TIER_SETBACK 1.5 /* room to stand on one roof, outside the eave of the next */
#define STEP_RISE 0.25
#define STEP_TREAD 0.45

/* A hipped roof with its eave at its origin. It rises for `run` metres in from the eave, gently at
 * first and then more steeply, and its corners curl up. Returns its height. */
static double roof(local_frame at, double width, double depth, double run) {
    const double curl = 0.4, knee = run * 0.5 * 0.3, top = knee + run * 0.5 * 0.6;
    const cross_section sections[] = {
        {width - 2 * OVERHANG, depth - 2 * OVERHANG, -EAVE_THICKNESS, 0},
        {width, depth, -EAVE_THICKNESS, curl},
        {width, depth, 0, curl},
        {width - run, depth - run, knee, curl / 4},
        {width - 2 * run, depth - 2 * run, top, 0}};
    stack(at, sections, COUNT_OF(sections));
    return top;
}

/* A whole roof, with a ridge that is low enough to step over. */
static double ridged_roof(local_frame at, double width, double depth) {
    const double ridge = 0.3, run = (fmin(width, depth) - ridge) / 2;
    const double top = roof(at, width, depth, run);
    box(moved(at, 0, top - 0.1, 0), width - 2 * run, 0.25, depth - 2 * run);
    return top;
}

static void posts(local_frame at, double width, double height, double depth) {
    for (int x = -1; x <= 1; x += 2)
        for (int z = -1; z <= 1; z += 2)
            box(moved(at, x * width / 2, 0, z * depth / 2), 0.35, height, 0.35);
}

static void walls(local_frame at, double width, double height, double depth) {
    box(at, width - 2 * OVERHANG, height, depth - 2 * OVERHANG);
    posts(at, width - 2 * OVERHANG, height - 0.1, depth - 2 * OVERHANG);
}

/* Four thin walls round a room or a yard. The one in front has a doorway, unless `door` is 0. */
static void enclosure(local_frame at, double width, double height, double depth, double door) {
    const double thickness = 0.3, lintel = 2.1, front = (depth - thickness) / 2;
    for (int side = -1; side <= 1; side += 2) {
        box(moved(at, side * (width - thickness) / 2, 0, 0), thickness, height, depth);
        box(moved(at, side * (width + door) / 4, 0, front), (width - door) / 2, height, thickness);
    }
    box(moved(at, 0, 0, -front), width, height, thickness);
    if (door > 0) box(moved(at, 0, lintel, front), door, height - lintel, thickness);
}

void house(local_frame at, double width, double depth) {
    name_object(at, "house");
    enclosure(at, width - 2 * OVERHANG, EAVE_HEIGHT, depth - 2 * OVERHANG, DOOR_WIDTH);
    posts(at, width - 2 * OVERHANG, EAVE_HEIGHT - 0.1, depth - 2 * OVERHANG);
    ridged_roof(moved(at, 0, EAVE_HEIGHT, 0), width, depth);
}

void pavilion(local_frame at, double width) {
    name_object(at, "pavilion");
    posts(at, width - 2 * OVERHANG, EAVE_HEIGHT, width - 2 * OVERHANG);
    ridged_roof(moved(at, 0, EAVE_HEIGHT + 0.1, 0), width, width);
}

/* Returns a frame at the very top. */
static local_frame storeys(local_frame at, double width, double depth, int tiers) {
    for (int tier = 0; tier < tiers; tier++) {
        const double height = tier ? TIER_HEIGHT : EAVE_HEIGHT, in = 2 * TIER_SETBACK * tier;
        walls(at, width - in, height, depth - in);
        at = moved(at, 0, height, 0);
        if (tier + 1 < tiers)
            roof(at, width - in, depth - in, TIER_SETBACK + OVERHANG);
        else
            at = moved(at, 0, ridged_roof(at, width - in, depth - in), 0);
    }
    return at;
}

void tiered_hall(local_frame at, double width, double depth, int tiers) {
    name_object(at, "hall");
    storeys(at, width, depth, tiers);
}

void pagoda(local_frame at) {
    const profile_point spire[] = {{0.25, -0.2}, {0.12, 0.8}, {0.35, 1.3}, {0.1, 1.8}, {0.02, 3.5}};
    name_object(at, "pagoda");
    revolve(storeys(at, 14.5, 14.5, 4), spire, COUNT_OF(spire), 6, 0);
}

void courtyard(local_frame at) {
    house(moved(at, 0, 0, -5.7), 14, 5.6);
    for (int side = -1; side <= 1; side += 2) {
        house(turned(moved(at, side * 7.4, 0, 3.4), -side * 90), 8, 5.2);
        name_object(at, "yard_wall");
        box(moved(at, side * 5, 0, 8.3), 7, 1.5, 0.4);
        box(moved(at, side * 1.6, 0, 8.3), 0.6, 2.1, 0.6);
    }
}

void walled_courtyard(local_frame at) {
    name_object(at, "courtyard_wall");
    enclosure(at, 13, 3.6, 11, 0);
    pine(moved(at, -4, 0, -3), 5);
}

void gallery(local_frame at) {
    name_object(at, "gallery");
    box(moved(at, 0, 0, -0.15), 16, 9, 0.3);
    for (int side = -1; side <= 1; side += 2)
        box(moved(at, side * 5.75, 0, 1.5), 4.5, WALL_HEIGHT, 3);
}

void stairs(local_frame at, double width, double height) {
    const int steps = (int)ceil(height / STEP_RISE);
    name_object(at, "stairs");
    for (int i = 0; i < steps; i++)
        box(moved(at, 0, 0, (i + 0.5) * STEP_TREAD), width, height * (steps - i) / steps,
            STEP_TREAD);
}

void terrace(local_frame at, double width, double height, double depth) {
    name_object(at, "terrace");
    box(at, width, height, depth);
    stairs(moved(at, 0, 0, depth / 2), width / 3, height);
}

void city_wall(local_frame at, double length) {
    const int merlons = (int)(length / 1.6);
    const local_frame parapet = moved(at, 0, WALL_HEIGHT, WALL_THICKNESS / 2 - 0.2);
    name_object(at, "city_wall");
    box(moved(at, length / 2, 0, 0), length, WALL_HEIGHT, WALL_THICKNESS);
    box(moved(parapet, length / 2, 0, 0), length, 0.5, 0.4);
    for (int i = 0; i < merlons; i++)
        box(moved(parapet, length * (i + 0.5) / merlons, 0.5, 0), 1, 0.5, 0.4);
}

void gatehouse(local_frame at) {
    const double passage = 3.4, depth = 7;
    name_object(at, "gatehouse");
    for (int side = -1; side <= 1; side += 2) box(moved(at, side * 4.5, 0, 0), 5, passage, depth);
    box(moved(at, 0, passage, 0), 14, WALL_HEIGHT - passage, depth);
    at = moved(at, 0, WALL_HEIGHT, 0);
    posts(at, 9, EAVE_HEIGHT, 4.2);
    posts(at, 3.4, EAVE_HEIGHT, 4.2);
    ridged_roof(moved(at, 0, EAVE_HEIGHT + 0.1, 0), 10.8, 6);
}

void watchtower(local_frame at) {
    name_object(at, "watchtower");
    box(at, 6.4, WALL_HEIGHT, 6.4);
    pavilion(moved(at, 0, WALL_HEIGHT, 0), 6);
}

void broken_bridge(local_frame at, double length, double gap) {
    const double span = (length - gap) / 2, width = 3.6, deck = 0.25;
    name_object(at, "bridge");
    for (int half = 0; half < 2; half++) {
        const local_frame middle = moved(turned(at, 180 * half), (gap + span) / 2, deck, 0);
        box(moved(middle, 0, -0.6, 0), span, 0.6, width);
        box(moved(middle, -span / 6, -5, 0), 1, 4.5, width - 0.6);
        for (int side = -1; side <= 1; side += 2) {
            const local_frame rail = moved(middle, 0.4, 0, side * (width / 2 - 0.1));
            box(moved(rail, 0, 0.7, 0), span - 0.8, 0.15, 0.15);
            for (int i = -1; i <= 1; i++) box(moved(rail, i * (span - 1) / 2, 0, 0), 0.2, 1, 0.2);
        }
    }
}

void archway(local_frame at) {
    name_object(at, "archway");
    for (int side = -1; side <= 1; side += 2) box(moved(at, side * 1.5, 0, 0), 0.35, 3.4, 0.35);
    box(moved(at, 0, 2.6, 0), 3.8, 0.25, 0.25);
    box(moved(at, 0, 3.4, 0), 4.8, 0.3, 0.6);
}

void crates(local_frame at) {
    name_object(at, "crates");
    box(at, 2, 1.1, 2);
    box(moved(at, 2, 0, 0), 2, 2.2, 2);
    box(turned(moved(at, -2.2, 0, 0.3), 20), 1, 1, 1);
}

void pine(local_frame at, double height) {
    const double h = height, r = height / 4;
    const profile_point profile[] = {{0.2, 0},           {0.2, 2},           {r, 2},
                                     {r * 0.4, h * 0.6}, {r * 0.7, h * 0.6}, {0.02, h}};
    name_object(at, "pine");
    revolve(at, profile, COUNT_OF(profile), 7, 0);
}
