/* A text file of names with values, under headings: the shape of a settings file. */
#ifndef QINGGONG_IMPORT_PAIRS_H
#define QINGGONG_IMPORT_PAIRS_H

#include "text.h"

/** A line. Its strings last for one call. Report its faults with text_fail() on `text`. */
typedef struct pair {
    text_file *text;
    char *name;
    char *value; /* "" if the name stands alone; NULL if the line is a [heading] */
} pair;

/** Takes one line. Returns false after text_fail(), to stop the reading. */
typedef bool pair_reader(const pair *line, void *user);

/** Calls `read` for each line of the file at `path`, but not for comments, blank lines or a header.
 *  On failure it fills `error`. */
bool pairs_read(const char *path, pair_reader *read, void *user, import_error *error);

#endif
