# A folder includes only itself and folders earlier in this list; a test holds the order.
# Each adds its files to `trusted_sources`, which certificate replay links, or to `engine_sources`.
layers = [
  'base',
  'interval',
  'expr',
  'algebra',
  'law',
  'enclose',
  'case',
  'series',
  'calculus',
  'proof',
  'certificate',
  'search',
  'decide',
  'report',
]

source_warnings = ['-Wconversion', '-Wshadow', '-Wmissing-prototypes']
trusted_sources = []
engine_sources = []
kernel_sources = [] # compiled once for each instruction set: see interval/lanes.h
engine_libraries = [] # parts with compiler flags of their own
engine_dependencies = []
foreach layer : layers
  subdir(layer)
endforeach

instruction_sets = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-DKERNEL_WIDE', '-mavx2', '-mno-avx512f'],
    'avx512': ['-DKERNEL_WIDE', '-mavx512f', '-mavx512dq'],
  }
endif
foreach name, flags : instruction_sets
  engine_libraries += static_library(
    'kernels_' + name,
    kernel_sources,
    c_args: source_warnings + flags + ['-frounding-math', '-fno-math-errno', '-DKERNEL_ISA=' + name],
    dependencies: dependencies,
    gnu_symbol_visibility: 'hidden',
    include_directories: includes,
  )
endforeach

trusted = static_library(
  'trusted',
  trusted_sources,
  c_args: source_warnings,
  dependencies: dependencies,
  gnu_symbol_visibility: 'hidden',
  include_directories: includes,
)

engine = static_library(
  'engine',
  engine_sources,
  c_args: source_warnings,
  dependencies: dependencies + engine_dependencies,
  gnu_symbol_visibility: 'hidden',
  include_directories: includes,
)

# Linked whole, so that two functions of one name are an error.
internals = declare_dependency(
  link_whole: [engine] + engine_libraries + [trusted],
  dependencies: dependencies + engine_dependencies,
  include_directories: includes,
)

internal_headers = internals.partial_dependency(compile_args: true, includes: true)

subdir('api')
subdir('cli')
