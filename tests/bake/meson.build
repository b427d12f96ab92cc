bake_fixture_dep = declare_dependency(
  link_with: static_library('bake_fixture', 'audit.c', 'fixture.c', 'random_level.c',
    'village.c',
    dependencies: [stages_dep]),
  dependencies: [stages_dep],
)

foreach name : ['areas', 'errors', 'first_sizes', 'frames',
                'hand_links', 'kernels', 'limits', 'pipeline_failures',
                'properties', 'pruning', 'scaling', 'sealing', 'seams']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: bake_fixture_dep),
    suite: 'bake', timeout: 600)
endforeach
test('pipeline', executable('test_pipeline', 'test_pipeline.c', dependencies: bake_fixture_dep),
  suite: ['bake', 'threads'], timeout: 600)
test('version_1_file',
  executable('test_version_1_file', 'test_version_1_file.c', dependencies: bake_fixture_dep),
  args: meson.current_source_dir() / 'version_1.qgnav', suite: 'bake')
test('version_2_file',
  executable('test_version_2_file', 'test_version_2_file.c', dependencies: bake_fixture_dep),
  args: files('version_2.qgnav', 'version_2.world', 'version_2.follower'), suite: 'bake')
test('bake_threads', executable('test_threads', 'test_threads.c', dependencies: bake_fixture_dep),
  suite: 'threads', timeout: 600)

if have_tools
  test('bake_levels', executable('test_levels', 'test_levels.c',
      dependencies: [bake_fixture_dep, import_dep]),
    args: meson.project_source_root() / '..' / 'shared' / 'levels', suite: 'bake', timeout: 600)
endif
