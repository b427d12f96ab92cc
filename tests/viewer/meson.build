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
test('viewer_page', node, args: files('test_page.cjs'), suite: 'viewer', timeout: 600, priority: 1,
  env: {'QINGGONG': qinggong_exe.full_path(), 'TOWN': town_exe.full_path(),
        'TRIP': trip_exe.full_path()},
  depends: [qinggong_exe, town_exe, trip_exe])
