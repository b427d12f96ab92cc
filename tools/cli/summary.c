/* summary.c prints a mesh's statistics, either as text for people or as JSON for programs. */
#include "summary.h"

#include "print.h"
#include "report.h"

#include <inttypes.h>
#include <qinggong/file.h>

int summary_read(const char *path, qg_mesh_info *info) {
    qg_source source = QG_SOURCE_INIT;
    qg_error error;
    qg_status status = qg_source_open(path, NULL, &source, &error);
    if (status == QG_OK) status = qg_source_get_info(&source, NULL, info, &error);
    qg_source_close(&source);
    return status == QG_OK ? EXIT_DONE : fail("%s", error.message);
}

static void print_links(const qg_mesh_info *info) {
    printf("  links      %" PRIu64, info->links);
    const char *separator = ": ";
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++) {
        if (info->links_by_kind[move] == 0) continue;
        printf("%s%" PRIu64 " %s", separator, info->links_by_kind[move], qg_move_name(move));
        separator = ", ";
    }
    printf("\n");
}

void summary_print(const qg_mesh_info *info) {
    printf("  polygons   %" PRIu64 " (and %" PRIu64 " sealed, %" PRIu64 " pruned)\n",
           info->polygons, info->sealed_polygons, info->pruned_polygons);
    print_links(info);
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

/* The library's own kinds are always there, and the user's only if they are used. */
static void print_links_json(const qg_mesh_info *info) {
    printf("\"links\": %" PRIu64 ", \"links_by_kind\": {", info->links);
    for (qg_move move = QG_MOVE_JUMP_UP; move < QG_MOVE_COUNT; move++)
        if (move <= QG_MOVE_CLIMB_OVER || info->links_by_kind[move] > 0)
            printf("%s\"%s\": %" PRIu64, move == QG_MOVE_JUMP_UP ? "" : ", ", qg_move_name(move),
                   info->links_by_kind[move]);
    printf("}");
}

void summary_print_json(const qg_mesh_info *info) {
    printf("\"tiles\": %" PRIu64 ", \"tile_size\": %g, \"polygons\": %" PRIu64
           ", \"sealed_polygons\": %" PRIu64 ", \"pruned_polygons\": %" PRIu64
           ", \"islands\": %" PRIu64 ", ",
           info->tiles, info->tile_size, info->polygons, info->sealed_polygons,
           info->pruned_polygons, info->islands);
    print_links_json(info);
    printf(", \"floor_area\": %.3f, \"low\": ", info->area);
    print_json_point(stdout, info->low);
    printf(", \"high\": ");
    print_json_point(stdout, info->high);
    printf(", \"bytes\": %" PRIu64, info->file_bytes);
    if (info->memory_bytes > 0) printf(", \"memory_bytes\": %" PRIu64, info->memory_bytes);
}

/* How many bytes the UTF-8 character at `at` has, or 0 if there is none. */
static int character_length(const unsigned char *at) {
    if (at[0] < 0xc2 || at[0] > 0xf4) return at[0] < 0x80;
    const int length = 2 + (at[0] >= 0xe0) + (at[0] >= 0xf0);
    for (int i = 1; i < length; i++)
        if (at[i] >> 6 != 2) return 0;
    return length;
}

void summary_print_json_string(const char *text) {
    printf("\"");
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const int length = character_length(at);
        if (length == 0 || *at < ' ' || *at == '"' || *at == '\\')
            printf("\\u%04x", *at);
        else
            printf("%.*s", length, (const char *)at);
        at += length ? length : 1;
    }
    printf("\"");
}
