check = dependency('check', required: get_option('tests'), include_type: 'system')
if not check.found()
  subdir_done()
endif

test_sources = files('support/main.c')
foreach folder : layers + ['api', 'cli']
  subdir(folder)
endforeach

unit = executable(
  'unit',
  test_sources,
  c_args: ['-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())],
  dependencies: [internals, check],
)
test('unit', unit, timeout: 3000, verbose: true)
