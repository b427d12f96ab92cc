/* detour_portals.cpp: converts Detour's mesh to what the exact solver reads: numbered polygons, and
 * the portals (shared edges) between them. Vertices are rounded back onto the voxel grid, in
 * doubles, so that neighbouring tiles meet without cracks. */
#include "recast_internal.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace {

// Rounding can leave a snapped point just outside its polygon. Moving it this fraction of the way
// toward each corner brings it back inside.
constexpr double INWARD = 1e-4;

struct polygon {
    const dtMeshTile *tile;
    const dtPoly *shape;
};

polygon polygon_of(const detour_mesh &mesh, dtPolyRef handle) {
    polygon found{};
    mesh.tiles.getTileAndPolyByRefUnsafe(handle, &found.tile, &found.shape);
    return found;
}

uint32_t number_of(const detour_mesh &mesh, dtPolyRef handle) {
    const auto per_tile = static_cast<uint32_t>(mesh.tiles.getParams()->maxPolys);
    return mesh.tiles.decodePolyIdTile(handle) * per_tile + mesh.tiles.decodePolyIdPoly(handle);
}

double coordinate(const detour_mesh &mesh, polygon p, int corner, int axis) {
    const double origin = mesh.tiles.getParams()->orig[axis];
    const double stored = p.tile->verts[3 * p.shape->verts[corner % p.shape->vertCount] + axis];
    return origin + std::round((stored - origin) / mesh.cell_size) * mesh.cell_size;
}

template <typename Visit> void each_link(polygon p, Visit visit) {
    for (unsigned i = p.shape->firstLink; i != DT_NULL_LINK; i = p.tile->links[i].next)
        visit(p.tile->links[i]);
}

// Between tiles, only the part of the edge that the other polygon's edge overlaps can be crossed.
void clip_to_overlap(const detour_mesh &mesh, polygon other, int edge, exact_portal &portal) {
    const int axis = portal.ax == portal.bx ? 2 : 0;
    const auto [low, high] =
        std::minmax({coordinate(mesh, other, edge, axis), coordinate(mesh, other, edge + 1, axis)});
    for (double *end : {axis ? &portal.az : &portal.ax, axis ? &portal.bz : &portal.bx})
        *end = std::clamp(*end, low, high);
}

void add_portals(const detour_mesh &mesh, dtPolyRef handle, std::vector<exact_portal> &portals) {
    const polygon p = polygon_of(mesh, handle);
    each_link(p, [&](const dtLink &out) {
        const exact_portal edge = {number_of(mesh, handle),
                                   number_of(mesh, out.ref),
                                   coordinate(mesh, p, out.edge, 0),
                                   coordinate(mesh, p, out.edge, 2),
                                   coordinate(mesh, p, out.edge + 1, 0),
                                   coordinate(mesh, p, out.edge + 1, 2)};
        const polygon other = polygon_of(mesh, out.ref);
        if (other.tile == p.tile) return portals.push_back(edge);
        each_link(other, [&](const dtLink &back) {
            if (back.ref != handle) return;
            exact_portal part = edge;
            clip_to_overlap(mesh, other, back.edge, part);
            if (part.ax != part.bx || part.az != part.bz) portals.push_back(part);
        });
    });
}

} // namespace

exact_solver *detour_solver(const detour_mesh &mesh) {
    std::vector<exact_portal> portals;
    for (int t = 0; t < mesh.tiles.getMaxTiles(); t++) {
        const dtMeshTile *tile = mesh.tiles.getTile(t);
        for (int p = 0; tile->header && p < tile->header->polyCount; p++)
            add_portals(mesh, mesh.tiles.getPolyRefBase(tile) | static_cast<dtPolyRef>(p), portals);
    }
    exact_mesh plain{};
    plain.polygon_count =
        static_cast<uint32_t>(mesh.tiles.getMaxTiles() * mesh.tiles.getParams()->maxPolys);
    plain.portals = portals.data();
    plain.portal_count = portals.size();
    return exact_create(&plain);
}

exact_point detour_locate(const detour_mesh &mesh, qg_spot spot) {
    const auto handle = static_cast<dtPolyRef>(spot.polygon);
    const polygon p = polygon_of(mesh, handle);
    exact_point point = {number_of(mesh, handle), spot.position.x, spot.position.z};
    for (int corner = 0; corner < p.shape->vertCount; corner++) {
        point.x += (coordinate(mesh, p, corner, 0) - spot.position.x) * INWARD;
        point.z += (coordinate(mesh, p, corner, 2) - spot.position.z) * INWARD;
    }
    return point;
}
