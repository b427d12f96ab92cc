/* detour_crowd.cpp: DetourCrowd behind the interface of crowd_backend.h, with every kind of
 * steering on, its high-quality sampling, and a range of 4 radii for neighbours and walls. */
#include "recast_internal.hpp"

#include <DetourCrowd.h>

#include <memory>
#include <new>

namespace {

dtCrowd &crowd_of(void *self) {
    return *static_cast<dtCrowd *>(self);
}

void add(void *self, qg_vec3 position) {
    dtCrowdAgentParams walker{};
    walker.radius = WALKER_RADIUS;
    walker.height = WALKER_HEIGHT;
    walker.maxSpeed = WALKER_SPEED;
    walker.maxAcceleration = WALKER_ACCELERATION;
    walker.collisionQueryRange = 4 * WALKER_RADIUS;
    walker.pathOptimizationRange = 30 * WALKER_RADIUS;
    walker.separationWeight = 2;
    walker.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE |
                         DT_CROWD_SEPARATION | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
    crowd_of(self).addAgent(&position.x, &walker);
}

void set_goal(void *self, uint32_t agent, qg_vec3 goal) {
    dtCrowd &crowd = crowd_of(self);
    const float reach[] = {SNAP_HORIZONTAL, SNAP_VERTICAL, SNAP_HORIZONTAL};
    dtPolyRef polygon = 0;
    float nearest[3];
    crowd.getNavMeshQuery()->findNearestPoly(&goal.x, reach, crowd.getFilter(0), &polygon, nearest);
    if (polygon) crowd.requestMoveTarget(static_cast<int>(agent), polygon, nearest);
}

void update(void *self, float seconds) {
    crowd_of(self).update(seconds, nullptr);
}

qg_vec3 position(void *self, uint32_t agent) {
    const float *p = crowd_of(self).getAgent(static_cast<int>(agent))->npos;
    return {p[0], p[1], p[2]};
}

void destroy(void *self) {
    delete &crowd_of(self);
}

} // namespace

crowd_backend detour_crowd(const detour_mesh *mesh, uint32_t capacity) {
    if (!mesh) return {};
    auto crowd = std::make_unique<dtCrowd>();
    // A crowd only reads its mesh, but does not declare that.
    if (!crowd->init(static_cast<int>(capacity), WALKER_RADIUS,
                     const_cast<dtNavMesh *>(&mesh->tiles)))
        throw std::bad_alloc();
    dtObstacleAvoidanceParams sampling = *crowd->getObstacleAvoidanceParams(0);
    sampling.velBias = 0.5f;
    sampling.adaptiveDivs = 7;
    sampling.adaptiveRings = 3;
    sampling.adaptiveDepth = 3;
    crowd->setObstacleAvoidanceParams(0, &sampling);
    return {crowd.release(), add, set_goal, update, position, destroy};
}
