engine_sources += files('box.c', 'result.c', 'table.c', 'verdicts.c')
