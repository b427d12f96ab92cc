import_sources = files(
  'arrays.c',
  'binary.c',
  'face.c',
  'formats.c',
  'header.c',
  'heightmap.c',
  'heightmap_triangles.c',
  'import_error.c',
  'level.c',
  'links.c',
  'looks.c',
  'model_checks.c',
  'names.c',
  'number.c',
  'obj.c',
  'pairs.c',
  'parts.c',
  'placing.c',
  'ply_check.c',
  'table.c',
  'text.c',
  'trips.c',
  'typing.c',
  'volumes.c',
)
assimp_option = get_option('assimp').require(cc.has_function('fork'),
  error_message: 'Assimp runs in a process of its own, which needs fork()')
assimp_dep = dependency('assimp', version: '>= 5.1', required: assimp_option,
  include_type: 'system')
no_assimp_source = files('model_absent.c')
import_sources += assimp_dep.found() ? files('apart.c', 'model.c', 'model_files.c') : no_assimp_source

import_deps = [qinggong_dep, stb_dep, assimp_dep]
import_lib = static_library('qinggong_import', import_sources, dependencies: import_deps)

# Users write #include "import/level.h".
import_dep = declare_dependency(
  link_with: import_lib,
  include_directories: tools_headers,
  dependencies: import_deps,
)
