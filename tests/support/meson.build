# Helpers that all tests share. It brings cmocka with it; include "support/testing.h".
test_support_headers = [include_directories('..'), public_headers]
test_support_dep = declare_dependency(
  link_with: static_library('test_support', 'heap.c', 'scene.c', 'scene_bake.c',
    include_directories: test_support_headers,
    dependencies: cmocka_dep,
  ),
  include_directories: test_support_headers,
  dependencies: [cmocka_dep, system_deps, have_threads ? dependency('threads') : []],
)
