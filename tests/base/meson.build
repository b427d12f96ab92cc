foreach name : ['arena', 'band_index', 'error', 'geometry', 'settings', 'sort', 'system']
  test(name, executable('test_' + name, 'test_' + name + '.c',
    dependencies: [qinggong_internal_dep, test_support_dep]), suite: 'base')
endforeach
