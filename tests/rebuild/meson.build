rebuild_fixture_dep = declare_dependency(
  link_with: static_library('rebuild_fixture', 'world_fixture.c', dependencies: terrain_fixture_dep),
  dependencies: terrain_fixture_dep,
)

foreach name : ['changes', 'column_cache', 'reclassify', 'failures', 'fresh', 'saving', 'followers', 'soak']
  test('rebuild_' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: rebuild_fixture_dep),
    suite: 'rebuild', timeout: 600)
endforeach
if have_threads
  test('rebuild_threads',
    executable('test_threads', 'test_threads.c', dependencies: rebuild_fixture_dep),
    suite: 'threads', timeout: 600)
endif
if have_tools
  test('rebuild_levels', executable('test_levels', 'test_levels.c',
      dependencies: [rebuild_fixture_dep, import_dep]),
    args: meson.project_source_root() / '..' / 'shared' / 'levels', suite: 'rebuild', timeout: 600)
endif
