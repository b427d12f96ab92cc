/* The words that files and flags use for the library's constants, and files' own names. */
#ifndef QINGGONG_IMPORT_NAMES_H
#define QINGGONG_IMPORT_NAMES_H

#include <qinggong/bake.h>

/** Compares without regard to case, and takes - and _ as the same. */
bool same_name(const char *a, const char *b);

/** Reads true or false, yes or no, on or off, 1 or 0. False if `word` is none of them. */
bool parse_truth(const char *word, bool *truth);

/** Finds the move that qg_move_name() calls `name`. False if there is none. */
bool move_named(const char *name, qg_move *move);

/** The bit of qg_surface.rules that is called `name`, such as "not-walkable"; 0 if none is. */
uint8_t rule_named(const char *name);

/** The part of `path` after its last slash. */
const char *base_name(const char *path);

#endif
