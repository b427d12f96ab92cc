/* report.c: every message goes to standard error, so that standard output holds only results. */
#include "report.h"

#include "import/arrays.h"
#include "print.h"

void report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = format_string_with(format, arguments);
    va_end(arguments);
    print_escaped(stderr, "qinggong: %s", message);
    print(stderr, "\n");
    free(message);
}
