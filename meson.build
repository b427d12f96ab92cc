project('qinggong', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'default_library=static'],
)

cc = meson.get_compiler('c')
# A fused multiply-add rounds differently, and every platform must give the same bytes.
add_project_arguments(
  cc.get_supported_arguments(
    '-ffp-contract=off', '-fno-math-errno',
    '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wundef',
    '-Wcast-qual', '-Wformat=2',
  ),
  '-D_POSIX_C_SOURCE=200809L',
  language: 'c',
)

subdir('src')

stb_dep = dependency('stb', required: get_option('tools'), include_type: 'system')
have_tools = stb_dep.found()
if have_tools
  subdir('tools')
  subdir('bench')
endif

if get_option('tests').allowed()
  subdir('tests')
  subdir('examples')
endif
