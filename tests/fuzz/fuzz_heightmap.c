/* Any bytes as a heightmap. What opens like a PNG has its checksums made right, so that it gets as
 * far as the decoder; anything else is raw, and its first byte chooses the flags. */
#include "harness.h"

#include "import/arrays.h"
#include "import/binary.h"
#include "import/heightmap.h"

#include <math.h>
#include <string.h>

static void repair_checksums(uint8_t *png, size_t size) {
    for (size_t at = 8, length = 0; at + 12 <= size; at += length + 12) {
        length = binary_number(png + at, 4, true);
        if (length > size - at - 12) return;
        const uint32_t sum = binary_crc32(png + at + 4, length + 4);
        for (size_t i = 0; i < 4; i++) png[at + 8 + length + i] = (uint8_t)(sum >> (24 - 8 * i));
    }
}

static bool read_png(const uint8_t *data, size_t size, level *scene, import_error *error) {
    uint8_t *png = memcpy(resize_or_exit(NULL, size), data, size);
    repair_checksums(png, size);
    const heightmap_layout layout = {.spacing = 1, .range = {-5, 60}, .has_range = true};
    const bool done = heightmap_read_png(input_file(png, size), &layout, scene, error);
    free(png);
    return done;
}

static bool read_raw(const uint8_t *data, size_t size, level *scene, import_error *error) {
    const uint32_t flags = data[0];
    heightmap_layout layout = {.spacing = 1,
                               .range = {-5, 60},
                               .has_range = flags & 1,
                               .flips_rows = size % 3 == 0,
                               .fold = (qg_fold)(size / 3 % 3),
                               .order = (byte_order)(flags / 4 % 3)};
    if (flags >= 32) {
        layout.size[0] = flags / 32 + 1;
        layout.size[1] = (uint32_t)(size - 1) / (flags & 2 ? 4 : 2) / layout.size[0];
    }
    return heightmap_read_raw(input_file(data + 1, size - 1), flags & 2 ? 4 : flags / 8 % 3,
                              &layout, scene, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    level scene = {0};
    import_error error = {""};
    if ((data[0] == 0x89 ? read_png : read_raw)(data, size, &scene, &error)) {
        const qg_heightmap *map = scene.heightmaps;
        require(scene.heightmap_count == 1 && map->columns >= 2 && map->rows >= 2);
        require(!map->heights != !map->heights16 && isfinite(map->height_scale));
        require(level_triangulate_heightmaps(&scene, 8) == NULL); /* reads the last sample too */
        require_sound_level(&scene);
    } else {
        require_message(&error, "/dev/fd/");
        require(scene.heightmap_count == 0);
    }
    level_free(&scene);
    return 0;
}
