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

enum { MAX_FLAG_VALUES = 8 };

/** A flag with its values, found but not yet read. */
typedef struct flag_use {
    const flag *option;
    void *fields; /* of its group */
    char *values[MAX_FLAG_VALUES];
    const char *file; /* the settings file that it came from, or NULL */
    size_t line;
    bool is_off; /* the file says that this switch is false */
} flag_use;

/** True if `name` is the flag's, in any case, with or without its dashes, and with _ or -. */
bool flag_has_name(const flag *option, const char *name);

/** True if each use adds to the last. Its help tells the user so, with the word "repeatable". */
bool flag_repeats(const flag *option);

size_t flag_value_count(const flag *option);

/** Gives `use` the flag that is called `name`. False if no group has one. */
bool flag_find(const flag_group *groups, const char *name, flag_use *use);

/** Stores the values in their target. Returns an exit status. */
int flag_apply(flag_use *use);

/** Prints the command's help and returns true, if any of `words` asks for it. */
bool flags_help(const command_line *command, char *const *words);

/** Reads the flags among `words`, and moves the other words to the front, counting them in
 *  `*operand_count`. Returns an exit status. */
int flags_parse(const command_line *command, char **words, size_t *operand_count);

/** As flags_parse(), but only adds the flags to `*uses`, a growing array, to be applied later. */
int flags_collect(const command_line *command, char **words, size_t *operand_count,
                  flag_use **uses);

#endif
