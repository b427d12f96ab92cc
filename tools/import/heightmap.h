/* Ground as a grid of heights, from a grey PNG or a raw file. The first row is at the least z, and
 * each row runs along x: the picture is the map as seen from above. */
#ifndef QINGGONG_IMPORT_HEIGHTMAP_H
#define QINGGONG_IMPORT_HEIGHTMAP_H

#include "level.h"

typedef enum byte_order { BYTES_UNSTATED, BYTES_LITTLE, BYTES_BIG } byte_order;

/** What such files do not say about themselves. Lengths are metres. */
typedef struct heightmap_layout {
    float spacing;   /* between samples */
    float spacing_z; /* between rows; 0 if it is the same */
    bool flips_rows; /* the first row is at the greatest z */
    qg_fold fold;
    float origin[2];  /* x and z of the first sample */
    float range[2];   /* the heights of the least and greatest values; of 0 and 1 for floats */
    bool has_range;   /* only floats that are clearly metres can do without */
    uint32_t size[2]; /* a raw file's columns and rows; 0 if it is square */
    byte_order order; /* a raw file's; little-endian unless stated */
} heightmap_layout;

/** These append a heightmap to `scene`, or fill `error`. A raw sample has 1 or 2 bytes, or 4 if it
 * is a float; 0 leaves it to the file's size whether it has 1 or 2. */
bool heightmap_read_png(const char *path, const heightmap_layout *layout, level *scene,
                        import_error *error);
bool heightmap_read_raw(const char *path, size_t sample_bytes, const heightmap_layout *layout,
                        level *scene, import_error *error);

/** Replaces the heightmaps with triangles, for drawing. One of more than `max_squares` along a
 *  side is downsampled to that. Returns NULL, or why it failed. */
const char *level_triangulate_heightmaps(level *scene, uint32_t max_squares);

#endif
