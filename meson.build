project('qinggong', 'c',
  version: run_command(find_program('python3', 'python'), '-c',
    'import sys; print(open(sys.argv[1]).read().split("#define QG_VERSION ")[1].split()[0][1:-1])',
    files('include/qinggong/base.h'), check: true).stdout().strip(),
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'default_library=both'],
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
# With this, GCC can use AVX2 on Windows; see src/base/simd/simd.h.
unaligned_moves = '-Wa,-muse-unaligned-vector-move'
if host_machine.system() == 'windows' and cc.get_id() == 'gcc' and cc.has_argument(unaligned_moves)
  add_project_arguments(unaligned_moves, '-DQG_UNALIGNED_MOVES', language: 'c')
  add_project_link_arguments(unaligned_moves, language: 'c')  # for link-time optimization
endif

have_baker = get_option('baker')
have_threads = get_option('threads') and host_machine.system() != 'wasi'
if not have_threads
  add_project_arguments('-DQG_NO_THREADS', language: 'c')
endif
python = [find_program('python3', 'python'), '-B']

subdir('src')
if get_option('libraries')
  subdir('tools/package')
  subdir('tools/bindings')
endif

# A project that embeds this one gets the library alone, unless it asks for more.
extras = {}
foreach name : ['tools', 'tests']
  extras += {name: get_option(name).disable_auto_if(meson.is_subproject()).require(
    have_baker, error_message: 'the ' + name + ' need -Dbaker=true')}
endforeach

stb_dep = dependency('stb', required: extras['tools'], include_type: 'system')
tool_deps = [
  stb_dep,
  dependency('iconv', required: extras['tools']),
  dependency('inih', required: extras['tools'], include_type: 'system'),
  dependency('jansson', version: '>= 2.13', required: extras['tools'], include_type: 'system'),
  cc.find_library('csv', has_headers: 'csv.h', required: extras['tools']),
]
have_tools = true
foreach needed : tool_deps
  have_tools = have_tools and needed.found()
endforeach
if have_tools
  subdir('tools')
  subdir('bench')
endif

if extras['tests'].allowed()
  subdir('tests')
  subdir('examples')
endif
# The fuzz harnesses need no test framework, and are built even when the other tests are not.
if have_tools and (get_option('fuzz') or extras['tests'].allowed()) and not meson.is_cross_build()
  subdir('tests/fuzz')
endif
