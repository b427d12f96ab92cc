bench_report_dep = declare_dependency(
  link_with: static_library('bench_report',
    'report.c', 'report_json.c', 'report_markdown.c', 'timing.c', dependencies: import_dep),
  include_directories: include_directories('.'),
  dependencies: import_dep,
)

bench_sources = files(
  'bakes.c',
  'bench.c',
  'chase.c',
  'excess.c',
  'field.c',
  'main.c',
  'options.c',
  'ours.c',
  'queries.c',
  'sizes.c',
)

# The tests' exact solver needs no cmocka. It alone reads our mesh past the public API.
bench_sources += files('../tests/query/exact.c', '../tests/query/exact_world.c')

# Recast and Detour are used here and nowhere else. Debian ships them without a pkg-config file.
rival_deps = []
have_rival = add_languages('cpp', required: get_option('recast'), native: false)
if have_rival
  cpp = meson.get_compiler('cpp')
  foreach name : ['Recast', 'Detour']
    rival_deps += cpp.find_library(name, required: get_option('recast'))
    have_rival = have_rival and rival_deps[-1].found()
  endforeach
endif

if have_rival
  bench_sources += files('rival_bake.cpp', 'rival_exact.cpp', 'rival_memory.cpp', 'rival_query.cpp')
  rival_deps += declare_dependency(
    include_directories: include_directories(get_option('recast_headers'), is_system: true))
else
  bench_sources += files('rival_absent.c')
  rival_deps = []
endif

executable('qinggong-bench', bench_sources,
  include_directories: include_directories('../tests/query'),
  dependencies: [qinggong_internal_dep, bench_report_dep, rival_deps],
  cpp_args: ['-Wconversion', '-Wshadow'],
  override_options: have_rival ? ['cpp_std=c++17'] : [],
)
