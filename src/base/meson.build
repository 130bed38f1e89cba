trusted_sources += files('budget.c', 'signs.c')

trusted_sources += files('decimal.c')
