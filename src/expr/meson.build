trusted_sources += files(
  'print.c',
  'print_latex.c',
  'print_mathml.c',
  'print_symbols.c',
  'print_terms.c',
  'print_text.c',
)
trusted_sources += files(
  'binder.c',
  'dag.c',
  'derivative.c',
  'describe.c',
  'domain.c',
  'leaf.c',
  'primitive.c',
  'product.c',
  'simplify.c',
  'substitute.c',
  'sum.c',
  'switch.c',
  'walk.c',
  'weighted.c',
)
