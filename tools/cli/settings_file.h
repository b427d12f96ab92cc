/* --settings FILE: a bake's flags, one on each line, and the bodies to bake for. */
#ifndef QINGGONG_CLI_SETTINGS_FILE_H
#define QINGGONG_CLI_SETTINGS_FILE_H

#include "request.h"

/** As flags_parse(), for a command whose groups hold REQUEST_FLAG_GROUPS(request): fills `request`
 *  from the settings file, if one is named, and then from the flags. It has at least one body
 *  afterwards, and the settings of each make sense. */
int request_parse(const command_line *command, char **words, bake_request *request,
                  size_t *operand_count);

/** For a command that bakes one body: refuses a parsed request that has several. */
int request_check_one_body(const bake_request *request);

#endif
