/* town.c: writes the demo level, a martial-arts town about 100 m across, and its teleport.
 * North is -z.
 *
 *     +--------------------.    \        .-----.
 *     |#       hall         \    \      ( pagoda)    on a cliff, beyond a gorge
 *     |#  yard       houses  \ == \      '-----'     == the broken bridge
 *     |#                stage \    '------------
 *     |#  yard       pit  yard |
 *     |###### gate ########### |      ( island )     reached only by teleport
 *     |gallery  courtyard .----'
 *     +-------------------'                                                                   */
#include "buildings.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#define BEDROCK (-5.0)
#define PIT_DEPTH 3.8
#define CLIFF_HEIGHT 8.0

static const corner town_portal = {29, 28.5}, island_portal = {45.5, 26.5};

/* Four pieces of ground surround the pit. The gorge runs at 45 degrees, and is too wide to leap. */
static void build_ground(local_frame at) {
    const corner west[] = {{-46, -36}, {-46, 33}, {0, 33}, {0, -34}, {-2, -36}};
    const corner north[] = {{0, -34}, {0, 4}, {8, 4}, {8, -26}};
    const corner south[] = {{0, 12}, {0, 33}, {8, 33}, {8, 12}};
    const corner east[] = {{8, -26}, {8, 33}, {30, 33}, {34, 29}, {34, 0}};
    const corner far_side[] = {{8, -40}, {44, -4}, {51, -10}, {54, -36}, {44, -47}, {18, -46}};
    const corner outskirts[] = {{-46, 33}, {-46, 45}, {-16, 45}, {-4, 33}};
    name_object(at, "ground");
    prism(at, outskirts, COUNT_OF(outskirts), BEDROCK, 0);
    prism(at, west, COUNT_OF(west), BEDROCK, 0);
    prism(at, north, COUNT_OF(north), BEDROCK, 0);
    prism(at, south, COUNT_OF(south), BEDROCK, 0);
    prism(at, east, COUNT_OF(east), BEDROCK, 0);
    prism(at, far_side, COUNT_OF(far_side), BEDROCK, 0);
    name_object(at, "pit");
    box(moved(at, 4, BEDROCK, 8), 8, -BEDROCK - PIT_DEPTH, 8);
    box(moved(at, 4, -PIT_DEPTH, 8), 2, PIT_DEPTH, 2);
}

static void build_defences(local_frame at) {
    const double south = 23, west = -42, gate = -14, inside = south - WALL_THICKNESS / 2 - 1;
    city_wall(moved(at, west + 3.2, 0, south), gate - 7 - west - 3.2);
    gatehouse(moved(at, gate, 0, south));
    city_wall(moved(at, gate + 7, 0, south), 34.4);
    city_wall(turned(moved(at, west, 0, -29), -90), south + 29 - 3.2);
    watchtower(moved(at, west, 0, south));
    watchtower(moved(at, west, 0, -32.2));
    watchtower(moved(at, 30.6, 0, south));
    box(moved(at, -5.5, 0, inside), 3, WALL_HEIGHT, 2);
    stairs(turned(moved(at, -4, 0, inside), 90), 2, WALL_HEIGHT);
}

static void build_streets(local_frame at) {
    courtyard(moved(at, -28, 0, 9.5));
    courtyard(moved(at, -28, 0, -11));
    courtyard(moved(at, 22, 0, 8.5));
    terrace(moved(at, -16, 0, -28.5), 24, 1, 13);
    tiered_hall(moved(at, -16, 1, -29), 19, 9.5, 2);
    for (int i = 0; i < 3; i++) house(turned(moved(at, -7, 0, 11 - 11.5 * i), 90), 8.5, 6.4);
    house(turned(moved(at, 4.5, 0, -19), -45), 10, 6.4);
    terrace(moved(at, 7, 0, -6.5), 7, 1.25, 7);
    crates(moved(at, -15.5, 0, -2));
    crates(turned(moved(at, 15, 0, -3.5), 90));
    crates(moved(at, -31, 0, 25.6));
    walled_courtyard(moved(at, -24, 0, 37.5));
    gallery(turned(moved(at, -45, 0, 35), 90));
    pine(moved(at, -34, 0, -25), 7);
    pine(moved(at, -33, 0, -31), 8.5);
}

static void build_cliff(local_frame at) {
    const profile_point crag[] = {{14, -1}, {13.6, CLIFF_HEIGHT / 2}, {13.2, CLIFF_HEIGHT}};
    const local_frame middle = moved(at, 38.5, 0, -32);
    broken_bridge(turned(moved(at, 23.5, 0, -17.5), 45), 14, 3);
    name_object(at, "cliff");
    revolve(middle, crag, COUNT_OF(crag), 11, 0.13);
    pagoda(moved(middle, 0, CLIFF_HEIGHT, 0));
    pine(moved(at, 19, 0, -39), 9);
    pine(moved(at, 22.5, 0, -42.5), 7);
    pine(moved(at, 47, 0, -13), 7.5);
}

static void build_island(local_frame at) {
    const profile_point rock[] = {{5, BEDROCK}, {7.6, -1.5}, {8, 0}};
    name_object(at, "island");
    revolve(moved(at, 49.5, 0, 23), rock, COUNT_OF(rock), 9, 0.12);
    pavilion(turned(moved(at, 51, 0, 21.5), 20), 6);
    archway(turned(moved(at, island_portal.x, 0, island_portal.z), 120));
    archway(turned(moved(at, town_portal.x, 0, town_portal.z + 0.8), 90));
}

static void write_level(FILE *stream) {
    obj_file file = {stream, 0};
    const local_frame origin = {.file = &file};
    (void)fputs("# The Qinggong demo town. Y is up, and lengths are metres.\n", stream);
    build_ground(origin);
    build_defences(origin);
    build_streets(origin);
    build_cliff(origin);
    build_island(origin);
}

static void write_links(FILE *stream) {
    (void)fprintf(stream, "teleport %g 0 %g %g 0 %g both\n", town_portal.x, town_portal.z,
                  island_portal.x, island_portal.z);
}

static bool write_file(const char *path, void (*write)(FILE *stream)) {
    FILE *stream = fopen(path, "w");
    if (stream) {
        write(stream);
        const bool written = !ferror(stream);
        if (fclose(stream) == 0 && written) return true;
    }
    (void)fprintf(stderr, "qinggong-town: %s: %s\n", path, strerror(errno));
    return false;
}

int main(int argc, char **argv) {
    if (argc != 3 || argv[1][0] == '-') {
        (void)fputs("Usage: qinggong-town TOWN.obj TOWN.links\n"
                    "Writes the demo level, and the links file that holds its teleport.\n",
                    stderr);
        return 2;
    }
    return write_file(argv[1], write_level) && write_file(argv[2], write_links) ? 0 : 1;
}
