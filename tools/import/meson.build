import_sources = files(
  'arrays.c',
  'binary.c',
  'formats.c',
  'gltf.c',
  'heightmap.c',
  'import_error.c',
  'key_value.c',
  'level.c',
  'links.c',
  'model_repair.c',
  'moves.c',
  'names.c',
  'number.c',
  'obj.c',
  'parts.c',
  'places.c',
  'ply.c',
  'table.c',
  'table_header.c',
  'text.c',
  'transform.c',
  'triangulate.c',
  'trips.c',
  'typography.c',
  'unicode.c',
  'volumes.c',
)
assimp_option = get_option('assimp').require(cc.has_function('fork'),
  error_message: 'Assimp runs in a process of its own, which needs fork()')
assimp_dep = dependency('assimp', version: '>= 5.1', required: assimp_option,
  include_type: 'system')
no_assimp_source = files('model_absent.c')
import_sources += assimp_dep.found() ? files('fbx.c', 'subprocess.c', 'model.c', 'model_io.c') : no_assimp_source

import_deps = [qinggong_dep, assimp_dep] + tool_deps
import_lib = static_library('qinggong_import', import_sources, dependencies: import_deps)

# Users write #include "import/level.h".
import_dep = declare_dependency(
  link_with: import_lib,
  include_directories: tools_headers,
  dependencies: import_deps,
)
