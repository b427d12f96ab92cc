/* Writes output files safely: an output never overwrites an input, and is never left half
 * written. */
#ifndef QINGGONG_CLI_OUTPUT_H
#define QINGGONG_CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/** True if `path` ends in `extension` (such as ".png"), in either case. */
bool has_extension(const char *path, const char *extension);

/** Refuses an output that is the file `input` under any name. `input` may be NULL. */
int output_check_differs(const char *path, const char *input);

/** Refuses an output that a rename must not replace: a folder, a device or a pipe. */
int output_check_replaceable(const char *path);

/** The same, and also tries making a file beside it, so that a long job fails before it starts. */
int output_check_writable(const char *path);

/** Makes a folder, and those above it, unless it is there. */
int output_make_folder(const char *path);

/** Writes a file's content and returns an exit status. Write errors are its caller's to find. */
typedef int output_writer(FILE *file, const void *user);

/** Has `write` fill a temporary file beside `path`, and renames it to `path` if all went well. */
int output_write(const char *path, output_writer *write, const void *user);

#endif
