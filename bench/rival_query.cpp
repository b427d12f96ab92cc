/* rival_query.cpp: Detour as a contender. It has its largest node pool, and buffers that are long
 * enough for any path which that pool can find. */
#include "rival_mesh.hpp"

#include <new>

namespace {

constexpr int MOST_NODES = 65535;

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
    const auto &mesh = *static_cast<rival_mesh *>(self);
    const qg_vec3 reach = {SNAP_REACH, SNAP_RISE, SNAP_REACH};
    dtPolyRef polygon = 0;
    qg_spot nearest{};
    mesh.query.findNearestPoly(floats(point), floats(reach), &mesh.filter, &polygon,
                               floats(nearest.position));
    nearest.polygon = polygon;
    return nearest;
}

route find_path(void *self, qg_vec3 start, qg_vec3 goal) {
    auto &mesh = *static_cast<rival_mesh *>(self);
    const qg_spot from = find_nearest(self, start), to = find_nearest(self, goal);
    int polygons = 0, points = 0;
    if (!from.polygon || !to.polygon ||
        dtStatusFailed(mesh.query.findPath(handle(from), handle(to), floats(from.position),
                                           floats(to.position), &mesh.filter, mesh.corridor.data(),
                                           &polygons, MOST_NODES)) ||
        dtStatusFailed(mesh.query.findStraightPath(
            floats(from.position), floats(to.position), mesh.corridor.data(), polygons,
            floats(mesh.points[0]), nullptr, nullptr, &points, MOST_NODES)))
        return {QG_PATH_FAILED, 0, nullptr};
    const bool complete = mesh.corridor[static_cast<size_t>(polygons) - 1] == handle(to);
    return {complete ? QG_PATH_COMPLETE : QG_PATH_PARTIAL, static_cast<size_t>(points),
            mesh.points.data()};
}

void cast_ray(void *self, qg_spot start, qg_vec3 target) {
    const auto &mesh = *static_cast<rival_mesh *>(self);
    dtRaycastHit hit{};
    mesh.query.raycast(handle(start), floats(start.position), floats(target), &mesh.filter, 0,
                       &hit);
}

void destroy(void *self) {
    rival_destroy(static_cast<rival_mesh *>(self));
}

} // namespace

contender rival_contender(rival_mesh *mesh) {
    if (!mesh) return {};
    if (dtStatusFailed(mesh->query.init(&mesh->tiles, MOST_NODES))) throw std::bad_alloc();
    mesh->corridor.resize(MOST_NODES);
    mesh->points.resize(MOST_NODES);
    return {mesh, find_path, find_nearest, cast_ray, cast_ray, rival_solver, rival_locate, destroy};
}
