/* summary.c prints a mesh's statistics, either as text for people or as JSON for programs. */
#include "summary.h"

#include "report.h"

#include <inttypes.h>
#include <qinggong/file.h>
#include <qinggong/moves.h>
#include <qinggong/stream.h>

int summary_read(const char *path, qg_mesh_info *info, qg_settings *settings) {
    qg_source source = QG_SOURCE_INIT;
    qg_error error;
    qg_status status = qg_source_open(path, NULL, &source, &error);
    if (status == QG_OK) status = qg_source_get_info(&source, NULL, info, &error);
    qg_mesh *mesh = NULL;
    if (status == QG_OK) status = qg_mesh_open(&source, NULL, &mesh, &error);
    if (status == QG_OK) status = qg_mesh_get_settings(mesh, settings, &error);
    qg_mesh_destroy(mesh);
    qg_source_close(&source);
    return status == QG_OK ? EXIT_DONE : fail("%s", error.message);
}

static void print_links(const qg_mesh_info *info, const qg_settings *settings) {
    printf("  links      %" PRIu64, info->links);
    const char *separator = ": ";
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++) {
        if (info->links_by_kind[move] == 0) continue;
        printf("%s%" PRIu64 " %s", separator, info->links_by_kind[move],
               qg_settings_move_name(settings, move));
        separator = ", ";
    }
    printf("\n");
}

void summary_print(const qg_mesh_info *info, const qg_settings *settings) {
    printf("  polygons   %" PRIu64 " (and %" PRIu64 " sealed, %" PRIu64 " pruned)\n",
           info->polygons, info->sealed_polygons, info->pruned_polygons);
    print_links(info, settings);
    printf("  islands    %" PRIu64 "\n", info->islands);
    printf("  floor      %.1f square metres\n", info->area);
    printf("  bounds     (%.2f, %.2f, %.2f) to (%.2f, %.2f, %.2f)\n", (double)info->low.x,
           (double)info->low.y, (double)info->low.z, (double)info->high.x, (double)info->high.y,
           (double)info->high.z);
    printf("  tiles      %" PRIu64 ", each %g m wide\n", info->tiles, info->tile_size);
    printf("  size       %" PRIu64 " bytes on disk", info->file_bytes);
    if (info->memory_bytes > 0) printf(", %" PRIu64 " in memory", info->memory_bytes);
    printf("\n");
}

/* The library's own kinds and the named moves are always there, and the user's only if they are
 * used. */
static json_t *links_by_kind_json(const qg_mesh_info *info, const qg_settings *settings) {
    json_t *counts = json_object();
    for (qg_move move = QG_MOVE_JUMP_UP; move < QG_MOVE_COUNT; move++)
        if (move <= QG_MOVE_TELEPORT || move - QG_MOVE_USER < settings->move_count ||
            info->links_by_kind[move] > 0)
            json_object_set_new(counts, qg_settings_move_name(settings, move),
                                json_count(info->links_by_kind[move]));
    return counts;
}

json_t *summary_json(const qg_mesh_info *info, const qg_settings *settings) {
    return json_pack(
        "{so so so so so so so so so so so so so*}", "tiles", json_count(info->tiles), "tile_size",
        json_float((float)info->tile_size), "polygons", json_count(info->polygons),
        "sealed_polygons", json_count(info->sealed_polygons), "pruned_polygons",
        json_count(info->pruned_polygons), "islands", json_count(info->islands), "links",
        json_count(info->links), "links_by_kind", links_by_kind_json(info, settings), "floor_area",
        json_measure(info->area), "low", json_point(info->low), "high", json_point(info->high),
        "bytes", json_count(info->file_bytes), "memory_bytes",
        info->memory_bytes ? json_count(info->memory_bytes) : NULL);
}
