/* report.c: every message goes to standard error, so that standard output holds only results. */
#include "report.h"

#include <stdarg.h>

void report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("qinggong: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
}
