/* sizes.c: how large a mesh is, and how much memory its bake needs. No clock is read here. */
#include "bench.h"

#include <math.h>

#define KIB 1024.0
#define MIB (1024.0 * 1024.0)

typedef struct sizes {
    double polygons, bytes, links, peak_bytes;
} sizes;

static sizes sizes_of_ours(const bench *b, bool links) {
    qg_bake_report cost = QG_BAKE_REPORT_INIT;
    qg_mesh_info info = QG_MESH_INFO_INIT;
    qg_error err;
    qg_mesh *mesh = bake_ours(b, links, 1, &cost);
    require_ok(qg_mesh_get_info(mesh, &info, &err), &err);
    qg_mesh_destroy(mesh);
    return (sizes){(double)info.polygons, (double)info.file_bytes, (double)info.links,
                   (double)cost.peak_bytes};
}

/* The mesh is the one most like ours: tiled, and with its small islands. The memory is solo's. */
static sizes sizes_of_rival(const bench *b) {
    sizes found = {NAN, NAN, NAN, NAN};
    if (b->chosen->alone) return found;
    const qg_settings settings = QG_SETTINGS_INIT;
    const rival_recipe like_ours = {RIVAL_SMALL_TILES, true}, solo = {RIVAL_SOLO, false};
    rival_report cost;
    rival_mesh *mesh = rival_bake(&b->input, &settings, like_ours, &cost);
    if (mesh) found = (sizes){(double)cost.polygons, (double)cost.bytes, NAN, NAN};
    rival_destroy(mesh);
    found.peak_bytes = rival_peak_bytes(&b->input, &settings, solo);
    return found;
}

void measure_sizes(const bench *b) {
    const sizes bare = sizes_of_ours(b, false), linked = sizes_of_ours(b, true);
    const sizes rival = sizes_of_rival(b);
    report *results = b->results;

    report_open_table(results, "Size of the mesh; Recast has 64-cell tiles and prunes no region");
    report_put(results, "Polygons", exactly(bare.polygons));
    report_put(results, "Recast's polygons", exactly(rival.polygons));
    report_put_ratio(results, "Share of polygons", "Polygons: ours over Recast's",
                     bare.polygons / rival.polygons);
    report_put(results, "KiB", exactly(bare.bytes / KIB));
    report_put(results, "Recast's KiB", exactly(rival.bytes / KIB));
    report_put_ratio(results, "Share of bytes", "Bytes with no links: ours over Recast's",
                     bare.bytes / rival.bytes);
    report_put(results, "Links", exactly(linked.links));
    report_put(results, "KiB with links", exactly(linked.bytes / KIB));

    report_open_table(results, "Peak memory of a bake on one thread, MiB");
    report_put(results, "No links", exactly(bare.peak_bytes / MIB));
    report_put(results, "With links", exactly(linked.peak_bytes / MIB));
    report_put(results, "Recast, solo", exactly(rival.peak_bytes / MIB));
    report_put_ratio(results, "Share, no links", "Peak memory with no links: ours over Recast's",
                     bare.peak_bytes / rival.peak_bytes);
    report_put_ratio(results, "Share, with links", "Peak memory with links: ours over Recast's",
                     linked.peak_bytes / rival.peak_bytes);
}
