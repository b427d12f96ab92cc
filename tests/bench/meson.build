test('report', executable('test_report', 'test_report.c',
  dependencies: [bench_report_dep, test_support_dep]), suite: 'bench')

test('publish', python[0], args: ['-B', files('test_publish.py')], suite: 'bench')
