trusted_sources += files(
  'arithmetic.c',
  'conclusion.c',
  'constants.c',
  'entry.c',
  'gloss.c',
  'goal.c',
  'ledger.c',
  'proof.c',
)
subdir('regularity')
subdir('rows')
subdir('inequality')
subdir('domination')
subdir('refutation')
subdir('steps')
subdir('table')
subdir('pairs')
