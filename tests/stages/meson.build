stages_dep = declare_dependency(
  link_with: static_library('stages', 'stages.c',
    dependencies: [qinggong_internal_dep, test_support_dep]),
  dependencies: [qinggong_internal_dep, test_support_dep],
)

foreach name : ['spans', 'gaps', 'floor', 'regions', 'outlines', 'delaunay', 'polygons', 'heights',
                'memory']
  test('stage_' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: stages_dep),
    suite: 'stages', timeout: 300)
endforeach
