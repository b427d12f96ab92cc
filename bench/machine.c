/* machine.c: a line about the computer and the compiler, for a report's conditions. */
#include "machine.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

/* Leaves `name` alone where the system does not tell. */
static void read_processor(char *name, size_t size) {
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file) return;
    for (char line[256]; fgets(line, sizeof line, file);) {
        const char *colon = strstr(line, ": ");
        if (strncmp(line, "model name", strlen("model name")) != 0 || !colon) continue;
        (void)snprintf(name, size, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
        break;
    }
    (void)fclose(file);
}

void describe_machine(char *text, size_t size) {
    char processor[96] = "An unknown processor";
    struct utsname system = {0};
    read_processor(processor, sizeof processor);
    (void)uname(&system);
    (void)snprintf(text, size, "%s, %ld cores; %.16s on %.16s; %s", processor,
                   sysconf(_SC_NPROCESSORS_ONLN), system.sysname, system.machine, COMPILER);
}
