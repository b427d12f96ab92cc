town_files = custom_target('town', output: ['town.obj', 'town.links'],
  command: [town_exe, '@OUTPUT@'])

test('town', executable('test_town', 'test_town.c',
  dependencies: [picker_dep, qinggong_dep, test_support_dep]),
  args: [town_files, files('../../tools/demo/town.trips', '../../tools/demo/town.moves.ini')],
  suite: 'demo')
test('picker', executable('test_picker', 'test_picker.c',
  dependencies: [picker_dep, qinggong_dep, test_support_dep]), suite: 'demo')
test('busy_town', executable('test_busy_town', 'test_busy_town.c',
  dependencies: [import_dep, qinggong_dep, test_support_dep]),
  args: [town_files, '25', '1'], suite: 'demo', timeout: 300)
