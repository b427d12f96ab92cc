runtime_sources += files('defaults.c')
