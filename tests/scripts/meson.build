scripts = meson.project_source_root() / 'tools' / 'scripts'
environment = {'CC': ' '.join(cc.cmd_array()), 'PYTHONPATH': scripts}

test('checks', python[0], args: ['-B', files('test_checks.py')], env: environment,
  suite: 'scripts', timeout: 120)
test('headers', find_program('test_headers.sh'), args: meson.project_source_root() / 'include',
  env: environment, suite: 'scripts', timeout: 120)
test('manual', python[0], args: ['-B', scripts / 'check_docs.py', meson.project_source_root()],
  env: environment, suite: 'scripts', timeout: 120)
