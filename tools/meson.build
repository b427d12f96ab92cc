# Everything here uses the library through its public API alone.
tools_headers = include_directories('.')

subdir('import')
