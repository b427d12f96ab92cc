baker_sources += files(
  'canvas.c',
  'chambers.c',
  'erode.c',
  'floor.c',
  'measures.c',
  'paint.c',
  'probes.c',
  'spans.c',
  'stencil.c',
)
