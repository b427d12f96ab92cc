/* recast_bake.cpp: a bake by Recast, timed step by step. A solo bake is one tile that covers the
 * level and has no border. Tiles get what a careful user would give them: slopes are judged once
 * for the level, each tile sees only the triangles whose boxes touch it, empty tiles are skipped,
 * and each intermediate result is freed as soon as the next step has read it. */
#include "recast_internal.hpp"
#include "timing.h"

#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

namespace {

// Recast's usual settings, for which Qinggong has no counterpart.
constexpr float DEVIATION_CELLS = 1.3f, LONGEST_EDGE_METRES = 12;
constexpr int PRUNED_REGION_CELLS = 8 * 8, MERGED_REGION_CELLS = 20 * 20;
constexpr float HEIGHT_SAMPLE_CELLS = 6, HEIGHT_ERROR_CELLS = 1;
constexpr int BORDER_BEYOND_RADIUS = 3;
constexpr double MAX_COLUMNS = 1 << 24; // a compact cell's index has 24 bits

template <typename T> using owned = std::unique_ptr<T, void (*)(T *)>;

struct box {
    float low[3], high[3];
};

struct tile_data {
    std::unique_ptr<unsigned char, void (*)(void *)> data;
    int size, polygons;
};

struct bake {
    const qg_input *input;
    const qg_settings *settings;
    recast_config config;
    recast_report *report;
    double stage_start = now_ms();
    rcContext context{false};
    box level{};
    int radius = 0, height = 0, step = 0, border = 0; // cells
    int tile_width = 0, tile_depth = 0;               // cells, without the border
    int tiles_x = 1, tiles_z = 1;
    std::vector<unsigned char> areas{};
    std::vector<std::vector<uint32_t>> bins{};
    std::vector<tile_data> tiles{};
};

// Charges the time since the last call to `stage`.
void end_stage(bake &b, qg_stage stage) {
    const double now = now_ms();
    b.report->stage_ms[stage] += now - b.stage_start;
    b.stage_start = now;
}

// A length that is a whole number of cells, but for rounding, counts as exactly that.
int cells_above(float metres, float cell) {
    return static_cast<int>(std::ceil(metres / cell - 1e-4f));
}

int cells_below(float metres, float cell) {
    return static_cast<int>(std::floor(metres / cell + 1e-4f));
}

// Converts the body to cells and lays the tile grid over the level. False if it does not fit.
bool lay_out(bake &b) {
    const qg_settings &s = *b.settings;
    b.radius = cells_above(s.radius, s.cell_size);
    b.height = cells_above(s.height, s.cell_height);
    b.step = cells_below(s.step, s.cell_height);
    rcCalcBounds(b.input->vertices, static_cast<int>(b.input->vertex_count), b.level.low,
                 b.level.high);
    rcCalcGridSize(b.level.low, b.level.high, s.cell_size, &b.tile_width, &b.tile_depth);
    const int side = b.config.tile_cells;
    if (side == RECAST_SOLO) return static_cast<double>(b.tile_width) * b.tile_depth < MAX_COLUMNS;
    b.border = b.radius + BORDER_BEYOND_RADIUS;
    b.tiles_x = (b.tile_width + side - 1) / side;
    b.tiles_z = (b.tile_depth + side - 1) / side;
    b.tile_width = b.tile_depth = side;
    return b.tiles_x > 0 && b.tiles_z > 0;
}

const float *corner(const bake &b, size_t triangle, size_t k) {
    return b.input->vertices + 3 * static_cast<size_t>(b.input->triangles[3 * triangle + k]);
}

// The first and last tile, along one axis, that a range of metres touches, borders included.
std::pair<int, int> tile_range(const bake &b, std::pair<float, float> ends, int axis, int tiles) {
    const auto tile_at = [&](float metres, int margin) {
        const int cell = static_cast<int>((metres - b.level.low[axis]) / b.settings->cell_size);
        return std::clamp((cell + margin) / b.config.tile_cells, 0, tiles - 1);
    };
    return {tile_at(ends.first, -b.border), tile_at(ends.second, b.border)};
}

std::pair<float, float> extent_of(const bake &b, size_t triangle, int axis) {
    return std::minmax(
        {corner(b, triangle, 0)[axis], corner(b, triangle, 1)[axis], corner(b, triangle, 2)[axis]});
}

size_t bin_index(const bake &b, int x, int z) {
    return static_cast<size_t>(z) * static_cast<size_t>(b.tiles_x) + static_cast<size_t>(x);
}

// Marks the walkable triangles, and lists for each tile those whose boxes touch it.
void bin_triangles(bake &b) {
    const qg_input &in = *b.input;
    b.areas.assign(in.triangle_count, RC_NULL_AREA);
    rcMarkWalkableTriangles(&b.context, b.settings->slope, in.vertices,
                            static_cast<int>(in.vertex_count),
                            reinterpret_cast<const int *>(in.triangles),
                            static_cast<int>(in.triangle_count), b.areas.data());
    if (b.config.tile_cells == RECAST_SOLO) return;
    b.bins.resize(bin_index(b, 0, b.tiles_z));
    for (uint32_t t = 0; t < in.triangle_count; t++) {
        const auto [x0, x1] = tile_range(b, extent_of(b, t, 0), 0, b.tiles_x);
        const auto [z0, z1] = tile_range(b, extent_of(b, t, 2), 2, b.tiles_z);
        for (int z = z0; z <= z1; z++)
            for (int x = x0; x <= x1; x++) b.bins[bin_index(b, x, z)].push_back(t);
    }
}

box tile_box(const bake &b, int x, int z) {
    const auto edge = [&](int axis, int cells) {
        return b.level.low[axis] + static_cast<float>(cells) * b.settings->cell_size;
    };
    return {{edge(0, x * b.tile_width - b.border), b.level.low[1],
             edge(2, z * b.tile_depth - b.border)},
            {edge(0, (x + 1) * b.tile_width + b.border), b.level.high[1],
             edge(2, (z + 1) * b.tile_depth + b.border)}};
}

bool rasterize(bake &b, int x, int z, rcHeightfield &spans) {
    const qg_input &in = *b.input;
    const box bounds = tile_box(b, x, z);
    if (!rcCreateHeightfield(&b.context, spans, b.tile_width + 2 * b.border,
                             b.tile_depth + 2 * b.border, bounds.low, bounds.high,
                             b.settings->cell_size, b.settings->cell_height))
        return false;
    if (b.bins.empty())
        return rcRasterizeTriangles(&b.context, in.vertices, static_cast<int>(in.vertex_count),
                                    reinterpret_cast<const int *>(in.triangles), b.areas.data(),
                                    static_cast<int>(in.triangle_count), spans, b.step);
    const std::vector<uint32_t> &bin = b.bins[bin_index(b, x, z)];
    return std::all_of(bin.begin(), bin.end(), [&](uint32_t t) {
        return rcRasterizeTriangle(&b.context, corner(b, t, 0), corner(b, t, 1), corner(b, t, 2),
                                   b.areas[t], spans, b.step);
    });
}

// Rasterizes a tile, filters its spans, and erodes the floor by the body's radius.
bool find_floor(bake &b, int x, int z, rcCompactHeightfield &floor) {
    owned<rcHeightfield> spans(rcAllocHeightfield(), rcFreeHeightField);
    if (!spans || !rasterize(b, x, z, *spans)) return false;
    end_stage(b, QG_STAGE_RASTERIZE);
    rcFilterLowHangingWalkableObstacles(&b.context, b.step, *spans);
    rcFilterLedgeSpans(&b.context, b.height, b.step, *spans);
    rcFilterWalkableLowHeightSpans(&b.context, b.height, *spans);
    if (!rcBuildCompactHeightfield(&b.context, b.height, b.step, *spans, floor)) return false;
    spans.reset();
    const bool eroded = rcErodeWalkableArea(&b.context, b.radius, floor);
    end_stage(b, QG_STAGE_FLOOR);
    return eroded;
}

// Only the watershed reads the distance field, so monotone regions are not charged for it.
bool build_regions(bake &b, rcCompactHeightfield &floor) {
    if (b.config.monotone)
        return rcBuildRegionsMonotone(&b.context, floor, b.border, PRUNED_REGION_CELLS,
                                      MERGED_REGION_CELLS);
    return rcBuildDistanceField(&b.context, floor) &&
           rcBuildRegions(&b.context, floor, b.border, PRUNED_REGION_CELLS, MERGED_REGION_CELLS);
}

bool find_polygons(bake &b, rcCompactHeightfield &floor, rcPolyMesh &polygons) {
    if (!build_regions(b, floor)) return false;
    end_stage(b, QG_STAGE_REGIONS);
    const owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    const int longest = cells_below(LONGEST_EDGE_METRES, b.settings->cell_size);
    if (!contours || !rcBuildContours(&b.context, floor, DEVIATION_CELLS, longest, *contours))
        return false;
    end_stage(b, QG_STAGE_CONTOURS);
    const bool built = contours->nconts == 0 ||
                       rcBuildPolyMesh(&b.context, *contours, DT_VERTS_PER_POLYGON, polygons);
    end_stage(b, QG_STAGE_POLYGONS);
    return built;
}

// Turns Recast's polygons and detail mesh into the data of one Detour tile.
bool pack_tile(bake &b, int x, int z, rcPolyMesh &polygons, const rcPolyMeshDetail &heights) {
    std::fill_n(polygons.flags, polygons.npolys, 1); // the default filter needs some flag set
    dtNavMeshCreateParams tile{};
    tile.tileX = x, tile.tileY = z, tile.buildBvTree = true;
    tile.cs = polygons.cs, tile.ch = polygons.ch;
    std::copy_n(polygons.bmin, 3, tile.bmin);
    std::copy_n(polygons.bmax, 3, tile.bmax);
    tile.walkableRadius = b.settings->radius, tile.walkableHeight = b.settings->height;
    tile.walkableClimb = b.settings->step;
    tile.verts = polygons.verts, tile.vertCount = polygons.nverts;
    tile.polys = polygons.polys, tile.polyCount = polygons.npolys, tile.nvp = polygons.nvp;
    tile.polyFlags = polygons.flags, tile.polyAreas = polygons.areas;
    tile.detailMeshes = heights.meshes;
    tile.detailVerts = heights.verts, tile.detailVertsCount = heights.nverts;
    tile.detailTris = heights.tris, tile.detailTriCount = heights.ntris;
    unsigned char *data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&tile, &data, &size)) return false;
    b.tiles.push_back({{data, dtFree}, size, polygons.npolys});
    end_stage(b, QG_STAGE_WORLD);
    return true;
}

