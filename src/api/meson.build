api = static_library(
  'api',
  files('certificate.c', 'enclosure.c', 'handle.c', 'options.c', 'render.c', 'results.c', 'run.c'),
  c_args: source_warnings,
  dependencies: internals,
  gnu_symbol_visibility: 'hidden',
)
