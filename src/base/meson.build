trusted_sources += files('budget.c', 'decimal.c', 'error.c', 'signs.c')
