import_deps = [qinggong_dep, stb_dep]
import_lib = static_library('qinggong_import',
  'arrays.c',
  'face.c',
  'import_error.c',
  'level.c',
  'links.c',
  'names.c',
  'number.c',
  'pairs.c',
  'table.c',
  'text.c',
  'trips.c',
  'typing.c',
  'volumes.c',
  dependencies: import_deps,
)

# Users write #include "import/level.h".
import_dep = declare_dependency(
  link_with: import_lib,
  include_directories: tools_headers,
  dependencies: import_deps,
)
