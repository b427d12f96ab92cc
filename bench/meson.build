bench_report_dep = declare_dependency(
  link_with: static_library('bench_report',
    'report.c', 'report_json.c', 'report_markdown.c', 'targets.c', 'timing.c',
    dependencies: import_dep),
  include_directories: include_directories('.'),
  dependencies: import_dep,
)

bench_sources = files(
  'across.c',
  'bakes.c',
  'bench.c',
  'chase.c',
  'excess.c',
  'field.c',
  'machine.c',
  'main.c',
  'options.c',
  'ours.c',
  'queries.c',
  'rebuilds.c',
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

bench_headers = include_directories('../tests/query')

# It is compiled even when Recast is there, so that the compilers and the linter always see it.
absent_rival = static_library('rival_absent', 'rival_absent.c',
  include_directories: [bench_headers, public_headers])

if have_rival
  bench_sources += files('rival_bake.cpp', 'rival_exact.cpp', 'rival_memory.cpp', 'rival_query.cpp')
  rival_deps += declare_dependency(
    include_directories: include_directories(get_option('recast_headers'), is_system: true))
else
  rival_deps = [declare_dependency(link_with: absent_rival)]
endif

executable('qinggong-bench', bench_sources,
  include_directories: bench_headers,
  dependencies: [qinggong_internal_dep, bench_report_dep, rival_deps],
  cpp_args: ['-Wconversion', '-Wshadow'],
  override_options: have_rival ? ['cpp_std=c++17'] : [],
)

executable('qinggong-bench-worlds', 'worlds.c',
  dependencies: [qinggong_internal_dep, bench_report_dep])
