baker_sources += files(
  'canvas.c',
  'chambers.c',
  'erode.c',
  'floor.c',
  'measures.c',
  'paint.c',
  'probes.c',
  'sieve.c',
  'spans.c',
  'stencil.c',
)
