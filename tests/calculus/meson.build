test_sources += files(
  'default_gradient.c',
  'derivative.c',
  'expectation.c',
  'pieces.c',
  'values.c',
)
