/* address.h: a tile's address is its position packed into one number. Files, meshes and bakes all
 * keep tiles in order of address. The world is cut into strips along z, and each strip is numbered
 * row by row, so a bake that writes tiles as it goes keeps only a few short rows in memory, however
 * wide the world is. The origin is in the middle of a strip. This shows strips of four tiles:
 *
 *       x = -64        64
 *      ... | 0  1  2  3 | 12 13 14 15 | ...
 *          | 4  5  6  7 | 16 17 ...
 *          | 8  9 10 11 |                                                                      */
#ifndef QG_MESH_ADDRESS_H
#define QG_MESH_ADDRESS_H

#include "base/geometry.h"

enum {
    QG_STRIP_BITS = 7,
    QG_STRIP_TILES = 1 << QG_STRIP_BITS,
    QG_FARTHEST_TILE = 32700, /* from the origin; the next one out still has an address */
    QG_MAX_TILES = 1 << 20,
    QG_ADDRESS_Z = 1 << 15, /* added to make z, and x, positive */
    QG_ADDRESS_X = QG_ADDRESS_Z + QG_STRIP_TILES / 2
};

/* Returns the address of the tile at (x, z). Addresses sort by strip, then by z, then by x. A
 * position beyond the farthest tile is clamped to an address that no tile has. */
static inline uint32_t qg_address_of(int32_t x, int32_t z) {
    const int32_t limit = QG_FARTHEST_TILE + 1;
    const uint32_t column = (uint32_t)(qg_min(qg_max(x, -limit), limit) + QG_ADDRESS_X);
    const uint32_t row = (uint32_t)(qg_min(qg_max(z, -limit), limit) + QG_ADDRESS_Z);
    return (column / QG_STRIP_TILES << 16 | row) * QG_STRIP_TILES + column % QG_STRIP_TILES;
}

/* These recover a tile's position from its address. */
static inline int32_t qg_address_x(uint64_t address) {
    return (int32_t)((address / QG_STRIP_TILES >> 16) * QG_STRIP_TILES + address % QG_STRIP_TILES) -
           QG_ADDRESS_X;
}

static inline int32_t qg_address_z(uint64_t address) {
    return (int32_t)(address / QG_STRIP_TILES & 0xffff) - QG_ADDRESS_Z;
}

#endif
