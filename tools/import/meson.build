import_deps = [stb_dep, cc.find_library('m', required: false)]
import_lib = static_library('qinggong_import',
  'arrays.c',
  'face.c',
  'level.c',
  'number.c',
  'text.c',
  include_directories: public_headers,
  dependencies: import_deps,
)

# Users write #include "import/level.h".
import_dep = declare_dependency(
  link_with: import_lib,
  include_directories: [tools_headers, public_headers],
  dependencies: import_deps,
)
