test('report', executable('test_report', 'test_report.c',
  dependencies: [bench_report_dep, test_support_dep]), suite: 'bench')
