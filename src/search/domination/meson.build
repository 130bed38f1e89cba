engine_sources += files(
  'answer.c',
  'cases.c',
  'coercive.c',
  'combination.c',
  'find.c',
  'guess.c',
  'implication.c',
  'quadratic.c',
  'radial.c',
  'relations.c',
)
