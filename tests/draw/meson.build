test('draw', executable('test_draw', 'test_draw.c', dependencies: support_dep), suite: 'draw')
