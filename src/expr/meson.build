trusted_sources += files(
  'print.c',
  'print_latex.c',
  'print_mathml.c',
  'print_symbols.c',
  'print_terms.c',
  'print_text.c',
)
