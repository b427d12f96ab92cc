/* detour_backend.cpp: Detour's queries behind the interface of backend.h. Detour gets its largest
 * node pool, and buffers that are long enough for any path which that pool can find. */
#include "recast_internal.hpp"

#include <DetourNavMeshQuery.h>

#include <memory>
#include <new>
#include <vector>

namespace {

constexpr int MAX_NODES = 65535;

// What the backend's `self` points to.
struct detour_state {
    const detour_mesh *mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    std::vector<dtPolyRef> corridor;
    std::vector<qg_vec3> points;
};

const float *floats(const qg_vec3 &v) {
    return reinterpret_cast<const float *>(&v);
}

float *floats(qg_vec3 &v) {
    return reinterpret_cast<float *>(&v);
}

dtPolyRef handle(const qg_spot &spot) {
    return static_cast<dtPolyRef>(spot.polygon);
}

qg_spot find_nearest(void *self, qg_vec3 point) {
    const auto &state = *static_cast<detour_state *>(self);
    const qg_vec3 reach = {SNAP_HORIZONTAL, SNAP_VERTICAL, SNAP_HORIZONTAL};
    dtPolyRef polygon = 0;
    qg_spot nearest{};
    state.query.findNearestPoly(floats(point), floats(reach), &state.filter, &polygon,
                                floats(nearest.position));
    nearest.polygon = polygon;
    return nearest;
}

path_result find_path(void *self, qg_vec3 start, qg_vec3 goal) {
    auto &state = *static_cast<detour_state *>(self);
    const qg_spot from = find_nearest(self, start), to = find_nearest(self, goal);
    int polygons = 0, points = 0;
    if (!from.polygon || !to.polygon ||
        dtStatusFailed(state.query.findPath(handle(from), handle(to), floats(from.position),
                                            floats(to.position), &state.filter,
                                            state.corridor.data(), &polygons, MAX_NODES)) ||
        dtStatusFailed(state.query.findStraightPath(
            floats(from.position), floats(to.position), state.corridor.data(), polygons,
            floats(state.points[0]), nullptr, nullptr, &points, MAX_NODES)))
        return {QG_PATH_FAILED, 0, nullptr};
    // Detour returns a corridor toward a goal that it cannot reach, so look at where it ends.
    const bool complete = state.corridor[static_cast<size_t>(polygons) - 1] == handle(to);
    return {complete ? QG_PATH_COMPLETE : QG_PATH_PARTIAL, static_cast<size_t>(points),
            state.points.data()};
}

void cast_ray(void *self, qg_spot start, qg_vec3 target) {
    const auto &state = *static_cast<detour_state *>(self);
    dtRaycastHit hit{};
    state.query.raycast(handle(start), floats(start.position), floats(target), &state.filter, 0,
                        &hit);
}

exact_solver *make_solver(void *self) {
    return detour_solver(*static_cast<detour_state *>(self)->mesh);
}

exact_point locate(void *self, qg_spot spot) {
    return detour_locate(*static_cast<detour_state *>(self)->mesh, spot);
}

void destroy(void *self) {
    delete static_cast<detour_state *>(self);
}

} // namespace

backend detour_backend(const detour_mesh *mesh) {
    if (!mesh) return {};
    auto state = std::make_unique<detour_state>();
    state->mesh = mesh;
    if (dtStatusFailed(state->query.init(&mesh->tiles, MAX_NODES))) throw std::bad_alloc();
    state->corridor.resize(MAX_NODES);
    state->points.resize(MAX_NODES);
    // Detour's raycast finds no height, so the same function serves for both kinds of ray.
    return {state.release(), find_path,   find_nearest, cast_ray,
            cast_ray,        make_solver, locate,       destroy};
}
