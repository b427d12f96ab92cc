if not have_viewer
  test('viewer_absent', find_program('test_absent.sh'), suite: 'viewer',
    env: {'QINGGONG': qinggong_exe.full_path()}, depends: qinggong_exe)
  subdir_done()
endif

node = find_program('node', required: false)
if not node.found()
  message('The viewer is not tested, for want of node')
  subdir_done()
endif
# On Linux, Firefox has WebGL only with a display.
xvfb = find_program('xvfb-run', required: false)
foreach name : ['page', 'baking', 'firefox']
  script = files('test_' + name + '.cjs')
  needs_xvfb = name == 'firefox' and xvfb.found()
  test('viewer_' + name, needs_xvfb ? xvfb : node,
    args: needs_xvfb ? ['--auto-servernum', node.full_path(), script] : script,
    suite: 'viewer', timeout: 600, priority: 1, depends: [qinggong_exe, town_exe, trip_exe],
    env: {'QINGGONG': qinggong_exe.full_path(), 'TOWN': town_exe.full_path(),
          'TRIP': trip_exe.full_path()})
endforeach
