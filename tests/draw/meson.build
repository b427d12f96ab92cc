test('draw', executable('test_draw', 'test_draw.c', dependencies: [test_support_dep, qinggong_dep]), suite: 'draw')
