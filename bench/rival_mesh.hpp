/* rival_mesh.hpp: what the rival's bake hands to its queries. */
#ifndef BENCH_RIVAL_MESH_HPP
#define BENCH_RIVAL_MESH_HPP

#include "rival.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <vector>

struct rival_mesh {
    dtNavMesh tiles;
    double cell_size; // metres

    // Set up by rival_contender().
    dtNavMeshQuery query;
    dtQueryFilter filter;
    std::vector<dtPolyRef> corridor;
    std::vector<qg_vec3> points;
};

// The contender's `solver` and `locate`.
exact_solver *rival_solver(void *self);
exact_point rival_locate(void *self, qg_spot spot);

#endif
