test('bake_and_path', executable('bake_and_path', 'bake_and_path.c', dependencies: qinggong_dep),
  suite: 'examples')
