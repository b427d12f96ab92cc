test_folder_dep = declare_dependency(
  link_with: static_library('test_folder', 'folder.c', dependencies: test_support_dep),
  dependencies: test_support_dep,
)
shapes_lib = static_library('test_shapes', 'shapes.c', dependencies: [import_dep, test_support_dep])
foreach name : ['heightmaps', 'level', 'number', 'tables'] + (assimp_dep.found() ? ['models'] : [])
  test(name, executable('test_' + name, 'test_' + name + '.c',
    link_with: shapes_lib,
    dependencies: [picture_dep, test_folder_dep],
  ), suite: 'import')
endforeach
test('no_assimp', executable('test_no_assimp', 'test_no_assimp.c', no_assimp_source,
  dependencies: [import_dep, test_support_dep],
), suite: 'import')
