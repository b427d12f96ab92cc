/* heightmap.c reads PNG and raw heightmaps. The samples go to the baker as they are, two or four
 * bytes each, and are not turned into triangles. Neither kind of file states its range of heights,
 * and a raw one does not even state its width. Wherever a wrong guess would bake with no error, we
 * refuse the file and name the flag that is needed. */
#include "heightmap.h"

#include "arrays.h"
#include "binary.h"
#include "import_limits.h"
#include "level_builder.h"

#include <math.h>
#include <stb_image.h>
#include <string.h>

typedef struct sample_grid {
    uint32_t columns, rows;
    float *floats; /* one of these two */
    uint16_t *integers;
    uint8_t *holes; /* by square, or NULL */
} sample_grid;

static size_t count_of(const sample_grid *samples) {
    return (size_t)samples->columns * samples->rows;
}

static void flip_rows(void *block, size_t rows, size_t row_bytes) {
    for (size_t row = 0; block && row < rows / 2; row++) {
        uint8_t *a = (uint8_t *)block + row * row_bytes,
                *b = (uint8_t *)block + (rows - 1 - row) * row_bytes;
        for (size_t i = 0; i < row_bytes; i++) {
            const uint8_t byte = a[i];
            a[i] = b[i];
            b[i] = byte;
        }
    }
}

