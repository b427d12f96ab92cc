/* A command line, described by tables from which both the parsing and the help come. */
#ifndef QINGGONG_CLI_FLAGS_H
#define QINGGONG_CLI_FLAGS_H

#include <stdbool.h>
#include <stddef.h>

/** Stores a flag's values in `target`. Returns NULL or, if they are bad, what is needed. */
typedef const char *flag_reader(char **values, void *target);

typedef struct flag {
    const char *name;   /* with its dashes; NULL ends a table */
    const char *values; /* a word for each value that it takes, as in "X Y Z"; or "" */
    flag_reader *read;
    size_t offset; /* of the target, in its group's struct */
    const char *help;
} flag;

typedef struct flag_group {
    const char *title; /* NULL ends a list of groups */
    const flag *flags;
    void *fields; /* the struct that the flags fill; it holds their defaults */
} flag_group;

typedef struct command_line {
    const char *name, *usage, *example;
    const flag_group *groups;
} command_line;

/** Prints the command's help and returns true, if any of `words` asks for it. */
bool flags_help(const command_line *command, char *const *words);

/** Reads the flags among `words`, and moves the other words to the front, counting them in
 *  `*operand_count`. Returns an exit status. */
int flags_parse(const command_line *command, char **words, size_t *operand_count);

#endif
