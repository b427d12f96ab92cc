# The runtime is all that a shipped game needs; the baker builds on it.
runtime_sources = []
baker_sources = []
subdir('base')
subdir('base/simd')
subdir('runtime/mesh')
subdir('runtime/moves')
subdir('runtime/format')
subdir('runtime/graph')
subdir('runtime/world')
subdir('runtime/query')
subdir('runtime/path')
subdir('runtime/agent')
subdir('baker/voxel')
subdir('baker/terrain')
subdir('baker/region')
subdir('baker/contour')
subdir('baker/polygon')
subdir('baker/link')
subdir('baker/pipeline')
subdir('baker/pipeline/rebuild')
subdir('debug/draw')
subdir('debug/stages')
subdir('debug/explain')
subdir('api')

public_headers = include_directories('../include')
private_headers = include_directories('.')
system_deps = [cc.find_library('m', required: false)]
if have_baker and have_threads and host_machine.system() != 'windows'
  system_deps += dependency('threads')
endif

# The tools and the tests link these objects, one for each source, so that a change builds quickly.
# The libraries that are installed or embedded are made in tools/package.
qinggong_lib = static_library('qinggong', runtime_sources, baker_sources,
  build_by_default: false,
  include_directories: [public_headers, private_headers],
  dependencies: system_deps,
  gnu_symbol_visibility: 'hidden',
)
qinggong_dep = declare_dependency(
  link_with: qinggong_lib,
  include_directories: public_headers,
  dependencies: system_deps,
)

# What links with this needs nothing of the baker.
qinggong_runtime_dep = declare_dependency(
  link_with: static_library('qinggong_runtime', build_by_default: false,
    objects: qinggong_lib.extract_objects(runtime_sources)),
  include_directories: public_headers,
  dependencies: cc.find_library('m', required: false),
)

# Tests of single stages reach past the public API.
qinggong_internal_dep = declare_dependency(
  link_with: static_library('qinggong_internal', build_by_default: false,
    objects: qinggong_lib.extract_all_objects(recursive: false)),
  include_directories: [public_headers, private_headers],
  dependencies: system_deps,
)
