bench_report_dep = declare_dependency(
  link_with: static_library('bench_report',
    'heap_counter.c', 'report.c', 'report_json.c', 'report_markdown.c', 'targets.c', 'timing.c',
    include_directories: public_headers,
    dependencies: import_dep),
  include_directories: [include_directories('.'), public_headers],
  dependencies: import_dep,
)

bench_sources = files(
  'bakes.c',
  'bench.c',
  'crowds.c',
  'filters.c',
  'followers.c',
  'generated.c',
  'long_paths.c',
  'machine.c',
  'main.c',
  'options.c',
  'path_length.c',
  'qinggong_backend.c',
  'queries.c',
  'rebuilds.c',
  'replanning.c',
  'workload.c',
)

# The tests' exact solver needs no cmocka. Only it and filters.c go past the public API.
bench_sources += files('../tests/query/exact.c', '../tests/query/exact_world.c')

# Recast and Detour are used here and nowhere else. Debian ships them without a pkg-config file.
recast_deps = []
have_recast = add_languages('cpp', required: get_option('recast'), native: false)
if have_recast
  cpp = meson.get_compiler('cpp')
  foreach name : ['Recast', 'Detour', 'DetourCrowd']
    recast_deps += cpp.find_library(name, required: get_option('recast'))
    have_recast = have_recast and recast_deps[-1].found()
  endforeach
endif

bench_headers = include_directories('../tests/query')

# It is compiled even when Recast is there, so that the compilers and the linter always see it.
recast_disabled = static_library('recast_disabled', 'recast_disabled.c',
  include_directories: [bench_headers, public_headers])

if have_recast
  bench_sources += files(
    'detour_backend.cpp', 'detour_crowd.cpp', 'detour_portals.cpp',
    'recast_bake.cpp', 'recast_memory.cpp')
  recast_deps += declare_dependency(
    include_directories: include_directories(get_option('recast_headers'), is_system: true))
else
  recast_deps = [declare_dependency(link_with: recast_disabled)]
endif

executable('qinggong-bench', bench_sources,
  include_directories: bench_headers,
  dependencies: [qinggong_internal_dep, bench_report_dep, jobs_dep, recast_deps],
  cpp_args: ['-Wconversion', '-Wshadow'],
  override_options: have_recast ? ['cpp_std=c++17'] : [],
)

executable('qinggong-bench-worlds', 'worlds.c',
  dependencies: [qinggong_internal_dep, bench_report_dep])
