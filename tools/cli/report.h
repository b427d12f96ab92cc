/* Errors, and the exit statuses that go with them. A function here that returns `int` returns one
 * of these statuses, and has already said what went wrong. */
#ifndef QINGGONG_CLI_REPORT_H
#define QINGGONG_CLI_REPORT_H

#include "import/text.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_USAGE = 2 };

/** Prints one line to standard error, after the program's name. Control characters are escaped. */
PRINTF_LIKE(1) void report(const char *format, ...);

/** Reports a bad input or a failure. */
#define fail(...) (report(__VA_ARGS__), EXIT_FAILED)

/** Reports a bad command line. */
#define fail_usage(...) (report(__VA_ARGS__), EXIT_BAD_USAGE)

#endif
