/* heightmap.c: the samples go to the baker as they are, two or four bytes each, with no triangles.
 * Neither kind of file says how high white is, and a raw one does not even say how wide it is, so
 * where a wrong guess would bake without complaint, we ask. */
#include "heightmap.h"

#include "arrays.h"
#include "binary.h"
#include "import_limits.h"

#include <math.h>
#include <stb_image.h>
#include <string.h>

typedef struct grid {
    uint32_t columns, rows;
    float *floats; /* one of these two */
    uint16_t *integers;
    uint8_t *holes; /* by square, or NULL */
} grid;

static size_t count_of(const grid *samples) {
    return (size_t)samples->columns * samples->rows;
}

/* Gives the samples to the level if they are `good`, and frees them if not. */
static bool finish(bool good, const grid *samples, const heightmap_layout *layout, level *scene) {
    void *const blocks[] = {samples->floats, samples->integers, samples->holes};
    for (size_t i = 0; i < 3; i++) {
        if (good)
            arrput(scene->blocks, blocks[i]);
        else
            free(blocks[i]);
    }
    if (!good) return false;
    const double low = layout->has_range ? layout->range[0] : 0;
    const double high = layout->has_range ? layout->range[1] : 1;
    qg_heightmap map = QG_HEIGHTMAP_INIT;
    map.columns = samples->columns;
    map.rows = samples->rows;
    map.origin = (qg_vec3){layout->origin[0], (float)low, layout->origin[1]};
    map.spacing_x = map.spacing_z = layout->spacing;
    map.height_scale = (float)((high - low) / (samples->floats ? 1 : UINT16_MAX));
    map.heights = samples->floats;
    map.heights16 = samples->integers;
    map.holes = samples->holes;
    arrput(scene->heightmaps, map);
    scene->heightmap_count++;
    return true;
}

static bool check_range(const char *path, const heightmap_layout *layout, import_error *error) {
    return layout->has_range ||
           import_fail(error, path,
                       "a heightmap needs --heightmap-range LOW HIGH: the heights in "
                       "metres of its least and its greatest possible value");
}

static bool check_sides(const char *path, const grid *samples, import_error *error) {
    if (samples->columns >= 2 && samples->rows >= 2 &&
        (uint64_t)samples->columns * samples->rows <= MOST_SAMPLES)
        return true;
    return import_fail(error, path,
                       "%lu by %lu samples; need at least 2 each way, and at most as "
                       "many as 16385 by 16385",
                       (unsigned long)samples->columns, (unsigned long)samples->rows);
}

/* Raw files. */

static bool find_sides(const char *path, size_t bytes, size_t sample_bytes,
                       const heightmap_layout *layout, grid *samples, import_error *error) {
    const size_t count = bytes / sample_bytes;
    const uint32_t side = (uint32_t)sqrt((double)count);
    samples->columns = layout->size[0] ? layout->size[0] : side;
    samples->rows = layout->size[0] ? layout->size[1] : side;
    if (bytes % sample_bytes == 0 && (uint64_t)samples->columns * samples->rows == count)
        return check_sides(path, samples, error);
    if (layout->size[0])
        return import_fail(error, path, "%zu bytes are not %lu by %lu samples of %zu bits", bytes,
                           (unsigned long)samples->columns, (unsigned long)samples->rows,
                           8 * sample_bytes);
    return import_fail(error, path,
                       "%zu bytes are not a square of %zu-bit samples; give "
                       "--heightmap-size COLUMNS ROWS",
                       bytes, 8 * sample_bytes);
}

/* Ground is smooth, so its high bytes change far less than its low ones. A low byte that never
 * changes is 8-bit data, and says nothing. */
static bool looks_big_endian(const uint8_t *bytes, size_t count, size_t size) {
    uint64_t first = 0, last = 0;
    for (const uint8_t *at = bytes; at < bytes + (count - 1) * size; at += size) {
        first += (uint64_t)abs(at[size] - at[0]);
        last += (uint64_t)abs(at[2 * size - 1] - at[size - 1]);
    }
    return first > 0 && last > 16 * first;
}

static bool decode_raw(const char *path, uint8_t *bytes, byte_order order, grid *samples,
                       import_error *error) {
    const size_t size = samples->floats ? 4 : 2;
    if (order == BYTES_UNSTATED && looks_big_endian(bytes, count_of(samples), size))
        return import_fail(error, path,
                           "its samples look big-endian; give --heightmap-bytes big, or little");
    for (size_t i = 0; i < count_of(samples); i++) {
        const uint32_t bits = binary_number(bytes + i * size, size, order == BYTES_BIG);
        if (!samples->floats) {
            samples->integers[i] = (uint16_t)bits;
            continue;
        }
        memcpy(&samples->floats[i], &bits, size);
        if (isinf(samples->floats[i]))
            return import_fail(error, path, "sample %zu is infinite; a hole is NaN", i);
    }
    return true;
}

