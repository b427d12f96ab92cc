/* Any bytes as a link file, a trip file and a volume file, which share their reader. */
#include "harness.h"

#include "import/links.h"
#include "import/trips.h"
#include "import/volumes.h"

#include <math.h>

static void try_links(const char *path) {
    link_list list = {0};
    import_error error = {""};
    if (!link_list_read(path, &list, &error)) require_message(&error, path);
    for (size_t i = 0; i < list.count; i++) {
        const qg_hand_link *link = &list.links[i];
        require(link->move >= QG_MOVE_TELEPORT && link->move < QG_MOVE_COUNT);
        require(is_finite_point(link->from[0]) && is_finite_point(link->from[1]));
        require(is_finite_point(link->to[0]) && is_finite_point(link->to[1]));
        require(isfinite(link->cost) && link->cost >= 0);
        require(list.lines[i] > (i ? list.lines[i - 1] : 0));
    }
    link_list_free(&list);
}

static void try_trips(const char *path) {
    trip_list list = {0};
    import_error error = {""};
    if (!trip_list_read(path, &list, &error)) require_message(&error, path);
    for (size_t i = 0; i < list.count; i++)
        require(is_finite_point(list.trips[i].start) && is_finite_point(list.trips[i].goal));
    trip_list_free(&list);
}

static void try_volumes(const char *path) {
    volume_list list = {0};
    import_error error = {""};
    if (!volume_list_read(path, &list, &error)) require_message(&error, path);
    for (size_t i = 0; i < list.count; i++) {
        const qg_volume *volume = &list.volumes[i];
        require(volume->corner_count >= 3 && volume->bottom <= volume->top);
        require(volume->surface.area < QG_AREA_COUNT);
        for (uint32_t k = 0; k < 2 * volume->corner_count; k++)
            require(isfinite(volume->outline[k]));
    }
    volume_list_free(&list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_links(input_file(data, size));
    try_trips(input_file(data, size));
    try_volumes(input_file(data, size));
    return 0;
}
