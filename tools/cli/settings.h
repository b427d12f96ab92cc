/* The fields of qg_settings, as flags, as JSON and as text. */
#ifndef QINGGONG_CLI_SETTINGS_H
#define QINGGONG_CLI_SETTINGS_H

#include "flags.h"
#include "json.h"

#include <qinggong/base.h>
#include <stdio.h>

/** They fill a qg_settings. */
extern const flag settings_flags[];

/** True if one of those flags is an ability, which a table of moves replaces. */
bool is_ability(const flag *option);

/** Reports a library message as a bad command line, with the field that opens it as its flag. */
int fail_by_flag(const char *message);

/** Makes {"cell_size": 0.2, ...}. */
json_t *settings_json(const qg_settings *settings);

/** Makes [{"name": "soar", "type": "jump", "rise": 4, ...}, ...] from the table of moves. */
json_t *moves_json(const qg_settings *settings);

/** Prints the flags that would give these settings, one on each line. */
void settings_print_flags(FILE *file, const qg_settings *settings);

#endif
