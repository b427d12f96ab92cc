import_deps = [qinggong_dep, stb_dep]
import_lib = static_library('qinggong_import',
  'arrays.c',
  'face.c',
  'level.c',
  'links.c',
  'names.c',
  'number.c',
  'table.c',
  'text.c',
  'trips.c',
  'volumes.c',
  dependencies: import_deps,
)

# Users write #include "import/level.h".
import_dep = declare_dependency(
  link_with: import_lib,
  include_directories: tools_headers,
  dependencies: import_deps,
)
