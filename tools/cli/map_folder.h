/* The baked maps in a folder, for the commands that take many at once. */
#ifndef QINGGONG_CLI_MAP_FOLDER_H
#define QINGGONG_CLI_MAP_FOLDER_H

#include <stdbool.h>

bool is_folder(const char *path);

/** Returns "folder/name", for free(). */
char *path_in(const char *folder, const char *name);

/** Adds to a growing array the names of the .qgnav files in `folder` that it lacks, and sorts it.
 *  A folder with none is an error. Returns an exit status. */
int map_names_add(const char *folder, char ***names);

void map_names_free(char **names);

#endif
