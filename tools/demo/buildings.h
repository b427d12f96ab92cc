/* buildings.h: what the town is made of. Each stands on its origin, is as wide as it says along x,
 * and faces +z. Their sizes suit the default body: an eave is within a jump of the ground or of the
 * roof below it, and a roof is shallow enough to walk on. */
#ifndef DEMO_BUILDINGS_H
#define DEMO_BUILDINGS_H

#include "solids.h"

/* The sizes of these three are those of their eaves. A house has a room, and a door in front. */
void house(local_frame at, double width, double depth);
void pavilion(local_frame at, double width);
void tiered_hall(local_frame at, double width, double depth, int tiers);

void pagoda(local_frame at);

/* Three houses and a low wall round a yard, 20 m by 17 m. */
void courtyard(local_frame at);

/* A yard, 13 m by 11 m, inside a wall that has no gate and is too tall to jump. */
void walled_courtyard(local_frame at);

/* A tall wall, 16 m long, with a platform in front of each end and a gap between them. */
void gallery(local_frame at);

/* A flight whose top step ends at its origin, `height` above it; it runs down toward +z. */
void stairs(local_frame at, double width, double height);

/* A raised floor with a flight of steps in front. */
void terrace(local_frame at, double width, double height, double depth);

#define WALL_HEIGHT 5.0
#define WALL_THICKNESS 3.2

/* A stretch of city wall from its origin to `length` along x, with battlements on its +z side. */
void city_wall(local_frame at, double length);
void gatehouse(local_frame at); /* 14 m wide */
void watchtower(local_frame at);

/* Two halves of a bridge, `length` along x in all, with `gap` between them. */
void broken_bridge(local_frame at, double length, double gap);

void archway(local_frame at);
void crates(local_frame at); /* two large, and one of 1 m */
void pine(local_frame at, double height);

#endif
