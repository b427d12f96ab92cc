test('draw', executable('test_draw', 'test_draw.c', dependencies: [test_support_dep, qinggong_dep]), suite: 'draw')

if have_tools
  test('guide_pictures', find_program('test_guide.sh'), suite: 'draw', timeout: 300,
    args: [meson.project_source_root() / 'docs', qinggong_exe])
endif
