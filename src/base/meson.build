trusted_sources += files('budget.c', 'signs.c')
