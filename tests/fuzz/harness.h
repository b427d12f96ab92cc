/* What every harness shares. A harness is the one function that libFuzzer calls; it aborts when a
 * reader breaks its promise, and leaves memory errors to the sanitizers. */
#ifndef QINGGONG_FUZZ_HARNESS_H
#define QINGGONG_FUZZ_HARNESS_H

#include "import/level.h"

/** Tries one input, and returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/** Aborts, naming the promise, if it is not kept. */
#define require(promise) ((promise) ? (void)0 : requirement_failed(#promise, __FILE__, __LINE__))
_Noreturn void requirement_failed(const char *promise, const char *file, int line);

/** The name of a file that holds these bytes, until the next call. */
const char *input_file(const uint8_t *data, size_t size);

bool is_finite_point(qg_vec3 point);

/** A refusal is one line: the file's name, and then a cause. */
void require_message(const import_error *error, const char *path);

/** All that level.h says of a level's triangles. */
void require_sound_level(const level *scene);

#endif
