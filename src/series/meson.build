trusted_sources += files(
  'atom.c',
  'estimate.c',
  'expand.c',
  'expander.c',
  'expansion.c',
  'form.c',
  'mean.c',
  'rows.c',
  'scale.c',
  'special.c',
  'split.c',
  'switches.c',
)
