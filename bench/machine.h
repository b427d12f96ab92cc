/* machine.h: what the benchmark ran on. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include <stddef.h>

void describe_machine(char *text, size_t size);

#endif
