/* A text file of names with values, under headings: the shape of a settings file. */
#ifndef QINGGONG_IMPORT_KEY_VALUE_H
#define QINGGONG_IMPORT_KEY_VALUE_H

#include "text.h"

/** A line. Its strings last for one call. Report its faults with text_fail() on `text`. */
typedef struct key_value {
    text_file *text;
    char *name;
    char *value; /* "" if the name stands alone; NULL if the line is a [heading] */
} key_value;

/** Takes one line. Returns false after text_fail(), to stop the reading. */
typedef bool key_value_reader(const key_value *line, void *user);

/** Calls `read` for each line of the file at `path`, but not for comments, blank lines or a header.
 *  On failure it fills `error`. */
bool key_values_read(const char *path, key_value_reader *read, void *user, import_error *error);

#endif
