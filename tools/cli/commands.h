/* The commands. Each takes the words after its name, which end with NULL, and returns the
 * program's exit status. */
#ifndef QINGGONG_CLI_COMMANDS_H
#define QINGGONG_CLI_COMMANDS_H

int run_bake(char **words);
int run_merge(char **words);
int run_path(char **words);
int run_crowd(char **words);
int run_check(char **words);
int run_diff(char **words);
int run_export(char **words);
int run_info(char **words);
int run_explain(char **words);

#endif
