check = dependency('check', required: get_option('tests'), include_type: 'system')
if not check.found()
  subdir_done()
endif

test_sources = files('layers.c', 'support/main.c')
foreach folder : layers + ['api', 'cli']
  subdir(folder)
endforeach

test_arguments = [
  '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  '-DPROGRAM_FOLDER="@0@"'.format(meson.project_build_root()),
  '-DLAYERS="@0@"'.format(','.join(layers + ['api'])),
]
support = static_library(
  'support',
  'support/cases.c',
  c_args: test_arguments,
  dependencies: [internal_headers, check],
)

unit = executable(
  'unit',
  test_sources,
  c_args: test_arguments,
  link_with: [support, api],
  dependencies: [internals, check],
)
test('unit', unit, depends: program, timeout: 3000, verbose: true)
