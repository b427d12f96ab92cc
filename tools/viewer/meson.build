# The viewer is the runtime compiled to WebAssembly, in a page with three.js. A build that lacks
# what that takes makes everything else, and the command says what was missing.
three_dir = get_option('three_dir')
wasm_flags = ['--target=wasm32-wasi', '-std=c11', '-O2', '-ffp-contract=off']
wasm_link_flags = ['--target=wasm32-wasi', '-mexec-model=reactor', '-Wl,--strip-all']

viewer_missing = []
if get_option('viewer').disabled()
  viewer_missing += 'the Meson option viewer, which is disabled'
else
  wasm_cc = find_program('clang', native: true, required: false)
  if not wasm_cc.found() or run_command(wasm_cc, wasm_link_flags, files('probe.c'), '-o',
      meson.current_build_dir() / 'probe.wasm', check: false).returncode() != 0
    viewer_missing += 'clang for WebAssembly (clang, lld, wasi-libc, libclang-rt-dev-wasm32)'
  endif
  if not import('fs').exists(three_dir / 'examples/js/controls/OrbitControls.js')
    viewer_missing += 'three.js (libjs-three)'
  endif
  zlib_dep = dependency('zlib', required: false, include_type: 'system')
  if not zlib_dep.found()
    viewer_missing += 'zlib (zlib1g-dev)'
  endif
endif
have_viewer = viewer_missing.length() == 0
viewer_lack = 'this build has no viewer, for want of ' + ' and '.join(viewer_missing)
assert(have_viewer or not get_option('viewer').enabled(), viewer_lack)

# These are built either way, so that the compilers and the linter always see them.
viewer_absent = static_library('viewer_absent', 'page_absent.c',
  c_args: '-DVIEWER_MISSING="@0@"'.format(viewer_lack), dependencies: picture_dep)
static_library('viewer_bridge', 'bridge.c', 'probe.c', dependencies: qinggong_dep)

if not have_viewer
  message(viewer_lack)
  viewer_dep = declare_dependency(link_with: viewer_absent)
  subdir_done()
endif

to_wasm = generator(wasm_cc,
  arguments: wasm_flags + ['-I' + meson.project_source_root() / 'include',
    '-I' + meson.project_source_root() / 'src', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@',
    '-o', '@OUTPUT@'],
  output: '@BASENAME@.o',
  depfile: '@BASENAME@.d',
)
runtime_wasm = custom_target('runtime.wasm',
  input: to_wasm.process(runtime_sources + files('bridge.c'),
    preserve_path_from: meson.project_source_root()),
  output: 'runtime.wasm',
  command: [wasm_cc, wasm_link_flags, '@INPUT@', '-o', '@OUTPUT@'],
)

page_files = []
foreach name : ['shell.html', 'style.css', 'batches.js', 'contents.js', 'dom.js', 'figure.js',
                'floor.js', 'level.js', 'links.js', 'main.js', 'panel.js', 'payload.js',
                'route.js', 'runtime.js', 'teleports.js', 'trip.js', 'viewport.js']
  page_files += files('page' / name)
endforeach
page_shell = custom_target('page_shell.c',
  input: [runtime_wasm, page_files],
  output: 'page_shell.c',
  command: [find_program('pack.py'), '@OUTPUT@', three_dir, '@INPUT@'],
)

viewer_dep = declare_dependency(
  link_with: static_library('viewer', 'page.c', 'payload.c', page_shell,
    dependencies: [picture_dep, zlib_dep]),
)
