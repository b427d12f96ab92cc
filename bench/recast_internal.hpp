/* recast_internal.hpp: what the files that call Recast and Detour share. */
#ifndef BENCH_RECAST_INTERNAL_HPP
#define BENCH_RECAST_INTERNAL_HPP

#include "heap_counter.h"
#include "recast_api.h"

#include <DetourNavMesh.h>

struct detour_mesh {
    dtNavMesh tiles;
    double cell_size; // metres
};

// Starts counting what Recast and Detour allocate, if that has not started yet, and returns the
// counter. It must be called before they allocate anything.
heap_counter &recast_heap();

// These two give Detour's mesh to the exact solver; see `solver` and `locate` in backend.h.
exact_solver *detour_solver(const detour_mesh &mesh);
exact_point detour_locate(const detour_mesh &mesh, qg_spot spot);

#endif
