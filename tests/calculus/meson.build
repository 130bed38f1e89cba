test_sources += files(
  'default_gradient.c',
  'derivative.c',
  'expectation.c',
  'mean.c',
  'moments.c',
  'pieces.c',
  'values.c',
)
