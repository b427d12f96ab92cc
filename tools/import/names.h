/* The words that files and flags use for the library's constants, and files' own names. */
#ifndef QINGGONG_IMPORT_NAMES_H
#define QINGGONG_IMPORT_NAMES_H

#include <qinggong/bake.h>

/** Compares without regard to case, and takes - and _ as the same. */
bool same_name(const char *a, const char *b);

/** Reads true or false, yes or no, on or off, 1 or 0. False if `word` is none of them. */
bool parse_truth(const char *word, bool *truth);

/** Finds the move that is called `name`: in the table of `settings`, which may be NULL, or else by
 *  qg_move_name(). False if there is none. */
bool move_named(const qg_settings *settings, const char *name, qg_move *move);

/** Lists of moves as they were typed. They are kept until the table that names them is known. */
typedef struct move_lists {
    const char *lists[QG_MOVE_COUNT];
    size_t count;
} move_lists;

/** The bit of qg_surface.rules that is called `name`, such as "not-walkable"; 0 if none is. */
uint8_t rule_named(const char *name);

/** The part of `path` after its last slash. */
const char *base_name(const char *path);

#endif
