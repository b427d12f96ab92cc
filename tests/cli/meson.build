# These run the command itself. Python, which Meson needs anyway, checks the JSON that it writes.
tool_environment = {
  'QINGGONG': qinggong_exe.full_path(),
  'PYTHON': find_program('python3').full_path(),
}
tool_lib = static_library('test_tool', 'image.c', 'tool.c',
  dependencies: [stb_dep, test_folder_dep],
)
foreach name : ['bake', 'check', 'crowd', 'errors', 'explain', 'export', 'moves', 'outputs', 'path', 'pipeline']
  test(name, executable('test_' + name, 'test_' + name + '.c',
    link_with: tool_lib,
    dependencies: [import_dep, test_folder_dep],
  ), suite: 'cli', env: tool_environment, depends: qinggong_exe, timeout: 120)
endforeach
test('level_files', executable('test_level_files', 'test_level_files.c',
  c_args: [
    '-DHAVE_ASSIMP=@0@'.format(assimp_dep.found().to_int()),
    '-DIS_SANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int()),
    '-DLEVELS="@0@"'.format(meson.project_source_root() / '../shared/levels'),
  ],
  link_with: tool_lib,
  dependencies: [import_dep, test_folder_dep],
), suite: 'cli', env: tool_environment, depends: qinggong_exe, timeout: 120)
test('shard_script', find_program('test_shard_script.sh'), args: files('../../tools/bake-shards.sh'),
  suite: 'cli', env: tool_environment, depends: qinggong_exe, timeout: 120)
test('cmake_version', find_program('test_cmake_version.sh'),
  args: files('../../tools/package/qinggong-config-version.cmake.in'), suite: 'cli')