bool heightmap_read_raw(const char *path, bool of_floats, const heightmap_layout *layout,
                        level *scene, import_error *error) {
    const size_t sample_bytes = of_floats ? 4 : 2;
    size_t size = 0;
    void *bytes = binary_read(path, (uint64_t)MOST_SAMPLES * sample_bytes, &size, error);
    grid samples = {.floats = of_floats ? bytes : NULL, .integers = of_floats ? NULL : bytes};
    const bool good = bytes && find_sides(path, size, sample_bytes, layout, &samples, error) &&
                      (of_floats || check_range(path, layout, error)) &&
                      decode_raw(path, bytes, layout->order, &samples, error);
    return finish(good, &samples, layout, scene);
}

/* PNG files. */

/* The signature and the head of the first chunk, which goes on with the width, height and depth. */
#define PNG_OPENING "\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR"
enum { WIDTH_AT = 16, HEIGHT_AT = 20, DEPTH_AT = 24 };

/* stb_image passes over the checksums, and would turn a damaged file into other hills. A chunk is
 * its data's length, its type, its data, and the checksum of those last two. */
static bool is_whole_png(const uint8_t *bytes, size_t size) {
    for (size_t at = 8; at + 12 <= size;) {
        const size_t length = binary_number(bytes + at, 4, true);
        if (length > size - at - 12 || binary_crc32(bytes + at + 4, length + 4) !=
                                           binary_number(bytes + at + 8 + length, 4, true))
            return false;
        if (memcmp(bytes + at + 4, "IEND", 4) == 0) return true;
        at += length + 12;
    }
    return false;
}

/* A clear pixel makes holes of the squares around it. */
static void mark_holes(grid *samples, size_t sample) {
    const size_t columns = samples->columns - 1, rows = samples->rows - 1;
    const size_t x = sample % samples->columns, z = sample / samples->columns;
    if (!samples->holes) samples->holes = zeroed_or_exit(columns * rows);
    for (size_t k = z - (z > 0); k <= z && k < rows; k++)
        for (size_t i = x - (x > 0); i <= x && i < columns; i++)
            samples->holes[k * columns + i] = 1;
}

/* Leaves one value for each pixel, at the front of the samples. */
static bool keep_grey(const char *path, grid *samples, size_t channels, import_error *error) {
    for (size_t i = 0; i < count_of(samples); i++) {
        const uint16_t *pixel = &samples->integers[i * channels];
        if (channels >= 3 && (pixel[0] != pixel[1] || pixel[0] != pixel[2]))
            return import_fail(error, path, "the picture is in colour; a heightmap is grey");
        if (channels % 2 == 0 && pixel[channels - 1] == 0) mark_holes(samples, i);
        samples->integers[i] = pixel[0];
    }
    return true;
}

/* Deflate packs at most 1,032 bytes into one, so a small file cannot ask for much memory. */
static bool can_hold(size_t size, const grid *samples, unsigned bits_per_sample) {
    return (uint64_t)count_of(samples) * bits_per_sample / 8 <= (uint64_t)size * 1032;
}

static bool decode_png(const char *path, const uint8_t *bytes, size_t size, grid *samples,
                       import_error *error) {
    if (size <= DEPTH_AT || memcmp(bytes, PNG_OPENING, sizeof PNG_OPENING - 1) != 0)
        return import_fail(error, path, "not a PNG file");
    if (!is_whole_png(bytes, size))
        return import_fail(error, path, "the PNG is damaged or cut short");
    samples->columns = binary_number(bytes + WIDTH_AT, 4, true);
    samples->rows = binary_number(bytes + HEIGHT_AT, 4, true);
    if (!check_sides(path, samples, error)) return false;
    if (!can_hold(size, samples, bytes[DEPTH_AT]))
        return import_fail(error, path, "the PNG is too small for the pixels that it claims");
    int columns = 0, rows = 0, channels = 0;
    samples->integers = stbi_load_16_from_memory(bytes, (int)size, &columns, &rows, &channels, 0);
    if (!samples->integers || (uint32_t)columns != samples->columns ||
        (uint32_t)rows != samples->rows)
        return import_fail(error, path, "the PNG is malformed, or does not fit in memory");
    return keep_grey(path, samples, (size_t)channels, error);
}

bool heightmap_read_png(const char *path, const heightmap_layout *layout, level *scene,
                        import_error *error) {
    size_t size = 0;
    uint8_t *bytes = binary_read(path, LARGEST_PNG_FILE, &size, error);
    grid samples = {0};
    const bool good =
        bytes && check_range(path, layout, error) && decode_png(path, bytes, size, &samples, error);
    free(bytes);
    return finish(good, &samples, layout, scene);
}
