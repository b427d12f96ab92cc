/* drafts.h: tiles and meshes built by hand, so the runtime is tested with no baker behind it. All
 * use the default settings: a cell is 0.2 m wide, and a metre is 320 height units high. */
#ifndef QG_TEST_DRAFTS_H
#define QG_TEST_DRAFTS_H

#include "runtime/format/format.h"
#include "runtime/world/mesh.h"

enum { METRE = 320, DRAFT_POLYGONS = 80, DRAFT_CORNERS = 4 * DRAFT_POLYGONS, DRAFT_LINKS = 4 };
#define OPEN QG_OPEN_EDGE

/* A tile that is being put together for qg_tile_create(), and the arrays that it points to. */
typedef struct draft {
    qg_tile_draft tile;
    uint32_t first_corner[DRAFT_POLYGONS + 1], first_point[DRAFT_POLYGONS + 1];
    uint32_t first_triangle[DRAFT_POLYGONS + 1], across[DRAFT_CORNERS];
    qg_attributes attributes[DRAFT_POLYGONS];
    uint16_t corner_x[DRAFT_CORNERS], corner_z[DRAFT_CORNERS];
    int32_t corner_y[DRAFT_CORNERS];
    qg_fixed points[DRAFT_POLYGONS];
    qg_triangle triangles[DRAFT_CORNERS];
    qg_link links[DRAFT_LINKS];
} draft;

/* A level rectangle, in cells and height units, and what lies across each of its sides. */
typedef struct rectangle {
    uint8_t x0, z0, x1, z1;
    int32_t y;
    uint32_t west, south, east, north;
} rectangle;

/* These start an empty tile at (x, z), and add a rectangular polygon to it. */
void draft_start(draft *d, int32_t x, int32_t z);
void draft_add(draft *d, rectangle r);

/* Gives the last rectangle a surface of four triangles that meet at height `y` over its middle. */
void draft_add_mound(draft *d, int32_t y);

/* A link from x = `from_x` to x = `to_x`, between z0 and z1 (all in cells), at two heights. It
 * crosses at the greater one. */
qg_link link_along_x(qg_move kind, int from_x, int32_t from_y, int to_x, int32_t to_y, int z0,
                     int z1);

/* A mesh of the drafts, which are ordered by z and then x. It has its map, but no arcs until
 * finish_mesh(); masks and hand-placed links go in between. */
qg_mesh *start_mesh(const draft *drafts, uint32_t count, const qg_allocator *allocator);
void finish_mesh(qg_mesh *mesh);

/* A mesh with something in every section of the file. In plan view, with x in cells:
 *
 *     -64        0         40  50      80    100  110
 *      +---------+---------+   +-------+     +----+      the roof is 2 m up, with attributes;
 *      |         : yard    |   |       |     +----+      a jump leads to it from the yard and
 *      | street  :---------|   | roof  |     cellar,     the mound, a drop leads back, and a
 *      |         : mound   |   |       |     sealed      teleport leads to the street
 *      +---------+---------+   +-------+                                                      */
qg_mesh *sample_mesh(const qg_allocator *allocator);
enum { SAMPLE_ROOF_ID = 77, SAMPLE_TELEPORT_ID = 1234 };

typedef struct file_bytes {
    size_t size;
    uint8_t bytes[1024];
} file_bytes;

/* A qg_writer that appends to a file_bytes. */
bool append_bytes(void *file, const void *bytes, size_t size);

/* These return the file of a mesh, and that of the sample mesh. */
file_bytes saved(const qg_mesh *mesh);
file_bytes sample_file(void);

/* Loads from a block of just the file's size, so that a sanitizer sees any read past its end. */
qg_status load_bytes(const file_bytes *file, const qg_allocator *allocator, qg_mesh **out,
                     qg_error *err);

/* The offset of the format version, and functions that read and write a 32-bit field of a file. */
enum { VERSION_AT = 8 };
uint32_t u32_at(const file_bytes *file, size_t offset);
void set_u32_at(file_bytes *file, size_t offset, uint32_t value);

#endif
