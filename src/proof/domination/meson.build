trusted_sources += files('constant.c', 'implication.c', 'rules.c')
