bake_fixture_dep = declare_dependency(
  link_with: static_library('bake_fixture', 'audit.c', 'fixture.c', 'random_level.c',
    dependencies: [qinggong_internal_dep, test_support_dep]),
  dependencies: [qinggong_internal_dep, test_support_dep],
)

foreach name : ['properties']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: bake_fixture_dep),
    suite: 'bake', timeout: 600)
endforeach
