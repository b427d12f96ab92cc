baker_sources += files(
  'simd.c',
)
