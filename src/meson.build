# The runtime is all that a shipped game needs; the baker builds on it.
runtime_sources = files(
  'base/arena.c',
  'base/error.c',
  'base/names.c',
  'base/settings.c',
  'base/sort.c',
  'navmesh/arcs.c',
  'navmesh/files.c',
  'navmesh/format_bytes.c',
  'navmesh/format_link.c',
  'navmesh/format_mesh.c',
  'navmesh/format_tile.c',
  'navmesh/hand_link.c',
  'navmesh/link.c',
  'navmesh/map.c',
  'navmesh/mesh.c',
  'navmesh/surface.c',
  'navmesh/survey.c',
  'navmesh/tile.c',
  'navmesh/triangle_bands.c',
  'navmesh/world.c',
  'navmesh/world_changes.c',
)
subdir('query')

baker_sources = files(
  'base/system.c',
  'voxel/canvas.c',
  'voxel/chambers.c',
  'voxel/erode.c',
  'voxel/floor.c',
  'voxel/measures.c',
  'voxel/paint.c',
  'voxel/probes.c',
  'voxel/spans.c',
  'voxel/stencil.c',
  'region/regions.c',
  'region/watershed.c',
  'contour/outlines.c',
  'contour/simplify.c',
  'contour/trace.c',
  'contour/untangle.c',
  'polygon/delaunay.c',
  'polygon/footing.c',
  'polygon/heights.c',
  'polygon/polygons.c',
  'polygon/safety.c',
  'link/air.c',
  'link/climb.c',
  'link/crossing.c',
  'link/edges.c',
  'link/glances.c',
  'link/ledges.c',
  'link/links.c',
  'link/merge.c',
  'link/pairs.c',
  'link/review.c',
  'link/short_walk.c',
  'link/stand_in.c',
  'link/sweep.c',
  'link/thin.c',
  'link/validate.c',
  'bake/bake.c',
  'bake/bins.c',
  'bake/level.c',
  'bake/link_pass.c',
  'bake/mesh_pass.c',
  'bake/no_floor.c',
  'bake/seal.c',
  'bake/world_pass.c',
  'explain/blame.c',
  'explain/explain.c',
  'explain/why_floor.c',
  'explain/why_link.c',
)

public_headers = include_directories('../include')
private_headers = include_directories('.')
system_deps = [cc.find_library('m', required: false), dependency('threads')]

qinggong_lib = library('qinggong', runtime_sources, baker_sources,
  include_directories: [public_headers, private_headers],
  dependencies: system_deps,
  gnu_symbol_visibility: 'hidden',
)
qinggong_dep = declare_dependency(
  link_with: qinggong_lib,
  include_directories: public_headers,
  dependencies: system_deps,
)

# Tests of single stages reach past the public API.
qinggong_internal_dep = declare_dependency(
  link_with: static_library('qinggong_internal', build_by_default: false,
    objects: qinggong_lib.extract_all_objects(recursive: false)),
  include_directories: [public_headers, private_headers],
  dependencies: system_deps,
)
