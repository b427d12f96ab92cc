/* Readers for the kinds of value that several commands' flags take. */
#ifndef QINGGONG_CLI_VALUES_H
#define QINGGONG_CLI_VALUES_H

#include "flags.h"
#include "import/names.h"

#include <qinggong/base.h>

/* Each comment gives the type of the target. */
flag_reader read_switch; /* bool: set */
flag_reader read_path;   /* const char *: a file that may be given only once */
flag_reader read_words;  /* char **: adds the value to a growing array */
flag_reader read_paths;  /* char **: the same, for a file's name */
flag_reader read_number; /* float */
flag_reader read_amount; /* float, not negative; the help shows its default */
flag_reader read_moves;  /* move_lists: keeps a list such as "KIND,KIND" for later */

/** Once the mesh's settings are known, these look up a flag's kinds of link, which may be named
 *  moves. The second adds the QG_MOVE_BIT of each to `*bits`. They return an exit status. */
int find_link_kind(const char *flag_name, const qg_settings *settings, const char *name,
                   qg_move *move);
int find_link_kinds(const char *flag_name, const qg_settings *settings, const move_lists *moves,
                    uint32_t *bits);

/** Reads x, y and z from three words. False if one is not a number. */
bool parse_point(char *const *words, qg_vec3 *point);

/** One item of a list such as "area:3,no-climb". `value` is "" if the item has none. */
typedef struct list_item {
    char name[64];
    const char *value; /* points into `name` */
} list_item;

/** Takes the next item from `*list`, which becomes NULL after the last. Items are separated by
 *  commas, and a name from its value by : or =. False if the list has ended. */
bool next_item(const char **list, list_item *item);

#endif
