test_folder_dep = declare_dependency(
  link_with: static_library('test_folder', 'folder.c', dependencies: test_support_dep),
  dependencies: test_support_dep,
)
foreach name : ['level', 'number', 'tables']
  test(name, executable('test_' + name, 'test_' + name + '.c',
    dependencies: [import_dep, test_folder_dep]), suite: 'import')
endforeach
