project(
  'verify',
  'c',
  version: '0.1.0',
  license: 'LGPL-3.0-or-later',
  meson_version: '>= 0.63',
  default_options: ['c_std=gnu11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')

# FLINT 3 contains Arb and has a .pc file. FLINT 2.9 has neither.
flint = dependency('flint', version: '>= 3', required: false, include_type: 'system')
if not flint.found()
  flint = declare_dependency(
    dependencies: [cc.find_library('flint-arb'), cc.find_library('flint')],
  )
endif

dependencies = [
  flint,
  dependency('mpfr', include_type: 'system'),
  dependency('gmp', include_type: 'system'),
  dependency('glib-2.0', version: '>= 2.68', include_type: 'system'),
  dependency('jansson', include_type: 'system'),
  dependency('threads'),
  cc.find_library('csv'),
  cc.find_library('m'),
]

# A fused multiply-add that the source did not ask for would void its error bounds.
add_project_arguments(
  '-ffp-contract=off',
  '-DVERIFY_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)

false_warnings = {
  # It misjudges the size of an fmpq once its numerator has been passed on its own.
  'gcc': ['-Wno-stringop-overread', '-Wno-stringop-overflow'],
  # It may decline to unroll a loop, and takes a variable that only cleans up to be unused.
  'clang': ['-Wno-pass-failed', '-Wno-unused-variable'],
}
add_project_arguments(false_warnings.get(cc.get_id(), []), language: 'c')

includes = include_directories('include', 'src')
subdir('src')

# Loading OpenBLAS takes a third of the time of a small run.
static_blas = dependency('', required: false)
if get_option('static_blas')
  blas_folder = dependency('openblas').get_variable('libdir')
  static_blas = cc.find_library('openblas', dirs: blas_folder, static: true, required: false)
endif

# The program carries the library inside it, so it starts sooner and runs from anywhere.
program = executable(
  'verify',
  cli_sources,
  c_args: source_warnings,
  link_with: api,
  dependencies: [static_blas, internals],
  install: true,
)

# Replay alone. That this links shows that `verify check` needs no search and no SIMD code.
executable(
  'verify-check',
  'src/certificate/checker.c',
  c_args: source_warnings,
  link_whole: trusted,
  dependencies: dependencies,
  include_directories: includes,
)

install_headers('include/verify/arb.h', 'include/verify/verify.h', subdir: 'verify')
install_man('share/verify.1')
install_data(
  'share/verify.bash',
  rename: 'verify',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
install_subdir('cases', install_dir: get_option('datadir') / 'verify')
documents = get_option('datadir') / 'doc' / 'verify'
install_data('README.md', 'CHANGELOG.md', 'COPYING', 'COPYING.LESSER', install_dir: documents)
install_subdir('docs', install_dir: documents)
install_subdir('examples', install_dir: documents)

# Naming no target keeps the library's own dependencies out of what its users need.
import('pkgconfig').generate(
  name: 'verify',
  description: 'Certified checks of the assumptions behind stochastic gradient descent',
  libraries: ['-L${libdir}', '-lverify'],
)
verify_dep = declare_dependency(link_with: library, include_directories: include_directories('include'))
meson.override_dependency('verify', verify_dep)

if not meson.is_subproject()
  executable('example', 'examples/bounds.c', c_args: source_warnings, dependencies: verify_dep)
endif
if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif

subdir('fuzz')
