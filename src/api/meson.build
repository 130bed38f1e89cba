api = static_library(
  'api',
  files('certificate.c', 'enclosure.c', 'handle.c', 'options.c', 'render.c', 'results.c', 'run.c'),
  c_args: source_warnings,
  dependencies: internal_headers,
  gnu_symbol_visibility: 'hidden',
)

library = shared_library(
  'verify',
  link_whole: api,
  dependencies: internals,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  version: meson.project_version(),
  install: true,
)
