engine_sources += files(
  'climb.c',
  'design_blas.c',
  'extremum.c',
  'find.c',
  'landscape.c',
  'supremum.c',
  'trust_region.c',
)
engine_dependencies += dependency('openblas', include_type: 'system')
