trusted_sources += files('budget.c', 'error.c', 'signs.c')
