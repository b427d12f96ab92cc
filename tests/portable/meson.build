test('fingerprint', executable('fingerprint', 'fingerprint.c',
  dependencies: [qinggong_dep, test_support_dep]), suite: 'portable', timeout: 300)
