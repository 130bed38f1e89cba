trusted_sources += files('assumption.c', 'calculus.c', 'pieces.c', 'vanishing.c')
