/* The level as the command line gives it: some files, an up axis and a scale. */
#ifndef QINGGONG_CLI_SCENE_H
#define QINGGONG_CLI_SCENE_H

#include "flags.h"
#include "import/level.h"

typedef struct scene_options {
    char **files; /* a growing array */
    bool z_is_up;
    double scale; /* metres in one unit of the files */
} scene_options;
#define SCENE_OPTIONS_INIT                                                                         \
    { NULL, false, 1 }

/** --up and --scale; they fill a scene_options. */
extern const flag scene_flags[];

/** Adds a file to the scene_options that is its target. */
flag_reader read_scene_file;

/** Refuses an output that is one of the scene's files. */
int scene_check_output(const scene_options *options, const char *output);

/** Reads the files into `scene`, in metres with Y up. Free it whether or not this succeeds. */
int scene_load(const scene_options *options, level *scene);

void scene_options_free(scene_options *options);

#endif