bool bake_tile(bake &b, int x, int z) {
    if (!b.bins.empty() && b.bins[bin_index(b, x, z)].empty()) return true;
    owned<rcCompactHeightfield> floor(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    const owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    const owned<rcPolyMeshDetail> heights(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    if (!floor || !polygons || !heights || !find_floor(b, x, z, *floor)) return false;
    if (floor->spanCount == 0) return true;
    if (!find_polygons(b, *floor, *polygons)) return false;
    if (polygons->npolys == 0) return true;
    if (!rcBuildPolyMeshDetail(&b.context, *polygons, *floor,
                               HEIGHT_SAMPLE_CELLS * b.settings->cell_size,
                               HEIGHT_ERROR_CELLS * b.settings->cell_height, *heights))
        return false;
    floor.reset();
    end_stage(b, QG_STAGE_HEIGHTS);
    return pack_tile(b, x, z, *polygons, *heights);
}

// The tiles are joined last, so that a 32-bit handle's bits can be shared out to fit them exactly.
bool join_tiles(bake &b, dtNavMesh &mesh) {
    dtNavMeshParams layout{};
    std::copy_n(b.level.low, 3, layout.orig);
    layout.tileWidth = static_cast<float>(b.tile_width) * b.settings->cell_size;
    layout.tileHeight = static_cast<float>(b.tile_depth) * b.settings->cell_size;
    layout.maxTiles = static_cast<int>(b.tiles.size());
    for (const tile_data &t : b.tiles) layout.maxPolys = std::max(layout.maxPolys, t.polygons);
    if (b.tiles.empty() || dtStatusFailed(mesh.init(&layout))) return false;
    for (tile_data &t : b.tiles) {
        if (dtStatusFailed(mesh.addTile(t.data.get(), t.size, DT_TILE_FREE_DATA, 0, nullptr)))
            return false;
        b.report->polygons += static_cast<size_t>(t.polygons);
        b.report->tile_bytes += static_cast<size_t>(t.size);
        t.data.get_deleter() = [](void * /*the mesh owns it now*/) {};
    }
    end_stage(b, QG_STAGE_WORLD);
    return true;
}

} // namespace

bool recast_is_built_in() {
    return true;
}

detour_mesh *recast_bake(const qg_input *input, const qg_settings *settings, recast_config config,
                         recast_report *report) {
    *report = {};
    // Other meshes may be alive, so this bake's memory is what comes on top of theirs.
    heap_counter &heap = recast_heap();
    const size_t held_before = heap.peak_bytes = heap.live_bytes;
    const double start = thread_ms();
    bake b{input, settings, config, report};
    if (!lay_out(b)) return nullptr;
    bin_triangles(b);
    end_stage(b, QG_STAGE_BIN);
    for (int z = 0; z < b.tiles_z; z++)
        for (int x = 0; x < b.tiles_x; x++)
            if (!bake_tile(b, x, z)) return nullptr;
    auto mesh = std::make_unique<detour_mesh>();
    mesh->cell_size = settings->cell_size;
    if (!join_tiles(b, mesh->tiles)) return nullptr;
    report->total_ms = thread_ms() - start;
    report->loaded_bytes = heap.live_bytes - held_before;
    report->peak_bytes = heap.peak_bytes - held_before;
    return mesh.release();
}

double recast_rebake_ms(const qg_input *input, const qg_settings *settings, recast_config config,
                        const qg_rectangle *boxes, size_t count) {
    recast_heap();
    recast_report unused{};
    bake b{input, settings, config, &unused};
    if (!lay_out(b)) return NAN;
    bin_triangles(b);
    const double start = now_ms();
    for (const qg_rectangle *r = boxes; r < boxes + count; r++) {
        const auto [x0, x1] = tile_range(b, {r->low_x, r->high_x}, 0, b.tiles_x);
        const auto [z0, z1] = tile_range(b, {r->low_z, r->high_z}, 2, b.tiles_z);
        for (int z = z0; z <= z1; z++)
            for (int x = x0; x <= x1; x++)
                if (!bake_tile(b, x, z)) return NAN;
    }
    return now_ms() - start;
}

void detour_mesh_destroy(detour_mesh *mesh) {
    delete mesh;
}
