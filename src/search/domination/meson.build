engine_sources += files(
  'answer.c',
  'cases.c',
  'coercive.c',
  'combination.c',
  'find.c',
  'guess.c',
  'implication.c',
  'local.c',
  'quadratic.c',
  'radial.c',
  'recorder.c',
  'relations.c',
)