/* Gives the samples to the level if they are `good`, and frees them if not. */
static bool add_or_free(bool good, const sample_grid *samples, const heightmap_layout *layout,
                        level *scene) {
    void *const blocks[] = {samples->floats, samples->integers, samples->holes};
    for (size_t i = 0; i < 3; i++) {
        if (good)
            arrput(scene->blocks, blocks[i]);
        else
            free(blocks[i]);
    }
    if (!good) return false;
    if (layout->flips_rows) {
        flip_rows(samples->floats, samples->rows, samples->columns * sizeof(float));
        flip_rows(samples->integers, samples->rows, samples->columns * sizeof(uint16_t));
        flip_rows(samples->holes, samples->rows - 1, samples->columns - 1);
    }
    const double low = layout->has_range ? layout->range[0] : 0;
    const double high = layout->has_range ? layout->range[1] : 1;
    qg_heightmap map = QG_HEIGHTMAP_INIT;
    map.columns = samples->columns;
    map.rows = samples->rows;
    map.origin = (qg_vec3){layout->origin[0], (float)low, layout->origin[1]};
    map.spacing_x = layout->spacing;
    map.spacing_z = layout->spacing_z > 0 ? layout->spacing_z : layout->spacing;
    map.fold = layout->fold;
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

static bool check_sides(const char *path, const sample_grid *samples, import_error *error) {
    if (samples->columns >= 2 && samples->rows >= 2 &&
        (uint64_t)samples->columns * samples->rows <= MAX_SAMPLES)
        return true;
    return import_fail(error, path,
                       "%lu by %lu samples; need at least 2 each way, and at most as "
                       "many as 16385 by 16385",
                       (unsigned long)samples->columns, (unsigned long)samples->rows);
}

/* Raw files. */

static bool find_sides(const char *path, size_t bytes, size_t sample_bytes,
                       const heightmap_layout *layout, sample_grid *samples, import_error *error) {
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

/* A .raw file may have 8 bits or 16. An even count of bytes can be a square of the first or an
 * oblong of the second, so it is taken as 8-bit only if the user's sides say so. */
static size_t sample_bytes_of(size_t bytes, const heightmap_layout *layout) {
    const size_t side = (size_t)sqrt((double)bytes);
    if (layout->size[0]) return (uint64_t)layout->size[0] * layout->size[1] == bytes ? 1 : 2;
    return bytes % 2 == 1 && side * side == bytes ? 1 : 2;
}

/* True if a float's bits give a size that no height has: tiny but not 0, or huge but finite. */
static bool is_absurd_height(uint32_t bits) {
    enum { FRACTION_BITS = 23, BIAS = 127, NOT_FINITE = 255, LEAST_POWER = -60, MOST_POWER = 24 };
    const uint32_t exponent = bits >> FRACTION_BITS & NOT_FINITE;
    if (bits << 1 == 0 || exponent == NOT_FINITE) return false;
    return exponent < BIAS + LEAST_POWER || exponent > BIAS + MOST_POWER;
}

/* How unlike ground the samples are in one byte order, as a cost in bits. Ground is smooth, so an
 * integer costs the bits of its difference from a neighbour. A float costs a bit if it is
 * absurdly large or small, as most are when their bytes are swapped. */
static uint64_t cost_of_order(const uint8_t *bytes, const sample_grid *samples, size_t size,
                              bool big_endian) {
    uint64_t cost = 0;
    for (size_t i = 0; i < count_of(samples); i++) {
        const uint32_t bits = binary_number(bytes + i * size, size, big_endian);
        if (size == sizeof(float)) {
            cost += is_absurd_height(bits);
        } else if (i > 0 && samples->columns > 0) {
            const size_t neighbour = i - (i % samples->columns ? 1 : samples->columns);
            const uint32_t other = binary_number(bytes + neighbour * size, size, big_endian);
            for (uint32_t step = bits > other ? bits - other : other - bits; step; step >>= 1)
                cost++;
        }
    }
    return cost;
}

/* Decodes in place, from the end, since a sample of one byte grows to two. */
static bool decode_raw(const char *path, uint8_t *bytes, size_t size, byte_order order,
                       sample_grid *samples, import_error *error) {
    if (order == BYTES_UNSTATED && size > 1 &&
        cost_of_order(bytes, samples, size, true) < cost_of_order(bytes, samples, size, false))
        return import_fail(error, path,
                           "its samples look big-endian; give --heightmap-bytes big, or little, to "
                           "state the byte order");
    for (size_t i = count_of(samples); i-- > 0;) {
        const uint32_t bits = binary_number(bytes + i * size, size, order == BYTES_BIG);
        if (!samples->floats) {
            samples->integers[i] = (uint16_t)(size == 1 ? bits * (UINT16_MAX / UINT8_MAX) : bits);
            continue;
        }
        memcpy(&samples->floats[i], &bits, size);
        if (isinf(samples->floats[i]))
            return import_fail(error, path, "sample %zu is infinite; a hole is NaN", i);
    }
    return true;
}

/* Floats are metres, unless they all lie from 0 to 1, as terrain tools write fractions of a range.
 */
static bool are_metres(const sample_grid *samples) {
    for (size_t i = 0; samples->floats && i < count_of(samples); i++)
        if (samples->floats[i] < 0 || samples->floats[i] > 1) return true;
    return false;
}

static bool check_float_range(const char *path, const heightmap_layout *layout,
                              const sample_grid *samples, import_error *error) {
    return layout->has_range || are_metres(samples) ||
           import_fail(error, path,
                       "its values all lie from 0 to 1, so it needs --heightmap-range LOW HIGH: "
                       "the heights in metres of 0 and of 1. If they are metres already, give "
                       "--heightmap-range 0 1");
}

bool heightmap_read_raw(const char *path, size_t sample_bytes, const heightmap_layout *layout,
                        level *scene, import_error *error) {
    const bool of_floats = sample_bytes == sizeof(float);
    size_t size = 0;
    void *bytes =
        binary_read(path, (uint64_t)MAX_SAMPLES * (sample_bytes ? sample_bytes : 2), &size, error);
    if (!bytes) return false;
    if (sample_bytes == 0) sample_bytes = sample_bytes_of(size, layout);
    if (sample_bytes == 1) bytes = resize_or_exit(bytes, 2 * size);
    sample_grid samples = {.floats = of_floats ? bytes : NULL,
                           .integers = of_floats ? NULL : bytes};
    const bool good = find_sides(path, size, sample_bytes, layout, &samples, error) &&
                      (of_floats || check_range(path, layout, error)) &&
                      decode_raw(path, bytes, sample_bytes, layout->order, &samples, error) &&
                      (!of_floats || check_float_range(path, layout, &samples, error));
    return add_or_free(good, &samples, layout, scene);
}

/* PNG files. */

/* The signature and the head of the first chunk, which goes on with the width, height and depth. */
#define PNG_OPENING "\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR"
enum { WIDTH_AT = 16, HEIGHT_AT = 20, DEPTH_AT = 24 };
enum {
    SIGNATURE_BYTES = 8,
    CHUNK_OVERHEAD = 12
}; /* four bytes each of length, type and checksum */

/* Verifies every chunk's checksum. stb_image does not, and would decode a damaged file into wrong
 * heights. A chunk is its data's length, its type, its data, and the checksum of the last two. */
static bool is_whole_png(const uint8_t *bytes, size_t size) {
    for (size_t at = SIGNATURE_BYTES; at + CHUNK_OVERHEAD <= size;) {
        const size_t length = binary_number(bytes + at, 4, true);
        if (length > size - at - CHUNK_OVERHEAD) return false;
        const uint8_t *type = bytes + at + 4, *checksum = type + 4 + length;
        if (binary_crc32(type, 4 + length) != binary_number(checksum, 4, true)) return false;
        if (memcmp(type, "IEND", 4) == 0) return true;
        at += length + CHUNK_OVERHEAD;
    }
    return false;
}

/* A transparent pixel makes holes of the squares around it. */
static void mark_holes(sample_grid *samples, size_t sample) {
    const size_t columns = samples->columns - 1, rows = samples->rows - 1;
    const size_t x = sample % samples->columns, z = sample / samples->columns;
    if (!samples->holes) samples->holes = zeroed_or_exit(columns * rows);
    for (size_t k = z - (z > 0); k <= z && k < rows; k++)
        for (size_t i = x - (x > 0); i <= x && i < columns; i++)
            samples->holes[k * columns + i] = 1;
}

/* Leaves one value for each pixel, at the front of the samples. */
static bool keep_grey(const char *path, sample_grid *samples, size_t channels,
                      import_error *error) {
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
static bool can_hold(size_t size, const sample_grid *samples, unsigned bits_per_sample) {
    return (uint64_t)count_of(samples) * bits_per_sample / 8 <= (uint64_t)size * 1032;
}

static bool decode_png(const char *path, const uint8_t *bytes, size_t size, sample_grid *samples,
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
    uint8_t *bytes = binary_read(path, MAX_PNG_FILE_BYTES, &size, error);
    sample_grid samples = {0};
    const bool good =
        bytes && check_range(path, layout, error) && decode_png(path, bytes, size, &samples, error);
    free(bytes);
    return add_or_free(good, &samples, layout, scene);
}

/* Heightmaps as triangles, for pictures and exports only. A large one is downsampled. */

typedef struct downsampled_grid {
    const qg_heightmap *map;
    size_t stride, columns, rows; /* every stride-th sample, and the last */
} downsampled_grid;

static size_t sample_along(const downsampled_grid *grid, size_t index, size_t count) {
    return index * grid->stride < count ? index * grid->stride : count - 1;
}

/* False where there is a hole. */
static bool position_of(const downsampled_grid *grid, size_t i, size_t k, float position[3]) {
    const qg_heightmap *map = grid->map;
    const size_t x = sample_along(grid, i, map->columns), z = sample_along(grid, k, map->rows);
    const size_t sample = z * map->columns + x;
    const float value = map->heights ? map->heights[sample] : (float)map->heights16[sample];
    position[0] = map->origin.x + (float)x * map->spacing_x;
    position[1] = map->origin.y + value * map->height_scale;
    position[2] = map->origin.z + (float)z * map->spacing_z;
    if (isfinite(position[0] + position[1] + position[2])) return true;
    position[0] = position[1] = position[2] = 0;
    return false;
}

static bool has_ground(const downsampled_grid *grid, size_t i, size_t k) {
    const qg_heightmap *map = grid->map;
    float unused[3];
    for (size_t corner = 0; corner < 4; corner++)
        if (!position_of(grid, i + corner % 2, k + corner / 2, unused)) return false;
    return !map->holes || !map->holes[(k * (map->columns - 1) + i) * grid->stride];
}

static const char *add_heightmap(level *scene, const qg_heightmap *map, uint32_t max_squares) {
    const size_t stride =
        ((map->columns > map->rows ? map->columns : map->rows) - 2) / max_squares + 1;
    const downsampled_grid grid = {map, stride, (map->columns - 2) / stride + 2,
                                   (map->rows - 2) / stride + 2};
    const level_part names = {.material = "", .group = "", .object = "heightmap"};
    const size_t first = scene->vertex_count, count = grid.columns * grid.rows;
    const char *fault = level_reserve(scene, count, 2 * (uint64_t)count);
    for (size_t n = 0; !fault && n < count; n++)
        position_of(&grid, n % grid.columns, n / grid.columns,
                    &scene->vertices[3 * scene->vertex_count++]);
    /* Each square is two triangles. `near` is its first corner, and `far` is that of the next row.
     */
    for (size_t n = 0; !fault && n < count - grid.columns; n++) {
        const size_t i = n % grid.columns;
        if (i + 1 == grid.columns || !has_ground(&grid, i, n / grid.columns)) continue;
        const uint32_t near = (uint32_t)(first + n), far = near + (uint32_t)grid.columns;
        const bool is_other = map->fold == QG_FOLD_ALTERNATING ? (i + n / grid.columns) % 2
                                                               : map->fold == QG_FOLD_OTHER;
        const uint32_t halves[2][3] = {{near, far, is_other ? near + 1 : far + 1},
                                       {is_other ? far : near, far + 1, near + 1}};
        for (size_t half = 0; !fault && half < 2; half++)
            fault = level_add_face(scene, &names, halves[half], 3);
    }
    return fault;
}

const char *level_triangulate_heightmaps(level *scene, uint32_t max_squares) {
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < scene->heightmap_count; i++)
        fault = add_heightmap(scene, &scene->heightmaps[i], max_squares);
    arrfree(scene->heightmaps);
    scene->heightmap_count = 0;
    return fault;
}
