engine_sources += files('result.c', 'table.c', 'verdicts.c')
