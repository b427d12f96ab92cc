/* rival_mesh.hpp: what the rival's bake hands to its queries. */
#ifndef BENCH_RIVAL_MESH_HPP
#define BENCH_RIVAL_MESH_HPP

#include "rival.h"

#include <DetourNavMesh.h>

struct rival_mesh {
    dtNavMesh tiles;
};

#endif
