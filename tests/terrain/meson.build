terrain_fixture_dep = declare_dependency(
  link_with: static_library('terrain_fixture', 'compare.c', dependencies: bake_fixture_dep),
  dependencies: bake_fixture_dep,
)

foreach name : ['heightmaps', 'voxels', 'obstacles', 'kept_spans']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: terrain_fixture_dep),
    suite: 'terrain', timeout: 600)
endforeach
