/* A mesh in figures, as `bake` and `info` both print it to standard output. */
#ifndef QINGGONG_CLI_SUMMARY_H
#define QINGGONG_CLI_SUMMARY_H

#include "json.h"

#include <qinggong/mesh.h>

/** Checks a .qgnav and takes its figures and settings, without loading all of it.
 *  Returns an exit status. */
int summary_read(const char *path, qg_mesh_info *info, qg_settings *settings);

/** Prints a few indented lines. */
void summary_print(const qg_mesh_info *info, const qg_settings *settings);

/** The same figures as a JSON object. */
json_t *summary_json(const qg_mesh_info *info, const qg_settings *settings);

#endif
