drafts_lib = static_library('drafts', 'drafts.c',
  dependencies: [qinggong_internal_dep, test_support_dep])

foreach name : ['crop', 'damage', 'files', 'format', 'link', 'map', 'tile', 'world']
  test(name, executable('test_' + name, 'test_' + name + '.c', link_with: drafts_lib,
    dependencies: [qinggong_internal_dep, test_support_dep]), suite: 'mesh')
endforeach
