# The exact solver knows nothing of the library, so the benchmark can run it on any mesh.
exact_dep = declare_dependency(
  link_with: static_library('exact', 'exact.c', dependencies: system_deps),
  include_directories: include_directories('.'),
  dependencies: system_deps,
)
exact_world_dep = declare_dependency(
  link_with: static_library('exact_world', 'exact_world.c',
    dependencies: [exact_dep, qinggong_internal_dep]),
  dependencies: [exact_dep, qinggong_internal_dep],
)

query_fixture_dep = declare_dependency(
  link_with: static_library('query_fixture', 'fixture.c',
    dependencies: [exact_world_dep, test_support_dep]),
  dependencies: [exact_world_dep, test_support_dep],
)

foreach name : ['crowd', 'doors', 'ends', 'moves', 'exact', 'follower', 'graph_cache', 'jams', 'links', 'memory', 'paths', 'points', 'surface', 'tactics', 'tile_graph', 'worlds']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: query_fixture_dep),
    suite: 'query', timeout: 300)
endforeach
if have_threads
  test('query_threads',
    executable('test_threads', 'test_threads.c', dependencies: query_fixture_dep),
    suite: 'threads', timeout: 300)
endif

if have_tools
  test('levels', executable('test_levels', 'test_levels.c',
      dependencies: [query_fixture_dep, import_dep]),
    args: meson.project_source_root() / '..' / 'shared' / 'levels', suite: 'query', timeout: 600)
endif
