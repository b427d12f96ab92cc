rotated_scene_dep = declare_dependency(
  link_with: static_library('rotated_scene', 'rotated_scene.c', dependencies: query_fixture_dep),
  dependencies: query_fixture_dep,
)

foreach name : ['explain', 'named_moves', 'openings', 'review', 'search', 'thinning', 'tracks']
  test('links_' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: rotated_scene_dep),
    suite: 'links', timeout: 300)
endforeach

test('links_clearance', executable('test_clearance', 'test_clearance.c',
    dependencies: [qinggong_internal_dep, test_support_dep]), suite: 'links')

if have_tools
  test('links_brute_force', executable('test_brute_force', 'test_brute_force.c', 'brute_force.c',
      dependencies: [rotated_scene_dep, import_dep]),
    args: meson.project_source_root() / '..' / 'shared' / 'levels' / 'medieval_town.obj',
    suite: 'links', timeout: 600)
endif
