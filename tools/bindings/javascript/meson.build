# The whole library as WebAssembly, and the npm package around it. The viewer is built on both.
# The vectorizer of straight-line code is off, since its two-lane vectors are slower than scalars.
wasm_target = ['--target=wasm32-wasi', '-O3', '-flto', '-fno-slp-vectorize', '-msimd128',
  '-mbulk-memory', '-mnontrapping-fptoint', '-msign-ext']
wasm_flags = wasm_target + ['-std=c11', '-ffp-contract=off', '-fno-math-errno',
  '-ftls-model=local-exec', '-D_POSIX_C_SOURCE=200809L',
  '-I' + meson.project_source_root() / 'include']
# With the stack first, an overflow traps instead of overwriting data.
wasm_link_flags = wasm_target + ['-mexec-model=reactor', '-Wl,--strip-all', '-Wl,--export-dynamic',
  '-Wl,-z,stack-size=1048576', '-Wl,--stack-first']
wasm_outputs = ['-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@']

wasm_cc = find_program('clang', native: true, required: false)
have_wasm = wasm_cc.found() and run_command(wasm_cc, wasm_link_flags, files('probe.c'), '-o',
  meson.current_build_dir() / 'probe.wasm', check: false).returncode() == 0
if not have_wasm
  subdir_done()
endif

library_to_wasm = generator(wasm_cc, output: '@BASENAME@.o', depfile: '@BASENAME@.d',
  arguments: wasm_flags + ['-I' + meson.project_source_root() / 'src'] + wasm_outputs)
library_wasm = custom_target('qinggong.wasm',
  input: library_to_wasm.process(runtime_sources + baker_sources,
    preserve_path_from: meson.project_source_root()),
  output: 'qinggong.wasm',
  command: [wasm_cc, wasm_link_flags, '-Wl,--export=malloc,--export=free',
    '-Wl,--export-table,--growable-table', '@INPUT@', '-o', '@OUTPUT@'],
)

# The raw layer comes from the headers. It is made again whenever they change, as the library is.
javascript_folder = meson.current_build_dir() / 'package'
javascript_package = custom_target('javascript_package',
  input: library_wasm,
  output: 'package.stamp',
  command: [python, files('make_package.py'), javascript_folder, '--wasm', '@INPUT@',
    '--stamp', '@OUTPUT@'],
  depend_files: files('../describe_api.py', 'raw_layer.py', 'package.json', 'src/bake.js',
    'src/crowd.js', 'src/index.js', 'src/memory.js', 'src/native.js', 'src/values.js',
    'src/world.js'),
)
